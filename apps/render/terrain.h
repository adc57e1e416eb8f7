/* A take's ground as a model to draw: a solid strip along its course. */
#ifndef SINEW_RENDER_TERRAIN_H
#define SINEW_RENDER_TERRAIN_H

#include "take/ground.h"

#include <sinew/gl.h>

/* Set the first two fields, and zero the rest. */
typedef struct terrain {
    sinew_gl *gl;
    const take_ground *ground;
    sinew_model *model;
    sinew_gl_model *uploaded;
    float along[2], across[2]; /* what the strip covers, from least to most */
    float base;                /* the height of its underside */
} terrain;

/* Makes the strip lie under a box. It is made anew only if it does not already. */
sinew_status terrain_cover(terrain *self, const sinew_box *box, sinew_error *error);
/* The level move to the strip with this number, of several that lie side by side, from the middle outwards. */
void terrain_lane(const terrain *self, int index, float move[3]);
void terrain_free(terrain *self);

#endif
