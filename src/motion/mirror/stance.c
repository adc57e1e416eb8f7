/* The rest pose and the bind pose, as stances. */
#include "motion/mirror/symmetry.h"

#include "base/rest.h"

typedef float matrix[12];

sn_axes sn_scale_axes(const float scale[3]) {
    double volume = 1;
    for (int k = 0; k < 3; k++)
        volume *= scale[k] != 0 ? scale[k] : 1;
    /* Without the sign of the whole, two axes are flipped or none, which is a half turn about the third. */
    const bool x = (scale[0] < 0) != (volume < 0);
    const bool y = (scale[1] < 0) != (volume < 0);
    const bool z = (scale[2] < 0) != (volume < 0);
    return (sn_axes){{{y && z, x && z, x && y}, !x && !y && !z}, cbrt(volume)};
}

static sn_stance_node *begin(const sn_symmetry *s) {
    sn_stance_node *stance = SN_TAKE(s->arena, sn_stance_node, s->count + 1);
    if (!stance)
        return NULL;
    *stance++ = (sn_stance_node){.local = SINEW_TRANSFORM_IDENTITY, .axes = {SN_NO_TURN, 1}};
    for (int node = 0; node < s->count; node++)
        stance[node].local = *sinew_rig_node(s->rig, node)->rest;
    return stance;
}

/* Works the rest of a stance out from its local transforms. */
static const sn_stance_node *finish(const sn_symmetry *s, sn_stance_node *stance) {
    matrix *worlds = SN_TAKE(s->arena, matrix, s->count + 1);
    double *counts = SN_TAKE(s->arena, double, s->count + 1);
    if (!stance || !worlds || !counts)
        return NULL;
    sn_affine_identity(worlds[0]);
    for (int i = 0; i < s->count; i++) {
        const int node = s->order[i];
        const int parent = s->nodes[node].parent;
        sn_stance_node *own = &stance[node];
        sn_affine_from_transform(worlds[node + 1], &own->local);
        sn_affine_multiply(worlds[node + 1], worlds[parent + 1], worlds[node + 1]);
        own->place = own->centre = sn_affine_column(worlds[node + 1], 3);
        own->axes = sn_axes_multiply(stance[parent].axes, (sn_axes){sn_quat_load(own->local.rotation), 1});
        own->axes = sn_axes_multiply(own->axes, sn_scale_axes(own->local.scale));
    }
    for (int i = s->count - 1; i >= 0; i--) {
        const int node = s->order[i];
        const int parent = s->nodes[node].parent;
        stance[parent].centre = sn_add(stance[parent].centre, stance[node].centre);
        counts[parent + 1] += ++counts[node + 1];
        stance[node].centre = sn_scale(stance[node].centre, 1 / counts[node + 1]);
    }
    return stance;
}

const sn_stance_node *sn_rest_stance(const sn_symmetry *s) {
    return finish(s, begin(s));
}

typedef struct binding {
    const sn_symmetry *s;
    sn_stance_node *stance;
    matrix *worlds; /* by node */
    int *ranks;     /* by node: its place in `order` */
} binding;

static const float *rest_world(const sn_symmetry *s, int node) {
    return sinew_rig_rest_pose(s->rig)->matrices + 12 * (size_t)node;
}

/*
 * Inverse binds start from a space of the exporter's choice: the model's, or that of a node above the skin. `space`
 * comes in as the one that puts the top joint at rest, and is replaced by the nearest of those, if any is near.
 */
static void find_bind_space(const sn_symmetry *s, int top, float *space) {
    const sinew_transform wanted = sn_affine_to_transform(space);
    matrix identity;
    sn_affine_identity(identity);
    double best = cos(SN_PI / 6); /* of half the angle */
    for (int node = top; node >= 0;) {
        node = s->nodes[node].parent;
        const float *candidate = node < 0 ? identity : rest_world(s, node);
        const sinew_transform has = sn_affine_to_transform(candidate);
        const double likeness = fabs(sn_quat_dot(sn_quat_load(has.rotation), sn_quat_load(wanted.rotation)));
        if (likeness > best + 1e-6 && fabsf(has.scale[0] / wanted.scale[0] - 1) < 0.1F) {
            best = likeness;
            memcpy(space, candidate, sizeof(matrix));
        }
    }
}

/* Skins may each have a space of their own, so a later one is joined on at a joint that is placed already. */
static void place_skin(const binding *b, const sinew_skin_desc *skin, bool as_at_rest) {
    int anchor = -1;
    for (int joint = 0, best = 2 * b->s->count; joint < skin->joint_count; joint++) {
        const int rank = b->ranks[skin->nodes[joint]] + (b->stance[skin->nodes[joint]].bound ? 0 : b->s->count);
        anchor = rank < best ? joint : anchor;
        best = SN_MIN(best, rank);
    }
    if (anchor < 0)
        return;
    const int top = skin->nodes[anchor];
    matrix space;
    sn_affine_multiply(space, b->stance[top].bound ? b->worlds[top] : rest_world(b->s, top),
                       skin->inverse_binds + 12 * (size_t)anchor);
    if (!as_at_rest && !b->stance[top].bound)
        find_bind_space(b->s, top, space);
    for (int joint = 0; joint < skin->joint_count; joint++) {
        const int node = skin->nodes[joint];
        if (b->stance[node].bound || !sn_affine_invert(b->worlds[node], skin->inverse_binds + 12 * (size_t)joint))
            continue;
        sn_affine_multiply(b->worlds[node], space, b->worlds[node]);
        b->stance[node].bound = true;
    }
}

/* Takes over what differs from rest by more than rounding. False if the joint is bound in the other handedness. */
static bool take_local(sinew_transform *rest, const float *local, double length) {
    sinew_transform bound = sn_affine_to_transform(local);
    const sn_axes signs = sn_scale_axes(rest->scale);
    if (!(bound.scale[0] * signs.scale > 0) || !isfinite(sn_length(sn_vec3_load(bound.translation))))
        return false;
    const sn_quat turn = sn_quat_multiply(sn_quat_load(bound.rotation), sn_scale_axes(bound.scale).turn);
    sn_quat_store(bound.rotation, sn_quat_multiply(turn, sn_quat_inverse(signs.turn)));
    for (int k = 0; k < 3; k++)
        bound.scale[k] = rest->scale[k] < 0 ? -fabsf(bound.scale[k]) : fabsf(bound.scale[k]);
    if (!sn_key_is_near(bound.translation, rest->translation, false, (sn_noise){(float)(1e-5 * length), false}))
        memcpy(rest->translation, bound.translation, sizeof bound.translation);
    if (!sn_key_is_near(bound.rotation, rest->rotation, true, (sn_noise){1e-5F, false}))
        memcpy(rest->rotation, bound.rotation, sizeof bound.rotation);
    if (!sn_key_is_near(bound.scale, rest->scale, false, (sn_noise){1e-4F, true}))
        memcpy(rest->scale, bound.scale, sizeof bound.scale);
    return true;
}

/* False if the bones are not about as long as at rest, as in a skin without inverse binds. */
static bool find_locals(const binding *b) {
    const sn_symmetry *s = b->s;
    double lengths[2] = {0, 0};
    for (int i = 0; i < s->count; i++) {
        const int node = s->order[i];
        const int parent = s->nodes[node].parent;
        sn_stance_node *own = &b->stance[node];
        matrix local;
        if (own->bound && sn_affine_invert(local, b->worlds[parent])) {
            const double unit = sn_length(sn_affine_column(local, 0));
            sn_affine_multiply(local, local, b->worlds[node]);
            if (b->stance[parent].bound) {
                lengths[0] += sn_length(sn_vec3_load(own->local.translation)) / unit;
                lengths[1] += sn_length(sn_affine_column(local, 3)) / unit;
            }
            own->bound = take_local(&own->local, local, s->size * unit);
        }
        if (!own->bound) {
            sn_affine_from_transform(local, &own->local);
            sn_affine_multiply(b->worlds[node], b->worlds[parent], local);
        }
    }
    return lengths[1] >= lengths[0] / 2 && lengths[1] <= lengths[0] * 2;
}

const sn_stance_node *sn_bind_stance(const sn_symmetry *s, bool as_at_rest) {
    const sinew_model *model = s->options.model;
    if (!sinew_model_skin_count(model))
        return NULL;
    binding b = {s, begin(s), SN_TAKE(s->arena, matrix, s->count + 1), SN_TAKE(s->arena, int, s->count)};
    if (!b.stance || !b.worlds || !b.ranks)
        return NULL;
    sn_affine_identity(*b.worlds++);
    for (int i = 0; i < s->count; i++)
        b.ranks[s->order[i]] = i;
    const sinew_skin_desc *largest = sinew_skin_data(sinew_model_skin(model, 0));
    for (int i = 1; i < sinew_model_skin_count(model); i++)
        if (sinew_skin_data(sinew_model_skin(model, i))->joint_count > largest->joint_count)
            largest = sinew_skin_data(sinew_model_skin(model, i));
    place_skin(&b, largest, as_at_rest);
    for (int i = 0; i < sinew_model_skin_count(model); i++)
        place_skin(&b, sinew_skin_data(sinew_model_skin(model, i)), as_at_rest);
    return find_locals(&b) ? finish(s, b.stance) : NULL;
}
