/* The front's own stages, which readers do not call. */
#ifndef SINEW_IO_IMPORT_FRONT_H
#define SINEW_IO_IMPORT_FRONT_H

#include "io/import/import.h"

/* Starts an import of the file at `path`, or of no bytes yet for NULL. After a failure there is nothing to finish. */
sinew_status sn_import_start(sn_import *import, const char *path, const sinew_load_options *options,
                             sinew_error *error);
/* Frees everything, and returns the outcome. */
sinew_status sn_import_finish(sn_import *import, sinew_error *error);

/* Fails for a well-known kind of file that no reader takes. */
bool sn_import_check_kind(sn_import *import);
/* Runs the reader of the file's format. */
bool sn_import_read(sn_import *import);
/* Gives each clip a name of its own, and applies the options that pick and rename one. */
bool sn_import_name_clips(sn_import *import);
/* Fails, as the option `clip_name` is for one clip and the file has `count`. */
void sn_import_fail_to_rename(sn_import *import, int count);
/* Replaces the model's rig with one that has its humanoid map. */
bool sn_import_find_humanoid(sn_import *import);
bool sn_import_build(sn_import *import, sinew_model **model);
/* Takes the place of all those stages for a cooked file. */
bool sn_import_open_cooked(sn_import *import, sinew_model **model);

#endif
