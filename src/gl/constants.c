#include "gl/constants.h"

#include "base/error.h"

#include <string.h>

static const char *const names[SN_CONSTANT_COUNT] = {
    [SN_CONSTANT_WORLD] = "mtx_world",
    [SN_CONSTANT_VIEW] = "mtx_view",
    [SN_CONSTANT_PROJECTION] = "mtx_proj",
    [SN_CONSTANT_WORLD_VIEW] = "mtx_worldview",
    [SN_CONSTANT_VIEW_PROJECTION] = "mtx_view_proj",
    [SN_CONSTANT_WORLD_VIEW_PROJECTION] = "mtx_worldviewproj",
    [SN_CONSTANT_NORMAL] = "mtx_normal",
    [SN_CONSTANT_LIGHT] = "light",
    [SN_CONSTANT_TINT] = "tint",
    [SN_CONSTANT_WEIGHTS] = "morph_targets_weights",
};

static bool is_matrix(sn_gl_constant constant) {
    return constant <= SN_CONSTANT_NORMAL;
}

static GLint property(const sn_gl_functions *api, GLuint program, GLuint uniform, GLenum which) {
    GLint value = 0;
    api->GetActiveUniformsiv(program, 1, &uniform, which, &value);
    return value;
}

/* "block.light[0]" is "light". */
static const char *bare_name(char *name) {
    char *dot = strrchr(name, '.');
    char *bare = dot ? dot + 1 : name;
    bare[strcspn(bare, "[")] = '\0';
    return bare;
}

static sinew_status find_blocks(const sn_gl_functions *api, GLuint program, const char *name, sn_arena *arena,
                                sn_gl_constants *constants, sinew_error *error) {
    GLint count = 0;
    api->GetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    if (count > SN_GL_MAX_BLOCKS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "%s: %d uniform blocks, and the limit is %d", name, count,
                       SN_GL_MAX_BLOCKS);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        api->UniformBlockBinding(program, i, i);
        api->GetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_DATA_SIZE, &constants->blocks[i].size);
        api->GenBuffers(1, &constants->blocks[i].buffer);
        constants->blocks[i].bytes = SN_TAKE(arena, unsigned char, constants->blocks[i].size);
    }
    return SINEW_OK;
}

static sinew_status find_slot(const sn_gl_functions *api, GLuint program, GLuint uniform, const char *name,
                              const sinew_reporter *reporter, sn_gl_constants *constants, sinew_error *error) {
    char text[256] = "";
    sn_gl_slot slot = {0};
    GLenum type = 0;
    api->GetActiveUniform(program, uniform, sizeof text, NULL, &slot.length, &type, text);
    slot.location = api->GetUniformLocation(program, text);
    const char *bare = bare_name(text);
    if (!strncmp(bare, "sinew_", 6) || !strncmp(bare, "gl_", 3) || type == GL_SAMPLER_2D ||
        (type == GL_SAMPLER_2D_ARRAY && !strcmp(bare, "morph_targets")))
        return SINEW_OK;
    slot.constant = (sn_gl_constant)sinew_nearest_name(bare, names, SN_CONSTANT_COUNT);
    if (type == GL_SAMPLER_2D_ARRAY || type == GL_SAMPLER_CUBE || type == GL_SAMPLER_3D)
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED,
                       "%s: there is no texture for \"%s\"; a sampler is a sampler2D, or the sampler2DArray "
                       "\"morph_targets\"",
                       name, bare);
    if (strcmp(bare, names[slot.constant]) != 0) {
        sn_warn(reporter, "%s: nothing sets the uniform \"%s\"; the nearest name that is set is \"%s\"", name, bare,
                names[slot.constant]);
        return SINEW_OK;
    }
    if (type != (is_matrix(slot.constant) ? GL_FLOAT_MAT4 : GL_FLOAT_VEC4))
        return sn_fail(error, SINEW_ERROR_GRAPHICS, "%s: the uniform \"%s\" must be a %s", name, bare,
                       is_matrix(slot.constant) ? "mat4" : "vec4");
    slot.block = property(api, program, uniform, GL_UNIFORM_BLOCK_INDEX);
    slot.offset = property(api, program, uniform, GL_UNIFORM_OFFSET);
    slot.stride =
        property(api, program, uniform, is_matrix(slot.constant) ? GL_UNIFORM_MATRIX_STRIDE : GL_UNIFORM_ARRAY_STRIDE);
    slot.row_major = is_matrix(slot.constant) && property(api, program, uniform, GL_UNIFORM_IS_ROW_MAJOR);
    if (slot.constant == SN_CONSTANT_WEIGHTS)
        constants->weight_room = SN_MAX(constants->weight_room, 4 * slot.length);
    else
        slot.length = 1;
    constants->uses_world |= slot.constant == SN_CONSTANT_WORLD || slot.constant == SN_CONSTANT_WORLD_VIEW ||
                             slot.constant == SN_CONSTANT_WORLD_VIEW_PROJECTION || slot.constant == SN_CONSTANT_NORMAL;
    constants->slots[constants->slot_count++] = slot;
    return SINEW_OK;
}

sinew_status sn_gl_find_constants(const sn_gl_functions *api, GLuint program, const char *name,
                                  const sinew_reporter *reporter, sn_arena *arena, sn_gl_constants *constants,
                                  sinew_error *error) {
    SN_TRY(find_blocks(api, program, name, arena, constants, error));
    GLint count = 0;
    api->GetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    constants->slots = SN_TAKE(arena, sn_gl_slot, count);
    if (arena->failed)
        return sn_fail_memory(error);
    for (GLuint i = 0; i < (GLuint)count; i++)
        SN_TRY(find_slot(api, program, i, name, reporter, constants, error));
    constants->weights = SN_TAKE(arena, float, constants->weight_room);
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

void sn_gl_free_constants(const sn_gl_functions *api, const sn_gl_constants *constants) {
    for (int i = 0; i < SN_GL_MAX_BLOCKS; i++)
        api->DeleteBuffers(1, &constants->blocks[i].buffer);
}

void sn_gl_make_matrix(float *columns, sn_gl_constant constant, const sn_gl_values *values) {
    static const struct {
        bool world, view, projection;
    } recipes[] = {
        [SN_CONSTANT_WORLD] = {1, 0, 0},           [SN_CONSTANT_VIEW] = {0, 1, 0},
        [SN_CONSTANT_PROJECTION] = {0, 0, 1},      [SN_CONSTANT_WORLD_VIEW] = {1, 1, 0},
        [SN_CONSTANT_VIEW_PROJECTION] = {0, 1, 1}, [SN_CONSTANT_WORLD_VIEW_PROJECTION] = {1, 1, 1},
        [SN_CONSTANT_NORMAL] = {1, 1, 0},
    };
    float affine[12];
    sn_affine_identity(affine);
    if (recipes[constant].view)
        sn_affine_multiply(affine, affine, values->view);
    if (recipes[constant].world)
        sn_affine_multiply(affine, affine, values->world);
    if (constant == SN_CONSTANT_NORMAL)
        sn_gl_normal_matrix(columns, affine);
    else
        sn_affine_store(columns, affine, SINEW_LAYOUT_COLUMNS_4X4);
    for (int i = 0; recipes[constant].projection && i < 16; i++) {
        const float *row = values->projection + i % 4;
        const sn_vec3 column = sn_affine_column(affine, i / 4);
        columns[i] = (float)sn_dot((sn_vec3){row[0], row[4], row[8]}, column) + (i >= 12 ? row[12] : 0);
    }
}

static void set_slot(const sn_gl_functions *api, const sn_gl_constants *constants, const sn_gl_slot *slot,
                     const float *floats) {
    const int vectors = is_matrix(slot->constant) ? 4 : slot->length;
    if (slot->block >= 0) {
        unsigned char *bytes = constants->blocks[slot->block].bytes + slot->offset;
        for (int i = 0; i < 4 * vectors; i++)
            memcpy(bytes + i / 4 * slot->stride + i % 4 * 4, floats + (slot->row_major ? i % 4 * 4 + i / 4 : i), 4);
    } else if (is_matrix(slot->constant)) {
        api->UniformMatrix4fv(slot->location, 1, GL_FALSE, floats);
    } else {
        api->Uniform4fv(slot->location, vectors, floats);
    }
}

void sn_gl_set_constants(const sn_gl_functions *api, const sn_gl_constants *constants, const sn_gl_values *values) {
    for (int i = 0; i < constants->weight_room; i++)
        constants->weights[i] = i < values->weight_count ? values->weights[i] : 0;
    for (int i = 0; i < constants->slot_count; i++) {
        const sn_gl_slot *slot = &constants->slots[i];
        if (is_matrix(slot->constant)) {
            float columns[16];
            sn_gl_make_matrix(columns, slot->constant, values);
            set_slot(api, constants, slot, columns);
        } else if (slot->constant == SN_CONSTANT_WEIGHTS) {
            set_slot(api, constants, slot, constants->weights);
        } else {
            set_slot(api, constants, slot, slot->constant == SN_CONSTANT_LIGHT ? values->light : values->tint);
        }
    }
    for (GLuint i = 0; i < SN_GL_MAX_BLOCKS && constants->blocks[i].buffer; i++) {
        api->BindBufferBase(GL_UNIFORM_BUFFER, i, constants->blocks[i].buffer);
        api->BufferData(GL_UNIFORM_BUFFER, constants->blocks[i].size, constants->blocks[i].bytes, GL_STREAM_DRAW);
    }
}
