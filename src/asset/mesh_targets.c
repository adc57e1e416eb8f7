/* Packs a mesh's morph targets, leaving out the blocks that they do not move. */
#include "asset/mesh.h"

#include "base/error.h"

#include <math.h>

/* Smaller deltas are stored as zero: times a small weight they would be denormal, which is slow. */
#define SMALLEST_DELTA 1e-25F

static bool block_moves(const sinew_mesh *mesh, const float *deltas, size_t block) {
    const size_t count = 3 * sn_block_vertex_count(mesh, block);
    int moves = 0;
    for (size_t i = 0; i < count; i++)
        moves |= fabsf(deltas[block * SN_BLOCK * 3 + i]) >= SMALLEST_DELTA;
    return moves;
}

static void pack_block(sn_block *block, const float *deltas, size_t count) {
    sn_block_fill(block, deltas, 3, count);
    for (int axis = 0; axis < 3; axis++)
        for (int lane = 0; lane < SN_BLOCK; lane++) {
            float *delta = &block->axis[axis].lane[lane];
            *delta = fabsf(*delta) < SMALLEST_DELTA ? 0 : *delta;
        }
}

static void add_reach(sn_extent *of_target, sn_extent *of_vertices, const float *deltas, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float *delta = deltas + 3 * i;
        sn_extent_include(of_target, delta, delta);
        for (int axis = 0; axis < 3; axis++) {
            of_vertices[i].low[axis] += SN_MIN(delta[axis], 0);
            of_vertices[i].high[axis] += SN_MAX(delta[axis], 0);
        }
    }
}

/* A failure shows in the mesh's arena. */
static void pack_deltas(sinew_mesh *mesh, sn_target *target, sn_attribute attribute, const float *deltas,
                        sn_extent *reach) {
    const size_t block_count = (size_t)mesh->block_count;
    sn_span *spans = SN_TAKE(&mesh->asset.arena, sn_span, (block_count + SN_SPAN_BLOCKS - 1) / SN_SPAN_BLOCKS);
    uint32_t moved = 0;
    for (size_t i = 0; spans && i < block_count; i++) {
        if (i % SN_SPAN_BLOCKS == 0)
            spans[i / SN_SPAN_BLOCKS].first = moved;
        if (block_moves(mesh, deltas, i)) {
            spans[i / SN_SPAN_BLOCKS].moved |= 1U << (i % SN_SPAN_BLOCKS);
            moved++;
        }
    }
    sn_block *block = moved ? SN_TAKE(&mesh->asset.arena, sn_block, moved) : NULL;
    if (!block)
        return;
    target->deltas[attribute] = (sn_deltas){spans, block};
    for (size_t i = 0; i < block_count; i++) {
        if (!sn_spans_move(spans, i))
            continue;
        const size_t first = i * SN_BLOCK;
        pack_block(block++, deltas + 3 * first, sn_block_vertex_count(mesh, i));
        if (attribute == SN_POSITION)
            add_reach(&target->reach, reach + first, deltas + 3 * first, sn_block_vertex_count(mesh, i));
    }
}

static sinew_status pack_target(sinew_mesh *mesh, sn_target *target, const sinew_target_desc *desc, sn_extent *reach,
                                sinew_error *error) {
    static const char *const names[SN_ATTRIBUTES] = {"positions", "normals", "tangents"};
    const float *const deltas[SN_ATTRIBUTES] = {desc->positions, desc->normals, desc->tangents};
    for (int i = 0; i < SN_ATTRIBUTES; i++) {
        if (!deltas[i])
            continue;
        SN_TRY(sn_check_floats(names[i], deltas[i], 3 * (size_t)mesh->data.vertex_count, error));
        pack_deltas(mesh, target, (sn_attribute)i, deltas[i], reach);
    }
    return SINEW_OK;
}

sinew_status sn_mesh_pack_targets(sinew_mesh *mesh, const sinew_target_desc *targets, sn_extent *reach,
                                  sinew_error *error) {
    sn_target *packed = SN_TAKE(&mesh->asset.arena, sn_target, mesh->data.target_count);
    mesh->targets = packed;
    for (int i = 0; i < mesh->data.target_count; i++) {
        if (mesh->asset.arena.failed)
            return sn_fail_memory(error);
        sinew_target_desc target;
        SN_TRY(SN_READ_ELEMENT(&target, targets, i, error));
        const sinew_status status = pack_target(mesh, &packed[i], &target, reach, error);
        if (status != SINEW_OK) {
            sn_error_prefix(error, "morph target %d", i);
            return status;
        }
    }
    return SINEW_OK;
}
