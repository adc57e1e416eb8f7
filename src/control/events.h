/* The events of one update. */
#ifndef SINEW_CONTROL_EVENTS_H
#define SINEW_CONTROL_EVENTS_H

#include "control/clock.h"

enum {
    SN_REPORT_ROOM = 32 /* kept for finished and entered reports, beyond the room for clip events */
};

/* Until its layer's update ends, an event's `layer` is its age: its state's place in the order of entering. */
typedef struct sn_event_list {
    sinew_event *records; /* `capacity` + SN_REPORT_ROOM */
    int capacity;
    int count, clip_count;
    bool overflowed;
} sn_event_list;

/* A list with no room, for an update whose events nobody reads. */
#define SN_NO_EVENTS ((sn_event_list){.capacity = -SN_REPORT_ROOM})

/* A state during a part of the update. Times are the animator's, after its speed. */
typedef struct sn_span {
    const sn_layer *layer;
    const sn_clock *clock;
    int age;
    double start, seconds;
    double first_share, last_share; /* its share is linear in time, or in the cross-fade if that is eased */
    bool eased;
} sn_span;

/* In phase. An event that rounding has put just behind an update's end is still ahead: it has not been left. */
#define SN_EVENT_ROUNDING 1e-9

/* `time` is how far into the update. These two give false if there is no room. */
bool sn_events_add(sn_event_list *list, const sn_layer *layer, sinew_event event, double time, int age);
/* An event of a state's leaf, which may be NULL, `after` the span's start. */
bool sn_events_add_in(sn_event_list *list, const sn_span *span, sinew_event_type type, const sn_leaf *leaf,
                      const sinew_event_desc *data, double after);
/* Adds the instant events that the state is about to pass. */
void sn_events_find(sn_event_list *list, const sn_span *span);
/* Adds a finished or entered report, at a time within the span. */
void sn_events_report(sn_event_list *list, const sn_span *span, sinew_event_type type, double after);
/* Puts the events from `first` on in order of time, and otherwise leaves their order. */
void sn_events_sort(sn_event_list *list, int first);
/* Ends a layer's update, which added those from `first` on: they go in order of age, and get its index. */
void sn_events_finish(sn_event_list *list, int first, int layer);

#endif
