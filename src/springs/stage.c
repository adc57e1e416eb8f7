/* One pose of the springs: the steps that time has earned, and then the turns that show them. */
#include "springs/springs.h"

/* Of a longer frame only the end is simulated. */
#define LONGEST_FRAME 0.25

typedef struct stage {
    const sn_springs *springs;
    sn_springs_state *state;
    sn_solver solver;
    float *matrices;
    float *carriers; /* by space: takes a point from model space as it was to model space as it is */
    float *centers;  /* in the state: their matrices at the last pose */
} stage;

static size_t lay_out(stage *s, void *scratch) {
    const sn_springs *springs = s->springs;
    sn_carver c = {scratch, 0};
    s->solver.matrices = s->matrices = sn_carve(&c, (size_t)springs->read.carried_steps.count + 1, 12 * sizeof(float));
    s->carriers = sn_carve(&c, (size_t)springs->center_count + 1, 12 * sizeof(float));
    s->solver.bones = sn_carve(&c, (size_t)springs->batch_count, sizeof(sn_bones));
    s->solver.bends = sn_carve(&c, (size_t)springs->batch_count, sizeof(float) * SN_BATCH * SN_BEND_STRIDE);
    s->solver.colliders = sn_carve(&c, (size_t)springs->collider_count, sizeof(sn_placed_collider));
    s->solver.passing_colliders = sn_carve(&c, (size_t)springs->collider_count, sizeof(sn_placed_collider));
    return c.used;
}

size_t sn_springs_scratch_size(const sn_springs *springs) {
    return lay_out(&(stage){.springs = springs}, NULL);
}

static void move_collider(sn_placed_collider *to, const float *m, sn_placed_collider from) {
    for (int k = 0; k < 3; k++, m += 4) {
        to->point[k] = m[0] * from.point[0] + m[1] * from.point[1] + m[2] * from.point[2] + m[3];
        to->along[k] = m[0] * from.along[0] + m[1] * from.along[1] + m[2] * from.along[2];
    }
}

/* Under an uneven scale a plane's normal does not move as its points do. */
static sn_vec3 moved_normal(const float *m, sn_vec3 normal) {
    const sn_vec3 x = sn_affine_column(m, 0), y = sn_affine_column(m, 1), z = sn_affine_column(m, 2);
    const sn_vec3 moved = sn_add(sn_scale(sn_cross(y, z), normal.x),
                                 sn_add(sn_scale(sn_cross(z, x), normal.y), sn_scale(sn_cross(x, y), normal.z)));
    return sn_scale(moved, copysign(1 / SN_MAX(sn_length(moved), 1e-100), sn_dot(x, sn_cross(y, z))));
}

static void measure(stage *s, sn_workspace *workspace) {
    sn_affine_identity(s->matrices);
    const sn_hierarchy hierarchy = {&s->springs->read, false, &workspace->scratch, s->matrices, s->matrices};
    workspace->definition->settings.kernels->matrices(&workspace->pose, &hierarchy);
    s->springs->kernels->measure(&s->solver);
    for (int i = 0; i < s->springs->collider_count; i++) {
        const sn_bound_collider *collider = &s->springs->colliders[i];
        const float *matrix = s->matrices + collider->matrix;
        move_collider(&s->solver.colliders[i], matrix, collider->local);
        if (collider->plane)
            sn_vec3_store(s->solver.colliders[i].along, moved_normal(matrix, sn_vec3_load(collider->local.along)));
    }
}

static void rows_of_turn(sn_vec3 rows[3], sn_quat q) {
    const sn_vec3 twice = sn_scale(q.v, 2);
    const sn_vec3 own = {twice.x * q.v.x, twice.y * q.v.y, twice.z * q.v.z};
    const sn_vec3 pair = {twice.y * q.v.z, twice.z * q.v.x, twice.x * q.v.y};
    const sn_vec3 spin = sn_scale(twice, q.w);
    rows[0] = (sn_vec3){1 - own.y - own.z, pair.z - spin.z, pair.y + spin.y};
    rows[1] = (sn_vec3){pair.z + spin.z, 1 - own.z - own.x, pair.x - spin.x};
    rows[2] = (sn_vec3){pair.y - spin.y, pair.x + spin.x, 1 - own.x - own.y};
}

/* In doubles, so that far from the world's origin the small step between two places is still exact. */
static void feel_world(stage *s, const sn_world *world) {
    const sn_world *former = s->state->started ? &s->state->world : world;
    const sn_vec3 step = sn_sub(former->position, world->position);
    const double scales[3] = {world->scale.x, world->scale.y, world->scale.z};
    sn_vec3 to_model[3];
    sn_vec3 turn[3];
    rows_of_turn(to_model, sn_quat_inverse(world->rotation));
    rows_of_turn(turn, sn_quat_multiply(sn_quat_inverse(world->rotation), former->rotation));
    for (int k = 0; k < 3; k++) {
        const double shrink = 1 / scales[k];
        const sn_vec3 row = {turn[k].x * former->scale.x, turn[k].y * former->scale.y, turn[k].z * former->scale.z};
        sn_vec3_store(s->carriers + 4 * k, sn_scale(row, shrink));
        s->carriers[4 * k + 3] = (float)(sn_dot(to_model[k], step) * shrink);
        sn_vec3_store(s->solver.to_model + 3 * k, sn_scale(to_model[k], copysign(1, shrink)));
        s->solver.wind[k] = (float)(sn_dot(to_model[k], sn_vec3_load(s->state->wind)) * shrink);
    }
}

static void remember_pose(const stage *s, const sn_world *world) {
    s->state->world = *world;
    for (int i = 0; i < s->springs->batch_count; i++)
        s->solver.swings[i].posed = s->solver.bones[i];
    for (int i = 0; i < s->springs->collider_count; i++)
        s->solver.posed_colliders[i] = s->solver.colliders[i];
    for (int i = 0; i < s->springs->center_count; i++)
        memcpy(s->centers + 12 * i, s->matrices + s->springs->center_matrices[i], 12 * sizeof(float));
}

static void start_from_pose(const stage *s, const sn_world *world) {
    remember_pose(s, world);
    for (int i = 0; i < s->springs->batch_count; i++) {
        sn_swing *swing = &s->solver.swings[i];
        for (int lane = 0; lane < SN_BATCH; lane++) {
            swing->end.x[lane] = swing->posed.head.x[lane] + swing->posed.bone.x[lane];
            swing->end.y[lane] = swing->posed.head.y[lane] + swing->posed.bone.y[lane];
            swing->end.z[lane] = swing->posed.head.z[lane] + swing->posed.bone.z[lane];
        }
        swing->previous = swing->end;
        swing->bone = swing->posed.bone;
    }
    s->state->started = 1;
}

/* Brings the history into model space as it is now, and `skipped` of the way to this pose. */
static void carry_history(const stage *s, float skipped) {
    for (int i = 0; i < s->springs->center_count; i++) {
        float *carrier = s->carriers + 12 * (i + 1);
        if (sn_affine_invert(carrier, s->centers + 12 * i))
            sn_affine_multiply(carrier, s->matrices + s->springs->center_matrices[i], carrier);
    }
    s->springs->kernels->carry(&s->solver, s->carriers, skipped);
    for (int i = 0; i < s->springs->collider_count; i++) {
        sn_placed_collider *posed = &s->solver.posed_colliders[i];
        move_collider(posed, s->carriers + 12 * s->springs->colliders[i].space, *posed);
        for (int k = 0; skipped > 0 && k < 3; k++) {
            posed->point[k] += (s->solver.colliders[i].point[k] - posed->point[k]) * skipped;
            posed->along[k] += (s->solver.colliders[i].along[k] - posed->along[k]) * skipped;
        }
    }
}

static void simulate(const stage *s, const sn_world *world, double elapsed) {
    const double dt = SN_MIN(elapsed, LONGEST_FRAME);
    carry_history(s, (float)(1 - dt / elapsed));
    double next = SN_SPRING_STEP - s->state->lag;
    while (next <= dt) {
        s->springs->kernels->step(&s->solver, (float)(next / dt));
        next += SN_SPRING_STEP;
    }
    s->state->lag = sn_clamp(SN_SPRING_STEP - (next - dt), 0, SN_SPRING_STEP);
    remember_pose(s, world);
}

static void pose(const sn_modifier_call *call) {
    stage s = {call->modifier->bound, .state = call->state};
    const sn_springs_parts parts = sn_springs_parts_of(s.springs);
    const double elapsed = sn_modifier_spend_time(call);
    const bool due = s.state->due;
    s.state->due = 0;
    /* Without an advance the pose may still be the rest pose, which springs should not swing away from. */
    if (!s.state->started && !due)
        return;
    float *weights = sn_springs_weights(s.state);
    s.solver = (sn_solver){s.springs->batches, s.springs->batch_count, s.springs->collider_count,
                           .swings = (sn_swing *)(weights + parts.swings),
                           .posed_colliders = (sn_placed_collider *)(weights + parts.colliders)};
    s.centers = weights + parts.centers;
    lay_out(&s, call->workspace->modifier_scratch);
    measure(&s, call->workspace);
    feel_world(&s, call->world);
    if (!s.state->started)
        start_from_pose(&s, call->world);
    if (elapsed > 0)
        simulate(&s, call->world, elapsed);
    if (due && !s.springs->kernels->tame(weights + parts.swings, parts.end - parts.swings))
        sn_springs_forget(call);
    else
        s.springs->kernels->show(&s.solver, (float)(s.state->lag / SN_SPRING_STEP), weights, s.state->weight,
                                 &call->workspace->pose);
}

void sn_springs_forget(const sn_modifier_call *call) {
    sn_springs_state *state = call->state;
    const sn_springs_parts parts = sn_springs_parts_of(call->modifier->bound);
    memset(sn_springs_weights(state) + parts.swings, 0, (parts.end - parts.swings) * sizeof(float));
    state->world = (sn_world){0};
    state->lag = 0;
    state->started = 0;
    sn_modifier_spend_time(call);
}

static void start(const sn_modifier_call *call) {
    const sn_springs *springs = call->modifier->bound;
    sn_springs_state *state = call->state;
    state->weight = 1;
    memcpy(state->wind, ((const sinew_springs_desc *)call->modifier->desc)->wind, sizeof state->wind);
    for (int i = 0; i < springs->names.count; i++)
        sn_springs_weights(state)[i] = 1;
}

static bool is_weight(float weight) {
    return weight >= 0 && weight <= 1;
}

/* A history that is not finite only makes the next step start afresh. */
static bool valid(const sn_modifier_call *call) {
    const sn_springs *springs = call->modifier->bound;
    const sn_springs_state *state = call->state;
    const float *weights = sn_springs_weights(state);
    for (int i = 0; i < springs->names.count; i++)
        if (!is_weight(weights[i]))
            return false;
    return is_weight(state->weight) && state->lag >= 0 && state->lag <= SN_SPRING_STEP && state->started <= 1 &&
           state->due <= 1 && sn_check_spring_vector("", state->wind, NULL) == SINEW_OK &&
           sn_check_floats("", weights, sn_springs_parts_of(springs).end, NULL) == SINEW_OK;
}

/* Changed springs start afresh, but keep what the host has set. */
static void carry(const sn_modifier_call *call, const sn_modifier_call *old) {
    const sn_springs *springs = call->modifier->bound, *former = old->modifier->bound;
    const float *declared_wind = ((const sinew_springs_desc *)old->modifier->desc)->wind;
    sn_springs_state *state = call->state;
    const sn_springs_state *was = old->state;
    state->weight = was->weight;
    if (sn_length(sn_sub(sn_vec3_load(state->wind), sn_vec3_load(declared_wind))) == 0)
        memcpy(state->wind, was->wind, sizeof state->wind);
    for (int i = 0; i < springs->names.count; i++) {
        const int same = sn_names_find(&former->names, springs->names.names[i]);
        if (same >= 0)
            sn_springs_weights(state)[i] = sn_springs_weights(was)[same];
    }
}

static void advance(const sn_modifier_call *call, double dt) {
    (void)dt;
    sn_springs_state *state = call->state;
    state->due = 1;
    if (state->weight == 0)
        sn_modifier_spend_time(call);
}

static bool idle(const sn_modifier_call *call) {
    const sn_springs *springs = call->modifier->bound;
    if (((const sn_springs_state *)call->state)->weight == 0 || !springs->batch_count)
        return true;
    for (int tile = 0; call->detail && tile < call->detail->rig->tile_count; tile++)
        if (call->detail->tiles[tile].carried & springs->turned[tile])
            return false;
    return call->detail != NULL;
}

const sn_modifier_hooks sn_springs_hooks = {.bind = sn_springs_bind,
                                            .start = start,
                                            .valid = valid,
                                            .carry = carry,
                                            .teleport = sn_springs_forget,
                                            .advance = advance,
                                            .idle = idle,
                                            .after_constraints = pose};
