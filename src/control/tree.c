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

static double band(double ux, double uy, double vx, double vy) {
    return sn_clamp(1 - (ux * vx + uy * vy) / (vx * vx + vy * vy), 0, 1);
}

static double cartesian_weight(const sn_branch *branches, const sn_branch *tree, int child, double x, double y) {
    const double own_x = branches[child].desc.point[0];
    const double own_y = branches[child].desc.point[1];
    double weight = 1;
    FOR_CHILDREN (i, branches, tree) {
        const float *other = branches[i].desc.point;
        const double limit = i == child ? 1 : band(x - own_x, y - own_y, other[0] - own_x, other[1] - own_y);
        weight = SN_MIN(weight, limit);
    }
    return weight;
}

/* From one child's direction to another's. Between opposites it goes the way that `towards` does. */
static double angle_between(const sn_branch *from, const sn_branch *to, double towards) {
    if (from->radius == 0 || to->radius == 0)
        return 0;
    double angle = to->angle - from->angle;
    if (fabs(angle) > SN_PI)
        angle -= copysign(2 * SN_PI, angle);
    return fabs(angle) > SN_PI - 1e-6 ? copysign(SN_PI, towards) : angle;
}

static double directional_weight(const sn_branch *branches, const sn_branch *tree, int child, double x, double y) {
    const sn_branch *own = &branches[child];
    const float *point = own->desc.point;
    const double radius = sqrt(x * x + y * y);
    const double angle =
        radius > 0 && own->radius > 0 ? atan2(point[0] * y - point[1] * x, point[0] * x + point[1] * y) : 0;
    double weight = 1;
    FOR_CHILDREN (i, branches, tree) {
        if (i == child)
            continue;
        const double scale = 2 / (own->radius + branches[i].radius);
        const double limit = band((radius - own->radius) * scale, 2 * angle, (branches[i].radius - own->radius) * scale,
                                  2 * angle_between(own, &branches[i], angle));
        weight = SN_MIN(weight, limit);
    }
    return weight;
}

/* Divides `share` among a tree's children. False if none of them takes any. */
static bool weigh_children(const sn_branch *branches, const sn_branch *tree, const sn_parameter *parameters,
                           double share, double *weights) {
    if (tree->desc.tree == SINEW_TREE_1D) {
        weigh_line(branches, tree, parameters[tree->x].value, share, weights);
        return true;
    }
    double total = 0;
    FOR_CHILDREN (i, branches, tree) {
        if (share == 0)
            weights[i] = 0;
        else if (tree->desc.tree == SINEW_TREE_DIRECT)
            weights[i] = SN_MAX(parameters[branches[i].weight].value, 0);
        else if (tree->desc.tree == SINEW_TREE_2D_CARTESIAN)
            weights[i] = cartesian_weight(branches, tree, i, parameters[tree->x].value, parameters[tree->y].value);
        else
            weights[i] = directional_weight(branches, tree, i, parameters[tree->x].value, parameters[tree->y].value);
        total += weights[i];
    }
    FOR_CHILDREN (i, branches, tree) {
        weights[i] = total > 0 ? share * (weights[i] / total) : 0;
    }
    return total > 0;
}

void sn_weigh_tree(const sn_bound_state *state, const sn_parameter *parameters, sn_mix *mix) {
    double length = 0;
    for (int i = 0; i < state->branch_count; i++) {
        const sn_branch *branch = &state->branches[i];
        if (!branch->first_child || !weigh_children(state->branches, branch, parameters, mix->weights[i], mix->weights))
            length += mix->weights[i] * state->lengths[i];
    }
    mix->length = length;
}

int sn_heaviest_leaf(const sn_bound_state *state, const sn_mix *mix) {
    int heaviest = -1;
    double most = 0;
    for (int i = 0; i < state->leaf_count; i++) {
        if (mix->weights[state->leaves[i].branch] > most) {
            most = mix->weights[state->leaves[i].branch];
            heaviest = i;
        }
    }
    return heaviest;
}
