#include "io/write/vertices.h"

#include "base/vector.h"

#include <sinew/deform.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    SET = 4 /* influences in one attribute */
};

typedef struct influence {
    uint32_t joint;
    float weight;
} influence;

static sn_write_array vertex_array(const void *data, int component, int width, int count) {
    return (sn_write_array){data, component, width, .count = (size_t)count, .target = SN_GL_VERTICES};
}

/* Stores an array that lies in `scratch`, and frees that. */
static int store_scratch(sn_writer *writer, sn_arena *scratch, sn_write_array array) {
    const int accessor = sn_write_accessor(writer, array);
    sn_arena_free(scratch);
    return accessor;
}

int sn_write_vertex_floats(sn_writer *writer, const float *values, int width, int count, bool bounded) {
    sn_write_array array = vertex_array(values, SN_GL_FLOAT, width, count);
    array.bounded = bounded;
    return sn_write_accessor(writer, array);
}

int sn_write_directions(sn_writer *writer, const float *values, int width, int count) {
    sn_arena scratch = sn_arena_make(&writer->allocator);
    float *units = sn_write_take(writer, &scratch, (uint64_t)count, (size_t)width * sizeof(float));
    for (size_t i = 0; units && i < (size_t)count * (size_t)width; i += (size_t)width) {
        const sn_vec3 direction = sn_vec3_load(values + i);
        const double length = sn_length(direction);
        const double factor = fabs(length - 1) < 1e-4 ? 1 : 1 / length;
        sn_vec3_store(units + i, length > 0 ? sn_scale(direction, factor) : (sn_vec3){0, 1, 0});
        if (width == 4)
            units[i + 3] = values[i + 3] < 0 ? -1.0F : 1.0F;
    }
    return store_scratch(writer, &scratch, vertex_array(units, SN_GL_FLOAT, width, count));
}

int sn_write_colors(sn_writer *writer, const float *values, int count) {
    size_t width = 3;
    for (size_t i = 0; i < (size_t)count; i++)
        width = values[4 * i + 3] < 1 ? 4 : width;
    sn_arena scratch = sn_arena_make(&writer->allocator);
    float *colors = sn_write_take(writer, &scratch, (uint64_t)count, width * sizeof(float));
    for (size_t i = 0; colors && i < (size_t)count * width; i++)
        colors[i] = (float)sn_clamp(values[i / width * 4 + i % width], 0, 1);
    return store_scratch(writer, &scratch, vertex_array(colors, SN_GL_FLOAT, (int)width, count));
}

int sn_write_indices(sn_writer *writer, const sinew_mesh_desc *mesh) {
    const size_t count = (size_t)mesh->index_count;
    sn_write_array array = {mesh->indices, SN_GL_UNSIGNED_INT, 1, .count = count, .target = SN_GL_INDICES};
    /* The highest value of a type would restart a strip, and is not allowed. */
    if (mesh->vertex_count > UINT16_MAX)
        return sn_write_accessor(writer, array);
    sn_arena scratch = sn_arena_make(&writer->allocator);
    uint16_t *narrow = sn_write_take(writer, &scratch, count, sizeof *narrow);
    for (size_t i = 0; narrow && i < count; i++)
        narrow[i] = (uint16_t)mesh->indices[i];
    array.data = narrow;
    array.component = SN_GL_UNSIGNED_SHORT;
    return store_scratch(writer, &scratch, array);
}

static bool moves(const float *texel) {
    return texel[0] != 0 || texel[1] != 0 || texel[2] != 0;
}

int sn_write_deltas(sn_writer *writer, const sinew_mesh *mesh, int layer) {
    const int count = sinew_mesh_data(mesh)->vertex_count;
    sn_arena scratch = sn_arena_make(&writer->allocator);
    float *texels = sn_write_take(writer, &scratch, (uint64_t)count, 4 * sizeof(float));
    size_t moved = 0;
    if (texels && sinew_mesh_morph_texture(mesh, layer, texels, count, NULL) == SINEW_OK)
        for (size_t i = 0; i < (size_t)count; i++)
            moved += moves(texels + 4 * i);
    /* A sparse element is a third larger, and players have to expand it. */
    const bool sparse = moved < (size_t)count / 2;
    float *deltas =
        moved ? sn_write_take(writer, &scratch, sparse ? 4 * moved : 3 * (size_t)count, sizeof(float)) : NULL;
    size_t kept = 0;
    for (uint32_t i = 0; deltas && i < (uint32_t)count; i++) {
        if (sparse && !moves(texels + 4 * (size_t)i))
            continue;
        if (sparse)
            memcpy(deltas + 3 * moved + kept, &i, sizeof i);
        memcpy(deltas + 3 * kept++, texels + 4 * (size_t)i, 3 * sizeof(float));
    }
    sn_write_array array = vertex_array(deltas, SN_GL_FLOAT, 3, count);
    array.bounded = layer % 3 == 0;
    array.sparse_count = sparse ? moved : 0;
    const int accessor = deltas ? sn_write_accessor(writer, array) : -1;
    sn_arena_free(&scratch);
    return accessor;
}

static int by_joint(const void *a, const void *b) {
    const influence *first = a, *second = b;
    if (first->joint != second->joint)
        return first->joint < second->joint ? -1 : 1;
    return (first->weight > second->weight) - (first->weight < second->weight);
}

static int heaviest_first(const void *a, const void *b) {
    const influence *first = a, *second = b;
    return first->weight == second->weight ? by_joint(a, b) : first->weight > second->weight ? -1 : 1;
}

/* glTF allows a vertex each joint once, and many players read only the first four. Returns how many are left. */
static size_t order_influences(influence *list, size_t count) {
    qsort(list, count, sizeof *list, by_joint);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const influence next = list[i];
        list[i] = (influence){0, 0};
        if (kept && list[kept - 1].joint == next.joint)
            list[kept - 1].weight = SN_MIN(list[kept - 1].weight + next.weight, 1.0F);
        else if (next.weight > 0)
            list[kept++] = next;
    }
    qsort(list, kept, sizeof *list, heaviest_first);
    return kept;
}

static void write_set(sn_writer *writer, sinew_json_writer *json, const sinew_mesh_desc *mesh, const influence *all,
                      size_t set) {
    const size_t count = SET * (size_t)mesh->vertex_count, stride = (size_t)mesh->influence_count;
    sn_arena scratch = sn_arena_make(&writer->allocator);
    uint16_t *joints = sn_write_take(writer, &scratch, count, sizeof *joints);
    uint8_t *narrow = sn_write_take(writer, &scratch, count, sizeof *narrow);
    float *weights = sn_write_take(writer, &scratch, count, sizeof *weights);
    uint32_t highest = 0;
    for (size_t i = 0; weights && i < count; i++) {
        const size_t slot = set * SET + i % SET;
        const influence one = slot < stride ? all[i / SET * stride + slot] : (influence){0, 0};
        joints[i] = (uint16_t)one.joint;
        narrow[i] = (uint8_t)one.joint;
        weights[i] = one.weight;
        highest = SN_MAX(highest, one.joint);
    }
    if (highest > UINT16_MAX)
        sn_write_fail(writer, SINEW_ERROR_LIMIT, "a mesh uses joint %lu of its skin, and glTF has room for 65536",
                      (unsigned long)highest);
    char name[32];
    snprintf(name, sizeof name, "JOINTS_%zu", set);
    const sn_write_array array = highest > UINT8_MAX
                                     ? vertex_array(joints, SN_GL_UNSIGNED_SHORT, SET, mesh->vertex_count)
                                     : vertex_array(narrow, SN_GL_UNSIGNED_BYTE, SET, mesh->vertex_count);
    sinew_json_write_number(json, name, sn_write_accessor(writer, array));
    snprintf(name, sizeof name, "WEIGHTS_%zu", set);
    sinew_json_write_number(json, name, sn_write_vertex_floats(writer, weights, SET, mesh->vertex_count, false));
    sn_arena_free(&scratch);
}

void sn_write_influences(sn_writer *writer, sinew_json_writer *json, const sinew_mesh_desc *mesh) {
    const size_t stride = (size_t)mesh->influence_count, count = stride * (size_t)mesh->vertex_count;
    sn_arena scratch = sn_arena_make(&writer->allocator);
    influence *all = sn_write_take(writer, &scratch, count, sizeof *all);
    for (size_t i = 0; all && i < count; i++)
        all[i] = (influence){mesh->joints[i], mesh->weights[i]};
    size_t most = 0;
    for (size_t i = 0; all && i < count; i += stride) {
        const size_t used = order_influences(all + i, stride);
        most = SN_MAX(most, used);
    }
    for (size_t set = 0; set * SET < most; set++)
        write_set(writer, json, mesh, all, set);
    sn_arena_free(&scratch);
}
