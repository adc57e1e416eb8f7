/* Reading the events that a take gives its clips. */
#ifndef SINEW_TAKE_EVENTS_H
#define SINEW_TAKE_EVENTS_H

#include "take/loader.h"

void take_read_events(take_loader *loader, const sinew_json *map);

#endif
