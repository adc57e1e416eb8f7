#include "features/kit.h"

#define GROUND (SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW)

enum {
    KEYS = 25
};

typedef frame (*motion)(double u);

static frame then(frame first, vec turn) {
    return compose(rotation(turn), first);
}

static frame roll(double u) {
    return then(rotation(V(2 * PI * u, 0, 0)), V(0, 0, 0.035));
}

static frame cartwheel(double u) {
    return then(rotation(V(0.1, 0, 0)), V(0, 0, 2 * PI * u));
}

static frame roll_round_a_corner(double u) {
    return then(roll(u), V(0, PI / 2 * u, 0));
}

static frame flip_with_a_half_twist(double u) {
    return then(rotation(V(0, PI * u, 0)), V(-2 * PI * u, 0, 0));
}

/* Falls forward, and rolls over on the ground. */
static frame fall(double u) {
    return then(rotation(V(PI * fmin(u, 0.5), 0, 0)), V(0, 0, 5 * fmax(u - 0.5, 0)));
}

static frame get_up(double u) {
    return fall(1 - u);
}

static frame crawl(double u) {
    return then(rotation(V(1.5 + 0.2 * sin(2 * PI * u), 0, 0)), V(0, 0, 0.3 * cos(2 * PI * u)));
}

static frame crawl_round(double u) {
    return then(crawl(u), V(0, 2 * u, 0));
}

static frame head_spin(double u) {
    return then(rotation(V(3.1, 0, 0)), V(0, 9 * u, 0));
}

static void make_acrobat(motion move) {
    next_character();
    node("hips", NULL, V(0, 1, 0));
    frame keys[KEYS];
    for (int key = 0; key < KEYS; key++)
        keys[key] = move(key / (KEYS - 1.0));
    clip("Move", 1);
    MOVE("hips", V(0, 1, 0), V(0, 1, 3));
    orient("hips", keys, KEYS);
    clip("Run", 1);
    MOVE("hips", V(0, 1, 0), V(0, 1, 3));
    TURN("hips", ZERO);
    LAYER(1, .name = "Base");
    STATE(1, .name = "Move", .once = true);
    STATE(1, .name = "Run");
    assert_ok(sinew_graph_set_root_motion(builder(), "hips", GROUND, &error));
}

static frame in_world(const journey *way, const sinew_animator *animator) {
    return compose(frame_of(way->position, V(0, way->heading, 0), ONES), posed(animator, "hips"));
}

FEATURE(heading_holds_through_rolls_flips_and_falls_and_real_turns_count) {
    static const struct {
        motion move;
        double turn, stray;
    } cases[] = {{roll, 0, 0.06},       {cartwheel, 0, 0.1}, {roll_round_a_corner, PI / 2, 0.06},
                 {fall, 0, 1e-3},       {get_up, 0, 1e-3},   {crawl, 0, 0.1},
                 {crawl_round, 2, 0.1}, {head_spin, 9, 1e-3}};
    for (int i = 0; i < COUNT(cases); i++) {
        make_acrobat(cases[i].move);
        sinew_animator *a = start();
        float first;
        assert_ok(
            sinew_clip_root_motion(clip_of(a, "Move"), node_index("hips"), GROUND, 0, NULL, NULL, &first, &error));
        journey way = {ZERO, first};
        for (int step = 1; step <= 2 * (KEYS - 1); step++) {
            const double u = step / (2.0 * (KEYS - 1));
            update(a, 0.5 / (KEYS - 1));
            follow(&way, a);
            assert_near(way.heading - first, cases[i].turn * u, cases[i].stray);
            /* The host and the pose together replay the clip. */
            assert_vec(in_world(&way, a).origin, V(0, 1, 3 * u), 1e-4);
            if (step % 2 == 0)
                assert_axes(in_world(&way, a), cases[i].move(u));
        }
        assert_near(way.heading - first, cases[i].turn, 1e-4);
    }
}

FEATURE(a_flip_that_lands_facing_backwards_has_turned) {
    make_acrobat(flip_with_a_half_twist);
    sinew_animator *a = start();
    journey way = {ZERO, 0};
    update(a, 1);
    follow(&way, a);
    assert_near(fabs(way.heading), PI, 1e-4);
    assert_axes(posed(a, "hips"), rotation(ZERO));
}

FEATURE(a_roll_can_be_left_at_any_moment_without_a_spin) {
    make_acrobat(roll);
    for (int way = 0; way < 18; way++) {
        sinew_animator *a = start_with((sinew_animator_options){.inertial = true});
        journey moved = {ZERO, 0};
        for (int step = 0; step < 150; step++) {
            if (step == 10 + way / 2 * 10)
                go(a, 0, "Run", 0.3, way & 1);
            const frame before = posed(a, "hips");
            update(a, 0.01);
            follow(&moved, a);
            assert_near(moved.heading, 0, 0.08);
            /* A roll about X leaves that axis where it is. */
            assert_vec(posed(a, "hips").x, V(1, 0, 0), 0.15);
            assert_near(axes_error(posed(a, "hips"), before), 0, 0.7);
        }
        assert_vec(moved.position, V(0, 0, 4.5), 0.25);
    }
}

int heading_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heading_holds_through_rolls_flips_and_falls_and_real_turns_count),
        cmocka_unit_test(a_flip_that_lands_facing_backwards_has_turned),
        cmocka_unit_test(a_roll_can_be_left_at_any_moment_without_a_spin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
