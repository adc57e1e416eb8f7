#include "base/sides.h"

#include <string.h>

enum {
    LONGEST_NAME = 400, /* "left." grows by a fifth, so the swapped name always fits */
    PLAIN_WORDS = 6
};

/* Each left is followed by its right. The first PLAIN_WORDS can be trusted without a counterpart. */
static const char *const words[] = {"left",   "right", "l",   "r",   "\xe5\xb7\xa6", "\xe5\x8f\xb3", "lf",     "rt",
                                    "lt",     "rt",    "lft", "rgt", "links",        "rechts",       "gauche", "droite",
                                    "gauche", "droit", "izq", "der", "hidari",       "migi"};

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_ascii(char c) {
    return (unsigned char)c < 0x80;
}

static char in_case(char c, bool upper) {
    return (char)(upper && is_lower(c) ? c - 'a' + 'A' : c);
}

/* Whether the text starts with the word in lower case, in capitals, or with one capital. */
static bool starts_with(const char *text, const char *word) {
    for (size_t i = 0; word[i]; i++)
        if (text[i] != in_case(word[i], is_upper(text[0]) && (i == 0 || is_upper(text[1]))))
            return false;
    return true;
}

/* Whether a word ends just before `at`, as in "a_b", "aB", "ABc" and "a1". */
static bool is_boundary(const char *name, const char *at) {
    if (at == name)
        return true;
    const bool after_letter = is_upper(at[-1]) || is_lower(at[-1]) || !is_ascii(at[-1]);
    if (is_upper(*at))
        return !is_upper(at[-1]) || is_lower(at[1]);
    return !after_letter || (!is_lower(*at) && is_ascii(*at));
}

static bool starts_with_limb(const char *text) {
    static const char *const limbs[] = {"foot", "hand", "leg", "arm", "step"};
    for (int i = 0; i < SN_COUNT_OF(limbs); i++)
        if (starts_with(text, limbs[i]))
            return true;
    return false;
}

/* The plain word that stands on its own at `at`, or -1. */
static int plain_word(const char *name, const char *at) {
    for (int word = 0; word < PLAIN_WORDS; word++) {
        if (!starts_with(at, words[word]))
            continue;
        const char *end = at + strlen(words[word]);
        if (!is_ascii(*at) ||
            (is_boundary(name, at) && (is_boundary(name, end) || (end > at + 1 && starts_with_limb(end)))))
            return word;
    }
    return -1;
}

/* Writes the other side of the word at `at`, in its case, and returns where that ends. */
static char *write_other(char *out, const char *at, int word) {
    const char *other = words[word ^ 1];
    for (size_t i = 0; other[i]; i++)
        *out++ = in_case(other[i], is_upper(at[0]) && (i == 0 || is_upper(at[1])));
    return out;
}

bool sn_swap_sides(const char *name, sn_side_name *swapped) {
    if (strlen(name) > LONGEST_NAME)
        return false;
    char *out = swapped->text;
    bool any = false;
    for (const char *at = name; *at;) {
        const int word = plain_word(name, at);
        if (word < 0) {
            *out++ = *at++;
            continue;
        }
        out = write_other(out, at, word);
        at += strlen(words[word]);
        any = true;
    }
    *out = 0;
    return any;
}

bool sn_is_side(const char *text) {
    const int word = plain_word(text, text);
    return word >= 0 && !text[strlen(words[word])];
}

int sn_find_other_side(const sn_names *set, const char *name) {
    sn_side_name other;
    if (strlen(name) > LONGEST_NAME)
        return -1;
    int found = sn_swap_sides(name, &other) ? sn_names_find(set, other.text) : -1;
    for (const char *at = name; found < 0 && *at; at++) {
        for (int word = 0; found < 0 && word < SN_COUNT_OF(words); word++) {
            if (!starts_with(at, words[word]))
                continue;
            const char *end = at + strlen(words[word]);
            /* "fold" is not the left of "ford". */
            if (end == at + 1 && is_lower(*at) && !is_boundary(name, at) && !is_boundary(name, end))
                continue;
            memcpy(other.text, name, (size_t)(at - name));
            memcpy(write_other(other.text + (at - name), at, word), end, strlen(end) + 1);
            found = sn_names_find(set, other.text);
        }
    }
    return found;
}
