#include "gl/frame.h"

#include "base/error.h"
#include "gl/renderer.h"
#include "gl/scene.h"

#include <stdlib.h>

/* Returns the first of `count` new items, or NULL. */
static void *extend(const sinew_gl *gl, sn_gl_list *list, int count, size_t size) {
    if (!list->items || count > list->capacity - list->count) {
        const int capacity = SN_MAX(list->count + count, SN_MAX(2 * list->capacity, 16));
        void *items = sn_allocate_raw(&gl->desc.allocator, (size_t)capacity, size);
        if (!items)
            return NULL;
        if (list->items)
            memcpy(items, list->items, (size_t)list->count * size);
        sn_free(&gl->desc.allocator, list->items);
        *list = (sn_gl_list){items, list->count, capacity};
    }
    list->count += count;
    return (unsigned char *)list->items + (size_t)(list->count - count) * size;
}

void sn_gl_frame_free(sinew_gl *gl) {
    const sn_gl_list lists[] = {gl->frame.texels, gl->frame.entries, gl->frame.worlds,
                                gl->frame.inputs, gl->frame.solid,   gl->frame.translucent};
    for (int i = 0; i < SN_COUNT_OF(lists); i++)
        sn_free(&gl->desc.allocator, lists[i].items);
}

static int texture_width(const sinew_gl *gl) {
    return SN_MIN(gl->desc.max_texture_size, 2048);
}

sinew_status sn_gl_add_texels(sinew_gl *gl, size_t count, float **texels, sinew_error *error) {
    const int most = texture_width(gl) * SN_MIN(gl->desc.max_texture_size, SN_GL_MAX_FRAME_TEXELS / 2048);
    if (count > (size_t)(most - gl->frame.texels.count))
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "the scene's joints, morph weights and lines take more than %d texels: draw it in parts", most);
    *texels = extend(gl, &gl->frame.texels, (int)count, 4 * sizeof(float));
    return *texels ? SINEW_OK : sn_fail_memory(error);
}

/* One batch on its way into the frame. */
typedef struct packer {
    sinew_gl *gl;
    sinew_gl_batch batch;
    sn_vec3 view_z;
    int first_palette;
} packer;

static const float *given_palette(const packer *self, int instance) {
    return self->batch.palettes ? self->batch.palettes[instance] : NULL;
}

/* Reads `count` matrices of an instance's given palette, from `first` on. */
static void read_given(const packer *self, int instance, int first, int count, float *out) {
    const float *given = self->batch.palettes[instance] + 12 * (size_t)first;
    if (!self->batch.blends) {
        memcpy(out, given, (size_t)count * 12 * sizeof(float));
        return;
    }
    const float blend = self->batch.blends[instance];
    const float *second = given + 12 * (size_t)self->batch.model->matrix_count;
    for (int i = 0; i < 12 * count; i++)
        out[i] = given[i] * (1 - blend) + second[i] * blend;
}

static sinew_status add_palettes(const packer *self, int index, sinew_error *error) {
    const sinew_gl_instance *instance = &self->batch.instances[index];
    const float *given = given_palette(self, index);
    const sinew_gl_model *model = self->batch.model;
    float *texels;
    SN_TRY(sn_gl_add_texels(self->gl, (size_t)model->palette_texels, &texels, error));
    for (int i = 0; i < sinew_model_skin_count(model->model); i++) {
        const sinew_skin *skin = sinew_model_skin(model->model, i);
        if (model->palettes[i] >= 0 && given)
            read_given(self, index, model->skin_starts[i], sinew_skin_data(skin)->joint_count,
                       texels + 4 * model->palettes[i]);
        else if (model->palettes[i] >= 0)
            SN_TRY(sinew_skin_palette(skin, instance->pose, SINEW_LAYOUT_ROWS_3X4, texels + 4 * model->palettes[i],
                                      (model->palette_texels - model->palettes[i]) / 3, error));
    }
    /* A custom vertex stage gets the placement as mtx_world instead. */
    if (self->batch.shader->custom_vertex)
        return SINEW_OK;
    float placement[12];
    SN_TRY(sn_gl_placement(placement, &instance->placement, error));
    for (int i = 0; i < model->palette_texels; i += 3)
        sn_affine_multiply(texels + 4 * i, placement, texels + 4 * i);
    return SINEW_OK;
}

static sinew_status place_entry(const packer *self, const sn_gl_part *part, int index, sn_gl_entry *entry,
                                sinew_error *error) {
    const sinew_gl_instance *instance = &self->batch.instances[index];
    const sinew_gl_shader *shader = self->batch.shader;
    float whole[12]; /* what the mesh as a whole undergoes */
    SN_TRY(sn_gl_placement(entry->world, &instance->placement, error));
    if (part->palette < 0) {
        const sinew_gl_model *model = self->batch.model;
        float matrix[12];
        if (given_palette(self, index))
            read_given(self, index, model->part_matrices[part - model->parts], 1, matrix);
        else
            memcpy(matrix, instance->pose->matrices + 12 * (size_t)part->data->node, sizeof matrix);
        sn_affine_multiply(entry->world, entry->world, matrix);
        entry->record[0] = (float)self->gl->frame.texels.count;
        float *texels;
        SN_TRY(sn_gl_add_texels(self->gl, 3, &texels, error));
        memcpy(texels, entry->world, sizeof whole);
    }
    memcpy(whole, entry->world, sizeof whole);
    if (part->palette >= 0 && shader->skins) {
        const int palette = self->first_palette + index * self->batch.model->palette_texels + part->palette;
        entry->record[0] = (float)palette;
        memcpy(whole, (const float *)self->gl->frame.texels.items + 4 * (palette + 3 * part->mesh->main_joint),
               sizeof whole);
        if (shader->custom_vertex)
            sn_affine_multiply(whole, entry->world, whole);
    }
    entry->mirrored = sn_gl_mirrors(whole);
    const float depth = (float)sn_dot(self->view_z, sn_affine_point(whole, part->mesh->centre));
    entry->depth = isnan(depth) ? 0 : depth;
    return SINEW_OK;
}

static sinew_status add_entry(const packer *self, const sn_gl_part *part, int index, sinew_error *error) {
    sn_gl_frame *frame = &self->gl->frame;
    const sinew_pose *pose = self->batch.instances[index].pose;
    sn_gl_entry *entry = extend(self->gl, &frame->entries, 1, sizeof *entry);
    if (!entry)
        return sn_fail_memory(error);
    *entry = (sn_gl_entry){.pose = pose, .weights = sinew_pose_weights(pose, part->data->node)};
    SN_TRY(place_entry(self, part, index, entry, error));

    entry->record[1] = (float)frame->texels.count;
    for (int target = 0; target < part->mesh->data->target_count; target++) {
        if (entry->weights[target] != 0) {
            float *texel;
            SN_TRY(sn_gl_add_texels(self->gl, 1, &texel, error));
            memcpy(texel, (const float[4]){(float)target, entry->weights[target]}, 4 * sizeof(float));
            entry->record[2]++;
        }
    }
    const float *color =
        part->color_property < 0 ? part->material->base_color : sinew_pose_property(pose, part->color_property);
    memcpy(entry->record + 4, color, 4 * sizeof(float));
    return SINEW_OK;
}

static int entries_far_first(const void *a, const void *b) {
    const sn_gl_entry *left = a;
    const sn_gl_entry *right = b;
    return (left->depth > right->depth) - (left->depth < right->depth);
}

static int draws_far_first(const void *a, const void *b) {
    const sn_gl_draw *left = a;
    const sn_gl_draw *right = b;
    const int order = entries_far_first(&left->first, &right->first);
    return order ? order : left->first_record - right->first_record;
}

static bool differ(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return true;
    return false;
}

/* Whether a custom vertex stage would be given the same uniforms for both. */
static bool share_uniforms(const sinew_gl_shader *shader, const sn_gl_part *part, const sn_gl_entry *a,
                           const sn_gl_entry *b) {
    const sn_gl_constants *color = &shader->color.constants;
    return !differ(a->record + 4, b->record + 4, 4) && !differ(a->world, b->world, color->uses_world ? 12 : 0) &&
           !differ(a->weights, b->weights, SN_MIN(color->weight_room, part->mesh->unbanded_targets));
}

static sinew_status add_world(sinew_gl *gl, const sn_gl_draw *draw, const sn_gl_entry *entry, sinew_error *error) {
    float *world = extend(gl, &gl->frame.worlds, 1, sizeof entry->world);
    if (!world || (draw->count > gl->frame.inputs.count && !extend(gl, &gl->frame.inputs, 1, sizeof(float[2][16]))))
        return sn_fail_memory(error);
    memcpy(world, entry->world, sizeof entry->world);
    return SINEW_OK;
}

/* The part's entries of one handedness, which share a winding. */
static sinew_status add_draws(const packer *self, const sn_gl_part *part, bool mirrored, sinew_error *error) {
    sn_gl_frame *frame = &self->gl->frame;
    sn_gl_list *draws = part->material->alpha == SINEW_ALPHA_BLEND ? &frame->translucent : &frame->solid;
    const sinew_gl_shader *shader = self->batch.shader;
    sn_gl_draw *draw = NULL;
    for (int i = 0; i < frame->entries.count; i++) {
        const sn_gl_entry *entry = (const sn_gl_entry *)frame->entries.items + i;
        if (entry->mirrored != mirrored)
            continue;
        if (!draw || part->varies || (shader->custom_vertex && !share_uniforms(shader, part, &draw->first, entry))) {
            draw = extend(self->gl, draws, 1, sizeof *draw);
            if (!draw)
                return sn_fail_memory(error);
            *draw = (sn_gl_draw){part, shader, *entry, frame->texels.count, 0, frame->worlds.count};
        }
        float *record;
        SN_TRY(sn_gl_add_texels(self->gl, 2, &record, error));
        memcpy(record, entry->record, sizeof entry->record);
        draw->count++;
        if (shader->color.matrix_attributes || shader->shadow.matrix_attributes)
            SN_TRY(add_world(self->gl, draw, entry, error));
    }
    return SINEW_OK;
}

static void warn_of_shortfalls(const packer *self, const sn_gl_part *part) {
    sinew_gl_shader *shader = self->batch.shader;
    const char *node = sinew_rig_node(sinew_model_rig(self->batch.model->model), part->data->node)->name;
    const int targets = part->mesh->data->target_count;
    const int room = SN_MIN(shader->color.constants.weight_room, part->mesh->unbanded_targets);
    if (targets > room && targets > shader->warned_targets) {
        shader->warned_targets = targets;
        sn_warn(&self->gl->desc.reporter, "%s has room for %d morph weights and \"%s\" has %d, so it gets %s%s",
                shader->name, room, node, targets, room ? "only the first" : "none",
                room == part->mesh->unbanded_targets ? " (the driver has no more texture layers)"
                                                     : " (morph_targets_weights holds four to a vec4)");
    }
    if (part->palette >= 0 && !shader->skins && !shader->warned_of_skin) {
        shader->warned_of_skin = true;
        sn_warn(&self->gl->desc.reporter,
                "%s does not skin, so \"%s\" stays in its bind pose; include \"/builtins/materials/skinning.glsl\" and "
                "call get_skinned_position()",
                shader->name, node);
    }
}

static bool is_drawn(const sinew_gl_batch *batch, int instance, int part) {
    const bool *hidden = batch->hidden_parts ? batch->hidden_parts[instance] : NULL;
    return !(hidden && hidden[part]) &&
           sinew_model_part_visible(batch->model->model, part, batch->instances[instance].pose);
}

static sinew_status add_part(const packer *self, int index, sinew_error *error) {
    const sn_gl_part *part = &self->batch.model->parts[index];
    sn_gl_list *entries = &self->gl->frame.entries;
    if (self->batch.shader->custom_vertex)
        warn_of_shortfalls(self, part);
    entries->count = 0;
    for (int i = 0; i < self->batch.instance_count; i++)
        if (is_drawn(&self->batch, i, index))
            SN_TRY(add_entry(self, part, i, error));
    if (part->material->alpha == SINEW_ALPHA_BLEND && entries->count > 1)
        qsort(entries->items, (size_t)entries->count, sizeof(sn_gl_entry), entries_far_first);
    SN_TRY(add_draws(self, part, false, error));
    return add_draws(self, part, true, error);
}

static sinew_status add_batch(sinew_gl *gl, const sinew_gl_scene *scene, int index, sinew_error *error) {
    const float *view = scene->camera.view;
    packer self = {.gl = gl, .view_z = {view[2], view[6], view[10]}, .first_palette = gl->frame.texels.count};
    SN_TRY(sn_gl_read_batch(&self.batch, scene, index, error));
    self.batch.shader = self.batch.shader ? self.batch.shader : gl->stock;
    if (self.batch.model->gl != gl || self.batch.shader->gl != gl)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "batches[%d] has a model or shader of another renderer", index);
    gl->frame.instance_count = SN_MAX(gl->frame.instance_count, self.batch.instance_count);
    for (int i = 0; i < self.batch.instance_count; i++)
        SN_TRY(add_palettes(&self, i, error));
    for (int i = 0; i < self.batch.model->part_count; i++)
        if (self.batch.model->parts[i].mesh)
            SN_TRY(add_part(&self, i, error));
    return SINEW_OK;
}

sinew_status sn_gl_build_frame(sinew_gl *gl, const sinew_gl_scene *scene, sinew_error *error) {
    sn_gl_frame *frame = &gl->frame;
    frame->texels.count = frame->worlds.count = frame->solid.count = frame->translucent.count = frame->instance_count =
        0;
    for (int i = 0; i < scene->batch_count; i++)
        SN_TRY(add_batch(gl, scene, i, error));
    if (frame->translucent.count > 1)
        qsort(frame->translucent.items, (size_t)frame->translucent.count, sizeof(sn_gl_draw), draws_far_first);
    frame->first_line = frame->texels.count;
    SN_TRY(sn_gl_add_lines(gl, scene, error));
    frame->line_count = (frame->texels.count - frame->first_line) / 3;
    return SINEW_OK;
}

void sn_gl_upload_frame(sinew_gl *gl) {
    const int width = texture_width(gl);
    const int full_rows = gl->frame.texels.count / width;
    const int rest = gl->frame.texels.count % width;
    const float *texels = gl->frame.texels.items;
    sn_gl_bind(&gl->api, SN_UNIT_FRAME, gl->frame_texture);
    if (full_rows + (rest > 0) > gl->frame_rows) {
        gl->frame_rows = SN_MIN(full_rows + full_rows / 2 + 1, gl->desc.max_texture_size);
        gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, gl->frame_rows, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    if (full_rows)
        gl->api.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, full_rows, GL_RGBA, GL_FLOAT, texels);
    if (rest)
        gl->api.TexSubImage2D(GL_TEXTURE_2D, 0, 0, full_rows, rest, 1, GL_RGBA, GL_FLOAT,
                              texels + 4 * width * full_rows);
}
