/* A graph's outer parts from JSON: parameters, layers, and the Editor's tables. */
#include "io/graph/reader.h"
#include "io/json/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GRAPH_VERSION = 1,
    MOST_OWN_KEYS = 16, /* of a graph, besides those of its modifiers */
    REUSE_FACTOR = 64,
    EXACT_DIGITS = 15 /* a whole number of so few prints as it was written */
};

#define COLLECTION (SINEW_FIELD_TYPE(ARRAY) | SINEW_FIELD_TYPE(OBJECT))

int sn_graph_require(sn_graph_reader *reader, const sn_names *names, const char *what, const sinew_json *name) {
    sinew_error error;
    const int index = sn_names_require(names, what, sinew_json_string(name), &error);
    if (index < 0)
        sinew_form_check(reader->form, name, SINEW_ERROR_NOT_FOUND, &error);
    return index;
}

bool sn_graph_check_clip(sn_graph_reader *reader, const sinew_json *object, const char *key) {
    const sinew_json *name = sinew_json_get(object, key);
    return !reader->rig || !sinew_json_string(name) || sn_graph_require(reader, &reader->clip_names, "clip", name) >= 0;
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

static bool within_limit(sinew_form *form, const sinew_json *list, const char *what, int limit) {
    if (sinew_json_count(list) > limit)
        sinew_form_report(form, list, SINEW_ERROR_LIMIT, "there are %d %s, and the limit is %d", sinew_json_count(list),
                          what, limit);
    return sinew_json_count(list) <= limit && !form->stopped;
}

static void read_parameter(sn_graph_reader *reader, const sinew_json *json, const char *key) {
    sinew_parameter_desc desc = {.size = sizeof desc, .name = key};
    int type = SN_UNKNOWN_TYPE;
    const sinew_json *value = NULL;
    const sinew_field fields[] = {
        {"name", .string = &desc.name, .required = !key},
        {"type", .integer = &type, .choices = sinew_enum_names(SINEW_ENUM_PARAMETER_TYPE), .required = true},
        {"value", .value = &value},
        {.key = "id"},
        {0}};
    sinew_form_read(reader->form, json, "a parameter", fields);
    if (!desc.name)
        return;
    if (type != SN_UNKNOWN_TYPE)
        desc.type = (sinew_parameter_type)type;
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
    if (!within_limit(reader->form, list, "parameters", SINEW_MAX_PARAMETERS))
        return;
    reader->parameter_types = SN_TAKE(reader->arena, int, sinew_json_count(list));
    if (!sn_form_allocated(reader->form, reader->parameter_types != NULL))
        return;
    for (int i = 0; i < sinew_json_count(list) && !reader->form->stopped; i++)
        read_parameter(reader, sinew_json_at(list, i), sinew_json_string(sinew_json_key(list, i)));
}

static void read_layer_mask(sn_graph_reader *reader, const sinew_json *json, sinew_layer_desc *desc) {
    const sn_mask_source source = sn_form_mask_entries(reader->form, reader->arena, json);
    for (int i = 0; i < source.count; i++)
        source.entries[i].skip_unknown = reader->paths.skip_unknown || sn_from_editor(reader);
    sinew_mask *bound = reader->rig ? sn_form_bind_mask(reader->form, &source, reader->rig, &reader->paths) : NULL;
    if (bound || !reader->rig) {
        desc->masked = true;
        desc->mask = source.entries;
        desc->mask_count = source.count;
    }
    sinew_mask_release(bound);
}

/* The Editor calls every layer "New Layer" until it is renamed. */
static const char *unique_layer_name(sn_graph_reader *reader, const sinew_json *json, const char *name, int index) {
    if (sn_names_find(&reader->layer_names, name) >= 0) {
        char numbered[256];
        snprintf(numbered, sizeof numbered, "%.200s (%d)", name, index);
        sn_form_warn(reader->form, sn_form_place(json, "name"),
                     "there is already a layer named \"%.200s\", so this one is \"%s\"", name, numbered);
        name = sn_arena_string(reader->arena, numbered);
    }
    sn_form_allocated(reader->form, sn_names_add(&reader->layer_names, reader->arena, name) >= 0);
    return name;
}

static bool add_layer(sn_graph_reader *reader, const sinew_json *json, const sinew_layer_desc *desc, float weight,
                      int index) {
    sinew_error error;
    if (desc->name &&
        sinew_form_check(reader->form, json, sinew_graph_add_layer(reader->builder, desc, weight, &error), &error))
        return true;
    if (reader->form->stopped)
        return false;
    char name[32];
    snprintf(name, sizeof name, "(layer %d)", index);
    const sinew_layer_desc plain = {.size = sizeof plain, .name = name};
    return sinew_form_check(reader->form, json, sinew_graph_add_layer(reader->builder, &plain, 1, &error), &error);
}

static void read_machine(sn_graph_reader *reader, const sinew_json *states, const sinew_json *transitions) {
    sinew_form *form = reader->form;
    const int control_states = 3;
    if (!within_limit(form, states, "states in a layer", SINEW_MAX_STATES + control_states) ||
        !within_limit(form, transitions, "transitions in a layer", SINEW_MAX_TRANSITIONS))
        return;
    reader->layer = (sn_layer_source){.states = SN_TAKE(reader->arena, sn_state_source, sinew_json_count(states)),
                                      .edges = SN_TAKE(reader->arena, sn_edge, sinew_json_count(transitions))};
    sn_form_allocated(form, !reader->arena->failed);
    for (int i = 0; i < sinew_json_count(states) && !form->stopped; i++) {
        const sinew_json *state = sn_graph_resolve(reader, &reader->states, sinew_json_at(states, i));
        if (state)
            sn_graph_read_state(reader, state);
    }
    for (int i = 0; i < sinew_json_count(transitions) && !form->stopped; i++) {
        const sinew_json *transition = sn_graph_resolve(reader, &reader->transitions, sinew_json_at(transitions, i));
        if (transition)
            sn_graph_read_transition(reader, transition);
    }
    if (!form->stopped)
        sn_lint_layer(reader);
}

static void read_layer(sn_graph_reader *reader, const sinew_json *json, int index) {
    sinew_layer_desc desc = {.size = sizeof desc};
    const sinew_json *states = NULL;
    const sinew_json *transitions = NULL;
    const sinew_json *mask = NULL;
    float weight = 1;
    int blend = SINEW_BLEND_OVERWRITE;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"states", .value = &states, .types = COLLECTION, .keyed = true},
                                  {"transitions", .value = &transitions, .types = COLLECTION, .keyed = true},
                                  {"weight", .floats = &weight},
                                  {"blendType", .integer = &blend, .choices = sinew_enum_names(SINEW_ENUM_BLEND)},
                                  {"mask", .value = &mask, .types = SINEW_FIELD_TYPE(OBJECT)},
                                  {"referenceClip", .string = &desc.reference_clip},
                                  {"referenceTime", .number = &desc.reference_time, .high = INFINITY},
                                  {.key = "id"},
                                  {0}};
    sinew_form_read(reader->form, json, "a layer", fields);
    desc.blend = (sinew_blend)blend;
    if (desc.name && sn_from_editor(reader))
        desc.name = unique_layer_name(reader, json, desc.name, index);
    if (mask)
        read_layer_mask(reader, mask, &desc);
    if (!sn_graph_check_clip(reader, json, "referenceClip"))
        desc.reference_clip = NULL;
    if (add_layer(reader, json, &desc, weight, index))
        read_machine(reader, states, transitions);
}

typedef struct ranked_layer {
    int64_t rank;
    const sinew_json *json;
} ranked_layer;

static int compare_ranks(const void *a, const void *b) {
    const int64_t difference = ((const ranked_layer *)a)->rank - ((const ranked_layer *)b)->rank;
    return (difference > 0) - (difference < 0);
}

/* PlayCanvas walks the layers as JavaScript does: keys that are whole numbers by value, then the others as written. */
static int64_t rank_of(const char *key, int index) {
    const size_t digits = key ? strspn(key, "0123456789") : 0;
    const bool whole = digits >= 1 && digits <= 9 && !key[digits] && (key[0] != '0' || digits == 1);
    return whole ? strtol(key, NULL, 10) : (int64_t)INT32_MAX + index;
}

static void read_layers(sn_graph_reader *reader, const sinew_json *list) {
    const int count = sinew_json_count(list);
    if (!count)
        sn_form_error(reader->form, list, "a graph needs at least one layer");
    if (!count || !within_limit(reader->form, list, "layers", SINEW_MAX_LAYERS))
        return;
    ranked_layer *layers = SN_TAKE(reader->arena, ranked_layer, count);
    if (!sn_form_allocated(reader->form, layers != NULL))
        return;
    for (int i = 0; i < count; i++)
        layers[i] = (ranked_layer){rank_of(sinew_json_string(sinew_json_key(list, i)), i), sinew_json_at(list, i)};
    qsort(layers, (size_t)count, sizeof *layers, compare_ranks);
    for (int i = 0; i < count && !reader->form->stopped; i++)
        read_layer(reader, layers[i].json, i);
}

static void read_procedural(sn_graph_reader *reader, const sinew_json *constraints, const sinew_json *root_motion) {
    sinew_form *form = reader->form;
    sinew_error error;
    const char *node = NULL;
    unsigned parts = 0;
    if (root_motion && sinew_form_root_motion(form, root_motion, reader->rig, &node, &parts))
        sinew_form_check(form, root_motion, sinew_graph_set_root_motion(reader->builder, node, parts, &error), &error);
    if (!within_limit(form, constraints, "constraints", SINEW_MAX_CONSTRAINTS))
        return;
    for (int i = 0; i < sinew_json_count(constraints); i++) {
        const sinew_json *json = sinew_json_at(constraints, i);
        sinew_constraint_desc desc;
        if (sinew_form_constraint(form, json, reader->rig, &desc))
            sinew_form_check(form, json, sinew_graph_add_constraint(reader->builder, &desc, &error), &error);
    }
}

static void read_mirror_pairs(sn_graph_reader *reader) {
    const sinew_json *list = reader->mirror_pairs;
    if (!within_limit(reader->form, list, "mirror pairs", SINEW_MAX_MIRROR_PAIRS))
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
    const sinew_json *modifiers[SN_MOST_MODIFIER_KEYS] = {0};
    sinew_field fields[MOST_OWN_KEYS + SN_MOST_MODIFIER_KEYS + 1] = {
        {"layers", .value = &layers, .types = COLLECTION, .keyed = true, .required = true},
        {"parameters", .value = &parameters, .types = COLLECTION, .keyed = true},
        {"states", .value = &reader->states.json, .types = COLLECTION, .keyed = true},
        {"transitions", .value = &reader->transitions.json, .types = COLLECTION, .keyed = true},
        {"constraints", .value = &constraints, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"rootMotion", .value = &root_motion, .types = SINEW_FIELD_TYPE(OBJECT)},
        {"mirrorPairs", .value = &reader->mirror_pairs, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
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
    if (layers)
        read_layers(reader, layers);
    read_procedural(reader, constraints, root_motion);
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
    SN_TRY(sn_check_array("state names", names, count, error));
    for (int i = 0; i < count; i++)
        sn_names_add(set, reader->arena, names[i]);
    return reader->arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status add_clips(sn_graph_reader *reader, const sinew_graph_context *context, sinew_error *error) {
    SN_TRY(sn_check_array("clips", context->clips, context->clip_count, error));
    const size_t own = (size_t)sinew_model_clip_count(context->model);
    const size_t count = own + (size_t)context->clip_count;
    reader->clips = SN_TAKE(reader->arena, const sinew_clip *, 2 * count);
    /* The aliases come first, so that a clip's own name replaces one. */
    for (size_t i = 0; reader->clips && i < 2 * count; i++) {
        const size_t at = i < count ? i : i - count;
        const sinew_clip *clip = at < own ? sinew_model_clip(context->model, (int)at) : context->clips[at - own];
        const char *name = i < count ? sinew_clip_alias(clip) : sinew_clip_name(clip);
        const int index = sn_names_add(&reader->clip_names, reader->arena, name);
        if (index >= 0)
            reader->clips[index] = clip;
    }
    return reader->arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status prepare(sn_graph_reader *reader, const sinew_graph_context *context, sinew_error *error) {
    sinew_graph_context given;
    SN_TRY(SN_READ_OPTIONS(&given, context, error));
    reader->rig = sinew_model_rig(given.model);
    reader->paths = (sinew_mask_options){sizeof reader->paths, .root_bone = given.root_bone,
                                         .entity_name = given.entity_name, .skip_unknown = given.skip_unknown};
    if (reader->rig) {
        /* Otherwise a wrong root bone would be blamed on every key of every mask. */
        sinew_mask *empty = NULL;
        SN_TRY(sinew_mask_create(reader->rig, NULL, 0, &reader->paths, &empty, error));
        sinew_mask_release(empty);
    }
    SN_TRY(add_clips(reader, &given, error));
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
