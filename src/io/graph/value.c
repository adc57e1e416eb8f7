/* Parameters' values from JSON, and those that the Editor leaves behind when a parameter changes its type. */
#include "io/graph/reader.h"

#include <float.h>
#include <math.h>

/* No parameter can hold it, so a condition on it is never equal. */
#define NO_VALUE FLT_MAX

static bool is_flag(sinew_parameter_type type) {
    return type == SINEW_PARAMETER_BOOLEAN || type == SINEW_PARAMETER_TRIGGER;
}

static const char *type_name(sinew_parameter_type type) {
    return sinew_enum_name(SINEW_ENUM_PARAMETER_TYPE, (int)type);
}

static sinew_json_type json_type(sinew_parameter_type type) {
    return is_flag(type) ? SINEW_JSON_BOOLEAN : SINEW_JSON_NUMBER;
}

static bool is_left_over(const sn_graph_reader *reader, const sinew_json *json, sinew_parameter_type type) {
    const sinew_json_type given = sinew_json_type_of(json);
    return sn_from_editor(reader) && given != json_type(type) && given <= SINEW_JSON_NUMBER;
}

/* As JavaScript's < and > see it. */
static double as_number(const sinew_json *json) {
    return sinew_json_number(json, sinew_json_boolean(json, false));
}

static bool read_value(sinew_form *form, const sinew_json *json, const char *parameter, sinew_parameter_type type,
                       double *value) {
    if (sinew_json_type_of(json) != json_type(type)) {
        sn_form_error(form, json, "the parameter \"%.200s\" has the type %s, so this value must be %s, not %s",
                      parameter, type_name(type), sinew_json_type_name(json_type(type)),
                      sinew_json_type_name(sinew_json_type_of(json)));
        return false;
    }
    if (!is_flag(type))
        return sinew_form_value(form, json, &(sinew_field){"value", .number = value, .low = -FLT_MAX, .high = FLT_MAX});
    *value = sinew_json_boolean(json, false);
    return true;
}

void sn_graph_read_first_value(sn_graph_reader *reader, const sinew_json *json, sinew_parameter_desc *parameter) {
    const bool whole = parameter->type == SINEW_PARAMETER_INTEGER;
    const double number = as_number(json);
    if (is_left_over(reader, json, parameter->type) || (sn_from_editor(reader) && whole && number != round(number))) {
        /* In PlayCanvas no number equals true. */
        parameter->value = is_flag(parameter->type) ? 0 : round(number);
        sn_form_warn(reader->form, json,
                     "this value does not suit the type %s, so the parameter \"%.200s\" starts as %s",
                     type_name(parameter->type), parameter->name,
                     is_flag(parameter->type) ? "false" : sn_number(parameter->value).text);
    } else if (read_value(reader->form, json, parameter->name, parameter->type, &parameter->value) && whole) {
        int integer = 0;
        sinew_form_value(reader->form, json, &(sinew_field){"value", .integer = &integer});
        parameter->value = integer;
    }
}

static bool tests_equality(const sinew_condition *condition) {
    return condition->predicate == SINEW_PREDICATE_EQUAL_TO || condition->predicate == SINEW_PREDICATE_NOT_EQUAL_TO;
}

/* PlayCanvas compares with ===, by which values of two types differ, and with < and >, which make numbers of both. */
static void read_left_over(sinew_form *form, const sinew_json *value, sinew_parameter_type type,
                           sinew_condition *condition) {
    const char *outcome = condition->predicate == SINEW_PREDICATE_EQUAL_TO       ? "the condition never holds"
                          : condition->predicate == SINEW_PREDICATE_NOT_EQUAL_TO ? "the condition always holds"
                                                                                 : "they are compared as numbers";
    condition->value = tests_equality(condition) ? NO_VALUE : as_number(value);
    sn_form_warn(form, value, "the parameter \"%.200s\" has the type %s and this value is %s, so %s",
                 condition->parameter, type_name(type), sinew_json_type_name(sinew_json_type_of(value)), outcome);
}

bool sn_graph_read_operand(sn_graph_reader *reader, const sinew_json *json, sinew_parameter_type type,
                           sinew_condition *condition) {
    sinew_form *form = reader->form;
    const sinew_json *value = sinew_json_get(json, "value");
    if (is_left_over(reader, value, type)) {
        read_left_over(form, value, type, condition);
        return true;
    }
    const int errors = form->errors;
    const sinew_status status = sn_from_editor(reader) ? SINEW_OK : SINEW_ERROR_DATA;
    read_value(form, value, condition->parameter, type, &condition->value);
    if (is_flag(type) && !tests_equality(condition))
        sinew_form_report(form, sn_form_place(json, "predicate"), status,
                          "the parameter \"%.200s\" has the type %s, which %s; use EQUAL_TO or NOT_EQUAL_TO",
                          condition->parameter, type_name(type),
                          sn_from_editor(reader) ? "is compared here as 0 or 1" : "has no order");
    if (type == SINEW_PARAMETER_INTEGER && tests_equality(condition) && condition->value != floor(condition->value))
        sinew_form_report(form, value, status,
                          "the parameter \"%.200s\" has the type INTEGER, so it never equals %s; use a whole number",
                          condition->parameter, sn_number(condition->value).text);
    return form->errors == errors;
}
