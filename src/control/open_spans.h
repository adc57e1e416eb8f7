/*
 * Events that span a time. A layer notes which have begun, and so can end each exactly once, however its state is
 * left. An edge that finds the event list full is not noted, and so fires in a later update.
 */
#ifndef SINEW_CONTROL_OPEN_SPANS_H
#define SINEW_CONTROL_OPEN_SPANS_H

#include "control/events.h"

/* Adds the beginnings and ends that a state is about to pass, after those that a jump has left due. */
void sn_spans_find(sn_event_list *list, const sn_span *span, sn_open_spans *spans);
/* Ends them all, `time` into the update. */
void sn_spans_close(sn_event_list *list, const sn_layer *layer, sn_open_spans *spans, double time, int age);
/* At an update's start: ends those whose state or one-shot the host has stopped, replaced or started again. */
void sn_spans_close_left(sn_event_list *list, const sn_layer *layer);

/* Lists up to `capacity` of a layer's open ones, and returns how many there are. */
int sn_spans_list(const sn_layer *layer, const sinew_event_desc **events, int capacity);
/* After an edit. One whose state is gone passes to its clip alone, and so ends in the next update. */
void sn_spans_carry(const sn_layer *layer, const sn_layer *old);
bool sn_spans_valid(const sn_layer *layer);

#endif
