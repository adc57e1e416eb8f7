/* A parsed command line. */
#ifndef SINEW_CLI_SUPPORT_ARGUMENTS_H
#define SINEW_CLI_SUPPORT_ARGUMENTS_H

#include "cli/cli.h"

enum {
    CLI_MAX_OPTIONS = 48
};

struct cli_arguments {
    const cli_command *command;
    const char *operand;
    const cli_option *options[CLI_MAX_OPTIONS]; /* the command's own, and then the shared ones */
    const char *values[CLI_MAX_OPTIONS];        /* NULL when absent; empty for a flag */
    int option_count;
    const char *repeats[CLI_MOST_REPEATS];
    int repeat_count;
};

extern const cli_option cli_take_option_list[], cli_model_option_list[];

void cli_print_help(const cli_arguments *arguments);

#endif
