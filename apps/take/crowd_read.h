/* Reading a take's "crowd". */
#ifndef SINEW_TAKE_CROWD_READ_H
#define SINEW_TAKE_CROWD_READ_H

#include "take/loader.h"

void take_read_crowd(take_loader *loader, const sinew_json *json);

#endif
