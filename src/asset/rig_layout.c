/* Orders a rig's nodes into lanes and steps, without recursion, and computes its rest pose. */
#include "asset/rig.h"

#include "base/error.h"
#include "base/vector.h"

/* Each list holds a node or -1, by node. The roots are the children of one more node, after the last. */
typedef struct family {
    int *first_child, *next_sibling;
} family;

static void link_family(const sinew_rig *rig, family *links) {
    memset(links->first_child, -1, ((size_t)rig->node_count + 1) * sizeof(int));
    for (int node = rig->node_count - 1; node >= 0; node--) {
        const int parent = rig->nodes[node].parent < 0 ? rig->node_count : rig->nodes[node].parent;
        links->next_sibling[node] = links->first_child[parent];
        links->first_child[parent] = node;
    }
}

static int next_depth_first(const sinew_rig *rig, const family *links, int node) {
    if (links->first_child[node] >= 0)
        return links->first_child[node];
    while (node >= 0 && links->next_sibling[node] < 0)
        node = rig->nodes[node].parent;
    return node < 0 ? -1 : links->next_sibling[node];
}

/* A node that no root leads to keeps lane -1. */
static void assign_lanes(const sinew_rig *rig, const family *links, int *lanes) {
    int next[2] = {0, 0};
    for (int node = 0; node < rig->node_count; node++) {
        next[true] += !rig->nodes[node].still;
        lanes[node] = -1;
    }
    for (int node = links->first_child[rig->node_count]; node >= 0; node = next_depth_first(rig, links, node))
        lanes[node] = next[rig->nodes[node].still]++;
}

static sinew_status check_cycles(const sinew_rig *rig, sinew_error *error) {
    for (int i = 0; i < rig->node_count; i++) {
        if (rig->lanes[i] >= 0)
            continue;
        int node = i;
        for (int climbed = 0; climbed < rig->node_count; climbed++)
            node = rig->nodes[node].parent;
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "node %d (\"%.200s\") is its own ancestor: the nodes form a cycle",
                       node, rig->nodes[node].name);
    }
    return SINEW_OK;
}

static void order_steps(sinew_rig *rig, const family *links, sn_step *steps) {
    rig->steps.items = steps;
    for (int done = -1; done < rig->steps.count; done++) {
        const int parent = done < 0 ? rig->node_count : sn_rig_ordered(rig, done);
        for (int node = links->first_child[parent]; node >= 0; node = links->next_sibling[node]) {
            const uint32_t lane = (uint32_t)rig->lanes[node];
            steps[rig->steps.count++] =
                (sn_step){12 * (uint32_t)node, 12 * (uint32_t)parent, sn_local_offset(lane), lane};
        }
        if (done < 0)
            rig->steps.root_count = rig->steps.count;
    }
}

enum {
    STEP_DELAY = 6 /* about as many multiplications as a processor starts before the first has finished */
};

/* Appends steps to a list, and notes by node where each went. */
static void add_step(const sinew_rig *rig, sn_steps *list, sn_step step, int *positions) {
    positions[step.matrix / 12] = list->count;
    ((sn_step *)list->items)[list->count++] = step;
    list->root_count += step.parent / 12 == (uint32_t)rig->node_count;
}

static bool is_fixed(const sinew_rig *rig, int node) {
    return rig->fixed_lanes[rig->lanes[node] / SN_LANES] >> rig->lanes[node] % SN_LANES & 1;
}

/* The next position in `steps`, from `at` on, of a leaf or a branch that is neither fixed nor a root. */
static int next_moving(const sinew_rig *rig, const family *links, int at, bool leaf) {
    while (at < rig->node_count &&
           (is_fixed(rig, sn_rig_ordered(rig, at)) || (links->first_child[sn_rig_ordered(rig, at)] < 0) != leaf))
        at++;
    return at;
}

/* Branches go in order of depth. Leaves fill the gaps in which one would wait for its parent. */
static void schedule_steps(sinew_rig *rig, const family *links, sn_step *items, uint16_t *fixed_lanes, int *positions) {
    const sn_step *steps = rig->steps.items;
    sn_steps *moving = &rig->schedule.moving;
    rig->fixed_lanes = fixed_lanes;
    rig->schedule.fixed.items = items;
    for (int i = 0; i < rig->node_count; i++) {
        const sinew_node_desc *node = &rig->nodes[sn_rig_ordered(rig, i)];
        positions[sn_rig_ordered(rig, i)] = rig->node_count;
        if (node->still && (node->parent < 0 || is_fixed(rig, node->parent))) {
            fixed_lanes[steps[i].lane / SN_LANES] |= (uint16_t)(1U << steps[i].lane % SN_LANES);
            add_step(rig, &rig->schedule.fixed, steps[i], positions);
            positions[sn_rig_ordered(rig, i)] = -STEP_DELAY;
        }
    }
    moving->items = items + rig->schedule.fixed.count;
    for (int i = 0; i < rig->steps.root_count; i++)
        if (!is_fixed(rig, sn_rig_ordered(rig, i)))
            add_step(rig, moving, steps[i], positions);
    int branch = next_moving(rig, links, rig->steps.root_count, false);
    int leaf = next_moving(rig, links, rig->steps.root_count, true);
    while (branch < rig->node_count || leaf < rig->node_count) {
        const int ready = branch < rig->node_count ? positions[steps[branch].parent / 12] : rig->node_count;
        const bool fills = leaf < rig->node_count && ready + STEP_DELAY > moving->count &&
                           positions[steps[leaf].parent / 12] <= SN_MIN(ready, moving->count);
        int *taken = fills ? &leaf : &branch;
        add_step(rig, moving, steps[*taken], positions);
        *taken = next_moving(rig, links, *taken + 1, fills);
    }
}

static sinew_status pose_at_rest(sinew_rig *rig, sinew_error *error) {
    sn_tile *tiles = SN_TAKE(&rig->asset.arena, sn_tile, rig->tile_count);
    float *locals = sn_arena_take(&rig->asset.arena, (size_t)rig->tile_count, SN_LOCALS_PER_TILE * sizeof(float));
    float *matrices = SN_TAKE(&rig->asset.arena, float, rig->node_count * 12);
    uint32_t *places = SN_TAKE(&rig->asset.arena, uint32_t, rig->node_count);
    if (!tiles || !locals || !matrices || !places)
        return sn_fail_memory(error);
    for (int lane = rig->node_count; lane < rig->tile_count * SN_LANES; lane++)
        sn_lane_set(tiles, lane, &(sinew_transform)SINEW_TRANSFORM_IDENTITY);
    for (int i = 0; i < rig->node_count; i++) {
        const sn_step *step = &rig->steps.items[i];
        const sinew_transform *rest = rig->nodes[sn_rig_ordered(rig, i)].rest;
        float *matrix = matrices + step->matrix;
        sn_lane_set(tiles, (int)step->lane, rest);
        places[sn_rig_ordered(rig, i)] = sn_lane_place((int)step->lane, SN_TRANSLATION);
        sn_affine_from_transform(matrix, rest);
        for (int row = 0; row < 3; row++)
            memcpy(locals + step->local + row * SN_LOCAL_STRIDE, matrix + 4 * row, 4 * sizeof *matrix);
        if (i >= rig->steps.root_count)
            sn_affine_multiply(matrix, matrices + step->parent, matrix);
    }
    rig->places = places;
    rig->rest = tiles;
    rig->rest_locals = locals;
    rig->rest_pose.matrices = matrices;
    return SINEW_OK;
}

static sinew_status order_nodes(sinew_rig *rig, family *links, sinew_error *error) {
    int *lanes = SN_TAKE(&rig->asset.arena, int, rig->node_count);
    sn_step *steps = SN_TAKE(&rig->asset.arena, sn_step, 2 * rig->node_count);
    uint16_t *fixed_lanes = SN_TAKE(&rig->asset.arena, uint16_t, rig->tile_count);
    if (!lanes || !steps || !fixed_lanes || !links->first_child || !links->next_sibling)
        return sn_fail_memory(error);
    link_family(rig, links);
    assign_lanes(rig, links, lanes);
    rig->lanes = lanes;
    SN_TRY(check_cycles(rig, error));
    order_steps(rig, links, steps);
    /* The siblings' links are done with, and lend their room. */
    schedule_steps(rig, links, steps + rig->node_count, fixed_lanes, links->next_sibling);
    return SINEW_OK;
}

sinew_status sn_rig_lay_out(sinew_rig *rig, sinew_error *error) {
    rig->tile_count = (rig->node_count + SN_LANES - 1) / SN_LANES;
    sn_arena scratch = sn_arena_make(&rig->asset.arena.allocator);
    family links;
    links.first_child = SN_TAKE(&scratch, int, rig->node_count + 1);
    links.next_sibling = SN_TAKE(&scratch, int, rig->node_count);
    const sinew_status status = order_nodes(rig, &links, error);
    sn_arena_free(&scratch);
    return status == SINEW_OK ? pose_at_rest(rig, error) : status;
}
