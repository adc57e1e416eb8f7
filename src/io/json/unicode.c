#include "io/json/unicode.h"

#include "base/error.h"

#include <string.h>

size_t sn_utf8_write(uint32_t code, char *out) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(leads[length] | code);
    return length;
}

size_t sn_utf8_read(const char *text, uint32_t *code) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = 1;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    for (*code = 0; length < 4 && (bytes[0] << length & 0x80) && bytes[length] >> 6 == 2; length++)
        *code = *code << 6 | (bytes[length] & 0x3fU);
    *code |= (bytes[0] & 0x7fU >> length) << 6 * (length - 1);
    /* Only the shortest form is valid, and that is the one that gets written. */
    char shortest[4];
    const bool valid = *code <= 0x10ffff && !sn_is_surrogate(*code) && sn_utf8_write(*code, shortest) == length;
    return valid && shortest[0] == text[0] ? length : 0;
}

static bool starts_with(sn_bytes text, const char *mark, size_t length) {
    return text.size >= length && memcmp(text.data, mark, length) == 0;
}

static uint32_t unit_at(sn_bytes text, size_t offset, bool big_endian) {
    return offset + 2 > text.size ? 0 : (uint32_t)text.data[offset + !big_endian] << 8 | text.data[offset + big_endian];
}

/* A surrogate without its partner comes out as bytes that the parser refuses, with their place. */
static sinew_status convert_utf16(sn_bytes *text, bool big_endian, sn_arena *arena, sinew_error *error) {
    if (text->size % 2)
        return sn_fail(error, SINEW_ERROR_DATA, "the text is UTF-16 that stops in the middle of a character");
    char *out = sn_arena_take(arena, text->size / 2 + SN_PADDING, 3);
    if (!out)
        return sn_fail_memory(error);
    size_t used = 0;
    for (size_t i = 0; i < text->size; i += 2) {
        const uint32_t unit = unit_at(*text, i, big_endian);
        const uint32_t joined = sn_join_surrogates(unit, unit_at(*text, i + 2, big_endian));
        used += sn_utf8_write(joined ? joined : unit, out + used);
        i += joined ? 2 : 0;
    }
    *text = (sn_bytes){(const unsigned char *)out, used};
    return SINEW_OK;
}

sinew_status sn_text_to_utf8(sn_bytes *text, bool allow_utf16, sn_arena *arena, sinew_error *error) {
    const uint32_t first = unit_at(*text, 0, true);
    const uint32_t second = unit_at(*text, 2, true);
    /* Without a mark, UTF-16 shows by JSON's first character being ASCII. */
    const bool big_endian = first == 0xfeff || (first > 0 && first < 0x80);
    const bool little_endian = first == 0xfffe || (first > 0 && first < 0x8000 && first % 0x100 == 0);
    if ((little_endian && text->size >= 4 && !second) || (!first && (second == 0xfeff || second == '{')))
        return sn_fail(error, SINEW_ERROR_DATA, "the text is UTF-32; save it as UTF-8");
    if ((big_endian || little_endian) && !allow_utf16)
        return sn_fail(error, SINEW_ERROR_DATA, "the text is UTF-16; save it as UTF-8");
    if (big_endian || little_endian)
        SN_TRY(convert_utf16(text, big_endian, arena, error));
    if (starts_with(*text, "\xef\xbb\xbf", 3))
        *text = (sn_bytes){text->data + 3, text->size - 3};
    return SINEW_OK;
}
