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

#endif
