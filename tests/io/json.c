#include "support/test.h"

#include <sinew/json.h>

#include <float.h>
#include <stdio.h>

#define LENIENT SINEW_WITH(sinew_json_options, .lenient = true, .name = "a.json")

static sinew_json_document *parse(const char *text) {
    sinew_json_document *document = NULL;
    assert_ok(sinew_json_parse(text, strlen(text), LENIENT, &document, &error));
    return document;
}

static void assert_refused(const char *text, const sinew_json_options *options, const char *words) {
    sinew_json_document *document = NULL;
    assert_fails(sinew_json_parse(text, strlen(text), options, &document, &error), SINEW_ERROR_DATA, words);
    assert_null(document);
}

static double read_number(const char *text) {
    sinew_json_document *document = parse(text);
    const double number = sinew_json_number(sinew_json_root(document), NAN);
    sinew_json_destroy(document);
    return number;
}

static void assert_place(const sinew_json_document *document, const sinew_json *value, int line, int column) {
    int found[2];
    sinew_json_locate(document, value, &found[0], &found[1]);
    assert_int_equal(found[0], line);
    assert_int_equal(found[1], column);
}

static void assert_source(const sinew_json_document *document, const sinew_json *value, const char *text) {
    size_t length = 0;
    const char *source = sinew_json_source(document, value, &length);
    assert_int_equal(length, strlen(text));
    assert_memory_equal(source, text, length);
}

TEST(values_are_read) {
    sinew_json_document *document = parse("{\"a\":[1,-2.5,true,false,null,[],{}],\"k\":1,"
                                          "\"s\":\"\\\"\\\\\\/\\n\\u00e9\\ud83d\\ude00\xe9\xaa\xa8 end\",\"k\":2}");
    const sinew_json *root = sinew_json_root(document);
    const sinew_json *array = sinew_json_get(root, "a");
    assert_int_equal(sinew_json_count(array), 7);
    assert_near(sinew_json_number(sinew_json_at(array, 1), 0), -2.5, 0);
    assert_true(sinew_json_boolean(sinew_json_at(array, 2), false));
    assert_false(sinew_json_boolean(sinew_json_at(array, 3), true));
    assert_int_equal(sinew_json_type_of(sinew_json_at(array, 4)), SINEW_JSON_NULL);
    assert_int_equal(sinew_json_type_of(sinew_json_at(array, 6)), SINEW_JSON_OBJECT);
    assert_int_equal(sinew_json_type_of(sinew_json_at(array, 7)), SINEW_JSON_ABSENT);
    assert_string_equal(sinew_json_string(sinew_json_get(root, "s")),
                        "\"\\/\n\xc3\xa9\xf0\x9f\x98\x80\xe9\xaa\xa8 end");
    assert_int_equal(sinew_json_count(root), 4);
    assert_string_equal(sinew_json_string(sinew_json_key(root, 3)), "k");
    assert_near(sinew_json_number(sinew_json_get(root, "k"), 0), 2, 0);
    assert_null(sinew_json_get(sinew_json_get(array, "a"), "b"));
    assert_null(sinew_json_key(array, 0));
    sinew_json_destroy(document);
}

TEST(values_know_their_place_and_text) {
    sinew_json_document *document =
        parse("\xef\xbb\xbf// top\r\n{\"\xc3\xa9\": [1e3/*]*/, \"\\\"]\",],\r\"b\":\n  true,}");
    const sinew_json *root = sinew_json_root(document);
    assert_place(document, root, 2, 1);
    assert_place(document, sinew_json_at(root, 0), 2, 7);
    assert_place(document, sinew_json_key(root, 1), 3, 1);
    assert_place(document, sinew_json_at(root, 1), 4, 3);
    assert_place(document, NULL, 0, 0);
    assert_source(document, sinew_json_at(root, 0), "[1e3/*]*/, \"\\\"]\",]");
    assert_source(document, sinew_json_at(sinew_json_at(root, 0), 0), "1e3");
    assert_source(document, sinew_json_at(root, 1), "true");
    sinew_json_destroy(document);
}

TEST(places_hold_in_a_long_file) {
    static char text[3 * 3000 + 3] = "[";
    for (size_t i = 0; i < 3000; i++)
        snprintf(text + 1 + 3 * i, 5, "1,\n]");
    sinew_json_document *document = parse(text);
    for (int i = 1; i < 3000; i++)
        assert_place(document, sinew_json_at(sinew_json_root(document), i), i + 1, 1);
    sinew_json_destroy(document);
}

TEST(utf16_is_read_in_either_order_with_or_without_a_mark) {
    static const uint16_t units[] = {0xfeff, '[', '"', 0xe9, 0xd83d, 0xde00, '"', ']'};
    for (size_t form = 0; form < 4; form++) {
        unsigned char bytes[sizeof units];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (unsigned char)(units[i / 2] >> (i + form) % 2 * 8);
        const size_t skipped = form & 2;
        sinew_json_document *document = NULL;
        assert_fails(sinew_json_parse(bytes + skipped, sizeof bytes - skipped, NULL, &document, &error),
                     SINEW_ERROR_DATA, "UTF-16");
        assert_ok(sinew_json_parse(bytes + skipped, sizeof bytes - skipped, LENIENT, &document, &error));
        assert_string_equal(sinew_json_string(sinew_json_at(sinew_json_root(document), 0)), "\xc3\xa9\xf0\x9f\x98\x80");
        sinew_json_destroy(document);
    }
}

TEST(faults_name_their_cause_and_place) {
    static const char *const cases[][2] = {
        {"", "a.json:1:1: the file is empty"},
        {" // nothing\n", "the file is empty"},
        {"[1 2]", "1:4: expected a comma or ], but found '2'"},
        {"{\n\xe2\x80\x9c"
         "a\xe2\x80\x9d:1}",
         "2:1: expected a key in double quotes, but found a typographic (smart) quote"},
        {"```json\n{}\n```", "Markdown fence"},
        {"{'a':1}", "single quote"},
        {"{a:1}", "found a; text and keys take double quotes"},
        {"[True]", "lower case"},
        {"[\"caf\xe9\"]", "1:6: the byte 0xe9 is not UTF-8"},
        {"[\"\xc0\x80\"]", "not UTF-8"},
        {"[\"\xe0\x80\xaf\"]", "not UTF-8"},
        {"[\"\xed\xa0\x80\"]", "not UTF-8"},
        {"[\"\xf4\x90\x80\x80\"]", "not UTF-8"},
        {"[\"\x80\"]", "not UTF-8"},
        {"[1,\xc2\xa0 2]", "non-breaking"},
        {"{\"a\":[{\"b\":[0,NaN]}]}", "numbers must be finite (at a[0].b[1])"},
        {"[-Infinity]", "numbers must be finite"},
        {"[1e999]", "too large"},
        {"[.5]", "a digit on each side"},
        {"[1.]", "a digit on each side"},
        {"[01]", "0 in front"},
        {"[1e]", "exponent"},
        {"[+1]", "found '+'"},
        {"[,]", "found ','"},
        {"[\"C:\\models\"]", "in a path, write /"},
        {"[\"\\u0000\"]", "NUL"},
        {"[\"\\ud800\"]", "half a character"},
        {"[\"a\n\"]", "1:2: this string has no closing"},
        {"[\"a\\", "no closing"},
        {"{\"a\" 1}", "a colon"},
        {"{\n\"a\":[\n1", "the [ from line 2 is never closed"},
        {"[1] /* x", "never closed"},
        {"[1]]", "the end of the file"},
        {"[1}", "a comma or ]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i][0], LENIENT, cases[i][1]);
    assert_refused("[1,]", NULL, "line 1, column 3: nothing follows this comma");
    assert_refused("[1/**/]", NULL, "comments are not allowed");
    sinew_json_document *document = NULL;
    assert_fails(sinew_json_parse("[1]\0", 4, LENIENT, &document, &error), SINEW_ERROR_DATA, "NUL byte");
    assert_fails(sinew_json_parse("\xff\xfe\0\0{\0\0\0", 8, LENIENT, &document, &error), SINEW_ERROR_DATA, "UTF-32");
    assert_fails(sinew_json_load(SOURCE_DIR "/none.json", NULL, &document, &error), SINEW_ERROR_FILE, "none.json");
    assert_fails(sinew_json_load(SOURCE_DIR, NULL, &document, &error), SINEW_ERROR_FILE, "a folder");
}

TEST(numbers_are_exact) {
    assert_true(read_number("0.1") == 0.1);
    assert_true(read_number("1.7976931348623157e308") == DBL_MAX);
    assert_true(read_number("4.9406564584124654E-324") == DBL_TRUE_MIN);
    assert_true(read_number("1e-99999999999999999999") == 0);
    assert_true(read_number("9007199254740993") == 9007199254740992.0);
    assert_true(signbit(read_number("-0")));
    char past_half[1000];
    snprintf(past_half, sizeof past_half, "9007199254740993.%0900d", 1);
    assert_true(read_number(past_half) == 9007199254740994.0);

    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        char text[SINEW_JSON_NUMBER_CAPACITY];
        const double number = ldexp(random_between(&seed, -1, 1), random_below(&seed, 200) - 100);
        assert_true(read_number(sinew_json_print_number(number, text)) == number);
        assert_true((float)read_number(sinew_json_print_float((float)number, text)) == (float)number);
        snprintf(text, sizeof text, "%.*f", random_below(&seed, 15), random_between(&seed, -1000, 1000));
        assert_true(read_number(text) == strtod(text, NULL));
    }
}

TEST(printing_is_short_and_safe) {
    char text[64];
    assert_string_equal(sinew_json_print_number(0.1, text), "0.1");
    assert_string_equal(sinew_json_print_number(-3, text), "-3");
    assert_string_equal(sinew_json_print_float(1e-10F, text), "1e-10");
    assert_string_equal(sinew_json_print_number(NAN, text), "null");
    const char *want = "\"a/\\\"\\n\\u001b\\u009b\\u2028\xc3\xa9\xef\xbf\xbd\"";
    assert_int_equal(sinew_json_print_string("a/\"\n\x1b\xc2\x9b\xe2\x80\xa8\xc3\xa9\xff", text, sizeof text),
                     strlen(want));
    assert_string_equal(text, want);
    assert_int_equal(sinew_json_print_string("abcdef", text, 4), 8);
    assert_string_equal(text, "\"ab");
    assert_int_equal(sinew_json_print_string("", NULL, 0), 2);
}

TEST(depth_is_limited_but_uses_no_stack) {
    enum {
        DEPTH = 200000
    };
    static char text[2 * DEPTH];
    memset(text, '[', DEPTH);
    memset(text + DEPTH, ']', DEPTH);
    sinew_json_document *document = NULL;
    assert_fails(sinew_json_parse(text, sizeof text, NULL, &document, &error), SINEW_ERROR_LIMIT, "column 201");
    sinew_limits limits = {.size = sizeof limits, .depth = DEPTH, .memory_bytes = 1000000};
    const sinew_json_options options = {.size = sizeof options, .limits = &limits};
    assert_fails(sinew_json_parse(text, sizeof text, &options, &document, &error), SINEW_ERROR_LIMIT,
                 "the memory limit");
    limits.memory_bytes = 0;
    assert_ok(sinew_json_parse(text, sizeof text, &options, &document, &error));
    sinew_json_destroy(document);
}

TEST(every_allocation_may_fail) {
    char text[2000] = "[";
    for (size_t i = 0; i < 400; i++)
        snprintf(text + 1 + 4 * i, 6, "[1],]");
    for (size_t fail_at = 1;; fail_at++) {
        counted_memory memory = {.fail_at = fail_at};
        sinew_json_document *document = NULL;
        const sinew_status status = sinew_json_parse(
            text, strlen(text),
            SINEW_WITH(sinew_json_options, .lenient = true, .allocator = counted_allocator(&memory)), &document, NULL);
        sinew_json_destroy(document);
        assert_int_equal(memory.live_bytes, 0);
        assert_int_equal(status, memory.requests < fail_at ? SINEW_OK : SINEW_ERROR_MEMORY);
        if (status == SINEW_OK)
            break;
    }
}

static void write_example(sinew_json_writer *writer) {
    sinew_json_document *document = parse("{/* note */ \"a\": [1e2, true, null, \"[\",], \"b\": {}}");
    sinew_json_write_open(writer, NULL, '{');
    sinew_json_write_string(writer, "say \"", "{\n\xff");
    sinew_json_write_floats(writer, "floats", (const float[]){0.1F, NAN}, 2);
    sinew_json_write_floats(writer, "none", NULL, 0);
    sinew_json_write_value(writer, "copy", sinew_json_root(document));
    sinew_json_write_close(writer, '}');
    sinew_json_destroy(document);
}

TEST(the_writer_separates_escapes_and_indents) {
    sinew_json_writer writer = {0};
    write_example(&writer);
    assert_ok(sinew_json_writer_check(&writer, &error));
    assert_string_equal(writer.text, "{\"say \\\"\": \"{\\n\xef\xbf\xbd\", \"floats\": [0.1, null], \"none\": [], "
                                     "\"copy\": {\"a\": [100, true, null, \"[\"], \"b\": {}}}");
    assert_int_equal(writer.length, strlen(writer.text));
    sinew_json_writer_free(&writer);

    sinew_json_writer compact = {.compact = true};
    write_example(&compact);
    assert_non_null(strstr(compact.text, ",\"floats\":[0.1,null],"));
    sinew_json_writer_free(&compact);

    writer.indented_depth = 2;
    write_example(&writer);
    assert_string_equal(writer.text, "{\n  \"say \\\"\": \"{\\n\xef\xbf\xbd\",\n"
                                     "  \"floats\": [\n    0.1,\n    null\n  ],\n  \"none\": [],\n"
                                     "  \"copy\": {\n    \"a\": [100, true, null, \"[\"],\n    \"b\": {}\n  }\n}");
    sinew_json_writer_free(&writer);
}

TEST(the_writer_stops_at_its_limit_or_without_memory) {
    for (size_t limit = 5; limit <= 6; limit++) {
        sinew_json_writer writer = {.limit = limit};
        sinew_json_write_string(&writer, NULL, "four");
        if (limit == 5)
            assert_fails(sinew_json_writer_check(&writer, &error), SINEW_ERROR_LIMIT, "5 bytes");
        else
            assert_string_equal(writer.text, "\"four\"");
        sinew_json_writer_free(&writer);
    }
    for (size_t fail_at = 1; fail_at < 8; fail_at++) {
        counted_memory memory = {.fail_at = fail_at};
        sinew_json_writer writer = {.allocator = counted_allocator(&memory), .indented_depth = 3};
        sinew_json_write_open(&writer, NULL, '[');
        for (int i = 0; i < 20; i++)
            write_example(&writer);
        sinew_json_write_close(&writer, ']');
        assert_int_equal(writer.status, memory.requests < fail_at ? SINEW_OK : SINEW_ERROR_MEMORY);
        sinew_json_writer_free(&writer);
        assert_int_equal(memory.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read),
        cmocka_unit_test(values_know_their_place_and_text),
        cmocka_unit_test(places_hold_in_a_long_file),
        cmocka_unit_test(utf16_is_read_in_either_order_with_or_without_a_mark),
        cmocka_unit_test(faults_name_their_cause_and_place),
        cmocka_unit_test(numbers_are_exact),
        cmocka_unit_test(printing_is_short_and_safe),
        cmocka_unit_test(depth_is_limited_but_uses_no_stack),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(the_writer_separates_escapes_and_indents),
        cmocka_unit_test(the_writer_stops_at_its_limit_or_without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
