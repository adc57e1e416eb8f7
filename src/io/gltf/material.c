/* Materials, and the images that they use. An image that cannot be had is only a warning. */
#include "io/gltf/accessor.h"

#include <math.h>
#include <stdio.h>

enum {
    BYTES_A_MATERIAL = 512,
    UNREAD = 0,
    UNUSABLE = -1,
    GL_NEAREST = 9728,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648
};

typedef struct palette {
    sinew_texture *samplers; /* only their wrapping and filter */
    sinew_texture *textures; /* with the file's index of the image, or -1 */
    int *image_states;       /* UNREAD, UNUSABLE, or 1 plus the image's index in the model */
    sinew_image *images;
} palette;

static sinew_wrap wrap_of(const sinew_json *value) {
    const double mode = sinew_json_number(value, 0);
    return mode == GL_CLAMP_TO_EDGE     ? SINEW_WRAP_CLAMP
           : mode == GL_MIRRORED_REPEAT ? SINEW_WRAP_MIRROR
                                        : SINEW_WRAP_REPEAT;
}

static void read_textures(sn_gltf *gltf, const palette *all) {
    for (int i = 0; i < gltf->lists.samplers.count; i++) {
        const sinew_json *json = &gltf->lists.samplers.items[i];
        all->samplers[i].wrap_u = wrap_of(SN_FIELD(gltf, json, "wrapS", NUMBER));
        all->samplers[i].wrap_v = wrap_of(SN_FIELD(gltf, json, "wrapT", NUMBER));
        all->samplers[i].nearest = sinew_json_number(SN_FIELD(gltf, json, "magFilter", NUMBER), 0) == GL_NEAREST;
    }
    for (int i = 0; i < gltf->lists.textures.count; i++) {
        const sinew_json *json = &gltf->lists.textures.items[i];
        const int sampler = sn_gltf_index_or_none(gltf, SN_FIELD(gltf, json, "sampler", NUMBER), &gltf->lists.samplers);
        if (sampler >= 0)
            all->textures[i] = all->samplers[sampler];
        /* Where there are both, the PNG or JPEG is taken, which every renderer decodes. */
        const sinew_json *source = SN_FIELD(gltf, json, "source", NUMBER);
        source = source ? source : SN_FIELD(gltf, SN_EXTENSION(gltf, json, "EXT_texture_webp"), "source", NUMBER);
        all->textures[i].size = sizeof(sinew_texture);
        all->textures[i].image = sn_gltf_index(gltf, source, &gltf->lists.images);
    }
}

bool sn_gltf_image_bytes(sn_gltf *gltf, int image, sn_bytes *bytes) {
    const sinew_json *json = &gltf->lists.images.items[image];
    const int view = sn_gltf_index(gltf, SN_FIELD(gltf, json, "bufferView", NUMBER), &gltf->lists.views);
    const sinew_json *uri = SN_FIELD(gltf, json, "uri", STRING);
    *bytes = view < 0 ? (sn_bytes){0} : (sn_bytes){sn_gltf_view_data(gltf, view), gltf->views[view].size};
    if (!sn_import_ok(gltf->import))
        return false;
    if ((view >= 0 || !uri || sn_gltf_read_uri(gltf, uri, bytes)) && sn_import_check_image(gltf->import, json, *bytes))
        return true;
    sn_import_leave_out_texture(gltf->import);
    return false;
}

static const char *image_name(sn_gltf *gltf, int index) {
    const sinew_json *json = &gltf->lists.images.items[index];
    const char *uri = sinew_json_string(sn_json_get(json, "uri"));
    if (uri && !strchr(uri, ','))
        return uri;
    char numbered[32];
    snprintf(numbered, sizeof numbered, "images[%d]", index);
    return sn_gltf_name(json) ? sn_gltf_name(json) : sn_arena_string(&gltf->import->arena, numbered);
}

/* Returns the image's state. */
static int add_image(sn_gltf *gltf, const palette *all, int index) {
    sn_bytes bytes;
    if (!sn_gltf_image_bytes(gltf, index, &bytes))
        return UNUSABLE;
    all->images[gltf->import->model.image_count] =
        (sinew_image){sizeof(sinew_image), image_name(gltf, index), bytes.data, bytes.size};
    return ++gltf->import->model.image_count;
}

/* Scales, rotates and then offsets. With v pointing down, a positive rotation is anticlockwise. */
static void read_transform(sn_gltf *gltf, const sinew_json *json, sinew_texture *texture) {
    float offset[2] = {0, 0};
    float scale[2] = {1, 1};
    sn_gltf_floats(gltf, SN_FIELD(gltf, json, "offset", ARRAY), offset, 2);
    sn_gltf_floats(gltf, SN_FIELD(gltf, json, "scale", ARRAY), scale, 2);
    const float angle = sn_gltf_float(gltf, SN_FIELD(gltf, json, "rotation", NUMBER), 0);
    const float matrix[6] = {cosf(angle) * scale[0],  sinf(angle) * scale[1], offset[0],
                             -sinf(angle) * scale[0], cosf(angle) * scale[1], offset[1]};
    memcpy(texture->transform, matrix, sizeof matrix);
    texture->rotation = angle;
}

static sinew_texture *read_use(sn_gltf *gltf, const palette *all, const sinew_json *json) {
    if (!json || gltf->import->options.skip_images)
        return NULL;
    const int index = sn_gltf_index(gltf, SN_REQUIRED(gltf, json, "index", NUMBER), &gltf->lists.textures);
    const sinew_json *transform = SN_EXTENSION(gltf, json, "KHR_texture_transform");
    const sinew_json *set = SN_FIELD(gltf, transform, "texCoord", NUMBER);
    const uint64_t texcoord = sn_gltf_size(gltf, set ? set : SN_FIELD(gltf, json, "texCoord", NUMBER));
    sinew_texture *texture = SN_IMPORT_TAKE(gltf->import, json, sinew_texture, 1);
    if (!texture)
        return NULL;
    *texture = all->textures[index];
    if (texture->image < 0)
        sn_import_warn(gltf->import, json, "the texture has no PNG, JPEG or WebP image, and is left out");
    else if (texcoord > 1)
        sn_import_warn(gltf->import, json, "only texCoord 0 and 1 are supported; the texture is left out");
    if (texture->image < 0 || texcoord > 1)
        return NULL;
    int *state = &all->image_states[texture->image];
    *state = *state == UNREAD ? add_image(gltf, all, texture->image) : *state;
    texture->image = *state - 1;
    texture->texcoord = (int)texcoord;
    if (transform)
        read_transform(gltf, transform, texture);
    return *state == UNUSABLE ? NULL : texture;
}

/* The name of the property that stands for a value in a material, or NULL. */
static const char *property_at(const sn_gltf *gltf, int material, const char *place, const char *key, int width) {
    char pointer[128];
    snprintf(pointer, sizeof pointer, "/materials/%d/%s%s", material, place, key);
    const int property = sn_names_find(&gltf->import->property_names, pointer);
    return property >= 0 && gltf->import->properties[property].width == width ? gltf->import->properties[property].name
                                                                              : NULL;
}

static const sinew_texture *with_properties(const sn_gltf *gltf, int material, const char *place,
                                            sinew_texture *texture) {
    if (texture) {
        texture->offset_property = property_at(gltf, material, place, "/extensions/KHR_texture_transform/offset", 2);
        texture->scale_property = property_at(gltf, material, place, "/extensions/KHR_texture_transform/scale", 2);
    }
    return texture;
}

static void read_material(sn_gltf *gltf, const palette *all, int index, sinew_material *material) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    const sinew_json *json = &gltf->lists.materials.items[index];
    *material = (sinew_material){.size = sizeof *material, .name = sn_gltf_name(json), .base_color = {1, 1, 1, 1}};
    const sinew_json *glossy = SN_EXTENSION(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    const sinew_json *surface = glossy ? glossy : SN_FIELD(gltf, json, "pbrMetallicRoughness", OBJECT);
    const sinew_json *color = SN_FIELD(gltf, surface, glossy ? "diffuseFactor" : "baseColorFactor", ARRAY);
    sn_gltf_floats(gltf, color, material->base_color, sinew_json_count(color) == 3 ? 3 : 4);
    material->base_color_texture = with_properties(
        gltf, index, "pbrMetallicRoughness/baseColorTexture",
        read_use(gltf, all, SN_FIELD(gltf, surface, glossy ? "diffuseTexture" : "baseColorTexture", OBJECT)));
    material->base_color_property = property_at(gltf, index, "pbrMetallicRoughness/", "baseColorFactor", 4);

    const sinew_json *glow = SN_EXTENSION(gltf, json, "KHR_materials_emissive_strength");
    const float strength = sn_gltf_float(gltf, SN_FIELD(gltf, glow, "emissiveStrength", NUMBER), 1);
    sn_gltf_floats(gltf, SN_FIELD(gltf, json, "emissiveFactor", ARRAY), material->emissive, 3);
    for (int i = 0; i < 3; i++)
        material->emissive[i] *= strength;
    material->emissive_texture = with_properties(gltf, index, "emissiveTexture",
                                                 read_use(gltf, all, SN_FIELD(gltf, json, "emissiveTexture", OBJECT)));
    material->emissive_property = strength != 0 ? property_at(gltf, index, "", "emissiveFactor", 3) : NULL;
    material->emissive_strength = material->emissive_property ? strength : 0;

    material->alpha = (sinew_alpha)sn_gltf_choice(gltf, SN_FIELD(gltf, json, "alphaMode", STRING), alpha_modes);
    material->alpha_cutoff = sn_gltf_float(gltf, SN_FIELD(gltf, json, "alphaCutoff", NUMBER), 0.5F);
    material->double_sided = sinew_json_boolean(SN_FIELD(gltf, json, "doubleSided", BOOLEAN), false);
    material->unlit = SN_EXTENSION(gltf, json, "KHR_materials_unlit") != NULL;
}

bool sn_gltf_read_materials(sn_gltf *gltf) {
    const int count = gltf->lists.materials.count;
    sn_import_spend(gltf->import, NULL, (uint64_t)count, BYTES_A_MATERIAL);
    sinew_material *materials = SN_IMPORT_TAKE(gltf->import, NULL, sinew_material, count);
    palette all;
    all.samplers = SN_IMPORT_TAKE(gltf->import, NULL, sinew_texture, gltf->lists.samplers.count);
    all.textures = SN_IMPORT_TAKE(gltf->import, NULL, sinew_texture, gltf->lists.textures.count);
    all.image_states = SN_IMPORT_TAKE(gltf->import, NULL, int, gltf->lists.images.count);
    all.images = SN_IMPORT_TAKE(gltf->import, NULL, sinew_image, gltf->lists.images.count);
    if (!sn_import_ok(gltf->import))
        return false;
    read_textures(gltf, &all);
    for (int i = 0; i < count && sn_import_ok(gltf->import); i++)
        read_material(gltf, &all, i, &materials[i]);
    gltf->import->model.materials = materials;
    gltf->import->model.material_count = count;
    gltf->import->model.images = all.images;
    return sn_import_check_arena(gltf->import);
}
