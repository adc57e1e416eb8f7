/*
 * The part of an animator's state block that control owns. It holds no pointers, and every field has one size and
 * place on every machine, because these bytes are the snapshot format. Whatever is not in use is zero.
 */
#ifndef SINEW_CONTROL_STATE_H
#define SINEW_CONTROL_STATE_H

#include "asset/sample.h"

#include <sinew/layer.h>

/* An instant this soon after an update's end, in seconds, counts as reached in it. */
#define SN_REACH 1e-6

enum {
    SN_DIRECT = 1,     /* `state` is a clip, played outside the graph */
    SN_UNREPORTED = 2, /* entered since the last update */
    SN_FINISHED = 4,   /* its end has been reported */
    SN_AT_END = 8,     /* it reached its end at this very instant */
    SN_FOLLOWS = 16,   /* it keeps step with the active state */
    SN_SWAPPED = 32    /* a change of clip set has replaced it, so it fires no events */
};

/* A state that is playing. Whole passes are kept apart from the phase, so that a clock never loses precision. */
typedef struct sn_slot {
    double phase;    /* below 1, and just below 0 while a pass's end counts as reached early */
    uint32_t passes; /* stops growing near the top of its range, but keeps its parity */
    float share;     /* as frozen when the running fade began; unused in the active state */
    float rate;
    uint16_t state;
    uint8_t playback;
    uint8_t flags;
} sn_slot;

/* Its weight rises over the first `rise` of its phase, and falls over the `fall` before `until`. */
typedef struct sn_shot {
    sn_slot slot;
    float rise, fall, until;
    uint32_t unused;
} sn_shot;

enum {
    SN_PREVIOUS_START,
    SN_PREVIOUS_STATE,
    SN_PREVIOUS_DIRECT
};

typedef struct sn_layer_state {
    double weight;
    double weight_time;             /* left of the weight fade, or 0 */
    double fade_elapsed, fade_time; /* both 0 unless a cross-fade is running */
    float target_weight;
    float ahead; /* seconds that the last update took from the next, to reach an instant just past its end */
    uint16_t previous;
    uint8_t previous_kind;
    uint8_t count; /* of slots, oldest first and the active one last; 0 at START */
    uint8_t shot_count;
    uint8_t blend, interruption, paused;
    sn_slot slots[SN_SLOTS];
    sn_shot shots[SN_SHOTS]; /* the newest last */

    /* Version 1 of the snapshot format ends here. */
    float weight_span; /* the whole time of an eased weight fade, or 0 */
    uint8_t weight_easing, fade_easing;
    uint16_t draws; /* of variations */
} sn_layer_state;

/* The clock of a layer's inertial offsets. Both are 0 when there are none. */
typedef struct sn_inertia_clock {
    double elapsed, time;
} sn_inertia_clock;

/* Of a layer that plays the host's pose: the seconds since that was given, and between it and the one before. */
typedef struct sn_input_clock {
    float age, interval;
} sn_input_clock;

/* Where a layer's states were when each was entered; see sn_fade. All zero unless it holds several. */
typedef struct sn_fade_starts {
    uint8_t leads[SN_SLOTS]; /* by slot: a leaf plus 1, or 0 */
    /* For each slot, a row over it and those before: the lead's cursor, plus 2 if that was in an odd loop. */
    float places[SN_SLOTS * (SN_SLOTS + 1) / 2];
} sn_fade_starts;

typedef enum sn_guide_kind {
    SN_NO_GUIDE,
    SN_GUIDE_STATE,
    SN_GUIDE_DIRECT,
    SN_GUIDE_SHOT
} sn_guide_kind;

typedef struct sn_guide_start {
    float place;     /* as in sn_fade_starts */
    uint16_t weight; /* of UINT16_MAX */
    uint16_t layer, state;
    uint8_t leaf, kind;
} sn_guide_start;

/* What was playing when a fade over other things began; see sn_way. */
typedef struct sn_way_start {
    sn_guide_start guides[SN_GUIDES];
    uint32_t fresh; /* no time has passed since */
} sn_way_start;

typedef struct sn_way_starts {
    sn_way_start layer, shots[SN_SHOTS];
} sn_way_starts;

typedef struct sn_parameter {
    double value;
    uint16_t used_by; /* during an update: the last layer to use this trigger, plus 1 */
    uint8_t single_frame;
    uint8_t unused[5];
} sn_parameter;

/* Of a parameter that lapses or is smoothed. All zero while a trigger is not set, and once a float has arrived. */
typedef struct sn_parameter_clock {
    double elapsed; /* since it was set */
    float from, target;
} sn_parameter_clock;

/* The spanning events that have begun and not ended, in one clip of a layer's active state or of its one-shot. */
typedef struct sn_open_spans {
    uint32_t open; /* a bit for each of the clip's spans, in order */
    uint16_t state;
    uint8_t leaf, direct;
} sn_open_spans;

/* What an inertial transition adds to a layer's root motion at its start. */
typedef struct sn_momentum {
    float velocity[3], turning; /* in a second */
    float cover[2];
} sn_momentum;

typedef struct sn_warp {
    double position[3], yaw; /* of the target, from where the character stood when the update began */
    double turned;           /* the heading added so far */
    uint32_t set;
    uint32_t begun; /* the layer that is bending, plus 1 */
} sn_warp;

/* Followed by the parameters, the layers, their extra clocks, fade starts and way starts, where sn_machine says. */
typedef struct sn_control {
    double speed;
    uint8_t paused;
    uint8_t triggers_expire; /* some trigger resets at the end of this update */
    uint8_t keeps_ways;      /* some layer has a way start */
    uint8_t clip_set;        /* plus 1 */
    uint32_t seed;
} sn_control;

_Static_assert(sizeof(sn_slot) == 24 && sizeof(sn_layer_state) == 328 && sizeof(sn_parameter) == 16 &&
                   sizeof(sn_control) == 16 && sizeof(sn_fade_starts) == 152 && sizeof(sn_way_starts) == 300 &&
                   sizeof(sn_parameter_clock) == 16 && sizeof(sn_open_spans) == 8 && sizeof(sn_momentum) == 24 &&
                   sizeof(sn_warp) == 48,
               "the snapshot format is fixed");

static inline bool sn_playback_loops(unsigned playback) {
    return playback == SINEW_PLAYBACK_NONE || playback >= SINEW_PLAYBACK_LOOP_FORWARD;
}

static inline bool sn_playback_turns(unsigned playback) {
    return playback == SINEW_PLAYBACK_ONCE_PINGPONG || playback == SINEW_PLAYBACK_LOOP_PINGPONG;
}

/* How a graph's state plays. Only a parameter that drives its speed makes that backward. */
static inline uint8_t sn_state_playback(bool once, bool backward) {
    return (uint8_t)((once ? SINEW_PLAYBACK_ONCE_FORWARD : SINEW_PLAYBACK_LOOP_FORWARD) + backward);
}

/* The progress at which a playback that does not loop stops. */
static inline uint32_t sn_playback_passes(unsigned playback) {
    return playback == SINEW_PLAYBACK_ONCE_PINGPONG ? 2 : 1;
}

static inline bool sn_playback_backward(unsigned playback, bool odd_pass) {
    return playback == SINEW_PLAYBACK_ONCE_BACKWARD || playback == SINEW_PLAYBACK_LOOP_BACKWARD ||
           (odd_pass && sn_playback_turns(playback));
}

static inline bool sn_slot_ended(const sn_slot *slot) {
    return !sn_playback_loops(slot->playback) && slot->passes >= sn_playback_passes(slot->playback);
}

double sn_ease(unsigned easing, double t);
double sn_eased_weight_after(const sn_layer_state *layer, double seconds);

/* The active state's share of the cross-fade after `seconds`. */
static inline double sn_fade_after(const sn_layer_state *layer, double seconds) {
    const double elapsed = layer->fade_elapsed + seconds;
    return elapsed < layer->fade_time ? sn_ease(layer->fade_easing, elapsed / layer->fade_time) : 1;
}

static inline double sn_slot_share(const sn_layer_state *layer, int slot, double fade) {
    return slot == layer->count - 1 ? fade : layer->slots[slot].share * (1 - fade);
}

static inline void sn_end_weight_fade(sn_layer_state *layer) {
    layer->weight_time = 0;
    layer->weight_span = 0;
    layer->weight_easing = SINEW_EASING_LINEAR;
}

/* The layer's weight after `seconds`. */
static inline double sn_weight_after(const sn_layer_state *layer, double seconds) {
    if (layer->weight_time == 0)
        return layer->weight;
    if (seconds + SN_REACH >= layer->weight_time)
        return layer->target_weight;
    if (layer->weight_easing)
        return sn_eased_weight_after(layer, seconds);
    return layer->weight + (layer->target_weight - layer->weight) * (seconds / layer->weight_time);
}

#endif
