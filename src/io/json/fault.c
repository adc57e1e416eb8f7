/* Saying what is wrong with a text in the words of whoever typed it. */
#include "base/error.h"
#include "io/json/parser.h"
#include "io/json/unicode.h"

static sn_json_path open_path(sn_parser *parser) {
    /* The containers are linked outwards. Turn the links round, as the parse is over. */
    size_t inner = 0;
    for (size_t index = parser->open; index;) {
        sinew_json *container = &parser->stack[index];
        const size_t outer = (size_t)sn_json_length(container);
        container->tag = sn_json_tag(sn_json_type(container), inner);
        inner = index;
        index = outer;
    }
    sn_json_path path = {"", 0};
    for (size_t index = inner; index; index = inner) {
        inner = (size_t)sn_json_length(&parser->stack[index]);
        const size_t before = (inner ? inner : parser->used) - index - 1;
        if (sn_json_type(&parser->stack[index]) == SINEW_JSON_OBJECT && before % 2)
            sn_json_path_add(&path, parser->stack[index + before].text, 0);
        else if (sn_json_type(&parser->stack[index]) == SINEW_JSON_ARRAY)
            sn_json_path_add(&path, NULL, before);
    }
    return path;
}

const char *sn_parse_fail(sn_parser *parser, const char *at, const char *format, ...) {
    sinew_error cause;
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(&cause, SINEW_ERROR_DATA, format, arguments);
    va_end(arguments);
    const sn_json_path path = open_path(parser);
    parser->fault = at;
    parser->status = sn_fail(parser->error, SINEW_ERROR_DATA, "%s%s%s%s", cause.message, path.length ? " (at " : "",
                             path.text, path.length ? ")" : "");
    return NULL;
}

static const char *fail_at_end(sn_parser *parser, const char *wanted) {
    if (!parser->open)
        return sn_parse_fail(parser, parser->end, "the file is empty");
    const sinew_json *container = &parser->stack[parser->open];
    return sn_parse_fail(parser, parser->end, "the file ends where %s should be: the %s from line %d is never closed",
                         wanted, sn_json_type(container) == SINEW_JSON_ARRAY ? "[" : "{",
                         sn_json_place_of(parser->document, container->offset).line);
}

static const char *hint_for_character(uint32_t code) {
    if (code >= 0x2018 && code <= 0x201f)
        return "a typographic (smart) quote; use a straight double quote, \"";
    if (code == '`')
        return "a backtick; remove any Markdown fence, and put strings in double quotes";
    if (code == '\'')
        return "a single quote; strings and keys take double quotes";
    if (code == 0xa0 || (code >= 0x2000 && code <= 0x200d) || code == 0x202f || code == 0x3000 || code == 0xfeff)
        return "a non-breaking or invisible space; use a plain one";
    if (code == 0x2212 || (code >= 0x2010 && code <= 0x2015))
        return "a typographic dash; use a plain minus, -";
    return code ? NULL : "a NUL byte, so this is binary data or damaged text";
}

static int word_length(const char *at) {
    int length = *at == '-';
    while (length < 40 && (((at[length] | 0x20) >= 'a' && (at[length] | 0x20) <= 'z') || at[length] == '_' ||
                           (length && sn_is_digit(at[length]))))
        length++;
    return length;
}

static const char *hint_for_word(const char *at, int length) {
    static const char *const not_finite[] = {"NaN", "nan", "Infinity", "inf"};
    for (int i = 0; i < SN_COUNT_OF(not_finite); i++) {
        const size_t letters = (size_t)length - (*at == '-');
        if (strlen(not_finite[i]) == letters && memcmp(at + (*at == '-'), not_finite[i], letters) == 0)
            return "numbers must be finite";
    }
    return "text and keys take double quotes, and true, false and null are in lower case";
}

const char *sn_parse_fail_wanted(sn_parser *parser, const char *at, const char *wanted) {
    if (at == parser->end)
        return fail_at_end(parser, wanted);
    uint32_t code = 0;
    const int bytes = (int)sn_utf8_read(at, &code);
    if (!bytes)
        return sn_parse_fail(parser, at, "the byte 0x%02x is not UTF-8; if the file is Latin-1 or Windows-1252, %s",
                             (unsigned char)*at, "save it as UTF-8");
    if (hint_for_character(code))
        return sn_parse_fail(parser, at, "expected %s, but found %s", wanted, hint_for_character(code));
    if (sn_skip_comment(at) != at)
        return sn_parse_fail(parser, at, "%s",
                             parser->rules.lenient ? "this comment is never closed" : "comments are not allowed here");
    const int letters = word_length(at);
    if (letters > (*at == '-') && !sn_is_digit(at[*at == '-']))
        return sn_parse_fail(parser, at, "expected %s, but found %.*s; %s", wanted, letters, at,
                             hint_for_word(at, letters));
    return sn_parse_fail(parser, at, "expected %s, but found '%.*s'", wanted, bytes, at);
}
