/* Reading a take's own clips. */
#ifndef SINEW_TAKE_CLIPS_H
#define SINEW_TAKE_CLIPS_H

#include "take/loader.h"

void take_read_clips(take_loader *loader, const sinew_json *list);
/* Takes over the reference. */
void take_add_clip(take_loader *loader, const sinew_clip *clip);

#endif
