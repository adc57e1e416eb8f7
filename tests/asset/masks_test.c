/* Masks with many entries or wrong ones, paths among repeated names, and what suggestions show. */
#include "support/test.h"

#include <sinew/sinew.h>

#include <stdio.h>

enum {
    NODES = 400
};

static sinew_rig *make_rig(const sinew_node_desc *nodes, int count) {
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = count), &rig, &error));
    return rig;
}

/* The one node that a path leads to, or else a number below 0 that says how many it matches. */
static int outcome(const sinew_rig *rig, const char *path, const char *root_bone) {
    sinew_mask *mask = NULL;
    sinew_error error;
    if (sinew_mask_create(rig, SINEW_WITH(sinew_mask_entry, .path = path), 1,
                          SINEW_WITH(sinew_mask_options, .root_bone = root_bone), &mask, &error) != SINEW_OK) {
        const char *count = strstr(error.message, "\" matches ");
        return -1 - (count ? (int)strtol(count + strlen("\" matches "), NULL, 10) : 0);
    }
    int node = 0;
    while (sinew_mask_node_weight(mask, node) == 0)
        node++;
    sinew_mask_release(mask);
    return node;
}

/* A rig with many namesakes has an index, unless some name has a slash. */
TEST(the_index_of_paths_finds_what_a_search_does) {
    static const char *const names[] = {"a", "b", "c", "ab"};
    int found = 0;
    for (uint64_t trial = 0, seed = 1; trial < 12; trial++) {
        sinew_node_desc nodes[NODES];
        for (int i = 0; i < NODES; i++) {
            const int back = 1 + random_below(&seed, trial % 2 ? 3 : i + 1);
            nodes[i] =
                (sinew_node_desc){sizeof *nodes, names[random_below(&seed, 4)], .parent = back > i ? -1 : i - back};
        }
        nodes[NODES - 1].name = "unused";
        sinew_rig *indexed = make_rig(nodes, NODES);
        nodes[NODES - 1].name = "un/used";
        sinew_rig *searched = make_rig(nodes, NODES);
        for (int query = 0; query < 300; query++) {
            char root[2048];
            char whole[2048];
            char path[2056];
            const int node = random_below(&seed, NODES - 1);
            int above = node;
            for (int steps = random_below(&seed, 5); steps && nodes[above].parent >= 0; steps--)
                above = nodes[above].parent;
            sinew_rig_node_path(indexed, above, root, sizeof root);
            const size_t length = sinew_rig_node_path(indexed, node, whole, sizeof whole);
            const size_t starts[] = {0, 2, strlen(root) - 1, strlen(root) + 1,
                                     (size_t)random_below(&seed, (int)length)};
            const size_t start = starts[random_below(&seed, 5)];
            snprintf(path, sizeof path, "%s%s", query % 3 ? "" : "Hero/", whole + (start < length ? start : 0));
            const char *root_bone = query % 2 ? root : NULL;
            const int expected = outcome(searched, path, root_bone);
            assert_int_equal(outcome(indexed, path, root_bone), expected);
            found += expected >= 0;
        }
        sinew_rig_release(indexed);
        sinew_rig_release(searched);
    }
    assert_in_range(found, 1000, 3000);
}

typedef struct tally {
    int warnings, errors, suggestions, last_entry;
} tally;

static void count_problem(void *user, const sinew_problem *problem) {
    tally *heard = user;
    ++*(problem->severity == SINEW_SEVERITY_ERROR ? &heard->errors : &heard->warnings);
    heard->suggestions += strstr(problem->message, "did you mean") != NULL;
    heard->last_entry = problem->line;
}

TEST(unknown_names_can_be_skipped_and_all_are_reported) {
    const size_t size = sizeof(sinew_node_desc);
    const sinew_node_desc nodes[] = {
        {size, "Root", .parent = -1},
        {size, "Face", .target_count = 3, .target_names = (const char *[]){"blink", "smile", "frown"}},
        {size, "Hair", .target_count = 2, .target_names = (const char *[]){"wave", "smile"}}};
    sinew_rig *rig = make_rig(nodes, 3);
    const sinew_mask_entry entries[] = {{sizeof *entries, "Hiar", .children = true},
                                        {sizeof *entries, "Root", .children = true, .targets_only = true,
                                         .target_names = (const char *[]){"smile"}, .target_name_count = 1},
                                        {sizeof *entries, "Face", .targets_only = true,
                                         .target_names = (const char *[]){"wave", "blink", "?"}, .target_name_count = 3,
                                         .target_indices = (const int[]){-1, 2, 3}, .target_index_count = 3}};
    tally heard = {0};
    sinew_mask *mask = NULL;
    sinew_mask_options options = {sizeof options, .reporter = {count_problem, &heard}};
    assert_fails(sinew_mask_create(rig, entries, 3, &options, &mask, &error), SINEW_ERROR_NOT_FOUND, "\"Hiar\"");
    assert_true(heard.errors == 2 && heard.warnings == 0 && heard.last_entry == 3 && !mask);

    heard = (tally){0};
    options.skip_unknown = true;
    assert_ok(sinew_mask_create(rig, entries, 3, &options, &mask, &error));
    assert_true(heard.errors == 0 && heard.warnings == 5);
    const float expected[][3] = {{1, 0, 1}, {0, 1, 0}};
    for (int i = 0; i < 6; i++)
        assert_near(sinew_mask_target_weight(mask, 1 + i / 3, i % 3), expected[i / 3][i % 3], 0);
    assert_true(sinew_mask_fits(mask, rig));
    sinew_mask_release(mask);
    sinew_rig_release(rig);
}

TEST(only_so_many_wrong_paths_get_a_suggestion) {
    static sinew_node_desc nodes[NODES];
    static sinew_mask_entry entries[NODES];
    for (int i = 0; i < NODES; i++) {
        nodes[i] = (sinew_node_desc){sizeof *nodes, .parent = -1};
        entries[i] = (sinew_mask_entry){sizeof *entries, .path = "nod_1"};
    }
    sinew_rig *rig = make_rig(nodes, NODES);
    tally heard = {0};
    sinew_mask *mask = NULL;
    assert_fails(sinew_mask_create(rig, entries, NODES,
                                   SINEW_WITH(sinew_mask_options, .reporter = {count_problem, &heard}), &mask, &error),
                 SINEW_ERROR_NOT_FOUND, "did you mean \"node_1\"");
    assert_int_equal(heard.errors, NODES);
    assert_in_range(heard.suggestions, 10, NODES / 4);
    sinew_rig_release(rig);
}

TEST(names_that_look_the_same_are_shown_apart) {
    /* The name that there is, the one asked for, and how each is shown. */
    static const char *const cases[][4] = {
        {"H\u00fcfte", "Hu\u0308fte", "H\u00fcfte", "Hu\\u0308fte"},
        {"Hu\u0308fte", "H\u00fcfte", "Hu\\u0308fte", "H\u00fcfte"},
        {"Left Arm", "Left\u00a0Arm", "Left Arm", "Left\\u00a0Arm"},
        {"\ufeffHead", "Head\u200b", "\\ufeffHead", "Head\\u200b"},
        {"Head", "H\u0435ad", "Head", "H\\u0435ad"},
        {"\u3072\u3056", "\u3072\u3055\u3099", "\u3072\u3056", "\u3072\u3055\\u3099"},
        {"a-b", "a\u2011b\U000e0001", "a-b", "a\\u2011b\\udb40\\udc01"},
        {"\u0440\u0443\u043a\u0430", "\u0440\u0443\u043a\u0438", "\u0440\u0443\u043a\u0430",
         "\u0440\u0443\u043a\u0438"},
        {"e\u0301 1", "e\u0301 2", "e\u0301 1", "e\u0301 2"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sinew_rig *rig = make_rig(
            SINEW_WITH(sinew_node_desc, .name = cases[i][0], .parent = -1, .target_count = 1, .target_names = cases[i]),
            1);
        char expected[128];
        snprintf(expected, sizeof expected, "\"%s\"; did you mean \"%s\"?", cases[i][3], cases[i][2]);
        sinew_error errors[2];
        assert_int_equal(sinew_rig_find_node(rig, cases[i][1], &errors[0]), -1);
        assert_int_equal(sinew_rig_find_target(rig, 0, cases[i][1], &errors[1]), -1);
        for (int k = 0; k < 2; k++)
            if (!strstr(errors[k].message, expected))
                fail_msg("%s does not say %s", errors[k].message, expected);
        sinew_rig_release(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_index_of_paths_finds_what_a_search_does),
                                       cmocka_unit_test(unknown_names_can_be_skipped_and_all_are_reported),
                                       cmocka_unit_test(only_so_many_wrong_paths_get_a_suggestion),
                                       cmocka_unit_test(names_that_look_the_same_are_shown_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
