#include "motion/retarget/figure.h"

static void link_nodes(sn_figure *figure) {
    int count = 0;
    for (int node = 0; node < figure->node_count; node++) {
        figure->parents[node] = sinew_rig_node(figure->rig, node)->parent;
        figure->first_child[node] = figure->next_sibling[node] = -1;
        if (figure->parents[node] < 0)
            figure->order[count++] = node;
    }
    for (int node = figure->node_count - 1; node >= 0; node--) {
        const int parent = figure->parents[node];
        if (parent < 0)
            continue;
        figure->next_sibling[node] = figure->first_child[parent];
        figure->first_child[parent] = node;
    }
    for (int i = 0; i < count; i++) {
        for (int child = figure->first_child[figure->order[i]]; child >= 0; child = figure->next_sibling[child]) {
            figure->depths[child] = figure->depths[figure->order[i]] + 1;
            figure->order[count++] = child;
        }
    }
}

static void rank_nodes(sn_figure *figure) {
    for (int i = figure->node_count - 1; i >= 0; i--) {
        const int node = figure->order[i];
        figure->sizes[node]++;
        if (figure->parents[node] >= 0)
            figure->sizes[figure->parents[node]] += figure->sizes[node];
    }
    for (int i = 0, next_root = 0; i < figure->node_count; i++) {
        const int node = figure->order[i];
        if (figure->parents[node] < 0) {
            figure->ranks[node] = next_root;
            next_root += figure->sizes[node];
        }
        int next = figure->ranks[node] + 1;
        for (int child = figure->first_child[node]; child >= 0; child = figure->next_sibling[child]) {
            figure->ranks[child] = next;
            next += figure->sizes[child];
        }
    }
}

bool sn_figure_create(sn_figure *figure, const sinew_rig *rig, sn_arena *arena) {
    const int count = sinew_rig_node_count(rig);
    *figure = (sn_figure){.rig = rig, .node_count = count, .rest = sinew_rig_rest_pose(rig)->matrices};
    int **arrays[] = {&figure->parents, &figure->depths,      &figure->ranks,       &figure->sizes,
                      &figure->order,   &figure->first_child, &figure->next_sibling};
    for (int i = 0; i < SN_COUNT_OF(arrays); i++)
        *arrays[i] = SN_TAKE(arena, int, count);
    figure->roles = SN_TAKE(arena, sinew_role, count);
    figure->joints = SN_TAKE(arena, bool, count);
    figure->stance = (sn_stance){.turns = SN_TAKE(arena, sn_quat, count),
                                 .facing = SN_NO_TURN,
                                 .known = true,
                                 .grounded = true,
                                 .lying = SN_NO_TURN};
    if (arena->failed)
        return false;
    link_nodes(figure);
    rank_nodes(figure);
    sinew_humanoid_clear(&figure->map);
    for (int node = 0; node < count; node++) {
        figure->roles[node] = SINEW_ROLE_NONE;
        figure->stance.turns[node] = SN_NO_TURN;
    }
    return true;
}

void sn_figure_set_map(sn_figure *figure, const sinew_humanoid *map) {
    figure->map = *map;
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        if (map->nodes[role] >= 0)
            figure->roles[map->nodes[role]] = (sinew_role)role;
}

bool sn_figure_descends(const sn_figure *figure, int node, int ancestor) {
    return node >= 0 && ancestor >= 0 && figure->ranks[node] >= figure->ranks[ancestor] &&
           figure->ranks[node] < figure->ranks[ancestor] + figure->sizes[ancestor];
}

int sn_figure_fork(const sn_figure *figure, int a, int b) {
    while (a != b && a >= 0 && b >= 0) {
        if (figure->depths[a] > figure->depths[b])
            a = figure->parents[a];
        else
            b = figure->parents[b];
    }
    return a == b ? a : -1;
}

int *sn_figure_path(const sn_figure *figure, int first, int last, int *count, sn_arena *arena) {
    *count = figure->depths[last] - figure->depths[first] + 1;
    int *nodes = SN_TAKE(arena, int, *count);
    for (int i = *count - 1, node = last; nodes && i >= 0; i--, node = figure->parents[node])
        nodes[i] = node;
    return nodes;
}

sinew_role *sn_figure_owners(const sn_figure *figure, sn_arena *arena) {
    sinew_role *owners = SN_TAKE(arena, sinew_role, figure->node_count);
    for (int i = 0; owners && i < figure->node_count; i++) {
        const int node = figure->order[i];
        const int parent = figure->parents[node];
        owners[node] = figure->roles[node] != SINEW_ROLE_NONE ? figure->roles[node]
                       : parent >= 0                          ? owners[parent]
                                                              : SINEW_ROLE_HIPS;
    }
    return owners;
}

bool sn_figure_named(const sn_figure *figure, int node, const char *word) {
    for (const char *name = sinew_rig_node(figure->rig, node)->name; *name; name++) {
        size_t same = 0;
        while (word[same] && (name[same] | ('a' - 'A')) == word[same])
            same++;
        if (!word[same])
            return true;
    }
    return false;
}

double sn_figure_leg_length(const sn_figure *figure) {
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        const int knee = sn_figure_node(figure, SINEW_ROLE_LEFT_LOWER_LEG, side);
        const int foot = sn_figure_node(figure, SINEW_ROLE_LEFT_FOOT, side);
        const double thigh =
            sn_length(sn_figure_span(figure, sn_figure_node(figure, SINEW_ROLE_LEFT_UPPER_LEG, side), knee));
        sum += thigh + (foot < 0 ? thigh : sn_length(sn_figure_span(figure, knee, foot)));
    }
    return sum / 2;
}

sn_vec3 sn_stance_span(const sn_stance *stance, const sn_figure *figure, int from, int to) {
    if (!sn_figure_descends(figure, to, from))
        return sn_rotate(stance->turns[from], sn_figure_span(figure, from, to));
    sn_vec3 sum = SN_NOWHERE;
    for (int node = to; node != from; node = figure->parents[node])
        sum = sn_add(
            sum, sn_rotate(stance->turns[figure->parents[node]], sn_figure_span(figure, figure->parents[node], node)));
    return sum;
}

double sn_stance_foot_length(const sn_stance *stance, const sn_figure *figure, int side) {
    const int foot = sn_figure_node(figure, SINEW_ROLE_LEFT_FOOT, side);
    const int toes = sn_figure_node(figure, SINEW_ROLE_LEFT_TOES, side);
    const double leg = sn_figure_leg_length(figure);
    const double length = foot < 0 || toes < 0 ? 0 : sn_stance_span(stance, figure, foot, toes).z;
    return length > 0.02 * leg ? fmin(length, leg) : 0.17 * leg;
}

sn_quat sn_snapped_heading(double angle, double tolerance) {
    const double square = round(angle / (SN_PI / 2)) * (SN_PI / 2);
    return sn_quat_exp(sn_scale(SN_UP, fabs(angle - square) < tolerance ? square : angle));
}
