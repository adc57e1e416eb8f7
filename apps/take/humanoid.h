/* Corrections to humanoid maps, from takes and the command line. */
#ifndef SINEW_TAKE_HUMANOID_H
#define SINEW_TAKE_HUMANOID_H

#include "take/loader.h"

/* A rig like `rig` with its map as a file corrects it; for no path, `rig` itself. Release it. NULL after an error. */
sinew_rig *take_load_humanoid(take_loader *loader, const char *path, const sinew_rig *rig);

/* Corrects the character's map by the options' file, or else by the take's `value`, which may be NULL. */
void take_correct_character(take_loader *loader, const sinew_json *value);

#endif
