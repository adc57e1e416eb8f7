#include "feet/measure.h"

#define ON_THE_FLOOR 0.02 /* legs */
#define SETTLING 0.1      /* seconds */

typedef struct stay {
    bool down;
    vec from, plain_from;
} stay;

typedef struct limb_history {
    stay stays[2];
    double down_for;
    vec changes[3];
    vec animated[2];
    double bend;
} limb_history;

static double level_distance(vec a, vec b) {
    return hypot(a.x - b.x, a.z - b.z);
}

/* Straight up, or along the way past a riser. */
static double depth_of(const walker *w, vec point) {
    double depth = ground_height(w, point.x, point.z) - point.y;
    for (int i = 1; 0.005 * i * w->leg < depth; i++) {
        const double aside = 0.005 * i * w->leg;
        const double lower =
            fmin(ground_height(w, point.x, point.z - aside), ground_height(w, point.x, point.z + aside));
        depth = fmin(depth, hypot(aside, fmax(lower - point.y, 0)));
    }
    return depth / w->leg;
}

double knee_bend(const sinew_animator *animator, const limb *l) {
    const sinew_pose *pose = sinew_animator_pose(animator);
    const vec knee = frame_at(pose, l->knee).origin;
    return angle_between(minus(knee, frame_at(pose, l->hip).origin), minus(frame_at(pose, l->foot).origin, knee)) /
           DEGREES;
}

static void measure_sole(const walker *w, const limb *l, double dt, limb_history *history, measures *worst) {
    double clearance = INFINITY;
    bool down = false;
    double lifts[3];
    for (int k = 0; k < 3; k++)
        lifts[k] = (in_world(w, w->plain, l->foot, l->sole[k]).y - w->position.y) / w->leg;
    const double dip = fmax(-fmin(fmin(lifts[0], lifts[1]), lifts[2]), 0);
    for (int k = 0; k < 3; k++) {
        const vec point = in_world(w, w->fitted, l->foot, l->sole[k]);
        const vec plain = in_world(w, w->plain, l->foot, l->sole[k]);
        worst->sink = fmax(worst->sink, depth_of(w, point) - dip);
        worst->plain_sink = fmax(worst->plain_sink, depth_of(w, plain) - dip);
        worst->mean_sink += fmax(depth_of(w, point) - dip, 0) * dt / 3;
        worst->plain_mean_sink += fmax(depth_of(w, plain) - dip, 0) * dt / 3;
        clearance = fmin(clearance, (point.y - ground_height(w, point.x, point.z)) / w->leg);
        if (k == 2)
            break;
        /* Lifting off and landing are left out: there the clip itself has the foot under way. */
        const double speed = level_distance(plain, history->animated[k]) / dt;
        const double pace = fabs(w->who.speed) + (w->who.root ? w->leg : 0);
        stay *own = &history->stays[k];
        const bool stays =
            lifts[k] < ON_THE_FLOOR && lifts[k] < lifts[!k] + 0.002 && speed < 0.35 * pace + 0.3 * w->leg;
        if (!stays || !own->down)
            *own = (stay){stays, point, plain};
        worst->slide = fmax(worst->slide, level_distance(point, own->from) / w->leg);
        worst->plain_slide = fmax(worst->plain_slide, level_distance(plain, own->plain_from) / w->leg);
        history->animated[k] = plain;
        down |= stays;
    }
    history->down_for = down ? history->down_for + dt : 0;
    /* A foot that is rolled onto its ball may stand on an edge with its heel. */
    if (history->down_for > SETTLING && fabs(lifts[0] - lifts[1]) < ON_THE_FLOOR)
        worst->hover = fmax(worst->hover, clearance - fmax(fmin(lifts[0], lifts[1]), 0));
}

static void measure_joints(const walker *w, const limb *l, double dt, bool first, limb_history *history,
                           measures *worst) {
    const int joints[3] = {l->hip, l->knee, l->foot};
    vec fitted[3];
    vec plain[3];
    for (int k = 0; k < 3; k++) {
        fitted[k] = in_world(w, w->fitted, joints[k], ZERO);
        plain[k] = minus(in_world(w, w->plain, joints[k], ZERO), V(0, w->position.y, 0));
        const vec change = minus(fitted[k], plain[k]);
        worst->speed = fmax(worst->speed, first ? 0 : length(minus(change, history->changes[k])) / dt / w->leg);
        history->changes[k] = change;
        if (k > 0)
            worst->stretch =
                fmax(worst->stretch,
                     fabs(length(minus(fitted[k], fitted[k - 1])) - length(minus(plain[k], plain[k - 1]))) / w->leg);
    }
    const double bend = knee_bend(w->fitted, l);
    const double animated = knee_bend(w->plain, l);
    worst->straightened = fmax(worst->straightened, fmin(0.7 * animated, LEAST_BEND) - bend);
    worst->knee_speed = fmax(worst->knee_speed, first ? 0 : fabs(bend - animated - history->bend) / dt);
    history->bend = bend - animated;
}

measures measure_walk(walker *w, double fps, double seconds) {
    measures worst = {0};
    limb_history histories[SINEW_MAX_LEGS] = {0};
    for (int step = 0; step < seconds * fps; step++) {
        step_walker(w, 1 / fps);
        const sinew_pose *pose = sinew_animator_pose(w->fitted);
        for (int i = 0; i < 12 * sinew_rig_node_count(pose->rig); i++)
            assert_true(isfinite(pose->matrices[i]));
        for (int i = 0; i < w->limb_count; i++) {
            measure_sole(w, &w->limbs[i], 1 / fps, &histories[i], &worst);
            measure_joints(w, &w->limbs[i], 1 / fps, step == 0, &histories[i], &worst);
        }
    }
    worst.mean_sink /= seconds * w->limb_count;
    worst.plain_mean_sink /= seconds * w->limb_count;
    return worst;
}

double compare_rates(subject who, terrain ground, double seconds) {
    walker slow = start_walker(who, ground);
    walker fast = start_walker(who, ground);
    double worst = 0;
    for (int sixth = 0; sixth < 6 * seconds; sixth++) {
        for (int i = 0; i < 5; i++)
            step_walker(&slow, 1.0 / 30);
        for (int i = 0; i < 24; i++)
            step_walker(&fast, 1.0 / 144);
        for (const limb *l = slow.limbs; l < slow.limbs + slow.limb_count; l++) {
            const int joints[3] = {l->hip, l->knee, l->foot};
            for (int k = 0; k < 3; k++)
                worst = fmax(worst, length(minus(in_world(&slow, slow.fitted, joints[k], ZERO),
                                                 in_world(&fast, fast.fitted, joints[k], ZERO))) /
                                        slow.leg);
        }
    }
    end_walker(&slow);
    end_walker(&fast);
    return worst;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double natural_speed(subject who) {
    enum {
        FRAMES = 200
    };
    who.speed = 0;
    walker w = start_walker(who, (terrain){0});
    double speeds[FRAMES];
    for (int step = 0; step < FRAMES; step++) {
        const limb *low = w.limbs;
        for (const limb *l = w.limbs; l < w.limbs + w.limb_count; l++)
            low = in_world(&w, w.plain, l->foot, l->sole[1]).y < in_world(&w, w.plain, low->foot, low->sole[1]).y ? l
                                                                                                                  : low;
        const vec before = in_world(&w, w.plain, low->foot, low->sole[1]);
        step_walker(&w, 0.01);
        speeds[step] = (before.z - in_world(&w, w.plain, low->foot, low->sole[1]).z) / 0.01;
    }
    end_walker(&w);
    qsort(speeds, FRAMES, sizeof *speeds, by_size);
    return speeds[FRAMES * 2 / 3];
}
