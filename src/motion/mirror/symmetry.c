/* Studying a rig: which stance is symmetric, about which plane, and with which pairs. */
#include "motion/mirror/symmetry.h"

/* In sizes of the rig. A skin's bind pose is symmetric if it is roughly so, since joints are often placed by hand. */
#define ROUGHLY 0.03

static void link_nodes(sn_symmetry *s) {
    for (int node = -1; node < s->count; node++)
        s->nodes[node] = (sn_mirror_node){.parent = -1, .first_child = -1, .next_sibling = -1, .opposite = -1};
    for (int node = s->count - 1; node >= 0; node--) {
        const int parent = s->nodes[node].parent = sinew_rig_node(s->rig, node)->parent;
        s->nodes[node].next_sibling = s->nodes[parent].first_child;
        s->nodes[parent].first_child = node;
    }
    for (int done = -1, listed = 0; done < listed; done++)
        for (int child = s->nodes[done < 0 ? -1 : s->order[done]].first_child; child >= 0;
             child = s->nodes[child].next_sibling)
            s->order[listed++] = child;
    for (int i = 0; i < sinew_model_part_count(s->options.model); i++) {
        const sinew_part *part = sinew_model_part(s->options.model, i);
        if (part->skin < 0 && !s->nodes[part->node].vertex_count)
            s->nodes[part->node].vertex_count = sinew_mesh_data(part->mesh)->vertex_count;
    }
}

/* The diagonal of a box round the nodes. Roots are left out if possible: cameras and origins lie far from a body. */
static double measure(const sn_symmetry *s, const sn_stance_node *stance) {
    for (int with_roots = 0; with_roots < 2; with_roots++) {
        sn_vec3 low = {INFINITY, INFINITY, INFINITY};
        sn_vec3 high = sn_scale(low, -1);
        for (int node = 0; node < s->count; node++) {
            const sn_vec3 at = stance[node].place;
            if (!with_roots && s->nodes[node].parent < 0)
                continue;
            low = (sn_vec3){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
            high = (sn_vec3){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
        }
        const double size = sn_length(sn_sub(high, low));
        if (size > 0 && isfinite(size))
            return size;
    }
    return 1;
}

static bool has_pairs(const sn_symmetry *s) {
    for (int node = 0; node < s->count; node++)
        if (sn_is_paired(s, node))
            return true;
    return false;
}

static void choose_stance(sn_symmetry *s, const sn_stance_node *rest) {
    if (!has_pairs(s)) {
        const sn_stance_node *bind = sn_bind_stance(s, true);
        if (!bind || !sn_search_plane(s, bind))
            sn_search_plane(s, rest);
    }
    const sn_plane_fit at_rest = sn_fit_plane(s, rest, SN_SAME_PLACE);
    const sn_stance_node *bind = sn_bind_stance(s, at_rest.support == 1);
    const sn_plane_fit bound = bind ? sn_fit_plane(s, bind, ROUGHLY) : (sn_plane_fit){.support = 0};
    if (bound.support >= 0.5 && bound.error <= at_rest.error + SN_SAME_PLACE) {
        s->stance = bind;
        s->plane = bound.plane;
        return;
    }
    s->stance = rest;
    s->plane = at_rest.plane;
    /* A few pairs also agree on a plane when the hips are posed, but seldom on an upright one. */
    if (at_rest.support < 0.9 && (at_rest.support < 0.3 || fabs(at_rest.plane.normal.y) > SN_SAME_PLACE))
        sn_assume_plane(s);
}

static void mark_body(sn_symmetry *s) {
    for (int i = s->count - 1; i >= 0; i--) {
        const int node = s->order[i];
        sn_mirror_node *parent = &s->nodes[s->nodes[node].parent];
        parent->above_pair |= s->nodes[node].above_pair || sn_is_paired(s, node);
        parent->in_body |= sn_is_paired(s, node) && s->nodes[node].first_child >= 0;
    }
    for (int i = 0; i < s->count; i++)
        s->nodes[s->order[i]].in_body |= s->nodes[s->nodes[s->order[i]].parent].in_body;
}

static bool has_same_nodes(const sinew_rig *a, const sinew_rig *b) {
    if (sinew_rig_node_count(a) != sinew_rig_node_count(b))
        return false;
    for (int node = 0; a != b && node < sinew_rig_node_count(a); node++)
        if (sinew_rig_node(a, node)->parent != sinew_rig_node(b, node)->parent ||
            strcmp(sinew_rig_node(a, node)->name, sinew_rig_node(b, node)->name) != 0)
            return false;
    return true;
}

static sinew_status check_options(const sinew_mirror_options *options, const sinew_rig *rig, sinew_error *error) {
    SN_TRY(sn_check_array("pairs", options->pairs, options->pair_count, error));
    if (options->pair_count > SINEW_MAX_MIRROR_PAIRS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "there are %d pairs, and the limit is %d", options->pair_count,
                       SINEW_MAX_MIRROR_PAIRS);
    SN_TRY(sn_check_enum("sinew_mirror_use", (int)options->use, SINEW_MIRROR_ADDITIVE, error));
    SN_TRY(sn_check_not_negative("the reference time", options->reference_time, error));
    if (options->model && !has_same_nodes(sinew_model_rig(options->model), rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the model has another rig: bind or retarget the clip to it first");
    if (options->reference_clip && options->use != SINEW_MIRROR_ADDITIVE)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "only an additive clip has a reference pose");
    return SINEW_OK;
}

sinew_status sn_symmetry_find(sn_symmetry *s, const sinew_rig *rig, const sinew_mirror_options *options,
                              sn_arena *arena, sinew_error *error) {
    *s = (sn_symmetry){.arena = arena, .rig = rig, .count = sinew_rig_node_count(rig), .fork = -1};
    SN_TRY(SN_READ_OPTIONS(&s->options, options, error));
    SN_TRY(check_options(&s->options, rig, error));
    sn_mirror_node *nodes = SN_TAKE(arena, sn_mirror_node, s->count + 1);
    s->order = SN_TAKE(arena, int, s->count);
    if (!nodes || !s->order)
        return sn_fail_memory(error);
    s->nodes = nodes + 1;
    link_nodes(s);
    SN_TRY(sn_pair_by_name(s, error));
    const sn_stance_node *rest = sn_rest_stance(s);
    if (!rest)
        return sn_fail_memory(error);
    s->size = measure(s, rest);
    choose_stance(s, rest);
    sn_finish_pairs(s);
    mark_body(s);
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

sinew_status sinew_mirror_find(const sinew_rig *rig, const sinew_mirror_options *options, int *opposites, int capacity,
                               float plane[4], sinew_error *error) {
    if (!rig)
        return sn_fail_null(error, "rig");
    if (opposites && capacity < sinew_rig_node_count(rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there is room for %d opposites, and the rig has %d nodes",
                       capacity, sinew_rig_node_count(rig));
    sn_arena arena = sn_arena_make(sinew_rig_allocator(rig));
    sn_symmetry s;
    const sinew_status status = sn_symmetry_find(&s, rig, options, &arena, error);
    for (int node = 0; status == SINEW_OK && opposites && node < s.count; node++)
        opposites[node] = s.nodes[node].opposite;
    if (status == SINEW_OK && plane) {
        sn_vec3_store(plane, s.plane.normal);
        plane[3] = (float)s.plane.offset;
    }
    sn_arena_free(&arena);
    return status;
}
