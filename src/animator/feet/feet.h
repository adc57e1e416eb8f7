/*
 * Feet, as a modifier. Each leg has a lane of the kernel. Its arithmetic is one long chain that takes as long for two
 * lanes as for eight, so the legs of a party of characters go through it together:
 *
 *     party_wide    brings each character's numbers into its lanes, and at the end takes them back
 *     joints_wide   finds the animated legs in model space
 *     body_wide     carries what is remembered from the last pose's model space into this one's
 *     footing_wide  decides where each foot belongs
 *     body_wide     decides where the body belongs
 *     legs_wide     moves the body, and bends the legs to reach
 *
 * Heights are carried along the slope that they stand on, and only what that leaves is closed by a spring. So a slope
 * is followed without lag, and a stair's edge without a jump.
 */
#ifndef SINEW_ANIMATOR_FEET_FEET_H
#define SINEW_ANIMATOR_FEET_FEET_H

#include "animator/modifier.h"

#include <sinew/feet.h>

/* After more seconds than this without a pose, the last one says nothing. */
#define SN_LONGEST_PAUSE 0.5F
/* Added to a divisor that may be 0. Its square is no denormal. */
#define SN_TINY 1e-18F
/* What has died away to this is dropped, before it becomes a denormal. */
#define SN_NEGLIGIBLE 1e-12F

enum {
    SN_HIT_FLOATS = sizeof(sinew_ground_hit) / sizeof(float),
    SN_TILE_ROWS = sizeof(sn_tile) / sizeof(float[SN_LANES])
};

/*
 * A number for each lane. A character has `stride` lanes, of which those beyond its last leg repeat its first, and then
 * the pattern starts again.
 */
typedef float sn_by_leg[SINEW_MAX_LEGS];

/* A node that the feet read. */
typedef struct sn_feet_joint {
    const float *rest; /* its lane of the rest pose */
    sn_lane_sets bits; /* its lane of the tile, in every channel */
    uint32_t place;    /* of its lane, in floats from the first tile */
    int tile, node;
} sn_feet_joint;

/* A tier has one joint for each leg, or one that they all share. A short leg has padding above its joints. */
typedef struct sn_feet_tier {
    sn_by_leg rest[SN_TILE_ROWS]; /* as the rows of a tile */
    const sn_feet_joint *joints;  /* `stride` of them, or one */
    int parent;                   /* an earlier tier, or 0 for model space */
    unsigned padding;             /* a bit for each lane that is always at rest, which there changes nothing */
    bool shared;
} sn_feet_tier;

/* What a pose remembers of a foot. A level vector is x and then z. */
typedef struct sn_foot_memory {
    float print[2];    /* as animated: where the ball is, or would be with the sole flat */
    float facing[2];   /* and its direction */
    float hold[2];     /* from there to where it is held */
    float twist;       /* and its turn about +Y, in radians */
    float lift;        /* the animated height of the sole */
    float level;       /* the height of the ground that it goes by */
    float rate;        /* and the speed of its spring */
    float gradient[2]; /* and that ground's rise */
} sn_foot_memory;

/* And of the body. */
typedef struct sn_body_memory {
    float axes[3][3]; /* of model space, in the world */
    float origin[3];  /* its x and z as animated, and between them its rise */
    float rate;       /* the speed of that rise's spring */
    float lean;       /* the gradient that it is pitched to */
    float known;      /* 0 if there was no such pose, and then nothing else in the memory counts */
    float unused;
} sn_body_memory;

typedef struct sn_feet_memory {
    sn_vec3 position; /* of model space, in the world */
    sn_body_memory body;
    sn_foot_memory feet[];
} sn_feet_memory;

/* What the last pose tells the host of a foot, besides. */
typedef struct sn_foot_report {
    sinew_ground_ray rays[SINEW_RAYS_PER_FOOT]; /* the next to be cast */
    float grip;                                 /* how firmly it is planted */
    float unused;
} sn_foot_report;

/* A declaration, bound to a rig. */
typedef struct sn_feet {
    const struct sn_feet_kernel *kernel;
    int leg_count;
    int stride, shift;          /* a character's lanes, which are a power of two, and its exponent */
    const sn_feet_tier *tiers;  /* from 1 */
    int tier_count;             /* with the one that stands for model space */
    int body, hip, knee, ankle; /* tiers */
    bool any_detached; /* some foot is not below its knee, and so the ankles' tiers start again from the root */
    float size;        /* the mean length of a leg, which all thresholds go by */
    float reach, max_gradient, max_hold;
    float span; /* from the hind legs to the front ones; 0 if the body does not lean */

    sn_by_leg hinge[3]; /* in the hip joint's space: the unit axis about which the knee bends further */
    sn_by_leg sole[4];  /* the turn from a level sole that points along +Z, to the foot's space */
    sn_by_leg ankle_height, heel, ball, toe;
    sn_by_leg detached, carried; /* 1 if the foot is not below the knee; 1 if it is below the body */
    sn_by_leg share;             /* 1 shared among the legs, and 0 in a lane that repeats one */
    sn_by_leg end;               /* if the body leans: +1 shared among those in front, and -1 among those behind */

    /* For the rest pose. */
    sn_foot_memory at_rest[SINEW_MAX_LEGS];
    sn_vec3 spots[SINEW_MAX_LEGS][SINEW_RAYS_PER_FOOT]; /* that the rays pass through */
} sn_feet;

static inline int sn_leg_in(const sn_feet *feet, int lane) {
    const int place = lane & (feet->stride - 1);
    return place < feet->leg_count ? place : 0;
}

/*
 * Two memories follow it, then the hits, and then the reports. A pose reads the older memory and writes the newer, so
 * posing again gives the same result. They change places when time has passed.
 */
typedef struct sn_feet_state {
    float weight, goal, fade_rate;
    float seconds; /* between the two */
    uint32_t newer;
    uint32_t unused;
} sn_feet_state;

static inline size_t sn_feet_memory_size(const sn_feet *feet) {
    return sizeof(sn_feet_memory) + (size_t)feet->leg_count * sizeof(sn_foot_memory);
}

static inline sn_feet_memory *sn_feet_memory_of(const sn_feet *feet, sn_feet_state *state, uint32_t which) {
    return (void *)((unsigned char *)(state + 1) + which * sn_feet_memory_size(feet));
}

static inline sinew_ground_hit *sn_feet_hits(const sn_feet *feet, sn_feet_state *state) {
    return (sinew_ground_hit *)sn_feet_memory_of(feet, state, 2);
}

static inline sn_foot_report *sn_feet_reports(const sn_feet *feet, sn_feet_state *state) {
    return (sn_foot_report *)(sn_feet_hits(feet, state) + feet->leg_count * SINEW_RAYS_PER_FOOT);
}

/* What a pose is told of its character. */
typedef struct sn_feet_cue {
    float position[3], seconds; /* since the last pose */
    float moved[3];             /* to where it was then */
    float recent;               /* 1 if that pose was soon enough ago to count, and otherwise 0 */
    float scale[3], weight;
    float rotation[4];
} sn_feet_cue;

/* One character of a party. */
typedef struct sn_feet_member {
    sn_feet_cue cue;
    const sn_feet_memory *was;
    sn_feet_memory *now;
    const sinew_ground_hit *hits;
    sn_foot_report *reports;
    sn_local_pose *pose;
} sn_feet_member;

typedef struct sn_feet_kernel {
    /*
     * Writes each member's reports and its newer memory, but for the position, and changes its pose. Returns a bit for
     * each that got a finite answer. The others' poses are as they were, and their memories may hold anything.
     */
    unsigned (*pose)(const sn_feet *feet, const sn_feet_member *members, int count, void *scratch);
    size_t (*scratch_size)(const sn_feet *feet);
    int lanes;
} sn_feet_kernel;

/* stage.c */
extern const sn_modifier_hooks sn_feet_hooks;

/* Whether the feet have nothing to do, at their weight or with a detail mask, which may be NULL. */
SN_INLINE bool sn_feet_off(const sn_modifier_call *call, const sinew_mask *detail) {
    const sn_feet *feet = call->modifier->bound;
    const sn_feet_state *state = call->state;
    bool shown = !detail;
    for (int i = 0; !shown && i < feet->leg_count; i++) {
        const sn_feet_joint *knee = &feet->tiers[feet->knee].joints[i];
        shown = detail->tiles[knee->tile].carried & knee->bits;
    }
    return !shown || (state->weight == 0 && state->goal == 0);
}

#endif
