#include "asset/mesh.h"

#include "asset/rig.h"
#include "base/error.h"

static sinew_status check_skin(const sinew_rig *rig, const sinew_skin_desc *desc, sinew_error *error) {
    SN_TRY(sn_check_array("joints", desc->nodes, desc->joint_count, error));
    if (desc->joint_count == 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a skin needs at least one joint");
    for (int i = 0; i < desc->joint_count; i++)
        if (sn_check_index("node", desc->nodes[i], sinew_rig_node_count(rig), error) != SINEW_OK) {
            sn_error_prefix(error, "joint %d", i);
            return SINEW_ERROR_ARGUMENT;
        }
    const size_t floats = desc->inverse_binds ? 12 * (size_t)desc->joint_count : 0;
    return sn_check_floats("inverse_binds", desc->inverse_binds, floats, error);
}

static const float *copy_inverse_binds(sn_arena *arena, const sinew_skin_desc *desc) {
    const size_t count = (size_t)desc->joint_count;
    if (desc->inverse_binds)
        return sn_arena_copy(arena, desc->inverse_binds, count, 12 * sizeof(float));
    float *matrices = sn_arena_take(arena, count, 12 * sizeof(float));
    for (size_t i = 0; matrices && i < count; i++)
        matrices[12 * i] = matrices[12 * i + 5] = matrices[12 * i + 10] = 1;
    return matrices;
}

sinew_status sinew_skin_create(const sinew_rig *rig, const sinew_skin_desc *desc, sinew_skin **skin,
                               sinew_error *error) {
    if (!rig || !desc || !skin)
        return sn_fail_null(error, !rig ? "rig" : !desc ? "desc" : "skin");
    sinew_skin_desc data;
    SN_TRY(SN_READ_OPTIONS(&data, desc, error));
    SN_TRY(check_skin(rig, &data, error));

    sinew_skin *built = sn_asset_create(&rig->asset.arena.allocator, sizeof *built);
    if (!built)
        return sn_fail_memory(error);
    sn_arena *arena = &built->asset.arena;
    data.name = sn_arena_string(arena, data.name ? data.name : "");
    data.nodes = sn_arena_copy(arena, data.nodes, (size_t)data.joint_count, sizeof *data.nodes);
    data.inverse_binds = copy_inverse_binds(arena, &data);
    if (arena->failed) {
        sn_asset_free(built);
        return sn_fail_memory(error);
    }
    built->data = data;
    built->rig = sinew_rig_retain(rig);
    *skin = built;
    return SINEW_OK;
}

sinew_skin *sinew_skin_retain(const sinew_skin *skin) {
    return sn_asset_retain(skin);
}

void sinew_skin_release(const sinew_skin *skin) {
    if (!sn_asset_drop(skin))
        return;
    sinew_rig_release(skin->rig);
    sn_asset_free(skin);
}

const sinew_skin_desc *sinew_skin_data(const sinew_skin *skin) {
    return skin ? &skin->data : NULL;
}
