/* Builds JSON text in memory, so that a failure half way leaves no broken line in the output. */
#ifndef SINEW_TAKE_WRITER_H
#define SINEW_TAKE_WRITER_H

#include <sinew/json.h>

#include <stdio.h>

/* Start from all zero. A lack of memory sets `failed`, and later calls do nothing. */
typedef struct json_writer {
    char *text; /* ends with a NUL */
    size_t length, capacity;
    bool failed;
} json_writer;

/* In all of these, `key` is NULL for an array's element or the outermost value. */
void json_open(json_writer *writer, const char *key, char bracket);
void json_close(json_writer *writer, char bracket);
/* NULL is written as null. */
void json_string(json_writer *writer, const char *key, const char *text);
void json_number(json_writer *writer, const char *key, double number);
void json_float(json_writer *writer, const char *key, float number);
void json_floats(json_writer *writer, const char *key, const float *numbers, int count);
void json_boolean(json_writer *writer, const char *key, bool value);
/* Text that is JSON already. */
void json_raw(json_writer *writer, const char *key, const char *text);
/* A value from a document, without its comments. */
void json_value(json_writer *writer, const char *key, const sinew_json *value);

void json_free(json_writer *writer);
/* Writes the text as one line, and frees it. */
sinew_status json_finish(json_writer *writer, FILE *out, sinew_error *error);

#endif
