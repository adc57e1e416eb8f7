/* The solver. Few rigs have more than four joints at each depth, so the wider paths use the four-lane kernels too. */
#include "springs/vector_wide.h"

#if WIDE <= 4

#define FOR_LANES(lane) for (int lane = 0; (lane) < SN_BATCH; (lane) += WIDE) // NOLINT(bugprone-macro-parentheses)

/* Four floats of each lane's own record. */
SN_INLINE void gather(const float *records, const int *offsets, int first, wide out[4]) {
    const float *from[WIDE];
    for (int i = 0; i < WIDE; i++)
        from[i] = records + offsets[i];
    wide_gather_quads(from, first, out);
}

static void measure(const sn_solver *solver) {
    for (int i = 0; i < solver->batch_count; i++)
        FOR_LANES(lane) {
            const sn_spring_batch *batch = &solver->batches[i];
            const wide3 tip = load3(&batch->tip, lane);
            wide head[3];
            wide bone[3];
            for (int k = 0; k < 3; k++) {
                wide row[4];
                gather(solver->matrices, batch->matrix + lane, 4 * k, row);
                head[k] = row[3];
                gather(solver->matrices, batch->end_matrix + lane, 4 * k, row);
                bone[k] = wide_add(dot3(first3(row), tip), wide_sub(row[3], head[k]));
            }
            store3(&solver->bones[i].head, lane, first3(head));
            store3(&solver->bones[i].bone, lane, first3(bone));
        }
}

static void carry(const sn_solver *solver, const float *by_space, float skipped) {
    for (int i = 0; i < solver->batch_count; i++)
        FOR_LANES(lane) {
            sn_swing *swing = &solver->swings[i];
            const float *m = by_space + 12 * solver->batches[i].space;
            const wide3 shift = {wide_splat(m[3]), wide_splat(m[7]), wide_splat(m[11])};
            wide3 head = add3(turn3(m, 4, load3(&swing->posed.head, lane)), shift);
            wide3 bone = turn3(m, 4, load3(&swing->posed.bone, lane));
            wide3 end_shift = shift;
            if (skipped > 0) {
                const wide3 former_end = add3(head, bone);
                head = lerp3(head, load3(&solver->bones[i].head, lane), wide_splat(skipped));
                bone = lerp3(bone, load3(&solver->bones[i].bone, lane), wide_splat(skipped));
                end_shift = add3(shift, sub3(add3(head, bone), former_end));
            }
            store3(&swing->posed.head, lane, head);
            store3(&swing->posed.bone, lane, bone);
            store3(&swing->end, lane, add3(turn3(m, 4, load3(&swing->end, lane)), end_shift));
            store3(&swing->previous, lane, add3(turn3(m, 4, load3(&swing->previous, lane)), end_shift));
            store3(&swing->bone, lane, turn3(m, 4, load3(&swing->bone, lane)));
        }
}

/* Some lanes of a batch, where the joints above them have put them. */
typedef struct joints {
    const sn_spring_batch *batch;
    int lane;
    wide above[4]; /* the turn that those joints give, unless the batch is topmost */
    wide3 posed_head, head;
    wide3 axis; /* a unit vector along the unbent bone */
    wide length;
} joints;

SN_INLINE void hang(joints *j, const sn_solver *solver, wide3 head, wide3 bone) {
    j->posed_head = j->head = head;
    j->length = length3(bone);
    j->axis = scale3(bone, wide_div(wide_splat(1), j->length));
    if (j->batch->topmost)
        return;
    wide shift[4];
    gather(solver->bends, j->batch->parent_bend + j->lane, 0, j->above);
    gather(solver->bends, j->batch->parent_bend + j->lane, 4, shift);
    j->head = add3(rotate3(first3(j->above), j->above[3], head), first3(shift));
    j->axis = rotate3(first3(j->above), j->above[3], j->axis);
}

/* How far a step would move the bones' ends if nothing held them. */
SN_INLINE wide3 free_move(const joints *j, const sn_solver *solver, const sn_swing *swing) {
    const wide drag = wide_load(j->batch->drag + j->lane);
    const wide3 last = sub3(load3(&swing->end, j->lane), load3(&swing->previous, j->lane));
    wide3 pull = turn3(solver->to_model, 3, load3(&j->batch->gravity, j->lane));
    pull = madd3(j->axis, wide_load(j->batch->stiffness + j->lane), madd3(splat3(solver->wind), drag, pull));
    return madd3(pull, wide_splat((float)SN_SPRING_STEP), scale3(last, wide_sub(wide_splat(1), drag)));
}

SN_INLINE wide3 collide(const joints *j, const sn_solver *solver, const sn_placed_collider *colliders, wide3 bone) {
    const wide zero = wide_splat(0);
    const wide ball = wide_load(j->batch->radius + j->lane);
    for (int i = 0; i < j->batch->collision_count; i++) {
        const sn_collision *collision = &j->batch->collisions[i];
        wide3 point = splat3(colliders[collision->body].point);
        wide3 along = splat3(colliders[collision->body].along);
        if (SN_UNLIKELY(collision->bend >= 0)) {
            const float *bend = solver->bends + collision->bend;
            point = add3(rotate3(splat3(bend), wide_splat(bend[3]), point), splat3(bend + 4));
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
        const wide_mask hit = wide_less(zero, wide_select(wide_lanes(collision->lanes >> j->lane), fault, zero));
        if (!wide_any(hit))
            continue;
        const wide3 push = plane ? scale3(along, fault) : sub3(resize3(away, reach), away);
        bone = select3(hit, resize3(add3(bone, push), j->length), bone);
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
    wide_store_quads(bends + SN_BEND_STRIDE * j->lane, q[0], q[1], q[2], q[3]);
    wide_store_quads(bends + SN_BEND_STRIDE * j->lane + 4, shift.x, shift.y, shift.z, shift.z);
}

/* A swing that dies away would end in denormals. This rounds to about 1e-10. */
SN_INLINE wide3 without_tiny(wide3 a) {
    const wide coarse = wide_splat(0x1p-10F);
    return sub3(add3(a, (wide3){coarse, coarse, coarse}), (wide3){coarse, coarse, coarse});
}

static void step(const sn_solver *solver, float progress) {
    for (int i = 0; i < solver->collider_count; i++)
        for (int k = 0; k < 3; k++) {
            const sn_placed_collider *from = &solver->posed_colliders[i];
            const sn_placed_collider *to = &solver->colliders[i];
            solver->passing_colliders[i].point[k] = from->point[k] + (to->point[k] - from->point[k]) * progress;
            solver->passing_colliders[i].along[k] = from->along[k] + (to->along[k] - from->along[k]) * progress;
        }
    const wide t = wide_splat(progress);
    for (int i = 0; i < solver->batch_count; i++)
        FOR_LANES(lane) {
            sn_swing *swing = &solver->swings[i];
            joints j = {&solver->batches[i], .lane = lane};
            hang(&j, solver, lerp3(load3(&swing->posed.head, lane), load3(&solver->bones[i].head, lane), t),
                 lerp3(load3(&swing->posed.bone, lane), load3(&solver->bones[i].bone, lane), t));
            const wide3 end = load3(&swing->end, lane);
            wide3 bone = resize3(add3(sub3(end, j.head), free_move(&j, solver, swing)), j.length);
            bone = without_tiny(collide(&j, solver, solver->passing_colliders, bone));
            store3(&swing->previous, lane, end);
            store3(&swing->end, lane, add3(j.head, bone));
            store3(&swing->bone, lane, bone);
            if (j.batch->carries)
                pass_down(&j, solver->bends + i * SN_BATCH * SN_BEND_STRIDE, unit3(bone));
        }
}

/* Makes a tile's rotations its own, so that some can be changed. */
static SN_NOINLINE void fill_rotations(sn_local_pose *pose, int tile) {
    const unsigned written = sn_lanes_in(pose->written[tile], SN_ROTATION);
    float *rows = pose->tiles[tile].rows + sn_channel_start(SN_ROTATION);
    const float *rest = pose->rig->rest[tile].rows + sn_channel_start(SN_ROTATION);
    for (int lane = 0; lane < SN_LANES; lane += WIDE)
        for (int k = 0; k < 4 && !(written >> lane & 1); k++)
            wide_store(rows + k * SN_LANES + lane, wide_load(rest + k * SN_LANES + lane));
    pose->written[tile] |= (sn_lane_sets)SN_ALL_LANES << SN_LANES * SN_ROTATION;
    pose->written_end = SN_MAX(pose->written_end, tile + 1);
}

/* The turn in each parent's space that takes one of model space's directions to another, under any scale. */
SN_INLINE void turn_below_parents(wide *q, const joints *j, const sn_solver *solver, wide3 from, wide3 to) {
    wide rows[3][4];
    for (int k = 0; k < 3; k++)
        gather(solver->matrices, j->batch->parent_matrix + j->lane, 4 * k, rows[k]);
    /* The inverse's columns, but for a factor. */
    const wide3 x = cross3(first3(rows[1]), first3(rows[2]));
    const wide3 y = cross3(first3(rows[2]), first3(rows[0]));
    const wide3 z = cross3(first3(rows[0]), first3(rows[1]));
    quat_between(q, unit3(madd3(x, from.x, madd3(y, from.y, scale3(z, from.z)))),
                 unit3(madd3(x, to.x, madd3(y, to.y, scale3(z, to.z)))));
}

SN_INLINE void turn_joints(const joints *j, wide *turn, const float *weights, float weight, sn_local_pose *pose) {
    float shares[WIDE];
    float rotations[4][WIDE];
    float *places[WIDE];
    for (int i = 0; i < WIDE; i++) {
        const uint32_t place = j->batch->rotation[j->lane + i];
        const int tile = (int)(place / (10 * SN_LANES));
        if (sn_lanes_in(pose->written[tile], SN_ROTATION) != SN_ALL_LANES)
            fill_rotations(pose, tile);
        shares[i] = weight * weights[j->batch->weight[j->lane + i]];
        places[i] = (float *)pose->tiles + place;
        for (int k = 0; k < 4; k++)
            rotations[k][i] = places[i][k * SN_LANES];
    }
    /* A pose too large for floats gives no turn, rather than one that is not a number. */
    const wide_mask sound = wide_less(wide_splat(0.5F), quat_dot(turn, turn));
    wide q[4];
    for (int k = 0; k < 4; k++) {
        const wide none = wide_splat(k == 3);
        turn[k] = wide_select(sound, wide_lerp(none, turn[k], wide_load(shares)), none);
        q[k] = wide_load(rotations[k]);
    }
    quat_normalize(turn);
    quat_multiply(q, turn, q, false);
    for (int k = 0; k < 4; k++)
        wide_store(rotations[k], q[k]);
    for (int i = 0; i < WIDE && j->lane + i < j->batch->count; i++)
        for (int k = 0; k < 4; k++)
            places[i][k * SN_LANES] = rotations[k][i];
}

/*
 * Between steps, a bone is that far on its way to where the next step will put it, if its head goes on as it has since
 * the last. So nothing is shown late, the way meets each step at both ends, and a bone at rest on a collider is still.
 */
static void show(const sn_solver *solver, float phase, const float *weights, float weight, sn_local_pose *pose) {
    const wide ahead = wide_splat(1 / SN_MAX(phase, 1e-6F));
    for (int i = 0; i < solver->batch_count; i++)
        FOR_LANES(lane) {
            const sn_swing *swing = &solver->swings[i];
            const wide3 posed_bone = load3(&solver->bones[i].bone, lane);
            joints j = {&solver->batches[i], .lane = lane};
            hang(&j, solver, load3(&solver->bones[i].head, lane), posed_bone);
            const wide3 last = load3(&swing->bone, lane);
            const wide3 left_behind = sub3(sub3(load3(&swing->end, lane), last), j.head);
            wide3 next = resize3(madd3(left_behind, ahead, add3(last, free_move(&j, solver, swing))), j.length);
            next = collide(&j, solver, solver->colliders, next);
            wide3 bone = lerp3(last, next, wide_splat(phase));
            if (j.batch->carries)
                pass_down(&j, solver->bends + i * SN_BATCH * SN_BEND_STRIDE, unit3(bone));
            if (!j.batch->topmost)
                bone = rotate3(first3(j.above), wide_sub(wide_splat(0), j.above[3]), bone);
            wide turn[4];
            turn_below_parents(turn, &j, solver, posed_bone, bone);
            turn_joints(&j, turn, weights, weight, pose);
        }
}

static bool tame(const float *floats, size_t count) {
    wide sum = wide_splat(0);
    for (size_t i = 0; i < count; i += WIDE)
        sum = wide_add(sum, wide_flip(wide_load(floats + i), wide_load(floats + i)));
    const wide limit = wide_splat(1e15F);
    return !wide_any(wide_less(wide_splat(0.5e15F), wide_min(sum, limit)));
}

const sn_spring_kernels SN_WIDE(sn_springs) = {measure, carry, step, show, tame};

#endif
