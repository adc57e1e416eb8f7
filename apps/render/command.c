/* `sinew render`. */
#include "render/outputs.h"

static int render(const job *asked, const take_file *take, cli_output *output) {
    static int (*const writers[])(shoot *, cli_output *) = {
        [JOB_STILL] = output_still, [JOB_SHEET] = output_sheet, [JOB_GIF] = output_gif};
    CLI_TRY(job_check_outputs(asked, take));
    if (asked->kind != JOB_FRAMES)
        CLI_TRY(cli_output_open(asked->output, output));
    shoot source;
    int status = shoot_open(asked, take, &source);
    if (status == CLI_OK)
        status = asked->kind == JOB_FRAMES ? output_frames(&source) : writers[asked->kind](&source, output);
    shoot_close(&source);
    return status == CLI_OK && asked->kind != JOB_FRAMES ? cli_output_commit(output) : status;
}

/* They get the first take's frames, and none of the options that say how to read its files or what it plays. */
static int open_beside(const cli_arguments *arguments, const take_options *first_options, const take_file *first,
                       job *asked) {
    const take_options options = {.duration = take_duration(first),
                                  .fps = take_fps(first),
                                  .allow_outside = first_options->allow_outside,
                                  .memory_limit = first_options->memory_limit,
                                  .simd = first_options->simd,
                                  .reporter = first_options->reporter};
    sinew_error error;
    for (const char *path; (path = cli_repeat(arguments, asked->beside_count)) != NULL; asked->beside_count++)
        CLI_TRY(cli_check(take_open(path, &options, &asked->beside[asked->beside_count], &error), &error));
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    job asked;
    take_options options;
    CLI_TRY(job_read(arguments, &asked));
    CLI_TRY(cli_take_options(arguments, &options));
    options.idle = asked.lua != NULL;
    take_file *take;
    sinew_error error;
    CLI_TRY(cli_check(take_open(cli_operand(arguments), &options, &take, &error), &error));
    cli_output output = {0};
    if (sinew_model_faces_back(take_model(take, 0)) && !cli_given(arguments, "camera"))
        asked.orbit.yaw += STAGE_HALF_TURN;
    int status = job_fit(arguments, take, &asked);
    if (status == CLI_OK)
        status = open_beside(arguments, &options, take, &asked);
    if (status == CLI_OK)
        status = render(&asked, take, &output);
    cli_output_discard(&output);
    while (asked.beside_count)
        take_close(asked.beside[--asked.beside_count]);
    take_close(take);
    return status;
}

const cli_command cli_render_command = {
    .name = "render",
    .operand = "TAKE",
    .summary = "draw a take or a model as a PNG, a GIF, numbered frames or a contact sheet",
    .details = "It needs no display and no GPU. The camera is placed so that the whole animation fits.\n"
               "\n"
               "Examples:\n"
               "  sinew render arm.take.json -o arm.gif\n"
               "  sinew render character.glb --clip Run --sheet 8 --camera 90 -o run.png\n"
               "  sinew render character.take.json --fps 30 -o frames/%04d.png\n",
    .options = job_options,
    .repeats = "beside",
    .opens_take = true,
    .run = run,
};
