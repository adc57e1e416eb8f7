/* Reading and writing strings. */
#include "base/error.h"
#include "io/json/parser.h"
#include "io/json/unicode.h"

#include <stdio.h>

static const char escape_letters[] = "\"\\bfnrt/";
static const char escaped_characters[] = "\"\\\b\f\n\r\t/";

/* The unit of a `\uXXXX`, or a number past any. */
static uint32_t read_unit(const char *at) {
    if (at[0] != '\\' || at[1] != 'u')
        return UINT32_MAX;
    uint32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        if (sn_hex_digit(at[i]) < 0)
            return UINT32_MAX;
        unit = unit << 4 | (uint32_t)sn_hex_digit(at[i]);
    }
    return unit;
}

static bool repair(sn_parser *parser, const char *at, uint32_t *code) {
    if (parser->rules.repair && !parser->document->repaired)
        parser->document->repaired = (uint32_t)(at - parser->text) + 1;
    *code = '?';
    return parser->rules.repair;
}

static const char *read_escape(sn_parser *parser, const char *at, uint32_t *code) {
    const char *letter = at[1] ? strchr(escape_letters, at[1]) : NULL;
    if (letter) {
        *code = (uint32_t)escaped_characters[letter - escape_letters];
        return at + 2;
    }
    *code = read_unit(at);
    if (*code == UINT32_MAX)
        return sn_parse_fail(parser, at, "this backslash starts no escape; in a path, write / or \\\\");
    const uint32_t joined = sn_join_surrogates(*code, read_unit(at + 6));
    if (joined) {
        *code = joined;
        return at + 12;
    }
    if ((!*code || sn_is_surrogate(*code)) && !repair(parser, at, code))
        return sn_parse_fail(parser, at, "%.6s is a NUL or half a character, which a string cannot hold", at);
    return at + 6;
}

static const char *read_character(sn_parser *parser, const char *quote, const char *at, uint32_t *code) {
    if (*at == '\\' && at + 1 != parser->end)
        return read_escape(parser, at, code);
    if (at == parser->end || *at == '\n' || *at == '\r')
        return sn_parse_fail(parser, quote, "this string has no closing straight quote before the %s ends",
                             at == parser->end ? "file" : "line");
    const size_t length = sn_utf8_read(at, code);
    if (!*at || (!length && !repair(parser, at, code)))
        return sn_parse_fail_wanted(parser, at, "text");
    if (*code < 0x20 && !(*code == '\t' && parser->rules.lenient))
        return sn_parse_fail(parser, at, "a control character in a string must be written \\u%04x", (unsigned)*code);
    return at + (length ? length : 1);
}

/* Eight bytes of a little-endian text, cut after the first that is a quote, a backslash or not printable ASCII. */
typedef struct word {
    uint64_t bytes;
    size_t plain; /* the number before that one, or 8 */
} word;

SN_INLINE word read_word(const char *at) {
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    /* Subtracting borrows from the top bit of a byte that is too low; the first such byte is found exactly. */
    const uint64_t stops =
        (bytes | (bytes - ones * ' ') | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones)) & ones * 0x80;
    const uint64_t mask = stops ^ (stops - 1);
    return (word){bytes & mask, stops ? (size_t)((mask & ones) * ones >> 56) - 1 : 8};
}

static char *make_room(sn_parser *parser, size_t length) {
    char *room = sn_arena_take(&parser->document->arena, length + 1, 1);
    if (!room)
        parser->status = sn_fail_memory(parser->error);
    return room;
}

static const char *finish(sinew_json *value, const char *text, size_t length, const char *closing_quote) {
    value->text = text;
    value->tag = sn_json_tag(SINEW_JSON_STRING, SN_MIN(length, (size_t)SN_JSON_LARGEST_COUNT));
    return closing_quote + 1;
}

const char *sn_string_end(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

/* Unescaping never makes a string longer. */
static SN_NOINLINE const char *read_slowly(sn_parser *parser, const char *quote, sinew_json *value) {
    char *text = make_room(parser, (size_t)(sn_string_end(quote) - quote));
    size_t length = 0;
    for (const char *at = quote + 1; text;) {
        if (*at == '"')
            return finish(value, text, length, at);
        uint32_t code = 0;
        at = read_character(parser, quote, at, &code);
        if (!at)
            break;
        length += sn_utf8_write(code, text + length);
    }
    return NULL;
}

static SN_NOINLINE const char *read_new(sn_parser *parser, const char *quote, sinew_json *value) {
    const char *end = quote + 1;
    for (size_t plain = 8; plain == 8; end += plain)
        plain = read_word(end).plain;
    if (*end != '"')
        return read_slowly(parser, quote, value);
    const size_t length = (size_t)(end - quote - 1);
    char *text = make_room(parser, length);
    return text ? finish(value, memcpy(text, quote + 1, length), length, end) : NULL;
}

/* Nearly every string is a short one that has been seen before, and is known by its first two words. */
const char *sn_parse_string(sn_parser *parser, const char *at, sinew_json *value) {
    const word first = read_word(at + 1);
    const word second = first.plain == 8 ? read_word(at + 9) : (word){0, 0};
    const size_t length = first.plain + second.plain;
    if (SN_UNLIKELY(length == 16 || at[length + 1] != '"'))
        return read_new(parser, at, value);
    sn_short_string *recent = &parser->recent[sn_recent_slot(first.bytes + second.bytes)];
    if (recent->words[0] == first.bytes && recent->words[1] == second.bytes)
        return finish(value, recent->text, length, at + length + 1);
    at = read_new(parser, at, value);
    if (at)
        *recent = (sn_short_string){{first.bytes, second.bytes}, value->text};
    return at;
}

static bool is_unsafe(uint32_t code) {
    const bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || moves_text;
}

static size_t append(char *buffer, size_t capacity, size_t used, const char *piece) {
    for (; *piece; piece++, used++)
        if (used + 1 < capacity)
            buffer[used] = *piece;
    return used;
}

size_t sinew_json_print_string(const char *text, char *buffer, size_t capacity) {
    capacity = buffer ? capacity : 0;
    size_t used = append(buffer, capacity, 0, text ? "\"" : "null");
    for (const char *at = text; at && *at;) {
        uint32_t code = 0;
        const size_t length = sn_utf8_read(at, &code);
        const char *escaped = *at == '/' ? NULL : strchr(escaped_characters, *at);
        char piece[16] = {0};
        if (escaped)
            snprintf(piece, sizeof piece, "\\%c", escape_letters[escaped - escaped_characters]);
        else if (length && is_unsafe(code))
            snprintf(piece, sizeof piece, "\\u%04x", (unsigned)code);
        else
            sn_utf8_write(length ? code : SN_REPLACEMENT_CHARACTER, piece);
        used = append(buffer, capacity, used, piece);
        at += length ? length : 1;
    }
    used = append(buffer, capacity, used, text ? "\"" : "");
    if (capacity)
        buffer[SN_MIN(used, capacity - 1)] = '\0';
    return used;
}
