/* EXT_ and KHR_meshopt_compression. The library asserts on bad arguments, so every one is checked first. */
#include "io/gltf/accessor.h"

static const sinew_json *extension_of(sn_gltf *gltf, int view) {
    const sinew_json *extensions = SN_FIELD(gltf, &gltf->lists.views.items[view], "extensions", OBJECT);
    const sinew_json *extension = SN_FIELD(gltf, extensions, "EXT_meshopt_compression", OBJECT);
    return extension ? extension : SN_FIELD(gltf, extensions, "KHR_meshopt_compression", OBJECT);
}

#ifdef SN_HAVE_MESHOPT

#include <math.h>
#include <meshoptimizer.h>

enum {
    ATTRIBUTES,
    TRIANGLES,
    INDICES
};

enum {
    NONE,
    OCTAHEDRAL,
    QUATERNION,
    EXPONENTIAL,
    COLOR
};

enum {
    ATTRIBUTES_VERSION_1 = 0xa1 /* the first byte of a stream that only newer libraries decode */
};

static bool is_valid_layout(int mode, int filter, uint64_t count, uint64_t stride) {
    if (mode != ATTRIBUTES)
        return filter == NONE && (stride == 2 || stride == 4) && (mode == INDICES || count % 3 == 0);
    if (filter != NONE && filter != EXPONENTIAL)
        return stride == 8 || (stride == 4 && filter != QUATERNION);
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

/* From YCoCg to RGB, which older libraries lack. The top bit of alpha marks how many bits each component uses. */
static void unfilter_color(unsigned char *color, size_t component_size) {
    const int range = 1 << 8 * component_size;
    int parts[4] = {0};
    for (size_t i = 0; i < 4 * component_size; i++)
        parts[i / component_size] |= color[i] << 8 * (i % component_size);
    int largest = 1;
    while (largest < parts[3])
        largest = 2 * largest + 1;
    const int orange = parts[1] < range / 2 ? parts[1] : parts[1] - range;
    const int green = parts[2] < range / 2 ? parts[2] : parts[2] - range;
    const int alpha = parts[3] & largest / 2;
    const int rgba[4] = {parts[0] + orange - green, parts[0] + green, parts[0] - orange - green, 2 * alpha + alpha % 2};
    for (size_t i = 0; i < 4 * component_size; i++) {
        const int value = rgba[i / component_size];
        color[i] = (unsigned char)((uint64_t)llround(value * (range - 1.0) / largest) >> 8 * (i % component_size));
    }
}

static bool decode(int mode, int filter, sn_bytes source, void *out, size_t count, size_t stride) {
    if (mode == TRIANGLES)
        return meshopt_decodeIndexBuffer(out, count, stride, source.data, source.size) == 0;
    if (mode == INDICES)
        return meshopt_decodeIndexSequence(out, count, stride, source.data, source.size) == 0;
    if (meshopt_decodeVertexBuffer(out, count, stride, source.data, source.size) != 0)
        return false;
    if (filter == OCTAHEDRAL)
        meshopt_decodeFilterOct(out, count, stride);
    else if (filter == QUATERNION)
        meshopt_decodeFilterQuat(out, count, stride);
    else if (filter == EXPONENTIAL)
        meshopt_decodeFilterExp(out, count, stride);
    for (size_t i = 0; filter == COLOR && i < count; i++)
        unfilter_color((unsigned char *)out + i * stride, stride / 4);
    return true;
}

const unsigned char *sn_gltf_decode_meshopt(sn_gltf *gltf, int view) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};
    const sinew_json *extension = extension_of(gltf, view);
    if (!extension)
        return NULL;
    const size_t size = gltf->views[view].size;
    const int mode = sn_gltf_choice(gltf, SN_REQUIRED(gltf, extension, "mode", STRING), modes);
    const int filter = sn_gltf_choice(gltf, SN_FIELD(gltf, extension, "filter", STRING), filters);
    const uint64_t count = sn_gltf_size(gltf, SN_REQUIRED(gltf, extension, "count", NUMBER));
    const uint64_t stride = sn_gltf_size(gltf, SN_REQUIRED(gltf, extension, "byteStride", NUMBER));
    if (!is_valid_layout(mode, filter, count, stride))
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, extension,
                       "byteStride or count does not suit mode %s with filter %s", modes[mode], filters[filter]);
    else if (count * stride != size)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, extension, "count times byteStride is not the view's %zu bytes",
                       size);
    sn_bytes source = {0};
    source.data = sn_gltf_range_data(gltf, extension, &source.size);
    unsigned char *out = SN_IMPORT_TAKE(gltf->import, extension, unsigned char, size);
    if (!out || decode(mode, filter, source, out, (size_t)count, (size_t)stride))
        return out;
    if (!source.size || source.data[0] != ATTRIBUTES_VERSION_1)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, extension, "the compressed data is damaged");
    else if (!sn_gltf_buffer_is_stored(gltf, gltf->views[view].buffer))
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, extension,
                       "the data is in version 1 of the format, which this build's meshoptimizer could not decode; "
                       "export it with EXT_meshopt_compression, or build sinew with a newer meshoptimizer");
    return NULL;
}

#else

const unsigned char *sn_gltf_decode_meshopt(sn_gltf *gltf, int view) {
    /* A file may carry the same data uncompressed. */
    const sinew_json *extension = extension_of(gltf, view);
    if (extension && !sn_gltf_buffer_is_stored(gltf, gltf->views[view].buffer))
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, extension, SN_WITHOUT_MESHOPT);
    return NULL;
}

#endif
