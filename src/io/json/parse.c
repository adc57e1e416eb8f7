/* The grammar: one loop and an explicit stack, so that no input can overflow the real one. */
#include "base/error.h"
#include "io/json/parser.h"
#include "io/json/unicode.h"

enum {
    FIRST_CAPACITY = 256,
    LARGEST_ROOM = 4000
};

const char *sn_skip_comment(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    if (at[0] != '/' || at[1] != '*')
        return at;
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    return NULL;
}

static SN_NOINLINE const char *skip_blanks(const sn_parser *parser, const char *at) {
    for (;;) {
        while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
            at++;
        const char *next = *at == '/' && parser->rules.lenient ? sn_skip_comment(at) : NULL;
        if (!next || next == at)
            return at;
        at = next;
    }
}

SN_INLINE const char *skip(const sn_parser *parser, const char *at) {
    return (unsigned char)*at <= ' ' || *at == '/' ? skip_blanks(parser, at) : at;
}

static const char *stop(sn_parser *parser, sinew_status status) {
    parser->status = status;
    return NULL;
}

static sinew_status check_memory(const sn_parser *parser, size_t entries) {
    const size_t limit = parser->rules.limits->memory_bytes;
    if (sn_json_memory(parser->document) + (uint64_t)entries * sizeof(sinew_json) > limit)
        return sn_fail_past_limit("what the JSON needs", parser->rules.limits, SN_LIMIT_MEMORY, parser->error);
    return SINEW_OK;
}

static sinew_status grow_stack(sn_parser *parser) {
    const size_t capacity = SN_MAX(2 * parser->capacity, FIRST_CAPACITY);
    if (capacity > SN_JSON_LARGEST_COUNT)
        return sn_fail(parser->error, SINEW_ERROR_LIMIT, "an array or object has over 100 million values");
    SN_TRY(check_memory(parser, capacity + parser->capacity));
    const sinew_allocator *allocator = &parser->document->arena.allocator;
    sinew_json *stack = sn_allocate_raw(allocator, capacity, sizeof *stack);
    if (!stack)
        return sn_fail_memory(parser->error);
    if (parser->stack)
        memcpy(stack, parser->stack, parser->used * sizeof *stack);
    sn_free(allocator, parser->stack);
    parser->stack = stack;
    parser->capacity = capacity;
    return SINEW_OK;
}

/* The stack's next entry, which counts once it has been read. */
SN_INLINE sinew_json *next_entry(sn_parser *parser, const char *at) {
    sinew_json *entry = &parser->stack[parser->used];
    entry->offset = (uint32_t)(at - parser->text);
    return entry;
}

static const char *read_word(sn_parser *parser, const char *at, const char *word, sinew_json *value) {
    if (strncmp(at, word, strlen(word)) != 0)
        return sn_parse_fail_wanted(parser, at, "a value");
    value->number = *word == 't';
    value->tag = *word == 'n' ? SINEW_JSON_NULL : SINEW_JSON_BOOLEAN;
    return at + strlen(word);
}

static const char *open_container(sn_parser *parser, const char *at, sinew_json *value) {
    const int limit = parser->rules.limits->depth;
    if (parser->depth++ == limit) {
        parser->fault = at;
        return stop(parser, sn_fail_past_limit("the nesting of arrays and objects", parser->rules.limits,
                                               SN_LIMIT_DEPTH, parser->error));
    }
    value->tag = sn_json_tag(*at == '[' ? SINEW_JSON_ARRAY : SINEW_JSON_OBJECT, parser->open);
    parser->open = parser->used;
    return at + 1;
}

/* NULL after a failure. Room grows with the document, so that small ones stay small. */
static sinew_json *take_values(sn_parser *parser, size_t count) {
    if (SN_UNLIKELY(count > parser->room_left)) {
        sn_arena *arena = &parser->document->values;
        const size_t wanted = SN_MAX(count, SN_MIN(arena->total / sizeof(sinew_json) + 16, LARGEST_ROOM));
        parser->status = check_memory(parser, parser->capacity + wanted);
        parser->room = parser->status == SINEW_OK ? SN_TAKE(arena, sinew_json, wanted) : NULL;
        if (arena->failed)
            parser->status = sn_fail_memory(parser->error);
        if (!parser->room)
            return NULL;
        parser->room_left = wanted;
    }
    parser->room_left -= count;
    parser->room += count;
    return parser->room - count;
}

/* Copies every `step`th value, after `margin` free ones. */
SN_INLINE sinew_json *keep(sn_parser *parser, const sinew_json *from, size_t step, size_t count, size_t margin) {
    sinew_json *kept = take_values(parser, margin + count);
    for (size_t i = 0; kept && i < count; i++)
        kept[margin + i] = from[i * step];
    return kept ? kept + margin : NULL;
}

/* `pairs` are keys and values in turn. Equal keys mostly have one copy of their text, so pointers are compared. */
static const sinew_json *keep_keys(sn_parser *parser, const sinew_json *pairs, size_t count) {
    sinew_json *recent =
        &parser->recent_keys[sn_recent_slot((uint32_t)count ^ pairs[0].tag << 4 ^ pairs[2 * count - 2].tag << 12)];
    bool same = parser->rules.share_keys && recent->tag == count;
    for (size_t i = 0; same && i < count; i++)
        same = recent->items[i].text == pairs[2 * i].text;
    if (!same)
        *recent = (sinew_json){.items = keep(parser, pairs, 2, count, 0), .tag = (uint32_t)count};
    return recent->items;
}

static const sinew_json *keep_members(sn_parser *parser, const sinew_json *pairs, size_t count) {
    const sinew_json *keys = keep_keys(parser, pairs, count);
    sinew_json *members = keys ? keep(parser, pairs + 1, 2, count, 1) : NULL;
    if (members)
        members[-1].items = keys;
    return members;
}

static const char *close_container(sn_parser *parser, const char *at) {
    sinew_json *container = &parser->stack[parser->open];
    const size_t count = (parser->used - parser->open - 1) / (*at == '}' ? 2 : 1);
    container->items = !count       ? NULL
                       : *at == '}' ? keep_members(parser, container + 1, count)
                                    : keep(parser, container + 1, 1, count, 0);
    if (count && !container->items)
        return NULL;
    parser->used = parser->open + 1;
    parser->open = (size_t)sn_json_length(container);
    parser->depth--;
    container->tag = sn_json_tag(sn_json_type(container), count);
    return at + 1;
}

/* A container is only opened. */
SN_INLINE const char *read_value(sn_parser *parser, const char *at) {
    sinew_json *value = next_entry(parser, at);
    if (*at == '"')
        at = sn_parse_string(parser, at, value);
    else if (*at == '{' || *at == '[')
        at = open_container(parser, at, value);
    else if (*at == 't' || *at == 'f' || *at == 'n')
        at = read_word(parser, at, *at == 't' ? "true" : *at == 'f' ? "false" : "null", value);
    else
        at = sn_parse_number(parser, at, value);
    parser->used++;
    return at;
}

SN_INLINE const char *read_key(sn_parser *parser, const char *at) {
    if (*at != '"')
        return sn_parse_fail_wanted(parser, at, "a key in double quotes");
    at = sn_parse_string(parser, at, next_entry(parser, at));
    if (!at)
        return NULL;
    parser->used++;
    at = skip(parser, at);
    return *at == ':' ? skip(parser, at + 1) : sn_parse_fail_wanted(parser, at, "a colon");
}

/* Reads the innermost container's next item, or its end. */
SN_INLINE const char *step(sn_parser *parser, const char *at) {
    const bool object = sn_json_type(&parser->stack[parser->open]) == SINEW_JSON_OBJECT;
    const char closer = object ? '}' : ']';
    at = skip(parser, at);
    if (*at == closer)
        return close_container(parser, at);
    if (parser->used > parser->open + 1) {
        if (*at != ',')
            return sn_parse_fail_wanted(parser, at, object ? "a comma or }" : "a comma or ]");
        const char *comma = at;
        at = skip(parser, at + 1);
        if (*at == closer)
            return parser->rules.lenient ? at : sn_parse_fail(parser, comma, "nothing follows this comma");
    }
    if (SN_UNLIKELY(parser->used + 2 > parser->capacity)) {
        parser->status = grow_stack(parser);
        if (parser->status != SINEW_OK)
            return NULL;
    }
    at = object ? read_key(parser, at) : at;
    return at ? read_value(parser, at) : NULL;
}

static sinew_status parse(sn_parser *parser) {
    SN_TRY(grow_stack(parser));
    parser->used = 1;
    const char *at = read_value(parser, skip(parser, parser->text));
    while (at && parser->open)
        at = step(parser, at);
    at = at ? skip(parser, at) : NULL;
    if (at == parser->end)
        parser->document->root = parser->stack[1];
    else if (at)
        sn_parse_fail_wanted(parser, at, "the end of the file");
    return parser->status;
}

static sinew_status copy_padded(sn_parser *parser, sn_bytes *text) {
    SN_TRY(check_memory(parser, text->size / sizeof(sinew_json)));
    unsigned char *copy = sn_arena_take(&parser->document->arena, text->size + SN_PADDING, 1);
    if (!copy)
        return sn_fail_memory(parser->error);
    text->data = text->size ? memcpy(copy, text->data, text->size) : copy;
    return SINEW_OK;
}

sinew_status sn_json_read(sn_bytes text, const sn_json_rules *rules, sinew_json_document *document,
                          sn_json_place *place, sinew_error *error) {
    *place = (sn_json_place){0};
    if (text.size > rules->limits->file_bytes)
        return sn_fail_past_limit("the text", rules->limits, SN_LIMIT_FILE, error);
    SN_TRY(sn_text_to_utf8(&text, rules->lenient, &document->arena, error));
    if (text.size >= INT32_MAX)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the JSON is 2 GiB or more");
    sn_parser parser = {.document = document, .rules = *rules, .error = error};
    if (!rules->borrow)
        SN_TRY(copy_padded(&parser, &text));
    document->source = text;
    parser.text = (const char *)text.data;
    parser.end = parser.text + text.size;
    const sinew_status status = parse(&parser);
    sn_free(&document->arena.allocator, parser.stack);
    if (parser.fault)
        *place = sn_json_place_of(document, (size_t)(parser.fault - parser.text));
    return status;
}
