#include "control/travel.h"

/* The error falls with the square of a part's length. At this rate it is about 0.1 mm over a quick fade. */
#define PARTS_IN_A_SECOND 240
/* Below this a cover is no more than rounding, and dividing by it could overflow. */
#define LEAST_COVER 1e-100
/* Seconds too few to be a piece. */
#define SLIVER 1e-9

int sn_travel_parts(double seconds, int most) {
    return (int)sn_clamp(ceil(seconds * PARTS_IN_A_SECOND - 1e-3), 1, most);
}

bool sn_travel_needs_pieces(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    const sn_root *root = layer->machine->root;
    const sn_bound_state *active = sn_slot_state(layer, sn_active_slot(layer));
    unsigned travel = sn_state_travel(root, active);
    for (int i = 0; i < state->count - 1; i++)
        travel |= sn_state_travel(root, sn_slot_state(layer, &state->slots[i]));
    const sn_momentum *momentum = sn_layer_momentum(layer);
    if (momentum && sn_layer_inertia(layer)->time > 0 && (travel & SINEW_ROOT_YAW || momentum->turning != 0))
        return true;
    return state->fade_time > 0 ? travel : active->branch_count > 1 && travel & SINEW_ROOT_YAW;
}

static double slice_start(const sn_travel *all, int slice) {
    return all->dt * slice / all->count;
}

/* By the rule for translations. */
static void blend_slice(const sn_layer_travel *travel, const sn_move_blend *own, double weight, bool additive) {
    sn_slice *slice = &travel->all->slices[travel->slice];
    double kept[2];
    double taken[2];
    for (int k = 0; k < 2; k++) {
        const double cover = fmin(own->cover[k] + (travel->given >> k & 1 ? own->cover[SN_HOST_COVER] : 0), 1);
        const double share = weight * cover;
        double *total = &slice->totals[k];
        kept[k] = additive ? 1 : 1 - share;
        taken[k] = weight;
        if (travel->all->normalize && cover > LEAST_COVER && (share > 0 || *total == 0)) {
            *total = share > 0 ? share + (additive ? fmax(*total, 0) : 0) : -1;
            kept[k] = share > 0 ? 1 - share / *total : 0;
            taken[k] = (1 - kept[k]) / cover;
        }
    }
    sn_move *chord = &slice->chord;
    chord->translation = sn_add(sn_scale(chord->translation, kept[0]), sn_scale(own->chord.translation, taken[0]));
    chord->yaw = chord->yaw * kept[1] + own->chord.yaw * taken[1];
}

static void end_slice(sn_layer_travel *travel, const sn_layer *layer) {
    if (travel->lowest && travel->seconds == 0 && !layer->state->shot_count) {
        travel->slice++;
        return;
    }
    const double per_second = travel->seconds > LEAST_COVER ? 1 / travel->seconds : 0;
    sn_move_blend own = {sn_chord_of(travel->move), {0}};
    for (int k = 0; k < SN_COVERS; k++)
        own.cover[k] = SN_MIN(travel->cover[k] * per_second, 1);
    if (layer->state->shot_count)
        sn_move_blend_shots(&own, layer, slice_start(travel->all, travel->slice),
                            slice_start(travel->all, travel->slice + 1));
    const double weight = per_second > 0 ? travel->weight * per_second : layer->state->weight;
    blend_slice(travel, &own, weight * travel->mask, layer->state->blend == SINEW_BLEND_ADDITIVE);
    *travel = (sn_layer_travel){travel->all,    travel->mask,      travel->given,
                                travel->lowest, travel->slice + 1, .passed = travel->passed};
}

double sn_travel_fit(sn_layer_travel *travel, const sn_layer *layer, double time, double seconds) {
    while (travel->slice + 1 < travel->all->count) {
        const double room = slice_start(travel->all, travel->slice + 1) - time;
        if (room > SLIVER * fmax(time, 1))
            return room < seconds - SLIVER ? room : seconds;
        end_slice(travel, layer);
    }
    return seconds;
}

/* Simpson's rule is exact for every easing, up to the end of the fade. */
static double weight_over(const sn_layer_state *state, double time, double seconds) {
    const double fading = sn_clamp(state->weight_time - time, 0, seconds);
    const double steady = sn_weight_after(state, time + seconds) * (seconds - fading);
    if (fading == 0)
        return steady;
    const double ends = sn_weight_after(state, time) + sn_weight_after(state, time + fading);
    return steady + (ends + 4 * sn_weight_after(state, time + fading / 2)) / 6 * fading;
}

void sn_travel_add(sn_layer_travel *travel, const sn_layer *layer, const sn_move_blend *motion, double time,
                   double seconds) {
    /* A piece without a move would only count towards the mean of the layer's weight. */
    if (travel->lowest && sn_move_stays(motion->chord) && layer->state->weight_time == 0 && !layer->bound->driven)
        return;
    const sn_move move = sn_move_of(motion->chord);
    travel->move = sn_move_then(travel->move, move);
    travel->passed = sn_move_then(travel->passed, move);
    for (int k = 0; k < SN_COVERS; k++)
        travel->cover[k] += motion->cover[k] * seconds;
    travel->weight += weight_over(layer->state, time, seconds);
    travel->seconds += seconds;
}

void sn_travel_finish(sn_layer_travel *travel, const sn_layer *layer, bool played) {
    sn_move_blend held = SN_NO_MOVE;
    if (!played)
        sn_move_blend_hold(&held, layer);
    while (travel->slice < travel->all->count) {
        if (!played)
            sn_travel_add(travel, layer, &held, slice_start(travel->all, travel->slice),
                          travel->all->dt / travel->all->count);
        end_slice(travel, layer);
    }
}

sn_move sn_travel_total(const sn_travel *travel) {
    sn_move total = sn_move_of(travel->slices->chord);
    for (int i = 1; i < travel->count; i++)
        total = sn_move_then(total, sn_move_of(travel->slices[i].chord));
    return total;
}
