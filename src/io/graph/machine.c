/* A layer's state machine from JSON: its states and groups at every depth, and then all their transitions. */
#include "io/graph/reader.h"

enum {
    CONTROL_STATES = 3 /* START, END and ANY may be listed, by the layer and by each group */
};

const char *const *sn_graph_read_tags(sn_graph_reader *reader, const sinew_json *list, int *count) {
    if (!list || !sn_graph_within_limit(reader->form, list, "tags", SINEW_MAX_TAGS))
        return NULL;
    const char **tags = SN_TAKE(reader->arena, const char *, sinew_json_count(list));
    if (!sn_form_allocated(reader->form, tags != NULL))
        return NULL;
    for (int i = 0; i < sinew_json_count(list); i++)
        *count +=
            sinew_form_value(reader->form, sinew_json_at(list, i), &(sinew_field){"tags", .string = &tags[*count]});
    return tags;
}

int sn_graph_note_state(sn_graph_reader *reader, const char *name, sn_state_source source) {
    sn_layer_source *layer = &reader->layer;
    sn_state_source *states = sn_arena_grow(reader->arena, layer->states, layer->names.count, sizeof *states);
    const int index = states ? sn_names_add(&layer->names, reader->arena, name) : -1;
    if (!sn_form_allocated(reader->form, index >= 0))
        return -1;
    layer->states = states;
    states[index] = source;
    return index;
}

const char *sn_graph_group_name(const sn_graph_reader *reader, int group) {
    return group == SN_NO_GROUP || !reader->layer.names.names ? NULL : reader->layer.names.names[group];
}

/* A list of states that is being read. */
typedef struct open_list {
    const sinew_json *states;
    int group, read;
} open_list;

/* A group that the builder refuses leaves its members to its parent. */
static open_list read_group(sn_graph_reader *reader, const sinew_json *json, int parent) {
    sinew_group_desc desc = {.size = sizeof desc, .parent = sn_graph_group_name(reader, parent)};
    sn_state_source source = {.json = json, .group = parent, .is_group = true};
    open_list members = {.group = parent};
    const sinew_json *tags = NULL;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"states", .value = &members.states, .types = SN_COLLECTION, .keyed = true},
                                  {"transitions", .value = &source.transitions, .types = SN_COLLECTION, .keyed = true},
                                  {"tags", .value = &tags, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {"defaultState", .boolean = &desc.is_default},
                                  {.key = "id"},
                                  {.key = "posX"},
                                  {.key = "posY"},
                                  {.key = "nodeType"},
                                  {0}};
    sinew_form_read(reader->form, json, "a group", fields);
    desc.tags = sn_graph_read_tags(reader, tags, &desc.tag_count);
    source.is_default = desc.is_default;
    sinew_error error;
    if (desc.name &&
        sinew_form_check(reader->form, json, sinew_graph_add_group(reader->builder, &desc, &error), &error))
        members.group = sn_graph_note_state(reader, desc.name, source);
    return members;
}

/* A group ends with nothing in it if it is the last that was noted. */
static void close_group(sn_graph_reader *reader, const open_list *list) {
    if (list->group == SN_NO_GROUP || list->group != reader->layer.names.count - 1 || !list->states)
        return;
    sn_form_error(reader->form, list->states, "the group \"%.200s\" needs at least one state",
                  sn_graph_group_name(reader, list->group));
}

static bool count_states(sn_graph_reader *reader, const sinew_json *list) {
    const int most = SINEW_MAX_STATES + CONTROL_STATES;
    if (!sn_graph_within_limit(reader->form, list, "states in a layer", most))
        return false;
    reader->layer.listed += sinew_json_count(list);
    if (reader->layer.listed <= most + SINEW_MAX_GROUPS * (1 + CONTROL_STATES))
        return true;
    sinew_form_report(reader->form, list, SINEW_ERROR_LIMIT, "a layer may have at most %d states and %d groups",
                      SINEW_MAX_STATES, SINEW_MAX_GROUPS);
    return false;
}

static bool read_states(sn_graph_reader *reader, const sinew_json *states) {
    open_list lists[SINEW_MAX_GROUP_DEPTH + 1] = {{states, SN_NO_GROUP, 0}};
    if (!count_states(reader, states))
        return false;
    for (int depth = 0; depth >= 0 && !reader->form->stopped;) {
        open_list *list = &lists[depth];
        if (list->read == sinew_json_count(list->states)) {
            close_group(reader, list);
            depth--;
            continue;
        }
        const sinew_json *json = sn_graph_resolve(reader, &reader->states, sinew_json_at(list->states, list->read++));
        if (sinew_json_type_of(sinew_json_get(json, "states")) <= SINEW_JSON_NULL) {
            if (json)
                sn_graph_read_state(reader, json, list->group);
        } else if (depth == SINEW_MAX_GROUP_DEPTH) {
            sinew_form_report(reader->form, json, SINEW_ERROR_LIMIT, "groups may lie at most %d deep",
                              SINEW_MAX_GROUP_DEPTH);
            return false;
        } else {
            lists[++depth] = read_group(reader, json, list->group);
            if (!count_states(reader, lists[depth].states))
                return false;
        }
    }
    return !reader->form->stopped;
}

static void read_transitions(sn_graph_reader *reader, const sinew_json *list, int group) {
    for (int i = 0; i < sinew_json_count(list) && !reader->form->stopped; i++) {
        const sinew_json *transition = sn_graph_resolve(reader, &reader->transitions, sinew_json_at(list, i));
        if (transition)
            sn_graph_read_transition(reader, transition, group);
    }
}

void sn_graph_read_machine(sn_graph_reader *reader, const sinew_json *states, const sinew_json *transitions) {
    sn_layer_source *layer = &reader->layer;
    *layer = (sn_layer_source){0};
    if (!sn_graph_within_limit(reader->form, transitions, "transitions in a layer", SINEW_MAX_TRANSITIONS) ||
        !read_states(reader, states))
        return;
    int total = sinew_json_count(transitions);
    for (int i = 0; i < layer->names.count; i++) {
        const sinew_json *own = layer->states[i].transitions;
        if (sinew_json_count(own) > SINEW_MAX_TRANSITIONS - total) {
            sinew_form_report(reader->form, own, SINEW_ERROR_LIMIT,
                              "a layer may have at most %d transitions, with those of its groups",
                              SINEW_MAX_TRANSITIONS);
            return;
        }
        total += sinew_json_count(own);
    }
    layer->edges = SN_TAKE(reader->arena, sn_edge, total);
    sn_form_allocated(reader->form, layer->edges != NULL);
    for (int i = 0; i < layer->names.count; i++)
        read_transitions(reader, layer->states[i].transitions, i);
    read_transitions(reader, transitions, SN_NO_GROUP);
    if (!reader->form->stopped)
        sn_lint_layer(reader);
}
