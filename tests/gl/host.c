/* Living in a host's context: its state, its allocator, its mistakes and its camera. */
#include "gl/fixture.h"

#include "base/compiler.h"

static const GLenum switches[] = {GL_BLEND,           GL_CULL_FACE,           GL_DEPTH_TEST,
                                  GL_SCISSOR_TEST,    GL_STENCIL_TEST,        GL_RASTERIZER_DISCARD,
                                  GL_SAMPLE_COVERAGE, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE};
static const GLenum stores[] = {
    GL_PACK_ROW_LENGTH,    GL_PACK_SKIP_ROWS,     GL_PACK_SKIP_PIXELS,    GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT, GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT};

enum {
    UNITS = 8,
    FILTER_CONTROL = 0x8500,
    LOD_BIAS = 0x8501,
    LAST_NAME = 0x9300
};

/* Every piece of state that the context can be asked for, found by trying every name. */
typedef struct all_state {
    GLfloat plain[LAST_NAME][4];
    GLint units[UNITS][4], blocks[UNITS][3], attribute_enabled;
} all_state;

static bool has_fixed_pipeline(void) {
    return strstr((const char *)GL(GetString)(GL_VERSION), "Compatibility") != NULL;
}

static void read_state(all_state *state) {
    const GLenum timestamp = 0x8E28;
    __typeof__(glGetFloatv) *get = GL(GetFloatv);
    assert_int_equal(GL(GetError)(), GL_NO_ERROR);
    for (GLenum name = 0; name < LAST_NAME; name++) {
        GLfloat values[256] = {0};
        if (name != timestamp && (name < 0x9047 || name > 0x904B) && (name < 0x87FB || name > 0x87FD)) /* memory use */
            get(name, values);
        memcpy(state->plain[name], values, sizeof state->plain[name]);
    }
    GL(GetError)();
    for (GLuint i = 0; i < UNITS; i++) {
        GL(ActiveTexture)(GL_TEXTURE0 + i);
        GL(GetIntegerv)(GL_TEXTURE_BINDING_2D, &state->units[i][0]);
        GL(GetIntegerv)(GL_TEXTURE_BINDING_2D_ARRAY, &state->units[i][1]);
        GL(GetIntegerv)(GL_SAMPLER_BINDING, &state->units[i][2]);
        if (has_fixed_pipeline())
            ((void (*)(GLenum, GLenum, GLint *))headless_load("glGetTexEnviv"))(FILTER_CONTROL, LOD_BIAS,
                                                                                &state->units[i][3]);
        GL(GetIntegeri_v)(GL_UNIFORM_BUFFER_BINDING, i, &state->blocks[i][0]);
        GL(GetIntegeri_v)(GL_UNIFORM_BUFFER_START, i, &state->blocks[i][1]);
        GL(GetIntegeri_v)(GL_UNIFORM_BUFFER_SIZE, i, &state->blocks[i][2]);
    }
    GL(ActiveTexture)((GLenum)state->plain[GL_ACTIVE_TEXTURE][0]);
    GL(GetVertexAttribiv)(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &state->attribute_enabled);
}

static void assert_state(const all_state *before) {
    static all_state after;
    read_state(&after);
    for (unsigned name = 0; name < LAST_NAME; name++)
        for (int i = 0; i < 4; i++)
            if (before->plain[name][i] != after.plain[name][i])
                fail_msg("state 0x%04x went from %g to %g", name, before->plain[name][i], after.plain[name][i]);
    assert_memory_equal(before->units, after.units, sizeof after.units);
    assert_memory_equal(before->blocks, after.blocks, sizeof after.blocks);
    assert_int_equal(before->attribute_enabled, after.attribute_enabled);
}

static void bind_odd_objects(void) {
    static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER,
                                     GL_PIXEL_UNPACK_BUFFER, GL_UNIFORM_BUFFER};
    GLuint names[2];
    GL(GenVertexArrays)(1, names);
    GL(BindVertexArray)(names[0]);
    for (GLuint i = 0; i < UNITS; i++) {
        GL(ActiveTexture)(GL_TEXTURE0 + i);
        GL(GenTextures)(2, names);
        GL(BindTexture)(GL_TEXTURE_2D, names[0]);
        GL(BindTexture)(GL_TEXTURE_2D_ARRAY, names[1]);
        GL(GenSamplers)(1, names);
        GL(BindSampler)(i, names[0]);
        GL(GenBuffers)(1, names);
        GL(BindBufferBase)(GL_UNIFORM_BUFFER, i, names[0]);
        GL(BufferData)(GL_UNIFORM_BUFFER, 1024, NULL, GL_STATIC_DRAW);
        if (i % 2 == 0)
            GL(BindBufferRange)(GL_UNIFORM_BUFFER, i, names[0], 256, 32);
    }
    for (int i = 0; i < SN_COUNT_OF(targets); i++) {
        GL(GenBuffers)(1, names);
        GL(BindBuffer)(targets[i], names[0]);
    }
}

static void set_pixel_transfer(float scale, float bias) {
    static const GLenum scales[] = {0x0D14, 0x0D18, 0x0D1A, 0x0D1C}; /* red to alpha, each before its bias */
    void (*transfer)(GLenum, GLfloat) = (void (*)(GLenum, GLfloat))headless_load("glPixelTransferf");
    transfer(0x0D10, bias); /* MAP_COLOR */
    for (int i = 0; i < SN_COUNT_OF(scales); i++) {
        transfer(scales[i], scale);
        transfer(scales[i] + 1, bias);
    }
}

static void leave_odd_fixed_pipeline(void) {
    /* Point smoothing, the two stipples, lighting, fog, the alpha test and texturing. */
    static const GLenum fixed[] = {0x0B10, 0x0B24, 0x0B42, 0x0B50, 0x0B60, 0x0BC0, GL_TEXTURE_2D};
    static const GLubyte nothing[128];
    for (GLuint i = 0; i < UNITS; i++) {
        GL(ActiveTexture)(GL_TEXTURE0 + i);
        ((void (*)(GLenum, GLenum, GLfloat))headless_load("glTexEnvf"))(FILTER_CONTROL, LOD_BIAS, 12);
    }
    ((void (*)(GLenum, GLfloat))headless_load("glAlphaFunc"))(GL_NEVER, 0);
    ((void (*)(GLint, GLushort))headless_load("glLineStipple"))(1, 0);
    ((void (*)(const GLubyte *))headless_load("glPolygonStipple"))(nothing);
    for (int i = 0; i < SN_COUNT_OF(fixed); i++)
        GL(Enable)(fixed[i]);
    set_pixel_transfer(0.5F, 0.25F);
}

static void leave_odd_state(void) {
    assert_int_equal(has_fixed_pipeline(), !seen.es && getenv("EXPECT_COMPATIBILITY"));
    if (has_fixed_pipeline())
        leave_odd_fixed_pipeline();
    bind_odd_objects();
    for (int i = 0; i < SN_COUNT_OF(switches); i++)
        GL(Enable)(switches[i]);
    for (int i = 0; i < SN_COUNT_OF(stores); i++)
        GL(PixelStorei)(stores[i], 8);
    GL(Scissor)(1, 2, 3, 4);
    GL(BlendFuncSeparate)(GL_ZERO, GL_DST_COLOR, GL_DST_ALPHA, GL_ONE);
    GL(BlendEquationSeparate)(GL_MIN, GL_FUNC_SUBTRACT);
    GL(ColorMask)(0, 1, 0, 0);
    GL(DepthMask)(0);
    GL(DepthFunc)(GL_GREATER);
    GL(CullFace)(GL_FRONT_AND_BACK);
    GL(FrontFace)(GL_CW);
    GL(StencilFunc)(GL_NEVER, 0, 0);
    GL(SampleCoverage)(0.25F, 0);
    GL(PolygonOffset)(100, 100);
    if (seen.es) {
        GL(DepthRangef)(0.75F, 0.25F);
        return;
    }
    ((void (*)(double, double))headless_load("glDepthRange"))(0.75, 0.25);
    ((void (*)(GLenum, GLenum))headless_load("glPolygonMode"))(GL_FRONT_AND_BACK, 0x1B01); /* LINE */
    ((void (*)(GLenum))headless_load("glLogicOp"))(0x150A);                                /* INVERT */
    GL(Enable)(0x0BF2);                                                                    /* COLOR_LOGIC_OP */
    GL(Enable)(0x8F9D);                                                                    /* PRIMITIVE_RESTART, at 0 */
    GL(Disable)(0x809D);                                                                   /* MULTISAMPLE */
    GL(PixelStorei)(0x0CF0, 1);                                                            /* UNPACK_SWAP_BYTES */
}

/* A host's own target, twice as wide as the viewport and filled with red. */
static void bind_host_target(void) {
    GLuint framebuffer, buffers[2];
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(GenRenderbuffers)(2, buffers);
    for (int i = 0; i < 2; i++) {
        GL(BindRenderbuffer)(GL_RENDERBUFFER, buffers[i]);
        GL(RenderbufferStorage)(GL_RENDERBUFFER, i ? GL_DEPTH24_STENCIL8 : GL_RGBA8, 2 * SIDE, SIDE);
        const GLenum attachment = i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0;
        GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffers[i]);
    }
    GL(ClearBufferfv)(GL_COLOR, 0, (const float[]){1, 0, 0, 1});
    GL(Viewport)(SIDE, 0, SIDE, SIDE);
}

static picture read_host_target(int left) {
    picture image;
    GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
    for (int i = 0; i < 3; i++)
        GL(PixelStorei)(stores[i], 0);
    if (has_fixed_pipeline())
        set_pixel_transfer(1, 0);
    GL(ReadPixels)(left, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes);
    return image;
}

static const uint8_t *decode_two_by_two(void *user, const sinew_image *image, int *width, int *height) {
    (void)user;
    (void)image;
    *width = *height = 2;
    return (const uint8_t *)"\xff\x40\x40\xff\x40\xff\x40\xff\x40\x40\xff\x80\xff\xff\xff\xff";
}

/* A card that uses every kind of texture, draw and buffer. */
static card_desc busy_card(void) {
    static const float deltas[12] = {-0.3F, 0.1F};
    static const sinew_target_desc target = {.size = sizeof target, .positions = deltas};
    static const sinew_texture texture = {.size = sizeof texture};
    return (card_desc){.mesh = {.target_count = 1, .targets = &target},
                       .material = {.alpha = SINEW_ALPHA_BLEND, .base_color_texture = &texture},
                       .lit = true,
                       .skinned = true,
                       .renderer.decoder.decode = decode_two_by_two};
}

static const sinew_gl_shader_desc with_block = {
    .size = sizeof with_block,
    .fragment = "uniform values { vec4 tint; }; out vec4 color; void main() { color = tint * 0.5; }"};

static void draw_busily(const all_state *state, picture *captured, picture *drawn) {
    card one;
    open_card(&one, busy_card());
    const sinew_gl_instance aside = {&one.pose, {.translation = {0.6F, 0, -0.5F}}};
    sinew_gl_batch batches[2] = {one.batch, one.batch};
    assert_ok(sinew_gl_shader_create(one.gl, &with_block, &one.batch.shader, &error));
    assert_state(state);
    batches[0].skeleton = one.scene.floor = true;
    batches[1].shader = one.batch.shader;
    batches[1].instances = &aside;
    one.values[0] = 1;
    one.scene.batches = batches;
    one.scene.batch_count = 2;
    one.scene.camera = sinew_gl_orbit_camera(&(sinew_gl_orbit)SINEW_GL_ORBIT_DEFAULT, 1);
    *captured = capture(&one);
    assert_state(state);
    assert_ok(sinew_gl_draw(one.gl, &one.scene, &error));
    assert_state(state);
    close_card(&one);
    assert_state(state);
    *drawn = read_host_target(SIDE);
}

/* This leaves the odd state behind, so it runs last. */
TEST(any_state_is_left_as_it_was_and_changes_no_pixel) {
    static all_state state;
    static picture captured[2], drawn[2];
    for (int odd = 0; odd < 2; odd++) {
        GLuint vertex_array;
        GL(GenVertexArrays)(1, &vertex_array);
        GL(BindVertexArray)(vertex_array);
        bind_host_target();
        if (odd)
            leave_odd_state();
        read_state(&state);
        draw_busily(&state, &captured[odd], &drawn[odd]);
        const picture beside = read_host_target(0);
        assert_pixel(&beside, 0.9, 0, 255, 0, 0);
    }
    assert_in_range(count_covered(&drawn[0]), 500, SIDE * SIDE - 500);
    assert_memory_equal(captured[0].bytes, captured[1].bytes, PICTURE_BYTES);
    assert_memory_equal(drawn[0].bytes, drawn[1].bytes, PICTURE_BYTES);
}

static sinew_status use_everything(const card *source, counted_memory *memory) {
    sinew_gl_desc desc = watch(busy_card().renderer);
    desc.allocator = counted_allocator(memory);
    card copy = *source;
    copy.gl = NULL;
    copy.uploaded = NULL;
    copy.scene.batches = &copy.batch;
    sinew_model_retain(copy.model);
    sinew_status status = sinew_gl_create(&desc, &copy.gl, NULL);
    if (status == SINEW_OK)
        status = sinew_gl_model_create(copy.gl, copy.model, &copy.uploaded, NULL);
    if (status == SINEW_OK)
        status = sinew_gl_shader_create(copy.gl, &with_block, &copy.batch.shader, NULL);
    copy.batch.model = copy.uploaded;
    uint8_t pixel[4];
    if (status == SINEW_OK)
        status = sinew_gl_capture(copy.gl, &copy.scene, 1, 1, pixel, NULL);
    if (status == SINEW_OK) {
        const size_t requests = memory->requests;
        status = sinew_gl_capture(copy.gl, &copy.scene, 1, 1, pixel, NULL);
        assert_int_equal(memory->requests, requests);
    }
    close_card(&copy);
    return status;
}

TEST(every_allocation_may_fail_and_a_second_frame_needs_none) {
    card source;
    open_card(&source, busy_card());
    for (size_t fail_at = 1;; fail_at++) {
        counted_memory memory = {.fail_at = fail_at};
        const sinew_status status = use_everything(&source, &memory);
        assert_int_equal(memory.live_blocks, 0);
        if (memory.requests < fail_at) {
            assert_int_equal(status, SINEW_OK);
            break;
        }
        assert_true(status == SINEW_ERROR_MEMORY || (status == SINEW_OK && seen.warning_count == 1));
    }
    close_card(&source);
}

TEST(mistakes_are_named) {
    card one, other;
    uint8_t pixel[4];
    sinew_gl *gl = NULL;
    assert_fails(sinew_gl_create(NULL, &gl, &error), SINEW_ERROR_GRAPHICS, "`load`");
    open_card(&one, (card_desc){0});
    open_card(&other, (card_desc){0});
    assert_fails(sinew_gl_draw(other.gl, &one.scene, &error), SINEW_ERROR_ARGUMENT, "another renderer");
    assert_fails(sinew_gl_draw(one.gl, SINEW_WITH(sinew_gl_scene, .clear = true), &error), SINEW_ERROR_ARGUMENT,
                 "camera");
    assert_fails(sinew_gl_capture(one.gl, &one.scene, 1 << 20, 1, pixel, &error), SINEW_ERROR_LIMIT, "pixels a side");
    one.instance.placement.scale[1] = NAN;
    assert_fails(sinew_gl_draw(one.gl, &one.scene, &error), SINEW_ERROR_ARGUMENT, "instances[0]: scale[1] is NaN");
    one.instance = other.instance;
    assert_fails(sinew_gl_draw(one.gl, &one.scene, &error), SINEW_ERROR_ARGUMENT, "another rig");
    assert_int_equal(seen.draws, 0);
    close_card(&one);
    close_card(&other);
}

/* The farthest that a corner of the box gets from the middle of the picture, where 1 is its edge. */
static double reach_of(const sinew_gl_camera *camera, const sinew_box *box) {
    double reach = 0;
    for (int corner = 0; corner < 8; corner++) {
        double in_view[3];
        for (int row = 0; row < 3; row++) {
            in_view[row] = camera->view[12 + row];
            for (int k = 0; k < 3; k++)
                in_view[row] += camera->view[4 * k + row] * (corner >> k & 1 ? box->max : box->min)[k];
        }
        assert_true(fabs(camera->projection[10] * in_view[2] + camera->projection[14]) < -in_view[2]);
        reach = fmax(reach, fmax(fabs(in_view[0]) * camera->projection[0], fabs(in_view[1]) * camera->projection[5]) /
                                -in_view[2]);
    }
    return reach;
}

TEST(a_framed_box_just_fits_at_any_scale) {
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        const double scale = pow(10, random_between(&seed, -5, 6));
        const float aspect = (float)random_between(&seed, 0.3, 3);
        sinew_box box;
        for (int k = 0; k < 3; k++) {
            box.min[k] = (float)(scale * random_between(&seed, -3, 3));
            box.max[k] = box.min[k] + (float)(scale * random_between(&seed, 0.1, 2));
        }
        sinew_gl_orbit orbit = SINEW_GL_ORBIT_DEFAULT;
        orbit.yaw = (float)random_between(&seed, -4, 4);
        orbit.pitch = (float)random_between(&seed, -1.57, 1.57);
        sinew_gl_orbit_frame(&orbit, &box, aspect);
        const sinew_gl_camera camera = sinew_gl_orbit_camera(&orbit, aspect);
        assert_near(reach_of(&camera, &box), 0.96, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_framed_box_just_fits_at_any_scale),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(every_allocation_may_fail_and_a_second_frame_needs_none),
        cmocka_unit_test(any_state_is_left_as_it_was_and_changes_no_pixel),
    };
    return run_on_both(tests, sizeof tests / sizeof *tests);
}
