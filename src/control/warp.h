/*
 * Bending root motion to meet a target. The *miss* is the difference between the target and where the clip would
 * arrive. It is made up evenly over the time that is left, so a fade or a moving target only changes its rate.
 */
#ifndef SINEW_CONTROL_WARP_H
#define SINEW_CONTROL_WARP_H

#include "control/root_motion.h"

/* What the active state does about warps in the next piece of time. */
typedef struct sn_bend {
    int warp; /* the one that it bends towards, or -1 */
    int leaf;
    double mark;    /* that leaf's phase on arrival */
    double seconds; /* until then, or until there may be something to bend towards */
} sn_bend;

sn_bend sn_bend_find(const sn_layer *layer, const sn_clock *active);
/* Bends a piece of the layer's motion, which has `passed` so far in the update. The clock has not yet moved on. */
sn_move sn_bend_piece(const sn_bend *bend, const sn_layer *layer, const sn_clock *active, sn_move passed, sn_move piece,
                      double seconds);
/* Drops the targets that a layer was bending towards. */
void sn_warps_abandon(const sn_layer *layer);
/* At an update's end, gives the targets relative to where the character has got to. */
void sn_warps_follow(const sn_machine *machine, sn_control *control, sn_move moved);

static inline sn_move sn_warp_target(const sn_warp *warp) {
    return (sn_move){{warp->position[0], warp->position[1], warp->position[2]}, warp->yaw};
}

void sn_warp_aim(sn_warp *warp, sn_move target);
bool sn_warps_valid(const sn_machine *machine, const sn_control *control);

#endif
