/* Buffers and buffer views. */
#include "io/gltf/accessor.h"

enum {
    LARGEST_STRIDE = 65535 /* glTF says 252, but a larger one has the same meaning */
};

typedef struct sn_gltf_buffer {
    const unsigned char *data; /* NULL until it is used */
    uint64_t size;
} sn_gltf_buffer;

static const unsigned char *buffer_data(sn_gltf *gltf, int index) {
    sn_gltf_buffer *buffer = &gltf->buffers[index];
    if (buffer->data)
        return buffer->data;
    const sinew_json *json = &gltf->lists.buffers.items[index];
    const sinew_json *uri = SN_FIELD(gltf, json, "uri", STRING);
    sn_bytes bytes = gltf->binary_chunk;
    if (!sn_import_ok(gltf->import) || (uri && !sn_gltf_read_uri(gltf, uri, &bytes)))
        return NULL;
    const char *foreign = uri ? sn_foreign_format(bytes) : NULL;
    if (!uri && (index > 0 || !bytes.data))
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json, "it has no uri, and there is no GLB binary chunk for it");
    else if (foreign && bytes.size != buffer->size)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, uri, "\"%.200s\" is %s", uri->text, foreign);
    else if (bytes.size < buffer->size)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json,
                       "byteLength is %llu, but the data is cut short at %zu bytes", (unsigned long long)buffer->size,
                       bytes.size);
    else
        buffer->data = bytes.size ? bytes.data : (const unsigned char *)"";
    return buffer->data;
}

bool sn_gltf_buffer_is_stored(sn_gltf *gltf, int buffer) {
    return SN_FIELD(gltf, &gltf->lists.buffers.items[buffer], "uri", STRING) ||
           (buffer == 0 && gltf->binary_chunk.data);
}

sn_bytes sn_gltf_buffer_bytes(sn_gltf *gltf, int buffer) {
    const unsigned char *data = buffer_data(gltf, buffer);
    return (sn_bytes){data, data ? (size_t)gltf->buffers[buffer].size : 0};
}

static bool read_range(sn_gltf *gltf, const sinew_json *json, sn_gltf_view *range) {
    range->buffer = sn_gltf_index(gltf, SN_REQUIRED(gltf, json, "buffer", NUMBER), &gltf->lists.buffers);
    const uint64_t offset = sn_gltf_size(gltf, SN_FIELD(gltf, json, "byteOffset", NUMBER));
    const uint64_t size = sn_gltf_size(gltf, SN_REQUIRED(gltf, json, "byteLength", NUMBER));
    if (!sn_import_ok(gltf->import))
        return false;
    const uint64_t available = SN_MIN(gltf->buffers[range->buffer].size, SIZE_MAX);
    if (offset + size > available)
        return sn_import_fail(gltf->import, json,
                              "byteOffset and byteLength reach byte %llu, but buffers[%d] has only %llu",
                              (unsigned long long)(offset + size), range->buffer, (unsigned long long)available);
    range->offset = (size_t)offset;
    range->size = (size_t)size;
    return true;
}

static const unsigned char *range_data(sn_gltf *gltf, const sn_gltf_view *range) {
    const unsigned char *data = buffer_data(gltf, range->buffer);
    return data ? data + range->offset : NULL;
}

const unsigned char *sn_gltf_range_data(sn_gltf *gltf, const sinew_json *object, size_t *size) {
    sn_gltf_view range;
    if (!read_range(gltf, object, &range))
        return NULL;
    *size = range.size;
    return range_data(gltf, &range);
}

const unsigned char *sn_gltf_view_data(sn_gltf *gltf, int view) {
    sn_gltf_view *found = &gltf->views[view];
    if (!found->data)
        found->data = sn_gltf_decode_meshopt(gltf, view);
    if (!found->data && sn_import_ok(gltf->import))
        found->data = range_data(gltf, found);
    return found->data;
}

bool sn_gltf_read_views(sn_gltf *gltf) {
    gltf->buffers = SN_IMPORT_TAKE(gltf->import, NULL, sn_gltf_buffer, gltf->lists.buffers.count);
    gltf->views = SN_IMPORT_TAKE(gltf->import, NULL, sn_gltf_view, gltf->lists.views.count);
    for (int i = 0; i < gltf->lists.buffers.count && sn_import_ok(gltf->import); i++)
        gltf->buffers[i].size =
            sn_gltf_size(gltf, SN_REQUIRED(gltf, &gltf->lists.buffers.items[i], "byteLength", NUMBER));
    for (int i = 0; i < gltf->lists.views.count && sn_import_ok(gltf->import); i++) {
        const sinew_json *json = &gltf->lists.views.items[i];
        const sinew_json *stride = SN_FIELD(gltf, json, "byteStride", NUMBER);
        const uint64_t bytes = sn_gltf_size(gltf, stride);
        if (bytes > LARGEST_STRIDE)
            return sn_import_fail(gltf->import, stride, "%llu is too large for a stride", (unsigned long long)bytes);
        gltf->views[i].stride = (uint32_t)bytes;
        read_range(gltf, json, &gltf->views[i]);
    }
    return sn_import_ok(gltf->import);
}
