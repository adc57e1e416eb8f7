/* Binding the limits of an IK chain's joints. */
#include "animator/constraints.h"
#include "asset/path.h"

static sinew_status bind_limit(const sinew_rig *rig, const sn_constraint *chain, const sinew_joint_limit *desc,
                               int root_bone, sn_limit *limits, sinew_error *error) {
    int node;
    SN_TRY(sn_path_require(rig, desc->node, root_bone, &node, error));
    int place = 0;
    while (place < chain->chain_length && chain->chain[place] != node)
        place++;
    if (place == chain->chain_length)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it is not in the chain from \"%.200s\" down to \"%.200s\"",
                       rig->nodes[chain->chain[0]].name, rig->nodes[chain->end.node].name);
    if (limits[place].desc)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "that joint has a limit already");
    sn_vec3 axis = sn_vec3_load(desc->axis);
    if (sn_length(axis) == 0 && place + 1 < chain->chain_length) {
        const float *scale = rig->nodes[node].rest->scale;
        const float *next = rig->nodes[chain->chain[place + 1]].rest->translation;
        axis = (sn_vec3){(double)next[0] * scale[0], (double)next[1] * scale[1], (double)next[2] * scale[2]};
    }
    if (sn_length(axis) == 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "its cone needs an axis, as no bone of the chain leads on from it");
    limits[place] = (sn_limit){desc, sn_scale(axis, 1 / sn_length(axis))};
    return SINEW_OK;
}

sinew_status sn_bind_limits(sn_definition *definition, sn_constraint *chain, int root_bone, sinew_error *error) {
    if (chain->desc->type != SINEW_CONSTRAINT_CHAIN_IK)
        return SINEW_OK;
    sn_limit *limits = SN_TAKE(&definition->asset.arena, sn_limit, chain->chain_length);
    if (!limits)
        return sn_fail_memory(error);
    chain->limits = limits;
    for (int i = 0; i < chain->desc->limit_count; i++)
        SN_TRY_AT(bind_limit(definition->rig, chain, &chain->desc->limits[i], root_bone, limits, error), error,
                  "the limit of \"%.200s\"", chain->desc->limits[i].node);
    return SINEW_OK;
}
