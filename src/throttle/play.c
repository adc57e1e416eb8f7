/* One frame's work on the members. */
#include "animator/crowd.h"
#include "throttle/foresee.h"
#include "throttle/throttle.h"

/* How many members ahead of its turn each thing is fetched. */
enum {
    ANIMATOR_LEAD = 10,
    BODY_LEAD = 5,
    MIX_LEAD = 1
};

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
    const char *at = start, *end = at + size;
    for (; end - at >= 4 * SN_CACHE_LINE; at += 4 * SN_CACHE_LINE)
        for (int line = 0; line < 4; line++)
            SN_FETCH_FAR(at + line * SN_CACHE_LINE);
    for (size_t rest = 0; rest < (size_t)(end - at); rest += SN_CACHE_LINE)
        SN_FETCH_FAR(at + rest);
}

SN_INLINE void fetch_moving(const float *floats, size_t count, sn_floats still) {
    fetch(floats, still.first * sizeof(float));
    fetch(floats + still.end, (count - still.end) * sizeof(float));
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

SN_INLINE void fetch_mixed(const play *all, int index, sinew_throttle_output output) {
    const sinew_throttle *throttle = all->throttle;
    const size_t count = throttle->output_floats;
    const sn_floats still = throttle->members[index].still;
    fetch_moving(key_of(throttle, index, 0), count, still);
    if (output == SINEW_THROTTLE_POSES) {
        fetch_moving(all->frame->animators[index]->matrices, count, still);
    } else {
        fetch(key_of(throttle, index, 1), count * sizeof(float));
        fetch(palette_of(all, (size_t)index), count * sizeof(float));
    }
}

SN_INLINE void show(const play *all, int index, sinew_throttle_output output) {
    const sinew_throttle *throttle = all->throttle;
    const sn_member *member = &throttle->members[index];
    const bool in_place = output == SINEW_THROTTLE_POSES;
    const float blend = member->newer || in_place ? member->progress : 1 - member->progress;
    const float *key = key_of(throttle, index, 0);
    if (output == SINEW_THROTTLE_PAIRS) {
        all->frame->blends[index] = blend;
    } else {
        float *out = in_place ? all->frame->animators[index]->matrices : palette_of(all, (size_t)index);
        const float *first = in_place ? out : key, *second = in_place ? key : key + throttle->key_floats;
        const size_t start = member->still.first, end = member->still.end;
        throttle->kernels->mix(out, first, second, blend, start);
        if (!in_place)
            memcpy(out + start, second + start, (end - start) * sizeof(float));
        if (end < throttle->output_floats)
            throttle->kernels->mix(out + end, first + end, second + end, blend, throttle->output_floats - end);
    }
    if (throttle->value_count) {
        float *values = all->frame->animators[index]->values;
        key += throttle->values_start;
        throttle->kernels->mix(values, in_place ? values : key, in_place ? key : key + throttle->key_floats, blend,
                               throttle->value_count);
    }
}

/*
 * Moves towards the newer key by the clock, while that gets there within half a frame of the booked one. Beyond that,
 * as after a hitch, the way that remains is spread over the frames that remain, and the next key makes up the time.
 */
SN_INLINE void follow(const play *all, sn_member *member, int left, sinew_throttle_output output) {
    const float dt = (float)all->dt, pace = (float)all->pace, booked = (float)left * pace;
    if (output == SINEW_THROTTLE_POSES)
        member->progress = 0;
    if (dt == 0)
        return;
    member->lead = SN_MAX(booked - pace / 2, SN_MIN(member->lead - dt, booked + pace / 2));
    if (dt + member->lead > 0)
        member->progress += (1 - member->progress) * dt / (dt + member->lead);
}

/* Where the next member to be posed will have its matrices written, or failing that this one. */
static const float *upcoming_matrices(const play *all, int index) {
    const sinew_throttle *throttle = all->throttle;
    const sn_booking *bookings = throttle->schedule.bookings;
    const int end = SN_MIN(index + SN_THROTTLE_TASK, all->frame->count);
    int next = index + 1;
    while (next < end && bookings[next].task < SN_POSE)
        next++;
    next = next < end ? next : index;
    return throttle->output == SINEW_THROTTLE_POSES && bookings[next].left ? key_of(throttle, next, 0)
                                                                           : all->frame->animators[next]->matrices;
}

static sn_foresight sight_of(const play *all, int index) {
    const sinew_throttle *throttle = all->throttle;
    const sn_booking booking = throttle->schedule.bookings[index];
    sn_spare *spare = &throttle->spares[index / SN_THROTTLE_TASK];
    const size_t size = all->frame->animators[index]->body.definition->state_size;
    if (SN_UNLIKELY(size > spare->size))
        spare->wanted = SN_MAX(spare->wanted, size);
    return (sn_foresight){size > spare->size ? 0 : booking.left * all->pace, throttle->details[booking.interval],
                          .spare = spare->block, .upcoming = upcoming_matrices(all, index)};
}

/* These two take a member's turn to be posed. They are false if that has also given its output. */

static SN_NOINLINE bool pose_in_place(const play *all, int index, sn_workspace *workspace) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *animator = all->frame->animators[index];
    const sn_booking booking = throttle->schedule.bookings[index];
    sn_foresight sight = sight_of(all, index);
    if (booking.task == SN_APPEAR || !booking.left)
        sn_foresee(animator, workspace, &(sn_foresight){.detail = sight.detail, .upcoming = sight.upcoming});
    if (!booking.left)
        return false;
    sight.matrices = key_of(throttle, index, 0);
    sight.values = sight.matrices + throttle->values_start;
    fetch(animator->matrices, throttle->output_floats * sizeof(float));
    sn_foresee(animator, workspace, &sight);
    const double lead = booking.left * all->pace;
    throttle->members[index] =
        (sn_member){throttle->kernels->find_still(animator->matrices, sight.matrices, throttle->output_floats),
                    (float)(all->dt / (all->dt + lead)), .lead = (float)lead};
    return booking.task == SN_POSE;
}

static SN_NOINLINE bool pose_palette(const play *all, int index, sn_workspace *workspace) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *animator = all->frame->animators[index];
    sn_member *member = &throttle->members[index];
    const sn_booking booking = throttle->schedule.bookings[index];
    const sn_foresight sight = sight_of(all, index);
    const size_t palette_size = throttle->output_floats * sizeof(float);
    if (booking.interval == 1 && throttle->output == SINEW_THROTTLE_PALETTES) {
        fetch(palette_of(all, (size_t)index), palette_size);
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
    *member = (sn_member){{0, 0}, (float)progress, (float)lead, !member->newer, true};
    fetch(newer_palette(all, index), palette_size);
    if (booking.task == SN_POSE || booking.left)
        sn_foresee(animator, workspace, &sight);
    if (throttle->output == SINEW_THROTTLE_PALETTES) {
        fetch(key_of(throttle, index, !member->newer), palette_size);
        fetch(palette_of(all, (size_t)index), palette_size);
    }
    capture(all, index, animator);
    if (throttle->output == SINEW_THROTTLE_PALETTES)
        member->still = throttle->kernels->find_still(key_of(throttle, index, 0), key_of(throttle, index, 1),
                                                      throttle->output_floats);
    return true;
}

SN_INLINE void fetch_body(const sn_body *body, sn_booking booking) {
    const sn_definition *definition = body->definition;
    const sn_hot_lines *lines = &definition->hot_lines;
    sn_fetch_hot_lines(lines, booking.task >= SN_POSE ? lines->posing : lines->advancing, body->masks);
    if (booking.task >= SN_POSE && booking.left)
        fetch(body->control, definition->machine.size);
}

/* It looks past its own members, at what no update writes: a thread's next task is mostly the one that follows. */
SN_INLINE void play_members(const play *all, int first, sinew_throttle_output output) {
    const sinew_throttle *throttle = all->throttle;
    const sn_booking *bookings = throttle->schedule.bookings;
    sinew_animator *const *animators = all->frame->animators;
    const int count = all->frame->count, end = SN_MIN(first + SN_THROTTLE_TASK, count);
    sn_stack_scratch stack;
    sn_workspace workspace;
    workspace.definition = NULL;
    for (int i = first; i < end; i++) {
        if (i + ANIMATOR_LEAD < count && animators[i + ANIMATOR_LEAD])
            sn_fetch_animator(animators[i + ANIMATOR_LEAD]);
        if (i + BODY_LEAD < count && animators[i + BODY_LEAD])
            fetch_body(&animators[i + BODY_LEAD]->body, bookings[i + BODY_LEAD]);
        if (output != SINEW_THROTTLE_PAIRS && i + MIX_LEAD < end && bookings[i + MIX_LEAD].task == SN_FOLLOW)
            fetch_mixed(all, i + MIX_LEAD, output);
        sinew_animator *animator = animators[i];
        if (!animator)
            continue;
        const sn_definition *definition = animator->body.definition;
        if (workspace.definition != definition)
            sn_animator_workspace(animator, &stack, &workspace);
        const sn_booking booking = bookings[i];
        SN_RECORD(animator, booking.task >= SN_POSE ? "update dt:d" : "advance dt:d", all->dt);
        sn_advance(animator, &workspace, all->dt, NULL);
        /* An animator of another model can have been made at a member's address, where no check sees a change. */
        if (booking.task == SN_UNSEEN || definition->settings.model != throttle->model)
            continue;
        if (booking.task == SN_FOLLOW)
            follow(all, &throttle->members[i], booking.left, output);
        else if (!(output == SINEW_THROTTLE_POSES ? pose_in_place : pose_palette)(all, i, &workspace))
            continue;
        show(all, i, output);
    }
}

static void play_task(void *context, int task) {
    const play *all = context;
    play_members(all, task * SN_THROTTLE_TASK, all->throttle->output);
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
