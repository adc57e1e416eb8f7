/* Faulty skin weights are the commonest fault in exported files, and other players do not repair them. */
#include "cli/bake.h"

#include <math.h>
#include <string.h>

enum {
    MAX_SETS = 16
};

/* Four joints or weights for each vertex, in one of the source's buffers. */
typedef struct vertex_set {
    unsigned char *first;
    size_t stride, count;
    size_t size; /* of a component: an unsigned integer, or for 4 a float */
    int accessor;
} vertex_set;

static double member(const sinew_json *object, const char *key, double fallback) {
    return sinew_json_number(sinew_json_get(object, key), fallback);
}

static const sinew_json *item(const bake_source *source, const char *list, double index) {
    const sinew_json *items = sinew_json_get(source->root, list);
    return index >= 0 && index < sinew_json_count(items) ? sinew_json_at(items, (int)index) : NULL;
}

static double attribute(const sinew_json *attributes, const char *kind, int set) {
    char name[32];
    snprintf(name, sizeof name, "%s_%d", kind, set);
    return member(attributes, name, -1);
}

/* False unless the accessor's values lie in a buffer as they are. */
static bool locate(const bake_source *source, double index, vertex_set *set) {
    const sinew_json *accessor = item(source, "accessors", index);
    const sinew_json *view = item(source, "bufferViews", member(accessor, "bufferView", -1));
    const double type = member(accessor, "componentType", 0);
    const int size = type == BAKE_FLOAT ? 4 : type == BAKE_UNSIGNED_SHORT ? 2 : type == BAKE_UNSIGNED_BYTE;
    const double buffer = member(view, "buffer", -1), count = member(accessor, "count", 0);
    const double offset = member(view, "byteOffset", 0) + member(accessor, "byteOffset", 0);
    const double stride = member(view, "byteStride", 4 * size);
    if (!size || sinew_json_get(accessor, "sparse") || sinew_json_get(view, "extensions") ||
        !item(source, "buffers", buffer))
        return false;
    const bake_bytes *bytes = &source->buffers[(int)buffer];
    if (offset < 0 || count < 1 || stride < 4 * size || stride > 252 ||
        offset + stride * (count - 1) + 4 * size > (double)bytes->size)
        return false;
    *set = (vertex_set){bytes->data + (size_t)offset, (size_t)stride, (size_t)count, (size_t)size, (int)index};
    return true;
}

/* A slot counts through all the sets. */
static unsigned char *place_of(const vertex_set *sets, size_t vertex, int slot) {
    const vertex_set *set = &sets[slot / 4];
    return set->first + vertex * set->stride + (size_t)(slot % 4) * set->size;
}

static double get(const vertex_set *sets, size_t vertex, int slot) {
    const unsigned char *at = place_of(sets, vertex, slot);
    if (sets[slot / 4].size < sizeof(float))
        return sets[slot / 4].size == 1 ? at[0] : at[0] | at[1] << 8;
    float value;
    memcpy(&value, at, sizeof value);
    return value;
}

static void put(const bake_source *source, const vertex_set *sets, size_t vertex, int slot, double value) {
    const size_t size = sets[slot / 4].size;
    unsigned char *at = place_of(sets, vertex, slot);
    if (size == sizeof(float))
        memcpy(at, &(float){(float)value}, size);
    for (size_t i = 0; size < sizeof(float) && i < size; i++)
        at[i] = (unsigned char)((unsigned)value >> 8 * i);
    source->changed[sets[slot / 4].accessor] = true;
}

static void normalize(const bake_source *source, const vertex_set *weights, const vertex_set *joints, int slots,
                      size_t vertex) {
    const bool whole = weights->size < sizeof(float);
    const double one = whole ? (1 << 8 * weights->size) - 1 : 1;
    double sum = 0;
    for (int slot = 0; slot < slots; slot++) {
        if (get(weights, vertex, slot) < 0)
            put(source, weights, vertex, slot, 0);
        sum += get(weights, vertex, slot);
    }
    if (sum == 0 && get(joints, vertex, 0) == 0)
        put(source, weights, vertex, 0, one);
    if (!(sum > 0 && fabs(sum - one) > 2e-7))
        return;
    /* Rounding the running total keeps a sum of integers exact. */
    double total = 0;
    for (int slot = 0; slot < slots; slot++) {
        const double weight = get(weights, vertex, slot);
        put(source, weights, vertex, slot,
            whole ? round((total + weight) * one / sum) - round(total * one / sum) : weight / sum);
        total += weight;
    }
}

static void repair_primitive(const bake_source *source, const sinew_json *attributes, int most_joints) {
    vertex_set weights[MAX_SETS], joints[MAX_SETS];
    int count = 0;
    for (; attribute(attributes, "WEIGHTS", count) >= 0; count++)
        if (count == MAX_SETS || !locate(source, attribute(attributes, "WEIGHTS", count), &weights[count]) ||
            !locate(source, attribute(attributes, "JOINTS", count), &joints[count]) ||
            weights[count].size != weights->size || weights[count].count != weights->count ||
            joints[count].count != weights->count)
            return;
    for (size_t vertex = 0; count && vertex < weights->count; vertex++) {
        for (int slot = 0; slot < 4 * count; slot++)
            if (get(joints, vertex, slot) >= most_joints && get(weights, vertex, slot) <= 0)
                put(source, joints, vertex, slot, 0);
        normalize(source, weights, joints, 4 * count, vertex);
    }
}

void bake_repair_weights(bake_source *source, const sinew_model *model) {
    int most_joints = 1;
    for (int i = 0; i < sinew_model_skin_count(model); i++)
        most_joints = (int)fmax(most_joints, sinew_skin_data(sinew_model_skin(model, i))->joint_count);
    const sinew_json *meshes = sinew_json_get(source->root, "meshes");
    for (int m = 0; m < sinew_json_count(meshes); m++) {
        const sinew_json *primitives = sinew_json_get(sinew_json_at(meshes, m), "primitives");
        for (int p = 0; p < sinew_json_count(primitives); p++)
            repair_primitive(source, sinew_json_get(sinew_json_at(primitives, p), "attributes"), most_joints);
    }
}
