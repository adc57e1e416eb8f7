/* Choosing a clip set. Every variant is bound in the definition, so the choice only changes which one a slot plays. */
#include "animator/animator.h"

int sinew_animator_find_clip_set(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &sinew_animator_graph(animator)->clip_set_names : NULL, "clip set", name, error);
}

int sinew_animator_clip_set(const sinew_animator *animator) {
    return animator ? animator->body.control->clip_set - 1 : -1;
}

/* Two sets may well give a state the same clips. */
static bool play_alike(const sn_bound_state *a, const sn_bound_state *b) {
    bool alike = a->leaf_count == b->leaf_count && a->reference == b->reference;
    for (int i = 0; alike && i < a->leaf_count; i++)
        alike = a->leaves[i].clip == b->leaves[i].clip && a->leaves[i].branch == b->leaves[i].branch;
    return alike;
}

static void swap_layer(sinew_animator *animator, int index, sn_entry entry) {
    const sn_layer layer = sn_body_layer(&animator->body, index);
    const sn_slot *active = sn_active_slot(&layer);
    if (!active || active->flags & SN_DIRECT)
        return;
    const sn_bound_state *state = sn_slot_state(&layer, active);
    if (play_alike(state, &layer.bound->states[sn_variant(&layer, state->base, state->variation)]))
        return;
    entry.fade = layer.state->paused ? 0 : entry.fade;
    entry.inertial &= sn_layer_inertia(&layer) != NULL;
    sn_animator_enter(animator, index, &entry);
}

sinew_status sinew_animator_set_clip_set(sinew_animator *animator, int set, const sinew_play_options *options,
                                         sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    const sinew_graph *graph = sinew_animator_graph(animator);
    if (set != -1)
        SN_TRY(sn_check_index("clip set", set, graph->clip_set_names.count, error));
    sn_entry entry = {.swap = true, .interruption = SINEW_INTERRUPTION_NEXT_STATE};
    SN_TRY(sn_read_play_options(&entry, options, error));
    animator->body.control->clip_set = (uint8_t)(set + 1);
    for (int i = 0; i < graph->layer_names.count; i++)
        swap_layer(animator, i, entry);
    SN_RECORD(animator, "setClipSet clipSet:s time?d inertial?b easing?e",
              set < 0 ? NULL : graph->clip_sets[set].desc.name, entry.fade, entry.inertial, SINEW_ENUM_EASING,
              entry.easing);
    return SINEW_OK;
}
