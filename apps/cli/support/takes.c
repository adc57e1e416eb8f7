/* The options that every command with a take or a model has. */
#include "cli/support/arguments.h"

#include <stdlib.h>
#include <string.h>

const cli_option cli_take_option_list[] = {
    {.name = "clip", "NAME", "for a bare model: loop this clip, by name or index, instead of the first"},
    CLI_MOTION_OPTIONS,
    {.name = "duration", "SECONDS", "replace the take's duration, or the length of a bare model's clip"},
    {.name = "fps", "N", "replace the take's updates per second (60 for a bare model)"},
    {0}};

const cli_option cli_model_option_list[] = {
    {.name = "scale",
     "METRES",
     "the length of a unit of an FBX or BVH file; by default an FBX file's own, and 0.01 for BVH"},
    {.name = "humanoid", "FILE", "correct the model's humanoid map with this file; \"sinew info\" saves one"},
    {.name = "memory-limit", "MIB", "the memory that loading a file may take, in MiB or as in 4G (1024)"},
    {.name = "allow-outside", NULL, "let a model name files outside its own folder"},
    {0}};

int cli_simd(sinew_simd *simd) {
    const char *wanted = getenv("SINEW_SIMD");
    *simd = SINEW_SIMD_BEST;
    if (!wanted || !*wanted)
        return CLI_OK;
    char supported[128] = "";
    int found = -1;
    for (int i = 0; sinew_simd_name((sinew_simd)i); i++) {
        const size_t used = strlen(supported);
        if (strcmp(wanted, sinew_simd_name((sinew_simd)i)) == 0)
            found = i;
        if (i != SINEW_SIMD_BEST && sinew_simd_supported((sinew_simd)i))
            snprintf(supported + used, sizeof supported - used, "%s%s", used ? ", " : "",
                     sinew_simd_name((sinew_simd)i));
    }
    if (found < 0)
        return cli_fail("SINEW_SIMD is \"%s\", which names no SIMD path; this machine has %s", wanted, supported);
    if (!sinew_simd_supported((sinew_simd)found))
        return cli_fail("SINEW_SIMD is \"%s\", which this machine lacks; it has %s", wanted, supported);
    *simd = (sinew_simd)found;
    return CLI_OK;
}

int cli_take_options(const cli_arguments *arguments, take_options *options) {
    *options = (take_options){.clip = cli_text(arguments, "clip"),
                              .motion = cli_text(arguments, "motion"),
                              .motion_humanoid = cli_text(arguments, "motion-humanoid"),
                              .humanoid = cli_text(arguments, "humanoid"),
                              .allow_outside = cli_given(arguments, "allow-outside"),
                              .reporter = cli_warnings()};
    CLI_TRY(cli_number(arguments, "duration", 1e-6, 1e12, &options->duration));
    CLI_TRY(cli_number(arguments, "fps", 1e-6, TAKE_MAX_FPS, &options->fps));
    CLI_TRY(cli_number(arguments, "scale", SINEW_MIN_SCALE, SINEW_MAX_SCALE, &options->scale));
    CLI_TRY(cli_bytes(arguments, "memory-limit", &options->memory_limit));
    return cli_simd(&options->simd);
}

/* Warnings wait for the outcome, so that a failure is one message. */
typedef struct held_problems {
    FILE *warnings;
    int errors;
} held_problems;

static void hold_problem(void *user, const sinew_problem *problem) {
    held_problems *held = user;
    if (problem->severity == SINEW_SEVERITY_ERROR)
        held->errors++;
    else
        cli_print_problem(held->warnings ? held->warnings : stderr, problem);
}

int cli_open_take(const cli_arguments *arguments, take_file **take) {
    take_options options;
    CLI_TRY(cli_take_options(arguments, &options));
    options.unplayed = !arguments->command->opens_take;
    char *text = NULL;
    size_t length = 0;
    held_problems held = {0};
#ifndef _WIN32
    held.warnings = open_memstream(&text, &length);
#endif
    options.reporter = (sinew_reporter){hold_problem, &held};
    sinew_error error;
    const sinew_status status = take_open(cli_operand(arguments), &options, take, &error);
    if (held.warnings && fclose(held.warnings) == 0 && status == SINEW_OK)
        fwrite(text, 1, length, stderr);
    free(text);
    if (held.errors > 1)
        return cli_fail("%s (\"sinew check\" lists all %d errors)", error.message, held.errors);
    CLI_TRY(cli_check(status, &error));
    if (cli_protect_take(*take) == CLI_OK && cli_output_check(cli_text(arguments, "output")) == CLI_OK)
        return CLI_OK;
    take_close(*take);
    *take = NULL;
    return CLI_FAILED;
}
