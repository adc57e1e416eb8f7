/* Reading objects against tables of fields, and reporting what is wrong with them. */
#include "io/graph/form.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    MAX_FIELDS = 64
};

static void tell(sinew_form *form, const sinew_json *at, const sinew_error *text) {
    sinew_problem problem = {.severity = text->status == SINEW_OK ? SINEW_SEVERITY_WARNING : SINEW_SEVERITY_ERROR,
                             .message = text->message,
                             .file = form->name};
    const bool first = text->status != SINEW_OK && form->first.status == SINEW_OK;
    if (at && (first || form->reporter.report))
        sinew_json_locate(form->document, at, &problem.line, &problem.column);
    if (first) {
        form->first = *text;
        if (problem.line)
            sn_error_prefix(&form->first, "%s:%d:%d", form->name ? form->name : "text", problem.line, problem.column);
        else if (form->name)
            sn_error_prefix(&form->first, "%s", form->name);
    }
    if (form->reporter.report)
        form->reporter.report(form->reporter.user, &problem);
}

void sinew_form_report(sinew_form *form, const sinew_json *at, sinew_status status, const char *format, ...) {
    int *count = status == SINEW_OK ? &form->warnings : &form->errors;
    if (form->stopped || *count >= SINEW_MAX_PROBLEMS)
        return;
    sinew_error text;
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(&text, status, format, arguments);
    va_end(arguments);
    if (++*count == SINEW_MAX_PROBLEMS)
        sn_error_set(&text, status, "too many %s: the rest are left out", status == SINEW_OK ? "warnings" : "errors");
    tell(form, at, &text);
    form->stopped = status == SINEW_ERROR_MEMORY || form->errors == SINEW_MAX_PROBLEMS;
}

bool sinew_form_check(sinew_form *form, const sinew_json *at, sinew_status status, const sinew_error *error) {
    /* What is a bad argument to a builder is bad data in a file. */
    if (status != SINEW_OK)
        sinew_form_report(form, at, status == SINEW_ERROR_ARGUMENT ? SINEW_ERROR_DATA : status, "%s", error->message);
    return status == SINEW_OK;
}

const sinew_json *sn_form_place(const sinew_json *object, const char *key) {
    const sinew_json *member = sinew_json_get(object, key);
    return member ? member : object;
}

static void report_repeated(sinew_form *form, const sinew_json *key) {
    sn_form_error(form, key, "the key \"%.200s\" appears twice in one object; remove one", sinew_json_string(key));
}

void sn_form_unique_keys(sinew_form *form, const sinew_json *object) {
    if (sinew_json_type_of(object) != SINEW_JSON_OBJECT)
        return;
    sn_arena arena = sn_arena_make(&form->allocator);
    sn_names seen = {0};
    for (int i = 0; i < sinew_json_count(object) && !form->stopped; i++) {
        const int known = seen.count;
        const int number = sn_names_add(&seen, &arena, sinew_json_string(sinew_json_key(object, i)));
        if (sn_form_allocated(form, number >= 0) && number < known)
            report_repeated(form, sinew_json_key(object, i));
    }
    sn_arena_free(&arena);
}

static unsigned types_of(const sinew_field *field) {
    if (field->string || field->choices)
        return SINEW_FIELD_TYPE(STRING);
    if (field->boolean)
        return SINEW_FIELD_TYPE(BOOLEAN);
    if (field->floats && field->count)
        return SINEW_FIELD_TYPE(ARRAY);
    if (field->number || field->integer || field->floats)
        return SINEW_FIELD_TYPE(NUMBER);
    return field->types ? field->types : ~0U;
}

static bool check_type(sinew_form *form, const sinew_json *value, const char *key, unsigned types) {
    const sinew_json_type type = sinew_json_type_of(value);
    if (types & 1U << type)
        return true;
    char wanted[128] = "";
    for (int i = SINEW_JSON_NULL; i <= SINEW_JSON_OBJECT; i++)
        if (types & 1U << i)
            sn_list_alternative(wanted, sizeof wanted, sinew_json_type_name((sinew_json_type)i), types >> i == 1);
    if (type == SINEW_JSON_STRING)
        sn_form_error(form, value, "\"%.200s\" must be %s, not the string \"%.60s\"", key, wanted,
                      sinew_json_string(value));
    else
        sn_form_error(form, value, "\"%.200s\" must be %s, not %s", key, wanted, sinew_json_type_name(type));
    return false;
}

static bool read_choice(sinew_form *form, const sinew_json *value, const sinew_field *field) {
    sinew_error error;
    const int choice = sn_find_choice(field->choices, field->key, sinew_json_string(value), &error);
    if (choice < 0)
        return sinew_form_check(form, value, error.status, &error);
    *field->integer = choice;
    return true;
}

static bool check_number(sinew_form *form, const sinew_json *value, const sinew_field *field) {
    const double number = sinew_json_number(value, 0);
    const double widest = field->integer ? INT_MAX : field->floats ? FLT_MAX : DBL_MAX;
    const bool ranged = field->low != 0 || field->high != 0;
    const double low = ranged ? field->low : -widest - 1;
    const double high = ranged ? fmin(field->high, widest) : widest;
    char text[3][SINEW_JSON_NUMBER_CAPACITY];
    if (number >= low && number <= high && (!field->integer || number == floor(number)))
        return true;
    sinew_json_print_number(number, text[0]);
    sinew_json_print_number(low, text[1]);
    sinew_json_print_number(high, text[2]);
    if (number < low && isinf(field->high))
        sn_form_error(form, value, "\"%s\" is %s, and must be %s or more", field->key, text[0], text[1]);
    else if (number < low || number > high)
        sn_form_error(form, value, "\"%s\" is %s, and must be from %s to %s", field->key, text[0], text[1], text[2]);
    else
        sn_form_error(form, value, "\"%s\" is %s, and must be a whole number", field->key, text[0]);
    return false;
}

static bool read_floats(sinew_form *form, const sinew_json *array, const sinew_field *field) {
    if (sinew_json_count(array) != field->count) {
        sn_form_error(form, array, "\"%s\" must hold %d number%s, not %d", field->key, field->count,
                      field->count == 1 ? "" : "s", sinew_json_count(array));
        return false;
    }
    for (int i = 0; i < field->count; i++) {
        const sinew_json *element = sinew_json_at(array, i);
        if (sinew_json_type_of(element) != SINEW_JSON_NUMBER) {
            sn_form_error(form, element, "\"%s\" must hold only numbers, not %s", field->key,
                          sinew_json_type_name(sinew_json_type_of(element)));
            return false;
        }
        if (!check_number(form, element, field))
            return false;
    }
    for (int i = 0; i < field->count; i++)
        field->floats[i] = (float)sinew_json_number(sinew_json_at(array, i), 0);
    return true;
}

static bool read_number(sinew_form *form, const sinew_json *value, const sinew_field *field) {
    if (!check_number(form, value, field))
        return false;
    const double number = sinew_json_number(value, 0);
    if (field->number)
        *field->number = number;
    else if (field->integer)
        *field->integer = (int)number;
    else
        *field->floats = (float)number;
    return true;
}

bool sinew_form_value(sinew_form *form, const sinew_json *value, const sinew_field *field) {
    if (form->stopped || !check_type(form, value, field->key, types_of(field)))
        return false;
    if (field->choices)
        return read_choice(form, value, field);
    if (field->floats && field->count)
        return read_floats(form, value, field);
    if (field->number || field->integer || field->floats)
        return read_number(form, value, field);
    if (field->keyed)
        sn_form_unique_keys(form, value);
    if (field->string)
        *field->string = sinew_json_string(value);
    if (field->boolean)
        *field->boolean = sinew_json_boolean(value, false);
    if (field->value)
        *field->value = value;
    return true;
}

static bool is_note(const char *key) {
    return key[0] == '$' || key[0] == '_' || strncmp(key, "//", 2) == 0 || strcmp(key, "comment") == 0 ||
           strcmp(key, "extras") == 0;
}

/* Returns the field that the key is a slip for, or -1. */
static int report_unknown(sinew_form *form, const sinew_json *key, const char *what, const char *const *keys,
                          int count) {
    const char *text = sinew_json_string(key);
    if (is_note(text) || !count)
        return -1;
    const int nearest = sinew_nearest_name(text, keys, count);
    const int allowed = strlen(text) > 5 ? sn_name_distance("ab", "cd") : sn_name_distance("a", "b");
    const sinew_shown_name shown = sinew_show_name(text, keys[nearest]);
    if (sn_name_distance(text, keys[nearest]) <= allowed) {
        sn_form_error(form, key, "%s has no key \"%s\"; did you mean \"%s\"?", what, shown.text, keys[nearest]);
        return nearest;
    }
    sn_form_warn(form, key, "%s has no key \"%s\", so it is ignored; the nearest is \"%s\"", what, shown.text,
                 keys[nearest]);
    return -1;
}

static void read_member(sinew_form *form, const sinew_json *value, const sinew_field *field) {
    const bool left_out = sinew_json_type_of(value) == SINEW_JSON_NULL && !(field->types & SINEW_FIELD_TYPE(NULL));
    if (!left_out || field->required)
        sinew_form_value(form, value, field);
}

bool sinew_form_read(sinew_form *form, const sinew_json *object, const char *what, const sinew_field *fields) {
    const int errors = form->errors;
    if (sinew_json_type_of(object) != SINEW_JSON_OBJECT) {
        sn_form_error(form, object, "%s must be an object, not %s", what,
                      sinew_json_type_name(sinew_json_type_of(object)));
        return false;
    }
    const char *keys[MAX_FIELDS];
    bool seen[MAX_FIELDS] = {false};
    bool misspelt[MAX_FIELDS] = {false};
    int count = 0;
    for (; count < MAX_FIELDS && fields[count].key; count++)
        keys[count] = fields[count].key;
    for (int i = 0; i < sinew_json_count(object) && !form->stopped; i++) {
        const sinew_json *key = sinew_json_key(object, i);
        int field = 0;
        while (field < count && strcmp(keys[field], sinew_json_string(key)) != 0)
            field++;
        if (field == count) {
            const int meant = report_unknown(form, key, what, keys, count);
            if (meant >= 0)
                misspelt[meant] = true;
        } else if (seen[field]) {
            report_repeated(form, key);
        } else {
            seen[field] = true;
            read_member(form, sinew_json_at(object, i), &fields[field]);
        }
    }
    for (int i = 0; i < count; i++)
        if (fields[i].required && !seen[i] && !misspelt[i])
            sn_form_error(form, object, "%s needs the key \"%s\"", what, keys[i]);
    return form->errors == errors && !form->stopped;
}

bool sinew_form_version(sinew_form *form, const sinew_json *object, const char *what, int newest) {
    const sinew_json *value = sinew_json_get(object, "version");
    int version = 1;
    if (value)
        sinew_form_value(form, value, &(sinew_field){"version", .integer = &version, .low = 1, .high = INFINITY});
    if (version > newest)
        sinew_form_report(form, value, SINEW_ERROR_UNSUPPORTED,
                          "this is %s of format version %d, and sinew %s reads up to version %d; use a newer sinew",
                          what, version, SINEW_VERSION, newest);
    return version <= newest;
}
