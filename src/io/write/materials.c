/* Writes materials with their textures: a source's whole, or else as much as the model holds. */
#include "io/write/writer.h"

#include "base/vector.h"

#include <sinew/enum.h>

#include <stdio.h>

enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_LINEAR_MIPMAP_LINEAR = 9987
};

typedef struct written_image {
    bool tried, webp;
    int index; /* or -1 if it is left out */
} written_image;

typedef struct palette {
    sn_writer *writer;
    const sn_write_member *member;
    written_image *images; /* by the model's index */
    sn_names texture_keys;
    int first_texture;
} palette;

static int write_sampler(sn_writer *writer, const sinew_texture *texture) {
    static const int wraps[] = {[SINEW_WRAP_REPEAT] = 10497, [SINEW_WRAP_CLAMP] = 33071, [SINEW_WRAP_MIRROR] = 33648};
    sinew_json_writer *json = sn_write_open_item(writer, SN_LIST_SAMPLERS);
    sinew_json_write_number(json, "magFilter", texture->nearest ? GL_NEAREST : GL_LINEAR);
    sinew_json_write_number(json, "minFilter", GL_LINEAR_MIPMAP_LINEAR);
    sinew_json_write_number(json, "wrapS", wraps[texture->wrap_u]);
    sinew_json_write_number(json, "wrapT", wraps[texture->wrap_v]);
    return sn_write_close_item(writer, SN_LIST_SAMPLERS);
}

/* Returns its index, or -1 if its image is left out. */
static int write_texture(palette *all, const sinew_texture *texture) {
    sn_writer *writer = all->writer;
    written_image *image = &all->images[texture->image];
    if (!image->tried)
        image->index =
            sn_write_image(writer, sinew_model_image(all->member->given.model, texture->image), &image->webp);
    image->tried = true;
    if (image->index < 0)
        return -1;
    char key[64];
    snprintf(key, sizeof key, "%d %d %d %d", image->index, (int)texture->wrap_u, (int)texture->wrap_v,
             texture->nearest);
    const int index = all->first_texture + sn_write_number_key(writer, &all->texture_keys, key);
    if (index < writer->counts[SN_LIST_TEXTURES])
        return index;
    sinew_json_writer *json = sn_write_open_item(writer, SN_LIST_TEXTURES);
    sinew_json_write_number(json, "sampler", write_sampler(writer, texture));
    if (image->webp) {
        sn_write_use(writer, "EXT_texture_webp", true);
        sn_write_open_extension(writer, json, "EXT_texture_webp");
    }
    sinew_json_write_number(json, "source", image->index);
    if (image->webp)
        sn_write_close_two(json);
    return sn_write_close_item(writer, SN_LIST_TEXTURES);
}

/* The extension scales, rotates and then offsets, so any shear is lost. */
static void write_texture_transform(sn_writer *writer, sinew_json_writer *json, const float rows[6]) {
    const double angle = rows[0] != 0 || rows[3] != 0 ? atan2f(-rows[3], rows[0]) : atan2f(rows[1], rows[4]);
    const float scale[2] = {(float)(rows[0] * cos(angle) - rows[3] * sin(angle)),
                            (float)(rows[1] * sin(angle) + rows[4] * cos(angle))};
    sn_write_open_extension(writer, json, "KHR_texture_transform");
    sinew_json_write_floats(json, "offset", (const float[]){rows[2], rows[5]}, 2);
    sinew_json_write_float(json, "rotation", (float)angle);
    sinew_json_write_floats(json, "scale", scale, 2);
    sn_write_close_two(json);
}

static void write_texture_use(palette *all, sinew_json_writer *json, const char *key, const sinew_texture *texture) {
    const int index = texture ? write_texture(all, texture) : -1;
    if (index < 0)
        return;
    int *sets = &all->writer->texcoord_sets[all->writer->counts[SN_LIST_MATERIALS]];
    *sets = SN_MAX(*sets, texture->texcoord + 1);
    sinew_json_write_open(json, key, '{');
    sinew_json_write_number(json, "index", index);
    if (texture->texcoord)
        sinew_json_write_number(json, "texCoord", texture->texcoord);
    bool transformed = false;
    for (int i = 0; i < 6; i++)
        transformed |= texture->transform[i] != 0;
    if (transformed)
        write_texture_transform(all->writer, json, texture->transform);
    sinew_json_write_close(json, '}');
}

static void write_color(sinew_json_writer *json, const char *key, const float *color, int width, float divisor) {
    float clamped[4];
    for (int i = 0; i < width; i++)
        clamped[i] = (float)sn_clamp(color[i] / divisor, 0, 1);
    sinew_json_write_floats(json, key, clamped, width);
}

static void write_extensions(sn_writer *writer, sinew_json_writer *json, bool unlit, float strength) {
    sinew_json_write_open(json, "extensions", '{');
    if (unlit) {
        sn_write_use(writer, "KHR_materials_unlit", false);
        sinew_json_write_raw(json, "KHR_materials_unlit", "{}");
    }
    if (strength > 1) {
        sn_write_use(writer, "KHR_materials_emissive_strength", false);
        sinew_json_write_open(json, "KHR_materials_emissive_strength", '{');
        sinew_json_write_float(json, "emissiveStrength", strength);
        sinew_json_write_close(json, '}');
    }
    sinew_json_write_close(json, '}');
}

static void write_material(palette *all, const sinew_material *material) {
    const sinew_rig *rig = all->member->rig;
    sinew_json_writer *json = sn_write_open_item(all->writer, SN_LIST_MATERIALS);
    if (material->name[0])
        sinew_json_write_string(json, "name", material->name);
    const int property =
        material->base_color_property ? sinew_rig_find_property(rig, material->base_color_property, NULL) : -1;
    sinew_json_write_open(json, "pbrMetallicRoughness", '{');
    write_color(json, "baseColorFactor", property < 0 ? material->base_color : sinew_rig_property(rig, property)->rest,
                4, 1);
    write_texture_use(all, json, "baseColorTexture", material->base_color_texture);
    /* glTF's default is metal, which is black without an environment map. */
    sinew_json_write_number(json, "metallicFactor", 0);
    sinew_json_write_close(json, '}');

    const float brightest = SN_MAX(material->emissive[0], SN_MAX(material->emissive[1], material->emissive[2]));
    if (brightest > 0)
        write_color(json, "emissiveFactor", material->emissive, 3, SN_MAX(brightest, 1.0F));
    write_texture_use(all, json, "emissiveTexture", material->emissive_texture);
    if (material->alpha != SINEW_ALPHA_OPAQUE)
        sinew_json_write_string(json, "alphaMode", sinew_enum_name(SINEW_ENUM_ALPHA, (int)material->alpha));
    if (material->alpha == SINEW_ALPHA_MASK)
        sinew_json_write_float(json, "alphaCutoff", SN_MAX(material->alpha_cutoff, 0.0F));
    if (material->double_sided)
        sinew_json_write_boolean(json, "doubleSided", true);
    if (material->unlit || brightest > 1)
        write_extensions(all->writer, json, material->unlit, brightest);
    sn_write_close_item(all->writer, SN_LIST_MATERIALS);
}

static void write_own(sn_writer *writer, const sn_write_member *member) {
    const sinew_model *model = member->given.model;
    palette all = {.writer = writer, .member = member, .first_texture = writer->counts[SN_LIST_TEXTURES]};
    all.images = SN_WRITE_TAKE(writer, written_image, sinew_model_image_count(model));
    for (int i = 0; i < sinew_model_material_count(model) && sn_write_ok(writer); i++)
        write_material(&all, sinew_model_material(model, i));
}

/* How many of the first two sets of texture coordinates the textures inside a source's material read. */
static int count_texcoord_sets(const sinew_json *object) {
    const bool second = sinew_json_number(sinew_json_get(object, "texCoord"), 0) > 0;
    int sets = second ? 2 : sinew_json_get(object, "index") != NULL;
    for (int i = 0; sinew_json_key(object, i); i++) {
        const bool extras = strcmp(sinew_json_string(sinew_json_key(object, i)), "extras") == 0;
        const int inner = extras ? 0 : count_texcoord_sets(sinew_json_at(object, i));
        sets = SN_MAX(sets, inner);
    }
    return sets;
}

/* Returns the index that the list's first item gets. */
static int carry_list(sn_writer *writer, const sn_write_source *source, const char *name, sn_write_list list,
                      sn_carry_scope scope) {
    const int first = writer->counts[list];
    const sinew_json *items = sn_source_list(source, name);
    for (int i = 0; i < sinew_json_count(items); i++) {
        sn_carry_members((sn_carrier){writer, source, sn_write_open_item(writer, list), scope}, sinew_json_at(items, i),
                         NULL);
        sn_write_close_item(writer, list);
    }
    return first;
}

static void carry_all(sn_writer *writer, sn_write_member *member) {
    sn_write_source *source = &member->source;
    sn_write_source_images(writer, member);
    source->first_sampler = carry_list(writer, source, "samplers", SN_LIST_SAMPLERS, SN_CARRY_TEXTURE);
    source->first_texture = carry_list(writer, source, "textures", SN_LIST_TEXTURES, SN_CARRY_TEXTURE);
    carry_list(writer, source, "materials", SN_LIST_MATERIALS, SN_CARRY_MATERIAL);
    const sinew_json *materials = sn_source_list(source, "materials");
    for (int i = 0; i < sinew_json_count(materials); i++)
        writer->texcoord_sets[member->first_material + i] = count_texcoord_sets(sinew_json_at(materials, i));
}

void sn_write_materials(sn_writer *writer) {
    int count = 0;
    for (sn_write_member *member = writer->members; member < writer->members + writer->member_count; member++) {
        member->first_material = count;
        count += member->source.root ? sinew_json_count(sn_source_list(&member->source, "materials"))
                                     : sinew_model_material_count(member->given.model);
    }
    writer->texcoord_sets = SN_WRITE_TAKE(writer, int, count);
    for (int i = 0; i < writer->member_count && sn_write_ok(writer); i++)
        if (writer->members[i].source.root)
            carry_all(writer, &writer->members[i]);
        else
            write_own(writer, &writer->members[i]);
}
