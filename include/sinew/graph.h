/** @file
 * A graph holds parameters and layers, each layer a state machine. It names its clips and nodes instead of pointing to
 * them, so one graph serves any model that has those names. Build one here, or load it with <sinew/io.h>.
 */
#ifndef SINEW_GRAPH_H
#define SINEW_GRAPH_H

#include <sinew/mask.h>

SINEW_BEGIN

/** An asset: parameters, layers, states, blend trees, transitions and constraints. */
typedef struct sinew_graph sinew_graph;
/** A graph under construction. Things are numbered from 0 in the order added, and added before they are named. */
typedef struct sinew_graph_builder sinew_graph_builder;

/** Limits of one graph. */
enum {
    SINEW_MAX_LAYERS = 1024,
    SINEW_MAX_PARAMETERS = 4096,
    SINEW_MAX_STATES = 4096,       /**< in one layer */
    SINEW_MAX_TRANSITIONS = 65536, /**< in one layer */
    SINEW_MAX_CHILDREN = 255,      /**< in one state's blend tree, at all depths together */
    SINEW_MAX_MARKERS = 16,        /**< in one state */
    SINEW_MAX_CONSTRAINTS = 4096,
    SINEW_MAX_MIRROR_PAIRS = 1024
};

/** The type of a parameter. */
typedef enum sinew_parameter_type {
    SINEW_PARAMETER_FLOAT = 0,   /**< held and compared in single precision */
    SINEW_PARAMETER_INTEGER = 1, /**< 32 bits */
    SINEW_PARAMETER_BOOLEAN = 2,
    SINEW_PARAMETER_TRIGGER = 3 /**< a boolean that resets after the update in which a transition uses it */
} sinew_parameter_type;

/** A value that the host sets, and that every layer's conditions and trees read. */
typedef struct sinew_parameter_desc {
    size_t size;
    const char *name;
    sinew_parameter_type type;
    double value; /**< at the start */
} sinew_parameter_desc;

/** How a layer combines with those below it. */
typedef enum sinew_blend {
    SINEW_BLEND_OVERWRITE = 0,  /**< moves from the layers below towards its own pose */
    SINEW_BLEND_ADDITIVE = 1,   /**< adds its difference from the rest pose, or from a reference pose */
    SINEW_BLEND_MODEL_SPACE = 2 /**< overwrites, with rotations blended in model space: an aim that ignores the hips */
} sinew_blend;

/** A layer. Its weight is an argument. */
typedef struct sinew_layer_desc {
    size_t size;
    const char *name;
    sinew_blend blend;
    bool masked; /**< whether `mask` counts, since a mask without entries covers nothing */
    const sinew_mask_entry *mask;
    int mask_count;
    const char *reference_clip; /**< when additive, measure from this clip's pose at `reference_time` */
    double reference_time;
} sinew_layer_desc;

/** How a blend tree weighs its children. */
typedef enum sinew_tree {
    SINEW_TREE_NONE = 0, /**< a clip */
    SINEW_TREE_1D = 1,
    SINEW_TREE_2D_CARTESIAN = 2,
    SINEW_TREE_2D_DIRECTIONAL = 3,
    SINEW_TREE_DIRECT = 4
} sinew_tree;

/** A state. Its speed is an argument; a negative one plays from the end. */
typedef struct sinew_state_desc {
    size_t size;
    const char *name; /**< not START, END or ANY, which every layer has */
    const char *clip; /**< NULL for the clip with the state's name. While there is no such clip, nothing plays */
    bool empty;       /**< plays nothing on purpose, so that the layers below show */
    bool once;        /**< stops at its end instead of looping */
    bool is_default;  /**< the state to start in, unless a transition leads from START */
    sinew_tree tree;
    const char *parameter_x, *parameter_y; /**< of a 1D or 2D tree */
    bool unsynchronized;                   /**< each clip of the tree runs on its own clock */
    /**
     * Names of events, such as the two footfalls, on which a looping state's clips line up with each other and, across
     * a transition, with a state that has the same markers. Each clip needs each event once, in this cyclic order.
     */
    const char *const *markers;
    int marker_count;
    const char *reference_clip; /**< replaces the layer's reference pose for this state */
    double reference_time;
    bool pose;   /**< plays the pose that the host gives its layer with sinew_layer_set_pose(); implies `empty` */
    bool mirror; /**< swaps left and right in its clip or tree; see `mirror` in sinew_animator_options */
} sinew_state_desc;

/** A clip or a subtree in a state's blend tree. Its speed is an argument, and is not 0. */
typedef struct sinew_child_desc { // NOLINT(clang-analyzer-optin.performance.Padding): it grows only at its end
    size_t size;
    const char *name;
    const char *clip; /**< NULL for the clip with the child's name */
    bool empty;
    float point[2];        /**< in a 1D or 2D parent */
    const char *parameter; /**< its weight, in a direct parent */
    sinew_tree tree;
    const char *parameter_x, *parameter_y;
    bool mirror; /**< swaps left and right in its clip or subtree, and so back again under a mirrored parent */
} sinew_child_desc;

/**
 * Two things that mirroring swaps, where it would not find them by itself: nodes by name or path, or else morph
 * targets, properties or events by name. One that is paired with itself stays on its side.
 */
typedef struct sinew_mirror_pair {
    const char *left, *right;
} sinew_mirror_pair;

/** How a condition compares its parameter with its value. */
typedef enum sinew_predicate {
    SINEW_PREDICATE_EQUAL_TO = 0,
    SINEW_PREDICATE_NOT_EQUAL_TO = 1,
    SINEW_PREDICATE_LESS_THAN = 2,
    SINEW_PREDICATE_LESS_THAN_EQUAL_TO = 3,
    SINEW_PREDICATE_GREATER_THAN = 4,
    SINEW_PREDICATE_GREATER_THAN_EQUAL_TO = 5
} sinew_predicate;

/** A test of a parameter. True is 1 and false is 0. */
typedef struct sinew_condition {
    const char *parameter;
    sinew_predicate predicate;
    double value;
} sinew_condition;

/** Whose transitions may interrupt a cross-fade. All but the first are followed by those from ANY. */
typedef enum sinew_interruption {
    SINEW_INTERRUPTION_NONE = 0,
    SINEW_INTERRUPTION_PREV_STATE = 1,
    SINEW_INTERRUPTION_NEXT_STATE = 2,
    SINEW_INTERRUPTION_PREV_STATE_NEXT_STATE = 3,
    SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE = 4
} sinew_interruption;

/** A transition. */
typedef struct sinew_transition_desc {
    size_t size;
    const char *from; /**< a state, "START" or "ANY" */
    const char *to;   /**< a state, or "END" for the default state */
    double fade;      /**< seconds; 0 is a cut */
    double exit_time; /**< the active state's progress at which it may be taken; 0 for any time */
    double offset;    /**< the new state's first progress, 0..1 */
    int priority;     /**< the lowest is tried first */
    sinew_interruption interruption;
    bool to_self;  /**< may lead to the active state */
    bool inertial; /**< cut, and let the old pose's offset and velocity die away over `fade` */
    const sinew_condition *conditions;
    int condition_count;
} sinew_transition_desc;

/** What a constraint does. */
typedef enum sinew_constraint_type {
    /** Bends `root` and `middle` so that `node` reaches the target, or points the limb at one out of reach. */
    SINEW_CONSTRAINT_TWO_BONE_IK = 0,
    /** Turns `node`'s axis towards the target, sharing the turn equally along the chain from `root`. */
    SINEW_CONSTRAINT_LOOK_AT = 1,
    /** Sets `node`'s transform relative to its parent. */
    SINEW_CONSTRAINT_SET_LOCAL = 2,
    /** Sets `node`'s transform in model space. */
    SINEW_CONSTRAINT_SET_MODEL = 3,
    /** Experimental. Bends every joint from `root` down, within its limit, so that `node` reaches the target. */
    SINEW_CONSTRAINT_CHAIN_IK = 4
} sinew_constraint_type;

/** Experimental. How far a joint of an IK chain may turn from its rest rotation. Angles are in radians. */
typedef struct sinew_joint_limit {
    size_t size;
    const char *node;
    bool hinge;                 /**< it turns only about `axis`. Otherwise it is a cone, within which `axis` swings */
    float axis[3];              /**< in the joint's own space. For a cone, zero is the direction of the next joint */
    float min_angle, max_angle; /**< about `axis`, within a whole turn either way: the hinge's range, or the twist */
    float swing;                /**< the cone's half angle, up to a half turn */
} sinew_joint_limit;

/** A constraint. Nodes are given by name or path. */
typedef struct sinew_constraint_desc {
    size_t size;
    const char *name; /**< unique among the constraints; NULL for the same as `node` */
    sinew_constraint_type type;
    const char *node;
    const char *middle; /**< IK: the knee or elbow; NULL for `node`'s parent */
    const char *root;   /**< IK: NULL for `middle`'s parent. Look-at: NULL for `node` alone. A chain needs one */
    float axis[3];      /**< look-at: the direction in `node`'s own space that looks; zero for +Z */
    float max_angle;    /**< look-at: the most that it turns away from the animation; 0 for no limit */
    bool keep_rotation; /**< IK: `node` keeps its animated model-space rotation, as a foot should */

    /* The rest is experimental. */
    const char *target_node;  /**< IK and look-at: the target is in this node's space, and moves with it */
    float target[3];          /**< IK and look-at: the target at the start */
    float target_rotation[4]; /**< IK: the target's rotation at the start; zero for none */
    float weight;             /**< IK and look-at: the weight at the start */
    float softness;           /**< IK: the share of the limb's length over which it eases into full reach, 0..1 */
    float release_angle;      /**< look-at: it lets go of a target that is further round than this; 0 for the usual */
    bool keep_level;          /**< look-at: turns about model space's Y and then up or down, and so adds no tilt */
    const sinew_joint_limit *limits; /**< chain: for some of its joints; the others are free */
    int limit_count;
    int iterations; /**< chain: the steps of its solver; 0 for the usual */
} sinew_constraint_desc;

/** The parts of a node's motion that root motion takes, in model space. Combine them with `|`. */
enum {
    SINEW_ROOT_X = 1,
    SINEW_ROOT_Y = 2,
    SINEW_ROOT_Z = 4,
    SINEW_ROOT_YAW = 8
};

/** Starts an empty graph. `allocator` may be NULL. */
SINEW_API sinew_status sinew_graph_builder_create(const sinew_allocator *allocator, sinew_graph_builder **builder,
                                                  sinew_error *error);
/** Frees a builder; graphs built from it live on. */
SINEW_API void sinew_graph_builder_destroy(sinew_graph_builder *builder);
/** Adds a parameter. */
SINEW_API sinew_status sinew_graph_add_parameter(sinew_graph_builder *builder, const sinew_parameter_desc *desc,
                                                 sinew_error *error);
/** Adds a layer on top. States and transitions go to the layer added last. */
SINEW_API sinew_status sinew_graph_add_layer(sinew_graph_builder *builder, const sinew_layer_desc *desc, float weight,
                                             sinew_error *error);
/** Adds a state. Children go to the state added last. */
SINEW_API sinew_status sinew_graph_add_state(sinew_graph_builder *builder, const sinew_state_desc *desc, double speed,
                                             sinew_error *error);
/** Adds a child under `parent`, which is an earlier child or -1 for the state's own tree. `child` may be NULL. */
SINEW_API sinew_status sinew_graph_add_child(sinew_graph_builder *builder, int parent, const sinew_child_desc *desc,
                                             double speed, int *child, sinew_error *error);
/** Adds a transition. */
SINEW_API sinew_status sinew_graph_add_transition(sinew_graph_builder *builder, const sinew_transition_desc *desc,
                                                  sinew_error *error);
/** Adds a constraint, to run after those added before it. */
SINEW_API sinew_status sinew_graph_add_constraint(sinew_graph_builder *builder, const sinew_constraint_desc *desc,
                                                  sinew_error *error);
/** Takes root motion from the node at this path; `parts` is a set of SINEW_ROOT_ flags. NULL turns it off. */
SINEW_API sinew_status sinew_graph_set_root_motion(sinew_graph_builder *builder, const char *node, unsigned parts,
                                                   sinew_error *error);
/** Adds a pair for the mirrored states and children. */
SINEW_API sinew_status sinew_graph_add_mirror_pair(sinew_graph_builder *builder, const char *left, const char *right,
                                                   sinew_error *error);
/** Makes a graph of what has been added so far, which includes at least one layer. */
SINEW_API sinew_status sinew_graph_build(const sinew_graph_builder *builder, sinew_graph **graph, sinew_error *error);

/** Takes another reference. */
SINEW_API sinew_graph *sinew_graph_retain(const sinew_graph *graph);
/** Gives a reference back. */
SINEW_API void sinew_graph_release(const sinew_graph *graph);

/** The number of parameters. */
SINEW_API int sinew_graph_parameter_count(const sinew_graph *graph);
/** A parameter. */
SINEW_API const sinew_parameter_desc *sinew_graph_parameter(const sinew_graph *graph, int parameter);
/** The number of layers. */
SINEW_API int sinew_graph_layer_count(const sinew_graph *graph);
/** A layer. Here and below, the pointers to extra results may be NULL. */
SINEW_API const sinew_layer_desc *sinew_graph_layer(const sinew_graph *graph, int layer, float *weight);
/** The number of a layer's states, without START, END and ANY. */
SINEW_API int sinew_graph_state_count(const sinew_graph *graph, int layer);
/** A state. */
SINEW_API const sinew_state_desc *sinew_graph_state(const sinew_graph *graph, int layer, int state, double *speed);
/** The state that a layer starts in and END leads to, or -1 if it has no states. */
SINEW_API int sinew_graph_default_state(const sinew_graph *graph, int layer);
/** The number of children in a state's tree, at all depths. */
SINEW_API int sinew_graph_child_count(const sinew_graph *graph, int layer, int state);
/** A child. */
SINEW_API const sinew_child_desc *sinew_graph_child(const sinew_graph *graph, int layer, int state, int child,
                                                    int *parent, double *speed);
/** The number of a layer's transitions. */
SINEW_API int sinew_graph_transition_count(const sinew_graph *graph, int layer);
/** A transition. */
SINEW_API const sinew_transition_desc *sinew_graph_transition(const sinew_graph *graph, int layer, int transition);
/** The number of constraints. */
SINEW_API int sinew_graph_constraint_count(const sinew_graph *graph);
/** A constraint. */
SINEW_API const sinew_constraint_desc *sinew_graph_constraint(const sinew_graph *graph, int constraint);
/** The number of mirror pairs. */
SINEW_API int sinew_graph_mirror_pair_count(const sinew_graph *graph);
/** A mirror pair. */
SINEW_API const sinew_mirror_pair *sinew_graph_mirror_pair(const sinew_graph *graph, int pair);
/** The path of the root motion node, or NULL. */
SINEW_API const char *sinew_graph_root_motion(const sinew_graph *graph, unsigned *parts);

SINEW_END

#endif
