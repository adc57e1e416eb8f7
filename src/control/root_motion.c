#include "control/root_motion.h"

#include "asset/path.h"
#include "base/error.h"
#include "control/library.h"
#include "control/slots.h"

static sn_move repeat(sn_move move, double times) {
    sn_move total = SN_STAY;
    for (uint64_t left = (uint64_t)times; left; left /= 2) {
        if (left & 1)
            total = sn_move_then(total, move);
        move = sn_move_then(move, move);
    }
    return total;
}

static sn_move frame_at(const sn_root *root, const sn_root_path *path, double time) {
    const sn_root_place place = sn_root_path_at(root, path, time);
    return sn_root_frame(root, place.translation, place.yaw);
}

static sn_move move_within(const sn_root *root, const sn_stretch *stretch, double pass, double from, double to) {
    const sinew_clip *clip = stretch->leaf->clip;
    const sn_root_path *path = sn_root_path_of(root, clip);
    const bool backward = sn_stretch_backward(stretch, pass);
    const sn_move start = frame_at(root, path, (backward ? 1 - from : from) * clip->duration);
    const sn_move end = frame_at(root, path, (backward ? 1 - to : to) * clip->duration);
    return sn_move_between(start, end);
}

sn_move sn_move_over(const sn_root *root, const sn_stretch *stretch) {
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

/* Adds a clip's cover, and returns whether it has any motion to add. */
static bool add_cover(sn_move_blend *blend, const sn_root *root, const sn_root_path *path, double weight) {
    for (int channel = 0; channel < 2; channel++)
        blend->cover[channel] += sn_root_path_covers(path, channel) ? weight : 0;
    return sn_root_path_travel(root, path);
}

static void add_chord(sn_move *sum, sn_move chord, double weight) {
    sum->translation = sn_add(sum->translation, sn_scale(chord.translation, weight));
    sum->yaw += chord.yaw * weight;
}

void sn_move_blend_add(sn_move_blend *blend, const sn_root *root, const sn_clock *clock, double seconds, double share) {
    if (clock->state->host_pose)
        blend->cover[SN_HOST_COVER] += share;
    for (int i = 0; i < clock->state->leaf_count; i++) {
        const sn_leaf *leaf = &clock->state->leaves[i];
        const double weight = share * clock->mix.weights[leaf->branch];
        if (weight == 0 || !add_cover(blend, root, sn_root_path_of(root, leaf->clip), weight) || seconds == 0)
            continue;
        const sn_stretch stretch = sn_clock_stretch(clock, i, seconds);
        add_chord(&blend->chord, sn_chord_of(sn_move_over(root, &stretch)), weight);
    }
}

/* It is taken in parts, through each of which its weight is linear. */
static sn_move_blend shot_motion(const sn_layer *layer, const sn_shot *shot, double start, double end) {
    const sn_root *root = layer->machine->root;
    const sn_bound_state *state = sn_slot_state(layer, &shot->slot);
    const sn_root_path *path = sn_root_path_of(root, state->leaves->clip);
    const double pace = layer->state->paused ? 0 : shot->slot.rate / state->lengths[0];
    const double first = shot->slot.passes + shot->slot.phase + pace * start;
    const double last = first + pace * (end - start);
    sn_move_blend motion = SN_NO_MOVE;
    if (last == first) {
        add_cover(&motion, root, path, first < shot->until ? sn_shot_weight_at(shot, first) : 0);
        return motion;
    }
    double corners[3];
    sn_shot_corners(shot, corners);
    sn_stretch part = {state->leaves, .to = {0, first}, .playback = shot->slot.playback};
    sn_move move = SN_STAY;
    for (int i = 0; i < 3; i++) {
        part.from = part.to;
        part.to.phase = sn_clamp(corners[i], part.from.phase, last);
        const double length = part.to.phase - part.from.phase;
        const double weight = sn_shot_weight_at(shot, part.from.phase + length / 2);
        sn_move chord = SN_STAY;
        if (length > 0 && add_cover(&motion, root, path, weight * length / (last - first)))
            add_chord(&chord, sn_chord_of(sn_move_over(root, &part)), weight);
        move = sn_move_then(move, sn_move_of(chord));
    }
    motion.chord = sn_chord_of(move);
    return motion;
}

void sn_move_blend_shots(sn_move_blend *blend, const sn_layer *layer, double start, double end) {
    for (int i = 0; i < layer->state->shot_count; i++) {
        const sn_move_blend over = shot_motion(layer, &layer->state->shots[i], start, end);
        blend->chord.translation = sn_scale(blend->chord.translation, 1 - over.cover[SN_TRANSLATION]);
        blend->chord.yaw *= 1 - over.cover[SN_ROTATION];
        add_chord(&blend->chord, over.chord, 1);
        for (int channel = 0; channel < 2; channel++)
            blend->cover[channel] += over.cover[channel] * (1 - blend->cover[channel]);
    }
}

static double share_now(const sn_layer *layer, int slot) {
    return sn_slot_share(layer->state, slot, sn_fade_after(layer->state, 0));
}

void sn_move_blend_hold(sn_move_blend *blend, const sn_layer *layer) {
    for (int i = 0; i < layer->state->count; i++) {
        sn_clock clock;
        sn_clock_open_slot(&clock, layer, i);
        sn_move_blend_add(blend, layer->machine->root, &clock, 0, share_now(layer, i));
    }
}

static void add_momentum(sn_move_blend *blend, const sn_layer *layer, double seconds, double share) {
    const sn_momentum *momentum = sn_state_at(layer->control, layer->bound->momentum_offset);
    add_chord(&blend->chord, (sn_move){sn_vec3_load(momentum->velocity), momentum->turning}, seconds);
    for (int channel = 0; channel < 2; channel++)
        blend->cover[channel] = sn_clamp(blend->cover[channel] + momentum->cover[channel] * share, 0, 1);
}

void sn_move_blend_momentum(sn_move_blend *blend, const sn_layer *layer, double seconds) {
    const sn_inertia_clock *clock = sn_layer_inertia(layer);
    const double within = fmin(seconds, clock->time - clock->elapsed);
    if (within <= 0)
        return;
    /* It dies away along a cubic, for which Simpson's rule is exact. */
    double mean = 1;
    for (int i = 0; i < 3; i++)
        mean -= sn_ease(SINEW_EASING_IN_OUT, (clock->elapsed + within * i / 2) / clock->time) * (i == 1 ? 4 : 1) / 6;
    add_momentum(blend, layer, mean * within, mean * within / seconds);
}

/* Measured over the next moment, or for a clip that is just ending, over the last. */
static void add_velocity(sn_move_blend *blend, const sn_root *root, const sn_clock *clock, double share) {
    const double probe = fmin(1e-3, 0.1 / clock->pace);
    sn_move_blend_add(blend, root, clock, 0, share);
    for (int i = 0; i < clock->state->leaf_count; i++) {
        const sn_leaf *leaf = &clock->state->leaves[i];
        if (sn_root_path_steps(sn_root_path_of(root, leaf->clip)))
            continue;
        sn_stretch stretch = sn_clock_stretch(clock, i, probe);
        const double last = sn_playback_passes(stretch.playback) - 1.0;
        if (!sn_playback_loops(stretch.playback) && stretch.to.pass > last &&
            (stretch.from.pass <= last || clock->slot->flags & SN_AT_END)) {
            stretch.from = (sn_place){last, 1 - clock->pace * probe};
            stretch.to = (sn_place){last, 1};
        }
        add_chord(&blend->chord, sn_chord_of(sn_move_over(root, &stretch)),
                  share * clock->mix.weights[leaf->branch] / probe);
    }
}

static float bounded(double speed) {
    return (float)sn_clamp(speed, -SN_FASTEST, SN_FASTEST);
}

sn_momentum sn_layer_velocity(const sn_layer *layer) {
    sn_move_blend sum = SN_NO_MOVE;
    for (int i = 0; i < layer->state->count; i++) {
        sn_clock clock;
        sn_clock_open_slot(&clock, layer, i);
        add_velocity(&sum, layer->machine->root, &clock, share_now(layer, i));
    }
    const sn_inertia_clock *clock = sn_layer_inertia(layer);
    const double left = clock->time > 0 ? 1 - sn_ease(SINEW_EASING_IN_OUT, clock->elapsed / clock->time) : 0;
    add_momentum(&sum, layer, left, left);
    const sn_vec3 velocity = sum.chord.translation;
    return (sn_momentum){{bounded(velocity.x), bounded(velocity.y), bounded(velocity.z)},
                         bounded(sum.chord.yaw),
                         {(float)sum.cover[0], (float)sum.cover[1]}};
}

sinew_status sn_root_motion_prepare(const sn_root *root, sn_bound_state *state, sinew_error *error) {
    for (int i = 0; i < state->leaf_count; i++) {
        SN_TRY(sn_root_path_prepare(root, state->leaves[i].clip, error));
        state->travel |= (uint8_t)sn_root_path_travel(root, sn_root_path_of(root, state->leaves[i].clip));
    }
    return SINEW_OK;
}

sinew_status sn_root_motion_bind(const sn_root **root, const sn_machine_desc *desc, sn_arena *arena,
                                 sinew_error *error) {
    sn_root *made = SN_TAKE(arena, sn_root, 1);
    if (!made)
        return sn_fail_memory(error);
    int node;
    SN_TRY(sn_path_require(desc->rig, desc->graph->root_node, desc->root_bone, &node, error));
    SN_TRY(sn_root_make(made, desc->rig, node, desc->graph->root_parts, error));
    const sn_root *earlier = desc->earlier_root;
    const bool prepared = earlier && earlier->node == node && earlier->parts == made->parts;
    for (int i = 0; !prepared && i < desc->library->count; i++)
        SN_TRY(sn_root_path_prepare(made, desc->library->clips[i], error));
    *root = made;
    return SINEW_OK;
}
