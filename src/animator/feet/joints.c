/* The animated legs, and all that they hang from, in model space. */
#include "animator/feet/feet.h"

/* A mirror on any axes is a half turn, a negative scale, or both. */
static SN_NOINLINE void fold_mirror(sn_xyz scale, sn_similarity *local) {
    const bool odd = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
    const sn_xyz axis = {(float)((scale.x < 0) == odd), (float)((scale.y < 0) == odd), (float)((scale.z < 0) == odd)};
    if (axis.x + axis.y + axis.z == 1)
        local->turn = sn_rotor_after(local->turn, (sn_rotor){axis, 0});
    local->scale = (fabsf(scale.x) + fabsf(scale.y) + fabsf(scale.z)) / (odd ? -3.0F : 3.0F);
}

SN_INLINE sn_xyz read_rows(const float *first) {
    return (sn_xyz){first[0], first[SN_LANES], first[2 * SN_LANES]};
}

void sn_feet_read_joints(const sn_feet *feet, const sn_local_pose *pose, sn_similarity *frames) {
    const float *rest = pose->rig->rest->rows;
    frames[0] = (sn_similarity){SN_UNTURNED, {0, 0, 0}, 1};
    for (int i = 1; i < feet->joint_count; i++) {
        const sn_feet_joint *joint = &feet->joints[i];
        const sn_lane_sets written = pose->tiles ? pose->written[joint->tile] >> joint->lane : 0;
        const float *rows[SN_CHANNELS];
        for (int c = 0; c < SN_CHANNELS; c++)
            rows[c] = (written & sn_lane_bit(0, c) ? pose->tiles->rows : rest) + joint->place + sn_channel_start(c);
        const sn_xyz scale = read_rows(rows[SN_SCALE]);
        sn_similarity local = {{read_rows(rows[SN_ROTATION]), rows[SN_ROTATION][3 * SN_LANES]},
                               read_rows(rows[SN_TRANSLATION]),
                               (scale.x + scale.y + scale.z) * (1.0F / 3)};
        if (SN_UNLIKELY(SN_MIN(SN_MIN(scale.x, scale.y), scale.z) < 0)) {
            sn_similarity mirrored = local;
            fold_mirror(scale, &mirrored);
            local = mirrored;
        }
        const sn_similarity *parent = &frames[joint->parent];
        frames[i] = !joint->parent
                        ? local
                        : (sn_similarity){sn_rotor_after(parent->turn, local.turn),
                                          sn_similarity_point(parent, local.origin), parent->scale * local.scale};
    }
}
