/* Pairing two humanoids by their roles. */
#include "motion/retarget/plan.h"

void sn_plan_pair_runs(sn_plan *plan, const sn_run *from, const sn_run *to, int first) {
    for (int i = first, k = 0; i < to->count; i++) {
        if (from->count == to->count || i + 1 == to->count) {
            sn_plan_drive(plan, from->nodes[i + from->count - to->count], to->nodes[i]);
            continue;
        }
        while (k + 1 < from->count && from->places[k + 1] <= to->places[i])
            k++;
        sn_plan_drive(plan, from->nodes[k], to->nodes[i]);
        if (k + 1 < from->count && to->places[i] > from->places[k]) {
            plan->links[to->nodes[i]].b = from->nodes[k + 1];
            plan->links[to->nodes[i]].share =
                (to->places[i] - from->places[k]) / (from->places[k + 1] - from->places[k]);
        }
    }
}

/* `start`, and then the nodes of a range of roles with those between them. A bone's place is that of its middle. */
static sn_run trunk_run(const sn_figure *figure, int start, sinew_role first, sinew_role last, sn_arena *arena) {
    sn_run run = {SN_TAKE(arena, int, figure->node_count), SN_TAKE(arena, double, figure->node_count), 0};
    if (arena->failed)
        return run;
    run.nodes[run.count++] = start;
    for (int role = first; role <= (int)last; role++) {
        const int end = figure->map.nodes[role];
        if (end < 0)
            continue;
        int count = 1;
        const int previous = run.nodes[run.count - 1];
        for (int node = figure->parents[end]; node >= 0 && figure->roles[node] == SINEW_ROLE_NONE;
             node = figure->parents[node])
            count++;
        if (!sn_figure_descends(figure, end, previous) || figure->depths[end] - count != figure->depths[previous])
            count = 1;
        for (int i = count - 1, node = end; i >= 0; i--, node = figure->parents[node])
            run.nodes[run.count + i] = node;
        run.count += count;
    }
    double length = 0;
    for (int i = 1; i < run.count; i++) {
        const double bone = i + 1 < run.count ? sn_length(sn_figure_span(figure, run.nodes[i], run.nodes[i + 1])) : 0;
        /* The run starts with a bone as long as its first, and ends with half of one as long as its last. */
        length = i == 1 ? bone / 2 : length;
        run.places[i] = length + (i + 1 < run.count ? bone : 2 * (length - run.places[i - 1])) / 2;
        length += bone;
    }
    for (int i = 1; i < run.count; i++)
        run.places[i] = run.places[run.count - 1] > 0 ? run.places[i] / run.places[run.count - 1] : 1;
    return run;
}

/* Forwards, from between the hips to between the shoulders. */
static double trunk_lean(const sn_figure *figure) {
    const int hips = figure->map.nodes[SINEW_ROLE_HIPS];
    sn_vec3 trunk = SN_NOWHERE;
    for (int side = 0; side < 2 && figure->stance.known; side++) {
        const int arm = sn_figure_node(figure, SINEW_ROLE_LEFT_UPPER_ARM, side);
        const int leg = sn_figure_node(figure, SINEW_ROLE_LEFT_UPPER_LEG, side);
        trunk = sn_add(trunk, sn_sub(sn_stance_span(&figure->stance, figure, hips, arm),
                                     sn_stance_span(&figure->stance, figure, hips, leg)));
    }
    return atan2(trunk.z, trunk.y);
}

/* A character keeps its own bearing, but only a little of it where the source's is very different. */
static void match_lean(sn_plan *plan, const sn_run *back) {
    const double difference = trunk_lean(&plan->from) - trunk_lean(&plan->to);
    const sn_quat turn = sn_quat_about(SN_LEFT, difference - sn_clamp(difference, -4 * SN_DEGREE, 4 * SN_DEGREE));
    for (int i = 1; i < back->count; i++)
        plan->to.stance.turns[back->nodes[i]] = sn_quat_multiply(turn, plan->to.stance.turns[back->nodes[i]]);
}

static void pair_trunk(sn_plan *plan, sn_arena *arena) {
    static const sinew_role parts[2][2] = {{SINEW_ROLE_SPINE, SINEW_ROLE_UPPER_CHEST},
                                           {SINEW_ROLE_NECK, SINEW_ROLE_HEAD}};
    int from_start = plan->from_hips;
    int start = plan->hips;
    sn_plan_drive(plan, from_start, start);
    for (int part = 0; part < 2; part++) {
        const sn_run from = trunk_run(&plan->from, from_start, parts[part][0], parts[part][1], arena);
        const sn_run to = trunk_run(&plan->to, start, parts[part][0], parts[part][1], arena);
        if (arena->failed)
            return;
        sn_plan_pair_runs(plan, &from, &to, 1);
        for (int i = 1; part == 0 && i < to.count; i++)
            plan->links[to.nodes[i]].back = true;
        if (part == 0 && !plan->lends)
            match_lean(plan, &to);
        from_start = from.nodes[from.count - 1];
        start = to.nodes[to.count - 1];
    }
}

/* A part that the source lacks is held as in the stance, or left at rest if it is a detail. */
static void pair_role(sn_plan *plan, sinew_role left_role, int side, bool detail) {
    const int from = sn_figure_node(&plan->from, left_role, side);
    const int to = sn_figure_node(&plan->to, left_role, side);
    if (to < 0)
        return;
    plan->links[to].detail = detail;
    if (from >= 0)
        sn_plan_drive(plan, from, to);
    else if (!detail)
        plan->links[to].drive = SN_DRIVE_FOLLOW;
}

/* The node that turns the palm, where a rig has a wrist and then a hand. */
static int find_palm(const sn_figure *figure, int side) {
    const int hand = sn_figure_node(figure, SINEW_ROLE_LEFT_HAND, side);
    int fork = -1;
    int fingers = 0;
    for (int role = SINEW_ROLE_LEFT_INDEX_PROXIMAL; role <= SINEW_ROLE_LEFT_LITTLE_PROXIMAL; role += 3) {
        const int node = sn_figure_node(figure, (sinew_role)role, side);
        if (node >= 0)
            fork = fingers++ ? sn_figure_fork(figure, fork, node) : node;
    }
    if (fingers > 1)
        return fork >= 0 && sn_figure_descends(figure, fork, hand) && figure->roles[fork] == SINEW_ROLE_NONE ? fork
                                                                                                             : hand;
    if (sn_figure_named(figure, hand, "hand"))
        return hand;
    for (int child = figure->first_child[hand]; child >= 0; child = figure->next_sibling[child])
        if (figure->roles[child] == SINEW_ROLE_NONE && sn_figure_named(figure, child, "hand") &&
            figure->first_child[child] >= 0)
            return child;
    return hand;
}

static void pair_hand(sn_plan *plan, int side) {
    pair_role(plan, SINEW_ROLE_LEFT_HAND, side, false);
    const int from_hand = sn_figure_node(&plan->from, SINEW_ROLE_LEFT_HAND, side);
    const int hand = sn_figure_node(&plan->to, SINEW_ROLE_LEFT_HAND, side);
    if (from_hand < 0 || hand < 0)
        return;
    int from = find_palm(&plan->from, side);
    int to = find_palm(&plan->to, side);
    const bool in_step =
        plan->from.depths[from] - plan->from.depths[from_hand] == plan->to.depths[to] - plan->to.depths[hand];
    for (; to != plan->to.parents[hand]; to = plan->to.parents[to]) {
        sn_plan_drive(plan, from, to);
        from = in_step ? plan->from.parents[from] : from;
    }
}

static bool has_finger(const sn_figure *figure, int finger, int side) {
    const sinew_role first = (sinew_role)(SINEW_ROLE_LEFT_THUMB_METACARPAL + 3 * finger);
    return sn_figure_node(figure, first, side) >= 0 || sn_figure_node(figure, first + 1, side) >= 0;
}

/* A finger that the source lacks moves as the nearest that it has, so that a mitten closes a whole hand. */
static int stand_in_finger(const sn_figure *figure, int finger, int side) {
    for (int away = 0; away < (finger ? 4 : 1); away++)
        for (int other = finger - away; other <= finger + away; other += SN_MAX(2 * away, 1))
            if (other >= (finger > 0) && other < 5 && has_finger(figure, other, side))
                return other;
    return -1;
}

static void pair_fingers(sn_plan *plan, int side) {
    for (int finger = 0; finger < 5; finger++) {
        const int model = stand_in_finger(&plan->from, finger, side);
        for (int joint = 0, from = -1; model >= 0 && joint < 3; joint++) {
            const sinew_role role = (sinew_role)(SINEW_ROLE_LEFT_THUMB_METACARPAL + joint);
            const int own = sn_figure_node(&plan->from, role + 3 * model, side);
            const int to = sn_figure_node(&plan->to, role + 3 * finger, side);
            from = own >= 0 ? own : from;
            if (from >= 0 && to >= 0) {
                sn_plan_drive(plan, from, to);
                plan->links[to].detail = true;
            }
        }
    }
}

static void add_leg(sn_plan *plan, int side, sinew_contact_names contact) {
    const sn_figure *to = &plan->to;
    const sn_leg leg = {.from_hip = sn_figure_node(&plan->from, SINEW_ROLE_LEFT_UPPER_LEG, side),
                        .from_foot = sn_figure_node(&plan->from, SINEW_ROLE_LEFT_FOOT, side),
                        .hip = sn_figure_node(to, SINEW_ROLE_LEFT_UPPER_LEG, side),
                        .knee = sn_figure_node(to, SINEW_ROLE_LEFT_LOWER_LEG, side),
                        .foot = sn_figure_node(to, SINEW_ROLE_LEFT_FOOT, side),
                        .side = side,
                        .hinge = SN_LEFT,
                        .ball = {0, -to->stance.ankle_height, sn_stance_foot_length(&to->stance, to, side)},
                        .contact = contact};
    if (leg.from_foot >= 0 && leg.foot >= 0)
        plan->legs[plan->leg_count++] = leg;
}

static double half_width(const sn_figure *figure, sinew_role left_role) {
    const int hips = figure->map.nodes[SINEW_ROLE_HIPS];
    const sn_vec3 left = sn_stance_span(&figure->stance, figure, hips, sn_figure_node(figure, left_role, 0));
    const sn_vec3 right = sn_stance_span(&figure->stance, figure, hips, sn_figure_node(figure, left_role, 1));
    return sn_length(sn_sub(left, right)) / 2;
}

/* A trunk is about as deep as its limbs are apart. */
static double trunk_radius(const sn_figure *figure) {
    const double radius =
        0.6 * half_width(figure, SINEW_ROLE_LEFT_UPPER_LEG) + 0.35 * half_width(figure, SINEW_ROLE_LEFT_UPPER_ARM);
    return fmin(radius, 0.7 * sn_figure_leg_length(figure));
}

static void add_probe(sn_plan *plan, sinew_role first, sinew_role second, double girth, bool inverted) {
    const sn_probe probe = {{plan->from.map.nodes[first], plan->from.map.nodes[second]},
                            {plan->to.map.nodes[first], plan->to.map.nodes[second]},
                            girth * trunk_radius(&plan->from),
                            girth * trunk_radius(&plan->to),
                            inverted};
    if (probe.from[0] >= 0 && probe.to[0] >= 0)
        plan->probes[plan->probe_count++] = probe;
}

static bool have_same_proportions(const sn_plan *plan) {
    for (int role = SINEW_ROLE_SPINE; role < SINEW_ROLE_COUNT; role++) {
        if (!sinew_role_required((sinew_role)role) || !sinew_role_required((sinew_role)(role - 1)))
            continue;
        const double from =
            sn_length(sn_figure_span(&plan->from, plan->from.map.nodes[role - 1], plan->from.map.nodes[role]));
        const double to = sn_length(sn_figure_span(&plan->to, plan->to.map.nodes[role - 1], plan->to.map.nodes[role]));
        if (fabs(from * plan->scale - to) > 1e-3 * plan->size)
            return false;
    }
    return true;
}

void sn_plan_pair_roles(sn_plan *plan, const sinew_retarget_options *options, sn_arena *arena) {
    plan->from_hips = plan->from.map.nodes[SINEW_ROLE_HIPS];
    plan->hips = plan->to.map.nodes[SINEW_ROLE_HIPS];
    plan->size = sn_figure_leg_length(&plan->to);
    plan->scale = plan->size / sn_figure_leg_length(&plan->from);
    plan->root_height = plan->size;
    plan->alike = have_same_proportions(plan);
    /* A rest pose that makes sense may still be a clip's first frame, but only the very same skeleton is surer. */
    const bool known = plan->from.stance.known;
    plan->lends = plan->to.stance.known && (!known || (plan->alike && plan->to.skinned && !plan->from.skinned)) &&
                  sn_plan_has_same_axes(plan, (known ? 1 : 30) * SN_DEGREE);
    const double width = half_width(&plan->to, SINEW_ROLE_LEFT_UPPER_LEG);
    const double wider = width - plan->scale * half_width(&plan->from, SINEW_ROLE_LEFT_UPPER_LEG);
    plan->steadying = wider > 0.02 * plan->size ? wider / width : 0;
    pair_trunk(plan, arena);
    pair_role(plan, SINEW_ROLE_JAW, 0, true);
    for (int side = 0; side < 2; side++) {
        plan->from_pelvis[side] = sn_figure_node(&plan->from, SINEW_ROLE_LEFT_UPPER_LEG, side);
        plan->pelvis[side] = sn_figure_node(&plan->to, SINEW_ROLE_LEFT_UPPER_LEG, side);
        pair_role(plan, SINEW_ROLE_LEFT_EYE, side, true);
        pair_role(plan, SINEW_ROLE_LEFT_SHOULDER, side, false);
        pair_role(plan, SINEW_ROLE_LEFT_FOOT, side, false);
        pair_role(plan, SINEW_ROLE_LEFT_TOES, side, false);
        pair_hand(plan, side);
        pair_fingers(plan, side);
        sn_plan_pair_limb(plan, false, side, arena);
        sn_plan_pair_limb(plan, true, side, arena);
        add_leg(plan, side, side ? options->right_foot : options->left_foot);
    }
    add_probe(plan, SINEW_ROLE_LEFT_UPPER_LEG, SINEW_ROLE_RIGHT_UPPER_LEG, 1, false);
    add_probe(plan, SINEW_ROLE_LEFT_UPPER_ARM, SINEW_ROLE_RIGHT_UPPER_ARM, 1, false);
    add_probe(plan, SINEW_ROLE_HEAD, SINEW_ROLE_HEAD, 1.5, true);
    add_probe(plan, SINEW_ROLE_LEFT_HAND, SINEW_ROLE_LEFT_HAND, 0.3, true);
    add_probe(plan, SINEW_ROLE_RIGHT_HAND, SINEW_ROLE_RIGHT_HAND, 0.3, true);
}
