/* The finder, on made-up characters. */
#include "figure.h"

static figure made;

/* Some of the allowed traits, and all of the required. */
static void make(scheme naming, unsigned allowed, unsigned required, uint64_t *seed) {
    const unsigned half = (unsigned)random_below(seed, 1 << 16);
    const unsigned some = half & (unsigned)random_below(seed, 1 << 16);
    const unsigned usual = random_unit(seed) < 0.5 ? FINGERS : 0;
    figure_make(&made, naming, ((some | usual) & allowed) | required, seed);
}

static sinew_humanoid find_with(const sinew_humanoid_options *options, uint64_t *seed) {
    sinew_rig *rig = figure_rig(&made, seed, (sinew_allocator){0});
    sinew_humanoid map;
    assert_ok(sinew_humanoid_find(rig, options, &map, &error));
    assert_ok(sinew_humanoid_check(&map, rig, &error));
    sinew_rig_release(rig);
    return map;
}

static void check_roles(const sinew_humanoid *map, int round) {
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        if (made.roles[role] >= 0 && map->nodes[role] != made.roles[role])
            fail_msg("round %d: %s is node %d, not %d \"%s\". %s", round, sinew_role_name(role), map->nodes[role],
                     made.roles[role], made.names[made.roles[role]], map->reason);
}

static void swap_names(int a, int b) {
    char name[sizeof made.names[0]];
    memcpy(name, made.names[a], sizeof name);
    memmove(made.names[a], made.names[b], sizeof name);
    memcpy(made.names[b], name, sizeof name);
}

/* Without names, a limb that lacks its last joint has two readings that are equally good. */
static const unsigned told_by_shape = ANY_TRAITS & ~(unsigned)(NO_HANDS | LOOSE_FEET);

TEST(every_scheme_is_found_whatever_else_the_rig_has) {
    uint64_t seed = 1;
    for (int round = 0; round < 600; round++) {
        make((scheme)(round % SCHEME_COUNT), ANY_TRAITS, 0, &seed);
        const sinew_humanoid map = find_with(NULL, &seed);
        check_roles(&map, round);
        for (sinew_role role = SINEW_ROLE_NECK; role < SINEW_ROLE_COUNT; role++)
            if (made.roles[role] < 0 && map.nodes[role] >= 0)
                fail_msg("round %d: %s is \"%s\"", round, sinew_role_name(role), made.names[map.nodes[role]]);
    }
}

TEST(shape_alone_is_enough) {
    uint64_t seed = 2;
    for (int round = 0; round < 300; round++) {
        make(NAMELESS, told_by_shape, 0, &seed);
        const sinew_humanoid map = find_with(NULL, &seed);
        check_roles(&map, round);
    }
}

TEST(shuffled_names_do_not_mislead_and_are_reported) {
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        make((scheme)(round % SCHEME_COUNT), told_by_shape, FINGERS, &seed);
        for (int node = made.count - 1; node > 0; node--)
            swap_names(node, random_below(&seed, node));
        const sinew_humanoid map = find_with(NULL, &seed);
        check_roles(&map, round);
        assert_non_null(memchr(map.doubts, SINEW_DOUBT_NAME, sizeof map.doubts));
    }
}

TEST(toes_overrule_names_that_swap_the_sides) {
    uint64_t seed = 4;
    make(MIXAMO, 0, FINGERS, &seed);
    for (sinew_role role = SINEW_ROLE_LEFT_EYE; role < SINEW_ROLE_RIGHT_EYE; role++)
        if (made.roles[role] >= 0)
            swap_names(made.roles[role], made.roles[sinew_role_opposite(role)]);
    const sinew_humanoid map = find_with(NULL, &seed);
    check_roles(&map, 0);
    assert_int_equal(map.doubts[SINEW_ROLE_LEFT_UPPER_ARM], SINEW_DOUBT_SIDE_NAME);
}

TEST(limbs_may_hang_from_the_root) {
    static const scheme known_throughout[] = {MIXAMO, UNREAL, RIGIFY, VROID, CHARACTER_CREATOR, DAZ, SMPL, MMD};
    uint64_t seed = 5;
    for (int round = 0; round < 320; round++) {
        make(known_throughout[round % 8], ANY_TRAITS, round < 160 ? LOOSE_LIMBS : FLAT, &seed);
        const sinew_humanoid map = find_with(NULL, &seed);
        check_roles(&map, round);
    }
}

TEST(a_quadruped_is_refused_even_with_a_humans_names) {
    uint64_t seed = 6;
    for (int round = 0; round < 60; round++) {
        make(round % 2 ? MIXAMO : NAMELESS, TAIL | END_MARKERS | NO_COLLARS | NO_NECK, ON_ALL_FOURS, &seed);
        const sinew_humanoid map = find_with(NULL, &seed);
        assert_fails(sinew_humanoid_require(&map, &error), SINEW_ERROR_NOT_FOUND, "four legs");
        assert_int_equal(map.nodes[SINEW_ROLE_HIPS], -1);
    }
}

/* They also have bones of no length, so the sanitizers see every division by one. */
TEST(random_trees_are_no_humanoids) {
    uint64_t seed = 7;
    for (int round = 0; round < 300; round++) {
        make((scheme)(round % (SCHEME_COUNT + 1)), ANY_TRAITS, 0, &seed);
        for (int node = 1; node < made.count; node++) {
            made.parents[node] = node - 1 - random_below(&seed, node < 6 ? node : 6);
            const double length = random_below(&seed, 4) && round % 10;
            for (int k = 0; k < 3; k++)
                made.places[node][k] = made.places[made.parents[node]][k] + length * random_between(&seed, -1, 1);
        }
        const sinew_humanoid map = find_with(NULL, &seed);
        if (!map.reason[0] && !map.doubts[SINEW_ROLE_HIPS])
            fail_msg("round %d passed for a humanoid without a doubt", round);
    }
}

TEST(corrections_are_kept_and_the_rest_is_found_around_them) {
    uint64_t seed = 8;
    make(NAMELESS, 0, FINGERS, &seed);
    sinew_humanoid corrections;
    sinew_humanoid_clear(&corrections);
    assert_ok(sinew_humanoid_set(&corrections, SINEW_ROLE_NECK, -1, &error));
    assert_ok(sinew_humanoid_set(&corrections, SINEW_ROLE_LEFT_HAND, made.roles[SINEW_ROLE_RIGHT_HAND], &error));
    const sinew_humanoid map = find_with(SINEW_WITH(sinew_humanoid_options, .corrections = &corrections), &seed);
    assert_int_equal(map.nodes[SINEW_ROLE_NECK], -1);
    assert_int_equal(map.nodes[SINEW_ROLE_HEAD], made.roles[SINEW_ROLE_HEAD]);
    for (sinew_role role = SINEW_ROLE_LEFT_EYE; role < SINEW_ROLE_COUNT; role++)
        assert_int_equal(map.nodes[role], made.roles[sinew_role_opposite(role)]);
    assert_true(map.given[SINEW_ROLE_LEFT_HAND] && !map.given[SINEW_ROLE_RIGHT_HAND]);
}

TEST(any_corrections_give_a_sound_map) {
    uint64_t seed = 9;
    for (int round = 0; round < 400; round++) {
        make((scheme)(round % (SCHEME_COUNT + 1)), ANY_TRAITS, round % 7 ? 0 : FLAT, &seed);
        sinew_rig *rig = figure_rig(&made, &seed, (sinew_allocator){0});
        sinew_humanoid corrections, map;
        sinew_humanoid_clear(&corrections);
        for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
            sinew_humanoid tried = corrections;
            sinew_humanoid_set(&tried, role, random_below(&seed, made.count), NULL);
            const bool wanted = round % 2 ? sinew_role_required(role) : random_unit(&seed) < 0.1;
            if (wanted && sinew_humanoid_check(&tried, rig, NULL) == SINEW_OK)
                corrections = tried;
        }
        assert_ok(
            sinew_humanoid_find(rig, SINEW_WITH(sinew_humanoid_options, .corrections = &corrections), &map, &error));
        assert_ok(sinew_humanoid_check(&map, rig, &error));
        for (int role = 0; role < SINEW_ROLE_COUNT; role++)
            assert_true(!corrections.given[role] || map.nodes[role] == corrections.nodes[role]);
        sinew_rig_release(rig);
    }
}

/* Copies of the figure side by side, and after them one long chain. */
static sinew_rig *make_crowd(int copies, int chain, uint64_t *seed) {
    sinew_rig *one = figure_rig(&made, seed, (sinew_allocator){0}), *rig = NULL;
    const int bodies = copies * made.count, count = bodies + chain;
    sinew_node_desc *nodes = calloc((size_t)count, sizeof *nodes);
    assert_non_null(nodes);
    for (int node = 0; node < count; node++) {
        nodes[node] = *sinew_rig_node(one, node < bodies ? node % made.count : 2);
        if (node >= bodies)
            nodes[node].parent = node == bodies ? -1 : node - 1;
        else if (nodes[node].parent >= 0)
            nodes[node].parent += node - node % made.count;
    }
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = count), &rig, &error));
    free(nodes);
    sinew_rig_release(one);
    return rig;
}

TEST(of_a_crowd_one_body_is_found_with_a_doubt) {
    uint64_t seed = 10;
    for (int copies = 2; copies <= 2000; copies *= 10) {
        make(UNREAL, 0, FINGERS, &seed);
        sinew_rig *rig = make_crowd(copies, 20 * copies, &seed);
        sinew_humanoid map;
        assert_ok(sinew_humanoid_find(rig, NULL, &map, &error));
        assert_int_equal(map.doubts[SINEW_ROLE_HIPS], SINEW_DOUBT_SEVERAL);
        const int first = map.nodes[SINEW_ROLE_HIPS] - made.roles[SINEW_ROLE_HIPS];
        assert_int_equal(map.nodes[SINEW_ROLE_RIGHT_HAND], first + made.roles[SINEW_ROLE_RIGHT_HAND]);
        sinew_rig_release(rig);
    }
}

TEST(a_lack_of_memory_is_an_error_and_leaks_nothing) {
    uint64_t seed = 11;
    counted_memory memory = {0};
    make(VROID, ANY_TRAITS, 0, &seed);
    sinew_rig *rig = figure_rig(&made, &seed, counted_allocator(&memory));
    const size_t held = memory.live_blocks;
    sinew_humanoid map;
    size_t step = 0;
    for (sinew_status status = SINEW_ERROR_MEMORY; status == SINEW_ERROR_MEMORY;) {
        memory.fail_at = memory.requests + ++step;
        status = sinew_humanoid_find(rig, NULL, &map, NULL);
        assert_int_equal(memory.live_blocks, held);
    }
    assert_true(step > 1);
    check_roles(&map, 0);
    sinew_rig_release(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheme_is_found_whatever_else_the_rig_has),
        cmocka_unit_test(shape_alone_is_enough),
        cmocka_unit_test(shuffled_names_do_not_mislead_and_are_reported),
        cmocka_unit_test(toes_overrule_names_that_swap_the_sides),
        cmocka_unit_test(limbs_may_hang_from_the_root),
        cmocka_unit_test(a_quadruped_is_refused_even_with_a_humans_names),
        cmocka_unit_test(random_trees_are_no_humanoids),
        cmocka_unit_test(corrections_are_kept_and_the_rest_is_found_around_them),
        cmocka_unit_test(any_corrections_give_a_sound_map),
        cmocka_unit_test(of_a_crowd_one_body_is_found_with_a_doubt),
        cmocka_unit_test(a_lack_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
