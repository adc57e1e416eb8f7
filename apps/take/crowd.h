/* Copies of one player, each at its own point in the take. */
#ifndef SINEW_TAKE_CROWD_H
#define SINEW_TAKE_CROWD_H

#include "take/player.h"

SINEW_BEGIN

/* How far member `index` is ahead of member 0, from 0 to 1. Any number spread evenly, with neighbours far apart. */
double take_crowd_phase(int index);
/* Creates a member: a clone of `leader`, whole frames ahead by its phase of `length` seconds. */
sinew_status take_crowd_recruit(const take_player *leader, int index, double length, take_player **member,
                                sinew_error *error);
/* Lets time pass for a member, whose commands run at their times. */
sinew_status take_crowd_play_on(take_player *member, double seconds, sinew_error *error);

SINEW_END

#endif
