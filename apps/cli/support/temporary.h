/* Files that are being written, and that a signal which ends the program removes. */
#ifndef SINEW_CLI_SUPPORT_TEMPORARY_H
#define SINEW_CLI_SUPPORT_TEMPORARY_H

#include <stdio.h>

typedef struct cli_temporary cli_temporary;

/* Creates and opens a new file beside `path`. NULL, with errno set, if it cannot. */
cli_temporary *cli_temporary_create(const char *path, FILE **file);
const char *cli_temporary_name(const cli_temporary *temporary);
/* For a file that has been renamed or removed. Does nothing for NULL. */
void cli_temporary_forget(cli_temporary *temporary);

#endif
