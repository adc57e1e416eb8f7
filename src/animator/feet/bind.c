/* Listing the nodes that the kernel reads. */
#include "animator/feet/binding.h"
#include "asset/roles.h"
#include "simd/paths.h"

SN_DECLARE_PATHS(sn_feet_kernel, sn_feet);

/* Sixteen lanes would only make each square root and division slower. */
static const sn_feet_kernel *kernel_for(sinew_simd path) {
#if defined(SN_HAVE_SSE2)
    static const sn_feet_kernel *const kernels[] = {NULL, &sn_feet_scalar, &sn_feet_sse2, &sn_feet_avx2, &sn_feet_avx2};
#else
    static const sn_feet_kernel *const kernels[] = SN_PATHS(sn_feet);
#endif
    return kernels[path];
}

typedef struct lister {
    const sn_modifier_binder *binder;
    sn_feet *feet;
    sn_feet_tier *tiers;
} lister;

static sn_feet_joint joint_of(const sinew_rig *rig, int node) {
    return (sn_feet_joint){(const float *)rig->rest + rig->places[node],
                           sn_in_every_channel(1U << rig->lanes[node] % SN_LANES), rig->places[node],
                           rig->lanes[node] / SN_LANES, node};
}

/* `padding` has a bit for each of the joints that only stands in for none. */
static sn_feet_tier tier_of(const sn_feet_joint *joints, int width, unsigned padding, int parent) {
    static const float unchanged[SN_TILE_ROWS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    sn_feet_tier tier = {.joints = joints, .parent = parent, .shared = width == 1};
    for (int lane = 0; lane < SINEW_MAX_LEGS; lane++) {
        const unsigned padded = padding >> lane % width & 1;
        tier.padding |= padded << lane;
        for (int row = 0; row < SN_TILE_ROWS; row++)
            tier.rest[row][lane] = padded ? unchanged[row] : joints[lane % width].rest[row * SN_LANES];
    }
    return tier;
}

/* Adds tiers below `parent` for the nodes under `tops`, which may be -1, down to `bottoms`. Gives the last of them. */
static sinew_status add_tiers(lister *list, int parent, const int *tops, const int *bottoms, int width, int *last,
                              sinew_error *error) {
    const sinew_rig *rig = list->binder->rig;
    int lengths[SINEW_MAX_LEGS] = {0};
    int longest = 0;
    for (int i = 0; i < width; i++) {
        for (int node = bottoms[i]; node != tops[i]; node = rig->nodes[node].parent)
            if (++lengths[i] > SN_DEEPEST_FOOT)
                return sn_fail(error, SINEW_ERROR_LIMIT, "\"%s\" is more than %d nodes deep",
                               rig->nodes[bottoms[i]].name, SN_DEEPEST_FOOT);
        longest = SN_MAX(longest, lengths[i]);
    }
    sn_feet_joint *joints = SN_TAKE(list->binder->arena, sn_feet_joint, longest * width);
    for (int i = 0; joints && i < width; i++) {
        for (int row = longest - 1, node = bottoms[i]; row >= 0; row--) {
            joints[row * width + i] = joint_of(rig, node);
            node = rig->nodes[node].parent == tops[i] ? node : rig->nodes[node].parent;
        }
    }
    for (int row = 0; row < longest; row++) {
        list->tiers = sn_arena_grow(list->binder->arena, list->tiers, list->feet->tier_count, sizeof *list->tiers);
        if (!joints || !list->tiers)
            return sn_fail_memory(error);
        unsigned padding = 0;
        for (int i = 0; i < width; i++)
            padding |= (unsigned)(row < longest - lengths[i]) << i;
        list->tiers[list->feet->tier_count] = tier_of(joints + row * width, width, padding, parent);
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
        const sn_leg_nodes *leg = &b->legs[sn_leg_in(feet, i)];
        roots[i] = -1;
        bodies[i] = b->body;
        hips[i] = leg->hip;
        knees[i] = leg->knee;
        ankles[i] = leg->foot;
        feet->share[i] = i % feet->stride < feet->leg_count ? 1 / (float)feet->leg_count : 0;
        feet->detached[i] = sn_is_above(b->rig, leg->knee, leg->foot) ? 0 : 1;
        feet->carried[i] = sn_is_above(b->rig, b->body, leg->foot);
        feet->any_detached |= feet->detached[i] > 0;
    }
    lister list = {binder, feet, sn_arena_grow(binder->arena, NULL, feet->tier_count++, sizeof(sn_feet_tier))};
    if (!list.tiers)
        return sn_fail_memory(error);
    SN_TRY(add_tiers(&list, 0, roots, bodies, 1, &feet->body, error));
    SN_TRY(add_tiers(&list, feet->body, bodies, hips, feet->stride, &feet->hip, error));
    SN_TRY(add_tiers(&list, feet->hip, hips, knees, feet->stride, &feet->knee, error));
    SN_TRY(add_tiers(&list, feet->any_detached ? 0 : feet->knee, feet->any_detached ? roots : knees, ankles,
                     feet->stride, &feet->ankle, error));
    feet->tiers = list.tiers;
    return SINEW_OK;
}

sinew_status sn_feet_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error) {
    sn_feet *feet = SN_TAKE(binder->arena, sn_feet, 1);
    if (!feet)
        return sn_fail_memory(error);
    sn_feet_binding b = {binder->rig, sinew_rig_humanoid(binder->rig), modifier->desc, binder->root_bone, .feet = feet};
    SN_TRY(sn_feet_find_nodes(&b, error));
    while (1 << feet->shift < feet->leg_count)
        feet->shift++;
    feet->stride = 1 << feet->shift;
    feet->kernel = kernel_for(binder->definition->settings.path);
    SN_TRY(list_tiers(&b, binder, error));
    SN_TRY(sn_feet_measure(&b, error));
    for (int i = 0; i < feet->leg_count; i++) {
        sn_modifier_reads(modifier, binder->rig, b.legs[i].knee);
        sn_modifier_reads(modifier, binder->rig, b.legs[i].foot);
    }
    modifier->bound = feet;
    modifier->state_size =
        sizeof(sn_feet_state) + 2 * sn_feet_memory_size(feet) +
        (size_t)feet->leg_count * (SINEW_RAYS_PER_FOOT * sizeof(sinew_ground_hit) + sizeof(sn_foot_report));
    modifier->scratch_size = feet->kernel->scratch_size(feet);
    modifier->party_size = SN_MIN(feet->kernel->lanes / feet->stride, SN_LARGEST_PARTY);
    modifier->needs_world = true;
    return SINEW_OK;
}
