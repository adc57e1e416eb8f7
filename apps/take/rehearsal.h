/* Checking a script before anything plays. */
#ifndef SINEW_TAKE_REHEARSAL_H
#define SINEW_TAKE_REHEARSAL_H

#include "take/loader.h"

/* Runs every command once, to report those that cannot work. */
void take_rehearse(take_loader *loader);

#endif
