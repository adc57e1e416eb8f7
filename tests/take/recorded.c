#include "recorded.h"

#include "support/test.h"

#include <sinew/cook.h>

#include <stdio.h>

void game_start(recorded_game *game, sinew_animator *animator) {
    game->animator = animator;
    game->frame_count = 0;
    game->frame_open = false;
    assert_ok(sinew_recording_start(animator, SINEW_WITH(sinew_record_options, .model = "game.sinew", .limit = 1 << 20),
                                    &game->recording, &error));
}

/* An edit after the update renumbers the events' layers, so those are left out. */
static void describe(const sinew_animator *animator, char *text, size_t capacity) {
    float move[4];
    sinew_animator_root_delta(animator, move, move + 3);
    size_t used =
        (size_t)snprintf(text, capacity, "%a %a %a %a", move[0] + 0.0, move[1] + 0.0, move[2] + 0.0, move[3] + 0.0);
    for (int i = 0; i < sinew_animator_event_count(animator) && used < capacity; i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        used += (size_t)snprintf(text + used, capacity - used, "; %d %s %s %a %a", (int)event->type, event->state,
                                 event->data ? event->data->name : "", (double)event->time, (double)event->weight);
    }
}

bool game_look(recorded_game *game, bool posed) {
    const bool updated = sinew_recording_frame_count(game->recording) > game->frame_count;
    if (updated) {
        seen_frame *frame = &game->frames[game->frame_count++];
        frame->posed = NULL;
        describe(game->animator, frame->happenings, sizeof frame->happenings);
        game->frame_open = true;
    }
    if (updated || (posed && game->frame_open)) {
        seen_frame *frame = &game->frames[game->frame_count - 1];
        sinew_animator_destroy(frame->posed);
        assert_ok(sinew_animator_clone(game->animator, &frame->posed, &error));
        sinew_animator_evaluate(frame->posed);
    }
    return game->frame_count < MOST_FRAMES && sinew_recording_check(game->recording, NULL) == SINEW_OK;
}

static sinew_status lend_cooked(void *user, const char *path, const void **bytes, size_t *size, sinew_error *error) {
    (void)path, (void)error;
    *bytes = ((const sinew_cooked *)user)->bytes;
    *size = ((const sinew_cooked *)user)->byte_count;
    return SINEW_OK;
}

take_file *game_open_take(const recorded_game *game) {
    const sinew_cook_options options = {sizeof options, .floats = true, .skip_meshes = true,
                                        .animator = sinew_recording_definition(game->recording)};
    sinew_cooked *cooked;
    assert_ok(sinew_model_cook(sinew_recording_model(game->recording), &options, &cooked, &error));
    const char *text;
    size_t length;
    sinew_recording_take(game->recording, &text, &length, NULL);
    take_file *take;
    sinew_error error;
    if (take_open_text("game.take.json", text, length, &(take_options){.reader = {lend_cooked, NULL, cooked}}, &take,
                       &error) != SINEW_OK) {
        fputs(text, stderr);
        fail_msg("%s", error.message);
    }
    sinew_cooked_destroy(cooked);
    return take;
}

static bool all_near(const float *got, const float *want, int count) {
    for (int i = 0; i < count; i++)
        if (!(fabsf(got[i] - want[i]) <= 1e-5F * (1 + fabsf(want[i]))))
            return false;
    return true;
}

static bool same_locals(const sinew_animator *got, const sinew_animator *want) {
    const sinew_animator *const both[] = {got, want};
    const int count = sinew_rig_node_count(sinew_animator_pose(want)->rig);
    sinew_transform *locals = calloc(2 * (size_t)count, sizeof *locals);
    assert_non_null(locals);
    for (int i = 0; i < 2; i++) {
        sinew_animator *clone;
        assert_ok(sinew_animator_clone(both[i], &clone, &error));
        assert_ok(sinew_animator_local_pose(clone, locals + (size_t)i * (size_t)count, count, &error));
        sinew_animator_destroy(clone);
    }
    const bool same = all_near((const float *)locals, (const float *)(locals + count), 10 * count);
    free(locals);
    return same;
}

static const char *difference(const recorded_game *game, const seen_frame *frame, const sinew_animator *replayed) {
    char happenings[sizeof frame->happenings];
    describe(replayed, happenings, sizeof happenings);
    if (strcmp(happenings, frame->happenings) != 0)
        return "events or root motion";
    for (int layer = 0; layer < sinew_animator_layer_count(frame->posed); layer++)
        if (strcmp(sinew_layer_state(replayed, layer), sinew_layer_state(frame->posed, layer)) != 0 ||
            sinew_layer_progress(replayed, layer) != sinew_layer_progress(frame->posed, layer) ||
            sinew_layer_weight(replayed, layer) != sinew_layer_weight(frame->posed, layer))
            return "layers";
    if (!same_locals(replayed, frame->posed))
        return "local poses";
    /* Nodes that such a mask leaves out keep poses from before the recording, or from frames that the game skipped. */
    const char *text;
    sinew_recording_take(game->recording, &text, NULL, NULL);
    const sinew_pose *got = sinew_animator_pose(replayed), *want = sinew_animator_pose(frame->posed);
    if (!strstr(text, "\"rigid\": false") &&
        !all_near(got->matrices, want->matrices, 12 * sinew_rig_node_count(want->rig)))
        return "matrices";
    return all_near(got->values, want->values, sinew_rig_value_count(want->rig)) ? NULL : "values";
}

void game_compare(const recorded_game *game, const take_player *player, int seed) {
    const int frame = take_player_frame(player);
    const char *differing = difference(game, &game->frames[frame], take_player_animator(player));
    if (!differing)
        return;
    const char *text;
    sinew_recording_take(game->recording, &text, NULL, NULL);
    fputs(text, stderr);
    fail_msg("seed %d, frame %d: the %s differ", seed, frame, differing);
}

void game_replay(const recorded_game *game, int seed) {
    take_file *take = game_open_take(game);
    take_player *player;
    assert_ok(take_player_create(take, &player, &error));
    if (game->frame_count)
        assert_int_equal(take_frame_count(take), game->frame_count);
    for (int frame = 0; frame < game->frame_count; frame++) {
        assert_ok(take_player_step(player, &error));
        game_compare(game, player, seed);
    }
    take_player_destroy(player);
    take_close(take);
}

void game_end(recorded_game *game) {
    for (int i = 0; i < game->frame_count; i++)
        sinew_animator_destroy(game->frames[i].posed);
    sinew_animator_destroy(game->animator);
    sinew_recording_destroy(game->recording);
}
