/* Reading what a game's recording has and other takes lack. */
#ifndef SINEW_TAKE_REPLAY_READ_H
#define SINEW_TAKE_REPLAY_READ_H

#include "take/loader.h"

/* If the script has updates, lists them as the take's frames, and sets its duration and its mean rate. */
void take_read_steps(take_loader *loader, const sinew_json *json);
/* These two prepare a command's "bytes" and its "definition". */
bool take_read_bytes(take_loader *loader, take_command *command);
bool take_read_definition(take_loader *loader, take_command *command);

#endif
