#include "control/root_motion.h"

#include "asset/path.h"
#include "base/error.h"
#include "control/library.h"

static sn_move repeat(sn_move move, double times) {
    sn_move total = {{0, 0, 0}, 0};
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
    return (sn_move){sn_turn(sn_sub(end.translation, start.translation), -start.yaw), end.yaw - start.yaw};
}

static sn_move move_over(const sn_root *root, const sn_stretch *stretch) {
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

void sn_move_blend_add(sn_move_blend *blend, const sn_root *root, const sn_clock *clock, double seconds, double share) {
    if (clock->state->host_pose)
        blend->cover[SN_HOST_COVER] += share;
    for (int i = 0; i < clock->state->leaf_count; i++) {
        const sn_leaf *leaf = &clock->state->leaves[i];
        const double weight = share * clock->mix.weights[leaf->branch];
        if (weight == 0)
            continue;
        const sn_root_path *path = sn_root_path_of(root, leaf->clip);
        const bool covers[2] = {sn_root_path_covers(path, SN_TRANSLATION), sn_root_path_covers(path, SN_ROTATION)};
        if (!covers[0] && !covers[1])
            continue;
        for (int channel = 0; channel < 2; channel++)
            blend->cover[channel] += covers[channel] ? weight : 0;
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
