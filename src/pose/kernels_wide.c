/* One path's build of the pose kernels. */
#include "base/vector.h"
#include "pose/hierarchy_wide.h"
#include "pose/model_space_wide.h"

static void normalize(sn_local_pose *pose) {
    for (int tile = 0; tile < pose->rig->tile_count; tile++) {
        for (int lane = 0; lane < SN_LANES; lane += WIDE) {
            float *rows = pose->tiles[tile].rows + sn_channel_start(SN_ROTATION) + lane;
            wide q[4];
            rows_load(q, rows, 4);
            quat_normalize(q);
            rows_store(rows, q, 4);
        }
    }
}

SN_INLINE wide combine(const float *first, float a, const float *second, float b) {
    return wide_madd(wide_load(first), wide_splat(a), wide_mul(wide_load(second), wide_splat(b)));
}

static void offset(sn_local_pose *pose, const sn_offsets *first, float a, const sn_offsets *second, float b) {
    for (int tile = 0; tile < pose->rig->tile_count; tile++) {
        for (int lane = 0; lane < SN_LANES; lane += WIDE) {
            wide value[10];
            wide change[10];
            rows_load(value, pose->tiles[tile].rows + lane, 10);
            for (int k = 0; k < 10; k++)
                change[k] = combine(first->tiles[tile].rows + k * SN_LANES + lane, a,
                                    second->tiles[tile].rows + k * SN_LANES + lane, b);
            for (int k = 0; k < 3; k++) {
                value[k] = wide_add(value[k], change[k]);
                value[7 + k] = wide_add(value[7 + k], change[7 + k]);
            }
            change[6] = wide_add(change[6], wide_splat(1));
            quat_normalize(change + 3);
            quat_multiply(value + 3, change + 3, value + 3, false);
            rows_store(pose->tiles[tile].rows + lane, value, 10);
        }
    }
    for (int i = 0; i < pose->rig->value_count; i += WIDE)
        wide_store(pose->values + i,
                   wide_add(wide_load(pose->values + i), combine(first->values + i, a, second->values + i, b)));
}

extern const sn_pose_kernels SN_WIDE(sn_pose);
const sn_pose_kernels SN_WIDE(sn_pose) = {blend, blend_in_model_space, normalize, offset, matrices, descend};
