#include "deform/posed.h"

#include "asset/model.h"
#include "asset/rig.h"
#include "base/error.h"

sinew_status sn_check_pose(const sinew_pose *pose, const sinew_rig *rig, sinew_error *error) {
    if (!pose)
        return sn_fail_null(error, "pose");
    if (!pose->rig || !pose->matrices)
        return sn_fail_null(error, pose->rig ? "pose.matrices" : "pose.rig");
    if (!sn_rig_same(pose->rig, rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the pose belongs to another rig");
    if (!pose->values && sinew_rig_value_count(rig) > 0)
        return sn_fail_null(error, "pose.values");
    return SINEW_OK;
}

sn_posed sn_pose_part(const sinew_model *model, const sinew_part *part, const sinew_pose *pose) {
    const bool skinned = part->skin >= 0;
    const int target_count = part->mesh->data.target_count;
    return (sn_posed){.mesh = part->mesh,
                      .weights = target_count ? sinew_pose_weights(pose, part->node) : NULL,
                      .weight_count = target_count,
                      .skin = skinned ? &model->data.skins[part->skin]->data : NULL,
                      .matrices = pose->matrices + (skinned ? 0 : 12 * (size_t)part->node)};
}
