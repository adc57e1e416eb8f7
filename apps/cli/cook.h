/* What the files of `sinew cook` share. */
#ifndef SINEW_CLI_COOK_H
#define SINEW_CLI_COOK_H

#include "cli/cli.h"

#include <sinew/cook.h>

/* Each clip's sizes and worst errors, and what the file's bytes went on. */
void cook_print_table(const char *path, const sinew_rig *rig, const sinew_cooked *cooked);

#endif
