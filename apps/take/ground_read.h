#ifndef SINEW_TAKE_GROUND_READ_H
#define SINEW_TAKE_GROUND_READ_H

#include "take/loader.h"

/* Reads a take's "ground", which may be absent. */
void take_read_ground(take_loader *loader, const sinew_json *json);

#endif
