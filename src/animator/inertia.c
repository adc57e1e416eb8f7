#include "animator/inertia.h"

#include "control/lifecycle.h"
#include "control/parameters.h"

/* Seconds between the poses from which a velocity is measured. */
#define PROBE 1e-3
/* Past this phase a velocity is measured backward. It is no round number, so that no exit time lies on it. */
#define MIDDLE 0.500314
/* The old velocity is spent within this many seconds, or a slow transition would carry the pose far away. */
#define LONGEST_CARRY 1.0

size_t sn_inertia_size(const sn_definition *definition, int layer, bool waits) {
    const size_t note = waits ? sizeof(sn_cut) + sn_lower_layers_save(&definition->machine, layer + 1, NULL, NULL) : 0;
    return sizeof(sn_inertia) +
           sn_align(SN_MAX(sn_motion_floats(&definition->packing) * sizeof(float), note), sizeof(double));
}

/* NULL unless the layer has a cut waiting. */
static sn_inertia *waiting_on(const sn_body *body, int layer) {
    sn_inertia *inertia = sn_inertia_of(body->definition, body->control, layer);
    return body->definition->parts[layer].inertia && inertia->waiting ? inertia : NULL;
}

/* A later cut may start from an earlier one's offsets, so they can only be forgotten all together. */
void sn_inertia_forget_spent(sinew_animator *animator) {
    const sn_body *body = &animator->body;
    for (int i = 0; i < animator->waiting_end; i++)
        if (waiting_on(body, i) && sn_has_offsets(body, i))
            return;
    for (int i = 0; i < animator->waiting_end; i++)
        if (waiting_on(body, i))
            memset(waiting_on(body, i), 0, sn_inertia_size(body->definition, i, false));
    animator->waiting_end = 0;
}

/* Looks at the layers up to a cut's, in the workspace's copy of the state. */
typedef struct prober {
    const sn_body *body;
    sn_workspace *workspace;
    sn_cut cut;
    const void *note; /* the state that the cut left, or NULL if it is about to be made */
    bool in_place;    /* with root motion taken out */
} prober;

static sn_layer probed_layer(const prober *p, int layer) {
    return sn_with_cache(sn_layer_of(&p->body->definition->machine, p->workspace->probed, layer), p->body->control);
}

static void copy_state(const prober *p) {
    const sn_machine *machine = &p->body->definition->machine;
    if (p->note) {
        sn_lower_layers_load(machine, p->cut.layer + 1, p->workspace->probed, p->note);
        return;
    }
    const bool below_have_passed = p->cut.in_update && p->cut.layer > 0;
    memcpy(p->workspace->probed, below_have_passed ? p->workspace->update_start : p->body->control, machine->size);
    const sn_layer own = probed_layer(p, p->cut.layer);
    if (below_have_passed)
        sn_layer_copy(&own, p->body->control);
}

/* Brings the parameters and the layers below to the instant of the cut, as an update that ended there would have. */
static SN_NOINLINE void replay_below(const prober *p) {
    for (int i = 0; i < p->cut.layer; i++) {
        const sn_layer layer = probed_layer(p, i);
        sn_event_list unread = SN_NO_EVENTS;
        sn_run run;
        sn_run_begin(&run, &layer, p->cut.time, &unread, NULL, NULL);
        while (sn_run_to_cut(&run))
            continue;
    }
    sn_parameters_pass(&p->body->definition->machine, p->workspace->probed, p->cut.time);
}

/* Moves the copy on by `step`, to `drift` from the cut, and poses it. False if root motion has to be taken out. */
static bool probe(const prober *p, double step, double drift) {
    sn_blending blending = {p->body, p->workspace, p->workspace->probed, .drift = drift};
    for (int i = 0; step != 0 && i <= p->cut.layer; i++) {
        const sn_layer moved = probed_layer(p, i);
        sn_layer_nudge(&moved, step);
    }
    sn_blend_layers(&blending, p->cut.layer + 1);
    if (p->in_place)
        sn_remove_root_motion(&blending, p->cut.layer + 1);
    /* An offset on the root node is taken for root motion, unless the pose on each side of the cut is a plain one. */
    return p->in_place || step != 0 || !p->body->definition->machine.root || sn_root_motion_is_plain(&blending);
}

/* Finds the pose and its velocity on one side of the cut. It writes nothing if it fails, as probe() may. */
static bool capture(const prober *p, bool after, float *motion) {
    const sn_definition *definition = p->body->definition;
    const sn_layer own = probed_layer(p, p->cut.layer);
    copy_state(p);
    if (p->cut.in_update)
        replay_below(p);
    if (after) {
        sn_entry entry = p->cut.entry;
        entry.fade = 0;
        sn_layer_enter(&own, &entry);
    }
    /* Look towards the middle of the clip: past either end it would seem to stand still. */
    const sn_slot *active = sn_active_slot(&own);
    const double step = active && (active->phase > MIDDLE || active->flags & SN_AT_END) ? -PROBE : PROBE;
    /* The workspace's other pose is free once a blend is done. Its values follow its tiles. */
    float *const poses[] = {motion, motion + definition->packing.floats, p->workspace->other.tiles->rows};
    for (int i = 0; i < SN_COUNT_OF(poses); i++) {
        if (!probe(p, i ? step : 0, i * step))
            return false;
        definition->settings.kernels->pack(&p->workspace->pose, &definition->packing, poses[i]);
    }
    definition->settings.kernels->differentiate(&definition->packing, motion, poses[2], (float)(1 / step));
    return true;
}

/* The note, or the offsets that the cut interrupts, are last read before the first write to their room. */
static void find_offsets(prober *p) {
    const sn_definition *definition = p->body->definition;
    sn_inertia *inertia = sn_inertia_of(definition, p->body->control, p->cut.layer);
    while (!capture(p, false, p->workspace->captures) || !capture(p, true, inertia->motion))
        p->in_place = true;
    definition->settings.kernels->subtract(&definition->packing, p->workspace->captures, inertia->motion);
    inertia->in_place = p->in_place;
    inertia->waiting = false;
}

void sn_inertia_settle(sinew_animator *animator, sn_workspace *workspace) {
    for (int i = 0; i < animator->waiting_end; i++) {
        const sn_inertia *inertia = waiting_on(&animator->body, i);
        if (!inertia)
            continue;
        prober p = {&animator->body, workspace, .note = (const char *)inertia->motion + sizeof(sn_cut)};
        memcpy(&p.cut, inertia->motion, sizeof p.cut);
        find_offsets(&p);
    }
    animator->waiting_end = 0;
}

void sn_inertia_note_cut(sinew_animator *animator, sn_workspace *workspace, const sn_cut *cut) {
    const sn_body *body = &animator->body;
    const sn_definition *definition = body->definition;
    if (!cut->in_update)
        sn_inertia_forget_spent(animator);
    const bool waits = definition->parts[cut->layer].waits && !sn_has_offsets(body, cut->layer);
    /* A cut that waits on this layer or above may need what its room holds now. */
    if (!waits || animator->waiting_end > cut->layer)
        sn_inertia_settle(animator, workspace);
    prober p = {body, workspace, .cut = *cut};
    if (!waits) {
        find_offsets(&p);
        return;
    }
    sn_inertia *inertia = sn_inertia_of(definition, body->control, cut->layer);
    copy_state(&p);
    memcpy(inertia->motion, cut, sizeof *cut);
    sn_lower_layers_save(&definition->machine, cut->layer + 1, workspace->probed,
                         (char *)inertia->motion + sizeof *cut);
    inertia->waiting = true;
    animator->waiting_end = (uint8_t)(cut->layer + 1);
}

static SN_NOINLINE void settle_on_stack(sinew_animator *animator) {
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_inertia_settle(animator, &workspace);
}

void sn_animator_settle(sinew_animator *animator) {
    if (animator->waiting_end)
        settle_on_stack(animator);
}

static SN_NOINLINE void apply(sn_blending *blending, int layer, const sn_inertia_clock *clock) {
    const sn_definition *definition = blending->body->definition;
    const sn_inertia *inertia = sn_inertia_of(definition, blending->body->control, layer);
    if (inertia->in_place != 0 && definition->machine.root) {
        sn_remove_root_motion(blending, layer + 1);
        blending->root_placed = true;
    }
    const double done = SN_MAX(clock->elapsed / clock->time, -1);
    const double left = (1 - done) * (1 - done);
    const double carried = 1 - sn_clamp(clock->elapsed / SN_MIN(clock->time, LONGEST_CARRY), -1, 1);
    const sn_offsets offsets = {&definition->packing, inertia->motion, (float)(left * (1 + 2 * done)),
                                (float)(carried * carried * clock->elapsed)};
    definition->settings.kernels->offset(&blending->workspace->pose, &offsets, blending->detail);
}

void sn_inertia_apply(sn_blending *blending, int layer) {
    const sn_layer own = sn_blended_layer(blending, layer);
    const sn_inertia_clock *clock = sn_layer_inertia(&own);
    if (clock && clock->elapsed < clock->time && clock->time > 0)
        apply(blending, layer, clock);
}
