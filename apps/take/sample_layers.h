/* The "layers" of a line of `sample`. */
#ifndef SINEW_TAKE_SAMPLE_LAYERS_H
#define SINEW_TAKE_SAMPLE_LAYERS_H

#include <sinew/json.h>
#include <sinew/sinew.h>

void take_write_layers(sinew_json_writer *writer, const sinew_animator *animator);

#endif
