/* Copies of one player, each at its own point in the take. */
#ifndef SINEW_TAKE_CROWD_H
#define SINEW_TAKE_CROWD_H

#include "take/player.h"

#include <sinew/throttle.h>

SINEW_BEGIN

enum {
    TAKE_MAX_RANKS = 16
};

typedef struct take_rank {
    double share, importance;
} take_rank;

typedef struct take_detail {
    int interval;
    sinew_mask *mask;
} take_detail;

/* A take's "crowd". */
typedef struct take_crowd {
    int count, longest_interval;
    double budget; /* for that count */
    take_rank ranks[TAKE_MAX_RANKS];
    take_detail details[TAKE_MAX_RANKS];
    int rank_count, detail_count;
} take_crowd;

/* The size of the take's own crowd, or 0. */
int take_crowd_count(const take_file *take);
/* The importance of a member at a depth from 0 to 1 in the crowd. Any take has the usual ranks. */
float take_crowd_importance(const take_file *take, double depth);
/* A throttle for `count` members, with the take's levels of detail, and its budget in proportion. */
sinew_status take_crowd_throttle(const take_file *take, int count, sinew_throttle_output output,
                                 sinew_throttle **throttle, sinew_error *error);

/* How far member `index` is ahead of member 0, from 0 to 1. Any number spread evenly, with neighbours far apart. */
double take_crowd_phase(int index);
/* Creates a member: a clone of `leader`, whole frames ahead by its phase of `length` seconds. */
sinew_status take_crowd_recruit(const take_player *leader, int index, double length, take_player **member,
                                sinew_error *error);
/* Lets time pass for a member, whose commands run at their times. */
sinew_status take_crowd_play_on(take_player *member, double seconds, sinew_error *error);

SINEW_END

#endif
