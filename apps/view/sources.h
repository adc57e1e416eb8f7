/* Every file that a take was made from. */
#ifndef SINEW_VIEW_SOURCES_H
#define SINEW_VIEW_SOURCES_H

#include "take/take.h"
#include "view/watch.h"

/* Watches the take's sources, and the buffers and images that the models among them name. */
void watch_add_take(watch *self, const take_file *take);

#endif
