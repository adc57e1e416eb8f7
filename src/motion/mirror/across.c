/*
 * Finding the map from each node's axes to its counterpart's. A symmetric stance shows it. Where the stance is posed,
 * the bones do, since a node's children lie in its own space whatever the pose. That leaves the twist about a lone
 * bone open, which is settled by how nearly all such rigs are made: the two sides differ by flipped axes.
 */
#include "motion/mirror/symmetry.h"

#include <sinew/local_pose.h>

enum {
    EXAMPLE_CLIPS = 8,
    EXAMPLE_POSES = 16, /* of each */
    FITTING_STEPS = 64
};

/* In radians: how far bones may be from their mirror images under a skin's word, and under a flip of axes. */
#define BOUND_SLACK 0.25
#define FLIP_SLACK 0.5

static const sn_quat flips[] = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, 0}, {{0, 0, 0}, 1}};

sn_axes sn_across(const sn_symmetry *s, int from, int to) {
    if (s->nodes[from].across.scale != 0 && s->nodes[from].opposite == to && (to >= 0 || from < 0))
        return s->nodes[from].across;
    const sn_axes reflected = sn_axes_multiply((sn_axes){{s->plane.normal, 0}, -1}, s->stance[from].axes);
    return sn_axes_multiply(sn_axes_inverse(s->stance[to].axes), reflected);
}

/* Whether a child tells of its parent's axes. A prop does not: its origin may be anywhere. */
static bool is_witness(const sn_symmetry *s, int child) {
    const sn_mirror_node *own = &s->nodes[child];
    if (own->opposite < 0 || s->nodes[own->opposite].parent != s->nodes[own->parent].opposite)
        return false;
    if (!s->stance[child].bound && (s->stance[own->parent].bound || (own->vertex_count && own->first_child < 0)))
        return false;
    const bool only = s->nodes[own->parent].first_child == child && own->next_sibling < 0;
    return own->opposite != child || (s->nodes[own->parent].in_body && (own->above_pair || (only && s->fork >= 0)));
}

/* How a node's bones lie to its counterpart's under a map. */
typedef struct agreement {
    double length; /* of the bones, in model space */
    double angle;  /* about the mean between them */
    sn_vec3 turn;  /* that would bring them nearer */
} agreement;

static agreement compare_bones(const sn_symmetry *s, int node, sn_axes across) {
    double squares = 0;
    double gaps = 0;
    sn_vec3 torque = {0, 0, 0};
    for (int child = s->nodes[node].first_child; child >= 0; child = s->nodes[child].next_sibling) {
        if (!is_witness(s, child))
            continue;
        const sn_vec3 has = sn_axes_apply(across, sn_vec3_load(s->stance[child].local.translation));
        const sn_vec3 wanted = sn_vec3_load(s->stance[s->nodes[child].opposite].local.translation);
        const double product = sn_length(has) * sn_length(wanted);
        squares += product;
        gaps += 2 * (product - sn_dot(has, wanted));
        torque = sn_add(torque, sn_cross(has, wanted));
    }
    const double length = sqrt(squares) * fabs(s->stance[s->nodes[node].opposite].axes.scale);
    if (!(length > SN_SAME_PLACE * s->size))
        return (agreement){0, 0, {0, 0, 0}};
    return (agreement){length, sqrt(fmax(gaps, 0) / squares), sn_scale(torque, 1 / squares)};
}

/* The map that makes a node with this rotation the mirror image of its counterpart with that one. */
static sn_axes implied(const sn_symmetry *s, int node, sn_quat rotation, sn_quat other_rotation) {
    const int other = s->nodes[node].opposite;
    const sn_axes own = sn_axes_multiply((sn_axes){rotation, 1}, sn_scale_axes(s->stance[node].local.scale));
    const sn_axes its = sn_axes_multiply((sn_axes){other_rotation, 1}, sn_scale_axes(s->stance[other].local.scale));
    const sn_axes above = sn_across(s, s->nodes[node].parent, s->nodes[other].parent);
    return sn_axes_multiply(sn_axes_inverse(its), sn_axes_multiply(above, own));
}

/* Of the flips that fit a node's bones, the one nearest to `guess`. False if none fits. */
static bool choose_flip(const sn_symmetry *s, int node, sn_axes guess, sn_axes *across) {
    double least = INFINITY;
    for (int i = 0; i < (s->nodes[node].opposite == node ? 3 : 4); i++) {
        const sn_axes flip = {flips[i], guess.scale};
        const double angle = compare_bones(s, node, flip).angle;
        const double cost = angle + acos(fmin(fabs(sn_quat_dot(flips[i], guess.turn)), 1));
        if (angle < FLIP_SLACK && cost < least) {
            least = cost;
            *across = flip;
        }
    }
    return isfinite(least);
}

static bool sides_differ_by_flips(const sn_symmetry *s) {
    int tested = 0;
    int fitting = 0;
    for (int node = 0; node < s->count; node++) {
        if (s->nodes[node].opposite <= node)
            continue;
        sn_axes across = sn_across(s, node, s->nodes[node].opposite);
        if (compare_bones(s, node, across).length > 0) {
            tested++;
            fitting += choose_flip(s, node, across, &across);
        }
    }
    return fitting >= 0.8 * tested;
}

/* Sums each node's rotations over some clips. Limbs move alike on the whole, so the mean pose is near to symmetric. */
static sinew_status sum_rotations(const sn_symmetry *s, const sinew_clip *clip, sn_quat *sums, sinew_error *error) {
    const int count = SN_MIN(sinew_model_clip_count(s->options.model), EXAMPLE_CLIPS);
    sinew_local_pose *pose;
    SN_TRY(sinew_local_pose_create(count ? sinew_model_rig(s->options.model) : s->rig,
                                   SINEW_WITH(sinew_local_pose_options, .simd = SINEW_SIMD_SCALAR), &pose, error));
    for (int i = 0; i < SN_MAX(count, 1) * EXAMPLE_POSES; i++) {
        const sinew_clip *example = count ? sinew_model_clip(s->options.model, i / EXAMPLE_POSES) : clip;
        sinew_clip_sample(example, sinew_clip_duration(example) * (i % EXAMPLE_POSES) / EXAMPLE_POSES, pose, NULL);
        for (int node = 0; node < s->count; node++) {
            sinew_transform local = SINEW_TRANSFORM_IDENTITY;
            sinew_local_pose_get(pose, node, 1, &local, NULL);
            sn_quat q = sn_quat_load(local.rotation);
            q = sn_quat_scale(q, sn_quat_dot(q, sums[node]) < 0 ? -1 : 1);
            sums[node] = (sn_quat){sn_add(sums[node].v, q.v), sums[node].w + q.w};
        }
    }
    sinew_local_pose_destroy(pose);
    return SINEW_OK;
}

static bool stays_in_stance(const sn_symmetry *s, int node, sn_quat mean) {
    return fabs(sn_quat_dot(mean, sn_quat_normalize(sn_quat_load(s->stance[node].local.rotation)))) > 1 - 1e-9;
}

/* `sums` is NULL unless the sides differ by flips. */
static sn_axes infer(const sn_symmetry *s, int node, sn_axes across, const sn_quat *sums) {
    const int other = s->nodes[node].opposite;
    if (sums) {
        const sn_quat means[] = {sn_quat_normalize(sums[node]), sn_quat_normalize(sums[other])};
        if (compare_bones(s, node, across).length > 0 || !stays_in_stance(s, node, means[0]) ||
            !stays_in_stance(s, other, means[1]))
            choose_flip(s, node, implied(s, node, means[0], means[1]), &across);
    }
    for (int step = 0; step < FITTING_STEPS; step++)
        across = sn_axes_multiply((sn_axes){sn_quat_exp(compare_bones(s, node, across).turn), 1}, across);
    return across;
}

static bool stance_shows(const sn_symmetry *s, int node, sn_axes across) {
    const agreement bones = compare_bones(s, node, across);
    if (s->stance[node].bound && s->stance[s->nodes[node].opposite].bound)
        return bones.angle < BOUND_SLACK || bones.angle * bones.length < 10 * SN_SAME_PLACE * s->size;
    return !s->nodes[s->nodes[node].parent].inferred && bones.angle * bones.length < SN_SAME_PLACE * s->size;
}

sinew_status sn_find_across(sn_symmetry *s, const sinew_clip *clip, sinew_error *error) {
    const bool flipped = sides_differ_by_flips(s);
    sn_quat *sums = NULL;
    for (int i = 0; i < s->count; i++) {
        const int node = s->order[i];
        const int other = s->nodes[node].opposite;
        if (other < 0 || s->nodes[node].across.scale != 0)
            continue;
        sn_axes across = implied(s, node, sn_quat_load(s->stance[node].local.rotation),
                                 sn_quat_load(s->stance[other].local.rotation));
        const bool inferred = !stance_shows(s, node, across);
        if (inferred && flipped && !sums) {
            sums = SN_TAKE(s->arena, sn_quat, s->count);
            SN_TRY(sums ? sum_rotations(s, clip, sums, error) : sn_fail_memory(error));
        }
        if (inferred)
            across = infer(s, node, across, sums);
        /* Mirroring twice must change nothing, so a node in the middle has a true reflection. */
        if (other == node)
            across = (sn_axes){sn_quat_normalize((sn_quat){across.turn.v, 0}), -1};
        s->nodes[other].across = sn_axes_inverse(across);
        s->nodes[node].across = across;
        s->nodes[node].inferred = s->nodes[other].inferred = inferred;
    }
    return SINEW_OK;
}
