/*
 * Feet, as a modifier. Each leg has a lane of the kernel, so four cost little more than two. A pose goes through:
 *
 *     joints_wide   reads the animated legs in model space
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

/* A number for each leg. Lanes beyond the last leg repeat the first. */
typedef float sn_by_leg[SN_LANES];

/* A node that the feet read. Padding changes nothing, and has a `node` of -1 and no `bits`. */
typedef struct sn_feet_joint {
    const float *rest; /* its lane of the rest pose */
    sn_lane_sets bits; /* its lane of the tile, in every channel */
    uint32_t place;    /* of its lane, in floats from the first tile */
    int tile, node;
} sn_feet_joint;

/* A tier has one joint for each leg, or one that they all share. A short leg has padding above its joints. */
typedef struct sn_feet_tier {
    const sn_feet_joint *joints;
    int parent; /* an earlier tier, or 0 for model space */
    bool shared;
} sn_feet_tier;

/* A declaration, bound to a rig. */
typedef struct sn_feet {
    const struct sn_feet_kernel *kernel;
    int leg_count;
    int stride;                 /* of a memory's rows */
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
    sn_by_leg end;               /* if the body leans: +1 shared among those in front, and -1 among those behind */
    const float *at_rest;        /* the rows of a memory, for the rest pose */
} sn_feet;

/* The rows of a memory. Those of a level vector are x and then z. */
enum {
    SN_FOOT_PRINT = 0,    /* as animated: where the ball is, or would be with the sole flat */
    SN_FOOT_FACING = 2,   /* and its direction */
    SN_FOOT_HOLD = 4,     /* from there to where it is held */
    SN_FOOT_TWIST = 6,    /* and its turn about +Y, in radians */
    SN_FOOT_LEVEL = 7,    /* the height of the ground that it goes by */
    SN_FOOT_RATE = 8,     /* and the speed of its spring */
    SN_FOOT_GRADIENT = 9, /* and that ground's rise */
    SN_FOOT_LIFT = 11,    /* the animated height of the sole */
    SN_FOOT_GRIP = 12,    /* how firmly it is planted */
    SN_FOOT_RAYS = 13,    /* where the next are to be cast: every x, and then every z */
    SN_FOOT_ROWS = SN_FOOT_RAYS + 2 * SINEW_RAYS_PER_FOOT
};

typedef struct sn_feet_memory {
    double position[3]; /* with `axes`, from that pose's model space to the world */
    float axes[3][3];
    uint32_t known; /* 0 if there was no such pose, and then nothing else here counts */
    float body[3];  /* its x and z as animated, and between them its rise */
    float rate;     /* the speed of that rise's spring */
    float lean;     /* the gradient that the body is pitched to */
    uint32_t unused;
    float rows[];
} sn_feet_memory;

/*
 * Two memories follow it, and then the hits, into which the kernel may read past the last row. A pose reads the older
 * memory and writes the newer, so posing again gives the same result. They change places when time has passed.
 */
typedef struct sn_feet_state {
    float weight, goal, fade_rate;
    float seconds; /* between the two */
    uint32_t newer;
    uint32_t unused;
} sn_feet_state;

static inline size_t sn_feet_rows_size(const sn_feet *feet) {
    return (size_t)feet->stride * SN_FOOT_ROWS * sizeof(float);
}

static inline size_t sn_feet_memory_size(const sn_feet *feet) {
    return sizeof(sn_feet_memory) + sn_align(sn_feet_rows_size(feet), sizeof(double));
}

static inline sn_feet_memory *sn_feet_memory_of(const sn_feet *feet, sn_feet_state *state, uint32_t which) {
    return (void *)((unsigned char *)(state + 1) + which * sn_feet_memory_size(feet));
}

static inline sinew_ground_hit *sn_feet_hits(const sn_feet *feet, sn_feet_state *state) {
    return (sinew_ground_hit *)sn_feet_memory_of(feet, state, 2);
}

enum {
    SN_HIT_FLOATS = sizeof(sinew_ground_hit) / sizeof(float)
};

/* The scratch of one pose. The kernel's own follows it, on a cache line. */
typedef struct sn_feet_pose {
    /* What the legs tell the body. */
    sn_by_leg hip[3];
    sn_by_leg grounded; /* 1 if there is ground under the foot */
    sn_by_leg level;    /* the rise at which the leg is as it was animated */
    sn_by_leg easy;     /* the most that leaves it at ease, also on the ground that it is heading for */
    sn_by_leg ceiling;  /* the most that it can reach from */
    /* The hits in model space. A row has the first ray of every leg, then the second, and so on. */
    float contacts[SN_HIT_FLOATS][SINEW_MAX_RAYS + SN_LANES];
    float rows[SN_FOOT_ROWS * SINEW_MAX_LEGS + SN_LANES]; /* of the newer memory, with room for a wide store */

    const sn_feet *feet;
    const sn_feet_memory *was;
    sn_feet_memory *now;
    const sinew_ground_hit *hits;

    /* From the last pose to this one. */
    bool fresh; /* there was none, and everything goes straight to its goal */
    float seconds, per_second;
    float origin[3], from_world[3][3];
    float carry[3][4]; /* from the last pose's model space */
    float travel[2];   /* the body's, over the ground */
    float pace;        /* and its speed */
    float stood;       /* its rise in the last pose */

    float middle[3]; /* of the hip joints, if the body leans */
    float lean[2];   /* the gradient that it is pitched to, about that point */
} sn_feet_pose;

typedef struct sn_feet_kernel {
    /* Writes the newer memory and changes the pose. False, with the pose as it was, if there is no finite answer. */
    bool (*pose)(sn_feet_pose *posed, const sn_world *world, float weight, sn_local_pose *pose);
    /* The rays that the rows of a memory ask for, in the place that it was posed in. */
    void (*aim)(const sn_feet *feet, const sn_feet_memory *place, const float *rows, sinew_ground_ray *rays);
    size_t (*scratch_size)(const sn_feet *feet);
} sn_feet_kernel;

/* Close to exp(-x) for x of 0 or more, and the same on every machine. */
#define SN_DECAY_SQUARE 0.48F
#define SN_DECAY_CUBE 0.235F
static inline float sn_feet_decay(float x) {
    return 1 / (1 + x * (1 + x * (SN_DECAY_SQUARE + SN_DECAY_CUBE * x)));
}

/* Fills in a memory's `position` and `axes`. */
SN_INLINE void sn_feet_note_place(sn_feet_memory *memory, const sn_world *world) {
    const float x = (float)world->rotation.v.x;
    const float y = (float)world->rotation.v.y;
    const float z = (float)world->rotation.v.z;
    const float w = (float)world->rotation.w;
    const float twice[3] = {2 * (float)world->scale.x, 2 * (float)world->scale.y, 2 * (float)world->scale.z};
    const float halves[3][3] = {{0.5F - y * y - z * z, x * y - z * w, x * z + y * w},
                                {x * y + z * w, 0.5F - x * x - z * z, y * z - x * w},
                                {x * z - y * w, y * z + x * w, 0.5F - x * x - y * y}};
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 3; k++)
            memory->axes[row][k] = halves[row][k] * twice[k];
    memcpy(memory->position, &world->position, sizeof memory->position);
}

/* stage.c */
extern const sn_modifier_hooks sn_feet_hooks;
/* Whether the feet have nothing to do, at their weight or with a detail mask, which may be NULL. */
bool sn_feet_off(const sn_modifier_call *call, const sinew_mask *detail);

#endif
