/* A take's own clips, and the events that it gives clips. */
#ifndef SINEW_TAKE_CLIPS_H
#define SINEW_TAKE_CLIPS_H

#include "take/loader.h"

/* Starts the list, once the character and the paths are known, and reads "events" and "clips". Any may be NULL. */
void take_read_clips(take_loader *loader, const sinew_json *entries, const sinew_json *events,
                     const sinew_json *root_motion);
/* Gives the clips their events, but for those that `graph` holds, which got them as it was read. It may be NULL. */
void take_give_events(take_loader *loader, const sinew_json *events, const sinew_graph *graph);
/* Adds the clips of --motion to a bare model's: the one that --clip names, or else all. The first is the one to play.
 */
void take_add_motion(take_loader *loader);
/* The clip that --clip names, or else the first; -1 for none. */
int take_named_clip(take_loader *loader, const sinew_model *source, const char *path);

#endif
