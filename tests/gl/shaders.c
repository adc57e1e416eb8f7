/* Custom materials in Defold's convention. */
#include "gl/fixture.h"

#include <sinew/throttle.h>

#include <stdio.h>

static const char morphing[] = "\xef\xbb\xbf// Saved on Windows. out vec2 var_color;\r\n"
                               "#version 140\r\n"
                               "in highp vec4 position;\r\n"
                               "out mediump vec4 var_position;\r\n"
                               "uniform vs_uniforms {\r\n"
                               "    mediump mat4 mtx_worldview;\r\n"
                               "    layout(row_major) mediump mat4 mtx_proj;\r\n"
                               "    mediump vec4 morph_targets_weights[1];\r\n"
                               "} block;\r\n"
                               "uniform sampler2DArray morph_targets;\r\n"
                               "void main() {\r\n"
                               "    int width = textureSize(morph_targets, 0).x;\r\n"
                               "    vec4 p = position;\r\n"
                               "    for (int i = 0; i < 4; i++) {\r\n"
                               "        ivec3 texel = ivec3(gl_VertexIndex % width, gl_VertexIndex / width, 3 * i);\r\n"
                               "        if (block.morph_targets_weights[0][i] != 0.0)\r\n"
                               "            p.xyz += block.morph_targets_weights[0][i] *\r\n"
                               "                     texelFetch(morph_targets, texel, 0).xyz;\r\n"
                               "    }\r\n"
                               "    var_position = block.mtx_worldview * p;\r\n"
                               "    gl_Position = block.mtx_proj * var_position;\r\n"
                               "}\r\n";

static sinew_status compile(card *one, const char *vertex, const char *fragment, sinew_error *error) {
    sinew_gl_shader_destroy(one->batch.shader);
    one->batch.shader = NULL;
    return sinew_gl_shader_create(one->gl,
                                  SINEW_WITH(sinew_gl_shader_desc, .vertex = vertex, .vertex_name = "wave.vp",
                                             .fragment = fragment, .fragment_name = "wave.fp"),
                                  &one->batch.shader, error);
}

/* Target N pulls corner N % 4 outwards. The card is off centre, and the camera has perspective. */
static void open_morphed(card *one, int target_count, bool skinned) {
    float deltas[6][12] = {{0}};
    sinew_target_desc targets[6];
    for (int i = 0; i < 6; i++) {
        deltas[i][i % 4 * 3] = i & 1 ? 0.3F : -0.3F;
        targets[i] = (sinew_target_desc){.size = sizeof *targets, .positions = deltas[i]};
    }
    open_card(one, (card_desc){.mesh = {.target_count = target_count, .targets = targets}, .skinned = skinned});
    one->matrix[7] = 0.2F;
    one->instance.placement = (sinew_transform){{0.1F, 0, 0}, {0, 0, 0.2F, 1}, {-1, 1, 1}};
    one->scene.camera = sinew_gl_orbit_camera(&(sinew_gl_orbit)SINEW_GL_ORBIT_DEFAULT, 1);
}

static void assert_same(const picture *got, const picture *want) {
    assert_true(count_covered(want) > 200);
    assert_memory_equal(got->bytes, want->bytes, PICTURE_BYTES);
}

TEST(a_morphing_shader_draws_what_the_built_in_one_does) {
    card one;
    open_morphed(&one, 3, false);
    const picture rest = capture(&one);
    one.values[0] = 1;
    one.values[2] = 0.5F;
    const picture built_in = capture(&one);
    assert_true(count_covered(&built_in) > count_covered(&rest));
    assert_ok(compile(&one, morphing, NULL, &error));
    const picture custom = capture(&one);
    assert_same(&custom, &built_in);
    assert_int_equal(seen.warning_count, 0);
    close_card(&one);
}

TEST(with_too_little_room_it_gets_the_first_weights_and_one_warning) {
    card one;
    open_morphed(&one, 6, false);
    one.values[3] = 1;
    const picture first_four = capture(&one);
    one.values[4] = 1;
    assert_ok(compile(&one, morphing, NULL, &error));
    for (int i = 0; i < 2; i++) {
        const picture custom = capture(&one);
        assert_same(&custom, &first_four);
    }
    assert_int_equal(seen.warning_count, 1);
    assert_warned("wave.vp has room for 4 morph weights and \"Card\" has 6");
    close_card(&one);
}

TEST(skinning_is_included_and_matrices_may_be_inputs) {
    static const char skinning[] = "#version 140\n"
                                   "#include \"/builtins/materials/skinning.glsl\"\n"
                                   "in vec4 position;\n"
                                   "in mat4 mtx_world;\n"
                                   "uniform mat4 mtx_view_proj;\n"
                                   "void main() {\n"
                                   "    gl_Position = mtx_view_proj * mtx_world * get_skinned_position(position);\n"
                                   "}\n";
    for (int skinned = 0; skinned < 2; skinned++) {
        card one;
        open_morphed(&one, 0, skinned);
        const picture built_in = capture(&one);
        assert_ok(compile(&one, skinning, NULL, &error));
        const picture custom = capture(&one);
        assert_same(&custom, &built_in);
        assert_ok(compile(&one, morphing, NULL, &error));
        assert_int_equal(seen.warning_count, 0);
        capture(&one);
        assert_int_equal(seen.warning_count, skinned);
        assert_warned(skinned ? "wave.vp does not skin" : "");
        close_card(&one);
    }
}

TEST(a_crowd_is_one_draw_until_a_uniform_differs) {
    static const char instanced[] = "#include \"/builtins/materials/skinning.glsl\"\n"
                                    "in vec4 position;\n"
                                    "in mat4 mtx_world;\n"
                                    "uniform mat4 mtx_view_proj;\n"
                                    "uniform sampler2DArray morph_targets;\n"
                                    "void main() {\n"
                                    "    vec4 p = vec4(sinew_morphed(morph_targets, position.xyz, 0), 1.0);\n"
                                    "    gl_Position = mtx_view_proj * mtx_world * get_skinned_position(p);\n"
                                    "}\n";
    for (int skinned = 0; skinned < 2; skinned++) {
        card one;
        open_morphed(&one, 3, skinned);
        float values[3][32], matrices[3][24];
        sinew_pose poses[3];
        sinew_gl_instance instances[3];
        for (int i = 0; i < 3; i++) {
            memcpy(values[i], one.values, sizeof one.values);
            memcpy(matrices[i], one.matrix, sizeof one.matrix);
            values[i][i] = 1;
            matrices[i][7] = 0.3F * (float)i;
            memcpy(matrices[i] + 12, matrices[i], sizeof one.matrix);
            poses[i] = (sinew_pose){one.pose.rig, matrices[i], values[i]};
            instances[i] = (sinew_gl_instance){&poses[i], .placement.translation = {0.9F * (float)(i - 1)}};
        }
        one.batch.instances = instances;
        one.batch.instance_count = 3;
        const picture built_in = capture(&one);
        /* The card's one joint has no inverse bind matrix, so its palette is its matrix, and then that again. */
        one.batch.palettes = (const float *const[]){matrices[0], matrices[1], NULL};
        poses[0].matrices = poses[1].matrices = matrices[2];
        for (int k = 0; k < 3 - skinned; k++) {
            if (k)
                assert_ok(compile(&one, k == 1 ? instanced : morphing, NULL, &error));
            seen.draws = 0;
            const picture custom = capture(&one);
            assert_same(&custom, &built_in);
            assert_int_equal(seen.draws, k < 2 ? 1 : 3);
        }
        const int floats = 12 * sinew_model_palette_layout(one.model, NULL, NULL);
        float pairs[2][48];
        for (int i = 0; i < 2; i++)
            for (int k = 0; k < 2 * floats; k++)
                pairs[i][k] = matrices[i][k % 12] + (k % 12 != 7 ? 0 : k < floats ? -0.25F : 0.75F);
        one.batch.palettes = (const float *const[]){pairs[0], pairs[1], NULL};
        one.batch.blends = (const float[]){0.25F, 0.25F, 0};
        const picture paired = capture(&one);
        assert_same(&paired, &built_in);
        close_card(&one);
    }
}

TEST(a_fragment_shader_gets_the_texture_and_the_tint) {
    card one;
    open_card(&one, (card_desc){.material.base_color = {0.5F, 1, 0, 1}});
    assert_ok(compile(&one, NULL,
                      "#version 140\n"
                      "in mediump vec2 var_texcoord0;\n"
                      "out vec4 out_fragColor;\n"
                      "uniform mediump sampler2D tex0;\n"
                      "uniform fs_uniforms { mediump vec4 tint; };\n"
                      "void main() { out_fragColor = tint * texture(tex0, var_texcoord0); }\n",
                      &error));
    const picture image = capture(&one);
    assert_pixel(&image, 0, 0, 188, 255, 0);
    close_card(&one);
}

TEST(the_pasteable_functions_compile_in_a_custom_shader) {
    char text[4096];
    snprintf(text, sizeof text, "#version 140\n%s%s", sinew_gl_glsl(),
             "uniform sampler2DArray morph_targets;\n"
             "void main() { gl_Position = vec4(sinew_morph(morph_targets, gl_VertexID, 4, 0, 0), 1.0); }\n");
    card one;
    open_card(&one, (card_desc){0});
    assert_ok(compile(&one, text, NULL, &error));
    close_card(&one);
}

TEST(extensions_come_before_our_code_and_keep_their_conditions) {
    static const char vertex[] = "#version 140\r\n"
                                 "#define first 1\r\n" /* also a name in our skinning code */
                                 "#if first && defined(GL_ES)\r\n"
                                 "  # extension GL_EXT_shader_implicit_conversions : warn\r\n"
                                 "#elif first\r\n"
                                 "#extension GL_ARB_explicit_uniform_location : require\r\n"
                                 "layout(location = 40)\r\n"
                                 "#else\r\n"
                                 "#extension GL_NO_such_thing : require\r\n"
                                 "#endif\r\n"
                                 "uniform mat4 mtx_worldviewproj;\r\n"
                                 "#include \"/builtins/materials/skinning.glsl\"\r\n"
                                 "in vec4 position;\r\n"
                                 "void main() { gl_Position = mtx_worldviewproj * get_skinned_position(position); }\r\n"
                                 "#define LAST";
    static const char fragment[] = "out vec4 color;\n#extension all : warn\nvoid main() { color = vec4(1.0); }";
    card one;
    open_morphed(&one, 0, true);
    const picture built_in = capture(&one);
    assert_ok(compile(&one, vertex, fragment, &error));
    const picture custom = capture(&one);
    assert_same(&custom, &built_in);
    close_card(&one);
}

TEST(errors_name_the_file_and_the_line) {
    static const struct {
        const char *vertex, *fragment;
        sinew_status status;
        const char *words;
    } cases[] = {
        {"#version 140\n/* two\nlines */\nvoid main() {\n  gl_Position = oops;\n}\n", NULL, SINEW_ERROR_GRAPHICS,
         "wave.vp:5: "},
        {"#include \"/builtins/materials/skinning.glsl\"\r\rvoid main() { oops(); }\r", NULL, SINEW_ERROR_GRAPHICS,
         "wave.vp:3: "},
        {NULL, "#version 140\nvoid main() { @ }\n", SINEW_ERROR_GRAPHICS, "wave.fp:2: "},
        {NULL, "#version 140\n\n#extension GL_NO_such_thing : require\n", SINEW_ERROR_GRAPHICS, "wave.fp:3: "},
        {NULL, "#extension all : warn\nvoid main() { @ }\n", SINEW_ERROR_GRAPHICS, "wave.fp:2: "},
        {"\n#include \"../../secret\"\n", NULL, SINEW_ERROR_UNSUPPORTED, "wave.vp:2: only"},
        {"void mane() {}", NULL, SINEW_ERROR_GRAPHICS, "wave.vp does not link"},
        {"in vec4 positon; void main() { gl_Position = positon; }", NULL, SINEW_ERROR_NOT_FOUND,
         "did you mean \"position\""},
        {"layout(location = 3) in vec4 position; void main() { gl_Position = position; }", NULL, SINEW_ERROR_GRAPHICS,
         "must have location 0"},
        {"uniform vec4 mtx_view; void main() { gl_Position = mtx_view; }", NULL, SINEW_ERROR_GRAPHICS,
         "must be a mat4"},
    };
    card one;
    open_card(&one, (card_desc){0});
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fails(compile(&one, cases[i].vertex, cases[i].fragment, &error), cases[i].status, cases[i].words);
        assert_null(one.batch.shader);
    }
    assert_ok(
        compile(&one, "uniform mat4 mtx_projection; void main() { gl_Position = mtx_projection[0]; }", NULL, &error));
    assert_warned("nothing sets the uniform \"mtx_projection\"");
    close_card(&one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_morphing_shader_draws_what_the_built_in_one_does),
        cmocka_unit_test(with_too_little_room_it_gets_the_first_weights_and_one_warning),
        cmocka_unit_test(skinning_is_included_and_matrices_may_be_inputs),
        cmocka_unit_test(a_crowd_is_one_draw_until_a_uniform_differs),
        cmocka_unit_test(a_fragment_shader_gets_the_texture_and_the_tint),
        cmocka_unit_test(the_pasteable_functions_compile_in_a_custom_shader),
        cmocka_unit_test(extensions_come_before_our_code_and_keep_their_conditions),
        cmocka_unit_test(errors_name_the_file_and_the_line),
    };
    return run_on_both(tests, sizeof tests / sizeof *tests);
}
