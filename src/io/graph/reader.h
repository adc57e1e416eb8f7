/*
 * The graph reader. Whatever is faulty is reported and then replaced by something harmless with the same name, so
 * that one fault gives one message and everything after it is still checked.
 */
#ifndef SINEW_IO_GRAPH_READER_H
#define SINEW_IO_GRAPH_READER_H

#include "base/sides.h"
#include "io/graph/form.h"

#include <sinew/io.h>

/* Stand-ins for a state's index. */
enum {
    SN_STATE_UNKNOWN = -1,
    SN_STATE_START = -2,
    SN_STATE_END = -3,
    SN_STATE_ANY = -4,
    SN_NO_GROUP = -1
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

/* A state or a group. A group comes before all that lies in it. */
typedef struct sn_state_source {
    const sinew_json *json;
    const sinew_json *transitions;             /* a group's own */
    int group;                                 /* that it lies in, or SN_NO_GROUP */
    bool is_group, once, is_default, scrubbed; /* scrubbed: a parameter gives its time */
} sn_state_source;

typedef struct sn_edge {
    const sinew_json *json;
    int from, to;
    int group; /* whose START, END and ANY it means */
    double exit_time, window[2];
    bool conditional, to_self, on_exit;
} sn_edge;

/* The layer being read. */
typedef struct sn_layer_source {
    sn_names names;
    sn_state_source *states; /* by the name's number */
    sn_edge *edges;
    int edge_count;
    int listed; /* entries of "states" so far, at all depths */
} sn_layer_source;

/* A clip that the graph can name. */
typedef struct sn_known_clip {
    const sinew_clip *clip;
    const sinew_clip_events_desc *events; /* in place of its own, or NULL */
    bool from_code;                       /* those are the context's */
    bool own;                             /* the graph holds the clip */
} sn_known_clip;

typedef struct sn_graph_reader {
    sinew_form *form;
    sn_arena *arena;
    sinew_graph_builder *builder;
    sinew_graph_context context;
    const sinew_rig *rig;       /* NULL without a model */
    sinew_load_options loading; /* of the files that it names */
    bool clips_known;           /* there is a model, and all of the graph's own clips have loaded */
    sinew_mask_options paths;
    sn_names clip_names, assigned, entered, parameters;
    sn_names targets;     /* that a layer can drive; listed when first needed */
    sn_names played;      /* the names that a clip set may replace: of states, children and their clips */
    sn_known_clip *clips; /* by the name's number */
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

#define SN_COLLECTION (SINEW_FIELD_TYPE(ARRAY) | SINEW_FIELD_TYPE(OBJECT))

/* graph.c */

/* The object that a layer lists: the item itself, or the one with that id. NULL after an error. */
const sinew_json *sn_graph_resolve(sn_graph_reader *reader, const sn_id_table *table, const sinew_json *item);
/* The object with an id. NULL after an error. */
const sinew_json *sn_graph_find_id(sn_graph_reader *reader, const sn_id_table *table, const sinew_json *id);
/* The index of the name that a string value holds, or -1 after an error. */
int sn_graph_require(sn_graph_reader *reader, const sn_names *names, const char *what, const sinew_json *name);
/* Whether a member that names a clip, if there is one, is sound. */
bool sn_graph_check_clip(sn_graph_reader *reader, const sinew_json *object, const char *key);
/* Whether a list may be read: it has at most `limit` items, and the form has not stopped. */
bool sn_graph_within_limit(sinew_form *form, const sinew_json *list, const char *what, int limit);
/* The parameter that a string value names to drive `what` with. NULL for no value, and after an error. */
const char *sn_graph_driver(sn_graph_reader *reader, const sinew_json *name, const char *what);

/* layer.c */

void sn_graph_read_layers(sn_graph_reader *reader, const sinew_json *list);

/* machine.c */

/* A layer's states and transitions, with its groups'. */
void sn_graph_read_machine(sn_graph_reader *reader, const sinew_json *states, const sinew_json *transitions);
/* The "tags" of a state or group. `list` may be NULL. */
const char *const *sn_graph_read_tags(sn_graph_reader *reader, const sinew_json *list, int *count);
/* Notes a state or group that the builder has taken, and returns its index. -1 without memory. */
int sn_graph_note_state(sn_graph_reader *reader, const char *name, sn_state_source source);
/* A group's name; NULL for SN_NO_GROUP. */
const char *sn_graph_group_name(const sn_graph_reader *reader, int group);

/* clips.c */

/* Lists the model's clips and the context's, then the graph's own, and gives them their events. */
void sn_graph_read_clips(sn_graph_reader *reader, const sinew_json *entries, const sinew_json *events,
                         const sinew_json *root_motion);
/* The events that a known clip will have, one by one; NULL past the last. */
const sinew_event_desc *sn_known_event(const sn_known_clip *known, int index);
/* Notes a name that a clip set may replace. It may be NULL. */
void sn_graph_note_played(sn_graph_reader *reader, const char *name);
void sn_graph_read_clip_sets(sn_graph_reader *reader, const sinew_json *map);
void sn_graph_read_warps(sn_graph_reader *reader, const sinew_json *list, const sinew_json *root_motion);

/* clip_files.c */

/* Gives the builder the clips of the graph's "clips", and returns them. They last as long as the builder. */
const sinew_clip *const *sn_graph_load_clips(sn_graph_reader *reader, const sinew_json *entries,
                                             const sinew_json *root_motion, const sinew_clip_events_desc *events,
                                             int event_count, int *count);

/* state.c */

/* SN_STATE_START, _END or _ANY for those names, and otherwise SN_STATE_UNKNOWN. */
int sn_control_state(const char *name, bool any_case);
void sn_graph_read_state(sn_graph_reader *reader, const sinew_json *json, int group);

/* variations.c */

void sn_graph_read_variations(sn_graph_reader *reader, const sinew_json *list, sinew_state_desc *desc);

/* transition.c */

/* `group` is the one whose list it is in. */
void sn_graph_read_transition(sn_graph_reader *reader, const sinew_json *json, int group);

/* value.c */

/* The value that a parameter starts with. */
void sn_graph_read_first_value(sn_graph_reader *reader, const sinew_json *json, sinew_parameter_desc *parameter);
/* The "value" of the condition `json`, whose parameter and predicate are known. Returns whether they all agree. */
bool sn_graph_read_operand(sn_graph_reader *reader, const sinew_json *json, sinew_parameter_type type,
                           sinew_condition *condition);

/* lint.c and lint_layer.c: warnings about graphs that load, and probably do not do what was meant. */

void sn_lint_layer(sn_graph_reader *reader);
void sn_lint_transition(sn_graph_reader *reader, const sn_edge *edge, const sinew_transition_desc *desc);
void sn_lint_directions(sn_graph_reader *reader, const sinew_json *children, const char *name);
/* The event of a clip that its mirror image has as this marker. */
const char *sn_lint_mirrored_name(const sn_graph_reader *reader, const char *marker, sn_side_name *buffer);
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
