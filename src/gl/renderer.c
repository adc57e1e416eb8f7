#include "gl/renderer.h"

#include "base/error.h"
#include "gl/glsl.h"

GLuint sn_gl_texture_create(const sinew_gl *gl, sn_gl_unit unit) {
    const GLenum target = unit == SN_UNIT_MORPH ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    GLuint texture = 0;
    gl->api.GenTextures(1, &texture);
    sn_gl_bind(&gl->api, unit, texture);
    gl->api.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->api.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->api.TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->api.TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

GLuint sn_gl_shadow_texture_create(const sinew_gl *gl, int size) {
    const GLuint texture = sn_gl_texture_create(gl, SN_UNIT_SHADOW);
    gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, size, size, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                       NULL);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return texture;
}

GLuint sn_gl_sampler(const sinew_gl *gl, const sinew_texture *texture) {
    return texture ? gl->samplers[texture->wrap_u + 3 * texture->wrap_v + 9 * texture->nearest] : 0;
}

static void create_samplers(sinew_gl *gl) {
    static const GLint wraps[] = {[SINEW_WRAP_REPEAT] = GL_REPEAT,
                                  [SINEW_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [SINEW_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl->api.GenSamplers(SN_GL_SAMPLER_COUNT, gl->samplers);
    for (int i = 0; i < SN_GL_SAMPLER_COUNT; i++) {
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_WRAP_S, wraps[i % 3]);
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_WRAP_T, wraps[i / 3 % 3]);
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_MAG_FILTER, i / 9 ? GL_NEAREST : GL_LINEAR);
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
}

static sinew_status create_objects(sinew_gl *gl, sinew_error *error) {
    const sn_gl_functions *api = &gl->api;
    api->GenVertexArrays(1, &gl->no_vertices);
    api->GenBuffers(1, &gl->matrix_buffer);
    api->GenFramebuffers(1, &gl->shadow_framebuffer);
    create_samplers(gl);
    gl->white = sn_gl_texture_create(gl, SN_UNIT_BASE_COLOR);
    api->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, "\xff\xff\xff\xff");
    gl->no_targets = sn_gl_texture_create(gl, SN_UNIT_MORPH);
    api->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA32F, 1, 1, 1, 0, GL_RGBA, GL_FLOAT, (const float[4]){0});
    gl->frame_texture = sn_gl_texture_create(gl, SN_UNIT_FRAME);
    gl->no_shadow = sn_gl_shadow_texture_create(gl, 1);

    SN_TRY(sn_gl_program_create(gl, &(sn_gl_source){"floor.vert", {sn_glsl_floor_vert}, NULL},
                                &(sn_gl_source){"floor.frag", {sn_glsl_lighting_glsl, sn_glsl_floor_frag}, NULL},
                                "floor", NULL, &gl->arena, &gl->floor, error));
    SN_TRY(sn_gl_program_create(gl, &(sn_gl_source){"line.vert", {sn_glsl_functions_glsl, sn_glsl_line_vert}, NULL},
                                &(sn_gl_source){"line.frag", {sn_glsl_lighting_glsl, sn_glsl_line_frag}, NULL}, "lines",
                                NULL, &gl->arena, &gl->lines, error));
    SN_TRY(sinew_gl_shader_create(gl, NULL, &gl->stock, error));
    return sn_gl_check(api, "creating the renderer", error);
}

static sinew_status check_desc(const sinew_gl_desc *desc, sinew_error *error) {
    SN_TRY(sn_check_allocator(&desc->allocator, error));
    SN_TRY(sn_check_not_negative("max_texture_size", desc->max_texture_size, error));
    SN_TRY(sn_check_not_negative("max_image_size", desc->max_image_size, error));
    if (desc->max_texture_layers != 0 && desc->max_texture_layers < 3)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "max_texture_layers is %d, and a morph target takes 3",
                       desc->max_texture_layers);
    return SINEW_OK;
}

static int lowered_limit(const sn_gl_functions *api, GLenum name, int wanted) {
    GLint limit = 0;
    api->GetIntegerv(name, &limit);
    return wanted ? SN_MIN(wanted, limit) : limit;
}

sinew_status sinew_gl_create(const sinew_gl_desc *desc, sinew_gl **gl, sinew_error *error) {
    if (!gl)
        return sn_fail_null(error, "gl");
    sinew_gl_desc read;
    SN_TRY(SN_READ_OPTIONS(&read, desc, error));
    SN_TRY(check_desc(&read, error));
    sn_gl_functions api = {0};
    SN_TRY(sn_gl_load(&api, read.load, error));
    read.max_texture_size = lowered_limit(&api, GL_MAX_TEXTURE_SIZE, read.max_texture_size);
    read.max_texture_layers = lowered_limit(&api, GL_MAX_ARRAY_TEXTURE_LAYERS, read.max_texture_layers);
    read.max_image_size = read.max_image_size ? read.max_image_size : 8192;
    read.max_model_bytes = read.max_model_bytes ? read.max_model_bytes : (size_t)1 << 31;
    if (read.max_texture_size < 1 || read.max_texture_layers < 3)
        return sn_fail(error, SINEW_ERROR_GRAPHICS, "the context reports no room for textures: has it been lost?");

    sn_arena arena = sn_arena_make(&read.allocator);
    sinew_gl *created = SN_TAKE(&arena, sinew_gl, 1);
    if (!created)
        return sn_fail_memory(error);
    *created = (sinew_gl){.arena = arena, .api = api, .desc = read};
    sn_gl_state host;
    sn_gl_forget_errors(&api);
    sn_gl_enter(&api, &host);
    const sinew_status status = create_objects(created, error);
    sn_gl_leave(&api, &host);
    if (status == SINEW_OK)
        *gl = created;
    else
        sinew_gl_destroy(created);
    return status;
}

void sinew_gl_destroy(sinew_gl *gl) {
    if (!gl)
        return;
    const GLuint textures[] = {gl->white, gl->no_targets, gl->frame_texture, gl->shadow_map, gl->no_shadow};
    gl->api.DeleteTextures(SN_COUNT_OF(textures), textures);
    gl->api.DeleteSamplers(SN_GL_SAMPLER_COUNT, gl->samplers);
    gl->api.DeleteVertexArrays(1, &gl->no_vertices);
    gl->api.DeleteBuffers(1, &gl->matrix_buffer);
    gl->api.DeleteFramebuffers(1, &gl->shadow_framebuffer);
    sinew_gl_shader_destroy(gl->stock);
    sn_gl_program_free(gl, &gl->floor);
    sn_gl_program_free(gl, &gl->lines);
    sn_gl_canvas_free(gl);
    sn_gl_frame_free(gl);
    sn_arena_free(&gl->arena);
}
