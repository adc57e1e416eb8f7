/* The first half of an update: control moves each layer's clocks, and their root motion is blended. */
#include "animator/inertia.h"
#include "animator/input.h"
#include "animator/modifier.h"
#include "animator/stages.h"
#include "control/parameters.h"
#include "control/tick.h"
#include "control/warp.h"

static SN_NOINLINE void advance_layer(sinew_animator *animator, sn_workspace *workspace, int index, double dt,
                                      const sn_observer *observer, sn_layer_travel *travel) {
    const sn_layer layer = sn_updated_layer(&animator->body, index);
    animator->coast_time = 0;
    sn_run run;
    sn_run_begin(&run, &layer, dt, &animator->events, observer, travel);
    while (sn_run_to_cut(&run))
        sn_inertia_note_cut(animator, workspace, &(sn_cut){run.entry, index, true, sn_run_time(&run)});
}

/* A layer's mask's weight on the root node, or 0 if the layer can have no part in its motion in this update. */
SN_INLINE double root_weight(const sn_body *body, const sn_layer *layer) {
    const sinew_mask *mask = body->masks[layer->index];
    const double weight = mask ? mask->weights[layer->machine->root->lane] : 1;
    const bool silent = weight == 0 || (layer->state->weight + layer->state->weight_time == 0 &&
                                        !layer->bound->driven && !body->definition->settings.normalize_weights);
    return silent ? 0 : weight;
}

/* Whether its share of the root's motion may change within the update, as its states do. */
static bool may_change(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    if (!state->count)
        return layer->bound->state_count;
    return state->fade_time > 0 || layer->bound->clocked || sn_layer_has_offsets(layer) || sn_layer_may_exit(*layer);
}

/* One slice is exact while the layers keep their shares, and no turn is blended. */
static bool needs_slices(const sn_body *body) {
    const sn_machine *machine = &body->definition->machine;
    const bool turns = machine->root->parts & SINEW_ROOT_YAW;
    int lowest = -1;
    for (sn_layer layer = sn_body_layer(body, 0); layer.index < machine->layer_count; layer = sn_next_layer(layer)) {
        const double mask = root_weight(body, &layer);
        const sn_layer_state *state = layer.state;
        if (mask == 0 || !(state->count || state->shot_count || layer.bound->state_count))
            continue;
        if (state->shot_count || state->weight_time > 0 || (layer.bound->driven && layer.bound->clocked) ||
            (turns && (lowest >= 0 || mask * state->weight < 1)))
            return true;
        const sn_layer below = sn_body_layer(body, lowest < 0 ? layer.index : lowest);
        if (lowest >= 0 && (may_change(&layer) || (body->definition->settings.normalize_weights && may_change(&below))))
            return true;
        lowest = below.index;
    }
    return false;
}

/* The layers from `first` up, over some that have not moved the root. */
static SN_NOINLINE void advance_travelling(sinew_animator *animator, sn_workspace *workspace, int first, double dt,
                                           const sn_observer *observer) {
    const sn_body *body = &animator->body;
    const sn_machine *machine = &body->definition->machine;
    const sn_travel travel = {workspace->slices, needs_slices(body) ? sn_travel_parts(dt, SN_MOST_SLICES) : 1, dt,
                              body->definition->settings.normalize_weights};
    animator->coast_time = 0;
    for (int i = 0; i < travel.count; i++)
        travel.slices[i] = (sn_slice){SN_STAY, {0, 0}};
    bool lowest = !travel.normalize;
    for (sn_layer layer = sn_body_layer(body, first); layer.index < machine->layer_count;
         layer = sn_next_layer(layer)) {
        const int i = layer.index;
        const double mask = root_weight(body, &layer);
        if (mask > 0) {
            const unsigned given = body->definition->parts[i].input ? sn_input_parts(body, i, machine->root->node) : 0;
            advance_layer(animator, workspace, i, dt, observer,
                          &(sn_layer_travel){&travel, mask, given, .lowest = lowest});
            lowest = false;
        } else if (observer || !sn_layer_tick(sn_with_cache(layer, body->control), dt, true)) {
            advance_layer(animator, workspace, i, dt, observer, NULL);
        }
    }
    animator->root_move = sn_travel_total(&travel);
    if (machine->graph->warp_names.count)
        sn_warps_follow(machine, body->control, animator->root_move);
}

/* Layers that play in place can tick for as long as there is no motion below for them to cover. */
static SN_NOINLINE void advance_rooted(sinew_animator *animator, sn_workspace *workspace, double dt,
                                       const sn_observer *observer) {
    const sn_body *body = &animator->body;
    const int count = body->definition->machine.layer_count;
    int ticked = 0;
    if (!body->definition->settings.normalize_weights)
        while (ticked < count && sn_layer_tick(sn_updated_layer(body, ticked), dt, false))
            ticked++;
    /* An observer must not turn these ticks into runs, whose slices would round the clocks another way. */
    for (int i = 0; SN_UNLIKELY(observer) && i < ticked; i++) {
        const sn_layer layer = sn_body_layer(body, i);
        sn_explain_tick(observer, &layer, dt);
    }
    if (ticked < count)
        advance_travelling(animator, workspace, ticked, dt, observer);
}

static SN_NOINLINE void advance_checking(sinew_animator *animator, sn_workspace *workspace, double dt,
                                         const sn_observer *observer) {
    const sn_definition *definition = animator->body.definition;
    const sn_machine *machine = &definition->machine;
    sn_control *control = animator->body.control;
    if (SN_UNLIKELY(definition->inertial_count))
        sn_inertia_begin_update(animator, workspace);
    animator->coast_time = SN_MAY_COAST;
    if (machine->root)
        advance_rooted(animator, workspace, dt, observer);
    else
        for (int i = 0; i < machine->layer_count; i++)
            if (observer || !sn_layer_tick(sn_with_cache(sn_layer_of(machine, control, i), control), dt, true))
                advance_layer(animator, workspace, i, dt, observer, NULL);
    if (control->triggers_expire) {
        animator->coast_time = 0;
        sn_expire_triggers(machine, control);
    }
    if (SN_UNLIKELY(machine->clocked_count)) {
        if (sn_parameters_running(machine, control))
            animator->coast_time = 0;
        sn_parameters_pass(machine, control, dt);
    }
}

SN_INLINE void advance(sinew_animator *animator, sn_workspace *workspace, double dt, const sn_observer *observer,
                       bool modifiers) {
    const sn_body *body = &animator->body;
    sn_coast *coast = sn_body_coast(body);
    if (SN_UNLIKELY(animator->coast_time == SN_MAY_COAST))
        animator->coast_time = sn_coast_plan(coast, &body->definition->machine, body->control);
    if (dt * coast->speed < animator->coast_time && !observer) {
        /* The last update has left no events and no root motion. */
        dt *= coast->speed;
        animator->coast_time -= dt;
        sn_coast_on(coast, body->control, dt);
    } else {
        sn_forget_update(animator);
        if (body->control->paused)
            return;
        dt = SN_MIN(dt * body->control->speed, SN_LONGEST_STEP);
        advance_checking(animator, workspace, dt, observer);
    }
    if (modifiers && SN_UNLIKELY(body->definition->modifier_count))
        sn_modifiers_advance(animator, dt);
}

void sn_advance(sinew_animator *animator, sn_workspace *workspace, double dt, const sn_observer *observer) {
    advance(animator, workspace, dt, observer, true);
}

void sn_advance_control(sinew_animator *animator, sn_workspace *workspace, double dt) {
    advance(animator, workspace, dt, NULL, false);
}
