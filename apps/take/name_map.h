/* Reading a "nameMap". */
#ifndef SINEW_TAKE_NAME_MAP_H
#define SINEW_TAKE_NAME_MAP_H

#include "take/loader.h"

/* Replaces `options`, unless `map` is NULL. */
void take_read_name_map(take_loader *loader, const sinew_json *map, sinew_bind_options *options);

#endif
