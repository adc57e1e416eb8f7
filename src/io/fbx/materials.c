/* Materials: their base colour, opacity and glow, and the textures for those. */
#include "io/fbx/geometry.h"
#include "io/fbx/images.h"

enum {
    BYTES_A_MATERIAL = 512
};

/* Each list is in order of preference: the exporters' own physical materials come with a plain one, or none. */
static const char *const base_maps[] = {"DiffuseColor",
                                        "Maya|baseColor",
                                        "Maya|TEX_color_map",
                                        "3dsMax|Parameters|base_color_map",
                                        "3dsMax|main|base_color_map",
                                        "3dsMax|main|baseColorMap",
                                        NULL};
static const char *const emissive_maps[] = {"EmissiveColor",
                                            "Maya|emissionColor",
                                            "Maya|TEX_emissive_map",
                                            "3dsMax|Parameters|emit_color_map",
                                            "3dsMax|main|emit_color_map",
                                            "3dsMax|main|emissionMap",
                                            NULL};
static const char *const opacity_maps[] = {"TransparentColor", "TransparencyFactor", NULL};

enum {
    DIFFUSE,
    DIFFUSE_FACTOR,
    EMISSIVE,
    EMISSIVE_FACTOR,
    TRANSPARENT,
    TRANSPARENT_FACTOR,
    OPACITY,
    FIRST_PHYSICAL_COLOR,
    PROPERTIES = FIRST_PHYSICAL_COLOR + 5
};

static const char *const property_names[PROPERTIES] = {"DiffuseColor",
                                                       "DiffuseFactor",
                                                       "EmissiveColor",
                                                       "EmissiveFactor",
                                                       "TransparentColor",
                                                       "TransparencyFactor",
                                                       "Opacity",
                                                       "Maya|baseColor",
                                                       "Maya|base_color",
                                                       "3dsMax|Parameters|base_color",
                                                       "3dsMax|main|basecolor",
                                                       "3dsMax|main|baseColor"};

/* Of layered textures, the bottom one is taken. */
static const sn_fbx_object *find_texture(sn_fbx *fbx, const sn_fbx_object *material, const char *const *maps) {
    for (; *maps; maps++) {
        FOR_LINKS(link, &fbx->document, material->sources, SN_FBX_TEXTURE) {
            if (sn_fbx_is(link->property, *maps))
                return link->object;
        }
        FOR_LINKS(link, &fbx->document, material->sources, SN_FBX_LAYERED_TEXTURE) {
            if (sn_fbx_is(link->property, *maps))
                return sn_fbx_first(&fbx->document, link->object->sources, SN_FBX_TEXTURE);
        }
    }
    return NULL;
}

/* A texture names its UV set, so this goes by the first mesh that has the material. */
static int texcoord_named(sn_fbx *fbx, const sn_fbx_object *material, sn_fbx_text name) {
    const sn_fbx_object *model = sn_fbx_first(&fbx->document, material->destinations, SN_FBX_MODEL);
    const sn_fbx_object *mesh = model ? fbx->nodes[fbx->node_indices[model->index]].mesh : NULL;
    for (int set = 0; mesh && name.length && set < 2; set++)
        if (sn_fbx_same(sn_fbx_field(&fbx->document, sn_fbx_uv_set(fbx, mesh, set), "Name").text, name))
            return set;
    return 0;
}

/* FBX scales, turns and then shifts its UVs, whose v runs the other way from ours. */
static void set_uv_transform(float *rows, sn_vec3 shift, double degrees, sn_vec3 scale) {
    if (shift.x == 0 && shift.y == 0 && degrees == 0 && scale.x == 1 && scale.y == 1)
        return;
    const double sine = sin(degrees * SN_PI / 180);
    const double cosine = cos(degrees * SN_PI / 180);
    sn_vec3_store(rows, (sn_vec3){cosine * scale.x, sine * scale.y, shift.x - sine * scale.y});
    sn_vec3_store(rows + 3, (sn_vec3){-sine * scale.x, cosine * scale.y, 1 - shift.y - cosine * scale.y});
}

static const sinew_texture *read_texture(sn_fbx_images *images, const sn_fbx_object *material,
                                         const char *const *maps) {
    enum {
        SHIFT,
        TURN,
        SCALE,
        CLAMP_U,
        CLAMP_V,
        UV_SET,
        SETTINGS
    };
    static const char *const names[SETTINGS] = {"Translation", "Rotation",  "Scaling",
                                                "WrapModeU",   "WrapModeV", "UVSet"};
    sn_fbx *fbx = images->fbx;
    const sn_fbx_object *object = find_texture(fbx, material, maps);
    const int image = object ? sn_fbx_image_of(images, object) : -1;
    sinew_texture *texture = image >= 0 ? SN_IMPORT_TAKE(fbx->import, object->record, sinew_texture, 1) : NULL;
    if (!texture)
        return NULL;
    sn_fbx_property settings[SETTINGS] = {[SCALE].numbers = {1, 1, 1}};
    sn_fbx_read_properties(&fbx->document, object->record, names, SETTINGS, settings);
    *texture = (sinew_texture){.size = sizeof *texture,
                               .image = image,
                               .texcoord = texcoord_named(fbx, material, settings[UV_SET].text),
                               .wrap_u = settings[CLAMP_U].numbers[0] == 1 ? SINEW_WRAP_CLAMP : SINEW_WRAP_REPEAT,
                               .wrap_v = settings[CLAMP_V].numbers[0] == 1 ? SINEW_WRAP_CLAMP : SINEW_WRAP_REPEAT};
    set_uv_transform(texture->transform, sn_fbx_vector(&settings[SHIFT]), settings[TURN].numbers[2],
                     sn_fbx_vector(&settings[SCALE]));
    return texture;
}

static void store_color(float *out, sn_vec3 color, double factor) {
    color = sn_scale(color, factor);
    sn_vec3_store(out, (sn_vec3){sn_clamp(color.x, 0, 1), sn_clamp(color.y, 0, 1), sn_clamp(color.z, 0, 1)});
}

/* Exporters disagree on these properties, and where they come to nothing at all, opaque was meant. */
static float opacity_of(const sn_fbx_property *properties) {
    const double *clear = properties[TRANSPARENT].numbers;
    const double opacity = properties[OPACITY].given
                               ? properties[OPACITY].numbers[0]
                               : 1 - properties[TRANSPARENT_FACTOR].numbers[0] * (clear[0] + clear[1] + clear[2]) / 3;
    return opacity > 0 && opacity < 1 ? (float)opacity : 1;
}

/* A texture replaces its colour, and does not multiply it. */
static sinew_material read_material(sn_fbx_images *images, const sn_fbx_object *object,
                                    const sn_fbx_property *defaults) {
    static const sn_vec3 white = {1, 1, 1};
    sn_fbx *fbx = images->fbx;
    sn_fbx_property properties[PROPERTIES];
    memcpy(properties, defaults, sizeof properties);
    sn_fbx_read_properties(&fbx->document, object->record, property_names, PROPERTIES, properties);
    sinew_material material = {.size = sizeof material,
                               .name = sn_fbx_string(&fbx->document, object->record, object->name),
                               .alpha_cutoff = 0.5F,
                               .double_sided = true};
    material.base_color_texture = read_texture(images, object, base_maps);
    material.emissive_texture = read_texture(images, object, emissive_maps);

    store_color(material.base_color, sn_fbx_vector(&properties[DIFFUSE]), properties[DIFFUSE_FACTOR].numbers[0]);
    for (int i = FIRST_PHYSICAL_COLOR; i < PROPERTIES; i++)
        if (properties[i].given)
            store_color(material.base_color, sn_fbx_vector(&properties[i]), 1);
    /* Maya leaves a textured colour black, which would hide the shape where the texture is missing. */
    const bool black = sn_fbx_is_zero(sn_vec3_load(material.base_color));
    if (material.base_color_texture || (black && find_texture(fbx, object, base_maps)))
        store_color(material.base_color, white, 1);
    if (material.emissive_texture || !find_texture(fbx, object, emissive_maps))
        store_color(material.emissive, material.emissive_texture ? white : sn_fbx_vector(&properties[EMISSIVE]),
                    properties[EMISSIVE_FACTOR].numbers[0]);

    /* A texture for opacity is nearly always the base colour's own alpha. */
    const bool cut_out = find_texture(fbx, object, opacity_maps);
    material.base_color[3] = cut_out ? 1 : opacity_of(properties);
    material.alpha = material.base_color[3] < 1               ? SINEW_ALPHA_BLEND
                     : cut_out && material.base_color_texture ? SINEW_ALPHA_MASK
                                                              : SINEW_ALPHA_OPAQUE;
    return material;
}

bool sn_fbx_add_materials(sn_fbx *fbx) {
    sn_import *import = fbx->import;
    const int count = fbx->objects.counts[SN_FBX_MATERIAL];
    sn_fbx_property defaults[PROPERTIES] = {[DIFFUSE].numbers = {0.8, 0.8, 0.8},
                                            [DIFFUSE_FACTOR].numbers = {1},
                                            [EMISSIVE_FACTOR].numbers = {1},
                                            [TRANSPARENT].numbers = {1, 1, 1}};
    sn_fbx_read_template(&fbx->document, "Material", property_names, OPACITY, defaults);
    sn_fbx_images images = {.fbx = fbx};
    sinew_material *materials = SN_IMPORT_TAKE(import, NULL, sinew_material, count);
    if (!sn_import_spend(import, NULL, (uint64_t)count, BYTES_A_MATERIAL) || !sn_fbx_find_embedded(&images) ||
        !sn_fbx_mention_images(fbx))
        return false;
    for (int i = 0; i < count && sn_fbx_ok(fbx); i++)
        materials[i] = read_material(&images, fbx->objects.of[SN_FBX_MATERIAL][i], defaults);
    import->model.materials = materials;
    import->model.material_count = import->options.skip_meshes ? 0 : count;
    return sn_fbx_ok(fbx);
}
