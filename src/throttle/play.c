/* One frame's work on the members. */
#include "animator/crowd.h"
#include "throttle/foresee.h"
#include "throttle/throttle.h"

typedef struct play {
    const sinew_throttle *throttle;
    const sinew_throttle_frame *frame;
    double dt;
    double pace; /* the expected length of the frames to come */
} play;

static float *key_of(const sinew_throttle *throttle, int member, int key) {
    return throttle->keys + (2 * (size_t)member + (size_t)key) * throttle->key_floats;
}

static float *palette_of(const play *all, size_t index) {
    return all->frame->palettes + index * all->throttle->output_floats;
}

/* Makes the animator's pose the member's newer key. */
static void capture(const play *all, int index, const sinew_animator *animator) {
    const sinew_throttle *throttle = all->throttle;
    const int newer = throttle->members[index].newer;
    float *key = key_of(throttle, index, newer);
    if (throttle->output == SINEW_THROTTLE_POSES)
        memcpy(key, animator->matrices, throttle->output_floats * sizeof *key);
    else
        throttle->kernels->palette(
            throttle->output == SINEW_THROTTLE_PAIRS ? palette_of(all, 2 * (size_t)index + (size_t)newer) : key,
            animator->matrices, &throttle->plan);
    if (throttle->value_count)
        memcpy(key + throttle->values_start, animator->values, throttle->value_count * sizeof *key);
}

SN_INLINE void show(const play *all, int index, sinew_animator *animator) {
    const sinew_throttle *throttle = all->throttle;
    const sn_member *member = &throttle->members[index];
    const float *newer = key_of(throttle, index, member->newer), *older = key_of(throttle, index, !member->newer);
    if (throttle->output == SINEW_THROTTLE_PAIRS)
        all->frame->blends[index] = member->newer ? member->progress : 1 - member->progress;
    else
        throttle->kernels->mix(throttle->output == SINEW_THROTTLE_POSES ? animator->matrices
                                                                        : palette_of(all, (size_t)index),
                               older, newer, member->progress, throttle->output_floats);
    if (throttle->value_count)
        throttle->kernels->mix(animator->values, older + throttle->values_start, newer + throttle->values_start,
                               member->progress, throttle->value_count);
}

/*
 * Moves towards the newer key by the clock, while that gets there within half a frame of the booked one. Beyond that,
 * as after a hitch, the way that remains is spread over the frames that remain, and the next key makes up the time.
 */
SN_INLINE void follow(sn_member *member, int left, float dt, float pace) {
    const float booked = (float)left * pace;
    member->lead = SN_MAX(booked - pace / 2, SN_MIN(member->lead - dt, booked + pace / 2));
    if (dt + member->lead > 0)
        member->progress += (1 - member->progress) * dt / (dt + member->lead);
}

/* Takes the member's turn to be posed. False if that has also given its output. */
static SN_NOINLINE bool pose(const play *all, int index, sn_workspace *workspace) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *animator = all->frame->animators[index];
    sn_member *member = &throttle->members[index];
    const sn_booking booking = throttle->schedule.bookings[index];
    const sinew_mask *detail = throttle->details[booking.interval];
    if (booking.interval == 1 && throttle->output != SINEW_THROTTLE_PAIRS) {
        sn_foresee(animator, workspace, 0, detail, NULL);
        if (throttle->output == SINEW_THROTTLE_PALETTES)
            throttle->kernels->palette(palette_of(all, (size_t)index), animator->matrices, &throttle->plan);
        member->keyed = false;
        member->lead = 0;
        return false;
    }
    if (booking.task == SN_APPEAR)
        sn_foresee(animator, workspace, 0, detail, NULL);
    if (booking.task == SN_APPEAR || !member->keyed)
        capture(all, index, animator);
    const double lead = booking.left * all->pace, past = booking.task == SN_APPEAR ? 0 : all->dt - member->lead;
    const double progress = booking.left ? past / fmax(past + lead, fabs(past)) : 1;
    *member = (sn_member){(float)progress, (float)lead, !member->newer, true};
    if (booking.task == SN_POSE || booking.left) {
        sn_spare *spare = &throttle->spares[index / SN_THROTTLE_TASK];
        const size_t size = animator->body.definition->state_size;
        if (SN_UNLIKELY(size > spare->size))
            spare->wanted = SN_MAX(spare->wanted, size);
        sn_foresee(animator, workspace, size > spare->size ? 0 : lead, detail, spare->block);
    }
    capture(all, index, animator);
    return true;
}

static void play_task(void *context, int task) {
    const play *all = context;
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *const *animators = all->frame->animators;
    const int first = task * SN_THROTTLE_TASK, end = SN_MIN(first + SN_THROTTLE_TASK, all->frame->count);
    sn_stack_scratch stack;
    sn_workspace workspace;
    workspace.definition = NULL;
    for (int i = first; i < end; i++) {
        sinew_animator *animator = animators[i];
        if (!animator)
            continue;
        const sn_definition *definition = animator->body.definition;
        if (workspace.definition != definition)
            sn_animator_workspace(animator, &stack, &workspace);
        sn_fetch_ahead(animators + i, end - i, &definition->machine, true);
        const sn_booking booking = throttle->schedule.bookings[i];
        SN_RECORD(animator, booking.task >= SN_POSE ? "update dt:d" : "advance dt:d", all->dt);
        sn_advance(animator, &workspace, all->dt, NULL);
        /* An animator of another model can have been made at a member's address, where no check sees a change. */
        if (booking.task == SN_UNSEEN || definition->settings.model != throttle->model)
            continue;
        if (booking.task == SN_FOLLOW && all->dt > 0)
            follow(&throttle->members[i], booking.left, (float)all->dt, (float)all->pace);
        if (booking.task == SN_FOLLOW || pose(all, i, &workspace))
            show(all, i, animator);
    }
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
    play all = {throttle, frame, dt, expect_pace(throttle, dt)};
    const int tasks = (frame->count + SN_THROTTLE_TASK - 1) / SN_THROTTLE_TASK;
    if (frame->parallel && frame->parallel->run && tasks > 1)
        frame->parallel->run(frame->parallel->user, tasks, play_task, &all);
    else
        for (int i = 0; i < tasks; i++)
            play_task(&all, i);
}
