/** @file
 * The layers of an animator, by index from the bottom. Each is a state machine with a weight, a mask and a blend type.
 */
#ifndef SINEW_LAYER_H
#define SINEW_LAYER_H

#include <sinew/animator.h>

SINEW_BEGIN

/** Adds an empty layer on top. `mask` and `layer` may be NULL. Allocates. */
SINEW_API sinew_status sinew_animator_add_layer(sinew_animator *animator, const char *name, float weight,
                                                const sinew_mask *mask, sinew_blend blend, int *layer,
                                                sinew_error *error);
/** Removes a layer with all that it plays; those above it move down by one. The last one cannot go. Allocates. */
SINEW_API sinew_status sinew_animator_remove_layer(sinew_animator *animator, int layer, sinew_error *error);
/** Moves a layer so that its index becomes `place`. It plays on, and the others keep their order. Allocates. */
SINEW_API sinew_status sinew_animator_move_layer(sinew_animator *animator, int layer, int place, sinew_error *error);
/** The number of layers. */
SINEW_API int sinew_animator_layer_count(const sinew_animator *animator);
/** Finds a layer. */
SINEW_API int sinew_animator_find_layer(const sinew_animator *animator, const char *name, sinew_error *error);
/** A layer's name. */
SINEW_API const char *sinew_layer_name(const sinew_animator *animator, int layer);

/** @name Blending
 * @{ */

/** Sets the weight, clamped to 0..1, and ends a weight fade. A weight that follows a parameter cannot be set. */
SINEW_API sinew_status sinew_layer_set_weight(sinew_animator *animator, int layer, float weight, sinew_error *error);
/** Moves the weight linearly from where it is, starting with the next update. */
SINEW_API sinew_status sinew_layer_blend_to_weight(sinew_animator *animator, int layer, float weight, double time,
                                                   sinew_error *error);
/** The same along a curve. */
SINEW_API sinew_status sinew_layer_ease_to_weight(sinew_animator *animator, int layer, float weight, double time,
                                                  sinew_easing easing, sinew_error *error);
/** The weight. */
SINEW_API float sinew_layer_weight(const sinew_animator *animator, int layer);
/** Sets the mask; NULL removes it. */
SINEW_API sinew_status sinew_layer_set_mask(sinew_animator *animator, int layer, const sinew_mask *mask,
                                            sinew_error *error);
/** The mask, or NULL. */
SINEW_API const sinew_mask *sinew_layer_mask(const sinew_animator *animator, int layer);
/** Sets the blend type. */
SINEW_API sinew_status sinew_layer_set_blend(sinew_animator *animator, int layer, sinew_blend blend,
                                             sinew_error *error);
/** The blend type. */
SINEW_API sinew_blend sinew_layer_blend(const sinew_animator *animator, int layer);
/** Makes an additive layer measure from a clip's pose at `time`, or for NULL from the rest pose. Allocates. */
SINEW_API sinew_status sinew_layer_set_reference(sinew_animator *animator, int layer, const char *clip, double time,
                                                 sinew_error *error);
/**
 * Experimental: how strongly the layer drives a node now, 0..1, for a tool to show. It is the weight times the mask
 * times the cover of the node's most covered channel.
 */
SINEW_API float sinew_layer_influence(const sinew_animator *animator, int layer, int node);

/** @}
 * @name States
 * @{ */

/** Options of sinew_layer_assign(). A state keeps what is not set; a new one has speed 1 and loops. */
typedef struct sinew_assign_options {
    size_t size;
    bool set_speed;
    double speed;
    bool set_loop;
    bool loop;
    int reserved; /**< ignored: it lies where older programs have padding */
    bool set_mirror;
    bool mirror;             /**< of the state or the child that is named */
    sinew_reporter reporter; /**< hears what mirroring warns of */
} sinew_assign_options;

/**
 * Gives a state a clip, or none for NULL, and creates the state if need be. "State.Child" reaches into a blend tree.
 * A layer starts in its first state unless its graph says otherwise. Allocates.
 */
SINEW_API sinew_status sinew_layer_assign(sinew_animator *animator, int layer, const char *state, const char *clip,
                                          const sinew_assign_options *options, sinew_error *error);
/** Finds a state. "END" finds the layer's default state, and a group's name that group's. */
SINEW_API int sinew_layer_find_state(const sinew_animator *animator, int layer, const char *name, sinew_error *error);

/** Options of sinew_layer_transition(), sinew_layer_play_clip() and sinew_animator_set_clip_set(). */
typedef struct sinew_play_options {
    size_t size;
    double fade;         /**< seconds; 0 is a cut */
    double offset;       /**< the first progress, 0..1 */
    bool inertial;       /**< cut, and let the old pose's offset die away over `fade`; see sinew_animator_options */
    int reserved;        /**< ignored: it lies where older programs have padding */
    sinew_easing easing; /**< of a cross-fade */
} sinew_play_options;

/** Goes to a state whatever the graph says, even the active one. A paused layer stays paused. */
SINEW_API sinew_status sinew_layer_transition(sinew_animator *animator, int layer, int state,
                                              const sinew_play_options *options, sinew_error *error);
/** Cuts to a state and resumes the layer. */
SINEW_API sinew_status sinew_layer_play(sinew_animator *animator, int layer, int state, sinew_error *error);
/** Holds or resumes the layer. A paused layer still takes part in the blend, and its weight fade goes on. */
SINEW_API sinew_status sinew_layer_set_paused(sinew_animator *animator, int layer, bool paused, sinew_error *error);
/** Whether the layer is paused. */
SINEW_API bool sinew_layer_paused(const sinew_animator *animator, int layer);
/** Returns the layer to START, unpaused. Its weight, mask and blend type stay. */
SINEW_API sinew_status sinew_layer_reset(sinew_animator *animator, int layer, sinew_error *error);

/** @}
 * @name Clip sets
 * @{ */

/** Finds one of the graph's clip sets. */
SINEW_API int sinew_animator_find_clip_set(const sinew_animator *animator, const char *name, sinew_error *error);
/**
 * Chooses the clips that the graph's states play: a set's, or for -1 their own. Each active state whose clips change
 * fades to the new ones at the same progress, so `offset` is ignored. The choice is state, and is in a snapshot.
 */
SINEW_API sinew_status sinew_animator_set_clip_set(sinew_animator *animator, int set, const sinew_play_options *options,
                                                   sinew_error *error);
/** The chosen clip set, or -1. */
SINEW_API int sinew_animator_clip_set(const sinew_animator *animator);

/** @}
 * @name Clips without a graph
 * @{ */

/** How a clip played directly runs. */
typedef enum sinew_playback {
    SINEW_PLAYBACK_NONE = 0, /**< stays at its offset or cursor */
    SINEW_PLAYBACK_ONCE_FORWARD = 1,
    SINEW_PLAYBACK_ONCE_BACKWARD = 2,
    SINEW_PLAYBACK_ONCE_PINGPONG = 3, /**< there and back: finishes at progress 2 */
    SINEW_PLAYBACK_LOOP_FORWARD = 4,
    SINEW_PLAYBACK_LOOP_BACKWARD = 5,
    SINEW_PLAYBACK_LOOP_PINGPONG = 6
} sinew_playback;

/**
 * Plays a clip at `rate` (0 or more) as a state named after it, and resumes the layer. That state is outside the
 * graph: only transitions from ANY leave it.
 */
SINEW_API sinew_status sinew_layer_play_clip(sinew_animator *animator, int layer, int clip, sinew_playback playback,
                                             float rate, const sinew_play_options *options, sinew_error *error);
/** Changes the rate of the active state, as a factor (0 or more) on its own speed, until the layer leaves it. */
SINEW_API sinew_status sinew_layer_set_rate(sinew_animator *animator, int layer, float rate, sinew_error *error);
/** The active state's rate. */
SINEW_API float sinew_layer_rate(const sinew_animator *animator, int layer);
/** Moves the active state to a point of its clip (clamped to 0..1) without firing events. It may then finish again. */
SINEW_API sinew_status sinew_layer_set_cursor(sinew_animator *animator, int layer, double cursor, sinew_error *error);

/**
 * Plays a clip once over the layer, whose states keep running beneath it and show wherever the clip has no curve. It
 * fades in from its start, and out towards its end. A new one-shot takes over from a running one.
 */
SINEW_API sinew_status sinew_layer_play_one_shot(sinew_animator *animator, int layer, int clip, float rate,
                                                 double fade_in, double fade_out, sinew_error *error);
/** Fades the running one-shot out early. */
SINEW_API sinew_status sinew_layer_stop_one_shot(sinew_animator *animator, int layer, double fade, sinew_error *error);
/** The index of the running one-shot's clip, or -1. */
SINEW_API int sinew_layer_one_shot(const sinew_animator *animator, int layer);

/** @}
 * @name Where a layer is
 * @{ */

/** The active state's name, or "START". */
SINEW_API const char *sinew_layer_state(const sinew_animator *animator, int layer);
/** The active state's index, or -1 at START and for a clip played directly. */
SINEW_API int sinew_layer_state_index(const sinew_animator *animator, int layer);
/** Finds a tag, or the name of a group, in any layer. */
SINEW_API int sinew_animator_find_tag(const sinew_animator *animator, const char *name, sinew_error *error);
/** Whether the active state has a tag, or lies in a group that has that tag or name. */
SINEW_API bool sinew_layer_is_in(const sinew_animator *animator, int layer, int tag);
/** Lists up to `capacity` of the spanning events that have begun and not ended, and returns how many there are. */
SINEW_API int sinew_layer_open_events(const sinew_animator *animator, int layer, const sinew_event_desc **events,
                                      int capacity);
/** The name of the state before it, or "START". */
SINEW_API const char *sinew_layer_previous_state(const sinew_animator *animator, int layer);
/** How many times the active state has played through, counting from its offset. */
SINEW_API double sinew_layer_progress(const sinew_animator *animator, int layer);
/** The length of one pass of the active state at speed 1. A blend tree's depends on its weights. */
SINEW_API double sinew_layer_duration(const sinew_animator *animator, int layer);
/** The active state's place in its clip, 0..1. */
SINEW_API double sinew_layer_cursor(const sinew_animator *animator, int layer);
/** The active state's place in its clip in seconds: the cursor times the duration. */
SINEW_API double sinew_layer_time(const sinew_animator *animator, int layer);
/** How far the running cross-fade is in time, from 0; 1 when none is running. */
SINEW_API double sinew_layer_fade_progress(const sinew_animator *animator, int layer);
/** The weight of a child in a state's blend tree for the present parameters, multiplied down from the top. */
SINEW_API float sinew_layer_child_weight(const sinew_animator *animator, int layer, int state, int child);

/** A clip that a layer is playing. */
typedef struct sinew_playing {
    int clip;
    float time;   /**< in the clip */
    float weight; /**< its state's share of the fade times its weight in the tree; a one-shot's own fade */
} sinew_playing;

/** Lists up to `capacity` of the clips with a weight, oldest state first, and returns how many there are. */
SINEW_API int sinew_layer_playing_clips(const sinew_animator *animator, int layer, sinew_playing *clips, int capacity);

/** @} */

SINEW_END

#endif
