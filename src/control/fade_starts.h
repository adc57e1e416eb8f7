/* Remembers where a cross-fade began, so that its rotations keep to the way round that was shorter then. */
#ifndef SINEW_CONTROL_FADE_STARTS_H
#define SINEW_CONTROL_FADE_STARTS_H

#include "control/clock.h"

/* After a state has joined the others in a fade. */
void sn_fade_starts_add(const sn_layer *layer);
/* Before a slot leaves a fade that goes on. */
void sn_fade_starts_remove(const sn_layer *layer, int slot);
bool sn_fade_starts_valid(const sn_layer *layer);

/* For a layer that holds several states. */
void sn_layer_fade(const sn_layer *layer, sn_fade *fade);

#endif
