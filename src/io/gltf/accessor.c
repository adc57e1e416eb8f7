#include "io/gltf/accessor.h"

#include <limits.h>
#include <math.h>

static const char *const type_names[] = {"VEC3", "VEC4", "SCALAR", "VEC2", "MAT4", "MAT2", "MAT3", NULL};
static const struct {
    uint8_t rows, columns, width;
} shapes[] = {{3, 1, 3}, {4, 1, 4}, {1, 1, 1}, {2, 1, 2}, {4, 4, 16}, {2, 2, 0}, {3, 3, 0}};

static sn_component read_component(sn_gltf *gltf, const sinew_json *object) {
    const sinew_json *value = SN_REQUIRED(gltf, object, "componentType", NUMBER);
    const uint64_t component = sn_gltf_size(gltf, value);
    if (component >= SN_BYTE && component <= SN_FLOAT)
        return (sn_component)component;
    sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "%llu is not a component type",
                   (unsigned long long)component);
    return SN_FLOAT;
}

/* Reads the `bufferView` and `byteOffset` of `count` elements of `size` bytes, which must fit. */
static sn_run read_run(sn_gltf *gltf, const sinew_json *json, const sinew_json *view_index, uint64_t count,
                       uint32_t size) {
    sn_run run = {.view = sn_gltf_index(gltf, view_index, &gltf->lists.views), .stride = size};
    const uint64_t offset = sn_gltf_size(gltf, SN_FIELD(gltf, json, "byteOffset", NUMBER));
    if (run.view < 0)
        return run;
    const sn_gltf_view *view = &gltf->views[run.view];
    run.stride = view->stride ? view->stride : size;
    run.offset = (size_t)offset;
    const uint64_t end = offset + (count ? (count - 1) * run.stride + size : 0);
    if (run.stride < size)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json,
                       "its elements have %u bytes, but bufferViews[%d].byteStride is %u", (unsigned)size, run.view,
                       (unsigned)run.stride);
    else if (end > view->size)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json,
                       "its byteOffset and count reach byte %llu, but bufferViews[%d] has only %zu",
                       (unsigned long long)end, run.view, view->size);
    return run;
}

static const sn_sparse *read_sparse(sn_gltf *gltf, const sinew_json *json, uint64_t most, uint32_t size) {
    const uint64_t count = sn_gltf_size(gltf, SN_REQUIRED(gltf, json, "count", NUMBER));
    const sinew_json *indices = SN_REQUIRED(gltf, json, "indices", OBJECT);
    const sinew_json *values = SN_REQUIRED(gltf, json, "values", OBJECT);
    const sn_component type = read_component(gltf, indices);
    if (count > most)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json, "its count is more than the accessor's");
    if (type != SN_UNSIGNED_BYTE && type != SN_UNSIGNED_SHORT && type != SN_UNSIGNED_INT)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, indices, "the componentType must be an unsigned integer");
    sn_sparse *sparse = SN_IMPORT_TAKE(gltf->import, json, sn_sparse, 1);
    if (!sparse)
        return NULL;
    sparse->count = (size_t)count;
    sparse->index_type = type;
    sparse->indices =
        read_run(gltf, indices, SN_REQUIRED(gltf, indices, "bufferView", NUMBER), count, sn_component_size(type));
    sparse->values = read_run(gltf, values, SN_REQUIRED(gltf, values, "bufferView", NUMBER), count, size);
    return sparse;
}

static void read_accessor(sn_gltf *gltf, const sinew_json *json, sn_accessor *accessor) {
    const sn_component component = read_component(gltf, json);
    const int type = sn_gltf_choice(gltf, SN_REQUIRED(gltf, json, "type", STRING), type_names);
    const sinew_json *count_json = SN_REQUIRED(gltf, json, "count", NUMBER);
    const uint64_t count = sn_gltf_size(gltf, count_json);
    if (count > INT_MAX) {
        sn_import_stop(gltf->import, SINEW_ERROR_LIMIT, count_json,
                       "%llu is past the limit of %d elements in an accessor", (unsigned long long)count, INT_MAX);
        return;
    }
    /* A matrix's columns start on multiples of four bytes. */
    const uint32_t column = shapes[type].rows * sn_component_size(component);
    const uint32_t size = shapes[type].columns == 1 ? column : (uint32_t)sn_align(column, 4) * shapes[type].columns;
    const sinew_json *sparse = SN_FIELD(gltf, json, "sparse", OBJECT);
    *accessor = (sn_accessor){.json = json, .count = (int)count, .component = (uint16_t)component};
    accessor->width = shapes[type].width;
    accessor->normalized = sinew_json_boolean(SN_FIELD(gltf, json, "normalized", BOOLEAN), false);
    accessor->run = read_run(gltf, json, SN_FIELD(gltf, json, "bufferView", NUMBER), count, size);
    accessor->sparse = sparse ? read_sparse(gltf, sparse, count, size) : NULL;
}

bool sn_gltf_read_accessors(sn_gltf *gltf) {
    gltf->accessors = SN_IMPORT_TAKE(gltf->import, NULL, sn_accessor, gltf->lists.accessors.count);
    for (int i = 0; i < gltf->lists.accessors.count && sn_import_ok(gltf->import); i++)
        read_accessor(gltf, &gltf->lists.accessors.items[i], &gltf->accessors[i]);
    return sn_import_ok(gltf->import);
}

sn_accessor *sn_gltf_accessor(sn_gltf *gltf, const sinew_json *index, int least, int most) {
    const int found = sn_gltf_index(gltf, index, &gltf->lists.accessors);
    if (found < 0)
        return NULL;
    sn_accessor *accessor = &gltf->accessors[found];
    if (accessor->width >= least && accessor->width <= most)
        return accessor;
    int wanted = 0;
    while (shapes[wanted].width != most)
        wanted++;
    sn_import_stop(gltf->import, SINEW_ERROR_DATA, index, "the type of accessors[%d] is %s, where %s is needed", found,
                   sinew_json_string(sn_json_get(accessor->json, "type")), type_names[wanted]);
    return NULL;
}

/* Every component of every type is exact as a double. */
SN_INLINE double component_at(const unsigned char *element, size_t index, sn_component type) {
    const unsigned char *at = element + index * sn_component_size(type);
    float number;
    switch (type) {
    case SN_BYTE:
        return (int8_t)*at;
    case SN_UNSIGNED_BYTE:
        return *at;
    case SN_SHORT:
        return (int16_t)(at[0] | at[1] << 8);
    case SN_UNSIGNED_SHORT:
        return at[0] | at[1] << 8;
    case SN_INT:
        return (int32_t)sn_read_u32(at);
    case SN_UNSIGNED_INT:
        return sn_read_u32(at);
    default:
        memcpy(&number, at, sizeof number);
        return number;
    }
}

/* Where an accessor's elements go: to `width` floats each, or else to as many integers. */
typedef struct destination {
    float *floats;
    uint32_t *integers;
    size_t width;
    bool inexact; /* a value was not a whole number of 0 or more */
} destination;

SN_INLINE void convert_as(sn_component type, const sn_accessor *accessor, const unsigned char *from, size_t stride,
                          size_t first, size_t count, destination *to) {
    static const double largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX, 1};
    const bool normalized = accessor->normalized && type != SN_FLOAT;
    const double scale = normalized ? 1 / largest[type - SN_BYTE] : 1;
    const double lowest = normalized ? -1 : -HUGE_VAL;
    const size_t width = SN_MIN(to->width, accessor->width);
    for (size_t i = 0; to->floats && i < count; i++)
        for (size_t c = 0; c < width; c++) {
            const double value = component_at(from + i * stride, c, type) * scale;
            to->floats[(first + i) * to->width + c] = (float)(value < lowest ? lowest : value);
        }
    for (size_t i = 0; to->integers && i < count; i++)
        for (size_t c = 0; c < width; c++) {
            const double value = component_at(from + i * stride, c, type);
            const uint32_t whole = value >= 0 && value <= UINT32_MAX ? (uint32_t)value : 0;
            to->integers[(first + i) * to->width + c] = whole;
            to->inexact |= whole != value;
        }
}

/* The types that hold most of a file's data get a loop of their own. */
static void convert(const sn_accessor *accessor, const unsigned char *from, size_t stride, size_t first, size_t count,
                    destination *to) {
    if (accessor->component == SN_FLOAT)
        convert_as(SN_FLOAT, accessor, from, stride, first, count, to);
    else if (accessor->component == SN_SHORT)
        convert_as(SN_SHORT, accessor, from, stride, first, count, to);
    else if (accessor->component == SN_BYTE)
        convert_as(SN_BYTE, accessor, from, stride, first, count, to);
    else
        convert_as((sn_component)accessor->component, accessor, from, stride, first, count, to);
}

static const unsigned char *run_data(sn_gltf *gltf, sn_run run) {
    const unsigned char *data = run.view < 0 ? NULL : sn_gltf_view_data(gltf, run.view);
    return data ? data + run.offset : NULL;
}

static bool apply_sparse(sn_gltf *gltf, const sn_accessor *accessor, destination *to) {
    const sn_sparse *sparse = accessor->sparse;
    const unsigned char *indices = run_data(gltf, sparse->indices);
    const unsigned char *values = run_data(gltf, sparse->values);
    for (size_t i = 0; indices && values && i < sparse->count; i++) {
        const double index = component_at(indices + i * sparse->indices.stride, 0, sparse->index_type);
        if (index >= accessor->count)
            return sn_import_fail(gltf->import, sn_json_get(accessor->json, "sparse"),
                                  "index %zu is %lu, but the accessor has only %d elements", i, (unsigned long)index,
                                  accessor->count);
        convert(accessor, values + i * sparse->values.stride, 0, (size_t)index, 1, to);
    }
    return sn_import_ok(gltf->import);
}

static const unsigned char *base_data(sn_gltf *gltf, const sn_accessor *accessor) {
    return accessor->decoded ? accessor->decoded : run_data(gltf, accessor->run);
}

static bool fill(sn_gltf *gltf, const sn_accessor *accessor, destination *to) {
    const unsigned char *data = base_data(gltf, accessor);
    if (data)
        convert(accessor, data, accessor->run.stride, 0, (size_t)accessor->count, to);
    return accessor->sparse ? apply_sparse(gltf, accessor, to) : sn_import_ok(gltf->import);
}

static const float *floats_in_place(sn_gltf *gltf, const sn_accessor *accessor, size_t width) {
    if (accessor->component != SN_FLOAT || accessor->sparse || accessor->width != width ||
        accessor->run.stride != width * sizeof(float))
        return NULL;
    const void *data = base_data(gltf, accessor);
    return (uintptr_t)data % sizeof(float) ? NULL : data;
}

const float *sn_accessor_read(sn_gltf *gltf, const sn_accessor *accessor, int width, sn_arena *arena) {
    const uint64_t count = (uint64_t)accessor->count * (uint64_t)width;
    const float *floats = floats_in_place(gltf, accessor, (size_t)width);
    if (!floats) {
        destination to = {.floats = sn_import_take(gltf->import, arena, accessor->json, count, sizeof(float)),
                          .width = (size_t)width};
        if (!to.floats || !fill(gltf, accessor, &to))
            return NULL;
        for (size_t c = accessor->width; c < to.width; c++)
            for (size_t i = c; i < count; i += to.width)
                to.floats[i] = 1;
        floats = to.floats;
    }
    return sn_import_ok(gltf->import) ? floats : NULL;
}

bool sn_accessor_check_finite(sn_gltf *gltf, const sn_accessor *accessor, const float *floats) {
    const size_t count = accessor->component == SN_FLOAT ? (size_t)accessor->count * accessor->width : 0;
    return sn_import_ok(gltf->import) &&
           sn_import_adopt(gltf->import, accessor->json,
                           sn_check_floats("value", floats, count, &gltf->import->failure));
}

const float *sn_accessor_floats(sn_gltf *gltf, sn_accessor *accessor) {
    if (!accessor->floats) {
        const float *floats = sn_accessor_read(gltf, accessor, accessor->width, &gltf->import->arena);
        accessor->floats = sn_accessor_check_finite(gltf, accessor, floats) ? floats : NULL;
    }
    return accessor->floats;
}

const uint32_t *sn_accessor_integers(sn_gltf *gltf, const sn_accessor *accessor, sn_arena *arena) {
    const uint64_t count = (uint64_t)accessor->count * accessor->width;
    destination to = {.integers = sn_import_take(gltf->import, arena, accessor->json, count, sizeof(uint32_t)),
                      .width = accessor->width};
    if (to.integers && fill(gltf, accessor, &to) && to.inexact)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, accessor->json,
                       "it holds indices, which must be whole and 0 or more");
    return sn_import_ok(gltf->import) ? to.integers : NULL;
}
