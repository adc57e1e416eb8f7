/* The sun's shadow map, drawn by the same vertex stages as the picture, so that it follows the deformed meshes. */
#include "gl/pass.h"

static void bind_map(sinew_gl *gl) {
    const sn_gl_functions *api = &gl->api;
    const int size = SN_MIN(gl->frame.instance_count > 4 ? 2048 : 1024, gl->desc.max_texture_size);
    api->BindFramebuffer(GL_FRAMEBUFFER, gl->shadow_framebuffer);
    if (size != gl->shadow_size) {
        api->DeleteTextures(1, &gl->shadow_map);
        gl->shadow_map = sn_gl_shadow_texture_create(gl, size);
        gl->shadow_size = size;
        api->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, gl->shadow_map, 0);
        api->DrawBuffers(1, (const GLenum[]){GL_NONE});
        api->ReadBuffer(GL_NONE);
    }
    sn_gl_bind(api, SN_UNIT_SHADOW, gl->no_shadow);
    api->Viewport(0, 0, size, size);
}

/* Looks along the light at the scene's bounds. Returns the side of the square that the map covers. */
static double aim(const sinew_gl_scene *scene, float *view, float *projection) {
    const sn_vec3 back = sn_vec3_load(scene->light);
    sn_gl_heading(view, sn_perpendicular(back), back);
    sinew_box seen = sn_gl_box_empty();
    sn_gl_box_add_box(&seen, &scene->bounds, view);
    const sn_vec3 size = sn_gl_box_size(&seen);
    const sn_vec3 centre = sn_gl_box_centre(&seen);
    /* The margins are for the blur, and for poses that reach outside the bounds. */
    const double side = 1.15 * fmax(fmax(size.x, size.y), size.z / 100);
    const double depth = 2 * sn_length(size);
    sn_affine_from_transform(projection,
                             &(sinew_transform){{(float)(-2 * centre.x / side), (float)(-2 * centre.y / side),
                                                 (float)(2 * centre.z / depth)},
                                                {0, 0, 0, 1},
                                                {(float)(2 / side), (float)(2 / side), (float)(-2 / depth)}});
    return side;
}

void sn_gl_draw_shadow(sn_gl_pass *pass) {
    sinew_gl *gl = pass->gl;
    sn_gl_pass sun = sn_gl_pass_make(gl, pass->scene);
    float projection[12];
    const double side = aim(pass->scene, sun.values.view, projection);
    sn_affine_store(sun.values.projection, projection, SINEW_LAYOUT_COLUMNS_4X4);
    bind_map(gl);
    gl->api.ClearBufferfv(GL_DEPTH, 0, (const float[]){1});
    sn_gl_draw_models(&sun, SN_PHASE_SHADOW);

    static const float clip_to_map[12] = {0.5F, 0, 0, 0.5F, 0, 0.5F, 0, 0.5F, 0, 0, 0.5F, 0.5F};
    float to_map[12];
    sn_affine_invert(to_map, pass->values.view);
    sn_affine_multiply(to_map, sun.values.view, to_map);
    sn_affine_multiply(to_map, projection, to_map);
    sn_affine_multiply(to_map, clip_to_map, to_map);
    sn_affine_store(pass->to_shadow, to_map, SINEW_LAYOUT_COLUMNS_4X4);
    pass->shadow_texel[0] = 1 / (float)gl->shadow_size;
    pass->shadow_texel[1] = (float)(side / gl->shadow_size);
}
