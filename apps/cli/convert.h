/* What `sinew convert` shares with `sinew bake`. */
#ifndef SINEW_CLI_CONVERT_H
#define SINEW_CLI_CONVERT_H

#include "cli/cli.h"

#include <sinew/write.h>

/* Checks the name of the command's --output, and opens its operand. */
int convert_open(const cli_arguments *arguments, take_file **take);
/* Writes the take's model to the command's --output. This fills in the options for its source, images and warnings. */
int convert_save(const cli_arguments *arguments, const take_file *take, sinew_write_options options);

/* Turns TGA, BMP, PSD and GIF into PNG; all zero in a build without stb. */
sinew_image_converter convert_images(void);

#endif
