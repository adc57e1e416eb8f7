/* What the stages of the kernel hand to each other, with a leg in each lane. */
#ifndef SINEW_ANIMATOR_FEET_LANES_WIDE_H
#define SINEW_ANIMATOR_FEET_LANES_WIDE_H

#include "animator/feet/space_wide.h"

/* These five have a wide number for each float of a record in feet.h. */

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
    xz gradient;
} foot_memory;

typedef struct foot_report {
    xyz rays[SINEW_RAYS_PER_FOOT][2];
    wide grip, unused;
} foot_report;

typedef struct hit {
    xyz point, normal;
} hit;

#define WIDENS(record, narrow) _Static_assert(sizeof(record) == WIDE * sizeof(narrow), #record " follows " #narrow)
WIDENS(cue, sn_feet_cue);
WIDENS(body_memory, sn_body_memory);
WIDENS(foot_memory, sn_foot_memory);
WIDENS(foot_report, sn_foot_report);
WIDENS(hit, sinew_ground_hit);

/* A tier in model space, as animated. */
typedef struct posed_tier {
    similarity own;
    rotor unmirrored;       /* its turn, without the half turn that stands for a mirror of its own */
    sn_lane_sets unwritten; /* its lanes that some member has not written */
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

/* A leg as it is animated. */
typedef struct leg_shape {
    wide length, full; /* from the hip to the ankle, and the same with the knee straight */
    xyz hinge;         /* the knee's */
    xz angle;          /* the cosine and sine of its bend about that */
    wide fixed, swing; /* at any bend, the length squared is fixed + swing * the cosine */
    wide per_swing;
} leg_shape;

/* The legs that the path works on at once: those of several characters, or some of one's. */
typedef struct slice {
    foot_memory was, now;
    foot_report report;
    hit hits[SINEW_RAYS_PER_FOOT];

    wide grounded;  /* above 0 if there is ground under the foot */
    wide lowest;    /* of the foot's level and of the ground that it is heading for */
    xyz move;       /* of the ankle */
    rotor turn;     /* of the foot */
    xz lead, ahead; /* how far the foot will have gone by the next pose, and how much further it is looking */
    leg_shape shape;

    /* The answer. */
    rotor rotations[3];    /* of the hip, the knee and the ankle */
    xyz ankle_translation; /* if any foot is detached */

    int first; /* its first lane in an sn_by_leg */
    posed_tier *tiers;
    const similarity *hip, *knee, *foot;
} slice;

#endif
