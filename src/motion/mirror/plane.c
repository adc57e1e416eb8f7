/* Finding the plane of symmetry. */
#include "motion/mirror/symmetry.h"

enum {
    MOST_TRIES = 48 /* planes that are tried, from the top of the hierarchy down */
};

static const sn_plane usual_plane = {{1, 0, 0}, 0};

/* The plane midway between two points, if they are far enough apart to show one. */
static bool bisect(const sn_symmetry *s, sn_vec3 a, sn_vec3 b, sn_plane *plane) {
    const double apart = sn_length(sn_sub(a, b));
    if (!(apart > 10 * SN_SAME_PLACE * s->size) || !isfinite(apart))
        return false;
    plane->normal = sn_scale(sn_sub(a, b), 1 / apart);
    plane->offset = sn_dot(plane->normal, sn_lerp(a, b, 0.5));
    return true;
}

/* Judges a plane. The result has the mean plane of the pairs that support it. */
static sn_plane_fit judge(const sn_symmetry *s, const sn_stance_node *stance, sn_plane plane, double tolerance) {
    sn_vec3 across = {0, 0, 0};
    sn_vec3 middle = {0, 0, 0};
    double error = 0;
    int pairs = 0;
    int supporters = 0;
    for (int node = 0; node < s->count; node++) {
        if (s->nodes[node].opposite <= node)
            continue;
        const sn_vec3 a = stance[node].place;
        const sn_vec3 b = stance[s->nodes[node].opposite].place;
        /* Skinned meshes may have sides in their names, and all lie at the origin. */
        if (sn_length(sn_sub(a, b)) < SN_SAME_PLACE * s->size)
            continue;
        const double gap = sn_length(sn_sub(sn_plane_reflect(plane, a), b)) / s->size;
        pairs++;
        error += gap;
        if (gap < tolerance) {
            supporters++;
            across = sn_add(across, sn_scale(sn_sub(a, b), sn_dot(sn_sub(a, b), plane.normal)));
            middle = sn_add(middle, sn_lerp(a, b, 0.5));
        }
    }
    if (!supporters || !(sn_length(across) > 0))
        return (sn_plane_fit){plane, 0, INFINITY};
    plane.normal = sn_scale(across, 1 / sn_length(across));
    plane.offset = sn_dot(plane.normal, middle) / supporters;
    return (sn_plane_fit){plane, (double)supporters / pairs, error / pairs};
}

/* A plane that is as near to an axis or to the origin as its pairs can tell is meant to be there. */
static sn_plane tidy(const sn_symmetry *s, const sn_stance_node *stance, sn_plane_fit fit, double doubt) {
    sn_plane plane = fit.plane;
    const sn_vec3 n = plane.normal;
    const sn_vec3 axis = {round(n.x) + 0.0, round(n.y) + 0.0, round(n.z) + 0.0};
    if (sn_length(sn_sub(n, axis)) < 10 * doubt) {
        int node = 0;
        while (!sn_is_paired(s, node))
            node++;
        const sn_vec3 near = sn_sub(stance[node].place, sn_scale(n, sn_plane_height(plane, stance[node].place)));
        plane = (sn_plane){axis, sn_dot(axis, near)};
    }
    if (fabs(plane.offset) < 2 * doubt * s->size)
        plane.offset = 0;
    const bool backward = (fabs(n.x) > 1e-3 ? n.x : fabs(n.z) > 1e-3 ? n.z : n.y) < 0;
    return backward ? (sn_plane){sn_sub((sn_vec3){0, 0, 0}, plane.normal), 0 - plane.offset} : plane;
}

sn_plane_fit sn_fit_plane(const sn_symmetry *s, const sn_stance_node *stance, double tolerance) {
    sn_plane_fit best = {usual_plane, 0, INFINITY};
    sn_plane tried = usual_plane;
    for (int i = 0, tries = 0; i < s->count && tries < MOST_TRIES; i++) {
        const int node = s->order[i];
        sn_plane plane;
        if (s->nodes[node].opposite <= node ||
            !bisect(s, stance[node].place, stance[s->nodes[node].opposite].place, &plane))
            continue;
        tries++;
        const sn_plane_fit fit = judge(s, stance, plane, tolerance);
        if (fit.support > best.support || (fit.support == best.support && fit.error < best.error)) {
            best = fit;
            tried = plane;
        }
    }
    if (best.support == 0)
        return best;
    /* The pairs that are exact, if they are many, know better than those that are only near. */
    const sn_plane_fit exact = judge(s, stance, tried, SN_SAME_PLACE / 100);
    if (exact.support >= best.support / 2)
        best.plane = tidy(s, stance, exact, 2e-6);
    else
        best.plane = tidy(s, stance, best, fmin(best.error, tolerance));
    return best;
}

/* How many nodes a plane would settle. Leaves the rig without pairs, as it was. */
static int try_plane(sn_symmetry *s, const sn_stance_node *stance, sn_plane plane, const int *before) {
    const int fitting = sn_pair_by_place(s, stance, plane);
    bool any = false;
    for (int node = 0; node < s->count; node++) {
        any |= sn_is_paired(s, node);
        s->nodes[node].opposite = before[node];
    }
    return any ? fitting : 0;
}

bool sn_search_plane(sn_symmetry *s, const sn_stance_node *stance) {
    int *before = SN_TAKE(s->arena, int, s->count);
    if (!before)
        return false;
    for (int node = 0; node < s->count; node++)
        before[node] = s->nodes[node].opposite;
    sn_plane best = usual_plane;
    int most = try_plane(s, stance, best, before);
    int tries = 0;
    int looks = MOST_TRIES * MOST_TRIES;
    for (int i = 0; i < s->count; i++) {
        const int a = s->order[i];
        for (int b = s->nodes[a].next_sibling; b >= 0 && tries < MOST_TRIES && looks-- > 0;
             b = s->nodes[b].next_sibling) {
            sn_plane plane;
            if (!bisect(s, stance[a].place, stance[b].place, &plane) &&
                !bisect(s, stance[a].centre, stance[b].centre, &plane))
                continue;
            /* Any two siblings have a plane between them, but a body's holds what its limbs hang from. */
            if (fabs(sn_plane_height(plane, stance[s->nodes[a].parent].place)) > 10 * SN_SAME_PLACE * s->size)
                continue;
            tries++;
            const int fitting = try_plane(s, stance, plane, before);
            if (fitting > most) {
                most = fitting;
                best = plane;
            }
        }
    }
    if (most * 2 <= s->count)
        return false;
    sn_pair_by_place(s, stance, best);
    return true;
}

void sn_assume_plane(sn_symmetry *s) {
    for (int i = 0; s->fork < 0 && i < s->count; i++)
        if (sn_is_paired(s, s->order[i]))
            s->fork = s->nodes[s->order[i]].parent;
    const sn_vec3 origin = s->stance[s->nodes[s->fork].parent].place;
    const sn_plane facing_x = {{0, 0, 1}, origin.z};
    /* The hips alone do not tell: a capture's offsets may point any way. */
    s->plane = judge(s, s->stance, facing_x, 0.05).support >= 0.9 ? facing_x : (sn_plane){{1, 0, 0}, origin.x};
}
