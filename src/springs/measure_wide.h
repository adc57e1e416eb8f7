/* The kernels that take in a pose, and keep the state in its space. */
#ifndef SINEW_SPRINGS_MEASURE_WIDE_H
#define SINEW_SPRINGS_MEASURE_WIDE_H

#include "springs/vector_wide.h"

/* Most of what swings has no curves, so its local matrices are read from the rig. */
static void find_matrices(const sn_solver *solver, const sn_local_pose *pose, const float *locals) {
    const float *rest = pose->rig->rest_locals;
    const sn_lane_sets *written = pose->written;
    float *matrices = solver->matrices;
    static const float identity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    for (int i = 0; i < 12; i += WIDE)
        wide_store(matrices + i, wide_load(identity + i));
    const sn_step *step = solver->plan->steps.items;
    for (const sn_step *end = step + solver->plan->steps.count; step < end; step++) {
        const bool moved = written[step->lane / SN_LANES] >> step->lane % SN_LANES & sn_in_every_channel(1);
        wide_multiply_at(matrices, step->matrix, matrices, step->parent, (moved ? locals : rest) + step->local,
                         SN_LOCAL_STRIDE);
    }
}

static void measure_bones(const sn_solver *solver, const sn_spring_batch *batch, sn_measures *measures) {
    FOR_LANES(lane) {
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
        const wide length = length3(first3(bone));
        const wide3 gravity = turn3(solver->to_model, 3, load3(&batch->gravity, lane));
        const wide3 pull = madd3(splat3(solver->wind), wide_load(batch->drag + lane), gravity);
        store3(&measures->posed.start, lane, first3(head));
        store3(&measures->posed.along, lane, first3(bone));
        store3(&measures->push, lane, scale3(pull, wide_splat((float)SN_SPRING_STEP)));
        wide_store(measures->length + lane, length);
        wide_store(measures->inverse_length + lane, wide_div(wide_splat(1), length));
    }
}

static void place_colliders(const sn_solver *solver, const sn_collider_batch *batch, sn_segments *placed) {
    FOR_LANES(lane) {
        wide rows[3][4];
        for (int k = 0; k < 3; k++)
            gather(solver->matrices, batch->matrix + lane, 4 * k, rows[k]);
        const wide3 x = first3(rows[0]), y = first3(rows[1]), z = first3(rows[2]);
        const wide3 start = load3(&batch->local.start, lane);
        const wide3 along = load3(&batch->local.along, lane);
        wide3 moved = {dot3(x, along), dot3(y, along), dot3(z, along)};
        if (batch->planes) {
            /* Under an uneven scale a normal does not move as points do. */
            const wide3 normal = {dot3(cross3(y, z), along), dot3(cross3(z, x), along), dot3(cross3(x, y), along)};
            const wide side = wide_flip(wide_splat(1), dot3(x, cross3(y, z)));
            moved = select3(wide_lanes(batch->planes >> lane), resize3(normal, side), moved);
        }
        store3(&placed->along, lane, moved);
        store3(
            &placed->start, lane,
            add3((wide3){dot3(x, start), dot3(y, start), dot3(z, start)}, (wide3){rows[0][3], rows[1][3], rows[2][3]}));
    }
}

static void measure(const sn_solver *solver, const sn_local_pose *pose, const float *locals) {
    find_matrices(solver, pose, locals);
    for (int i = 0; i < solver->plan->batch_count; i++)
        measure_bones(solver, &solver->plan->batches[i], &solver->measures[i]);
    for (int i = 0; i < solver->plan->collider_batch_count; i++)
        place_colliders(solver, &solver->plan->colliders[i], &solver->colliders[i]);
}

SN_INLINE wide3 shift_of(const float *matrix) {
    return (wide3){wide_splat(matrix[3]), wide_splat(matrix[7]), wide_splat(matrix[11])};
}

/* Returns how far the skipping moved their ends. */
SN_INLINE wide3 carry_segments(sn_segments *segments, int lane, const float *carrier, const sn_segments *now,
                               float skipped) {
    wide3 start = add3(turn3(carrier, 4, load3(&segments->start, lane)), shift_of(carrier));
    wide3 along = turn3(carrier, 4, load3(&segments->along, lane));
    wide3 moved = {wide_splat(0), wide_splat(0), wide_splat(0)};
    if (SN_UNLIKELY(skipped > 0)) {
        const wide3 end = add3(start, along);
        start = lerp3(start, load3(&now->start, lane), wide_splat(skipped));
        along = lerp3(along, load3(&now->along, lane), wide_splat(skipped));
        moved = sub3(add3(start, along), end);
    }
    store3(&segments->start, lane, start);
    store3(&segments->along, lane, along);
    return moved;
}

static void carry(const sn_solver *solver, float skipped, bool stepping) {
    for (int i = 0; i < solver->plan->batch_count; i++)
        FOR_LANES(lane) {
            sn_swing *swing = &solver->swings[i];
            const float *carrier = solver->carriers + 12 * solver->plan->batches[i].space;
            wide3 shift = shift_of(carrier);
            if (stepping)
                shift = add3(shift, carry_segments(&swing->posed, lane, carrier, &solver->measures[i].posed, skipped));
            else
                store3(&swing->bone, lane, turn3(carrier, 4, load3(&swing->bone, lane)));
            store3(&swing->end, lane, add3(turn3(carrier, 4, load3(&swing->end, lane)), shift));
            store3(&swing->previous, lane, add3(turn3(carrier, 4, load3(&swing->previous, lane)), shift));
        }
    for (int i = 0; stepping && i < solver->plan->collider_batch_count; i++)
        FOR_LANES(lane)
    carry_segments(&solver->posed_colliders[i], lane, solver->carriers + 12 * solver->plan->colliders[i].space,
                   &solver->colliders[i], skipped);
}

SN_INLINE wide squares(const sn_batch_vectors *vectors, int lane) {
    return dot3(load3(vectors, lane), load3(vectors, lane));
}

/* Returns the sum of their squares. */
SN_INLINE wide copy_segments(sn_segments *to, const sn_segments *from, int lane) {
    store3(&to->start, lane, load3(&from->start, lane));
    store3(&to->along, lane, load3(&from->along, lane));
    return wide_add(squares(&from->start, lane), squares(&from->along, lane));
}

static bool remember(const sn_solver *solver) {
    wide sum = wide_splat(0);
    for (int i = 0; i < solver->plan->batch_count; i++)
        FOR_LANES(lane) {
            sn_swing *swing = &solver->swings[i];
            const wide ends = wide_add(squares(&swing->end, lane), squares(&swing->previous, lane));
            const wide posed = copy_segments(&swing->posed, &solver->measures[i].posed, lane);
            sum = wide_add(sum, wide_add(wide_add(ends, squares(&swing->bone, lane)), posed));
        }
    for (int i = 0; i < solver->plan->collider_batch_count; i++)
        FOR_LANES(lane)
    sum = wide_add(sum, copy_segments(&solver->posed_colliders[i], &solver->colliders[i], lane));
    /* The minimum also turns NaN into too much. */
    return !wide_any(wide_less(wide_splat(1e29F), wide_min(sum, wide_splat(1e30F))));
}

#endif
