/*
 * IK for a chain of any length, by damped least squares (Levenberg-Marquardt, damped by the error that is left). It
 * takes a fixed number of steps from the animated pose, each continuous in the target, and so needs no memory.
 * Lengths are measured in the chain's own.
 */
#include "pose/chain.h"

enum {
    USUAL_ITERATIONS = 32,
    ROWS = 6 /* three of position, and three of rotation */
};

/* The error that one step tries to mend at most. */
#define LONGEST_STEP 0.5
/* For each unit of error and of lever. It rises with the error, so that a target out of reach cannot shake the chain.
 */
#define DAMPING(error) (0.1 + 1.6 * (error))
#define LEAST_DAMPING 1e-6
/* The length that a radian of the end's rotation counts as. */
#define TURN_LEVER 0.25
/* A free chain is wholly straight for a target this far beyond its reach. */
#define STRAIGHTENING 0.1
/* Radians. A joint at its limit keeps this much room, so that it stiffens gradually. */
#define NO_ROOM 1e-4

typedef struct problem {
    sn_link *links;
    int count;   /* of links that it turns. The end is one only if it has a limit and a rotation to take */
    int end;     /* the last link */
    int rows;    /* 3 or 6 */
    double unit; /* one over the chain's length */
    sn_vec3 target, target_axes[3], end_axes[3];
} problem;

size_t sn_chain_scratch_size(int length) {
    return (size_t)length * sizeof(sn_link);
}

static sn_vec3 in_axes(const sn_vec3 *axes, sn_vec3 a) {
    return sn_add(sn_add(sn_scale(axes[0], a.x), sn_scale(axes[1], a.y)), sn_scale(axes[2], a.z));
}

static double handedness(const sn_vec3 *axes) {
    return sn_dot(axes[0], sn_cross(axes[1], axes[2])) < 0 ? -1 : 1;
}

static void place_links(problem *p) {
    sn_vec3 origin = {0};
    sn_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (sn_link *link = p->links; link <= p->links + p->end; link++) {
        link->origin = origin = sn_add(origin, in_axes(axes, link->translation));
        memcpy(link->axes, axes, sizeof axes);
        const sn_vec3 x = sn_rotate(link->rotation, (sn_vec3){1, 0, 0});
        const sn_vec3 y = sn_rotate(link->rotation, (sn_vec3){0, 1, 0});
        axes[0] = in_axes(link->axes, sn_scale(x, link->scale.x));
        axes[1] = in_axes(link->axes, sn_scale(y, link->scale.y));
        axes[2] = in_axes(link->axes, sn_scale(sn_cross(x, y), link->scale.z));
    }
    memcpy(p->end_axes, axes, sizeof axes);
}

static void put_row(double *rows, sn_vec3 a) {
    rows[0] = a.x;
    rows[1] = a.y;
    rows[2] = a.z;
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Finds what the end lacks, and returns its size. */
static double find_error(const problem *p, double *error) {
    put_row(error, sn_scale(sn_sub(p->target, p->links[p->end].origin), p->unit));
    sn_vec3 turn = {0};
    /* This sums to twice the turn's axis times its sine, which unlike the angle is continuous at a half turn. */
    for (int k = 0; p->rows == ROWS && k < 3; k++)
        turn = sn_add(turn, sn_cross(sn_unit_or(p->end_axes[k], (sn_vec3){0}), p->target_axes[k]));
    put_row(error + 3, sn_scale(turn, TURN_LEVER / 2));
    const double size = sqrt(dot(error, error, ROWS));
    for (int i = 0; size > LONGEST_STEP && i < ROWS; i++)
        error[i] *= LONGEST_STEP / size;
    return SN_MIN(size, LONGEST_STEP);
}

/* Finds what each freedom does to the end, and returns the sum of the levers, which bounds how those effects change. */
static double find_effects(const problem *p) {
    double levers = 0;
    for (sn_link *link = p->links; link < p->links + p->count; link++) {
        const sn_vec3 lever = sn_scale(sn_sub(p->links[p->end].origin, link->origin), p->unit);
        const double hand = handedness(link->axes);
        levers += sn_length(lever) + (p->rows == ROWS ? TURN_LEVER : 0);
        for (sn_freedom *freedom = link->freedoms; freedom < link->freedoms + link->freedom_count; freedom++) {
            const sn_vec3 axis = sn_scale(sn_unit_or(in_axes(link->axes, freedom->axis), (sn_vec3){0}), hand);
            put_row(freedom->effect, sn_cross(axis, lever));
            put_row(freedom->effect + 3, sn_scale(axis, TURN_LEVER));
            freedom->give = 1;
        }
    }
    return levers;
}

/* Solves for the pull on the end which, shared out among the freedoms by their effects, mends the error. */
static void find_pull(const problem *p, const double *error, double damping, double *pull) {
    const int rows = p->rows;
    double m[ROWS][ROWS] = {{0}};
    for (const sn_link *link = p->links; link < p->links + p->count; link++)
        for (const sn_freedom *freedom = link->freedoms; freedom < link->freedoms + link->freedom_count; freedom++)
            for (int i = 0; i < rows; i++)
                for (int j = i; j < rows; j++)
                    m[i][j] += freedom->give * freedom->effect[i] * freedom->effect[j];
    /* The matrix is symmetric and positive definite, so its upper half can be eliminated without pivoting. */
    memcpy(pull, error, ROWS * sizeof *pull);
    for (int i = 0; i < rows; i++) {
        m[i][i] += damping;
        for (int j = i + 1; j < rows; j++) {
            const double factor = m[i][j] / m[i][i];
            pull[j] -= factor * pull[i];
            for (int k = j; k < rows; k++)
                m[j][k] -= factor * m[i][k];
        }
    }
    for (int i = rows; i-- > 0;)
        pull[i] = (pull[i] - dot(m[i] + i + 1, pull + i + 1, rows - i - 1)) / m[i][i];
}

/* Stiffens the freedoms that a pull would take past their limits, and returns whether there were any. */
static bool stiffen(const problem *p, const double *pull) {
    bool any = false;
    for (sn_link *link = p->links; link < p->links + p->count; link++) {
        for (int k = 0; link->limit->desc && k < link->freedom_count; k++) {
            sn_freedom *freedom = &link->freedoms[k];
            const double angle = dot(freedom->effect, pull, p->rows);
            const double room = freedom->room[angle > 0];
            freedom->give = (room + NO_ROOM) / (SN_MAX(fabs(angle), room) + NO_ROOM);
            any |= freedom->give < 1;
        }
    }
    return any;
}

/* False if there is nothing left to mend. */
static bool step(problem *p) {
    double error[ROWS];
    double pull[ROWS];
    place_links(p);
    const double size = find_error(p, error);
    if (!(size > 1e-8))
        return false;
    const double damping = DAMPING(size) * size * find_effects(p) + LEAST_DAMPING;
    find_pull(p, error, damping, pull);
    for (int pass = 0; pass < 2 && stiffen(p, pull); pass++)
        find_pull(p, error, damping, pull);
    for (sn_link *link = p->links; link < p->links + p->count; link++) {
        double angles[3] = {0};
        for (int k = 0; k < link->freedom_count; k++)
            angles[k] = link->freedoms[k].give * dot(link->freedoms[k].effect, pull, p->rows);
        sn_link_turn(link, angles);
    }
    return true;
}

/*
 * A straight chain has no way to begin towards a target on its own line. So one that must shorten is first curled a
 * little, the more the straighter it is: a hinge towards the middle of its range, and other joints to a fixed side.
 */
static void curl(problem *p) {
    const sn_vec3 whole = sn_scale(sn_sub(p->links[p->end].origin, p->links[0].origin), p->unit);
    const double shortening = sn_length(whole) - sn_length(sn_sub(p->target, p->links[0].origin)) * p->unit;
    const double straightness = (sn_length(whole) - 0.99) * 100;
    if (!(shortening > 0 && straightness > 0))
        return;
    for (sn_link *link = p->links + 1; link < p->links + p->end; link++) {
        const double angle = 2 * straightness * SN_MIN(shortening, 0.5) / p->end;
        const sn_vec3 axis = sn_perpendicular(link->translation);
        const sinew_joint_limit *limit = link->limit->desc;
        double angles[3] = {limit && limit->min_angle + limit->max_angle < 0 ? -angle : angle};
        for (int k = 0; link->freedom_count == 3 && k < 3; k++)
            angles[k] = angle * sn_dot(axis, link->freedoms[k].axis);
        sn_link_turn(link, angles);
    }
}

/* The last of a long chain's curve goes slowly, so a free one that cannot reach is pulled straight, by a share. */
static void straighten(problem *p, double share) {
    sn_vec3 way = sn_sub(p->target, p->links[0].origin);
    for (sn_link *link = p->links; link < p->links + p->end; link++) {
        const sn_vec3 scale = link->scale, next = link[1].translation;
        const sn_vec3 bone = sn_rotate(link->rotation, (sn_vec3){next.x * scale.x, next.y * scale.y, next.z * scale.z});
        link->rotation = sn_quat_multiply(sn_part_way(SN_NO_TURN, sn_quat_between(bone, way), share), link->rotation);
        way = sn_rotate(sn_quat_inverse(link->rotation), way);
        way = (sn_vec3){way.x / scale.x, way.y / scale.y, way.z / scale.z};
    }
}

/* Reads the links from the pose, and returns the chain's length. */
static double gather(problem *p, const sn_solver *solver, const sn_constraint *chain) {
    for (int i = 0; i <= p->end; i++) {
        sn_link *link = &p->links[i];
        const int node = chain->chain[i];
        link->limit = &chain->limits[i];
        link->rest = sn_quat_normalize(sn_quat_load(solver->pose->rig->nodes[node].rest->rotation));
        link->rotation = sn_quat_normalize(sn_solver_rotation(solver, node));
        link->translation = sn_solver_vector(solver, node, SN_TRANSLATION);
        link->scale = sn_solver_vector(solver, node, SN_SCALE);
        if (i < p->count)
            sn_link_start(link);
    }
    place_links(p);
    double length = 0;
    for (int i = 0; i < p->end; i++)
        length += sn_length(sn_sub(p->links[i + 1].origin, p->links[i].origin));
    return length;
}

/* A share of the way that a link has really gone, which may be the longer. */
static sn_quat part_of_way(sn_quat from, sn_quat to, double share) {
    const sn_quat turn = sn_quat_multiply(sn_quat_inverse(from), to);
    const double angle = 2 * atan2(sn_length(turn.v), turn.w);
    return sn_quat_multiply(from, sn_quat_exp(sn_scale(sn_unit_or(turn.v, turn.v), angle * share)));
}

void sn_solve_chain(sn_solver *solver, const sn_constraint *chain, const sn_goal *goal) {
    const sn_vec3 target = sn_solver_target(solver, chain, goal);
    float kept_axes[12];
    float wanted_axes[12];
    const bool kept = chain->desc->keep_rotation;
    const bool oriented = sn_solver_target_axes(solver, chain, goal, wanted_axes);
    if (kept)
        memcpy(kept_axes, sn_solver_matrix(solver, chain->end), sizeof kept_axes);
    sn_space space;
    if (!sn_space_of(&space, sn_solver_matrix(solver, sn_chain_joint(solver, chain, -1))))
        return;

    const int end = chain->chain_length - 1;
    const bool shared = (oriented || kept) && chain->limits[end].desc;
    problem p = {solver->links, end + shared, end, .rows = shared ? ROWS : 3};
    const double length = gather(&p, solver, chain);
    if (!(length > 0 && length < INFINITY))
        return;
    p.unit = 1 / length;
    const sn_vec3 wanted = sn_sub(sn_space_point(&space, target), p.links[0].origin);
    /* Limits may keep a chain from lying along the line to its target, so then a nearer point on it would mislead. */
    const bool as_given = chain->desc->limit_count && chain->desc->softness == 0;
    const double reach = as_given ? sn_length(wanted) : sn_soft_reach(sn_length(wanted), length, chain->desc->softness);
    p.target = sn_add(p.links[0].origin, sn_scale(sn_unit_or(wanted, wanted), reach));
    for (int k = 0; shared && k < 3; k++)
        p.target_axes[k] = sn_unit_or(
            sn_space_direction(&space, sn_affine_column(oriented ? wanted_axes : kept_axes, k)), (sn_vec3){0});
    p.target_axes[0] = sn_scale(p.target_axes[0], handedness(p.target_axes) * handedness(p.end_axes));

    curl(&p);
    for (int left = chain->desc->iterations ? chain->desc->iterations : USUAL_ITERATIONS; left > 0 && step(&p);)
        left--;
    if (sn_length(wanted) > length && !chain->desc->limit_count && chain->desc->softness == 0)
        straighten(&p, (sn_length(wanted) / length - 1) / STRAIGHTENING);
    for (int i = 0; i < p.count; i++) {
        const sn_quat solved = p.links[i].rotation;
        sn_solver_turn(solver, sn_chain_joint(solver, chain, i),
                       goal->weight < 1 ? part_of_way(sn_solver_rotation(solver, chain->chain[i]), solved, goal->weight)
                                        : solved);
    }
    if (kept && !shared)
        sn_solver_orient(solver, chain->end, kept_axes, 1);
    if (oriented && !shared)
        sn_solver_orient(solver, chain->end, wanted_axes, goal->weight);
}
