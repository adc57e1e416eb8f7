/* Buffer views and accessors. All are checked against their declared sizes first; data is read only when used. */
#ifndef SINEW_IO_GLTF_ACCESSOR_H
#define SINEW_IO_GLTF_ACCESSOR_H

#include "io/gltf/gltf.h"

typedef enum sn_component {
    SN_BYTE = 5120,
    SN_UNSIGNED_BYTE = 5121,
    SN_SHORT = 5122,
    SN_UNSIGNED_SHORT = 5123,
    SN_INT = 5124, /* not in glTF, but exporters and Draco use it */
    SN_UNSIGNED_INT = 5125,
    SN_FLOAT = 5126
} sn_component;

typedef struct sn_gltf_view {
    const unsigned char *data; /* NULL until it is used */
    size_t size;
    int buffer;
    uint32_t stride; /* or 0 */
    size_t offset;
} sn_gltf_view;

/* Evenly spaced elements in a buffer view. */
typedef struct sn_run {
    int view; /* or -1 */
    uint32_t stride;
    size_t offset;
} sn_run;

typedef struct sn_sparse {
    size_t count;
    sn_component index_type;
    sn_run indices, values;
} sn_sparse;

typedef struct sn_accessor {
    const sinew_json *json;
    sn_run run;
    const unsigned char *decoded; /* in place of the run's view */
    const sn_sparse *sparse;
    const float *floats; /* kept by sn_accessor_floats() */
    const float *times;  /* the same as key times, once they have been checked and repaired */
    int count;
    uint16_t component;
    uint8_t width; /* components in an element; 0 for the matrix types that nothing uses */
    bool normalized;
} sn_accessor;

static inline uint32_t sn_read_u32(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint32_t sn_component_size(unsigned component) {
    return component <= SN_UNSIGNED_BYTE ? 1 : component <= SN_UNSIGNED_SHORT ? 2 : 4;
}

/* A view's bytes, loaded and decompressed on first use. NULL on failure, as for all that follow. */
const unsigned char *sn_gltf_view_data(sn_gltf *gltf, int view);
sn_bytes sn_gltf_buffer_bytes(sn_gltf *gltf, int buffer);
/* The bytes that the `buffer`, `byteOffset` and `byteLength` of an object name. */
const unsigned char *sn_gltf_range_data(sn_gltf *gltf, const sinew_json *object, size_t *size);
/* Also NULL if the view is to be read from its own buffer. */
const unsigned char *sn_gltf_decode_meshopt(sn_gltf *gltf, int view);
/* False for a buffer that only gives compressed views a place. */
bool sn_gltf_buffer_is_stored(sn_gltf *gltf, int buffer);

/* The accessor that an index names, if its elements have `least` to `most` components. NULL also if it is absent. */
sn_accessor *sn_gltf_accessor(sn_gltf *gltf, const sinew_json *index, int least, int most);
/* Floats, `width` an element: extra components are dropped, and missing ones are 1. May point into the file. */
const float *sn_accessor_read(sn_gltf *gltf, const sn_accessor *accessor, int width, sn_arena *arena);
/* Fails unless all that was read is finite. */
bool sn_accessor_check_finite(sn_gltf *gltf, const sn_accessor *accessor, const float *floats);
/* Finite floats at the accessor's own width, read once however often it is asked for. */
const float *sn_accessor_floats(sn_gltf *gltf, sn_accessor *accessor);
/* Whole numbers of 0 or more. */
const uint32_t *sn_accessor_integers(sn_gltf *gltf, const sn_accessor *accessor, sn_arena *arena);

#endif
