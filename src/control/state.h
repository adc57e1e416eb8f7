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
    SN_FOLLOWS = 16    /* it keeps step with the active state's markers */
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

/* Followed by the parameters, the layers, their extra clocks, fade starts and way starts, where sn_machine says. */
typedef struct sn_control {
    double speed;
    uint8_t paused;
    uint8_t triggers_expire; /* some trigger resets at the end of this update */
    uint8_t keeps_ways;      /* some layer has a way start */
    uint8_t unused[5];
} sn_control;

_Static_assert(sizeof(sn_slot) == 24 && sizeof(sn_layer_state) == 320 && sizeof(sn_parameter) == 16 &&
                   sizeof(sn_control) == 16 && sizeof(sn_fade_starts) == 152 && sizeof(sn_way_starts) == 300,
               "the snapshot format is fixed");

static inline bool sn_playback_loops(unsigned playback) {
    return playback == SINEW_PLAYBACK_NONE || playback >= SINEW_PLAYBACK_LOOP_FORWARD;
}

static inline bool sn_playback_turns(unsigned playback) {
    return playback == SINEW_PLAYBACK_ONCE_PINGPONG || playback == SINEW_PLAYBACK_LOOP_PINGPONG;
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

/* How far the cross-fade will be after `seconds`. */
static inline double sn_fade_after(const sn_layer_state *layer, double seconds) {
    const double elapsed = layer->fade_elapsed + seconds;
    return elapsed < layer->fade_time ? elapsed / layer->fade_time : 1;
}

static inline double sn_slot_share(const sn_layer_state *layer, int slot, double fade) {
    return slot == layer->count - 1 ? fade : layer->slots[slot].share * (1 - fade);
}

/* The layer's weight after `seconds`. */
static inline double sn_weight_after(const sn_layer_state *layer, double seconds) {
    if (layer->weight_time == 0)
        return layer->weight;
    if (seconds + SN_REACH >= layer->weight_time)
        return layer->target_weight;
    return layer->weight + (layer->target_weight - layer->weight) * (seconds / layer->weight_time);
}

#endif
