#include "control/slots.h"

#include "base/vector.h"
#include "control/fade_starts.h"
#include "control/ways.h"

/* How far before their start, in seconds, inertial offsets may be probed. */
#define LONGEST_PRELUDE 0.01

/* Removes one slot, or else all but one at most. */
static void remove_slots(const sn_layer *layer, int first, int count) {
    sn_layer_state *state = layer->state;
    const size_t later = (size_t)(state->count - first - count);
    const size_t clock_bytes = (size_t)layer->bound->clock_count * sizeof(double);
    if (state->count - count > 1)
        sn_fade_starts_remove(layer, first);
    else if (state->count > 1)
        *sn_layer_starts(layer) = (sn_fade_starts){{0}, {0}};
    memmove(&state->slots[first], &state->slots[first + count], later * sizeof(sn_slot));
    memmove(sn_slot_clocks(layer, first), sn_slot_clocks(layer, first + count), later * clock_bytes);
    state->count = (uint8_t)(state->count - count);
    memset(&state->slots[state->count], 0, (size_t)count * sizeof(sn_slot));
    memset(sn_slot_clocks(layer, state->count), 0, (size_t)count * clock_bytes);
}

static void stop_fade(sn_layer_state *state) {
    state->fade_elapsed = 0;
    state->fade_time = 0;
    state->interruption = SINEW_INTERRUPTION_NONE;
}

void sn_layer_end_fade(const sn_layer *layer) {
    remove_slots(layer, 0, layer->state->count - 1);
    stop_fade(layer->state);
}

void sn_layer_clear(const sn_layer *layer) {
    sn_layer_state *state = layer->state;
    remove_slots(layer, 0, state->count);
    sn_way_end(layer, &sn_layer_ways(layer)->layer);
    for (int i = 0; i < SN_SHOTS; i++)
        sn_way_end(layer, &sn_layer_ways(layer)->shots[i]);
    *state = (sn_layer_state){.weight = state->weight,
                              .weight_time = state->weight_time,
                              .target_weight = state->target_weight,
                              .blend = state->blend};
    if (sn_layer_inertia(layer))
        *sn_layer_inertia(layer) = (sn_inertia_clock){0, 0};
}

/* Freezes the shares of the moment, so that they fade out together. */
static int freeze_shares(const sn_layer *layer) {
    sn_layer_state *state = layer->state;
    const double fade = sn_fade_after(state, 0);
    double shares[SN_SLOTS];
    double total = 0;
    int lightest = 0;
    for (int i = 0; i < state->count; i++) {
        shares[i] = sn_slot_share(state, i, fade);
        total += shares[i];
        if (shares[i] < shares[lightest])
            lightest = i;
    }
    const bool full = state->count == SN_SLOTS;
    /* Rounding to floats must not let the sum creep past 1 over a long run of interruptions. */
    const double scale = total > 0 ? fmin(total, 1) / (total - (full ? shares[lightest] : 0)) : 0;
    for (int i = 0; i < state->count; i++)
        state->slots[i].share = (float)(shares[i] * scale);
    if (full)
        remove_slots(layer, lightest, 1);
    return full ? lightest : -1;
}

/* Whether a new state takes up the step of the one that it follows. */
static bool keeps_step(const sn_layer *layer, const sn_slot *next, double offset) {
    const sn_slot *last = sn_active_slot(layer);
    if (!last || offset > 0)
        return false;
    const sn_bound_state *from = sn_slot_state(layer, last);
    const sn_bound_state *to = sn_slot_state(layer, next);
    return from->marker_count && from->marker_count == to->marker_count && from->marker_names == to->marker_names;
}

static int enter(const sn_layer *layer, const sn_entry *entry, double fade) {
    sn_layer_state *state = layer->state;
    sn_slot next = {.rate = entry->rate,
                    .state = (uint16_t)entry->state,
                    .playback = (uint8_t)entry->playback,
                    .flags = SN_UNREPORTED};
    if (entry->direct)
        next.flags |= SN_DIRECT;
    else
        next.playback =
            layer->bound->states[entry->state].once ? SINEW_PLAYBACK_ONCE_FORWARD : SINEW_PLAYBACK_LOOP_FORWARD;

    const bool in_step = keeps_step(layer, &next, entry->offset);
    const double markers = in_step ? sn_slot_clocks(layer, state->count - 1)[0] : 0;
    sn_slot *last = sn_active_slot(layer);
    state->previous = last ? last->state : 0;
    state->previous_kind = !last ? SN_PREVIOUS_START : last->flags & SN_DIRECT ? SN_PREVIOUS_DIRECT : SN_PREVIOUS_STATE;
    if (in_step)
        last->flags |= SN_FOLLOWS;
    for (int i = 0; !in_step && i < state->count; i++)
        state->slots[i].flags &= (uint8_t)~SN_FOLLOWS;

    const int dropped = fade > 0 ? freeze_shares(layer) : -1;
    stop_fade(state);
    if (fade > 0) {
        state->fade_time = fade;
        state->interruption = (uint8_t)entry->interruption;
    } else {
        remove_slots(layer, 0, state->count);
    }
    state->slots[state->count++] = next;
    sn_clock clock;
    sn_clock_open_slot(&clock, layer, state->count - 1);
    sn_clock_set(&clock, entry->offset);
    if (in_step) {
        clock.extra[0] = markers;
        sn_clock_settle(&clock);
    }
    if (state->count > 1)
        sn_fade_starts_add(layer);
    return dropped;
}

sn_entry sn_transition_entry(const sn_layer *layer, const sn_transition *transition) {
    if (!transition)
        return (sn_entry){.state = layer->bound->source->default_state, .rate = 1};
    const sinew_transition_desc *desc = &transition->desc;
    return (sn_entry){.state = transition->to,
                      .rate = 1,
                      .fade = desc->fade,
                      .offset = desc->offset,
                      .interruption = desc->interruption,
                      .inertial = desc->inertial};
}

/* Whether the layers below show through a cross-fade, because it is from START or has an empty state. */
static bool fades_over_below(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    double total = 0;
    for (int i = 0; i < state->count; i++) {
        if (!sn_slot_state(layer, &state->slots[i])->leaf_count)
            return true;
        total += sn_slot_share(state, i, 0);
    }
    return total < 0.999;
}

int sn_layer_enter(const sn_layer *layer, const sn_entry *entry) {
    sn_inertia_clock *inertia = sn_layer_inertia(layer);
    const bool cut = entry->fade == 0 || sn_is_inertial(entry);
    if (inertia && cut)
        *inertia = (sn_inertia_clock){0, entry->fade};
    const bool interrupts = !cut && sn_layer_fading(layer->state, entry->elapsed);
    const int dropped = enter(layer, entry, cut ? 0 : entry->fade);
    if (cut ? sn_layer_fading(layer->state, entry->elapsed) : fades_over_below(layer))
        sn_way_begin(layer, interrupts, entry->left);
    else if (!interrupts)
        sn_way_end(layer, &sn_layer_ways(layer)->layer);
    if (entry->elapsed == 0)
        sn_ways_refresh(layer, entry->left);
    return dropped;
}

static bool runs_backward(const sn_layer *layer, const sn_slot *slot) {
    return !(slot->flags & SN_DIRECT) && layer->bound->source->states[slot->state].speed < 0;
}

void sn_layer_seek(const sn_layer *layer, double cursor) {
    sn_layer_state *state = layer->state;
    sn_slot *slot = sn_active_slot(layer);
    const bool backward = runs_backward(layer, slot) != sn_playback_backward(slot->playback, false);
    const double progress = backward ? 1 - cursor : cursor;
    slot->flags &= (uint8_t) ~(SN_FINISHED | SN_AT_END);
    for (int i = 0; i < state->count - 1; i++)
        state->slots[i].flags &= (uint8_t)~SN_FOLLOWS;
    if (progress < 1 && sn_slot_state(layer, slot)->timing == SN_SHARED_CLOCK) {
        slot->passes = 0;
        slot->phase = progress;
        return;
    }
    sn_clock clock;
    sn_clock_open_slot(&clock, layer, state->count - 1);
    sn_clock_set(&clock, progress);
}

double sn_layer_cursor(const sn_layer *layer) {
    const sn_slot *slot = sn_active_slot(layer);
    return runs_backward(layer, slot) ? 1 - sn_slot_cursor(slot) : sn_slot_cursor(slot);
}

void sn_layer_nudge(const sn_layer *layer, double seconds) {
    sn_layer_state *state = layer->state;
    state->weight = sn_clamp(sn_weight_after(state, seconds), 0, 1);
    state->weight_time = state->weight_time > 0 ? fmax(state->weight_time - seconds, 0) : 0;
    if (state->paused)
        return;
    sn_clock clock;
    sn_clock active;
    for (int i = state->count - 1; i >= 0; i--) {
        sn_clock *own = i == state->count - 1 ? &active : &clock;
        sn_clock_open_slot(own, layer, i);
        if (own != &active && state->slots[i].flags & SN_FOLLOWS)
            sn_clock_follow(own, &active);
        sn_clock_nudge(own, seconds);
    }
    for (int i = 0; i < state->shot_count; i++) {
        sn_clock_open(&clock, layer, &state->shots[i].slot, NULL);
        sn_clock_nudge(&clock, seconds);
    }
    if (state->fade_time > 0)
        state->fade_elapsed = fmax(state->fade_elapsed + seconds, 0);
    sn_inertia_clock *inertia = sn_layer_inertia(layer);
    if (inertia && inertia->time > 0)
        inertia->elapsed = fmax(inertia->elapsed + seconds, -LONGEST_PRELUDE);
}

double sn_shot_weight_at(const sn_shot *shot, double phase) {
    const double risen = shot->rise > 0 ? phase / shot->rise : 1;
    const double fallen = shot->fall > 0 ? (shot->until - phase) / shot->fall : 1;
    return sn_clamp(fmin(risen, fallen), 0, 1);
}

double sn_shot_weight(const sn_shot *shot) {
    const double phase = shot->slot.passes + shot->slot.phase;
    return phase < shot->until ? sn_shot_weight_at(shot, phase) : 0;
}

/* The share of a one-shot's clip that plays in `seconds`. */
static float shot_phase(const sn_layer *layer, const sn_slot *slot, double seconds) {
    return (float)fmin(seconds * slot->rate / sn_slot_state(layer, slot)->lengths[0], 1e9);
}

void sn_shot_stop(const sn_layer *layer, sn_shot *shot, double fade) {
    const double weight = fade > 0 ? sn_shot_weight(shot) : 0;
    if (weight == 1)
        sn_way_begin_shot(layer, (int)(shot - layer->state->shots), 0);
    const double until = weight > 0 ? fmin(shot->slot.phase + shot_phase(layer, &shot->slot, fade), shot->until) : 0;
    shot->rise = 0;
    shot->until = (float)fmax(until, 0);
    shot->fall = weight > 0 ? (float)sn_clamp((until - shot->slot.phase) / weight, 0, 1e9) : 0;
    shot->slot.flags |= SN_FINISHED;
}

void sn_shot_start(const sn_layer *layer, int clip, float rate, double fade_in, double fade_out) {
    sn_layer_state *state = layer->state;
    if (state->shot_count) {
        state->shots[0] = state->shots[state->shot_count - 1];
        sn_layer_ways(layer)->shots[0] = sn_layer_ways(layer)->shots[state->shot_count - 1];
        sn_shot_stop(layer, &state->shots[0], fade_in);
    }
    state->shot_count = state->shot_count ? 2 : 1;
    const sn_slot slot = {
        .rate = rate, .state = (uint16_t)clip, .playback = SINEW_PLAYBACK_ONCE_FORWARD, .flags = SN_DIRECT};
    state->shots[state->shot_count - 1] =
        (sn_shot){slot, shot_phase(layer, &slot, fade_in), shot_phase(layer, &slot, fade_out), 1, 0};
    sn_way_begin_shot(layer, state->shot_count - 1, 0);
    sn_ways_refresh(layer, 0);
}
