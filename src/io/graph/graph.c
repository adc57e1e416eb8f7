/* A graph's outer parts from JSON: parameters, the Editor's tables, and the order of the rest. */
#include "io/graph/reader.h"
#include "io/json/json.h"

#include <sinew/constraint.h>

#include <math.h>
#include <string.h>

enum {
    GRAPH_VERSION = 1,
    MOST_OWN_KEYS = 16, /* of a graph, besides those of its modifiers */
    REUSE_FACTOR = 64,
    EXACT_DIGITS = 15 /* a whole number of so few prints as it was written */
};

int sn_graph_require(sn_graph_reader *reader, const sn_names *names, const char *what, const sinew_json *name) {
    sinew_error error;
    const int index = sn_names_require(names, what, sinew_json_string(name), &error);
    if (index < 0)
        sinew_form_check(reader->form, name, SINEW_ERROR_NOT_FOUND, &error);
    return index;
}

bool sn_graph_check_clip(sn_graph_reader *reader, const sinew_json *object, const char *key) {
    const sinew_json *name = sinew_json_get(object, key);
    return !reader->clips_known || !sinew_json_string(name) ||
           sn_graph_require(reader, &reader->clip_names, "clip", name) >= 0;
}

const char *sn_graph_driver(sn_graph_reader *reader, const sinew_json *name, const char *what) {
    const int index = name ? sn_graph_require(reader, &reader->parameters, "parameter", name) : -1;
    if (index < 0 || reader->parameter_types[index] == SN_UNKNOWN_TYPE)
        return NULL;
    if (reader->parameter_types[index] != SINEW_PARAMETER_TRIGGER)
        return sinew_json_string(name);
    sn_form_error(reader->form, name, "the parameter \"%.200s\" is a TRIGGER, so it cannot drive %s; use a FLOAT",
                  sinew_json_string(name), what);
    return NULL;
}

static void add_id(sn_graph_reader *reader, sn_id_table *table, const char *key, const sinew_json *value) {
    const int id = sn_names_add(&table->ids, reader->arena, key);
    if (id >= 0)
        table->values[id] = value;
}

/* The Editor's ids have up to 17 digits, which a double cannot hold: printed again, one need not be its key. */
static void index_table(sn_graph_reader *reader, sn_id_table *table) {
    if (sinew_json_type_of(table->json) != SINEW_JSON_OBJECT)
        return;
    const int count = sinew_json_count(table->json);
    table->values = SN_TAKE(reader->arena, const sinew_json *, 2 * count);
    for (int i = 0; table->values && i < count; i++) {
        const char *key = sinew_json_string(sinew_json_key(table->json, i));
        char printed[SINEW_JSON_NUMBER_CAPACITY];
        if (strlen(key) > EXACT_DIGITS && !key[strspn(key, "0123456789")])
            add_id(reader, table,
                   sn_arena_string(reader->arena, sinew_json_print_number(sn_json_convert(key), printed)),
                   sinew_json_at(table->json, i));
    }
    for (int i = 0; table->values && i < count; i++)
        add_id(reader, table, sinew_json_string(sinew_json_key(table->json, i)), sinew_json_at(table->json, i));
    sn_form_allocated(reader->form, !reader->arena->failed);
}

const sinew_json *sn_graph_find_id(sn_graph_reader *reader, const sn_id_table *table, const sinew_json *id) {
    const double number = sinew_json_number(id, -1);
    const char *text = sinew_json_string(id);
    size_t length = text ? strlen(text) : 0;
    if (!text)
        text = sinew_json_source(reader->form->document, id, &length);
    int index = sn_names_find_part(&table->ids, text, length);
    char printed[SINEW_JSON_NUMBER_CAPACITY];
    if (index < 0 && !sinew_json_string(id))
        index = sn_names_find(&table->ids, sinew_json_print_number(number, printed));
    if (index >= 0)
        return table->values[index];
    if (sinew_json_type_of(table->json) == SINEW_JSON_ARRAY && number >= 0 && number == floor(number) &&
        number < sinew_json_count(table->json))
        return sinew_json_at(table->json, (int)number);
    sinew_form_report(reader->form, id, SINEW_ERROR_NOT_FOUND, "the graph's \"%ss\" have no %s with the id %.*s",
                      table->what, table->what, (int)SN_MIN(length, 100), text);
    return NULL;
}

const sinew_json *sn_graph_resolve(sn_graph_reader *reader, const sn_id_table *table, const sinew_json *item) {
    const sinew_json_type type = sinew_json_type_of(item);
    if (!table->json || (type != SINEW_JSON_NUMBER && type != SINEW_JSON_STRING))
        return item;
    const sinew_json *found = sn_graph_find_id(reader, table, item);
    size_t length = 0;
    if (found)
        sinew_json_source(reader->form->document, found, &length);
    if (length > reader->reuse_left) {
        sinew_form_report(reader->form, item, SINEW_ERROR_LIMIT,
                          "ids are used again so often that they stand for over %d times the graph's text",
                          REUSE_FACTOR);
        reader->form->stopped = true;
        return NULL;
    }
    reader->reuse_left -= length;
    return found;
}

bool sn_graph_within_limit(sinew_form *form, const sinew_json *list, const char *what, int limit) {
    if (sinew_json_count(list) > limit)
        sinew_form_report(form, list, SINEW_ERROR_LIMIT, "there are %d %s, and the limit is %d", sinew_json_count(list),
                          what, limit);
    return sinew_json_count(list) <= limit && !form->stopped;
}

/* Drops a setting that only another type of parameter has. */
static void check_setting(sinew_form *form, const sinew_json *json, const char *key, int type, int needed,
                          double *setting) {
    if (*setting == 0 || type == needed)
        return;
    *setting = 0;
    if (type != SN_UNKNOWN_TYPE)
        sn_form_error(form, sn_form_place(json, key), "\"%s\" is for a %s, and this parameter has the type %s", key,
                      sinew_enum_name(SINEW_ENUM_PARAMETER_TYPE, needed),
                      sinew_enum_name(SINEW_ENUM_PARAMETER_TYPE, type));
}

static void read_parameter(sn_graph_reader *reader, const sinew_json *json, const char *key) {
    sinew_parameter_desc desc = {.size = sizeof desc, .name = key};
    int type = SN_UNKNOWN_TYPE;
    const sinew_json *value = NULL;
    const sinew_field fields[] = {
        {"name", .string = &desc.name, .required = !key},
        {"type", .integer = &type, .choices = sinew_enum_names(SINEW_ENUM_PARAMETER_TYPE), .required = true},
        {"value", .value = &value},
        {"lapse", .number = &desc.lapse, .high = INFINITY},
        {"smoothing", .number = &desc.smoothing, .high = SINEW_MAX_SMOOTHING},
        {.key = "id"},
        {0}};
    sinew_form_read(reader->form, json, "a parameter", fields);
    if (!desc.name)
        return;
    if (type != SN_UNKNOWN_TYPE)
        desc.type = (sinew_parameter_type)type;
    check_setting(reader->form, json, "lapse", type, SINEW_PARAMETER_TRIGGER, &desc.lapse);
    check_setting(reader->form, json, "smoothing", type, SINEW_PARAMETER_FLOAT, &desc.smoothing);
    if (value && type != SN_UNKNOWN_TYPE)
        sn_graph_read_first_value(reader, value, &desc);
    sinew_error error;
    if (!sinew_form_check(reader->form, json, sinew_graph_add_parameter(reader->builder, &desc, &error), &error))
        return;
    const int index = sn_names_add(&reader->parameters, reader->arena, desc.name);
    if (sn_form_allocated(reader->form, index >= 0))
        reader->parameter_types[index] = type;
}

static void read_parameters(sn_graph_reader *reader, const sinew_json *list) {
    if (!sn_graph_within_limit(reader->form, list, "parameters", SINEW_MAX_PARAMETERS))
        return;
    reader->parameter_types = SN_TAKE(reader->arena, int, sinew_json_count(list));
    if (!sn_form_allocated(reader->form, reader->parameter_types != NULL))
        return;
    for (int i = 0; i < sinew_json_count(list) && !reader->form->stopped; i++)
        read_parameter(reader, sinew_json_at(list, i), sinew_json_string(sinew_json_key(list, i)));
}

static void read_procedural(sn_graph_reader *reader, const sinew_json *constraints, const sinew_json *root_motion) {
    sinew_form *form = reader->form;
    sinew_error error;
    const char *node = NULL;
    unsigned parts = 0;
    if (root_motion && sinew_form_root_motion(form, root_motion, reader->rig, &node, &parts))
        sinew_form_check(form, root_motion, sinew_graph_set_root_motion(reader->builder, node, parts, &error), &error);
    if (!sn_graph_within_limit(form, constraints, "constraints", SINEW_MAX_CONSTRAINTS))
        return;
    for (int i = 0; i < sinew_json_count(constraints); i++) {
        const sinew_json *json = sinew_json_at(constraints, i);
        sinew_constraint_desc desc;
        const int limit_count = SN_MIN(sinew_json_count(sinew_json_get(json, "limits")), SINEW_MAX_CHAIN);
        sinew_joint_limit *limits = SN_TAKE(reader->arena, sinew_joint_limit, limit_count);
        const bool valid = sinew_form_constraint(form, json, reader->rig, &desc);
        if (sn_form_allocated(form, limits != NULL) &&
            sinew_form_joint_limits(form, json, reader->rig, limits, &desc) && valid)
            sinew_form_check(form, json, sinew_graph_add_constraint(reader->builder, &desc, &error), &error);
    }
}

static void read_mirror_pairs(sn_graph_reader *reader) {
    const sinew_json *list = reader->mirror_pairs;
    if (!sn_graph_within_limit(reader->form, list, "mirror pairs", SINEW_MAX_MIRROR_PAIRS))
        reader->mirror_pairs = NULL;
    for (int i = 0; i < sinew_json_count(reader->mirror_pairs); i++) {
        sinew_mirror_pair pair;
        sinew_error error;
        if (sinew_form_mirror_pair(reader->form, list, i, reader->rig, &pair))
            sinew_form_check(reader->form, sinew_json_at(list, i),
                             sinew_graph_add_mirror_pair(reader->builder, pair.left, pair.right, &error), &error);
    }
}

static sinew_graph *read_graph(sn_graph_reader *reader, const sinew_json *json) {
    sinew_form *form = reader->form;
    const int errors = form->errors;
    const sinew_json *layers = NULL;
    const sinew_json *parameters = NULL;
    const sinew_json *constraints = NULL;
    const sinew_json *root_motion = NULL;
    const sinew_json *clips = NULL;
    const sinew_json *events = NULL;
    const sinew_json *clip_sets = NULL;
    const sinew_json *warps = NULL;
    const sinew_json *modifiers[SN_MOST_MODIFIER_KEYS] = {0};
    sinew_field fields[MOST_OWN_KEYS + SN_MOST_MODIFIER_KEYS + 1] = {
        {"layers", .value = &layers, .types = SN_COLLECTION, .keyed = true, .required = true},
        {"parameters", .value = &parameters, .types = SN_COLLECTION, .keyed = true},
        {"states", .value = &reader->states.json, .types = SN_COLLECTION, .keyed = true},
        {"transitions", .value = &reader->transitions.json, .types = SN_COLLECTION, .keyed = true},
        {"constraints", .value = &constraints, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"rootMotion", .value = &root_motion, .types = SINEW_FIELD_TYPE(OBJECT)},
        {"mirrorPairs", .value = &reader->mirror_pairs, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"clips", .value = &clips, .types = SINEW_FIELD_TYPE(ARRAY) | SINEW_FIELD_TYPE(STRING)},
        {"events", .value = &events, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"clipSets", .value = &clip_sets, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"warps", .value = &warps, .types = SINEW_FIELD_TYPE(ARRAY)},
        {.key = "version"},
        {.key = "name"},
        {0}};
    sinew_field *unused = fields;
    while (unused->key)
        unused++;
    for (int i = 0; sn_modifier_keys[i].key; i++)
        unused[i] = (sinew_field){sn_modifier_keys[i].key, .value = &modifiers[i], .types = sn_modifier_keys[i].types};
    sinew_form_read(form, json, "a graph", fields);
    index_table(reader, &reader->states);
    index_table(reader, &reader->transitions);
    read_parameters(reader, parameters);
    read_mirror_pairs(reader);
    sn_graph_read_clips(reader, clips, events, root_motion);
    if (layers)
        sn_graph_read_layers(reader, layers);
    sn_graph_read_clip_sets(reader, clip_sets);
    read_procedural(reader, constraints, root_motion);
    sn_graph_read_warps(reader, warps, root_motion);
    for (int i = 0; sn_modifier_keys[i].key && !form->stopped; i++)
        if (modifiers[i])
            sn_modifier_keys[i].read(reader, modifiers[i]);
    if (form->stopped)
        return NULL;
    sinew_graph *graph = NULL;
    sinew_error error;
    const sinew_status status = sinew_graph_build(reader->builder, &graph, &error);
    if (form->errors == errors)
        sinew_form_check(form, json, status, &error);
    return graph;
}

static sinew_status add_names(sn_graph_reader *reader, sn_names *set, const char *const *names, int count,
                              sinew_error *error) {
    SN_TRY(sn_check_array("names", names, count, error));
    for (int i = 0; i < count; i++)
        sn_names_add(set, reader->arena, names[i]);
    return reader->arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status prepare(sn_graph_reader *reader, const sinew_graph_context *context, sinew_error *error) {
    sinew_graph_context given;
    SN_TRY(SN_READ_OPTIONS(&given, context, error));
    reader->context = given;
    reader->rig = sinew_model_rig(given.model);
    reader->paths = (sinew_mask_options){sizeof reader->paths, .root_bone = given.root_bone,
                                         .entity_name = given.entity_name, .skip_unknown = given.skip_unknown};
    if (reader->rig) {
        /* Otherwise a wrong root bone would be blamed on every key of every mask. */
        sinew_mask *empty = NULL;
        SN_TRY(sinew_mask_create(reader->rig, NULL, 0, &reader->paths, &empty, error));
        sinew_mask_release(empty);
    }
    SN_TRY(sn_check_array("clips", given.clips, given.clip_count, error));
    SN_TRY(sn_check_array("events", given.events, given.event_count, error));
    SN_TRY(SN_READ_OPTIONS(&reader->loading, given.loading, error));
    SN_TRY(add_names(reader, &reader->assigned, given.assigned, given.assigned_count, error));
    SN_TRY(add_names(reader, &reader->entered, given.entered, given.entered_count, error));
    return sinew_graph_builder_create(&reader->form->allocator, &reader->builder, error);
}

sinew_graph *sinew_form_graph(sinew_form *form, const sinew_json *value, const sinew_graph_context *context) {
    /* A project's list of assets holds the graph under "data". */
    if (!sinew_json_get(value, "layers") && sinew_json_get(sinew_json_get(value, "data"), "layers"))
        value = sinew_json_get(value, "data");
    if (!sinew_form_version(form, value, "a graph", GRAPH_VERSION))
        return NULL;
    size_t length = 0;
    sinew_json_source(form->document, value, &length);
    sn_arena arena = sn_arena_make(&form->allocator);
    sn_graph_reader reader = {.form = form,
                              .arena = &arena,
                              .states = {.what = "state"},
                              .transitions = {.what = "transition"},
                              .reuse_left = SN_MIN(length, SIZE_MAX / REUSE_FACTOR) * REUSE_FACTOR};
    sinew_error error;
    const sinew_status status = prepare(&reader, context, &error);
    sinew_graph *graph = NULL;
    if (status == SINEW_OK)
        graph = read_graph(&reader, value);
    else
        sinew_form_report(form, NULL, status, "%s", error.message);
    sinew_graph_builder_destroy(reader.builder);
    sn_arena_free(&arena);
    return graph;
}
