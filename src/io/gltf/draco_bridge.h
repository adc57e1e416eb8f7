/* The Draco decoder, for C. No exception leaves these functions. */
#ifndef SINEW_IO_GLTF_DRACO_BRIDGE_H
#define SINEW_IO_GLTF_DRACO_BRIDGE_H

#include <sinew/base.h>

SINEW_BEGIN

typedef struct sn_draco sn_draco;

typedef struct sn_draco_counts {
    uint32_t points, faces;
} sn_draco_counts;

typedef struct sn_draco_format {
    unsigned component; /* glTF's number for it, or 0 if it has none */
    unsigned width;
} sn_draco_format;

/* What the header claims, which decides how much the decoder allocates. */
sinew_status sn_draco_measure(const void *bytes, size_t size, sn_draco_counts *counts, sinew_error *error);
sinew_status sn_draco_decode(const void *bytes, size_t size, sn_draco **mesh, sn_draco_counts *counts,
                             sinew_error *error);
void sn_draco_free(sn_draco *mesh);

/* All zero if there is no attribute with that id. */
sn_draco_format sn_draco_attribute_format(const sn_draco *mesh, uint32_t id);
/* Writes `element_size` bytes for each point. False if a point has no value. */
bool sn_draco_copy_attribute(const sn_draco *mesh, uint32_t id, size_t element_size, unsigned char *out);
/* Writes three indices for each face. */
void sn_draco_copy_faces(const sn_draco *mesh, uint32_t *out);

SINEW_END

#endif
