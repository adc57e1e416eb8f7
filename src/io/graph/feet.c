/* Feet from JSON. */
#include "io/graph/feet.h"
#include "base/vector.h"

#include <sinew/feet_io.h>
#include <sinew/humanoid.h>

#define SHORTEST 1e-6
#define LONGEST 1e6

static bool names_a_node(sinew_form *form, const sinew_json *path, const sinew_rig *rig) {
    sinew_error error;
    return !rig || !sinew_json_string(path) || sinew_rig_find_node(rig, sinew_json_string(path), &error) >= 0 ||
           sinew_form_check(form, path, error.status, &error);
}

static bool read_leg(sinew_form *form, const sinew_json *json, const sinew_rig *rig, sinew_leg_desc *leg) {
    *leg = (sinew_leg_desc){sizeof *leg, .foot = sinew_json_string(json)};
    if (!sinew_form_value(form, json,
                          &(sinew_field){"legs", .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(OBJECT)}))
        return false;
    if (leg->foot)
        return names_a_node(form, json, rig);
    const sinew_field fields[] = {{"foot", .string = &leg->foot, .required = true},
                                  {"knee", .string = &leg->knee},
                                  {"hip", .string = &leg->hip},
                                  {0}};
    bool valid = sinew_form_read(form, json, "a leg", fields);
    for (const sinew_field *field = fields; field->key; field++)
        valid &= names_a_node(form, sinew_json_get(json, field->key), rig);
    return valid;
}

static bool read_legs(sinew_form *form, const sinew_json *list, const sinew_rig *rig, sinew_leg_desc *legs) {
    const int count = sinew_json_count(list);
    if (count < 1 || count > SINEW_MAX_LEGS) {
        sinew_form_report(form, list, count ? SINEW_ERROR_LIMIT : SINEW_ERROR_DATA,
                          "there must be 1 to %d legs, not %d", SINEW_MAX_LEGS, count);
        return false;
    }
    bool valid = true;
    for (int i = 0; i < count; i++)
        valid &= read_leg(form, sinew_json_at(list, i), rig, &legs[i]);
    return valid;
}

bool sinew_form_feet(sinew_form *form, const sinew_json *value, const sinew_rig *rig, sinew_feet_desc *desc,
                     sinew_leg_desc legs[SINEW_MAX_LEGS]) {
    *desc = (sinew_feet_desc){.size = sizeof *desc};
    if (sinew_json_type_of(value) == SINEW_JSON_BOOLEAN)
        return sinew_json_boolean(value, false);
    const sinew_json *list = NULL;
    double degrees = 0;
    const sinew_field fields[] = {{"legs", .value = &list, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {"body", .string = &desc->body},
                                  {"reach", .floats = &desc->reach, .low = SHORTEST, .high = LONGEST},
                                  {"maxDegrees", .number = &degrees, .low = 0.001, .high = 80},
                                  {"maxHold", .floats = &desc->max_hold, .low = SHORTEST, .high = LONGEST},
                                  {"ankleHeight", .floats = &desc->ankle_height, .low = SHORTEST, .high = LONGEST},
                                  {"heel", .floats = &desc->heel, .low = SHORTEST, .high = LONGEST},
                                  {"ball", .floats = &desc->ball, .low = SHORTEST, .high = LONGEST},
                                  {"toe", .floats = &desc->toe, .low = SHORTEST, .high = LONGEST},
                                  {"slide", .boolean = &desc->slide},
                                  {0}};
    bool valid = sinew_form_read(form, value, "the feet", fields);
    desc->max_slope = (float)(degrees * SN_PI / 180);
    valid &= names_a_node(form, sinew_json_get(value, "body"), rig);
    if (!list || !read_legs(form, list, rig, legs))
        return valid && !list;
    desc->legs = legs;
    desc->leg_count = sinew_json_count(list);
    return valid;
}

void sn_graph_read_feet(sn_graph_reader *reader, const sinew_json *json) {
    sinew_feet_desc desc;
    sinew_leg_desc legs[SINEW_MAX_LEGS];
    sinew_error error;
    if (sinew_form_feet(reader->form, json, reader->rig, &desc, legs))
        sinew_form_check(reader->form, json, sinew_graph_add_feet(reader->builder, &desc, &error), &error);
}
