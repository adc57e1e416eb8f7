#include "cli/bake.h"

#include <stdlib.h>

/* An attachment that is never shown is left out. */
static int save(const cli_arguments *arguments, const take_file *take, const bake_recording *recording) {
    sinew_write_attachment *attachments = calloc((size_t)take_model_count(take), sizeof *attachments);
    if (!attachments)
        return cli_fail("out of memory");
    sinew_write_options options = {.size = sizeof options,
                                   .clips = (const sinew_clip *const[]){recording->clip},
                                   .clip_count = 1,
                                   .as_stored = true,
                                   .attachments = attachments};
    for (int i = 1; i < take_model_count(take); i++) {
        const bake_worn *worn = &recording->worn[i];
        if (worn->at_start || worn->toggle_times.size)
            attachments[options.attachment_count++] =
                (sinew_write_attachment){.size = sizeof *attachments,
                                         .model = take_model(take, i),
                                         .link = take_player_attachment(recording->player, i),
                                         .name = take_model_name(take, i),
                                         .source = take_model_path(take, i),
                                         .detached = !worn->at_start,
                                         .toggle_times = worn->toggle_times.items,
                                         .toggle_count = (int)(worn->toggle_times.size / sizeof(float))};
    }
    const int status = convert_save(arguments, take, options);
    free(attachments);
    return status;
}

static int run(const cli_arguments *arguments) {
    take_file *take = NULL;
    CLI_TRY(convert_open(arguments, &take));
    const char *name = cli_text(arguments, "name");
    const bake_options options = {.name = name ? name : "Baked",
                                  .travel = cli_given(arguments, "root-motion"),
                                  .bare = take_identify(cli_operand(arguments)) == TAKE_KIND_MODEL};
    bake_recording recording = {0};
    int status = bake_record(take, options, &recording);
    if (status == CLI_OK)
        status = save(arguments, take, &recording);
    bake_recording_free(&recording);
    take_close(take);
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
    .details = "The clip has a key at each frame, the take's cuts and its events. The file keeps\n"
               "the model's meshes, materials, textures and extensions, gains the take's\n"
               "attachments, and needs no other file.\n",
    .options = options,
    .opens_take = true,
    .run = run,
};
