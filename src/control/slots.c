#include "control/slots.h"

#include "base/vector.h"
#include "control/conditions.h"
#include "control/fade_starts.h"
#include "control/warp.h"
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
    state->fade_easing = SINEW_EASING_LINEAR;
}

void sn_layer_end_fade(const sn_layer *layer) {
    remove_slots(layer, 0, layer->state->count - 1);
    stop_fade(layer->state);
}

void sn_layer_end_inertia(const sn_layer *layer) {
    *sn_layer_inertia(layer) = (sn_inertia_clock){0, 0};
    if (sn_layer_momentum(layer))
        *sn_layer_momentum(layer) = (sn_momentum){{0}, 0, {0}};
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
                              .blend = state->blend,
                              .weight_span = state->weight_span,
                              .weight_easing = state->weight_easing,
                              .draws = state->draws};
    if (sn_layer_inertia(layer))
        sn_layer_end_inertia(layer);
    sn_warps_abandon(layer);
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

/* Freezes or drops the states that are playing, and returns as sn_layer_enter() does. */
static int make_room(const sn_layer *layer, const sn_entry *entry, double fade) {
    sn_layer_state *state = layer->state;
    const int dropped = fade > 0 ? freeze_shares(layer) : -1;
    stop_fade(state);
    if (fade > 0) {
        state->fade_time = fade;
        state->interruption = (uint8_t)entry->interruption;
        state->fade_easing = (uint8_t)entry->easing;
    } else {
        remove_slots(layer, 0, state->count);
    }
    return dropped;
}

static uint32_t scramble(uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
}

/* Each layer counts its own draws, as the order of two layers' entries within an update depends on the frame rate. */
static int draw_variation(const sn_layer *layer, const sinew_state_desc *desc) {
    if (!desc->variation_count)
        return 0;
    const uint32_t draw = (uint32_t)layer->index << 16 | layer->state->draws++;
    double total = 0;
    for (int i = 0; i < desc->variation_count; i++)
        total += desc->variations[i].weight;
    const double drawn = scramble(layer->control->seed ^ scramble(draw + 0x9e3779b9U)) / 0x1p32 * total;
    int chosen = 0;
    for (double sum = desc->variations->weight; sum <= drawn && chosen + 1 < desc->variation_count;)
        sum += desc->variations[++chosen].weight;
    return chosen;
}

static sn_slot new_slot(const sn_layer *layer, const sn_entry *entry) {
    sn_slot slot = {.rate = entry->rate,
                    .state = (uint16_t)entry->state,
                    .playback = (uint8_t)entry->playback,
                    .flags = SN_UNREPORTED | (entry->direct ? SN_DIRECT : 0)};
    if (entry->direct)
        return slot;
    const int variation = draw_variation(layer, &layer->bound->source->states[entry->state].desc);
    slot.state = (uint16_t)sn_variant(layer, entry->state, variation);
    const sn_bound_state *state = sn_slot_state(layer, &slot);
    slot.playback = sn_state_playback(state->once, state->driven && sn_driven_rate(layer, state) < 0);
    return slot;
}

static SN_NOINLINE int enter(const sn_layer *layer, const sn_entry *entry, double fade) {
    sn_layer_state *state = layer->state;
    const sn_slot next = new_slot(layer, entry);
    const bool in_step = keeps_step(layer, &next, entry->offset);
    const double markers = in_step ? sn_slot_clocks(layer, state->count - 1)[0] : 0;
    sn_slot *last = sn_active_slot(layer);
    state->previous = last ? last->state : 0;
    state->previous_kind = !last ? SN_PREVIOUS_START : last->flags & SN_DIRECT ? SN_PREVIOUS_DIRECT : SN_PREVIOUS_STATE;
    if (in_step)
        last->flags |= SN_FOLLOWS;
    for (int i = 0; !in_step && i < state->count; i++)
        state->slots[i].flags &= (uint8_t)~SN_FOLLOWS;

    const int dropped = make_room(layer, entry, fade);
    state->slots[state->count++] = next;
    sn_clock clock;
    sn_clock_open_slot(&clock, layer, state->count - 1);
    sn_clock_set(&clock, entry->offset);
    if (in_step) {
        clock.extra[0] = markers;
        sn_clock_settle(&clock);
    }
    sn_drive_slot(layer, state->count - 1);
    sn_warps_abandon(layer);
    return dropped;
}

void sn_layer_continue(const sn_layer *layer, sn_slot slot, const sn_bound_state *was, const double *extra, int count) {
    const sn_bound_state *is = sn_slot_state(layer, &slot);
    const bool ended = sn_slot_ended(&slot);
    if (!(slot.flags & SN_DIRECT))
        slot.playback =
            sn_state_playback(is->once, sn_state_can_turn(is) && sn_playback_backward(slot.playback, false));
    const int place = layer->state->count++;
    layer->state->slots[place] = slot;
    if (is->timing == was->timing && is->once == was->once && is->marker_names == was->marker_names &&
        is->leaf_count == was->leaf_count) {
        memcpy(sn_slot_clocks(layer, place), extra, (size_t)SN_MIN(layer->bound->clock_count, count) * sizeof *extra);
        return;
    }
    /* The state now keeps time in another way. One that stops looping plays out the pass that it is in. */
    sn_clock clock;
    sn_clock_open_slot(&clock, layer, place);
    sn_clock_set(&clock, ended ? 1 : SN_MAX(slot.phase, 0));
    if (is->once == was->once)
        clock.slot->passes = slot.passes;
    else
        clock.slot->flags &= (uint8_t) ~(SN_FINISHED | SN_AT_END);
}

bool sn_can_follow(const sn_layer *layer, const sn_slot *slot) {
    const int markers = sn_slot_state(layer, slot)->marker_count;
    return (markers || slot->flags & SN_SWAPPED) &&
           markers == sn_slot_state(layer, sn_active_slot(layer))->marker_count;
}

void sn_layer_check_followers(const sn_layer *layer) {
    for (int i = 0; i < layer->state->count; i++)
        if (!sn_can_follow(layer, &layer->state->slots[i]))
            layer->state->slots[i].flags &= (uint8_t)~SN_FOLLOWS;
}

static SN_NOINLINE int swap(const sn_layer *layer, const sn_entry *entry, double fade) {
    sn_slot *last = sn_active_slot(layer);
    const sn_bound_state *was = sn_slot_state(layer, last);
    sn_slot next = *last;
    next.state = (uint16_t)sn_variant(layer, was->base, was->variation);
    last->flags = (uint8_t)((last->flags & ~SN_UNREPORTED) | SN_SWAPPED | SN_FOLLOWS);
    double extra[SINEW_MAX_CHILDREN];
    const int count = layer->bound->clock_count;
    memcpy(extra, sn_slot_clocks(layer, layer->state->count - 1), (size_t)count * sizeof *extra);
    const int dropped = make_room(layer, entry, fade);
    sn_layer_continue(layer, next, was, extra, count);
    sn_layer_check_followers(layer);
    return dropped;
}

sn_entry sn_transition_entry(const sn_layer *layer, const sn_transition *transition, double time) {
    const int state = transition && transition->to >= 0 ? transition->to : sn_destination(layer, transition, time);
    if (!transition)
        return (sn_entry){.state = state, .rate = 1};
    const sinew_transition_desc *desc = &transition->desc;
    return (sn_entry){.state = state,
                      .rate = 1,
                      .fade = desc->fade,
                      .offset = desc->offset,
                      .interruption = desc->interruption,
                      .easing = desc->easing,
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

/* After the cut: the root carries on as it moved `before`. */
static void start_inertia(const sn_layer *layer, double time, const sn_momentum *before) {
    sn_momentum *momentum = sn_layer_momentum(layer);
    if (momentum) {
        const sn_momentum after = sn_layer_velocity(layer);
        for (int k = 0; k < 3; k++)
            momentum->velocity[k] = before->velocity[k] - after.velocity[k];
        momentum->turning = before->turning - after.turning;
        for (int k = 0; k < 2; k++)
            momentum->cover[k] = before->cover[k] - after.cover[k];
    }
    sn_layer_inertia(layer)->time = time;
}

int sn_layer_enter(const sn_layer *layer, const sn_entry *entry) {
    const bool inertial = sn_is_inertial(entry);
    const bool cut = entry->fade == 0 || inertial;
    const sn_momentum before =
        inertial && sn_layer_momentum(layer) ? sn_layer_velocity(layer) : (sn_momentum){{0}, 0, {0}};
    if (cut && sn_layer_inertia(layer))
        sn_layer_end_inertia(layer);
    const bool interrupts = !cut && sn_layer_fading(layer->state, entry->elapsed);
    const int dropped = (entry->swap ? swap : enter)(layer, entry, cut ? 0 : entry->fade);
    if (layer->state->count > 1)
        sn_fade_starts_add(layer);
    if (inertial)
        start_inertia(layer, entry->fade, &before);
    if (cut ? sn_layer_fading(layer->state, entry->elapsed) : fades_over_below(layer))
        sn_way_begin(layer, interrupts, entry->left);
    else if (!interrupts)
        sn_way_end(layer, &sn_layer_ways(layer)->layer);
    if (entry->elapsed == 0)
        sn_ways_refresh(layer, entry->left);
    return dropped;
}

static bool runs_backward(const sn_layer *layer, const sn_slot *slot) {
    return !(slot->flags & SN_DIRECT) && layer->bound->source->states[sn_slot_state(layer, slot)->base].speed < 0;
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

void sn_shot_corners(const sn_shot *shot, double corners[3]) {
    const double fades = (double)shot->rise + shot->fall;
    const double peak = fades > 0 ? shot->until * (shot->rise / fades) : 0;
    corners[0] = fmin(shot->rise, peak);
    corners[1] = fmax((double)shot->until - shot->fall, peak);
    corners[2] = shot->until;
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
