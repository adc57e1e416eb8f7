#include "asset/spelling.h"

#include "base/error.h"

#include <string.h>

static const char *after_last(const char *name, const char *marks) {
    const char *rest = name;
    for (const char *mark = strpbrk(name, marks); mark && mark[1]; mark = strpbrk(mark + 1, marks))
        rest = mark + 1;
    return rest;
}

/* Mixamo numbers the prefix of further skeletons, and some importers make an underscore of the colon. */
static const char *after_mixamo(const char *name) {
    static const char prefix[] = "mixamorig";
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return name;
    const char *rest = name + strlen(prefix);
    rest += strspn(rest, "0123456789");
    rest += *rest == '_';
    return *rest ? rest : name;
}

/* As \s in JavaScript, but for the separators of lines and paragraphs. */
static bool is_space(uint32_t code) {
    return code == ' ' || (code >= '\t' && code <= '\r') || code == 0xa0 || code == 0x1680 ||
           (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
}

/* three.js makes an underscore of each space, and drops the characters that have a meaning in its tracks' names. */
static const char *sanitise(sn_arena *arena, const char *name) {
    char *clean = SN_TAKE(arena, char, strlen(name) + 1);
    for (char *out = clean; out && *name;) {
        uint32_t code;
        const size_t printable = sn_printable_character(name, &code);
        const size_t length = printable ? printable : 1;
        if ((printable || code < 0x80) && is_space(code)) {
            *out++ = '_';
        } else if (!strchr("[].:/", *name)) {
            memcpy(out, name, length);
            out += length;
        }
        name += length;
    }
    return clean;
}

sn_spellings sn_spell(sn_names *set, sn_arena *arena, const char *name) {
    const char *bare = after_last(name, ":|");
    sn_spellings spellings;
    spellings.numbers[SN_BARE] = sn_names_add(set, arena, bare);
    spellings.numbers[SN_SANITISED] = sn_names_add(set, arena, sanitise(arena, after_last(name, "|")));
    spellings.numbers[SN_BARE_SANITISED] = sn_names_add(set, arena, sanitise(arena, after_mixamo(bare)));
    return spellings;
}
