/* The pose stage on its own, for a host that has a state machine. */
#include "asset/held_pose.h"
#include "base/error.h"
#include "base/vector.h"
#include "pose/scratch.h"
#include "simd/paths.h"

#include <sinew/local_pose.h>

/* Its tiles are whole, and at rest where they are not written, so that another pose can blend them as they lie. */
struct sinew_local_pose {
    sn_local_pose local;
    const sn_pose_kernels *kernels;
    float *matrices;
    sinew_pose model;
    void *scratch; /* NULL if the stack will do */
};

typedef struct workspace {
    sn_pose_scratch scratch;
    sn_local_pose own; /* for a blend in model space */
    void *held;
} workspace;

SN_INLINE size_t lay_out(workspace *room, const sinew_rig *rig, void *memory) {
    sn_carver c = {memory, 0};
    sn_carve_scratch(&c, rig, &room->scratch);
    room->own = sn_carve_pose(&c, rig);
    room->held = sn_carve(&c, 1, sn_held_pose_size(rig));
    return c.used;
}

SN_INLINE void open_workspace(const sinew_local_pose *pose, sn_stack_scratch *stack, workspace *room) {
    lay_out(room, pose->local.rig, pose->scratch ? pose->scratch : stack);
}

static size_t carve_all(sinew_local_pose *pose, const sinew_rig *rig, void *memory) {
    workspace unused;
    const size_t scratch_size = lay_out(&unused, rig, NULL);
    sn_carver c = {memory, 0};
    sn_carve(&c, 1, sizeof *pose);
    pose->local = sn_carve_pose(&c, rig);
    pose->matrices = sn_carve(&c, (size_t)rig->node_count, sizeof(float[12]));
    pose->scratch = scratch_size > SN_STACK_SCRATCH ? sn_carve(&c, 1, scratch_size) : NULL;
    return c.used;
}

sinew_status sinew_local_pose_create(const sinew_rig *rig, const sinew_local_pose_options *options,
                                     sinew_local_pose **pose, sinew_error *error) {
    if (!rig || !pose)
        return sn_fail_null(error, rig ? "pose" : "rig");
    sinew_local_pose_options given;
    sinew_simd path;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(sn_simd_choose(given.simd, &path, error));
    sinew_local_pose measured;
    sinew_local_pose *made = sn_allocate(&rig->asset.arena.allocator, 1, carve_all(&measured, rig, NULL));
    if (!made)
        return sn_fail_memory(error);
    carve_all(made, sinew_rig_retain(rig), made);
    made->kernels = sn_pose_kernels_for(path);
    made->model = (sinew_pose){rig, made->matrices, made->local.values};
    made->local.written_end = rig->tile_count;
    sinew_local_pose_reset(made);
    memcpy(made->matrices, rig->rest_pose.matrices, (size_t)rig->node_count * sizeof(float[12]));
    *pose = made;
    return SINEW_OK;
}

void sinew_local_pose_destroy(sinew_local_pose *pose) {
    const sinew_rig *rig = sinew_local_pose_rig(pose);
    if (rig)
        sn_free(&rig->asset.arena.allocator, pose);
    sinew_rig_release(rig);
}

const sinew_rig *sinew_local_pose_rig(const sinew_local_pose *pose) {
    return pose ? pose->local.rig : NULL;
}

void sinew_local_pose_reset(sinew_local_pose *pose) {
    if (!pose)
        return;
    memcpy(pose->local.tiles, pose->local.rig->rest, (size_t)pose->local.written_end * sizeof(sn_tile));
    sn_pose_clear(&pose->local);
}

static sinew_status check_rig(const sinew_local_pose *pose, const sinew_rig *rig, const char *what,
                              sinew_error *error) {
    if (!pose || !rig)
        return sn_fail_null(error, pose ? what : "the pose");
    if (!sn_rig_same(rig, pose->local.rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is of another rig than the pose", what);
    return SINEW_OK;
}

sinew_status sinew_clip_sample(const sinew_clip *clip, double time, sinew_local_pose *pose, sinew_error *error) {
    SN_TRY(check_rig(pose, sinew_clip_rig(clip), "the clip", error));
    SN_TRY(sn_check_finite("time", time, error));
    const sn_sample sample = sn_sample_of(clip, 0, (float)sn_clamp(time, 0, clip->duration), 1, NULL, 0);
    sn_stack_scratch stack;
    workspace room;
    open_workspace(pose, &stack, &room);
    sinew_local_pose_reset(pose);
    const sn_pass pass = {.samples = &sample, .count = 1, .weight = 1, .scratch = &room.scratch, .totals = &room.own};
    pose->kernels->blend(&pose->local, &pass);
    return SINEW_OK;
}

sinew_status sinew_local_pose_blend(sinew_local_pose *pose, const sinew_local_pose *other, float weight,
                                    const sinew_mask *mask, sinew_blend blend, sinew_error *error) {
    SN_TRY(check_rig(pose, sinew_local_pose_rig(other), "the other pose", error));
    SN_TRY(sn_check_finite("weight", weight, error));
    SN_TRY(sn_check_mask_fits(mask, pose->local.rig, error));
    SN_TRY(sn_check_enum("sinew_blend", (int)blend, SINEW_BLEND_MODEL_SPACE, error));
    if (!(weight > 0))
        return SINEW_OK;
    sn_stack_scratch stack;
    workspace room;
    open_workspace(pose, &stack, &room);
    const sn_local_pose *from = &other->local;
    const sn_held_pose held = {from->rig, from->tiles, NULL, from->written, from->values, NULL};
    const sn_sample sample = {.clip = sn_hold_pose(&held, room.held), .weight = 1};
    const sn_pass pass = {.samples = &sample,
                          .count = 1,
                          .weight = fminf(weight, 1),
                          .mask = mask,
                          .mode = blend == SINEW_BLEND_ADDITIVE ? SN_ADD : SN_OVERWRITE,
                          .scratch = &room.scratch,
                          .totals = &room.own};
    if (blend == SINEW_BLEND_MODEL_SPACE)
        pose->kernels->blend_in_model_space(&pose->local, &pass, &room.own);
    else
        pose->kernels->blend(&pose->local, &pass);
    return SINEW_OK;
}

/* `what` is "transforms" or "values", of which the rig has `total`. */
static sinew_status check_range(const sinew_local_pose *pose, const char *what, const void *items, int first, int count,
                                int total, sinew_error *error) {
    if (!pose)
        return sn_fail_null(error, "the pose");
    SN_TRY(sn_check_array(what, items, count, error));
    if (first < 0 || first > total || count > total - first)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%d %s from index %d do not fit the pose's %d", count, what, first,
                       total);
    return SINEW_OK;
}

sinew_status sinew_local_pose_get(const sinew_local_pose *pose, int first, int count, sinew_transform *transforms,
                                  sinew_error *error) {
    const sinew_rig *rig = sinew_local_pose_rig(pose);
    SN_TRY(check_range(pose, "transforms", transforms, first, count, sinew_rig_node_count(rig), error));
    for (int i = 0; i < count; i++)
        transforms[i] = sn_lane_get(pose->local.tiles, rig->lanes[first + i]);
    return SINEW_OK;
}

sinew_status sinew_local_pose_set(sinew_local_pose *pose, int first, int count, const sinew_transform *transforms,
                                  sinew_error *error) {
    const sinew_rig *rig = sinew_local_pose_rig(pose);
    SN_TRY(check_range(pose, "transforms", transforms, first, count, sinew_rig_node_count(rig), error));
    /* All are checked before any is set. */
    for (int i = 0; i < 2 * count; i++) {
        sinew_transform checked;
        SN_TRY_AT(sn_read_transform(&checked, &transforms[i % count], error), error, "node %d", first + i);
        if (i >= count)
            sn_pose_set(&pose->local, first + i - count, &checked);
    }
    return SINEW_OK;
}

const float *sinew_local_pose_values(const sinew_local_pose *pose) {
    return pose ? pose->local.values : NULL;
}

sinew_status sinew_local_pose_set_values(sinew_local_pose *pose, int first, int count, const float *values,
                                         sinew_error *error) {
    SN_TRY(check_range(pose, "values", values, first, count, sinew_rig_value_count(sinew_local_pose_rig(pose)), error));
    SN_TRY(sn_check_floats("values", values, (size_t)count, error));
    if (count)
        memmove(pose->local.values + first, values, (size_t)count * sizeof *values);
    return SINEW_OK;
}

const sinew_pose *sinew_local_pose_to_model(sinew_local_pose *pose) {
    if (!pose)
        return NULL;
    sn_stack_scratch stack;
    workspace room;
    open_workspace(pose, &stack, &room);
    pose->kernels->matrices(&pose->local, &(sn_hierarchy){NULL, false, &room.scratch, pose->matrices, pose->matrices});
    return &pose->model;
}

sinew_status sinew_local_pose_from_model(sinew_local_pose *pose, const sinew_pose *model, sinew_error *error) {
    SN_TRY(check_rig(pose, model && model->matrices ? model->rig : NULL, "the model-space pose", error));
    const sinew_rig *rig = pose->local.rig;
    SN_TRY(sn_check_floats("matrices", model->matrices, (size_t)rig->node_count * 12, error));
    SN_TRY(sinew_local_pose_set_values(pose, 0, rig->value_count, model->values ? model->values : rig->rest_pose.values,
                                       error));
    float identity[12];
    sn_affine_identity(identity);
    for (int node = 0; node < rig->node_count; node++) {
        const int parent = rig->nodes[node].parent;
        sinew_transform local = *rig->nodes[node].rest;
        sn_local_below(parent < 0 ? identity : model->matrices + 12 * parent, model->matrices + 12 * node, &local);
        sn_pose_set(&pose->local, node, &local);
    }
    return SINEW_OK;
}
