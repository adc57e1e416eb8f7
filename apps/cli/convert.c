#include "cli/convert.h"

#include <stdlib.h>

int convert_open(const cli_arguments *arguments, take_file **take) {
    const char *path = cli_text(arguments, "output");
    if (!take_has_ending(path, ".glb") && !take_has_ending(path, ".vrm"))
        return cli_usage(arguments, "the result is binary glTF, so \"%s\" should end in .glb", path);
    return cli_open_take(arguments, take);
}

/* Committing the output catches what fails here. */
static sinew_status put_bytes(void *file, const void *bytes, size_t size, sinew_error *error) {
    (void)error;
    fwrite(bytes, 1, size, file);
    return SINEW_OK;
}

int convert_save(const cli_arguments *arguments, const take_file *take, sinew_write_options options) {
    const sinew_load_options source_options = take_load_options(take);
    options.source = take_model_path(take, 0);
    options.source_options = &source_options;
    options.image_converter = convert_images();
    options.reporter = cli_warnings();
    cli_output output = {0};
    CLI_TRY(cli_output_open(cli_text(arguments, "output"), &output));
    sinew_error error;
    const sinew_status status =
        sinew_model_write(take_model(take, 0), &options, (sinew_sink){put_bytes, output.file}, &error);
    if (status == SINEW_OK)
        return cli_output_commit(&output);
    cli_output_discard(&output);
    return cli_check(status, &error);
}

/* With --clip, a bare model is playing the one that it names. */
static int save_clips(const cli_arguments *arguments, const take_file *take, const sinew_animator *animator) {
    sinew_playing chosen;
    const bool one = cli_given(arguments, "clip") && sinew_layer_playing_clips(animator, 0, &chosen, 1) == 1;
    const int count = one ? 1 : sinew_animator_clip_count(animator);
    const sinew_clip **clips = calloc((size_t)count + 1, sizeof(const sinew_clip *));
    if (!clips)
        return cli_fail("out of memory");
    for (int i = 0; i < count; i++)
        clips[i] = sinew_animator_clip(animator, one ? chosen.clip : i);
    if (take_model_count(take) > 1)
        cli_warn("the take's attachments are left out; \"sinew bake\" keeps them");
    const int status = convert_save(
        arguments, take, (sinew_write_options){sizeof(sinew_write_options), .clips = clips, .clip_count = count});
    free(clips);
    return status;
}

static int run(const cli_arguments *arguments) {
    take_file *take = NULL;
    CLI_TRY(convert_open(arguments, &take));
    take_player *player = NULL;
    sinew_error error;
    int status = cli_check(take_player_create(take, &player, &error), &error);
    if (status == CLI_OK)
        status = save_clips(arguments, take, take_player_animator(player));
    take_player_destroy(player);
    take_close(take);
    return status;
}

static const cli_option options[] = {
    {"output", "FILE.glb", "the file to write", 'o', true},
    {"clip", "NAME", "for a bare model: keep only this clip, by name or index", 0, false},
    CLI_MOTION_OPTIONS,
    {0},
};

const cli_command cli_convert_command = {
    .name = "convert",
    .operand = "FILE",
    .summary = "write a model, or a take's model with all its clips, as one GLB",
    .details = "FILE is a glTF, FBX or BVH file, or a take. The result has the nodes, skins,\n"
               "morph targets, materials, textures, clips and events, and needs no other file.\n",
    .options = options,
    .loads_model = true,
    .run = run,
};
