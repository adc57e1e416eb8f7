/* Checks and copies a model's description. A count grows as each item is taken, so that a half-built model releases. */
#include "asset/model.h"

#include "asset/mesh.h"
#include "asset/rig.h"
#include "base/error.h"

typedef struct builder {
    sinew_model *model;
    sinew_model_desc desc;
    sn_arena *arena;
    sinew_error *error;
    const sinew_clip **clips;
    int *named_clips;
    sn_names aliases;
    const sinew_skin **skins;
    sinew_image *images;
    sinew_material *materials;
    sinew_part *parts;
    sn_switch *switches;
    int *node_switches;
} builder;

enum {
    BYTES_A_CLIP = 37, /* in the list and the table of names, as a rule */
    UNLINKED = -2      /* in `above` and `node_switches`, until the ancestors have been looked at */
};

static sinew_status add_clip(builder *b, int index) {
    const sinew_clip *clip = b->desc.clips[index];
    if (!clip)
        return sn_fail_null(b->error, "it");
    const char *name = sinew_clip_name(clip);
    if (!sn_rig_same(sinew_clip_rig(clip), b->desc.rig))
        return sn_fail(b->error, SINEW_ERROR_ARGUMENT, "\"%s\" belongs to another rig: see sinew_clip_bind()", name);
    const int known = b->model->clip_names.count;
    const int number = sn_names_add(&b->model->clip_names, b->arena, name);
    if (number < 0)
        return sn_fail_memory(b->error);
    /* An animator keeps both clips of one name on these terms, and so the clips keep their indices there. */
    const char *alias = sinew_clip_alias(clip);
    const int namesake = number < known ? b->named_clips[number] : -1;
    if (namesake >= 0 && (!alias || !sinew_clip_alias(b->clips[namesake]) || sn_names_find(&b->aliases, alias) >= 0))
        return sn_fail(b->error, SINEW_ERROR_ARGUMENT, "clip %d is also named \"%s\"", namesake, name);
    sn_names_add(&b->aliases, b->arena, alias);
    b->named_clips[number] = index;
    b->clips[b->model->data.clip_count++] = sinew_clip_retain(clip);
    return SINEW_OK;
}

static sinew_status add_skin(builder *b, int index) {
    const sinew_skin *skin = b->desc.skins[index];
    if (!skin)
        return sn_fail_null(b->error, "it");
    if (!sn_rig_same(skin->rig, b->desc.rig))
        return sn_fail(b->error, SINEW_ERROR_ARGUMENT, "it belongs to another rig");
    b->skins[b->model->data.skin_count++] = sinew_skin_retain(skin);
    return SINEW_OK;
}

static sinew_status add_image(builder *b, int index) {
    sinew_image *image = &b->images[b->model->data.image_count++];
    SN_TRY(SN_READ_ELEMENT(image, b->desc.images, index, b->error));
    if (image->byte_count && !image->bytes)
        return sn_fail(b->error, SINEW_ERROR_ARGUMENT, "it has %zu bytes, but their array is NULL", image->byte_count);
    image->name = sn_arena_string(b->arena, image->name ? image->name : "");
    if (!b->model->store)
        image->bytes = sn_arena_copy(b->arena, image->bytes, image->byte_count, 1);
    return SINEW_OK;
}

static sinew_status check_property(builder *b, int index, int width) {
    SN_TRY(sn_check_index("property", index, sinew_rig_property_count(b->desc.rig), b->error));
    const sinew_property_desc *property = sinew_rig_property(b->desc.rig, index);
    if (property->width != width)
        return sn_fail(b->error, SINEW_ERROR_ARGUMENT, "property \"%s\" has %d floats, and must have %d",
                       property->name, property->width, width);
    return SINEW_OK;
}

/* Replaces the caller's name of a property, if there is one, with the rig's. */
static sinew_status name_property(builder *b, const char **name, int width) {
    if (!*name)
        return SINEW_OK;
    const int property = sinew_rig_find_property(b->desc.rig, *name, b->error);
    SN_TRY(property < 0 ? SINEW_ERROR_NOT_FOUND : check_property(b, property, width));
    *name = sinew_rig_property(b->desc.rig, property)->name;
    return SINEW_OK;
}

/* Replaces the caller's texture, if there is one, with a copy. */
static sinew_status copy_texture(builder *b, const sinew_texture **slot) {
    const sinew_texture *texture = *slot;
    if (!texture)
        return SINEW_OK;
    sinew_texture copy;
    SN_TRY(SN_READ_OPTIONS(&copy, texture, b->error));
    SN_TRY(sn_check_index("image", copy.image, b->desc.image_count, b->error));
    SN_TRY(sn_check_index("texcoord set", copy.texcoord, 2, b->error));
    SN_TRY(sn_check_index("wrap mode", (int)copy.wrap_u, SINEW_WRAP_MIRROR + 1, b->error));
    SN_TRY(sn_check_index("wrap mode", (int)copy.wrap_v, SINEW_WRAP_MIRROR + 1, b->error));
    SN_TRY(sn_check_floats("transform", copy.transform, 6, b->error));
    SN_TRY(sn_check_finite("rotation", copy.rotation, b->error));
    SN_TRY(name_property(b, &copy.offset_property, 2));
    SN_TRY(name_property(b, &copy.scale_property, 2));
    *slot = sn_arena_copy(b->arena, &copy, 1, sizeof copy);
    return SINEW_OK;
}

static sinew_status add_material(builder *b, int index) {
    sinew_material *material = &b->materials[b->model->data.material_count++];
    SN_TRY(SN_READ_ELEMENT(material, b->desc.materials, index, b->error));
    SN_TRY(sn_check_floats("base_color", material->base_color, 4, b->error));
    SN_TRY(sn_check_floats("emissive", material->emissive, 3, b->error));
    SN_TRY(sn_check_finite("alpha_cutoff", material->alpha_cutoff, b->error));
    SN_TRY(sn_check_index("alpha mode", (int)material->alpha, SINEW_ALPHA_BLEND + 1, b->error));
    SN_TRY(copy_texture(b, &material->base_color_texture));
    SN_TRY(copy_texture(b, &material->emissive_texture));
    SN_TRY(sn_check_finite("emissive_strength", material->emissive_strength, b->error));
    SN_TRY(name_property(b, &material->base_color_property, 4));
    SN_TRY(name_property(b, &material->emissive_property, 3));
    material->name = sn_arena_string(b->arena, material->name ? material->name : "");
    return SINEW_OK;
}

static sinew_status check_part_skin(builder *b, sinew_part *part) {
    if (part->skin == -1)
        return SINEW_OK;
    if (sn_check_index("skin", part->skin, b->desc.skin_count, b->error) != SINEW_OK)
        return b->desc.skin_count ? SINEW_ERROR_ARGUMENT
                                  : sn_fail(b->error, SINEW_ERROR_ARGUMENT,
                                            "skin %d does not exist: use -1 for a part without a skin", part->skin);
    const int joint_count = b->skins[part->skin]->data.joint_count;
    if (part->mesh->skinning.joints_needed > joint_count)
        return sn_fail(b->error, SINEW_ERROR_ARGUMENT, "its mesh uses joint %d, but skin %d has only %d joints",
                       part->mesh->skinning.joints_needed - 1, part->skin, joint_count);
    if (!part->mesh->data.influence_count)
        part->skin = -1;
    return SINEW_OK;
}

static sinew_status add_part(builder *b, int index) {
    sinew_part part;
    SN_TRY(SN_READ_ELEMENT(&part, b->desc.parts, index, b->error));
    if (!part.mesh)
        return sn_fail_null(b->error, "its mesh");
    SN_TRY(sn_check_index("node", part.node, sinew_rig_node_count(b->desc.rig), b->error));
    if (part.material != -1)
        SN_TRY(sn_check_index("material", part.material, b->desc.material_count, b->error));
    SN_TRY(check_part_skin(b, &part));
    const sinew_node_desc *node = sinew_rig_node(b->desc.rig, part.node);
    if (part.mesh->data.target_count > node->target_count)
        return sn_fail(b->error, SINEW_ERROR_ARGUMENT, "its mesh has %d morph targets, but node \"%s\" has only %d",
                       part.mesh->data.target_count, node->name, node->target_count);
    sinew_mesh_retain(part.mesh);
    b->parts[b->model->data.part_count++] = part;
    return SINEW_OK;
}

static sinew_status add_switch(builder *b, int index) {
    const sinew_visibility visibility = b->desc.visibilities[index];
    SN_TRY(sn_check_index("node", visibility.node, sinew_rig_node_count(b->desc.rig), b->error));
    SN_TRY(check_property(b, visibility.property, 1));
    b->switches[index] = (sn_switch){visibility.property, b->node_switches[visibility.node]};
    b->node_switches[visibility.node] = index;
    return SINEW_OK;
}

/* Remembers the answer for every node on the way up, so that all calls together take linear time. */
static int nearest_switch(builder *b, int node) {
    int top = node;
    while (top >= 0 && b->node_switches[top] == UNLINKED)
        top = sinew_rig_node(b->desc.rig, top)->parent;
    const int nearest = top >= 0 ? b->node_switches[top] : -1;
    for (; node != top; node = sinew_rig_node(b->desc.rig, node)->parent)
        b->node_switches[node] = nearest;
    return nearest;
}

static sinew_status add_each(builder *b, const char *what, int count, sinew_status (*add)(builder *, int)) {
    for (int i = 0; i < count && !b->arena->failed; i++) {
        const sinew_status status = add(b, i);
        if (status != SINEW_OK) {
            sn_error_prefix(b->error, "%s %d", what, i);
            return status;
        }
    }
    return b->arena->failed ? sn_fail_memory(b->error) : SINEW_OK;
}

static sinew_status add_switches(builder *b) {
    const int node_count = sinew_rig_node_count(b->desc.rig);
    b->model->data.visibility_count = b->desc.visibility_count;
    b->model->data.visibilities =
        sn_arena_copy(b->arena, b->desc.visibilities, (size_t)b->desc.visibility_count, sizeof(sinew_visibility));
    b->model->switches = b->switches = SN_TAKE(b->arena, sn_switch, b->desc.visibility_count);
    b->model->node_switches = b->node_switches = SN_TAKE(b->arena, int, node_count);
    if (b->arena->failed)
        return sn_fail_memory(b->error);
    for (int i = 0; i < node_count; i++)
        b->node_switches[i] = UNLINKED;
    SN_TRY(add_each(b, "visibility", b->desc.visibility_count, add_switch));
    for (int i = 0; i < b->desc.visibility_count; i++)
        if (b->switches[i].above == UNLINKED)
            b->switches[i].above = nearest_switch(b, sinew_rig_node(b->desc.rig, b->desc.visibilities[i].node)->parent);
    for (int i = 0; i < node_count; i++)
        nearest_switch(b, i);
    return SINEW_OK;
}

static sinew_status add_animator_options(builder *b) {
    sinew_animator_options options;
    SN_TRY(SN_READ_OPTIONS(&options, b->desc.animator_options, b->error));
    options.clips = NULL;
    options.clip_count = 0;
    options.mirror = NULL;
    options.simd = SINEW_SIMD_BEST;
    options.reporter = (sinew_reporter){0};
    options.root_bone = sn_arena_string(b->arena, options.root_bone);
    options.entity_name = sn_arena_string(b->arena, options.entity_name);
    b->model->data.animator_options = sn_arena_copy(b->arena, &options, 1, sizeof options);
    if (b->arena->failed)
        return sn_fail_memory(b->error);
    sinew_graph_retain(options.graph);
    return SINEW_OK;
}

static sinew_status build(builder *b) {
    sinew_model_desc *data = &b->model->data;
    data->size = sizeof *data;
    data->rig = sinew_rig_retain(b->desc.rig);
    data->former = sinew_model_retain(b->desc.former);
    data->own = sinew_graph_retain(b->desc.own);
    data->faces_back = b->desc.faces_back;
    sn_arena_expect(b->arena, (size_t)b->desc.clip_count, BYTES_A_CLIP);
    data->clips = b->clips = SN_TAKE(b->arena, const sinew_clip *, b->desc.clip_count);
    b->model->named_clips = b->named_clips = SN_TAKE(b->arena, int, b->desc.clip_count);
    data->skins = b->skins = SN_TAKE(b->arena, const sinew_skin *, b->desc.skin_count);
    data->images = b->images = SN_TAKE(b->arena, sinew_image, b->desc.image_count);
    data->materials = b->materials = SN_TAKE(b->arena, sinew_material, b->desc.material_count);
    data->parts = b->parts = SN_TAKE(b->arena, sinew_part, b->desc.part_count);
    sn_names_reserve(&b->model->clip_names, b->arena, b->desc.clip_count);
    SN_TRY(add_each(b, "clip", b->desc.clip_count, add_clip));
    SN_TRY(add_each(b, "skin", b->desc.skin_count, add_skin));
    SN_TRY(add_each(b, "image", b->desc.image_count, add_image));
    SN_TRY(add_each(b, "material", b->desc.material_count, add_material));
    SN_TRY(add_each(b, "part", b->desc.part_count, add_part));
    if (b->desc.animator_options)
        SN_TRY(add_animator_options(b));
    return b->desc.visibility_count ? add_switches(b) : SINEW_OK;
}

static sinew_status check_arrays(const sinew_model_desc *desc, sinew_error *error) {
    if (!desc->rig)
        return sn_fail_null(error, "the model's rig");
    const sinew_rig *former = sinew_model_rig(desc->former);
    if (former && (former->node_count != desc->rig->node_count || former->value_count > desc->rig->value_count ||
                   sinew_model_clip_count(desc->former) != desc->clip_count))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the former model has other nodes, clips or properties");
    SN_TRY(sn_check_array("clips", desc->clips, desc->clip_count, error));
    SN_TRY(sn_check_array("skins", desc->skins, desc->skin_count, error));
    SN_TRY(sn_check_array("parts", desc->parts, desc->part_count, error));
    SN_TRY(sn_check_array("materials", desc->materials, desc->material_count, error));
    SN_TRY(sn_check_array("images", desc->images, desc->image_count, error));
    return sn_check_array("visibilities", desc->visibilities, desc->visibility_count, error);
}

sinew_status sn_model_create(const sinew_model_desc *desc, const sn_store *store, sinew_model **model,
                             sinew_error *error) {
    if (!desc || !model)
        return sn_fail_null(error, desc ? "model" : "desc");
    builder b = {.error = error};
    SN_TRY(SN_READ_OPTIONS(&b.desc, desc, error));
    SN_TRY(check_arrays(&b.desc, error));
    b.model = sn_asset_create(&b.desc.rig->asset.arena.allocator, sizeof *b.model);
    if (!b.model)
        return sn_fail_memory(error);
    b.arena = &b.model->asset.arena;
    b.model->store = sn_asset_retain(store);
    const sinew_status status = build(&b);
    if (status == SINEW_OK)
        *model = b.model;
    else
        sinew_model_release(b.model);
    return status;
}

sinew_status sinew_model_create(const sinew_model_desc *desc, sinew_model **model, sinew_error *error) {
    return sn_model_create(desc, NULL, model, error);
}
