/* The readers of a graph's keys that declare a face. */
#ifndef SINEW_IO_GRAPH_FACE_H
#define SINEW_IO_GRAPH_FACE_H

#include "io/graph/reader.h"

void sn_graph_read_expressions(sn_graph_reader *reader, const sinew_json *value);
void sn_graph_read_correctives(sn_graph_reader *reader, const sinew_json *value);
void sn_graph_read_gaze(sn_graph_reader *reader, const sinew_json *value);

/* Their rows of sn_modifier_key. */
/* clang-format off */
#define SN_FACE_KEYS                                                          \
    {"expressions", SINEW_FIELD_TYPE(OBJECT), sn_graph_read_expressions},     \
    {"correctives", SINEW_FIELD_TYPE(ARRAY), sn_graph_read_correctives},      \
    {"gaze", SINEW_FIELD_TYPE(OBJECT), sn_graph_read_gaze}
/* clang-format on */

#endif
