/* The host's calls on warps. */
#include "animator/animator.h"
#include "control/warp.h"

#include <sinew/root_motion.h>

int sinew_animator_find_warp(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &sinew_animator_graph(animator)->warp_names : NULL, "warp", name, error);
}

static sinew_status read_place(const char *what, const sinew_place *place, sn_move *move, sinew_error *error) {
    *move = SN_STAY;
    if (!place)
        return SINEW_OK;
    SN_TRY(sn_check_floats(what, place->position, 3, error));
    SN_TRY(sn_check_finite("yaw", place->yaw, error));
    *move = (sn_move){sn_vec3_load(place->position), place->yaw};
    return SINEW_OK;
}

static sn_warp *warp_at(const sinew_animator *animator, int warp) {
    return &sn_warps(&animator->body.definition->machine, animator->body.control)[warp];
}

sinew_status sinew_animator_set_warp(sinew_animator *animator, int warp, const sinew_place *target,
                                     const sinew_place *character, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    const sinew_graph *graph = sinew_animator_graph(animator);
    SN_TRY(sn_check_index("warp", warp, graph->warp_names.count, error));
    if (target && !graph->root_node)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "warp \"%.200s\" has nothing to bend: the graph has no root motion",
                       graph->warps[warp].name);
    sn_move to;
    sn_move from;
    SN_TRY(read_place("the target", target, &to, error));
    SN_TRY(read_place("the character's place", character, &from, error));
    /* In floats, so that a recording of this call gives the same. */
    const sn_move between = sn_move_between(from, to);
    sinew_place relative = {.yaw = (float)sn_angle_near(between.yaw, 0)};
    sn_vec3_store(relative.position, between.translation);
    if (target)
        sn_warp_aim(warp_at(animator, warp), (sn_move){sn_vec3_load(relative.position), relative.yaw});
    else
        *warp_at(animator, warp) = (sn_warp){0};
    SN_RECORD(animator, "aimWarp warp:s position?3 yaw?f", graph->warps[warp].name, target ? relative.position : NULL,
              target ? relative.yaw : 0);
    return SINEW_OK;
}

bool sinew_animator_warp(const sinew_animator *animator, int warp, sinew_place *target) {
    if (!sinew_graph_warp(sinew_animator_graph(animator), warp) || !warp_at(animator, warp)->set)
        return false;
    if (target) {
        const sn_move move = sn_warp_target(warp_at(animator, warp));
        sn_vec3_store(target->position, move.translation);
        target->yaw = (float)move.yaw;
    }
    return true;
}
