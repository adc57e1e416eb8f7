/* A throttle's life, and the host's calls on it. */
#include "throttle/throttle.h"

#include "animator/crowd.h"
#include "asset/model.h"
#include "base/vector.h"
#include "simd/paths.h"

#include <float.h>

enum {
    MOST_MEMBERS = 1000000,
    USUAL_LONGEST = 15
};

SN_DECLARE_PATHS(sn_throttle_kernels, sn_throttlers);

static int task_count(int members) {
    return (members + SN_THROTTLE_TASK - 1) / SN_THROTTLE_TASK;
}

static sinew_status plan_palette(sinew_throttle *throttle, sinew_error *error) {
    const sinew_model *model = throttle->model;
    const int count = sinew_model_palette_layout(model, NULL, NULL);
    if (count <= 0)
        return sn_fail(error, count ? SINEW_ERROR_LIMIT : SINEW_ERROR_ARGUMENT, "the model's palette would have %s",
                       count ? "more than 2^24 matrices" : "no matrices, as it has no skin and no mesh");
    int *starts = SN_TAKE(&throttle->arena, int, sinew_model_skin_count(model));
    int *places = SN_TAKE(&throttle->arena, int, sinew_model_part_count(model));
    int *sources = SN_TAKE(&throttle->arena, int, count);
    float *inverse_binds = SN_TAKE(&throttle->arena, float, 12 * count);
    if (throttle->arena.failed)
        return sn_fail_memory(error);
    sinew_model_palette_layout(model, starts, places);
    for (int i = 0; i < sinew_model_skin_count(model); i++) {
        const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, i));
        memcpy(inverse_binds + 12 * starts[i], skin->inverse_binds, (size_t)skin->joint_count * 12 * sizeof(float));
        for (int joint = 0; joint < skin->joint_count; joint++)
            sources[starts[i] + joint] = 12 * skin->nodes[joint];
    }
    for (int i = 0; i < sinew_model_part_count(model); i++) {
        if (places[i] >= 0) {
            sources[places[i]] = 12 * sinew_model_part(model, i)->node;
            sn_affine_identity(inverse_binds + 12 * places[i]);
        }
    }
    throttle->plan = (sn_palette_plan){count, sources, inverse_binds};
    return SINEW_OK;
}

static sinew_status furnish(sinew_throttle *throttle, sinew_error *error) {
    const sinew_rig *rig = throttle->model->data.rig;
    sn_arena *arena = &throttle->arena;
    if (throttle->output != SINEW_THROTTLE_POSES)
        SN_TRY(plan_palette(throttle, error));
    throttle->output_floats = 12 * (size_t)(throttle->plan.count ? throttle->plan.count : rig->node_count);
    throttle->value_count = (size_t)rig->value_count;
    throttle->values_start = throttle->output == SINEW_THROTTLE_PAIRS ? 0 : throttle->output_floats;
    throttle->key_floats = sn_align(throttle->values_start + throttle->value_count, SN_CACHE_LINE / sizeof(float));
    throttle->key_count = throttle->output == SINEW_THROTTLE_POSES ? 1 : 2;
    throttle->keys =
        sn_arena_take(arena, throttle->key_count * (size_t)throttle->capacity, throttle->key_floats * sizeof(float));
    throttle->members = SN_TAKE(arena, sn_member, throttle->capacity);
    throttle->animators = SN_TAKE(arena, sinew_animator *, throttle->capacity);
    throttle->schedule.bookings = SN_TAKE(arena, sn_booking, throttle->capacity);
    throttle->spares = SN_TAKE(arena, sn_spare, task_count(throttle->capacity));
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

sinew_status sinew_throttle_create(const sinew_model *model, int capacity, const sinew_throttle_options *options,
                                   sinew_throttle **throttle, sinew_error *error) {
    static const sn_throttle_kernels *const kernels[] = SN_PATHS(sn_throttlers);
    if (!model || !throttle)
        return sn_fail_null(error, model ? "throttle" : "model");
    sinew_throttle_options given;
    sinew_simd path;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(sn_check_enum("sinew_throttle_output", (int)given.output, SINEW_THROTTLE_PAIRS, error));
    SN_TRY(sn_simd_choose(given.simd, &path, error));
    if (capacity < 1 || capacity > MOST_MEMBERS)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a throttle has 1 to %d members, not %d", MOST_MEMBERS, capacity);
    if (given.longest_interval < 0 || given.longest_interval > SN_LONGEST_INTERVAL)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the longest interval is 1 to %d frames, not %d",
                       SN_LONGEST_INTERVAL, given.longest_interval);
    sn_arena arena = sn_arena_make(&model->asset.arena.allocator);
    sinew_throttle *made = SN_TAKE(&arena, sinew_throttle, 1);
    if (!made)
        return sn_fail_memory(error);
    made->arena = arena;
    made->model = sinew_model_retain(model);
    made->kernels = kernels[path];
    made->output = given.output;
    made->capacity = capacity;
    made->schedule.longest = given.longest_interval ? given.longest_interval : USUAL_LONGEST;
    const sinew_status status = furnish(made, error);
    if (status == SINEW_OK)
        *throttle = made;
    else
        sinew_throttle_destroy(made);
    return status;
}

void sinew_throttle_destroy(sinew_throttle *throttle) {
    if (!throttle)
        return;
    for (int i = 0; throttle->spares && i < task_count(throttle->capacity); i++)
        sn_free(&throttle->arena.allocator, throttle->spares[i].block);
    for (int i = 0; i <= SN_LONGEST_INTERVAL; i++)
        sinew_mask_release(throttle->levels[i]);
    sinew_model_release(throttle->model);
    sn_arena_free(&throttle->arena);
}

sinew_status sinew_throttle_set_budget(sinew_throttle *throttle, double poses, sinew_error *error) {
    if (!throttle)
        return sn_fail_null(error, "the throttle");
    SN_TRY(sn_check_not_negative("the budget", poses, error));
    throttle->schedule.budget = poses;
    return SINEW_OK;
}

double sinew_throttle_budget(const sinew_throttle *throttle) {
    return throttle ? throttle->schedule.budget : 0;
}

sinew_status sinew_throttle_fit_time(sinew_throttle *throttle, double spent, double allowed, sinew_error *error) {
    if (!throttle)
        return sn_fail_null(error, "the throttle");
    SN_TRY(sn_check_not_negative("the time spent", spent, error));
    SN_TRY(sn_check_not_negative("the time allowed", allowed, error));
    sn_crowd_schedule *schedule = &throttle->schedule;
    if (!schedule->seen)
        return SINEW_OK;
    /* Small steps, since a new rate takes an interval to show, and one frame's time is mostly noise. */
    const double factor = 1 + 0.1 * (fmin(allowed / fmax(spent, DBL_MIN), 2) - 1);
    const double budget = schedule->budget > 0 ? schedule->budget : schedule->rate;
    schedule->budget = sn_clamp(budget * factor, (double)schedule->seen / schedule->longest, schedule->seen);
    return SINEW_OK;
}

sinew_status sinew_throttle_set_detail(sinew_throttle *throttle, int interval, const sinew_mask *mask,
                                       sinew_error *error) {
    if (!throttle)
        return sn_fail_null(error, "the throttle");
    if (interval < 1 || interval > SN_LONGEST_INTERVAL)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "an interval is 1 to %d frames, not %d", SN_LONGEST_INTERVAL,
                       interval);
    SN_TRY(sn_check_mask_fits(mask, throttle->model->data.rig, error));
    sinew_mask_retain(mask);
    sinew_mask_release(throttle->levels[interval]);
    throttle->levels[interval] = mask;
    for (int i = 1; i <= SN_LONGEST_INTERVAL; i++)
        throttle->details[i] = throttle->levels[i] ? throttle->levels[i] : throttle->details[i - 1];
    return SINEW_OK;
}

float sinew_throttle_importance(float distance, float near_distance, bool seen) {
    return seen ? fminf(fmaxf(fabsf(near_distance / distance), FLT_MIN), FLT_MAX) : 0;
}

static sinew_status check_room(const sinew_throttle *throttle, const sinew_throttle_frame *frame, sinew_error *error) {
    SN_TRY(sn_check_array("animators", frame->animators, frame->count, error));
    if (frame->count > throttle->capacity)
        return sn_fail(error, SINEW_ERROR_LIMIT, "there are %d animators, and the throttle was made for %d",
                       frame->count, throttle->capacity);
    if (throttle->output == SINEW_THROTTLE_POSES)
        return frame->palettes ? sn_fail(error, SINEW_ERROR_ARGUMENT, "the throttle was made for poses, not palettes")
                               : SINEW_OK;
    const bool pairs = throttle->output == SINEW_THROTTLE_PAIRS;
    SN_TRY(sn_check_array("palettes", frame->palettes, frame->count, error));
    SN_TRY(sn_check_array("blends", frame->blends, pairs ? frame->count : 0, error));
    const size_t room = frame->palette_floats / throttle->output_floats / (pairs ? 2 : 1);
    if (room < (size_t)frame->count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the palettes have room for %d members, and there are %d",
                       (int)room, frame->count);
    return SINEW_OK;
}

static sinew_status check_newcomers(sinew_throttle *throttle, const sinew_throttle_frame *frame, sinew_error *error) {
    for (int i = 0; i < frame->count; i++) {
        const sinew_animator *animator = frame->animators[i];
        if (!animator)
            continue;
        if (sinew_animator_model(animator) != throttle->model)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "animator %d is of another model than the throttle's", i);
        SN_TRY(sn_check_place(frame->animators, i, error));
        sn_spare *spare = &throttle->spares[i / SN_THROTTLE_TASK];
        spare->wanted = SN_MAX(spare->wanted, animator->body.definition->state_size);
    }
    return SINEW_OK;
}

static sinew_status grow_spares(sinew_throttle *throttle, int members, sinew_error *error) {
    for (sn_spare *spare = throttle->spares; spare < throttle->spares + task_count(members); spare++) {
        if (spare->wanted <= spare->size)
            continue;
        void *block = sn_allocate_raw(&throttle->arena.allocator, 1, spare->wanted);
        if (!block)
            return sn_fail_memory(error);
        sn_free(&throttle->arena.allocator, spare->block);
        *spare = (sn_spare){block, spare->wanted, 0};
    }
    return SINEW_OK;
}

sinew_status sinew_throttle_update(sinew_throttle *throttle, const sinew_throttle_frame *frame, double dt,
                                   sinew_error *error) {
    if (!throttle || !frame)
        return sn_fail_null(error, throttle ? "the frame" : "the throttle");
    sinew_throttle_frame given;
    SN_TRY(SN_READ_OPTIONS(&given, frame, error));
    SN_TRY(sn_check_not_negative("dt", dt, error));
    SN_TRY(check_room(throttle, &given, error));
    /* An unchanged list is not checked again, which would fetch every animator while the other threads wait. */
    sn_crowd_schedule *schedule = &throttle->schedule;
    const bool changed =
        given.count > schedule->count ||
        (given.count && memcmp(given.animators, throttle->animators, (size_t)given.count * sizeof(void *)) != 0);
    if (changed)
        SN_TRY(check_newcomers(throttle, &given, error));
    SN_TRY(grow_spares(throttle, given.count, error));
    SN_TRY(sn_schedule_count(schedule, given.animators, given.importances, given.count, error));
    for (int i = 0; changed && i < given.count; i++) {
        if (throttle->animators[i] != given.animators[i])
            sn_schedule_drop(schedule, i);
        throttle->animators[i] = given.animators[i];
    }
    sn_schedule_frame(schedule, given.animators, given.importances, given.count, dt > 0);
    sn_throttle_play(throttle, &given, dt);
    return SINEW_OK;
}

sinew_status sinew_throttle_cut(sinew_throttle *throttle, int member, sinew_error *error) {
    if (!throttle)
        return sn_fail_null(error, "the throttle");
    if (member != -1)
        SN_TRY(sn_check_index("member", member, throttle->capacity, error));
    for (int i = SN_MAX(member, 0); i < (member < 0 ? throttle->schedule.count : member + 1); i++)
        sn_schedule_drop(&throttle->schedule, i);
    return SINEW_OK;
}

static sn_booking booking_of(const sinew_throttle *throttle, int member) {
    return throttle && member >= 0 && member < throttle->capacity ? throttle->schedule.bookings[member]
                                                                  : (sn_booking){0};
}

int sinew_throttle_interval(const sinew_throttle *throttle, int member) {
    return booking_of(throttle, member).interval;
}

bool sinew_throttle_posed(const sinew_throttle *throttle, int member) {
    return booking_of(throttle, member).task >= SN_POSE;
}

int sinew_throttle_pose_count(const sinew_throttle *throttle) {
    return throttle ? throttle->schedule.pose_count : 0;
}
