/*
 * Once every layer of an animator has ticked, only a change from outside or the next event, marker, exit time or loop
 * can stop them ticking. Until then they *coast*: their clocks move as in a tick, bit for bit, and nothing is checked.
 */
#ifndef SINEW_CONTROL_COAST_H
#define SINEW_CONTROL_COAST_H

#include "control/clock.h"

typedef struct sn_coasting_clock {
    double pace;
    double mark, stride;                  /* with markers: the phase of the last one, and from there to the next */
    uint32_t slot_offset, markers_offset; /* in the state block; the second is 0 without markers */
} sn_coasting_clock;

/* All that coasting reads but the clocks themselves, so that a crowd fetches few lines. It is no part of the state. */
typedef struct sn_coast {
    double speed;
    int count;
    sn_coasting_clock clocks[]; /* those that move, with room for every layer's */
} sn_coast;

static inline size_t sn_coast_size(int layer_count) {
    return sizeof(sn_coast) + (size_t)layer_count * sizeof(sn_coasting_clock);
}

/* For an animator's own state block, whose layers have all just ticked. Returns the seconds that they can coast. */
double sn_coast_plan(sn_coast *coast, const sn_machine *machine, sn_control *control);
/* Moves such a layer's clock on by any time, with no events, to be posed there. */
void sn_layer_skip(const sn_layer *layer, double seconds);

SN_INLINE void sn_coast_on(const sn_coast *coast, sn_control *control, double dt) {
    for (const sn_coasting_clock *clock = coast->clocks; clock < coast->clocks + coast->count; clock++) {
        sn_slot *slot = sn_state_at(control, clock->slot_offset);
        if (!clock->markers_offset) {
            slot->phase += clock->pace * dt;
            continue;
        }
        double *markers = sn_state_at(control, clock->markers_offset);
        const int last = (int)*markers;
        const double phase = clock->mark + (*markers - last) * clock->stride + clock->pace * dt;
        slot->phase = phase;
        *markers = last + (phase - clock->mark) / clock->stride;
    }
}

#endif
