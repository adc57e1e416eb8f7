/* The inside of chain IK: its joints, and their limits. */
#ifndef SINEW_POSE_CHAIN_H
#define SINEW_POSE_CHAIN_H

#include "pose/solver.h"

/* One axis that a joint can turn about. */
typedef struct sn_freedom {
    sn_vec3 axis;     /* in its parent's space */
    double room[2];   /* radians to its limit, backwards and forwards */
    double effect[6]; /* of a radian, on the end's position and then its rotation */
    double give;      /* 1, or less while it presses against its limit */
} sn_freedom;

typedef struct sn_link {
    const sn_limit *limit;
    sn_quat rest, rotation; /* `rotation` never changes its sign, so it knows which way round it has gone */
    sn_vec3 translation, scale;
    sn_vec3 origin, axes[3]; /* its own place and its parent's axes, in the space of the first link's parent */
    double twist;            /* about the limit's axis */
    sn_freedom freedoms[3];
    int freedom_count;
} sn_link;

/* Brings a link that has its limit, rest and rotation within that limit, and finds its freedoms. */
void sn_link_start(sn_link *link);
/* The same after turning it by an angle about each of its freedoms. */
void sn_link_turn(sn_link *link, const double *angles);

#endif
