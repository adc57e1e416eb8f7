/* What the readers of the two versions of VRM's springs share. */
#ifndef SINEW_IO_GLTF_VRM_SPRINGS_H
#define SINEW_IO_GLTF_VRM_SPRINGS_H

#include "io/gltf/vrm.h"

#include <sinew/springs.h>

/* Indices of colliders that have been kept. */
typedef struct sn_collider_group {
    int *colliders;
    int count;
} sn_collider_group;

typedef struct sn_vrm_springs {
    sn_vrm *vrm;
    sinew_spring_chain *chains;
    sinew_collider *colliders;
    sn_collider_group *groups;
    int chain_count, collider_count, group_count;
    bool *swings; /* by node */
    int work;     /* steps through lists and up the hierarchy, which a small file could otherwise ask many of */
    bool faulty;  /* a value of the item being read was wrong, and has been warned of */
} sn_vrm_springs;

/* Readers of a member, which may be absent. A wrong one sets `faulty`. */

const sinew_json *sn_vrm_springs_list(sn_vrm_springs *reader, const sinew_json *object, const char *key);
/* A finite number, clamped to the range with a warning. */
float sn_vrm_springs_number(sn_vrm_springs *reader, const sinew_json *object, const char *key, float usual, float low,
                            float high);
/* An array of three numbers, or an object with "x", "y" and "z". */
void sn_vrm_springs_vector(sn_vrm_springs *reader, const sinew_json *object, const char *key, float *vector);

/* A joint's values, but for its node. VRM 0.x spells one key its own way. */
sinew_spring_joint sn_vrm_springs_joint(sn_vrm_springs *reader, const sinew_json *json, const char *stiffness_key);
/* A chain's name, centre and colliders. */
sinew_spring_chain sn_vrm_springs_chain(sn_vrm_springs *reader, const sinew_json *json, const char *name_key);
/* Counts steps of work. False once there have been too many, or the import has failed. */
bool sn_vrm_springs_afford(sn_vrm_springs *reader, int steps);
void sn_vrm_springs_add_chain(sn_vrm_springs *reader, const sinew_spring_chain *chain);
/* Its index, or -1 if it is left out. */
int sn_vrm_springs_add_collider(sn_vrm_springs *reader, const sinew_collider *collider);

void sn_vrm_read_secondary_animation(sn_vrm_springs *reader, const sinew_json *json);
void sn_vrm_read_spring_bones(sn_vrm_springs *reader, const sinew_json *json);

#endif
