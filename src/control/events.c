#include "control/events.h"

#include "base/vector.h"

bool sn_events_add(sn_event_list *list, const sn_layer *layer, sinew_event event, double time, int age) {
    const bool of_clip = event.type == SINEW_EVENT_CLIP;
    if (list->count == list->capacity + SN_REPORT_ROOM || (of_clip && list->clip_count == list->capacity)) {
        list->overflowed = true;
        return false;
    }
    const double speed = layer->control->speed;
    event.layer = age;
    event.time = (float)(speed > 0 ? time / speed : 0);
    list->clip_count += of_clip;
    list->records[list->count++] = event;
    return true;
}

/* How far a span's share is from its first to its last. */
static double part_done(const sn_span *span, double after) {
    if (!span->eased)
        return span->seconds > 0 ? after / span->seconds : 0;
    const sn_layer_state *state = span->layer->state;
    const double first = sn_fade_after(state, 0);
    const double rise = sn_fade_after(state, span->seconds) - first;
    return rise > 0 ? (sn_fade_after(state, after) - first) / rise : 0;
}

bool sn_events_add_in(sn_event_list *list, const sn_span *span, sinew_event_type type, const sn_leaf *leaf,
                      const sinew_event_desc *data, double after) {
    after = sn_clamp(after, 0, span->seconds);
    const double share = span->first_share + (span->last_share - span->first_share) * part_done(span, after);
    const double time = span->start + after;
    const double weight =
        sn_weight_after(span->layer->state, time) * share * (leaf ? span->clock->mix.weights[leaf->branch] : 1);
    const sinew_event event = {.type = type,
                               .state = span->clock->state->name,
                               .clip = leaf ? leaf->clip : NULL,
                               .data = data,
                               .weight = (float)weight};
    return sn_events_add(list, span->layer, event, time, span->age);
}

void sn_events_report(sn_event_list *list, const sn_span *span, sinew_event_type type, double after) {
    const int leaf = span->clock->mix.heaviest;
    sn_events_add_in(list, span, type, leaf < 0 ? NULL : &span->clock->state->leaves[leaf], NULL, after);
}

/* One pass through a clip, whose events are numbered in the order that it meets them. */
typedef struct pass {
    const sinew_clip *clip;
    bool backward;
} pass;

static const sinew_event_desc *event_of(pass p, int i) {
    return &p.clip->events[p.backward ? p.clip->event_count - 1 - i : i];
}

static double phase_of(pass p, int i) {
    const double place = event_of(p, i)->time / sn_timed_length(p.clip);
    return p.backward ? 1 - place : place;
}

static int first_from(pass p, double phase) {
    int low = 0;
    for (int high = p.clip->event_count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (phase_of(p, middle) < phase)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void sn_events_find(sn_event_list *list, const sn_span *span) {
    const int leaf = span->clock->mix.heaviest;
    if (leaf < 0 || !span->clock->state->leaves[leaf].clip->event_count)
        return;
    const sn_stretch stretch = sn_clock_stretch(span->clock, leaf, span->seconds);
    /* If the clip has an instant event, every second pass fires, so the list's room bounds this loop. */
    for (int passes = 0, fired = 0; stretch.from.pass + passes <= stretch.to.pass && passes <= fired + 2; passes++) {
        const pass p = {stretch.leaf->clip, sn_stretch_backward(&stretch, stretch.from.pass + passes)};
        const double end = stretch.from.pass + passes < stretch.to.pass ? 2 : stretch.to.phase - SN_EVENT_ROUNDING;
        double start = (passes ? 0 : stretch.from.phase) - SN_EVENT_ROUNDING;
        /* An event at a turn has fired as the last instant of the pass before. */
        if (sn_playback_turns(stretch.playback) && (passes || !stretch.first_pass))
            start = fmax(start, 1e-300);
        for (int i = first_from(p, start); i < p.clip->event_count && phase_of(p, i) < end; i++) {
            if (sn_is_span(event_of(p, i)))
                continue;
            fired = passes;
            const double after = sn_clock_time_to(span->clock, leaf, passes + phase_of(p, i) - stretch.from.phase);
            if (!sn_events_add_in(list, span, SINEW_EVENT_CLIP, stretch.leaf, event_of(p, i), after))
                return;
        }
    }
}

static void sort(sn_event_list *list, int first, bool by_time) {
    sinew_event *events = list->records;
    for (int i = first + 1; i < list->count; i++) {
        const sinew_event event = events[i];
        int place = i;
        for (; place > first && (by_time ? event.time < events[place - 1].time : event.layer < events[place - 1].layer);
             place--)
            events[place] = events[place - 1];
        events[place] = event;
    }
}

void sn_events_sort(sn_event_list *list, int first) {
    sort(list, first, true);
}

void sn_events_finish(sn_event_list *list, int first, int layer) {
    sort(list, first, false);
    for (int i = first; i < list->count; i++)
        list->records[i].layer = layer;
}
