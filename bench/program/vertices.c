/* The workloads that end in vertices. */
#include "bench.h"

#include <string.h>

static const sinew_mesh_desc *part_data(const bench *b, int part) {
    return sinew_mesh_data(sinew_model_part(b->model, part)->mesh);
}

static void make_buffers(bench *b) {
    int most = 0;
    for (int part = 0; part < sinew_model_part_count(b->model); part++)
        most = part_data(b, part)->vertex_count > most ? part_data(b, part)->vertex_count : most;
    b->vertices = (sinew_vertices){.size = sizeof b->vertices, .capacity = most, .simd = b->simd};
    b->vertices.positions = allocate(6 * (size_t)most, sizeof(float));
    b->vertices.normals = b->vertices.positions + 3 * (size_t)most;
    b->units = 0;
}

static void skin(bench *b) {
    const int part_count = sinew_model_part_count(b->model);
    for (int i = 0; i < b->count; i++)
        for (int part = 0; part < part_count; part++)
            if (sinew_model_part(b->model, part)->skin >= 0)
                check(b, sinew_model_deform(b->model, part, sinew_animator_pose(b->crowd[i]), &b->vertices, &b->error));
}

void set_up_skin(bench *b) {
    set_up_play(b);
    make_buffers(b);
    b->vertices.raw_directions = number_field(b, "unit_normals", 0) == 0;
    for (int part = 0; part < sinew_model_part_count(b->model); part++)
        if (sinew_model_part(b->model, part)->skin >= 0)
            b->units += (double)b->count * part_data(b, part)->vertex_count;
    b->frame = skin;
}

static void morph(bench *b) {
    for (int part = 0; part < sinew_model_part_count(b->model); part++)
        if (part_data(b, part)->target_count)
            check(b, sinew_mesh_morph(sinew_model_part(b->model, part)->mesh, b->weights,
                                      part_data(b, part)->target_count, &b->vertices, &b->error));
}

static void add_scaled(float *restrict sums, const float *restrict deltas, float weight, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * deltas[i];
}

/* What an engine does without a library: every target, every vertex, vectorised by the compiler. */
static void morph_plainly(bench *b) {
    for (int part = 0; part < sinew_model_part_count(b->model); part++) {
        const sinew_mesh_desc *mesh = part_data(b, part);
        const size_t floats = 3 * (size_t)mesh->vertex_count;
        if (mesh->target_count)
            memcpy(b->vertices.positions, mesh->positions, floats * sizeof(float));
        for (size_t target = 0; target < (size_t)mesh->target_count; target++)
            add_scaled(b->vertices.positions, b->dense_deltas[part] + target * floats, b->weights[target], floats);
    }
}

static void unpack_deltas(bench *b, int part) {
    const sinew_mesh_desc *mesh = part_data(b, part);
    const size_t floats = 3 * (size_t)mesh->vertex_count;
    float *delta = b->dense_deltas[part] = allocate(floats * (size_t)mesh->target_count, sizeof(float));
    float *texels = b->vertices.positions; /* which has the normals' room after it */
    for (int target = 0; target < mesh->target_count; target++) {
        check(b, sinew_mesh_morph_texture(sinew_model_part(b->model, part)->mesh, 3 * target, texels,
                                          mesh->vertex_count, &b->error));
        for (size_t i = 0; i < floats; i++)
            *delta++ = texels[i / 3 * 4 + i % 3];
    }
}

void set_up_morph(bench *b) {
    make_buffers(b);
    b->vertices.normals = NULL;
    b->dense_deltas = allocate((size_t)sinew_model_part_count(b->model), sizeof *b->dense_deltas);
    int targets = 0;
    for (int part = 0; part < sinew_model_part_count(b->model); part++) {
        const sinew_mesh_desc *mesh = part_data(b, part);
        targets = mesh->target_count > targets ? mesh->target_count : targets;
        b->units += mesh->target_count ? mesh->vertex_count : 0;
        unpack_deltas(b, part);
    }
    b->weights = allocate((size_t)targets, sizeof *b->weights);
    const int active = (int)number_field(b, "active", 1);
    for (int i = 0; i < active; i++)
        b->weights[i * targets / active] = 0.5F;
    b->frame = number_field(b, "plain", 0) != 0 ? morph_plainly : morph;
}
