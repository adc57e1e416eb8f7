/* FBX's transform formula, and the change from a file's axes to ours. */
#ifndef SINEW_IO_FBX_TRANSFORM_H
#define SINEW_IO_FBX_TRANSFORM_H

#include "base/vector.h"

/* The properties that make a node's transform. Rotations are Euler angles in degrees. */
typedef enum sn_fbx_term {
    SN_FBX_TRANSLATION,
    SN_FBX_ROTATION,
    SN_FBX_SCALING,
    SN_FBX_PRE_ROTATION,
    SN_FBX_POST_ROTATION,
    SN_FBX_ROTATION_OFFSET,
    SN_FBX_ROTATION_PIVOT,
    SN_FBX_SCALING_OFFSET,
    SN_FBX_SCALING_PIVOT,
    SN_FBX_TERMS
} sn_fbx_term;

/* Rotation orders are numbered as in the file: XYZ, XZY, YZX, YXZ, ZXY, ZYX. The first axis named turns first. */
enum {
    SN_FBX_XYZ = 0,
    SN_FBX_LAST_ORDER = 5
};

sn_quat sn_fbx_from_euler(sn_vec3 degrees, int order);
sn_vec3 sn_fbx_to_euler(sn_quat rotation, int order);

/* Where a node's origin lies in its parent, given its whole rotation: pre-rotation, rotation and post-rotation. */
sn_vec3 sn_fbx_origin(const sn_vec3 terms[SN_FBX_TERMS], sn_quat rotation);

static inline sn_vec3 sn_fbx_times(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline bool sn_fbx_is_zero(sn_vec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

/*
 * A left-handed file is mirrored in x throughout, which needs no negative scale. The roots are then turned, so the
 * other nodes keep the axes that the artist gave them.
 */
typedef struct sn_fbx_space {
    double unit; /* metres */
    bool mirrored;
    sn_quat turn;
} sn_fbx_space;

/* What takes a point in a node's space to ours, where a unit of that node is `unit` of ours. */
static inline sn_vec3 sn_fbx_stretch(const sn_fbx_space *space, double unit) {
    return (sn_vec3){space->mirrored ? -unit : unit, unit, unit};
}

#endif
