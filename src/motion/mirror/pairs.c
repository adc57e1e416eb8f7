/* Finding each node's counterpart. The first way that gives a node one counts. */
#include "motion/mirror/symmetry.h"

#include "base/sides.h"

#include <sinew/humanoid.h>

enum {
    MOST_SIBLINGS = 512 /* that are compared by place, each with each */
};

/* In sizes of the rig. */
#define NEAR 0.01

static void pair(sn_symmetry *s, int a, int b) {
    if (a >= 0 && b >= 0 && s->nodes[a].opposite < 0 && s->nodes[b].opposite < 0) {
        s->nodes[a].opposite = b;
        s->nodes[b].opposite = a;
    }
}

/* A pair that names no nodes is left to the morph targets, properties and events. */
static sinew_status pair_given(sn_symmetry *s, const sinew_mirror_pair *given, sinew_error *error) {
    if (!given->left || !given->right)
        return sn_fail_null(error, "a name");
    const int nodes[] = {sinew_rig_find_node(s->rig, given->left, NULL),
                         sinew_rig_find_node(s->rig, given->right, NULL)};
    if (nodes[0] < 0 && nodes[1] < 0)
        return SINEW_OK;
    for (int side = 0; side < 2; side++) {
        if (sinew_rig_find_node(s->rig, side ? given->right : given->left, error) < 0)
            return SINEW_ERROR_NOT_FOUND;
        const int taken = s->nodes[nodes[side]].opposite;
        if (taken >= 0 && taken != nodes[!side])
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is already paired with \"%.200s\"",
                           sn_node_name(s, nodes[side]), sn_node_name(s, taken));
    }
    pair(s, nodes[0], nodes[1]);
    s->nodes[nodes[0]].given = s->nodes[nodes[1]].given = true;
    return SINEW_OK;
}

static void pair_roles(sn_symmetry *s, bool given) {
    const sinew_humanoid *map = sinew_rig_humanoid(s->options.model ? sinew_model_rig(s->options.model) : s->rig);
    for (int role = 0; role < SINEW_ROLE_COUNT; role++) {
        const int other = sinew_role_opposite((sinew_role)role);
        const bool rival = map->doubts[role] == SINEW_DOUBT_RIVAL || map->doubts[other] == SINEW_DOUBT_RIVAL;
        if (other > role && (given ? map->given[role] && map->given[other] : !rival))
            pair(s, map->nodes[role], map->nodes[other]);
    }
}

/* Exporters make names unique with a number that differs between the sides: "LeftHand_011" and "RightHand_08". */
static const char *without_number(sn_arena *arena, const char *name) {
    size_t length = strlen(name);
    while (length && name[length - 1] >= '0' && name[length - 1] <= '9')
        length--;
    if (length < 2 || !name[length] || !strchr("_. ", name[length - 1]))
        return name;
    char *stem = SN_TAKE(arena, char, length);
    return stem ? memcpy(stem, name, length - 1) : name;
}

/* A name that several nodes have pairs none of them yet: their parents will tell them apart. */
static void pair_names(sn_symmetry *s, bool numbered) {
    sn_names names = {0};
    int *owners = SN_TAKE(s->arena, int, s->count);
    int *others = SN_TAKE(s->arena, int, s->count);
    if (!owners || !others)
        return;
    for (int node = 0; node < s->count; node++) {
        if (s->nodes[node].opposite >= 0)
            continue;
        const int known = names.count;
        const char *name = sn_node_name(s, node);
        const int number = sn_names_add(&names, s->arena, numbered ? without_number(s->arena, name) : name);
        if (number < 0)
            return;
        owners[number] = number == known ? node : -1;
        s->nodes[node].name = number + 1;
    }
    for (int number = 0; number < names.count; number++) {
        others[number] = sn_find_other_side(&names, names.names[number]);
        if (others[number] >= 0)
            pair(s, owners[number], owners[others[number]]);
    }
    for (int node = 0; node < s->count; node++) {
        sn_mirror_node *own = &s->nodes[node];
        own->name = own->opposite < 0 ? own->name : 0;
        own->other_name = own->name ? others[own->name - 1] + 1 : 0;
    }
}

sinew_status sn_pair_by_name(sn_symmetry *s, sinew_error *error) {
    for (int i = 0; i < s->options.pair_count; i++)
        SN_TRY_AT(pair_given(s, &s->options.pairs[i], error), error, "mirror pair %d", i);
    pair_roles(s, true);
    pair_names(s, false);
    pair_names(s, true);
    pair_roles(s, false);
    return SINEW_OK;
}

typedef struct placing {
    sn_symmetry *s;
    const sn_stance_node *stance;
    sn_plane plane;
} placing;

static double gap(const placing *p, sn_vec3 a, sn_vec3 b) {
    return sn_length(sn_sub(sn_plane_reflect(p->plane, a), b));
}

static double bone_length(const placing *p, int node) {
    return sn_length(sn_sub(p->stance[node].place, p->stance[p->s->nodes[node].parent].place));
}

/* How badly two nodes fit as a pair, or infinity if they are none. With `only`, neither has a sibling left. */
static double misfit(const placing *p, int a, int b, bool only) {
    const sn_stance_node *one = &p->stance[a];
    const sn_stance_node *other = &p->stance[b];
    const double near = NEAR * p->s->size;
    const double own = gap(p, one->place, other->place);
    const double below = gap(p, one->centre, other->centre);
    if (p->s->nodes[a].other_name && p->s->nodes[a].other_name == p->s->nodes[b].name)
        return own + below;
    bool fits = own < near;
    if (p->s->nodes[a].parent == p->s->nodes[b].parent) {
        /* Collarbones may both start on the plane, and then only what hangs from them is on a side. */
        const double apart = sn_length(sn_sub(one->centre, other->centre));
        fits = own < fmin(near, sn_length(sn_sub(one->place, other->place)) / 4) - SN_SAME_PLACE * near ||
               (fits && apart > near && below < apart / 3);
    } else if (only) {
        /* A bone keeps its length however the limb is posed. */
        fits |= fabs(bone_length(p, a) - bone_length(p, b)) < 0.1 * bone_length(p, a);
    }
    /* A sword is not the mirror image of a shield. */
    const bool props = p->s->nodes[a].vertex_count != p->s->nodes[b].vertex_count && p->s->nodes[a].first_child < 0;
    return fits && !props ? own + below : INFINITY;
}

static int list_unpaired(const sn_symmetry *s, int parent, int *list) {
    int count = 0;
    for (int child = s->nodes[parent].first_child; child >= 0 && count < MOST_SIBLINGS;
         child = s->nodes[child].next_sibling)
        if (s->nodes[child].opposite < 0)
            list[count++] = child;
    return count;
}

/* The unpaired one of `list` that fits a node best, or -1. Of equals, the first. */
static int best_fit(const placing *p, int node, const int *list, int count, bool only) {
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const double cost = p->s->nodes[list[i]].opposite < 0 ? misfit(p, node, list[i], only) : INFINITY;
        if (list[i] != node && cost < least - 1e-6 * p->s->size) {
            least = cost;
            best = list[i];
        }
    }
    return best;
}

static void pair_children(const placing *p, int parent, int other_parent) {
    int lists[2][MOST_SIBLINGS];
    const int counts[] = {list_unpaired(p->s, parent, lists[0]), list_unpaired(p->s, other_parent, lists[1])};
    const bool only = counts[0] == 1 && counts[1] == 1;
    for (int i = 0; i < counts[0]; i++) {
        const int best = best_fit(p, lists[0][i], lists[1], counts[1], only);
        if (best >= 0 && best_fit(p, best, lists[0], counts[0], only) == lists[0][i])
            pair(p->s, lists[0][i], best);
    }
}

int sn_pair_by_place(sn_symmetry *s, const sn_stance_node *stance, sn_plane plane) {
    const placing p = {s, stance, plane};
    int fitting = 0;
    pair_children(&p, -1, -1);
    for (int i = 0; i < s->count; i++) {
        const int node = s->order[i];
        sn_mirror_node *own = &s->nodes[node];
        if (own->opposite < 0 && s->nodes[own->parent].opposite == own->parent)
            own->opposite = node;
        if (own->opposite < 0)
            continue;
        pair_children(&p, node, own->opposite);
        fitting += gap(&p, stance[node].place, stance[own->opposite].place) < NEAR * s->size;
    }
    return fitting;
}

/* Numbers in names may run down one arm and up the other. Such a pair fits neither by place nor by its parents. */
static bool is_doubtful(const placing *p, int node) {
    const sn_mirror_node *nodes = p->s->nodes;
    const int other = nodes[node].opposite;
    return other > node && !nodes[node].given && nodes[node].parent != nodes[other].parent &&
           nodes[nodes[node].parent].opposite != nodes[other].parent &&
           gap(p, p->stance[node].place, p->stance[other].place) > 3 * NEAR * p->s->size;
}

void sn_finish_pairs(sn_symmetry *s) {
    const placing p = {s, s->stance, s->plane};
    int *doubted = SN_TAKE(s->arena, int, s->count); /* by node: the later one that it was paired with, or 0 */
    for (int node = 0; doubted && node < s->count; node++)
        doubted[node] = is_doubtful(&p, node) ? s->nodes[node].opposite : 0;
    for (int node = 0; doubted && node < s->count; node++)
        if (doubted[node])
            s->nodes[node].opposite = s->nodes[doubted[node]].opposite = -1;
    sn_pair_by_place(s, s->stance, s->plane);
    bool restored = false;
    for (int node = 0; doubted && node < s->count; node++) {
        if (doubted[node] && !sn_is_paired(s, node) && !sn_is_paired(s, doubted[node])) {
            s->nodes[node].opposite = doubted[node];
            s->nodes[doubted[node]].opposite = node;
            restored = true;
        }
    }
    if (restored)
        sn_pair_by_place(s, s->stance, s->plane);
    /* What the user pairs with itself on a limb is a prop, with all below it, and has no middle to be mirrored in. */
    for (int i = 0; i < s->count; i++) {
        sn_mirror_node *own = &s->nodes[s->order[i]];
        if (own->opposite == s->order[i] && s->nodes[own->parent].opposite != own->parent) {
            own->opposite = -1;
            own->given |= s->nodes[own->parent].given && s->nodes[own->parent].opposite < 0;
        }
    }
}
