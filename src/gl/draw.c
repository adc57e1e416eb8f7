/* The order of a picture: shadow map, background, solid surfaces, floor, translucent surfaces, lines. */
#include "base/error.h"
#include "gl/pass.h"
#include "gl/scene.h"

static void clear(const sn_gl_functions *api, const sinew_gl_scene *scene, const GLint viewport[4]) {
    float color[4] = {[3] = scene->background[3]};
    for (int i = 0; i < 3; i++) {
        const float encoded = scene->background[i];
        const float linear = encoded < 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
        color[i] = (scene->linear_output ? linear : encoded) * color[3];
    }
    api->Enable(GL_SCISSOR_TEST);
    api->Scissor(viewport[0], viewport[1], viewport[2], viewport[3]);
    api->ClearBufferfv(GL_COLOR, 0, color);
    api->ClearBufferfv(GL_DEPTH, 0, (const float[]){1});
    api->Disable(GL_SCISSOR_TEST);
}

static void draw_quads(const sn_gl_pass *pass, int count) {
    const sn_gl_functions *api = &pass->gl->api;
    sn_gl_set_constants(api, &pass->in_use->constants, &pass->values);
    api->BindVertexArray(pass->gl->no_vertices);
    api->FrontFace(GL_CCW);
    api->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
}

/* The largest of 1, 2 or 5 times a power of ten that is no more than `length`. */
static double round_length(double length) {
    const double power = pow(10, floor(log10(length)));
    return power * (length >= 5 * power ? 5 : length >= 2 * power ? 2 : 1);
}

static void draw_floor(sn_gl_pass *pass) {
    const sn_gl_functions *api = &pass->gl->api;
    const sinew_gl_scene *scene = pass->scene;
    const sn_vec3 size = sn_gl_box_size(&scene->bounds);
    const double diagonal = sn_length(size);
    sn_vec3 centre = sn_gl_box_centre(&scene->bounds);
    /* A hair lower, for a model whose own base lies flat on it. */
    centre.y = scene->bounds.min[1] - diagonal / 2000;
    /* It reaches as far as the shadow does, unless the sun is very low. */
    const double shadow = size.y * hypotf(scene->light[0], scene->light[2]) / fmax(scene->light[1], 0.2);
    float square[4] = {[3] = (float)fmax(1.1 * diagonal, hypot(size.x, size.z) / 2 + shadow)};
    sn_vec3_store(square, centre);
    const double brightness = sn_dot(sn_vec3_load(scene->background), (sn_vec3){0.3, 0.6, 0.1});

    sn_gl_use(pass, &pass->gl->floor);
    api->Uniform4fv(pass->in_use->uniforms[SN_UNIFORM_FLOOR], 1, square);
    api->Uniform2f(pass->in_use->uniforms[SN_UNIFORM_GRID], (float)round_length(fmax(size.y / 2.5, diagonal / 12)),
                   scene->clear && scene->background[3] < 0.5F ? 1 : (float)brightness);
    api->Enable(GL_CULL_FACE);
    draw_quads(pass, 1);
}

static void draw_lines(sn_gl_pass *pass, const GLint viewport[4]) {
    const sn_gl_functions *api = &pass->gl->api;
    sn_gl_use(pass, &pass->gl->lines);
    api->Uniform3i(pass->in_use->uniforms[SN_UNIFORM_PART], pass->gl->frame.first_line, 0, 0);
    api->Uniform2f(pass->in_use->uniforms[SN_UNIFORM_VIEWPORT], (float)viewport[2], (float)viewport[3]);
    api->Disable(GL_CULL_FACE);
    api->Disable(GL_DEPTH_TEST);
    draw_quads(pass, pass->gl->frame.line_count);
}

void sn_gl_draw_frame(sinew_gl *gl, const sinew_gl_scene *scene, GLuint framebuffer, const GLint viewport[4]) {
    const sn_gl_functions *api = &gl->api;
    sn_gl_pass pass = sn_gl_pass_make(gl, scene);
    sn_gl_upload_frame(gl);
    api->Enable(GL_DEPTH_TEST);
    if (scene->floor)
        sn_gl_draw_shadow(&pass);
    api->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    api->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    sn_gl_bind(api, SN_UNIT_SHADOW, scene->floor ? gl->shadow_map : gl->no_shadow);
    if (!api->es)
        sn_gl_switch(api, SN_GL_FRAMEBUFFER_SRGB, scene->linear_output);
    if (scene->clear)
        clear(api, scene, viewport);
    sn_gl_draw_models(&pass, SN_PHASE_SOLID);
    api->Enable(GL_BLEND);
    api->DepthMask(GL_FALSE);
    if (scene->floor)
        draw_floor(&pass);
    sn_gl_draw_models(&pass, SN_PHASE_TRANSLUCENT);
    if (gl->frame.line_count)
        draw_lines(&pass, viewport);
}

sinew_status sinew_gl_draw(sinew_gl *gl, const sinew_gl_scene *scene, sinew_error *error) {
    if (!gl)
        return sn_fail_null(error, "gl");
    sinew_gl_scene read;
    SN_TRY(sn_gl_read_scene(&read, scene, error));
    SN_TRY(sn_gl_build_frame(gl, &read, error));
    sn_gl_state host;
    sn_gl_enter(&gl->api, &host);
    sn_gl_draw_frame(gl, &read, (GLuint)host.draw_framebuffer, host.viewport);
    sn_gl_leave(&gl->api, &host);
    return SINEW_OK;
}
