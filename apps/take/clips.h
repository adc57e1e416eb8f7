/* Reading a take's own clips: those of other files, edited ones, and those written as curves. */
#ifndef SINEW_TAKE_CLIPS_H
#define SINEW_TAKE_CLIPS_H

#include "take/loader.h"

void take_read_clips(take_loader *loader, const sinew_json *list);

#endif
