#include "motion/retarget/footing.h"

#include <stdlib.h>

/* A contact, or a gap in one, that is shorter than this is noise. */
#define LEAST_CONTACT_SECONDS 0.05

/* By frame, for one leg at a time. Those of intervals are for the one that ends at the frame. */
typedef struct scratch {
    double *paces, *speeds, *grips;
    double *coupling, *pivots, *supports;
    sn_vec3 *holds, *ends;
} scratch;

/* A jump takes no time, and counts as a very short one. */
static double interval(const sn_footing *f, int frame) {
    return frame < 1 || frame >= f->frame_count ? 0 : fmax((double)f->times[frame] - f->times[frame - 1], 1e-4);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* A clip that plays in place walks on a moving floor, whose velocity is that of most feet that touch it. */
static sn_vec3 find_floor_velocity(const sn_footing *f, const scratch *s) {
    const double size = f->plan->size;
    const int last = f->frame_count - 1;
    if (sn_length(sn_level(sn_sub(f->pelvis[last], f->pelvis[0]))) > 0.2 * size)
        return SN_NOWHERE;
    int count = 0;
    for (int frame = 1; frame <= last; frame++) {
        const sn_tread *lowest = &f->treads[frame];
        for (int leg = 1; leg < f->plan->leg_count; leg++)
            if (f->treads[sn_footing_index(f, leg, frame)].clearance < lowest->clearance)
                lowest = &f->treads[sn_footing_index(f, leg, frame)];
        if (fmax(lowest[-1].clearance, lowest->clearance) > 0.08)
            continue;
        s->speeds[count] = (lowest->ball.x - lowest[-1].ball.x) / interval(f, frame);
        s->grips[count++] = (lowest->ball.z - lowest[-1].ball.z) / interval(f, frame);
    }
    const sn_vec3 velocity = count ? (sn_vec3){median(s->speeds, count), 0, median(s->grips, count)} : SN_NOWHERE;
    return sn_length(velocity) > 0.25 * size ? velocity : SN_NOWHERE;
}

/* Solves the symmetric tridiagonal system that `pivots` and `coupling` hold in factored form. */
static void substitute(const scratch *s, sn_vec3 *values, int count) {
    for (int i = 1; i < count; i++)
        values[i] = sn_add(values[i], sn_scale(values[i - 1], s->coupling[i] / s->pivots[i - 1]));
    for (int i = count - 1; i >= 0; i--)
        values[i] = sn_scale(i + 1 < count ? sn_add(values[i], sn_scale(values[i + 1], s->coupling[i + 1])) : values[i],
                             1 / s->pivots[i]);
}

/* Adds the pull on both ends that makes them meet. The x of `ends` answers a pull on the first, and its y on the last.
 */
static void close_loop(const sn_footing *f, const scratch *s) {
    const int last = f->frame_count - 1;
    memset(s->ends, 0, (size_t)f->frame_count * sizeof *s->ends);
    s->ends[0].x = s->ends[last].y = 1;
    substitute(s, s->ends, f->frame_count);
    const sn_vec3 gap = sn_sub(sn_rotate(f->loop_turn, s->holds[0]), s->holds[last]);
    const double own = s->ends[0].x + s->ends[last].y;
    const double level = own - 2 * s->ends[last].x * (2 * f->loop_turn.w * f->loop_turn.w - 1);
    const double vertical = own - 2 * s->ends[last].x;
    if (!(level > 0 && vertical > 0))
        return;
    const sn_vec3 pull = {gap.x / level, gap.y / vertical, gap.z / level};
    const sn_vec3 back = sn_unrotate(f->loop_turn, pull);
    for (int i = 0; i <= last; i++)
        s->holds[i] = sn_add(s->holds[i], sn_sub(sn_scale(pull, s->ends[i].y), sn_scale(back, s->ends[i].x)));
}

/*
 * A foot's hold h is its offset from its goal. With T the release time, it minimises the integral of
 *     |h|^2 + T^2 |h'|^2 + T^2 grip |h' + slip'|^2,
 * so it cancels the slip where the foot is still, and fades in and out around that. No threshold can make it pop.
 */
static void find_holds(const sn_footing *f, const sn_tread *treads, const scratch *s) {
    const int count = f->frame_count;
    const double stiffness = SN_RELEASE_SECONDS * SN_RELEASE_SECONDS;
    s->holds[0] = SN_NOWHERE;
    s->coupling[0] = 0;
    for (int i = 1; i < count; i++) {
        s->coupling[i] = stiffness * (1 + s->grips[i]) / interval(f, i);
        const sn_vec3 pull = sn_scale(sn_sub(sn_tread_slip(&treads[i]), sn_tread_slip(&treads[i - 1])),
                                      stiffness * s->grips[i] / interval(f, i));
        s->holds[i - 1] = sn_add(s->holds[i - 1], pull);
        s->holds[i] = sn_scale(pull, -1);
    }
    /* `spare` is a pivot without its coupling to the next, kept apart so that no large numbers cancel. */
    double spare = 0;
    for (int i = 0; i < count; i++) {
        spare = (interval(f, i) + interval(f, i + 1)) / 2 + (i ? s->coupling[i] * spare / s->pivots[i - 1] : 0);
        s->pivots[i] = spare + (i + 1 < count ? s->coupling[i + 1] : 0);
    }
    substitute(s, s->holds, count);
    if (f->loops)
        close_loop(f, s);
}

/* Turns each run of `state` that is too short, and has the other state on both sides, into that. */
static void drop_blips(const sn_footing *f, bool *down, bool state) {
    for (int start = 0, end = 0; start < f->frame_count; start = end) {
        while (end < f->frame_count && down[end] == down[start])
            end++;
        if (down[start] == state && start > 0 && end < f->frame_count &&
            f->times[end] - f->times[start] < LEAST_CONTACT_SECONDS)
            memset(down + start, !state, (size_t)(end - start) * sizeof *down);
    }
}

/* A frame is down if the interval that it starts is. A loop's first frame follows on from its last. */
static void find_contacts(const sn_footing *f, const sn_tread *treads, const scratch *s, bool *down) {
    const int last = f->frame_count - 1;
    bool state = true;
    for (int pass = 0; pass <= f->loops; pass++) {
        for (int i = 0; i < last; i++) {
            /* A foot that stays quite still while the body travels is on a stair. */
            const bool on_stair = s->speeds[i + 1] < 0.15 && s->paces[i + 1] > 0.3 && treads[i].bearing > 0.9;
            state = down[i] = on_stair || sn_tread_is_down(&treads[i], s->speeds[i + 1], s->paces[i + 1], state);
        }
    }
    down[last] = f->loops ? down[0] : state;
    drop_blips(f, down, false);
    drop_blips(f, down, true);
}

/* Smooths forwards and then backwards, or with `peaks` only ever raises. A loop is gone round until it has settled. */
static void filter(const sn_footing *f, sn_vec3 *values, double seconds, bool peaks) {
    const int last = f->frame_count - 1;
    const int laps = f->loops ? (int)fmin(20 * seconds / fmax(f->times[last], 1e-3), 50) + 1 : 0;
    for (int back = 0; back < 2; back++) {
        sn_vec3 state = values[back ? last : 0];
        for (int lap = laps; lap >= 0; lap--) {
            for (int k = 0; k <= last; k++) {
                const int i = back ? last - k : k;
                const double kept = exp(-interval(f, i + back) / seconds);
                state = peaks ? sn_scale(SN_UP, fmax(values[i].y, state.y * kept)) : sn_lerp(values[i], state, kept);
                if (!lap)
                    values[i] = state;
            }
            if (f->loops)
                state = back ? sn_rotate(f->loop_turn, state) : sn_unrotate(f->loop_turn, state);
        }
    }
}

/* Leaves the leg's speeds, grips and holds in the scratch. */
static sn_tread *study_leg(const sn_footing *f, int leg, sn_vec3 floor, const scratch *s) {
    sn_tread *treads = &f->treads[sn_footing_index(f, leg, 0)];
    for (int i = 1; i < f->frame_count; i++) {
        const double seconds = interval(f, i);
        s->speeds[i] = sn_tread_speed(f->plan, &treads[i - 1], &treads[i], sn_scale(floor, seconds), seconds);
        s->grips[i] = sn_tread_grip(&treads[i], s->speeds[i], s->paces[i]);
    }
    find_holds(f, treads, s);
    return treads;
}

static double grip_at(const sn_footing *f, const scratch *s, int frame) {
    const int last = f->frame_count - 1;
    return fmax(s->grips[frame > 0  ? frame
                         : f->loops ? last
                                    : 1],
                s->grips[frame < last ? frame + 1
                         : f->loops   ? 1
                                      : last]);
}

static void sway_hips(const sn_footing *f, sn_vec3 floor, const scratch *s) {
    for (int leg = 0; leg < f->plan->leg_count; leg++) {
        study_leg(f, leg, floor, s);
        for (int i = 0; i < f->frame_count; i++) {
            const double support = grip_at(f, s, i) / (grip_at(f, s, i) + 1);
            f->sways[i] = sn_add(f->sways[i], sn_scale(sn_tread_strain(f->plan, s->holds[i]), support));
            s->supports[i] += support;
        }
    }
    for (int i = 0; i < f->frame_count; i++)
        f->sways[i] = sn_scale(f->sways[i], 1 / fmax(s->supports[i], 1));
    filter(f, f->sways, SN_RELEASE_SECONDS / 2, false);
    for (int leg = 0; leg < f->plan->leg_count; leg++)
        for (int i = 0; i < f->frame_count; i++)
            sn_tread_sway(&f->treads[sn_footing_index(f, leg, i)], f->sways[i]);
}

static void hold_feet(const sn_footing *f, sn_vec3 floor, const scratch *s) {
    for (int leg = 0; leg < f->plan->leg_count; leg++) {
        sn_tread *treads = study_leg(f, leg, floor, s);
        find_contacts(f, treads, s, &f->down[sn_footing_index(f, leg, 0)]);
        for (int i = 0; i < f->frame_count; i++) {
            treads[i].goal = sn_add(treads[i].goal, sn_tread_limit_hold(f->plan, s->holds[i]));
            f->drops[i].y = fmax(f->drops[i].y, sn_tread_drop(f->plan, &treads[i], grip_at(f, s, i)));
        }
    }
    filter(f, f->drops, SN_RELEASE_SECONDS, true);
    filter(f, f->drops, SN_RELEASE_SECONDS / 8, false);
}

bool sn_footing_solve(sn_footing *footing, sn_arena *arena) {
    const int count = footing->frame_count;
    const sn_plan *plan = footing->plan;
    scratch s = {.holds = SN_TAKE(arena, sn_vec3, count), .ends = SN_TAKE(arena, sn_vec3, count)};
    double **arrays[] = {&s.paces, &s.speeds, &s.grips, &s.coupling, &s.pivots, &s.supports};
    for (int i = 0; i < SN_COUNT_OF(arrays); i++)
        *arrays[i] = SN_TAKE(arena, double, count);
    footing->sways = SN_TAKE(arena, sn_vec3, count);
    footing->drops = SN_TAKE(arena, sn_vec3, count);
    footing->down = SN_TAKE(arena, bool, sn_footing_index(footing, plan->leg_count, 0));
    if (arena->failed)
        return false;
    for (int leg = 0; count == 1 && leg < plan->leg_count; leg++) {
        const sn_tread *tread = &footing->treads[leg];
        footing->drops[0].y = fmax(footing->drops[0].y, sn_tread_drop(plan, tread, sn_tread_grip(tread, 0, 0)));
        footing->down[leg] = sn_tread_is_down(tread, 0, 0, true);
    }
    if (count == 1)
        return true;
    const sn_vec3 floor = find_floor_velocity(footing, &s);
    for (int i = 1; i < count; i++) {
        const sn_vec3 velocity = sn_scale(sn_sub(footing->pelvis[i], footing->pelvis[i - 1]), 1 / interval(footing, i));
        s.paces[i] = fmin(sn_length(sn_level(sn_sub(velocity, floor))) / plan->size, 10);
    }
    sway_hips(footing, floor, &s);
    hold_feet(footing, floor, &s);
    return true;
}
