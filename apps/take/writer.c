#include "take/writer.h"

#include "take/error.h"

#include <stdlib.h>
#include <string.h>

/* Makes room for `length` more bytes and a NUL. */
static bool reserve(json_writer *writer, size_t length) {
    if (writer->failed || length < writer->capacity - writer->length)
        return !writer->failed;
    const size_t needed = writer->length + length + 1;
    char *text = needed < SIZE_MAX / 2 ? realloc(writer->text, 2 * needed) : NULL;
    writer->failed = !text;
    if (text) {
        writer->text = text;
        writer->capacity = 2 * needed;
    }
    return text != NULL;
}

static void append(json_writer *writer, const char *text) {
    const size_t length = strlen(text);
    if (reserve(writer, length)) {
        memcpy(writer->text + writer->length, text, length + 1);
        writer->length += length;
    }
}

static void append_quoted(json_writer *writer, const char *text) {
    const size_t length = sinew_json_print_string(text, NULL, 0);
    if (reserve(writer, length))
        writer->length += sinew_json_print_string(text, writer->text + writer->length, length + 1);
}

static void begin_value(json_writer *writer, const char *key) {
    if (writer->length && !strchr("[{", writer->text[writer->length - 1]))
        append(writer, ", ");
    if (key) {
        append_quoted(writer, key);
        append(writer, ": ");
    }
}

void json_raw(json_writer *writer, const char *key, const char *text) {
    begin_value(writer, key);
    append(writer, text);
}

void json_open(json_writer *writer, const char *key, char bracket) {
    json_raw(writer, key, (const char[]){bracket, '\0'});
}

void json_close(json_writer *writer, char bracket) {
    append(writer, (const char[]){bracket, '\0'});
}

void json_string(json_writer *writer, const char *key, const char *text) {
    begin_value(writer, key);
    if (text)
        append_quoted(writer, text);
    else
        append(writer, "null");
}

void json_number(json_writer *writer, const char *key, double number) {
    char text[SINEW_JSON_NUMBER_CAPACITY];
    json_raw(writer, key, sinew_json_print_number(number, text));
}

void json_float(json_writer *writer, const char *key, float number) {
    char text[SINEW_JSON_NUMBER_CAPACITY];
    json_raw(writer, key, sinew_json_print_float(number, text));
}

void json_floats(json_writer *writer, const char *key, const float *numbers, int count) {
    json_open(writer, key, '[');
    for (int i = 0; i < count; i++)
        json_float(writer, NULL, numbers[i]);
    json_close(writer, ']');
}

void json_boolean(json_writer *writer, const char *key, bool value) {
    json_raw(writer, key, value ? "true" : "false");
}

/* The reader's limit on depth bounds the recursion. */
void json_value(json_writer *writer, const char *key, const sinew_json *value) {
    const sinew_json_type type = sinew_json_type_of(value);
    if (type == SINEW_JSON_ARRAY || type == SINEW_JSON_OBJECT) {
        json_open(writer, key, type == SINEW_JSON_ARRAY ? '[' : '{');
        for (int i = 0; i < sinew_json_count(value); i++)
            json_value(writer, sinew_json_string(sinew_json_key(value, i)), sinew_json_at(value, i));
        json_close(writer, type == SINEW_JSON_ARRAY ? ']' : '}');
    } else if (type == SINEW_JSON_NUMBER) {
        json_number(writer, key, sinew_json_number(value, 0));
    } else if (type == SINEW_JSON_BOOLEAN) {
        json_boolean(writer, key, sinew_json_boolean(value, false));
    } else {
        json_string(writer, key, sinew_json_string(value));
    }
}

void json_free(json_writer *writer) {
    free(writer->text);
    *writer = (json_writer){0};
}

sinew_status json_finish(json_writer *writer, FILE *out, sinew_error *error) {
    append(writer, "\n");
    const bool failed = writer->failed;
    if (!failed)
        fwrite(writer->text, 1, writer->length, out);
    json_free(writer);
    return failed ? take_fail_memory(error) : SINEW_OK;
}
