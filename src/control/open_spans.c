#include "control/open_spans.h"

/* A clip's spans are numbered in its order of events. */
typedef struct span_list {
    const sinew_event_desc *each[SINEW_MAX_SPANS];
    int count;
} span_list;

static void list_spans(const sinew_clip *clip, span_list *list) {
    list->count = 0;
    for (int i = 0; i < clip->event_count && list->count < SINEW_MAX_SPANS; i++)
        if (sn_is_span(&clip->events[i]))
            list->each[list->count++] = &clip->events[i];
}

static const sn_bound_state *holder_of(const sn_layer *layer, const sn_open_spans *spans) {
    return &(spans->direct ? layer->machine->direct : layer->bound->states)[spans->state];
}

static const sn_leaf *leaf_of(const sn_layer *layer, const sn_open_spans *spans) {
    return &holder_of(layer, spans)->leaves[spans->leaf];
}

static bool is_open(const sn_open_spans *spans, int number) {
    return spans->open >> number & 1;
}

static bool held_by(const sn_open_spans *spans, const sn_slot *slot) {
    return slot && slot->state == spans->state && ((slot->flags & SN_DIRECT) != 0) == spans->direct;
}

static void forget_if_closed(sn_open_spans *spans) {
    if (!spans->open)
        *spans = (sn_open_spans){0};
}

void sn_spans_close(sn_event_list *list, const sn_layer *layer, sn_open_spans *spans, double time, int age) {
    if (!spans->open)
        return;
    sinew_event event = {.type = SINEW_EVENT_ENDED,
                         .state = holder_of(layer, spans)->name,
                         .clip = leaf_of(layer, spans)->clip,
                         .weight = (float)sn_weight_after(layer->state, time)};
    span_list all;
    list_spans(event.clip, &all);
    for (int i = 0; i < all.count; i++) {
        event.data = all.each[i];
        if (is_open(spans, i) && sn_events_add(list, layer, event, time, age))
            spans->open &= ~(1U << i);
    }
    forget_if_closed(spans);
}

void sn_spans_close_left(sn_event_list *list, const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    sn_open_spans *spans = sn_layer_spans(layer);
    const sn_slot *active = sn_active_slot(layer);
    if (!held_by(&spans[SN_STATE_SPANS], active) || active->flags & SN_UNREPORTED)
        sn_spans_close(list, layer, &spans[SN_STATE_SPANS], 0, -1);
    const sn_slot *shot = state->shot_count ? &state->shots[state->shot_count - 1].slot : NULL;
    if (!held_by(&spans[SN_SHOT_SPANS], shot) || shot->flags & SN_FINISHED || shot->phase == 0)
        sn_spans_close(list, layer, &spans[SN_SHOT_SPANS], 0, -1);
}

/* One state's walk over the spans of its heaviest clip. */
typedef struct walk {
    sn_event_list *list;
    const sn_span *span;
    sn_open_spans *spans;
    int leaf;
    sn_stretch stretch;
    span_list all;
} walk;

/* As phases, in the order that a pass meets them. */
static void find_edges(const walk *w, int passes, int number, double edges[2]) {
    const double length = sn_timed_length(w->stretch.leaf->clip);
    const double start = w->all.each[number]->time / length;
    const double end = w->all.each[number]->end_time / length;
    const bool backward = sn_stretch_backward(&w->stretch, w->stretch.from.pass + passes);
    edges[0] = backward ? 1 - end : start;
    edges[1] = backward ? 1 - start : end;
}

/* False if there is no room to report it. */
static bool set_open(const walk *w, int number, bool open, double after) {
    if (is_open(w->spans, number) == open)
        return true;
    if (!sn_events_add_in(w->list, w->span, open ? SINEW_EVENT_CLIP : SINEW_EVENT_ENDED, w->stretch.leaf,
                          w->all.each[number], after))
        return false;
    w->spans->open ^= 1U << number;
    return true;
}

/* On an edge itself nothing changes, as playing on will fire it. */
static void catch_up(const walk *w) {
    const double phase = w->stretch.from.phase;
    const bool ended =
        !sn_playback_loops(w->stretch.playback) && w->stretch.from.pass >= sn_playback_passes(w->stretch.playback);
    for (int i = 0; i < w->all.count; i++) {
        double edges[2];
        find_edges(w, 0, i, edges);
        if (ended || phase < edges[0] - SN_EVENT_ROUNDING || phase > edges[1] + SN_EVENT_ROUNDING)
            set_open(w, i, false, 0);
        else if (phase > edges[0] + SN_EVENT_ROUNDING && phase < edges[1] - SN_EVENT_ROUNDING)
            set_open(w, i, true, 0);
    }
}

/* False once the list is full, which bounds the number of passes. */
static bool walk_pass(const walk *w, int passes) {
    const sn_stretch *stretch = &w->stretch;
    const double start = (passes ? 0 : stretch->from.phase) - SN_EVENT_ROUNDING;
    const double end = stretch->from.pass + passes < stretch->to.pass ? 2 : stretch->to.phase - SN_EVENT_ROUNDING;
    bool room = true;
    for (int i = 0; i < w->all.count; i++) {
        double edges[2];
        find_edges(w, passes, i, edges);
        for (int edge = 0; edge < 2; edge++)
            if (edges[edge] >= start && edges[edge] < end)
                room &= set_open(w, i, !edge,
                                 sn_clock_time_to(w->span->clock, w->leaf, passes + edges[edge] - stretch->from.phase));
    }
    return room;
}

void sn_spans_find(sn_event_list *list, const sn_span *span, sn_open_spans *spans) {
    const sn_clock *clock = span->clock;
    walk w = {list, span, spans, .leaf = clock->mix.heaviest};
    if (!held_by(spans, clock->slot) || spans->leaf != w.leaf) {
        sn_spans_close(list, span->layer, spans, span->start, span->age);
        if (spans->open || w.leaf < 0)
            return;
    }
    list_spans(clock->state->leaves[w.leaf].clip, &w.all);
    if (!w.all.count)
        return;
    *spans = (sn_open_spans){spans->open, clock->slot->state, (uint8_t)w.leaf, (clock->slot->flags & SN_DIRECT) != 0};
    w.stretch = sn_clock_stretch(clock, w.leaf, span->seconds);
    catch_up(&w);
    for (int passes = 0; w.stretch.from.pass + passes <= w.stretch.to.pass && walk_pass(&w, passes); passes++)
        continue;
    forget_if_closed(spans);
}

int sn_spans_list(const sn_layer *layer, const sinew_event_desc **events, int capacity) {
    const sn_open_spans *spans = sn_layer_spans(layer);
    int count = 0;
    for (int holder = 0; spans && holder < SN_SPAN_HOLDERS; holder++) {
        span_list all = {.count = 0};
        if (spans[holder].open)
            list_spans(leaf_of(layer, &spans[holder])->clip, &all);
        for (int i = 0; i < all.count; i++)
            if (is_open(&spans[holder], i) && count++ < capacity && events)
                events[count - 1] = all.each[i];
    }
    return count;
}

static uint32_t all_spans(const sinew_clip *clip) {
    span_list all;
    list_spans(clip, &all);
    return (uint32_t)(((uint64_t)1 << all.count) - 1);
}

static sn_open_spans carried(const sn_layer *layer, const sn_layer *old, const sn_open_spans *was) {
    const sn_slot *active = sn_active_slot(layer);
    const int clip = leaf_of(old, was)->index;
    sn_open_spans spans = {was->open, (uint16_t)clip, 0, true};
    if (!was->direct && held_by(was, sn_active_slot(old)) && active) {
        const sn_bound_state *state = sn_slot_state(layer, active);
        if (was->leaf < state->leaf_count && state->leaves[was->leaf].index == clip)
            spans = (sn_open_spans){was->open, active->state, was->leaf, false};
    }
    spans.open &= all_spans(leaf_of(layer, &spans)->clip);
    forget_if_closed(&spans);
    return spans;
}

void sn_spans_carry(const sn_layer *layer, const sn_layer *old) {
    for (int i = 0; sn_layer_spans(layer) && sn_layer_spans(old) && i < SN_SPAN_HOLDERS; i++)
        if (sn_layer_spans(old)[i].open)
            sn_layer_spans(layer)[i] = carried(layer, old, &sn_layer_spans(old)[i]);
}

bool sn_spans_valid(const sn_layer *layer) {
    for (int i = 0; sn_layer_spans(layer) && i < SN_SPAN_HOLDERS; i++) {
        const sn_open_spans *spans = &sn_layer_spans(layer)[i];
        if (spans->open && (spans->direct > 1 ||
                            spans->state >= (spans->direct ? layer->machine->clip_count : layer->bound->state_count) ||
                            spans->leaf >= holder_of(layer, spans)->leaf_count ||
                            spans->open & ~all_spans(leaf_of(layer, spans)->clip)))
            return false;
    }
    return true;
}
