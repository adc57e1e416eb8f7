/* The first half of an update: control moves each layer's clocks, and their root motion is blended. */
#include "animator/inertia.h"
#include "animator/input.h"
#include "animator/modifier.h"
#include "animator/stages.h"

/* Below this a cover is no more than rounding, and dividing by it could overflow. */
#define LEAST_COVER 1e-100

/* Root motion is blended between layers by the rule for translations. `totals` are for normalizeWeights. */
static void blend_root_motion(sinew_animator *animator, const sn_run *run, double totals[2]) {
    const sn_layer *layer = &run->layer;
    const sn_move_blend *own = &run->move;
    const sn_definition *definition = animator->body.definition;
    const int node = definition->machine.root->node;
    const double weight = run->mean_weight * sinew_mask_node_weight(animator->body.masks[layer->index], node);
    const bool additive = layer->state->blend == SINEW_BLEND_ADDITIVE;
    const unsigned given = own->cover[SN_HOST_COVER] > 0 ? sn_input_parts(&animator->body, layer->index, node) : 0;
    double kept[2];
    double taken[2];
    for (int k = 0; k < 2; k++) {
        const double cover = given >> k & 1 ? fmin(own->cover[k] + own->cover[SN_HOST_COVER], 1) : own->cover[k];
        const double share = weight * cover;
        kept[k] = additive ? 1 : 1 - share;
        taken[k] = weight;
        if (definition->settings.normalize_weights && cover > LEAST_COVER && (share > 0 || totals[k] == 0)) {
            totals[k] = share > 0 ? share + (additive ? fmax(totals[k], 0) : 0) : -1;
            kept[k] = share > 0 ? 1 - share / totals[k] : 0;
            taken[k] = (1 - kept[k]) / cover;
        }
    }
    sn_move *move = &animator->root_move;
    move->translation = sn_add(sn_scale(move->translation, kept[0]), sn_scale(own->move.translation, taken[0]));
    move->yaw = move->yaw * kept[1] + own->move.yaw * taken[1];
}

static SN_NOINLINE void advance_layer(sinew_animator *animator, sn_workspace *workspace, int index, double dt,
                                      const sn_observer *observer, double root_totals[2]) {
    const sn_layer layer = sn_body_layer(&animator->body, index);
    sn_run run;
    sn_run_begin(&run, &layer, dt, &animator->events, observer);
    while (sn_run_to_cut(&run))
        sn_inertia_note_cut(animator, workspace, &(sn_cut){run.entry, index, true, sn_run_time(&run)});
    if (layer.machine->root)
        blend_root_motion(animator, &run, root_totals);
}

void sn_advance(sinew_animator *animator, sn_workspace *workspace, double dt, const sn_observer *observer) {
    const sn_definition *definition = animator->body.definition;
    const sn_machine *machine = &definition->machine;
    sn_control *control = animator->body.control;
    sn_forget_update(animator);
    if (control->paused)
        return;
    if (SN_UNLIKELY(definition->cut_capacity))
        sn_inertia_begin_update(animator, workspace);
    dt = SN_MIN(dt * control->speed, SN_LONGEST_STEP);
    double root_totals[2] = {0, 0};
    for (int i = 0; i < machine->layer_count; i++)
        if (observer || !sn_layer_tick(sn_layer_of(machine, control, i), dt))
            advance_layer(animator, workspace, i, dt, observer, root_totals);
    if (control->triggers_expire)
        sn_expire_triggers(machine, control);
    if (SN_UNLIKELY(definition->modifier_count))
        sn_modifiers_advance(animator, dt);
}
