/* What one pose of a humanoid tells about its stance. */
#ifndef SINEW_MOTION_RETARGET_POSTURE_H
#define SINEW_MOTION_RETARGET_POSTURE_H

#include "motion/retarget/figure.h"

typedef struct sn_posture {
    const sn_figure *figure;
    const float *matrices;
    sn_quat frame; /* from model space to the body as it stands here */
    bool neutral;  /* it is symmetric and stands straight, as a pose that a character is modelled in does */
    bool upright;  /* it is neutral, and its up is Y */
    /* By role: takes its node from this pose to the stance, and how far to trust that beside other poses. */
    sn_quat turns[SINEW_ROLE_COUNT];
    double weights[SINEW_ROLE_COUNT];
} sn_posture;

/* Fills in all but the turns and weights. */
void sn_posture_open(sn_posture *posture, const sn_figure *figure, const float *matrices, bool may_be_neutral);
/* Fills in those. `floor` is the height of a standing ankle in model space, where the pose is not neutral. */
void sn_posture_straighten(sn_posture *posture, double floor);

/* Takes a node from rest to the stance. `owner` is its role, or the nearest above it. */
sn_quat sn_posture_turn_from_rest(const sn_posture *posture, int node, sinew_role owner);
/* From a role's node to that of the next role, as a unit vector in the body's frame. */
sn_vec3 sn_posture_direction(const sn_posture *posture, sinew_role left_role, int side);

/* Half-way between the two sides' nodes of a role that both have. */
sn_vec3 sn_posture_middle(const sn_posture *posture, sinew_role left_role);
/* The height of the lower ankle along the body's up axis if the pose is neutral, and otherwise along Y. */
double sn_posture_ankle_height(const sn_posture *posture);
/* Whether a neutral pose has its soles at a height of 0. */
bool sn_posture_is_grounded(const sn_posture *posture);

#endif
