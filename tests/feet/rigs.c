/* Standing feet on rigs made for the purpose, where the answer is known, on every SIMD path. */
#include "features/kit.h"

#define ANKLE 0.1

/* Level at `step` for x > 0 and at 0 elsewhere, and tilted by a gradient besides. */
typedef struct land {
    double step;
    vec gradient;
} land;

static double height_of(const land *ground, double x, double z) {
    return (x > 0 ? ground->step : 0) + ground->gradient.x * x + ground->gradient.z * z;
}

static vec normal_of(const land *ground) {
    return unit(V(-ground->gradient.x, 1, -ground->gradient.z));
}

static void cast(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    store(hit->point, V(ray->from[0], height_of(user, ray->from[0], ray->from[2]), ray->from[2]));
    store(hit->normal, normal_of(user));
}

static const char *const names[SINEW_MAX_LEGS][5] = {
#define LEG(n) \
    { "Hip" #n, "Twist" #n, "Knee" #n, "Calf" #n, "Foot" #n }
    LEG(0), LEG(1), LEG(2), LEG(3), LEG(4), LEG(5), LEG(6), LEG(7)};

typedef struct shape {
    int leg_count;
    vec turn, scale;         /* of the armature; the nodes below it undo both */
    double bend;             /* how far the knees are ahead */
    bool twists;             /* the first leg has joints along its bones */
    const char *foot_parent; /* of the last leg; NULL for its knee */
} shape;

static vec below(const shape *form, vec offset) {
    const vec a = turned(offset, along(ZERO, form->turn, -1));
    return V(a.x / form->scale.x, a.y / form->scale.y, a.z / form->scale.z);
}

static vec hip_of(const shape *form, int leg) {
    const int pair = leg / 2;
    const int last_pair = (form->leg_count - 1) / 2;
    return V(leg % 2 ? -0.15 : 0.15, 1, 0.8 * (pair - 0.5 * last_pair));
}

static sinew_animator *build(shape form) {
    next_character();
    sinew_leg_desc legs[SINEW_MAX_LEGS];
    node_with("Armature", NULL, ZERO, form.turn, form.scale);
    node("Body", "Armature", below(&form, V(0, 1.1, 0)));
    static const char *const breath[] = {"Breath"};
    targets(breath, 1);
    for (int i = 0; i < form.leg_count; i++) {
        const char *const *own = names[i];
        const bool twists = form.twists && i == 0;
        const vec thigh = V(0, -0.45, form.bend);
        const vec shin = V(0, -0.45, -form.bend);
        node(own[0], "Body", below(&form, minus(hip_of(&form, i), V(0, 1.1, 0))));
        if (twists)
            node(own[1], own[0], below(&form, along(ZERO, thigh, 0.5)));
        node(own[2], own[twists], below(&form, along(ZERO, thigh, twists ? 0.5 : 1)));
        if (twists)
            node(own[3], own[2], below(&form, along(ZERO, shin, 0.5)));
        if (form.foot_parent && i == form.leg_count - 1)
            node(own[4], form.foot_parent,
                 below(&form, minus(hip_of(&form, i), V(0, strcmp(form.foot_parent, "Body") ? 0.9 : 2, 0))));
        else
            node(own[4], own[2 + twists], below(&form, along(ZERO, shin, twists ? 0.5 : 1)));
        legs[i] = (sinew_leg_desc){sizeof *legs, .foot = own[4], .knee = own[2], .hip = own[0]};
    }
    sinew_animator *animator = start();
    assert_ok(sinew_animator_add_feet(animator, SINEW_WITH(sinew_feet_desc, .legs = legs, .leg_count = form.leg_count),
                                      &error));
    return animator;
}

static void settle(sinew_animator *animator, land ground) {
    for (int i = 0; i < 40; i++) {
        assert_ok(sinew_feet_find_ground(animator, cast, &ground, &error));
        update(animator, 0.05);
    }
}

/* Each sole lies on the ground, tilted with it, and the bones are as long as they were. */
static void check_stance(const sinew_animator *animator, const shape *form, land ground) {
    const sinew_pose *rest = sinew_rig_rest_pose(rig());
    const vec normal = normal_of(&ground);
    const vec tilt = along(ZERO, unit(cross(V(0, 1, 0), normal)), angle_between(V(0, 1, 0), normal));
    for (int i = 0; i < form->leg_count; i++) {
        const frame foot = posed(animator, names[i][4]);
        const vec sole = along(foot.origin, normal, -ANKLE);
        assert_near(sole.y, height_of(&ground, sole.x, sole.z), 1e-4);
        assert_near(angle_between(foot.x, turned(frame_in(rest, names[i][4]).x, tilt)), 0, 1e-3);
        assert_near(angle_between(foot.y, turned(frame_in(rest, names[i][4]).y, tilt)), 0, 1e-3);
        const vec knee = place(animator, names[i][2]);
        const vec hip = place(animator, names[i][0]);
        assert_near(length(minus(knee, hip)), hypot(0.45, form->bend), 1e-4);
        /* The end of the shin, which a foot that is parented elsewhere must keep to. */
        assert_vec(point_in(posed(animator, names[i][2]), below(form, V(0, -0.45, -form->bend))), foot.origin, 1e-4);
        assert_true(copysign(1, form->bend) * cross(minus(knee, hip), minus(foot.origin, knee)).x > -1e-4);
    }
}

static const land lands[] = {{0.3, {0, 0, 0}}, {-0.2, {0, 0, 0}}, {0, {0.2, 0, 0.4}}, {0.1, {-0.3, 0, -0.3}}};

static void check_everywhere(shape form) {
    sinew_animator *animator = build(form);
    for (int i = 0; i < COUNT(lands); i++) {
        settle(animator, lands[i]);
        check_stance(animator, &form, lands[i]);
    }
}

FEATURE(any_number_of_legs_stand_on_steps_and_slopes) {
    for (int count = 1; count <= SINEW_MAX_LEGS; count++)
        check_everywhere((shape){count, ZERO, ONES, .bend = 0.1});
}

FEATURE(twist_joints_and_feet_that_are_parented_elsewhere_follow) {
    for (int count = 2; count <= 4; count += 2) {
        check_everywhere((shape){count, ZERO, ONES, .bend = 0.1, .twists = true});
        check_everywhere((shape){count, ZERO, ONES, .bend = 0.1, .twists = true, .foot_parent = "Armature"});
        check_everywhere((shape){count, ZERO, ONES, .bend = 0.1, .foot_parent = "Body"});
    }
}

FEATURE(an_armature_may_be_turned_scaled_and_mirrored) {
    const vec scales[] = {{0.01, 0.01, 0.01}, {-2, 2, 2}, {1, -1, 1}, {-1, 1, -1}, {-3, -3, -3}};
    for (int i = 0; i < COUNT(scales); i++)
        check_everywhere((shape){2 + 2 * (i % 2), V(-PI / 2, 0.3, 0), scales[i], .bend = 0.1});
}

FEATURE(a_straight_knee_bends_forwards_and_a_birds_backwards) {
    check_everywhere((shape){2, ZERO, ONES, .bend = 0});
    check_everywhere((shape){2, ZERO, ONES, .bend = -0.1});
}

FEATURE(a_long_body_is_pitched_to_the_slope_and_a_biped_is_not) {
    for (int count = 2; count <= 4; count += 2) {
        sinew_animator *animator = build((shape){count, ZERO, ONES, .bend = 0.1});
        settle(animator, (land){0, {0, 0, 0.3}});
        const vec along_body = posed(animator, "Body").z;
        assert_near(along_body.y / along_body.z, count == 4 ? 0.3 : 0, 1e-3);
    }
}

FEATURE(a_leg_that_cannot_reach_stops_short_of_straight) {
    sinew_animator *animator = build((shape){2, ZERO, ONES, .bend = 0.2});
    settle(animator, (land){-1.1, {0, 0, 0}});
    const vec knee = place(animator, "Knee0");
    const double bend = angle_between(minus(knee, place(animator, "Hip0")), minus(place(animator, "Foot0"), knee));
    assert_true(place(animator, "Foot0").y > -0.95 && bend > 17 * PI / 180 && bend < 26 * PI / 180);
}

FEATURE(a_sole_tilts_no_further_than_its_limit) {
    sinew_animator *animator = build((shape){2, ZERO, ONES, .bend = 0.1});
    settle(animator, (land){0, {1.5, 0, 0}});
    assert_near(angle_between(posed(animator, "Foot0").y, V(0, 1, 0)), 40 * PI / 180, 1e-3);
}

FEATURE(a_place_may_be_far_away_turned_tilted_and_scaled) {
    const shape form = {2, ZERO, ONES, .bend = 0.1};
    sinew_animator *animator = build(form);
    const frame world = frame_of(V(300, -20, 100), V(0.5, 2, -1), V(2, 2, 2));
    const sinew_transform place_given = transform_of(world.origin, V(0.5, 2, -1), V(2, 2, 2));
    assert_ok(sinew_animator_set_world(animator, &place_given, &error));
    const land ground = {0.2, {0, 0, 0}};
    sinew_ground_ray rays[6];
    sinew_ground_hit hits[6];
    assert_int_equal(sinew_feet_rays(animator, rays, 6), 6);
    for (int i = 0; i < 6; i++) {
        const vec from = V(rays[i].from[0], rays[i].from[1], rays[i].from[2]);
        const vec to = V(rays[i].to[0], rays[i].to[1], rays[i].to[2]);
        assert_near(angle_between(minus(from, to), world.y), 0, 1e-4);
        store(hits[i].point, along(along(from, minus(to, from), 0.5), world.y, i < 3 ? ground.step : 0));
        store(hits[i].normal, world.y);
    }
    assert_ok(sinew_feet_set_ground(animator, hits, 6, &error));
    update(animator, 0);
    check_stance(animator, &form, ground);
    sinew_footprint print;
    assert_ok(sinew_feet_footprint(animator, 0, &print, &error));
    assert_vec(V(print.normal[0], print.normal[1], print.normal[2]), unit(world.y), 1e-4);
    assert_vec(V(print.forward[0], print.forward[1], print.forward[2]), unit(world.z), 1e-4);
    assert_near(dot(minus(V(print.point[0], print.point[1], print.point[2]), world.origin), unit(world.y)), 0.4, 1e-3);
}

#define ADD_FEET(animator, ...) sinew_animator_add_feet(animator, SINEW_WITH(sinew_feet_desc, __VA_ARGS__), &error)
#define ADD_LEG(animator, ...) ADD_FEET(animator, .leg_count = 1, .legs = SINEW_WITH(sinew_leg_desc, __VA_ARGS__))

FEATURE(mistakes_are_named_and_change_nothing) {
    const shape form = {2, ZERO, ONES, .bend = 0.1, .twists = true};
    sinew_animator *animator = build(form);
    const sinew_leg_desc twice[] = {{sizeof *twice, .foot = "Foot1"}, {sizeof *twice, .foot = "Foot1"}};
    assert_fails(sinew_animator_add_feet(animator, NULL, &error), SINEW_ERROR_NOT_FOUND, "name its legs");
    assert_fails(ADD_LEG(animator, .foot = "Fot1"), SINEW_ERROR_NOT_FOUND, "Foot1");
    assert_fails(ADD_LEG(animator, .knee = "Knee1"), SINEW_ERROR_ARGUMENT, "needs a foot");
    assert_fails(ADD_LEG(animator, .foot = "Body"), SINEW_ERROR_DATA, "no parent");
    assert_fails(ADD_LEG(animator, .foot = "Foot1", .hip = "Hip0"), SINEW_ERROR_DATA, "not below the hip");
    assert_fails(ADD_LEG(animator, .foot = "Twist0", .knee = "Knee0", .hip = "Hip0"), SINEW_ERROR_DATA,
                 "below the knee");
    assert_fails(ADD_FEET(animator, .legs = twice, .leg_count = 2), SINEW_ERROR_DATA, "not apart");
    assert_fails(ADD_FEET(animator, .legs = twice, .leg_count = 1, .body = "Hip0"), SINEW_ERROR_DATA,
                 "not above every leg");
    assert_fails(ADD_FEET(animator, .legs = twice, .leg_count = 9), SINEW_ERROR_LIMIT, "limit is 8");
    assert_fails(ADD_FEET(animator, .reach = NAN), SINEW_ERROR_ARGUMENT, "reach");
    assert_fails(ADD_FEET(animator, .max_slope = 1.5F), SINEW_ERROR_ARGUMENT, "max_slope");
    const sinew_ground_hit hits[6] = {[4].normal[1] = INFINITY};
    assert_fails(sinew_feet_set_ground(animator, hits, 6, &error), SINEW_ERROR_ARGUMENT, "hit 4: normal[1]");
    assert_fails(sinew_feet_set_ground(animator, hits, 2, &error), SINEW_ERROR_ARGUMENT, "2 hits for 6 rays");
    assert_fails(sinew_feet_set_weight(animator, NAN, 0, &error), SINEW_ERROR_ARGUMENT, "weight");
    assert_fails(sinew_feet_set_weight(start(), 1, 0, &error), SINEW_ERROR_NOT_FOUND, "no feet");
    assert_fails(sinew_feet_footprint(animator, 2, &(sinew_footprint){0}, &error), SINEW_ERROR_ARGUMENT, "foot");
    settle(animator, lands[0]);
    check_stance(animator, &form, lands[0]);
}

FEATURE(a_collapsed_pose_stays_finite_and_the_feet_recover) {
    const shape form = {2, ZERO, ONES, .bend = 0.1};
    const sinew_feet_desc *desc = sinew_graph_feet(sinew_animator_graph(build(form)));
    clip("Shrink", 1);
    curve("Armature", SINEW_CHANNEL_SCALE, SINEW_INTERPOLATION_STEP, (const vec[]){ZERO, ONES}, 2);
    sinew_animator *animator = start();
    assert_ok(sinew_animator_add_feet(animator, desc, &error));
    play(animator, "Shrink", SINEW_PLAYBACK_ONCE_FORWARD);
    update(animator, 0.1);
    assert_vec(place(animator, "Foot0"), ZERO, 0);
    settle(animator, lands[0]);
    settle(animator, lands[0]);
    check_stance(animator, &form, lands[0]);
}

/* The same body with clips that write different channels, and that take each rare branch of the kernel. */
static const char *const moods[] = {"Stride", "Limp", "Mirror", "Buckle", "Shrink", "Lose"};

static void add_moods(void) {
    clip("Stride", 1);
    TURN("Hip0", V(-0.5, 0, 0), V(0.4, 0, 0), V(-0.5, 0, 0));
    MOVE("Body", V(0, 1.1, 0), V(0, 1, 0.1), V(0, 1.1, 0));
    CURVE("Body", SINEW_CHANNEL_WEIGHT, ZERO, ONES);
    clip("Limp", 1);
    MOVE("Knee0", V(0, -0.3, 0.1), V(0, -0.2, 0.1));
    TURN("Foot0", ZERO, V(0.5, 0.2, 0));
    clip("Mirror", 1);
    CURVE("Body", SINEW_CHANNEL_SCALE, V(-1, 1, 1), V(-1.2, 1.2, 1.2));
    clip("Buckle", 1);
    TURN("Knee0", ZERO, V(-0.9, 0, 0));
    clip("Shrink", 0.4);
    curve("Armature", SINEW_CHANNEL_SCALE, SINEW_INTERPOLATION_STEP, (const vec[]){ZERO, ONES, ONES}, 3);
    clip("Lose", 1);
    CURVE("Hip0", SINEW_CHANNEL_SCALE, ZERO, ZERO);
}

static sinew_animator *build_moody(shape form) {
    const sinew_feet_desc *desc = sinew_graph_feet(sinew_animator_graph(build(form)));
    add_moods();
    sinew_animator *animator = start();
    assert_ok(sinew_animator_add_feet(animator, desc, &error));
    return animator;
}

FEATURE(a_leg_that_is_scaled_away_leaves_the_other_standing) {
    sinew_animator *animator = build_moody((shape){2, ZERO, ONES, .bend = 0.1});
    play(animator, "Lose", SINEW_PLAYBACK_LOOP_FORWARD);
    settle(animator, (land){0, {-0.5, 0, 0}});
    const vec sole = along(place(animator, "Foot1"), unit(V(0.5, 1, 0)), -ANKLE);
    assert_near(sole.y, -0.5 * sole.x, 1e-4);
}

/* What happens to member `i` of a crowd before a frame. */
static void direct(sinew_animator *animator, int i, int step) {
    const double time = 0.02 * step;
    const sinew_transform there = transform_of(V(0.1 * i - 0.4, 0, i * time), V(0, 0.3 * i * time, 0), ONES);
    assert_ok(sinew_animator_set_world(animator, &there, &error));
    if (step == 0)
        play(animator, moods[i % COUNT(moods)], SINEW_PLAYBACK_LOOP_FORWARD);
    if (step == 10 + i)
        assert_ok(sinew_animator_teleport(animator, &there, &error));
    if (step == 20 && i % 4 < 2)
        assert_ok(sinew_feet_set_weight(animator, 0.4F * (float)(i % 4), 0.1, &error));
    assert_ok(sinew_feet_find_ground(animator, cast, &(land){0.05 * i, {0.1, 0, -0.02 * i}}, &error));
}

static void check_same(const sinew_animator *a, const sinew_animator *b) {
    static unsigned char saved[2][8192];
    const sinew_pose *pose = sinew_animator_pose(a);
    assert_memory_equal(pose->matrices, sinew_animator_pose(b)->matrices,
                        (size_t)sinew_rig_node_count(pose->rig) * sizeof(float[12]));
    assert_true(morph(a, "Body") == morph(b, "Body"));
    assert_ok(sinew_animator_save(a, saved[0], sizeof saved[0], &error));
    assert_ok(sinew_animator_save(b, saved[1], sizeof saved[1], &error));
    assert_memory_equal(saved[0], saved[1], sinew_animator_snapshot_size(a));
}

FEATURE(neighbours_in_a_crowd_are_posed_exactly_as_each_is_alone) {
    enum {
        CROWD = 14,
        STRANGER = 7 /* who has another body */
    };
    const sinew_animator *stranger = build_moody((shape){2, ZERO, ONES, .bend = 0.2});
    for (int count = 1; count <= 5; count++) {
        const sinew_animator *first = build_moody(
            (shape){count, ZERO, ONES, .bend = 0.1, .twists = true, .foot_parent = count == 4 ? "Armature" : NULL});
        sinew_animator *together[CROWD];
        sinew_animator *alone[CROWD];
        for (int i = 0; i < CROWD; i++) {
            assert_ok(sinew_animator_clone(i == STRANGER ? stranger : first, &together[i], &error));
            if (i % 5 == 3)
                assert_ok(sinew_animator_set_detail(together[i], subtree(i < 5 ? "Knee0" : "Foot0"), true, &error));
            assert_ok(sinew_animator_clone(together[i], &alone[i], &error));
        }
        for (int step = 0; step < 40; step++) {
            for (int i = 0; i < CROWD; i++) {
                direct(together[i], i, step);
                direct(alone[i], i, step);
                update(alone[i], 0.02);
            }
            assert_ok(sinew_crowd_update(together, CROWD, 0.02, NULL, &error));
            for (int i = 0; i < CROWD; i++)
                check_same(together[i], alone[i]);
        }
        for (int i = 0; i < CROWD; i++) {
            sinew_animator_destroy(together[i]);
            sinew_animator_destroy(alone[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_number_of_legs_stand_on_steps_and_slopes),
                                       cmocka_unit_test(twist_joints_and_feet_that_are_parented_elsewhere_follow),
                                       cmocka_unit_test(an_armature_may_be_turned_scaled_and_mirrored),
                                       cmocka_unit_test(a_straight_knee_bends_forwards_and_a_birds_backwards),
                                       cmocka_unit_test(a_long_body_is_pitched_to_the_slope_and_a_biped_is_not),
                                       cmocka_unit_test(a_leg_that_cannot_reach_stops_short_of_straight),
                                       cmocka_unit_test(a_sole_tilts_no_further_than_its_limit),
                                       cmocka_unit_test(a_place_may_be_far_away_turned_tilted_and_scaled),
                                       cmocka_unit_test(mistakes_are_named_and_change_nothing),
                                       cmocka_unit_test(a_collapsed_pose_stays_finite_and_the_feet_recover),
                                       cmocka_unit_test(a_leg_that_is_scaled_away_leaves_the_other_standing),
                                       cmocka_unit_test(neighbours_in_a_crowd_are_posed_exactly_as_each_is_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
