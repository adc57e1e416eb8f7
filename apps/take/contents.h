/* What an open take holds: reading fills it in, and playing only looks. */
#ifndef SINEW_TAKE_CONTENTS_H
#define SINEW_TAKE_CONTENTS_H

#include "take/file.h"

#include <sinew/json.h>

/* A command is due this many seconds early, so that a time written in decimals falls on the frame that was meant. */
#define TAKE_TOLERANCE 1e-6

/* One command of the script. Which fields count depends on its verb. */
typedef struct take_command {
    const struct take_verb *verb;
    const sinew_json *json;
    int order; /* in the file */
    double at;
    const char *layer, *state, *parameter, *constraint, *node, *attachment, *snapshot, *expression, *chain;
    const sinew_json *clip, *value, *target, *mask_json, *pose_json, *weights_json, *root_motion_json;
    double time, offset, speed, cursor, fade_in, fade_out, heading;
    float weight, rate, point[3], pole[3];
    sinew_transform transform;
    int blend, playback;
    bool loop, mirror, single_frame, inertial, rigid, paused, world;
    const char *warp;
    const sinew_json *clip_set, *nodes_json;
    double seed;
    int easing;
    float yaw;
    bool local, teleport;
    const char *bytes_text;
    const sinew_json *definition_json;
    /* Prepared from the JSON values above. */
    const bool *parts; /* a flag for each of the character's */
    const void *bytes;
    size_t byte_count;
    const sinew_constraint_desc *definition;
    sinew_mask *mask;
    const sinew_pose_input *pose;
    float *weights;
    unsigned root_parts;
    int slot; /* of the snapshot or the attachment; or a layer's new place */
} take_command;

/* The character, or something attached to it. */
typedef struct take_item {
    const char *name, *path;
    sinew_model *model;
    const char *node; /* a prop's; NULL for clothing */
    sinew_transform offset;
    sinew_bind_options bind;
    bool attached; /* at the start */
} take_item;

typedef enum take_role {
    TAKE_ROLE_MODEL,
    TAKE_ROLE_MASK,
    TAKE_ROLE_OTHER
} take_role;

typedef struct take_source_file {
    const char *path;
    take_role role;
} take_source_file;

typedef struct take_block {
    struct take_block *next;
    double data[];
} take_block;

struct take_file {
    take_block *blocks;            /* the memory of everything below that is not an asset */
    sinew_json_document *document; /* NULL for a bare model */
    take_source_file *sources;
    int source_count;
    const char *lua_path;
    sinew_mask_options paths;
    double fps, duration;
    sinew_simd simd;
    sinew_limits limits;
    sinew_load_options loading; /* what all its models share */
    take_item *items;
    int item_count;
    take_command *commands; /* in the order that they run */
    int command_count;
    const struct take_step *steps; /* its frames, if the script has updates of its own; see replay.h */
    int step_count;
    int snapshot_count;
    const bool *hidden;              /* the character's parts that start so, or NULL */
    sinew_animator *animator;        /* before any command: players start as clones of it */
    sinew_animator_options settings; /* that it was made with, but for the graph and the clips */
    bool has_graph;                  /* it has a graph, constraints or root motion of its own */
    sinew_graph *final_graph;
    const bool *unlisted; /* by property, or NULL: those of a model's own face, if the take does not use it */
    const struct take_ground *ground; /* or NULL */
    const struct take_crowd *crowd;   /* or NULL */
};

#endif
