/* sinew bench: how long a crowd takes to update. */
#include "cli/bench.h"
#include "take/sample.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_ROUNDS = 15,
    MAX_CHARACTERS = 1000000
};

/* Of the matrices alone: past this a crowd is more likely a slip than a plan. */
static const double max_pose_bytes = 8e9;

static const char *const outputs[] = {"poses", "palettes", "pairs", NULL};

/* Seconds per frame in each round. */
typedef struct bench_rounds {
    double update[MAX_ROUNDS], skin[MAX_ROUNDS];
    int count;
    double seconds;
    double peaks[MAX_ROUNDS]; /* the slowest frame over the mean */
    double poses;             /* in all, with a throttle */
    int most_poses;
} bench_rounds;

static sinew_status measure(bench_crowd *crowd, bench_rounds *rounds, sinew_error *error) {
    const int frames = crowd->settings.frames;
    rounds->count = frames < MAX_ROUNDS ? frames : MAX_ROUNDS;
    for (int round = 0; round < rounds->count; round++) {
        const int share = (frames + round) / rounds->count;
        bench_times times = {0};
        double slowest = 0;
        for (int frame = 0; frame < share; frame++) {
            const double before = times.update;
            TAKE_TRY(bench_crowd_step(crowd, &times, error));
            slowest = fmax(slowest, times.update - before);
            const int poses = sinew_throttle_pose_count(crowd->throttle);
            rounds->poses += poses;
            rounds->most_poses = poses > rounds->most_poses ? poses : rounds->most_poses;
        }
        rounds->peaks[round] = times.update > 0 ? slowest * share / times.update : 1;
        rounds->update[round] = times.update / share;
        rounds->skin[round] = times.skin / share;
        rounds->seconds += times.update + times.skin;
    }
    return SINEW_OK;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void write_cost(sinew_json_writer *writer, const char *key, double *times, int count, double items) {
    qsort(times, (size_t)count, sizeof *times, compare_times);
    const double median = (times[(count - 1) / 2] + times[count / 2]) / 2;
    char least[64];
    snprintf(least, sizeof least, "%s_min", key);
    sinew_json_write_number(writer, key, round(median / items * 1e12) / 1e3);
    sinew_json_write_number(writer, least, round(times[0] / items * 1e12) / 1e3);
}

static sinew_status report(const bench_crowd *crowd, bench_rounds *rounds, sinew_error *error) {
    const bench_settings *settings = &crowd->settings;
    char checksum[20];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, bench_crowd_checksum(crowd));
    sinew_json_writer writer = {0};
    sinew_json_write_open(&writer, NULL, '{');
    sinew_json_write_string(&writer, "take", take_source(crowd->take, 0));
    sinew_json_write_string(&writer, "simd", sinew_simd_name(settings->simd ? settings->simd : sinew_simd_best()));
    sinew_json_write_number(&writer, "count", settings->count);
    sinew_json_write_number(&writer, "frames", settings->frames);
    sinew_json_write_number(&writer, "threads", settings->threads);
    sinew_json_write_boolean(&writer, "seek", settings->seek);
    sinew_json_write_boolean(&writer, "pose", !settings->no_pose);
    sinew_json_write_number(&writer, "nodes", sinew_rig_node_count(sinew_model_rig(take_model(crowd->take, 0))));
    sinew_json_write_number(&writer, "rounds", rounds->count);
    sinew_json_write_number(&writer, "seconds", round(rounds->seconds * 1e9) / 1e9);
    write_cost(&writer, "ns_per_character", rounds->update, rounds->count, settings->count);
    if (crowd->throttle) {
        qsort(rounds->peaks, (size_t)rounds->count, sizeof *rounds->peaks, compare_times);
        sinew_json_write_string(&writer, "throttle", outputs[settings->output]);
        sinew_json_write_number(&writer, "poses_per_frame", round(rounds->poses / settings->frames * 100) / 100);
        sinew_json_write_number(&writer, "most_poses", rounds->most_poses);
        sinew_json_write_number(&writer, "slowest_frame", round(rounds->peaks[rounds->count / 2] * 1e3) / 1e3);
    }
    if (settings->skin) {
        sinew_json_write_number(&writer, "vertices", crowd->vertex_count);
        write_cost(&writer, "ns_per_vertex", rounds->skin, rounds->count, settings->count * crowd->vertex_count);
    }
    sinew_json_write_number(&writer, "snapshot_bytes", (double)sinew_animator_snapshot_size(crowd->animators[0]));
    sinew_json_write_string(&writer, "checksum", checksum);
    sinew_json_write_close(&writer, '}');
    const sinew_status status = take_print_line(&writer, stdout, error);
    sinew_json_writer_free(&writer);
    return status;
}

static int bench_take(const take_file *take, const bench_settings *settings) {
    const sinew_model *model = take_model(take, 0);
    const int nodes = sinew_rig_node_count(sinew_model_rig(model));
    if (settings->skin && !sinew_model_part_count(model))
        return cli_fail("--skin needs a mesh, and %s has none", take_model_path(take, 0));
    if (12.0 * sizeof(float) * nodes * settings->count > max_pose_bytes)
        return cli_fail("%d characters of %d nodes are past the limit of %g GB of matrices; lower --count",
                        settings->count, nodes, max_pose_bytes / 1e9);
    bench_crowd crowd = {.take = take, .settings = *settings};
    bench_rounds rounds = {0};
    sinew_error error;
    sinew_status status = bench_crowd_create(&crowd, &error);
    if (status == SINEW_OK)
        status = measure(&crowd, &rounds, &error);
    if (status == SINEW_OK)
        status = report(&crowd, &rounds, &error);
    bench_crowd_destroy(&crowd);
    return cli_check(status, &error);
}

static int run(const cli_arguments *arguments) {
    bench_settings settings = {.count = 1000,
                               .frames = 600,
                               .threads = 1,
                               .output = -1,
                               .budget = -1,
                               .skin = cli_given(arguments, "skin"),
                               .seek = cli_given(arguments, "seek"),
                               .no_pose = cli_given(arguments, "no-pose")};
    CLI_TRY(cli_integer(arguments, "count", 1, MAX_CHARACTERS, &settings.count));
    CLI_TRY(cli_integer(arguments, "frames", 1, TAKE_MAX_FRAMES, &settings.frames));
    CLI_TRY(cli_integer(arguments, "threads", 1, 256, &settings.threads));
    if (settings.skin && settings.no_pose)
        return cli_usage(arguments, "--skin needs a pose, so it cannot go with --no-pose");
    CLI_TRY(cli_choice(arguments, "throttle", outputs, &settings.output));
    CLI_TRY(cli_number(arguments, "budget", 0, MAX_CHARACTERS, &settings.budget));
    if (settings.budget >= 0 && settings.output < 0)
        return cli_usage(arguments, "--budget needs --throttle");
    if (settings.output >= 0 && settings.no_pose)
        return cli_usage(arguments, "--throttle chooses who is posed, so it cannot go with --no-pose");
    CLI_TRY(cli_simd(&settings.simd));
    take_file *take;
    CLI_TRY(cli_open_take(arguments, &take));
    const int status = bench_take(take, &settings);
    take_close(take);
    return status;
}

static const cli_option options[] = {
    {.name = "count", "N", "characters, each at its own phase (1000)"},
    {.name = "frames", "F", "updates of each (600)"},
    {.name = "threads", "T", "threads (1)"},
    {.name = "skin",
     NULL,
     "also deform every mesh's positions and normals on the CPU; normals are not made unit length"},
    {.name = "seek", NULL, "move every layer to a random time before each update"},
    {.name = "no-pose", NULL, "only advance clocks, states and events, as for distant characters"},
    {.name = "throttle", "OUTPUT", "update by the take's \"crowd\", or the usual ranks, into poses, palettes or pairs"},
    {.name = "budget", "POSES", "poses a frame for --throttle, in place of the take's"},
    {0}};

const cli_command cli_bench_command = {
    .name = "bench",
    .operand = "TAKE",
    .summary = "Time a crowd that plays a take, down to model-space matrices",
    .details = "The frames are split into up to 15 rounds. ns_per_character is the wall-clock\n"
               "time of one update of one character in the median round, and _min in the\n"
               "fastest. Seeking is part of that; loading, the script and attachments are not.\n"
               "Skinning is timed apart, as ns_per_vertex. The checksum of the last poses is the\n"
               "same for any number of threads.\n",
    .options = options,
    .opens_take = true,
    .run = run};
