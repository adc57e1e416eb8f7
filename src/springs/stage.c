/* One pose of the springs: the steps that time has earned, and then the turns that show them. */
#include "springs/springs.h"

/* Of a longer frame only the end is simulated. */
#define LONGEST_FRAME 0.25

typedef struct stage {
    const sn_springs *springs;
    sn_springs_state *state;
    sn_solver solver;
    float *centers; /* in the state: their matrices at the last pose */
} stage;

static void open_stage(stage *s, const sn_modifier_call *call) {
    const sn_springs *springs = s->springs = call->modifier->bound;
    float *floats = sn_springs_weights(s->state = call->state);
    unsigned char *scratch = call->workspace->modifier_scratch;
    s->centers = floats + springs->parts.centers;
    s->solver.plan = &springs->plan;
    s->solver.swings = (void *)(floats + springs->parts.swings);
    s->solver.posed_colliders = (void *)(floats + springs->parts.colliders);
    s->solver.matrices = (void *)scratch;
    s->solver.carriers = (void *)(scratch + springs->scratch.carriers);
    s->solver.measures = (void *)(scratch + springs->scratch.measures);
    s->solver.bends = (void *)(scratch + springs->scratch.bends);
    s->solver.colliders = (void *)(scratch + springs->scratch.colliders);
    s->solver.passing_colliders = (void *)(scratch + springs->scratch.passing_colliders);
}

/* The rows of the matrix that undoes a turn. */
static void rows_of_inverse(double *rows, const sn_quat *q) {
    const double x = q->v.x, y = q->v.y, z = q->v.z, w = q->w;
    rows[0] = 1 - 2 * (y * y + z * z), rows[1] = 2 * (x * y + z * w), rows[2] = 2 * (x * z - y * w);
    rows[3] = 2 * (x * y - z * w), rows[4] = 1 - 2 * (x * x + z * z), rows[5] = 2 * (y * z + x * w);
    rows[6] = 2 * (x * z + y * w), rows[7] = 2 * (y * z - x * w), rows[8] = 1 - 2 * (x * x + y * y);
}

SN_INLINE double along_row(const double *row, double x, double y, double z) {
    return row[0] * x + row[1] * y + row[2] * z;
}

static void remember_place(sn_springs_state *state, const sn_world *world, const double *rows) {
    for (int k = 0; k < 3; k++) {
        state->axes[0][k] = rows[k] * world->scale.x;
        state->axes[1][k] = rows[3 + k] * world->scale.y;
        state->axes[2][k] = rows[6 + k] * world->scale.z;
    }
    state->position[0] = world->position.x;
    state->position[1] = world->position.y;
    state->position[2] = world->position.z;
}

/* In doubles, so that far from the world's origin the small step between two places is still exact. */
static void feel_world(stage *s, const sn_world *world, bool time_passed) {
    sn_springs_state *state = s->state;
    const double scales[3] = {world->scale.x, world->scale.y, world->scale.z};
    double rows[9];
    rows_of_inverse(rows, &world->rotation);
    if (!state->started)
        remember_place(state, world, rows);
    const double x = state->position[0] - world->position.x;
    const double y = state->position[1] - world->position.y;
    const double z = state->position[2] - world->position.z;
    for (int k = 0; k < 3; k++) {
        const double *row = rows + 3 * k;
        const double shrink = 1 / scales[k];
        float *carrier = s->solver.carriers + 4 * k;
        for (int i = 0; i < 3; i++) {
            carrier[i] = (float)(along_row(row, state->axes[i][0], state->axes[i][1], state->axes[i][2]) * shrink);
            s->solver.to_model[3 * k + i] = (float)(shrink < 0 ? -row[i] : row[i]);
        }
        carrier[3] = (float)(along_row(row, x, y, z) * shrink);
        s->solver.wind[k] = (float)(along_row(row, state->wind[0], state->wind[1], state->wind[2]) * shrink);
    }
    if (time_passed)
        remember_place(state, world, rows);
}

static void measure(const stage *s, sn_workspace *workspace) {
    /* With no steps, and told that the rest are there already, the hierarchy makes only the written local matrices. */
    sn_pose_scratch *scratch = &workspace->scratch;
    const int rest_from = scratch->rest_from;
    scratch->rest_from = 0;
    workspace->definition->settings.kernels->matrices(
        &workspace->pose,
        &(sn_hierarchy){&s->springs->plan.read, false, scratch, s->solver.matrices, s->solver.matrices});
    scratch->rest_from = SN_MAX(scratch->rest_from, rest_from);
    s->springs->kernels->measure(&s->solver, &workspace->pose, scratch->locals);
}

/* False if the history is of no use, as after a pose that overflowed. */
static bool remember_pose(const stage *s) {
    for (int i = 0; i < s->springs->center_count; i++)
        memcpy(s->centers + 12 * i, s->solver.matrices + s->springs->center_matrices[i], 12 * sizeof(float));
    return s->springs->kernels->remember(&s->solver) &&
           (!s->springs->center_count ||
            sn_check_floats("", s->centers, 12 * (size_t)s->springs->center_count, NULL) == SINEW_OK);
}

static bool start_from_pose(const stage *s) {
    for (int i = 0; i < s->springs->plan.batch_count; i++) {
        const sn_segments *posed = &s->solver.measures[i].posed;
        sn_swing *swing = &s->solver.swings[i];
        for (int lane = 0; lane < SN_BATCH; lane++) {
            swing->end.x[lane] = posed->start.x[lane] + posed->along.x[lane];
            swing->end.y[lane] = posed->start.y[lane] + posed->along.y[lane];
            swing->end.z[lane] = posed->start.z[lane] + posed->along.z[lane];
        }
        swing->previous = swing->end;
        swing->bone = posed->along;
    }
    s->state->started = 1;
    return remember_pose(s);
}

static bool simulate(const stage *s, double elapsed) {
    for (int i = 0; i < s->springs->center_count; i++) {
        float *carrier = s->solver.carriers + 12 * (i + 1);
        if (sn_affine_invert(carrier, s->centers + 12 * i))
            sn_affine_multiply(carrier, s->solver.matrices + s->springs->center_matrices[i], carrier);
    }
    const double dt = SN_MIN(elapsed, LONGEST_FRAME);
    double next = SN_SPRING_STEP - s->state->lag;
    s->springs->kernels->carry(&s->solver, (float)(1 - dt / elapsed), next <= dt);
    while (next <= dt) {
        s->springs->kernels->step(&s->solver, (float)(next / dt));
        next += SN_SPRING_STEP;
    }
    s->state->lag = sn_clamp(SN_SPRING_STEP - (next - dt), 0, SN_SPRING_STEP);
    return remember_pose(s);
}

static void pose(const sn_modifier_call *call) {
    stage s;
    open_stage(&s, call);
    const double elapsed = sn_modifier_spend_time(call);
    const bool due = s.state->due;
    s.state->due = 0;
    /* Without an advance the pose may still be the rest pose, which springs should not swing away from. */
    if (!s.state->started && !due)
        return;
    feel_world(&s, call->world, elapsed > 0);
    measure(&s, call->workspace);
    if ((s.state->started || start_from_pose(&s)) && (elapsed == 0 || simulate(&s, elapsed)))
        s.springs->kernels->show(&s.solver, (float)(s.state->lag / SN_SPRING_STEP), sn_springs_weights(s.state),
                                 s.state->weight, &call->workspace->pose);
    else
        sn_springs_forget(call);
}

void sn_springs_forget(const sn_modifier_call *call) {
    sn_springs_state *state = call->state;
    const sn_springs_parts parts = ((const sn_springs *)call->modifier->bound)->parts;
    memset(sn_springs_weights(state) + parts.swings, 0, (parts.end - parts.swings) * sizeof(float));
    memset(state->axes, 0, sizeof state->axes);
    memset(state->position, 0, sizeof state->position);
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

/* A place in the world that is not finite only makes the next step start afresh. */
static bool valid(const sn_modifier_call *call) {
    const sn_springs *springs = call->modifier->bound;
    const sn_springs_state *state = call->state;
    const float *weights = sn_springs_weights(state);
    for (int i = 0; i < springs->names.count; i++)
        if (!is_weight(weights[i]))
            return false;
    return is_weight(state->weight) && state->lag >= 0 && state->lag <= SN_SPRING_STEP && state->started <= 1 &&
           state->due <= 1 && sn_check_spring_vector("", state->wind, NULL) == SINEW_OK &&
           sn_check_floats("", weights, springs->parts.end, NULL) == SINEW_OK;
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
    if (((const sn_springs_state *)call->state)->weight == 0 || !springs->plan.batch_count)
        return true;
    for (int tile = 0; call->detail && tile < call->detail->rig->tile_count; tile++)
        if (call->detail->tiles[tile].carried & springs->joint_lanes[tile])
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
