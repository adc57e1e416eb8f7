/* Corrections to humanoid maps, from takes and the command line. */
#ifndef SINEW_TAKE_HUMANOID_H
#define SINEW_TAKE_HUMANOID_H

#include "take/loader.h"

/*
 * A rig like `rig` with the map as a value corrects it, written in place or named by its path; for no value, `rig`
 * itself. Release it. NULL after an error, and if `rig` is.
 */
sinew_rig *take_read_humanoid(take_loader *loader, const sinew_json *value, const sinew_rig *rig);
/* The same for a path from the command line, or NULL. */
sinew_rig *take_load_humanoid(take_loader *loader, const char *path, const sinew_rig *rig);

/* Corrects the character's map by the options' file, or else by the take's `value`, which may be NULL. */
void take_correct_character(take_loader *loader, const sinew_json *value);

#endif
