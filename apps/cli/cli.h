/*
 * What the commands of the `sinew` program share; link the library sinew_cli_support.
 *
 * A command is one `const cli_command cli_NAME_command`. apps/cli/CMakeLists.txt puts it in the program if the library
 * sinew_NAME_command or the file apps/cli/NAME.c exists. In the second case it compiles every NAME*.c, and includes
 * NAME.cmake, if there is one, to add to the target sinew_cli.
 */
#ifndef SINEW_CLI_CLI_H
#define SINEW_CLI_CLI_H

#include "take/take.h"

#include <stdio.h>

SINEW_BEGIN

/* Exit statuses. A helper that returns one has printed its message, unless it returns CLI_OK. */
enum {
    CLI_OK = 0,
    CLI_FAILED = 1,
    CLI_USAGE = 2
};

#define CLI_TRY(call)                  \
    do {                               \
        const int cli_status = (call); \
        if (cli_status != CLI_OK)      \
            return cli_status;         \
    } while (0)

enum {
    CLI_MOST_REPEATS = 15
};

typedef struct cli_option {
    const char *name;  /* without dashes: "size" */
    const char *value; /* its placeholder in the help, such as "WxH"; NULL for a flag */
    const char *help;  /* a phrase, which the help wraps */
    char letter;       /* the short form, or 0 */
    bool required;
} cli_option;

/* Two entries of a list of options, for cli_take_options(). A command that opens a take has them already. */
/* clang-format off */
#define CLI_MOTION_OPTIONS \
    {.name = "motion", "FILE", "for a bare model: retarget this file's clips to it; --clip then picks among them"}, \
    {.name = "motion-humanoid", "FILE", "corrections to the humanoid map of that file"}
/* clang-format on */

typedef struct cli_arguments cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *operand; /* "TAKE", "[FOLDER]" if it may be left out, or NULL for none */
    const char *summary; /* one line */
    const char *details; /* more for its own --help, printed as it is; may be NULL */
    /* Ended by an entry without a name; may be NULL. --help needs no entry. */
    const cli_option *options;
    const char *repeats; /* the one of them that may be given several times, for cli_repeat(); or NULL */
    bool loads_model;    /* adds --scale, --humanoid, --memory-limit and --allow-outside, for cli_take_options() */
    bool opens_take;     /* adds those, and --clip, --duration and --fps */
    int (*run)(const cli_arguments *arguments);
} cli_command;

extern const cli_command cli_info_command, cli_check_command, cli_sample_command, cli_graph_command, cli_bench_command,
    cli_render_command, cli_view_command, cli_bake_command, cli_convert_command, cli_cook_command, cli_demo_command;

/* Parses the words after the command's name and runs it, or prints its help. One command may run another this way. */
int cli_run(const cli_command *command, int count, const char *const *words);

/* A command's entry in the program's own help. */
void cli_print_summary(FILE *out, const char *name, const char *summary);

/* Arguments. The readers leave `*value` alone when the option is absent, so set the default first. */

const char *cli_operand(const cli_arguments *arguments);
/* An option's value, or NULL. */
const char *cli_text(const cli_arguments *arguments, const char *name);
/* One of the values of the option that repeats, in their order; NULL after the last. */
const char *cli_repeat(const cli_arguments *arguments, int index);
bool cli_given(const cli_arguments *arguments, const char *name);
int cli_integer(const cli_arguments *arguments, const char *name, int low, int high, int *value);
int cli_number(const cli_arguments *arguments, const char *name, double low, double high, double *value);
/* From `least` to `most` numbers between commas. `*count` is 0 when the option is absent. */
int cli_numbers(const cli_arguments *arguments, const char *name, int least, int most, double *values, int *count);
/* WIDTHxHEIGHT, each from 1 to `most`. */
int cli_size(const cli_arguments *arguments, const char *name, int most, int *width, int *height);
/* A size in MiB, or with a unit: 500K, 4G. */
int cli_bytes(const cli_arguments *arguments, const char *name, size_t *bytes);
/* The index of the value among `choices`, which end with NULL. */
int cli_choice(const cli_arguments *arguments, const char *name, const char *const *choices, int *value);

/* Messages, on standard error, with control characters escaped. */

/* Returns CLI_FAILED. */
int cli_fail(const char *format, ...) TAKE_PRINTF(1, 2);
/* Returns CLI_USAGE, after pointing to the command's help. */
int cli_usage(const cli_arguments *arguments, const char *format, ...) TAKE_PRINTF(2, 3);
void cli_warn(const char *format, ...) TAKE_PRINTF(1, 2);
/* CLI_OK for SINEW_OK; otherwise prints the error and returns CLI_FAILED. */
int cli_check(sinew_status status, const sinew_error *error);
/* Prints warnings only, for a caller that prints the error itself. */
sinew_reporter cli_warnings(void);
/* Writes one line in the form that editors know: `file:line:column: error: message`. */
void cli_print_problem(FILE *out, const sinew_problem *problem);
/* Writes a name from a file so that it cannot steer a terminal. */
void cli_print_text(FILE *out, const char *text);
/* The same text as a string to free, or NULL without memory. */
char *cli_printable(const char *text);

/* Takes. */

/* The path that SINEW_SIMD names, or SINEW_SIMD_BEST. */
int cli_simd(sinew_simd *simd);
/* The options that the arguments and SINEW_SIMD ask for, with cli_warnings() as the reporter. */
int cli_take_options(const cli_arguments *arguments, take_options *options);
/* Opens the operand with those options, protects its files, and checks the command's --output if it has one. */
int cli_open_take(const cli_arguments *arguments, take_file **take);

/* Inputs. No output may replace a protected file, by whatever name or link, until the command ends. */

/* Does nothing for NULL. */
int cli_protect(const char *path);
/* Every source of a take. */
int cli_protect_take(const take_file *take);
void cli_protect_nothing(void);
/* Refuses an output as opening it would, for doing so before any work. NULL passes. */
int cli_output_check(const char *path);

/* Outputs. A file is written under a temporary name beside its own, so a failure leaves an earlier one whole. */

typedef struct cli_output {
    FILE *file; /* binary; write errors are caught by cli_output_commit() */
    char *path;
    struct cli_temporary *temporary;
} cli_output;

int cli_output_open(const char *path, cli_output *output);
/* Closes the file early, and keeps it for a later commit. After a failure it is discarded. */
int cli_output_close(cli_output *output);
/* Closes the file and moves it into place, or else removes it. */
int cli_output_commit(cli_output *output);
/* Closes and removes it. Does nothing to one that is all zero or has been committed. */
void cli_output_discard(cli_output *output);
/* All of that, for bytes in memory. */
int cli_write_file(const char *path, const void *bytes, size_t size);
/* The same, with the message in `error` instead. */
sinew_status cli_save_file(const char *path, const void *bytes, size_t size, sinew_error *error);

/* Flushes standard output, and fails if anything written to it was lost. */
int cli_flush(void);

/* Seconds on a clock that never goes back. */
double cli_seconds(void);
/* At least 1. */
int cli_core_count(void);
/* Whether standard error is a terminal that can write over a line. */
bool cli_errors_on_terminal(void);

SINEW_END

#endif
