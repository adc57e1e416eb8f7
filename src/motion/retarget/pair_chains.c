/* Pairing by chains that the user names. */
#include "motion/retarget/plan.h"

typedef struct chain {
    sinew_chain_pair given;
    sn_run from, to;
    double from_length, to_length;
} chain;

static sinew_status find_run(sn_run *run, double *length, const sn_figure *figure, const char *first_path,
                             const char *last_path, sn_arena *arena, sinew_error *error) {
    if (!first_path)
        return sn_fail_null(error, "the first node");
    const int first = sinew_rig_find_node(figure->rig, first_path, error);
    const int last = first < 0 || !last_path ? first : sinew_rig_find_node(figure->rig, last_path, error);
    if (last < 0)
        return SINEW_ERROR_NOT_FOUND;
    if (!sn_figure_descends(figure, last, first))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" does not lie below \"%.200s\"", last_path, first_path);
    if (figure->depths[last] - figure->depths[first] >= SN_MOST_CHAIN_NODES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a chain has at most %d nodes", SN_MOST_CHAIN_NODES);
    run->nodes = sn_figure_path(figure, first, last, &run->count, arena);
    run->places = SN_TAKE(arena, double, run->count);
    if (arena->failed)
        return sn_fail_memory(error);
    for (int i = 0; i + 1 < run->count; i++) {
        const double bone = sn_length(sn_figure_span(figure, run->nodes[i], run->nodes[i + 1]));
        run->places[i] = *length + bone / 2;
        *length += bone;
    }
    run->places[run->count - 1] = *length;
    for (int i = 0; i < run->count; i++)
        run->places[i] = *length > 0 ? run->places[i] / *length : 1;
    return SINEW_OK;
}

static sinew_status open_chain(chain *self, const sn_plan *plan, sn_arena *arena, sinew_error *error) {
    const sinew_chain_pair *given = &self->given;
    SN_TRY_AT(find_run(&self->from, &self->from_length, &plan->from, given->from, given->from_end, arena, error), error,
              "in the motion's rig");
    SN_TRY_AT(find_run(&self->to, &self->to_length, &plan->to, given->to, given->to_end, arena, error), error,
              "in the new rig");
    if (given->leg && (self->from.count < 3 || self->to.count < 3 || !(self->from_length > 0 && self->to_length > 0)))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a leg needs three nodes in each rig, and some length");
    if (!given->leg && (given->contact.event || given->contact.property))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "only a leg has contacts");
    return SINEW_OK;
}

static int last_of(const sn_run *run) {
    return run->nodes[run->count - 1];
}

/* Creatures keep their rest poses as stances. The target faces whichever way lays its chains best on the source's. */
static void place_creatures(sn_plan *plan, const chain *chains, int count) {
    plan->from_hips = plan->from_pelvis[0] = plan->from_pelvis[1] = chains[0].from.nodes[0];
    plan->hips = plan->pelvis[0] = plan->pelvis[1] = chains[0].to.nodes[0];
    double along = 0;
    double across = 0;
    double lengths[2][2] = {{0}}; /* of all chains and of the legs, in each rig */
    int legs = 0;
    for (const chain *c = chains; c < chains + count; c++) {
        const sn_vec3 from = sn_level(sn_figure_span(&plan->from, plan->from_hips, last_of(&c->from)));
        const sn_vec3 to = sn_level(sn_figure_span(&plan->to, plan->hips, last_of(&c->to)));
        along += sn_dot(from, to);
        across += sn_cross(from, to).y;
        for (int kind = 0; kind <= c->given.leg; kind++) {
            lengths[kind][0] += c->from_length;
            lengths[kind][1] += c->to_length;
        }
        legs += c->given.leg;
    }
    const double *measured = lengths[legs > 0];
    const bool measurable = measured[0] > 0 && measured[1] > 0;
    plan->scale = measurable ? measured[1] / measured[0] : 1;
    plan->size = measurable ? measured[1] / (legs ? legs : count) : 1;
    sn_stance *stance = &plan->to.stance;
    if (hypot(along, across) > 0.01 * plan->size * plan->size / plan->scale)
        stance->facing = sn_snapped_heading(atan2(across, along), SN_PI);
    for (int node = 0; node < plan->to.node_count; node++)
        stance->turns[node] = sn_quat_inverse(stance->facing);
    stance->origin = sn_unrotate(stance->facing, sn_node_place(plan->to.rest, plan->hips));
    plan->from.stance.origin = sn_node_place(plan->from.rest, plan->from_hips);
}

/* In the stance, from the run's first node to the point that is `distance` along it. */
static sn_vec3 point_along(const sn_figure *figure, const sn_run *run, double distance) {
    sn_vec3 point = SN_NOWHERE;
    for (int i = 0; i + 1 < run->count && distance > 0; i++) {
        const sn_vec3 bone = sn_stance_span(&figure->stance, figure, run->nodes[i], run->nodes[i + 1]);
        point = sn_add(point, sn_scale(bone, fmin(distance / sn_length(bone), 1)));
        distance -= sn_length(bone);
    }
    return point;
}

/* Lays the target's chain along the source's, in the stance. A foot stays as it stands. */
static void take_shape(sn_plan *plan, const chain *c) {
    sn_quat *turns = plan->to.stance.turns;
    sn_quat swing = SN_NO_TURN;
    double distance = 0;
    for (int i = 0; i + 1 < c->to.count && c->to_length > 0; i++) {
        const int node = c->to.nodes[i];
        const sn_vec3 bone = sn_stance_span(&plan->to.stance, &plan->to, node, c->to.nodes[i + 1]);
        const double start = distance;
        distance += sn_length(bone) * c->from_length / c->to_length;
        const sn_vec3 direction =
            c->from.count == c->to.count
                ? sn_stance_span(&plan->from.stance, &plan->from, c->from.nodes[i], c->from.nodes[i + 1])
                : sn_sub(point_along(&plan->from, &c->from, distance), point_along(&plan->from, &c->from, start));
        swing = sn_quat_multiply(sn_quat_between(sn_rotate(swing, bone), direction), swing);
        turns[node] = sn_quat_multiply(swing, turns[node]);
    }
    if (!c->given.leg)
        turns[last_of(&c->to)] = sn_quat_multiply(swing, turns[last_of(&c->to)]);
}

/* The knee is the joint that stands furthest out from the line between the hip and the foot. */
static void add_leg(sn_plan *plan, const chain *c) {
    const sn_figure *figure = &plan->to;
    sn_leg leg = {.from_hip = c->from.nodes[0],
                  .from_foot = last_of(&c->from),
                  .hip = c->to.nodes[0],
                  .knee = c->to.nodes[c->to.count / 2],
                  .foot = last_of(&c->to),
                  .side = -1,
                  .hinge = SN_LEFT,
                  .contact = c->given.contact};
    const sn_vec3 whole = sn_stance_span(&figure->stance, figure, leg.hip, leg.foot);
    double furthest = 0.01 * sn_dot(whole, whole);
    for (int i = 1; i + 1 < c->to.count; i++) {
        const sn_vec3 bend = sn_cross(sn_stance_span(&figure->stance, figure, leg.hip, c->to.nodes[i]), whole);
        if (sn_length(bend) > furthest) {
            furthest = sn_length(bend);
            leg.knee = c->to.nodes[i];
            leg.hinge = sn_unit(bend);
        }
    }
    leg.level = sn_unrotate(figure->stance.facing, sn_node_place(figure->rest, leg.foot)).y - figure->stance.origin.y;
    plan->legs[plan->leg_count++] = leg;
}

/* Whatever the roles had planned for a chain's nodes gives way. */
static void drop_overridden(sn_plan *plan, const bool *chained) {
    int kept = 0;
    for (int i = 0; i < plan->twist_count; i++)
        if (!chained[plan->twists[i].bone])
            plan->twists[kept++] = plan->twists[i];
    plan->twist_count = kept;
    kept = 0;
    for (int i = 0; i < plan->leg_count; i++)
        if (plan->legs[i].side < 0 || !(chained[plan->legs[i].hip] || chained[plan->legs[i].knee]))
            plan->legs[kept++] = plan->legs[i];
    plan->leg_count = kept;
}

static sinew_status pair_chain(sn_plan *plan, const chain *c, bool *chained, sinew_error *error) {
    for (int i = 0; i < c->to.count; i++) {
        if (chained[c->to.nodes[i]])
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "node \"%.200s\" of the new rig is in an earlier chain too",
                           sinew_rig_node(plan->to.rig, c->to.nodes[i])->name);
        chained[c->to.nodes[i]] = true;
    }
    sn_plan_pair_runs(plan, &c->from, &c->to, 0);
    if (!c->given.keep_shape)
        take_shape(plan, c);
    if (c->given.leg)
        add_leg(plan, c);
    return SINEW_OK;
}

sinew_status sn_plan_pair_chains(sn_plan *plan, const sinew_retarget_options *options, sn_arena *arena,
                                 sinew_error *error) {
    const int count = options->chain_count;
    chain *chains = SN_TAKE(arena, chain, count);
    bool *chained = SN_TAKE(arena, bool, plan->to.node_count);
    if (arena->failed)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        SN_TRY(SN_READ_ELEMENT(&chains[i].given, options->chains, i, error));
        SN_TRY_AT(open_chain(&chains[i], plan, arena, error), error, "chain %d", i);
    }
    if (!plan->humanoid)
        place_creatures(plan, chains, count);
    for (int i = 0; i < count; i++)
        SN_TRY_AT(pair_chain(plan, &chains[i], chained, error), error, "chain %d", i);
    drop_overridden(plan, chained);
    return SINEW_OK;
}
