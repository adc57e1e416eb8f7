#include "gl/program.h"

#include "base/error.h"
#include "gl/state.h"

#include <stdlib.h>
#include <string.h>

const char *const sn_gl_attribute_names[SN_ATTRIBUTE_COUNT] = {
    "position",  "normal",    "tangent",   "color",
    "texcoord0", "texcoord1", "mtx_world", [SN_ATTRIBUTE_NORMAL_MATRIX] = "mtx_normal"};

static const char *const uniform_names[SN_UNIFORM_COUNT] = {
    [SN_UNIFORM_PART] = "sinew_part",
    [SN_UNIFORM_BASE_COLOR] = "sinew_base_color",
    [SN_UNIFORM_UV] = "sinew_uv",
    [SN_UNIFORM_EMISSIVE] = "sinew_emissive",
    [SN_UNIFORM_ALPHA] = "sinew_alpha",
    [SN_UNIFORM_SHADING] = "sinew_shading",
    [SN_UNIFORM_SUN] = "sinew_sun",
    [SN_UNIFORM_UP] = "sinew_up",
    [SN_UNIFORM_TO_SHADOW] = "sinew_to_shadow",
    [SN_UNIFORM_SHADOW_TEXEL] = "sinew_shadow_texel",
    [SN_UNIFORM_LINEAR_OUTPUT] = "sinew_linear_output",
    [SN_UNIFORM_FLOOR] = "sinew_floor",
    [SN_UNIFORM_GRID] = "sinew_grid",
    [SN_UNIFORM_VIEWPORT] = "sinew_viewport",
};

static const char *const sampler_names[SN_UNIT_COUNT] = {
    [SN_UNIT_BASE_COLOR] = "tex0",     [SN_UNIT_EMISSIVE] = "sinew_emissive_map",
    [SN_UNIT_MORPH] = "morph_targets", [SN_UNIT_INFLUENCES] = "sinew_influences",
    [SN_UNIT_FRAME] = "sinew_frame",   [SN_UNIT_SHADOW] = "sinew_shadow_map",
};

/* Defold's shaders ask for mediump matrices, which would make a model shake where that really means 16 bits. */
static const char dialect[] = "#define gl_VertexIndex gl_VertexID\n#define mediump highp\n#define lowp highp\n";

static const char es_precisions[] = "precision highp float;\n"
                                    "precision highp int;\n"
                                    "precision highp sampler2D;\n"
                                    "precision highp sampler2DArray;\n"
                                    "precision highp sampler2DShadow;\n";

/* The first line of a log that tells of an error, cut at its end. */
static char *first_error(char *log) {
    char *line = log;
    for (char *next = log; *next;) {
        char *start = next;
        next += strcspn(next, "\r\n");
        if (*next)
            *next++ = '\0';
        if (strstr(start, "error") || strstr(start, "ERROR")) {
            line = start;
            break;
        }
    }
    return line;
}

/* Drivers write the place as "1:12(5): error: ", as "ERROR: 1:12: " or as "1(12) : error C1008: ". */
static sinew_status fail_to_compile(const char *name, char *log, sinew_error *error) {
    char *text = first_error(log);
    char *rest = text + (strncmp(text, "ERROR: ", 7) == 0 ? 7 : 0);
    const size_t digits = strspn(rest, "0123456789");
    if (!digits || (rest[digits] != ':' && rest[digits] != '('))
        return sn_fail(error, SINEW_ERROR_GRAPHICS, "%s: %s", name, *text ? text : "the driver gives no reason");
    const long line = strtol(rest + digits + 1, &rest, 10);
    rest += strspn(rest, "0123456789(): ");
    rest += strncmp(rest, "error: ", 7) == 0 ? 7 : 0;
    return sn_fail(error, SINEW_ERROR_GRAPHICS, "%s:%ld: %s", name, line, rest);
}

static sinew_status attach(const sn_gl_functions *api, GLuint program, GLenum stage, const sn_gl_source *source,
                           sinew_error *error) {
    enum {
        OUR_PIECES = 4
    };
    const char *pieces[OUR_PIECES + SN_GL_MAX_PIECES] = {
        api->es ? "#version 300 es\n#line 1 1\n" : "#version 330 core\n#line 1 1\n",
        source->extensions ? source->extensions : "", dialect, api->es ? es_precisions : ""};
    int count = OUR_PIECES;
    for (int i = 0; i < SN_GL_MAX_PIECES && source->pieces[i]; i++)
        pieces[count++] = source->pieces[i];
    const GLuint shader = api->CreateShader(stage);
    api->ShaderSource(shader, count, pieces, NULL);
    api->CompileShader(shader);
    GLint compiled = 0;
    api->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[8192] = "";
    if (compiled)
        api->AttachShader(program, shader);
    else
        api->GetShaderInfoLog(shader, sizeof log, NULL, log);
    api->DeleteShader(shader);
    return compiled ? SINEW_OK : fail_to_compile(source->name, log, error);
}

static sinew_status build(const sn_gl_functions *api, GLuint program, const sn_gl_source *vertex,
                          const sn_gl_source *fragment, sinew_error *error) {
    SN_TRY(attach(api, program, GL_VERTEX_SHADER, vertex, error));
    SN_TRY(attach(api, program, GL_FRAGMENT_SHADER, fragment, error));
    for (GLuint i = 0; i < SN_ATTRIBUTE_COUNT; i++)
        if (sn_gl_attribute_names[i])
            api->BindAttribLocation(program, i, sn_gl_attribute_names[i]);
    api->LinkProgram(program);
    GLint linked = 0;
    api->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        api->GetProgramInfoLog(program, sizeof log, NULL, log);
        return sn_fail(error, SINEW_ERROR_GRAPHICS, "%s does not link with %s: %s", vertex->name, fragment->name,
                       first_error(log));
    }
    api->UseProgram(program);
    for (int unit = 0; unit < SN_UNIT_COUNT; unit++)
        api->Uniform1i(api->GetUniformLocation(program, sampler_names[unit]), unit);
    return SINEW_OK;
}

sinew_status sn_gl_link(const sn_gl_functions *api, const sn_gl_source *vertex, const sn_gl_source *fragment,
                        GLuint *program, sinew_error *error) {
    const GLuint created = api->CreateProgram();
    const sinew_status status = build(api, created, vertex, fragment, error);
    if (status == SINEW_OK)
        *program = created;
    else
        api->DeleteProgram(created);
    return status;
}

void sn_gl_locate_uniforms(const sn_gl_functions *api, GLuint program, GLint locations[SN_UNIFORM_COUNT]) {
    for (int i = 0; i < SN_UNIFORM_COUNT; i++)
        locations[i] = api->GetUniformLocation(program, uniform_names[i]);
}

void sn_gl_point_attribute(const sn_gl_functions *api, GLuint location, int width, size_t first_float) {
    api->EnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer. */
    api->VertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, 0, (const void *)(first_float * sizeof(float)));
}
