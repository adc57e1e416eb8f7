/* What a host uploads to deform on the GPU: the palette and the morph texture. */
#include "deform/posed.h"

#include "base/error.h"

sinew_status sinew_skin_palette(const sinew_skin *skin, const sinew_pose *pose, sinew_layout layout, float *palette,
                                int capacity, sinew_error *error) {
    if (!skin || !palette)
        return sn_fail_null(error, skin ? "palette" : "skin");
    SN_TRY(sn_check_pose(pose, skin->rig, error));
    const size_t stride = (size_t)sn_layout_floats(layout);
    if (!stride)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%d is not a matrix layout", (int)layout);
    if (capacity < skin->data.joint_count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the palette has room for %d joints, but the skin has %d", capacity,
                       skin->data.joint_count);
    for (size_t joint = 0; joint < (size_t)skin->data.joint_count; joint++) {
        float matrix[12];
        sn_joint_matrix(layout == SINEW_LAYOUT_ROWS_3X4 ? palette + joint * stride : matrix, &skin->data,
                        pose->matrices, joint);
        if (layout != SINEW_LAYOUT_ROWS_3X4)
            sn_affine_store(palette + joint * stride, matrix, layout);
    }
    return SINEW_OK;
}

sinew_status sinew_mesh_morph_texture(const sinew_mesh *mesh, int layer, float *texels, int capacity,
                                      sinew_error *error) {
    if (!mesh || !texels)
        return sn_fail_null(error, mesh ? "texels" : "mesh");
    SN_TRY(sn_check_index("texture layer", layer, SN_ATTRIBUTES * mesh->data.target_count, error));
    if (capacity < mesh->data.vertex_count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the layer has room for %d texels, but the mesh has %d vertices",
                       capacity, mesh->data.vertex_count);
    memset(texels, 0, (size_t)capacity * 4 * sizeof *texels);
    const sn_deltas deltas = mesh->targets[layer / SN_ATTRIBUTES].deltas[layer % SN_ATTRIBUTES];
    const sn_block *block = deltas.blocks;
    for (size_t i = 0; deltas.spans && i < (size_t)mesh->block_count; i++) {
        if (!sn_spans_move(deltas.spans, i))
            continue;
        for (size_t lane = 0; lane < sn_block_vertex_count(mesh, i); lane++)
            for (size_t axis = 0; axis < 3; axis++)
                texels[4 * (i * SN_BLOCK + lane) + axis] = block->axis[axis].lane[lane];
        block++;
    }
    return SINEW_OK;
}
