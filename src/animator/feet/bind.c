/* Listing the nodes that the kernel reads. */
#include "animator/feet/binding.h"
#include "asset/roles.h"
#include "simd/paths.h"

SN_DECLARE_PATHS(sn_feet_kernel, sn_feet);
static const sn_feet_kernel *const kernels[] = SN_PATHS(sn_feet);

typedef struct lister {
    const sn_modifier_binder *binder;
    sn_feet *feet;
    sn_feet_tier *tiers;
} lister;

static sn_feet_joint joint_of(const sinew_rig *rig, int node) {
    static const sn_tile padding = {{[6 * SN_LANES] = 1, [7 * SN_LANES] = 1, [8 * SN_LANES] = 1, [9 * SN_LANES] = 1}};
    if (node < 0)
        return (sn_feet_joint){.rest = padding.rows, .node = -1};
    return (sn_feet_joint){(const float *)rig->rest + rig->places[node],
                           sn_in_every_channel(1U << rig->lanes[node] % SN_LANES), rig->places[node],
                           rig->lanes[node] / SN_LANES, node};
}

/* Adds tiers below `parent` for the nodes under `tops`, which may be -1, down to `bottoms`. Gives the last of them. */
static sinew_status add_tiers(lister *list, int parent, const int *tops, const int *bottoms, int width, int *last,
                              sinew_error *error) {
    const sinew_rig *rig = list->binder->rig;
    int longest = 0;
    for (int i = 0; i < width; i++) {
        int length = 0;
        for (int node = bottoms[i]; node != tops[i]; node = rig->nodes[node].parent)
            if (++length > SN_DEEPEST_FOOT)
                return sn_fail(error, SINEW_ERROR_LIMIT, "\"%s\" is more than %d nodes deep",
                               rig->nodes[bottoms[i]].name, SN_DEEPEST_FOOT);
        longest = SN_MAX(longest, length);
    }
    sn_feet_joint *joints = SN_TAKE(list->binder->arena, sn_feet_joint, longest * width);
    for (int i = 0; joints && i < width; i++) {
        for (int row = longest - 1, node = bottoms[i]; row >= 0; row--) {
            joints[row * width + i] = joint_of(rig, node == tops[i] ? -1 : node);
            node = node == tops[i] ? node : rig->nodes[node].parent;
        }
    }
    for (int row = 0; row < longest; row++) {
        list->tiers = sn_arena_grow(list->binder->arena, list->tiers, list->feet->tier_count, sizeof *list->tiers);
        if (!joints || !list->tiers)
            return sn_fail_memory(error);
        list->tiers[list->feet->tier_count] = (sn_feet_tier){joints + row * width, parent, width == 1};
        parent = list->feet->tier_count++;
    }
    *last = parent;
    return SINEW_OK;
}

static sinew_status list_tiers(const sn_feet_binding *b, const sn_modifier_binder *binder, sinew_error *error) {
    sn_feet *feet = b->feet;
    int roots[SINEW_MAX_LEGS];
    int bodies[SINEW_MAX_LEGS];
    int hips[SINEW_MAX_LEGS];
    int knees[SINEW_MAX_LEGS];
    int ankles[SINEW_MAX_LEGS];
    for (int i = 0; i < SINEW_MAX_LEGS; i++) {
        const sn_leg_nodes *leg = &b->legs[i < feet->leg_count ? i : 0];
        roots[i] = -1;
        bodies[i] = b->body;
        hips[i] = leg->hip;
        knees[i] = leg->knee;
        ankles[i] = leg->foot;
        feet->detached[i] = sn_is_above(b->rig, leg->knee, leg->foot) ? 0 : 1;
        feet->carried[i] = sn_is_above(b->rig, b->body, leg->foot);
        feet->any_detached |= feet->detached[i] > 0;
    }
    lister list = {binder, feet, sn_arena_grow(binder->arena, NULL, feet->tier_count++, sizeof(sn_feet_tier))};
    if (!list.tiers)
        return sn_fail_memory(error);
    SN_TRY(add_tiers(&list, 0, roots, bodies, 1, &feet->body, error));
    SN_TRY(add_tiers(&list, feet->body, bodies, hips, feet->leg_count, &feet->hip, error));
    SN_TRY(add_tiers(&list, feet->hip, hips, knees, feet->leg_count, &feet->knee, error));
    SN_TRY(add_tiers(&list, feet->any_detached ? 0 : feet->knee, feet->any_detached ? roots : knees, ankles,
                     feet->leg_count, &feet->ankle, error));
    feet->tiers = list.tiers;
    return SINEW_OK;
}

sinew_status sn_feet_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error) {
    sn_feet *feet = SN_TAKE(binder->arena, sn_feet, 1);
    float *at_rest = SN_TAKE(binder->arena, float, SN_LANES + SN_FOOT_ROWS * SINEW_MAX_LEGS);
    if (!feet || !at_rest)
        return sn_fail_memory(error);
    sn_feet_binding b = {binder->rig, sinew_rig_humanoid(binder->rig), modifier->desc, binder->root_bone, .feet = feet};
    SN_TRY(sn_feet_find_nodes(&b, error));
    /* Rows that are written in more than one slice must not overlap. */
    feet->stride = feet->leg_count <= 4 ? feet->leg_count : SINEW_MAX_LEGS;
    feet->kernel = kernels[binder->definition->settings.path];
    SN_TRY(list_tiers(&b, binder, error));
    SN_TRY(sn_feet_measure(&b, at_rest, error));
    feet->at_rest = at_rest;
    for (int i = 0; i < feet->leg_count; i++) {
        sn_modifier_reads(modifier, binder->rig, b.legs[i].knee);
        sn_modifier_reads(modifier, binder->rig, b.legs[i].foot);
    }
    modifier->bound = feet;
    modifier->state_size = sizeof(sn_feet_state) + 2 * sn_feet_memory_size(feet) +
                           (size_t)feet->leg_count * SINEW_RAYS_PER_FOOT * sizeof(sinew_ground_hit);
    modifier->scratch_size = sn_align(sizeof(sn_feet_pose), SN_CACHE_LINE) + feet->kernel->scratch_size(feet);
    modifier->needs_world = true;
    return SINEW_OK;
}
