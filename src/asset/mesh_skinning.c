/* Scales a mesh's skin weights to sum to 1, and regroups them by block. */
#include "asset/mesh.h"

#include "base/error.h"

enum {
    JOINT_LIMIT = 1 << 24
};

/* Smaller shares cannot change a float, and their products could be denormal, which is slow. */
#define SMALLEST_SHARE 1e-20

typedef struct regrouping {
    uint32_t *table; /* hashes a joint to its bone plus 1 */
    int table_bits;
    uint32_t *joints;    /* for each bone */
    uint32_t *run_entry; /* for each bone: its latest place in the blocks' runs, plus 1 */
    uint32_t *entries;   /* for each influence with a weight: its place in its block's run */
    uint32_t *run_bones;
    uint32_t bone_count, entry_count;
} regrouping;

static sinew_status normalize_vertex(const sinew_mesh_desc *desc, size_t vertex, uint32_t *joints, float *weights,
                                     sinew_error *error) {
    const size_t first = vertex * (size_t)desc->influence_count;
    const size_t end = first + (size_t)desc->influence_count;
    double sum = 0;
    for (size_t i = first; i < end; i++) {
        if (desc->weights[i] < 0)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "a skin weight of vertex %zu is %s, and must be 0 or more",
                           vertex, sn_number(desc->weights[i]).text);
        if (desc->weights[i] > 0 && desc->joints[i] >= JOINT_LIMIT)
            return sn_fail(error, SINEW_ERROR_LIMIT, "vertex %zu uses joint %lu: a skin has at most %d joints", vertex,
                           (unsigned long)desc->joints[i], JOINT_LIMIT);
        sum += desc->weights[i];
    }
    if (sum == 0) {
        weights[first] = 1;
        return SINEW_OK;
    }
    const double scale = 1 / sum;
    for (size_t i = first; i < end; i++) {
        const double share = desc->weights[i] * scale;
        weights[i] = share < SMALLEST_SHARE ? 0 : (float)share;
        joints[i] = share < SMALLEST_SHARE ? 0 : desc->joints[i];
    }
    return SINEW_OK;
}

static sinew_status normalize(sinew_mesh *mesh, const sinew_mesh_desc *desc, size_t count, sinew_error *error) {
    SN_TRY(sn_check_floats("weights", desc->weights, count, error));
    uint32_t *joints = SN_TAKE(&mesh->asset.arena, uint32_t, count);
    float *weights = SN_TAKE(&mesh->asset.arena, float, count);
    if (!joints || !weights)
        return sn_fail_memory(error);
    for (size_t i = 0; i < (size_t)desc->vertex_count; i++)
        SN_TRY(normalize_vertex(desc, i, joints, weights, error));
    uint32_t needed = 0;
    for (size_t i = 0; i < count; i++)
        needed = SN_MAX(needed, joints[i] + 1);
    mesh->data.joints = joints;
    mesh->data.weights = weights;
    mesh->skinning.joints_needed = (int)needed;
    return SINEW_OK;
}

/* A hash table, because a table by joint could be far larger than the mesh. */
static uint32_t bone_of(regrouping *work, uint32_t joint) {
    uint32_t slot = (joint * 2654435769U) >> (32 - work->table_bits);
    while (work->table[slot] && work->joints[work->table[slot] - 1] != joint)
        slot = (slot + 1) & ((1U << work->table_bits) - 1);
    if (!work->table[slot]) {
        work->joints[work->bone_count++] = joint;
        work->table[slot] = work->bone_count;
    }
    return work->table[slot] - 1;
}

static void list_bones(regrouping *work, const sinew_mesh *mesh, uint32_t *first) {
    const size_t influences = (size_t)mesh->data.influence_count;
    for (size_t block = 0; block < (size_t)mesh->block_count; block++) {
        const size_t start = block * SN_BLOCK * influences;
        const size_t end = start + sn_block_vertex_count(mesh, block) * influences;
        for (size_t i = start; i < end; i++) {
            if (mesh->data.weights[i] == 0)
                continue;
            const uint32_t bone = bone_of(work, mesh->data.joints[i]);
            if (work->run_entry[bone] <= first[block]) {
                work->run_bones[work->entry_count++] = bone;
                work->run_entry[bone] = work->entry_count;
            }
            work->entries[i] = work->run_entry[bone] - 1;
        }
        first[block + 1] = work->entry_count;
    }
}

static sinew_status spread_weights(const regrouping *work, sinew_mesh *mesh, const sn_extent *reach,
                                   sinew_error *error) {
    sn_arena *arena = &mesh->asset.arena;
    sn_lanes *weights = SN_TAKE(arena, sn_lanes, work->entry_count);
    uint16_t *pulled = SN_TAKE(arena, uint16_t, work->entry_count);
    sn_region *regions = SN_TAKE(arena, sn_region, work->bone_count);
    mesh->skinning.bone_count = (int)work->bone_count;
    mesh->skinning.joints = sn_arena_copy(arena, work->joints, work->bone_count, sizeof(uint32_t));
    mesh->skinning.bones = sn_arena_copy(arena, work->run_bones, work->entry_count, sizeof(uint32_t));
    mesh->skinning.weights = weights;
    mesh->skinning.pulled = pulled;
    mesh->skinning.regions = regions;
    if (arena->failed)
        return sn_fail_memory(error);
    for (uint32_t bone = 0; bone < work->bone_count; bone++)
        regions[bone].box = sn_extent_empty();
    const size_t influences = (size_t)mesh->data.influence_count;
    for (size_t vertex = 0; vertex < (size_t)mesh->data.vertex_count; vertex++)
        for (size_t i = vertex * influences; i < (vertex + 1) * influences; i++) {
            if (mesh->data.weights[i] == 0)
                continue;
            weights[work->entries[i]].lane[vertex % SN_BLOCK] += mesh->data.weights[i];
            pulled[work->entries[i]] |= (uint16_t)(1U << vertex % SN_BLOCK);
            sn_region_include(&regions[work->run_bones[work->entries[i]]], mesh, reach, vertex);
        }
    return SINEW_OK;
}

static sinew_status regroup(sinew_mesh *mesh, size_t count, const sn_extent *reach, sn_arena *scratch,
                            sinew_error *error) {
    const size_t most_bones = SN_MIN(count, (size_t)mesh->skinning.joints_needed);
    regrouping work = {.table_bits = 1};
    while ((size_t)1 << work.table_bits < 2 * most_bones)
        work.table_bits++;
    work.table = SN_TAKE(scratch, uint32_t, (size_t)1 << work.table_bits);
    work.joints = SN_TAKE(scratch, uint32_t, most_bones);
    work.run_entry = SN_TAKE(scratch, uint32_t, most_bones);
    work.entries = SN_TAKE(scratch, uint32_t, count);
    work.run_bones = SN_TAKE(scratch, uint32_t, SN_MIN(count, (uint64_t)most_bones * (uint64_t)mesh->block_count));
    uint32_t *first = SN_TAKE(&mesh->asset.arena, uint32_t, mesh->block_count + 1);
    if (scratch->failed || !first)
        return sn_fail_memory(error);
    list_bones(&work, mesh, first);
    mesh->skinning.first = first;
    return spread_weights(&work, mesh, reach, error);
}

sinew_status sn_mesh_pack_skinning(sinew_mesh *mesh, const sinew_mesh_desc *desc, const sn_extent *reach,
                                   sinew_error *error) {
    mesh->data.joints = NULL;
    mesh->data.weights = NULL;
    if (!desc->influence_count)
        return SINEW_OK;
    const size_t count = (size_t)desc->vertex_count * (size_t)desc->influence_count;
    SN_TRY(normalize(mesh, desc, count, error));
    sn_arena scratch = sn_arena_make(&desc->allocator);
    const sinew_status status = regroup(mesh, count, reach, &scratch, error);
    sn_arena_free(&scratch);
    return status;
}
