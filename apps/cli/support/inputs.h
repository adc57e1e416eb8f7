/* The files that a command has read, which no output may replace. */
#ifndef SINEW_CLI_SUPPORT_INPUTS_H
#define SINEW_CLI_SUPPORT_INPUTS_H

#include "cli/cli.h"

/* Fails if `path` leads to one of them, by whatever name or link. */
sinew_status cli_refuse_input(const char *path, sinew_error *error);

#endif
