/* Text FBX. A record is `Name: value, value { records }`, and `;` starts a comment. Line ends mean nothing else. */
#include "io/fbx/document.h"
#include "io/import/decimal.h"

#include <math.h>

enum {
    MOST_DIGITS = 19 /* of a 64-bit integer */
};

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c) {
    return is_digit(c) ||
           ((unsigned char)c > ' ' && c != ',' && c != ':' && c != ';' && c != '"' && c != '{' && c != '}');
}

static const char *word_end(const char *at, const char *end) {
    while (at < end && is_in_word(*at))
        at++;
    return at;
}

/* Passes blanks, commas and comments. */
static const char *next_token(const char *at, const char *end) {
    while (at < end && (*at == ',' || is_blank(*at) || *at == ';')) {
        if (*at++ == ';')
            while (at < end && *at != '\n' && *at != '\r')
                at++;
    }
    return at;
}

typedef struct parser {
    sn_fbx_document *document;
    sn_fbx_record *parent; /* the innermost open record */
    sn_fbx_record *last;   /* its latest child, or NULL */
    bool in_values;        /* of `last` */
    int depth;
    const char *end;
} parser;

/* The steps of parsing take the position of a token, and return the one after it, or NULL after a failure. */
static const char *fail_at(const parser *self, const char *at, const char *fault) {
    const sn_fbx_record place = {.name.start = at, .parent = self->parent->parent ? self->parent : NULL};
    sn_import_stop(self->document->import, SINEW_ERROR_DATA, &place, "%s", fault);
    return NULL;
}

static const char *start_record(parser *self, const char *name, const char *colon) {
    self->last = sn_fbx_add_record(self->document, self->parent, self->last);
    if (!self->last)
        return NULL;
    self->last->name = (sn_fbx_text){name, (size_t)(word_end(name, colon) - name)};
    self->last->values.start = colon + 1;
    self->in_values = true;
    return colon + 1;
}

static const char *pass_value(parser *self, const char *at, const char *after) {
    if (!self->in_values)
        return fail_at(self, at, "a name and a colon must come before a value");
    self->last->values.length = (size_t)(after - self->last->values.start);
    return after;
}

static const char *open_block(parser *self, const char *at) {
    if (!self->in_values)
        return fail_at(self, at, "a name and a colon must come before \"{\"");
    self->parent = self->last;
    self->last = NULL;
    self->in_values = false;
    return sn_fbx_check_depth(self->document, self->parent, ++self->depth) ? at + 1 : NULL;
}

/* Older versions have another syntax in places, so the version is checked as soon as it is known. */
static bool read_version(sn_fbx_document *document, const sn_fbx_record *header) {
    const sn_fbx_value version = sn_fbx_field(document, header, "FBXVersion");
    return version.type != SN_FBX_INTEGER || sn_fbx_check_version(document, version.integer);
}

static const char *close_block(parser *self, const char *at) {
    if (!self->parent->parent)
        return fail_at(self, at, "this \"}\" closes nothing");
    self->last = self->parent;
    self->parent = self->parent->parent;
    self->in_values = false;
    self->depth--;
    const bool header = sn_fbx_is(self->last->name, "FBXHeaderExtension");
    return !header || read_version(self->document, self->last) ? at + 1 : NULL;
}

static const char *parse_token(parser *self, const char *at) {
    if (*at == '{')
        return open_block(self, at);
    if (*at == '}')
        return close_block(self, at);
    if (*at == '"') {
        const char *quote = memchr(at + 1, '"', (size_t)(self->end - at - 1));
        return quote ? pass_value(self, at, quote + 1) : fail_at(self, at, "the file is cut short in a string");
    }
    const char *after = word_end(at, self->end);
    if (after == at)
        return fail_at(self, at, *at == ':' ? "a colon has no name before it" : "there is a byte that is not text");
    const char *colon = after;
    while (colon < self->end && *colon == ' ')
        colon++;
    return colon < self->end && *colon == ':' ? start_record(self, at, colon) : pass_value(self, at, after);
}

/* From a first line such as `; FBX 7.4.0 project file`. */
static bool read_commented_version(sn_fbx_document *document, sn_fbx_text text) {
    const size_t at = strlen("; FBX ");
    if (!sn_fbx_starts(text, "; FBX ") || text.length < at + 3 || !is_digit(text.start[at]) ||
        !is_digit(text.start[at + 2]))
        return sn_import_fail(document->import, NULL, "the file has no FBXVersion");
    return sn_fbx_check_version(document, (text.start[at] - '0') * 1000 + (text.start[at + 2] - '0') * 100);
}

bool sn_fbx_parse_text(sn_fbx_document *document) {
    sn_fbx_text text = {(const char *)document->import->file.data, document->import->file.size};
    if (sn_fbx_starts(text, "\xef\xbb\xbf"))
        text = (sn_fbx_text){text.start + 3, text.length - 3};
    while (text.length && !text.start[text.length - 1])
        text.length--;
    parser self = {.document = document, .parent = &document->root, .depth = 1, .end = text.start + text.length};
    for (const char *at = text.start; (at = next_token(at, self.end)) < self.end;)
        if (!(at = parse_token(&self, at)))
            return false;
    if (self.parent->parent)
        return sn_import_fail(document->import, self.parent, "the file is cut short: this record is never closed");
    if (self.in_values && !self.last->values.length)
        return sn_import_fail(document->import, self.last, "the file is cut short after this name");
    return document->version || read_commented_version(document, text);
}

/* As C libraries print them: `nan`, `-nan(ind)`, `inf`, `1.#INF`. */
static bool is_not_finite(sn_fbx_text unsigned_word) {
    static const char *const starts[] = {"1.#", "0.#", "nan", "NaN", "NAN", "inf", "Inf", "INF"};
    for (int i = 0; i < SN_COUNT_OF(starts); i++)
        if (sn_fbx_starts(unsigned_word, starts[i]))
            return true;
    return false;
}

/* Ids and times need all 64 bits, which a double does not have. Returns the end of the digits. */
static const char *read_integer(const char *start, const char *end, int64_t *integer) {
    const char *first = start + (*start == '-');
    const char *at = first;
    uint64_t magnitude = 0;
    for (; at < end && at - first < MOST_DIGITS && is_digit(*at); at++)
        magnitude = magnitude * 10 + (uint64_t)(*at - '0');
    *integer = (int64_t)(first > start ? 0 - magnitude : magnitude);
    return at > first ? at : NULL;
}

/* A number, or else a string without quotes. */
static sn_fbx_value read_word(sn_fbx_cursor *cursor, const char *start) {
    const char *end = cursor->at = word_end(start, cursor->end);
    int64_t integer;
    if (read_integer(start, end, &integer) == end)
        return (sn_fbx_value){.type = SN_FBX_INTEGER, .integer = integer, .number = (double)integer};
    double number;
    if (sn_read_decimal(start, end, false, &number) == end)
        return (sn_fbx_value){.type = SN_FBX_REAL, .number = number};
    const char *first = start + (*start == '-' || *start == '+');
    if (is_not_finite((sn_fbx_text){first, (size_t)(end - first)}))
        return (sn_fbx_value){.type = SN_FBX_REAL, .number = NAN};
    return (sn_fbx_value){.type = SN_FBX_STRING, .text = {start, (size_t)(end - start)}};
}

/* Parsing has made sure that the values are whole tokens, and that the last ends where they do. */
sn_fbx_value sn_fbx_next_text(sn_fbx_cursor *cursor) {
    const char *at = next_token(cursor->at, cursor->end);
    if (*at != '"')
        return read_word(cursor, at);
    const char *quote = memchr(at + 1, '"', (size_t)(cursor->end - at - 1));
    cursor->at = quote + 1;
    return (sn_fbx_value){.type = SN_FBX_STRING, .text = {at + 1, (size_t)(quote - at - 1)}};
}
