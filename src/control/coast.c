#include "control/coast.h"

#include "control/events.h"
#include "control/tick.h"

/* In phases. It is twice a tick's own, so that rounding cannot matter. */
#define MARGIN (4 * SN_EVENT_ROUNDING)
/* In seconds: too few for the clocks' rounding to add up to that. */
#define LONGEST 100.0

/* The progress that a leaf can make from a phase before it nears an event or the end of the pass. */
static double free_progress(const sn_leaf *leaf, bool backward, double phase) {
    const sinew_clip *clip = leaf->clip;
    const double length = sn_timed_length(clip);
    double end = 1;
    for (int i = 0; i < clip->event_count; i++) {
        const sinew_event_desc *event = &clip->events[i];
        const double early = event->time / length, late = SN_MAX(event->time, event->end_time) / length;
        if ((backward ? 1 - early : late) >= phase - MARGIN)
            end = SN_MIN(end, backward ? 1 - late : early);
    }
    return end - MARGIN - phase;
}

/* The same for a state on the markers' clock, which also stops at the next of those. */
static double plan_markers(sn_coasting_clock *clock, const sn_layer *layer, const sn_bound_state *playing,
                           const sn_mix *mix) {
    const double markers = *sn_slot_clocks(layer, 0);
    if (!(markers >= 0 && markers < playing->marker_count))
        return 0;
    const int last = (int)markers;
    clock->mark = mix->marks[last];
    clock->stride = mix->marks[last + 1] - clock->mark;
    clock->markers_offset = (uint32_t)layer->bound->clocks_offset;
    double share = 1 - (markers - last);
    if (mix->heaviest >= 0) {
        const sn_leaf *leaf = &playing->leaves[mix->heaviest];
        const double from = sn_phase_at(leaf->markers, playing->marker_count, markers);
        const double room =
            free_progress(leaf, leaf->backward, from - (from >= 1)) / (leaf->markers[last + 1] - leaf->markers[last]);
        share = SN_MIN(share, room);
    }
    return share * clock->stride - MARGIN;
}

/* Adds the clock of a layer that is playing, if it moves. Returns the seconds that it can coast. */
static double plan_layer(sn_coast *coast, const sn_layer *layer) {
    const sn_slot *slot = layer->state->slots;
    const sn_bound_state *playing = sn_slot_state(layer, slot);
    const bool marked = playing->timing == SN_MARKER_CLOCK;
    if (!marked && (slot->playback == SINEW_PLAYBACK_NONE || sn_slot_ended(slot)))
        return INFINITY;
    const sn_mix *mix = sn_state_mixes(playing) ? sn_cached_mix(layer, playing) : NULL;
    sn_coasting_clock *clock = &coast->clocks[coast->count++];
    *clock = (sn_coasting_clock){.pace = playing->speed * slot->rate / (mix ? mix->length : playing->lengths[0]),
                                 .slot_offset = (uint32_t)((const char *)slot - (const char *)layer->control)};
    const int heaviest = !playing->has_events ? -1 : mix ? mix->heaviest : 0;
    double progress = 1 - MARGIN - slot->phase;
    if (marked) {
        progress = plan_markers(clock, layer, playing, sn_cached_mix(layer, playing));
    } else if (heaviest >= 0) {
        const sn_leaf *leaf = &playing->leaves[heaviest];
        progress =
            free_progress(leaf, leaf->backward != sn_playback_backward(slot->playback, slot->passes & 1), slot->phase);
    }
    const double quiet = sn_layer_quiet_phase(layer->machine, layer->control, layer->index) - MARGIN - slot->phase;
    progress = SN_MIN(progress, quiet);
    return !(progress > 0) ? 0 : clock->pace > 0 ? SN_MAX(progress / clock->pace - SN_REACH, 0) : (double)INFINITY;
}

double sn_coast_plan(sn_coast *coast, const sn_machine *machine, sn_control *control) {
    coast->speed = control->speed;
    coast->count = 0;
    double least = LONGEST;
    for (int i = 0; i < machine->layer_count; i++) {
        const sn_layer layer = sn_with_cache(sn_layer_of(machine, control, i), control);
        const double time = layer.state->count ? plan_layer(coast, &layer) : least;
        least = SN_MIN(least, time);
    }
    return least;
}

void sn_layer_skip(const sn_layer *layer, double seconds) {
    if (!layer->state->count)
        return;
    sn_clock clock;
    sn_clock_open_slot(&clock, layer, 0);
    sn_clock_advance(&clock, seconds);
}
