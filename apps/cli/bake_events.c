/* The events of a baked clip. A span lasts from its beginning to its end as they fired. */
#include "cli/bake.h"

#include <float.h>
#include <math.h>

/* Until its end fires, a span reaches past the clip's. */
#define STILL_OPEN FLT_MAX

static void end_span(bake_events *events, const sinew_event *end, double time) {
    for (int i = 0; i < events->span_count && i < SINEW_MAX_SPANS; i++) {
        sinew_event_desc *baked = (sinew_event_desc *)events->list.items + events->spans[i].index;
        /* Each event has its own copy of its name. */
        if (baked->end_time == STILL_OPEN && baked->name == end->data->name && events->spans[i].layer == end->layer) {
            baked->end_time = fmax(time, baked->time + 1e-6);
            return;
        }
    }
}

int bake_events_add(bake_events *events, const sinew_animator *animator, double start, double latest) {
    events->lost |= sinew_animator_events_overflowed(animator);
    for (int i = 0; i < sinew_animator_event_count(animator); i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        const double time = fmin(start + event->time, latest);
        if (event->type == SINEW_EVENT_ENDED)
            end_span(events, event, time);
        if (event->type != SINEW_EVENT_CLIP)
            continue;
        sinew_event_desc baked = *event->data;
        const bool spans = baked.end_time > 0 && events->span_count++ < SINEW_MAX_SPANS;
        baked.time = time;
        baked.end_time = spans ? STILL_OPEN : 0;
        if (spans) {
            events->spans[events->span_count - 1].index = events->list.size / sizeof baked;
            events->spans[events->span_count - 1].layer = event->layer;
        }
        CLI_TRY(bake_append(&events->list, &baked, sizeof baked));
    }
    return events->list.size > (size_t)1 << 28 ? cli_fail("the take fires too many events to bake: lower --duration")
                                               : CLI_OK;
}
