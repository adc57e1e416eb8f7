/*
 * A skinned vertex is a weighted mean of where each of its bones would take it. So a box that holds every bone's own
 * region, moved by that bone, holds the mesh.
 */
#include "deform/posed.h"

#include "asset/model.h"
#include "base/error.h"

/* Room for the rounding of a deformed vertex, as a share of the terms that it sums. */
#define ROUNDING 1e-5F

/*
 * Two bounds on how far the morph weights move a vertex, of which each side takes the tighter. Adding up the targets
 * suits a few that overlap; scaling a region's own reach suits many that move different vertices.
 */
typedef struct morph_bound {
    sn_extent sum;
    float highest, lowest; /* weights, with 0 among them */
} morph_bound;

static morph_bound bound_morphs(const sn_posed *posed) {
    morph_bound bound = {0};
    for (int i = 0; i < posed->weight_count; i++) {
        const float weight = posed->weights[i];
        if (weight == 0)
            continue;
        const sn_extent *reach = &posed->mesh->targets[i].reach;
        for (int axis = 0; axis < 3; axis++) {
            bound.sum.low[axis] += weight * (weight > 0 ? reach->low : reach->high)[axis];
            bound.sum.high[axis] += weight * (weight > 0 ? reach->high : reach->low)[axis];
        }
        bound.highest = SN_MAX(bound.highest, weight);
        bound.lowest = SN_MIN(bound.lowest, weight);
    }
    return bound;
}

/* False if a number is not finite. */
static bool include_region(sn_extent *total, const sn_region *region, const morph_bound *morphs, const float *matrix) {
    float centre[3];
    float half[3];
    for (int axis = 0; axis < 3; axis++) {
        const float down = morphs->highest * region->reach.low[axis] + morphs->lowest * region->reach.high[axis];
        const float up = morphs->highest * region->reach.high[axis] + morphs->lowest * region->reach.low[axis];
        const float low = region->box.low[axis] + SN_MAX(down, morphs->sum.low[axis]);
        const float high = region->box.high[axis] + SN_MIN(up, morphs->sum.high[axis]);
        centre[axis] = 0.5F * low + 0.5F * high;
        half[axis] = 0.5F * high - 0.5F * low;
        half[axis] += ROUNDING * (fabsf(centre[axis]) + half[axis]);
    }
    sn_extent moved;
    bool finite = true;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = matrix + 4 * axis;
        const float middle = row[0] * centre[0] + row[1] * centre[1] + row[2] * centre[2] + row[3];
        const float radius =
            fabsf(row[0]) * half[0] + fabsf(row[1]) * half[1] + fabsf(row[2]) * half[2] + ROUNDING * fabsf(row[3]);
        moved.low[axis] = middle - radius;
        moved.high[axis] = middle + radius;
        finite = finite && isfinite(fabsf(middle) + radius);
    }
    sn_extent_include(total, moved.low, moved.high);
    return finite;
}

static bool include_part(sn_extent *total, const sn_posed *posed) {
    const morph_bound morphs = bound_morphs(posed);
    if (!posed->skin)
        return include_region(total, &posed->mesh->region, &morphs, posed->matrices);
    const sn_skinning *skinning = &posed->mesh->skinning;
    for (int bone = 0; bone < skinning->bone_count; bone++) {
        float matrix[12];
        sn_joint_matrix(matrix, posed->skin, posed->matrices, skinning->joints[bone]);
        if (!include_region(total, &skinning->regions[bone], &morphs, matrix))
            return false;
    }
    return true;
}

sinew_status sinew_model_bounds(const sinew_model *model, const sinew_pose *pose, sinew_box *box, sinew_error *error) {
    if (!model || !box)
        return sn_fail_null(error, model ? "box" : "model");
    SN_TRY(sn_check_pose(pose, model->data.rig, error));
    sn_extent total = sn_extent_empty();
    for (int i = 0; i < model->data.part_count; i++) {
        const sinew_part *part = &model->data.parts[i];
        if (!part->mesh->data.vertex_count || !sinew_model_part_visible(model, i, pose))
            continue;
        const sn_posed posed = sn_pose_part(model, part, pose);
        if (!include_part(&total, &posed))
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "in this pose the bounds of part %d, on \"%s\", are not finite",
                           i, sinew_rig_node(model->data.rig, part->node)->name);
    }
    memcpy(box->min, total.low, sizeof box->min);
    memcpy(box->max, total.high, sizeof box->max);
    return SINEW_OK;
}
