/* Reading a take's own object, and setting a bare model up as a take. */
#ifndef SINEW_TAKE_READ_H
#define SINEW_TAKE_READ_H

#include "take/loader.h"

void take_read(take_loader *loader, const sinew_json *json);
void take_read_bare_model(take_loader *loader);

#endif
