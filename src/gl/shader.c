#include "base/error.h"
#include "gl/glsl.h"
#include "gl/renderer.h"
#include "gl/source.h"

#include <string.h>

const char *sinew_gl_glsl(void) {
    return sn_glsl_functions_glsl;
}

static sinew_status check_attributes(const sn_gl_functions *api, const char *name, sn_gl_program *program,
                                     sinew_error *error) {
    GLint count = 0;
    api->GetProgramiv(program->id, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char input[256] = "";
        GLint length = 0;
        GLenum type = 0;
        api->GetActiveAttrib(program->id, i, sizeof input, NULL, &length, &type, input);
        if (strncmp(input, "gl_", 3) == 0)
            continue;
        int location = 0;
        while (location < SN_ATTRIBUTE_COUNT &&
               (!sn_gl_attribute_names[location] || strcmp(input, sn_gl_attribute_names[location]) != 0))
            location++;
        if (location == SN_ATTRIBUTE_COUNT)
            return sn_fail(error, SINEW_ERROR_NOT_FOUND, "%s: there is no vertex input \"%s\"; did you mean \"%s\"?",
                           name, input,
                           sn_gl_attribute_names[sinew_nearest_name(input, sn_gl_attribute_names, SN_ATTRIBUTE_WORLD)]);
        if (api->GetAttribLocation(program->id, input) != location)
            return sn_fail(error, SINEW_ERROR_GRAPHICS, "%s: the vertex input \"%s\" must have location %d, or none",
                           name, input, location);
        program->matrix_attributes |= location >= SN_ATTRIBUTE_WORLD;
    }
    return SINEW_OK;
}

sinew_status sn_gl_program_create(sinew_gl *gl, const sn_gl_source *vertex, const sn_gl_source *fragment,
                                  const char *name, const sinew_reporter *reporter, sn_arena *arena,
                                  sn_gl_program *program, sinew_error *error) {
    SN_TRY(sn_gl_link(&gl->api, vertex, fragment, &program->id, error));
    SN_TRY(check_attributes(&gl->api, vertex->name, program, error));
    sn_gl_locate_uniforms(&gl->api, program->id, program->uniforms);
    return sn_gl_find_constants(&gl->api, program->id, name, reporter, arena, &program->constants, error);
}

void sn_gl_program_free(const sinew_gl *gl, const sn_gl_program *program) {
    gl->api.DeleteProgram(program->id);
    sn_gl_free_constants(&gl->api, &program->constants);
}

static sinew_status build(sinew_gl_shader *shader, const sinew_gl_shader_desc *desc, sinew_error *error) {
    static const char restart[] = "\n#line 1 1\n";
    sn_gl_source vertex = {.name = desc->vertex ? "the vertex shader" : "the built-in vertex shader"};
    sn_gl_text text = {.text = sn_glsl_model_vert, .includes_skinning = true};
    if (desc->vertex) {
        vertex.name = desc->vertex_name ? desc->vertex_name : vertex.name;
        SN_TRY(sn_gl_read_text(desc->vertex, vertex.name, &shader->arena, &text, error));
    }
    shader->skins = text.includes_skinning;
    /* The functions come only on request, since a shader may have pasted them. */
    vertex = (sn_gl_source){
        vertex.name,
        {shader->skins ? sn_glsl_functions_glsl : "", shader->skins ? sn_glsl_skinning_glsl : "", restart, text.text},
        text.extensions};

    char outputs[512];
    sn_gl_describe_outputs(text.text, outputs, sizeof outputs);
    sn_gl_source fragment = {
        "the stock fragment shader", {outputs, sn_glsl_lighting_glsl, restart, sn_glsl_model_frag}, NULL};
    const sn_gl_source shadow = {
        fragment.name, {"#define SHADOW_PASS\n", outputs, sn_glsl_lighting_glsl, restart, sn_glsl_model_frag}, NULL};
    if (desc->fragment) {
        const char *name = desc->fragment_name ? desc->fragment_name : "the fragment shader";
        SN_TRY(sn_gl_read_text(desc->fragment, name, &shader->arena, &text, error));
        fragment = (sn_gl_source){name, {restart, text.text}, text.extensions};
    }

    sinew_error both;
    sn_error_set(&both, SINEW_OK, "%s with %s", vertex.name, fragment.name);
    const char *name = !desc->fragment ? vertex.name : desc->vertex ? both.message : fragment.name;
    shader->name = sn_arena_string(&shader->arena, vertex.name);
    sinew_gl *gl = shader->gl;
    SN_TRY(
        sn_gl_program_create(gl, &vertex, &fragment, name, &gl->desc.reporter, &shader->arena, &shader->color, error));
    return sn_gl_program_create(gl, &vertex, &shadow, name, NULL, &shader->arena, &shader->shadow, error);
}

sinew_status sinew_gl_shader_create(sinew_gl *gl, const sinew_gl_shader_desc *desc, sinew_gl_shader **shader,
                                    sinew_error *error) {
    if (!gl || !shader)
        return sn_fail_null(error, gl ? "shader" : "gl");
    sinew_gl_shader_desc read;
    SN_TRY(SN_READ_OPTIONS(&read, desc, error));
    sn_arena arena = sn_arena_make(&gl->desc.allocator);
    sinew_gl_shader *created = SN_TAKE(&arena, sinew_gl_shader, 1);
    if (!created)
        return sn_fail_memory(error);
    *created = (sinew_gl_shader){
        .arena = arena, .gl = gl, .custom_vertex = read.vertex != NULL, .custom_fragment = read.fragment != NULL};

    sn_gl_state host;
    sn_gl_enter(&gl->api, &host);
    const sinew_status status = build(created, &read, error);
    sn_gl_leave(&gl->api, &host);
    if (status == SINEW_OK)
        *shader = created;
    else
        sinew_gl_shader_destroy(created);
    return status;
}

void sinew_gl_shader_destroy(sinew_gl_shader *shader) {
    if (!shader)
        return;
    sn_gl_program_free(shader->gl, &shader->color);
    sn_gl_program_free(shader->gl, &shader->shadow);
    sn_arena_free(&shader->arena);
}
