/* The take player's own interface; tests/cli covers the take format through `sinew sample`. */
#include "support/test.h"
#include "take/take.h"

#include <stdio.h>

/* Root walks 2 m along +Z in a second, and Arm slides 1 m along +X. */
static const char take_text[] =
    "{\"model\": \"rig.gltf\", \"fps\": 10, \"duration\": 2, \"lua\": \"..\\\\play.lua\","
    " \"rootMotion\": {\"node\": \"Root\"},"
    " \"attachments\": [{\"name\": \"twin\", \"model\": \"rig.gltf\", \"node\": \"Arm\"}],"
    " \"clips\": [{\"name\": \"Go\", \"curves\": ["
    "  {\"node\": \"Root\", \"channel\": \"translation\", \"times\": [0, 1], \"values\": [0, 0, 0, 0, 0, 2]},"
    "  {\"node\": \"Arm\", \"channel\": \"translation\", \"times\": [0, 1], \"values\": [0, 0, 0, 1, 0, 0]}]}],"
    " \"script\": [{\"do\": \"playAnim\", \"clip\": \"Go\"}, {\"at\": 0.2, \"do\": \"save\"},"
    "  {\"at\": 0.5, \"do\": \"detach\", \"attachment\": \"twin\"}, {\"at\": 1.5, \"do\": \"restore\"}]}";

static sinew_status read_file(void *user, const char *path, const void **bytes, size_t *size, sinew_error *error) {
    (void)user;
    const char *text = NULL;
    if (strcmp(path, "in/go.take.json") == 0)
        text = take_text;
    else if (strcmp(path, "in/rig.gltf") == 0)
        text = "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Root\", \"children\": [1]}, {\"name\": "
               "\"Arm\"}]}";
    else
        return take_fail(error, SINEW_ERROR_FILE, "not in the archive");
    *bytes = text;
    *size = strlen(text);
    return SINEW_OK;
}

static const take_options from_memory = {.reader = {.read = read_file}};

static take_player *start(void) {
    take_file *take = NULL;
    take_player *player = NULL;
    assert_ok(take_open("in/go.take.json", &from_memory, &take, &error));
    assert_ok(take_player_create(take, &player, &error));
    return player;
}

static void finish(take_player *player) {
    take_file *take = (take_file *)take_player_take(player);
    take_player_destroy(player);
    take_close(take);
}

/* That the clip has played for this long. */
static void assert_played(const take_player *player, double seconds) {
    const float *arm = take_player_pose(player, 0)->matrices + 12;
    assert_near(arm[3], fmod(seconds, 1), 1e-5);
    assert_near(take_player_placement(player).position[2], 2 * seconds, 1e-5);
    assert_near(take_player_placement(player).matrix[14], 2 * seconds, 1e-5);
}

TEST(a_take_lists_what_it_read) {
    take_player *player = start();
    const take_file *take = take_player_take(player);
    assert_int_equal(take_frame_count(take), 21);
    assert_int_equal(take_source_count(take), 3);
    assert_string_equal(take_source(take, 0), "in/go.take.json");
    assert_string_equal(take_lua_path(take), "in/../play.lua");
    assert_string_equal(take_model_path(take, 1), "in/rig.gltf");
    assert_string_equal(take_model_name(take, 1), "twin");
    assert_null(take_model(take, 2));
    finish(player);
    take_file *other = NULL;
    assert_fails(take_open_text("in/t", "{\"model\": \"x.glb\"}", 18, &from_memory, &other, &error), SINEW_ERROR_FILE,
                 "in/t:1:11");
}

TEST(seeking_gives_what_stepping_does) {
    take_player *player = start();
    assert_int_equal(take_player_frame(player), -1);
    for (int frame = 0; frame <= 13; frame++)
        assert_ok(take_player_step(player, &error));
    assert_int_equal(take_player_frame(player), 13);
    assert_played(player, 1.3);
    assert_null(take_player_pose(player, 1));
    assert_ok(take_player_seek(player, 3, &error));
    assert_played(player, 0.3);
    assert_near(take_player_pose(player, 1)->matrices[3], 0.3, 1e-5);
    assert_ok(take_player_seek(player, 17, &error));
    assert_played(player, 0.4);
    assert_fails(take_player_seek(player, -1, &error), SINEW_ERROR_ARGUMENT, "frame -1");
    finish(player);
}

TEST(free_steps_run_the_script_too) {
    take_player *player = start();
    assert_ok(take_player_advance(player, 0.25, &error));
    assert_played(player, 0.25);
    assert_int_equal(take_player_frame(player), 2);
    assert_ok(take_player_step(player, &error));
    assert_near(take_player_time(player), 0.35, 1e-12);
    assert_fails(take_player_advance(player, NAN, &error), SINEW_ERROR_ARGUMENT, "dt");
    assert_ok(take_player_seek(player, 3, &error));
    assert_played(player, 0.3);
    finish(player);
}

TEST(a_clone_has_its_own_snapshots_and_script) {
    take_player *player = start();
    take_player *clone = NULL;
    assert_ok(take_player_seek(player, 4, &error));
    assert_ok(take_player_clone(player, &clone, &error));
    assert_played(clone, 0.4);
    take_player_skip_commands(player);
    assert_false(take_player_has_commands(player));
    assert_ok(take_player_seek(player, 16, &error));
    assert_played(player, 1.6);
    assert_ok(take_player_restart(player, &error));
    assert_true(take_player_has_commands(player));
    assert_ok(take_player_seek(clone, 16, &error));
    assert_played(clone, 0.3);
    take_player_destroy(clone);
    finish(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_take_lists_what_it_read), cmocka_unit_test(seeking_gives_what_stepping_does),
        cmocka_unit_test(free_steps_run_the_script_too), cmocka_unit_test(a_clone_has_its_own_snapshots_and_script)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
