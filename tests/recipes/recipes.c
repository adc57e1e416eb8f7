/* Runs the code of docs/recipes.md on its graphs, and checks what the page says of each. */
#include "support/test.h"

#include <sinew/io.h>

#include <recipes.inc>

#define RECIPE(name) RECIPES_DIR "/" name ".json"
#define FOX SOURCE_DIR "/examples/character.glb"
#define STEP (1.0 / 60)

static sinew_error failure;

static sinew_animator *open_recipe(const char *model_path, const char *graph_path) {
    sinew_model *model;
    sinew_graph *graph;
    sinew_animator *hero;
    assert_ok(sinew_model_load(model_path, NULL, &model, &error));
    assert_ok(sinew_graph_load(graph_path, NULL, NULL, &graph, &error));
    assert_ok(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &hero, &error));
    assert_ok(sinew_animator_update(hero, 0, &error));
    sinew_graph_release(graph);
    sinew_model_release(model);
    failure = (sinew_error){0};
    return hero;
}

static void close_recipe(sinew_animator *hero) {
    sinew_animator_destroy(hero);
    assert_string_equal(failure.message, "");
}

static void play(sinew_animator *hero, double seconds) {
    assert_ok(sinew_animator_update(hero, seconds, &error));
}

static const char *heaviest_clip(const sinew_animator *hero) {
    sinew_playing clips[4];
    const int count = sinew_layer_playing_clips(hero, 0, clips, 4);
    int best = 0;
    for (int i = 1; i < count; i++)
        best = clips[i].weight > clips[best].weight ? i : best;
    return sinew_clip_name(sinew_animator_clip(hero, clips[best].clip));
}

/* One of the three coordinates of a node, in model space. */
static float coordinate(const sinew_animator *hero, const char *node, int axis) {
    const sinew_pose *pose = sinew_animator_pose(hero);
    float matrix[12];
    assert_ok(
        sinew_pose_matrix(pose, sinew_rig_find_node(pose->rig, node, NULL), SINEW_LAYOUT_ROWS_3X4, matrix, &error));
    return matrix[4 * axis + 3];
}

static float face_weight(const sinew_animator *hero, const char *target) {
    const sinew_pose *pose = sinew_animator_pose(hero);
    const int face = sinew_rig_find_node(pose->rig, "Face", NULL);
    return sinew_pose_weights(pose, face)[sinew_rig_find_target(pose->rig, face, target, NULL)];
}

TEST(locomotion_gathers_speed) {
    sinew_animator *hero = open_recipe(FOX, RECIPE("Locomotion"));
    assert_near(walk(hero, 2, 0.125, &failure), 1.75, 1e-6);
    assert_near(walk(hero, 2, 0.125, &failure), 2, 1e-6);
    assert_string_equal(heaviest_clip(hero), "Run");
    close_recipe(hero);
}

TEST(the_upper_body_attacks_while_the_legs_run) {
    sinew_animator *hero = open_recipe(FOX, RECIPE("An_upper_body_attack"));
    sinew_animator *runner = open_recipe(FOX, RECIPE("An_upper_body_attack"));
    attack(hero, &failure);
    for (int i = 0; i < 3; i++) {
        play(hero, 0.3);
        play(runner, 0.3);
        assert_near(coordinate(hero, "Foot_L", 2), coordinate(runner, "Foot_L", 2), 1e-6);
        assert_int_equal(fabsf(coordinate(hero, "Hand_L", 0) - coordinate(runner, "Hand_L", 0)) > 0.01F, i < 2);
    }
    close_recipe(hero);
    close_recipe(runner);
}

/* The most damage that the blade has in a combo whose second press comes in this frame. */
static double best_damage(int second_press) {
    sinew_animator *hero = open_recipe(FOX, RECIPE("A_combo"));
    double damage = 0;
    double best = 0;
    for (int frame = 0; frame < 90; frame++) {
        if (frame == 0 || frame == second_press)
            attack(hero, &failure);
        play(hero, STEP);
        arm_blade(hero, &damage);
        best = fmax(best, damage);
    }
    assert_near(damage, 0, 0);
    assert_string_equal(sinew_layer_state(hero, 0), "Sword_Guard");
    close_recipe(hero);
    return best;
}

TEST(the_combo_needs_a_press_in_time) {
    assert_near(best_damage(8), 10, 0);
    assert_near(best_damage(12), 15, 0);
    assert_near(best_damage(34), 15, 0);
    assert_near(best_damage(36), 10, 0);
}

TEST(hits_stun_at_once_with_either_flinch) {
    sinew_animator *hero = open_recipe(FOX, RECIPE("A_hit_reaction"));
    int reels = 0;
    for (int hit = 0; hit < 20; hit++) {
        assert_true(can_act(hero));
        assert_ok(sinew_animator_set_trigger(hero, sinew_animator_find_parameter(hero, "hurt", &error), false, &error));
        play(hero, 0.1);
        assert_false(can_act(hero));
        reels += strcmp(heaviest_clip(hero), "Reel") == 0;
        play(hero, 0.45);
        assert_true(sinew_layer_fade_progress(hero, 0) < 1);
    }
    assert_in_range(reels, 3, 17);
    close_recipe(hero);
}

TEST(the_face_talks_and_falls_silent) {
    sinew_animator *hero = open_recipe(FOX, RECIPE("A_talking_face"));
    speak(hero, true, 0.8, 0.3, &failure);
    play(hero, 0.2);
    assert_near(face_weight(hero, "aa"), 0.8, 1e-6);
    assert_near(face_weight(hero, "oo"), 0.3, 1e-6);
    speak(hero, false, 0.8, 0.3, &failure);
    play(hero, 0.1);
    assert_near(face_weight(hero, "aa"), 0.1, 1e-6);
    close_recipe(hero);
}

TEST(the_ragdoll_gets_up_from_where_it_lies) {
    sinew_animator *hero = open_recipe(SOURCE_DIR "/examples/hare.glb", RECIPE("A_ragdoll_s_get_up"));
    const int hips = sinew_rig_find_node(sinew_animator_pose(hero)->rig, "mixamorig:Hips", NULL);
    const sinew_transform lying = {{0, 0.3F, 0}, {-0.70710678F, 0, 0, 0.70710678F}, {0.01F, 0.01F, 0.01F}};
    for (int frame = 0; frame < 4; frame++) {
        follow_ragdoll(hero, &lying, &hips, 1, frame == 3, &failure);
        play(hero, STEP);
        assert_near(coordinate(hero, "mixamorig:Hips", 1), 0.3, 0.01);
    }
    assert_string_equal(sinew_layer_state(hero, 0), "GetUp");
    play(hero, 5);
    assert_true(coordinate(hero, "mixamorig:Hips", 1) > 0.7F);
    close_recipe(hero);
}

TEST(the_swap_keeps_its_step) {
    sinew_animator *hero = open_recipe(FOX, RECIPE("A_weapon_swap"));
    walk(hero, 2, 0.1, &failure);
    equip(hero, "spear", &failure);
    play(hero, 0.3);
    assert_string_equal(heaviest_clip(hero), "Spear_Run");
    assert_near(sinew_layer_progress(hero, 0), 0.75, 1e-6);
    equip(hero, NULL, &failure);
    play(hero, 0.3);
    assert_string_equal(heaviest_clip(hero), "Sword_Run");
    close_recipe(hero);
}

static void travel(sinew_animator *hero, double seconds, sinew_place *place) {
    float move[3];
    play(hero, seconds);
    sinew_animator_root_delta(hero, move, NULL);
    for (int i = 0; i < 3; i++)
        place->position[i] += move[i];
}

TEST(the_vault_meets_the_wall_and_the_ground) {
    sinew_animator *hero = open_recipe(FOX, RECIPE("A_vault"));
    const sinew_place targets[] = {{{3.1F, 0.25F, 5.9F}, 0}, {{3, -0.2F, 6.8F}, 0}};
    sinew_place place = {{3, 0, 5}, 0};
    vault(hero, place, targets[0], targets[1], &failure);
    for (int target = 0; target < 2; target++) {
        for (int i = 0; i < 11; i++)
            travel(hero, 0.03, &place);
        for (int i = 0; i < 3; i++)
            assert_near(place.position[i], targets[target].position[i], 1e-4);
    }
    close_recipe(hero);
}

TEST(a_late_press_rolls_back) {
    enum {
        FRAMES = 8
    };
    static unsigned char buffers[FRAMES][4096];
    void *saved[FRAMES];
    const bool pressed[FRAMES] = {false, true};
    sinew_animator *hero = open_recipe(FOX, RECIPE("A_combo"));
    sinew_animator *prompt = open_recipe(FOX, RECIPE("A_combo"));
    for (int i = 0; i < FRAMES; i++) {
        saved[i] = buffers[i];
        assert_ok(sinew_animator_save(hero, saved[i], sizeof *buffers, &error));
        if (pressed[i])
            attack(prompt, &failure);
        play(hero, STEP);
        play(prompt, STEP);
    }
    replay(hero, saved, pressed, FRAMES, &failure);
    assert_string_equal(sinew_layer_state(hero, 0), "Slash");
    assert_near(coordinate(hero, "Hand_L", 2), coordinate(prompt, "Hand_L", 2), 0);
    close_recipe(hero);
    close_recipe(prompt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locomotion_gathers_speed),        cmocka_unit_test(the_upper_body_attacks_while_the_legs_run),
        cmocka_unit_test(the_combo_needs_a_press_in_time), cmocka_unit_test(hits_stun_at_once_with_either_flinch),
        cmocka_unit_test(the_face_talks_and_falls_silent), cmocka_unit_test(the_ragdoll_gets_up_from_where_it_lies),
        cmocka_unit_test(the_swap_keeps_its_step),         cmocka_unit_test(the_vault_meets_the_wall_and_the_ground),
        cmocka_unit_test(a_late_press_rolls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
