/* EXT_meshopt_compression. The library asserts on bad arguments, so every one is checked first. */
#include "io/gltf/accessor.h"

#ifdef SN_HAVE_MESHOPT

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
    EXPONENTIAL
};

static bool is_valid_layout(int mode, int filter, uint64_t count, uint64_t stride) {
    if (mode != ATTRIBUTES)
        return filter == NONE && (stride == 2 || stride == 4) && (mode == INDICES || count % 3 == 0);
    if (filter == OCTAHEDRAL || filter == QUATERNION)
        return stride == 8 || (stride == 4 && filter == OCTAHEDRAL);
    return stride > 0 && stride <= 256 && stride % 4 == 0;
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
    return true;
}

const unsigned char *sn_gltf_decode_meshopt(sn_gltf *gltf, const sinew_json *extension, size_t size) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    const int mode = sn_gltf_choice(gltf, SN_REQUIRED(gltf, extension, "mode", STRING), modes);
    const int filter = sn_gltf_choice(gltf, SN_FIELD(gltf, extension, "filter", STRING), filters);
    const uint64_t count = sn_gltf_size(gltf, SN_REQUIRED(gltf, extension, "count", NUMBER));
    const uint64_t stride = sn_gltf_size(gltf, SN_REQUIRED(gltf, extension, "byteStride", NUMBER));
    if (!is_valid_layout(mode, filter, count, stride))
        sn_gltf_stop(gltf, SINEW_ERROR_DATA, extension, "byteStride or count does not suit mode %s with filter %s",
                     modes[mode], filters[filter]);
    else if (count * stride != size)
        sn_gltf_stop(gltf, SINEW_ERROR_DATA, extension, "count times byteStride is not the view's %zu bytes", size);
    sn_bytes source = {0};
    source.data = sn_gltf_range_data(gltf, extension, &source.size);
    unsigned char *out = SN_GLTF_TAKE(gltf, extension, unsigned char, size);
    if (out && !decode(mode, filter, source, out, (size_t)count, (size_t)stride))
        sn_gltf_stop(gltf, SINEW_ERROR_DATA, extension, "the compressed data is damaged, or from a newer encoder");
    return sn_gltf_ok(gltf) ? out : NULL;
}

#endif
