#include "take/kind.h"

#include <string.h>

bool take_has_ending(const char *path, const char *ending) {
    const size_t length = strlen(ending);
    if (strlen(path) < length)
        return false;
    path += strlen(path) - length;
    for (size_t i = 0; i < length; i++)
        if ((path[i] >= 'A' && path[i] <= 'Z' ? path[i] + 'a' - 'A' : path[i]) != ending[i])
            return false;
    return true;
}

bool take_named_as_model(const char *path) {
    return take_has_ending(path, ".glb") || take_has_ending(path, ".gltf") || take_has_ending(path, ".vrm") ||
           take_has_ending(path, ".vrma") || take_has_ending(path, ".sinew") || take_has_ending(path, ".fbx") ||
           take_has_ending(path, ".bvh");
}

/* The model loader goes by content, and can say the most about an unknown file. */
take_kind take_kind_by_name(const char *path) {
    return take_has_ending(path, ".json") || take_has_ending(path, ".jsonc") || take_has_ending(path, ".take")
               ? TAKE_KIND_TAKE
               : TAKE_KIND_MODEL;
}

static bool has_any(const sinew_json *object, const char *const *keys) {
    while (*keys && !sinew_json_get(object, *keys))
        keys++;
    return *keys != NULL;
}

take_kind take_kind_by_keys(const sinew_json *root) {
    if (has_any(root, (const char *const[]){"model", "script", "graph", "duration", "fps", NULL}))
        return TAKE_KIND_TAKE;
    if (has_any(root, (const char *const[]){"asset", "nodes", NULL}))
        return TAKE_KIND_MODEL;
    if (has_any(root, (const char *const[]){"layers", "parameters", "states", "transitions", NULL}) ||
        sinew_json_get(sinew_json_get(root, "data"), "layers"))
        return TAKE_KIND_GRAPH;
    const sinew_json_type first = sinew_json_type_of(sinew_json_at(root, 0));
    const bool entries = sinew_json_key(root, 0) && (first == SINEW_JSON_BOOLEAN || first == SINEW_JSON_OBJECT);
    return entries ? TAKE_KIND_MASK : TAKE_KIND_TAKE;
}

take_kind take_identify(const char *path) {
    if (take_named_as_model(path))
        return TAKE_KIND_MODEL;
    sinew_json_document *document = NULL;
    if (sinew_json_load(path, SINEW_WITH(sinew_json_options, .lenient = true), &document, NULL) != SINEW_OK)
        return take_kind_by_name(path);
    take_kind kind = take_kind_by_keys(sinew_json_root(document));
    sinew_json_destroy(document);
    /* An empty mask, or a graph whose keys are all misspelt, has only its name to go by. */
    if (take_has_ending(path, ".mask.json"))
        kind = TAKE_KIND_MASK;
    return take_has_ending(path, ".graph.json") && kind == TAKE_KIND_MASK ? TAKE_KIND_GRAPH : kind;
}
