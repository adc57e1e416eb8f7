/* Mirroring the curves of translations, rotations and scales. */
#include "motion/mirror/job.h"

#include "base/rest.h"

/* In sizes of the rig: a node that goes this far from its stance travels freely, and is no bone of fixed length. */
#define TRAVEL 0.05
/* Likewise: a warning is due for a pair that is this far from symmetric, and a lone node this far from its image. */
#define LOPSIDED 0.002
#define ASIDE 0.02

enum {
    CHANNELS = 3
};

typedef struct node_curves {
    const sinew_curve_desc *curves[CHANNELS];
    bool carried; /* it or a node above it has a curve */
    bool crosses; /* its place is reflected outright, where a bone would keep its own length */
} node_curves;

/* From a counterpart's local transform to a node's own. */
typedef struct local_map {
    sn_axes above; /* for translations */
    sn_vec3 shift;
    sn_quat before, after; /* for rotations */
    int axes[3];           /* for scales: the counterpart's axis for each of the node's */
    double factors[3], growth[3];
    bool axes_line_up;
} local_map;

static void map_value(const local_map *map, sinew_channel channel, const float *from, bool tangent, float *to) {
    if (channel == SINEW_CHANNEL_TRANSLATION)
        sn_vec3_store(to, sn_add(sn_axes_apply(map->above, sn_vec3_load(from)), sn_scale(map->shift, !tangent)));
    else if (channel == SINEW_CHANNEL_ROTATION)
        sn_quat_store(to, sn_quat_multiply(sn_quat_multiply(map->before, sn_quat_load(from)), map->after));
    else
        for (int k = 0; k < 3; k++)
            to[k] = (float)(from[map->axes[k]] * map->factors[k] + (tangent ? 0 : map->growth[k]));
}

/* Scales act along a node's own axes, so each goes to the nearest axis of the other side. */
static void match_axes(const sn_symmetry *s, int node, local_map *map) {
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {2, 1, 0}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}};
    const int other = s->nodes[node].opposite;
    /* Both sides must choose alike, and a node in the middle one of the four orders that undo themselves. */
    const sn_quat turn = s->nodes[SN_MIN(node, other)].across.turn;
    double best = -1;
    for (int i = 0; i < (other == node ? 4 : 6); i++) {
        double fit = 0;
        for (int k = 0; k < 3; k++) {
            const int to = orders[i][k];
            fit +=
                fabs(sn_dot(sn_rotate(turn, (sn_vec3){k == 0, k == 1, k == 2}), (sn_vec3){to == 0, to == 1, to == 2}));
        }
        for (int k = 0; !(fit <= best) && k < 3; k++)
            map->axes[node <= other ? k : orders[i][k]] = node <= other ? orders[i][k] : k;
        best = fmax(best, fit);
    }
    map->axes_line_up = best > 3 - 1e-3;
    for (int k = 0; k < 3; k++) {
        const double own = s->stance[node].local.scale[k];
        const double its = s->stance[other].local.scale[map->axes[k]];
        map->factors[k] = own != 0 && its != 0 ? own / its : 1;
    }
}

static sn_vec3 stance_offset(const sn_symmetry *s, int node) {
    return sn_vec3_load(s->stance[node].local.translation);
}

/* The shift that reflects a place outright. Only an armature may lie beside the plane without being posed so. */
static sn_vec3 outright_shift(const sn_symmetry *s, const node_curves *all, int node) {
    const int parent = s->nodes[node].parent;
    const int other_parent = s->nodes[s->nodes[node].opposite].parent;
    if (parent >= 0 && s->nodes[parent].opposite == other_parent && (s->nodes[parent].in_body || all[parent].crosses))
        return (sn_vec3){0, 0, 0};
    const sn_vec3 origin = sn_plane_reflect(s->plane, s->stance[other_parent].place);
    return sn_axes_apply(sn_axes_inverse(s->stance[parent].axes), sn_sub(origin, s->stance[parent].place));
}

static local_map map_onto(const sn_symmetry *s, const node_curves *all, int node) {
    const int other = s->nodes[node].opposite;
    const sinew_transform *own = &s->stance[node].local;
    const sinew_transform *its = &s->stance[other].local;
    local_map map = {.above = sn_across(s, s->nodes[other].parent, s->nodes[node].parent)};
    map.shift = all[other].crosses ? outright_shift(s, all, node)
                                   : sn_sub(stance_offset(s, node), sn_axes_apply(map.above, stance_offset(s, other)));
    map.before = map.above.turn;
    map.after = sn_quat_multiply(sn_quat_multiply(sn_scale_axes(its->scale).turn, s->nodes[node].across.turn),
                                 sn_quat_inverse(sn_scale_axes(own->scale).turn));
    /* Of the two signs, the one that keeps keys on the side of the rest pose. */
    const sn_quat mapped = sn_quat_multiply(sn_quat_multiply(map.before, sn_quat_load(its->rotation)), map.after);
    if (sn_quat_dot(mapped, sn_quat_load(own->rotation)) < 0)
        map.after = sn_quat_scale(map.after, -1);
    match_axes(s, node, &map);
    return map;
}

/* Changes a map to take the counterpart's reference pose to the node's own, and differences from it as before. */
static void measure_from_reference(const sn_mirror_job *job, int node, local_map *map) {
    sinew_transform own = SINEW_TRANSFORM_IDENTITY;
    sinew_transform its = own;
    sinew_local_pose_get(job->reference, node, 1, &own, NULL);
    sinew_local_pose_get(job->reference, job->symmetry.nodes[node].opposite, 1, &its, NULL);
    map->shift = sn_sub(sn_vec3_load(own.translation), sn_axes_apply(map->above, sn_vec3_load(its.translation)));
    map->before = sn_quat_multiply(sn_quat_load(own.rotation),
                                   sn_quat_inverse(sn_quat_multiply(sn_quat_load(its.rotation), map->after)));
    for (int k = 0; k < 3; k++)
        map->growth[k] = own.scale[k] - its.scale[map->axes[k]] * map->factors[k];
}

static void add_mapped(sn_mirror_job *job, const local_map *map, sinew_curve_desc curve, int node) {
    float *values = SN_TAKE(&job->draft.arena, float, curve.value_count);
    const size_t width = sn_curve_width(&curve);
    for (size_t i = 0; values && i * width < curve.value_count; i++)
        map_value(map, curve.channel, curve.values + i * width, sn_curve_is_cubic(&curve) && i % 3 != 1,
                  values + i * width);
    curve.index = node;
    curve.values = values;
    sn_mirror_add(job, curve);
}

/* A node's units in sizes of the rig. */
static double unit_of(const sn_symmetry *s, int node) {
    return fabs(s->stance[s->nodes[node].parent].axes.scale) / s->size;
}

/* Adds the mirror image of the counterpart's rest value, if the node does not rest there anyway. */
static void add_rest(sn_mirror_job *job, const local_map *map, int node, sinew_channel channel) {
    const sn_symmetry *s = &job->symmetry;
    const bool rotation = channel == SINEW_CHANNEL_ROTATION;
    const float *its = sn_transform_part(sinew_rig_node(s->rig, s->nodes[node].opposite)->rest, channel);
    float mirrored[4];
    map_value(map, channel, its, false, mirrored);
    const sn_noise noise = {channel == SINEW_CHANNEL_TRANSLATION ? (float)(1e-4 / unit_of(s, node)) : 1e-4F,
                            channel == SINEW_CHANNEL_SCALE};
    if (!sn_key_is_near(mirrored, sn_transform_part(sinew_rig_node(s->rig, node)->rest, channel), rotation, noise))
        add_mapped(job, map, sn_constant_curve(node, channel, its, rotation ? 4 : 3), node);
}

static bool moves(const node_curves *node) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        const sinew_curve_desc *curve = node->curves[channel];
        if (curve && sn_curve_departure(curve, sn_curve_value(curve, 0)) > 1e-4)
            return true;
    }
    return false;
}

static bool stretches_unevenly(const sinew_curve_desc *curve, const float *stance) {
    for (int key = 0; curve && key < curve->key_count; key++) {
        const float *scale = sn_curve_value(curve, key);
        for (int k = 1; k < 3; k++)
            if (fabsf(scale[k] * stance[0] - scale[0] * stance[k]) > 0.01F * fabsf(stance[0] * stance[k]))
                return true;
    }
    return false;
}

/* Notes what keeps the mirror image of a node's motion, on its counterpart, from being exact. */
static void note_troubles(sn_mirror_job *job, const node_curves *all, int node, const local_map *map) {
    const sn_symmetry *s = &job->symmetry;
    const int other = s->nodes[node].opposite;
    const double gap = sn_length(sn_sub(map->shift, outright_shift(s, all, node))) * unit_of(s, node);
    const bool own_motion = moves(&all[node]) || moves(&all[other]);
    const bool joint = s->nodes[node].first_child >= 0 || s->stance[node].bound;
    if (node < other && gap > LOPSIDED && (own_motion || (joint && (all[node].carried || all[other].carried))))
        sn_note_trouble(&job->lopsided, gap, sn_node_name(s, node), sn_node_name(s, other));
    if (node == other && gap > ASIDE && own_motion && !s->nodes[node].given)
        sn_note_trouble(&job->aside, gap, sn_node_name(s, node), NULL);
    if (s->nodes[node].inferred && all[node].curves[SINEW_CHANNEL_ROTATION])
        sn_note_trouble(&job->inferred, 0, sn_node_name(s, node), NULL);
    if (!map->axes_line_up && stretches_unevenly(all[other].curves[SINEW_CHANNEL_SCALE], s->stance[other].local.scale))
        sn_note_trouble(&job->sheared, 0, sn_node_name(s, other), NULL);
}

static void mirror_node(sn_mirror_job *job, const node_curves *all, int node) {
    const int other = job->symmetry.nodes[node].opposite;
    if (other < 0) {
        for (int channel = 0; channel < CHANNELS; channel++)
            if (all[node].curves[channel])
                sn_mirror_add(job, *all[node].curves[channel]);
        if (moves(&all[node]) && !job->symmetry.nodes[node].given)
            sn_note_trouble(&job->unpaired, 0, sn_node_name(&job->symmetry, node), NULL);
        return;
    }
    local_map map = map_onto(&job->symmetry, all, node);
    note_troubles(job, all, node, &map);
    if (job->reference)
        measure_from_reference(job, node, &map);
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (all[other].curves[channel])
            add_mapped(job, &map, *all[other].curves[channel], node);
        else if (job->whole)
            add_rest(job, &map, node, (sinew_channel)channel);
    }
}

static bool crosses(const sn_symmetry *s, const node_curves *own, int node) {
    const sinew_curve_desc *curve = own->curves[SINEW_CHANNEL_TRANSLATION];
    const sinew_curve_desc at_rest =
        sn_constant_curve(node, SINEW_CHANNEL_TRANSLATION, sinew_rig_node(s->rig, node)->rest->translation, 3);
    return (curve && node == s->fork) ||
           sn_curve_departure(curve ? curve : &at_rest, s->stance[node].local.translation) * unit_of(s, node) > TRAVEL;
}

void sn_mirror_transforms(sn_mirror_job *job) {
    const sn_symmetry *s = &job->symmetry;
    node_curves *all = SN_TAKE(s->arena, node_curves, s->count);
    if (!all)
        return;
    for (const sinew_curve_desc *curve = job->curves; curve < job->curves + job->curve_count; curve++) {
        if (curve->channel > SINEW_CHANNEL_SCALE)
            continue;
        node_curves *own = &all[curve->index];
        own->curves[curve->channel] = curve;
        own->carried = true;
    }
    for (int i = 0; i < s->count; i++) {
        const int parent = s->nodes[s->order[i]].parent;
        all[s->order[i]].carried |= parent >= 0 && all[parent].carried;
        all[s->order[i]].crosses = crosses(s, &all[s->order[i]], s->order[i]);
    }
    for (int i = 0; i < s->count; i++)
        mirror_node(job, all, s->order[i]);
}
