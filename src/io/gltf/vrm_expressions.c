/* A VRM's expressions, in both versions. */
#include "io/gltf/vrm.h"

#include <stdio.h>

#define get sinew_json_get

typedef struct reader {
    sn_vrm *vrm;
    sinew_expression_bind *binds; /* of the expression being read */
    int bind_count;
    sn_names names;
    int *first_user, *next_user; /* by mesh and by node: 1 plus a node that has the mesh, or 0 */
} reader;

static void add_bind(reader *r, const sinew_json *json, sinew_expression_bind bind) {
    bind.size = sizeof bind;
    if (r->bind_count == SINEW_MAX_BINDS)
        sn_import_warn(r->vrm->import, json, "an expression has at most %d binds; the rest are left out",
                       SINEW_MAX_BINDS);
    /* It is copied into two graphs, and bound. */
    else if (sn_import_spend(r->vrm->import, json, 4, sizeof bind))
        r->binds[r->bind_count++] = bind;
}

static void bind_target(reader *r, const sinew_json *json, int node, double unit) {
    sn_import *import = r->vrm->import;
    const int target = sn_vrm_index(get(json, "index"), import->nodes[node].target_count);
    float weight = 0;
    if (target < 0 || !sn_vrm_floats(get(json, "weight"), &weight, 1)) {
        sn_import_warn(import, json, "this needs a weight and the index of a morph target, and is left out");
        return;
    }
    char numbered[16];
    snprintf(numbered, sizeof numbered, "#%d", target);
    add_bind(r, json,
             (sinew_expression_bind){.target = sn_arena_string(&import->arena, numbered),
                                     .node = sn_vrm_path(r->vrm, node),
                                     .value = {(float)(weight * unit)}});
}

static void bind_materials(reader *r, const sinew_json *list, sn_vrm_material_reader *read) {
    for (int i = 0; i < sinew_json_count(list) && sn_import_ok(r->vrm->import); i++) {
        sinew_expression_bind binds[SN_VRM_MOST_MATERIAL_BINDS];
        const int count = read(r->vrm, sinew_json_at(list, i), binds);
        for (int k = 0; k < count; k++)
            add_bind(r, list, binds[k]);
    }
}

static sinew_override override_of(const sinew_json *json, const char *key) {
    const char *text = sinew_json_string(get(json, key));
    return text && strcmp(text, "block") == 0   ? SINEW_OVERRIDE_BLOCK
           : text && strcmp(text, "blend") == 0 ? SINEW_OVERRIDE_BLEND
                                                : SINEW_OVERRIDE_NONE;
}

static void read_binds_1(reader *r, const sinew_json *json) {
    const sinew_json *targets = get(json, "morphTargetBinds");
    for (int i = 0; i < sinew_json_count(targets); i++) {
        const sinew_json *bind = sinew_json_at(targets, i);
        const int node = sn_vrm_node(r->vrm, bind, get(bind, "node"));
        if (node >= 0)
            bind_target(r, bind, node, 1);
    }
    bind_materials(r, get(json, "materialColorBinds"), sn_vrm_read_color_bind);
    bind_materials(r, get(json, "textureTransformBinds"), sn_vrm_read_texture_bind);
}

/* VRM 0.x names a mesh and not a node, and gives weights in hundredths. */
static void read_binds_0(reader *r, const sinew_json *json) {
    const sinew_json *targets = get(json, "binds");
    for (int i = 0; r->first_user && i < sinew_json_count(targets); i++) {
        const sinew_json *bind = sinew_json_at(targets, i);
        const int mesh = sn_vrm_index(get(bind, "mesh"), r->vrm->gltf->lists.meshes.count);
        if (mesh < 0)
            sn_import_warn(r->vrm->import, bind, "this needs the index of a mesh, and is left out");
        for (int user = mesh < 0 ? 0 : r->first_user[mesh]; user && sn_import_spend(r->vrm->import, bind, 1, 16);
             user = r->next_user[user - 1])
            bind_target(r, bind, user - 1, 0.01);
    }
    bind_materials(r, get(json, "materialValues"), sn_vrm_read_material_value);
}

static void read_expression(reader *r, const sinew_json *json, const char *name) {
    sn_vrm *vrm = r->vrm;
    if (sn_json_type(json) != SINEW_JSON_OBJECT || !name || !*name || sn_names_find(&r->names, name) >= 0) {
        sn_import_warn(vrm->import, json, "an expression must be an object with a name of its own; this is left out");
        return;
    }
    r->bind_count = 0;
    (vrm->version == 0 ? read_binds_0 : read_binds_1)(r, json);
    const sinew_expression_desc desc = {.size = sizeof desc,
                                        .name = name,
                                        .binds = r->binds,
                                        .bind_count = r->bind_count,
                                        .binary = sinew_json_boolean(get(json, "isBinary"), false),
                                        .override_blink = override_of(json, "overrideBlink"),
                                        .override_look_at = override_of(json, "overrideLookAt"),
                                        .override_mouth = override_of(json, "overrideMouth")};
    if (!sn_import_check_arena(vrm->import) ||
        !sn_vrm_added(vrm, json, sinew_graph_add_expression(vrm->builder, &desc, &vrm->problem)))
        return;
    sn_names_add(&r->names, &vrm->import->arena, name);
    sn_vrm_expression_property(vrm, json, name);
    vrm->has_looks |= strcmp(name, "lookLeft") == 0 || strcmp(name, "lookRight") == 0 ||
                      strcmp(name, "lookDown") == 0 || strcmp(name, "lookUp") == 0;
}

static bool is_in_any_case(const char *text, const char *lower) {
    for (; *text && (*text >= 'A' && *text <= 'Z' ? *text + 'a' - 'A' : *text) == *lower; text++)
        lower++;
    return !*text && !*lower;
}

static const char *name_of_version_0(const sinew_json *group) {
    static const char *const presets[][2] = {{"a", "aa"},
                                             {"i", "ih"},
                                             {"u", "ou"},
                                             {"e", "ee"},
                                             {"o", "oh"},
                                             {"blink", "blink"},
                                             {"blink_l", "blinkLeft"},
                                             {"blink_r", "blinkRight"},
                                             {"joy", "happy"},
                                             {"angry", "angry"},
                                             {"sorrow", "sad"},
                                             {"fun", "relaxed"},
                                             {"lookup", "lookUp"},
                                             {"lookdown", "lookDown"},
                                             {"lookleft", "lookLeft"},
                                             {"lookright", "lookRight"},
                                             {"neutral", "neutral"}};
    const char *preset = sinew_json_string(get(group, "presetName"));
    for (int i = 0; preset && i < SN_COUNT_OF(presets); i++)
        if (is_in_any_case(preset, presets[i][0]))
            return presets[i][1];
    return sinew_json_string(get(group, "name"));
}

static void read_version_0(reader *r) {
    const sn_gltf *gltf = r->vrm->gltf;
    sn_import *import = r->vrm->import;
    r->first_user = SN_IMPORT_TAKE(import, NULL, int, gltf->lists.meshes.count);
    r->next_user = SN_IMPORT_TAKE(import, NULL, int, gltf->lists.nodes.count);
    for (int node = gltf->lists.nodes.count - 1; node >= 0 && sn_import_ok(import); node--) {
        if (gltf->nodes[node].mesh < 0)
            continue;
        r->next_user[node] = r->first_user[gltf->nodes[node].mesh];
        r->first_user[gltf->nodes[node].mesh] = node + 1;
    }
    const sinew_json *groups = get(get(r->vrm->json, "blendShapeMaster"), "blendShapeGroups");
    for (int i = 0; i < sinew_json_count(groups) && sn_import_ok(import); i++)
        read_expression(r, sinew_json_at(groups, i), name_of_version_0(sinew_json_at(groups, i)));
}

static void read_version_1(reader *r, const char *kind) {
    const sinew_json *list = get(get(r->vrm->json, "expressions"), kind);
    for (int i = 0; i < sinew_json_count(list) && sn_import_ok(r->vrm->import); i++)
        read_expression(r, sinew_json_at(list, i), sinew_json_string(sinew_json_key(list, i)));
}

void sn_vrm_read_expressions(sn_vrm *vrm) {
    if (!vrm->json)
        return;
    reader r = {.vrm = vrm, .binds = SN_IMPORT_TAKE(vrm->import, NULL, sinew_expression_bind, SINEW_MAX_BINDS)};
    if (vrm->version == 0) {
        read_version_0(&r);
    } else {
        read_version_1(&r, "preset");
        read_version_1(&r, "custom");
    }
}
