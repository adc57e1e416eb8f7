#include "control/tick.h"

#include "control/events.h"
#include "control/root_motion.h"

double sn_layer_quiet_phase(const sn_machine *machine, const sn_control *control, int index) {
    const sn_layer layer = sn_layer_of(machine, control, index);
    return sn_quiet_phase(&layer, sn_slot_state(&layer, layer.state->slots));
}

/* Whether anything but its one clock is moving. */
SN_INLINE bool is_busy(const sn_layer *layer, const sn_bound_state *playing, bool unrooted) {
    const sn_machine *machine = layer->machine;
    const sn_open_spans *spans = sn_layer_spans(layer);
    if (playing->timing == SN_OWN_CLOCKS || playing->driven || layer->bound->input_offset ||
        sn_layer_has_offsets(layer) || (spans && spans[SN_STATE_SPANS].open | spans[SN_SHOT_SPANS].open))
        return true;
    if (SN_UNLIKELY(layer->bound->clocked) && sn_parameters_running(machine, layer->control))
        return true;
    return machine->root && !unrooted &&
           (sn_state_travel(machine->root, playing) || (playing->has_events && machine->graph->warp_names.count));
}

/* Whether a run might fire an event as a leaf goes from one phase to another in one pass. */
SN_INLINE bool nears_event(const sn_leaf *leaf, bool backward, double from, double to) {
    const sinew_clip *clip = leaf->clip;
    const double length = sn_timed_length(clip);
    const double early = ((backward ? 1 - to : from) - 2 * SN_EVENT_ROUNDING) * length;
    const double late = ((backward ? 1 - from : to) + 2 * SN_EVENT_ROUNDING) * length;
    for (int i = 0; i < clip->event_count && clip->events[i].time <= late; i++)
        if (clip->events[i].time >= early || clip->events[i].end_time >= early)
            return true;
    return false;
}

SN_INLINE bool tick_markers(const sn_layer *layer, const sn_bound_state *playing, double dt, double end) {
    sn_slot *slot = layer->state->slots;
    double *markers = sn_slot_clocks(layer, 0);
    const int count = playing->marker_count;
    const sn_mix *mix = sn_cached_mix(layer, playing);
    const double pace = playing->speed * slot->rate / mix->length;
    const double phase = sn_phase_at(mix->marks, count, *markers) + pace * dt;
    if (phase + pace * SN_REACH >= end)
        return false;
    const double reached = sn_count_markers(mix->marks, count, phase);
    if (mix->heaviest >= 0) {
        const sn_leaf *leaf = &playing->leaves[mix->heaviest];
        const double from = sn_phase_at(leaf->markers, count, *markers);
        const double to = sn_phase_at(leaf->markers, count, reached);
        const double loops = to >= 1;
        if (from < loops || nears_event(leaf, leaf->backward, from - loops, to - loops))
            return false;
    }
    slot->phase = phase;
    *markers = reached;
    return true;
}

bool sn_layer_tick_fully(const sn_machine *machine, sn_control *control, int index, double dt, bool unrooted) {
    const sn_layer layer = sn_with_cache(sn_layer_of(machine, control, index), control);
    sn_slot *slot = layer.state->slots;
    const sn_bound_state *playing = sn_slot_state(&layer, slot);
    if (is_busy(&layer, playing, unrooted))
        return false;
    const double quiet = sn_layer_quiet_phase(machine, control, index);
    const double end = SN_MIN(quiet, 1);
    if (playing->timing == SN_MARKER_CLOCK)
        return tick_markers(&layer, playing, dt, end);
    if (sn_slot_ended(slot))
        return isinf(quiet) && (slot->flags & (SN_FINISHED | SN_AT_END)) == SN_FINISHED;
    const sn_mix *mix = playing->branch_count > 1 ? sn_cached_mix(&layer, playing) : NULL;
    const double speed = slot->playback == SINEW_PLAYBACK_NONE ? 0 : playing->speed * slot->rate;
    const double pace = speed / (mix ? mix->length : playing->lengths[0]);
    const double phase = slot->phase + pace * dt;
    if (phase + pace * SN_REACH >= end)
        return false;
    const int heaviest = !playing->has_events ? -1 : mix ? mix->heaviest : 0;
    if (heaviest >= 0) {
        const sn_leaf *leaf = &playing->leaves[heaviest];
        if (nears_event(leaf, leaf->backward != sn_playback_backward(slot->playback, slot->passes & 1), slot->phase,
                        phase))
            return false;
    }
    slot->phase = phase;
    return true;
}
