/* Sync markers. Each gait lands its feet at other phases, and the place of "clock" gives away the clip's phase. */
#include "features/kit.h"

typedef struct gait {
    const char *name;
    double seconds, left, right; /* the last two as phases */
} gait;

static const gait gaits[] = {{"Walk", 1, 0.1, 0.7}, {"Run", 0.5, 0.8, 0.2}};
static const char *const feet[] = {"left", "right"};

#define MARKED .markers = feet, .marker_count = 2

static void make_walker(void) {
    node("clock", NULL, ZERO);
    for (int i = 0; i < COUNT(gaits); i++) {
        clip(gaits[i].name, gaits[i].seconds);
        MOVE("clock", ZERO, V(1, 0, 0));
        event("left", gaits[i].left * gaits[i].seconds);
        event("right", gaits[i].right * gaits[i].seconds);
    }
    ADD(parameter, .name = "pace", .value = 0.5);
    LAYER(1, .name = "Base");
}

static sinew_animator *start_tree(double speed) {
    make_walker();
    STATE(speed, .name = "Move", .tree = SINEW_TREE_1D, .parameter_x = "pace", MARKED);
    CHILD(1, .name = "Walk");
    CHILD(1, .name = "Run", .point = {1});
    return start();
}

/* The share of a gait's loop from the left foot to the right. */
static double first_step(const gait *g) {
    return fmod(g->right - g->left + 1, 1);
}

/* Whether both clips are playing, each this many footfalls past a left one. */
static bool both_at(const sinew_animator *animator, double steps) {
    sinew_playing clips[3];
    bool agree = sinew_layer_playing_clips(animator, 0, clips, 3) == 2;
    steps -= 2 * floor(steps / 2);
    for (int i = 0; agree && i < 2; i++) {
        const gait *g = &gaits[clips[i].clip];
        const double phase = steps < 1 ? g->left + steps * first_step(g) : g->right + (steps - 1) * (1 - first_step(g));
        agree = fabs(remainder(clips[i].time / g->seconds - phase, 1)) < 1e-5;
    }
    return agree;
}

/* Footfalls passed after `seconds` more, when each step lasts the weighted mean of its lengths. */
static double step_on(double steps, double seconds, double pace) {
    for (;;) {
        double lasts = 0;
        for (int i = 0; i < 2; i++)
            lasts += (i ? pace : 1 - pace) * gaits[i].seconds *
                     ((int)steps % 2 ? 1 - first_step(&gaits[i]) : first_step(&gaits[i]));
        const double left = (floor(steps) + 1 - steps) * lasts;
        if (seconds < left)
            return steps + seconds / lasts;
        seconds -= left;
        steps = floor(steps) + 1;
    }
}

/* Counts the update's footfalls, which must alternate. */
static void count_feet(const sinew_animator *animator, int *count) {
    for (int i = 0; i < sinew_animator_event_count(animator); i++)
        if (sinew_animator_event(animator, i)->type == SINEW_EVENT_CLIP)
            assert_string_equal(sinew_animator_event(animator, i)->data->name, feet[(*count)++ % 2]);
}

FEATURE(a_trees_clips_land_together) {
    sinew_animator *a = start_tree(1);
    assert_true(both_at(a, 0));
    assert_near(sinew_layer_duration(a, 0), 0.75, 1e-9);
    update(a, 0.2);
    assert_true(both_at(a, 0.5));
    update(a, 0.3);
    assert_near(place(a, "clock").x, (0.7 + 0.4 / 3.5 + 0.2 + 0.6 / 3.5) / 2, 1e-5);
    assert_true(both_at(a, 1 + 0.1 / 0.35));
    assert_string_equal(first_event(a, SINEW_EVENT_CLIP)->data->name, "right");
    assert_near(first_event(a, SINEW_EVENT_CLIP)->time, 0.2, 1e-6);
}

FEATURE(they_keep_step_and_each_foot_fires_once_as_the_weights_change) {
    sinew_animator *a = start_tree(1);
    uint64_t seed = 6;
    double steps = 0;
    int footfalls = 0;
    for (int i = 0; i < 2000; i++) {
        const double pace = (1 + random_below(&seed, 63)) / 64.0;
        const double dt = random_between(&seed, 0, i % 50 ? 0.1 : 3);
        set(a, "pace", pace);
        update(a, dt);
        steps = step_on(steps, dt, pace);
        count_feet(a, &footfalls);
        assert_true(both_at(a, steps));
        assert_int_equal(footfalls, (int)ceil(steps));
    }
}

FEATURE(a_foot_on_an_updates_edge_fires_once) {
    sinew_animator *a = start_tree(1);
    int footfalls = 0;
    for (int i = 0; i < 200; i++) {
        set(a, "pace", i / 3 % 2);
        const gait *g = &gaits[i / 3 % 2];
        update(a, g->seconds * (i % 2 ? 1 - first_step(g) : first_step(g)));
        count_feet(a, &footfalls);
        assert_int_equal(footfalls, i + 1);
    }
}

FEATURE(they_line_up_backwards_too) {
    sinew_animator *a = start_tree(-1);
    assert_true(both_at(a, 0));
    update(a, 0.175);
    assert_true(both_at(a, -0.5));
    update(a, 0.275);
    assert_true(both_at(a, -1.25));
}

static sinew_animator *start_states(void) {
    make_walker();
    STATE(1, .name = "Walk", MARKED);
    STATE(1, .name = "Run", MARKED);
    STATE(1, .name = "Plain", .clip = "Run");
    return start();
}

FEATURE(a_transition_takes_up_the_step_and_sets_the_pace) {
    sinew_animator *a = start_states();
    update(a, 0.9);
    go(a, 0, "Run", 2, false);
    for (int i = 1; i < 10; i++) {
        update(a, 0.11);
        assert_true(both_at(a, step_on(1.75, 0.11 * i, 1)));
    }
}

FEATURE(a_cut_keeps_the_step_unless_it_has_an_offset_or_no_markers) {
    sinew_animator *a = start_states();
    update(a, 0.15);
    go(a, 0, "Run", 0, false);
    update(a, 0);
    assert_near(place(a, "clock").x, 0.8 + 0.25 * 0.4, 1e-5);
    assert_ok(sinew_layer_transition(a, 0, 0, SINEW_WITH(sinew_play_options, .offset = 0.5), &error));
    update(a, 0);
    assert_near(place(a, "clock").x, 0.1 + 0.5, 1e-5);
    go(a, 0, "Plain", 0, false);
    update(a, 0);
    assert_near(place(a, "clock").x, 0, 1e-5);
}

FEATURE(root_motion_follows_each_clips_own_phase) {
    sinew_animator *a = start_tree(1);
    assert_ok(sinew_animator_set_root_motion(a, "clock", SINEW_ROOT_X, &error));
    update(a, 3 * 0.75 + 0.4 + 0.175);
    float move[3];
    sinew_animator_root_delta(a, move, NULL);
    assert_near(move[0], 3 + (0.8 + 0.7) / 2, 1e-5);
}

FEATURE(an_inertial_transition_leaves_a_follower_at_its_leaders_pace) {
    make_walker();
    STATE(1, .name = "Walk", MARKED);
    STATE(1, .name = "Run", MARKED);
    STATE(1, .name = "Stop", .empty = true);
    sinew_animator *a = start_with((sinew_animator_options){.inertial = true});
    go(a, 0, "Run", 1000, false);
    update(a, 0.05);
    const double before = place(a, "clock").x;
    go(a, 0, "Stop", 10, true);
    update(a, 0.01);
    /* Walk's first step in the time of Run's. The velocity is spent within a second. */
    assert_near((place(a, "clock").x - before) / 0.01, 0.6 / 0.2 * 0.99 * 0.99, 0.002);
}

FEATURE(a_state_whose_clip_lacks_a_marker_keeps_plain_time) {
    make_walker();
    STATE(1, .name = "Walk", .markers = (const char *const[]){"left", "tail"}, .marker_count = 2);
    sinew_animator *a = start();
    update(a, 0.25);
    assert_near(place(a, "clock").x, 0.25, 1e-6);
}

int marker_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trees_clips_land_together),
        cmocka_unit_test(they_keep_step_and_each_foot_fires_once_as_the_weights_change),
        cmocka_unit_test(a_foot_on_an_updates_edge_fires_once),
        cmocka_unit_test(they_line_up_backwards_too),
        cmocka_unit_test(a_transition_takes_up_the_step_and_sets_the_pace),
        cmocka_unit_test(a_cut_keeps_the_step_unless_it_has_an_offset_or_no_markers),
        cmocka_unit_test(root_motion_follows_each_clips_own_phase),
        cmocka_unit_test(an_inertial_transition_leaves_a_follower_at_its_leaders_pace),
        cmocka_unit_test(a_state_whose_clip_lacks_a_marker_keeps_plain_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
