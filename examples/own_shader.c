/*
 * An engine with its own renderer: sinew supplies the palettes, the morph texture and the weights, and the program's
 * own OpenGL ES 3 shader does the rest. From sinew_gl it takes only the GLSL functions and a camera.
 *
 *     example_own_shader character.glb Wave Talk
 *
 * To stay short it draws indexed triangles with normals, up to 4 joints a vertex and up to 64 morph targets.
 */
#include <sinew/gl.h>
#include <sinew/io.h>
#include <sinew/sinew.h>

#define GLFW_INCLUDE_ES3
#include <GLFW/glfw3.h>

#include <stdio.h>
#include <stdlib.h>

#define MOST_JOINTS 512
#define MOST_TARGETS 64
#define MORPH_WIDTH 256

#define CHECK(call)                 \
    do {                            \
        sinew_error error;          \
        if ((call) != SINEW_OK)     \
            give_up(error.message); \
    } while (0)

static const char vertex_source[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec4 color;\n"
    "layout(location = 3) in vec4 joints;\n"
    "layout(location = 4) in vec4 weights;\n"
    "uniform highp sampler2D palette;\n"
    "uniform highp sampler2DArray morph_targets;\n"
    "uniform float morph_weights[64];\n"
    "uniform int target_count, vertex_count;\n"
    "uniform mat4 view, projection;\n"
    "uniform vec3 tint;\n"
    "out vec3 facing, albedo;\n"
    "void main() {\n"
    "    vec3 p = position, n = normal;\n"
    "    for (int i = 0; i < target_count; i++) {\n"
    "        if (morph_weights[i] == 0.0) continue;\n"
    "        p += morph_weights[i] * sinew_morph(morph_targets, gl_VertexID, vertex_count, i, 0);\n"
    "        n += morph_weights[i] * sinew_morph(morph_targets, gl_VertexID, vertex_count, i, 1);\n"
    "    }\n"
    "    mat3x4 skin = sinew_skin(palette, 0, ivec4(joints), weights);\n"
    "    facing = mat3(view) * normalize(sinew_normal(n, skin));\n"
    "    albedo = tint * color.rgb;\n"
    "    gl_Position = projection * view * vec4(vec4(p, 1.0) * skin, 1.0);\n"
    "}\n";

/* Two tones, as in a cartoon. */
static const char fragment_source[] =
    "in vec3 facing, albedo;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    float light = dot(normalize(facing), vec3(-0.5, 0.6, 0.6)) > 0.3 ? 1.0 : 0.5;\n"
    "    pixel = vec4(pow(albedo * light, vec3(1.0 / 2.2)), 1.0);\n"
    "}\n";

typedef struct gpu_mesh {
    GLuint vertex_array, morph_targets;
} gpu_mesh;

static _Noreturn void give_up(const char *reason) {
    fprintf(stderr, "own_shader: %s\n", reason);
    exit(1);
}

static GLuint use_program(void) {
    const GLuint program = glCreateProgram();
    for (int vertex = 0; vertex < 2; vertex++) {
        const char *pieces[] = {"#version 300 es\nprecision highp float;\nprecision highp int;\n",
                                vertex ? sinew_gl_glsl() : "", vertex ? vertex_source : fragment_source};
        const GLuint shader = glCreateShader(vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 3, pieces, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    if (glGetError() != GL_NO_ERROR)
        give_up("the shader does not link");
    glUniform1i(glGetUniformLocation(program, "morph_targets"), 1);
    return program;
}

static GLuint bind_new_texture(GLenum unit, GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(unit);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void bind_new_buffer(GLenum target, const void *words, int count) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)4 * count, words, GL_STATIC_DRAW);
}

static gpu_mesh upload(const sinew_mesh *mesh) {
    const sinew_mesh_desc *data = sinew_mesh_data(mesh);
    if (!data->normals || !data->indices || data->target_count > MOST_TARGETS || data->influence_count % 4 ||
        data->influence_count > 4)
        give_up("a mesh needs more than this example has");
    const void *arrays[] = {data->positions, data->normals, data->colors, data->joints, data->weights};
    gpu_mesh uploaded = {0, bind_new_texture(GL_TEXTURE1, GL_TEXTURE_2D_ARRAY)};
    glGenVertexArrays(1, &uploaded.vertex_array);
    glBindVertexArray(uploaded.vertex_array);
    bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, data->indices, data->index_count);
    for (GLuint i = 0; i < 5; i++) {
        if (arrays[i]) {
            bind_new_buffer(GL_ARRAY_BUFFER, arrays[i], (i < 2 ? 3 : 4) * data->vertex_count);
            glVertexAttribPointer(i, i < 2 ? 3 : 4, i == 3 ? GL_UNSIGNED_INT : GL_FLOAT, GL_FALSE, 0, NULL);
            glEnableVertexAttribArray(i);
        }
    }

    /* Three layers for each target, of any width that we like. */
    const int height = data->vertex_count / MORPH_WIDTH + 1;
    const int layers = 3 * data->target_count;
    float *texels = calloc((size_t)MORPH_WIDTH * (size_t)height, 4 * sizeof(float));
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA32F, MORPH_WIDTH, height, layers, 0, GL_RGBA, GL_FLOAT, NULL);
    for (int layer = 0; layer < layers; layer++) {
        CHECK(sinew_mesh_morph_texture(mesh, layer, texels, MORPH_WIDTH * height, &error));
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, layer, MORPH_WIDTH, height, 1, GL_RGBA, GL_FLOAT, texels);
    }
    free(texels);
    return uploaded;
}

static void draw(GLuint program, const sinew_model *model, const sinew_part *part, gpu_mesh mesh,
                 const sinew_pose *pose) {
    /* A part without a skin has a palette of one matrix, its node's. */
    static float palette[12 * MOST_JOINTS];
    if (part->skin >= 0)
        CHECK(sinew_skin_palette(sinew_model_skin(model, part->skin), pose, SINEW_LAYOUT_ROWS_3X4, palette, MOST_JOINTS,
                                 &error));
    else
        CHECK(sinew_pose_matrix(pose, part->node, SINEW_LAYOUT_ROWS_3X4, palette, &error));
    glActiveTexture(GL_TEXTURE0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 3, MOST_JOINTS, 0, GL_RGBA, GL_FLOAT, palette);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D_ARRAY, mesh.morph_targets);

    const sinew_mesh_desc *data = sinew_mesh_data(part->mesh);
    const sinew_material *material = sinew_model_material(model, part->material);
    if (data->target_count)
        glUniform1fv(glGetUniformLocation(program, "morph_weights"), data->target_count,
                     sinew_pose_weights(pose, part->node));
    glUniform1i(glGetUniformLocation(program, "target_count"), data->target_count);
    glUniform1i(glGetUniformLocation(program, "vertex_count"), data->vertex_count);
    glUniform3fv(glGetUniformLocation(program, "tint"), 1, material ? material->base_color : (float[]){1, 1, 1});
    glBindVertexArray(mesh.vertex_array);
    glVertexAttrib4f(2, 1, 1, 1, 1); /* for a mesh without colours, */
    glVertexAttrib4f(3, 0, 0, 0, 0); /* joints */
    glVertexAttrib4f(4, 1, 0, 0, 0); /* or weights */
    glDrawElements(GL_TRIANGLES, data->index_count, GL_UNSIGNED_INT, NULL);
}

static void show(GLFWwindow *window, const sinew_model *model, sinew_animator *animator) {
    const GLuint program = use_program();
    const sinew_pose *pose = sinew_animator_pose(animator);
    const int count = sinew_model_part_count(model);
    gpu_mesh *meshes = calloc((size_t)count + 1, sizeof *meshes);
    if (!meshes)
        give_up("out of memory");
    for (int i = 0; i < count; i++)
        meshes[i] = upload(sinew_model_part(model, i)->mesh);
    bind_new_texture(GL_TEXTURE0, GL_TEXTURE_2D);

    sinew_box box;
    sinew_gl_orbit orbit = SINEW_GL_ORBIT_DEFAULT;
    CHECK(sinew_model_bounds(model, pose, &box, &error));
    sinew_gl_orbit_frame(&orbit, &box, 1);
    const sinew_gl_camera camera = sinew_gl_orbit_camera(&orbit, 1);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, camera.view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, camera.projection);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.25F, 0.4F, 0.55F, 1);

    while (!glfwWindowShouldClose(window)) {
        CHECK(sinew_animator_update(animator, glfwGetTime(), &error));
        glfwSetTime(0);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (int i = 0; i < count; i++)
            if (sinew_model_part_visible(model, i, pose))
                draw(program, model, sinew_model_part(model, i), meshes[i], pose);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    free(meshes);
}

int main(int argc, char **argv) {
    if (argc < 3)
        give_up("name a model, and a clip for each layer");
    sinew_model *model;
    sinew_animator *animator;
    CHECK(sinew_model_load(argv[1], NULL, &model, &error));
    CHECK(sinew_animator_create(model, NULL, &animator, &error));
    for (int layer = 0; layer < argc - 2; layer++) {
        if (layer > 0)
            CHECK(sinew_animator_add_layer(animator, argv[2 + layer], 1, NULL, SINEW_BLEND_OVERWRITE, NULL, &error));
        CHECK(sinew_layer_assign(animator, layer, "Playing", argv[2 + layer], NULL, &error));
    }

    if (!glfwInit())
        give_up("GLFW finds no display");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(400, 400, "sinew with our own shader", NULL, NULL);
    if (!window)
        give_up("there is no OpenGL ES 3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    show(window, model, animator);
    glfwTerminate();
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    return 0;
}
