/* Reading the events that a take gives its clips. */
#ifndef SINEW_TAKE_EVENTS_H
#define SINEW_TAKE_EVENTS_H

#include "take/loader.h"

void take_read_events(take_loader *loader, const sinew_json *map);
/* A new clip with the events that the take will give this one, or NULL if there are none. It reports nothing. */
sinew_clip *take_with_events(take_loader *loader, const sinew_clip *clip);

#endif
