/* Recording a game's calls, and replaying them as a take. */
#include "recorded.h"

#include "support/random_character.h"
#include "support/test.h"

enum {
    KEPT = 3
};

static random_character character;
static recorded_game game;

typedef struct kept_snapshot {
    unsigned char bytes[1 << 16];
    size_t size;
} kept_snapshot;

static kept_snapshot kept[KEPT];

static sinew_animator *random_animator(dice *d, const sinew_allocator *allocator) {
    sinew_graph *graph;
    sinew_animator *animator;
    assert_int_equal(make_character(&character, d, false, allocator), SINEW_OK);
    assert_int_equal(make_graph(d, character.node_count, GRAPH_CONDITIONS | GRAPH_CUTS | GRAPH_EXTRAS, NULL, &graph),
                     SINEW_OK);
    sinew_animator_options options = {sizeof options, graph, .inertial = roll(d, 2)};
    options.normalize_weights = !roll(d, 5);
    assert_ok(sinew_animator_create(character.model, &options, &animator, &error));
    sinew_graph_release(graph);
    sinew_model_release(character.model);
    return animator;
}

static void save(sinew_animator *animator, kept_snapshot *snapshot) {
    snapshot->size = sinew_animator_snapshot_size(animator);
    assert_ok(sinew_animator_save(animator, snapshot->bytes, sizeof snapshot->bytes, &error));
}

static void add_constraint(sinew_animator *animator, dice *d) {
    sinew_constraint_desc desc = {sizeof desc, roll(d, 2) ? "added" : NULL, SINEW_CONSTRAINT_LOOK_AT, .node = "n2"};
    desc.axis[roll(d, 3)] = 1;
    desc.max_angle = (float)roll_between(d, 0, 3.14159265358979);
    sinew_animator_add_constraint(animator, &desc, NULL, NULL);
}

/* The calls that random_call() lacks. True after one that poses. */
static bool other_call(sinew_animator *animator, dice *d) {
    kept_snapshot *snapshot = &kept[roll(d, KEPT)];
    sinew_transform locals[MOST_NODES];
    const int choice = roll(d, 12);
    if (choice < 2) {
        save(animator, snapshot);
    } else if (choice < 4) {
        game.frame_open &= (choice == 2 ? sinew_animator_restore : sinew_animator_restore_state)(
                               animator, snapshot->bytes, snapshot->size, NULL) != SINEW_OK;
    } else if (choice < 6) {
        (choice == 4 ? sinew_crowd_update : sinew_crowd_advance)(&animator, 1, roll_between(d, 0, 0.1), NULL, NULL);
    } else if (choice < 8) {
        sinew_animator_evaluate(animator);
    } else if (choice == 8) {
        assert_ok(sinew_animator_local_pose(animator, locals, MOST_NODES, &error));
    } else if (choice == 9) {
        sinew_animator_set_paused(animator, !roll(d, 4));
    } else if (choice == 10) {
        add_constraint(animator, d);
    } else if (!roll(d, 3)) {
        sinew_animator_reset(animator);
        game.frame_open = false;
    }
    return choice >= 6 && choice <= 8;
}

static bool any_call(sinew_animator *animator, dice *d, bool edits) {
    if (!roll(d, 4))
        return other_call(animator, d);
    random_call(animator, d, false, edits);
    return false;
}

/* Half of the games edit too, and so soon make a call that ends the recording. */
static void play_random_game(int seed) {
    dice d = {.seed = (uint64_t)seed};
    sinew_animator *animator = random_animator(&d, NULL);
    for (int i = 0; i < KEPT; i++)
        save(animator, &kept[i]);
    for (int calls = seed % 3 ? roll(&d, 60) : 0; calls--;)
        any_call(animator, &d, true);
    game_start(&game, animator);
    for (int calls = 200; calls-- && game_look(&game, any_call(animator, &d, seed % 2));)
        continue;
}

TEST(random_calls_replay_to_the_same_poses_and_events) {
    int frames = 0;
    for (int seed = 1; seed <= 150; seed++) {
        play_random_game(seed);
        sinew_error error;
        if (sinew_recording_check(game.recording, &error) != SINEW_OK && !strstr(error.message, "_set_graph()") &&
            !strstr(error.message, "_set_clip()"))
            fail_msg("seed %d: %s", seed, error.message);
        game_replay(&game, seed);
        frames += game.frame_count;
        game_end(&game);
    }
    assert_true(frames > 4000);
}

TEST(a_replay_can_seek_and_play_in_real_time) {
    for (int seed = 2; seed <= 20; seed += 2) {
        play_random_game(seed);
        take_file *take = game_open_take(&game);
        take_player *player;
        assert_ok(take_player_create(take, &player, &error));
        for (int frame = game.frame_count - 1; frame >= 0; frame -= 17) {
            assert_ok(take_player_seek(player, frame, &error));
            game_compare(&game, player, seed);
        }
        assert_ok(take_player_restart(player, &error));
        while (take_player_time(player) + 0.03 < take_duration(take)) {
            const int before = take_player_frame(player);
            assert_ok(take_player_advance(player, 0.02, &error));
            if (before >= 0 && take_player_frame(player) > before)
                game_compare(&game, player, seed);
        }
        assert_true(take_player_frame(player) > game.frame_count / 2);
        take_player_destroy(player);
        take_close(take);
        game_end(&game);
    }
}

TEST(a_call_that_no_command_says_ends_the_recording_and_is_reported) {
    game_start(&game, random_animator(&(dice){.seed = 1}, NULL));
    assert_ok(sinew_animator_update(game.animator, 0.25, &error));
    game_look(&game, false);
    assert_ok(sinew_animator_set_clip(game.animator, sinew_animator_clip(game.animator, 0), &error));
    assert_ok(sinew_animator_update(game.animator, 0.25, &error));
    const char *text;
    assert_fails(sinew_recording_take(game.recording, &text, NULL, &error), SINEW_ERROR_UNSUPPORTED,
                 "stopped before frame 1: a take has no command for sinew_animator_set_clip()");
    assert_int_equal(sinew_recording_frame_count(game.recording), 1);
    game_replay(&game, 1);
    sinew_recording *next;
    assert_ok(sinew_recording_start(game.animator, SINEW_WITH(sinew_record_options, .model = "a"), &next, &error));
    game_end(&game);
    sinew_recording_destroy(next);
}

static void fill(size_t limit, const char *words) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    sinew_animator *animator = random_animator(&(dice){.seed = 3}, &allocator);
    game = (recorded_game){.animator = animator};
    assert_ok(sinew_recording_start(animator, SINEW_WITH(sinew_record_options, .model = "a.sinew", .limit = limit),
                                    &game.recording, &error));
    const size_t requests = memory.requests;
    while (sinew_recording_check(game.recording, NULL) == SINEW_OK)
        assert_ok(sinew_animator_advance(animator, 0, &error));
    assert_int_equal(memory.requests, requests);
    assert_fails(sinew_recording_check(game.recording, &error), SINEW_ERROR_LIMIT, words);
    take_file *take = game_open_take(&game);
    assert_int_equal(take_frame_count(take), sinew_recording_frame_count(game.recording));
    take_close(take);
    game_end(&game);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(a_full_recording_says_so_and_is_still_a_take) {
    fill(100000, "the limit of 100000 bytes");
    fill(0, "at most 100000 commands");
}

TEST(a_start_that_fails_says_why_and_leaves_nothing) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    sinew_animator *animator = random_animator(&(dice){.seed = 4}, &allocator);
    const size_t blocks = memory.live_blocks;
    sinew_recording *recording, *second;
    sinew_record_options options = {.size = sizeof options};
    assert_fails(sinew_recording_start(animator, &options, &recording, &error), SINEW_ERROR_ARGUMENT, "model's path");
    options = (sinew_record_options){sizeof options, "a.glb", .limit = 50};
    assert_fails(sinew_recording_start(animator, &options, &recording, &error), SINEW_ERROR_LIMIT, "no room to start");
    options = (sinew_record_options){sizeof options, "a.glb", .keys = "{\"script\": []}"};
    assert_fails(sinew_recording_start(animator, &options, &recording, &error), SINEW_ERROR_ARGUMENT, "\"script\"");
    options.keys = "{\"clips\": [";
    assert_fails(sinew_recording_start(animator, &options, &recording, &error), SINEW_ERROR_DATA, "keys:1:");
    options.keys = "{\"clips\": [\"wave.fbx\"]}";
    for (size_t failing = 1;; failing++) {
        assert_int_equal(memory.live_blocks, blocks);
        memory.fail_at = memory.requests + failing;
        const sinew_status status = sinew_recording_start(animator, &options, &recording, NULL);
        if (status == SINEW_OK)
            break;
        assert_int_equal(status, SINEW_ERROR_MEMORY);
    }
    memory.fail_at = 0;
    assert_fails(sinew_recording_start(animator, &options, &second, &error), SINEW_ERROR_ARGUMENT, "already");
    const char *text;
    assert_ok(sinew_recording_take(recording, &text, NULL, &error));
    assert_non_null(strstr(text, "\"wave.fbx\""));
    sinew_recording_destroy(recording);
    assert_ok(sinew_animator_update(animator, 1, &error));
    sinew_animator_destroy(animator);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(restoring_the_state_alone_leaves_the_pose) {
    sinew_animator *animator = random_animator(&(dice){.seed = 5}, NULL);
    const sinew_pose *pose = sinew_animator_pose(animator);
    const size_t size = 12 * sizeof(float) * (size_t)character.node_count;
    float early[12 * MOST_NODES], late[12 * MOST_NODES];
    assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    assert_ok(sinew_animator_update(animator, 0.01, &error));
    memcpy(early, pose->matrices, size);
    save(animator, &kept[0]);
    assert_ok(sinew_animator_update(animator, 0.3, &error));
    memcpy(late, pose->matrices, size);
    assert_memory_not_equal(early, late, size);
    assert_fails(sinew_animator_restore_state(animator, kept[0].bytes, 30, &error), SINEW_ERROR_DATA, "cut short");
    assert_ok(sinew_animator_restore_state(animator, kept[0].bytes, kept[0].size, &error));
    assert_memory_equal(pose->matrices, late, size);
    sinew_animator_evaluate(animator);
    assert_memory_equal(pose->matrices, early, size);
    sinew_animator_destroy(animator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_replay_to_the_same_poses_and_events),
        cmocka_unit_test(a_replay_can_seek_and_play_in_real_time),
        cmocka_unit_test(a_call_that_no_command_says_ends_the_recording_and_is_reported),
        cmocka_unit_test(a_full_recording_says_so_and_is_still_a_take),
        cmocka_unit_test(a_start_that_fails_says_why_and_leaves_nothing),
        cmocka_unit_test(restoring_the_state_alone_leaves_the_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
