/* Reduces the rig to carriers, which move, and their riders, and finds how far a change in each curve reaches. */
#include "motion/compress/compressor.h"

/* A curve whose changes come to less than this share of the bound is stored as a constant. */
#define NEGLIGIBLE 0.02
/* Closing a gap between a curve's ends may take this share of the bound. */
#define WIDEST_GAP 0.05
/*
 * What floats may add to the error, in the reader and in playing the original: for each unit of a chain's reaches,
 * summed as squares, and of its distance from the origin. Measured on rigs of up to 30 levels and 150 m.
 */
#define ROUNDING_BY_REACH 2.6e-7
#define ROUNDING_BY_DISTANCE 2.5e-7
/* For the error between the instants that are checked. */
#define UNCHECKED 0.01

/* The nodes depth first, without recursion. */
static int *order_nodes(const sinew_rig *rig, sn_arena *arena) {
    const int count = sinew_rig_node_count(rig);
    int *order = SN_TAKE(arena, int, count);
    int *first_child = SN_TAKE(arena, int, count + 1);
    int *next_sibling = SN_TAKE(arena, int, count);
    if (arena->failed)
        return NULL;
    memset(first_child++, -1, ((size_t)count + 1) * sizeof(int));
    for (int node = count - 1; node >= 0; node--) {
        next_sibling[node] = first_child[sinew_rig_node(rig, node)->parent];
        first_child[sinew_rig_node(rig, node)->parent] = node;
    }
    for (int i = 0, node = first_child[-1]; i < count; i++) {
        order[i] = node;
        int next = first_child[node];
        for (; next < 0 && node >= 0; node = sinew_rig_node(rig, node)->parent)
            next = next_sibling[node];
        node = next;
    }
    return order;
}

static double shell_of(const sn_compressor *c, int node) {
    return c->options.shells && c->options.shells[node] > 0 ? c->options.shells[node] : c->options.shell;
}

static sinew_transform first_transform(const sn_compressor *c, int node) {
    sinew_transform local = *sinew_rig_node(c->rig, node)->rest;
    float *const parts[SN_CHANNELS] = {local.translation, local.rotation, local.scale};
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        if (c->by_channel[SN_CHANNELS * node + channel])
            sn_source_sample(c->by_channel[SN_CHANNELS * node + channel], -INFINITY, SN_AFTER, parts[channel]);
    return local;
}

static bool moves(const sn_compressor *c, int node) {
    sn_source *const *curves = c->by_channel + SN_CHANNELS * node;
    return (curves[0] && curves[0]->varies) || (curves[1] && curves[1]->varies) || (curves[2] && curves[2]->varies);
}

static double size_of(const float *value, int channel) {
    const sn_vec3 v = sn_vec3_load(value);
    return channel == SN_SCALE ? fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z))) : sn_length(v);
}

/* At most: the longest translation, or the largest component of a scale. */
static double largest(const sn_carrier *carrier, int channel) {
    if (!carrier->curves[channel])
        return size_of(channel == SN_SCALE ? carrier->local.scale : carrier->local.translation, channel);
    const sinew_curve_desc *keys = &carrier->curves[channel]->keys;
    double most = 0;
    for (int key = 0; key + 1 < keys->key_count; key++) {
        const float *from = sn_curve_value(keys, key);
        const float *to = sn_curve_value(keys, key + 1);
        /* A tangent's weight peaks at 4/27. */
        const double tangents = sn_curve_is_cubic(keys) ? size_of(from + 3, channel) + size_of(to - 3, channel) : 0;
        const double bulge = tangents * ((double)keys->times[key + 1] - keys->times[key]) * 4 / 27;
        most = fmax(most, fmax(size_of(from, channel), size_of(to, channel)) + bulge);
    }
    return most;
}

static double longest_axis(const sn_frame *frame) {
    return fmax(sn_length(frame->axes[0]), fmax(sn_length(frame->axes[1]), sn_length(frame->axes[2])));
}

static void add_carrier(sn_compressor *c, int node, int parent, const sn_frame *link) {
    sn_carrier *carrier = &c->carriers[c->carrier_count++];
    *carrier = (sn_carrier){.node = node,
                            .parent = parent,
                            .linked = link != NULL,
                            .link = link ? *link : SN_NO_FRAME,
                            .local = first_transform(c, node),
                            .shell = shell_of(c, node)};
    for (int channel = 0; channel < SN_CHANNELS; channel++) {
        sn_source *curve = c->by_channel[SN_CHANNELS * node + channel];
        carrier->curves[channel] = curve && curve->varies ? curve : NULL;
        if (curve)
            curve->carrier = c->carrier_count - 1;
    }
    carrier->parent_size = (parent < 0 ? 1 : c->carriers[parent].size) * longest_axis(&carrier->link);
    carrier->size = carrier->parent_size * largest(carrier, SN_SCALE);
    carrier->reach = carrier->widest_shell = carrier->shell;
}

static void add_rider(sn_carrier *carrier, sn_rider *rider) {
    rider->next = carrier->riders;
    carrier->riders = rider;
    carrier->rider_reach = fmax(carrier->rider_reach, sn_length(rider->frame.origin));
    carrier->widest_shell = fmax(carrier->widest_shell, rider->shell);
    carrier->reach = fmax(carrier->reach, carrier->size * sn_length(rider->frame.origin) + rider->shell);
}

/* `owners` gets each node's carrier: itself, or the nearest above. */
static void sort_nodes(sn_compressor *c, const int *order, int *owners, sn_rider *riders) {
    for (int i = 0; i < sinew_rig_node_count(c->rig); i++) {
        const int node = order[i];
        const int parent = sinew_rig_node(c->rig, node)->parent;
        const sn_frame *above = parent < 0 || moves(c, parent) ? NULL : &riders[parent].frame;
        owners[node] = parent < 0 ? -1 : owners[parent];
        if (moves(c, node)) {
            add_carrier(c, node, owners[node], above);
            owners[node] = c->carrier_count - 1;
            continue;
        }
        const sinew_transform local = first_transform(c, node);
        const sn_placing placing = {sn_vec3_load(local.translation), sn_vec3_load(local.scale),
                                    sn_quat_load(local.rotation)};
        riders[node] = (sn_rider){.node = node, .shell = shell_of(c, node)};
        sn_pose_carrier(above ? above : &SN_NO_FRAME, &placing, &riders[node].frame);
        if (owners[node] >= 0)
            add_rider(&c->carriers[owners[node]], &riders[node]);
    }
}

/* The farthest that a carrier is from the one above it, or from the origin. */
static double offset_of(const sn_compressor *c, const sn_carrier *carrier) {
    const double above = carrier->parent < 0 ? 1 : c->carriers[carrier->parent].size;
    return above * sn_length(carrier->link.origin) + carrier->parent_size * largest(carrier, SN_TRANSLATION);
}

static void find_reaches(sn_compressor *c) {
    double rounding = 0;
    for (int i = c->carrier_count - 1; i >= 0; i--) {
        sn_carrier *carrier = &c->carriers[i];
        const double farthest = offset_of(c, carrier) + carrier->reach;
        carrier->chain = hypot(carrier->chain, carrier->reach);
        if (carrier->parent >= 0) {
            sn_carrier *parent = &c->carriers[carrier->parent];
            parent->reach = fmax(parent->reach, farthest);
            parent->chain = fmax(parent->chain, carrier->chain);
        } else {
            rounding =
                fmax(rounding, ROUNDING_BY_REACH * carrier->chain + ROUNDING_BY_DISTANCE * offset_of(c, carrier));
        }
        const double scale = carrier->size > 0 ? carrier->size / carrier->parent_size : 1;
        const double levers[SN_CHANNELS] = {carrier->parent_size, 2 * carrier->reach, carrier->reach / scale};
        for (int channel = 0; channel < SN_CHANNELS; channel++)
            if (carrier->curves[channel])
                carrier->curves[channel]->lever = levers[channel] / c->options.error;
    }
    c->limit = c->options.error * (1 - UNCHECKED) - rounding;
}

static void judge_gaps(sn_compressor *c) {
    for (sn_source *curve = c->sources; curve < c->sources + c->source_count; curve++) {
        if (curve->channel == SN_VALUE)
            curve->lever = 1 / c->options.value_error;
        curve->closed &= !(curve->gap * curve->lever > WIDEST_GAP);
    }
}

/* Any root may give root motion, and so may a node that is above half of what moves. */
static void find_roots(sn_compressor *c, int root_node, int *below) {
    for (int i = c->carrier_count - 1; i >= 0; i--) {
        sn_carrier *carrier = &c->carriers[i];
        if (carrier->parent >= 0)
            below[carrier->parent] += below[i] + 1;
        const sn_source *const *curves = (const sn_source *const *)carrier->curves;
        const bool travels = (curves[SN_TRANSLATION] && !curves[SN_TRANSLATION]->closed) ||
                             (curves[SN_ROTATION] && !curves[SN_ROTATION]->closed);
        const int parent = sinew_rig_node(c->rig, carrier->node)->parent;
        const bool on_top = parent < 0 || (carrier->parent < 0 && sinew_rig_node(c->rig, parent)->parent < 0);
        carrier->may_be_root = on_top || carrier->node == root_node || 2 * (below[i] + 1) > c->carrier_count;
        c->roots[carrier->node] = travels && carrier->may_be_root;
    }
}

static bool is_negligible(const sn_source *curve) {
    const float *first = sn_curve_value(&curve->keys, 0);
    const double most = NEGLIGIBLE / curve->lever;
    for (int key = 0; key < curve->keys.key_count; key++) {
        const float *value = sn_curve_value(&curve->keys, key);
        for (int k = 0; k < curve->width; k++) {
            const bool appears = curve->channel == SN_SCALE && value[k] != first[k] && (double)value[k] * first[k] <= 0;
            if (appears || !(fabsf(value[k] - first[k]) <= most))
                return false;
        }
    }
    return !sn_curve_is_cubic(&curve->keys);
}

/* Marks the curves that need a stream, for now with stream 0. Every value does. */
static void choose_streamed(sn_compressor *c) {
    c->all_closed = true;
    for (sn_source *curve = c->sources; curve < c->sources + c->source_count; curve++) {
        const bool value = curve->channel == SN_VALUE;
        if (!value && (!curve->varies || (!c->roots[curve->index] && is_negligible(curve))))
            continue;
        curve->stream = 0;
        c->all_closed &= value || curve->closed;
        c->any_closed |= !value && curve->closed;
    }
}

bool sn_build_skeleton(sn_compressor *c, int root_node) {
    const int count = sinew_rig_node_count(c->rig);
    int carriers = 0;
    for (int node = 0; node < count; node++)
        carriers += moves(c, node);
    const int *order = order_nodes(c->rig, c->arena);
    int *owners = SN_TAKE(c->arena, int, count);
    int *below = SN_TAKE(c->arena, int, carriers);
    sn_rider *riders = SN_TAKE(c->arena, sn_rider, count);
    c->carriers = SN_TAKE(c->arena, sn_carrier, carriers);
    c->roots = SN_TAKE(c->arena, bool, count);
    if (!order || c->arena->failed)
        return false;
    sort_nodes(c, order, owners, riders);
    find_reaches(c);
    judge_gaps(c);
    find_roots(c, root_node, below);
    choose_streamed(c);
    return true;
}
