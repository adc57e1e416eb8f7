#include "features/kit.h"

static void make_stack(void) {
    static const char *const names[] = {"One", "Two", "Three"};
    node("body", NULL, ZERO);
    node("other", NULL, ZERO);
    for (int i = 0; i < 3; i++) {
        clip(names[i], 1);
        MOVE("body", V(i + 1, 0, 0), V(i + 1, 1, 0));
        event("tick", 0.1);
        playing(names[i]);
    }
}

FEATURE(a_removed_layer_leaves_the_others_playing) {
    make_stack();
    sinew_animator *a = start();
    const sinew_mask *mask = subtree("body");
    assert_ok(sinew_layer_set_mask(a, 2, mask, &error));
    assert_ok(sinew_layer_set_weight(a, 2, 0.5F, &error));
    update(a, 0.25);
    assert_ok(sinew_animator_remove_layer(a, 1, &error));
    assert_int_equal(sinew_animator_event_count(a), 3);
    for (int i = 0; i < 3; i++)
        assert_int_equal(sinew_animator_event(a, i)->layer, i == 1 ? -1 : i / 2);
    assert_string_equal(sinew_animator_event(a, 1)->state, "Two");
    update(a, 0.25);
    assert_vec(place(a, "body"), V(2, 0.5, 0), 1e-6);
    assert_ptr_equal(sinew_layer_mask(a, 1), mask);
    assert_int_equal(sinew_animator_find_layer(a, "Two", NULL), -1);
    assert_ok(sinew_animator_remove_layer(a, 0, &error));
    assert_fails(sinew_animator_remove_layer(a, 0, &error), SINEW_ERROR_ARGUMENT, "\"Three\" is the only one");
    assert_fails(sinew_animator_remove_layer(a, 1, &error), SINEW_ERROR_ARGUMENT, "layer");
}

FEATURE(a_moved_layer_blends_in_its_new_place) {
    make_stack();
    sinew_animator *a = start();
    update(a, 0.5);
    assert_ok(sinew_animator_move_layer(a, 0, 2, &error));
    update(a, 0);
    assert_vec(place(a, "body"), V(1, 0.5, 0), 1e-6);
    assert_ok(sinew_animator_move_layer(a, 2, 1, &error));
    assert_string_equal(sinew_layer_name(a, 0), "Two");
    assert_string_equal(sinew_layer_name(a, 2), "Three");
}

/* A clip that holds "body" at `x`. */
static sinew_clip *held_clip(const sinew_rig *on, const char *name, const char *alias, float x) {
    const sinew_curve_desc *held =
        SINEW_WITH(sinew_curve_desc, .name = "body", .key_count = 2, .times = (float[]){0, 1},
                   .values = (float[]){x, 0, 0, x, 0, 0}, .value_count = 6);
    sinew_clip *made = NULL;
    assert_ok(sinew_clip_create(
        on, SINEW_WITH(sinew_clip_desc, .name = name, .alias = alias, .curves = held, .curve_count = 1), &made,
        &error));
    return made;
}

static void put_clip(sinew_animator *animator, const char *name, const char *alias, float x) {
    sinew_clip *made = held_clip(rig(), name, alias, x);
    assert_ok(sinew_animator_set_clip(animator, made, &error));
    sinew_clip_release(made);
}

static double x_of(sinew_animator *animator, const char *clip_name) {
    play(animator, clip_name, SINEW_PLAYBACK_NONE);
    update(animator, 0);
    return place(animator, "body").x;
}

FEATURE(clips_of_one_name_are_told_apart_by_their_aliases) {
    node("body", NULL, ZERO);
    sinew_animator *a = start();
    put_clip(a, "mixamo.com", "walk", 1);
    put_clip(a, "mixamo.com", "run", 2);
    put_clip(a, "mixamo.com", "walk", 3);
    assert_int_equal(sinew_animator_clip_count(a), 2);
    assert_vec(V(x_of(a, "walk"), x_of(a, "run"), x_of(a, "mixamo.com")), V(3, 2, 3), 0);
    put_clip(a, "walk", NULL, 4);
    assert_near(x_of(a, "walk"), 4, 0);
    sinew_error error;
    assert_int_equal(sinew_animator_find_clip(a, "rum", &error), -1);
    assert_non_null(strstr(error.message, "\"run\""));
}

static void count_namesakes(void *user, const sinew_problem *problem) {
    *(int *)user += strstr(problem->message, "two clips are named \"Take\"") != NULL;
}

FEATURE(two_clips_of_one_name_are_reported) {
    node("body", NULL, ZERO);
    clip("Take", 1);
    clip("Take", 2);
    clip("Other", 2);
    int warnings = 0;
    start_with((sinew_animator_options){.reporter = {count_namesakes, &warnings}});
    assert_int_equal(warnings, 1);
}

FEATURE(setting_a_clip_leaves_clones_and_unread_events_alone) {
    make_stack();
    sinew_animator *a = start();
    sinew_animator *copy = NULL;
    assert_ok(sinew_animator_clone(a, &copy, &error));
    put_clip(a, "Three", NULL, 7);
    put_clip(a, "Four", NULL, 8);
    update(copy, 0);
    assert_near(place(copy, "body").x, 3, 0);
    assert_int_equal(sinew_animator_clip_count(copy), 3);
    sinew_animator_destroy(copy);
    update(a, 0.2);
    assert_near(place(a, "body").x, 7, 0);
    put_clip(a, "One", NULL, 9);
    put_clip(a, "Two", NULL, 9);
    assert_int_equal(sinew_clip_event_count(sinew_animator_event(a, 0)->clip), 1);
    assert_int_equal(sinew_clip_event_count(sinew_animator_event(a, 1)->clip), 1);
}

static sinew_animator *animator_of(bool still, bool rebound, bool roundabout) {
    sinew_rig *rigs[2];
    for (int i = 0; i < 2; i++) {
        const sinew_node_desc nodes[] = {*SINEW_WITH(sinew_node_desc, .name = "body", .parent = -1, .still = still ^ i),
                                         *SINEW_WITH(sinew_node_desc, .name = "other", .parent = -1)};
        assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = 2), &rigs[i], &error));
    }
    sinew_model *model = NULL;
    sinew_animator *made = NULL;
    assert_ok(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rigs[0]), &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &made, &error));
    for (int x = !roundabout; x < 2; x++) {
        sinew_clip *held = held_clip(rigs[rebound], "Held", NULL, (float)x);
        assert_ok(sinew_animator_set_clip(made, held, &error));
        sinew_clip_release(held);
    }
    sinew_model_release(model);
    sinew_rig_release(rigs[0]);
    sinew_rig_release(rigs[1]);
    return made;
}

TEST(a_snapshot_fits_however_the_definition_was_packed) {
    unsigned char saved[1024];
    sinew_animator *first = animator_of(false, false, false);
    play(first, "Held", SINEW_PLAYBACK_LOOP_FORWARD);
    assert_ok(sinew_animator_save(first, saved, sizeof saved, &error));
    sinew_animator_destroy(first);
    for (int way = 1; way < 8; way++) {
        sinew_animator *other = animator_of(way & 1, way & 2, way & 4);
        assert_ok(sinew_animator_restore(other, saved, sizeof saved, &error));
        assert_near(place(other, "body").x, 1, 0);
        sinew_animator_destroy(other);
    }
}

int edit_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_removed_layer_leaves_the_others_playing),
        cmocka_unit_test(a_moved_layer_blends_in_its_new_place),
        cmocka_unit_test(clips_of_one_name_are_told_apart_by_their_aliases),
        cmocka_unit_test(two_clips_of_one_name_are_reported),
        cmocka_unit_test(setting_a_clip_leaves_clones_and_unread_events_alone),
        cmocka_unit_test(a_snapshot_fits_however_the_definition_was_packed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
