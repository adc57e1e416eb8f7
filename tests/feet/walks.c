/* Walks over slopes and stairs, judged by measures of their poses. With an argument it prints them all. */
#include "feet/measure.h"

#include <stdio.h>

#define SECONDS 3

static bool verbose;

/* In legs, as the measures are. */
typedef struct bounds {
    double slide, sink, hover;
    double rates;       /* between 30 and 144 frames a second */
    double stairs_sink; /* at a riser, wherever the steps fall */
    double speed;
} bounds;

static const terrain slopes[] = {
    {.start = 0}, {.start = 1, .gradient = 0.36}, {.start = 1, .gradient = -0.36}, {.bank = 0.3}};

#define assert_at_most(value, limit) assert_near(fmax(value, 0), 0, limit)

static measures walk(subject who, terrain ground, bool jolted, double fps) {
    walker w = start_walker(who, ground);
    w.jolted = jolted;
    const measures got = measure_walk(&w, fps, SECONDS);
    end_walker(&w);
    if (verbose)
        printf("%-14.14s %5.2f %4.2f %4.2f %4.0f fps: slide %.3f (%.3f without), sink %.3f (%.3f), mean %.4f (%.4f), "
               "hover %.3f, speed %.1f, knee %.0f\n",
               who.clip, ground.gradient, ground.bank, ground.tread, fps, got.slide, got.plain_slide, got.sink,
               got.plain_sink, got.mean_sink, got.plain_mean_sink, got.hover, got.speed, got.knee_speed);
    assert_at_most(got.stretch, 1e-4);
    assert_at_most(got.straightened, 0.1);
    return got;
}

static void check_slopes(subject who, const bounds *most) {
    for (int i = 0; i < COUNT(slopes); i++) {
        for (int fps = 30; fps <= 144; fps += 114) {
            const measures got = walk(who, slopes[i], false, fps);
            assert_at_most(got.slide, most->slide);
            assert_at_most(got.sink, most->sink);
            assert_at_most(got.hover, most->hover);
            assert_true(slopes[i].gradient <= 0 || got.plain_sink > 0.1);
        }
        const double apart = compare_rates(who, slopes[i], SECONDS);
        if (verbose)
            printf("%-14.14s 30 and 144 fps are %.3f apart\n", who.clip, apart);
        assert_at_most(apart, most->rates);
    }
}

/* Up and down, with the steps falling anywhere under the stride, and with a host that jumps from tread to tread. */
static void check_stairs(subject who, const bounds *most) {
    for (int i = 0; i < 8; i++) {
        const terrain stairs = {.start = 1 + 0.74 * (i % 4) / 4, .gradient = i < 4 ? 0.3 : -0.3, .tread = 0.74};
        const measures got = walk(who, stairs, i % 2, i % 2 ? 30 : 144);
        assert_at_most(got.sink, most->stairs_sink);
        assert_at_most(got.mean_sink, got.plain_mean_sink / 8);
        /* A jump of any size would show as a speed that grows with the rate of frames. */
        if (i % 4 == 1)
            assert_at_most(walk(who, stairs, true, 1000).speed, most->speed);
    }
}

/* A clip that stays in place is carried along at `haste` times the speed that it was made for. */
static void check(subject who, double haste, bounds most) {
    who.speed = who.root ? 0 : haste * natural_speed(who);
    check_slopes(who, &most);
    check_stairs(who, &most);
}

static const bounds fox_bounds = {
    .slide = 0.01, .sink = 0.03, .hover = 0.02, .rates = 0.05, .stairs_sink = 0.05, .speed = 20};
static const bounds retargeted_bounds = {
    .slide = 0.025, .sink = 0.06, .hover = 0.04, .rates = 0.05, .stairs_sink = 0.13, .speed = 20};
/* These clips slide, scrape and lock their knees on level ground too, and their legs are short. */
static const bounds cartoon_bounds = {
    .slide = 0.1, .sink = 0.12, .hover = 0.08, .rates = 0.12, .stairs_sink = 0.15, .speed = 60};

TEST(on_level_ground_a_good_clip_is_left_nearly_as_it_is) {
    static const char *const clips[] = {"Idle", "WalkForward", "TurnLeft", "Jump"};
    for (int i = 0; i < COUNT(clips); i++) {
        walker w = start_walker((subject){fox(), clips[i], .root = "Root"}, slopes[0]);
        double worst = 0;
        for (int step = 0; step < 120; step++) {
            step_walker(&w, 1.0 / 60);
            for (int node = 0; node < sinew_rig_node_count(sinew_model_rig(fox())); node++)
                worst =
                    fmax(worst, length(minus(in_world(&w, w.fitted, node, ZERO), in_world(&w, w.plain, node, ZERO))));
        }
        if (verbose)
            printf("%-14s changes by %.4f\n", clips[i], worst / w.leg);
        assert_at_most(worst / w.leg, i ? 0.05 : 1e-4);
        end_walker(&w);
    }
}

TEST(the_fox_walks_and_runs) {
    check((subject){fox(), "WalkForward", .root = "Root"}, 1, fox_bounds);
    check((subject){fox(), "RunForward", .root = "Root"}, 1, fox_bounds);
}

TEST(feet_are_held_when_the_host_goes_too_fast_or_too_slowly) {
    for (int i = 0; i < 2; i++) {
        const subject who = {fox(), "Walk", .speed = i ? 0.7 * 1.25 : 0.7 * 0.8};
        const measures got = walk(who, slopes[1], false, 60);
        assert_true(got.plain_slide > 0.1);
        assert_at_most(got.slide, 0.01);
        assert_at_most(walk(who, slopes[1], false, 2000).speed, 10);
    }
}

TEST(the_hare_and_the_bear_walk) {
    check((subject){model_at(SOURCE_DIR "/examples/hare.glb"), "Walk", .lender = fox()}, 1.1, retargeted_bounds);
    check((subject){model_at(SOURCE_DIR "/examples/bear.glb"), "Walk", .lender = fox()}, 1.1, retargeted_bounds);
}

TEST(public_humanoids_walk) {
    check((subject){model_at(SHARED_DIR "/models/KayKit-Knight/Knight.glb"), .clip = "Walking_A"}, 1, cartoon_bounds);
    check((subject){model_at(SHARED_DIR "/models/VALID-Avatar/Black_F_1_Busi.glb"), "Walk", .lender = fox()}, 1.1,
          retargeted_bounds);
}

TEST(public_models_whose_feet_hang_from_the_root_walk) {
    check(
        (subject){model_at(SHARED_DIR "/models/Quaternius-Character/Character.glb"), .clip = "CharacterArmature|Walk"},
        1, cartoon_bounds);
    check((subject){model_at(SHARED_DIR "/models/RobotExpressive/RobotExpressive.glb"), .clip = "Walking"}, 1,
          cartoon_bounds);
}

TEST(a_public_quadruped_walks) {
    const sinew_leg_desc legs[] = {{sizeof *legs, .foot = "b_LeftHand_011"},
                                   {sizeof *legs, .foot = "b_RightHand_08"},
                                   {sizeof *legs, .foot = "b_LeftFoot02_018", .knee = "b_LeftLeg02_016"},
                                   {sizeof *legs, .foot = "b_RightFoot02_022", .knee = "b_RightLeg02_020"}};
    const sinew_feet_desc feet = {sizeof feet, .legs = legs, .leg_count = COUNT(legs)};
    check((subject){model_at(SHARED_DIR "/models/Fox/Fox.glb"), "Walk", .feet = &feet}, 1, cartoon_bounds);
}

int main(int argc, char **argv) {
    (void)argv;
    verbose = argc > 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(on_level_ground_a_good_clip_is_left_nearly_as_it_is),
                                       cmocka_unit_test(the_fox_walks_and_runs),
                                       cmocka_unit_test(feet_are_held_when_the_host_goes_too_fast_or_too_slowly),
                                       cmocka_unit_test(the_hare_and_the_bear_walk),
                                       cmocka_unit_test(public_humanoids_walk),
                                       cmocka_unit_test(public_models_whose_feet_hang_from_the_root_walk),
                                       cmocka_unit_test(a_public_quadruped_walks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
