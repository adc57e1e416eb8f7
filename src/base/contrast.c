/* Showing how two names differ when they look the same. */
#include "base/error.h"
#include "base/names.h"

#include <stdio.h>
#include <string.h>

/* Characters that show as nothing, as a part of another, or as a commoner one. */
static bool hides(uint32_t code) {
    static const uint32_t ranges[][2] = {
        {0xa0, 0xa0},       /* no-break space */
        {0xad, 0xad},       /* soft hyphen */
        {0xb5, 0xb5},       /* micro sign */
        {0x2b9, 0x36f},     /* modifier letters and combining accents */
        {0x591, 0x5c7},     /* Hebrew points */
        {0x61c, 0x61c},     /* Arabic letter mark */
        {0x64b, 0x65f},     /* Arabic vowel signs */
        {0x93c, 0x93c},     /* nukta */
        {0x1100, 0x11ff},   /* decomposed Hangul */
        {0x1680, 0x1680},   /* Ogham space */
        {0x180b, 0x180f},   /* Mongolian selectors */
        {0x1ab0, 0x1aff},   /* more accents */
        {0x1dc0, 0x1dff},   /* more accents */
        {0x2000, 0x206f},   /* spaces, zero-width characters, dashes and quotes */
        {0x20d0, 0x217f},   /* marks, and symbols and numerals made of letters */
        {0x2212, 0x2215},   /* minus and slash */
        {0x2800, 0x2800},   /* blank Braille */
        {0x3000, 0x3000},   /* ideographic space */
        {0x3099, 0x309a},   /* decomposed kana */
        {0x3164, 0x3164},   /* Hangul filler */
        {0xf900, 0xfe2f},   /* compatibility forms, ligatures and variation selectors */
        {0xfeff, 0xffff},   /* byte-order mark, and full-width and half-width forms */
        {0x1d400, 0x1d7ff}, /* mathematical letters */
        {0xe0000, 0xe01ef}, /* tags and more selectors */
    };
    for (int i = 0; i < SN_COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

static bool has_latin(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if ((text[i] | 0x20) >= 'a' && (text[i] | 0x20) <= 'z')
            return true;
    return false;
}

static bool is_greek_or_cyrillic(uint32_t code) {
    return code >= 0x370 && code <= 0x52f;
}

/* As in JSON, so that it can be pasted into a file. */
static void escape(uint32_t code, char *text, size_t capacity) {
    const unsigned above = (unsigned)code - 0x10000;
    if (code < 0x10000)
        snprintf(text, capacity, "\\u%04x", (unsigned)code);
    else
        snprintf(text, capacity, "\\u%04x\\u%04x", 0xd800 + (above >> 10 & 0x3ff), 0xdc00 + (above & 0x3ff));
}

sinew_shown_name sinew_show_name(const char *name, const char *other) {
    sinew_shown_name shown = {""};
    if (!name)
        return shown;
    other = other ? other : "";
    /* They differ from `start` up to their ends. */
    size_t start = 0;
    size_t end = strlen(name);
    size_t other_end = strlen(other);
    while (start < end && name[start] == other[start])
        start++;
    for (; end > start && other_end > start && name[end - 1] == other[other_end - 1]; other_end--)
        end--;
    const bool passes_for_latin = has_latin(other + start, other_end - start);
    for (size_t at = 0, used = 0; name[at];) {
        uint32_t code = 0;
        const size_t printable = sn_printable_character(name + at, &code);
        const size_t length = printable ? printable : 1;
        const bool differs = printable && at + length > start && at < end;
        char piece[16] = "";
        if (differs && (hides(code) || (passes_for_latin && is_greek_or_cyrillic(code))))
            escape(code, piece, sizeof piece);
        else
            memcpy(piece, name + at, length);
        if (used + strlen(piece) >= sizeof shown.text)
            break;
        used += (size_t)snprintf(shown.text + used, sizeof shown.text - used, "%s", piece);
        at += length;
    }
    return shown;
}
