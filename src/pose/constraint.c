/* Running the constraints, and those that set a transform. */
#include "pose/solver.h"

/* A chain set in model space turns by exactly its weight's share. A local transform blends as a layer does. */
static sinew_transform blend_transforms(sinew_transform from, const sinew_transform *to, double t, bool even) {
    sn_vec3_store(from.translation, sn_lerp(sn_vec3_load(from.translation), sn_vec3_load(to->translation), t));
    sn_vec3_store(from.scale, sn_lerp(sn_vec3_load(from.scale), sn_vec3_load(to->scale), t));
    sn_quat_store(from.rotation, (even && t < 1 ? sn_quat_slerp : sn_quat_blend)(sn_quat_load(from.rotation),
                                                                                 sn_quat_load(to->rotation), t));
    return from;
}

/* The nodes that have been set at a partial weight so far: by lane, that weight, and where 1 would have put them. */
typedef struct partly_set {
    float *weights;
    sn_tile *wanted;
    bool any;
} partly_set;

/*
 * The parent's matrix that a model-space goal of this weight is measured from. Each ancestor counts as set by its own
 * weight over this one, so equal weights blend between two whole poses, and a weight of 1 lands on its goal.
 */
static void parent_for_goal(const sn_local_pose *pose, const partly_set *set, int node, double weight, float *matrix) {
    sn_affine_identity(matrix);
    while ((node = pose->rig->nodes[node].parent) >= 0) {
        const int lane = pose->rig->lanes[node];
        const double own = set->any ? set->weights[lane] : 0;
        sinew_transform local = sn_pose_get(pose, node);
        if (own > 0 && own < 1) {
            const sinew_transform wanted = sn_lane_get(set->wanted, lane);
            local = blend_transforms(local, &wanted, (fmin(own / weight, 1) - own) / (1 - own), true);
        }
        float own_matrix[12];
        sn_affine_from_transform(own_matrix, &local);
        sn_affine_multiply(matrix, own_matrix, matrix);
    }
}

static void set_transform(sn_solver *solver, const sn_constraint *constraint, const sn_goal *goal, partly_set *set) {
    const sn_local_pose *pose = solver->pose;
    const int node = constraint->end.node;
    const sinew_transform local = sn_pose_get(pose, node);
    sinew_transform wanted = goal->transform;
    const bool model_space = constraint->desc->type == SINEW_CONSTRAINT_SET_MODEL;
    if (model_space) {
        float eased[12];
        if (set->any)
            parent_for_goal(pose, set, node, goal->weight, eased);
        wanted = local;
        if (!sn_transform_below(set->any ? eased : sn_solver_matrix(solver, sn_chain_joint(solver, constraint, -1)),
                                &goal->transform, &wanted))
            return;
    }
    const sinew_transform blended =
        goal->weight < 1 ? blend_transforms(local, &wanted, goal->weight, model_space) : wanted;
    sn_solver_set(solver, constraint->end, &blended);
    if (!set->any && goal->weight < 1)
        memset(set->weights, 0, (size_t)pose->rig->node_count * sizeof *set->weights);
    set->any |= goal->weight < 1;
    if (!set->any)
        return;
    set->weights[pose->rig->lanes[node]] = goal->weight;
    sn_lane_set(set->wanted, pose->rig->lanes[node], &wanted);
}

static size_t line_size(int depth) {
    return sn_align((size_t)(depth + 1) * sizeof(sn_ancestor), sizeof(double));
}

void sn_constraints_measure(sn_constraints *constraints) {
    size_t links = 0;
    for (const sn_constraint *item = constraints->items; item < constraints->items + constraints->count; item++) {
        constraints->depth = SN_MAX(constraints->depth, SN_MAX(item->end.depth, item->target.depth));
        links = SN_MAX(links, item->limits ? sn_chain_scratch_size(item->chain_length) : 0);
    }
    constraints->scratch_size = constraints->count ? line_size(constraints->depth) + links : 0;
}

void sn_constraints_apply(const sn_constraints *constraints, sn_goal *goals, sn_local_pose *pose,
                          const sn_pose_scratch *scratch, void *own_scratch) {
    partly_set set = {scratch->covers, scratch->sums, false};
    sn_solver solver = {constraints->kernels, pose, own_scratch, 0,
                        (unsigned char *)own_scratch + line_size(constraints->depth)};
    solver.line[0] = (sn_ancestor){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, -1};
    for (int i = 0; i < constraints->count; i++) {
        const sn_constraint *constraint = &constraints->items[i];
        if (!(goals[i].weight > 0))
            continue;
        const sinew_constraint_type type = constraint->desc->type;
        if (type == SINEW_CONSTRAINT_TWO_BONE_IK)
            sn_solve_limb(&solver, constraint, &goals[i]);
        else if (type == SINEW_CONSTRAINT_LOOK_AT)
            sn_solve_look(&solver, constraint, &goals[i]);
        else if (type <= SINEW_CONSTRAINT_SET_MODEL)
            set_transform(&solver, constraint, &goals[i], &set);
        else if (type == SINEW_CONSTRAINT_CHAIN_IK)
            sn_solve_chain(&solver, constraint, &goals[i]);
        else
            sn_solve_follower(&solver, constraint, goals[i].weight);
    }
}
