/* Recording a game that has a past: springs, feet and trailing limbs remember each pose, and when it was asked for. */
#include "recorded.h"

#include "support/random_character.h"
#include "support/test.h"

#include <sinew/face.h>
#include <sinew/feet.h>
#include <sinew/graph_io.h>
#include <sinew/root_motion.h>
#include <sinew/springs.h>

static recorded_game game;
static unsigned char snapshot[1 << 16];

static void add_declarations(sinew_animator *animator) {
    const sinew_spring_joint joint = {sizeof joint, "Tail_1", .stiffness = 2, .drag = 0.3F};
    const sinew_spring_chain chain = {sizeof chain, "Tail", .joints = &joint, .joint_count = 1};
    const sinew_expression_bind bind = {sizeof bind, "smile", .value = {1}};
    assert_ok(sinew_animator_set_springs(animator, SINEW_WITH(sinew_springs_desc, .chains = &chain, .chain_count = 1),
                                         &error));
    assert_ok(sinew_animator_add_feet(animator, NULL, &error));
    assert_ok(sinew_animator_add_expression(
        animator, SINEW_WITH(sinew_expression_desc, .name = "lookLeft", .binds = &bind, .bind_count = 1), NULL,
        &error));
    assert_ok(sinew_animator_set_gaze(animator, SINEW_WITH(sinew_gaze_desc, .by_expressions = true), &error));
    assert_ok(
        sinew_animator_add_constraint(animator, SINEW_WITH(sinew_constraint_desc, .node = "Hand_L"), NULL, &error));
}

static sinew_animator *create_fighter(void) {
    sinew_model *model;
    sinew_graph *graph;
    sinew_animator *animator;
    assert_ok(sinew_model_load(SOURCE_DIR "/examples/character.glb", NULL, &model, &error));
    assert_ok(sinew_graph_load(SOURCE_DIR "/tests/support/fighter.graph.json", NULL, NULL, &graph, &error));
    assert_ok(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph, .inertial = true),
                                    &animator, &error));
    sinew_graph_release(graph);
    sinew_model_release(model);
    add_declarations(animator);
    return animator;
}

static void add_chain(sinew_animator *animator) {
    const sinew_joint_limit limits[] = {{sizeof *limits, "Forearm_R", true, {1, 0, 0}, -2, 0.1F, 0},
                                        {sizeof *limits, "UpperArm_R", .min_angle = -1, .max_angle = 1, .swing = 1.3F}};
    const sinew_constraint_desc descs[] = {{sizeof *descs, "arm", SINEW_CONSTRAINT_CHAIN_IK, "Hand_R", .root = "Chest",
                                            .target = {0, 1, 1}, .target_rotation = {0, 1, 0, 1}, .weight = 0.9F,
                                            .softness = 0.1F, .limits = limits, .limit_count = 2, .iterations = 5},
                                           {sizeof *descs, "look", SINEW_CONSTRAINT_LOOK_AT, "Head",
                                            .target_node = "Foot_L", .weight = 1, .release_angle = 2,
                                            .keep_level = true}};
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_animator_add_constraint(animator, &descs[i], NULL, &error));
}

static void cast_on_slope(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    const float slope = *(const float *)user;
    *hit = (sinew_ground_hit){{ray->from[0], slope * ray->from[2], ray->from[2]}, {0, 1, -slope}};
}

static sinew_status steer(sinew_animator *animator, dice *d, sinew_error *error) {
    float v[4];
    for (int k = 0; k < 4; k++)
        v[k] = (float)roll_between(d, -1, 1);
    const float share = fabsf(v[3]);
    const bool often = roll(d, 4);
    const sinew_transform place = {{v[0], 0, v[2]}, {0, v[1], 0, 1}, {1, 1, 1}};
    const sinew_play_options fade = {sizeof fade, share, .inertial = !often, .easing = (sinew_easing)roll(d, 4)};
    const int parameter = roll(d, 4);
    float slope = v[0] / 5;
    switch (roll(d, 20)) {
    case 0:
        return sinew_animator_set_clip_set(animator, roll(d, 2) - 1, &fade, error);
    case 1:
        sinew_animator_set_seed(animator, (uint32_t)(share * 4e9));
        return SINEW_OK;
    case 2:
        return sinew_animator_set_warp(animator, 0, often ? &(sinew_place){{v[0], 0, v[1]}, 4 * v[2]} : NULL,
                                       &(sinew_place){{v[2], 0, v[3]}, v[0]}, error);
    case 3:
        return (often ? sinew_animator_set_world : sinew_animator_teleport)(animator, roll(d, 4) ? &place : NULL,
                                                                            error);
    case 4:
        return sinew_feet_set_weight(animator, often ? 1 : share, share, error);
    case 5:
    case 6:
        return sinew_feet_find_ground(animator, cast_on_slope, &slope, error);
    case 7:
        return sinew_springs_set_weight(animator, often ? 0 : SINEW_ALL_SPRINGS, share, error);
    case 8:
        return sinew_springs_set_wind(animator, v, error);
    case 9:
        return sinew_animator_set_expression(animator, 0, v[0], error);
    case 10:
        return sinew_animator_set_gaze_target(animator, often ? v : NULL, often ? share : 0, error);
    case 11:
        return sinew_constraint_set_target(animator, 0, v, share, error);
    case 12:
        return sinew_constraint_set_rotation(animator, 0, often ? v : NULL, error);
    case 13:
        return often ? sinew_constraint_set_weight(animator, 0, share, error)
                     : sinew_constraint_set_pole(animator, 0, roll(d, 2) ? v : NULL, error);
    case 14:
        return sinew_layer_ease_to_weight(animator, 0, often ? 1 : share, share, fade.easing, error);
    case 15:
        return sinew_layer_transition(animator, 0, roll(d, 7), &fade, error);
    default:
        return sinew_animator_set_parameter(animator, parameter, parameter ? (float)often : 2 * share, error);
    }
}

/* True after a call that poses without an update. */
static bool play_on(sinew_animator *animator, dice *d) {
    const int choice = roll(d, 32);
    sinew_transform locals[64];
    if (choice < 9) {
        assert_ok(
            (choice < 4 ? sinew_animator_update : sinew_animator_advance)(animator, roll_between(d, 0, 0.1), &error));
    } else if (choice < 12) {
        sinew_animator_evaluate(animator);
    } else if (choice == 12) {
        assert_ok(sinew_animator_local_pose(animator, locals, 64, &error));
    } else if (choice == 13) {
        assert_ok(sinew_animator_save(animator, snapshot, sizeof snapshot, &error));
    } else if (choice == 14) {
        game.frame_open &= sinew_animator_restore_state(animator, snapshot, sizeof snapshot, NULL) != SINEW_OK;
    } else {
        assert_ok(steer(animator, d, &error));
    }
    return choice >= 9 && choice <= 12;
}

TEST(a_game_with_every_kind_of_state_replays_the_same) {
    for (int seed = 1; seed <= 20; seed++) {
        dice d = {.seed = (uint64_t)seed};
        sinew_animator *animator = create_fighter();
        for (int calls = 5 * seed; calls--;)
            play_on(animator, &d);
        game_start(&game, animator);
        if (seed % 4 == 0)
            add_chain(animator);
        for (int calls = 300; calls--;)
            assert_true(game_look(&game, play_on(animator, &d)));
        game_replay(&game, seed);
        game_end(&game);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_game_with_every_kind_of_state_replays_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
