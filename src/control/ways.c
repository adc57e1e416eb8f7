#include "control/ways.h"

#include "base/vector.h"
#include "control/fade_starts.h"
#include "control/samples.h"
#include "control/slots.h"

/* A state or a one-shot as it was a moment ago. */
typedef struct player {
    sn_guide_start guide; /* of no kind if it has no clip */
    double share;
} player;

/* The instant at which a fade begins. The first `layers` have been updated past it, by `seconds`. */
typedef struct instant {
    int layers;
    double seconds;
} instant;

static double ahead_of(instant start, int layer) {
    return layer < start.layers ? start.seconds : 0;
}

typedef struct guide_list {
    sn_way_start way;
    int count;
    bool unknown; /* the guides would not tell where the pose is */
} guide_list;

static sn_guide_kind kind_of(const sn_slot *slot) {
    return slot->flags & SN_DIRECT ? SN_GUIDE_DIRECT : SN_GUIDE_STATE;
}

static void turn_back(const sn_clock *clock, double seconds) {
    sn_slot *slot = clock->slot;
    const double passes = floor(slot->passes + slot->phase - clock->pace * seconds);
    const bool ended = sn_slot_ended(slot);
    sn_clock_nudge(clock, -seconds);
    if (!ended && passes < slot->passes)
        slot->passes = (uint32_t)fmax(passes, 0);
    for (int i = 0; clock->state->timing == SN_OWN_CLOCKS && slot->passes && i < clock->state->leaf_count; i++)
        clock->extra[i] -= fmin(floor(clock->extra[i]), 0);
}

/* Players are numbered through the slots and on through the one-shots. */
static player player_of(const sn_layer *layer, int index, double ago) {
    const sn_layer_state *state = layer->state;
    const sn_shot *shot = index < state->count ? NULL : &state->shots[index - state->count];
    sn_slot slot = shot ? shot->slot : state->slots[index];
    double extra[SN_COUNT_OF(((sn_mix *)NULL)->weights)];
    if (!shot)
        memcpy(extra, sn_slot_clocks(layer, index), (size_t)layer->bound->clock_count * sizeof *extra);
    sn_clock clock;
    sn_clock_open(&clock, layer, &slot, extra);
    ago = state->paused ? 0 : ago;
    if (ago > 0)
        turn_back(&clock, ago);
    const double fade = state->fade_time > 0 ? fmax(sn_fade_after(state, -ago), 0) : 1;
    player found = {.share = shot ? sn_shot_weight_at(shot, slot.phase) : sn_slot_share(state, index, fade)};
    const int leaf = clock.mix.heaviest;
    if (leaf >= 0)
        found.guide = (sn_guide_start){.place = sn_leaf_place(clock.state, &slot, extra, leaf),
                                       .layer = (uint16_t)layer->index,
                                       .state = slot.state,
                                       .leaf = (uint8_t)leaf,
                                       .kind = (uint8_t)(shot ? SN_GUIDE_SHOT : kind_of(&slot))};
    return found;
}

static void append(guide_list *list, sn_guide_start guide, double weight) {
    guide.weight = (uint16_t)(sn_clamp(weight, 0, 1) * UINT16_MAX + 0.5);
    if (!guide.kind || !guide.weight)
        return;
    if (list->count < SN_GUIDES)
        list->way.guides[list->count++] = guide;
    else
        list->unknown = true;
}

/* Lists a layer's states and its first `shots` one-shots. */
static void append_layer(guide_list *list, const sn_layer *layer, int shots, double weight, bool adds, double ago) {
    const int count = layer->state->count;
    player players[SN_SLOTS + SN_SHOTS];
    double later = 0;
    for (int i = 0; i < count + shots; i++) {
        players[i] = player_of(layer, i, ago);
        later += i < count && players[i].guide.kind ? players[i].share : 0;
        list->unknown |= i < count && sn_slot_state(layer, &layer->state->slots[i])->host_pose;
    }
    for (int i = 0; i < count + shots; i++) {
        /* Each goes onto those before it, so a state allows for what the later ones will take from it. */
        later -= i < count && players[i].guide.kind ? players[i].share : 0;
        append(list, players[i].guide, weight * players[i].share / (adds ? 1 : fmax(1 - weight * later, 1e-6)));
    }
}

static void append_below(guide_list *list, const sn_layer *layer, instant start) {
    for (int i = 0; i < layer->index; i++) {
        const double ago = ahead_of(start, i);
        const sn_layer below = sn_layer_of(layer->machine, layer->control, i);
        const double weight = sn_clamp(sn_weight_after(below.state, -ago), 0, 1);
        if (weight == 0)
            continue;
        list->unknown |= below.state->blend == SINEW_BLEND_MODEL_SPACE;
        append_layer(list, &below, below.state->shot_count, weight, below.state->blend == SINEW_BLEND_ADDITIVE, ago);
    }
}

static void keep(const sn_layer *layer, sn_way_start *way, guide_list *list, sn_guide_start fading) {
    append(list, fading, 1);
    if (list->unknown || !fading.kind)
        return;
    *way = list->way;
    way->fresh = true;
    layer->control->keeps_ways = true;
}

void sn_way_end(const sn_layer *layer, sn_way_start *way) {
    if (!way->guides->kind)
        return;
    *way = (sn_way_start){0};
    const sn_way_starts *all = sn_layer_ways(layer) - layer->index;
    bool any = false;
    for (int i = 0; i < layer->machine->layer_count; i++)
        any |= all[i].layer.guides->kind || all[i].shots[0].guides->kind || all[i].shots[1].guides->kind;
    layer->control->keeps_ways = any;
}

/* The slot that plays a guide's state now, or NULL. */
static const sn_slot *find_slot(const sn_layer *layer, const sn_guide_start *guide, const double **extra) {
    const sn_layer_state *state = layer->state;
    *extra = sn_slot_clocks(layer, 0);
    for (int i = 0; guide->kind == SN_GUIDE_SHOT && i < state->shot_count; i++)
        if (state->shots[i].slot.state == guide->state)
            return &state->shots[i].slot;
    for (int i = state->count - 1; i >= 0; i--) {
        *extra = sn_slot_clocks(layer, i);
        if (state->slots[i].state == guide->state && kind_of(&state->slots[i]) == guide->kind)
            return &state->slots[i];
    }
    return NULL;
}

static int guide_count(const sn_way_start *way) {
    int count = 0;
    while (count < SN_GUIDES && way->guides[count].kind)
        count++;
    return count;
}

/* A host that starts a fade in every frame would otherwise be guided for good by states that are long gone. */
static bool still_plays(const sn_layer *layer, const sn_way_start *way) {
    const int count = guide_count(way);
    for (int i = 0; i < count; i++) {
        const sn_layer own = sn_layer_of(layer->machine, layer->control, way->guides[i].layer);
        const double *extra;
        if (!find_slot(&own, &way->guides[i], &extra))
            return false;
    }
    return count > 0;
}

static void note_layer(const sn_layer *layer, instant start) {
    const sn_layer_state *state = layer->state;
    sn_way_start *way = &sn_layer_ways(layer)->layer;
    sn_way_end(layer, way);
    if (state->blend != SINEW_BLEND_OVERWRITE)
        return;
    guide_list list = {0};
    player heaviest = {.share = -1};
    for (int i = 0; i < state->count + state->shot_count; i++) {
        const player next = player_of(layer, i, 0);
        heaviest.share *= i < state->count || !heaviest.guide.kind ? 1 : 1 - next.share;
        heaviest = next.guide.kind && next.share > heaviest.share ? next : heaviest;
        list.unknown |= i < state->count && sn_slot_state(layer, &state->slots[i])->host_pose;
    }
    append_below(&list, layer, start);
    keep(layer, way, &list, heaviest.guide);
}

static void note_shot(const sn_layer *layer, int shot, instant start) {
    const double ago = ahead_of(start, layer->index);
    sn_way_start *way = &sn_layer_ways(layer)->shots[shot];
    sn_way_end(layer, way);
    guide_list list = {0};
    if (layer->state->blend == SINEW_BLEND_OVERWRITE)
        append_below(&list, layer, start);
    /* The layer's own clips are enough wherever they play. */
    if (list.unknown && layer->state->count)
        list = (guide_list){0};
    append_layer(&list, layer, shot, 1, false, ago);
    keep(layer, way, &list, player_of(layer, layer->state->count + shot, ago).guide);
}

void sn_way_begin(const sn_layer *layer, bool interrupts, double ahead) {
    if (!interrupts || !still_plays(layer, &sn_layer_ways(layer)->layer))
        note_layer(layer, (instant){layer->index, ahead});
}

void sn_way_begin_shot(const sn_layer *layer, int shot, double ago) {
    note_shot(layer, shot, (instant){layer->index + 1, ago});
}

void sn_ways_refresh(const sn_layer *layer, double ahead) {
    const instant start = {layer->index, ahead};
    for (int i = layer->index; layer->control->keeps_ways && i < layer->machine->layer_count; i++) {
        const sn_layer above = sn_layer_of(layer->machine, layer->control, i);
        if (sn_layer_ways(&above)->layer.fresh)
            note_layer(&above, start);
        for (int shot = 0; shot < above.state->shot_count; shot++)
            if (sn_layer_ways(&above)->shots[shot].fresh)
                note_shot(&above, shot, start);
    }
}

void sn_ways_settle(const sn_layer *layer, double dt) {
    sn_way_starts *ways = sn_layer_ways(layer);
    if (!sn_layer_fading(layer->state, 0))
        sn_way_end(layer, &ways->layer);
    if (dt > 0)
        ways->layer.fresh = ways->shots[0].fresh = ways->shots[1].fresh = false;
}

static const sn_bound_state *state_of(const sn_machine *machine, const sn_guide_start *guide) {
    return &(guide->kind == SN_GUIDE_STATE ? machine->layers[guide->layer].states : machine->direct)[guide->state];
}

static bool way_valid(const sn_layer *layer, const sn_way_start *way) {
    const sn_machine *machine = layer->machine;
    for (const sn_guide_start *guide = way->guides; guide < way->guides + guide_count(way); guide++) {
        if (guide->kind > SN_GUIDE_SHOT || guide->layer > layer->index || !(guide->place >= 0 && guide->place <= 3))
            return false;
        const int states =
            guide->kind == SN_GUIDE_STATE ? machine->layers[guide->layer].state_count : machine->clip_count;
        if (guide->state >= states || guide->leaf >= state_of(machine, guide)->leaf_count)
            return false;
    }
    return true;
}

bool sn_ways_valid(const sn_layer *layer) {
    const sn_way_starts *ways = sn_layer_ways(layer);
    return way_valid(layer, &ways->layer) && way_valid(layer, &ways->shots[0]) && way_valid(layer, &ways->shots[1]);
}

/* A name that is gone gives a number that is not valid. */
static void carry_way(const sn_layer *layer, sn_way_start *to, const sn_machine *old, sn_way_start way) {
    const sinew_graph *graph = layer->machine->graph;
    for (sn_guide_start *guide = way.guides; guide < way.guides + guide_count(&way); guide++) {
        const sn_bound_state *was = state_of(old, guide);
        const int own = sn_names_find(&graph->layer_names, old->layers[guide->layer].source->desc.name);
        guide->layer = (uint16_t)own;
        if (own >= 0 && guide->kind == SN_GUIDE_STATE) {
            const sn_layer home = sn_layer_of(layer->machine, layer->control, own);
            const int state = sn_names_find(&graph->layers[own].state_names, was->name);
            guide->state = (uint16_t)(state < 0 ? state : sn_variant(&home, state, was->variation));
        }
    }
    if (!way.guides->kind || !way_valid(layer, &way))
        return;
    *to = way;
    layer->control->keeps_ways = true;
}

void sn_ways_carry(const sn_layer *layer, const sn_layer *old) {
    if (sn_layer_fading(layer->state, 0))
        carry_way(layer, &sn_layer_ways(layer)->layer, old->machine, sn_layer_ways(old)->layer);
    for (int i = 0; i < layer->state->shot_count; i++)
        carry_way(layer, &sn_layer_ways(layer)->shots[i], old->machine, sn_layer_ways(old)->shots[i]);
}

static void list_way(const sn_layer *layer, const sn_way_start *start, const sinew_mask *const *masks, sn_way *way) {
    way->count = guide_count(start);
    for (int i = 0; i < way->count; i++) {
        const sn_guide_start *guide = &start->guides[i];
        const sn_layer own = sn_layer_of(layer->machine, layer->control, guide->layer);
        const sn_bound_state *state = state_of(layer->machine, guide);
        const sn_leaf *leaf = &state->leaves[guide->leaf];
        const double *extra;
        const sn_slot *slot = find_slot(&own, guide, &extra);
        const float now = slot ? sn_leaf_place(state, slot, extra, guide->leaf) : guide->place;
        const bool below = own.index < layer->index;
        way->guides[i] = (sn_guide){.clip = leaf->clip,
                                    .reference = sn_reference_of(&own, state),
                                    .mask = below ? masks[own.index] : NULL,
                                    .weight = (float)guide->weight / UINT16_MAX,
                                    .then = sn_place_time(leaf, guide->place),
                                    .now = sn_place_time(leaf, now),
                                    .wrapped = sn_has_wrapped(state, leaf, guide->place, now),
                                    .adds = below && own.state->blend == SINEW_BLEND_ADDITIVE};
    }
}

void sn_layer_list_ways(const sn_layer *layer, const sinew_mask *const *masks, sn_fade *fade) {
    const sn_way_starts *ways = sn_layer_ways(layer);
    list_way(layer, &ways->layer, masks, &fade->layer);
    for (int i = 0; i < layer->state->shot_count; i++)
        if (sn_shot_weight(&layer->state->shots[i]) < 1)
            list_way(layer, &ways->shots[i], masks, &fade->shots[i]);
}
