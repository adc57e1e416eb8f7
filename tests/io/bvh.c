/* What BVH files mean, however they were saved. */
#include "io/bvh_maker.h"

#define ONE_JOINT(channels) "HIERARCHY ROOT A { OFFSET 1 2 3 CHANNELS " channels " End Site { OFFSET 100 0 0 } }\n"
#define DEGREE (3.14159265358979323846 / 180)

static void assert_place(const sinew_model *model, double time, int node, double x, double y, double z) {
    sinew_animator *animator = play(model, 0, time);
    const float *matrix = sinew_animator_pose(animator)->matrices + 12 * (size_t)node;
    assert_floats(((const float[]){matrix[3], matrix[7], matrix[11]}), x, y, z);
    sinew_animator_destroy(animator);
}

static void assert_kicks(sinew_model *model) {
    assert_string_equal(sinew_rig_node(sinew_model_rig(model), 1)->name, "Left Knee");
    assert_near(sinew_clip_duration(sinew_model_clip(model, 0)), 0.5, 0);
    assert_place(model, 0, 2, 0, 0.1, 0);
    assert_place(model, 0.5, 2, 2.5, 1, 0.4);
    sinew_model_release(model);
}

TEST(a_file_gives_a_rig_and_a_clip_with_its_name) {
    maker m = {.options.name = "takes/High kick.bvh"};
    sinew_model *model = load_bvh(&m, KICKING_LEG, NULL);
    const sinew_rig *rig = sinew_model_rig(model);
    assert_int_equal(sinew_rig_node_count(rig), 3);
    assert_floats(sinew_rig_node(rig, 0)->rest->translation, 0.01, 0.02, 0.03);
    assert_string_equal(sinew_rig_node(rig, 2)->name, "Left Knee_end");
    assert_true(sinew_rig_node(rig, 2)->still && !sinew_rig_node(rig, 1)->still);
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "High kick");
    assert_false(sinew_clip_animates(sinew_model_clip(model, 0), 1, SINEW_CHANNEL_TRANSLATION));
    assert_kicks(model);
    model = load_bvh(&(maker){.options.scale = 0.5}, KICKING_LEG, NULL);
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "animation_0");
    assert_place(model, 0.5, 2, 125, 50, 20);
    sinew_model_release(model);
}

static void turn(double point[3], int axis, double degrees) {
    const double a = point[(axis + 1) % 3];
    const double b = point[(axis + 2) % 3];
    point[(axis + 1) % 3] = a * cos(degrees * DEGREE) - b * sin(degrees * DEGREE);
    point[(axis + 2) % 3] = a * sin(degrees * DEGREE) + b * cos(degrees * DEGREE);
}

TEST(the_last_rotation_listed_turns_first) {
    uint64_t seed = 11;
    for (int order = 0; order < 27; order++) {
        const int axes[3] = {order % 3, order / 3 % 3, order / 9};
        const int angles[3] = {random_below(&seed, 720) - 360, random_below(&seed, 720) - 360,
                               random_below(&seed, 720) - 360};
        text bvh = {0};
        append(&bvh, ONE_JOINT("3 %crotation %crotation %crotation") MOTION(1, 0) "%d %d %d", 'X' + axes[0],
               'X' + axes[1], 'X' + axes[2], angles[0], angles[1], angles[2]);
        double tip[3] = {1, 0, 0};
        for (int i = 2; i >= 0; i--)
            turn(tip, axes[i], angles[i]);
        sinew_model *model = load_bvh(&(maker){0}, bvh.bytes, NULL);
        assert_place(model, 0, 1, tip[0] + 0.01, tip[1] + 0.02, tip[2] + 0.03);
        sinew_model_release(model);
        free(bvh.bytes);
    }
}

static void assert_tip(const char *bvh, double time, double x, double y, double z) {
    sinew_model *model = load_bvh(&(maker){0}, bvh, NULL);
    assert_place(model, time, sinew_rig_node_count(sinew_model_rig(model)) - 1, x, y, z);
    sinew_model_release(model);
}

TEST(positions_replace_the_offset_wherever_they_are_listed) {
    assert_tip(ONE_JOINT("3 Zrotation Zposition Xposition") MOTION(1, 1) "90 700 500", 0, 5, 1.02, 7);
    assert_tip(ONE_JOINT("2 Xscale Yposition") MOTION(1, 1) "3 0", 0, 3.01, 0, 0.03);
    assert_tip(
        "HIERARCHY ROOT A { CHANNELS 0 JOINT B { OFFSET 9 9 9 CHANNELS 3 Xposition Yposition Zposition } }\n" MOTION(
            1, 1) "100 200 300",
        0, 1, 2, 3);
}

TEST(there_may_be_several_roots) {
    assert_tip(ONE_JOINT("1 Xposition") "ROOT B { OFFSET 0 0 0 CHANNELS 1 Yposition }\n" MOTION(1, 1) "100 200", 0, 0,
               2, 0);
    assert_tip(ONE_JOINT("1 Xposition") ONE_JOINT("1 Xposition") MOTION(1, 1) "100 200", 0, 3, 0.02, 0.03);
}

TEST(a_joint_turns_the_short_way_between_frames) {
    assert_tip(ONE_JOINT("1 Zrotation") MOTION(2, 1) "170\n-170", 0.5, -0.99, 0.02, 0.03);
    assert_tip(ONE_JOINT("1 Zrotation") MOTION(2, 1) "350\n10", 0.5, 1.01, 0.02, 0.03);
    assert_tip(ONE_JOINT("1 Zrotation") MOTION(4, 1) "0\n120\n240\n360", 2.25, 0.01, -0.98, 0.03);
    /* Past gimbal lock, the other two angles jump by half a turn. */
    assert_tip(ONE_JOINT("3 Xrotation Zrotation Yrotation") MOTION(2, 1) "0 80 0\n180 80 180", 0.5, 0.01, 1.02, 0.03);
}

static text replaced(const char *original, const char *from, const char *to) {
    text result = {0};
    for (const char *at; (at = strstr(original, from)) != NULL; original = at + strlen(from))
        append(&result, "%.*s%s", (int)(at - original), original, to);
    append(&result, "%s", original);
    return result;
}

TEST(the_habits_of_exporters_change_nothing) {
    static const char *const habits[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", " \t\n\n\t"},
        {"0 ", "0\t\t"},
        {"HIERARCHY", "\xef\xbb\xbf\n# exported\nHierarchy"},
        {"\n {\n", " {\n"},
        {"JOINT ", "Joint\n"},
        {"End Site", "End site"},
        {"End Site", "EndSite"},
        {"rotation", "Rotation"},
        {"Frames: ", "Frames:"},
        {"Frames: ", "Frames :\t"},
        {"Frame Time: .5", "FrameTime:5.0E-001"},
        {".5", "0,5"},
        {" 100 ", " +1e2 "},
        {" 100 ", " 100. "},
        {" 100 ", " 0100.000000000000000000000001 "},
        {" 100 ", " 1000000000000000000000000e-22 "},
        {" 100 ", " 100\n"},
        {"-90 0\n", "-90 0"},
        {"-90 0\n", "-90 0 // the end\n\x1a"},
        {" }\n}", "}}"},
    };
    for (int i = 0; i < SN_COUNT_OF(habits); i++) {
        assert_non_null(strstr(KICKING_LEG, habits[i][0]));
        const text bvh = replaced(KICKING_LEG, habits[i][0], habits[i][1]);
        assert_kicks(load_bvh(&(maker){0}, bvh.bytes, NULL));
        free(bvh.bytes);
    }
}

TEST(utf_16_is_read) {
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        text bvh = {0};
        append_bytes(&bvh, big_endian ? "\xfe\xff" : "\xff\xfe", 2);
        for (const char *at = KICKING_LEG; *at; at++)
            append_bytes(&bvh, (const char[]){0, *at, 0} + !big_endian, 2);
        assert_kicks(load_bvh_bytes(&(maker){0}, bvh.bytes, bvh.size, NULL));
        free(bvh.bytes);
    }
}

TEST(names_stay_text) {
    sinew_model *model = load_bvh(
        &(maker){0}, "HIERARCHY\nROOT  骨 {1}: a#b \n{ JOINT caf\xe9 { } JOINT\n{ End Site { } } }" MOTION(0, 1),
        "line 3: text that is not UTF-8");
    static const char *const names[] = {"骨 {1}: a#b", "caf?", "node_2", "node_3"};
    for (int i = 0; i < SN_COUNT_OF(names); i++)
        assert_string_equal(sinew_rig_node(sinew_model_rig(model), i)->name, names[i]);
    sinew_model_release(model);
}

TEST(the_lines_decide_how_many_frames_there_are) {
    maker m = {0};
    assert_kicks(load_bvh(&m, LEG MOTION(1, .5) STAND KICK, "line 17: the count of frames is given as 1, but is 2"));
    assert_kicks(load_bvh(&m, LEG MOTION(0, .5) STAND KICK, "given as 0"));
    assert_kicks(load_bvh(&m, LEG MOTION(9e15, .5) STAND KICK, "given as 9e+15"));
    assert_kicks(load_bvh(&m, LEG MOTION(3, .5) STAND KICK "1 2 3", "line 21: the last frame is cut short"));
    assert_kicks(load_bvh(&m, LEG MOTION(3, .5) STAND KICK "1 2 3 4 5 6 7 8 -", "the last frame is cut short"));
}

TEST(a_skeleton_alone_has_no_clip) {
    static const char *const cases[][2] = {
        {LEG, "no MOTION"}, {LEG MOTION(0, 0), NULL}, {LEG MOTION(5, 1), "but is 0"}};
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        sinew_model *model = load_bvh(&(maker){0}, cases[i][0], cases[i][1]);
        assert_int_equal(sinew_rig_node_count(sinew_model_rig(model)), 3);
        assert_int_equal(sinew_model_clip_count(model), 0);
        sinew_model_release(model);
    }
}

TEST(a_fault_is_named_with_its_line) {
    static const char *const cases[][3] = {
        {"ROOT Hips", "JOINT Hips", "line 2: expected ROOT, but found \"JOINT\""},
        {"Hips\n{", "Hips\n", "line 4: expected \"{\" after a joint's name, but found \"OFFSET\""},
        {"0 -50 0", "0 -50", "line 9: expected three numbers after OFFSET, but found \"CHANNELS\""},
        {"0 -50 0", "0 -50 1e41", "line 8: a number is too large"},
        {"CHANNELS 3", "CHANNELS 10", "line 9: a joint has from 0 to 9 channels, not 10"},
        {"CHANNELS 3", "CHANNELS 2", "line 9: expected OFFSET, CHANNELS, JOINT, End Site or \"}\", but found \"Yrot"},
        {"3 Zrotation", "3 Wrotation", "line 9: expected a channel"},
        {"  End Site", "CHANNELS 1 Xscale End Site", "line 10: a joint's CHANNELS must stand once"},
        {" }\n}", " }\n", "line 16: a \"}\" is missing: the joint \"Hips\" is still open"},
        {" }\n}", " }\n}}", "line 15: expected ROOT or MOTION, but found \"}\""},
        {"Frames: 2", "Frames: two", "line 17: expected the number of frames"},
        {"Frame Time: .5\n", "", "line 18: expected \"Frame Time:\""},
        {"Time: .5", "Time: 0", "line 18: the frame time is 0"},
        {"Time: .5", "Time: -.5", "line 18: the frame time is -0.5"},
        {STAND, "0 0 0\n", "line 19: this frame has 3 values, but the joints have 9 channels"},
        {KICK, "1 " KICK, "line 20: this frame has 10 values"},
        {STAND KICK, "0 0 0\n0 0 0\n0 0 0\n", "line 19: this frame has 3 values"},
        {STAND KICK, "0 0 0", "line 19: this frame has 3 values"},
        {"200", "nan", "line 20: expected a number, but found \"nan\""},
        {"200", "-1.#IND", "line 20: expected a number, but found \"-1.#IND\""},
        {"200",
         "\x7f"
         "1",
         "line 20: expected a number, but found \"\\x7f1\""},
        {"-90", "1e999", "line 20: a number is too large"},
    };
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (int i = 0; i < SN_COUNT_OF(cases); i++)
        for (int j = 0; j < SN_COUNT_OF(line_ends); j++) {
            const text broken = replaced(KICKING_LEG, cases[i][0], cases[i][1]);
            const text saved = replaced(broken.bytes, "\n", line_ends[j]);
            assert_bvh_refused(&(maker){0}, saved.bytes, SINEW_ERROR_DATA, cases[i][2]);
            free(broken.bytes);
            free(saved.bytes);
        }
    assert_bvh_refused(&(maker){.options.name = "a.bvh"}, "HIERARCHY\nROOT A {\n", SINEW_ERROR_DATA,
                       "a.bvh: line 3: the file is cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_gives_a_rig_and_a_clip_with_its_name),
        cmocka_unit_test(the_last_rotation_listed_turns_first),
        cmocka_unit_test(positions_replace_the_offset_wherever_they_are_listed),
        cmocka_unit_test(there_may_be_several_roots),
        cmocka_unit_test(a_joint_turns_the_short_way_between_frames),
        cmocka_unit_test(the_habits_of_exporters_change_nothing),
        cmocka_unit_test(utf_16_is_read),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(the_lines_decide_how_many_frames_there_are),
        cmocka_unit_test(a_skeleton_alone_has_no_clip),
        cmocka_unit_test(a_fault_is_named_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
