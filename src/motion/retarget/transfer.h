/*
 * Retargeting one pose, in stages. Between measuring the legs and solving them, a clip or a stream decides how the feet
 * are held. Places are in body space, from the target's origin, and in its units.
 */
#ifndef SINEW_MOTION_RETARGET_TRANSFER_H
#define SINEW_MOTION_RETARGET_TRANSFER_H

#include "motion/retarget/plan.h"

/* One leg in one pose. */
typedef struct sn_tread {
    sn_vec3 ankle, ball; /* the source's, scaled */
    double clearance;    /* of its sole above the floor, in legs */
    sn_vec3 hip, goal;   /* the target's hip, and where its ankle goes if nothing holds it */
    sn_vec3 anchor;      /* where the source's foot would put that ankle */
    double reach;        /* how far the ankle may be from the hip before the hips give way */
    double bearing;      /* 1 for a leg below the body, 0 for a raised one */
} sn_tread;

/* A foot does not slide while this, with its hold added, stays the same. */
static inline sn_vec3 sn_tread_slip(const sn_tread *tread) {
    return sn_sub(tread->goal, tread->anchor);
}

static inline void sn_tread_sway(sn_tread *tread, sn_vec3 sway) {
    tread->hip = sn_add(tread->hip, sway);
    tread->goal = sn_add(tread->goal, sway);
}

typedef struct sn_transfer {
    const sn_plan *plan;
    bool planting;
    /* How to read the source. */
    sn_stance stance;
    sn_sandwich *to_motion;   /* by node: turns its model-space rotation into its motion */
    sn_vec3 *slide_rests;     /* by node of the target that slides */
    sn_vec3 *balls;           /* by leg, as in sn_leg, and scaled */
    double *levels;           /* likewise */
    float to_body[12];        /* from the source's model space to these places */
    bool turned;              /* that has a rotation */
    sinew_transform *neutral; /* for an additive result: what the source's rest pose gives */
    /* The present pose. */
    const float *matrices;
    sn_quat *from_motions, *motions;
    sn_vec3 *places;
    sn_vec3 pelvis;
    sn_quat *bends; /* by bone of a leg: what solving adds */
    sn_tread *treads;
    double yaw;              /* of the root, which is kept while the body is not upright */
    sinew_transform *locals; /* in the plan's order */
} sn_transfer;

/* `stance` is the source's. False without memory. */
bool sn_transfer_create(sn_transfer *transfer, const sn_plan *plan, const sn_stance *stance, sn_arena *arena);

/* Gives the target's nodes their motions, and places the body as its scale says. */
void sn_transfer_turn(sn_transfer *transfer, const float *matrices);
/* Fills in `treads`. */
void sn_transfer_measure_legs(sn_transfer *transfer);
/* Moves the hips sideways by `sway` and down by `drop`, and bends each leg to its tread's goal. */
void sn_transfer_solve_legs(sn_transfer *transfer, sn_vec3 sway, double drop);
/* Fills in `locals`. */
void sn_transfer_finish(sn_transfer *transfer);

/* Works out the places of some nodes from those of their carriers, with the hips where they are. */
void sn_transfer_place(sn_transfer *transfer, const int *nodes, int count);

static inline sn_vec3 sn_transfer_source_place(const sn_transfer *transfer, int node) {
    return sn_affine_point(transfer->to_body, sn_node_place(transfer->matrices, node));
}

/* Moves the whole body. */
static inline void sn_transfer_shift(sn_transfer *transfer, sn_vec3 by) {
    for (int i = 0; i < transfer->plan->placed_count; i++)
        transfer->places[transfer->plan->placed[i]] = sn_add(transfer->places[transfer->plan->placed[i]], by);
    transfer->pelvis = sn_add(transfer->pelvis, by);
}

/* Keeps a body that lies, rolls or stands on its hands as near to the ground as the source is. */
void sn_transfer_ground(sn_transfer *transfer);

/* The speed of a foot over a floor that moves by `floor`, in legs a second. */
double sn_tread_speed(const sn_plan *plan, const sn_tread *before, const sn_tread *after, sn_vec3 floor,
                      double seconds);
/* How firmly a foot at that speed is held, beside the pull to its goal. `pace` is the body's speed. */
double sn_tread_grip(const sn_tread *tread, double speed, double pace);
/* Whether a foot counts as on the ground, given whether it did before. */
bool sn_tread_is_down(const sn_tread *tread, double speed, double pace, bool was_down);
/* A held foot's offset from its goal, cut down to what a leg can bear. */
sn_vec3 sn_tread_limit_hold(const sn_plan *plan, sn_vec3 hold);
/* The part of a hold that the hips should go along with, as when wide ones turn over one foot. */
sn_vec3 sn_tread_strain(const sn_plan *plan, sn_vec3 hold);
/* How far the hips must drop for the leg to reach its goal, weighted by the grip. */
double sn_tread_drop(const sn_plan *plan, const sn_tread *tread, double grip);

/* The time in which a foot that is let go returns to its goal, and the hips to their height. */
#define SN_RELEASE_SECONDS 0.1

#endif
