/* The keys of a graph that declare its modifiers. Each kind has one row here, and its reader in a file of its own. */
#include "io/graph/face.h"
#include "io/graph/feet.h"
#include "io/graph/reader.h"
#include "io/graph/springs.h"

const sn_modifier_key sn_modifier_keys[SN_MOST_MODIFIER_KEYS + 1] = {
    {"springs", SN_SPRINGS_TYPES, sn_graph_read_springs},
    SN_FACE_KEYS,
    {"feet", SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(BOOLEAN), sn_graph_read_feet},
    {0},
};
