/* The solver. Few rigs have more than four joints at each depth, so the wider paths use the four-lane kernels too. */
#include "simd/wide.h"

#if WIDE <= 4

#include "springs/measure_wide.h"
#include "springs/turn_wide.h"

/* Some lanes of a batch, where the joints above them have put them. */
typedef struct joints {
    const sn_spring_batch *batch;
    const sn_measures *measures;
    int lane;
    wide above[4]; /* the turn that those joints give, unless the batch is topmost */
    wide3 posed_head, head;
    wide3 axis; /* a unit vector along the unbent bone */
} joints;

SN_INLINE void hang(joints *j, const sn_solver *solver, wide3 head, wide3 bone) {
    j->posed_head = j->head = head;
    j->axis = scale3(bone, wide_load(j->measures->inverse_length + j->lane));
    if (j->batch->topmost)
        return;
    wide shift[4];
    gather(solver->bends, j->batch->parent_bend + j->lane, SN_BEND_TURN, j->above);
    gather(solver->bends, j->batch->parent_bend + j->lane, SN_BEND_SHIFT, shift);
    j->head = add3(rotate3(first3(j->above), j->above[3], head), first3(shift));
    j->axis = rotate3(first3(j->above), j->above[3], j->axis);
}

SN_INLINE wide3 at_length(const joints *j, wide3 bone) {
    return resize3(bone, wide_load(j->measures->length + j->lane));
}

/* How far a step would move the bones' ends if nothing held them. */
SN_INLINE wide3 free_move(const joints *j, const sn_swing *swing) {
    const wide kept = wide_sub(wide_splat(1), wide_load(j->batch->drag + j->lane));
    const wide3 last = sub3(load3(&swing->end, j->lane), load3(&swing->previous, j->lane));
    return madd3(j->axis, wide_load(j->batch->stiffness + j->lane),
                 madd3(last, kept, load3(&j->measures->push, j->lane)));
}

SN_INLINE wide3 collide(const joints *j, const sn_solver *solver, const sn_segments *colliders, wide3 bone) {
    const wide zero = wide_splat(0);
    const wide ball = wide_load(j->batch->radius + j->lane);
    for (int i = 0; i < j->batch->collision_count; i++) {
        const sn_collision *collision = &j->batch->collisions[i];
        const float *place = (const float *)colliders + collision->place;
        wide3 point = splat_lane(place);
        wide3 along = splat_lane(place + 3 * SN_BATCH);
        if (SN_UNLIKELY(collision->bend >= 0)) {
            const float *bend = solver->bends + collision->bend;
            point = add3(rotate3(splat3(bend), wide_splat(bend[3]), point), splat3(bend + SN_BEND_SHIFT));
            along = rotate3(splat3(bend), wide_splat(bend[3]), along);
        }
        wide3 away = add3(sub3(j->head, point), bone);
        if (collision->shape == SINEW_COLLIDER_CAPSULE) {
            const wide t = wide_div(dot3(away, along), wide_max(dot3(along, along), wide_splat(1e-30F)));
            away = sub3(away, scale3(along, wide_min(wide_max(t, zero), wide_splat(1))));
        }
        const bool plane = collision->shape == SINEW_COLLIDER_PLANE;
        const wide radius = wide_splat(collision->radius);
        const wide reach = collision->inside ? wide_sub(radius, ball) : wide_add(radius, ball);
        wide fault; /* over 0 where it is on the wrong side */
        if (plane) {
            along = unit3(along);
            fault = wide_sub(ball, dot3(away, along));
        } else {
            const wide limit = wide_mul(reach, wide_max(reach, zero));
            fault = collision->inside ? wide_sub(dot3(away, away), limit) : wide_sub(limit, dot3(away, away));
        }
        const wide_mask hit = wide_less(wide_load(collision->least_fault + j->lane), fault);
        if (!wide_any(hit))
            continue;
        const wide3 push = plane ? scale3(along, fault) : sub3(resize3(away, reach), away);
        bone = select3(hit, at_length(j, add3(bone, push)), bone);
    }
    return bone;
}

/* Leaves what the joints below need. `direction` is a unit vector along the bent bone. */
SN_INLINE void pass_down(const joints *j, float *bends, wide3 direction) {
    wide q[4];
    quat_between(q, j->axis, direction);
    if (!j->batch->topmost)
        quat_multiply(q, q, j->above, false);
    const wide3 shift = sub3(j->head, rotate3(first3(q), q[3], j->posed_head));
    wide_store_quads(bends + SN_BEND_STRIDE * j->lane + SN_BEND_TURN, q[0], q[1], q[2], q[3]);
    wide_store_quads(bends + SN_BEND_STRIDE * j->lane + SN_BEND_SHIFT, shift.x, shift.y, shift.z, shift.z);
}

/* A swing that dies away would end in denormals. This rounds to about 1e-10. */
SN_INLINE wide3 without_tiny(wide3 a) {
    const wide coarse = wide_splat(0x1p-10F);
    return sub3(add3(a, (wide3){coarse, coarse, coarse}), (wide3){coarse, coarse, coarse});
}

static void step(const sn_solver *solver, float progress) {
    const wide t = wide_splat(progress);
    for (int i = 0; i < solver->plan->collider_batch_count; i++)
        FOR_LANES(lane) {
            const sn_segments *from = &solver->posed_colliders[i], *to = &solver->colliders[i];
            store3(&solver->passing_colliders[i].start, lane,
                   lerp3(load3(&from->start, lane), load3(&to->start, lane), t));
            store3(&solver->passing_colliders[i].along, lane,
                   lerp3(load3(&from->along, lane), load3(&to->along, lane), t));
        }
    for (int i = 0; i < solver->plan->batch_count; i++)
        FOR_LANES(lane) {
            sn_swing *swing = &solver->swings[i];
            joints j = {&solver->plan->batches[i], &solver->measures[i], .lane = lane};
            hang(&j, solver, lerp3(load3(&swing->posed.start, lane), load3(&j.measures->posed.start, lane), t),
                 lerp3(load3(&swing->posed.along, lane), load3(&j.measures->posed.along, lane), t));
            const wide3 end = load3(&swing->end, lane);
            wide3 bone = at_length(&j, add3(sub3(end, j.head), free_move(&j, swing)));
            bone = without_tiny(collide(&j, solver, solver->passing_colliders, bone));
            store3(&swing->previous, lane, end);
            store3(&swing->end, lane, add3(j.head, bone));
            store3(&swing->bone, lane, bone);
            if (j.batch->carries)
                pass_down(&j, solver->bends + i * SN_BATCH * SN_BEND_STRIDE,
                          scale3(bone, wide_load(j.measures->inverse_length + lane)));
        }
}

/*
 * Between steps, a bone is that far on its way to where the next step will put it, if its head goes on as it has since
 * the last. So nothing is shown late, the way meets each step at both ends, and a bone at rest on a collider is still.
 */
static void find_shown_bones(const sn_solver *solver, float phase) {
    const wide ahead = wide_splat(1 / SN_MAX(phase, 1e-6F));
    for (int i = 0; i < solver->plan->batch_count; i++)
        FOR_LANES(lane) {
            const sn_swing *swing = &solver->swings[i];
            joints j = {&solver->plan->batches[i], &solver->measures[i], .lane = lane};
            hang(&j, solver, load3(&j.measures->posed.start, lane), load3(&j.measures->posed.along, lane));
            wide3 bone = load3(&swing->bone, lane);
            if (phase > 0) {
                const wide3 left_behind = sub3(sub3(load3(&swing->end, lane), bone), j.head);
                const wide3 next = at_length(&j, madd3(left_behind, ahead, add3(bone, free_move(&j, swing))));
                bone = lerp3(bone, collide(&j, solver, solver->colliders, next), wide_splat(phase));
            }
            if (j.batch->carries)
                pass_down(&j, solver->bends + i * SN_BATCH * SN_BEND_STRIDE, unit3(bone));
            if (!j.batch->topmost)
                bone = rotate3(first3(j.above), wide_sub(wide_splat(0), j.above[3]), bone);
            store3(&solver->measures[i].shown, lane, bone);
        }
}

static void show(const sn_solver *solver, float phase, const float *weights, float weight, sn_local_pose *pose) {
    find_shown_bones(solver, phase);
    for (int i = 0; i < solver->plan->batch_count; i++)
        find_local_turns(solver, i, weights, weight);
    turn_lanes(solver, pose);
}

const sn_spring_kernels SN_WIDE(sn_springs) = {measure, carry, step, remember, show};

#endif
