/* The kinds of file that `sinew render` makes. Results follow cli.h. */
#ifndef SINEW_RENDER_OUTPUTS_H
#define SINEW_RENDER_OUTPUTS_H

#include "render/shoot.h"

/* These write to an open file, which the caller commits. */
int output_still(shoot *source, cli_output *output);
int output_sheet(shoot *source, cli_output *output);
int output_gif(shoot *source, cli_output *output);

/* No frame is moved into place until all have been written. */
int output_frames(shoot *source);

#endif
