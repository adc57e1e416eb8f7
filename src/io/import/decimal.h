/* Numbers in text formats, read the same in every locale. */
#ifndef SINEW_IO_IMPORT_DECIMAL_H
#define SINEW_IO_IMPORT_DECIMAL_H

#include <stdbool.h>

/*
 * Reads a number such as `12`, `+.5`, `3.` or `-1.5E-07`, and returns where it ends; or NULL if there is none. The
 * result is within a few units of a double's last place, which is ample for a float, and may be infinite. `comma`
 * also takes a comma for the point.
 */
const char *sn_read_decimal(const char *at, const char *end, bool comma, double *number);

#endif
