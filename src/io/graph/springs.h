/* The "springs" key of a graph. */
#ifndef SINEW_IO_GRAPH_SPRINGS_H
#define SINEW_IO_GRAPH_SPRINGS_H

#include "io/graph/reader.h"

#define SN_SPRINGS_TYPES (SINEW_FIELD_TYPE(BOOLEAN) | SINEW_FIELD_TYPE(ARRAY) | SINEW_FIELD_TYPE(OBJECT))

void sn_graph_read_springs(sn_graph_reader *reader, const sinew_json *value);

#endif
