/* Springs from JSON. */
#include "io/graph/springs.h"

#include <sinew/springs_io.h>

#define LARGEST 1e9

typedef struct springs_reader {
    sinew_form *form;
    const sinew_rig *rig;
    sn_arena arena;
    sn_names collider_names;
    int *named_colliders; /* by the name's number */
} springs_reader;

static void check_node(const springs_reader *reader, const sinew_json *path) {
    sinew_error error;
    if (reader->rig && sinew_json_string(path) && sinew_rig_find_node(reader->rig, sinew_json_string(path), &error) < 0)
        sinew_form_check(reader->form, path, error.status, &error);
}

/* Room for a list's items. NULL after an error, with `*count` 0. */
static void *take_items(springs_reader *reader, const sinew_json *list, int most, size_t size, int *count) {
    *count = 0;
    if (sinew_json_count(list) > most) {
        sinew_form_report(reader->form, list, SINEW_ERROR_LIMIT, "this list has %d items, and the limit is %d",
                          sinew_json_count(list), most);
        return NULL;
    }
    void *items = sn_arena_take(&reader->arena, (size_t)sinew_json_count(list), size);
    if (sn_form_allocated(reader->form, items != NULL))
        *count = sinew_json_count(list);
    return items;
}

static sinew_field vector_field(const char *key, float *vector) {
    return (sinew_field){key, .floats = vector, .count = 3, .low = -LARGEST, .high = LARGEST};
}

static void warn_of_idle_keys(const springs_reader *reader, const sinew_json *json, sinew_collider_shape shape) {
    const bool plane = shape == SINEW_COLLIDER_PLANE;
    const char *const idle[] = {shape == SINEW_COLLIDER_CAPSULE ? "" : "end", plane ? "radius" : "normal",
                                plane ? "inside" : ""};
    for (int i = 0; i < SN_COUNT_OF(idle); i++)
        if (*idle[i] && sinew_json_type_of(sinew_json_get(json, idle[i])) > SINEW_JSON_NULL)
            sinew_form_report(reader->form, sinew_json_get(json, idle[i]), SINEW_OK,
                              "\"%s\" does nothing for a collider of this \"type\"", idle[i]);
}

static void read_collider(springs_reader *reader, const sinew_json *json, sinew_collider *collider, int index) {
    static const char *const shapes[] = {"SPHERE", "CAPSULE", "PLANE", NULL};
    const char *name = NULL;
    int shape = 0;
    collider->size = sizeof *collider;
    const sinew_field fields[] = {{"name", .string = &name},
                                  {"type", .integer = &shape, .choices = shapes, .required = true},
                                  {"node", .string = &collider->node},
                                  vector_field("offset", collider->offset),
                                  vector_field("end", collider->end),
                                  vector_field("normal", collider->normal),
                                  {"radius", .floats = &collider->radius, .high = LARGEST},
                                  {"inside", .boolean = &collider->inside},
                                  {0}};
    if (sinew_form_read(reader->form, json, "a collider", fields))
        warn_of_idle_keys(reader, json, (sinew_collider_shape)shape);
    collider->shape = (sinew_collider_shape)shape;
    check_node(reader, sinew_json_get(json, "node"));
    const int known = reader->collider_names.count;
    const int number = name ? sn_names_add(&reader->collider_names, &reader->arena, name) : -1;
    if (!name || !sn_form_allocated(reader->form, number >= 0))
        return;
    if (number < known)
        sn_form_error(reader->form, sinew_json_get(json, "name"), "another collider is named \"%.200s\"", name);
    reader->named_colliders[number] = index;
}

/* The keys that a chain and each of its joints share. */
#define JOINT_FIELDS(joint)                                                                                     \
    {"node", .string = &(joint)->node}, {"stiffness", .floats = &(joint)->stiffness, .high = LARGEST},          \
        {"drag", .floats = &(joint)->drag, .high = 1}, {"radius", .floats = &(joint)->radius, .high = LARGEST}, \
        vector_field("gravity", (joint)->gravity)

/* `joint` starts with its chain's values. */
static void read_joint(const springs_reader *reader, const sinew_json *json, sinew_spring_joint *joint) {
    const sinew_field either = {"joint", .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(OBJECT)};
    sinew_field fields[] = {JOINT_FIELDS(joint), {0}};
    fields[0].required = true;
    joint->node = sinew_json_string(json);
    if (sinew_form_value(reader->form, json, &either) && !joint->node)
        sinew_form_read(reader->form, json, "a joint", fields);
    check_node(reader, sinew_json_string(json) ? json : sinew_json_get(json, "node"));
}

static void pick_colliders(springs_reader *reader, const sinew_json *names, sinew_spring_chain *chain) {
    int *picked = take_items(reader, names, SINEW_MAX_COLLIDERS, sizeof *picked, &chain->collider_count);
    chain->picks_colliders = true;
    chain->colliders = picked;
    for (int i = 0; i < chain->collider_count; i++) {
        const sinew_json *json = sinew_json_at(names, i);
        const char *name = NULL;
        sinew_error error;
        if (!sinew_form_value(reader->form, json, &(sinew_field){"collider", .string = &name}))
            continue;
        const int number = sn_names_require(&reader->collider_names, "collider", name, &error);
        if (number < 0)
            sinew_form_check(reader->form, json, error.status, &error);
        else
            picked[i] = reader->named_colliders[number];
    }
}

static void read_chain(springs_reader *reader, const sinew_json *json, sinew_spring_chain *chain) {
    sinew_spring_joint usual = {.size = sizeof usual, .stiffness = 1, .drag = 0.5F};
    const sinew_json *listed = NULL;
    const sinew_json *colliders = NULL;
    chain->size = sizeof *chain;
    const sinew_field fields[] = {{"name", .string = &chain->name},
                                  JOINT_FIELDS(&usual),
                                  {"joints", .value = &listed, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  vector_field("tip", chain->tip),
                                  {"center", .string = &chain->center},
                                  {"colliders", .value = &colliders, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {0}};
    if (sinew_form_read(reader->form, json, "a chain", fields) && !usual.node == !sinew_json_count(listed))
        sn_form_error(reader->form, json, "a chain needs either a \"node\" or a list of \"joints\", and not both");
    check_node(reader, sinew_json_get(json, "node"));
    check_node(reader, sinew_json_get(json, "center"));
    sinew_spring_joint *joints = take_items(reader, listed, SINEW_MAX_SPRING_JOINTS, sizeof usual, &chain->joint_count);
    for (int i = 0; i < chain->joint_count; i++) {
        joints[i] = usual;
        read_joint(reader, sinew_json_at(listed, i), &joints[i]);
    }
    chain->joints = usual.node ? sn_arena_copy(&reader->arena, &usual, 1, sizeof usual) : joints;
    chain->joint_count = usual.node ? 1 : chain->joint_count;
    if (colliders)
        pick_colliders(reader, colliders, chain);
}

static void read_springs(springs_reader *reader, const sinew_json *json, sinew_springs_desc *desc) {
    const sinew_json *chain_list = sinew_json_type_of(json) == SINEW_JSON_ARRAY ? json : NULL;
    const sinew_json *collider_list = NULL;
    const sinew_field fields[] = {{"own", .boolean = &desc->own},
                                  {"chains", .value = &chain_list, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {"colliders", .value = &collider_list, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  vector_field("wind", desc->wind),
                                  {0}};
    desc->own = sinew_json_boolean(json, false);
    if (sinew_json_type_of(json) == SINEW_JSON_OBJECT)
        sinew_form_read(reader->form, json, "\"springs\"", fields);

    int count;
    reader->named_colliders = take_items(reader, collider_list, SINEW_MAX_COLLIDERS, sizeof(int), &count);
    sinew_collider *colliders = SN_TAKE(&reader->arena, sinew_collider, count);
    desc->colliders = colliders;
    for (; colliders && desc->collider_count < count && !reader->form->stopped; desc->collider_count++)
        read_collider(reader, sinew_json_at(collider_list, desc->collider_count), &colliders[desc->collider_count],
                      desc->collider_count);
    sinew_spring_chain *chains = take_items(reader, chain_list, SINEW_MAX_SPRING_JOINTS, sizeof *chains, &count);
    desc->chains = chains;
    for (int i = 0; i < count && !reader->form->stopped; i++)
        if (sinew_json_boolean(sinew_json_at(chain_list, i), false))
            desc->own = true;
        else
            read_chain(reader, sinew_json_at(chain_list, i), &chains[desc->chain_count++]);
}

static void add_springs(sinew_form *form, const sinew_json *json, const sinew_rig *rig, sinew_graph_builder *builder) {
    const int errors = form->errors;
    if (!sinew_form_value(form, json, &(sinew_field){"springs", .types = SN_SPRINGS_TYPES}) ||
        !sinew_json_boolean(json, true))
        return;
    springs_reader reader = {form, rig, .arena = sn_arena_make(&form->allocator)};
    sinew_springs_desc desc = {.size = sizeof desc};
    sinew_error error;
    read_springs(&reader, json, &desc);
    if (!form->stopped && sn_form_allocated(form, !reader.arena.failed) && form->errors == errors)
        sinew_form_check(form, json, sinew_graph_set_springs(builder, &desc, &error), &error);
    sn_arena_free(&reader.arena);
}

void sn_graph_read_springs(sn_graph_reader *reader, const sinew_json *value) {
    add_springs(reader->form, value, reader->rig, reader->builder);
}

sinew_graph *sinew_form_springs(sinew_form *form, const sinew_json *value, const sinew_rig *rig) {
    sinew_graph_builder *builder = NULL;
    sinew_graph *graph = NULL;
    sinew_error error;
    if (!form || !sinew_form_check(form, value, sinew_graph_builder_create(&form->allocator, &builder, &error), &error))
        return NULL;
    const int errors = form->errors;
    const sinew_layer_desc layer = {.size = sizeof layer, .name = "Base"};
    if (sinew_form_check(form, value, sinew_graph_add_layer(builder, &layer, 1, &error), &error))
        add_springs(form, value, rig, builder);
    if (form->errors == errors && !form->stopped)
        sinew_form_check(form, value, sinew_graph_build(builder, &graph, &error), &error);
    sinew_graph_builder_destroy(builder);
    return graph;
}
