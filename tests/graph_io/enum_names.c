#include "support/test.h"

#include <sinew/enum.h>
#include <sinew/mirror.h>
#include <sinew/sinew.h>

TEST(each_list_ends_with_its_enum) {
    static const struct {
        sinew_enum type;
        int last;
        const char *name;
    } ends[] = {{SINEW_ENUM_BLEND, SINEW_BLEND_MODEL_SPACE, "MODEL_SPACE"},
                {SINEW_ENUM_PLAYBACK, SINEW_PLAYBACK_LOOP_PINGPONG, "LOOP_PINGPONG"},
                {SINEW_ENUM_PARAMETER_TYPE, SINEW_PARAMETER_TRIGGER, "TRIGGER"},
                {SINEW_ENUM_TREE, SINEW_TREE_DIRECT, "DIRECT"},
                {SINEW_ENUM_PREDICATE, SINEW_PREDICATE_GREATER_THAN_EQUAL_TO, "GREATER_THAN_EQUAL_TO"},
                {SINEW_ENUM_INTERRUPTION, SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE, "NEXT_STATE_PREV_STATE"},
                {SINEW_ENUM_CONSTRAINT, SINEW_CONSTRAINT_ROTATION, "ROTATION"},
                {SINEW_ENUM_CHANNEL, SINEW_CHANNEL_WEIGHTS, "weights"},
                {SINEW_ENUM_INTERPOLATION, SINEW_INTERPOLATION_CUBIC_SPLINE, "CUBICSPLINE"},
                {SINEW_ENUM_EVENT, SINEW_EVENT_ENDED, "ended"},
                {SINEW_ENUM_VERDICT, SINEW_VERDICT_READY, "ready"},
                {SINEW_ENUM_ROOT_PART, 3, "yaw"},
                {SINEW_ENUM_LAYOUT, SINEW_LAYOUT_COLUMNS_4X4, "columns_4x4"},
                {SINEW_ENUM_ALPHA, SINEW_ALPHA_BLEND, "BLEND"},
                {SINEW_ENUM_MIRROR_USE, SINEW_MIRROR_ADDITIVE, "ADDITIVE"},
                {SINEW_ENUM_EASING, SINEW_EASING_IN_OUT, "IN_OUT"}};
    const size_t count = sizeof ends / sizeof *ends;
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(sinew_enum_name(ends[i].type, ends[i].last), ends[i].name);
        assert_int_equal(sinew_enum_find(ends[i].type, "it", ends[i].name, NULL), ends[i].last);
        assert_null(sinew_enum_names(ends[i].type)[ends[i].last + 1]);
        assert_null(sinew_enum_name(ends[i].type, ends[i].last + 2));
        assert_null(sinew_enum_name(ends[i].type, -1));
    }
    assert_null(sinew_enum_names((sinew_enum)count));
}

TEST(case_and_separators_do_not_matter) {
    assert_int_equal(sinew_enum_find(SINEW_ENUM_INTERPOLATION, NULL, "cubic_spline", NULL),
                     SINEW_INTERPOLATION_CUBIC_SPLINE);
    assert_int_equal(sinew_enum_find(SINEW_ENUM_PLAYBACK, NULL, "loopForward", NULL), SINEW_PLAYBACK_LOOP_FORWARD);
    assert_int_equal(sinew_enum_find(SINEW_ENUM_BLEND, NULL, "Model space", NULL), SINEW_BLEND_MODEL_SPACE);
}

TEST(a_wrong_name_lists_the_right_ones) {
    sinew_error error;
    assert_int_equal(sinew_enum_find(SINEW_ENUM_BLEND, "blend", "aditive", &error), -1);
    assert_string_equal(error.message, "unknown blend \"aditive\"; did you mean \"ADDITIVE\"? "
                                       "It may be OVERWRITE, ADDITIVE or MODEL_SPACE");
    assert_int_equal(sinew_enum_find(SINEW_ENUM_TREE, "type", "", NULL), -1);
    assert_int_equal(sinew_enum_find(SINEW_ENUM_TREE, "type", NULL, NULL), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_list_ends_with_its_enum),
        cmocka_unit_test(case_and_separators_do_not_matter),
        cmocka_unit_test(a_wrong_name_lists_the_right_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
