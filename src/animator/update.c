/* An update: control moves the clocks, and the pose stage follows it, layer by layer. For one animator or a crowd. */
#include "animator/animator.h"

#include <sinew/crowd.h>

/* Thirty thousand years. A longer step is cut to it, so that no clock can overflow. */
#define LONGEST_STEP 1e12

enum {
    FETCHED_NODES = 160,
    CROWD_TASK = 32 /* animators: enough work to hide the cost of handing it out */
};

/* Root motion is blended between layers by the rule for translations. `totals` are for normalizeWeights. */
static void blend_root_motion(sinew_animator *animator, const sn_layer *layer, const sn_update *update,
                              double totals[2]) {
    const sn_move_blend *own = &update->move;
    const sn_definition *definition = animator->body.definition;
    const double weight = update->mean_weight *
                          sinew_mask_node_weight(animator->body.masks[layer->index], definition->machine.root->node);
    const bool additive = layer->state->blend == SINEW_BLEND_ADDITIVE;
    double kept[2];
    double taken[2];
    for (int k = 0; k < 2; k++) {
        const double share = weight * own->cover[k];
        kept[k] = additive ? 1 : 1 - share;
        taken[k] = weight;
        if (definition->settings.normalize_weights && own->cover[k] > 0 && (share > 0 || totals[k] == 0)) {
            totals[k] = share > 0 ? share + (additive ? fmax(totals[k], 0) : 0) : -1;
            kept[k] = share > 0 ? 1 - share / totals[k] : 0;
            taken[k] = (1 - kept[k]) / own->cover[k];
        }
    }
    sn_move *move = &animator->root_move;
    move->translation = sn_add(sn_scale(move->translation, kept[0]), sn_scale(own->move.translation, taken[0]));
    move->yaw = move->yaw * kept[1] + own->move.yaw * taken[1];
}

static SN_NOINLINE void advance_layer(sinew_animator *animator, sn_workspace *workspace, int index, double dt,
                                      const sn_observer *observer, double root_totals[2]) {
    const sn_layer layer = sn_body_layer(&animator->body, index);
    sn_inertia_context context = {animator, workspace};
    const sn_inertia_hook hook = {sn_inertia_before, sn_inertia_after, &context, 0};
    sn_update update;
    update.events = &animator->events;
    update.inertia = &hook;
    update.observer = observer;
    sn_layer_advance(&layer, dt, &update);
    if (layer.machine->root)
        blend_root_motion(animator, &layer, &update, root_totals);
}

void sn_advance(sinew_animator *animator, sn_workspace *workspace, double dt, const sn_observer *observer) {
    const sn_machine *machine = &animator->body.definition->machine;
    sn_control *control = animator->body.control;
    sn_forget_update(animator);
    if (control->paused)
        return;
    dt = SN_MIN(dt * control->speed, LONGEST_STEP);
    double root_totals[2] = {0, 0};
    for (int i = 0; i < machine->layer_count; i++)
        if (observer || !sn_layer_coast(sn_layer_of(machine, control, i), dt))
            advance_layer(animator, workspace, i, dt, observer, root_totals);
    if (control->triggers_expire)
        sn_expire_triggers(machine, control);
}

static void start_means(sn_workspace *workspace) {
    const sinew_rig *rig = workspace->pose.rig;
    sn_pose_fill(&workspace->pose);
    memset(workspace->other.tiles, 0, (size_t)rig->tile_count * sizeof(sn_tile));
    memset(workspace->other.values, 0, (size_t)(rig->value_count + SN_LANES) * sizeof(float));
}

static void remove_root_motion(const sn_root *root, sn_local_pose *pose) {
    if (!root)
        return;
    sinew_transform local = sn_pose_get(pose, root->node);
    const double yaw = root->parts & SINEW_ROOT_YAW ? sn_root_twist(root, sn_root_change(root, local.rotation)) : 0;
    sn_root_remove(root, sn_root_frame(root, local.translation, sn_angle_near(yaw, 0)), &local);
    sn_pose_set(pose, root->node, &local);
}

void sn_blend_layers(const sinew_animator *animator, sn_workspace *workspace, const sn_control *control, int count,
                     const sinew_mask *detail) {
    const sn_definition *definition = animator->body.definition;
    const sn_pose_kernels *kernels = definition->settings.kernels;
    const bool means = definition->settings.normalize_weights;
    /* Listed all together, the layers' searches for their keys overlap. */
    int listed = 0;
    for (int i = 0; i < count; i++) {
        const sn_layer layer = sn_layer_of(&definition->machine, control, i);
        workspace->counts[i] =
            layer.state->weight > 0 || means ? sn_layer_samples(&layer, workspace->samples + listed) : 0;
        listed += workspace->counts[i];
    }
    sn_pose_clear(&workspace->pose);
    if (means)
        start_means(workspace);
    sn_pass pass = {
        .samples = workspace->samples, .detail = detail, .scratch = &workspace->scratch, .totals = &workspace->other};
    for (int i = 0; i < count; i++) {
        const sn_layer layer = sn_layer_of(&definition->machine, control, i);
        const bool additive = layer.state->blend == SINEW_BLEND_ADDITIVE;
        pass.weight = (float)layer.state->weight;
        pass.samples += pass.count;
        pass.count = workspace->counts[i];
        pass.mask = animator->body.masks[i];
        pass.mode = means ? (additive ? SN_MEAN_JOIN : SN_MEAN_RESTART) : additive ? SN_ADD : SN_OVERWRITE;
        if (pass.count && layer.state->blend == SINEW_BLEND_MODEL_SPACE && !means) {
            /* Model space turns with the character, so the yaw that the host is given must be out of the way. */
            remove_root_motion(definition->machine.root, &workspace->pose);
            sn_blend_in_model_space(kernels, &workspace->pose, &pass, &workspace->other);
        } else if (pass.count) {
            kernels->blend(&workspace->pose, &pass);
        }
        if (definition->inertial)
            sn_inertia_apply(&animator->body, workspace, &layer);
    }
    if (means)
        kernels->normalize(&workspace->pose);
}

static void find_local_pose(const sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail) {
    const sn_definition *definition = animator->body.definition;
    const sn_goal *goals = sn_goals(definition, animator->body.control);
    /* A constraint may read any node, so it needs the whole pose. */
    for (int i = 0; detail && i < definition->constraint_count; i++)
        if (goals[i].weight > 0)
            detail = NULL;
    sn_blend_layers(animator, workspace, animator->body.control, definition->machine.layer_count, detail);
    remove_root_motion(definition->machine.root, &workspace->pose);
    for (int i = 0; i < definition->constraint_count; i++)
        if (goals[i].weight > 0)
            sn_constraint_apply(&definition->constraints[i], &goals[i], &workspace->pose);
}

/* Four matrices fill three cache lines. */
SN_INLINE void fetch_matrices(const float *matrices, int count) {
    for (const float *end = matrices + 12 * (count & ~3); matrices < end; matrices += 48)
        for (int line = 0; line < 3; line++)
            SN_PREFETCH(matrices + 16 * line);
}

void sn_evaluate(sinew_animator *animator, sn_workspace *workspace, const float *upcoming) {
    const sn_definition *definition = animator->body.definition;
    /* On its own, an animator fetches its matrices while it samples. In a crowd the one before has done so. */
    if (!upcoming)
        fetch_matrices(animator->matrices, SN_MIN(definition->rig->node_count, FETCHED_NODES));
    find_local_pose(animator, workspace, animator->detail);
    const sn_hierarchy hierarchy = {animator->detail, animator->rigid, &workspace->scratch, animator->matrices,
                                    upcoming ? upcoming : animator->matrices};
    definition->settings.kernels->matrices(&workspace->pose, &hierarchy);
    if (definition->rig->value_count) {
        memcpy(animator->values, workspace->pose.values, (size_t)definition->rig->value_count * sizeof(float));
        sn_apply_overrides(&animator->body, animator->values);
    }
}

static sinew_status check_update(const sinew_animator *animator, double dt, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    return dt >= 0 && dt < LONGEST_STEP ? SINEW_OK : sn_check_not_negative("dt", dt, error);
}

static sinew_status update(sinew_animator *animator, double dt, bool posed, const sn_observer *observer,
                           sinew_error *error) {
    SN_TRY(check_update(animator, dt, error));
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_advance(animator, &workspace, dt, observer);
    if (posed)
        sn_evaluate(animator, &workspace, NULL);
    return SINEW_OK;
}

sinew_status sinew_animator_update(sinew_animator *animator, double dt, sinew_error *error) {
    return update(animator, dt, true, NULL, error);
}

sinew_status sinew_animator_advance(sinew_animator *animator, double dt, sinew_error *error) {
    return update(animator, dt, false, NULL, error);
}

sinew_status sinew_animator_explain(sinew_animator *animator, double dt,
                                    void (*tell)(void *user, const sinew_decision *decision), void *user,
                                    sinew_error *error) {
    return update(animator, dt, true, tell ? &(sn_observer){tell, user} : NULL, error);
}

void sinew_animator_evaluate(sinew_animator *animator) {
    if (!animator)
        return;
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_evaluate(animator, &workspace, NULL);
}

sinew_status sinew_animator_local_pose(sinew_animator *animator, sinew_transform *transforms, int capacity,
                                       sinew_error *error) {
    if (!animator || (!transforms && capacity))
        return sn_fail_null(error, animator ? "transforms" : "the animator");
    const int count = animator->pose.rig->node_count;
    if (capacity < count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there is room for %d transforms, and the rig has %d nodes",
                       capacity, count);
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    find_local_pose(animator, &workspace, NULL);
    for (int node = 0; node < count; node++)
        transforms[node] = sn_pose_get(&workspace.pose, node);
    return SINEW_OK;
}

typedef struct crowd {
    sinew_animator *const *animators;
    int count;
    double dt;
    bool posed;
} crowd;

/* Each animator's memory is fetched a few turns before its own, as it is seldom still in the cache. */
SN_INLINE void fetch_ahead(sinew_animator *const *animators, int left, const sn_machine *machine) {
    if (left > 4) {
        SN_PREFETCH(animators[4]);
        SN_PREFETCH((const char *)animators[4] + SN_CACHE_LINE);
    }
    if (left > 2 && &animators[2]->body.definition->machine == machine) {
        const sn_body *body = &animators[2]->body;
        SN_PREFETCH(body->masks);
        for (int i = 0; i < machine->layer_count; i++) {
            const sn_layer_state *state = sn_layer_of(machine, body->control, i).state;
            SN_PREFETCH(state);
            SN_PREFETCH(&state->slots[0].flags);
        }
    }
}

static void update_range(const crowd *all, int first, int end) {
    sn_stack_scratch stack;
    sn_workspace workspace;
    for (int i = first; i < end; i++) {
        sinew_animator *animator = all->animators[i];
        if (i == first || workspace.definition != animator->body.definition)
            sn_animator_workspace(animator, &stack, &workspace);
        fetch_ahead(all->animators + i, end - i, &animator->body.definition->machine);
        sn_advance(animator, &workspace, all->dt, NULL);
        const sinew_animator *next = i + 1 < end ? all->animators[i + 1] : animator;
        if (all->posed)
            sn_evaluate(animator, &workspace,
                        (next->body.definition == animator->body.definition ? next : animator)->matrices);
    }
}

static void update_task(void *context, int index) {
    const crowd *all = context;
    update_range(all, index * CROWD_TASK, index * CROWD_TASK + SN_MIN(CROWD_TASK, all->count - index * CROWD_TASK));
}

static sinew_status update_crowd(crowd all, const sinew_parallel *parallel, sinew_error *error) {
    SN_TRY(sn_check_array("animators", all.animators, all.count, error));
    SN_TRY(sn_check_not_negative("dt", all.dt, error));
    for (int i = 0; i < all.count; i++)
        if (!all.animators[i])
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "animator %d is NULL", i);
    if (parallel && parallel->run && all.count > CROWD_TASK)
        parallel->run(parallel->user, (all.count - 1) / CROWD_TASK + 1, update_task, &all);
    else
        update_range(&all, 0, all.count);
    return SINEW_OK;
}

sinew_status sinew_crowd_update(sinew_animator *const *animators, int count, double dt, const sinew_parallel *parallel,
                                sinew_error *error) {
    return update_crowd((crowd){animators, count, dt, true}, parallel, error);
}

sinew_status sinew_crowd_advance(sinew_animator *const *animators, int count, double dt, const sinew_parallel *parallel,
                                 sinew_error *error) {
    return update_crowd((crowd){animators, count, dt, false}, parallel, error);
}
