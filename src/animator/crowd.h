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

SN_INLINE void sn_fetch_animator(const sinew_animator *animator) {
    SN_PREFETCH(animator);
    SN_PREFETCH((const char *)animator + SN_CACHE_LINE);
}

/*
 * Finding a page in a large crowd takes longer than fetching a line, and holds up all that follows. Many can be found
 * at once, so they are asked for together. Some of the animators may be NULL.
 */
SN_INLINE void sn_find_pages(sinew_animator *const *animators, int count) {
    for (int i = 0; i < count; i++)
        SN_PREFETCH(animators[i]);
    for (int i = 0; i < count; i++)
        if (animators[i])
            SN_PREFETCH(animators[i]->body.masks);
}

enum {
    SN_ADVANCE_LEAD = 8 /* advances that take about as long as a fetch */
};

SN_INLINE void sn_fetch_for_advance(const sinew_animator *animator, double dt) {
    const sn_hot_lines *lines = &animator->body.definition->hot_lines;
    if (animator->coast_time > dt) {
        sn_fetch_hot_lines(lines, lines->coasting, animator->body.masks);
    } else {
        sn_fetch_hot_lines(lines, lines->advancing, animator->body.masks);
        SN_PREFETCH((const char *)animator + SN_CACHE_LINE);
    }
}

/* Each animator's memory is fetched a few turns before its own. Turns without a pose are short, so it takes more. */
SN_INLINE void sn_fetch_ahead(sinew_animator *const *animators, int left, const sn_definition *definition, bool posed) {
    const sn_hot_lines *lines = &definition->hot_lines;
    const int turns = posed ? 2 : 4;
    if (left > 2 * turns)
        sn_fetch_animator(animators[2 * turns]);
    if (left > turns && animators[turns]->body.definition == definition)
        sn_fetch_hot_lines(lines, posed ? lines->posing : lines->advancing, animators[turns]->body.masks);
}

/*
 * Updates the first of the `left` animators together with some that follow it, and returns how many that was. The
 * workspace is open for it, and has the first claim on the stack.
 */
int sn_update_party(sinew_animator *const *animators, int left, double dt, sn_workspace *workspace,
                    sn_stack_scratch *stack);

#endif
