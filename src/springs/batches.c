/* Sorts the joints that have been found into batches, and lays out what the stage reads. */
#include "springs/binding.h"

#include <stdlib.h>

typedef struct batcher {
    const sn_spring_binding *b;
    sn_arena *arena, *scratch;
    sn_spring_batch *batches;
    sn_collider_batch *colliders;
    int *open_batches; /* by space: 1 plus the last of its batches of colliders, or 0 */
    int *matrices;     /* by node; -1 has the identity */
    int *bends;        /* by node, for joints in the batches so far; otherwise -1 */
    int *places;       /* by space and found collider: 1 plus its place among the segments, or 0 */
    uint16_t *joint_lanes;
} batcher;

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
    }
    t->b->springs->plan.read.tiles = tiles;
    t->b->springs->plan.read.carried_steps.items = items;
    t->b->springs->plan.steps = steps;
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
    batch->stiffness[lane] = (float)(joint->desc->stiffness * SN_SPRING_STEP);
    batch->drag[lane] = joint->desc->drag;
    batch->radius[lane] = joint->desc->radius;
    put_vector(&batch->gravity, lane, joint->desc->gravity);
    put_vector(&batch->tip, lane, joint->tip);
    batch->matrix[lane] = t->matrices[joint->node];
    batch->parent_matrix[lane] = t->matrices[parent];
    batch->end_matrix[lane] = t->matrices[joint->end];
    batch->parent_bend[lane] = use_bend(t, parent);
    batch->weight[lane] = joint->chain->name;
    t->joint_lanes[pose_lane / SN_LANES] |= (uint16_t)(1U << pose_lane % SN_LANES);
}

/* Each space remembers a collider's last place in its own way, so each has its own lane for it. */
static int place_of(batcher *t, int space, int index) {
    int *place = &t->places[space * t->b->collider_count + index];
    int *open = &t->open_batches[space];
    int *count = &t->b->springs->plan.collider_batch_count;
    if (*place)
        return *place - 1;
    if (!*open || t->colliders[*open - 1].count == SN_BATCH) {
        sn_collider_batch *grown = sn_arena_grow(t->arena, t->colliders, *count, sizeof *grown);
        if (t->arena->failed)
            return 0;
        t->colliders = grown;
        t->colliders[*count] = (sn_collider_batch){.space = space};
        *open = ++*count;
    }
    const sinew_collider *desc = t->b->colliders[index].desc;
    sn_collider_batch *batch = &t->colliders[*open - 1];
    const int lane = batch->count++;
    const sn_vec3 normal = sn_vec3_load(desc->normal);
    float along[3] = {0, desc->shape == SINEW_COLLIDER_PLANE ? 1.0F : 0, 0};
    if (desc->shape == SINEW_COLLIDER_PLANE && sn_length(normal) > 0)
        sn_vec3_store(along, sn_scale(normal, 1 / sn_length(normal)));
    else if (desc->shape == SINEW_COLLIDER_CAPSULE)
        sn_vec3_store(along, sn_sub(sn_vec3_load(desc->end), sn_vec3_load(desc->offset)));
    put_vector(&batch->local.start, lane, desc->offset);
    put_vector(&batch->local.along, lane, along);
    batch->matrix[lane] = t->matrices[t->b->colliders[index].node];
    batch->planes |= (unsigned)(desc->shape == SINEW_COLLIDER_PLANE) << lane;
    *place = 1 + (*open - 1) * (int)(sizeof(sn_segments) / sizeof(float)) + lane;
    return *place - 1;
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
            sn_collision *collision = &collisions[batch->collision_count++];
            *collision = (sn_collision){place_of(t, batch->space, index), use_bend(t, collider->node),
                                        .shape = collider->desc->shape, .radius = collider->desc->radius,
                                        .inside = collider->desc->inside};
            for (int k = 0; k < SN_BATCH; k++)
                collision->least_fault[k] = lanes[lane] >> k & 1 ? 0 : INFINITY;
        }
    return !t->arena->failed;
}

static bool fill_batches(batcher *t) {
    for (int i = 0, first = 0; i < t->b->springs->plan.batch_count; i++) {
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

/* A pose is written in whole slices of its path, which may be wider than a batch. */
static bool list_turned_lanes(const batcher *t) {
    const sinew_rig *rig = t->b->rig;
    sn_spring_plan *plan = &t->b->springs->plan;
    const int width = t->b->slice_width;
    int *listed = SN_TAKE(t->scratch, int, rig->tile_count *SN_LANES / SN_BATCH);
    sn_turned_lanes *turned = NULL;
    for (int first = 0; listed && first < rig->tile_count * SN_LANES; first += SN_BATCH) {
        if (!(t->joint_lanes[first / SN_LANES] >> first % SN_LANES / width * width & ((1U << width) - 1)))
            continue;
        turned = sn_arena_grow(t->arena, turned, plan->turned_count, sizeof *turned);
        if (t->arena->failed)
            return false;
        listed[first / SN_BATCH] = plan->turned_count++;
        turned[plan->turned_count - 1].first = first;
        for (int k = 0; k < SN_BATCH; k++)
            turned[plan->turned_count - 1].bend[k] = plan->batch_count * SN_BATCH * SN_BEND_STRIDE;
    }
    for (int i = 0; turned && i < t->b->joint_count; i++) {
        const int node = t->b->joints[i].node;
        turned[listed[rig->lanes[node] / SN_BATCH]].bend[rig->lanes[node] % SN_BATCH] = t->bends[node];
    }
    plan->turned = turned;
    return listed != NULL;
}

bool sn_springs_make_batches(sn_spring_binding *binding) {
    sn_springs *springs = binding->springs;
    const int node_count = binding->rig->node_count;
    qsort(binding->joints, (size_t)binding->joint_count, sizeof *binding->joints, compare_joints);
    for (int first = 0; first < binding->joint_count; first += batch_size(binding, first))
        springs->plan.batch_count++;

    batcher t = {binding, .arena = binding->binder->arena, .scratch = &binding->scratch};
    springs->plan.batches = t.batches = SN_TAKE(t.arena, sn_spring_batch, springs->plan.batch_count);
    springs->joint_lanes = t.joint_lanes = SN_TAKE(t.arena, uint16_t, binding->rig->tile_count);
    int *center_matrices = SN_TAKE(t.arena, int, springs->center_count);
    int *matrices = SN_TAKE(t.scratch, int, node_count + 1);
    t.bends = SN_TAKE(t.scratch, int, node_count);
    t.places = SN_TAKE(t.scratch, int, (springs->center_count + 1) * binding->collider_count);
    t.open_batches = SN_TAKE(t.scratch, int, springs->center_count + 1);
    if (t.arena->failed || t.scratch->failed)
        return false;
    t.matrices = matrices + 1;
    memset(t.bends, -1, (size_t)node_count * sizeof(int));
    if (!plan_matrices(&t) || !fill_batches(&t) || !list_turned_lanes(&t))
        return false;
    for (int i = 0; i < springs->center_count; i++)
        center_matrices[i] = t.matrices[binding->centers[i]];
    springs->center_matrices = center_matrices;
    springs->plan.colliders = t.colliders;
    return true;
}
