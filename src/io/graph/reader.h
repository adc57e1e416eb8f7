/*
 * The graph reader. Whatever is faulty is reported and then replaced by something harmless with the same name, so
 * that one fault gives one message and everything after it is still checked.
 */
#ifndef SINEW_IO_GRAPH_READER_H
#define SINEW_IO_GRAPH_READER_H

#include "io/graph/form.h"

/* Stand-ins for a state's index. */
enum {
    SN_STATE_UNKNOWN = -1,
    SN_STATE_START = -2,
    SN_STATE_END = -3,
    SN_STATE_ANY = -4
};

enum {
    SN_UNKNOWN_TYPE = -1 /* of a parameter whose own was faulty */
};

/* The Editor's form keeps states and transitions in tables, and refers to them by id. */
typedef struct sn_id_table {
    const char *what;
    const sinew_json *json;
    sn_names ids;              /* each key, and a numeral also as the double that it reads as */
    const sinew_json **values; /* by the id's number */
} sn_id_table;

typedef struct sn_state_source {
    const sinew_json *json;
    bool once, is_default;
} sn_state_source;

typedef struct sn_edge {
    const sinew_json *json;
    int from, to;
    double exit_time;
    bool conditional, to_self;
} sn_edge;

/* The layer being read. */
typedef struct sn_layer_source {
    sn_names names;
    sn_state_source *states; /* by the name's number */
    sn_edge *edges;
    int edge_count;
} sn_layer_source;

typedef struct sn_graph_reader {
    sinew_form *form;
    sn_arena *arena;
    sinew_graph_builder *builder;
    const sinew_rig *rig; /* NULL without a model; then there are no clips either */
    sinew_mask_options paths;
    sn_names clip_names, assigned, entered, parameters;
    const sinew_clip **clips;
    int *parameter_types;
    const sinew_json *mirror_pairs;
    sn_id_table states, transitions;
    size_t reuse_left; /* bytes that ids may still stand for, so that a small file cannot ask for a huge graph */
    sn_layer_source layer;
    sn_names layer_names;
    struct sn_tree_level *levels; /* the open trees of the state being read */
} sn_graph_reader;

/* The Editor saves things that its user can neither see nor mend, so there they are warnings and not errors. */
static inline bool sn_from_editor(const sn_graph_reader *reader) {
    return reader->states.json != NULL;
}

/* graph.c */

/* The object that a layer lists: the item itself, or the one with that id. NULL after an error. */
const sinew_json *sn_graph_resolve(sn_graph_reader *reader, const sn_id_table *table, const sinew_json *item);
/* The object with an id. NULL after an error. */
const sinew_json *sn_graph_find_id(sn_graph_reader *reader, const sn_id_table *table, const sinew_json *id);
/* The index of the name that a string value holds, or -1 after an error. */
int sn_graph_require(sn_graph_reader *reader, const sn_names *names, const char *what, const sinew_json *name);
/* Whether a member that names a clip, if there is one, is sound. */
bool sn_graph_check_clip(sn_graph_reader *reader, const sinew_json *object, const char *key);

/* state.c */

/* SN_STATE_START, _END or _ANY for those names, and otherwise SN_STATE_UNKNOWN. */
int sn_control_state(const char *name, bool any_case);
void sn_graph_read_state(sn_graph_reader *reader, const sinew_json *json);

/* transition.c */

void sn_graph_read_transition(sn_graph_reader *reader, const sinew_json *json);

/* value.c */

/* The value that a parameter starts with. */
void sn_graph_read_first_value(sn_graph_reader *reader, const sinew_json *json, sinew_parameter_desc *parameter);
/* The "value" of the condition `json`, whose parameter and predicate are known. Returns whether they all agree. */
bool sn_graph_read_operand(sn_graph_reader *reader, const sinew_json *json, sinew_parameter_type type,
                           sinew_condition *condition);

/* lint.c: warnings about graphs that load, and probably do not do what was meant. */

void sn_lint_layer(sn_graph_reader *reader);
void sn_lint_directions(sn_graph_reader *reader, const sinew_json *children, const char *name);
/* A state or a tree's child, at `path`, that plays `clip`. */
void sn_lint_clip(sn_graph_reader *reader, const sinew_json *json, const char *path, const char *clip,
                  const sinew_state_desc *state, bool mirrored);

/* A key of a graph that declares modifiers of one kind. */
typedef struct sn_modifier_key {
    const char *key;
    unsigned types; /* as in sinew_field */
    void (*read)(sn_graph_reader *reader, const sinew_json *value);
} sn_modifier_key;

enum {
    SN_MOST_MODIFIER_KEYS = 8
};

/* Ended by one without a key. */
extern const sn_modifier_key sn_modifier_keys[SN_MOST_MODIFIER_KEYS + 1];

#endif
