/** @file
 * Experimental: this header may change in any release.
 *
 * The JSON reader and writer behind sinew's file formats, for tools that keep files of their own beside them. Numbers
 * read and print the same in every locale. Every query takes NULL or a value of the wrong type, so look-ups can be
 * chained.
 */
#ifndef SINEW_JSON_H
#define SINEW_JSON_H

#include <sinew/file.h>

SINEW_BEGIN

/** A document, which owns its values and a copy of its text. */
typedef struct sinew_json_document sinew_json_document;
/** A value or a key, borrowed from its document. */
typedef struct sinew_json sinew_json;

/** What a value is. */
typedef enum sinew_json_type {
    SINEW_JSON_ABSENT = 0, /**< a NULL pointer */
    SINEW_JSON_NULL = 1,
    SINEW_JSON_BOOLEAN = 2,
    SINEW_JSON_NUMBER = 3,
    SINEW_JSON_STRING = 4,
    SINEW_JSON_ARRAY = 5,
    SINEW_JSON_OBJECT = 6
} sinew_json_type;

/** Options of sinew_json_parse() and sinew_json_load(). */
typedef struct sinew_json_options {
    size_t size;
    bool lenient;               /**< for typed files: also takes UTF-16, comments and trailing commas */
    bool repair;                /**< as in models: a string's bytes that are not Unicode become `?` */
    const char *name;           /**< the file's name in messages; when loading, the path by default */
    const sinew_limits *limits; /**< or NULL */
    sinew_file_reader reader;
    sinew_reporter reporter; /**< hears of a failure too, with the file, line and column apart from the message */
    sinew_allocator allocator;
} sinew_json_options;

/**
 * Reads a text, which need not end in a NUL and may start with a byte-order mark. Strings must be Unicode without
 * U+0000, and numbers must fit a double. An error reads `name:line:column: cause`.
 */
SINEW_API sinew_status sinew_json_parse(const void *text, size_t byte_count, const sinew_json_options *options,
                                        sinew_json_document **document, sinew_error *error);
/** Reads a file. */
SINEW_API sinew_status sinew_json_load(const char *path, const sinew_json_options *options,
                                       sinew_json_document **document, sinew_error *error);
/** Frees a document and its values. */
SINEW_API void sinew_json_destroy(sinew_json_document *document);

/** The outermost value. */
SINEW_API const sinew_json *sinew_json_root(const sinew_json_document *document);
/** Where one of the document's values or keys starts, from 1, with the column in characters; 0 for NULL. */
SINEW_API void sinew_json_locate(const sinew_json_document *document, const sinew_json *value, int *line, int *column);
/** A value as it was written, comments included, in UTF-8 and without a closing NUL. */
SINEW_API const char *sinew_json_source(const sinew_json_document *document, const sinew_json *value, size_t *length);

/** A value's type. */
SINEW_API sinew_json_type sinew_json_type_of(const sinew_json *value);
/** For messages: "nothing", "null", "true or false", "a number", "a string", "an array" or "an object". */
SINEW_API const char *sinew_json_type_name(sinew_json_type type);
/** A boolean's value, or else `fallback`. */
SINEW_API bool sinew_json_boolean(const sinew_json *value, bool fallback);
/** The double nearest to a number, or else `fallback`. */
SINEW_API double sinew_json_number(const sinew_json *value, double fallback);
/** The text of a string or key, or else NULL. */
SINEW_API const char *sinew_json_string(const sinew_json *value);

/** The number of an array's elements or an object's members. */
SINEW_API int sinew_json_count(const sinew_json *value);
/** An array's element or an object's member, in the file's order and in constant time. */
SINEW_API const sinew_json *sinew_json_at(const sinew_json *value, int index);
/** The key of an object's member, as a string value. Repeated keys are all kept. */
SINEW_API const sinew_json *sinew_json_key(const sinew_json *object, int index);
/** The last member with this key, as in JavaScript, or NULL. It searches, so walk large objects by index. */
SINEW_API const sinew_json *sinew_json_get(const sinew_json *object, const char *key);

/** Room for any number that sinew_json_print_number() writes. */
#define SINEW_JSON_NUMBER_CAPACITY 32

/** Writes a number with digits enough to read back as the same double, or `null` if not finite. Returns `buffer`. */
SINEW_API char *sinew_json_print_number(double number, char buffer[SINEW_JSON_NUMBER_CAPACITY]);
/** The same for a float, which needs fewer digits. */
SINEW_API char *sinew_json_print_float(float number, char buffer[SINEW_JSON_NUMBER_CAPACITY]);
/**
 * Writes a string with its quotes as snprintf would, and returns the full length. Control characters and those that
 * reorder text are escaped, and bytes that are not UTF-8 become U+FFFD, so the result is also safe on a terminal.
 */
SINEW_API size_t sinew_json_print_string(const char *text, char *buffer, size_t capacity);

/**
 * Builds JSON text in memory, so that a failure half way leaves no broken output. Zero it, set any of the first four
 * fields, write one value, ask sinew_json_writer_check() once at the end, and free it. After a failure, writing does
 * nothing. In the calls that write, `key` is NULL for an array's element and for the outermost value.
 */
typedef struct sinew_json_writer {
    sinew_allocator allocator;
    size_t limit;        /**< the most bytes of text, or 0 for no limit */
    int indented_depth;  /**< in so many of the outermost arrays and objects, each item has a line of its own */
    bool compact;        /**< no space after a colon or a comma */
    sinew_status status; /**< SINEW_ERROR_MEMORY or SINEW_ERROR_LIMIT after a failure */
    char *text;          /**< ends with a NUL; NULL until something is written */
    size_t length;       /**< without the NUL */
    size_t capacity;     /**< private */
    int depth;           /**< the number of open arrays and objects */
} sinew_json_writer;

/** Opens an array with `[` or an object with `{`. */
SINEW_API void sinew_json_write_open(sinew_json_writer *writer, const char *key, char bracket);
/** Closes the innermost one with `]` or `}`. */
SINEW_API void sinew_json_write_close(sinew_json_writer *writer, char bracket);
/** Writes a string as sinew_json_print_string() does, or `null` for NULL. */
SINEW_API void sinew_json_write_string(sinew_json_writer *writer, const char *key, const char *text);
/** Writes a number as sinew_json_print_number() does. */
SINEW_API void sinew_json_write_number(sinew_json_writer *writer, const char *key, double number);
/** Writes a number as sinew_json_print_float() does. */
SINEW_API void sinew_json_write_float(sinew_json_writer *writer, const char *key, float number);
/** Writes an array of floats. */
SINEW_API void sinew_json_write_floats(sinew_json_writer *writer, const char *key, const float *numbers, int count);
/** Writes `true` or `false`. */
SINEW_API void sinew_json_write_boolean(sinew_json_writer *writer, const char *key, bool value);
/** Writes text that is JSON already, unchecked, or `null` for NULL. It must not be the writer's own text. */
SINEW_API void sinew_json_write_raw(sinew_json_writer *writer, const char *key, const char *json);
/** Writes a document's value without its comments, or `null` for NULL. */
SINEW_API void sinew_json_write_value(sinew_json_writer *writer, const char *key, const sinew_json *value);
/** Returns the writer's status, and explains a failure. */
SINEW_API sinew_status sinew_json_writer_check(const sinew_json_writer *writer, sinew_error *error);
/** Frees the text. The writer keeps its first four fields, and can be used again. */
SINEW_API void sinew_json_writer_free(sinew_json_writer *writer);

SINEW_END

#endif
