/*
 * FBX's two ways of inheriting scale that are not a product of matrices.
 *
 * Such a child sits where its parent's scale puts it, but takes its axes from the parent without that scale. Mostly,
 * dividing the parent's scale out of the child's gives the same. Where it cannot (the child would shear, or the scale
 * reaches zero or changes too fast), the parent hands its scale to a helper node below it. Its mesh, its skin and its
 * plain children go on the helper, and the other children stay where they are.
 */
#include "io/fbx/fbx.h"

#include <stdio.h>

#define SHEAR_ALLOWED 5e-4  /* of the scale, which exporters leave a little uneven */
#define SMALLEST_SCALE 1e-6 /* to divide by */
#define LARGEST_RATIO 1.22  /* of a divisor from one instant to the next: the child is then 1% out between them */

static sn_vec3 vector_at(sn_fbx_track track, int instant) {
    return sn_vec3_load(sn_fbx_at(track, instant, 3));
}

static sn_fbx_track make_vectors(sn_fbx *fbx, int node, int count) {
    float *values = SN_IMPORT_TAKE(fbx->import, fbx->nodes[node].object->record, float, 3 * (size_t)count);
    return (sn_fbx_track){values, values ? count : 0};
}

static sn_fbx_track multiply(sn_fbx *fbx, int node, sn_fbx_track a, sn_fbx_track b) {
    const sn_fbx_track product = make_vectors(fbx, node, SN_MAX(a.count, b.count));
    for (int i = 0; i < product.count; i++)
        sn_vec3_store(product.values + 3 * (size_t)i, sn_fbx_times(vector_at(a, i), vector_at(b, i)));
    return product;
}

static void find_total_scales(sn_fbx *fbx, sn_fbx_take *take) {
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++) {
        const int source = fbx->nodes[i].scale_source;
        sn_fbx_motion *motion = &take->motions[i];
        if (source < 0)
            motion->total_scale = motion->scale;
        else if (motion->scale.count || take->motions[source].total_scale.count)
            motion->total_scale =
                multiply(fbx, i, SN_FBX_TRACK(fbx, take, i, scale), SN_FBX_TRACK(fbx, take, source, total_scale));
    }
}

static bool is_even(sn_vec3 scale) {
    const double allowed = SHEAR_ALLOWED * fabs(scale.x);
    return fabs(scale.y - scale.x) <= allowed && fabs(scale.z - scale.x) <= allowed;
}

static bool is_always_even(sn_fbx_track scales) {
    for (int i = 0; i < scales.count; i++)
        if (!is_even(vector_at(scales, i)))
            return false;
    return true;
}

/* The parent's scale along each of the child's axes. False if it also shears them. */
static bool scale_along_child(sn_vec3 scale, const float *rotation, sn_vec3 *along) {
    *along = scale;
    if (scale.x == scale.y && scale.x == scale.z)
        return true;
    double lengths[3];
    bool square = true;
    for (int i = 0; i < 3; i++) {
        const sn_vec3 axis = sn_rotate(sn_quat_load(rotation), (sn_vec3){i == 0, i == 1, i == 2});
        const sn_vec3 scaled = sn_fbx_times(scale, axis);
        lengths[i] = sn_dot(scaled, axis);
        square &= sn_length(sn_cross(scaled, axis)) <= 2 * SHEAR_ALLOWED * fabs(lengths[i]);
    }
    *along = (sn_vec3){lengths[0], lengths[1], lengths[2]};
    return square;
}

static bool changes_gently(double from, double to) {
    return to / from < LARGEST_RATIO && to / from > 1 / LARGEST_RATIO;
}

/* An even scale along the child's own axes is just what a product of matrices gives. */
static bool is_plain(const sn_fbx *fbx, const sn_fbx_take *take, int child) {
    const sn_fbx_node *node = &fbx->nodes[child];
    return node->inheritance == SN_FBX_SCALE_PLAIN ||
           (node->inheritance == SN_FBX_SCALE_OWN_AXES && !node->needs_helper &&
            !fbx->nodes[node->parent].needs_helper &&
            is_always_even(SN_FBX_TRACK(fbx, take, node->parent, total_scale)));
}

static bool can_divide(sn_fbx *fbx, const sn_fbx_take *take, int child) {
    const sn_fbx_track scales = SN_FBX_TRACK(fbx, take, fbx->nodes[child].parent, total_scale);
    const sn_fbx_track rotations = SN_FBX_TRACK(fbx, take, child, rotation);
    const int count = is_always_even(scales) ? scales.count : SN_MAX(scales.count, rotations.count);
    sn_vec3 last = {0};
    for (int i = 0; i < count; i++) {
        sn_vec3 along;
        if (!scale_along_child(vector_at(scales, i), sn_fbx_at(rotations, i, 4), &along) ||
            !(fabs(along.x) >= SMALLEST_SCALE && fabs(along.y) >= SMALLEST_SCALE && fabs(along.z) >= SMALLEST_SCALE))
            return false;
        if (i && scales.count > 1 && take->times[i] > take->times[i - 1] &&
            !(changes_gently(last.x, along.x) && changes_gently(last.y, along.y) && changes_gently(last.z, along.z)))
            return false;
        last = along;
    }
    return true;
}

/* Children first, since a node with a helper asks more of its own parent. */
static void choose_helpers(sn_fbx *fbx) {
    for (int child = fbx->node_count - 1; child >= 0; child--) {
        const sn_fbx_node *node = &fbx->nodes[child];
        for (int i = 0; node->inheritance != SN_FBX_SCALE_PLAIN && i < fbx->take_count; i++) {
            const sn_fbx_take *take = &fbx->takes[i];
            const uint64_t looked_at = (uint64_t)take->motions[node->parent].total_scale.count;
            if (!sn_import_spend(fbx->import, node->object->record, looked_at, sizeof(float)))
                return;
            if (!is_plain(fbx, take, child) && !can_divide(fbx, take, child))
                fbx->nodes[node->parent].needs_helper = true;
        }
    }
}

static void add_helper(sn_fbx *fbx, int index) {
    sn_import *import = fbx->import;
    const sn_fbx_record *where = fbx->nodes[index].object->record;
    const size_t size = strlen(import->nodes[index].name) + sizeof "_scale";
    char *name = SN_IMPORT_TAKE(import, where, char, size);
    const int helper = sn_import_add_nodes(import, where, 1);
    if (!sn_fbx_ok(fbx))
        return;
    snprintf(name, size, "%s_scale", import->nodes[index].name);
    import->nodes[helper].name = name;
    import->nodes[helper].parent = index;
    fbx->nodes[index].scaled = helper;
}

bool sn_fbx_add_helpers(sn_fbx *fbx) {
    for (int i = 0; i < fbx->take_count; i++)
        find_total_scales(fbx, &fbx->takes[i]);
    if (sn_fbx_ok(fbx))
        choose_helpers(fbx);
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++) {
        sn_fbx_node *node = &fbx->nodes[i];
        node->scaled = i;
        const bool plain = node->parent >= 0 && node->inheritance == SN_FBX_SCALE_PLAIN;
        fbx->import->nodes[i].parent = plain ? fbx->nodes[node->parent].scaled : node->parent;
        if (node->needs_helper)
            add_helper(fbx, i);
    }
    return sn_fbx_ok(fbx);
}

/* `scales` over the parent's total scale along the child's axes. */
static sn_fbx_track divide(sn_fbx *fbx, const sn_fbx_take *take, int child, sn_fbx_track scales) {
    const sn_fbx_track divisors = SN_FBX_TRACK(fbx, take, fbx->nodes[child].parent, total_scale);
    const sn_fbx_track rotations = SN_FBX_TRACK(fbx, take, child, rotation);
    const int turning = is_always_even(divisors) ? 1 : rotations.count;
    const sn_fbx_track quotients = make_vectors(fbx, child, SN_MAX(SN_MAX(scales.count, divisors.count), turning));
    for (int i = 0; i < quotients.count; i++) {
        sn_vec3 along;
        scale_along_child(vector_at(divisors, i), sn_fbx_at(rotations, i, 4), &along);
        const sn_vec3 scale = vector_at(scales, i);
        sn_vec3_store(quotients.values + 3 * (size_t)i,
                      (sn_vec3){scale.x / along.x, scale.y / along.y, scale.z / along.z});
    }
    return quotients;
}

sn_fbx_motion sn_fbx_flatten(sn_fbx *fbx, const sn_fbx_take *take, int index) {
    float ones[3] = {1, 1, 1};
    const sn_fbx_track unscaled = {ones, 1};
    const sn_fbx_node *node = &fbx->nodes[index];
    sn_fbx_motion motion = take->motions[index];
    const bool plain = is_plain(fbx, take, index);
    if (plain && !node->needs_helper)
        return motion;

    const bool parent_changes = !plain && take->motions[node->parent].total_scale.count;
    const sn_fbx_track own = node->needs_helper ? unscaled : SN_FBX_TRACK(fbx, take, index, total_scale);
    if (plain || fbx->nodes[node->parent].needs_helper) {
        const bool changes = !take->stack || (!node->needs_helper && motion.total_scale.count);
        motion.scale = changes ? multiply(fbx, index, own, unscaled) : (sn_fbx_track){0};
        if (!plain && (parent_changes || motion.translation.count))
            motion.translation = multiply(fbx, index, SN_FBX_TRACK(fbx, take, index, translation),
                                          SN_FBX_TRACK(fbx, take, node->parent, total_scale));
    } else if (parent_changes || motion.total_scale.count ||
               (motion.rotation.count && !is_always_even(fbx->takes[0].motions[node->parent].total_scale))) {
        motion.scale = divide(fbx, take, index, own);
    }
    return motion;
}
