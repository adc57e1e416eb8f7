/* Closes a loop: each curve gains what it lacks at its end, eased in so that its speed at either end stays the same. */
#include "motion/root.h"

enum {
    EASE_PIECES = 16 /* a curve with few keys gets more, to follow the ease with at least this many segments */
};

/* When the change is made. Both are times that a key can have. */
typedef struct window {
    float start, end;
} window;

/* Adds keys after `from` and before `to`, which are in one segment. */
static void split_segment(sn_keys *keys, const sinew_curve_desc *curve, window w, float from, float to) {
    const int pieces = (int)ceil(((double)to - from) / ((double)w.end - w.start) * EASE_PIECES * (1 - 1e-4));
    for (int i = 1; i < pieces; i++) {
        const float time = (float)(from + ((double)to - from) * i / pieces);
        if (time > keys->times[keys->curve.key_count - 1] && time < to)
            sn_keys_split(keys, time, curve, time);
    }
}

/* Copies a curve without changing its shape, with keys at both ends of the window and close together within it. */
static bool refine(sn_keys *keys, const sinew_curve_desc *curve, window w, sn_arena *arena) {
    if (!sn_keys_begin(keys, curve, curve->interpolation, (size_t)curve->key_count + EASE_PIECES + 2, arena))
        return false;
    float last = -1;
    for (int key = 0; key < curve->key_count || last < w.end; key++) {
        const float time = key < curve->key_count ? curve->times[key] : w.end;
        if (last < w.start && w.start < time)
            sn_keys_split(keys, w.start, curve, w.start);
        if (time > w.start)
            split_segment(keys, curve, w, fmaxf(last, w.start), time);
        last = time;
        if (key == curve->key_count) {
            sn_keys_split(keys, time, curve, time);
            break;
        }
        float *value = sn_keys_copy(keys, time, curve, key);
        /* A cubic is flat outside its keys, and the tangents that lead there now count. */
        if (sn_curve_is_cubic(curve) && key == 0)
            memset(value - keys->width, 0, keys->width * sizeof *value);
        if (sn_curve_is_cubic(curve) && key + 1 == curve->key_count)
            memset(value + keys->width, 0, keys->width * sizeof *value);
    }
    return true;
}

/* How much of the change has been made at a time, and how much more is made each second. */
typedef struct ease {
    double part, rate;
} ease;

static ease ease_at(window w, double time) {
    const double span = (double)w.end - w.start;
    const double t = sn_clamp((time - w.start) / span, 0, 1);
    return (ease){t * t * (3 - 2 * t), 6 * t * (1 - t) / span};
}

/* `turn` is the whole change, in the parent's space, as an axis times an angle. */
static void turn_key(float *value, bool cubic, sn_vec3 turn, ease e) {
    const sn_quat change = sn_quat_exp(sn_scale(turn, e.part));
    const sn_quat turned = sn_quat_multiply(change, sn_quat_load(value));
    sn_quat_store(value, turned);
    const sn_quat spin = sn_quat_multiply((sn_quat){sn_scale(turn, e.rate / 2), 0}, turned);
    for (int offset = -4; cubic && offset <= 4; offset += 8) {
        const sn_quat own = sn_quat_multiply(change, sn_quat_load(value + offset));
        sn_quat_store(value + offset, (sn_quat){sn_add(own.v, spin.v), own.w + spin.w});
    }
}

static void shift_key(float *value, size_t width, bool cubic, const float *from, const float *to, ease e) {
    for (size_t k = 0; k < width; k++) {
        const double gap = (double)to[k] - from[k];
        value[k] = (float)(value[k] + gap * e.part);
        if (cubic) {
            (value - width)[k] += (float)(gap * e.rate);
            (value + width)[k] += (float)(gap * e.rate);
        }
    }
}

/* Makes a curve arrive at `target`. */
static void ease_to(sinew_curve_desc *curve, window w, const float *target, sn_arena *arena) {
    float *end = SN_TAKE(arena, float, sn_curve_width(curve));
    sn_keys keys;
    if (!end || !refine(&keys, curve, w, arena))
        return;
    sn_curve_sample(curve, w.end, SN_BEFORE, end);
    const bool cubic = sn_curve_is_cubic(curve);
    const bool rotation = curve->channel == SINEW_CHANNEL_ROTATION;
    sn_vec3 turn = {0, 0, 0};
    if (rotation)
        turn = sn_quat_log(sn_quat_multiply(sn_quat_load(target), sn_quat_inverse(sn_quat_load(end))));
    /* A jump at the very end would open the loop again, so the first key there is the last. */
    const int last = sn_curve_segment(&keys.curve, w.end, SN_BEFORE) + 1;
    for (int key = sn_curve_segment(&keys.curve, w.start, SN_AFTER) + 1; key <= last; key++) {
        float *value = keys.values + (size_t)key * keys.stride + (cubic ? keys.width : 0);
        if (rotation)
            turn_key(value, cubic, turn, ease_at(w, keys.times[key]));
        else if (key < last)
            shift_key(value, keys.width, cubic, end, target, ease_at(w, keys.times[key]));
        else
            memcpy(value, target, keys.width * sizeof *value);
    }
    *curve = keys.curve;
    curve->key_count = last + 1;
    curve->value_count = (size_t)curve->key_count * keys.stride;
}

/* Steps need no easing: the seam is one more. */
static void step_to(sinew_curve_desc *curve, window w, const float *target, sn_arena *arena) {
    const int kept = SN_MAX(sn_curve_segment(curve, w.end, SN_BEFORE) + 1, 1);
    sn_keys keys;
    if (!sn_keys_begin(&keys, curve, curve->interpolation, (size_t)kept + 1, arena))
        return;
    for (int key = 0; key < kept; key++)
        sn_keys_copy(&keys, curve->times[key], curve, key);
    memcpy(sn_keys_add(&keys, w.end), target, keys.width * sizeof *target);
    *curve = keys.curve;
}

static void close_curve(sinew_curve_desc *curve, window w, sn_arena *arena) {
    float *first = SN_TAKE(arena, float, sn_curve_width(curve));
    if (!first || curve->key_count == 1)
        return;
    sn_curve_sample(curve, 0, SN_AFTER, first);
    (sn_curve_is_step(curve) ? step_to : ease_to)(curve, w, first, arena);
}

/* The root's first pose, carried to where its travel ends. */
static sinew_transform root_target(const sn_draft_root *root, window w) {
    sinew_transform target = *root->rest;
    const double first_yaw = sn_draft_root_yaw(root, 0, SN_AFTER, target.rotation);
    sn_curve_sample(&root->curves[SINEW_CHANNEL_TRANSLATION], 0, SN_AFTER, target.translation);
    sn_draft_root_remove(root, first_yaw, target.translation);

    sinew_transform end;
    float end_without_yaw[4];
    const double last_yaw = sn_draft_root_yaw(root, w.end, SN_AFTER, end_without_yaw);
    sn_curve_sample(&root->curves[SINEW_CHANNEL_TRANSLATION], w.end, SN_AFTER, end.translation);
    sn_curve_sample(&root->curves[SINEW_CHANNEL_ROTATION], w.end, SN_AFTER, end.rotation);

    const sn_vec3 carried =
        sn_rotate_about_y(sn_affine_point(root->to_model, sn_vec3_load(target.translation)), last_yaw);
    const sn_vec3 reached = sn_affine_point(root->to_model, sn_vec3_load(end.translation));
    sn_vec3_store(target.translation, sn_affine_point(root->to_parent, sn_draft_root_pick(root, reached, carried)));
    const sn_quat turn = sn_quat_multiply(sn_quat_load(end.rotation), sn_quat_inverse(sn_quat_load(end_without_yaw)));
    sn_quat_store(target.rotation, sn_quat_normalize(sn_quat_multiply(turn, sn_quat_load(target.rotation))));
    return target;
}

static void close_root(const sn_draft_root *root, window w, sn_draft *draft) {
    const sinew_transform target = root_target(root, w);
    for (int channel = 0; channel < SN_COUNT_OF(root->curves); channel++) {
        sinew_curve_desc curve = root->curves[channel];
        /* Even a root that stands still may have to move, to follow its yaw round the origin. */
        if (curve.key_count == 1 && sn_curve_is_step(&curve))
            curve.interpolation = SINEW_INTERPOLATION_LINEAR;
        (sn_curve_is_step(&curve) ? step_to : ease_to)(
            &curve, w, channel == SINEW_CHANNEL_ROTATION ? target.rotation : target.translation, &draft->arena);
        sn_draft_root_replace(root, draft, &curve);
    }
}

static sinew_status close_loop(sn_draft *draft, const sinew_loop_options *options, sinew_error *error) {
    SN_TRY(sn_check_not_negative("seconds", options->seconds, error));
    if (options->root_parts && !options->root_node)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the root's parts are given, but not its node");
    sn_draft_root root;
    const unsigned parts = options->root_parts ? options->root_parts : SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW;
    if (options->root_node)
        SN_TRY(sn_draft_root_find(&root, draft, options->root_node, parts, error));
    window w = {.end = (float)draft->duration};
    if (w.end == 0)
        return SINEW_OK;
    if (options->seconds > 0)
        w.start = fminf((float)fmax(draft->duration - options->seconds, 0), nextafterf(w.end, 0));
    for (int i = 0; i < draft->curve_count; i++)
        close_curve(&draft->curves[i], w, &draft->arena);
    if (options->root_node)
        close_root(&root, w, draft);
    return SINEW_OK;
}

sinew_status sinew_clip_close_loop(const sinew_clip *clip, const sinew_loop_options *options, sinew_clip **result,
                                   sinew_error *error) {
    sinew_loop_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    return sn_draft_close(&draft, close_loop(&draft, &given, error), result, error);
}
