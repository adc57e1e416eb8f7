/* A member's turn to be posed. */
#include "throttle/foresee.h"
#include "throttle/play.h"

static void fetch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += SN_CACHE_LINE)
        SN_FETCH_FAR((const char *)start + at);
}

/* Where the member's newer palette is kept. */
static float *newer_palette(const sn_play *all, int index) {
    const int newer = all->throttle->members[index].newer;
    return all->throttle->output == SINEW_THROTTLE_PAIRS ? sn_palette_of(all, 2 * (size_t)index + (size_t)newer)
                                                         : sn_key_of(all->throttle, index, newer);
}

/* Makes the animator's pose the member's newer key. */
static void capture(const sn_play *all, int index, const sinew_animator *animator) {
    const sinew_throttle *throttle = all->throttle;
    throttle->kernels->palette(newer_palette(all, index), animator->matrices, &throttle->plan);
    if (throttle->value_count)
        memcpy(sn_key_of(throttle, index, throttle->members[index].newer) + throttle->values_start, animator->values,
               throttle->value_count * sizeof(float));
}

/* Where the member's hierarchy is about to be written. */
static const float *matrices_of(const sn_play *all, int index) {
    const sinew_throttle *throttle = all->throttle;
    return throttle->output == SINEW_THROTTLE_POSES && throttle->schedule.bookings[index].left
               ? sn_key_of(throttle, index, 0)
               : all->frame->animators[index]->matrices;
}

/* The other memory that its turn needs: the pose that it moves from, or the place for its palette. */
static const float *companion_of(const sn_play *all, int index) {
    const sinew_throttle *throttle = all->throttle;
    const int older = !throttle->members[index].newer;
    if (throttle->output == SINEW_THROTTLE_POSES)
        return all->frame->animators[index]->matrices;
    if (throttle->output == SINEW_THROTTLE_PAIRS)
        return sn_palette_of(all, 2 * (size_t)index + (size_t)older);
    return throttle->schedule.bookings[index].interval == 1 ? sn_palette_of(all, (size_t)index)
                                                            : sn_key_of(throttle, index, older);
}

static sn_foresight sight_of(const sn_play *all, int index) {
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

static bool pose_in_place(const sn_play *all, int index, sn_workspace *workspace, sn_foresight sight) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *animator = all->frame->animators[index];
    const sn_booking booking = throttle->schedule.bookings[index];
    if (booking.task == SN_APPEAR || !booking.left)
        sn_foresee(animator, workspace, &(sn_foresight){.detail = sight.detail, .upcoming = sight.upcoming});
    if (!booking.left)
        return false;
    sight.matrices = sn_key_of(throttle, index, 0);
    sight.values = sight.matrices + throttle->values_start;
    sn_foresee(animator, workspace, &sight);
    const double lead = booking.left * all->pace;
    throttle->members[index] =
        (sn_member){throttle->kernels->find_still(animator->matrices, sight.matrices, throttle->output_floats),
                    (float)(all->dt / (all->dt + lead)), .lead = (float)lead};
    return booking.task == SN_POSE;
}

static bool pose_palette(const sn_play *all, int index, sn_workspace *workspace, sn_foresight sight) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *animator = all->frame->animators[index];
    sn_member *member = &throttle->members[index];
    const sn_booking booking = throttle->schedule.bookings[index];
    if (booking.interval == 1 && throttle->output == SINEW_THROTTLE_PALETTES) {
        sn_foresee(animator, workspace, &sight);
        throttle->kernels->palette(sn_palette_of(all, (size_t)index), animator->matrices, &throttle->plan);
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
    if (booking.task == SN_POSE || booking.left)
        sn_foresee(animator, workspace, &sight);
    capture(all, index, animator);
    if (throttle->output == SINEW_THROTTLE_PALETTES)
        member->still = throttle->kernels->find_still(sn_key_of(throttle, index, 0), sn_key_of(throttle, index, 1),
                                                      throttle->output_floats);
    return true;
}

static void fetch_body(const sinew_animator *animator, sn_booking booking) {
    const sn_body *body = &animator->body;
    const sn_hot_lines *lines = &body->definition->hot_lines;
    fetch(animator, sizeof *animator);
    sn_fetch_hot_lines(lines, lines->posing, body->masks);
    if (booking.left && animator->coast_time == 0)
        fetch(body->control, body->definition->machine.size);
}

SN_NOINLINE void sn_take_turns(const sn_play *all, const sn_member_list *due, sn_member_list *moving) {
    const sinew_throttle *throttle = all->throttle;
    sinew_animator *const *animators = all->frame->animators;
    const size_t floats = throttle->output_floats;
    if (!due->count)
        return;
    fetch_body(animators[due->indices[0]], throttle->schedule.bookings[due->indices[0]]);
    /* Their pages; see sn_find_pages(). */
    for (const int *index = due->indices; index < due->indices + due->count; index++) {
        const float *matrices = matrices_of(all, *index), *companion = companion_of(all, *index);
        SN_PREFETCH(matrices);
        SN_PREFETCH(matrices + floats - 1);
        SN_PREFETCH(companion);
        SN_PREFETCH(companion + floats - 1);
    }
    sn_stack_scratch stack;
    sn_workspace workspace;
    workspace.definition = NULL;
    for (int i = 0; i < due->count; i++) {
        const int index = due->indices[i], next = due->indices[SN_MIN(i + 1, due->count - 1)];
        if (workspace.definition != animators[index]->body.definition)
            sn_animator_workspace(animators[index], &stack, &workspace);
        fetch_body(animators[next], throttle->schedule.bookings[next]);
        fetch(companion_of(all, index), floats * sizeof(float));
        sn_foresight sight = sight_of(all, index);
        sight.upcoming = matrices_of(all, next);
        if ((throttle->output == SINEW_THROTTLE_POSES ? pose_in_place : pose_palette)(all, index, &workspace, sight))
            moving->indices[moving->count++] = index;
    }
}
