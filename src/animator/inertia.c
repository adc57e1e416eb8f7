#include "animator/inertia.h"

#include "control/lifecycle.h"
#include "control/parameters.h"

/* Seconds between the poses from which a velocity is measured. */
#define PROBE 1e-3
/* Past this phase a velocity is measured backward. It is no round number, so that no exit time lies on it. */
#define MIDDLE 0.500314
/* The old velocity is spent within this many seconds, or a slow transition would carry the pose far away. */
#define LONGEST_CARRY 1.0

static sn_cut *cut_at(const sn_body *body, int index) {
    return sn_state_at(body->control, body->definition->state_size + (size_t)index * sn_cut_size(body->definition));
}

static sn_control *state_of(sn_cut *cut) {
    return (sn_control *)(cut + 1);
}

/* A later cut may start from an earlier one's offsets, so they can only be forgotten all together. */
static void forget_spent_cuts(sinew_animator *animator) {
    for (int i = 0; i < animator->cut_count; i++) {
        const sn_layer layer = sn_body_layer(&animator->body, cut_at(&animator->body, i)->layer);
        if (sn_layer_inertia(&layer)->time > 0)
            return;
    }
    animator->cut_count = 0;
}

void sn_inertia_begin_update(sinew_animator *animator, sn_workspace *workspace) {
    forget_spent_cuts(animator);
    if (animator->body.definition->inertial_above)
        memcpy(workspace->update_start, animator->body.control, animator->body.definition->machine.size);
}

void sn_inertia_note_cut(sinew_animator *animator, sn_workspace *workspace, const sn_cut *cut) {
    const sn_body *body = &animator->body;
    const sn_machine *machine = &body->definition->machine;
    const sn_control *state = cut->in_update && cut->layer > 0 ? workspace->update_start : body->control;
    if (!cut->in_update)
        forget_spent_cuts(animator);
    if (animator->cut_count == body->definition->cut_capacity)
        sn_inertia_settle(animator, workspace);
    sn_cut *noted = cut_at(body, animator->cut_count++);
    *noted = *cut;
    memcpy(state_of(noted), state, machine->size);
    const sn_layer own = sn_layer_of(machine, state_of(noted), cut->layer);
    sn_layer_copy(&own, body->control);
}

/* Looks at the layers up to a cut's, in the state that the cut holds. */
typedef struct prober {
    const sn_body *body;
    sn_workspace *workspace;
    sn_cut *cut;
    bool in_place; /* with root motion taken out */
} prober;

static sn_blending blend_after(const prober *p, const sn_control *state, double seconds) {
    const sn_machine *machine = &p->body->definition->machine;
    sn_blending blending = {p->body, p->workspace, p->workspace->probed, .drift = seconds};
    if (state != p->workspace->probed)
        memcpy(p->workspace->probed, state, machine->size);
    for (int i = 0; seconds != 0 && i <= p->cut->layer; i++) {
        const sn_layer moved = sn_blended_layer(&blending, i);
        sn_layer_nudge(&moved, seconds);
    }
    sn_blend_layers(&blending, p->cut->layer + 1);
    return blending;
}

/* The pose after `seconds`, laid out flat, with each rotation on the same side as in `near` unless that is NULL. */
static const float *probe(const prober *p, double seconds, const float *near) {
    sn_local_pose *pose = &p->workspace->pose;
    sn_blending blending = blend_after(p, state_of(p->cut), seconds);
    if (p->in_place)
        sn_remove_root_motion(&blending, p->cut->layer + 1);
    sn_pose_fill(pose);
    for (int lane = 0; near && lane < pose->rig->node_count; lane++) {
        sinew_transform local = sn_lane_get(pose->tiles, lane);
        const sinew_transform other = sn_lane_get((const void *)near, lane);
        const sn_quat rotation = sn_quat_load(local.rotation);
        sn_quat_store(local.rotation,
                      sn_quat_scale(rotation, copysign(1, sn_quat_dot(rotation, sn_quat_load(other.rotation)))));
        sn_lane_set(pose->tiles, lane, &local);
    }
    /* A workspace's values follow its tiles. */
    return pose->tiles->rows;
}

static size_t used_floats(const sinew_rig *rig) {
    return (size_t)rig->tile_count * 10 * SN_LANES + (size_t)rig->value_count;
}

/* Fills two flat poses: the place, and its velocity. */
static void capture(const prober *p, float *place) {
    const sinew_rig *rig = p->body->definition->rig;
    float *velocity = place + sn_flat_floats(rig);
    /* Look towards the middle of the clip: past either end it would seem to stand still. */
    const sn_layer own = sn_layer_of(&p->body->definition->machine, state_of(p->cut), p->cut->layer);
    const sn_slot *active = sn_active_slot(&own);
    const double step = active && (active->phase > MIDDLE || active->flags & SN_AT_END) ? -PROBE : PROBE;
    memcpy(place, probe(p, 0, NULL), used_floats(rig) * sizeof *place);
    memcpy(velocity, probe(p, step, place), used_floats(rig) * sizeof *velocity);
    const float *further = probe(p, 2 * step, place);
    /* Of two steps the smaller counts, so that the jump of a STEP curve is not taken for a speed. */
    for (size_t i = 0; i < used_floats(rig); i++) {
        const float first = velocity[i] - place[i];
        const float second = further[i] - velocity[i];
        velocity[i] = (float)((fabsf(first) < fabsf(second) ? first : second) / step);
    }
}

static sn_quat rotation_in(const float *flat, int lane) {
    const sinew_transform local = sn_lane_get((const void *)flat, lane);
    return sn_quat_load(local.rotation);
}

static void put_rotation(float *flat, int lane, sn_quat rotation) {
    sinew_transform local = sn_lane_get((const void *)flat, lane);
    sn_quat_store(local.rotation, rotation);
    sn_lane_set((void *)flat, lane, &local);
}

/* Turns the capture `fresh` into the old one's offsets from it. */
static void subtract(const sinew_rig *rig, float *old, float *fresh) {
    const size_t stride = sn_flat_floats(rig);
    /* Rotations go first, and leave what the plain subtraction will pass through. */
    for (int lane = 0; lane < rig->node_count; lane++) {
        const sn_quat undone = sn_quat_inverse(rotation_in(fresh, lane));
        const sn_quat turn = sn_quat_multiply(rotation_in(old, lane), undone);
        const sn_quat from_old = sn_quat_multiply(rotation_in(old + stride, lane), undone);
        const sn_quat from_new =
            sn_quat_multiply(rotation_in(old, lane), sn_quat_inverse(rotation_in(fresh + stride, lane)));
        const double side = copysign(1, turn.w);
        put_rotation(old, lane, (sn_quat){sn_scale(turn.v, side), side * turn.w - 1});
        put_rotation(old + stride, lane,
                     sn_quat_scale((sn_quat){sn_add(from_old.v, from_new.v), from_old.w + from_new.w}, side));
        put_rotation(fresh, lane, (sn_quat){{0, 0, 0}, 0});
        put_rotation(fresh + stride, lane, (sn_quat){{0, 0, 0}, 0});
    }
    for (size_t i = 0; i < used_floats(rig); i++) {
        fresh[i] = old[i] - fresh[i];
        fresh[stride + i] = old[stride + i] - fresh[stride + i];
    }
}

/* Brings the parameters and the layers below to the instant of the cut, as an update that ended there would have. */
static SN_NOINLINE void replay_below(const sn_machine *machine, sn_cut *cut) {
    for (int i = 0; i < cut->layer; i++) {
        const sn_layer layer = sn_layer_of(machine, state_of(cut), i);
        sn_event_list unread = SN_NO_EVENTS;
        sn_run run;
        sn_run_begin(&run, &layer, cut->time, &unread, NULL, NULL);
        while (sn_run_to_cut(&run))
            continue;
    }
    sn_parameters_pass(machine, state_of(cut), cut->time);
}

/* Makes the cut, without the offsets that are yet to be found. */
static void enter(const sn_machine *machine, const sn_cut *cut, sn_control *state) {
    const sn_layer layer = sn_layer_of(machine, state, cut->layer);
    sn_entry entry = cut->entry;
    entry.fade = 0;
    sn_layer_enter(&layer, &entry);
}

/* An offset on the root node is taken for root motion, unless the pose on each side of the cut is a plain one. */
static bool needs_root_out(const prober *p) {
    const sn_machine *machine = &p->body->definition->machine;
    if (!machine->root)
        return false;
    const sn_blending before = blend_after(p, state_of(p->cut), 0);
    if (!sn_root_motion_is_plain(&before))
        return true;
    enter(machine, p->cut, p->workspace->probed);
    const sn_blending after = blend_after(p, p->workspace->probed, 0);
    return !sn_root_motion_is_plain(&after);
}

void sn_inertia_settle(sinew_animator *animator, sn_workspace *workspace) {
    const sn_definition *definition = animator->body.definition;
    for (int i = 0; i < animator->cut_count; i++) {
        prober p = {&animator->body, workspace, cut_at(&animator->body, i), false};
        if (p.cut->in_update)
            replay_below(&definition->machine, p.cut);
        p.in_place = needs_root_out(&p);
        capture(&p, workspace->captures);
        enter(&definition->machine, p.cut, state_of(p.cut));
        sn_inertia *inertia = sn_inertia_of(definition, animator->body.control, p.cut->layer);
        capture(&p, inertia->poses);
        subtract(definition->rig, workspace->captures, inertia->poses);
        inertia->in_place = p.in_place;
    }
    animator->cut_count = 0;
}

static SN_NOINLINE void settle_on_stack(sinew_animator *animator) {
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_inertia_settle(animator, &workspace);
}

void sn_animator_settle(sinew_animator *animator) {
    if (animator->cut_count)
        settle_on_stack(animator);
}

static sn_offsets as_offsets(const sinew_rig *rig, const float *flat) {
    const sn_tile *tiles = (const void *)flat;
    return (sn_offsets){tiles, (const void *)(tiles + rig->tile_count)};
}

static SN_NOINLINE void apply(sn_blending *blending, int layer, const sn_inertia_clock *clock) {
    const sn_definition *definition = blending->body->definition;
    const sn_inertia *inertia = sn_inertia_of(definition, blending->body->control, layer);
    if (inertia->in_place != 0 && definition->machine.root) {
        sn_remove_root_motion(blending, layer + 1);
        blending->root_placed = true;
    }
    const sn_offsets places = as_offsets(definition->rig, inertia->poses);
    const sn_offsets velocities = as_offsets(definition->rig, inertia->poses + sn_flat_floats(definition->rig));
    const double done = fmax(clock->elapsed / clock->time, -1);
    const double left = (1 - done) * (1 - done);
    const double carried = 1 - sn_clamp(clock->elapsed / fmin(clock->time, LONGEST_CARRY), -1, 1);
    sn_pose_fill(&blending->workspace->pose);
    definition->settings.kernels->offset(&blending->workspace->pose, &places, (float)(left * (1 + 2 * done)),
                                         &velocities, (float)(carried * carried * clock->elapsed));
}

void sn_inertia_apply(sn_blending *blending, int layer) {
    const sn_layer own = sn_blended_layer(blending, layer);
    const sn_inertia_clock *clock = sn_layer_inertia(&own);
    if (clock && clock->elapsed < clock->time && clock->time > 0)
        apply(blending, layer, clock);
}
