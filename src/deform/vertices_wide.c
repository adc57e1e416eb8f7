/* Morphs a span of vertices into the stack, and then skins it into the host's buffers. A lane is a vertex. */
#include "deform/vertices.h"

#include "simd/wide.h"

#include <float.h>

enum {
    PALETTE = WIDE == 8 ? 64 : 128, /* bones whose matrices fit on the stack. A mesh with more uses it as a cache */
    MOST_LISTED = 128
};

/* The palette holds each number in every lane, unless the path can broadcast an operand as it loads it. */
#if WIDE == 16
typedef float entry;
#define entry_of(number) (number)
#define entry_lanes wide_splat
#else
typedef wide entry;
#define entry_of wide_splat
#define entry_lanes(stored) (stored)
#endif

static const size_t widths[SN_ATTRIBUTES] = {3, 3, 4};

typedef struct wide3 {
    wide x, y, z;
} wide3;

typedef struct wide_affine {
    wide m[12];
} wide_affine;

typedef struct bone_palette {
    entry matrices[PALETTE][12]; /* bone b is at b % PALETTE */
    uint32_t bones[PALETTE];     /* what each place holds; kept only for a cache */
} bone_palette;

/* The targets that have a weight. If they are too many to list, `count` is that of all targets. */
typedef struct active_targets {
    int count;
    int listed[MOST_LISTED];
} active_targets;

/* Consecutive blocks, and where they go. */
typedef struct batch {
    const sn_posed *posed;
    bone_palette *palette;
    size_t first, count;
    const sn_block *in[SN_ATTRIBUTES];
    float *out[SN_ATTRIBUTES]; /* NULL if not wanted */
} batch;

SN_INLINE wide3 load3(const sn_block *block, size_t lane) {
    return (wide3){wide_load(block->axis[0].lane + lane), wide_load(block->axis[1].lane + lane),
                   wide_load(block->axis[2].lane + lane)};
}

SN_INLINE wide dot(wide3 a, wide3 b) {
    return wide_madd(a.z, b.z, wide_madd(a.y, b.y, wide_mul(a.x, b.x)));
}

SN_INLINE wide3 cross(wide3 a, wide3 b) {
    return (wide3){wide_nmadd(a.z, b.y, wide_mul(a.y, b.z)), wide_nmadd(a.x, b.z, wide_mul(a.z, b.x)),
                   wide_nmadd(a.y, b.x, wide_mul(a.x, b.y))};
}

SN_INLINE wide3 row(const wide_affine *a, int index) {
    return (wide3){a->m[4 * index], a->m[4 * index + 1], a->m[4 * index + 2]};
}

SN_INLINE wide3 move_direction(const wide_affine *a, wide3 v) {
    return (wide3){dot(row(a, 0), v), dot(row(a, 1), v), dot(row(a, 2), v)};
}

SN_INLINE wide3 move_point(const wide_affine *a, wide3 v) {
    wide moved[3];
    for (int i = 0; i < 3; i++) {
        const wide *m = a->m + 4 * i;
        moved[i] = wide_madd(m[2], v.z, wide_madd(m[1], v.y, wide_madd(m[0], v.x, m[3])));
    }
    return (wide3){moved[0], moved[1], moved[2]};
}

/* By the cofactors: the inverse transpose times the determinant, which exists even where the inverse does not. */
SN_INLINE wide3 move_normal(const wide_affine *a, wide3 normal) {
    const wide3 turned = cross(normal, row(a, 0));
    return (wide3){dot(normal, cross(row(a, 1), row(a, 2))), wide_sub(wide_splat(0), dot(row(a, 2), turned)),
                   dot(row(a, 1), turned)};
}

/* -1 where the matrix mirrors, else 1. */
SN_INLINE wide orientation(const wide_affine *a) {
    const wide determinant = dot(row(a, 0), cross(row(a, 1), row(a, 2)));
    return wide_select(wide_less(determinant, wide_splat(0)), wide_splat(-1), wide_splat(1));
}

/* `v` at length 1 and times `sign`, or the mesh's own vector where `v` has no length that floats can measure. */
SN_INLINE wide3 unit(wide3 v, wide sign, const sn_block *own, size_t lane) {
    const wide squared = wide_max(dot(v, v), wide_splat(0)); /* turns the NaN of an overflow into 0 */
    const wide factor = wide_div(sign, wide_sqrt(squared));
    v = (wide3){wide_mul(v.x, factor), wide_mul(v.y, factor), wide_mul(v.z, factor)};
    const wide_mask lost = wide_less(wide_min(squared, wide_sub(wide_splat(FLT_MAX), squared)), wide_splat(FLT_MIN));
    if (SN_UNLIKELY(wide_any(lost))) {
        const wide3 kept = load3(own, lane);
        v = (wide3){wide_select(lost, kept.x, v.x), wide_select(lost, kept.y, v.y), wide_select(lost, kept.z, v.z)};
    }
    return v;
}

SN_INLINE void store_tangents(float *to, wide3 v, wide handedness) {
    float quads[4 * SN_BLOCK];
    wide_store_quads(quads, v.x, v.y, v.z, handedness);
    for (int i = 0; i < WIDE; i++)
        memcpy(to + 4 * i, quads + 16 * (i % 4) + 4 * (i / 4), 4 * sizeof *to);
}

/* `a` is NULL to leave the vertices where they are. */
SN_INLINE void emit(const batch *work, size_t block, size_t lane, const wide_affine *a, bool raw) {
    const sinew_mesh *mesh = work->posed->mesh;
    const size_t vertex = block * SN_BLOCK + lane;
    if (work->out[SN_POSITION]) {
        wide3 v = load3(work->in[SN_POSITION] + block, lane);
        v = a ? move_point(a, v) : v;
        wide_store_triples(work->out[SN_POSITION] + 3 * vertex, v.x, v.y, v.z);
    }
    if (work->out[SN_NORMAL]) {
        wide3 v = load3(work->in[SN_NORMAL] + block, lane);
        v = !a ? v : raw ? move_direction(a, v) : move_normal(a, v);
        if (!raw)
            v = unit(v, a ? orientation(a) : wide_splat(1), mesh->blocks[SN_NORMAL] + work->first + block, lane);
        wide_store_triples(work->out[SN_NORMAL] + 3 * vertex, v.x, v.y, v.z);
    }
    if (work->out[SN_TANGENT]) {
        wide3 v = load3(work->in[SN_TANGENT] + block, lane);
        wide handedness = wide_load(mesh->handedness[work->first + block].lane + lane);
        v = a ? move_direction(a, v) : v;
        if (!raw)
            v = unit(v, wide_splat(1), mesh->blocks[SN_TANGENT] + work->first + block, lane);
        handedness = a && !raw ? wide_mul(handedness, orientation(a)) : handedness;
        store_tangents(work->out[SN_TANGENT] + 4 * vertex, v, handedness);
    }
}

static SN_NOINLINE void compute_bone(bone_palette *palette, const sn_posed *posed, uint32_t bone) {
    float product[12];
    if (posed->skin) {
        const size_t joint = posed->mesh->skinning.joints[bone];
        wide_multiply_affine(product, posed->matrices + 12 * (size_t)posed->skin->nodes[joint],
                             posed->skin->inverse_binds + 12 * joint, 4);
    }
    for (int i = 0; i < 12; i++)
        palette->matrices[bone % PALETTE][i] = entry_of((posed->skin ? product : posed->matrices)[i]);
    palette->bones[bone % PALETTE] = bone;
}

SN_INLINE const entry *bone_matrix(const batch *work, uint32_t bone, bool cached) {
    if (cached && SN_UNLIKELY(work->palette->bones[bone % PALETTE] != bone))
        compute_bone(work->palette, work->posed, bone);
    return work->palette->matrices[cached ? bone % PALETTE : bone];
}

SN_INLINE void emit_rigid(const batch *work, size_t block, const entry *matrix, bool raw) {
    wide_affine a;
    for (int i = 0; i < 12; i++)
        a.m[i] = entry_lanes(matrix[i]);
    for (size_t lane = 0; lane < SN_BLOCK; lane += WIDE)
        emit(work, block, lane, &a, raw);
}

SN_INLINE void emit_blended(const batch *work, size_t block, const uint32_t *bones, const sn_lanes *weights,
                            const uint16_t *pulled, size_t count, bool raw, bool cached) {
    for (size_t lane = 0; lane < SN_BLOCK; lane += WIDE) {
        wide_affine a;
        const entry *matrix = bone_matrix(work, bones[0], cached);
        wide weight = wide_load(weights[0].lane + lane);
        for (int i = 0; i < 12; i++)
            a.m[i] = wide_mul(weight, entry_lanes(matrix[i]));
        for (size_t k = 1; k < count; k++) {
            if (WIDE < SN_BLOCK && !(pulled[k] & WIDE_BITS << lane))
                continue;
            matrix = bone_matrix(work, bones[k], cached);
            weight = wide_load(weights[k].lane + lane);
            for (int i = 0; i < 12; i++)
                a.m[i] = wide_madd(weight, entry_lanes(matrix[i]), a.m[i]);
        }
        emit(work, block, lane, &a, raw);
    }
}

/* `work` is a copy, so that the compiler knows that the stores leave it alone. */
SN_INLINE void skin(batch work, bool raw, bool cached) {
    const sn_skinning skinning = work.posed->mesh->skinning;
    const bool rigid = !work.posed->skin;
    for (size_t block = 0; block < work.count; block++) {
        const size_t start = rigid ? 0 : skinning.first[work.first + block];
        const size_t count = rigid ? 1 : skinning.first[work.first + block + 1] - start;
        if (count == 1)
            emit_rigid(&work, block, bone_matrix(&work, rigid ? 0 : skinning.bones[start], cached), raw);
        else
            emit_blended(&work, block, skinning.bones + start, skinning.weights + start, skinning.pulled + start, count,
                         raw, cached);
    }
}

/* Tells the compiler which buffers the usual call has. */
SN_INLINE void skin_usual(batch work, bool raw) {
    work.out[SN_TANGENT] = NULL;
    skin(work, raw, false);
}

static SN_NOINLINE void run(const batch *work, bool raw) {
    if (!work->posed->matrices) {
        const batch copy = *work;
        for (size_t block = 0; block < copy.count; block++)
            for (size_t lane = 0; lane < SN_BLOCK; lane += WIDE)
                emit(&copy, block, lane, NULL, raw);
    } else if (work->posed->mesh->skinning.bone_count > PALETTE) {
        skin(*work, raw, true);
    } else if (work->out[SN_TANGENT] || !work->out[SN_POSITION]) {
        skin(*work, raw, false);
    } else if (raw) {
        skin_usual(*work, true);
    } else {
        skin_usual(*work, false);
    }
}

/* The last block of `work`, if the mesh ends inside it, goes through the stack so that no buffer needs padding. */
static void run_to_end(batch *work, size_t vertex_count, bool raw) {
    const size_t whole = vertex_count / SN_BLOCK;
    work->count = whole;
    run(work, raw);
    if (vertex_count % SN_BLOCK == 0)
        return;
    float last[SN_ATTRIBUTES][4 * SN_BLOCK];
    batch tail = {work->posed, work->palette, work->first + whole, 1, {NULL}, {NULL}};
    for (int i = 0; i < SN_ATTRIBUTES; i++)
        if (work->out[i]) {
            tail.in[i] = work->in[i] + whole;
            tail.out[i] = last[i];
        }
    run(&tail, raw);
    for (int i = 0; i < SN_ATTRIBUTES; i++)
        if (work->out[i])
            memcpy(work->out[i] + whole * SN_BLOCK * widths[i], last[i],
                   vertex_count % SN_BLOCK * widths[i] * sizeof(float));
}

SN_INLINE void add_block(sn_block *sum, const sn_block *delta, wide weight) {
    for (int axis = 0; axis < 3; axis++)
        for (size_t lane = 0; lane < SN_BLOCK; lane += WIDE) {
            float *to = sum->axis[axis].lane + lane;
            wide_store(to, wide_madd(wide_load(delta->axis[axis].lane + lane), weight, wide_load(to)));
        }
}

static void find_active(active_targets *active, const sn_posed *posed) {
    int count = 0;
    for (int i = 0; i < posed->weight_count; i++)
        if (posed->weights[i] != 0)
            active->listed[count++ % MOST_LISTED] = i;
    active->count = count > MOST_LISTED ? posed->weight_count : count;
}

/* A span's blocks after morphing: in `scratch`, or the mesh's own if nothing moves them. */
static const sn_block *morph(const sn_posed *posed, const active_targets *active, int attribute, size_t first,
                             sn_block *scratch) {
    const sinew_mesh *mesh = posed->mesh;
    const sn_block *result = mesh->blocks[attribute] + first;
    for (int k = 0; k < active->count; k++) {
        const int i = active->count > MOST_LISTED ? k : active->listed[k];
        const sn_deltas deltas = mesh->targets[i].deltas[attribute];
        const sn_span span = deltas.spans ? deltas.spans[first / SN_SPAN_BLOCKS] : (sn_span){0, 0};
        if (!span.moved || posed->weights[i] == 0)
            continue;
        if (result != scratch)
            result =
                memcpy(scratch, result, SN_MIN((size_t)mesh->block_count - first, SN_SPAN_BLOCKS) * sizeof *result);
        const wide weight = wide_splat(posed->weights[i]);
        const sn_block *delta = deltas.blocks + span.first;
        sn_block *sum = scratch;
        for (uint32_t moved = span.moved; moved; moved >>= 1, sum++)
            if (moved & 1)
                add_block(sum, delta++, weight);
    }
    return result;
}

static void deform(const sn_posed *posed, const sinew_vertices *vertices) {
    bone_palette palette;
    const int bone_count = posed->skin ? posed->mesh->skinning.bone_count : posed->matrices != NULL;
    for (int bone = 0; bone < SN_MIN(bone_count, PALETTE); bone++)
        compute_bone(&palette, posed, (uint32_t)bone);

    active_targets active;
    find_active(&active, posed);
    _Alignas(SN_CACHE_LINE) sn_block scratch[SN_ATTRIBUTES][SN_SPAN_BLOCKS];
    float *const out[SN_ATTRIBUTES] = {vertices->positions, vertices->normals, vertices->tangents};
    const size_t vertex_count = (size_t)posed->mesh->data.vertex_count;
    const size_t step = active.count ? (size_t)SN_SPAN_BLOCKS * SN_BLOCK : vertex_count;
    for (size_t vertex = 0; vertex < vertex_count; vertex += step) {
        batch work = {posed, &palette, vertex / SN_BLOCK, 0, {NULL}, {NULL}};
        for (int i = 0; i < SN_ATTRIBUTES; i++)
            if (out[i]) {
                work.in[i] = morph(posed, &active, i, work.first, scratch[i]);
                work.out[i] = out[i] + vertex * widths[i];
            }
        run_to_end(&work, SN_MIN(vertex_count - vertex, step), vertices->raw_directions);
    }
}

const sn_deformer SN_WIDE(sn_deformers) = {deform};
