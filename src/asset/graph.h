/* The inside of a graph. A builder is a graph that is not finished yet. */
#ifndef SINEW_ASSET_GRAPH_H
#define SINEW_ASSET_GRAPH_H

#include "base/names.h"

#include <sinew/graph.h>

/* The limit on every speed and rate, so that no product of them can overflow a clock. */
#define SN_FASTEST 1e9

/* The ends of a transition that are not states. */
enum {
    SN_START = -1,
    SN_ANY = -2,
    SN_END = -3
};

/* A clip or a tree. Branch 0 is the state's own, and child i is branch i + 1, so parents come before children. */
typedef struct sn_branch {
    sinew_child_desc desc;
    double speed;
    int parent, first_child, next_sibling; /* branches; 0 ends a list */
    int x, y;                              /* parameters */
    int16_t weight;                        /* likewise. Narrow, as a branch of 128 bytes is quicker to index */
    bool assigned;                         /* its clip was set by sinew_layer_assign() */
    bool mirror_assigned;                  /* and so was its `mirror` */
    double radius, angle;                  /* of its point */
} sn_branch;

/* Some of a layer's `ranked` transitions. */
typedef struct sn_exits {
    int first, count;
} sn_exits;

typedef struct sn_state {
    sinew_state_desc desc;
    double speed;
    sn_branch *branches;
    int branch_count;
    sn_exits exits;
} sn_state;

typedef struct sn_transition {
    sinew_transition_desc desc;
    int from, to;          /* in a finished graph END has become the default state, which is -1 if there is none */
    const int *parameters; /* by condition */
} sn_transition;

typedef struct sn_graph_layer {
    sinew_layer_desc desc;
    float weight;
    sn_names state_names;
    sn_state *states;
    sn_transition *transitions;
    int transition_count;

    /* Set when the graph is finished. */
    const sn_transition **ranked; /* by source, then in the order that they are tried */
    sn_exits any;
    const sn_transition *start; /* or NULL */
    int default_state;
    bool inertial; /* some transition is */
} sn_graph_layer;

struct sinew_graph {
    sn_asset asset;
    sn_names parameter_names, layer_names, constraint_names; /* these also hold the counts */
    sinew_parameter_desc *parameters;
    sn_graph_layer *layers;
    sinew_constraint_desc *constraints;
    struct sn_graph_modifier *modifiers; /* in order of rank */
    sinew_mirror_pair *mirror_pairs;
    int modifier_count, mirror_pair_count;
    const char *root_node;
    unsigned root_parts;
    uint64_t fingerprint;
};

struct sinew_graph_builder {
    sinew_graph graph;
};

/* Checks a value for a parameter, and rounds it to the parameter's type. */
sinew_status sn_parameter_value(const sinew_parameter_desc *parameter, double *value, sinew_error *error);
sinew_status sn_check_speed(double speed, sinew_error *error);
sinew_status sn_check_root_parts(unsigned parts, sinew_error *error);
/* The length of a fade, and the progress that it starts from. */
sinew_status sn_check_fade(double time, double offset, sinew_error *error);

/* As sinew_graph_add_state(), to any layer. */
sinew_status sn_graph_add_state(sinew_graph_builder *builder, int layer, const sinew_state_desc *desc, double speed,
                                sinew_error *error);
/* Sets the clip of a branch that is not a tree; NULL makes it empty. False without memory. */
bool sn_graph_assign(sinew_graph_builder *builder, sn_state *state, int branch, const char *clip);
void sn_graph_assign_mirror(sn_state *state, int branch, bool mirror);

/* Moves a layer to another index, or for -1 removes it. After a failure the builder can only be destroyed. */
sinew_status sn_graph_move_layer(sinew_graph_builder *builder, int layer, int place, sinew_error *error);

/* A builder that holds all that `graph` does. */
sinew_status sn_graph_edit(const sinew_graph *graph, const sinew_allocator *allocator, sinew_graph_builder **builder,
                           sinew_error *error);
/* Turns the builder itself into a graph, or on failure destroys it. */
sinew_status sn_graph_finish(sinew_graph_builder *builder, sinew_graph **graph, sinew_error *error);

#endif
