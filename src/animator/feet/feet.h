/*
 * Feet, as a modifier. A pose goes through three stages:
 *
 *     joints   reads the animated legs in model space
 *     footing  decides, from those and from the last pose, where each foot and the body belong
 *     legs     moves the body, and bends the legs to reach
 *
 * All of it is in model space. What is remembered is carried from the last pose's model space into this one's.
 */
#ifndef SINEW_ANIMATOR_FEET_FEET_H
#define SINEW_ANIMATOR_FEET_FEET_H

#include "animator/feet/space.h"
#include "animator/modifier.h"

#include <sinew/feet.h>

/* A node that the feet read. Each follows its parent in their list, whose entry 0 stands for model space. */
typedef struct sn_feet_joint {
    int node, parent; /* `parent` is an entry of the list, as are the joints of a leg */
    uint32_t place;   /* of its lane, in floats from the first tile */
    int tile, lane;   /* `lane` is within the tile */
} sn_feet_joint;

typedef struct sn_leg {
    int hip, knee, foot;
    bool detached; /* the foot is not below the knee */
    bool carried;  /* it is below the body */
    sn_xyz hinge;  /* in the hip joint's space: the unit axis about which the knee bends further */
    sn_rotor sole; /* from a level sole that points along +Z, to the foot's space */
    float ankle_height, heel, ball, toe;
    float end;           /* with more than two legs: +1 shared among those in front, and -1 among those behind */
    sn_xz print, facing; /* at rest: the ball of the foot, and its direction */
} sn_leg;

/* A declaration, bound to a rig. */
typedef struct sn_feet {
    const sn_feet_joint *joints;
    int joint_count, body, leg_count;
    float size; /* the mean length of a leg, which all thresholds go by */
    float reach, max_gradient, max_hold;
    float span; /* from the hind legs to the front ones; 0 if the body does not lean */
    sn_leg legs[SINEW_MAX_LEGS];
} sn_feet;

/* A height that follows its goal as a critically damped spring. */
typedef struct sn_level {
    float height, rate;
} sn_level;

/* A foot after a pose. */
typedef struct sn_foot_memory {
    sn_xz print, facing; /* as animated: where the ball is or would be with the sole flat, and its direction */
    sn_xz hold;          /* from there to where it is held */
    float twist;         /* and its turn about +Y, in radians */
    sn_level level;      /* of the ground that it goes by */
    sn_xz gradient;      /* and that ground's rise */
    sn_xz lead, ahead;   /* how far it will have gone by the next pose, and how much further it is looking */
    float lift, grip;
} sn_foot_memory;

/* The linear part of a transform, by rows. */
typedef struct sn_axes {
    sn_xyz x, y, z;
} sn_axes;

typedef struct sn_feet_memory {
    sn_vec3 position; /* with `axes`, from that pose's model space to the world */
    sn_axes axes;
    uint32_t known; /* 0 if there was no such pose, and then nothing else here counts */
    sn_xz body;
    sn_level level;
    float lean; /* the gradient that the body is pitched to */
    uint32_t unused;
    sn_foot_memory feet[];
} sn_feet_memory;

/*
 * Two memories follow it, and then the hits. A pose reads the older memory and writes the newer, so posing again gives
 * the same result. They change places when time has passed.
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

static inline size_t sn_feet_hits_size(const sn_feet *feet) {
    return (size_t)feet->leg_count * SINEW_RAYS_PER_FOOT * sizeof(sinew_ground_hit);
}

/* One leg in one pose. `footing` fills it in. */
typedef struct sn_stride {
    float length, full; /* from the hip to the ankle as animated, and with the knee straight */
    sn_xyz move;        /* of the ankle */
    sn_rotor turn;      /* of the foot */
} sn_stride;

/* The scratch of one pose. */
typedef struct sn_feet_pose {
    sn_stride strides[SINEW_MAX_LEGS];
    sn_xyz middle;          /* of the hip joints; only if the body leans */
    sn_xz lean;             /* the gradient that the body is pitched to, about that point */
    float rise;             /* of the body */
    sn_similarity frames[]; /* by joint, as animated */
} sn_feet_pose;

/* A leg is straightened freely up to this share of its full length, or as far as it is animated. */
#define SN_EASY_REACH 0.975F

/* After more seconds than this without a pose, the last one says nothing. */
#define SN_LONGEST_PAUSE 0.5F

extern const sn_modifier_hooks sn_feet_hooks;

/* bind.c */
sinew_status sn_feet_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error);

/* joints.c. A pose without tiles is the rest pose. */
void sn_feet_read_joints(const sn_feet *feet, const sn_local_pose *pose, sn_similarity *frames);

/* footing.c */
sn_axes sn_world_axes(const sn_world *world);
/* Writes the newer memory. False if the pose or the ground gives no finite answer. */
bool sn_feet_find_footing(const sn_feet *feet, sn_feet_state *state, const sn_world *world, sn_feet_pose *posed);

/* legs.c */
void sn_feet_bend_legs(const sn_feet *feet, const sn_feet_pose *posed, float weight, sn_local_pose *pose);

/* stage.c: whether the feet have nothing to do, at this weight or with this animator's detail mask. */
bool sn_feet_off(const sn_modifier_call *call, const sinew_mask *detail);

SN_INLINE sn_xyz sn_axes_apply(const sn_axes *axes, sn_xyz a) {
    return (sn_xyz){sn_xyz_dot(axes->x, a), sn_xyz_dot(axes->y, a), sn_xyz_dot(axes->z, a)};
}

/* A direction turned about +Y by a small angle. */
SN_INLINE sn_xz sn_twisted(sn_xz a, float angle) {
    const float cosine = 1 - angle * angle / 2;
    const float sine = angle * (1 - angle * angle / 6);
    return (sn_xz){a.x * cosine + a.z * sine, a.z * cosine - a.x * sine};
}

#endif
