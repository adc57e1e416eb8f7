/*
 * Inertial transitions. At the cut, the pose up to the layer is captured with its velocity, before and after. Their
 * difference is added to the new pose, and dies away along a cubic that starts with that velocity and ends at rest.
 */
#include "animator/animator.h"

/* Seconds between the poses from which a velocity is measured. */
#define PROBE 1e-3
/* The old velocity is spent within this many seconds, or a slow transition would carry the pose far away. */
#define LONGEST_COAST 1.0

static sn_offsets as_offsets(const sinew_rig *rig, const float *flat) {
    const sn_tile *tiles = (const void *)flat;
    return (sn_offsets){tiles, (const void *)(tiles + rig->tile_count)};
}

/* The pose after `seconds`, laid out flat, with each rotation on the same side as in `near` unless that is NULL. */
static const float *probe(const sn_inertia_hook *hook, int layer, double seconds, const float *near) {
    const sn_inertia_context *context = hook->user;
    const sn_body *body = &context->animator->body;
    const sn_machine *machine = &body->definition->machine;
    sn_workspace *workspace = context->workspace;
    memcpy(workspace->spare_state, body->control, machine->size);
    for (int i = 0; i <= layer; i++) {
        const sn_layer moved = sn_layer_of(machine, workspace->spare_state, i);
        const double step = i < layer ? seconds - hook->lead : seconds;
        if (step != 0)
            sn_layer_nudge(&moved, step);
    }
    sn_blend_layers(context->animator, workspace, workspace->spare_state, layer + 1, NULL);
    sn_pose_fill(&workspace->pose);
    for (int lane = 0; near && lane < body->definition->rig->node_count; lane++) {
        sinew_transform local = sn_lane_get(workspace->pose.tiles, lane);
        const sinew_transform other = sn_lane_get((const void *)near, lane);
        const sn_quat rotation = sn_quat_load(local.rotation);
        sn_quat_store(local.rotation,
                      sn_quat_scale(rotation, copysign(1, sn_quat_dot(rotation, sn_quat_load(other.rotation)))));
        sn_lane_set(workspace->pose.tiles, lane, &local);
    }
    /* A workspace's values follow its tiles. */
    return workspace->pose.tiles->rows;
}

static void capture(const sn_inertia_hook *hook, int layer, float *place, float *velocity) {
    const sn_inertia_context *context = hook->user;
    const sinew_rig *rig = context->animator->pose.rig;
    const size_t count = (size_t)rig->tile_count * 10 * SN_LANES + (size_t)rig->value_count;
    /* Look towards the middle of the clip: past either end it would seem to stand still. */
    const sn_layer own = sn_body_layer(&context->animator->body, layer);
    const sn_slot *active = sn_active_slot(&own);
    const double step = active && (active->phase > 0.5 || active->flags & SN_AT_END) ? -PROBE : PROBE;
    memcpy(place, probe(hook, layer, 0, NULL), count * sizeof *place);
    memcpy(velocity, probe(hook, layer, step, place), count * sizeof *velocity);
    const float *further = probe(hook, layer, 2 * step, place);
    /* Of two steps the smaller counts, so that the jump of a STEP curve is not taken for a speed. */
    for (size_t i = 0; i < count; i++) {
        const float first = velocity[i] - place[i];
        const float second = further[i] - velocity[i];
        velocity[i] = (float)((fabsf(first) < fabsf(second) ? first : second) / step);
    }
}

void sn_inertia_before(const sn_inertia_hook *hook, int layer) {
    const sn_inertia_context *context = hook->user;
    float *captures = context->workspace->captures;
    capture(hook, layer, captures, captures + sn_flat_floats(context->animator->pose.rig));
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

void sn_inertia_after(const sn_inertia_hook *hook, int layer) {
    const sn_inertia_context *context = hook->user;
    const sn_body *body = &context->animator->body;
    const sinew_rig *rig = body->definition->rig;
    const size_t stride = sn_flat_floats(rig);
    const float *old = context->workspace->captures;
    float *fresh = context->workspace->captures + 2 * stride;
    capture(hook, layer, fresh, fresh + stride);

    float *offsets = sn_state_at(body->control, body->definition->offsets_offsets[layer]);
    for (size_t i = 0; i < (size_t)rig->tile_count * 10 * SN_LANES + (size_t)rig->value_count; i++) {
        offsets[i] = old[i] - fresh[i];
        offsets[stride + i] = old[stride + i] - fresh[stride + i];
    }
    for (int lane = 0; lane < rig->node_count; lane++) {
        const sn_quat undone = sn_quat_inverse(rotation_in(fresh, lane));
        const sn_quat turn = sn_quat_multiply(rotation_in(old, lane), undone);
        const sn_quat from_old = sn_quat_multiply(rotation_in(old + stride, lane), undone);
        const sn_quat from_new =
            sn_quat_multiply(rotation_in(old, lane), sn_quat_inverse(rotation_in(fresh + stride, lane)));
        const double side = copysign(1, turn.w);
        put_rotation(offsets, lane, (sn_quat){sn_scale(turn.v, side), side * turn.w - 1});
        put_rotation(offsets + stride, lane,
                     sn_quat_scale((sn_quat){sn_add(from_old.v, from_new.v), from_old.w + from_new.w}, side));
    }
}

void sn_inertia_apply(const sn_body *body, sn_workspace *workspace, const sn_layer *layer) {
    const sn_inertia_clock *clock = sn_layer_inertia(layer);
    if (!clock || clock->elapsed >= clock->time || clock->time == 0)
        return;
    const sinew_rig *rig = body->definition->rig;
    const float *flat = sn_state_at(body->control, body->definition->offsets_offsets[layer->index]);
    const sn_offsets places = as_offsets(rig, flat);
    const sn_offsets velocities = as_offsets(rig, flat + sn_flat_floats(rig));
    const double done = fmax(clock->elapsed / clock->time, -1);
    const double left = (1 - done) * (1 - done);
    const double coasting = 1 - sn_clamp(clock->elapsed / fmin(clock->time, LONGEST_COAST), -1, 1);
    sn_pose_fill(&workspace->pose);
    body->definition->settings.kernels->offset(&workspace->pose, &places, (float)(left * (1 + 2 * done)), &velocities,
                                               (float)(coasting * coasting * clock->elapsed));
}
