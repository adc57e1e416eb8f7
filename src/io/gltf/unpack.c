/* A file's pieces, for tools that rewrite it. */
#include "io/gltf/accessor.h"

typedef struct receiver {
    sinew_piece_function take;
    void *user;
} receiver;

static void hand_over(sn_gltf *gltf, receiver to, sinew_piece piece, int index, sn_bytes bytes) {
    if (!sn_import_ok(gltf->import))
        return;
    sinew_error reason = {SINEW_OK, "the host refused a piece of the file"};
    const sinew_status status = to.take(to.user, piece, index, bytes.data, bytes.size, &reason);
    if (status != SINEW_OK)
        sn_import_stop(gltf->import, status, NULL, "%.1000s", reason.message);
}

bool sn_gltf_unpack(sn_gltf *gltf, sinew_piece_function take, void *user) {
    const receiver to = {take, user};
    hand_over(gltf, to, SINEW_PIECE_JSON, 0, gltf->document.source);
    for (int i = 0; i < gltf->lists.buffers.count && sn_import_ok(gltf->import); i++)
        if (sn_gltf_buffer_is_stored(gltf, i))
            hand_over(gltf, to, SINEW_PIECE_BUFFER, i, sn_gltf_buffer_bytes(gltf, i));
    for (int i = 0; i < gltf->lists.images.count && sn_import_ok(gltf->import); i++) {
        sn_bytes bytes;
        if (SN_FIELD(gltf, &gltf->lists.images.items[i], "uri", STRING) && sn_gltf_image_bytes(gltf, i, &bytes))
            hand_over(gltf, to, SINEW_PIECE_IMAGE, i, bytes);
    }
    return sn_import_ok(gltf->import);
}
