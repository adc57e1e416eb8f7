/* `sinew render`, run as the program runs it, in a folder of its own. */
#define _XOPEN_SOURCE 700

#include "render/gif.h"
#include "render/headless.h"
#include "render/stage.h"
#include "support/test.h"
#include "take/crowd.h"

#include "cli/cli.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_GIF
#include <stb_image.h>

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define CHARACTER SOURCE_DIR "/examples/character.glb"
#define STRESS_TEST SHARED_DIR "/models/MorphStressTest/MorphStressTest.glb"

static const char arm[] = SOURCE_DIR "/examples/arm.take.json";
static const char shape[] = SOURCE_DIR "/examples/shape.glb";

static char messages[4096];

/* Returns the exit status, and leaves what went to standard error in `messages`. */
#define RENDER(...) render((const char *const[]){__VA_ARGS__, NULL})

static int render(const char *const *words) {
    int count = 0;
    while (words[count])
        count++;
    FILE *log = tmpfile();
    const int terminal = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    const int status = cli_run(&cli_render_command, count, words);
    fflush(stderr);
    dup2(terminal, STDERR_FILENO);
    close(terminal);
    rewind(log);
    messages[fread(messages, 1, sizeof messages - 1, log)] = '\0';
    fclose(log);
    return status;
}

#define assert_renders(...)                   \
    do {                                      \
        if (RENDER(__VA_ARGS__) || *messages) \
            fail_msg("%s", messages);         \
    } while (0)

#define assert_refuses(status, words, ...)                           \
    do {                                                             \
        assert_int_equal(RENDER(__VA_ARGS__), status);               \
        if (!strstr(messages, words))                                \
            fail_msg("\"%s\" does not say \"%s\"", messages, words); \
    } while (0)

static void write_text(const char *path, const char *text) {
    assert_int_equal(cli_write_file(path, text, strlen(text)), CLI_OK);
}

/* Returns how many there were, hidden ones included. */
static size_t remove_files(void) {
    glob_t found;
    glob("*", 0, NULL, &found);
    glob(".[!.]*", GLOB_APPEND, NULL, &found);
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

/* A PNG, or a GIF as a viewer would show it. */
typedef struct film {
    int width, height, count;
    uint8_t *pixels;
    int *milliseconds;
    size_t file_size;
} film;

static film load(const char *path) {
    static uint8_t bytes[1 << 22];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    film result = {.count = 1, .file_size = fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    int channels;
    if (bytes[0] == 'G')
        result.pixels = stbi_load_gif_from_memory(bytes, (int)result.file_size, &result.milliseconds, &result.width,
                                                  &result.height, &result.count, &channels, 4);
    else
        result.pixels =
            stbi_load_from_memory(bytes, (int)result.file_size, &result.width, &result.height, &channels, 4);
    assert_non_null(result.pixels);
    return result;
}

static void unload(film *self) {
    free(self->pixels);
    free(self->milliseconds);
}

static const uint8_t *pixel_of(const film *self, int frame, int index) {
    return self->pixels + 4 * (frame * self->width * self->height + index);
}

static double mean_difference(const film *a, int a_frame, const film *b, int b_frame) {
    double sum = 0;
    for (int i = 0; i < 4 * a->width * a->height; i++)
        sum += abs(pixel_of(a, a_frame, 0)[i] - pixel_of(b, b_frame, 0)[i]);
    return sum / (3 * a->width * a->height);
}

static int silhouette_difference(const film *a, int a_frame, const film *b, int b_frame) {
    int count = 0;
    for (int i = 0; i < a->width * a->height; i++)
        count += (pixel_of(a, a_frame, i)[3] >= 128) != (pixel_of(b, b_frame, i)[3] >= 128);
    return count;
}

static int count_opaque(const film *self, int frame) {
    int count = 0;
    for (int i = 0; i < self->width * self->height; i++)
        count += pixel_of(self, frame, i)[3] >= 128;
    return count;
}

static int total_milliseconds(const film *self) {
    int sum = 0;
    for (int i = 0; i < self->count; i++) {
        assert_true(self->milliseconds[i] >= 20);
        sum += self->milliseconds[i];
    }
    return sum;
}

#define CUT_OUT "--size", "96x72", "--no-floor", "--background", "transparent"

TEST(a_gif_shows_the_frames_at_the_right_times) {
    assert_renders(shape, "--size", "96x72", "--duration", "1", "--fps", "60", "-o", "all.gif");
    assert_renders(shape, "--size", "96x72", "--duration", "1", "--fps", "60", "--frame", "40", "-o", "one.PNG");
    film all = load("all.gif");
    film one = load("one.PNG");
    assert_int_equal(all.count, 30);
    assert_int_equal(total_milliseconds(&all), 1000);
    assert_true(mean_difference(&all, 20, &one, 0) < 1);
    assert_true(mean_difference(&all, 10, &one, 0) > 2 * mean_difference(&all, 20, &one, 0));
    unload(&all);
    unload(&one);
    assert_renders(shape, "--size", "8x8", "--duration", "2", "--fps", "7", "-o", "all.gif");
    all = load("all.gif");
    assert_int_equal(all.count, 14);
    assert_int_equal(total_milliseconds(&all), 2000);
    unload(&all);
    assert_int_equal(remove_files(), 2);
}

TEST(a_gif_stores_only_changes_and_copes_with_new_colours) {
    enum {
        SIDE = 40
    };
    static uint8_t pictures[2][4 * SIDE * SIDE];
    uint64_t seed = 5;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t level = (uint8_t)(8 * random_below(&seed, 32));
        memcpy(pictures[0] + 4 * i, (uint8_t[]){level, 0, 0, 255}, 4);
        memcpy(pictures[1] + 4 * i, (uint8_t[]){0, 200, level, 255}, 4);
    }
    census seen = {0};
    FILE *file = fopen("made.gif", "wb");
    assert_true(census_add(&seen, pictures[0], SIDE * SIDE));
    gif *writer = gif_open(file, SIDE, SIDE, &seen, false);
    census_free(&seen);
    for (int i = 0; i < 50; i++)
        assert_true(gif_add(writer, pictures[i == 48], (i + 1) * 0.1));
    assert_true(gif_close(writer));
    fclose(file);
    film made = load("made.gif");
    assert_int_equal(made.count, 50);
    for (int i = 0; i < 50; i++)
        assert_memory_equal(pixel_of(&made, i, 0), pictures[i == 48], sizeof *pictures);
    assert_true(made.file_size < 6 * SIDE * SIDE);
    unload(&made);
    remove_files();
}

TEST(numbered_frames_and_a_sheet_hold_the_same_pictures) {
    assert_renders(arm, "--fps", "2", "--duration", "2.5", "--size", "96x72", "--background", "#08f", "-o",
                   "5%_%02d.png");
    assert_renders(arm, "--fps", "2", "--duration", "2.5", "--size", "96x72", "--background", "0088FF", "--sheet", "6",
                   "-o", "sheet.png");
    film last = load("5%_05.png");
    film sheet = load("sheet.png");
    assert_memory_equal(last.pixels, "\x00\x88\xff\xff", 4);
    assert_int_equal(sheet.width, 3 * 96);
    assert_int_equal(sheet.height, 2 * 72);
    for (int y = 16; y < 72; y++) /* below the label */
        assert_memory_equal(pixel_of(&sheet, 0, (72 + y) * sheet.width + 2 * 96), pixel_of(&last, 0, y * 96), 4 * 96);
    unload(&last);
    unload(&sheet);
    assert_int_equal(remove_files(), 7);
}

static void assert_in_view(const char *path) {
    film all = load(path);
    for (int frame = 0; frame < all.count; frame++) {
        assert_true(count_opaque(&all, frame) > 60);
        for (int i = 0; i < 96 * 72; i++)
            if (i < 96 || i >= 96 * 71 || i % 96 == 0 || i % 96 == 95)
                assert_int_equal(pixel_of(&all, frame, i)[3], 0);
    }
    unload(&all);
}

static void write_walk(const char *attachments) {
    char text[2048];
    snprintf(text, sizeof text,
             "{\"model\": \"" CHARACTER "\", \"fps\": 5, \"duration\": 4, \"attachments\": [%s],"
             " \"rootMotion\": {\"node\": \"Root\", \"parts\": [\"x\", \"z\", \"yaw\"]},"
             " \"script\": [{\"do\": \"playAnim\", \"clip\": \"WalkForward\"}]}",
             attachments);
    write_text("walk.json", text);
}

TEST(root_motion_attachments_and_crowds_stay_in_view) {
    write_walk("");
    assert_renders("walk.json", CUT_OUT, "--camera", "90", "-o", "way.gif");
    assert_renders("walk.json", CUT_OUT, "--camera", "90", "--follow", "-o", "followed.gif");
    assert_renders("walk.json", CUT_OUT, "--crowd", "7", "--skeleton", "-o", "crowd.gif");
    write_walk("{\"name\": \"sword\", \"model\": \"" SOURCE_DIR "/examples/sword.glb\", \"node\": \"Grip_L\"}");
    assert_renders("walk.json", CUT_OUT, "--camera", "90", "--follow", "-o", "armed.gif");
    static const char *const paths[] = {"way.gif", "followed.gif", "crowd.gif", "armed.gif"};
    film films[4];
    for (int i = 0; i < 4; i++) {
        assert_in_view(paths[i]);
        films[i] = load(paths[i]);
    }
    /* A cycle takes four frames, so frame 16 has the pose of frame 0 in another place. */
    assert_int_equal(silhouette_difference(&films[0], 0, &films[0], 16),
                     count_opaque(&films[0], 0) + count_opaque(&films[0], 16));
    assert_true(silhouette_difference(&films[1], 0, &films[1], 16) < 10);
    assert_true(silhouette_difference(&films[1], 0, &films[3], 0) > 20);
    for (int i = 0; i < 4; i++)
        unload(&films[i]);
    remove_files();
}

/* The runs of columns that have something in them, and the height of each run. */
static int find_figures(const film *self, int frame, int heights[4]) {
    int count = 0;
    for (int x = 0, before = 0; x < self->width; x++) {
        int height = 0;
        for (int y = self->height; y--;)
            height = pixel_of(self, frame, y * self->width + x)[3] >= 128 ? self->height - y : height;
        if (height && !before && count < 4)
            heights[count++] = 0;
        if (height && height > heights[count - 1])
            heights[count - 1] = height;
        before = height;
    }
    return count;
}

TEST(takes_stand_side_by_side_in_their_order_from_any_side_and_keep_time) {
    static const char hare[] = SOURCE_DIR "/examples/hare.glb";
    static const char bear[] = SOURCE_DIR "/examples/bear.glb";
    static const char *const cameras[] = {"0,0", "90,0", "180,0", "-90,0"};
    write_walk("");
    for (int i = 0; i < 4; i++) {
        assert_renders("walk.json", "--beside", hare, "--beside=walk.json", "--follow", CUT_OUT, "--camera", cameras[i],
                       "--duration", "1", "-o", "row.gif");
        assert_in_view("row.gif");
        film row = load("row.gif");
        int heights[4] = {0};
        assert_int_equal(find_figures(&row, 4, heights), 3);
        assert_true(heights[1] > heights[0] + 5 && abs(heights[2] - heights[0]) <= 1);
        unload(&row);
    }
    /* One that stands still, beside one whose cycle takes 0.8 s at any frame rate. */
    assert_renders(bear, "--beside", "walk.json", "--follow", CUT_OUT, "--camera", "90", "--fps", "10", "--duration",
                   "1", "-o", "row.gif");
    film row = load("row.gif");
    assert_true(silhouette_difference(&row, 0, &row, 8) < 5 && silhouette_difference(&row, 0, &row, 2) > 15);
    unload(&row);
    assert_refuses(CLI_FAILED, "none.glb", hare, "--beside", "walk.json", "--beside", "none.glb", "-o", "none.png");
    assert_int_equal(remove_files(), 2);
}

TEST(a_member_of_a_crowd_runs_the_commands_on_its_way_at_their_times) {
    const char text[] = "{\"model\": \"" CHARACTER "\", \"fps\": 10, \"duration\": 1,"
                        " \"script\": [{\"at\": 0.2, \"do\": \"playAnim\", \"clip\": \"Idle\"}]}";
    take_file *take = NULL;
    take_player *leader = NULL;
    take_player *member = NULL;
    assert_ok(take_open_text("take", text, strlen(text), NULL, &take, &error));
    assert_ok(take_player_create(take, &leader, &error));
    assert_ok(take_player_step(leader, &error));
    assert_ok(take_crowd_recruit(leader, 1, take_duration(take), &member, &error));
    assert_near(take_player_time(member), 0.6, 1e-9);
    assert_near(sinew_layer_time(take_player_animator(member), 0), 0.4, 1e-6);
    take_player_destroy(member);
    take_player_destroy(leader);
    take_close(take);
}

TEST(a_scripts_masks_start_where_the_takes_do) {
    write_text("take.json", "{\"model\": \"" CHARACTER "\", \"rootBone\": \"Chest\", \"entityName\": \"Hero\"}");
    write_text("mask.script", "local animator = model.get_animator('#model')\n"
                              "local layer = animator:add_layer('Top', {mask = {Hero = {children = true}}})\n"
                              "layer:play_clip('Run') animator:update(0)\n"
                              "print(layer:influence('Hips'), layer:influence('Chest'))");
    assert_int_equal(RENDER("take.json", CUT_OUT, "--lua", "mask.script", "-o", "out.png"), CLI_OK);
    assert_string_equal(messages, "mask.script:4: 0.0 1.0\n");
    remove_files();
}

TEST(a_failure_leaves_no_file_and_keeps_the_earlier_one) {
    write_text("old.gif", "earlier");
    write_text("bad.vp", "#version 140\nvoid main() {\n    gl_Position = oops;\n}\n");
    write_text("frame_0.png", "earlier");
    assert_int_equal(symlink("nowhere/at/all", "gone"), 0);
    assert_refuses(CLI_FAILED, "bad.vp:3: ", shape, "--vertex-shader", "bad.vp", "-o", "old.gif");
    assert_refuses(CLI_FAILED, "none.fp", shape, "--fragment-shader", "none.fp", "-o", "new.png");
    assert_refuses(CLI_FAILED, "gone/new.png", shape, "-o", "gone/new.png");
    assert_refuses(CLI_FAILED, "no frame 9999", shape, "--frame", "9999", "-o", "new.png");

    /* A limit on the size of files stands in for a full disk. */
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, before.rlim_max});
    const int gif_status = RENDER(shape, "--size", "96x72", "--fps", "5", "-o", "old.gif");
    const int frames_status = RENDER(shape, "--size", "96x72", "--fps", "5", "-o", "frame_%d.png");
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(gif_status, CLI_FAILED);
    assert_int_equal(frames_status, CLI_FAILED);

    for (int i = 0; i < 2; i++) {
        char text[16] = "";
        const int file = open(i ? "old.gif" : "frame_0.png", O_RDONLY);
        assert_int_equal(read(file, text, sizeof text - 1), 7);
        close(file);
    }
    assert_int_equal(remove_files(), 4);
}

TEST(wrong_usage_is_explained) {
    assert_refuses(CLI_USAGE, ".png or .gif", shape, "-o", "movie.mp4");
    assert_refuses(CLI_USAGE, "--sheet", shape, "--sheet", "4", "-o", "a.gif");
    assert_refuses(CLI_USAGE, "limit", shape, "--sheet", "1000", "--size", "4000x4000", "-o", "a.png");
    assert_refuses(CLI_USAGE, "pitch", shape, "--camera", "0,120", "-o", "a.png");
    assert_refuses(CLI_USAGE, "\"12345\"", shape, "--background", "12345", "-o", "a.png");
    assert_refuses(CLI_USAGE, "needs --lua", shape, "--click", "1", "-o", "a.png");
    assert_int_equal(remove_files(), 0);
}

TEST(defolds_example_plays_its_clips_in_turn_with_the_built_in_silhouette) {
#define EXAMPLE model, CUT_OUT, "--fps", "5", "--duration", "6"
#define SCRIPT "--lua", script, "--click", "2,4"
    const char *model = STRESS_TEST;
    const char *script = SHARED_DIR "/sources/morph_target.script";
    const char *shader = SHARED_DIR "/sources/morph_target.vp";
    if (access(model, R_OK) != 0)
        skip();
    write_text("turns.json", "{\"model\": \"" STRESS_TEST "\", \"fps\": 5, \"duration\": 6, \"script\": ["
                             "{\"do\": \"playAnim\", \"clip\": \"TheWave\"},"
                             "{\"at\": 2, \"do\": \"playAnim\", \"clip\": \"Pulse\"},"
                             "{\"at\": 4, \"do\": \"playAnim\", \"clip\": \"Individuals\"}]}");
    assert_renders("turns.json", CUT_OUT, "-o", "turns.gif");
    if (RENDER(EXAMPLE, SCRIPT, "-o", "built_in.gif") != CLI_OK && strstr(messages, "without Lua")) {
        remove_files();
        skip();
    }
    assert_renders(EXAMPLE, SCRIPT, "--vertex-shader", shader, "-o", "custom.gif");
    film turns = load("turns.gif");
    film built_in = load("built_in.gif");
    film custom = load("custom.gif");
    int moving = 0;
    assert_int_equal(custom.count, 30);
    for (int i = 0; i < custom.count; i++) {
        assert_int_equal(silhouette_difference(&custom, i, &built_in, i), 0);
        assert_int_equal(silhouette_difference(&turns, i, &built_in, i), 0);
        moving += silhouette_difference(&custom, i, &custom, 0) > 10;
    }
    assert_true(moving > 15);
    unload(&turns);
    unload(&built_in);
    unload(&custom);
    remove_files();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gif_shows_the_frames_at_the_right_times),
        cmocka_unit_test(a_gif_stores_only_changes_and_copes_with_new_colours),
        cmocka_unit_test(numbered_frames_and_a_sheet_hold_the_same_pictures),
        cmocka_unit_test(root_motion_attachments_and_crowds_stay_in_view),
        cmocka_unit_test(takes_stand_side_by_side_in_their_order_from_any_side_and_keep_time),
        cmocka_unit_test(a_member_of_a_crowd_runs_the_commands_on_its_way_at_their_times),
        cmocka_unit_test(a_scripts_masks_start_where_the_takes_do),
        cmocka_unit_test(a_failure_leaves_no_file_and_keeps_the_earlier_one),
        cmocka_unit_test(wrong_usage_is_explained),
        cmocka_unit_test(defolds_example_plays_its_clips_in_turn_with_the_built_in_silhouette),
    };
    headless context = {0};
    sinew_error error;
    if (headless_open(HEADLESS_ANY, &context, &error) != SINEW_OK)
        return 77;
    headless_close(&context);
    char folder[] = "render-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || chdir("..") != 0 || rmdir(folder) != 0;
}
