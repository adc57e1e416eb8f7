/* One path's build of the pose kernels. */
#include "base/vector.h"
#include "pose/hierarchy_wide.h"
#include "pose/model_space_wide.h"
#include "pose/offsets_wide.h"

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

extern const sn_pose_kernels SN_WIDE(sn_pose);
const sn_pose_kernels SN_WIDE(sn_pose) = {
    blend, blend_in_model_space, normalize, pack, differentiate, subtract, offset, matrices, descend};
