#include "gl/fixture.h"

#include "base/compiler.h"

#include <stdio.h>

watched seen;

int run_on_both(const struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (int es = 0; es < 2; es++) {
        headless context = {0};
        sinew_error error;
        if (headless_open(es ? HEADLESS_ES : HEADLESS_DESKTOP, &context, &error) != SINEW_OK) {
            puts(error.message);
            return failures ? 1 : 77;
        }
        seen.es = es;
        puts((const char *)GL(GetString)(GL_VERSION));
        failures += _cmocka_run_group_tests(es ? "OpenGL ES" : "OpenGL", tests, count, NULL, NULL);
        headless_close(&context);
    }
    return failures != 0;
}

/* Only the models' programs have these outputs, so the others are linked again without. */
static void GL_APIENTRY link_program(GLuint program) {
    static const char *const outputs[] = {"var_position", "var_normal", "var_tangent"};
    GLint linked = 0;
    for (int count = seen.feedback ? 3 : 0; count >= 0 && !linked; count -= 3) {
        GL(TransformFeedbackVaryings)(program, count, outputs, GL_INTERLEAVED_ATTRIBS);
        GL(LinkProgram)(program);
        GL(GetProgramiv)(program, GL_LINK_STATUS, &linked);
    }
}

static void GL_APIENTRY draw_arrays(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    seen.draws++;
    seen.instances += instances;
    if (seen.feedback)
        GL(BeginTransformFeedback)(mode);
    GL(DrawArraysInstanced)(mode, first, count, instances);
    if (seen.feedback)
        GL(EndTransformFeedback)();
}

static void GL_APIENTRY draw_elements(GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances) {
    seen.draws++;
    seen.instances += instances;
    GL(DrawElementsInstanced)(mode, count, type, indices, instances);
}

static void GL_APIENTRY image_2d(GLenum target, GLint level, GLint inner, GLsizei width, GLsizei height, GLint border,
                                 GLenum format, GLenum type, const void *pixels) {
    seen.largest_side = SN_MAX(seen.largest_side, SN_MAX(width, height));
    GL(TexImage2D)(target, level, inner, width, height, border, format, type, pixels);
}

static void GL_APIENTRY image_3d(GLenum target, GLint level, GLint inner, GLsizei width, GLsizei height, GLsizei layers,
                                 GLint border, GLenum format, GLenum type, const void *pixels) {
    seen.largest_side = SN_MAX(seen.largest_side, SN_MAX(width, height));
    seen.most_layers = SN_MAX(seen.most_layers, layers);
    GL(TexImage3D)(target, level, inner, width, height, layers, border, format, type, pixels);
}

static void GL_APIENTRY stream(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                               GLenum format, GLenum type, const void *pixels) {
    seen.streamed_texels += width * height;
    GL(TexSubImage2D)(target, level, x, y, width, height, format, type, pixels);
}

static sinew_gl_function load_watched(const char *name) {
    static const struct {
        const char *name;
        sinew_gl_function function;
    } spies[] = {
        {"glLinkProgram", (sinew_gl_function)link_program},
        {"glDrawArraysInstanced", (sinew_gl_function)draw_arrays},
        {"glDrawElementsInstanced", (sinew_gl_function)draw_elements},
        {"glTexImage2D", (sinew_gl_function)image_2d},
        {"glTexImage3D", (sinew_gl_function)image_3d},
        {"glTexSubImage2D", (sinew_gl_function)stream},
    };
    for (int i = 0; i < SN_COUNT_OF(spies); i++)
        if (strcmp(name, spies[i].name) == 0)
            return spies[i].function;
    return headless_load(name);
}

static void hear(void *user, const sinew_problem *problem) {
    (void)user;
    seen.warning_count++;
    snprintf(seen.warning, sizeof seen.warning, "%s", problem->message);
}

sinew_gl_desc watch(sinew_gl_desc desc) {
    seen = (watched){.es = seen.es};
    desc.size = sizeof desc;
    desc.load = load_watched;
    desc.reporter.report = hear;
    return desc;
}

sinew_gl *open_renderer(const sinew_gl_desc *desc) {
    const sinew_gl_desc whole = watch(desc ? *desc : (sinew_gl_desc){0});
    sinew_gl *gl = NULL;
    assert_ok(sinew_gl_create(&whole, &gl, &error));
    return gl;
}

static sinew_mesh *make_card_mesh(card_desc desc) {
    static const float corners[] = {-0.5F, -0.5F, 0, 0.5F, -0.5F, 0, -0.5F, 0.5F, 0, 0.5F, 0.5F, 0};
    static const float texcoords[] = {0, 1, 1, 1, 0, 0, 1, 0};
    static const float weights[] = {1, 1, 1, 1};
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    static const uint32_t joints[4] = {0};
    sinew_mesh_desc data = desc.mesh;
    data.size = sizeof data;
    data.vertex_count = 4;
    data.positions = data.positions ? data.positions : corners;
    data.texcoords[0] = texcoords;
    if (data.topology == SINEW_TOPOLOGY_TRIANGLES) {
        data.indices = indices;
        data.index_count = SN_COUNT_OF(indices);
    }
    if (desc.skinned) {
        data.influence_count = 1;
        data.joints = joints;
        data.weights = weights;
    }
    sinew_mesh *mesh = NULL;
    assert_ok(sinew_mesh_create(&data, &mesh, &error));
    return mesh;
}

static sinew_model *make_card_model(card_desc desc) {
    const sinew_property_desc properties[] = {
        {.size = sizeof *properties, .name = "color", .width = 4, .rest = {1, 1, 1, 1}},
        {.size = sizeof *properties, .name = "visible", .width = 1, .rest = {1}},
        {.size = sizeof *properties, .name = "pair", .width = 2},
        {.size = sizeof *properties, .name = "glow", .width = 3}};
    const sinew_node_desc node = {
        .size = sizeof node, .name = "Card", .parent = -1, .target_count = desc.mesh.target_count};
    sinew_rig *rig = NULL;
    sinew_skin *skin = NULL;
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = &node, .node_count = 1, .properties = properties, .property_count = 4),
        &rig, &error));
    assert_ok(
        sinew_skin_create(rig, SINEW_WITH(sinew_skin_desc, .joint_count = 1, .nodes = (int[]){0}), &skin, &error));
    sinew_mesh *mesh = make_card_mesh(desc);

    desc.material.size = sizeof desc.material;
    desc.material.unlit = !desc.lit;
    if (desc.material.base_color[3] == 0)
        memcpy(desc.material.base_color, properties[0].rest, sizeof desc.material.base_color);
    desc.image.size = sizeof desc.image;
    sinew_model *model = NULL;
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = rig, .skins = (const sinew_skin *[]){skin}, .skin_count = 1,
                   .parts = SINEW_WITH(sinew_part, .mesh = mesh, .skin = desc.skinned ? 0 : -1), .part_count = 1,
                   .materials = &desc.material, .material_count = 1, .images = &desc.image, .image_count = 1,
                   .visibilities = &(sinew_visibility){0, 1}, .visibility_count = 1),
        &model, &error));
    sinew_mesh_release(mesh);
    sinew_skin_release(skin);
    sinew_rig_release(rig);
    return model;
}

void open_card(card *self, card_desc desc) {
    *self = (card){
        .gl = open_renderer(&desc.renderer), .model = make_card_model(desc), .matrix = {[0] = 1, [5] = 1, [10] = 1}};
    assert_ok(sinew_gl_model_create(self->gl, self->model, &self->uploaded, &error));
    const sinew_rig *rig = sinew_model_rig(self->model);
    memcpy(self->values, sinew_rig_rest_pose(rig)->values, (size_t)sinew_rig_value_count(rig) * sizeof(float));
    self->pose = (sinew_pose){rig, self->matrix, self->values};
    self->instance = (sinew_gl_instance){&self->pose, SINEW_TRANSFORM_IDENTITY};
    self->batch =
        *SINEW_WITH(sinew_gl_batch, .model = self->uploaded, .instances = &self->instance, .instance_count = 1);
    self->scene = *SINEW_WITH(sinew_gl_scene, .batches = &self->batch, .batch_count = 1, .clear = true,
                              .background = {0, 0, 0, 1},
                              .camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [14] = -5, [15] = 1},
                                         .projection = {[0] = 1, [5] = 1, [10] = -0.1F, [15] = 1}});
}

void close_card(card *self) {
    sinew_gl_shader_destroy(self->batch.shader);
    sinew_gl_model_destroy(self->uploaded);
    sinew_model_release(self->model);
    sinew_gl_destroy(self->gl);
}

picture capture(const card *self) {
    picture image;
    assert_ok(sinew_gl_capture(self->gl, &self->scene, SIDE, SIDE, image.bytes, &error));
    return image;
}

picture draw_card(card_desc desc) {
    card one;
    open_card(&one, desc);
    const picture image = capture(&one);
    close_card(&one);
    return image;
}

const uint8_t *pixel_at(const picture *image, double x, double y) {
    return image->bytes + 4 * (SIDE * (int)((1 - y) / 2 * SIDE) + (int)((1 + x) / 2 * SIDE));
}

int count_covered(const picture *image) {
    int count = 0;
    for (int i = 0; i < PICTURE_BYTES; i += 4)
        count += image->bytes[i] || image->bytes[i + 1] || image->bytes[i + 2];
    return count;
}
