#include "animator/modifier.h"

#include "animator/stages.h"
#include "asset/model.h"

/* Beyond this, in the model's units, a saved place could overflow what is worked out from it. */
#define FARTHEST 1e100

/* What a definition's modifier was declared by. The model's own face takes the place of a graph's that is not there. */
static const sn_graph_modifier *declaration(const sn_definition *definition, int index) {
    const sinew_graph *graph = definition->graph, *own = definition->settings.model->data.own;
    const int face = sn_graph_modifiers_start(graph, SN_RANK_FACE);
    if (definition->modifier_count == graph->modifier_count || index < face)
        return &graph->modifiers[index];
    return index > face ? &graph->modifiers[index - 1] : &own->modifiers[sn_graph_modifiers_start(own, SN_RANK_FACE)];
}

/* The index of a definition's modifier of a kind with this number, or -1. */
static int find(const sn_definition *definition, sn_modifier_rank rank, int number) {
    const sinew_graph *graph = definition->graph;
    const bool added_face = definition->modifier_count > graph->modifier_count;
    if (added_face && rank == SN_RANK_FACE)
        return number == 0 ? sn_graph_modifiers_start(graph, rank) : -1;
    const int index = sn_graph_find_modifier(graph, rank, number);
    return index + (index >= 0 && added_face && rank > SN_RANK_FACE);
}

sinew_status sn_modifiers_bind(sn_definition *definition, const sn_modifier_binder *binder, uint64_t *size,
                               sinew_error *error) {
    const sinew_graph *graph = definition->graph, *own = definition->settings.model->data.own;
    const int count = definition->modifier_count =
        graph->modifier_count +
        (own && sn_graph_modifier_count(own, SN_RANK_FACE) && !sn_graph_modifier_count(graph, SN_RANK_FACE));
    sn_modifier *modifiers = SN_TAKE(binder->arena, sn_modifier, count);
    definition->modifiers = modifiers;
    for (int i = 0; modifiers && i < count; i++) {
        const sn_modifier_kind *kind = declaration(definition, i)->kind;
        modifiers[i] = (sn_modifier){kind->hooks, declaration(definition, i)->desc,
                                     .reads = SN_TAKE(binder->arena, uint16_t, binder->rig->tile_count)};
        if (binder->arena->failed)
            break;
        SN_TRY_AT(kind->hooks->bind(&modifiers[i], binder, error), error, "%s", kind->name);
        if (modifiers[i].fingerprint)
            definition->fingerprint = sn_hash(definition->fingerprint, &modifiers[i].fingerprint, sizeof(uint64_t));
        definition->modifier_phases |= (uint8_t)((kind->hooks->before_constraints != NULL) << SN_BEFORE_CONSTRAINTS |
                                                 (kind->hooks->after_constraints != NULL) << SN_AFTER_CONSTRAINTS |
                                                 (kind->hooks->after_matrices != NULL) << SN_AFTER_MATRICES);
        if (kind->hooks->before_constraints)
            definition->party_size = modifiers[i].party_size;
        definition->has_world |= modifiers[i].needs_world;
        definition->modifier_scratch_size = SN_MAX(definition->modifier_scratch_size, modifiers[i].scratch_size);
    }
    if (!modifiers || binder->arena->failed)
        return sn_fail_memory(error);
    *size += definition->has_world ? sizeof(sn_world) : 0;
    for (int i = 0; i < count; i++) {
        modifiers[i].offset = (size_t)*size;
        *size += sizeof(double) + sn_align(modifiers[i].state_size, sizeof(double));
    }
    return SINEW_OK;
}

static double *bank_of(const sn_modifier_call *call) {
    return (double *)call->state - 1;
}

void sn_modifiers_start(const sn_body *body) {
    sn_world *world = sn_world_of(body);
    if (world)
        *world = (sn_world){.scale = {1, 1, 1}, .rotation = SN_NO_TURN};
    for (int i = 0; i < body->definition->modifier_count; i++) {
        const sn_modifier_call call = sn_modifier_call_of(body, i);
        if (call.modifier->hooks->start)
            call.modifier->hooks->start(&call);
    }
}

static bool world_valid(const sn_world *world) {
    const sn_vec3 scale = world->scale;
    return world->hosted <= 1 && sn_length(world->position) < FARTHEST && sn_length(scale) < FARTHEST &&
           scale.x * scale.y * scale.z != 0 && fabs(sn_quat_dot(world->rotation, world->rotation) - 1) < 1e-3;
}

bool sn_modifiers_valid(const sn_body *body) {
    const sn_world *world = sn_world_of(body);
    bool valid = !world || world_valid(world);
    for (int i = 0; valid && i < body->definition->modifier_count; i++) {
        const sn_modifier_call call = sn_modifier_call_of(body, i);
        const sn_modifier *modifier = call.modifier;
        valid = *bank_of(&call) >= 0 && *bank_of(&call) <= SN_LONGEST_STEP &&
                (modifier->hooks->valid
                     ? modifier->hooks->valid(&call)
                     : sn_check_floats("", call.state, modifier->state_size / sizeof(float), NULL) == SINEW_OK);
    }
    return valid;
}

void sn_modifiers_carry(const sn_body *body, const sn_body *old) {
    const sn_definition *definition = body->definition;
    sn_world *world = sn_world_of(body);
    const sn_world *old_world = sn_world_of(old);
    if (world && old_world)
        *world = *old_world;
    for (int i = 0, number = 0; i < definition->modifier_count; i++) {
        const sn_modifier_kind *kind = declaration(definition, i)->kind;
        number = i > 0 && declaration(definition, i - 1)->kind == kind ? number + 1 : 0;
        const int same = find(old->definition, kind->rank, number);
        if (same < 0)
            continue;
        const sn_modifier_call is = sn_modifier_call_of(body, i);
        const sn_modifier_call was = sn_modifier_call_of(old, same);
        *bank_of(&is) = *bank_of(&was);
        if (is.modifier->state_size == was.modifier->state_size &&
            kind->hash(0, is.modifier->desc) == kind->hash(0, was.modifier->desc))
            memcpy(is.state, was.state, is.modifier->state_size);
        else if (kind->hooks->carry)
            kind->hooks->carry(&is, &was);
    }
}

static void move_world(sn_world *world, const sn_move *move) {
    const sn_vec3 scale = world->scale;
    const sn_vec3 step = {move->translation.x * scale.x, move->translation.y * scale.y, move->translation.z * scale.z};
    const sn_vec3 reached = sn_add(world->position, sn_rotate(world->rotation, step));
    if (sn_length(reached) < FARTHEST)
        world->position = reached;
    /* A mirror across the direction of travel turns the other way. */
    const double yaw = scale.x * scale.z < 0 ? -move->yaw : move->yaw;
    if (yaw != 0 && isfinite(yaw))
        world->rotation = sn_quat_normalize(sn_quat_multiply(world->rotation, sn_quat_exp((sn_vec3){0, yaw, 0})));
}

void sn_modifiers_advance(sinew_animator *animator, double dt) {
    const sn_body *body = &animator->body;
    sn_world *world = sn_world_of(body);
    if (world && !world->hosted && body->definition->machine.root)
        move_world(world, &animator->root_move);
    for (int i = 0; i < body->definition->modifier_count; i++) {
        const sn_modifier_call call = sn_modifier_call_of(body, i);
        *bank_of(&call) = SN_MIN(*bank_of(&call) + dt, SN_LONGEST_STEP);
        if (call.modifier->hooks->advance)
            call.modifier->hooks->advance(&call, dt);
    }
}

/* False if the modifier is idle. */
static bool begin_posing(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail, int index,
                         sn_modifier_call *call) {
    /* Field by field, as a copy of the whole would wait for the stores that made it. */
    const sn_modifier_call known = sn_modifier_call_of(&animator->body, index);
    call->modifier = known.modifier;
    call->state = known.state;
    call->world = known.world;
    call->body = known.body;
    call->animator = animator;
    call->workspace = workspace;
    call->detail = detail;
    return !call->modifier->hooks->idle || !call->modifier->hooks->idle(call);
}

void sn_modifiers_widen(sinew_animator *animator, sn_workspace *workspace, sinew_mask *widened) {
    const sn_definition *definition = animator->body.definition;
    for (int i = 0; i < definition->modifier_count; i++) {
        sn_modifier_call call;
        if (!begin_posing(animator, workspace, animator->detail, i, &call))
            continue;
        widened->any_values |= call.modifier->reads_values;
        for (int tile = 0; tile < definition->rig->tile_count; tile++)
            workspace->widened[tile].carried |= call.modifier->reads[tile];
    }
}

void sn_modifiers_begin(sinew_animator *const *animators, sn_local_pose *poses, int count, sn_workspace *workspace) {
    sn_modifier_call calls[SN_LARGEST_PARTY];
    sn_local_pose *busy_poses[SN_LARGEST_PARTY];
    int busy = 0;
    for (int i = 0; i < count; i++)
        if (begin_posing(animators[i], workspace, animators[i]->detail, 0, &calls[busy]))
            busy_poses[busy++] = &poses[i];
    if (busy)
        calls->modifier->hooks->before_constraints(calls, busy_poses, busy);
}

void sn_modifiers_run(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail,
                      sn_modifier_phase phase) {
    const sn_definition *definition = animator->body.definition;
    for (int i = 0; i < definition->modifier_count; i++) {
        const sn_modifier_hooks *hooks = definition->modifiers[i].hooks;
        sn_modifier_hook *hook = phase == SN_AFTER_CONSTRAINTS ? hooks->after_constraints : hooks->after_matrices;
        sn_modifier_call call;
        if (hook && begin_posing(animator, workspace, detail, i, &call))
            hook(&call);
    }
}

bool sn_animator_find_modifier(const sinew_animator *animator, sn_modifier_rank rank, int number,
                               sn_modifier_call *call) {
    const int index = animator ? find(animator->body.definition, rank, number) : -1;
    if (index >= 0)
        *call = sn_modifier_call_of(&animator->body, index);
    return index >= 0;
}
