/* The root motion of a layer's clips, through a part of an update. */
#ifndef SINEW_CONTROL_ROOT_MOTION_H
#define SINEW_CONTROL_ROOT_MOTION_H

#include "asset/root_path.h"
#include "control/clock.h"

sinew_status sn_root_motion_bind(const sn_root **root, const sn_machine_desc *desc, sn_arena *arena,
                                 sinew_error *error);
/* Sets a state's `travel`. Its clips get their paths if they are mirror images, which no library has prepared. */
sinew_status sn_root_motion_prepare(const sn_root *root, sn_bound_state *state, sinew_error *error);
/* The SINEW_ROOT_ parts that a state's clips change. */
static inline unsigned sn_state_travel(const sn_root *root, const sn_bound_state *state) {
    return state->base == SN_NO_BASE ? sn_root_path_travel(root, sn_root_path_of(root, state->leaves->clip))
                                     : state->travel;
}

/*
 * A *chord* is a move whose translation is in the axes that the character has half way through its turn. Along an arc
 * that is the direction of travel, so chords can be weighted and added, and the sum hardly depends on the step.
 */
static inline sn_move sn_chord_of(sn_move move) {
    return (sn_move){sn_turn(move.translation, -move.yaw / 2), move.yaw};
}

static inline sn_move sn_move_of(sn_move chord) {
    return (sn_move){sn_turn(chord.translation, chord.yaw / 2), chord.yaw};
}

/* After SN_TRANSLATION and SN_ROTATION comes the share of the host's pose, which may cover either. */
enum {
    SN_HOST_COVER = 2,
    SN_COVERS
};

/* The motion of some clips, each times its weight, with the sums of the weights of those that have such a curve. */
typedef struct sn_move_blend {
    sn_move chord;
    double cover[SN_COVERS];
} sn_move_blend;

#define SN_STAY ((sn_move){{0, 0, 0}, 0})
#define SN_NO_MOVE ((sn_move_blend){{{0, 0, 0}, 0}, {0, 0, 0}})

/* What one clip does over a stretch. */
sn_move sn_move_over(const sn_root *root, const sn_stretch *stretch);
/* Adds what a state's clips will do in the next `seconds`. */
void sn_move_blend_add(sn_move_blend *blend, const sn_root *root, const sn_clock *clock, double seconds, double share);
/* Lays a layer's one-shots over its motion, between two times in an update that has yet to move them. */
void sn_move_blend_shots(sn_move_blend *blend, const sn_layer *layer, double start, double end);
/* Adds the states of a paused layer, which cover the layers below with no motion. */
void sn_move_blend_hold(sn_move_blend *blend, const sn_layer *layer);
/* Adds what is left of an inertial transition's momentum, over the next `seconds`. */
void sn_move_blend_momentum(sn_move_blend *blend, const sn_layer *layer, double seconds);

/* The motion of a layer's states in a second, at this instant. */
sn_momentum sn_layer_velocity(const sn_layer *layer);

#endif
