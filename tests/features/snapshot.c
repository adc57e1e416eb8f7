#include "features/kit.h"

enum {
    ROOM = 8192
};

typedef struct snapshot {
    unsigned char bytes[ROOM];
    size_t size;
} snapshot;

static const char *const feet[] = {"left", "right"};
static const char *const face[] = {"smile", "blink"};

/* A character with every kind of state. `stride` tells two of them apart. */
static void make_player(double stride) {
    node("root", NULL, ZERO);
    node("thigh", "root", V(0, 1, 0));
    node("shin", "thigh", V(0, -0.5, 0.125));
    node("foot", "shin", V(0, -0.5, -0.125));
    node("head", "root", V(0, 2, 0));
    targets(face, 2);
    property("glow", 1, ZERO, NULL);
    for (int run = 0; run < 2; run++) {
        clip(run ? "Run" : "Walk", run ? 0.6 : 1);
        MOVE("root", ZERO, V(0, 0, stride + run));
        TURN("thigh", V(0.5, 0, 0), V(-0.5 - run, 0, 0.1), V(0.5, 0, 0));
        event("left", 0.1);
        event("right", 0.5);
    }
    clip("Nod", 0.7);
    TURN("head", ZERO, V(0.5, 0.2, 0));
    CURVE("head", SINEW_CHANNEL_WEIGHT, ZERO, V(1, 0, 0));
    CURVE("glow", SINEW_CHANNEL_PROPERTY, ZERO, V(3, 0, 0));
    event("nod", 0.3);
    ADD(parameter, .name = "pace");
    ADD(parameter, .name = "nod", .type = SINEW_PARAMETER_TRIGGER);
    LAYER(1, .name = "Base");
    for (int apart = 0; apart < 2; apart++) {
        STATE(1, .name = apart ? "Apart" : "Move", .tree = SINEW_TREE_1D, .parameter_x = "pace",
              .unsynchronized = apart, .markers = feet, .marker_count = apart ? 0 : 2);
        CHILD(1, .name = "Walk");
        CHILD(1, .name = "Run", .point = {1});
    }
    ADD(transition, .from = "Apart", .to = "Move", .exit_time = 0.9, .fade = 0.3);
    LAYER(1, .name = "Head", BELOW("head"));
    STATE(1, .name = "Still", .empty = true);
    STATE(1, .name = "Nod", .once = true);
    ADD(transition, .from = "Still", .to = "Nod", .fade = 0.1, .condition_count = 1,
        .conditions = &(sinew_condition){"nod", SINEW_PREDICATE_EQUAL_TO, 1});
    ADD(transition, .from = "Nod", .to = "Still", .exit_time = 1, .fade = 0.4, .inertial = true);
    ADD(constraint, .node = "foot");
    assert_ok(sinew_graph_set_root_motion(builder(), "root", SINEW_ROOT_Z, &error));
}

/* One frame of a game: perhaps an input, and then an update. */
static void play_frame(sinew_animator *a, uint64_t *seed) {
    const float amount = (float)random_unit(seed);
    const int input = random_below(seed, 24);
    if (input < 4)
        set(a, "pace", amount);
    else if (input == 4)
        set(a, "nod", 1);
    else if (input == 5)
        go(a, 0, amount < 0.5F ? "Move" : "Apart", 0.4, false);
    else if (input == 6)
        shoot(a, 0, "Nod", amount, 0.2);
    else if (input == 7)
        assert_ok(sinew_layer_blend_to_weight(a, 1, amount, 0.5, &error));
    else if (input == 8)
        assert_ok(sinew_constraint_set_target(a, 0, (float[]){0, amount, 0.25F}, amount, &error));
    else if (input == 9)
        assert_ok(sinew_animator_override_target(a, -1, 1, 1, amount, &error));
    else if (input == 10)
        assert_ok(sinew_animator_set_speed(a, 0.5 + amount, &error));
    update(a, random_between(seed, 0, 0.06));
}

static void play_frames(sinew_animator *animator, uint64_t seed, int count) {
    while (count--)
        play_frame(animator, &seed);
}

static snapshot save(const sinew_animator *animator) {
    snapshot saved = {{0}, sinew_animator_snapshot_size(animator)};
    assert_ok(sinew_animator_save(animator, saved.bytes, ROOM, &error));
    return saved;
}

static void restore(sinew_animator *animator, const snapshot *saved) {
    assert_ok(sinew_animator_restore(animator, saved->bytes, saved->size, &error));
}

static void assert_same_pose(const sinew_animator *a, const sinew_animator *b) {
    const sinew_pose *first = sinew_animator_pose(a);
    const sinew_pose *second = sinew_animator_pose(b);
    assert_memory_equal(first->matrices, second->matrices, (size_t)sinew_rig_node_count(first->rig) * 48);
    assert_memory_equal(first->values, second->values, (size_t)sinew_rig_value_count(first->rig) * 4);
}

/* Returns the number of events. */
static int assert_same_reports(const sinew_animator *a, const sinew_animator *b) {
    float moves[2][4];
    sinew_animator_root_delta(a, moves[0], &moves[0][3]);
    sinew_animator_root_delta(b, moves[1], &moves[1][3]);
    assert_memory_equal(moves[0], moves[1], sizeof moves[0]);
    assert_int_equal(sinew_animator_event_count(a), sinew_animator_event_count(b));
    for (int i = 0; i < sinew_animator_event_count(a); i++) {
        const sinew_event *first = sinew_animator_event(a, i);
        const sinew_event *second = sinew_animator_event(b, i);
        assert_true(first->type == second->type && first->layer == second->layer && first->time == second->time &&
                    first->weight == second->weight);
        assert_string_equal(first->data ? first->data->name : first->state,
                            second->data ? second->data->name : second->state);
    }
    return sinew_animator_event_count(a);
}

FEATURE(a_replay_is_bit_identical) {
    make_player(1);
    sinew_animator *live = start();
    sinew_animator *replay = start();
    int events = 0;
    for (uint64_t round = 1; round <= 60; round++) {
        const snapshot saved = save(live);
        play_frames(replay, round + 1000, 10);
        restore(replay, &saved);
        assert_same_pose(live, replay);
        assert_int_equal(sinew_animator_event_count(replay), 0);
        uint64_t seeds[2] = {round, round};
        for (int i = 0; i < 15; i++) {
            play_frame(live, &seeds[0]);
            play_frame(replay, &seeds[1]);
            assert_same_pose(live, replay);
            events += assert_same_reports(live, replay);
        }
        assert_memory_equal(save(live).bytes, save(replay).bytes, ROOM);
    }
    assert_true(events > 100);
}

FEATURE(every_path_has_the_same_bytes_except_while_offsets_decay) {
    make_player(1);
    sinew_animator *own = start();
    sinew_animator *scalar = start_with((sinew_animator_options){.simd = SINEW_SIMD_SCALAR});
    /* The header, then the control state and the goal; see docs/snapshots.md. */
    const size_t control = 16 + 2 * 16 + 2 * 320 + 8 * 2 * 8 + 16 + 64;
    uint64_t seeds[2] = {7, 7};
    int inertial = 0;
    for (int i = 0; i < 1000; i++) {
        play_frame(own, &seeds[0]);
        play_frame(scalar, &seeds[1]);
        assert_same_reports(own, scalar);
        assert_memory_equal(save(own).bytes + 24, save(scalar).bytes + 24, control);
        inertial += first_event(own, SINEW_EVENT_FINISHED) && first_event(own, SINEW_EVENT_FINISHED)->layer == 1;
    }
    assert_true(inertial > 5);
    update(own, 5);
    update(scalar, 5);
    assert_memory_equal(save(own).bytes, save(scalar).bytes, ROOM);
}

FEATURE(every_flipped_byte_and_every_cut_is_refused_and_changes_nothing) {
    make_player(1);
    sinew_animator *a = start();
    sinew_animator *witness = start();
    play_frames(a, 1, 50);
    snapshot saved = save(a);
    play_frames(a, 2, 50);
    play_frames(witness, 1, 50);
    play_frames(witness, 2, 50);
    for (size_t i = 0; i < saved.size; i++) {
        const unsigned char bit = (unsigned char)(1U << i % 7);
        saved.bytes[i] ^= bit;
        assert_int_not_equal(sinew_animator_restore(a, saved.bytes, saved.size, NULL), SINEW_OK);
        saved.bytes[i] ^= bit;
        /* At the buffer's end, so that a sanitizer sees any read past the cut. */
        static unsigned char cut[ROOM];
        memcpy(cut + ROOM - i, saved.bytes, i);
        assert_int_equal(sinew_animator_restore(a, cut + ROOM - i, i, NULL), SINEW_ERROR_DATA);
    }
    assert_memory_equal(save(a).bytes, save(witness).bytes, ROOM);
    assert_same_pose(a, witness);
    assert_same_reports(a, witness);
    assert_fails(sinew_animator_save(a, saved.bytes, saved.size - 1, &error), SINEW_ERROR_ARGUMENT, "a snapshot takes");
    saved.bytes[4] = 3;
    assert_fails(sinew_animator_restore(a, saved.bytes, saved.size, &error), SINEW_ERROR_UNSUPPORTED, "version 3");
}

FEATURE(a_snapshot_fits_an_equal_definition_and_no_other) {
    make_player(1);
    const snapshot saved = save(start());
    sinew_animator *others[4] = {start_with((sinew_animator_options){.normalize_weights = true}), start(), start()};
    assert_ok(sinew_layer_assign(others[1], 1, "Nod", "Walk", NULL, &error));
    assert_ok(sinew_animator_set_root_motion(others[2], "root", SINEW_ROOT_X, &error));
    next_character();
    make_player(1.001);
    others[3] = start();
    for (int i = 0; i < 4; i++)
        assert_fails(sinew_animator_restore(others[i], saved.bytes, saved.size, &error), SINEW_ERROR_DATA,
                     "another animator");
    next_character();
    make_player(1);
    restore(start(), &saved);
}

FEATURE(masks_come_back) {
    make_player(1);
    sinew_animator *a = start();
    const snapshot from_graph = save(a);
    assert_ok(sinew_layer_set_mask(a, 1, subtree("shin"), &error));
    const snapshot from_code = save(a);
    assert_ok(sinew_layer_set_mask(a, 1, NULL, &error));
    const snapshot without = save(a);
    const int foot = sinew_rig_find_node(rig(), "foot", NULL);
    const int head = sinew_rig_find_node(rig(), "head", NULL);
    restore(a, &from_graph);
    assert_near(sinew_mask_node_weight(sinew_layer_mask(a, 1), foot), 0, 0);
    restore(a, &from_code);
    assert_near(sinew_mask_node_weight(sinew_layer_mask(a, 1), head), 0, 0);
    restore(a, &without);
    assert_null(sinew_layer_mask(a, 1));

    sinew_animator *stranger = start();
    assert_fails(sinew_animator_restore(stranger, from_code.bytes, from_code.size, &error), SINEW_ERROR_NOT_FOUND,
                 "\"Head\" had a mask");
    assert_memory_equal(save(stranger).bytes, from_graph.bytes, ROOM);
    assert_ok(sinew_layer_set_mask(stranger, 0, subtree("shin"), &error));
    restore(stranger, &from_code);
    assert_null(sinew_layer_mask(stranger, 0));
}

/* Reaches a moment with a fade, a one-shot, inertial offsets, a weight fade, a goal, an override and a mask. */
static sinew_animator *start_busy_player(void) {
    sinew_animator *a = start();
    set(a, "pace", 0.25);
    set(a, "nod", 1);
    update(a, 0.5);
    go(a, 0, "Apart", 1, false);
    shoot(a, 0, "Run", 0.5, 0.25);
    assert_ok(sinew_layer_blend_to_weight(a, 1, 0.5F, 2, &error));
    assert_ok(sinew_constraint_set_target(a, 0, (float[]){0, 0.25F, 0.25F}, 0.5F, &error));
    assert_ok(sinew_animator_override_target(a, -1, 1, 1, 0.75F, &error));
    update(a, 0.25);
    return a;
}

/*
 * That moment, as sinew 1.0 saved it: hexadecimal bytes, with a dot for four zeros. Every later release must open it,
 * so never change it, or the character that it is of.
 */
static const char version_1[] =
    "534e455701000000415a32a5bd128719f98e530763bf4304.0000f03f...0000d03f.......0000f03f...0000d03f.0000f03f..0000010"
    "201000000ed25b4a7aaaaea3f.0000803f0000803f000004009e6ecd6f1cc7d13f..0000803f01000400............................"
    "........458ee398aaaada3f..0000803f010001015555553f5555d53e0000803f............0000ee3f.0000fc3f....0000003f.0100"
    "0101.a89999999999a93f..0000803f00000400..............................................................8fc2f530333"
    "3fb3f...0000d03f458ee398aaaada3f........................a89999999999a93f9a9999999999d93f.0000803e0000803e......."
    "...0000003f...01000000..0000803f0000403f....1fd02404460f023d...................................................."
    "........................................................................................................3800bd30"
    "..........................f9ea7c3e9455ca3d.d09513bd...0000803f..000000800000008000000080....00000080000000800000"
    "0080000000800000008000000080....000000800000008000000080000000800000008000000080....0000008000000080000000800000"
    "00800000008000000080....000000800000008000000080000000800000008000000080....000000800000008000000080000000800000"
    "008000000080....000000800000008000000080000000800000008000000080....00000080000000800000008000000080000000800000"
    "0080....000000800000008000000080000000800000008000000080....000000800000008000000080000000800000008000000080...."
    "000000800000008000000080000000800000008000000080....000000800000008000000080000000800000008000000080....00000080"
    "0000008000000080000000800000008000000080....000000800000008000000080000000800000008000000080....0000008000000080"
    "0000008000000080000000800099a2bc....0000008000000080000000800000008000000080000000803323093d865c073aa1d50ebbadfc"
    "b83b000000800000008000000080000000800000008000000080....000000800000008000000080000000800000008000000080....0000"
    "008000000080000000800000008000000080000000800045b03e90050d3e.00fcd0bd0000008000000080000000808cdab63f00000080000"
    "00080";

FEATURE(a_version_1_snapshot_opens) {
    snapshot stored = {{0}, 0};
    for (const char *next = version_1; *next; next += *next == '.' ? 1 : 2) {
        stored.bytes[stored.size] = *next == '.' ? 0 : (unsigned char)strtol((char[]){next[0], next[1], 0}, NULL, 16);
        stored.size += *next == '.' ? 4 : 1;
    }
    make_player(1);
    sinew_animator *live = start_busy_player();
    sinew_animator *opened = start();
    restore(opened, &stored);
    assert_string_equal(sinew_layer_state(opened, 0), "Apart");
    assert_string_equal(sinew_layer_previous_state(opened, 1), "Nod");
    assert_near(sinew_layer_fade_progress(opened, 0), 0.25, 1e-9);
    for (int i = 0; i < 20; i++) {
        assert_frame(posed(opened, "foot"), posed(live, "foot"));
        assert_frame(posed(opened, "head"), posed(live, "head"));
        for (int k = 0; k < sinew_rig_value_count(rig()); k++)
            assert_near(sinew_animator_pose(opened)->values[k], sinew_animator_pose(live)->values[k], 1e-3);
        update(opened, 0.1);
        update(live, 0.1);
    }
}

int snapshot_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_is_bit_identical),
        cmocka_unit_test(every_path_has_the_same_bytes_except_while_offsets_decay),
        cmocka_unit_test(every_flipped_byte_and_every_cut_is_refused_and_changes_nothing),
        cmocka_unit_test(a_snapshot_fits_an_equal_definition_and_no_other),
        cmocka_unit_test(masks_come_back),
        cmocka_unit_test(a_version_1_snapshot_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
