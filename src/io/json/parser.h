/* What the parser's files share. */
#ifndef SINEW_IO_JSON_PARSER_H
#define SINEW_IO_JSON_PARSER_H

#include "io/json/json.h"

enum {
    SN_RECENT_BITS = 8
};

typedef struct sn_short_string {
    uint64_t words[2]; /* with the closing quote */
    const char *text;
} sn_short_string;

typedef struct sn_parser {
    sinew_json_document *document;
    sn_json_rules rules;
    const char *text; /* followed by SN_PADDING NULs */
    const char *end;  /* the first of those */
    /* The items of every unfinished container. Until one closes, its count is the index of the one around it. */
    sinew_json *stack;
    size_t used, capacity;
    size_t open; /* the index of the innermost of them; entry 0 stands for the document */
    int depth;
    sn_short_string recent[1 << SN_RECENT_BITS]; /* strings by hash, so that one copy serves for a repeated key */
    sinew_json recent_keys[1 << SN_RECENT_BITS]; /* arrays of keys, likewise */
    sinew_json *room;                            /* for values, taken from the arena in bulk */
    size_t room_left;
    sinew_status status;
    const char *fault; /* where it failed, or NULL */
    sinew_error *error;
} sn_parser;

/* These take the position of a token, and return the one after it, or NULL after a failure. */
const char *sn_parse_string(sn_parser *parser, const char *at, sinew_json *value);
const char *sn_parse_number(sn_parser *parser, const char *at, sinew_json *value);
const char *sn_parse_fail(sn_parser *parser, const char *at, const char *format, ...) SN_PRINTF(3, 4);
/* Fails with the likeliest reason why `wanted` is not at `at`. */
const char *sn_parse_fail_wanted(sn_parser *parser, const char *at, const char *wanted);

/* The quote that closes the string at `quote`, or else a NUL. */
const char *sn_string_end(const char *quote);
/* The end of the comment at `at`, which is `at` itself if none starts there, or NULL if it is never closed. */
const char *sn_skip_comment(const char *at);

static inline size_t sn_recent_slot(uint64_t sample) {
    return (size_t)(sample * 0x9e3779b97f4a7c15U >> (64 - SN_RECENT_BITS));
}

static inline bool sn_is_digit(char c) {
    return c >= '0' && c <= '9';
}

#endif
