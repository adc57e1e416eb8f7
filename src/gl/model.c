#include "gl/model.h"

#include "base/error.h"
#include "gl/image.h"

#include <sinew/throttle.h>

#include <stdlib.h>

static const sinew_material plain_white = {.size = sizeof(sinew_material), .base_color = {1, 1, 1, 1}};

static void find_properties(const sinew_rig *rig, sn_gl_part *part) {
    const sinew_texture *textures[2] = {part->material->base_color_texture, part->material->emissive_texture};
    part->color_property = sinew_rig_find_property(rig, part->material->base_color_property, NULL);
    part->emissive_property = sinew_rig_find_property(rig, part->material->emissive_property, NULL);
    part->varies = part->emissive_property >= 0;
    for (int i = 0; i < 2; i++) {
        part->offset_properties[i] =
            sinew_rig_find_property(rig, textures[i] ? textures[i]->offset_property : NULL, NULL);
        part->scale_properties[i] =
            sinew_rig_find_property(rig, textures[i] ? textures[i]->scale_property : NULL, NULL);
        part->varies |= part->offset_properties[i] >= 0 || part->scale_properties[i] >= 0;
    }
}

static sinew_status describe_part(sinew_gl_model *self, int index, sinew_error *error) {
    sn_gl_part *part = &self->parts[index];
    part->data = sinew_model_part(self->model, index);
    part->material = part->data->material < 0 ? &plain_white : sinew_model_material(self->model, part->data->material);
    find_properties(sinew_model_rig(self->model), part);
    const int skin = part->data->hidden ? -1 : part->data->skin;
    if (skin >= 0 && self->palettes[skin] < 0) {
        const int joints = sinew_skin_data(sinew_model_skin(self->model, skin))->joint_count;
        if (joints > (SN_GL_MAX_FRAME_TEXELS - self->palette_texels) / 3)
            return sn_fail(error, SINEW_ERROR_LIMIT, "the skins have more than %d joints", SN_GL_MAX_FRAME_TEXELS / 3);
        self->palettes[skin] = self->palette_texels;
        self->palette_texels += 3 * joints;
    }
    part->palette = skin < 0 ? -1 : self->palettes[skin];
    return SINEW_OK;
}

typedef struct mesh_use {
    uintptr_t mesh;
    int part;
} mesh_use;

static int by_mesh(const void *a, const void *b) {
    const mesh_use *left = a;
    const mesh_use *right = b;
    return left->mesh != right->mesh ? (left->mesh < right->mesh ? -1 : 1) : left->part - right->part;
}

static sinew_status upload_meshes(sinew_gl_model *self, size_t *room, sinew_error *error) {
    mesh_use *uses = SN_TAKE(&self->arena, mesh_use, self->part_count);
    if (!uses)
        return sn_fail_memory(error);
    size_t count = 0;
    for (int i = 0; i < self->part_count; i++)
        if (!self->parts[i].data->hidden && sinew_mesh_data(self->parts[i].data->mesh)->vertex_count > 0)
            uses[count++] = (mesh_use){(uintptr_t)self->parts[i].data->mesh, i};
    qsort(uses, count, sizeof *uses, by_mesh);
    for (size_t i = 0; i < count; i++) {
        sn_gl_part *part = &self->parts[uses[i].part];
        if (i == 0 || uses[i].mesh != uses[i - 1].mesh) {
            const sinew_status status =
                sn_gl_upload_mesh(self->gl, part->data->mesh, room, &self->meshes[self->mesh_count++], error);
            if (status != SINEW_OK) {
                sn_error_prefix(error, "the mesh of node \"%s\"",
                                sinew_rig_node(sinew_model_rig(self->model), part->data->node)->name);
                return status;
            }
        }
        part->mesh = &self->meshes[self->mesh_count - 1];
    }
    return SINEW_OK;
}

/* White stands in for an image that cannot be had. */
static GLuint find_map(sinew_gl_model *self, const sinew_texture *texture, size_t *room) {
    if (!texture)
        return self->gl->white;
    GLuint *map = &self->images[texture->image];
    const sinew_image *image = sinew_model_image(self->model, texture->image);
    sinew_error reason;
    if (!*map && sn_gl_upload_image(self->gl, image, room, map, &reason) != SINEW_OK) {
        sn_warn(&self->gl->desc.reporter, "image %d (%s) is left out: %s", texture->image,
                image->name ? image->name : "no name", reason.message);
        *map = self->gl->white;
    }
    return *map;
}

static void mark_skeleton(sinew_gl_model *self, int node_count) {
    const int skin_count = sinew_model_skin_count(self->model);
    for (int node = 0; node < node_count; node++)
        self->in_skeleton[node] = skin_count == 0;
    for (int i = 0; i < skin_count; i++) {
        const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(self->model, i));
        for (int joint = 0; joint < skin->joint_count; joint++)
            self->in_skeleton[skin->nodes[joint]] = true;
    }
}

static sinew_status upload(sinew_gl_model *self, sinew_error *error) {
    const int node_count = sinew_rig_node_count(sinew_model_rig(self->model));
    const int skin_count = sinew_model_skin_count(self->model);
    self->part_count = sinew_model_part_count(self->model);
    self->parts = SN_TAKE(&self->arena, sn_gl_part, self->part_count);
    self->meshes = SN_TAKE(&self->arena, sn_gl_mesh, self->part_count);
    self->images = SN_TAKE(&self->arena, GLuint, sinew_model_image_count(self->model));
    self->palettes = SN_TAKE(&self->arena, int, skin_count);
    self->skin_starts = SN_TAKE(&self->arena, int, skin_count);
    self->part_matrices = SN_TAKE(&self->arena, int, self->part_count);
    self->in_skeleton = SN_TAKE(&self->arena, bool, node_count);
    if (self->arena.failed)
        return sn_fail_memory(error);
    self->image_count = sinew_model_image_count(self->model);
    mark_skeleton(self, node_count);
    self->matrix_count = sinew_model_palette_layout(self->model, self->skin_starts, self->part_matrices);
    for (int i = 0; i < skin_count; i++)
        self->palettes[i] = -1;
    for (int i = 0; i < self->part_count; i++)
        SN_TRY(describe_part(self, i, error));

    /* Meshes come first, as a picture can do without its images. */
    size_t room = self->gl->desc.max_model_bytes;
    SN_TRY(upload_meshes(self, &room, error));
    for (sn_gl_part *part = self->parts; part < self->parts + self->part_count; part++) {
        if (part->mesh) {
            part->maps[0] = find_map(self, part->material->base_color_texture, &room);
            part->maps[1] = find_map(self, part->material->emissive_texture, &room);
        }
    }
    return sn_gl_check(&self->gl->api, "uploading the images", error);
}

sinew_status sinew_gl_model_create(sinew_gl *gl, const sinew_model *model, sinew_gl_model **uploaded,
                                   sinew_error *error) {
    if (!gl || !model || !uploaded)
        return sn_fail_null(error, !gl ? "gl" : !model ? "model" : "uploaded");
    sn_arena arena = sn_arena_make(&gl->desc.allocator);
    sinew_gl_model *self = SN_TAKE(&arena, sinew_gl_model, 1);
    if (!self)
        return sn_fail_memory(error);
    *self = (sinew_gl_model){.arena = arena, .gl = gl, .model = sinew_model_retain(model)};
    sn_gl_state host;
    sn_gl_forget_errors(&gl->api);
    sn_gl_enter(&gl->api, &host);
    const sinew_status status = upload(self, error);
    sn_gl_leave(&gl->api, &host);
    if (status == SINEW_OK)
        *uploaded = self;
    else
        sinew_gl_model_destroy(self);
    return status;
}

void sinew_gl_model_destroy(sinew_gl_model *uploaded) {
    if (!uploaded)
        return;
    for (int i = 0; i < uploaded->mesh_count; i++)
        sn_gl_mesh_free(uploaded->gl, &uploaded->meshes[i]);
    for (int i = 0; i < uploaded->image_count; i++)
        if (uploaded->images[i] != uploaded->gl->white)
            uploaded->gl->api.DeleteTextures(1, &uploaded->images[i]);
    sinew_model_release(uploaded->model);
    sn_arena_free(&uploaded->arena);
}
