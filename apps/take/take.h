/*
 * A take is a model, an optional graph and a timed script (see docs/takes.md). An open take is immutable, and any
 * number of players run it. This header opens one, and includes all that its user needs.
 */
#ifndef SINEW_TAKE_TAKE_H
#define SINEW_TAKE_TAKE_H

#include "take/error.h"
#include "take/file.h"
#include "take/kind.h"
#include "take/options.h"
#include "take/player.h"

SINEW_BEGIN

/* Opens a take or a bare model, with every file that it names, and checks the whole script. */
sinew_status take_open(const char *path, const take_options *options, take_file **take, sinew_error *error);
/* The same for a take's text. `path` places the files that it names, and appears in messages. */
sinew_status take_open_text(const char *path, const void *text, size_t size, const take_options *options,
                            take_file **take, sinew_error *error);

SINEW_END

#endif
