/* What the writer's stages share: failing, memory, and the file's lists. */
#include "io/write/writer.h"

#include <stdio.h>

void sn_write_fail(sn_writer *writer, sinew_status status, const char *format, ...) {
    if (!sn_write_ok(writer))
        return;
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(&writer->failure, status, format, arguments);
    va_end(arguments);
}

bool sn_write_adopt(sn_writer *writer, sinew_status status, const sinew_error *error) {
    if (status != SINEW_OK && sn_write_ok(writer)) {
        writer->failure = *error;
        writer->failure.status = status;
    }
    return sn_write_ok(writer);
}

bool sn_write_fits(sn_writer *writer, uint64_t size) {
    if (size > SN_WRITE_MAX_BYTES)
        sn_write_fail(writer, SINEW_ERROR_LIMIT, "the file would be larger than the limit of 1 GiB");
    return sn_write_ok(writer);
}

void *sn_write_take(sn_writer *writer, sn_arena *arena, uint64_t count, size_t size) {
    if (!sn_write_fits(writer, count * size))
        return NULL;
    void *items = sn_arena_take(arena, (size_t)count, size);
    writer->arena.failed = !items;
    return items;
}

int sn_write_number_key(sn_writer *writer, sn_names *set, const char *key) {
    const int found = sn_write_ok(writer) ? sn_names_find(set, key) : -1;
    if (found >= 0 || !sn_write_ok(writer))
        return found;
    const char *copy = sn_arena_string(&writer->arena, key);
    return copy ? sn_names_add(set, &writer->arena, copy) : -1;
}

sinew_json_writer *sn_write_open_item(sn_writer *writer, sn_write_list list) {
    sinew_json_write_open(&writer->lists[list], NULL, '{');
    return &writer->lists[list];
}

int sn_write_close_item(sn_writer *writer, sn_write_list list) {
    sinew_json_write_close(&writer->lists[list], '}');
    return writer->counts[list]++;
}

void sn_write_use(sn_writer *writer, const char *extension, bool required) {
    sn_write_number_key(writer, &writer->extensions_used, extension);
    if (required)
        sn_write_number_key(writer, &writer->extensions_required, extension);
}

void sn_write_open_extension(sn_writer *writer, sinew_json_writer *json, const char *extension) {
    sn_write_use(writer, extension, false);
    sinew_json_write_open(json, "extensions", '{');
    sinew_json_write_open(json, extension, '{');
}

void sn_write_close_two(sinew_json_writer *json) {
    sinew_json_write_close(json, '}');
    sinew_json_write_close(json, '}');
}

bool sn_write_is_among(const char *name, const char *const *names) {
    for (; name && names && *names; names++)
        if (strcmp(*names, name) == 0)
            return true;
    return false;
}

bool sn_write_is_invented(const char *name, const char *kind, int index) {
    char invented[32];
    snprintf(invented, sizeof invented, "%s_%d", kind, index);
    return strcmp(name, invented) == 0;
}

void sn_write_splice(sn_writer *writer, sinew_json_writer *json, const char *key, sinew_json_writer *array) {
    sinew_error error;
    sinew_json_write_close(array, ']');
    if (sn_write_adopt(writer, sinew_json_writer_check(array, &error), &error))
        sinew_json_write_raw(json, key, array->text);
    sinew_json_writer_free(array);
}
