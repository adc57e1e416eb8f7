/* sinew cook: a model or a take as one .sinew file. */
#include "cli/cook.h"

#include <stdlib.h>
#include <string.h>

/* Work that is over sooner shows no progress. */
#define QUIET_SECONDS 1.0

typedef struct progress {
    double start;
    int shown; /* per cent */
    bool terminal;
} progress;

/* A terminal's line is written over. A log gets a line for each tenth. */
static void show_progress(void *user, double done) {
    progress *state = user;
    const int percent = (int)(100 * done);
    if (percent == 100 || percent < state->shown + (state->terminal ? 1 : 10) ||
        cli_seconds() - state->start < QUIET_SECONDS)
        return;
    fprintf(stderr, "cooking: %d%%%c", percent, state->terminal ? '\r' : '\n');
    state->shown = percent;
}

static int read_options(const cli_arguments *arguments, sinew_compress_options *compression,
                        sinew_cook_options *options, int *threads) {
    const char *path = cli_text(arguments, "output");
    if (!take_has_ending(path, ".sinew"))
        return cli_usage(arguments, "the result is a cooked file, so \"%s\" should end in .sinew", path);
    options->floats = cli_given(arguments, "floats");
    compression->additive = cli_given(arguments, "additive");
    compression->smallest = cli_given(arguments, "smallest");
    compression->quickest = cli_given(arguments, "quickest");
    if (compression->smallest + compression->quickest + options->floats > 1)
        return cli_usage(arguments, "give only one of --smallest, --quickest and --floats");
    options->skip_meshes = cli_given(arguments, "no-meshes");
    options->shell_from_skin = cli_given(arguments, "shell") && strcmp(cli_text(arguments, "shell"), "skin") == 0;
    if (!options->shell_from_skin)
        CLI_TRY(cli_number(arguments, "shell", 1e-6, 1e6, &compression->shell));
    CLI_TRY(cli_number(arguments, "error", 1e-9, 1e3, &compression->error));
    CLI_TRY(cli_number(arguments, "value-error", 1e-9, 1e3, &compression->value_error));
    return cli_integer(arguments, "threads", 1, 256, threads);
}

static int cook_and_save(const cli_arguments *arguments, const sinew_model *model, sinew_cook_options options) {
    progress state = {.start = cli_seconds(), .terminal = cli_errors_on_terminal()};
    options.progress = show_progress;
    options.user = &state;
    sinew_cooked *cooked = NULL;
    sinew_error error;
    const sinew_status status = sinew_model_cook(model, &options, &cooked, &error);
    if (state.shown && state.terminal)
        fputs("\033[K", stderr);
    CLI_TRY(cli_check(status, &error));
    const char *path = cli_text(arguments, "output");
    const int saved = cli_write_file(path, cooked->bytes, cooked->byte_count);
    if (saved == CLI_OK)
        cook_print_table(path, sinew_model_rig(model), cooked);
    sinew_cooked_destroy(cooked);
    return saved;
}

static int cook_take(const cli_arguments *arguments, const take_file *take, sinew_cook_options options) {
    const sinew_animator *animator = take_animator(take);
    sinew_animator_options setup = take_animator_options(take);
    setup.clip_count = sinew_animator_clip_count(animator);
    const sinew_clip **clips = calloc((size_t)setup.clip_count + 1, sizeof(const sinew_clip *));
    if (!clips)
        return cli_fail("out of memory");
    for (int i = 0; i < setup.clip_count; i++)
        clips[i] = sinew_animator_clip(animator, i);
    setup.clips = clips;
    options.animator = &setup;
    if (take_model_count(take) > 1)
        cli_warn("the take's attachments are left out; cook each of them as a file of its own");
    const int status = cook_and_save(arguments, take_model(take, 0), options);
    free(clips);
    return status;
}

static int run(const cli_arguments *arguments) {
    sinew_compress_options compression = {.size = sizeof compression};
    sinew_cook_options options = {.size = sizeof options, .compression = &compression};
    int threads = cli_core_count() < 256 ? cli_core_count() : 256;
    CLI_TRY(read_options(arguments, &compression, &options, &threads));
    take_file *take = NULL;
    CLI_TRY(cli_open_take(arguments, &take));
    sinew_pool *pool = NULL;
    sinew_error error;
    int status = cli_check(sinew_pool_create(threads, NULL, &pool, &error), &error);
    if (status == CLI_OK) {
        options.parallel = sinew_pool_parallel(pool);
        status = cook_take(arguments, take, options);
    }
    sinew_pool_destroy(pool);
    take_close(take);
    return status;
}

static const cli_option options[] = {
    {"output", "FILE.sinew", "the file to write", 'o', true},
    {"error", "METRES", "how far a point near a joint may stray in model space (0.0001)", 0, false},
    {"shell", "METRES|skin", "how far from its joint that point is (0.03); \"skin\" for each joint's farthest vertex",
     0, false},
    {"value-error", "N", "how far a morph weight or a property may stray (0.001)", 0, false},
    {"additive", NULL, "compress every clip for adding to other poses, and not only those that the graph adds", 0,
     false},
    {"smallest", NULL, "give every clip the layout that takes fewer bytes", 0, false},
    {"quickest", NULL, "give every clip the layout that plays quicker", 0, false},
    {"floats", NULL, "store the clips uncompressed: larger still, and a little quicker to play", 0, false},
    {"no-meshes", NULL, "leave out skins, meshes, materials and images", 0, false},
    {"threads", "N", "threads to work on (one for each core)", 0, false},
    {0},
};

const cli_command cli_cook_command = {
    .name = "cook",
    .operand = "FILE",
    .summary = "write a model or a take, compressed, as one file to ship",
    .details = "FILE is a model, or a take with its clips, events, masks and graph; a take's\n"
               "script is left out. The result works wherever a model does, and the core\n"
               "library opens it without any parser. The same input gives the same bytes.\n",
    .options = options,
    .loads_model = true,
    .run = run,
};
