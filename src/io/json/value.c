/* Queries of values. */
#include "io/json/json.h"

sinew_json_type sinew_json_type_of(const sinew_json *value) {
    return sn_json_type(value);
}

const char *sinew_json_type_name(sinew_json_type type) {
    static const char *const names[] = {"nothing",  "null",     "true or false", "a number",
                                        "a string", "an array", "an object"};
    return (unsigned)type < (unsigned)SN_COUNT_OF(names) ? names[type] : NULL;
}

bool sinew_json_boolean(const sinew_json *value, bool fallback) {
    return sn_json_type(value) == SINEW_JSON_BOOLEAN ? value->number != 0 : fallback;
}

double sinew_json_number(const sinew_json *value, double fallback) {
    return sn_json_type(value) == SINEW_JSON_NUMBER ? sn_json_number(value) : fallback;
}

const char *sinew_json_string(const sinew_json *value) {
    return sn_json_type(value) == SINEW_JSON_STRING ? value->text : NULL;
}

int sinew_json_count(const sinew_json *value) {
    const sinew_json_type type = sn_json_type(value);
    return type == SINEW_JSON_ARRAY || type == SINEW_JSON_OBJECT ? sn_json_length(value) : 0;
}

const sinew_json *sinew_json_at(const sinew_json *value, int index) {
    return index >= 0 && index < sinew_json_count(value) ? &value->items[index] : NULL;
}

const sinew_json *sinew_json_key(const sinew_json *object, int index) {
    const bool exists = sn_json_type(object) == SINEW_JSON_OBJECT && sinew_json_at(object, index);
    return exists ? &object->items[-1].items[index] : NULL;
}

const sinew_json *sinew_json_get(const sinew_json *object, const char *key) {
    return key ? sn_json_get(object, key) : NULL;
}
