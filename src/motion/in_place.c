/*
 * Takes root motion out of a clip's curves. Taking travel out is affine, so keys and tangents map one to one. Taking a
 * yaw out is not, and a curve that it changes is fitted with linear keys.
 */
#include "motion/root.h"

#include <float.h>

/* In radians, or as a part of a translation's length. */
#define TOLERANCE 5e-5

enum {
    MOST_HALVINGS = 12 /* of one segment */
};

static void remove_travel(const sn_draft_root *root, sn_draft *draft) {
    const sinew_curve_desc *curve = &root->curves[SINEW_CHANNEL_TRANSLATION];
    sn_keys keys;
    if (!sn_keys_begin(&keys, curve, curve->interpolation, (size_t)curve->key_count, &draft->arena))
        return;
    for (int key = 0; key < curve->key_count; key++) {
        float *value = sn_keys_copy(&keys, curve->times[key], curve, key);
        sn_draft_root_remove(root, 0, value);
        for (int offset = -3; sn_curve_is_cubic(curve) && offset <= 3; offset += 6) {
            const sn_vec3 velocity = sn_affine_direction(root->to_model, sn_vec3_load(value + offset));
            const sn_vec3 left = sn_draft_root_pick(root, (sn_vec3){0, 0, 0}, velocity);
            sn_vec3_store(value + offset, sn_affine_direction(root->to_parent, left));
        }
    }
    sn_draft_root_replace(root, draft, &keys.curve);
}

/* It runs twice: once to count the keys, and once to write them. */
typedef struct fit {
    const sn_draft_root *root;
    bool rotation; /* the channel, or else the translation */
    bool stepped;
    sn_keys *keys; /* NULL while counting */
    int count;
} fit;

typedef struct point {
    float time;
    float value[4];
    double tolerance;
} point;

static point point_at(const fit *f, float time, sn_side side) {
    point p = {.time = time, .tolerance = TOLERANCE};
    const double yaw = sn_draft_root_yaw(f->root, time, side, p.value);
    if (f->rotation)
        return p;
    p.value[3] = 0;
    sn_curve_sample(&f->root->curves[SINEW_CHANNEL_TRANSLATION], time, side, p.value);
    const double length = sn_length(sn_vec3_load(p.value));
    sn_draft_root_remove(f->root, yaw, p.value);
    /* After hundreds of turns, the yaw's own rounding is more than the tolerance. */
    p.tolerance = fmax(TOLERANCE, 2 * FLT_EPSILON * fabs(yaw)) * fmax(length, sn_length(sn_vec3_load(p.value)));
    return p;
}

static void add_point(fit *f, const point *p) {
    if (f->keys)
        memcpy(sn_keys_add(f->keys, p->time), p->value, f->keys->width * sizeof(float));
    f->count++;
}

/* How far `p` is from the segment between two keys. */
static double miss(const fit *f, const point *from, const point *to, const point *p) {
    const double t = ((double)p->time - from->time) / ((double)to->time - from->time);
    if (!f->rotation)
        return sn_length(
            sn_sub(sn_lerp(sn_vec3_load(from->value), sn_vec3_load(to->value), t), sn_vec3_load(p->value)));
    const sn_quat between = sn_quat_slerp(sn_quat_load(from->value), sn_quat_load(to->value), t);
    return sn_length(sn_quat_log(sn_quat_multiply(sn_quat_inverse(between), sn_quat_load(p->value))));
}

/* Adds the keys that are needed between two. The middle alone would not show an S. */
static void add_between(fit *f, const point *from, const point *to, int halvings) {
    point inside[3];
    bool fits = true;
    for (int i = 0; i < SN_COUNT_OF(inside); i++) {
        inside[i] = point_at(f, from->time + (to->time - from->time) * (float)(i + 1) / 4, SN_AFTER);
        if (inside[i].time > from->time && inside[i].time < to->time)
            fits = fits && miss(f, from, to, &inside[i]) <= fmax(from->tolerance, to->tolerance);
    }
    const point *middle = &inside[1];
    if (fits || halvings == MOST_HALVINGS || middle->time <= from->time || middle->time >= to->time)
        return;
    add_between(f, from, middle, halvings + 1);
    add_point(f, middle);
    add_between(f, middle, to, halvings + 1);
}

/* The first key after a time, among the curves that the fitted one depends on, or else infinity. */
static float next_time(const fit *f, float time) {
    float next = INFINITY;
    for (int channel = f->rotation; channel <= SINEW_CHANNEL_ROTATION; channel++) {
        const sinew_curve_desc *curve = &f->root->curves[channel];
        const int key = sn_curve_segment(curve, time, SN_AFTER) + 1;
        if (key < curve->key_count)
            next = fminf(next, curve->times[key]);
    }
    return next;
}

static bool differ(const point *a, const point *b) {
    for (int k = 0; k < SN_COUNT_OF(a->value); k++)
        if (a->value[k] != b->value[k])
            return true;
    return false;
}

static void add_all(fit *f) {
    f->count = 0;
    point last = {0};
    for (float time = next_time(f, -INFINITY); isfinite(time) && f->count <= SN_MOST_KEYS;) {
        const point before = point_at(f, time, SN_BEFORE);
        if (f->count && !f->stepped)
            add_between(f, &last, &before, 0);
        last = point_at(f, time, SN_AFTER);
        if (differ(&before, &last) && !(f->count && f->stepped))
            add_point(f, &before);
        add_point(f, &last);
        time = next_time(f, time);
    }
}

static sinew_status remove_yaw(const sn_draft_root *root, sinew_channel channel, sn_draft *draft, sinew_error *error) {
    const sinew_curve_desc *curve = &root->curves[channel];
    fit f = {.root = root,
             .rotation = channel == SINEW_CHANNEL_ROTATION,
             .stepped = sn_curve_is_step(curve) && sn_curve_is_step(&root->curves[SINEW_CHANNEL_ROTATION])};
    add_all(&f);
    if (f.count > SN_MOST_KEYS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "without its yaw, the root needs more than the %d keys of one curve",
                       SN_MOST_KEYS);
    sn_keys keys;
    if (!sn_keys_begin(&keys, curve, f.stepped ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_LINEAR, (size_t)f.count,
                       &draft->arena))
        return sn_fail_memory(error);
    f.keys = &keys;
    add_all(&f);
    sn_draft_root_replace(root, draft, &keys.curve);
    return SINEW_OK;
}

static sinew_status play_in_place(sn_draft *draft, const char *node, unsigned parts, sinew_error *error) {
    sn_draft_root root;
    SN_TRY(sn_draft_root_find(&root, draft, node, parts, error));
    if (parts & SINEW_ROOT_YAW)
        SN_TRY(remove_yaw(&root, SINEW_CHANNEL_ROTATION, draft, error));
    /* A yaw turns the travel that stays on the ground, if any does. */
    if (parts & SINEW_ROOT_YAW && !(parts & SINEW_ROOT_X && parts & SINEW_ROOT_Z))
        return remove_yaw(&root, SINEW_CHANNEL_TRANSLATION, draft, error);
    remove_travel(&root, draft);
    return SINEW_OK;
}

sinew_status sinew_clip_in_place(const sinew_clip *clip, const char *node, unsigned parts, sinew_clip **result,
                                 sinew_error *error) {
    if (!node)
        return sn_fail_null(error, "node");
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    return sn_draft_close(&draft, play_in_place(&draft, node, parts, error), result, error);
}
