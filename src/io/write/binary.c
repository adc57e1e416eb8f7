/* The binary chunk, with its views and accessors. Equal arrays, such as shared vertices or times, are stored once. */
#include "io/write/writer.h"

#include <float.h>
#include <stdio.h>

typedef struct sn_stored_array {
    const void *data;
    int accessor;
} sn_stored_array;

void sn_write_range(sn_writer *writer, sinew_json_writer *json, sn_bytes bytes) {
    if (!sn_write_fits(writer, (uint64_t)writer->binary_size + bytes.size))
        return;
    writer->pieces = sn_arena_grow(&writer->arena, writer->pieces, writer->piece_count, sizeof bytes);
    if (!sn_write_ok(writer))
        return;
    sinew_json_write_number(json, "buffer", 0);
    sinew_json_write_number(json, "byteOffset", (double)writer->binary_size);
    sinew_json_write_number(json, "byteLength", (double)bytes.size);
    writer->pieces[writer->piece_count++] = bytes;
    writer->binary_size += sn_align(bytes.size, 4);
}

int sn_write_view(sn_writer *writer, sn_bytes bytes, int target) {
    sinew_json_writer *json = sn_write_open_item(writer, SN_LIST_VIEWS);
    sn_write_range(writer, json, bytes);
    if (target)
        sinew_json_write_number(json, "target", target);
    return sn_write_close_item(writer, SN_LIST_VIEWS);
}

static size_t element_count(const sn_write_array *array) {
    return !array->data ? 0 : array->sparse_count ? array->sparse_count : array->count;
}

static size_t elements_size(const sn_write_array *array) {
    const size_t component = array->component == SN_GL_UNSIGNED_BYTE    ? 1
                             : array->component == SN_GL_UNSIGNED_SHORT ? 2
                                                                        : 4;
    return element_count(array) * (size_t)array->width * component;
}

static void write_bounds(sinew_json_writer *json, const sn_write_array *array) {
    const size_t count = element_count(array), width = (size_t)array->width;
    const float *values = array->data;
    float low[4], high[4];
    for (size_t c = 0; c < width; c++) {
        low[c] = count < array->count ? 0 : FLT_MAX;
        high[c] = count < array->count ? 0 : -FLT_MAX;
        for (size_t i = 0; i < count; i++) {
            low[c] = SN_MIN(low[c], values[i * width + c]);
            high[c] = SN_MAX(high[c], values[i * width + c]);
        }
    }
    sinew_json_write_floats(json, "min", low, array->width);
    sinew_json_write_floats(json, "max", high, array->width);
}

static void write_sparse(sn_writer *writer, sinew_json_writer *json, const sn_write_array *array) {
    const sn_bytes values = {array->data, elements_size(array)};
    const sn_bytes indices = {values.data + values.size, array->sparse_count * sizeof(uint32_t)};
    sinew_json_write_open(json, "sparse", '{');
    sinew_json_write_number(json, "count", (double)array->sparse_count);
    sinew_json_write_open(json, "indices", '{');
    sinew_json_write_number(json, "bufferView", sn_write_view(writer, indices, 0));
    sinew_json_write_number(json, "componentType", SN_GL_UNSIGNED_INT);
    sinew_json_write_close(json, '}');
    sinew_json_write_open(json, "values", '{');
    sinew_json_write_number(json, "bufferView", sn_write_view(writer, values, 0));
    sn_write_close_two(json);
}

static int describe(sn_writer *writer, const sn_write_array *array) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    sinew_json_writer *json = sn_write_open_item(writer, SN_LIST_ACCESSORS);
    if (array->sparse_count)
        write_sparse(writer, json, array);
    else if (array->data)
        sinew_json_write_number(json, "bufferView",
                                sn_write_view(writer, (sn_bytes){array->data, elements_size(array)}, array->target));
    sinew_json_write_number(json, "componentType", array->component);
    sinew_json_write_number(json, "count", (double)array->count);
    sinew_json_write_string(json, "type", array->width > 4 ? "MAT4" : types[array->width - 1]);
    if (array->bounded)
        write_bounds(json, array);
    return sn_write_close_item(writer, SN_LIST_ACCESSORS);
}

int sn_write_accessor(sn_writer *writer, sn_write_array array) {
    const size_t size = elements_size(&array) + array.sparse_count * sizeof(uint32_t);
    if (!sn_write_fits(writer, size))
        return -1;
    char key[128];
    snprintf(key, sizeof key, "%llx %zu %zu %d %d %d %d", size ? (unsigned long long)sn_hash(0, array.data, size) : 0,
             size, array.count, array.component, array.width, array.target, array.bounded);
    const int known = writer->array_keys.count;
    const int number = sn_write_number_key(writer, &writer->array_keys, key);
    if (number >= 0 && number < known && (!size || memcmp(writer->arrays[number].data, array.data, size) == 0))
        return writer->arrays[number].accessor;

    if (number == known)
        writer->arrays = sn_arena_grow(&writer->arena, writer->arrays, known, sizeof *writer->arrays);
    array.data = sn_arena_copy(&writer->arena, array.data, size, 1);
    if (!sn_write_ok(writer))
        return -1;
    writer->arrays[number] = (sn_stored_array){array.data, describe(writer, &array)};
    return writer->arrays[number].accessor;
}
