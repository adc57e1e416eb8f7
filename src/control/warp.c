#include "control/warp.h"

#include "control/events.h"

/* A target that root motion has left this far behind is dropped, so that it stays a float. */
#define FARTHEST 1e30

/* Takes an event into account. Of those that it could bend towards now, the first to arrive counts. */
static void consider(sn_bend *bend, const sn_clock *active, const sn_stretch *now, const sinew_event_desc *event,
                     int warp) {
    const double length = sn_timed_length(now->leaf->clip);
    const bool backward = sn_stretch_backward(now, now->from.pass);
    const double early = event->time / length;
    const double late = sn_is_span(event) ? event->end_time / length : early;
    const double mark = backward ? 1 - early : late;
    const double start = !sn_is_span(event) ? 0 : backward ? 1 - late : early;
    const double phase = now->from.phase;
    const bool ahead = mark > fmax(phase, 0) + SN_EVENT_ROUNDING;
    const double wait = ahead && start <= phase ? 0 : sn_clock_time_to(active, bend->leaf, (ahead ? start : 1) - phase);
    if (!ahead || wait > SN_REACH) {
        if (mark > SN_EVENT_ROUNDING)
            bend->seconds = fmin(bend->seconds, wait);
    } else if (bend->warp < 0 || mark < bend->mark) {
        bend->warp = warp;
        bend->mark = mark;
    }
}

sn_bend sn_bend_find(const sn_layer *layer, const sn_clock *active) {
    const sinew_graph *graph = layer->machine->graph;
    const sn_warp *warps = sn_warps(layer->machine, layer->control);
    sn_bend bend = {-1, -1, 0, INFINITY};
    if (!active->state->has_events || !(active->pace > 0) || sn_slot_ended(active->slot))
        return bend;
    bend.leaf = active->mix.heaviest;
    for (int i = 0; bend.leaf >= 0 && i < graph->warp_names.count; i++) {
        if (!warps[i].set || (warps[i].begun && warps[i].begun != (uint32_t)layer->index + 1))
            continue;
        const sn_stretch now = sn_clock_stretch(active, bend.leaf, 0);
        const sinew_clip *clip = now.leaf->clip;
        const bool ended = !sn_playback_loops(now.playback) && now.from.pass >= sn_playback_passes(now.playback);
        for (int event = 0; !ended && event < clip->event_count; event++)
            if (strcmp(clip->events[event].name, graph->warps[i].event) == 0)
                consider(&bend, active, &now, &clip->events[event], i);
    }
    if (bend.warp >= 0) {
        const double phase = sn_clock_stretch(active, bend.leaf, 0).from.phase;
        bend.seconds = sn_clock_time_to(active, bend.leaf, bend.mark - phase);
    }
    bend.seconds = fmax(bend.seconds, SN_REACH / 2);
    return bend;
}

/* The clip's path is laid along the heading that the character would have without the bend. */
static sn_move unturned(const sn_warp *warp, sn_move move) {
    return (sn_move){sn_turn(move.translation, -warp->turned), move.yaw};
}

static sn_move miss_of(sn_move target, sn_move arrival) {
    return (sn_move){sn_sub(target.translation, arrival.translation), target.yaw - arrival.yaw};
}

sn_move sn_bend_piece(const sn_bend *bend, const sn_layer *layer, const sn_clock *active, sn_move passed, sn_move piece,
                      double seconds) {
    const sn_root *root = layer->machine->root;
    sn_warp *warp = &sn_warps(layer->machine, layer->control)[bend->warp];
    const double left = bend->seconds - seconds;
    const bool arrives = left <= SN_REACH;
    const sn_move target = sn_move_between(passed, sn_warp_target(warp));
    sn_stretch rest = sn_clock_stretch(active, bend->leaf, seconds);
    const sn_place next = rest.to;
    rest.to = (sn_place){rest.from.pass, bend->mark};
    sn_move before = miss_of(target, unturned(warp, sn_move_over(root, &rest)));
    rest.from = arrives ? rest.to : next;
    sn_move after = miss_of(target, unturned(warp, sn_move_then(piece, sn_move_over(root, &rest))));
    before.yaw = sn_angle_near(before.yaw, 0);
    after.yaw = sn_angle_near(after.yaw, before.yaw);

    /* What is still to make up: less of the old miss, and less of what the blend has added to it in mid piece. */
    const double of_growth = arrives ? 0 : left / (left + seconds / 2);
    const double of_before = arrives ? 0 : left / bend->seconds - of_growth;
    const sn_vec3 shift = sn_sub(sn_scale(after.translation, 1 - of_growth), sn_scale(before.translation, of_before));
    const unsigned declared = layer->machine->graph->warps[bend->warp].parts;
    const unsigned parts = declared ? declared : root->parts;
    const double turn = parts & SINEW_ROOT_YAW ? after.yaw * (1 - of_growth) - before.yaw * of_before : 0;
    sn_move bent = unturned(warp, piece);
    bent.translation =
        sn_add(bent.translation, (sn_vec3){parts & SINEW_ROOT_X ? shift.x : 0, parts & SINEW_ROOT_Y ? shift.y : 0,
                                           parts & SINEW_ROOT_Z ? shift.z : 0});
    bent.yaw += turn;
    warp->turned = sn_angle_near(warp->turned + turn, 0);
    warp->begun = (uint32_t)layer->index + 1;
    if (arrives)
        *warp = (sn_warp){0};
    return bent;
}

void sn_warps_abandon(const sn_layer *layer) {
    sn_warp *warps = sn_warps(layer->machine, layer->control);
    for (int i = 0; i < layer->machine->graph->warp_names.count; i++)
        if (warps[i].begun == (uint32_t)layer->index + 1)
            warps[i] = (sn_warp){0};
}

static bool within_range(const sn_warp *warp) {
    return fabs(warp->position[0]) + fabs(warp->position[1]) + fabs(warp->position[2]) + fabs(warp->yaw) +
               fabs(warp->turned) <=
           FARTHEST;
}

void sn_warp_aim(sn_warp *warp, sn_move target) {
    const sn_vec3 at = target.translation;
    *warp = (sn_warp){{at.x, at.y, at.z}, sn_angle_near(target.yaw, 0), warp->turned, true, warp->begun};
    if (!within_range(warp))
        *warp = (sn_warp){0};
}

void sn_warps_follow(const sn_machine *machine, sn_control *control, sn_move moved) {
    sn_warp *warps = sn_warps(machine, control);
    for (int i = 0; i < machine->graph->warp_names.count; i++)
        if (warps[i].set)
            sn_warp_aim(&warps[i], sn_move_between(moved, sn_warp_target(&warps[i])));
}

bool sn_warps_valid(const sn_machine *machine, const sn_control *control) {
    for (int i = 0; i < machine->graph->warp_names.count; i++)
        if (!within_range(&sn_warps(machine, control)[i]) ||
            sn_warps(machine, control)[i].begun > (uint32_t)machine->layer_count)
            return false;
    return true;
}
