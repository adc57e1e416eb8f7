/* Expressions, correctives and the gaze from JSON. */
#include "io/graph/face.h"

#include "base/vector.h"

#include <sinew/face_io.h>

#define RADIANS_A_DEGREE ((float)(SN_PI / 180))
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool check_node(sn_graph_reader *reader, const sinew_json *object, const char *key) {
    const sinew_json *path = sinew_json_get(object, key);
    sinew_error error;
    return !reader->rig || reader->paths.root_bone || !sinew_json_string(path) ||
           sinew_rig_find_node(reader->rig, sinew_json_string(path), &error) >= 0 ||
           sinew_form_check(reader->form, path, error.status, &error);
}

static sn_names list_targets(sn_graph_reader *reader) {
    sn_names names = {0};
    for (int node = 0; node < sinew_rig_node_count(reader->rig); node++)
        for (int i = 0; i < sinew_rig_node(reader->rig, node)->target_count; i++)
            sn_names_add(&names, reader->arena, sinew_rig_node(reader->rig, node)->target_names[i]);
    sn_form_allocated(reader->form, !reader->arena->failed);
    return names;
}

/* Whether any node has the target. An index, and the node that has it, are left to the animator. */
static bool check_target(sn_graph_reader *reader, const sn_names *targets, const sinew_json *name) {
    return !reader->rig || !sinew_json_string(name) || sinew_json_string(name)[0] == '#' ||
           sn_graph_require(reader, targets, "morph target", name) >= 0;
}

/* A member of an object of weights, or an element of a list. */
static bool read_target_bind(sn_graph_reader *reader, const sn_names *targets, const sinew_json *list, int index,
                             sinew_expression_bind *bind) {
    const sinew_json *key = sinew_json_key(list, index), *json = sinew_json_at(list, index);
    *bind = (sinew_expression_bind){.size = sizeof *bind, .target = sinew_json_string(key), .value = {1}};
    if (key)
        return sinew_form_value(reader->form, json, &(sinew_field){bind->target, .floats = bind->value}) &&
               check_target(reader, targets, key);
    const sinew_field fields[] = {{"target", .string = &bind->target, .required = true},
                                  {"node", .string = &bind->node},
                                  {"weight", .floats = bind->value},
                                  {0}};
    return sinew_form_read(reader->form, json, "a target of an expression", fields) &&
           check_node(reader, json, "node") && check_target(reader, targets, sinew_json_get(json, "target"));
}

static bool read_property_bind(sn_graph_reader *reader, const sinew_json *list, int index,
                               sinew_expression_bind *bind) {
    const sinew_json *key = sinew_json_key(list, index), *json = sinew_json_at(list, index);
    *bind = (sinew_expression_bind){.size = sizeof *bind, .property = sinew_json_string(key)};
    sinew_error error;
    const sinew_property_desc *property =
        reader->rig ? sinew_rig_property(reader->rig, sinew_rig_find_property(reader->rig, bind->property, &error))
                    : NULL;
    if (reader->rig && !property)
        return sinew_form_check(reader->form, key, error.status, &error);
    const int width = property ? property->width : SN_MIN(sinew_json_count(json), 4);
    const int count = width == 1 && !sinew_json_count(json) ? 0 : width;
    return sinew_form_value(reader->form, json, &(sinew_field){bind->property, .floats = bind->value, .count = count});
}

static void read_expression(sn_graph_reader *reader, const sn_names *names, const sinew_json *key,
                            const sinew_json *json) {
    sinew_expression_desc desc = {.size = sizeof desc, .name = sinew_json_string(key)};
    const sinew_json *targets = NULL, *properties = NULL;
    const char *const *overrides = CHOICES("none", "block", "blend");
    int group = 0, blink = 0, look_at = 0, mouth = 0;
    const sinew_field fields[] = {
        {"targets", .value = &targets, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(ARRAY), .keyed = true},
        {"properties", .value = &properties, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"binary", .boolean = &desc.binary},
        {"group", .integer = &group, .choices = CHOICES("", "none", "blink", "lookAt", "mouth")},
        {"overrideBlink", .integer = &blink, .choices = overrides},
        {"overrideLookAt", .integer = &look_at, .choices = overrides},
        {"overrideMouth", .integer = &mouth, .choices = overrides},
        {0}};
    sinew_form_read(reader->form, json, "an expression", fields);
    sinew_expression_bind *binds =
        SN_TAKE(reader->arena, sinew_expression_bind, sinew_json_count(targets) + sinew_json_count(properties));
    if (!sn_form_allocated(reader->form, binds != NULL))
        return;
    for (int i = 0; i < sinew_json_count(targets) && !reader->form->stopped; i++)
        desc.bind_count += read_target_bind(reader, names, targets, i, &binds[desc.bind_count]);
    for (int i = 0; i < sinew_json_count(properties) && !reader->form->stopped; i++)
        desc.bind_count += read_property_bind(reader, properties, i, &binds[desc.bind_count]);
    desc.binds = binds;
    desc.group = (sinew_expression_group)group;
    desc.override_blink = (sinew_override)blink;
    desc.override_look_at = (sinew_override)look_at;
    desc.override_mouth = (sinew_override)mouth;
    sinew_error error;
    sinew_form_check(reader->form, key, sinew_graph_add_expression(reader->builder, &desc, &error), &error);
}

void sn_graph_read_expressions(sn_graph_reader *reader, const sinew_json *value) {
    const sn_names targets = list_targets(reader);
    sn_form_unique_keys(reader->form, value);
    for (int i = 0; i < sinew_json_count(value) && !reader->form->stopped; i++)
        read_expression(reader, &targets, sinew_json_key(value, i), sinew_json_at(value, i));
}

static bool read_driver(sn_graph_reader *reader, const sinew_json *json, sinew_driver *driver) {
    *driver = (sinew_driver){.size = sizeof *driver, .to = 1};
    const bool turns = sinew_json_get(json, "joint") != NULL;
    const sinew_field of_joint[] = {{"joint", .string = &driver->node, .required = true},
                                    {"axis", .floats = driver->axis, .count = 3},
                                    {"fromDegrees", .floats = &driver->from},
                                    {"toDegrees", .floats = &driver->to, .required = true},
                                    {0}};
    const sinew_field of_target[] = {{"target", .string = &driver->target, .required = true},
                                     {"node", .string = &driver->node},
                                     {"from", .floats = &driver->from},
                                     {"to", .floats = &driver->to},
                                     {0}};
    if (!sinew_form_read(reader->form, json, turns ? "a driver with a \"joint\"" : "a driver without a \"joint\"",
                         turns ? of_joint : of_target))
        return false;
    driver->from *= turns ? RADIANS_A_DEGREE : 1;
    driver->to *= turns ? RADIANS_A_DEGREE : 1;
    if (driver->from == driver->to)
        sn_form_error(reader->form, json, "this driver's range starts where it ends");
    return driver->from != driver->to && check_node(reader, json, turns ? "joint" : "node");
}

static void read_corrective(sn_graph_reader *reader, const sn_names *targets, const sinew_json *json) {
    sinew_driver drivers[SINEW_MAX_DRIVERS];
    sinew_corrective_desc desc = {.size = sizeof desc, .drivers = drivers, .weight = 1};
    const sinew_json *list = NULL;
    const sinew_field fields[] = {{"target", .string = &desc.target, .required = true},
                                  {"node", .string = &desc.node},
                                  {"weight", .floats = &desc.weight},
                                  {"drivers", .value = &list, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
                                  {0}};
    bool valid = sinew_form_read(reader->form, json, "a corrective", fields);
    valid &= check_node(reader, json, "node") && check_target(reader, targets, sinew_json_get(json, "target"));
    /* The builder refuses too many. */
    desc.driver_count = sinew_json_count(list);
    for (int i = 0; i < SN_MIN(desc.driver_count, SINEW_MAX_DRIVERS); i++)
        valid &= read_driver(reader, sinew_json_at(list, i), &drivers[i]);
    sinew_error error;
    if (valid && desc.weight != 0)
        sinew_form_check(reader->form, json, sinew_graph_add_corrective(reader->builder, &desc, &error), &error);
}

void sn_graph_read_correctives(sn_graph_reader *reader, const sinew_json *value) {
    const sn_names targets = list_targets(reader);
    for (int i = 0; i < sinew_json_count(value) && !reader->form->stopped; i++)
        read_corrective(reader, &targets, sinew_json_at(value, i));
}

void sn_graph_read_gaze(sn_graph_reader *reader, const sinew_json *value) {
    sinew_gaze_desc desc = {.size = sizeof desc};
    int by_expressions = 0;
    sinew_gaze_range *ranges[] = {&desc.inner, &desc.outer, &desc.down, &desc.up};
    float given[4][2] = {{NAN}, {NAN}, {NAN}, {NAN}};
    const sinew_field fields[] = {{"type", .integer = &by_expressions, .choices = CHOICES("bone", "expression")},
                                  {"head", .string = &desc.head},
                                  {"leftEye", .string = &desc.left_eye},
                                  {"rightEye", .string = &desc.right_eye},
                                  {"offset", .floats = desc.offset, .count = 3},
                                  {"forward", .floats = desc.forward, .count = 3},
                                  {"inner", .floats = given[0], .count = 2},
                                  {"outer", .floats = given[1], .count = 2},
                                  {"down", .floats = given[2], .count = 2},
                                  {"up", .floats = given[3], .count = 2},
                                  {0}};
    bool valid = sinew_form_read(reader->form, value, "the gaze", fields);
    valid &= check_node(reader, value, "head");
    valid &= check_node(reader, value, "leftEye");
    valid &= check_node(reader, value, "rightEye");
    desc.by_expressions = by_expressions;
    for (int i = 0; i < SN_COUNT_OF(ranges); i++) {
        const float *range = isnan(given[i][0]) ? (const float[]){30, by_expressions ? 1 : 30} : given[i];
        /* An input of 0 is a step. It is kept above 0, as four ranges of zeros would ask for the usual ones. */
        *ranges[i] = (sinew_gaze_range){(range[0] != 0 ? range[0] : 0.001F) * RADIANS_A_DEGREE,
                                        range[1] * (by_expressions ? 1 : RADIANS_A_DEGREE)};
    }
    sinew_error error;
    if (valid)
        sinew_form_check(reader->form, value, sinew_graph_set_gaze(reader->builder, &desc, &error), &error);
}

sinew_graph *sinew_form_face(sinew_form *form, const sinew_json *object, const sinew_rig *rig) {
    static const sn_modifier_key keys[] = {SN_FACE_KEYS};
    sn_arena arena = sn_arena_make(&form->allocator);
    sn_graph_reader reader = {.form = form, .arena = &arena, .rig = rig};
    const sinew_layer_desc layer = {.size = sizeof layer, .name = "Base"};
    sinew_graph *graph = NULL;
    sinew_error error;
    if (sinew_form_check(form, object, sinew_graph_builder_create(&form->allocator, &reader.builder, &error), &error) &&
        sinew_form_check(form, object, sinew_graph_add_layer(reader.builder, &layer, 1, &error), &error)) {
        for (int i = 0; i < SN_COUNT_OF(keys); i++) {
            const sinew_json *value = sinew_json_get(object, keys[i].key);
            if (sinew_json_type_of(value) > SINEW_JSON_NULL &&
                sinew_form_value(form, value, &(sinew_field){keys[i].key, .types = keys[i].types}))
                keys[i].read(&reader, value);
        }
        sinew_form_check(form, object, sinew_graph_build(reader.builder, &graph, &error), &error);
    }
    sinew_graph_builder_destroy(reader.builder);
    sn_arena_free(&arena);
    return graph;
}
