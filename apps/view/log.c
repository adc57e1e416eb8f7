#include "view/log.h"

#include <stdarg.h>
#include <stdio.h>

void log_add(event_log *self, const char *format, ...) {
    if (self->count == LOG_LINES)
        self->first = (self->first + 1) % LOG_LINES;
    else
        self->count++;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->lines[(self->first + self->count - 1) % LOG_LINES], LOG_WIDTH, format, arguments);
    va_end(arguments);
}

void log_add_events(event_log *self, const sinew_animator *animator, double time) {
    for (int i = 0; i < sinew_animator_event_count(animator); i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        const char *layer = sinew_layer_name(animator, event->layer);
        const double at = time + (double)event->time;
        if (event->data)
            log_add(self, "%.2f s  %s: %s \"%s\" in %s, weight %.2f", at, layer,
                    event->type == SINEW_EVENT_ENDED ? "end of" : "event", event->data->name,
                    sinew_clip_name(event->clip), (double)event->weight);
        else
            log_add(self, "%.2f s  %s: %s %s", at, layer, event->type == SINEW_EVENT_ENTERED ? "entered" : "finished",
                    event->state);
    }
    if (sinew_animator_events_overflowed(animator))
        log_add(self, "%.2f s  more events than fit in one update", time);
}

const char *log_line(const event_log *self, int index) {
    return self->lines[(self->first + index) % LOG_LINES];
}
