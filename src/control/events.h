/* The events of one update. */
#ifndef SINEW_CONTROL_EVENTS_H
#define SINEW_CONTROL_EVENTS_H

#include "control/clock.h"

enum {
    SN_REPORT_ROOM = 32 /* kept for finished and entered reports, beyond the room for clip events */
};

typedef struct sn_event_record {
    sinew_event event;
    int age; /* its state's place in the order of entering, within the layer and the update */
} sn_event_record;

typedef struct sn_event_list {
    sn_event_record *records; /* `capacity` + SN_REPORT_ROOM */
    int capacity;
    int count, clip_count;
    bool overflowed;
} sn_event_list;

/* A list with no room, for an update whose events nobody reads. */
#define SN_NO_EVENTS ((sn_event_list){.capacity = -SN_REPORT_ROOM})

/* A state during a span of the update, in which its share changes linearly. Times are the animator's, after its speed.
 */
typedef struct sn_span {
    const sn_layer *layer;
    const sn_clock *clock;
    int age;
    double start, seconds;
    double first_share, last_share;
} sn_span;

/* Adds the clip events that the state is about to pass. */
void sn_events_find(sn_event_list *list, const sn_span *span);
/* Adds a finished or entered report, at a time within the span. */
void sn_events_report(sn_event_list *list, const sn_span *span, sinew_event_type type, double after);
/* Puts the events from `first` on in order of their states' age, and otherwise leaves their order. */
void sn_events_sort(sn_event_list *list, int first);

#endif
