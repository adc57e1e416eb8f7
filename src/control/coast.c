#include "control/coast.h"

#include "control/events.h"

/* In phases. It is twice a tick's own, so that rounding cannot matter. */
#define MARGIN (4 * SN_EVENT_ROUNDING)

/* The progress that a leaf can make from a phase before it nears an event or the end of the pass. */
static double free_progress(const sn_leaf *leaf, bool backward, double phase) {
    const sinew_clip *clip = leaf->clip;
    const double length = sn_timed_length(clip);
    double end = 1;
    for (const sinew_event_desc *event = clip->events; event < clip->events + clip->event_count; event++) {
        const double early = event->time / length, late = SN_MAX(event->time, event->end_time) / length;
        if ((backward ? 1 - early : late) >= phase - MARGIN)
            end = SN_MIN(end, backward ? 1 - late : early);
    }
    return end - MARGIN - phase;
}

static double free_marked_progress(const sn_layer *layer, const sn_bound_state *playing) {
    const sn_mix *mix = sn_coasting_mix(layer);
    const int count = playing->marker_count;
    const double markers = *sn_slot_clocks(layer, 0);
    double end = count;
    if (mix->heaviest >= 0) {
        const sn_leaf *leaf = &playing->leaves[mix->heaviest];
        const double from = sn_phase_at(leaf->markers, count, markers);
        const double progress = free_progress(leaf, leaf->backward, from - (from >= 1));
        end = progress > 0 ? sn_count_markers(leaf->markers, count, from + progress) : 0;
    }
    return sn_phase_at(mix->marks, count, SN_MIN(end, count)) - MARGIN - sn_phase_at(mix->marks, count, markers);
}

double sn_layer_coast_time(const sn_layer *layer) {
    if (!layer->state->count)
        return INFINITY;
    const sn_slot *slot = layer->state->slots;
    const sn_bound_state *playing = sn_slot_state(layer, slot);
    const int heaviest = !playing->has_events ? -1 : sn_state_mixes(playing) ? sn_coasting_mix(layer)->heaviest : 0;
    double progress = 1 - MARGIN - slot->phase;
    if (playing->timing == SN_MARKER_CLOCK) {
        progress = free_marked_progress(layer, playing);
    } else if (heaviest >= 0 && !sn_slot_ended(slot)) {
        const sn_leaf *leaf = &playing->leaves[heaviest];
        progress =
            free_progress(leaf, leaf->backward != sn_playback_backward(slot->playback, slot->passes & 1), slot->phase);
    }
    const double pace = sn_coasting_pace(layer, playing);
    return !(progress > 0) ? 0 : pace > 0 ? SN_MAX(progress / pace - SN_REACH, 0) : (double)INFINITY;
}

void sn_layer_skip(const sn_layer *layer, double seconds) {
    if (!layer->state->count)
        return;
    sn_clock clock;
    sn_clock_open_slot(&clock, layer, 0);
    sn_clock_advance(&clock, seconds);
}
