#include "io/gltf/vrm.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void read_declarations(sn_vrm *vrm) {
    sn_vrm_read_expressions(vrm);
    sn_vrm_read_gaze(vrm);
    sn_vrm_read_animation(vrm);
    sn_vrm_read_constraints(vrm);
    sn_vrm_read_springs(vrm);
}

int sn_vrm_index(const sinew_json *json, int count) {
    const double index = sinew_json_number(json, -1);
    return index >= 0 && index < count && index == floor(index) ? (int)index : -1;
}

bool sn_vrm_floats(const sinew_json *json, float *out, int count) {
    if (count > 1 && (sn_json_type(json) != SINEW_JSON_ARRAY || sinew_json_count(json) != count))
        return false;
    for (int i = 0; i < count; i++)
        if (!(fabs(sinew_json_number(count > 1 ? sinew_json_at(json, i) : json, NAN)) <= FLT_MAX))
            return false;
    for (int i = 0; i < count; i++)
        out[i] = (float)sinew_json_number(count > 1 ? sinew_json_at(json, i) : json, 0);
    return true;
}

int sn_vrm_node(sn_vrm *vrm, const sinew_json *owner, const sinew_json *json) {
    const int node = sn_vrm_index(json, vrm->import->node_count);
    if (node < 0)
        sn_import_warn(vrm->import, json ? json : owner, "a node's index is needed here; what needs it is left out");
    return node;
}

const char *sn_vrm_path(const sn_vrm *vrm, int node) {
    return vrm->paths[node];
}

bool sn_vrm_added(sn_vrm *vrm, const sinew_json *where, sinew_status status) {
    if (status == SINEW_ERROR_MEMORY)
        sn_import_stop(vrm->import, status, NULL, "out of memory");
    else if (status != SINEW_OK)
        sn_import_warn(vrm->import, where, "this is left out: %s", vrm->problem.message);
    vrm->declared += status == SINEW_OK;
    return status == SINEW_OK;
}

/* Whether a path of this text could mean a node that does not have it as its name. */
static bool is_ambiguous(const char *name) {
    return !name || !*name || strlen(name) > 200 || strchr(name, '/') || strncmp(name, "node_", 5) == 0;
}

static bool find_paths(sn_vrm *vrm) {
    sn_import *import = vrm->import;
    sn_names names = {0};
    int *uses = SN_IMPORT_TAKE(import, NULL, int, import->node_count);
    vrm->paths = SN_IMPORT_TAKE(import, NULL, const char *, import->node_count);
    for (int node = 0; vrm->paths && node < import->node_count; node++) {
        const char *name = import->nodes[node].name;
        const int number = is_ambiguous(name) ? -1 : sn_names_add(&names, &import->arena, name);
        if (number >= 0)
            uses[number]++;
    }
    for (int node = 0; vrm->paths && node < import->node_count; node++) {
        char numbered[16];
        snprintf(numbered, sizeof numbered, "#%d", node);
        const int number = sn_names_find(&names, import->nodes[node].name);
        vrm->paths[node] =
            number >= 0 && uses[number] == 1 ? import->nodes[node].name : sn_arena_string(&import->arena, numbered);
    }
    return sn_import_check_arena(import);
}

static bool names_vrm(const sinew_json *root) {
    const sinew_json *used = sinew_json_get(root, "extensionsUsed"), *extensions = sinew_json_get(root, "extensions");
    for (int i = 0; i < sinew_json_count(used) + sinew_json_count(extensions); i++) {
        const int member = i - sinew_json_count(used);
        const char *name = sinew_json_string(member < 0 ? sinew_json_at(used, i) : sinew_json_key(extensions, member));
        if (name && strncmp(name, "VRM", 3) == 0)
            return true;
    }
    return false;
}

bool sn_gltf_read_vrm(sn_gltf *gltf) {
    sn_import *import = gltf->import;
    if (import->as_release_1 || !names_vrm(&gltf->document.root))
        return true;
    sn_vrm vrm = {.gltf = gltf, .import = import, .extensions = sinew_json_get(&gltf->document.root, "extensions")};
    const sinew_json *current = sinew_json_get(vrm.extensions, "VRMC_vrm");
    vrm.json = current ? current : sinew_json_get(vrm.extensions, "VRM");
    vrm.version = current ? 1 : vrm.json ? 0 : -1;
    import->model.faces_back = vrm.version == 0;

    const sinew_layer_desc layer = {.size = sizeof layer, .name = "Base"};
    const int former_properties = import->property_count;
    sinew_graph *own = NULL;
    if (find_paths(&vrm) &&
        sn_import_adopt(import, NULL,
                        sinew_graph_builder_create(&import->files.allocator, &vrm.builder, &import->failure)) &&
        sn_import_adopt(import, NULL, sinew_graph_add_layer(vrm.builder, &layer, 1, &import->failure)))
        read_declarations(&vrm);
    if (vrm.declared && sn_import_ok(import))
        sn_import_adopt(import, NULL, sinew_graph_build(vrm.builder, &own, &import->failure));
    sinew_graph_builder_destroy(vrm.builder);
    import->model.own = own;
    import->later_properties = import->property_count - former_properties;
    return sn_import_ok(import);
}
