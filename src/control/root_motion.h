/* The root motion of a layer's clips, through a span of an update. */
#ifndef SINEW_CONTROL_ROOT_MOTION_H
#define SINEW_CONTROL_ROOT_MOTION_H

#include "asset/root_path.h"
#include "control/clock.h"

sinew_status sn_root_motion_bind(const sn_root **root, const sn_machine_desc *desc, sn_arena *arena,
                                 sinew_error *error);

/* After SN_TRANSLATION and SN_ROTATION comes the share of the host's pose, which may cover either. */
enum {
    SN_HOST_COVER = 2,
    SN_COVERS
};

/* The motion of some clips, each times its weight, with the sums of the weights of those that have such a curve. */
typedef struct sn_move_blend {
    sn_move move;
    double cover[SN_COVERS];
} sn_move_blend;

#define SN_NO_MOVE ((sn_move_blend){{{0, 0, 0}, 0}, {0, 0, 0}})

/* Adds what a state's clips will do in the next `seconds`. */
void sn_move_blend_add(sn_move_blend *blend, const sn_root *root, const sn_clock *clock, double seconds, double share);
/* Lays a one-shot's motion over a layer's, taking its share from what is there. */
void sn_move_blend_cover(sn_move_blend *blend, const sn_move_blend *over);
/* Adds the states of a paused layer, which cover the layers below with no motion. */
void sn_move_blend_hold(sn_move_blend *blend, const sn_layer *layer);

#endif
