/* Checked reading of JSON values. */
#include "io/gltf/gltf.h"

#include <float.h>
#include <math.h>

void sn_gltf_fail_type(sn_gltf *gltf, const sinew_json *value, sinew_json_type wanted) {
    sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "expected %s, but found %s", sinew_json_type_name(wanted),
                   sinew_json_type_name(sn_json_type(value)));
}

static bool has_type(sn_gltf *gltf, const sinew_json *value, sinew_json_type type) {
    if (value && sn_json_type(value) != type)
        sn_gltf_fail_type(gltf, value, type);
    return value && sn_json_type(value) == type;
}

sn_gltf_list sn_gltf_list_of(sn_gltf *gltf, const sinew_json *object, const char *key) {
    const sinew_json *array = SN_FIELD(gltf, object, key, ARRAY);
    const sn_gltf_list list = {key, sinew_json_at(array, 0), sinew_json_count(array)};
    for (int i = 0; i < list.count; i++)
        if (!has_type(gltf, &list.items[i], SINEW_JSON_OBJECT))
            return (sn_gltf_list){key, NULL, 0};
    return list;
}

uint64_t sn_gltf_size(sn_gltf *gltf, const sinew_json *value) {
    if (!has_type(gltf, value, SINEW_JSON_NUMBER))
        return 0;
    const double number = sn_json_number(value);
    if (number >= 0 && number < 0x1p53 && (double)(int64_t)number == number)
        return (uint64_t)(int64_t)number;
    sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "%s is %s", sn_number(number).text,
                   number >= 0x1p53 ? "too large" : "not a whole number of 0 or more");
    return 0;
}

int sn_gltf_index(sn_gltf *gltf, const sinew_json *value, const sn_gltf_list *list) {
    const uint64_t index = sn_gltf_size(gltf, value);
    if (value && index >= (uint64_t)list->count)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "%s[%llu] does not exist: there are %d", list->name,
                       (unsigned long long)index, list->count);
    return value && sn_import_ok(gltf->import) ? (int)index : -1;
}

int sn_gltf_index_or_none(sn_gltf *gltf, const sinew_json *value, const sn_gltf_list *list) {
    return sinew_json_number(value, 0) == -1 ? -1 : sn_gltf_index(gltf, value, list);
}

int sn_gltf_choice(sn_gltf *gltf, const sinew_json *value, const char *const *names) {
    if (!has_type(gltf, value, SINEW_JSON_STRING))
        return 0;
    int count = 0;
    for (; names[count]; count++)
        if (strcmp(value->text, names[count]) == 0)
            return count;
    const char *nearest = names[sinew_nearest_name(value->text, names, count)];
    sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "\"%.60s\" is not allowed here; did you mean \"%s\"?",
                   sinew_show_name(value->text, nearest).text, nearest);
    return 0;
}

float sn_gltf_float(sn_gltf *gltf, const sinew_json *value, float fallback) {
    if (!has_type(gltf, value, SINEW_JSON_NUMBER))
        return fallback;
    const double number = sn_json_number(value);
    if (fabs(number) <= FLT_MAX)
        return (float)number;
    sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "%s is too large for a float, and must be finite",
                   sn_number(number).text);
    return fallback;
}

void sn_gltf_floats(sn_gltf *gltf, const sinew_json *array, float *out, int count) {
    if (!has_type(gltf, array, SINEW_JSON_ARRAY))
        return;
    if (sn_json_length(array) != count)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, array, "expected %d numbers, but found %d", count,
                       sn_json_length(array));
    for (int i = 0; i < count; i++)
        out[i] = sn_gltf_float(gltf, sinew_json_at(array, i), out[i]);
}

const char *sn_gltf_name(const sinew_json *object) {
    const char *name = sinew_json_string(sn_json_get(object, "name"));
    return name && *name ? name : NULL;
}

const sinew_json *sn_gltf_own_extra(const sinew_json *object, const char *key) {
    return sinew_json_get(sn_json_get(sn_json_get(object, "extras"), "sinew"), key);
}
