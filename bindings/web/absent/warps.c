/* In place of the bending of root motion. A graph may have warps, and none of them ever has a target. */
#include "base/error.h"
#include "control/warp.h"

#include <sinew/root_motion.h>

int sinew_animator_find_warp(const sinew_animator *animator, const char *name, sinew_error *error) {
    (void)animator, (void)name;
    sn_error_set(error, SINEW_ERROR_UNSUPPORTED, "for warps, import everything from 'sinew/full'");
    return -1;
}

sn_bend sn_bend_find(const sn_layer *layer, const sn_clock *active) {
    (void)layer, (void)active;
    return (sn_bend){-1, -1, 0, INFINITY};
}

void sn_warps_abandon(const sn_layer *layer) {
    (void)layer;
}

void sn_warps_follow(const sn_machine *machine, sn_control *control, sn_move moved) {
    (void)machine, (void)control, (void)moved;
}

/* Refuses another module's snapshot if it holds a target. */
bool sn_warps_valid(const sn_machine *machine, const sn_control *control) {
    for (int i = 0; i < machine->graph->warp_names.count; i++)
        if (sn_warps(machine, control)[i].set)
            return false;
    return true;
}

/* Only a warp that has been found leads to these. */

sinew_status sinew_animator_set_warp(sinew_animator *animator, int warp, const sinew_place *target,
                                     const sinew_place *character, sinew_error *error) {
    (void)animator, (void)warp, (void)target, (void)character, (void)error;
    __builtin_trap();
}

bool sinew_animator_warp(const sinew_animator *animator, int warp, sinew_place *target) {
    (void)animator, (void)warp, (void)target;
    __builtin_trap();
}

sn_move sn_bend_piece(const sn_bend *bend, const sn_layer *layer, const sn_clock *active, sn_move passed, sn_move piece,
                      double seconds) {
    (void)bend, (void)layer, (void)active, (void)passed, (void)piece, (void)seconds;
    __builtin_trap();
}
