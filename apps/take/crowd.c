#include "take/crowd.h"

#include "take/error.h"

#include <math.h>

enum {
    MOST_FRAMES_AHEAD = 600 /* of the leader, which bounds the time that a crowd takes to gather */
};

double take_crowd_phase(int index) {
    const double golden_ratio = 0.6180339887498949; /* less 1 */
    return fmod(index * golden_ratio, 1);
}

sinew_status take_crowd_play_on(take_player *member, double seconds, sinew_error *error) {
    /* Only timed commands need the frames on the way, and only the last of those is seen. */
    const double frame = 1 / take_fps(take_player_take(member));
    while (seconds > 0) {
        const bool last = seconds < 1.001 * frame || !take_player_has_commands(member);
        double dt = last ? seconds : frame;
        seconds -= dt;
        TAKE_TRY(take_player_begin_advance(member, &dt, error));
        TAKE_TRY((last ? sinew_animator_update : sinew_animator_advance)(take_player_animator(member), dt, error));
        TAKE_TRY(take_player_end_step(member, error));
    }
    return SINEW_OK;
}

sinew_status take_crowd_recruit(const take_player *leader, int index, double length, take_player **member,
                                sinew_error *error) {
    const double phase = take_crowd_phase(index);
    const double fps = take_fps(take_player_take(leader));
    take_player *clone;
    TAKE_TRY(take_player_clone(leader, &clone, error));
    const sinew_status status =
        take_crowd_play_on(clone, floor(phase * fmin(length * fps, MOST_FRAMES_AHEAD)) / fps, error);
    if (status == SINEW_OK)
        *member = clone;
    else
        take_player_destroy(clone);
    return status;
}
