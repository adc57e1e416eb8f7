#include "take/crowd.h"

#include "take/contents.h"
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

int take_crowd_count(const take_file *take) {
    return take->crowd ? take->crowd->count : 0;
}

float take_crowd_importance(const take_file *take, double depth) {
    static const take_crowd usual = {.ranks = {{1, 1}, {3, 1 / 4.0}, {6, 1 / 12.0}}, .rank_count = 3};
    const take_crowd *crowd = take->crowd && take->crowd->rank_count ? take->crowd : &usual;
    double total = 0;
    for (int i = 0; i < crowd->rank_count; i++)
        total += crowd->ranks[i].share;
    int rank = 0;
    for (double end = crowd->ranks[0].share; rank + 1 < crowd->rank_count && depth * total >= end;)
        end += crowd->ranks[++rank].share;
    return (float)crowd->ranks[rank].importance;
}

sinew_status take_crowd_throttle(const take_file *take, int count, sinew_throttle_output output,
                                 sinew_throttle **throttle, sinew_error *error) {
    const take_crowd *crowd = take->crowd;
    const sinew_throttle_options options = {sizeof options, output, crowd ? crowd->longest_interval : 0, take->simd};
    TAKE_TRY(sinew_throttle_create(sinew_animator_model(take->animator), count, &options, throttle, error));
    /* Reading has checked these. */
    for (int i = 0; crowd && i < crowd->detail_count; i++)
        sinew_throttle_set_detail(*throttle, crowd->details[i].interval, crowd->details[i].mask, NULL);
    if (crowd)
        sinew_throttle_set_budget(*throttle, fmin(crowd->budget / crowd->count, 1) * count, NULL);
    return SINEW_OK;
}
