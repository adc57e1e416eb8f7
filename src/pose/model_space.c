/* A layer whose rotations are blended in model space. Each depends on its parent's, so this goes node by node. */
#include "base/vector.h"
#include "pose/pose.h"

/* A node's three model-space rotations: from the layers below, from this layer alone, and blended. */
enum {
    BELOW = 0,
    OWN = 4,
    BLENDED = 8
};

static sn_quat parent_rotation(const float *scratch, int parent, int which) {
    return parent < 0 ? SN_NO_TURN : sn_quat_load(scratch + 12 * parent + which);
}

/* The highest weight on a node or above it. It is kept in place of the layer's own translation, which nothing reads. */
static float *strongest(const sn_local_pose *own, int node) {
    const int lane = own->rig->lanes[node];
    return own->tiles[lane / SN_LANES].rows + lane % SN_LANES;
}

void sn_blend_in_model_space(const sn_pose_kernels *kernels, sn_local_pose *pose, const sn_pass *pass,
                             sn_local_pose *own) {
    const sinew_rig *rig = pose->rig;
    float *scratch = pass->scratch->locals;
    pass->scratch->rest_from = rig->tile_count * SN_LANES;
    sn_pass alone = *pass;
    alone.mode = SN_SOLO;
    alone.mask = NULL;
    sn_pose_clear(own);
    kernels->blend(own, &alone);
    sn_pass others = *pass;
    others.skip_rotations = true;
    kernels->blend(pose, &others);

    const sn_steps *steps = pass->mask ? &pass->mask->carried_steps : &rig->steps;
    for (int i = 0; i < steps->count; i++) {
        const int node = (int)(steps->items[i].matrix / 12);
        const int lane = rig->lanes[node];
        const int parent = rig->nodes[node].parent;
        const double weight = pass->weight * (pass->mask ? pass->mask->weights[lane] : 1) *
                              sn_samples_cover(pass->samples, pass->count, lane, SN_ROTATION, false);
        sinew_transform local = sn_pose_get(pose, node);
        const sinew_transform layer = sn_pose_get(own, node);
        const sn_quat above = parent_rotation(scratch, parent, BLENDED);
        const sn_quat below = sn_quat_multiply(parent_rotation(scratch, parent, BELOW), sn_quat_load(local.rotation));
        const sn_quat wanted = sn_quat_multiply(parent_rotation(scratch, parent, OWN), sn_quat_load(layer.rotation));
        const double highest = parent < 0 ? weight : fmax(weight, *strongest(own, parent));
        *strongest(own, node) = (float)highest;
        /* With less weight than a node above, it starts partly carried along, as it is wholly at weight 0. */
        sn_quat blended = sn_quat_multiply(above, sn_quat_load(local.rotation));
        if (weight > 0)
            blended = sn_quat_blend(weight < highest ? sn_quat_blend(blended, below, weight / highest) : below, wanted,
                                    weight);
        sn_quat_store(scratch + 12 * node + BELOW, below);
        sn_quat_store(scratch + 12 * node + OWN, wanted);
        sn_quat_store(scratch + 12 * node + BLENDED, blended);
        if (weight > 0) {
            sn_quat_store(local.rotation, sn_quat_normalize(sn_quat_multiply(sn_quat_inverse(above), blended)));
            sn_pose_set(pose, node, &local);
        }
    }
}
