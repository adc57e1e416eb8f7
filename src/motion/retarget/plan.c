/* Making a plan: studying the rigs, pairing their nodes, and working out all that does not depend on a pose. */
#include "motion/retarget/plan.h"

#include <sinew/graph.h>

static bool is_driven(const sn_plan *plan, int node) {
    return plan->links[node].drive != SN_DRIVE_NONE;
}

static const char *name_of(const sn_plan *plan, int node) {
    return sinew_rig_node(plan->to.rig, node)->name;
}

/* Many rigs hang the arms and the neck from different joints of the back. */
static bool is_detached(const sn_plan *plan, int node, int above) {
    const sn_figure *figure = &plan->to;
    if (sn_figure_descends(figure, node, above))
        return false;
    const int parent = plan->links[node].parent;
    const sinew_role held = parent == plan->world ? SINEW_ROLE_NONE : figure->roles[parent];
    return figure->roles[above] > SINEW_ROLE_UPPER_CHEST || held < SINEW_ROLE_SPINE || held > SINEW_ROLE_UPPER_CHEST;
}

static void find_parents(sn_plan *plan) {
    const sn_figure *figure = &plan->to;
    for (int i = 0; i < figure->node_count; i++) {
        const int node = figure->order[i];
        const int parent = figure->parents[node];
        sn_link *link = &plan->links[node];
        link->parent = parent < 0 ? plan->world : is_driven(plan, parent) ? parent : plan->links[parent].parent;
        link->carrier = link->parent;
        const sinew_role above = sinew_humanoid_parent(&figure->map, figure->roles[node]);
        if (is_driven(plan, node) && above != SINEW_ROLE_NONE && is_driven(plan, figure->map.nodes[above]) &&
            is_detached(plan, node, figure->map.nodes[above])) {
            link->carrier = figure->map.nodes[above];
            link->travels = plan->detached = true;
        }
    }
}

/* Without a node from the user, parts that do not hang from the hips need one, or root motion would leave them behind.
 */
static sinew_status choose_root(sn_plan *plan, const sinew_retarget_options *options, sinew_error *error) {
    const sn_figure *figure = &plan->to;
    int fork = plan->hips;
    for (int node = 0; node < figure->node_count; node++)
        if (plan->links[node].travels)
            fork = sn_figure_fork(figure, fork, node);
    plan->root = fork == plan->hips ? -1 : fork;
    plan->root_parts = options->root_parts ? options->root_parts : SINEW_ROOT_X | SINEW_ROOT_Z;
    if (options->root_node) {
        plan->root = sinew_rig_find_node(figure->rig, options->root_node, error);
        if (plan->root < 0) {
            sn_error_prefix(error, "the root node");
            return SINEW_ERROR_NOT_FOUND;
        }
        if (is_driven(plan, plan->root) || !sn_figure_descends(figure, plan->hips, plan->root))
            return sn_fail(error, SINEW_ERROR_ARGUMENT,
                           "the root node \"%.200s\" must lie above \"%.200s\", which travels",
                           name_of(plan, plan->root), name_of(plan, plan->hips));
    }
    if (plan->root < 0 || is_driven(plan, plan->root)) {
        plan->root = -1;
        return SINEW_OK;
    }
    plan->links[plan->root] = (sn_link){.drive = SN_DRIVE_FOLLOW, .travels = true};
    figure->stance.turns[plan->root] = sn_quat_inverse(figure->stance.facing);
    plan->root_place =
        sn_sub(sn_unrotate(figure->stance.facing, sn_node_place(figure->rest, plan->root)), figure->stance.origin);
    find_parents(plan);
    return SINEW_OK;
}

static sinew_status order_links(sn_plan *plan, sn_arena *arena, sinew_error *error) {
    int *first = SN_TAKE(arena, int, plan->world + 1); /* of the nodes that each carries, plus 1 */
    int *next = SN_TAKE(arena, int, plan->world);
    plan->order = SN_TAKE(arena, int, plan->world);
    if (arena->failed)
        return sn_fail_memory(error);
    int driven = 0;
    for (int node = plan->world - 1; node >= 0; node--) {
        if (!is_driven(plan, node))
            continue;
        next[node] = first[plan->links[node].carrier];
        first[plan->links[node].carrier] = node + 1;
        driven++;
    }
    for (int i = -1; i < plan->driven_count; i++)
        for (int entry = first[i < 0 ? plan->world : plan->order[i]]; entry; entry = next[entry - 1])
            plan->order[plan->driven_count++] = entry - 1;
    if (plan->driven_count < driven)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the new rig's map has limbs that hang from each other");
    return SINEW_OK;
}

/* With the stance's turns A above and B below, a motion M on the parent's is the local rotation inverse(A) M B. */
static void prepare_link(sn_plan *plan, int node) {
    const sn_figure *figure = &plan->to;
    const sn_stance *stance = &figure->stance;
    sn_link *link = &plan->links[node];
    const bool top = link->parent == plan->world;
    const sn_quat above = top ? sn_quat_inverse(stance->facing) : stance->turns[link->parent];
    const int parent = figure->parents[node];
    const sn_quat parent_rest = parent < 0 ? SN_NO_TURN : sn_node_rotation(figure->rest, parent);
    const sn_quat rest = sn_quat_multiply(parent_rest, sn_quat_load(sinew_rig_node(figure->rig, node)->rest->rotation));
    const sn_quat before = sn_quat_inverse(sn_quat_multiply(above, parent_rest));
    const sn_quat after = sn_quat_multiply(stance->turns[node], rest);
    link->to_local = sn_sandwich_make(before, after);

    sinew_transform to_rest = SINEW_TRANSFORM_IDENTITY;
    sn_quat_store(to_rest.rotation, sn_quat_inverse(above));
    sn_vec3_store(to_rest.translation,
                  top ? sn_rotate(stance->facing, stance->origin) : sn_node_place(figure->rest, link->parent));
    sn_affine_from_transform(link->to_parent, &to_rest);
    if (parent >= 0) {
        float inverse[12];
        sn_affine_invert(inverse, figure->rest + 12 * (size_t)parent);
        sn_affine_multiply(link->to_parent, inverse, link->to_parent);
    }
    link->offset = link->carrier == plan->world
                       ? sn_sub(sn_rotate(above, sn_node_place(figure->rest, node)), stance->origin)
                       : sn_rotate(stance->turns[link->carrier], sn_figure_span(figure, link->carrier, node));
}

/* The parts of arms and legs, each with what hangs from it. */
static void mark_limbs(sn_plan *plan) {
    for (int node = 0; node <= plan->world; node++)
        plan->links[node].arm = plan->links[node].bone = -1;
    for (int i = 0; i < plan->leg_count; i++) {
        plan->links[plan->legs[i].hip].bone = 2 * i;
        plan->links[plan->legs[i].knee].bone = 2 * i + 1;
    }
    for (int side = 0; side < 2 && plan->humanoid; side++)
        plan->links[sn_figure_node(&plan->to, SINEW_ROLE_LEFT_UPPER_ARM, side)].arm = side;
    for (int i = 0; i < plan->driven_count; i++) {
        sn_link *link = &plan->links[plan->order[i]];
        const sn_link *carrier = &plan->links[link->carrier];
        link->arm = link->arm < 0 ? carrier->arm : link->arm;
        if (link->bone < 0 && carrier->bone >= 0 && plan->legs[carrier->bone / 2].foot != plan->order[i])
            link->bone = carrier->bone;
    }
}

static void list_links(sn_plan *plan) {
    plan->links[plan->pelvis[0]].placed = plan->links[plan->pelvis[1]].placed = true;
    for (int i = 0; i < plan->leg_count; i++)
        plan->links[plan->legs[i].foot].placed = true;
    for (int i = 0; i < plan->driven_count; i++) {
        sn_link *link = &plan->links[plan->order[i]];
        if (link->travels)
            link->placed = plan->links[link->parent].placed = true;
    }
    for (int i = plan->driven_count - 1; i >= 0; i--)
        plan->links[plan->links[plan->order[i]].carrier].placed |= plan->links[plan->order[i]].placed;
    for (int i = 0; i < plan->driven_count; i++) {
        const int node = plan->order[i];
        if (plan->links[node].placed)
            plan->placed[plan->placed_count++] = node;
        if (plan->links[node].drive != SN_DRIVE_BLEND)
            plan->followers[plan->follower_count++] = node;
        if (plan->links[node].bone >= 0)
            plan->bent[plan->bent_count++] = node;
    }
}

static void list_trunk(sn_plan *plan, sn_arena *arena) {
    sn_vec3 *spans = SN_TAKE(arena, sn_vec3, plan->world + 1);
    plan->trunk = SN_TAKE(arena, sn_trunk_piece, plan->driven_count);
    if (arena->failed || !plan->humanoid)
        return;
    for (int i = 0; i < 4; i++) {
        const sinew_role role = i < 2 ? SINEW_ROLE_LEFT_UPPER_ARM : SINEW_ROLE_LEFT_UPPER_LEG;
        for (int node = sn_figure_node(&plan->to, role, i % 2); node != plan->hips && node != plan->world;
             node = plan->links[node].carrier) {
            const sn_link *link = &plan->links[node];
            spans[link->carrier] = sn_add(spans[link->carrier], sn_scale(link->offset, i < 2 ? 0.5 : -0.5));
        }
    }
    for (int node = 0; node < plan->world; node++)
        if (sn_dot(spans[node], spans[node]) > 0)
            plan->trunk[plan->trunk_count++] = (sn_trunk_piece){node, spans[node]};
}

static void list_read(sn_plan *plan, bool *needed) {
    for (int i = 0; i < plan->driven_count; i++) {
        const sn_link *link = &plan->links[plan->order[i]];
        if (link->drive != SN_DRIVE_FOLLOW)
            needed[link->a] = needed[link->b] = true;
    }
    for (int i = 0; i < plan->aim_count; i++)
        needed[plan->aims[i].node] = needed[plan->aims[i].first] = needed[plan->aims[i].end] = true;
    for (int i = 0; i < plan->leg_count; i++)
        needed[plan->legs[i].from_foot] = true;
    for (int i = 0; i < plan->probe_count; i++)
        needed[plan->probes[i].from[0]] = needed[plan->probes[i].from[1]] = true;
    needed[plan->from_pelvis[0]] = needed[plan->from_pelvis[1]] = true;
    for (int node = 0; node < plan->from.node_count; node++)
        if (needed[node])
            plan->read[plan->read_count++] = node;
}

static sinew_status prepare_contacts(sn_plan *plan, sn_arena *arena, sinew_error *error) {
    const int *starts = sn_value_starts(plan->to.rig, arena);
    for (sn_leg *leg = plan->legs; starts && leg < plan->legs + plan->leg_count; leg++) {
        const char *name = leg->contact.property;
        leg->contact = (sinew_contact_names){sn_arena_string(arena, leg->contact.event), sn_arena_string(arena, name)};
        leg->contact_property = name ? sinew_rig_find_property(plan->to.rig, name, error) : -1;
        leg->contact_value = leg->contact_property < 0 ? -1 : starts[plan->world + leg->contact_property];
        if (name && leg->contact_property < 0) {
            sn_error_prefix(error, "a foot's contacts");
            return SINEW_ERROR_NOT_FOUND;
        }
        if (name && sinew_rig_property(plan->to.rig, leg->contact_property)->width != 1)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "a foot's contacts: property \"%.200s\" must be one float wide",
                           name);
    }
    return SINEW_OK;
}

static sinew_status finish(sn_plan *plan, const sinew_retarget_options *options, sn_arena *arena, sinew_error *error) {
    find_parents(plan);
    SN_TRY(choose_root(plan, options, error));
    SN_TRY(order_links(plan, arena, error));
    SN_TRY(prepare_contacts(plan, arena, error));
    plan->placed = SN_TAKE(arena, int, plan->driven_count);
    plan->followers = SN_TAKE(arena, int, plan->driven_count);
    plan->bent = SN_TAKE(arena, int, plan->driven_count);
    plan->read = SN_TAKE(arena, int, plan->from.node_count);
    bool *needed = SN_TAKE(arena, bool, plan->from.node_count);
    if (arena->failed)
        return sn_fail_memory(error);
    plan->links[plan->hips].travels = true;
    for (int i = 0; i < plan->driven_count; i++)
        prepare_link(plan, plan->order[i]);
    mark_limbs(plan);
    list_links(plan);
    list_read(plan, needed);
    list_trunk(plan, arena);
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status study_humanoid(sn_figure *figure, const sinew_humanoid *map, const sinew_model *model,
                                   sn_arena *arena, sinew_error *error) {
    sn_figure_set_map(figure, map);
    const double leg = sn_figure_leg_length(figure);
    if (!(leg > 1e-20 && leg < 1e20))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "its legs have a length of %s at rest", sn_number(leg).text);
    sn_figure_find_stance(figure, model, arena);
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

/* A target whose rest pose makes no sense is studied in its own first clip. */
static sinew_status learn_target(sn_figure *figure, const sinew_clip *clip, sn_arena *arena, sinew_error *error) {
    if (figure->stance.known || !clip)
        return SINEW_OK;
    sinew_local_pose *pose = NULL;
    SN_TRY(sinew_local_pose_create(sinew_clip_rig(clip), NULL, &pose, error));
    figure->stance = sn_figure_learn_stance(figure, clip, pose, arena);
    sinew_local_pose_destroy(pose);
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status pair_humanoids(sn_plan *plan, const sinew_retarget_options *options, sn_arena *arena,
                                   sinew_error *error) {
    static const char *const names[] = {"the motion's rig", "the new rig"};
    sn_figure *figures[] = {&plan->from, &plan->to};
    const sinew_model *models[] = {options->from_model, options->to_model};
    const sinew_humanoid *maps[] = {options->from_humanoid, options->to_humanoid};
    plan->humanoid = true;
    for (int i = 0; i < 2; i++) {
        maps[i] = maps[i] ? maps[i] : sinew_rig_humanoid(figures[i]->rig);
        SN_TRY_AT(sinew_humanoid_check(maps[i], figures[i]->rig, error), error, "%s", names[i]);
        if (options->chain_count)
            plan->humanoid &= sinew_humanoid_require(maps[i], NULL) == SINEW_OK;
        else
            SN_TRY_AT(sinew_humanoid_require(maps[i], error), error, "%s", names[i]);
    }
    for (int i = 0; i < 2 && plan->humanoid; i++) {
        SN_TRY_AT(study_humanoid(figures[i], maps[i], models[i], arena, error), error, "%s", names[i]);
        sinew_humanoid_report(maps[i], figures[i]->rig, &options->reporter);
    }
    if (!plan->humanoid)
        return SINEW_OK;
    SN_TRY(learn_target(&plan->to, sinew_model_clip(options->to_model, 0), arena, error));
    sn_plan_pair_roles(plan, options, arena);
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

sinew_status sn_plan_create(sn_plan *plan, const sinew_rig *from, const sinew_rig *to,
                            const sinew_retarget_options *options, sn_arena *arena, sinew_error *error) {
    *plan = (sn_plan){.world = sinew_rig_node_count(to),
                      .spread = tan(options->arm_spread / 2),
                      .loose = options->loose_feet || options->additive,
                      .additive = options->additive};
    plan->links = SN_TAKE(arena, sn_link, plan->world + 1);
    plan->legs = SN_TAKE(arena, sn_leg, options->chain_count + 2);
    if (!sn_figure_create(&plan->from, from, arena) || !sn_figure_create(&plan->to, to, arena))
        return sn_fail_memory(error);
    SN_TRY(pair_humanoids(plan, options, arena, error));
    SN_TRY(sn_plan_pair_chains(plan, options, arena, error));
    sn_plan_pair_names(plan, arena);
    return arena->failed ? sn_fail_memory(error) : finish(plan, options, arena, error);
}
