/* Skin weights that do not sum to 1 are the commonest fault in exported files, and other players do not repair it. */
#include "cli/bake.h"

#include <math.h>
#include <string.h>

enum {
    MAX_SETS = 16,
    SET_BYTES = 4 * sizeof(float)
};

/* Four weights for each vertex, in one of the source's buffers. */
typedef struct weight_set {
    unsigned char *first;
    size_t stride, count;
} weight_set;

static double member(const sinew_json *object, const char *key, double fallback) {
    return sinew_json_number(sinew_json_get(object, key), fallback);
}

static const sinew_json *item(const bake_source *source, const char *list, double index) {
    const sinew_json *items = sinew_json_get(source->root, list);
    return index >= 0 && index < sinew_json_count(items) ? sinew_json_at(items, (int)index) : NULL;
}

/* False unless the weights are plain floats that nothing else describes. */
static bool locate(const bake_source *source, const sinew_json *accessor, weight_set *set) {
    const sinew_json *view = item(source, "bufferViews", member(accessor, "bufferView", -1));
    const double buffer = member(view, "buffer", -1), count = member(accessor, "count", 0);
    const double offset = member(view, "byteOffset", 0) + member(accessor, "byteOffset", 0);
    const double stride = member(view, "byteStride", SET_BYTES);
    if (member(accessor, "componentType", 0) != BAKE_FLOAT || sinew_json_get(accessor, "sparse") ||
        sinew_json_get(accessor, "min") || sinew_json_get(view, "extensions") || !item(source, "buffers", buffer))
        return false;
    const bake_bytes *bytes = &source->buffers[(int)buffer];
    if (offset < 0 || count < 1 || stride < SET_BYTES || stride > 252 ||
        offset + stride * (count - 1) + SET_BYTES > (double)bytes->size)
        return false;
    *set = (weight_set){bytes->data + (size_t)offset, (size_t)stride, (size_t)count};
    return true;
}

static void normalize_vertex(const weight_set *sets, int set_count, size_t vertex) {
    float weights[MAX_SETS][4];
    double sum = 0;
    for (int s = 0; s < set_count; s++) {
        memcpy(weights[s], sets[s].first + vertex * sets[s].stride, SET_BYTES);
        for (int i = 0; i < 4; i++)
            sum += weights[s][i];
    }
    if (!(sum > 0 && fabs(sum - 1) > 2e-7))
        return;
    for (int s = 0; s < set_count; s++) {
        for (int i = 0; i < 4; i++)
            weights[s][i] = (float)(weights[s][i] / sum);
        memcpy(sets[s].first + vertex * sets[s].stride, weights[s], SET_BYTES);
    }
}

static void normalize_primitive(const bake_source *source, const sinew_json *attributes) {
    weight_set sets[MAX_SETS];
    int count = 0;
    for (;; count++) {
        char name[32];
        snprintf(name, sizeof name, "WEIGHTS_%d", count);
        const sinew_json *accessor = item(source, "accessors", member(attributes, name, -1));
        if (!accessor)
            break;
        if (count == MAX_SETS || !locate(source, accessor, &sets[count]) || sets[count].count != sets[0].count)
            return;
    }
    for (size_t vertex = 0; count && vertex < sets[0].count; vertex++)
        normalize_vertex(sets, count, vertex);
}

void bake_normalize_weights(bake_source *source) {
    const sinew_json *meshes = sinew_json_get(source->root, "meshes");
    for (int m = 0; m < sinew_json_count(meshes); m++) {
        const sinew_json *primitives = sinew_json_get(sinew_json_at(meshes, m), "primitives");
        for (int p = 0; p < sinew_json_count(primitives); p++)
            normalize_primitive(source, sinew_json_get(sinew_json_at(primitives, p), "attributes"));
    }
}
