/*
 * The root motion of a whole update. Weights that change, and turns that are blended, make it an integral. So a layer's
 * time passes in short *pieces* wherever its own states need that, and the update is cut into *slices*, between which
 * the layers are blended one slice at a time. Mostly one of each is exact.
 */
#ifndef SINEW_CONTROL_TRAVEL_H
#define SINEW_CONTROL_TRAVEL_H

#include "control/root_motion.h"

enum {
    SN_MOST_SLICES = 64
};

/* The layers so far. `totals` are for normalizeWeights. */
typedef struct sn_slice {
    sn_move chord;
    double totals[2];
} sn_slice;

typedef struct sn_travel {
    sn_slice *slices;
    int count;
    double dt;
    bool normalize;
} sn_travel;

/* One layer's part. Its caller sets the first four fields, and zeroes the rest. */
typedef struct sn_layer_travel {
    const sn_travel *all;
    double mask;    /* the weight on the root node, above 0 */
    unsigned given; /* a bit for each of that node's channels that the host's pose has */
    bool lowest;    /* there is no motion below for it to cover, so only its own moves matter */

    int slice;
    sn_move move;                    /* in this slice */
    double cover[SN_COVERS], weight; /* likewise, each times the seconds that it held */
    double seconds;
    sn_move passed; /* in the update */
} sn_layer_travel;

/* How many pieces or slices so many seconds are cut into. */
int sn_travel_parts(double seconds, int most);
/* Whether the motion of a layer's states must be summed in pieces. */
bool sn_travel_needs_pieces(const sn_layer *layer);
/* As many of `seconds` as lie in one slice, from `time` into the update. */
double sn_travel_fit(sn_layer_travel *travel, const sn_layer *layer, double time, double seconds);
/* Adds a piece that fits. */
void sn_travel_add(sn_layer_travel *travel, const sn_layer *layer, const sn_move_blend *motion, double time,
                   double seconds);
/* After its states' last piece, and before its one-shots and its weight move on. They hold still if not `played`. */
void sn_travel_finish(sn_layer_travel *travel, const sn_layer *layer, bool played);
sn_move sn_travel_total(const sn_travel *travel);

#endif
