#include "view/paint.h"

#include "cli/cli.h"

static const char vertex_source[] = "layout(location = 0) in vec2 position;\n"
                                    "layout(location = 1) in vec2 texcoord;\n"
                                    "layout(location = 2) in vec4 color;\n"
                                    "uniform vec2 size;\n"
                                    "out vec2 place;\n"
                                    "out vec4 tint;\n"
                                    "void main() {\n"
                                    "    place = texcoord;\n"
                                    "    tint = color;\n"
                                    "    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);\n"
                                    "}\n";

static const char fragment_source[] = "uniform sampler2D glyphs;\n"
                                      "in vec2 place;\n"
                                      "in vec4 tint;\n"
                                      "out vec4 result;\n"
                                      "void main() { result = tint * texture(glyphs, place); }\n";

static void attach(const paint *self, GLuint program, GLenum stage, const char *source) {
    const char *const parts[] = {
        self->target->embedded ? "#version 300 es\nprecision highp float;\n" : "#version 330 core\n", source};
    const GLuint shader = self->CreateShader(stage);
    self->ShaderSource(shader, 2, parts, NULL);
    self->CompileShader(shader);
    self->AttachShader(program, shader);
}

static const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr): OpenGL takes offsets as pointers */
}

static void describe_attribute(const paint *self, GLuint index, GLint width, GLenum type, size_t offset) {
    self->EnableVertexAttribArray(index);
    self->VertexAttribPointer(index, width, type, type != GL_FLOAT, sizeof(ui_vertex), buffer_offset(offset));
}

int paint_create(paint *self, const window *target, const uint8_t *pixels, int width, int height) {
#define LOAD(name, type) self->name = (PFNGL##type##PROC)window_load("gl" #name);
    PAINT_FUNCTIONS(LOAD)
#undef LOAD
    self->target = target;

    const GLuint program = self->CreateProgram();
    attach(self, program, GL_VERTEX_SHADER, vertex_source);
    attach(self, program, GL_FRAGMENT_SHADER, fragment_source);
    self->LinkProgram(program);
    GLint linked = 0;
    self->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        return cli_fail("the graphics driver refused the panel's shaders");
    self->UseProgram(program);
    self->size_uniform = self->GetUniformLocation(program, "size");

    GLuint names[2] = {0};
    self->GenTextures(1, names);
    self->BindTexture(GL_TEXTURE_2D, names[0]);
    self->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    self->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    self->GenVertexArrays(1, names);
    self->BindVertexArray(names[0]);
    self->GenBuffers(2, names);
    self->BindBuffer(GL_ARRAY_BUFFER, names[0]);
    self->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
    describe_attribute(self, 0, 2, GL_FLOAT, offsetof(ui_vertex, position));
    describe_attribute(self, 1, 2, GL_FLOAT, offsetof(ui_vertex, texcoord));
    describe_attribute(self, 2, 4, GL_UNSIGNED_BYTE, offsetof(ui_vertex, color));
    self->Enable(GL_BLEND);
    self->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return CLI_OK;
}

/* Calls glViewport or glScissor, which count from the bottom. */
static void set_box(const paint *self, PFNGLVIEWPORTPROC set, ui_rect box) {
    set((GLint)box.x, (GLint)(self->target->input.height - box.y - box.height),
        (GLsizei)(box.width > 0 ? box.width : 0), (GLsizei)(box.height > 0 ? box.height : 0));
}

void paint_aim(const paint *self, ui_rect place) {
    set_box(self, self->Viewport, place);
}

static void upload(void *user, const ui_vertex *vertices, int vertex_count, const uint16_t *indices, int index_count) {
    const paint *self = user;
    self->BufferData(GL_ARRAY_BUFFER, vertex_count * (GLsizeiptr)sizeof *vertices, vertices, GL_STREAM_DRAW);
    self->BufferData(GL_ELEMENT_ARRAY_BUFFER, index_count * (GLsizeiptr)sizeof *indices, indices, GL_STREAM_DRAW);
}

static void draw(void *user, ui_rect clip, int first_index, int index_count) {
    const paint *self = user;
    set_box(self, self->Scissor, clip);
    self->DrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_SHORT,
                       buffer_offset((size_t)first_index * sizeof(uint16_t)));
}

void paint_panels(paint *self) {
    const ui_input *input = &self->target->input;
    paint_aim(self, (ui_rect){0, 0, input->width, input->height});
    self->Uniform2f(self->size_uniform, input->width, input->height);
    self->Enable(GL_SCISSOR_TEST);
    ui_end_frame(&(ui_painter){upload, draw, self});
    self->Disable(GL_SCISSOR_TEST);
}
