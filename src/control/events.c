#include "control/events.h"

#include "base/vector.h"

/* In phase. An event that rounding has put just behind an update's end is still ahead: it has not been left. */
#define ROUNDING 1e-9

static bool add(sn_event_list *list, const sn_span *span, sinew_event_type type, const sn_leaf *leaf,
                const sinew_event_desc *data, double after) {
    if (list->count == list->capacity + SN_REPORT_ROOM || (data && list->clip_count == list->capacity)) {
        list->overflowed = true;
        return false;
    }
    after = sn_clamp(after, 0, span->seconds);
    const double part = span->seconds > 0 ? after / span->seconds : 0;
    const double share = span->first_share + (span->last_share - span->first_share) * part;
    const double time = span->start + after;
    const double weight =
        sn_weight_after(span->layer->state, time) * share * (leaf ? span->clock->mix.weights[leaf->branch] : 1);
    const double speed = span->layer->control->speed;
    list->clip_count += data != NULL;
    list->records[list->count++] =
        (sn_event_record){{type, span->layer->index, span->clock->state->name, leaf ? leaf->clip : NULL, data,
                           (float)(speed > 0 ? time / speed : 0), (float)weight},
                          span->age};
    return true;
}

void sn_events_report(sn_event_list *list, const sn_span *span, sinew_event_type type, double after) {
    const int leaf = sn_heaviest_leaf(span->clock->state, &span->clock->mix);
    add(list, span, type, leaf < 0 ? NULL : &span->clock->state->leaves[leaf], NULL, after);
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
    const int leaf = sn_heaviest_leaf(span->clock->state, &span->clock->mix);
    if (leaf < 0 || !span->clock->state->leaves[leaf].clip->event_count)
        return;
    const sn_stretch stretch = sn_clock_stretch(span->clock, leaf, span->seconds);
    /* Every second pass fires something, so the list's room bounds this loop. */
    for (int passes = 0; stretch.from.pass + passes <= stretch.to.pass; passes++) {
        const pass p = {stretch.leaf->clip, sn_stretch_backward(&stretch, stretch.from.pass + passes)};
        const double end = stretch.from.pass + passes < stretch.to.pass ? 2 : stretch.to.phase - ROUNDING;
        double start = (passes ? 0 : stretch.from.phase) - ROUNDING;
        /* An event at a turn has fired as the last instant of the pass before. */
        if (sn_playback_turns(stretch.playback) && (passes || !stretch.first_pass))
            start = fmax(start, 1e-300);
        for (int i = first_from(p, start); i < p.clip->event_count && phase_of(p, i) < end; i++) {
            const double after = sn_clock_time_to(span->clock, leaf, passes + phase_of(p, i) - stretch.from.phase);
            if (!add(list, span, SINEW_EVENT_CLIP, stretch.leaf, event_of(p, i), after))
                return;
        }
    }
}

void sn_events_sort(sn_event_list *list, int first) {
    for (int i = first + 1; i < list->count; i++) {
        const sn_event_record record = list->records[i];
        int place = i;
        for (; place > first && list->records[place - 1].age > record.age; place--)
            list->records[place] = list->records[place - 1];
        list->records[place] = record;
    }
}
