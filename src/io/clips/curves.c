/* Curves that are typed into an entry. */
#include "io/clips/list.h"

#include <sinew/face.h>

#include <stdio.h>

/* Numbers, or arrays of them, laid end to end. */
static const float *read_flat(sinew_clip_list *list, const sinew_json *array, const char *key, size_t *count) {
    int total = 0;
    for (int i = 0; i < sinew_json_count(array); i++)
        total += sinew_json_count(sinew_json_at(array, i)) + 1;
    float *numbers = sn_list_take(list, total, sizeof *numbers);
    *count = 0;
    for (int i = 0; numbers && i < sinew_json_count(array); i++) {
        const int width = sinew_json_count(sinew_json_at(array, i));
        if (!sinew_form_value(list->form, sinew_json_at(array, i),
                              &(sinew_field){key, .floats = numbers + *count, .count = width}))
            return NULL;
        *count += width ? (size_t)width : 1;
    }
    return numbers;
}

/* Whether the rig has a property for an expression of this name, which the curve is then aimed at. */
static bool aim_at_expression(const sinew_rig *rig, const char *name, sinew_curve_desc *curve, sinew_error *error) {
    char full[sizeof SINEW_EXPRESSION_PREFIX + SINEW_MAX_EXPRESSION_NAME];
    snprintf(full, sizeof full, SINEW_EXPRESSION_PREFIX "%s", name);
    const int property = sinew_rig_find_property(rig, full, error);
    if (property >= 0) {
        curve->channel = SINEW_CHANNEL_PROPERTY;
        curve->index = property;
        curve->target = 0;
    }
    return property >= 0;
}

/* A clip skips a curve whose name matches nothing, but one that was typed is a mistake. */
static void find_curve_subject(sinew_clip_list *list, const sinew_json *json, const sinew_json *node,
                               const sinew_json *property, sinew_curve_desc *curve) {
    sinew_error error;
    const sinew_json *expression = sinew_json_get(json, "expression");
    if (sinew_json_string(expression)) {
        if (!aim_at_expression(list->rig, sinew_json_string(expression), curve, &error))
            sinew_form_check(list->form, expression, error.status, &error);
        return;
    }
    curve->index = node ? sinew_rig_find_node(list->rig, sinew_json_string(node), &error)
                        : sinew_rig_find_property(list->rig, sinew_json_string(property), &error);
    const sinew_json *at = node ? node : property;
    const char *target = sinew_json_string(sinew_json_get(json, "target"));
    if (curve->index >= 0 && node && target) {
        at = sinew_json_get(json, "target");
        curve->channel = SINEW_CHANNEL_WEIGHT;
        curve->target = sinew_rig_find_target(list->rig, curve->index, target, &error);
        if (curve->target < 0)
            aim_at_expression(list->rig, target, curve, NULL);
    }
    if (curve->index < 0 || curve->target < 0)
        sinew_form_check(list->form, at, error.status, &error);
}

static void read_curve(sinew_clip_list *list, const sinew_json *json, sinew_curve_desc *curve) {
    const sinew_json *node = NULL;
    const sinew_json *property = NULL;
    const sinew_json *times = NULL;
    const sinew_json *values = NULL;
    const char *target = NULL, *expression = NULL;
    int channel = -1;
    int interpolation = SINEW_INTERPOLATION_LINEAR;
    const sinew_field fields[] = {
        {"node", .value = &node, .types = SINEW_FIELD_TYPE(STRING)},
        {"channel", .integer = &channel, .choices = sinew_enum_names(SINEW_ENUM_CHANNEL)},
        {"target", .string = &target},
        {"expression", .string = &expression},
        {"property", .value = &property, .types = SINEW_FIELD_TYPE(STRING)},
        {"interpolation", .integer = &interpolation, .choices = sinew_enum_names(SINEW_ENUM_INTERPOLATION)},
        {"times", .value = &times, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
        {"values", .value = &values, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
        {0}};
    if (!sinew_form_read(list->form, json, "a curve", fields))
        return;
    if ((channel >= 0) + (target != NULL) + (property != NULL) + (expression != NULL) != 1 ||
        !node == !(property || expression)) {
        sinew_form_report(
            list->form, json, SINEW_ERROR_DATA,
            "a curve needs \"node\" with \"channel\", \"node\" with \"target\", \"property\" or \"expression\"");
        return;
    }
    size_t key_count = 0;
    *curve = (sinew_curve_desc){.size = sizeof *curve,
                                .channel = property ? SINEW_CHANNEL_PROPERTY : (sinew_channel)channel,
                                .interpolation = (sinew_interpolation)interpolation};
    curve->times = read_flat(list, times, "times", &key_count);
    curve->key_count = (int)key_count;
    curve->values = read_flat(list, values, "values", &curve->value_count);
    if (list->rig)
        find_curve_subject(list, json, node, property, curve);
}

const sinew_curve_desc *sn_list_read_curves(sinew_clip_list *list, const sinew_json *array) {
    sinew_curve_desc *curves = sn_list_take(list, sinew_json_count(array), sizeof *curves);
    for (int i = 0; curves && i < sinew_json_count(array); i++)
        read_curve(list, sinew_json_at(array, i), &curves[i]);
    return curves;
}
