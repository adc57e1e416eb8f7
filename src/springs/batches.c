/* Sorts the joints that have been found into batches, and lays out what the stage reads. */
#include "springs/binding.h"

#include "simd/paths.h"

#include <stdlib.h>

SN_DECLARE_PATHS(sn_spring_kernels, sn_springs);

typedef struct batcher {
    const sn_spring_binding *b;
    sn_arena *arena;
    sn_spring_batch *batches;
    sn_bound_collider *colliders;
    int *matrices; /* by node; -1 has the identity */
    int *bends;    /* by node, for joints in the batches so far; otherwise -1 */
    int *bodies;   /* by space and found collider: 1 plus its place among `colliders`, or 0 */
    uint16_t *turned;
} batcher;

static const sn_spring_kernels *choose_kernels(const sn_settings *settings) {
#if defined(SN_HAVE_WASM)
    (void)settings;
    return &sn_springs_wasm;
#else
    if (settings->kernels == sn_pose_kernels_for(SINEW_SIMD_SCALAR))
        return &sn_springs_scalar;
#if defined(SN_HAVE_SSE2)
    return &sn_springs_sse2;
#elif defined(SN_HAVE_NEON)
    return &sn_springs_neon;
#else
    return &sn_springs_scalar;
#endif
#endif
}

/* The part of the hierarchy that springs read, with its matrices side by side. */
static bool plan_matrices(const batcher *t) {
    const sinew_rig *rig = t->b->rig;
    const uint16_t *reads = t->b->modifier->reads;
    int count = 0;
    for (int lane = 0; lane < rig->tile_count * SN_LANES; lane++)
        count += reads[lane / SN_LANES] >> lane % SN_LANES & 1;
    sn_mask_tile *tiles = SN_TAKE(t->arena, sn_mask_tile, rig->tile_count);
    sn_step *items = SN_TAKE(t->arena, sn_step, count);
    if (t->arena->failed)
        return false;
    for (int tile = 0; tile < rig->tile_count; tile++)
        tiles[tile].carried = reads[tile];
    sn_steps steps = {.items = items};
    for (int position = 0; position < rig->node_count; position++) {
        const sn_step *step = &rig->steps.items[position];
        const int node = sn_rig_ordered(rig, position);
        const int parent = rig->nodes[node].parent;
        if (!(reads[step->lane / SN_LANES] >> step->lane % SN_LANES & 1))
            continue;
        t->matrices[node] = 12 * (steps.count + 1);
        items[steps.count++] =
            (sn_step){(uint32_t)t->matrices[node], (uint32_t)t->matrices[parent], step->local, step->lane};
        steps.root_count += parent < 0;
    }
    t->b->springs->read.tiles = tiles;
    t->b->springs->read.carried_steps = steps;
    return true;
}

static int compare_joints(const void *first, const void *second) {
    const sn_found_joint *a = first;
    const sn_found_joint *b = second;
    if (a->depth != b->depth)
        return a->depth - b->depth;
    if (a->chain->space != b->chain->space)
        return a->chain->space - b->chain->space;
    if (a->chain->collider_hash != b->chain->collider_hash)
        return a->chain->collider_hash < b->chain->collider_hash ? -1 : 1;
    return a->node - b->node;
}

/* How many joints from `first` on go in one batch. */
static int batch_size(const sn_spring_binding *b, int first) {
    const sn_found_joint *joints = b->joints + first;
    int count = 1;
    while (count < SN_BATCH && first + count < b->joint_count && joints[count].depth == joints->depth &&
           joints[count].chain->space == joints->chain->space)
        count++;
    return count;
}

/* The bend that moves a node, if that is solved by now; otherwise -1. */
static int use_bend(const batcher *t, int node) {
    const int bend = node < 0 || t->b->carriers[node] < 0 ? -1 : t->bends[t->b->carriers[node]];
    if (bend >= 0)
        t->batches[bend / (SN_BATCH * SN_BEND_STRIDE)].carries = true;
    return bend;
}

static void put_vector(sn_batch_vectors *vectors, int lane, const float *vector) {
    vectors->x[lane] = vector[0];
    vectors->y[lane] = vector[1];
    vectors->z[lane] = vector[2];
}

static void put_joint(const batcher *t, sn_spring_batch *batch, int lane, const sn_found_joint *joint) {
    const int parent = t->b->rig->nodes[joint->node].parent;
    const int pose_lane = t->b->rig->lanes[joint->node];
    batch->stiffness[lane] = joint->desc->stiffness;
    batch->drag[lane] = joint->desc->drag;
    batch->radius[lane] = joint->desc->radius;
    put_vector(&batch->gravity, lane, joint->desc->gravity);
    put_vector(&batch->tip, lane, joint->tip);
    batch->matrix[lane] = t->matrices[joint->node];
    batch->parent_matrix[lane] = t->matrices[parent];
    batch->end_matrix[lane] = t->matrices[joint->end];
    batch->parent_bend[lane] = use_bend(t, parent);
    batch->rotation[lane] = sn_lane_place(pose_lane, SN_ROTATION);
    batch->weight[lane] = joint->chain->name;
    t->turned[pose_lane / SN_LANES] |= (uint16_t)(1U << pose_lane % SN_LANES);
}

/* Each space remembers a collider's last place in its own way, so each has its own body for it. */
static int body_of(batcher *t, int space, int index) {
    int *body = &t->bodies[space * t->b->collider_count + index];
    int *count = &t->b->springs->collider_count;
    sn_bound_collider *grown = *body ? NULL : sn_arena_grow(t->arena, t->colliders, *count, sizeof *grown);
    if (!grown || t->arena->failed)
        return *body - 1;
    const sinew_collider *desc = t->b->colliders[index].desc;
    sn_bound_collider *bound = &grown[*count];
    *bound = (sn_bound_collider){t->matrices[t->b->colliders[index].node], space,
                                 .plane = desc->shape == SINEW_COLLIDER_PLANE};
    memcpy(bound->local.point, desc->offset, sizeof desc->offset);
    const sn_vec3 normal = sn_vec3_load(desc->normal);
    if (bound->plane)
        sn_vec3_store(bound->local.along, sn_length(normal) > 0 ? normal : (sn_vec3){0, 1, 0});
    else if (desc->shape == SINEW_COLLIDER_CAPSULE)
        sn_vec3_store(bound->local.along, sn_sub(sn_vec3_load(desc->end), sn_vec3_load(desc->offset)));
    t->colliders = grown;
    *body = ++*count;
    return *body - 1;
}

static bool same_colliders(const sn_found_chain *a, const sn_found_chain *b) {
    return a->collider_count == b->collider_count &&
           memcmp(a->colliders, b->colliders, (size_t)a->collider_count * sizeof(int)) == 0;
}

/* Neighbours with the same list meet its colliders together. */
static bool add_collisions(batcher *t, sn_spring_batch *batch, const sn_found_joint *joints) {
    unsigned lanes[SN_BATCH] = {0};
    size_t total = 0;
    for (int lane = 0, leader = 0; lane < batch->count; lane++) {
        leader = same_colliders(joints[lane].chain, joints[leader].chain) ? leader : lane;
        total += leader == lane ? (size_t)joints[lane].chain->collider_count : 0;
        lanes[leader] |= 1U << lane;
    }
    sn_collision *collisions = SN_TAKE(t->arena, sn_collision, total);
    batch->collisions = collisions;
    for (int lane = 0; collisions && lane < batch->count; lane++)
        for (int i = 0; lanes[lane] && i < joints[lane].chain->collider_count; i++) {
            const int index = joints[lane].chain->colliders[i];
            const sn_found_collider *collider = &t->b->colliders[index];
            collisions[batch->collision_count++] =
                (sn_collision){body_of(t, batch->space, index), use_bend(t, collider->node), lanes[lane],
                               collider->desc->shape,           collider->desc->radius,      collider->desc->inside};
        }
    return !t->arena->failed;
}

static bool fill_batches(batcher *t) {
    for (int i = 0, first = 0; i < t->b->springs->batch_count; i++) {
        const sn_found_joint *joints = t->b->joints + first;
        sn_spring_batch *batch = &t->batches[i];
        batch->count = batch_size(t->b, first);
        batch->space = joints->chain->space;
        batch->topmost = joints->depth == 0;
        for (int lane = 0; lane < SN_BATCH; lane++)
            put_joint(t, batch, lane, &joints[lane < batch->count ? lane : 0]);
        if (!add_collisions(t, batch, joints))
            return false;
        for (int lane = 0; lane < batch->count; lane++)
            t->bends[joints[lane].node] = (i * SN_BATCH + lane) * SN_BEND_STRIDE;
        first += batch->count;
    }
    return true;
}

bool sn_springs_make_batches(sn_spring_binding *binding) {
    sn_springs *springs = binding->springs;
    const int node_count = binding->rig->node_count;
    qsort(binding->joints, (size_t)binding->joint_count, sizeof *binding->joints, compare_joints);
    for (int first = 0; first < binding->joint_count; first += batch_size(binding, first))
        springs->batch_count++;

    batcher t = {binding, .arena = binding->binder->arena};
    springs->kernels = choose_kernels(&binding->binder->definition->settings);
    springs->batches = t.batches = SN_TAKE(t.arena, sn_spring_batch, springs->batch_count);
    springs->turned = t.turned = SN_TAKE(t.arena, uint16_t, binding->rig->tile_count);
    int *center_matrices = SN_TAKE(t.arena, int, springs->center_count);
    int *matrices = SN_TAKE(&binding->scratch, int, node_count + 1);
    t.bends = SN_TAKE(&binding->scratch, int, node_count);
    t.bodies = SN_TAKE(&binding->scratch, int, (springs->center_count + 1) * binding->collider_count);
    if (t.arena->failed || binding->scratch.failed)
        return false;
    t.matrices = matrices + 1;
    memset(t.bends, -1, (size_t)node_count * sizeof(int));
    if (!plan_matrices(&t) || !fill_batches(&t))
        return false;
    for (int i = 0; i < springs->center_count; i++)
        center_matrices[i] = t.matrices[binding->centers[i]];
    springs->center_matrices = center_matrices;
    springs->colliders = t.colliders;
    return true;
}
