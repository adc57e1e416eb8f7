#include "cli/bake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An index in the source's text. */
typedef struct reference {
    const char *text;
    size_t length;
    const int *number; /* what it becomes */
} reference;

/* The keys that lead to an index, ended by NULL. "*" is every member or element. */
typedef const char *const route[9];

static route accessor_routes[] = {
    {"meshes", "*", "primitives", "*", "attributes", "*"},
    {"meshes", "*", "primitives", "*", "indices"},
    {"meshes", "*", "primitives", "*", "targets", "*", "*"},
    {"skins", "*", "inverseBindMatrices"},
    {"nodes", "*", "extensions", "EXT_mesh_gpu_instancing", "attributes", "*"},
};
static route view_routes[] = {
    {"images", "*", "bufferView"},
    {"meshes", "*", "primitives", "*", "extensions", "KHR_draco_mesh_compression", "bufferView"},
};
static route view_routes_of_accessor[] = {{"bufferView"}, {"sparse", "*", "bufferView"}};

/* The starts of the names of extensions that refer to accessors and views by those routes or not at all. */
static const char *const understood_extensions[] = {
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_",
    "KHR_texture_",
    "KHR_xmp",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_",
    "VRM",
};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static bool understood(const char *extension) {
    for (size_t i = 0; extension && i < COUNT(understood_extensions); i++)
        if (strncmp(extension, understood_extensions[i], strlen(understood_extensions[i])) == 0)
            return true;
    return false;
}

/* Any other extension may hold indices anywhere, so with one of those nothing may move. */
static bool may_renumber(const sinew_json *root) {
    const sinew_json *used = sinew_json_get(root, "extensionsUsed");
    for (int i = 0; i < sinew_json_count(used); i++)
        if (!understood(sinew_json_string(sinew_json_at(used, i))))
            return false;
    return true;
}

static int start_list(bake_list *list, const sinew_json *root, const char *key, bool keep_all) {
    list->items = sinew_json_get(root, key);
    list->numbers = malloc(((size_t)sinew_json_count(list->items) + 1) * sizeof(int));
    if (!list->numbers)
        return cli_fail("out of memory");
    for (int i = 0; i < sinew_json_count(list->items); i++)
        list->numbers[i] = keep_all ? 0 : -1;
    return CLI_OK;
}

static void number_list(bake_list *list) {
    for (int i = 0; i < sinew_json_count(list->items); i++)
        if (list->numbers[i] == 0)
            list->numbers[i] = list->kept++;
}

static int keep_item(bake_kept *kept, bake_list *list, const sinew_json *value) {
    reference found = {0};
    found.text = sinew_json_source(kept->source->document, value, &found.length);
    const double index = sinew_json_number(value, -1);
    if (index < 0 || index >= sinew_json_count(list->items) || index != floor(index)) {
        int line = 0, column = 0;
        sinew_json_locate(kept->source->document, value, &line, &column);
        return cli_fail("line %d, column %d of the model's JSON is not the index of %s", line, column,
                        list == &kept->views ? "a buffer view" : "an accessor");
    }
    list->numbers[(int)index] = 0;
    found.number = &list->numbers[(int)index];
    bake_append(&kept->references, &found, sizeof found);
    return bake_check(&kept->references);
}

static int follow(bake_kept *kept, bake_list *list, const sinew_json *value, const char *const *keys) {
    if (sinew_json_type_of(value) <= SINEW_JSON_NULL)
        return CLI_OK;
    if (!*keys)
        return keep_item(kept, list, value);
    if (**keys != '*')
        return follow(kept, list, sinew_json_get(value, *keys), keys + 1);
    for (int i = 0; i < sinew_json_count(value); i++)
        CLI_TRY(follow(kept, list, sinew_json_at(value, i), keys + 1));
    return CLI_OK;
}

static int follow_all(bake_kept *kept, bake_list *list, const sinew_json *value, route *routes, size_t count) {
    for (size_t i = 0; i < count; i++)
        CLI_TRY(follow(kept, list, value, routes[i]));
    return CLI_OK;
}

static int by_place(const void *a, const void *b) {
    const char *first = ((const reference *)a)->text, *second = ((const reference *)b)->text;
    return (first > second) - (first < second);
}

int bake_keep(const bake_source *source, bake_kept *kept) {
    kept->source = source;
    const bool keep_all = !may_renumber(source->root);
    CLI_TRY(start_list(&kept->accessors, source->root, "accessors", keep_all));
    CLI_TRY(start_list(&kept->views, source->root, "bufferViews", keep_all));
    CLI_TRY(follow_all(kept, &kept->accessors, source->root, accessor_routes, COUNT(accessor_routes)));
    CLI_TRY(follow_all(kept, &kept->views, source->root, view_routes, COUNT(view_routes)));
    for (int i = 0; i < sinew_json_count(kept->accessors.items); i++)
        if (kept->accessors.numbers[i] == 0)
            CLI_TRY(follow_all(kept, &kept->views, sinew_json_at(kept->accessors.items, i), view_routes_of_accessor,
                               COUNT(view_routes_of_accessor)));
    number_list(&kept->accessors);
    number_list(&kept->views);
    if (kept->references.size)
        qsort(kept->references.data, kept->references.size / sizeof(reference), sizeof(reference), by_place);
    return CLI_OK;
}

void bake_kept_free(bake_kept *kept) {
    free(kept->accessors.numbers);
    free(kept->views.numbers);
    free(kept->references.data);
}

/* How many of the references lie before `text`. */
static size_t count_before(const reference *references, size_t count, const char *text) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (references[middle].text < text)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void bake_copy(json_writer *json, const char *key, const bake_kept *kept, const sinew_json *value) {
    const reference *references = (const void *)kept->references.data;
    const size_t count = kept->references.size / sizeof *references;
    size_t length = 0;
    const char *text = sinew_json_source(kept->source->document, value, &length), *end = text + length;
    bake_bytes copy = {0};
    for (size_t i = count_before(references, count, text); i < count && references[i].text < end; i++) {
        char number[SINEW_JSON_NUMBER_CAPACITY];
        bake_append(&copy, text, (size_t)(references[i].text - text));
        bake_append(&copy, number, (size_t)snprintf(number, sizeof number, "%d", *references[i].number));
        text = references[i].text + references[i].length;
    }
    bake_append(&copy, text, (size_t)(end - text));
    bake_append(&copy, "", 1);
    if (copy.status == SINEW_OK)
        json_raw(json, key, (const char *)copy.data);
    else
        json->failed = true;
    free(copy.data);
}

void bake_copy_members(json_writer *json, const bake_kept *kept, const sinew_json *object, const char *const *except) {
    for (int i = 0; sinew_json_key(object, i); i++) {
        const char *key = sinew_json_string(sinew_json_key(object, i));
        const char *const *match = except;
        while (*match && strcmp(*match, key) != 0)
            match++;
        if (!*match)
            bake_copy(json, key, kept, sinew_json_at(object, i));
    }
}
