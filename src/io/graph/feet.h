#ifndef SINEW_IO_GRAPH_FEET_H
#define SINEW_IO_GRAPH_FEET_H

#include "io/graph/reader.h"

/* A graph's "feet". */
void sn_graph_read_feet(sn_graph_reader *reader, const sinew_json *json);

#endif
