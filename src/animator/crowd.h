/* What the loops over a crowd share. */
#ifndef SINEW_ANIMATOR_CROWD_H
#define SINEW_ANIMATOR_CROWD_H

#include "animator/stages.h"

/* For each animator in order. Each remembers its place, so one that is listed twice finds itself there again. */
static inline sinew_status sn_check_place(sinew_animator *const *animators, int index, sinew_error *error) {
    const int place = animators[index]->crowd_place;
    if (place == index)
        return SINEW_OK;
    if (place < index && animators[place] == animators[index])
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "animators %d and %d are the same one", place, index);
    animators[index]->crowd_place = index;
    return SINEW_OK;
}

/* Each animator's memory is fetched a few turns before its own, as it is seldom still in the cache. */
SN_INLINE void sn_fetch_ahead(sinew_animator *const *animators, int left, const sn_machine *machine) {
    if (left > 4) {
        SN_PREFETCH(animators[4]);
        SN_PREFETCH((const char *)animators[4] + SN_CACHE_LINE);
    }
    if (left > 2 && &animators[2]->body.definition->machine == machine) {
        const sn_body *body = &animators[2]->body;
        SN_PREFETCH(body->masks);
        for (int i = 0; i < machine->layer_count; i++) {
            const sn_layer_state *state = sn_layer_of(machine, body->control, i).state;
            SN_PREFETCH(state);
            SN_PREFETCH(&state->slots[0].flags);
        }
    }
}

/*
 * Updates the first of the `left` animators together with some that follow it, and returns how many that was. The
 * workspace is open for it, and has the first claim on the stack.
 */
int sn_update_party(sinew_animator *const *animators, int left, double dt, sn_workspace *workspace,
                    sn_stack_scratch *stack);

#endif
