/* What a VRM's expressions do to materials. Each value that they change is a property, named by its JSON pointer. */
#include "io/gltf/vrm.h"

#include <stdio.h>

#define get sinew_json_get
#define MTOON "extensions/VRMC_materials_mtoon/"

typedef struct color_kind {
    const char *type, *type_0; /* as VRM 1.0 and 0.x call it */
    const char *place;         /* in the material */
    int width;
    float usual;
} color_kind;

static const color_kind colors[] = {{"color", "_Color", "pbrMetallicRoughness/baseColorFactor", 4, 1},
                                    {"emissionColor", "_EmissionColor", "emissiveFactor", 3, 0},
                                    {"shadeColor", "_ShadeColor", MTOON "shadeColorFactor", 3, 0},
                                    {"matcapColor", "", MTOON "matcapFactor", 3, 1},
                                    {"rimColor", "_RimColor", MTOON "parametricRimColorFactor", 3, 0},
                                    {"outlineColor", "_OutlineColor", MTOON "outlineColorFactor", 3, 0}};

static const sinew_json *follow(const sinew_json *json, const char *place) {
    while (*place) {
        char key[64] = "";
        const size_t length = strcspn(place, "/");
        json = get(json, memcpy(key, place, SN_MIN(length, sizeof key - 1)));
        place += length + (place[length] == '/');
    }
    return json;
}

/* Binds the value at a place in a material, which is `usual` throughout if the file leaves it out. Returns 1 or 0. */
static int bind_place(sn_vrm *vrm, int material, const char *place, int width, float usual, const float *value,
                      sinew_expression_bind *bind) {
    const sinew_json *json = &vrm->gltf->lists.materials.items[material];
    char pointer[160];
    snprintf(pointer, sizeof pointer, "/materials/%d/%s", material, place);
    sinew_property_desc desc = {.name = pointer, .width = width};
    for (int k = 0; k < width; k++)
        desc.rest[k] = usual;
    /* An old exporter may leave a colour's alpha out. */
    if (!sn_vrm_floats(follow(json, place), desc.rest, width))
        sn_vrm_floats(follow(json, place), desc.rest, SN_MIN(width, 3));
    /* Many binds may search one material. */
    sn_import_spend(vrm->import, json, (uint64_t)sinew_json_count(json), 64);
    const int property = sn_vrm_property(vrm, json, desc);
    if (property < 0)
        return 0;
    *bind = (sinew_expression_bind){.property = vrm->import->properties[property].name};
    memcpy(bind->value, value, (size_t)width * sizeof *value);
    return 1;
}

static int bind_color(sn_vrm *vrm, int material, const color_kind *kind, const float value[4],
                      sinew_expression_bind *binds) {
    return bind_place(vrm, material, kind->place, kind->width, kind->usual, value, binds);
}

/* Of a material's textures, only those that sinew draws. */
static int bind_textures(sn_vrm *vrm, int material, const float scale[2], const float offset[2],
                         sinew_expression_bind *binds) {
    static const char *const textures[] = {"pbrMetallicRoughness/baseColorTexture", "emissiveTexture"};
    int count = 0;
    for (int i = 0; i < SN_COUNT_OF(textures); i++) {
        if (!follow(&vrm->gltf->lists.materials.items[material], textures[i]))
            continue;
        char place[96];
        snprintf(place, sizeof place, "%s/extensions/KHR_texture_transform/scale", textures[i]);
        count += bind_place(vrm, material, place, 2, 1, scale, &binds[count]);
        snprintf(place, sizeof place, "%s/extensions/KHR_texture_transform/offset", textures[i]);
        count += bind_place(vrm, material, place, 2, 0, offset, &binds[count]);
    }
    return count;
}

static int leave_out(sn_vrm *vrm, const sinew_json *json) {
    sn_import_warn(vrm->import, json, "this needs a material, and a colour or texture transform; it is left out");
    return 0;
}

int sn_vrm_read_color_bind(sn_vrm *vrm, const sinew_json *json, sinew_expression_bind *binds) {
    const int material = sn_vrm_index(get(json, "material"), vrm->gltf->lists.materials.count);
    const char *type = sinew_json_string(get(json, "type"));
    float value[4];
    if (material < 0 || !type || !sn_vrm_floats(get(json, "targetValue"), value, 4))
        return leave_out(vrm, json);
    for (int i = 0; i < SN_COUNT_OF(colors); i++)
        if (strcmp(type, colors[i].type) == 0)
            return bind_color(vrm, material, &colors[i], value, binds);
    return leave_out(vrm, json);
}

int sn_vrm_read_texture_bind(sn_vrm *vrm, const sinew_json *json, sinew_expression_bind *binds) {
    const int material = sn_vrm_index(get(json, "material"), vrm->gltf->lists.materials.count);
    float scale[2] = {1, 1}, offset[2] = {0, 0};
    if (material < 0 || (get(json, "scale") && !sn_vrm_floats(get(json, "scale"), scale, 2)) ||
        (get(json, "offset") && !sn_vrm_floats(get(json, "offset"), offset, 2)))
        return leave_out(vrm, json);
    return bind_textures(vrm, material, scale, offset, binds);
}

static int find_material(sn_vrm *vrm, const sinew_json *name) {
    const sn_gltf_list *materials = &vrm->gltf->lists.materials;
    if (!sinew_json_string(name) || !sn_import_spend(vrm->import, name, (uint64_t)materials->count, 16))
        return -1;
    for (int i = 0; i < materials->count; i++)
        if (sn_gltf_name(&materials->items[i]) && strcmp(sn_gltf_name(&materials->items[i]), name->text) == 0)
            return i;
    return -1;
}

int sn_vrm_read_material_value(sn_vrm *vrm, const sinew_json *json, sinew_expression_bind *binds) {
    const int material = find_material(vrm, get(json, "materialName"));
    const char *type = sinew_json_string(get(json, "propertyName"));
    float value[4];
    if (material < 0 || !type || !*type || !sn_vrm_floats(get(json, "targetValue"), value, 4))
        return leave_out(vrm, json);
    /* A scale and then an offset, with Unity's v, which points up. */
    if (strcmp(type, "_MainTex_ST") == 0)
        return bind_textures(vrm, material, value, (float[]){value[2], 1 - value[3] - value[1]}, binds);
    for (int i = 0; i < SN_COUNT_OF(colors); i++)
        if (strcmp(type, colors[i].type_0) == 0)
            return bind_color(vrm, material, &colors[i], value, binds);
    return leave_out(vrm, json);
}
