/** @file
 * An animator is one character: a definition (model, clips and graph), which clones share, and a small block of
 * state. Its layers are driven through <sinew/layer.h>.
 *
 * Besides creating and cloning, only calls marked "Allocates" do so. They edit the definition, which ends its sharing,
 * and ends the life of the names, graph and clips that earlier queries returned.
 */
#ifndef SINEW_ANIMATOR_H
#define SINEW_ANIMATOR_H

#include <sinew/graph.h>
#include <sinew/model.h>

SINEW_BEGIN

/** One character. */
typedef struct sinew_animator sinew_animator;

struct sinew_mirror_options;
/** The type of sinew_clip_mirror(). */
typedef sinew_status sinew_mirror_function(const sinew_clip *clip, const struct sinew_mirror_options *options,
                                           sinew_clip **result, sinew_error *error);

/** Options of sinew_animator_create(). */
typedef struct sinew_animator_options {
    size_t size;
    const sinew_graph *graph;       /**< NULL for the model's own, or else one empty layer, "Base" */
    const sinew_clip *const *clips; /**< besides the model's, as if each were given to sinew_animator_set_clip() */
    int clip_count;
    bool normalize_weights;  /**< PlayCanvas's older blending: a weighted mean of the layers */
    const char *root_bone;   /**< for the graph's masks; see sinew_mask_options */
    const char *entity_name; /**< likewise */
    int event_capacity;      /**< clip events in one update: 32 by default, at most 4096 */
    bool inertial; /**< reserve room on every layer for inertial transitions from code; a graph reserves its own */
    sinew_simd simd;
    sinew_reporter reporter; /**< hears, during the call, of skipped curves and of two clips with one name */
    /** For mirrored states: sinew_clip_mirror(), from <sinew/mirror.h>. The core does not link it unasked. */
    sinew_mirror_function *mirror;
} sinew_animator_options;

/** Creates an animator in the rest pose, with every layer at START. */
SINEW_API sinew_status sinew_animator_create(const sinew_model *model, const sinew_animator_options *options,
                                             sinew_animator **animator, sinew_error *error);
/** Copies an animator's state, pose and level of detail, and shares its definition: the cheap way to make a crowd. */
SINEW_API sinew_status sinew_animator_clone(const sinew_animator *animator, sinew_animator **clone, sinew_error *error);
/** Frees an animator. */
SINEW_API void sinew_animator_destroy(sinew_animator *animator);

/** @name The definition
 * @{ */

/** The model. */
SINEW_API const sinew_model *sinew_animator_model(const sinew_animator *animator);
/** The graph, with the layers, states and constraints added from code. It has the animator's names and counts. */
SINEW_API const sinew_graph *sinew_animator_graph(const sinew_animator *animator);
/**
 * Swaps the graph while playing. Parameters, layers, states and constraints whose names are in the new graph carry on,
 * with the clips assigned to them; a layer that loses its active state returns to START. A layer's weight, blend type
 * and mask change only where the two graphs differ in them. Allocates.
 */
SINEW_API sinew_status sinew_animator_set_graph(sinew_animator *animator, const sinew_graph *graph, sinew_error *error);
/**
 * Adds a clip, or replaces the one with its name, also while it plays. A clip of another rig is bound by name; call
 * sinew_clip_bind() first to hear what is skipped, or to share the result. Two clips of one name are both kept if their
 * aliases differ, and the name then means the later. At most 65535 clips. Allocates.
 */
SINEW_API sinew_status sinew_animator_set_clip(sinew_animator *animator, const sinew_clip *clip, sinew_error *error);
/** The number of clips. The model's come first, and keep their indices. */
SINEW_API int sinew_animator_clip_count(const sinew_animator *animator);
/** A clip. */
SINEW_API const sinew_clip *sinew_animator_clip(const sinew_animator *animator, int clip);
/** Finds a clip by its name, or else by its alias. */
SINEW_API int sinew_animator_find_clip(const sinew_animator *animator, const char *name, sinew_error *error);

/** @}
 * @name Parameters
 * @{ */

/** Finds a parameter. */
SINEW_API int sinew_animator_find_parameter(const sinew_animator *animator, const char *name, sinew_error *error);
/** Sets a parameter of any type. An integer takes whole numbers, and a boolean or trigger 0 or 1. */
SINEW_API sinew_status sinew_animator_set_parameter(sinew_animator *animator, int parameter, double value,
                                                    sinew_error *error);
/** Sets a trigger, until a transition uses it or, with `single_frame`, for the next update only. */
SINEW_API sinew_status sinew_animator_set_trigger(sinew_animator *animator, int parameter, bool single_frame,
                                                  sinew_error *error);
/** A parameter's value. A smoothed one's is where it has got to. */
SINEW_API double sinew_animator_parameter(const sinew_animator *animator, int parameter);

/** @}
 * @name Variations
 * @{ */

/** Sets the seed from which states pick their variations. It starts at 0, so give each of a crowd its own. */
SINEW_API void sinew_animator_set_seed(sinew_animator *animator, uint32_t seed);
/** The seed. */
SINEW_API uint32_t sinew_animator_seed(const sinew_animator *animator);

/** @}
 * @name Time
 * @{ */

/** Advances by `dt` seconds, 0 or more, and computes the pose. */
SINEW_API sinew_status sinew_animator_update(sinew_animator *animator, double dt, sinew_error *error);
/** The first half of an update: clocks, transitions, events and root motion, without a pose. */
SINEW_API sinew_status sinew_animator_advance(sinew_animator *animator, double dt, sinew_error *error);
/** The second half: computes the pose of the present state, for example again after moving an IK target. */
SINEW_API void sinew_animator_evaluate(sinew_animator *animator);
/** Sets the factor on every `dt`, 0 or more. */
SINEW_API sinew_status sinew_animator_set_speed(sinew_animator *animator, double speed, sinew_error *error);
/** The factor on every `dt`. */
SINEW_API double sinew_animator_speed(const sinew_animator *animator);
/** Holds or resumes the whole animator: its clocks, transitions, weight fades and triggers. */
SINEW_API void sinew_animator_set_paused(sinew_animator *animator, bool paused);
/** Whether the whole animator is held. */
SINEW_API bool sinew_animator_paused(const sinew_animator *animator);
/** Returns to the state of a new animator with this definition. */
SINEW_API void sinew_animator_reset(sinew_animator *animator);

/** @}
 * @name Results
 * @{ */

/** The pose as last computed. The pointer lasts as long as the animator. */
SINEW_API const sinew_pose *sinew_animator_pose(const sinew_animator *animator);
/** Computes every node's local transform for the present state. Updates do not store these. */
SINEW_API sinew_status sinew_animator_local_pose(sinew_animator *animator, sinew_transform *transforms, int capacity,
                                                 sinew_error *error);
/**
 * Keeps the pose's matrices in the host's memory, which has room for `capacity` of them at 12 floats each. NULL takes
 * them back. A clone has its own.
 */
SINEW_API sinew_status sinew_animator_set_output(sinew_animator *animator, float *matrices, int capacity,
                                                 sinew_error *error);
/**
 * For distant characters: computes only a mask's nodes and their ancestors, or all for NULL. With `rigid` the other
 * nodes follow their parents at rest, so that a skin stays whole; without, their matrices are left as they are.
 */
SINEW_API sinew_status sinew_animator_set_detail(sinew_animator *animator, const sinew_mask *mask, bool rigid,
                                                 sinew_error *error);

/** What happened. */
typedef enum sinew_event_type {
    SINEW_EVENT_CLIP = 0,     /**< playback passed one of a clip's events */
    SINEW_EVENT_FINISHED = 1, /**< an active state or a one-shot that does not loop reached its end */
    SINEW_EVENT_ENTERED = 2,  /**< a state became active */
    SINEW_EVENT_ENDED = 3     /**< a span that a SINEW_EVENT_CLIP began is over: played through, or left */
} sinew_event_type;

/** Something that happened in an update, valid until the next. Later releases may add fields. */
typedef struct sinew_event {
    sinew_event_type type;
    int layer; /**< its index now: -1 if it has been removed since */
    const char *state;
    const sinew_clip *clip;       /**< the state's heaviest, or NULL */
    const sinew_event_desc *data; /**< the name and payload of a clip's event, else NULL */
    float time;                   /**< how far into the update's `dt` */
    float weight;                 /**< the layer's weight times the clip's, at that instant */
} sinew_event;

/** The number of events in the last update. They come layer by layer, and oldest state first. */
SINEW_API int sinew_animator_event_count(const sinew_animator *animator);
/** An event of the last update. */
SINEW_API const sinew_event *sinew_animator_event(const sinew_animator *animator, int event);
/** Whether the last update had more events than fit. Clip events never crowd out the other kinds. */
SINEW_API bool sinew_animator_events_overflowed(const sinew_animator *animator);

/** As sinew_graph_set_root_motion(), for this animator. Allocates. */
SINEW_API sinew_status sinew_animator_set_root_motion(sinew_animator *animator, const char *node, unsigned parts,
                                                      sinew_error *error);
/**
 * The last update's root motion. Move the character by `translation`, which is in its model space as it stood before
 * the update, and then turn it by `yaw` about +Y. Either may be NULL.
 */
SINEW_API void sinew_animator_root_delta(const sinew_animator *animator, float translation[3], float *yaw);

/** @}
 * @name Morph overrides
 * @{ */

/**
 * Replaces every morphed node's weights after the layers, until NULL clears it. Extra values are ignored, and missing
 * ones are 0.
 */
SINEW_API sinew_status sinew_animator_override_weights(sinew_animator *animator, const float *weights, int count,
                                                       sinew_error *error);
/**
 * Finds a morph target's name among those of all nodes, for sinew_animator_override_target(). This is not the target's
 * place in a node's weights, which sinew_rig_find_target() gives.
 */
SINEW_API int sinew_animator_find_target_name(const sinew_animator *animator, const char *name, sinew_error *error);
/**
 * Moves a target's weight towards `value` by `blend` (clamped to 0..1; 0 clears), after everything else, in every pose
 * from the next on. It reaches one node, or with -1 every node that has the target. Other targets stay animated.
 * `target` comes from sinew_animator_find_target_name().
 */
SINEW_API sinew_status sinew_animator_override_target(sinew_animator *animator, int node, int target, float value,
                                                      float blend, sinew_error *error);

/** @}
 * @name Snapshots
 * @{ */

/** The size of a snapshot, which changes only with the definition. */
SINEW_API size_t sinew_animator_snapshot_size(const sinew_animator *animator);
/** Saves the whole state. */
SINEW_API sinew_status sinew_animator_save(const sinew_animator *animator, void *buffer, size_t capacity,
                                           sinew_error *error);
/**
 * Restores a snapshot of an animator with an equal definition, from any process, and computes its pose. Its masks
 * must be in the graph, on a layer, or among the last eight that this animator's layers gave up.
 */
SINEW_API sinew_status sinew_animator_restore(sinew_animator *animator, const void *snapshot, size_t byte_count,
                                              sinew_error *error);
/** The same without the pose, which stays as it was: for a rollback that goes on to advance. */
SINEW_API sinew_status sinew_animator_restore_state(sinew_animator *animator, const void *snapshot, size_t byte_count,
                                                    sinew_error *error);

/** @}
 * @name Debugging
 * Experimental: these may change in any release.
 * @{ */

/** Why a transition was or was not taken. */
typedef enum sinew_verdict {
    SINEW_VERDICT_TAKEN = 0,
    SINEW_VERDICT_CONDITION = 1, /**< a condition does not hold */
    SINEW_VERDICT_WAITING = 2,   /**< its exit time is still to come */
    SINEW_VERDICT_MISSED = 3,    /**< its exit time or window has passed, and will not come again */
    SINEW_VERDICT_SELF = 4,      /**< it leads to the active state, without `to_self` */
    SINEW_VERDICT_FADING = 5,    /**< the running cross-fade's interruption source leaves it out */
    SINEW_VERDICT_OUTRANKED = 6, /**< an earlier candidate was taken */
    SINEW_VERDICT_PAUSED = 7,    /**< the layer is paused */
    SINEW_VERDICT_WINDOW = 8,    /**< its window is still to open */
    SINEW_VERDICT_READY = 9      /**< the next update will start by taking it */
} sinew_verdict;

/** One decision about one transition. */
typedef struct sinew_decision {
    int layer;
    int transition; /**< for sinew_graph_transition() */
    sinew_verdict verdict;
    int condition;   /**< the first that fails, or -1 */
    double value;    /**< its parameter, as this layer sees it */
    double progress; /**< of the active state */
    double time;     /**< how far into the update's `dt` */
} sinew_decision;

/** An update that tells of every transition that could leave each layer's state, and of each one taken. */
SINEW_API sinew_status sinew_animator_explain(sinew_animator *animator, double dt,
                                              void (*tell)(void *user, const sinew_decision *decision), void *user,
                                              sinew_error *error);
/** Tells the same of the present state, without an update. Nothing changes. */
SINEW_API void sinew_animator_inspect(const sinew_animator *animator,
                                      void (*tell)(void *user, const sinew_decision *decision), void *user);

/** @} */

SINEW_END

#endif
