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
    int status = job_fit(arguments, take, &asked);
    if (status == CLI_OK)
        status = render(&asked, take, &output);
    cli_output_discard(&output);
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
    .opens_take = true,
    .run = run,
};
