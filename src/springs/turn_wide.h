/* From the bones that are to be shown to the pose's rotations. */
#ifndef SINEW_SPRINGS_TURN_WIDE_H
#define SINEW_SPRINGS_TURN_WIDE_H

#include "springs/vector_wide.h"

/* The turn in each parent's space that takes one of model space's directions to another, under any scale. */
SN_INLINE void turn_below_parents(wide *q, const float *matrices, const int *parents, wide3 from, wide3 to) {
    wide rows[3][4];
    for (int k = 0; k < 3; k++)
        gather(matrices, parents, 4 * k, rows[k]);
    /* The inverse's columns, but for a factor. */
    const wide3 x = cross3(first3(rows[1]), first3(rows[2]));
    const wide3 y = cross3(first3(rows[2]), first3(rows[0]));
    const wide3 z = cross3(first3(rows[0]), first3(rows[1]));
    quat_between(q, unit3(madd3(x, from.x, madd3(y, from.y, scale3(z, from.z)))),
                 unit3(madd3(x, to.x, madd3(y, to.y, scale3(z, to.z)))));
}

/* A pose too large for floats gives no turn, rather than one that is not a number. */
static SN_NOINLINE void weigh_turns(wide *turn, const int *names, const float *weights, float weight) {
    float shares[WIDE];
    for (int i = 0; i < WIDE; i++)
        shares[i] = weight * weights[names[i]];
    const wide_mask sound = wide_less(wide_splat(0.5F), quat_dot(turn, turn));
    for (int k = 0; k < 4; k++) {
        const wide none = wide_splat(k == 3 ? 1.0F : 0);
        turn[k] = wide_select(sound, wide_lerp(none, turn[k], wide_load(shares)), none);
    }
    quat_normalize(turn);
}

static void find_local_turns(const sn_solver *solver, int index, const float *weights, float weight) {
    const sn_spring_batch *batch = &solver->plan->batches[index];
    const sn_measures *measures = &solver->measures[index];
    FOR_LANES(lane) {
        wide turn[4];
        turn_below_parents(turn, solver->matrices, batch->parent_matrix + lane, load3(&measures->posed.along, lane),
                           load3(&measures->shown, lane));
        float share = weight;
        for (int i = 0; i < WIDE; i++)
            share *= weights[batch->weight[lane + i]];
        /* The maximum is -1 for NaN. */
        if (SN_UNLIKELY(share < 1 || wide_any(wide_less(wide_max(turn[3], wide_splat(-1)), wide_splat(0)))))
            weigh_turns(turn, batch->weight + lane, weights, weight);
        float *record = solver->bends + (index * SN_BATCH + lane) * SN_BEND_STRIDE;
        wide_store_quads(record + SN_LOCAL_TURN, turn[0], turn[1], turn[2], turn[3]);
    }
}

static void turn_lanes(const sn_solver *solver, sn_local_pose *pose) {
    const sn_spring_plan *plan = solver->plan;
    float *none = solver->bends + plan->batch_count * SN_BATCH * SN_BEND_STRIDE + SN_LOCAL_TURN;
    none[0] = none[1] = none[2] = 0;
    none[3] = 1;
    for (int i = 0; i < plan->turned_count; i++)
        FOR_LANES(lane) {
            const int first = plan->turned[i].first + lane;
            const uint32_t place = sn_lane_place(first, SN_ROTATION);
            sn_lane_sets *written = &pose->written[first / SN_LANES];
            const sn_lane_sets slice = sn_lane_bit(first, SN_ROTATION) * WIDE_BITS;
            const sn_tile *tiles = *written & slice ? pose->tiles : pose->rig->rest;
            wide turn[4];
            wide rotation[4];
            gather(solver->bends, plan->turned[i].bend + lane, SN_LOCAL_TURN, turn);
            rows_load(rotation, (const float *)tiles + place, 4);
            quat_multiply(rotation, turn, rotation, false);
            rows_store((float *)pose->tiles + place, rotation, 4);
            *written |= slice;
            pose->written_end = SN_MAX(pose->written_end, first / SN_LANES + 1);
        }
}

#endif
