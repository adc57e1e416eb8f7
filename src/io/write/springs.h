#ifndef SINEW_IO_WRITE_SPRINGS_H
#define SINEW_IO_WRITE_SPRINGS_H

#include "io/write/writer.h"

#include <sinew/springs.h>

/* The model's own springs, unless it has none or they come with its source. */
const sinew_springs_desc *sn_springs_to_write(const sn_writer *writer);
/* Writes those, if any, as a member of the root's "extensions", which is open. */
void sn_write_springs(sn_writer *writer, sinew_json_writer *json);

#endif
