/* Building JSON text in memory. */
#include "base/error.h"
#include "io/json/json.h"

enum {
    FIRST_CAPACITY = 256,
    INDENT = 2
};

/* Room for `length` more bytes and the NUL after them, or NULL. */
static char *extend(sinew_json_writer *writer, size_t length) {
    if (writer->status == SINEW_OK && writer->limit && length > writer->limit - writer->length)
        writer->status = SINEW_ERROR_LIMIT;
    if (writer->status != SINEW_OK)
        return NULL;
    if (length >= writer->capacity - writer->length) {
        const size_t needed = SN_MAX(writer->length + length, FIRST_CAPACITY / 2);
        char *text = sn_allocate_raw(&writer->allocator, needed, 2);
        if (!text) {
            writer->status = SINEW_ERROR_MEMORY;
            return NULL;
        }
        if (writer->text)
            memcpy(text, writer->text, writer->length);
        sn_free(&writer->allocator, writer->text);
        writer->text = text;
        writer->capacity = 2 * needed;
    }
    writer->length += length;
    writer->text[writer->length] = '\0';
    return writer->text + writer->length - length;
}

static void append(sinew_json_writer *writer, const char *text) {
    const size_t length = strlen(text);
    char *room = extend(writer, length);
    if (room)
        memcpy(room, text, length + 1);
}

static void append_string(sinew_json_writer *writer, const char *text) {
    const size_t length = sinew_json_print_string(text, NULL, 0);
    sinew_json_print_string(text, extend(writer, length), length + 1);
}

static void start_line(sinew_json_writer *writer, int depth) {
    append(writer, "\n");
    const size_t width = INDENT * (size_t)depth;
    char *room = extend(writer, width);
    if (room)
        memset(room, ' ', width);
}

/* No whole value ends with an opening bracket. */
static bool follows_value(const sinew_json_writer *writer) {
    return writer->length && !strchr("[{", writer->text[writer->length - 1]);
}

static bool is_indented(const sinew_json_writer *writer) {
    return writer->depth > 0 && writer->depth <= writer->indented_depth;
}

static void start_value(sinew_json_writer *writer, const char *key) {
    if (follows_value(writer))
        append(writer, is_indented(writer) || writer->compact ? "," : ", ");
    if (is_indented(writer))
        start_line(writer, writer->depth);
    if (key) {
        append_string(writer, key);
        append(writer, writer->compact ? ":" : ": ");
    }
}

void sinew_json_write_raw(sinew_json_writer *writer, const char *key, const char *json) {
    start_value(writer, key);
    append(writer, json ? json : "null");
}

void sinew_json_write_open(sinew_json_writer *writer, const char *key, char bracket) {
    sinew_json_write_raw(writer, key, (const char[]){bracket, '\0'});
    writer->depth++;
}

void sinew_json_write_close(sinew_json_writer *writer, char bracket) {
    if (is_indented(writer) && follows_value(writer))
        start_line(writer, writer->depth - 1);
    append(writer, (const char[]){bracket, '\0'});
    writer->depth--;
}

void sinew_json_write_string(sinew_json_writer *writer, const char *key, const char *text) {
    start_value(writer, key);
    append_string(writer, text);
}

void sinew_json_write_number(sinew_json_writer *writer, const char *key, double number) {
    char text[SINEW_JSON_NUMBER_CAPACITY];
    sinew_json_write_raw(writer, key, sinew_json_print_number(number, text));
}

void sinew_json_write_float(sinew_json_writer *writer, const char *key, float number) {
    char text[SINEW_JSON_NUMBER_CAPACITY];
    sinew_json_write_raw(writer, key, sinew_json_print_float(number, text));
}

void sinew_json_write_floats(sinew_json_writer *writer, const char *key, const float *numbers, int count) {
    sinew_json_write_open(writer, key, '[');
    for (int i = 0; i < count; i++)
        sinew_json_write_float(writer, NULL, numbers[i]);
    sinew_json_write_close(writer, ']');
}

void sinew_json_write_boolean(sinew_json_writer *writer, const char *key, bool value) {
    sinew_json_write_raw(writer, key, value ? "true" : "false");
}

/* The reader's limit on depth bounds the recursion. */
void sinew_json_write_value(sinew_json_writer *writer, const char *key, const sinew_json *value) {
    const sinew_json_type type = sn_json_type(value);
    if (type == SINEW_JSON_ARRAY || type == SINEW_JSON_OBJECT) {
        sinew_json_write_open(writer, key, type == SINEW_JSON_ARRAY ? '[' : '{');
        for (int i = 0; i < sinew_json_count(value); i++)
            sinew_json_write_value(writer, sinew_json_string(sinew_json_key(value, i)), sinew_json_at(value, i));
        sinew_json_write_close(writer, type == SINEW_JSON_ARRAY ? ']' : '}');
    } else if (type == SINEW_JSON_NUMBER) {
        sinew_json_write_number(writer, key, sn_json_number(value));
    } else if (type == SINEW_JSON_BOOLEAN) {
        sinew_json_write_boolean(writer, key, sinew_json_boolean(value, false));
    } else {
        sinew_json_write_string(writer, key, sinew_json_string(value));
    }
}

sinew_status sinew_json_writer_check(const sinew_json_writer *writer, sinew_error *error) {
    if (writer->status == SINEW_ERROR_LIMIT)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the JSON text is longer than the limit of %zu bytes", writer->limit);
    return writer->status == SINEW_OK ? SINEW_OK : sn_fail_memory(error);
}

void sinew_json_writer_free(sinew_json_writer *writer) {
    if (!writer)
        return;
    sn_free(&writer->allocator, writer->text);
    *writer = (sinew_json_writer){.allocator = writer->allocator,
                                  .limit = writer->limit,
                                  .indented_depth = writer->indented_depth,
                                  .compact = writer->compact};
}
