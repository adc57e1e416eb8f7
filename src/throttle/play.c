/*
 * A task goes over its members three times: to advance them, to pose those whose turn it is, and to mix the others'
 * keys. Each pass waits mostly for memory, and can fetch it further ahead by itself.
 */
#include "throttle/play.h"

#include "animator/crowd.h"

/*
 * Moves towards the newer key by the clock, while that gets there within half a frame of the booked one. Beyond that,
 * as after a hitch, the way that remains is spread over the frames that remain, and the next key makes up the time.
 */
SN_INLINE void follow(const sn_play *all, sn_member *member, int left) {
    const float dt = (float)all->dt, pace = (float)all->pace, booked = (float)left * pace;
    if (all->throttle->output == SINEW_THROTTLE_POSES)
        member->progress = 0;
    if (dt == 0)
        return;
    member->lead = SN_MAX(booked - pace / 2, SN_MIN(member->lead - dt, booked + pace / 2));
    if (dt + member->lead > 0)
        member->progress += (1 - member->progress) * dt / (dt + member->lead);
}

static SN_NOINLINE void advance_members(const sn_play *all, int first, int end, sn_member_list *due,
                                        sn_member_list *moving) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *const *animators = all->frame->animators;
    const double dt = all->dt;
    sn_stack_scratch stack;
    sn_workspace workspace;
    workspace.definition = NULL;
    sn_find_pages(animators + first, end - first);
    for (int i = first - SN_ADVANCE_LEAD; i < end; i++) {
        if (i + SN_ADVANCE_LEAD < end && animators[i + SN_ADVANCE_LEAD])
            sn_fetch_for_advance(animators[i + SN_ADVANCE_LEAD], dt);
        sinew_animator *animator = i < first ? NULL : animators[i];
        if (!animator)
            continue;
        const sn_definition *definition = animator->body.definition;
        if (workspace.definition != definition)
            sn_animator_workspace(animator, &stack, &workspace);
        const int task = throttle->schedule.bookings[i].task;
        SN_RECORD_ASIDE(animator, task >= SN_POSE ? "update dt:d" : "advance dt:d", dt);
        sn_advance(animator, &workspace, dt, NULL);
        /* An animator of another model can have been made at a member's address, where no check sees a change. */
        if (task == SN_UNSEEN || definition->settings.model != throttle->model)
            continue;
        sn_member_list *list = task == SN_FOLLOW ? moving : due;
        list->indices[list->count++] = i;
    }
}

SN_INLINE float blend_of(const sinew_throttle *throttle, int index) {
    const sn_member *member = &throttle->members[index];
    return member->newer || throttle->output == SINEW_THROTTLE_POSES ? member->progress : 1 - member->progress;
}

SN_INLINE sn_mixing *add_mixing(sn_mixing *next, sn_mixing whole, size_t first, size_t end) {
    *next =
        (sn_mixing){whole.out + first, whole.first + first, whole.second + first, (uint32_t)(end - first), whole.blend};
    return next + (end > first);
}

static SN_NOINLINE void mix_members(const sn_play *all, const sn_member_list *moving) {
    const sinew_throttle *throttle = all->throttle;
    const bool in_place = throttle->output == SINEW_THROTTLE_POSES;
    sn_mixing mixings[4 * SN_THROTTLE_TASK], *next = mixings;
    for (const int *index = moving->indices; index < moving->indices + moving->count; index++) {
        const sinew_animator *animator = all->frame->animators[*index];
        const float *key = sn_key_of(throttle, *index, 0), *other_key = key + (in_place ? 0 : throttle->key_floats);
        const float blend = blend_of(throttle, *index);
        const sn_floats still = throttle->members[*index].still;
        if (throttle->output != SINEW_THROTTLE_PAIRS) {
            float *out = in_place ? animator->matrices : sn_palette_of(all, (size_t)*index);
            const sn_mixing whole = {out, in_place ? out : key, other_key, .blend = blend};
            next = add_mixing(next, whole, 0, still.first);
            if (!in_place)
                next = add_mixing(next, (sn_mixing){out, key, key, .blend = 0}, still.first, still.end);
            next = add_mixing(next, whole, still.end, throttle->output_floats);
        }
        if (throttle->value_count)
            *next++ = (sn_mixing){animator->values, in_place ? animator->values : key + throttle->values_start,
                                  other_key + throttle->values_start, (uint32_t)throttle->value_count, blend};
    }
    throttle->kernels->mix(mixings, (int)(next - mixings));
}

static void play_task(void *context, int task) {
    const sn_play *all = context;
    const sinew_throttle *throttle = all->throttle;
    const int first = task * SN_THROTTLE_TASK;
    sn_member_list due, moving;
    due.count = moving.count = 0;
    advance_members(all, first, SN_MIN(first + SN_THROTTLE_TASK, all->frame->count), &due, &moving);
    for (const int *index = moving.indices; index < moving.indices + moving.count; index++)
        follow(all, &throttle->members[*index], throttle->schedule.bookings[*index].left);
    sn_take_turns(all, &due, &moving);
    if (throttle->output == SINEW_THROTTLE_PAIRS)
        for (const int *index = moving.indices; index < moving.indices + moving.count; index++)
            all->frame->blends[*index] = blend_of(throttle, *index);
    if (throttle->output != SINEW_THROTTLE_PAIRS || throttle->value_count)
        mix_members(all, &moving);
}

/* A running mean of the frames' lengths. It passes over one long frame, and jumps to a new rate that lasts. */
static double expect_pace(sinew_throttle *throttle, double dt) {
    double *steps = throttle->steps;
    if (dt > 0) {
        const double low = SN_MIN(steps[0], steps[1]), high = SN_MAX(steps[0], steps[1]);
        const double median = low > 0 ? SN_MAX(low, SN_MIN(high, dt)) : dt;
        const double change = median - throttle->pace;
        throttle->pace += fabs(change) > throttle->pace / 3 ? change : change / 8;
        steps[1] = steps[0];
        steps[0] = dt;
    }
    return throttle->pace > 0 ? throttle->pace : 1.0 / 60;
}

void sn_throttle_play(sinew_throttle *throttle, const sinew_throttle_frame *frame, double dt) {
    dt = SN_MIN(dt, SN_LONGEST_STEP);
    sn_play all = {throttle, frame, dt, expect_pace(throttle, dt)};
    const int tasks = (frame->count + SN_THROTTLE_TASK - 1) / SN_THROTTLE_TASK;
    if (frame->parallel && frame->parallel->run && tasks > 1)
        frame->parallel->run(frame->parallel->user, tasks, play_task, &all);
    else
        for (int i = 0; i < tasks; i++)
            play_task(&all, i);
}
