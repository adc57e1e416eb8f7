/* What the stages of the kernel hand to each other, with a leg in each lane. */
#ifndef SINEW_ANIMATOR_FEET_LANES_WIDE_H
#define SINEW_ANIMATOR_FEET_LANES_WIDE_H

#include "animator/feet/space_wide.h"

/* These four have a wide number for each float of sn_feet_cue, sn_body_memory, sn_foot_memory and sinew_ground_hit. */

typedef struct cue {
    xyz position;
    wide seconds;
    xyz moved;
    wide recent;
    xyz scale;
    wide weight;
    rotor rotation;
} cue;

typedef struct body_memory {
    xyz axes[3], origin;
    wide rate, lean, known, unused;
} body_memory;

typedef struct foot_memory {
    xz print, facing, hold;
    wide twist, lift, level, rate;
    xz gradient, rays[SINEW_RAYS_PER_FOOT];
    wide grip, unused;
} foot_memory;

typedef struct hit {
    xyz point, normal;
} hit;

_Static_assert(sizeof(cue) == WIDE * sizeof(sn_feet_cue) && sizeof(body_memory) == WIDE * sizeof(sn_body_memory) &&
                   sizeof(foot_memory) == WIDE * sizeof(sn_foot_memory) &&
                   sizeof(hit) == WIDE * sizeof(sinew_ground_hit),
               "a wide record follows its narrow one");

/* A tier in model space, as animated. */
typedef struct posed_tier {
    similarity own;
    rotor unmirrored; /* its turn, without the half turn that stands for a mirror of its own */
} posed_tier;

/* What a character's legs share, which is the same in each of their lanes. */
typedef struct character {
    cue cue;
    body_memory was, now;

    /* From the last pose to this one. */
    wide_mask fresh; /* there was none, and everything goes straight to its goal */
    wide per_second;
    xyz from_world[3];   /* by rows */
    xyz carry[3], shift; /* likewise from the last pose's model space, and where its origin was */
    xz travel;           /* the body's, over the ground */
    wide pace;           /* and its speed */
    wide stood;          /* its rise in the last pose */

    /* If the body leans. */
    xyz middle; /* of the hip joints */
    xz lean;    /* the gradient that it is pitched to, about that point */

    /* The answer. */
    wide check;      /* finite if there is one */
    xyz translation; /* of the body's node */
    rotor rotation;  /* likewise, if it leans */
} character;

/* The legs that the path works on at once: those of several characters, or some of one's. */
typedef struct slice {
    foot_memory was, now;
    hit hits[SINEW_RAYS_PER_FOOT];

    wide grounded;     /* above 0 if there is ground under the foot */
    wide lowest;       /* of the foot's level and of the ground that it is heading for */
    xyz move;          /* of the ankle */
    rotor turn;        /* of the foot */
    wide length, full; /* from the hip to the ankle as animated, and with the knee straight */

    /* The answer. */
    rotor hip_rotation, knee_rotation, ankle_rotation;
    xyz ankle_translation; /* if any foot is detached */

    int first; /* its first lane in an sn_by_leg */
    posed_tier *tiers;
    const similarity *hip, *knee, *foot;
} slice;

#endif
