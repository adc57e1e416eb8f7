/* UTF-8 and UTF-16. */
#ifndef SINEW_IO_JSON_UNICODE_H
#define SINEW_IO_JSON_UNICODE_H

#include "base/memory.h"
#include "io/file.h"

enum {
    SN_REPLACEMENT_CHARACTER = 0xfffd
};

/* The length of the well-formed character at `text`, which ends in a NUL, or 0. */
size_t sn_utf8_read(const char *text, uint32_t *code);
/* Writes up to 4 bytes, and returns how many. */
size_t sn_utf8_write(uint32_t code, char *out);

static inline bool sn_is_surrogate(uint32_t unit) {
    return unit >> 11 == 0xd800 >> 11;
}

/* The character that two UTF-16 units make together, or 0 if they are not a pair. */
static inline uint32_t sn_join_surrogates(uint32_t high, uint32_t low) {
    const bool pair = high >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10;
    return pair ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

/* A digit's value, or -1. */
static inline int sn_hex_digit(char c) {
    const int lower = c | 0x20;
    return c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Makes `*text` UTF-8 without a byte-order mark, converting UTF-16 into the arena, with SN_PADDING NULs. */
sinew_status sn_text_to_utf8(sn_bytes *text, bool allow_utf16, sn_arena *arena, sinew_error *error);

#endif
