#include "gl/state.h"

#include "base/compiler.h"
#include "gl/webgl.h"

typedef enum scope {
    EVERYWHERE,
    DESKTOP,
    COMPATIBILITY,
    WEB
} scope;

/* A piece of state and its neutral value. Those outside OpenGL ES have no names in its header. */
typedef struct setting {
    GLenum name;
    GLint neutral;
    scope where;
} setting;

static const setting switches[] = {
    {GL_BLEND, 0, EVERYWHERE},
    {GL_CULL_FACE, 0, EVERYWHERE},
    {GL_DEPTH_TEST, 0, EVERYWHERE},
    {GL_DITHER, 0, EVERYWHERE},
    {GL_POLYGON_OFFSET_FILL, 0, EVERYWHERE},
    {GL_RASTERIZER_DISCARD, 0, EVERYWHERE},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, 0, EVERYWHERE},
    {GL_SAMPLE_COVERAGE, 0, EVERYWHERE},
    {GL_SCISSOR_TEST, 0, EVERYWHERE},
    {GL_STENCIL_TEST, 0, EVERYWHERE},
    {SN_GL_FRAMEBUFFER_SRGB, 0, DESKTOP},
    {0x0B20, 0, DESKTOP}, /* LINE_SMOOTH */
    {0x0B41, 0, DESKTOP}, /* POLYGON_SMOOTH */
    {0x0BF2, 0, DESKTOP}, /* COLOR_LOGIC_OP */
    {0x809D, 1, DESKTOP}, /* MULTISAMPLE */
    {0x809F, 0, DESKTOP}, /* SAMPLE_ALPHA_TO_ONE */
    {0x8642, 1, DESKTOP}, /* PROGRAM_POINT_SIZE */
    {0x864F, 0, DESKTOP}, /* DEPTH_CLAMP */
    {0x8E51, 0, DESKTOP}, /* SAMPLE_MASK */
    {0x8F9D, 0, DESKTOP}, /* PRIMITIVE_RESTART */
    {0x3000, 0, DESKTOP}, /* CLIP_DISTANCE0 to 7 */
    {0x3001, 0, DESKTOP},
    {0x3002, 0, DESKTOP},
    {0x3003, 0, DESKTOP},
    {0x3004, 0, DESKTOP},
    {0x3005, 0, DESKTOP},
    {0x3006, 0, DESKTOP},
    {0x3007, 0, DESKTOP},
    /* Shaders replace lighting, fog and texturing, but not these parts of the fixed pipeline. */
    {0x0B10, 0, COMPATIBILITY}, /* POINT_SMOOTH */
    {0x0B24, 0, COMPATIBILITY}, /* LINE_STIPPLE */
    {0x0B42, 0, COMPATIBILITY}, /* POLYGON_STIPPLE */
    {0x0BC0, 0, COMPATIBILITY}, /* ALPHA_TEST */
    {0x8861, 1, COMPATIBILITY}, /* POINT_SPRITE, which the core profile always has */
};

static const setting pixel_store[] = {
    {GL_PACK_ALIGNMENT, 4, EVERYWHERE},
    {GL_PACK_ROW_LENGTH, 0, EVERYWHERE},
    {GL_PACK_SKIP_PIXELS, 0, EVERYWHERE},
    {GL_PACK_SKIP_ROWS, 0, EVERYWHERE},
    {GL_UNPACK_ALIGNMENT, 4, EVERYWHERE},
    {GL_UNPACK_IMAGE_HEIGHT, 0, EVERYWHERE},
    {GL_UNPACK_ROW_LENGTH, 0, EVERYWHERE},
    {GL_UNPACK_SKIP_IMAGES, 0, EVERYWHERE},
    {GL_UNPACK_SKIP_PIXELS, 0, EVERYWHERE},
    {GL_UNPACK_SKIP_ROWS, 0, EVERYWHERE},
    {0x0CF0, 0, DESKTOP}, /* UNPACK_SWAP_BYTES */
    {0x9240, 0, WEB},     /* UNPACK_FLIP_Y_WEBGL */
    {0x9241, 0, WEB},     /* UNPACK_PREMULTIPLY_ALPHA_WEBGL */
};

/* These would change the textures that we upload, palettes included, and the pixels that we read. */
static const setting pixel_transfer[] = {
    {0x0D10, 0, COMPATIBILITY}, /* MAP_COLOR */
    {0x0D14, 1, COMPATIBILITY}, /* RED_SCALE */
    {0x0D15, 0, COMPATIBILITY}, /* RED_BIAS */
    {0x0D18, 1, COMPATIBILITY}, /* GREEN_SCALE */
    {0x0D19, 0, COMPATIBILITY}, /* GREEN_BIAS */
    {0x0D1A, 1, COMPATIBILITY}, /* BLUE_SCALE */
    {0x0D1B, 0, COMPATIBILITY}, /* BLUE_BIAS */
    {0x0D1C, 1, COMPATIBILITY}, /* ALPHA_SCALE */
    {0x0D1D, 0, COMPATIBILITY}, /* ALPHA_BIAS */
};

static const struct {
    GLenum target, binding;
} buffers[] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
};

enum {
    POLYGON_MODE = 0x0B40,
    FILL = 0x1B02,
    TEXTURE_FILTER_CONTROL = 0x8500,
    TEXTURE_LOD_BIAS = 0x8501
};

static bool exists(const sn_gl_functions *api, const setting *item) {
#ifdef __EMSCRIPTEN__
    if (item->where == WEB)
        return true;
#endif
    return item->where == EVERYWHERE || (item->where == DESKTOP && !api->es) ||
           (item->where == COMPATIBILITY && api->compatibility);
}

void sn_gl_switch(const sn_gl_functions *api, GLenum capability, bool on) {
    (on ? api->Enable : api->Disable)(capability);
}

void sn_gl_bind(const sn_gl_functions *api, sn_gl_unit unit, GLuint texture) {
    api->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    api->BindTexture(unit == SN_UNIT_MORPH ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, texture);
}

static void save_bindings(const sn_gl_functions *api, sn_gl_state *host) {
    api->GetIntegerv(GL_CURRENT_PROGRAM, &host->program);
    api->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &host->vertex_array);
    api->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &host->draw_framebuffer);
    api->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &host->read_framebuffer);
    api->GetIntegerv(GL_RENDERBUFFER_BINDING, &host->renderbuffer);
    api->GetIntegerv(GL_ACTIVE_TEXTURE, &host->active_texture);
    for (int i = 0; i < SN_COUNT_OF(buffers); i++) {
        api->GetIntegerv(buffers[i].binding, &host->buffers[i]);
        api->BindBuffer(buffers[i].target, 0);
    }
    for (GLuint i = 0; i < SN_GL_MAX_BLOCKS; i++) {
        api->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, i, &host->blocks[i].buffer);
        api->GetIntegeri_v(GL_UNIFORM_BUFFER_START, i, &host->blocks[i].start);
        api->GetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, i, &host->blocks[i].size);
    }
    for (GLuint i = SN_UNIT_COUNT; i-- > 0;) {
        api->ActiveTexture(GL_TEXTURE0 + i);
        api->GetIntegerv(GL_TEXTURE_BINDING_2D, &host->units[i].texture);
        api->GetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &host->units[i].array);
        api->GetIntegerv(GL_SAMPLER_BINDING, &host->units[i].sampler);
        api->BindSampler(i, 0);
    }
}

static void restore_bindings(const sn_gl_functions *api, const sn_gl_state *host) {
    for (GLuint i = 0; i < SN_UNIT_COUNT; i++) {
        api->ActiveTexture(GL_TEXTURE0 + i);
        api->BindTexture(GL_TEXTURE_2D, (GLuint)host->units[i].texture);
        api->BindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)host->units[i].array);
        api->BindSampler(i, (GLuint)host->units[i].sampler);
    }
    /* These also set the general uniform buffer binding, so they come before it. */
    for (GLuint i = 0; i < SN_GL_MAX_BLOCKS; i++) {
        const GLuint buffer = (GLuint)host->blocks[i].buffer;
        if (buffer && host->blocks[i].size > 0)
            api->BindBufferRange(GL_UNIFORM_BUFFER, i, buffer, host->blocks[i].start, host->blocks[i].size);
        else
            api->BindBufferBase(GL_UNIFORM_BUFFER, i, buffer);
    }
    for (int i = 0; i < SN_COUNT_OF(buffers); i++)
        api->BindBuffer(buffers[i].target, (GLuint)host->buffers[i]);
    api->ActiveTexture((GLenum)host->active_texture);
    api->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)host->renderbuffer);
    api->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)host->draw_framebuffer);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)host->read_framebuffer);
    api->BindVertexArray((GLuint)host->vertex_array);
    /* A program that was deleted while in use went away when ours replaced it. */
    api->UseProgram(api->IsProgram((GLuint)host->program) ? (GLuint)host->program : 0);
}

static void save_raster(const sn_gl_functions *api, sn_gl_state *host) {
    static const GLenum factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA};
    for (int i = 0; i < SN_COUNT_OF(factors); i++)
        api->GetIntegerv(factors[i], &host->blend_factors[i]);
    api->GetIntegerv(GL_BLEND_EQUATION_RGB, &host->blend_equations[0]);
    api->GetIntegerv(GL_BLEND_EQUATION_ALPHA, &host->blend_equations[1]);
    api->GetIntegerv(GL_DEPTH_FUNC, &host->depth_function);
    api->GetIntegerv(GL_CULL_FACE_MODE, &host->cull_face);
    api->GetIntegerv(GL_FRONT_FACE, &host->front_face);
    api->GetFloatv(GL_DEPTH_RANGE, host->depth_range);
    api->GetFloatv(GL_LINE_WIDTH, &host->line_width);
    api->GetBooleanv(GL_COLOR_WRITEMASK, host->color_mask);
    api->GetBooleanv(GL_DEPTH_WRITEMASK, &host->depth_mask);
    if (!api->es)
        api->GetIntegerv(POLYGON_MODE, host->polygon_mode);
}

static void set_raster(const sn_gl_functions *api, const sn_gl_state *state) {
    const GLint *factors = state->blend_factors;
    api->BlendFuncSeparate((GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2], (GLenum)factors[3]);
    api->BlendEquationSeparate((GLenum)state->blend_equations[0], (GLenum)state->blend_equations[1]);
    api->DepthFunc((GLenum)state->depth_function);
    api->CullFace((GLenum)state->cull_face);
    api->FrontFace((GLenum)state->front_face);
    api->LineWidth(state->line_width);
    api->ColorMask(state->color_mask[0], state->color_mask[1], state->color_mask[2], state->color_mask[3]);
    api->DepthMask(state->depth_mask);
    if (api->es) {
        api->DepthRangef(state->depth_range[0], state->depth_range[1]);
        return;
    }
    api->DepthRange(state->depth_range[0], state->depth_range[1]);
    api->PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    /* Only a compatibility context has a second mode. */
    if (state->polygon_mode[1] && state->polygon_mode[1] != state->polygon_mode[0])
        api->PolygonMode(GL_BACK, (GLenum)state->polygon_mode[1]);
}

static void enter_compatibility(const sn_gl_functions *api, sn_gl_state *host) {
    for (int i = 0; i < SN_COUNT_OF(pixel_transfer); i++) {
        api->GetFloatv(pixel_transfer[i].name, &host->pixel_transfer[i]);
        api->PixelTransferf(pixel_transfer[i].name, (GLfloat)pixel_transfer[i].neutral);
    }
    for (GLuint i = SN_UNIT_COUNT; i-- > 0;) {
        api->ActiveTexture(GL_TEXTURE0 + i);
        api->GetTexEnvfv(TEXTURE_FILTER_CONTROL, TEXTURE_LOD_BIAS, &host->lod_biases[i]);
        api->TexEnvf(TEXTURE_FILTER_CONTROL, TEXTURE_LOD_BIAS, 0);
    }
}

static void leave_compatibility(const sn_gl_functions *api, const sn_gl_state *host) {
    for (int i = 0; i < SN_COUNT_OF(pixel_transfer); i++)
        api->PixelTransferf(pixel_transfer[i].name, host->pixel_transfer[i]);
    for (GLuint i = 0; i < SN_UNIT_COUNT; i++) {
        api->ActiveTexture(GL_TEXTURE0 + i);
        api->TexEnvf(TEXTURE_FILTER_CONTROL, TEXTURE_LOD_BIAS, host->lod_biases[i]);
    }
}

void sn_gl_enter(const sn_gl_functions *api, sn_gl_state *host) {
    static const sn_gl_state neutral = {
        .blend_factors = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
        .depth_function = GL_LEQUAL,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .polygon_mode = {FILL},
        .depth_range = {0, 1},
        .line_width = 1,
        .color_mask = {1, 1, 1, 1},
        .depth_mask = 1,
    };
    *host = (sn_gl_state){.lent_names = sn_gl_lend_names(SN_UNIT_COUNT, SN_GL_MAX_BLOCKS)};
    api->GetIntegerv(GL_VIEWPORT, host->viewport);
    api->GetIntegerv(GL_SCISSOR_BOX, host->scissor);
    save_bindings(api, host);
    save_raster(api, host);
    set_raster(api, &neutral);
    if (api->compatibility)
        enter_compatibility(api, host);
    for (int i = 0; i < SN_COUNT_OF(switches); i++) {
        if (exists(api, &switches[i])) {
            host->switches |= (uint64_t)(api->IsEnabled(switches[i].name) != 0) << i;
            sn_gl_switch(api, switches[i].name, switches[i].neutral);
        }
    }
    for (int i = 0; i < SN_COUNT_OF(pixel_store); i++) {
        if (exists(api, &pixel_store[i])) {
            api->GetIntegerv(pixel_store[i].name, &host->pixel_store[i]);
            api->PixelStorei(pixel_store[i].name, pixel_store[i].neutral);
        }
    }
}

void sn_gl_leave(const sn_gl_functions *api, const sn_gl_state *host) {
    for (int i = 0; i < SN_COUNT_OF(pixel_store); i++)
        if (exists(api, &pixel_store[i]))
            api->PixelStorei(pixel_store[i].name, host->pixel_store[i]);
    for (int i = 0; i < SN_COUNT_OF(switches); i++)
        if (exists(api, &switches[i]))
            sn_gl_switch(api, switches[i].name, host->switches >> i & 1);
    if (api->compatibility)
        leave_compatibility(api, host);
    set_raster(api, host);
    restore_bindings(api, host);
    sn_gl_take_names_back(host->lent_names);
    api->Scissor(host->scissor[0], host->scissor[1], host->scissor[2], host->scissor[3]);
    api->Viewport(host->viewport[0], host->viewport[1], host->viewport[2], host->viewport[3]);
}
