/* Documents, and where in them a value lies. */
#include "base/error.h"
#include "io/json/parser.h"

#include <stdio.h>

enum {
    MARK_SPACING = 1024
};

static sn_json_place advance(sn_bytes source, sn_json_place place, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        const bool lone_return = source.data[i] == '\r' && (i + 1 == source.size || source.data[i + 1] != '\n');
        if (source.data[i] == '\n' || lone_return)
            place = (sn_json_place){place.line + 1, 1};
        else
            place.column += source.data[i] >> 6 != 2;
    }
    return place;
}

sn_json_place sn_json_place_of(const sinew_json_document *document, size_t offset) {
    if (!document->marks)
        return advance(document->source, (sn_json_place){1, 1}, 0, offset);
    return advance(document->source, document->marks[offset / MARK_SPACING], offset - offset % MARK_SPACING, offset);
}

void sn_json_prefix_place(sinew_error *error, const char *name, sn_json_place place) {
    if (name && place.line)
        sn_error_prefix(error, "%.300s:%d:%d", name, place.line, place.column);
    else if (place.line)
        sn_error_prefix(error, "line %d, column %d", place.line, place.column);
    else if (name)
        sn_error_prefix(error, "%.300s", name);
}

/* Marks make locating many values take linear time. */
static sinew_status add_marks(sinew_json_document *document, sinew_error *error) {
    const sn_bytes source = document->source;
    document->marks = SN_TAKE(&document->arena, sn_json_place, source.size / MARK_SPACING + 1);
    if (!document->marks)
        return sn_fail_memory(error);
    document->marks[0] = (sn_json_place){1, 1};
    for (size_t i = 0; i < source.size / MARK_SPACING; i++)
        document->marks[i + 1] = advance(source, document->marks[i], i * MARK_SPACING, (i + 1) * MARK_SPACING);
    return SINEW_OK;
}

static sinew_status create(sn_bytes text, const sinew_json_options *options, const sn_files *files,
                           sinew_json_document **result, sn_json_place *place, sinew_error *error) {
    sn_arena arena = sn_arena_make(&files->allocator);
    sinew_json_document *document = SN_TAKE(&arena, sinew_json_document, 1);
    if (!document)
        return sn_fail_memory(error);
    document->arena = arena;
    document->values = sn_arena_make(&files->allocator);
    const sn_json_rules rules = {.lenient = options->lenient, .repair = options->repair, .limits = &files->limits};
    sinew_status status = sn_json_read(text, &rules, document, place, error);
    if (status == SINEW_OK)
        status = add_marks(document, error);
    if (status == SINEW_OK)
        *result = document;
    else
        sinew_json_destroy(document);
    return status;
}

static sinew_status report(const sinew_json_options *options, const char *name, sn_json_place place,
                           const sinew_error *cause, sinew_error *error) {
    const sinew_problem problem = {SINEW_SEVERITY_ERROR, cause->message, name, place.line, place.column};
    if (options->reporter.report)
        options->reporter.report(options->reporter.user, &problem);
    if (error)
        *error = *cause;
    sn_json_prefix_place(error, name, place);
    return cause->status;
}

/* Reads the file if there is a path, and else the text. */
static sinew_status open_document(const char *path, sn_bytes text, const sinew_json_options *options,
                                  sinew_json_document **document, sinew_error *error) {
    if (!document)
        return sn_fail_null(error, "document");
    sinew_json_options given;
    sn_files files;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(sn_files_make(&given.reader, &given.allocator, given.limits, &files, error));
    sinew_error cause = {SINEW_OK, ""};
    sn_json_place place = {0};
    if (path && sn_file_read(&files, path, &text, &cause) != SINEW_OK)
        return report(&given, NULL, place, &cause, error);
    const sinew_status status = create(text, &given, &files, document, &place, &cause);
    if (path)
        sn_file_release(&files, text);
    return status == SINEW_OK ? SINEW_OK : report(&given, given.name ? given.name : path, place, &cause, error);
}

sinew_status sinew_json_parse(const void *text, size_t byte_count, const sinew_json_options *options,
                              sinew_json_document **document, sinew_error *error) {
    if (!text && byte_count)
        return sn_fail_null(error, "text");
    return open_document(NULL, (sn_bytes){text, byte_count}, options, document, error);
}

sinew_status sinew_json_load(const char *path, const sinew_json_options *options, sinew_json_document **document,
                             sinew_error *error) {
    return path ? open_document(path, (sn_bytes){0}, options, document, error) : sn_fail_null(error, "path");
}

void sinew_json_destroy(sinew_json_document *document) {
    if (!document)
        return;
    sn_arena_free(&document->values);
    sn_arena_free(&document->arena);
}

const sinew_json *sinew_json_root(const sinew_json_document *document) {
    return document ? &document->root : NULL;
}

static bool lies_in(const sinew_json_document *document, const sinew_json *value) {
    return document && value && value->offset < document->source.size;
}

void sinew_json_locate(const sinew_json_document *document, const sinew_json *value, int *line, int *column) {
    const sn_json_place place =
        lies_in(document, value) ? sn_json_place_of(document, value->offset) : (sn_json_place){0};
    if (line)
        *line = place.line;
    if (column)
        *column = place.column;
}

static const char *skip_token(const char *at) {
    if (*at == '"') {
        at = sn_string_end(at);
        return *at ? at + 1 : at;
    }
    const char *comment_end = sn_skip_comment(at);
    if (comment_end && comment_end != at)
        return comment_end;
    const size_t word = strcspn(at, "[]{}:,/ \t\r\n");
    return at + (word ? word : 1);
}

const char *sinew_json_source(const sinew_json_document *document, const sinew_json *value, size_t *length) {
    const char *start = lies_in(document, value) ? (const char *)document->source.data + value->offset : NULL;
    const char *at = start;
    for (int depth = 0; at && *at && (depth > 0 || at == start); at = skip_token(at))
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    if (length)
        *length = start ? (size_t)(at - start) : 0;
    return start;
}

void sn_json_path_add(sn_json_path *path, const char *key, size_t index) {
    char *end = path->text + path->length;
    if (key)
        snprintf(end, sizeof path->text - path->length, "%s%.60s", path->length ? "." : "", key);
    else
        snprintf(end, sizeof path->text - path->length, "[%zu]", index);
    path->length += strlen(end);
}

sn_json_path sn_json_path_of(const sinew_json *root, const sinew_json *value) {
    sn_json_path path = {"", 0};
    for (const sinew_json *at = root; value && sinew_json_count(at) && at->offset != value->offset;) {
        int index = 0;
        for (int step = 1 << 28; step; step /= 2)
            if (index + step < sinew_json_count(at) && sinew_json_at(at, index + step)->offset <= value->offset)
                index += step;
        sn_json_path_add(&path, sinew_json_string(sinew_json_key(at, index)), (size_t)index);
        at = sinew_json_at(at, index);
    }
    return path;
}
