/* Reading the curves that are written in a take. */
#ifndef SINEW_TAKE_CURVES_H
#define SINEW_TAKE_CURVES_H

#include "take/loader.h"

/* One for each entry of the list, in the take's memory. They are fit for use only if the form has no new errors. */
const sinew_curve_desc *take_read_curves(take_loader *loader, const sinew_json *list);

#endif
