/* A take's springs: its key, and the commands that steer them. */
#ifndef SINEW_TAKE_SPRINGS_H
#define SINEW_TAKE_SPRINGS_H

#include "take/commands.h"
#include "take/loader.h"

/* They replace those of the take's graph. Without an animator it only checks their form. `json` may be NULL. */
void take_read_springs(take_loader *loader, const sinew_json *json);

sinew_status take_set_spring_weight(take_run *run);
sinew_status take_set_wind(take_run *run);

#endif
