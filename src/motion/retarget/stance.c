/* A humanoid's stance, from the best pose that its rig and model have. */
#include "motion/retarget/posture.h"

void sn_stance_true_limbs(sn_stance *stance, const sn_figure *figure) {
    static const sinew_role bones[] = {SINEW_ROLE_LEFT_UPPER_LEG, SINEW_ROLE_LEFT_LOWER_LEG, SINEW_ROLE_LEFT_UPPER_ARM,
                                       SINEW_ROLE_LEFT_LOWER_ARM};
    for (int i = 0; i < 2 * SN_COUNT_OF(bones); i++) {
        const int first = sn_figure_node(figure, bones[i / 2], i % 2);
        const int end = sn_figure_node(figure, bones[i / 2] + 1, i % 2);
        if (end < 0)
            continue;
        const sn_vec3 direction = sn_limb_direction(bones[i / 2] < SINEW_ROLE_LEFT_FOOT, i % 2);
        const sn_quat error = sn_quat_between(sn_stance_span(stance, figure, first, end), direction);
        const int last = sn_figure_descends(figure, end, first) ? figure->parents[end] : first;
        for (int node = last; node != figure->parents[first]; node = figure->parents[node])
            stance->turns[node] = sn_quat_multiply(error, stance->turns[node]);
    }
}

double sn_stance_guess_ankle_height(const sn_stance *stance, const sn_figure *figure) {
    const int foot = figure->map.nodes[SINEW_ROLE_LEFT_FOOT];
    const int toes = figure->map.nodes[SINEW_ROLE_LEFT_TOES];
    const double leg = sn_figure_leg_length(figure);
    return foot < 0 || toes < 0 ? 0.1 * leg : fmax(-sn_stance_span(stance, figure, foot, toes).y, 0) + 0.02 * leg;
}

/* Whether a skin has every limb. `bound` is scratch, by node. */
static bool binds_limbs(const sn_figure *figure, const sinew_skin_desc *skin, const float **bound) {
    memset(bound, 0, (size_t)figure->node_count * sizeof *bound);
    for (int joint = 0; joint < skin->joint_count; joint++)
        bound[skin->nodes[joint]] = skin->inverse_binds + 12 * (size_t)joint;
    for (int role = SINEW_ROLE_SPINE; role < SINEW_ROLE_COUNT; role++)
        if (sinew_role_required((sinew_role)role) && !bound[figure->map.nodes[role]])
            return false;
    return true;
}

/* The pose in which the first skin with every limb was bound, or NULL. Other nodes rest on their parents. */
static const float *find_bind_pose(const sn_figure *figure, const sinew_model *model, sn_arena *arena) {
    const float **bound = SN_TAKE(arena, const float *, figure->node_count);
    float *matrices = sn_arena_take(arena, (size_t)figure->node_count, sizeof(float[12]));
    int skin = 0;
    if (arena->failed)
        return NULL;
    while (skin < sinew_model_skin_count(model) &&
           !binds_limbs(figure, sinew_skin_data(sinew_model_skin(model, skin)), bound))
        skin++;
    if (skin == sinew_model_skin_count(model))
        return NULL;
    for (int i = 0; i < figure->node_count; i++) {
        const int node = figure->order[i];
        float *matrix = matrices + 12 * (size_t)node;
        if (bound[node] && sn_affine_invert(matrix, bound[node]))
            continue;
        /* The skin's space is not the model's, so a role that only the model's space places is of no use. */
        if (figure->roles[node] != SINEW_ROLE_NONE && figure->roles[node] <= SINEW_ROLE_HEAD && !bound[node])
            return NULL;
        sn_affine_from_transform(matrix, sinew_rig_node(figure->rig, node)->rest);
        if (figure->parents[node] >= 0)
            sn_affine_multiply(matrix, matrices + 12 * (size_t)figure->parents[node], matrix);
    }
    return matrices;
}

static double thigh_length(const sn_posture *posture) {
    return sn_length(sn_sub(sn_node_place(posture->matrices, posture->figure->map.nodes[SINEW_ROLE_LEFT_UPPER_LEG]),
                            sn_node_place(posture->matrices, posture->figure->map.nodes[SINEW_ROLE_LEFT_LOWER_LEG])));
}

/* Capture skeletons are saved in any pose, but stand straight with no rotations. */
static const float *find_unrotated_pose(const sn_figure *figure, sn_arena *arena) {
    float *matrices = sn_arena_take(arena, (size_t)figure->node_count, sizeof(float[12]));
    for (int i = 0; matrices && i < figure->node_count; i++) {
        const int node = figure->order[i];
        float *matrix = matrices + 12 * (size_t)node;
        sinew_transform local = *sinew_rig_node(figure->rig, node)->rest;
        sn_quat_store(local.rotation, SN_NO_TURN);
        sn_affine_from_transform(matrix, &local);
        if (figure->parents[node] >= 0)
            sn_affine_multiply(matrix, matrices + 12 * (size_t)figure->parents[node], matrix);
    }
    return matrices;
}

static bool has_same_legs(const sn_posture *a, const sn_posture *b) {
    for (int role = SINEW_ROLE_LEFT_UPPER_LEG; role <= SINEW_ROLE_LEFT_LOWER_LEG; role++)
        for (int side = 0; side < 2; side++)
            if (sn_length(sn_sub(sn_posture_direction(a, (sinew_role)role, side),
                                 sn_posture_direction(b, (sinew_role)role, side))) > 1e-3)
                return false;
    return true;
}

/* The rest pose says where the body stands and faces, unless it has been posed: a bind pose has a space of its own. */
static void place_stance(sn_figure *figure, const sn_posture *rest, const sn_posture *bound) {
    sn_stance *stance = &figure->stance;
    const bool posed = bound->neutral && !(rest->neutral && has_same_legs(rest, bound));
    const sn_posture *standing = posed && (sn_posture_is_grounded(bound) || !rest->neutral) ? bound : rest;
    const sn_posture *facing = rest->upright ? rest : standing;
    if (facing->upright)
        stance->facing = sn_quat_inverse(facing->frame);
    else if (figure->skinned && !rest->neutral && sn_uprightness(rest->frame) > 0.5)
        stance->facing = sn_snapped_heading(-sn_twist_angle(rest->frame, SN_UP), SN_PI);
    stance->lying = rest->neutral ? sn_quat_inverse(rest->frame) : stance->facing;

    const double units = thigh_length(standing) > 0 ? thigh_length(rest) / thigh_length(standing) : 1;
    const sn_posture *centred = standing->upright ? standing : rest;
    if (centred->upright)
        stance->origin = sn_scale(sn_rotate(centred->frame, sn_posture_middle(centred, SINEW_ROLE_LEFT_UPPER_LEG)),
                                  centred == rest ? 1 : units);
    const bool on_ground = sn_posture_is_grounded(standing);
    stance->ankle_height =
        on_ground ? sn_posture_ankle_height(standing) * units : sn_stance_guess_ankle_height(stance, figure);
    /* A skinned character stands where its modeller left it. A bare skeleton often has its hips at the origin. */
    stance->grounded = on_ground || (figure->skinned && rest->upright);
    stance->origin.y = stance->grounded && !on_ground ? sn_posture_ankle_height(rest) : stance->ankle_height;
}

static void note_joints(sn_figure *figure, const sinew_model *model) {
    for (int i = 0; i < sinew_model_skin_count(model); i++) {
        const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, i));
        for (int joint = 0; joint < skin->joint_count; joint++)
            figure->joints[skin->nodes[joint]] = true;
    }
}

void sn_figure_find_stance(sn_figure *figure, const sinew_model *model, sn_arena *arena) {
    const float *bind_pose = model ? find_bind_pose(figure, model, arena) : NULL;
    const float *unrotated_pose = find_unrotated_pose(figure, arena);
    const sinew_role *owners = sn_figure_owners(figure, arena);
    if (arena->failed)
        return;
    note_joints(figure, model);
    figure->skinned = bind_pose != NULL;
    sn_posture rest;
    sn_posture bound = {0};
    sn_posture unrotated;
    sn_posture_open(&rest, figure, figure->rest, true);
    sn_posture_open(&unrotated, figure, unrotated_pose, true);
    if (bind_pose)
        sn_posture_open(&bound, figure, bind_pose, true);
    sn_posture *studied = bound.neutral ? &bound : rest.neutral || !unrotated.neutral ? &rest : &unrotated;
    sn_posture_straighten(studied, sn_posture_ankle_height(studied));
    for (int node = 0; node < figure->node_count; node++)
        figure->stance.turns[node] = sn_posture_turn_from_rest(studied, node, owners[node]);
    figure->stance.known = studied->neutral;
    sn_stance_true_limbs(&figure->stance, figure);
    place_stance(figure, &rest, &bound);
}
