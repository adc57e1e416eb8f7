#include "gl/source.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

#define SKINNING_PATH "/builtins/materials/skinning.glsl"

static const char word_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static void blank(char *from, const char *to) {
    for (; from < to; from++)
        *from = *from == '\n' ? '\n' : ' ';
}

static void unify_line_ends(char *text) {
    for (char *c = text; (c = strchr(c, '\r')) != NULL; c++)
        *c = c[1] == '\n' ? ' ' : '\n';
}

/* One that never ends is left for the compiler to report. */
static void blank_comments(char *text) {
    for (char *c = text; (c = strchr(c, '/')) != NULL; c++) {
        const char *end = c[1] == '*' ? strstr(c + 2, "*/") : NULL;
        if (c[1] == '/')
            blank(c, c + strcspn(c, "\n"));
        else if (end)
            blank(c, end + 2);
        else if (c[1] == '*')
            return;
    }
}

/* What follows the directive, if the line is that one. */
static const char *after_directive(const char *line, const char *directive) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, directive, strlen(directive)) != 0)
        return NULL;
    return line + strlen(directive) + strspn(line + strlen(directive), " \t");
}

/* Where a line ends, with those that backslashes join to it. */
static char *end_of_joined_line(char *line, const char *last) {
    char *end = line + strcspn(line, "\n");
    while (end < last && end > line && end[-1] == '\\')
        end += 1 + strcspn(end + 1, "\n");
    return end;
}

static bool steers_preprocessor(const char *line) {
    static const char *const directives[] = {"if", "el", "endif", "define", "undef", "extension"}; /* as prefixes */
    for (int i = 0; i < SN_COUNT_OF(directives); i++)
        if (after_directive(line, directives[i]))
            return true;
    return false;
}

/*
 * `#extension` must come before all code, ours too, and may stand in an `#if` that tests the shader's own macros. So
 * those directives are all copied, and the macros then undefined, to keep them out of our code.
 */
static const char *copy_extensions(const char *text, sn_arena *arena) {
    const size_t length = strlen(text), capacity = 2 * length + 3;
    char *copy = SN_TAKE(arena, char, capacity);
    if (!copy)
        return NULL;
    memcpy(copy, text, length);
    copy[length] = '\n';
    size_t used = length + 1;
    copy[used] = '\0';
    for (char *line = copy, *end; line < copy + length; line = end + 1) {
        end = end_of_joined_line(line, copy + length);
        const char *macro = after_directive(line, "define");
        if (macro)
            used += (size_t)snprintf(copy + used, capacity - used, "#undef %.*s\n", (int)strspn(macro, word_letters),
                                     macro);
        if (!steers_preprocessor(line))
            blank(line, end);
    }
    return copy;
}

sinew_status sn_gl_read_text(const char *source, const char *name, sn_arena *arena, sn_gl_text *result,
                             sinew_error *error) {
    source += strncmp(source, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *text = sn_arena_copy(arena, source, strlen(source) + 1, 1);
    if (!text)
        return sn_fail_memory(error);
    unify_line_ends(text);
    blank_comments(text);
    *result = (sn_gl_text){.text = text};
    for (int number = 1; *text; number++) {
        char *end = text + strcspn(text, "\n");
        const char *path = after_directive(text, "include");
        if (path && (!*path || strncmp(path + 1, SKINNING_PATH, strlen(SKINNING_PATH)) != 0))
            return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "%s:%d: only \"" SKINNING_PATH "\" can be included", name,
                           number);
        result->includes_skinning |= path != NULL;
        const bool extension = after_directive(text, "extension") != NULL;
        if (extension && !result->extensions && (result->extensions = copy_extensions(result->text, arena)) == NULL)
            return sn_fail_memory(error);
        if (path || extension || after_directive(text, "version"))
            blank(text, end);
        text = *end ? end + 1 : end;
    }
    return SINEW_OK;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

/* The width of the vector that is declared as an output with this name, or 0. */
static int output_width(const char *text, const char *name) {
    bool output = false;
    int width = 0;
    while (*text) {
        const size_t length = strspn(text, word_letters);
        if (is_word(text, length, name) && output && width)
            return width;
        if (length == 4 && strncmp(text, "vec", 3) == 0)
            width = text[3] - '0';
        output |= is_word(text, length, "out") || is_word(text, length, "varying");
        if (strchr(";(){}", *text)) {
            output = false;
            width = 0;
        }
        text += length ? length : 1;
    }
    return 0;
}

void sn_gl_describe_outputs(const char *text, char *defines, size_t capacity) {
    static const struct {
        const char *name;
        int least_width;
    } outputs[] = {{"var_position", 3},  {"var_normal", 3},    {"var_color", 3},
                   {"var_texcoord0", 2}, {"var_texcoord1", 2}, {"var_base_color", 4}};
    size_t used = 0;
    defines[0] = '\0';
    for (int i = 0; i < SN_COUNT_OF(outputs) && used < capacity; i++) {
        const int width = output_width(text, outputs[i].name);
        if (width >= outputs[i].least_width)
            used +=
                (size_t)snprintf(defines + used, capacity - used, "#define TYPE_%s vec%d\n", outputs[i].name, width);
    }
}
