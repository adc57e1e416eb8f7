#include "gl/pass.h"

#include <float.h>

sn_gl_pass sn_gl_pass_make(sinew_gl *gl, const sinew_gl_scene *scene) {
    sn_gl_pass pass = {.gl = gl, .scene = scene};
    for (int i = 0; i < 12; i++)
        pass.values.view[i] = scene->camera.view[i % 4 * 4 + i / 4];
    memcpy(pass.values.projection, scene->camera.projection, sizeof pass.values.projection);
    sn_affine_identity(pass.values.world);
    /* Defold's light is a point, so the sun is one far away. */
    const sn_vec3 away = sn_scale(sn_vec3_load(scene->light), 20 * sn_length(sn_gl_box_size(&scene->bounds)));
    sn_vec3_store(pass.values.light, sn_add(sn_gl_box_centre(&scene->bounds), away));
    pass.values.light[3] = 1;
    return pass;
}

static void set_direction(const sn_gl_pass *pass, sn_gl_uniform uniform, sn_vec3 in_world) {
    const sn_vec3 in_view = sn_affine_direction(pass->values.view, in_world);
    float unit[3];
    sn_vec3_store(unit, sn_scale(in_view, 1 / fmax(sn_length(in_view), DBL_MIN)));
    pass->gl->api.Uniform3fv(pass->in_use->uniforms[uniform], 1, unit);
}

void sn_gl_use(sn_gl_pass *pass, const sn_gl_program *program) {
    const sn_gl_functions *api = &pass->gl->api;
    if (pass->in_use == program)
        return;
    pass->in_use = program;
    api->UseProgram(program->id);
    set_direction(pass, SN_UNIFORM_SUN, sn_vec3_load(pass->scene->light));
    set_direction(pass, SN_UNIFORM_UP, (sn_vec3){0, 1, 0});
    api->UniformMatrix4fv(program->uniforms[SN_UNIFORM_TO_SHADOW], 1, GL_FALSE, pass->to_shadow);
    api->Uniform2f(program->uniforms[SN_UNIFORM_SHADOW_TEXEL], pass->shadow_texel[0], pass->shadow_texel[1]);
    api->Uniform1i(program->uniforms[SN_UNIFORM_LINEAR_OUTPUT], pass->scene->linear_output);
}

/* Either of `offset` and `scale` may be NULL. */
static void move_texture(float rows[2][4], float rotation, const float *offset, const float *scale) {
    const float turn[2][2] = {{cosf(rotation), sinf(rotation)}, {-sinf(rotation), cosf(rotation)}};
    for (int row = 0; row < 2; row++) {
        for (int column = 0; scale && column < 2; column++)
            rows[row][column] = turn[row][column] * scale[column];
        if (offset)
            rows[row][2] = offset[row];
    }
}

static void set_emissive(const sn_gl_pass *pass, const sn_gl_part *part, const sinew_pose *pose) {
    const sinew_material *material = part->material;
    const float *played = sinew_pose_property(pose, part->emissive_property);
    const float strength = material->emissive_strength != 0 ? material->emissive_strength : 1;
    float color[3] = {0};
    for (int i = 0; i < 3 && !material->unlit; i++)
        color[i] = played ? played[i] * strength : material->emissive[i];
    pass->gl->api.Uniform3fv(pass->in_use->uniforms[SN_UNIFORM_EMISSIVE], 1, color);
}

static void set_maps(const sn_gl_pass *pass, const sn_gl_part *part, const sinew_pose *pose) {
    const sn_gl_functions *api = &pass->gl->api;
    const sinew_texture *textures[2] = {part->material->base_color_texture, part->material->emissive_texture};
    float rows[2][2][4] = {{{1, 0}, {0, 1}}, {{1, 0}, {0, 1}}};
    for (int i = 0; i < 2; i++) {
        sn_gl_bind(api, (sn_gl_unit)i, part->maps[i]);
        api->BindSampler((GLuint)i, sn_gl_sampler(pass->gl, textures[i]));
        if (!textures[i])
            continue;
        const float *transform = textures[i]->transform;
        if (sn_length(sn_vec3_load(transform)) + sn_length(sn_vec3_load(transform + 3)) > 0) {
            memcpy(rows[i][0], transform, 3 * sizeof(float));
            memcpy(rows[i][1], transform + 3, 3 * sizeof(float));
        }
        if (part->varies)
            move_texture(rows[i], textures[i]->rotation, sinew_pose_property(pose, part->offset_properties[i]),
                         sinew_pose_property(pose, part->scale_properties[i]));
        rows[i][0][3] = (float)textures[i]->texcoord;
    }
    api->Uniform4fv(pass->in_use->uniforms[SN_UNIFORM_UV], 4, rows[0][0]);
}

/* The opaque fragments of a blended material count as solid, so that it hides its own far side in any order. */
static void set_alpha(const sn_gl_pass *pass, const sinew_material *material, sn_gl_phase phase) {
    const float opaque = 0.998F;
    float alpha[3] = {-FLT_MAX, FLT_MAX, 0};
    if (material->alpha == SINEW_ALPHA_MASK)
        alpha[0] = material->alpha_cutoff;
    else if (phase == SN_PHASE_TRANSLUCENT)
        memcpy(alpha, (const float[]){0, opaque, 1}, sizeof alpha);
    else if (material->alpha == SINEW_ALPHA_BLEND)
        alpha[0] = phase == SN_PHASE_SHADOW ? 0.5F : opaque;
    pass->gl->api.Uniform3fv(pass->in_use->uniforms[SN_UNIFORM_ALPHA], 1, alpha);
}

static void set_material(const sn_gl_pass *pass, const sn_gl_draw *draw, sn_gl_phase phase) {
    enum {
        UNLIT,
        FLAT,
        SMOOTH
    };
    const sn_gl_functions *api = &pass->gl->api;
    const GLint *uniforms = pass->in_use->uniforms;
    const sinew_material *material = draw->part->material;
    const sinew_mesh_desc *mesh = draw->part->mesh->data;
    const bool has_faces = mesh->topology <= SINEW_TOPOLOGY_TRIANGLE_FAN;
    set_maps(pass, draw->part, draw->first.pose);
    set_alpha(pass, material, phase);
    api->Uniform1i(uniforms[SN_UNIFORM_SHADING],
                   material->unlit ? UNLIT : (mesh->normals ? SMOOTH : (has_faces ? FLAT : UNLIT)));
    set_emissive(pass, draw->part, draw->first.pose);
    api->Uniform4fv(uniforms[SN_UNIFORM_BASE_COLOR], 1, draw->first.record + 4);
    sn_gl_switch(api, GL_CULL_FACE, !material->double_sided && phase != SN_PHASE_SHADOW);
    api->FrontFace(draw->first.mirrored ? GL_CW : GL_CCW);
}

static void set_constants(sn_gl_pass *pass, const sn_gl_draw *draw) {
    sn_gl_values *values = &pass->values;
    memcpy(values->world, draw->first.world, sizeof values->world);
    /* Defold's materials work on encoded colours. */
    const float *color = draw->first.record + 4;
    for (int i = 0; i < 3; i++)
        values->tint[i] = color[i] < 0.0031308F ? 12.92F * color[i] : 1.055F * powf(color[i], 1 / 2.4F) - 0.055F;
    values->tint[3] = draw->part->material->alpha == SINEW_ALPHA_OPAQUE ? 1 : color[3];
    values->weights = draw->first.weights;
    values->weight_count = draw->part->mesh->unbanded_targets;
    sn_gl_set_constants(&pass->gl->api, &pass->in_use->constants, values);
}

/* The buffer holds each of the eight columns for all the instances in turn. */
static void feed_matrix_attributes(const sn_gl_pass *pass, const sn_gl_draw *draw) {
    const sn_gl_functions *api = &pass->gl->api;
    const sn_gl_frame *frame = &pass->gl->frame;
    const size_t count = (size_t)draw->count;
    float *inputs = frame->inputs.items;
    sn_gl_values values = pass->values;
    for (size_t i = 0; i < count; i++) {
        float columns[32];
        memcpy(values.world, (const float *)frame->worlds.items + 12 * ((size_t)draw->first_world + i),
               sizeof values.world);
        sn_gl_make_matrix(columns, SN_CONSTANT_WORLD, &values);
        sn_gl_make_matrix(columns + 16, SN_CONSTANT_NORMAL, &values);
        for (size_t column = 0; column < 8; column++)
            memcpy(inputs + 4 * (column * count + i), columns + 4 * column, 4 * sizeof(float));
    }
    api->BindBuffer(GL_ARRAY_BUFFER, pass->gl->matrix_buffer);
    api->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * 32 * sizeof(float)), inputs, GL_STREAM_DRAW);
    for (GLuint i = SN_ATTRIBUTE_WORLD; i < SN_ATTRIBUTE_COUNT; i++) {
        sn_gl_point_attribute(api, i, 4, 4 * count * (i - SN_ATTRIBUTE_WORLD));
        api->VertexAttribDivisor(i, 1);
    }
}

static void submit(sn_gl_pass *pass, const sn_gl_draw *draw, sn_gl_phase phase) {
    static const GLenum modes[] = {[SINEW_TOPOLOGY_TRIANGLES] = GL_TRIANGLES,
                                   [SINEW_TOPOLOGY_TRIANGLE_STRIP] = GL_TRIANGLE_STRIP,
                                   [SINEW_TOPOLOGY_TRIANGLE_FAN] = GL_TRIANGLE_FAN,
                                   [SINEW_TOPOLOGY_POINTS] = GL_POINTS,
                                   [SINEW_TOPOLOGY_LINES] = GL_LINES,
                                   [SINEW_TOPOLOGY_LINE_STRIP] = GL_LINE_STRIP,
                                   [SINEW_TOPOLOGY_LINE_LOOP] = GL_LINE_LOOP};
    const sinew_gl *gl = pass->gl;
    const sn_gl_functions *api = &gl->api;
    const sn_gl_mesh *mesh = draw->part->mesh;
    const sn_gl_program *program = phase == SN_PHASE_SHADOW ? &draw->shader->shadow : &draw->shader->color;
    sn_gl_use(pass, program);
    set_material(pass, draw, phase);
    set_constants(pass, draw);
    sn_gl_bind(api, SN_UNIT_MORPH, mesh->targets ? mesh->targets : gl->no_targets);
    sn_gl_bind(api, SN_UNIT_INFLUENCES, mesh->influences ? mesh->influences : gl->white);
    api->Uniform3i(program->uniforms[SN_UNIFORM_PART], draw->first_record,
                   draw->part->palette < 0 ? 0 : mesh->influence_sets, mesh->data->vertex_count);
    api->BindVertexArray(mesh->vertex_array);
    if (program->matrix_attributes)
        feed_matrix_attributes(pass, draw);
    if (mesh->data->index_count)
        api->DrawElementsInstanced(modes[mesh->data->topology], mesh->data->index_count, GL_UNSIGNED_INT, NULL,
                                   draw->count);
    else
        api->DrawArraysInstanced(modes[mesh->data->topology], 0, mesh->data->vertex_count, draw->count);
    for (GLuint i = SN_ATTRIBUTE_WORLD; program->matrix_attributes && i < SN_ATTRIBUTE_COUNT; i++)
        api->DisableVertexAttribArray(i);
}

void sn_gl_draw_models(sn_gl_pass *pass, sn_gl_phase phase) {
    const sn_gl_frame *frame = &pass->gl->frame;
    for (int i = 0; phase != SN_PHASE_TRANSLUCENT && i < frame->solid.count; i++)
        submit(pass, (const sn_gl_draw *)frame->solid.items + i, phase);
    for (int i = 0; i < frame->translucent.count; i++) {
        const sn_gl_draw *draw = (const sn_gl_draw *)frame->translucent.items + i;
        /* A custom fragment stage cannot be asked for its opaque fragments alone. */
        if (phase != SN_PHASE_SOLID || !draw->shader->custom_fragment)
            submit(pass, draw, phase);
    }
}
