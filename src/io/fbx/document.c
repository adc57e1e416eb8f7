#include "io/fbx/document.h"

#include <limits.h>

enum {
    OLDEST_VERSION = 7000,
    NEWEST_VERSION = 7700,
    RECORDS_AT_ONCE = 256,
    BYTES_A_STEP = 8, /* what passing over a record is charged as */
    LONGEST_QUOTE = 100
};

static int quoted_length(sn_fbx_text text) {
    return (int)SN_MIN(text.length, LONGEST_QUOTE);
}

/* The object that a record is, or lies in; or NULL. */
static const sn_fbx_record *object_around(const sn_fbx_record *record) {
    for (; record->parent; record = record->parent)
        if (sn_fbx_is(record->parent->name, "Objects"))
            return record;
    return NULL;
}

static void name_object(const sn_fbx_document *document, const sn_fbx_record *object, sinew_error *message) {
    /* Without a record, a cursor reports nothing. */
    sn_fbx_cursor cursor = {(sn_fbx_document *)document, NULL, object->values.start,
                            object->values.start + object->values.length};
    const int64_t id = sn_fbx_next(&cursor).integer;
    const sn_fbx_value full = sn_fbx_next(&cursor);
    const sn_fbx_text name = full.type == SN_FBX_STRING ? sn_fbx_without_class(document, full.text) : (sn_fbx_text){0};
    if (name.length)
        sn_error_prefix(message, "%.*s \"%.*s\"", quoted_length(object->name), object->name.start, quoted_length(name),
                        name.start);
    else
        sn_error_prefix(message, "%.*s %lld", quoted_length(object->name), object->name.start, (long long)id);
}

static void locate(const void *reader, const void *where, sinew_error *message) {
    const sn_fbx_document *document = reader;
    const sn_fbx_record *record = where;
    if (!record || !record->name.start)
        return;
    const sn_fbx_record *object = object_around(record);
    if (record != object && record->name.length)
        sn_error_prefix(message, "%.*s", quoted_length(record->name), record->name.start);
    if (object && object->values.length)
        name_object(document, object, message);
    const char *file = (const char *)document->import->file.data;
    if (!document->binary) {
        size_t line = 1;
        for (const char *at = file; at < record->name.start; at++)
            line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        sn_error_prefix(message, "line %zu", line);
    } else if (!object || !object->values.length) {
        sn_error_prefix(message, "byte %zu", (size_t)(record->name.start - file));
    }
}

bool sn_fbx_parse(sn_fbx_document *document) {
    sn_import *import = document->import;
    import->locate = locate;
    import->reader = document;
    document->binary = sn_fbx_starts((sn_fbx_text){(const char *)import->file.data, import->file.size}, "Kaydara FBX");
    return document->binary ? sn_fbx_parse_binary(document) : sn_fbx_parse_text(document);
}

bool sn_fbx_check_version(sn_fbx_document *document, int64_t version) {
    if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
        sn_import_stop(document->import, SINEW_ERROR_UNSUPPORTED, NULL,
                       "this is FBX version %lld, and only %d to %d are read; export it again as FBX 2011 to 2020, or "
                       "upgrade it with Autodesk's FBX Converter",
                       (long long)version, OLDEST_VERSION, NEWEST_VERSION);
        return false;
    }
    document->version = (int)version;
    return true;
}

bool sn_fbx_check_depth(sn_fbx_document *document, const sn_fbx_record *record, int depth) {
    return depth <= document->import->files.limits.depth ||
           sn_import_fail_limit(document->import, record, "the nesting of records", SN_LIMIT_DEPTH);
}

sn_fbx_record *sn_fbx_add_record(sn_fbx_document *document, sn_fbx_record *parent, sn_fbx_record *previous) {
    if (!document->spare_count) {
        document->spare =
            sn_import_take(document->import, &document->arena, parent, RECORDS_AT_ONCE, sizeof(sn_fbx_record));
        if (!document->spare)
            return NULL;
        document->spare_count = RECORDS_AT_ONCE;
    }
    document->spare_count--;
    sn_fbx_record *record = document->spare++;
    record->parent = parent;
    *(previous ? &previous->next : &parent->children) = record;
    return record;
}

const sn_fbx_record *sn_fbx_child(sn_fbx_document *document, const sn_fbx_record *record, const char *name) {
    const sn_fbx_text wanted = {name, strlen(name)};
    const sn_fbx_record *child = record ? record->children : NULL;
    uint64_t steps = 0;
    for (; child && !sn_fbx_same(child->name, wanted); child = child->next)
        steps++;
    return sn_import_spend(document->import, record, steps, BYTES_A_STEP) ? child : NULL;
}

sn_fbx_cursor sn_fbx_values(sn_fbx_document *document, const sn_fbx_record *record) {
    if (!record || !record->values.length || !sn_import_spend(document->import, record, record->values.length, 1))
        return (sn_fbx_cursor){.document = document};
    return (sn_fbx_cursor){document, record, record->values.start, record->values.start + record->values.length};
}

sn_fbx_value sn_fbx_next(sn_fbx_cursor *cursor) {
    if (cursor->at == cursor->end)
        return (sn_fbx_value){0};
    return cursor->document->binary ? sn_fbx_next_binary(cursor) : sn_fbx_next_text(cursor);
}

sn_fbx_value sn_fbx_field(sn_fbx_document *document, const sn_fbx_record *record, const char *name) {
    sn_fbx_cursor cursor = sn_fbx_values(document, sn_fbx_child(document, record, name));
    return sn_fbx_next(&cursor);
}

void sn_fbx_store(sn_fbx_array array, sn_fbx_element element, int index, double number) {
    if (element == SN_FBX_DOUBLE)
        array.doubles[index] = number;
    else if (element == SN_FBX_FLOAT)
        array.floats[index] = (float)number;
    else /* Flags are written with or without a sign. */
        array.integers[index] = number >= INT32_MIN && number <= UINT32_MAX ? (int32_t)(int64_t)number : INT32_MAX;
}

/* No fewer than the values that are left, and seldom more. */
static size_t most_values(sn_fbx_cursor cursor) {
    if (cursor.document->binary)
        return (size_t)(cursor.end - cursor.at) / 2;
    size_t commas = 0;
    for (const char *at = cursor.at; at < cursor.end; at++)
        commas += *at == ',';
    return commas + 1;
}

static sn_fbx_array read_list(sn_fbx_cursor cursor, sn_arena *arena, const sn_fbx_record *record,
                              sn_fbx_element element) {
    sn_import *import = cursor.document->import;
    const size_t capacity = SN_MIN(most_values(cursor), INT_MAX);
    sn_fbx_array array = {.items = sn_import_take(import, arena, record, capacity, sn_fbx_element_size(element))};
    for (sn_fbx_value value; array.items && (value = sn_fbx_next(&cursor)).type != SN_FBX_ABSENT;) {
        if (value.type > SN_FBX_REAL || (size_t)array.count == capacity) {
            sn_import_stop(import, SINEW_ERROR_DATA, record, "it must be numbers with commas between them");
            break;
        }
        sn_fbx_store(array, element, array.count++, value.number);
    }
    return sn_import_ok(import) ? array : (sn_fbx_array){0};
}

sn_fbx_array sn_fbx_numbers(sn_fbx_document *document, sn_arena *arena, const sn_fbx_record *record,
                            sn_fbx_element element) {
    const sn_fbx_cursor start = sn_fbx_values(document, record);
    sn_fbx_cursor cursor = start;
    const sn_fbx_value first = sn_fbx_next(&cursor);
    if (first.type == SN_FBX_ABSENT)
        return (sn_fbx_array){0};
    if (first.type == SN_FBX_PACKED)
        return sn_fbx_unpack(document, arena, record, first.text, element);
    /* As text, an array is `*3 { a: 1,2,3 }`. */
    const bool nested = first.type == SN_FBX_STRING && sn_fbx_starts(first.text, "*");
    return read_list(nested ? sn_fbx_values(document, record->children) : start, arena, record, element);
}

sn_fbx_array sn_fbx_array_field(sn_fbx_document *document, sn_arena *arena, const sn_fbx_record *record,
                                const char *name, sn_fbx_element element) {
    return sn_fbx_numbers(document, arena, sn_fbx_child(document, record, name), element);
}

/* As text it is `Class::name`; in binary, the name, the bytes 0 and 1, and the class. */
sn_fbx_text sn_fbx_without_class(const sn_fbx_document *document, sn_fbx_text full) {
    const char *mark = document->binary ? "\0\1" : "::";
    for (size_t i = 0; i + 1 < full.length; i++)
        if (full.start[i] == mark[0] && full.start[i + 1] == mark[1])
            return document->binary ? (sn_fbx_text){full.start, i}
                                    : (sn_fbx_text){full.start + i + 2, full.length - i - 2};
    return full;
}

const char *sn_fbx_string(sn_fbx_document *document, const sn_fbx_record *where, sn_fbx_text text) {
    static const struct {
        const char *entity;
        char character;
    } escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    char *plain = sn_import_take(document->import, &document->arena, where, text.length, 1);
    if (!plain)
        return NULL;
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++, length++) {
        plain[length] = text.start[i];
        for (int k = 0; !document->binary && plain[length] == '&' && k < SN_COUNT_OF(escapes); k++) {
            if (sn_fbx_starts((sn_fbx_text){text.start + i, text.length - i}, escapes[k].entity)) {
                plain[length] = escapes[k].character;
                i += strlen(escapes[k].entity) - 1;
            }
        }
    }
    return sn_import_name(document->import, where, plain, length);
}
