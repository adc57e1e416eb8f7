/*
 * A file of clips often has no skin, and rests in its first frame. If its bones have the target's axes, as they do when
 * both come from one tool, the target's stance is its own too, and better than any that a clip can show.
 */
#include "motion/retarget/plan.h"

/* To the first joint on the way to `end`, which no pose changes. */
static sn_vec3 local_direction(const sn_figure *figure, int node, int end) {
    while (figure->parents[end] != node && sn_figure_descends(figure, end, node))
        end = figure->parents[end];
    return sn_unrotate(sn_node_rotation(figure->rest, node), sn_figure_span(figure, node, end));
}

bool sn_plan_has_same_axes(const sn_plan *plan, double tolerance) {
    const sn_figure *from = &plan->from;
    const sn_figure *to = &plan->to;
    for (int role = SINEW_ROLE_SPINE; role < SINEW_ROLE_COUNT; role++) {
        const int parent = sinew_humanoid_parent(&to->map, (sinew_role)role);
        const int left_role = role >= SINEW_ROLE_RIGHT_EYE ? role - SN_ROLES_PER_SIDE : role;
        if (left_role > SINEW_ROLE_LEFT_HAND || left_role == SINEW_ROLE_JAW || left_role == SINEW_ROLE_LEFT_EYE ||
            from->map.nodes[role] < 0 || to->map.nodes[role] < 0 ||
            parent != sinew_humanoid_parent(&from->map, (sinew_role)role))
            continue;
        const sn_vec3 first = local_direction(from, from->map.nodes[parent], from->map.nodes[role]);
        const sn_vec3 second = local_direction(to, to->map.nodes[parent], to->map.nodes[role]);
        if (sn_length(second) > 0.02 * plan->size && sn_dot(sn_unit(first), sn_unit(second)) < cos(tolerance))
            return false;
    }
    return true;
}

static sn_quat borrowed_turn(const sn_plan *plan, int from, int to) {
    const sn_quat standing = sn_quat_multiply(plan->to.stance.turns[to], sn_node_rotation(plan->to.rest, to));
    return sn_quat_multiply(standing, sn_quat_inverse(sn_node_rotation(plan->from.rest, from)));
}

/* Bones that lie along the same axis may still be rolled differently, which the clip's bends would show. */
static bool has_same_rolls(const sn_plan *plan, const sn_stance *learned) {
    for (int i = 0; i < 4; i++) {
        const sinew_role role = sn_role_on(i < 2 ? SINEW_ROLE_LEFT_LOWER_LEG : SINEW_ROLE_LEFT_LOWER_ARM, i % 2);
        const int from = plan->from.map.nodes[role];
        if (fabs(sn_quat_dot(learned->turns[from], borrowed_turn(plan, from, plan->to.map.nodes[role]))) <
            cos(60 * SN_DEGREE / 2))
            return false;
    }
    return true;
}

void sn_plan_lend_stance(const sn_plan *plan, sn_stance *learned, sn_arena *arena) {
    sn_quat *turns = sn_arena_copy(arena, learned->turns, (size_t)plan->from.node_count, sizeof *turns);
    if (!turns || !has_same_rolls(plan, learned))
        return;
    learned->turns = turns;
    for (int i = 0; i < plan->driven_count; i++) {
        const int node = plan->order[i];
        const sn_link *link = &plan->links[node];
        const sinew_role role = plan->to.roles[node];
        const sinew_role own = plan->from.roles[link->a];
        const bool in_back = link->arm < 0 && link->bone < 0 && role <= SINEW_ROLE_UPPER_CHEST &&
                             own != SINEW_ROLE_HIPS && own <= SINEW_ROLE_UPPER_CHEST;
        if (link->drive == SN_DRIVE_BLEND && link->a == link->b && (own == role || in_back))
            learned->turns[link->a] = borrowed_turn(plan, link->a, node);
        else if (link->drive == SN_DRIVE_RELATIVE)
            learned->turns[link->b] = borrowed_turn(plan, link->b, node);
    }
    sn_stance_true_limbs(learned, &plan->from);
    learned->ankle_height = plan->to.stance.ankle_height / plan->scale;
    learned->origin.y = learned->grounded ? learned->origin.y : learned->ankle_height;
}
