#include "io/maker.h"

#include <sinew/json.h>

#include <locale.h>

TEST(numbers_ignore_a_decimal_comma) {
    char number[SINEW_JSON_NUMBER_CAPACITY];
    assert_string_equal(sinew_json_print_number(-1.25, number), "-1.25");
    assert_string_equal(sinew_json_print_float(1.5e-9F, number), "1.5e-09");
    maker m = {0};
    sinew_model *model = load(&m, "'nodes':[{'translation':[0.5,1.25e1,0.333333333333333333333]}]", NULL);
    assert_floats(sinew_rig_node(sinew_model_rig(model), 0)->rest->translation, 0.5, 12.5, 1 / 3.0);
    sinew_model_release(model);
    assert_refused(&m, "'nodes':[{'mesh':0.5}]", SINEW_ERROR_DATA, "0.5 is not a whole number");
}

int main(void) {
    if ((!setlocale(LC_NUMERIC, "de_DE") && !setlocale(LC_NUMERIC, "German")) || *localeconv()->decimal_point != ',')
        return 77;
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_ignore_a_decimal_comma)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
