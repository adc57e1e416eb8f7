#include "cli/bake.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct bake_job {
    take_file *take;
    bake_source source;
    bake_kept kept;
    bake_roots roots;
    bake_recording recording;
} bake_job;

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return false;
    /* Windows reports no file numbers. */
    return first.st_ino ? first.st_dev == second.st_dev && first.st_ino == second.st_ino : strcmp(a, b) == 0;
}

static int bake(const cli_arguments *arguments, bake_job *job) {
    const char *path = cli_text(arguments, "output"), *name = cli_text(arguments, "name");
    if (!take_has_ending(path, ".glb") && !take_has_ending(path, ".vrm"))
        return cli_usage(arguments, "bake writes binary glTF, so \"%s\" should end in .glb", path);
    CLI_TRY(cli_open_take(arguments, &job->take));
    for (int i = 0; i < take_source_count(job->take); i++)
        if (same_file(path, take_source(job->take, i)))
            return cli_fail("%s is one of the take's own files, and would lose its clips: choose another name", path);
    if (take_model_count(job->take) > 1)
        cli_warn("the take's attachments are left out");

    CLI_TRY(bake_source_read(take_model_path(job->take, 0), cli_given(arguments, "allow-outside"), &job->source));
    /* The model is read a second time here, and may have been saved again in between. */
    if (sinew_json_count(sinew_json_get(job->source.root, "nodes")) !=
        sinew_rig_node_count(sinew_model_rig(take_model(job->take, 0))))
        return cli_fail("%s changed while it was being read", take_model_path(job->take, 0));
    bake_repair_weights(&job->source, take_model(job->take, 0));
    CLI_TRY(bake_roots_find(take_model(job->take, 0), &job->roots));
    CLI_TRY(bake_keep(&job->source, &job->kept));
    CLI_TRY(bake_record(job->take, cli_given(arguments, "root-motion"), &job->recording));
    return bake_write(path, &job->kept, &job->roots, &job->recording, name ? name : "Baked");
}

static int run(const cli_arguments *arguments) {
    bake_job job = {0};
    const int status = bake(arguments, &job);
    bake_recording_free(&job.recording);
    free(job.roots.nodes);
    bake_kept_free(&job.kept);
    bake_source_free(&job.source);
    take_close(job.take);
    return status;
}

static const cli_option options[] = {
    {"output", "FILE.glb", "the file to write", 'o', true},
    {"name", "NAME", "the clip's name (default Baked)", 0, false},
    {"root-motion", NULL, "move the root nodes by the take's root motion, instead of playing in place", 0, false},
    {0},
};

const cli_command cli_bake_command = {
    .name = "bake",
    .operand = "TAKE",
    .summary = "write the model with the take's result as its only clip",
    .details = "The clip has a key at each frame. The file keeps the model's meshes, materials,\n"
               "textures and extensions, and needs no other file.\n",
    .options = options,
    .opens_take = true,
    .run = run,
};
