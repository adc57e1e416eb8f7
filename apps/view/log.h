/* The latest lines of the event log. All zero is empty. */
#ifndef SINEW_VIEW_LOG_H
#define SINEW_VIEW_LOG_H

#include "take/take.h"

enum {
    LOG_LINES = 100,
    LOG_WIDTH = 256
};

typedef struct event_log {
    char lines[LOG_LINES][LOG_WIDTH];
    int first, count;
} event_log;

void log_add(event_log *self, const char *format, ...) TAKE_PRINTF(2, 3);
/* Adds the events of an update that began at `time`. */
void log_add_events(event_log *self, const sinew_animator *animator, double time);
/* From the oldest. */
const char *log_line(const event_log *self, int index);

#endif
