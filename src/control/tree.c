#include "control/tree.h"

#include "base/vector.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared
#define FOR_CHILDREN(i, branches, tree) for (int i = (tree)->first_child; i; (i) = (branches)[i].next_sibling)

static void weigh_line(const sn_branch *branches, const sn_branch *tree, double x, double share, double *weights) {
    int below = 0;
    int above = 0;
    double low = -INFINITY;
    double high = INFINITY;
    FOR_CHILDREN (i, branches, tree) {
        const double point = branches[i].desc.point[0];
        weights[i] = 0;
        if (point <= x && point > low) {
            below = i;
            low = point;
        } else if (point > x && point < high) {
            above = i;
            high = point;
        }
    }
    if (below && above) {
        weights[above] = share * ((x - low) / (high - low));
        weights[below] = share - weights[above];
    } else {
        weights[below + above] = share;
    }
}

/* A 2D tree's parameters, as one of its children sees them. */
typedef struct view {
    const sn_branch *own;
    double u[2]; /* from the child: along the axes, or else in radius and by twice the angle */
} view;

static view view_from(const sn_branch *own, const double point[2], const double *polar) {
    const float *at = own->desc.point;
    if (!polar)
        return (view){own, {point[0] - at[0], point[1] - at[1]}};
    double angle = polar[0] > 0 && own->radius > 0 ? sn_within_half_turn(polar[1] - own->angle) : 0;
    /* Straight across, rounding must not pick the side. */
    if (fabs(angle) > SN_PI - 1e-9)
        angle = copysign(angle, at[0] * point[1] - at[1] * point[0]);
    return (view){own, {polar[0] - own->radius, 2 * angle}};
}

/* The most that another child leaves it: 1 at its own point, and 0 at the other's and beyond. */
SN_INLINE double limit_of(const view *from, sn_band band) {
    const double turned = from->u[1] * band.scale * band.across;
    const double mirrored = turned * band.mirror;
    return 1 - (from->u[0] * band.along + SN_MAX(turned, mirrored)) / band.squared;
}

SN_INLINE double least_listed(const view *from) {
    double least = 1;
    for (const sn_band *band = from->own->bands; band->mirror != 0 && least > 0; band++) {
        const double limit = limit_of(from, *band);
        least = SN_MIN(least, limit);
    }
    return least > 0 ? least : 0;
}

/*
 * A child has no weight as soon as one other leaves it none, and the two that last did so to a sibling are likely to
 * again. Trying those `rivals` first makes a large tree nearly linear.
 */
SN_INLINE double least_band(const sn_branch *branches, const sn_branch *tree, const view *from, bool polar,
                            const sn_branch *rivals[2]) {
    double least = 1;
    for (int i = 0; i < 2; i++) {
        const double limit =
            rivals[i] && rivals[i] != from->own ? limit_of(from, sn_band_between(from->own, rivals[i], polar)) : 1;
        if (!(limit > 0))
            return 0;
        least = SN_MIN(least, limit);
    }
    FOR_CHILDREN (i, branches, tree) {
        const sn_branch *other = &branches[i];
        if (other == from->own || other == rivals[0] || other == rivals[1])
            continue;
        const double limit = limit_of(from, sn_band_between(from->own, other, polar));
        if (!(limit > 0)) {
            rivals[1] = rivals[0];
            rivals[0] = other;
            return 0;
        }
        least = SN_MIN(least, limit);
    }
    return least;
}

/* Returns the sum of the weights, which are not yet scaled. */
SN_INLINE double weigh_plane(const sn_branch *branches, const sn_branch *tree, const sn_parameter *parameters,
                             bool directional, double *weights) {
    const double point[2] = {parameters[tree->x].value, parameters[tree->y].value};
    const double polar[2] = {sqrt(point[0] * point[0] + point[1] * point[1]),
                             directional ? atan2(point[1], point[0]) : 0};
    const sn_branch *rivals[2] = {NULL, NULL};
    double total = 0;
    FOR_CHILDREN (i, branches, tree) {
        const view from = view_from(&branches[i], point, directional ? polar : NULL);
        total += weights[i] = SN_SHORTCUTS && branches[i].bands
                                  ? least_listed(&from)
                                  : least_band(branches, tree, &from, directional, rivals);
    }
    return total;
}

/* Divides `share` among a tree's children. False if none of them takes any. */
static bool weigh_children(const sn_branch *branches, const sn_branch *tree, const sn_parameter *parameters,
                           double share, double *weights) {
    if (tree->desc.tree == SINEW_TREE_1D) {
        weigh_line(branches, tree, parameters[tree->x].value, share, weights);
        return true;
    }
    double total = 0;
    if (share > 0 && tree->desc.tree == SINEW_TREE_2D_CARTESIAN)
        total = weigh_plane(branches, tree, parameters, false, weights);
    else if (share > 0 && tree->desc.tree == SINEW_TREE_2D_DIRECTIONAL)
        total = weigh_plane(branches, tree, parameters, true, weights);
    else if (share > 0)
        FOR_CHILDREN (i, branches, tree)
            total += weights[i] = SN_MAX(parameters[branches[i].weight].value, 0);
    FOR_CHILDREN (i, branches, tree) {
        weights[i] = total > 0 && weights[i] > 0 ? share * (weights[i] / total) : 0;
    }
    return total > 0;
}

/* Each step between markers lasts the weighted mean of its lengths in the clips. */
static void find_marks(const sn_bound_state *state, sn_mix *mix) {
    const int count = state->marker_count;
    mix->marks[0] = 0;
    for (int m = 0; m < count; m++) {
        double seconds = 0;
        for (const sn_leaf *leaf = state->leaves; leaf < state->leaves + state->leaf_count; leaf++)
            seconds +=
                mix->weights[leaf->branch] * state->lengths[leaf->branch] * (leaf->markers[m + 1] - leaf->markers[m]);
        mix->marks[m + 1] = mix->marks[m] + SN_MAX(seconds, 1e-100);
    }
    for (int m = 1; m <= count; m++)
        mix->marks[m] /= mix->marks[count];
}

void sn_weigh_tree(const sn_bound_state *state, const sn_parameter *parameters, sn_mix *mix) {
    double length = 0;
    mix->weights[0] = 1;
    for (int i = 0; i < state->branch_count; i++) {
        const sn_branch *branch = &state->branches[i];
        if (!branch->first_child || !weigh_children(state->branches, branch, parameters, mix->weights[i], mix->weights))
            length += mix->weights[i] * state->lengths[i];
    }
    mix->length = length;
    mix->heaviest = -1;
    double most = 0;
    for (int i = 0; i < state->leaf_count; i++) {
        if (mix->weights[state->leaves[i].branch] > most) {
            most = mix->weights[state->leaves[i].branch];
            mix->heaviest = i;
        }
    }
    if (state->timing == SN_MARKER_CLOCK)
        find_marks(state, mix);
}

void sn_mix_cache_fill(sn_mix_cache *cache, const sn_bound_layer *layer, const sn_bound_state *state,
                       const sn_parameter *parameters) {
    cache->state = state;
    for (int i = 0; i < layer->tree_parameter_count; i++)
        cache->values[i] = parameters[layer->tree_parameters[i]].value;
    sn_weigh_tree(state, parameters, (sn_mix *)(void *)(cache->values + layer->tree_parameter_count));
}
