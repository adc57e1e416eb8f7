#include "control/root_motion.h"

#include "asset/path.h"
#include "base/error.h"
#include "control/library.h"

static sn_vec3 turn(sn_vec3 a, double yaw) {
    const double sine = sin(yaw);
    const double cosine = cos(yaw);
    return (sn_vec3){a.x * cosine + a.z * sine, a.y, a.z * cosine - a.x * sine};
}

sn_move sn_move_then(sn_move first, sn_move second) {
    return (sn_move){sn_add(first.translation, turn(second.translation, first.yaw)), first.yaw + second.yaw};
}

static sn_move repeat(sn_move move, double times) {
    sn_move total = {{0, 0, 0}, 0};
    for (uint64_t left = (uint64_t)times; left; left /= 2) {
        if (left & 1)
            total = sn_move_then(total, move);
        move = sn_move_then(move, move);
    }
    return total;
}

/* The twist about model space's Y in a local rotation's change from rest, taken within half a turn of `near`. */
static double yaw_of(const sn_root_motion *root, const float *rotation, double near) {
    if (!(root->parts & SINEW_ROOT_YAW))
        return 0;
    const sn_quat change =
        sn_quat_multiply(sn_quat_load(rotation), sn_quat_inverse(sn_quat_load(root->rest->rotation)));
    const double yaw = 2 * atan2(sn_dot(change.v, root->yaw_axis), change.w);
    return near + remainder(yaw - near, 2 * SN_PI);
}

/* The frame in which the node, so placed and turned, stands where it does at rest on the chosen axes. */
static sn_move frame_of(const sn_root_motion *root, const float *translation, double yaw) {
    const sn_vec3 at_rest = sn_affine_point(root->to_model, sn_vec3_load(root->rest->translation));
    const sn_vec3 place = sn_sub(sn_affine_point(root->to_model, sn_vec3_load(translation)), turn(at_rest, yaw));
    return (sn_move){{root->parts & SINEW_ROOT_X ? place.x : 0, root->parts & SINEW_ROOT_Y ? place.y : 0,
                      root->parts & SINEW_ROOT_Z ? place.z : 0},
                     yaw};
}

static sn_move frame_at(const sn_root_motion *root, const sn_leaf *leaf, double cursor) {
    const sn_root_curves *curves = &root->curves[leaf->index];
    const double time = cursor * leaf->clip->duration;
    sinew_transform local = *root->rest;
    double yaw = 0;
    if (curves->tracks[SN_TRANSLATION].key_count)
        sn_track_sample(&curves->tracks[SN_TRANSLATION], time, local.translation);
    if (curves->tracks[SN_ROTATION].key_count) {
        sn_track_sample(&curves->tracks[SN_ROTATION], time, local.rotation);
        yaw = yaw_of(root, local.rotation, curves->yaws[sn_track_key(&curves->tracks[SN_ROTATION], time)]);
    }
    return frame_of(root, local.translation, yaw);
}

static sn_move move_within(const sn_root_motion *root, const sn_stretch *stretch, double pass, double from, double to) {
    const bool backward = sn_stretch_backward(stretch, pass);
    const sn_move start = frame_at(root, stretch->leaf, backward ? 1 - from : from);
    const sn_move end = frame_at(root, stretch->leaf, backward ? 1 - to : to);
    return (sn_move){turn(sn_sub(end.translation, start.translation), -start.yaw), end.yaw - start.yaw};
}

static sn_move move_over(const sn_root_motion *root, const sn_stretch *stretch) {
    const sn_place from = stretch->from;
    const sn_place to = stretch->to;
    if (from.pass == to.pass)
        return move_within(root, stretch, from.pass, from.phase, to.phase);
    /* Passes there and back cancel in pairs. */
    const double whole =
        sn_playback_turns(stretch->playback) ? fmod(to.pass - from.pass - 1, 2) : to.pass - from.pass - 1;
    sn_move move = move_within(root, stretch, from.pass, from.phase, 1);
    if (whole > 0)
        move = sn_move_then(move, repeat(move_within(root, stretch, from.pass + 1, 0, 1), whole));
    return sn_move_then(move, move_within(root, stretch, to.pass, 0, to.phase));
}

void sn_move_blend_add(sn_move_blend *blend, const sn_root_motion *root, const sn_clock *clock, double seconds,
                       double share) {
    for (int i = 0; i < clock->state->leaf_count; i++) {
        const sn_leaf *leaf = &clock->state->leaves[i];
        const sn_track *tracks = root->curves[leaf->index].tracks;
        const double weight = share * clock->mix.weights[leaf->branch];
        if (weight == 0 || !(tracks[SN_TRANSLATION].key_count || tracks[SN_ROTATION].key_count))
            continue;
        for (int channel = 0; channel < 2; channel++)
            blend->cover[channel] += tracks[channel].key_count ? weight : 0;
        const sn_stretch stretch = sn_clock_stretch(clock, i, seconds);
        const sn_move move = move_over(root, &stretch);
        blend->move.translation = sn_add(blend->move.translation, sn_scale(move.translation, weight));
        blend->move.yaw += move.yaw * weight;
    }
}

void sn_move_blend_cover(sn_move_blend *blend, const sn_move_blend *over) {
    sn_move *move = &blend->move;
    move->translation = sn_add(sn_scale(move->translation, 1 - over->cover[SN_TRANSLATION]), over->move.translation);
    move->yaw = move->yaw * (1 - over->cover[SN_ROTATION]) + over->move.yaw;
    for (int channel = 0; channel < 2; channel++)
        blend->cover[channel] += over->cover[channel] * (1 - blend->cover[channel]);
}

void sn_move_blend_hold(sn_move_blend *blend, const sn_layer *layer) {
    for (int i = 0; i < layer->state->count; i++) {
        sn_clock clock;
        sn_clock_open_slot(&clock, layer, i);
        clock.pace = clock.speed = 0;
        sn_move_blend_add(blend, layer->machine->root, &clock, 0,
                          sn_slot_share(layer->state, i, sn_fade_after(layer->state, 0)));
    }
    blend->move = (sn_move){{0, 0, 0}, 0};
}

void sn_root_motion_remove(const sn_root_motion *root, sinew_transform *local) {
    const sn_move frame = frame_of(root, local->translation, yaw_of(root, local->rotation, 0));
    const sn_vec3 place = sn_affine_point(root->to_model, sn_vec3_load(local->translation));
    sn_vec3_store(local->translation,
                  sn_affine_point(root->to_parent, turn(sn_sub(place, frame.translation), -frame.yaw)));
    const sn_quat undone = sn_quat_exp(sn_scale(root->yaw_axis, -frame.yaw));
    sn_quat_store(local->rotation, sn_quat_multiply(undone, sn_quat_load(local->rotation)));
}

static bool bind_curves(const sn_root_motion *root, const sinew_clip *clip, sn_root_curves *curves, sn_arena *arena) {
    sn_clip_track(clip, root->node, SN_TRANSLATION, &curves->tracks[SN_TRANSLATION]);
    const sn_track *turning = &curves->tracks[SN_ROTATION];
    if (!(root->parts & SINEW_ROOT_YAW) || !sn_clip_track(clip, root->node, SN_ROTATION, &curves->tracks[SN_ROTATION]))
        return true;
    double *yaws = SN_TAKE(arena, double, turning->key_count);
    for (int key = 0; yaws && key < turning->key_count; key++) {
        /* Going by the middle tells which way round a step of half a turn goes, and anchors the whole step. */
        const double time = sn_track_time(turning, key);
        const double next = sn_track_time(turning, SN_MIN(key + 1, turning->key_count - 1));
        float rotation[4];
        sn_track_read(turning, key, SN_KEY_VALUE, rotation);
        yaws[key] = yaw_of(root, rotation, key ? yaws[key - 1] : 0);
        sn_track_sample(turning, (time + next) / 2, rotation);
        yaws[key] = yaw_of(root, rotation, yaws[key]);
    }
    curves->yaws = yaws;
    return yaws != NULL;
}

sinew_status sn_root_motion_bind(const sn_root_motion **root, const sn_machine_desc *desc, sn_arena *arena,
                                 sinew_error *error) {
    sn_root_motion *made = SN_TAKE(arena, sn_root_motion, 1);
    sn_root_curves *curves = SN_TAKE(arena, sn_root_curves, desc->library->count);
    if (!made || !curves)
        return sn_fail_memory(error);
    SN_TRY(sn_path_require(desc->rig, desc->graph->root_node, desc->root_bone, &made->node, error));
    const sinew_node_desc *node = &desc->rig->nodes[made->node];
    made->parts = desc->graph->root_parts;
    made->rest = node->rest;
    made->curves = curves;
    sn_affine_identity(made->to_model);
    if (node->parent >= 0)
        memcpy(made->to_model, desc->rig->rest_pose.matrices + 12 * node->parent, sizeof made->to_model);
    if (!sn_affine_invert(made->to_parent, made->to_model))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is below a node whose scale is 0", node->name);
    /* As a product of two directions, the axis turns round in a mirror, just as a yaw does. */
    const sn_vec3 axis = sn_cross(sn_affine_column(made->to_parent, 2), sn_affine_column(made->to_parent, 0));
    made->yaw_axis = sn_length(axis) > 0 ? sn_scale(axis, 1 / sn_length(axis)) : (sn_vec3){0, 1, 0};
    for (int i = 0; i < desc->library->count; i++)
        if (!bind_curves(made, desc->library->clips[i], &curves[i], arena))
            return sn_fail_memory(error);
    *root = made;
    return SINEW_OK;
}
