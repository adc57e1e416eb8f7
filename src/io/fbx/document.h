/*
 * An FBX file as a tree of records, whether it is binary or text. Parsing finds only where each record lies: values are
 * decoded when they are asked for, so arrays that nothing needs are never inflated.
 *
 * Every search and every reading of values is paid for, as one object may be reached from many others.
 */
#ifndef SINEW_IO_FBX_DOCUMENT_H
#define SINEW_IO_FBX_DOCUMENT_H

#include "io/import/import.h"

#include <string.h>

/* Bytes of the file, with no NUL after them. */
typedef struct sn_fbx_text {
    const char *start;
    size_t length;
} sn_fbx_text;

/* Also the `where` of the import's messages. */
typedef struct sn_fbx_record {
    sn_fbx_text name, values;
    struct sn_fbx_record *parent, *children, *next;
} sn_fbx_record;

typedef struct sn_fbx_document {
    sn_import *import;
    sn_arena arena; /* freed when the reader ends */
    bool binary, big_endian;
    int version; /* such as 7400 */
    sn_fbx_record root;
    sn_fbx_record *spare; /* taken from the arena in bulk */
    int spare_count;
} sn_fbx_document;

typedef enum sn_fbx_type {
    SN_FBX_ABSENT,
    SN_FBX_INTEGER,
    SN_FBX_REAL,
    SN_FBX_STRING,
    SN_FBX_PACKED /* an array in a binary file */
} sn_fbx_type;

typedef struct sn_fbx_value {
    sn_fbx_type type;
    int64_t integer;  /* or 0 */
    double number;    /* of an integer too; or 0 */
    sn_fbx_text text; /* of a string, or all of a packed array's bytes */
} sn_fbx_value;

/* The values of a record that are still to be read. */
typedef struct sn_fbx_cursor {
    sn_fbx_document *document;
    const sn_fbx_record *record;
    const char *at, *end;
} sn_fbx_cursor;

typedef enum sn_fbx_element {
    SN_FBX_INT32,
    SN_FBX_FLOAT,
    SN_FBX_DOUBLE
} sn_fbx_element;

typedef struct sn_fbx_array {
    union {
        void *items;
        int32_t *integers;
        float *floats;
        double *doubles;
    };
    int count;
} sn_fbx_array;

static inline bool sn_fbx_is(sn_fbx_text text, const char *word) {
    return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static inline bool sn_fbx_same(sn_fbx_text a, sn_fbx_text b) {
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool sn_fbx_starts(sn_fbx_text text, const char *word) {
    return text.length >= strlen(word) && memcmp(text.start, word, strlen(word)) == 0;
}

/* Parses the import's file, and makes the import's messages name records. */
bool sn_fbx_parse(sn_fbx_document *document);

/* These take NULL for a record that is absent, and then give nothing. */

const sn_fbx_record *sn_fbx_child(sn_fbx_document *document, const sn_fbx_record *record, const char *name);
sn_fbx_cursor sn_fbx_values(sn_fbx_document *document, const sn_fbx_record *record);
/* SN_FBX_ABSENT after the last, and after a failure. */
sn_fbx_value sn_fbx_next(sn_fbx_cursor *cursor);
/* The first value of the child of that name. */
sn_fbx_value sn_fbx_field(sn_fbx_document *document, const sn_fbx_record *record, const char *name);
/* A record's numbers, converted if need be. Empty after a failure. */
sn_fbx_array sn_fbx_numbers(sn_fbx_document *document, sn_arena *arena, const sn_fbx_record *record,
                            sn_fbx_element element);
/* The same for the child of that name. */
sn_fbx_array sn_fbx_array_field(sn_fbx_document *document, sn_arena *arena, const sn_fbx_record *record,
                                const char *name, sn_fbx_element element);
/* An object's name, from the form that has its class too. */
sn_fbx_text sn_fbx_without_class(const sn_fbx_document *document, sn_fbx_text full);
/* A string as UTF-8 with a NUL, which lasts as long as the import; NULL after a failure. */
const char *sn_fbx_string(sn_fbx_document *document, const sn_fbx_record *where, sn_fbx_text text);

/* What the two parsers share. */

/* Adds a record after `previous`, which is NULL for a first child. NULL after a failure. */
sn_fbx_record *sn_fbx_add_record(sn_fbx_document *document, sn_fbx_record *parent, sn_fbx_record *previous);
bool sn_fbx_check_depth(sn_fbx_document *document, const sn_fbx_record *record, int depth);
bool sn_fbx_check_version(sn_fbx_document *document, int64_t version);
void sn_fbx_store(sn_fbx_array array, sn_fbx_element element, int index, double number);

static inline size_t sn_fbx_element_size(sn_fbx_element element) {
    return element == SN_FBX_DOUBLE ? sizeof(double) : sizeof(float);
}

bool sn_fbx_parse_binary(sn_fbx_document *document);
sn_fbx_value sn_fbx_next_binary(sn_fbx_cursor *cursor);
sn_fbx_array sn_fbx_unpack(sn_fbx_document *document, sn_arena *arena, const sn_fbx_record *record, sn_fbx_text packed,
                           sn_fbx_element element);

bool sn_fbx_parse_text(sn_fbx_document *document);
sn_fbx_value sn_fbx_next_text(sn_fbx_cursor *cursor);

/* Fills exactly `size` bytes from a zlib stream. */
bool sn_fbx_inflate(sn_import *import, const sn_fbx_record *where, sn_fbx_text stream, void *out, size_t size);

#endif
