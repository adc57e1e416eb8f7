#include "throttle/foresee.h"

#include "animator/inertia.h"
#include "control/coast.h"
#include "control/tick.h"

/* The bytes of inertial offsets that are in use, and that a foreseen cut would write over. */
static size_t live_offsets(const sn_body *body) {
    const sn_definition *definition = body->definition;
    for (int i = 0; definition->inertial_count && i < definition->machine.layer_count; i++)
        if (sn_has_offsets(body, i))
            return definition->state_size - definition->inertia_offset;
    return 0;
}

typedef struct kept_clock {
    sn_slot slot;
    double markers;
} kept_clock;

/* With no way out of its states, only its clocks will move. That saves copying the state, and finding the events. */
static void foresee_coasting(sinew_animator *ahead, sn_workspace *workspace, const sn_foresight *sight) {
    const sn_body *body = &ahead->body;
    const int count = body->definition->machine.layer_count;
    kept_clock *kept = sight->spare;
    for (int i = 0; i < count; i++) {
        const sn_layer layer = sn_updated_layer(body, i);
        kept[i] = (kept_clock){layer.state->slots[0], layer.bound->clock_count ? *sn_slot_clocks(&layer, 0) : 0};
        sn_layer_skip(&layer, SN_MIN(sight->seconds * body->control->speed, SN_LONGEST_STEP));
    }
    sn_evaluate(ahead, workspace, sight->upcoming);
    for (int i = 0; i < count; i++) {
        const sn_layer layer = sn_body_layer(body, i);
        layer.state->slots[0] = kept[i].slot;
        if (layer.bound->clock_count)
            *sn_slot_clocks(&layer, 0) = kept[i].markers;
    }
}

/* A layer that coasts may be on its way to an exit time. */
static bool may_exit(const sn_body *body) {
    for (int i = 0; i < body->definition->machine.layer_count; i++)
        if (sn_body_layer(body, i).state->count && sn_layer_may_exit(sn_body_layer(body, i)))
            return true;
    return false;
}

void sn_foresee(sinew_animator *animator, sn_workspace *workspace, const sn_foresight *sight) {
    if (SN_UNLIKELY(animator->waiting_end))
        sn_inertia_settle(animator, workspace);
    /* It shares the body, and has its own events, root motion and cuts. */
    sinew_animator ahead = *animator;
    ahead.events = SN_NO_EVENTS;
    if (sight->detail) {
        ahead.detail = sight->detail;
        ahead.rigid = true;
    }
    if (sight->matrices) {
        /* Such a mask leaves the other matrices as they are. */
        if (ahead.detail && !ahead.rigid)
            memcpy(sight->matrices, ahead.matrices, (size_t)ahead.pose.rig->node_count * 12 * sizeof(float));
        ahead.pose.matrices = ahead.matrices = sight->matrices;
        ahead.pose.values = ahead.values = sight->values;
    }
    if (sight->seconds == 0) {
        sn_evaluate(&ahead, workspace, sight->upcoming);
        return;
    }
    if (animator->coast_time != 0 && !may_exit(&animator->body)) {
        foresee_coasting(&ahead, workspace, sight);
        return;
    }
    const sn_definition *definition = animator->body.definition;
    unsigned char *state = (unsigned char *)animator->body.control, *saved = sight->spare;
    const size_t offsets = definition->inertia_offset, offsets_size = live_offsets(&animator->body);
    memcpy(saved, state, definition->machine.size);
    if (offsets_size)
        memcpy(saved + offsets, state + offsets, offsets_size);
    sn_advance_control(&ahead, workspace, sight->seconds);
    sn_evaluate(&ahead, workspace, sight->upcoming);
    memcpy(state, saved, definition->machine.size);
    if (offsets_size)
        memcpy(state + offsets, saved + offsets, offsets_size);
}
