/* A player's frames as lines of JSON: the output of `sinew sample`. */
#ifndef SINEW_TAKE_SAMPLE_H
#define SINEW_TAKE_SAMPLE_H

#include "take/player.h"

#include <sinew/json.h>

#include <stdio.h>

SINEW_BEGIN

typedef struct take_sample_options {
    bool vertices; /* add every mesh's deformed positions */
    bool explain;  /* add why each transition was or was not taken */
    bool no_nodes; /* leave the pose out */
} take_sample_options;

/* Plays on to `frame`, and writes its line. The caller checks `out` for write errors. */
sinew_status take_sample(take_player *player, int frame, const take_sample_options *options, FILE *out,
                         sinew_error *error);

/* Writes a whole line, or nothing if the writer has failed. */
sinew_status take_print_line(const sinew_json_writer *line, FILE *out, sinew_error *error);

SINEW_END

#endif
