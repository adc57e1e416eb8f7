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
    for (int i = 0; i < figure->node_count; i++) {
        const int node = figure->order[i];
        const int parent = figure->parents[node];
        turns[node] = learns[node] ? sn_quat_normalize(turns[node]) : parent >= 0 ? turns[parent] : SN_NO_TURN;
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
    const bool disproved = still > LESSONS / 4 && fabs(error) > 0.02 && error < 0.15;
    return !stance->grounded || disproved ? level : expected;
}
