/* What a clip tells of a humanoid whose rig does not: how its joints are turned, and where the floor is. */
#include "motion/retarget/posture.h"

enum {
    LESSONS = 64 /* the poses of a clip that are looked at */
};

/* A clip tells of the joints with a role and of those in the trunk. The others keep their place on their parents. */
static bool *find_learners(const sn_figure *figure, sn_arena *arena) {
    bool *learns = SN_TAKE(arena, bool, figure->node_count);
    for (int role = 0; learns && role < SINEW_ROLE_COUNT; role++) {
        const bool face = role == SINEW_ROLE_JAW || role == SINEW_ROLE_LEFT_EYE || role == SINEW_ROLE_RIGHT_EYE;
        for (int node = figure->map.nodes[role]; node >= 0 && !face && !learns[node]; node = figure->parents[node]) {
            learns[node] = true;
            if (role > SINEW_ROLE_HEAD)
                break;
        }
    }
    return learns;
}

static void open_lesson(sn_posture *posture, const sn_figure *figure, const sinew_clip *clip, int lesson,
                        sinew_local_pose *pose) {
    sinew_clip_sample(clip, sinew_clip_duration(clip) * (lesson + 0.5) / LESSONS, pose, NULL);
    sn_posture_open(posture, figure, sinew_local_pose_to_model(pose)->matrices, false);
}

static void add_lesson(sn_quat *sum, sn_quat turn, double weight) {
    const double signed_weight = sn_quat_dot(*sum, turn) < 0 ? -weight : weight;
    *sum = (sn_quat){sn_add(sum->v, sn_scale(turn.v, signed_weight)), sum->w + turn.w * signed_weight};
}

/* Turns a node about the body's left axis until its way to `child` is between two angles from up, towards the front. */
static void restrain(sn_quat *turns, const sn_figure *figure, int node, int child, double least, double most) {
    if (node < 0 || child < 0 || !(sn_length(sn_figure_span(figure, node, child)) > 0))
        return;
    const sn_vec3 way = sn_rotate(turns[node], sn_figure_span(figure, node, child));
    const double angle = atan2(way.z, way.y) + (way.z < 0 && most > 90 ? 2 * SN_PI : 0);
    const sn_quat turn = sn_quat_about(SN_LEFT, sn_clamp(angle, least * SN_DEGREE, most * SN_DEGREE) - angle);
    turns[node] = sn_quat_multiply(turn, turns[node]);
}

static int only_child(const sn_figure *figure, int node) {
    const int child = node < 0 ? -1 : figure->first_child[node];
    return child >= 0 && figure->next_sibling[child] < 0 ? child : -1;
}

/* A joint that rests straight and unrotated is more likely untwisted there than on average in the clip. */
static void untwist(sn_quat *turns, const sn_figure *figure, sinew_role left_role, int side) {
    const int above = sn_figure_node(figure, left_role - 1, side);
    const int node = sn_figure_node(figure, left_role, side);
    const int end = only_child(figure, node);
    if (end < 0 || fabsf(sinew_rig_node(figure->rig, node)->rest->rotation[3]) < 1)
        return;
    const sn_vec3 bone = sn_unit(sn_figure_span(figure, node, end));
    const sn_quat straight =
        sn_quat_multiply(sn_quat_between(sn_rotate(turns[above], bone), sn_limb_direction(false, side)), turns[above]);
    if (sn_dot(sn_unit(sn_figure_span(figure, above, node)), bone) > cos(15 * SN_DEGREE) &&
        fabs(sn_quat_dot(turns[node], straight)) > cos(70 * SN_DEGREE / 2))
        turns[node] = straight;
}

/* A clip may never hold the head level or the feet flat, so what it shows is kept to what bodies are like. */
static void restrain_ends(sn_quat *turns, const sn_figure *figure) {
    const int head = figure->map.nodes[SINEW_ROLE_HEAD];
    restrain(turns, figure, figure->map.nodes[SINEW_ROLE_NECK], head, 5, 35);
    restrain(turns, figure, head, only_child(figure, head), -2, 20);
    for (int side = 0; side < 2; side++) {
        const int toes = sn_figure_node(figure, SINEW_ROLE_LEFT_TOES, side);
        const int foot = sn_figure_node(figure, SINEW_ROLE_LEFT_FOOT, side);
        restrain(turns, figure, foot, toes >= 0 ? toes : only_child(figure, foot), toes >= 0 ? 107 : 90, 130);
        restrain(turns, figure, toes, only_child(figure, toes), 88, 108);
        untwist(turns, figure, SINEW_ROLE_LEFT_LOWER_ARM, side);
        untwist(turns, figure, SINEW_ROLE_LEFT_HAND, side);
    }
}

static void learn_turns(const sn_figure *figure, sn_stance *stance, const sinew_clip *clip, sinew_local_pose *pose,
                        sn_arena *arena) {
    const sinew_role *owners = sn_figure_owners(figure, arena);
    const bool *learns = find_learners(figure, arena);
    sn_quat *turns = SN_TAKE(arena, sn_quat, figure->node_count);
    if (arena->failed)
        return;
    sn_posture posture;
    double floor = INFINITY;
    for (int lesson = 0; lesson < LESSONS; lesson++) {
        open_lesson(&posture, figure, clip, lesson, pose);
        floor = fmin(floor, sn_posture_ankle_height(&posture));
    }
    for (int lesson = 0; lesson < LESSONS; lesson++) {
        open_lesson(&posture, figure, clip, lesson, pose);
        sn_posture_straighten(&posture, floor);
        for (int node = 0; node < figure->node_count; node++)
            if (learns[node])
                add_lesson(&turns[node], sn_posture_turn_from_rest(&posture, node, owners[node]),
                           posture.weights[owners[node]]);
    }
    for (int node = 0; node < figure->node_count; node++)
        turns[node] = sn_quat_normalize(turns[node]);
    restrain_ends(turns, figure);
    for (int i = 0; i < figure->node_count; i++) {
        const int node = figure->order[i];
        const int parent = figure->parents[node];
        turns[node] = learns[node] ? turns[node] : parent >= 0 ? turns[parent] : SN_NO_TURN;
    }
    stance->turns = turns;
    sn_stance_true_limbs(stance, figure);
    stance->origin.y = stance->ankle_height = sn_stance_guess_ankle_height(stance, figure);
}

/* A rest pose may lie down because the whole file has another up axis, or be stood up by its clips. */
static bool moves_lying(const sn_figure *figure, const sinew_clip *clip, sinew_local_pose *pose) {
    const sn_vec3 rest_up = sn_rotate(figure->stance.lying, SN_UP);
    double lead = 0;
    for (int lesson = 0; rest_up.y < 0.5 && lesson < LESSONS; lesson++) {
        sn_posture posture;
        open_lesson(&posture, figure, clip, lesson, pose);
        lead += sn_dot(sn_rotate(sn_quat_inverse(posture.frame), SN_UP), sn_sub(rest_up, SN_UP));
    }
    return lead > 0;
}

sn_stance sn_figure_learn_stance(const sn_figure *figure, const sinew_clip *clip, sinew_local_pose *pose,
                                 sn_arena *arena) {
    sn_stance stance = figure->stance;
    if (!stance.known)
        learn_turns(figure, &stance, clip, pose, arena);
    else if (moves_lying(figure, clip, pose))
        stance.facing = stance.lying;
    return stance;
}

/* The ankles of feet that lie flat below the body. */
typedef struct standing_feet {
    double heights[2 * LESSONS];
    bool still[2 * LESSONS];
    int count;
    double lowest; /* of every ankle */
} standing_feet;

static void find_standing_feet(standing_feet *feet, const sn_figure *figure, const sn_stance *stance,
                               const sinew_clip *clip, sinew_local_pose *pose) {
    const double leg = sn_figure_leg_length(figure);
    const double duration = sinew_clip_duration(clip);
    const double step = fmin(1.0 / 30, duration);
    for (int i = 0; i < 2 * LESSONS; i++) {
        const int lesson = i / 2;
        const int foot = sn_figure_node(figure, SINEW_ROLE_LEFT_FOOT, i % 2);
        if (foot < 0)
            continue;
        const double time = (duration - step) * lesson / (LESSONS - 1);
        sinew_clip_sample(clip, time + step, pose, NULL);
        const sn_vec3 next = sn_node_place(sinew_local_pose_to_model(pose)->matrices, foot);
        sinew_clip_sample(clip, time, pose, NULL);
        const float *matrices = sinew_local_pose_to_model(pose)->matrices;
        const sn_vec3 ankle = sn_node_place(matrices, foot);
        const sn_vec3 hip = sn_node_place(matrices, sn_figure_node(figure, SINEW_ROLE_LEFT_UPPER_LEG, i % 2));
        const sn_quat standing = sn_quat_multiply(stance->turns[foot], sn_node_rotation(figure->rest, foot));
        const sn_quat turn = sn_quat_multiply(sn_node_rotation(matrices, foot), sn_quat_inverse(standing));
        const double height = sn_unrotate(stance->facing, ankle).y;
        feet->lowest = fmin(feet->lowest, height);
        if (sn_uprightness(sn_quat_relative(stance->facing, turn)) < cos(20 * SN_DEGREE) ||
            sn_unrotate(stance->facing, hip).y < height + 0.3 * leg)
            continue;
        feet->still[feet->count] = sn_length(sn_sub(next, ankle)) <= 0.3 * leg * step;
        feet->heights[feet->count++] = height;
    }
}

double sn_figure_learn_floor(const sn_figure *figure, const sn_stance *stance, const sinew_clip *clip,
                             sinew_local_pose *pose) {
    const double expected = stance->origin.y;
    if (stance->grounded && figure->skinned)
        return expected;
    standing_feet feet = {.lowest = INFINITY};
    find_standing_feet(&feet, figure, stance, clip, pose);
    if (!feet.count)
        return stance->grounded ? expected : fmin(expected, feet.lowest);

    /* The lowest step, if there are stairs. */
    const double leg = sn_figure_leg_length(figure);
    double lowest = INFINITY;
    for (int i = 0; i < feet.count; i++)
        lowest = fmin(lowest, feet.heights[i]);
    double sum = 0;
    int count = 0;
    int still = 0;
    for (int i = 0; i < feet.count; i++) {
        if (feet.heights[i] > lowest + 0.04 * leg)
            continue;
        sum += feet.heights[i];
        count++;
        still += feet.still[i];
    }
    const double level = count ? sum / count : expected;
    const double error = (level - expected) / leg;
    const bool proved = still > LESSONS / 8;
    if (stance->grounded)
        return proved && fabs(error) > 0.02 && error < 0.15 ? level : expected;
    /* Feet that never rest, a little above where a floor at 0 would have them, are in the air. */
    return !proved && error > 0.08 && error < 0.5 ? expected : level;
}
