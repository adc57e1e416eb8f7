/* The inside of a graph. A builder is a graph that is not finished yet. */
#ifndef SINEW_ASSET_GRAPH_H
#define SINEW_ASSET_GRAPH_H

#include "base/names.h"
#include "base/vector.h"

#include <sinew/graph.h>

/* The limit on every speed and rate, so that no product of them can overflow a clock. */
#define SN_FASTEST 1e9

/* The ends of a transition that are not states. */
enum {
    SN_START = -1,
    SN_ANY = -2,
    SN_END = -3,
    SN_FIRST_GROUP = -4 /* and the others below it */
};

/* From a group's index to the end that stands for it, and back. */
static inline int sn_group_end(int group) {
    return SN_FIRST_GROUP - group;
}

/* In a 2D tree, the way from one child to another; see sn_band_between(). */
typedef struct sn_band {
    double along, across, scale, squared;
    double mirror; /* -1 if the other lies straight across, and so on both sides; otherwise 1 */
} sn_band;

/* A clip or a tree. Branch 0 is the state's own, and child i is branch i + 1, so parents come before children. */
typedef struct sn_branch {
    sinew_child_desc desc;
    double speed;
    int parent, first_child, next_sibling; /* branches; 0 ends a list */
    int x, y;                              /* parameters */
    int16_t weight;                        /* likewise */
    bool assigned;                         /* its clip was set by sinew_layer_assign() */
    bool mirror_assigned;                  /* and so was its `mirror` */
    double radius, angle;                  /* of its point */
    const sn_band *bands;                  /* in a small 2D tree, to each sibling; and one of zeros to end them */
} sn_branch;

/* An angle that is less than two turns, brought within half a turn. */
static inline double sn_within_half_turn(double angle) {
    return fabs(angle) > SN_PI ? angle - copysign(2 * SN_PI, angle) : angle;
}

static inline sn_band sn_band_between(const sn_branch *own, const sn_branch *other, bool polar) {
    sn_band band = {(double)other->desc.point[0] - own->desc.point[0],
                    (double)other->desc.point[1] - own->desc.point[1], .scale = 1, .mirror = 1};
    if (polar) {
        const double turn = own->radius > 0 && other->radius > 0 ? sn_within_half_turn(other->angle - own->angle) : 0;
        const bool opposite = fabs(turn) > SN_PI - 1e-6;
        /* Radii count in proportion to their mean. Here the angles are multiplied by it instead. */
        const double sum = own->radius + other->radius;
        band = (sn_band){other->radius - own->radius, (opposite ? SN_PI : turn) * sum, sum / 2, 0, opposite ? -1 : 1};
    }
    band.squared = band.along * band.along + band.across * band.across;
    return band;
}

/* Some of a layer's `ranked` transitions. */
typedef struct sn_exits {
    int first, count;
} sn_exits;

typedef struct sn_state {
    sinew_state_desc desc;
    double speed;
    sn_branch *branches;
    int branch_count;
    sn_exits exits; /* its own, and then its groups' from the innermost out */
    int group;      /* or -1, here and in the two parameters */
    int speed_parameter, time_parameter;
} sn_state;

typedef struct sn_group {
    sinew_group_desc desc;
    int parent, depth; /* -1 and 1 for one that lies in the layer itself */

    /* Set when the graph is finished. */
    sn_exits starts, exits, on_exit;
    int entry;         /* the end to go on to when none of `starts` holds */
    int default_state; /* where that leads in the end, by the `starts` that have no conditions */
} sn_group;

/* A condition as an update tries it: the value lies in a range, or outside it. */
typedef struct sn_test {
    double low, high;
    int parameter;
    bool outside;
} sn_test;

typedef struct sn_transition {
    sinew_transition_desc desc;
    int from, to;         /* in a finished graph a layer's END has become its `entry`, unless that is a group */
    const sn_test *tests; /* by condition */
    int scope;            /* the group whose START or END it names, or -1 */
    bool windowed;
    bool timed;    /* it has a window or an exit time */
    bool smoothed; /* a condition is on a smoothed parameter */
} sn_transition;

typedef struct sn_graph_layer {
    sinew_layer_desc desc;
    float weight;
    int weight_parameter;         /* or -1 */
    const int *target_parameters; /* by driven target */
    sn_names state_names, group_names;
    sn_state *states;
    sn_group *groups;
    sn_transition *transitions;
    int transition_count;

    /* Set when the graph is finished. */
    const sn_transition **ranked; /* each once, by source and in the order tried; then the lists of states in groups */
    sn_exits any;
    const sn_transition *start; /* or NULL */
    int entry;                  /* the state or group that it starts in, or -1 if it has no states */
    int default_state;          /* as a group's */
    bool inertial, interrupts;  /* some transition is so */
} sn_graph_layer;

typedef struct sn_clip_set {
    sinew_clip_set_desc desc;
    sn_names swapped; /* numbered as the swaps are */
} sn_clip_set;

struct sinew_graph {
    sn_asset asset;
    sn_names parameter_names, layer_names, constraint_names; /* these also hold the counts */
    sinew_parameter_desc *parameters;
    sn_graph_layer *layers;
    sinew_constraint_desc *constraints;
    struct sn_graph_modifier *modifiers; /* in order of rank */
    sinew_mirror_pair *mirror_pairs;
    int modifier_count, mirror_pair_count;
    sn_names tag_names; /* with the names of groups */
    sn_names clip_set_names, clip_event_names, warp_names;
    sn_clip_set *clip_sets;
    sinew_clip_events_desc *clip_events;
    sinew_warp_desc *warps;
    const sinew_clip **clips;
    int clip_count, smoothed_count;
    const char *root_node;
    unsigned root_parts;
    uint64_t fingerprint;
};

struct sinew_graph_builder {
    sinew_graph graph;
};

/* Whether a state or a group, given as an end, lies in a group at any depth. */
bool sn_end_is_in(const sn_graph_layer *layer, int end, int group);
/* Whether a state has a tag, or lies in a group that has that tag or name. */
bool sn_state_has_tag(const sn_graph_layer *layer, int state, const char *tag);
/* A state or a group, as an end; or SN_START with an error. */
int sn_require_end(const sn_graph_layer *layer, const char *name, sinew_error *error);
/* Frees a graph or a builder, with what it holds. */
void sn_graph_free(const sinew_graph *graph);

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
