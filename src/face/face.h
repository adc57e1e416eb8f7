/*
 * A face: expressions, correctives and the gaze. A graph holds all of its own as one modifier, since they depend on
 * each other. `declare` builds that, `bind` joins it with the model's own and finds its names in a rig, and `spread`
 * and `gaze` run it.
 */
#ifndef SINEW_FACE_FACE_H
#define SINEW_FACE_FACE_H

#include "animator/modifier.h"

#include <sinew/face.h>

/* As a graph holds it. */
typedef struct sn_face_desc {
    sn_names names; /* of the expressions; this also holds their count */
    sinew_expression_desc *expressions;
    sinew_corrective_desc *correctives;
    int corrective_count;
    const sinew_gaze_desc *gaze;
} sn_face_desc;

enum {
    SN_GROUPS = SINEW_GROUP_MOUTH + 1
};

/* What one float of a pose's values gains at full strength. */
typedef struct sn_share {
    int value;
    float gain;
} sn_share;

typedef struct sn_shares {
    const sn_share *items;
    int count;
} sn_shares;

typedef struct sn_expression {
    const sinew_expression_desc *desc;
    int value; /* that the layers blend it in, or -1 */
    sinew_expression_group group;
    sinew_override overrides[SN_GROUPS];
    sn_shares shares;
} sn_expression;

/* One of `value`, `expression` and `joint` is not -1. */
typedef struct sn_driver {
    int value, expression, joint;
    sn_vec3 axis; /* of unit length, or zero */
    double from, to;
} sn_driver;

typedef struct sn_corrective {
    const sn_driver *drivers;
    int driver_count;
    sn_shares shares;
} sn_corrective;

/* The order of a gaze's expressions. */
enum {
    SN_LOOK_LEFT,
    SN_LOOK_RIGHT,
    SN_LOOK_DOWN,
    SN_LOOK_UP,
    SN_LOOKS
};

/* In *gaze space* the face points along +Z, with +X to its left and +Y up. */
typedef struct sn_gaze {
    sinew_gaze_desc desc; /* with its default ranges filled in */
    const sinew_gaze_desc *declared;
    int value; /* the first of the two that the layers blend it in, or -1 */
    int head;
    float from_head[12];       /* into gaze space */
    int eyes[2];               /* the left and the right; or -1 */
    sn_quat to_eye_parents[2]; /* from gaze space */
    int expressions[SN_LOOKS]; /* or -1 */
} sn_gaze;

/* Bound to a rig. */
typedef struct sn_face {
    sn_names names;
    const sn_expression *expressions;
    const sn_corrective *correctives;
    int corrective_count;
    const sn_gaze *gaze; /* or NULL */
} sn_face;

/* What the host has set. */
typedef struct sn_face_state {
    float target[3], target_weight;
    float values[]; /* by expression */
} sn_face_state;

extern const sn_modifier_hooks sn_face_hooks;

/* Never NULL, though `graph` may be. */
const sn_face_desc *sn_graph_face(const sinew_graph *graph);
/* Adds all of an sn_face_desc. */
sinew_status sn_graph_add_face(sinew_graph_builder *builder, const void *face, sinew_error *error);
uint64_t sn_hash_face(uint64_t hash, const void *desc);

sinew_status sn_face_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error);
/* The face's expressions are bound already. */
sinew_status sn_gaze_bind(sn_gaze *gaze, const sinew_gaze_desc *desc, const sn_face *face, sn_modifier *modifier,
                          const sn_modifier_binder *binder, sinew_error *error);

/* For a gaze by bones. */
void sn_gaze_turn_eyes(const sn_modifier_call *call);
/* For one by expressions: adds to their weights. False if it looks straight ahead. */
bool sn_gaze_add_looks(const sn_modifier_call *call, float *weights);
/* Applies the expressions and the correctives to the animator's values. */
void sn_face_spread(const sn_modifier_call *call);

#endif
