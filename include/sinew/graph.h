/** @file
 * A graph holds parameters and layers, each layer a state machine. It names its clips and nodes instead of pointing to
 * them, so one graph serves any model that has those names. Build one here, or load it with <sinew/io.h>.
 */
#ifndef SINEW_GRAPH_H
#define SINEW_GRAPH_H

#include <sinew/clip.h>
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
    SINEW_MAX_MIRROR_PAIRS = 1024,
    SINEW_MAX_GROUPS = 1024,    /**< in one layer */
    SINEW_MAX_GROUP_DEPTH = 32, /**< groups within groups */
    SINEW_MAX_TAGS = 256,       /**< on one state or group */
    SINEW_MAX_VARIATIONS = 255, /**< in one state */
    SINEW_MAX_SMOOTHED = 256,   /**< parameters with `smoothing` */
    SINEW_MAX_SMOOTHING = 10,   /**< seconds */
    SINEW_MAX_CLIP_SETS = 255,
    SINEW_MAX_WARPS = 64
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
    double value;     /**< at the start */
    double lapse;     /**< a trigger resets by itself this many seconds after it was last set; 0 for never */
    double smoothing; /**< a float takes this many seconds to reach a new value, quickly at first; 0 for none */
} sinew_parameter_desc;

/** How a fade's share follows its time t, from 0 to 1. */
typedef enum sinew_easing {
    SINEW_EASING_LINEAR = 0,
    SINEW_EASING_IN = 1,    /**< t² */
    SINEW_EASING_OUT = 2,   /**< 1 - (1 - t)² */
    SINEW_EASING_IN_OUT = 3 /**< t² (3 - 2t) */
} sinew_easing;

/** A morph target, on every node that has it, whose weight is a parameter's value. */
typedef struct sinew_driven_target {
    const char *target;
    const char *parameter;
} sinew_driven_target;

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
    const char *weight_parameter;       /**< the layer's weight is this parameter's value, clamped to 0..1; or NULL */
    const sinew_driven_target *targets; /**< blended after the layer's clips, by its weight, mask and blend type */
    int target_count;
} sinew_layer_desc;

/**
 * A sub-machine: a named group of a layer's states. Transitions can lead to it, from it, and through its own START and
 * END. States and groups share one set of names in a layer.
 */
typedef struct sinew_group_desc {
    size_t size;
    const char *name;
    const char *parent;      /**< the group that it lies in, or NULL */
    bool is_default;         /**< as a state's */
    const char *const *tags; /**< for every state within it */
    int tag_count;
} sinew_group_desc;

/** One of the clips that a state picks from each time that it is entered. */
typedef struct sinew_variation {
    const char *clip;
    double weight; /**< its chance, in proportion to the others'; above 0 */
} sinew_variation;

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
    bool is_default;  /**< the state to start its layer or group in, unless a transition leads from START */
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
    bool pose;         /**< plays the pose that the host gives its layer with sinew_layer_set_pose(); implies `empty` */
    bool mirror;       /**< swaps left and right in its clip or tree; see `mirror` in sinew_animator_options */
    const char *group; /**< the group that it lies in, or NULL */
    const char *const *tags; /**< see sinew_layer_is_in() */
    int tag_count;
    const char *speed_parameter;       /**< a factor on its speed. Below 0 it turns round and plays back */
    const char *time_parameter;        /**< its progress, clamped to 0..1. It then has no clock, and does not loop */
    const sinew_variation *variations; /**< in place of `clip`; see sinew_animator_set_seed() */
    int variation_count;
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
    const char *from; /**< a state, a group, "START" or "ANY" */
    const char *to;   /**< a state, a group, or "END" for the default state */
    double fade;      /**< seconds; 0 is a cut */
    double exit_time; /**< the active state's progress at which it may be taken; 0 for any time */
    double offset;    /**< the new state's first progress, 0..1 */
    int priority;     /**< the lowest is tried first */
    sinew_interruption interruption;
    bool to_self;  /**< may lead to the active state */
    bool inertial; /**< cut, and let the old pose's offset and velocity die away over `fade` */
    const sinew_condition *conditions;
    int condition_count;
    /**
     * In place of an exit time: it may be taken while the active state's progress is in this range, on each loop. Each
     * end is 0..1, and a range that falls runs over the loop's end. Two zeros for any time.
     */
    double window[2];
    /** The group whose entry START is, whose exit END is, and whose states ANY stands for; NULL for the layer. */
    const char *group;
    sinew_easing easing; /**< of a cross-fade */
    bool interrupt;      /**< may be taken during any fade */
    bool on_exit;        /**< from a group: it only says where to go on from that group's END */
} sinew_transition_desc;

/** An entry of a clip set. */
typedef struct sinew_clip_swap {
    const char *from; /**< the name of a clip, or else of the state or child that plays one */
    const char *to;   /**< the clip to play instead, or NULL for none */
} sinew_clip_swap;

/** Other clips for the same states, such as a weapon's; see sinew_animator_set_clip_set(). */
typedef struct sinew_clip_set_desc {
    size_t size;
    const char *name;
    const sinew_clip_swap *swaps;
    int swap_count;
} sinew_clip_set_desc;

/** The events that a clip has in an animator with this graph, in place of its own. */
typedef struct sinew_clip_events_desc {
    size_t size;
    const char *clip;
    const sinew_event_desc *events;
    int event_count;
} sinew_clip_events_desc;

/** An instant that root motion can be bent to meet a target at; see sinew_animator_set_warp(). */
typedef struct sinew_warp_desc {
    size_t size;
    const char *name;
    const char *event; /**< that marks the instant, or spans the bending and ends at it; NULL for the same as `name` */
    unsigned parts;    /**< the SINEW_ROOT_ flags of what is bent; 0 for those of the graph's root motion */
} sinew_warp_desc;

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
    SINEW_CONSTRAINT_CHAIN_IK = 4,
    /** Experimental. These three make `node` follow `target_node`, as VRM's do. This one by its turn about `axis`. */
    SINEW_CONSTRAINT_ROLL = 5,
    SINEW_CONSTRAINT_AIM = 6,     /**< by pointing `axis` at it */
    SINEW_CONSTRAINT_ROTATION = 7 /**< by its whole turn from rest */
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
typedef struct sinew_constraint_desc { // NOLINT(clang-analyzer-optin.performance.Padding): it grows only at its end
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
/** Adds a group, before the states and groups that lie in it. It needs at least one state. */
SINEW_API sinew_status sinew_graph_add_group(sinew_graph_builder *builder, const sinew_group_desc *desc,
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
/** Adds a clip set. */
SINEW_API sinew_status sinew_graph_add_clip_set(sinew_graph_builder *builder, const sinew_clip_set_desc *desc,
                                                sinew_error *error);
/** Adds a clip, of any rig, that an animator takes along with the graph, as if by sinew_animator_set_clip(). */
SINEW_API sinew_status sinew_graph_add_clip(sinew_graph_builder *builder, const sinew_clip *clip, sinew_error *error);
/** Gives a clip its events, once for each name. An animator without such a clip passes them over. */
SINEW_API sinew_status sinew_graph_add_clip_events(sinew_graph_builder *builder, const sinew_clip_events_desc *desc,
                                                   sinew_error *error);
/** Adds a warp. It does nothing without root motion. */
SINEW_API sinew_status sinew_graph_add_warp(sinew_graph_builder *builder, const sinew_warp_desc *desc,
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
/** The number of a layer's groups. */
SINEW_API int sinew_graph_group_count(const sinew_graph *graph, int layer);
/** A group. `default_state` is the state that entering it leads to while no condition says otherwise. */
SINEW_API const sinew_group_desc *sinew_graph_group(const sinew_graph *graph, int layer, int group, int *default_state);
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
/** The number of clip sets. */
SINEW_API int sinew_graph_clip_set_count(const sinew_graph *graph);
/** A clip set. */
SINEW_API const sinew_clip_set_desc *sinew_graph_clip_set(const sinew_graph *graph, int set);
/** The number of clips that the graph holds. */
SINEW_API int sinew_graph_clip_count(const sinew_graph *graph);
/** One of those clips. */
SINEW_API const sinew_clip *sinew_graph_clip(const sinew_graph *graph, int clip);
/** The number of clips that the graph has events for. */
SINEW_API int sinew_graph_clip_events_count(const sinew_graph *graph);
/** One clip's events, in the order given. */
SINEW_API const sinew_clip_events_desc *sinew_graph_clip_events(const sinew_graph *graph, int index);
/** The number of warps. */
SINEW_API int sinew_graph_warp_count(const sinew_graph *graph);
/** A warp. */
SINEW_API const sinew_warp_desc *sinew_graph_warp(const sinew_graph *graph, int warp);
/** The path of the root motion node, or NULL. */
SINEW_API const char *sinew_graph_root_motion(const sinew_graph *graph, unsigned *parts);

SINEW_END

#endif
