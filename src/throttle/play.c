/* One frame's work on the members. */
#include "throttle/foresee.h"
#include "throttle/hot_lines.h"
#include "throttle/throttle.h"

typedef struct play {
    const sinew_throttle *throttle;
    const sinew_throttle_frame *frame;
    double dt;
    double pace; /* the expected length of the frames to come */
} play;

static float *key_of(const sinew_throttle *throttle, int member, int key) {
    return throttle->keys + (throttle->key_count * (size_t)member + (size_t)key) * throttle->key_floats;
}

static float *palette_of(const play *all, size_t index) {
    return all->frame->palettes + index * all->throttle->output_floats;
}

SN_INLINE void fetch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += SN_CACHE_LINE)
        SN_FETCH_FAR((const char *)start + at);
}

/* Where the member's newer palette is kept. */
static float *newer_palette(const play *all, int index) {
    const int newer = all->throttle->members[index].newer;
    return all->throttle->output == SINEW_THROTTLE_PAIRS ? palette_of(all, 2 * (size_t)index + (size_t)newer)
                                                         : key_of(all->throttle, index, newer);
}

/* Makes the animator's pose the member's newer key. */
static void capture(const play *all, int index, const sinew_animator *animator) {
    const sinew_throttle *throttle = all->throttle;
    throttle->kernels->palette(newer_palette(all, index), animator->matrices, &throttle->plan);
    if (throttle->value_count)
        memcpy(key_of(throttle, index, throttle->members[index].newer) + throttle->values_start, animator->values,
               throttle->value_count * sizeof(float));
}

SN_INLINE sn_mix_buffers buffers_of(const play *all, int index) {
    const sinew_throttle *throttle = all->throttle;
    if (throttle->output == SINEW_THROTTLE_POSES) {
        float *matrices = all->frame->animators[index]->matrices;
        return (sn_mix_buffers){matrices, matrices, key_of(throttle, index, 0)};
    }
    return (sn_mix_buffers){palette_of(all, (size_t)index), key_of(throttle, index, 0), key_of(throttle, index, 1)};
}

/* `next` is the member whose memory to fetch meanwhile. */
SN_INLINE void show(const play *all, int index, int next) {
    const sinew_throttle *throttle = all->throttle;
    const sn_member *member = &throttle->members[index];
    const bool in_place = throttle->output == SINEW_THROTTLE_POSES;
    const float blend = member->newer || in_place ? member->progress : 1 - member->progress;
    if (throttle->output == SINEW_THROTTLE_PAIRS) {
        all->frame->blends[index] = blend;
    } else {
        const sn_mix_buffers now = buffers_of(all, index), upcoming = buffers_of(all, next);
        throttle->kernels->mix(&now, &upcoming, blend, throttle->output_floats);
    }
    if (throttle->value_count) {
        float *values = all->frame->animators[index]->values;
        const float *key = key_of(throttle, index, 0) + throttle->values_start;
        const sn_mix_buffers now = {values, in_place ? values : key, in_place ? key : key + throttle->key_floats};
        throttle->kernels->mix(&now, &now, blend, throttle->value_count);
    }
}

/*
 * Moves towards the newer key by the clock, while that gets there within half a frame of the booked one. Beyond that,
 * as after a hitch, the way that remains is spread over the frames that remain, and the next key makes up the time.
 */
SN_INLINE void follow(const play *all, sn_member *member, int left) {
    const float dt = (float)all->dt, pace = (float)all->pace, booked = (float)left * pace;
    if (all->throttle->output == SINEW_THROTTLE_POSES)
        member->progress = 0;
    if (dt == 0)
        return;
    member->lead = SN_MAX(booked - pace / 2, SN_MIN(member->lead - dt, booked + pace / 2));
    if (dt + member->lead > 0)
        member->progress += (1 - member->progress) * dt / (dt + member->lead);
}

static sn_foresight sight_of(const play *all, int index) {
    const sinew_throttle *throttle = all->throttle;
    const sn_booking booking = throttle->schedule.bookings[index];
    sn_spare *spare = &throttle->spares[index / SN_THROTTLE_TASK];
    const size_t size = all->frame->animators[index]->body.definition->state_size;
    if (SN_UNLIKELY(size > spare->size))
        spare->wanted = SN_MAX(spare->wanted, size);
    return (sn_foresight){size > spare->size ? 0 : booking.left * all->pace, throttle->details[booking.interval],
                          .spare = spare->block};
}

/* These two take a member's turn to be posed. They are false if that has also given its output. */

static SN_NOINLINE bool pose_in_place(const play *all, int index, sn_workspace *workspace) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *animator = all->frame->animators[index];
    const sn_booking booking = throttle->schedule.bookings[index];
    sn_foresight sight = sight_of(all, index);
    if (booking.task == SN_APPEAR || !booking.left)
        sn_foresee(animator, workspace, &(sn_foresight){.detail = sight.detail});
    if (!booking.left)
        return false;
    sight.matrices = key_of(throttle, index, 0);
    sight.values = sight.matrices + throttle->values_start;
    sn_foresee(animator, workspace, &sight);
    const double lead = booking.left * all->pace;
    throttle->members[index] = (sn_member){(float)(all->dt / (all->dt + lead)), .lead = (float)lead};
    return booking.task == SN_POSE;
}

static SN_NOINLINE bool pose_palette(const play *all, int index, sn_workspace *workspace) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *animator = all->frame->animators[index];
    sn_member *member = &throttle->members[index];
    const sn_booking booking = throttle->schedule.bookings[index];
    const sn_foresight sight = sight_of(all, index);
    if (booking.interval == 1 && throttle->output == SINEW_THROTTLE_PALETTES) {
        sn_foresee(animator, workspace, &sight);
        throttle->kernels->palette(palette_of(all, (size_t)index), animator->matrices, &throttle->plan);
        *member = (sn_member){.keyed = false};
        return false;
    }
    if (booking.task == SN_APPEAR)
        sn_foresee(animator, workspace, &(sn_foresight){.detail = sight.detail});
    if (booking.task == SN_APPEAR || !member->keyed)
        capture(all, index, animator);
    const double lead = booking.left * all->pace, past = booking.task == SN_APPEAR ? 0 : all->dt - member->lead;
    const double progress = booking.left ? past / fmax(past + lead, fabs(past)) : 1;
    *member = (sn_member){(float)progress, (float)lead, !member->newer, true};
    if (throttle->output == SINEW_THROTTLE_PAIRS)
        fetch(newer_palette(all, index), throttle->output_floats * sizeof(float));
    if (booking.task == SN_POSE || booking.left)
        sn_foresee(animator, workspace, &sight);
    capture(all, index, animator);
    return true;
}

static void play_task(void *context, int task) {
    const play *all = context;
    const sinew_throttle *throttle = all->throttle;
    const sn_booking *bookings = throttle->schedule.bookings;
    sinew_animator *const *animators = all->frame->animators;
    const int first = task * SN_THROTTLE_TASK, end = SN_MIN(first + SN_THROTTLE_TASK, all->frame->count);
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_hot_lines lines = {0};
    workspace.definition = NULL;
    for (int i = first; i < end; i++) {
        sinew_animator *animator = animators[i];
        if (!animator)
            continue;
        const sn_definition *definition = animator->body.definition;
        if (!workspace.definition || workspace.definition != definition) {
            sn_animator_workspace(animator, &stack, &workspace);
            sn_find_hot_lines(&lines, &animator->body);
        }
        if (i + 4 < end && animators[i + 4]) {
            SN_PREFETCH(animators[i + 4]);
            SN_PREFETCH((const char *)animators[i + 4] + SN_CACHE_LINE);
        }
        if (i + 2 < end && animators[i + 2] && animators[i + 2]->body.definition == definition)
            sn_fetch_hot_lines(&lines, &animators[i + 2]->body);
        const int next = i + 1 < end && bookings[i + 1].task != SN_UNSEEN ? i + 1 : i;
        if (bookings[next].task >= SN_POSE)
            fetch(animators[next]->body.control, animators[next]->body.definition->machine.size);
        const sn_booking booking = bookings[i];
        SN_RECORD(animator, booking.task >= SN_POSE ? "update dt:d" : "advance dt:d", all->dt);
        sn_advance(animator, &workspace, all->dt, NULL);
        /* An animator of another model can have been made at a member's address, where no check sees a change. */
        if (booking.task == SN_UNSEEN || definition->settings.model != throttle->model)
            continue;
        if (booking.task == SN_FOLLOW)
            follow(all, &throttle->members[i], booking.left);
        else if (!(throttle->output == SINEW_THROTTLE_POSES ? pose_in_place : pose_palette)(all, i, &workspace))
            continue;
        show(all, i, next);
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
