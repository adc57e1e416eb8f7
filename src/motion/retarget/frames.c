#include "motion/retarget/frames.h"

#include <stdlib.h>

enum {
    MOST_FRAMES = 1 << 20,
    MOST_ADDED_FRAMES = 1 << 16,
    MOST_KEYS = 1 << 26
};

/* By node of the source: how many nodes from it up to the root have a curve. */
static int *count_animated(const sn_figure *figure, const sinew_clip *clip, sn_arena *arena) {
    int *counts = SN_TAKE(arena, int, figure->node_count);
    for (int i = 0; counts && i < figure->node_count; i++) {
        const int node = figure->order[i];
        counts[node] = (figure->parents[node] < 0 ? 0 : counts[figure->parents[node]]) +
                       (sinew_clip_animates(clip, node, SINEW_CHANNEL_ROTATION) ||
                        sinew_clip_animates(clip, node, SINEW_CHANNEL_TRANSLATION));
    }
    return counts;
}

/* Whether the clip moves one node of the source against another, or against the world for -1. */
static bool moves_between(const sn_figure *figure, const int *counts, int a, int b) {
    const int fork = sn_figure_fork(figure, a, b);
    return (a < 0 ? 0 : counts[a]) + (b < 0 ? 0 : counts[b]) > (fork < 0 ? 0 : 2 * counts[fork]);
}

static bool is_moved(const sn_plan *plan, const int *counts, int node) {
    const sn_link *link = &plan->links[node];
    if (link->drive != SN_DRIVE_BLEND)
        return link->drive == SN_DRIVE_RELATIVE && moves_between(&plan->from, counts, link->a, link->b);
    int above = link->parent;
    while (above != plan->world && plan->links[above].drive != SN_DRIVE_BLEND)
        above = plan->links[above].parent;
    const bool top = above == plan->world;
    return moves_between(&plan->from, counts, top ? -1 : plan->links[above].a, link->b) ||
           moves_between(&plan->from, counts, top ? -1 : plan->links[above].b, link->a);
}

static void choose_nodes(sn_frames *frames, const sn_plan *plan, const sinew_clip *clip, const int *counts) {
    bool arms = false;
    bool legs = false;
    for (int i = 0; i < plan->driven_count; i++) {
        const int node = plan->order[i];
        const sn_link *link = &plan->links[node];
        frames->turns[node] = is_moved(plan, counts, node);
        frames->moves[node] = link->slides && sinew_clip_animates(clip, link->b, SINEW_CHANNEL_TRANSLATION);
        arms |= frames->turns[node] && link->arm >= 0;
        legs |= frames->turns[node] && link->bone >= 0;
    }
    for (const sn_twist *twist = plan->twists; twist < plan->twists + plan->twist_count; twist++)
        for (int i = 0; i < twist->joint_count; i++)
            frames->turns[twist->joints[i].node] |=
                frames->turns[twist->bone] || (i && twist->next >= 0 && frames->turns[twist->next]);
    const bool hips = frames->turns[plan->hips];
    frames->stands = hips && legs;
    /* Exporters leave out curves that stay at rest, but the two rigs rest differently. */
    const bool whole = frames->stands && (arms || !plan->humanoid) && !plan->additive;
    for (int i = 0; i < plan->driven_count; i++) {
        const int node = plan->order[i];
        const sn_link *link = &plan->links[node];
        const bool in_leg = link->bone >= 0 || plan->links[link->carrier].bone >= 0;
        frames->turns[node] |= !link->detail && (whole || (frames->stands && in_leg && !plan->additive));
        if (link->carrier != link->parent)
            frames->turns[node] |= frames->turns[link->carrier] || hips;
        frames->moves[node] |= link->travels && frames->turns[node];
        frames->any |= frames->turns[node];
    }
    if (plan->root >= 0) {
        frames->moves[plan->root] = hips;
        frames->turns[plan->root] = hips && plan->root_parts & SINEW_ROOT_YAW;
    }
}

typedef struct instant {
    float time;
    bool jump;
} instant;

static int compare_instants(const void *a, const void *b) {
    const float first = ((const instant *)a)->time;
    const float second = ((const instant *)b)->time;
    return (first > second) - (first < second);
}

static bool jumps_at(const sinew_curve_desc *curve, int key) {
    if (key == 0 || !(sn_curve_is_step(curve) || curve->times[key] == curve->times[key - 1]))
        return false;
    return memcmp(sn_curve_value(curve, key), sn_curve_value(curve, key - 1), sn_curve_width(curve) * sizeof(float)) !=
           0;
}

/* Counts them if `instants` is NULL. Most curves share their times with the one before. */
static size_t list_instants(const sn_draft *draft, instant *instants) {
    size_t count = 0;
    const sinew_curve_desc *listed = NULL;
    for (const sinew_curve_desc *curve = draft->curves; curve < draft->curves + draft->curve_count; curve++) {
        if (curve->channel > SINEW_CHANNEL_SCALE || curve->key_count < 2)
            continue;
        const bool shared = listed && curve->times == listed->times;
        for (int key = 0; key < curve->key_count; key++) {
            const bool jump = jumps_at(curve, key);
            if (instants && (jump || !shared))
                instants[count] = (instant){curve->times[key], jump};
            count += jump || !shared;
        }
        listed = curve;
    }
    return count;
}

/* Keys that are a hair apart are one. Counts them if `times` is NULL. */
static size_t lay_out_times(const instant *instants, size_t count, double widest, float *times) {
    size_t laid = 1;
    float last = 0;
    bool jumped = true;
    for (size_t i = 0; i < count; i++) {
        const double gap = (double)instants[i].time - last;
        const bool apart = gap > (instants[i].jump || i + 1 == count ? 0 : 1e-3);
        const size_t pieces = !apart ? 0 : gap < 1.5 * widest ? 1 : (size_t)ceil(gap / widest - 0.01);
        for (size_t k = 1; times && k <= pieces; k++)
            times[laid + k - 1] = k == pieces ? instants[i].time : (float)(last + gap * (double)k / (double)pieces);
        laid += pieces;
        last = apart ? instants[i].time : last;
        jumped &= !apart;
        if (instants[i].jump && !jumped) {
            if (times)
                times[laid] = last;
            laid++;
            jumped = true;
        }
    }
    return laid;
}

/* The source's own key times, with more in long gaps, since planted feet and splines do not move linearly. */
static sinew_status choose_times(sn_frames *frames, const sn_plan *plan, sn_draft *draft, sinew_error *error) {
    size_t count = list_instants(draft, NULL);
    instant *instants = SN_TAKE(&draft->arena, instant, count + 1);
    if (!instants)
        return sn_fail_memory(error);
    list_instants(draft, instants);
    qsort(instants, count, sizeof *instants, compare_instants);
    double widest = 1.0 / 30;
    for (int i = 0; i < draft->curve_count; i++)
        if (draft->curves[i].channel <= SINEW_CHANNEL_SCALE && sn_curve_is_cubic(&draft->curves[i]))
            widest = 1.0 / 60;
    if (count)
        instants[count++] = (instant){(float)draft->duration, false};
    widest = fmax(widest, draft->duration / MOST_ADDED_FRAMES);
    const size_t laid = lay_out_times(instants, count, widest, NULL);
    if (laid > MOST_FRAMES || (double)laid * plan->driven_count > MOST_KEYS)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "%zu frames of %d nodes are past the limits of %d frames and %d keys; trim or resample it first",
                       laid, plan->driven_count, MOST_FRAMES, MOST_KEYS);
    frames->count = (int)laid;
    frames->times = SN_TAKE(&draft->arena, float, laid);
    if (!frames->times)
        return sn_fail_memory(error);
    lay_out_times(instants, count, widest, frames->times);
    return SINEW_OK;
}

sinew_status sn_frames_find(sn_frames *frames, const sn_plan *plan, sn_draft *draft, sinew_error *error) {
    sn_arena *arena = &draft->arena;
    *frames =
        (sn_frames){.turns = SN_TAKE(arena, bool, plan->world + 1), .moves = SN_TAKE(arena, bool, plan->world + 1)};
    const int *counts = count_animated(&plan->from, draft->clip, arena);
    if (arena->failed)
        return sn_fail_memory(error);
    choose_nodes(frames, plan, draft->clip, counts);
    return frames->any ? choose_times(frames, plan, draft, error) : SINEW_OK;
}
