/* The JSON reader's insides, which the glTF importer reads directly. */
#ifndef SINEW_IO_JSON_JSON_H
#define SINEW_IO_JSON_JSON_H

#include "base/memory.h"
#include "io/file.h"

#include <sinew/json.h>

#include <string.h>

enum {
    SN_JSON_TYPE_MASK = 7,
    SN_JSON_DEFERRED = 8, /* a number still in `text`: most long ones, such as accessors' bounds, are never read */
    SN_JSON_COUNT_SHIFT = 4,
    SN_JSON_LARGEST_COUNT = (1 << 28) - 1
};

struct sinew_json {
    union {
        double number;           /* also 0 or 1 for a boolean */
        const char *text;        /* a string, or a deferred number */
        const sinew_json *items; /* elements or members; an object's `items[-1].items` are its keys */
    };
    uint32_t offset; /* in the source */
    uint32_t tag;    /* the type, and above it the number of elements, members or bytes (for a string, at most) */
};

typedef struct sn_json_place {
    int line, column;
} sn_json_place;

struct sinew_json_document {
    sn_arena arena;
    sn_arena values; /* apart, so that they can be freed before the strings */
    sn_bytes source; /* UTF-8, without a byte-order mark, and followed by a NUL */
    sinew_json root;
    sn_json_place *marks; /* the place of every few thousandth byte, in documents that the public calls made */
    uint32_t repaired;    /* 1 plus the offset of the first character that was replaced, or 0 */
};

typedef struct sn_json_rules {
    bool lenient;
    bool repair;     /* puts `?` for what is not Unicode in a string, instead of failing */
    bool borrow;     /* the text is followed by SN_PADDING NULs and outlives the document, so it need not be copied */
    bool share_keys; /* between objects that have the same ones, which saves memory but loses their places */
    const sinew_limits *limits;
} sn_json_rules;

/*
 * Fills a document whose arenas have been made. On failure the message has no place: that is
 * left in `place`, with a line of 0 if the fault has none.
 */
sinew_status sn_json_read(sn_bytes text, const sn_json_rules *rules, sinew_json_document *document,
                          sn_json_place *place, sinew_error *error);
/* Puts `name:line:column` before an error's message, leaving out what is NULL or 0. */
void sn_json_prefix_place(sinew_error *error, const char *name, sn_json_place place);
sn_json_place sn_json_place_of(const sinew_json_document *document, size_t offset);

/* A path such as `nodes[3].scale`, cut short if need be. */
typedef struct sn_json_path {
    char text[200];
    size_t length;
} sn_json_path;

/* Appends a member if `key` is not NULL, and else an element. */
void sn_json_path_add(sn_json_path *path, const char *key, size_t index);
sn_json_path sn_json_path_of(const sinew_json *root, const sinew_json *value);

/* The double nearest to a well-formed number, which may be infinite. */
double sn_json_convert(const char *text);

static inline size_t sn_json_memory(const sinew_json_document *document) {
    return document->arena.total + document->values.total;
}

static inline sinew_json_type sn_json_type(const sinew_json *value) {
    return value ? (sinew_json_type)(value->tag & SN_JSON_TYPE_MASK) : SINEW_JSON_ABSENT;
}

static inline uint32_t sn_json_tag(sinew_json_type type, size_t count) {
    return (uint32_t)type | (uint32_t)count << SN_JSON_COUNT_SHIFT;
}

static inline int sn_json_length(const sinew_json *value) {
    return (int)(value->tag >> SN_JSON_COUNT_SHIFT);
}

static inline double sn_json_number(const sinew_json *number) {
    return number->tag & SN_JSON_DEFERRED ? sn_json_convert(number->text) : number->number;
}

/* Inlined, so that a literal key's length and bytes become constants. */
SN_INLINE const sinew_json *sn_json_get(const sinew_json *object, const char *key) {
    if (sn_json_type(object) != SINEW_JSON_OBJECT || !object->items)
        return NULL;
    const size_t length = strlen(key);
    const uint32_t tag = sn_json_tag(SINEW_JSON_STRING, SN_MIN(length, (size_t)SN_JSON_LARGEST_COUNT));
    const sinew_json *keys = object->items[-1].items;
    for (int i = sn_json_length(object) - 1; i >= 0; i--)
        if (keys[i].tag == tag && memcmp(keys[i].text, key, length) == 0)
            return &object->items[i];
    return NULL;
}

#endif
