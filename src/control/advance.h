/* One update of control: time in; events and root motion out. */
#ifndef SINEW_CONTROL_ADVANCE_H
#define SINEW_CONTROL_ADVANCE_H

#include "control/events.h"
#include "control/slots.h"
#include "control/travel.h"
#include "control/verdicts.h"

/* One layer's update. The caller reads `entry` while it is at a cut. */
typedef struct sn_run {
    sn_layer layer;
    double dt; /* already scaled by the animator's speed */
    sn_event_list *events;
    const sn_observer *observer; /* or NULL */
    sn_layer_travel *travel;     /* or NULL if it has no part in root motion */

    sn_entry entry;
    double left;     /* of dt; just below 0 after reaching an instant past the update's end */
    double examined; /* see sn_time_until_open() */
    double step_end; /* how far into dt smoothed parameters next change */
    int first_event, transitions, pieces;
    bool playing;                    /* its states have time left to pass */
    bool due, at_cut;                /* a transition is to be taken now; the caller has been told of it */
    const sn_transition *transition; /* that one; NULL to enter a layer with none from START */
    int ages[SN_SLOTS];
    sn_clock active; /* open whenever the layer has a state */
} sn_run;

void sn_run_begin(sn_run *run, const sn_layer *layer, double dt, sn_event_list *events, const sn_observer *observer,
                  sn_layer_travel *travel);
/*
 * Goes on to just before the next inertial transition, so that the caller can note the state that it leaves, and
 * returns true; or else to the update's end.
 */
bool sn_run_to_cut(sn_run *run);
/* How far into its dt the run is. */
double sn_run_time(const sn_run *run);

#endif
