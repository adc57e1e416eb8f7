/* Layers from JSON. */
#include "io/graph/reader.h"

#include <sinew/face.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

/* The rig's morph targets, and the expressions that it has a property for. */
static void list_targets(sn_graph_reader *reader) {
    const sinew_rig *rig = reader->rig;
    for (int node = 0; node < sinew_rig_node_count(rig); node++)
        for (int i = 0; i < sinew_rig_node(rig, node)->target_count; i++)
            sn_names_add(&reader->targets, reader->arena, sinew_rig_node(rig, node)->target_names[i]);
    const size_t prefix = strlen(SINEW_EXPRESSION_PREFIX);
    for (int i = 0; i < sinew_rig_property_count(rig); i++)
        if (strncmp(sinew_rig_property(rig, i)->name, SINEW_EXPRESSION_PREFIX, prefix) == 0)
            sn_names_add(&reader->targets, reader->arena, sinew_rig_property(rig, i)->name + prefix);
    sn_form_allocated(reader->form, !reader->arena->failed);
}

static void read_targets(sn_graph_reader *reader, const sinew_json *map, sinew_layer_desc *desc) {
    sinew_driven_target *targets = SN_TAKE(reader->arena, sinew_driven_target, sinew_json_count(map));
    if (!sn_form_allocated(reader->form, targets != NULL))
        return;
    desc->targets = targets;
    if (!reader->targets.count)
        list_targets(reader);
    for (int i = 0; i < sinew_json_count(map) && !reader->form->stopped; i++) {
        const char *target = sinew_json_string(sinew_json_key(map, i));
        const sinew_json *name = sinew_json_at(map, i);
        if (!sinew_form_value(reader->form, name, &(sinew_field){target, .types = SINEW_FIELD_TYPE(STRING)}))
            continue;
        const char *parameter = sn_graph_driver(reader, name, "a morph target");
        if ((!reader->rig ||
             sn_graph_require(reader, &reader->targets, "morph target or expression", sinew_json_key(map, i)) >= 0) &&
            parameter)
            targets[desc->target_count++] = (sinew_driven_target){target, parameter};
    }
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

static void read_layer(sn_graph_reader *reader, const sinew_json *json, int index) {
    sinew_layer_desc desc = {.size = sizeof desc};
    const sinew_json *states = NULL;
    const sinew_json *transitions = NULL;
    const sinew_json *mask = NULL;
    const sinew_json *driver = NULL;
    const sinew_json *targets = NULL;
    float weight = 1;
    int blend = SINEW_BLEND_OVERWRITE;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"states", .value = &states, .types = SN_COLLECTION, .keyed = true},
                                  {"transitions", .value = &transitions, .types = SN_COLLECTION, .keyed = true},
                                  {"weight", .floats = &weight},
                                  {"weightParameter", .value = &driver, .types = SINEW_FIELD_TYPE(STRING)},
                                  {"targets", .value = &targets, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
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
    sn_graph_note_played(reader, desc.reference_clip);
    desc.weight_parameter = sn_graph_driver(reader, driver, "a layer's weight");
    if (desc.weight_parameter && weight != 1)
        sn_form_warn(reader->form, sn_form_place(json, "weight"),
                     "this weight is ignored, as the layer's follows \"%.200s\"; give that parameter a \"value\"",
                     desc.weight_parameter);
    if (targets)
        read_targets(reader, targets, &desc);
    if (add_layer(reader, json, &desc, weight, index))
        sn_graph_read_machine(reader, states, transitions);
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

void sn_graph_read_layers(sn_graph_reader *reader, const sinew_json *list) {
    const int count = sinew_json_count(list);
    if (!count)
        sn_form_error(reader->form, list, "a graph needs at least one layer");
    if (!count || !sn_graph_within_limit(reader->form, list, "layers", SINEW_MAX_LAYERS))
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
