/* Finds the joints, colliders and centres of springs in a rig. */
#include "springs/binding.h"

#include "asset/path.h"
#include "asset/roles.h"
#include "simd/paths.h"

#include <sinew/model.h>

SN_DECLARE_PATHS(sn_spring_kernels, sn_springs);

typedef struct finder {
    sn_spring_binding *b;
    sinew_error *error;
    int *joint_at;    /* by node: 1 plus its place among the joints, or 0 */
    int *first_child; /* by node: the first that lies some way off, or -1 */
    int *all;         /* every collider's index */
    int pairs;
} finder;

static bool is_zero(const float *vector) {
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

static sinew_status find_node(const finder *f, const char *path, int *node) {
    SN_TRY(sn_path_require(f->b->rig, path, f->b->binder->root_bone, node, f->error));
    sn_modifier_reads(f->b->modifier, f->b->rig, *node);
    return SINEW_OK;
}

/* Carries on the bone that leads to a node, in the node's own space. */
static void repeat_bone(const sinew_transform *rest, float *tip) {
    sn_vec3_store(tip, sn_rotate(sn_quat_inverse(sn_quat_load(rest->rotation)), sn_vec3_load(rest->translation)));
    for (int k = 0; k < 3; k++)
        tip[k] = fabsf(rest->scale[k]) > 1e-9F ? tip[k] / rest->scale[k] : 0;
}

/* `end` is -1 for a last bone. */
static sinew_status add_joint(finder *f, const sn_found_chain *chain, const sinew_spring_joint *desc, int node,
                              int end) {
    sn_spring_binding *b = f->b;
    if (f->joint_at[node])
        return sn_fail(f->error, SINEW_ERROR_ARGUMENT, "\"%.200s\" already swings in chain \"%.200s\"",
                       b->rig->nodes[node].name, b->joints[f->joint_at[node] - 1].chain->desc->name);
    f->pairs += chain->collider_count;
    if (b->joint_count == SINEW_MAX_SPRING_JOINTS || f->pairs > SINEW_MAX_COLLISION_PAIRS)
        return sn_fail(f->error, SINEW_ERROR_LIMIT, "the limits are %d joints, and %d pairs of a joint and a collider",
                       SINEW_MAX_SPRING_JOINTS, SINEW_MAX_COLLISION_PAIRS);
    sn_found_joint *joint = &b->joints[b->joint_count++];
    *joint = (sn_found_joint){chain, desc, node, .end = end < 0 ? node : end};
    f->joint_at[node] = b->joint_count;
    if (end < 0 && is_zero(chain->desc->tip))
        repeat_bone(b->rig->nodes[node].rest, joint->tip);
    else if (end < 0)
        memcpy(joint->tip, chain->desc->tip, sizeof joint->tip);
    sn_modifier_reads(b->modifier, b->rig, joint->end);
    return SINEW_OK;
}

static sinew_status add_listed_joints(finder *f, const sn_found_chain *chain) {
    const sinew_spring_chain *desc = chain->desc;
    const sinew_rig *rig = f->b->rig;
    int node;
    SN_TRY(find_node(f, desc->joints[0].node, &node));
    if (desc->joint_count == 1) {
        SN_TRY(add_joint(f, chain, desc->joints, node, f->first_child[node]));
        if (f->first_child[node] < 0 && is_zero(f->b->joints[f->b->joint_count - 1].tip))
            return sn_fail(f->error, SINEW_ERROR_ARGUMENT,
                           "\"%.200s\" has no bone to swing: give the chain a tip, or start it lower",
                           rig->nodes[node].name);
        return SINEW_OK;
    }
    for (int i = 1; i < desc->joint_count; i++) {
        int next;
        SN_TRY(find_node(f, desc->joints[i].node, &next));
        if (next == node || !sn_is_above(rig, node, next))
            return sn_fail(f->error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is not below \"%.200s\"", rig->nodes[next].name,
                           rig->nodes[node].name);
        SN_TRY(add_joint(f, chain, &desc->joints[i - 1], node, next));
        node = next;
    }
    return is_zero(desc->tip) ? SINEW_OK : add_joint(f, chain, &desc->joints[desc->joint_count - 1], node, -1);
}

static sinew_status find_space(finder *f, const char *center, int *space) {
    int *count = &f->b->springs->center_count;
    int node;
    SN_TRY(find_node(f, center, &node));
    for (*space = 1; *space <= *count; ++*space)
        if (f->b->centers[*space - 1] == node)
            return SINEW_OK;
    if (*count == SINEW_MAX_SPRING_CENTERS)
        return sn_fail(f->error, SINEW_ERROR_LIMIT, "the limit is %d centres", SINEW_MAX_SPRING_CENTERS);
    f->b->centers[(*count)++] = node;
    return SINEW_OK;
}

static sinew_status add_chain(finder *f, const sinew_spring_chain *desc, int first_collider) {
    sn_spring_binding *b = f->b;
    sn_found_chain *chain = SN_TAKE(&b->scratch, sn_found_chain, 1);
    int *picked = SN_TAKE(&b->scratch, int, desc->collider_count);
    const int name = sn_names_add(&b->springs->names, b->binder->arena, desc->name);
    if (b->scratch.failed || name < 0)
        return sn_fail_memory(f->error);
    for (int i = 0; i < desc->collider_count; i++)
        picked[i] = first_collider + desc->colliders[i];
    *chain = (sn_found_chain){desc, name, .colliders = desc->picks_colliders ? picked : f->all,
                              .collider_count = desc->picks_colliders ? desc->collider_count : b->collider_count};
    chain->collider_hash = sn_hash(0, chain->colliders, (size_t)chain->collider_count * sizeof(int));
    if (desc->center)
        SN_TRY(find_space(f, desc->center, &chain->space));
    return add_listed_joints(f, chain);
}

static sinew_status add_declared(finder *f, const sinew_springs_desc *desc, int first_collider) {
    for (int i = 0; i < desc->collider_count; i++) {
        sn_found_collider *collider = &f->b->colliders[first_collider + i];
        *collider = (sn_found_collider){&desc->colliders[i], -1};
        if (collider->desc->node)
            SN_TRY_AT(find_node(f, collider->desc->node, &collider->node), f->error, "collider %d", i);
    }
    for (int i = 0; i < desc->chain_count; i++)
        SN_TRY_AT(add_chain(f, &desc->chains[i], first_collider), f->error, "chain \"%.200s\"", desc->chains[i].name);
    return SINEW_OK;
}

/* Gives the nodes below a chain of one joint to that chain, and finds what hangs from what. */
static sinew_status spread(finder *f) {
    sn_spring_binding *b = f->b;
    for (int position = 0; position < b->rig->node_count; position++) {
        const int node = sn_rig_ordered(b->rig, position);
        const int parent = b->rig->nodes[node].parent;
        const int carrier = parent < 0 ? -1 : b->carriers[parent];
        const sn_found_joint *above = carrier < 0 ? NULL : &b->joints[f->joint_at[carrier] - 1];
        const bool has_bone = f->first_child[node] >= 0 || !is_zero(b->rig->nodes[node].rest->translation);
        if (!f->joint_at[node] && above && above->chain->desc->joint_count == 1 && has_bone)
            SN_TRY(add_joint(f, above->chain, above->desc, node, f->first_child[node]));
        b->carriers[node] = f->joint_at[node] ? node : carrier;
        if (f->joint_at[node] && above)
            b->joints[f->joint_at[node] - 1].depth = above->depth + 1;
    }
    return SINEW_OK;
}

static sinew_status find_all(sn_spring_binding *b, sinew_error *error) {
    static const sinew_springs_desc none = {0};
    const sinew_springs_desc *desc = b->modifier->desc;
    const sinew_graph *of_model = sinew_model_own(b->binder->definition->settings.model);
    const sinew_springs_desc *own = desc->own ? sinew_graph_springs(of_model) : &none;
    if (!own)
        sn_warn(&b->binder->reporter, "the model has no springs of its own to turn on");
    own = own ? own : &none;
    b->modifier->fingerprint = own == &none ? 0 : of_model->fingerprint;

    const int node_count = b->rig->node_count;
    b->collider_count = own->collider_count + desc->collider_count;
    b->colliders = SN_TAKE(&b->scratch, sn_found_collider, b->collider_count);
    b->joints = SN_TAKE(&b->scratch, sn_found_joint, SN_MIN(node_count, SINEW_MAX_SPRING_JOINTS));
    b->carriers = SN_TAKE(&b->scratch, int, node_count);
    finder f = {b, error, .joint_at = SN_TAKE(&b->scratch, int, node_count)};
    f.first_child = SN_TAKE(&b->scratch, int, node_count);
    f.all = SN_TAKE(&b->scratch, int, b->collider_count);
    if (b->scratch.failed)
        return sn_fail_memory(error);
    memset(f.first_child, -1, (size_t)node_count * sizeof(int));
    for (int node = node_count - 1; node >= 0; node--)
        if (b->rig->nodes[node].parent >= 0 && !is_zero(b->rig->nodes[node].rest->translation))
            f.first_child[b->rig->nodes[node].parent] = node;
    for (int i = 0; i < b->collider_count; i++)
        f.all[i] = i;
    SN_TRY_AT(add_declared(&f, own, 0), error, "the model's own");
    SN_TRY(add_declared(&f, desc, own->collider_count));
    SN_TRY(spread(&f));
    return sn_springs_make_batches(b) ? SINEW_OK : sn_fail_memory(error);
}

static void choose_kernels(sn_spring_binding *b) {
    b->slice_width = SN_BATCH;
#if defined(SN_HAVE_WASM)
    b->springs->kernels = &sn_springs_wasm;
#else
    const sinew_simd path = b->binder->definition->settings.path;
    b->springs->kernels = &sn_springs_scalar;
    if (path == SINEW_SIMD_SCALAR)
        return;
#endif
#if defined(SN_HAVE_NEON)
    b->springs->kernels = &sn_springs_neon;
#elif defined(SN_HAVE_SSE2)
    b->springs->kernels = &sn_springs_sse2;
    if (path != SINEW_SIMD_SSE2)
        b->slice_width = path == SINEW_SIMD_AVX2 ? 8 : SN_LANES;
#endif
}

static void lay_out(sn_springs *springs, sn_modifier *modifier) {
    const size_t batches = (size_t)springs->plan.batch_count;
    const size_t colliders = (size_t)springs->plan.collider_batch_count * sizeof(sn_segments);
    const size_t centers = (size_t)springs->center_count, matrix = 12 * sizeof(float);
    springs->parts.swings = (size_t)springs->names.count;
    springs->parts.colliders = springs->parts.swings + batches * sizeof(sn_swing) / sizeof(float);
    springs->parts.centers = springs->parts.colliders + colliders / sizeof(float);
    springs->parts.end = springs->parts.centers + centers * 12;
    modifier->state_size = sizeof(sn_springs_state) + springs->parts.end * sizeof(float);

    springs->scratch.carriers = ((size_t)springs->plan.steps.count + 1) * matrix;
    springs->scratch.measures = springs->scratch.carriers + (centers + 1) * matrix;
    springs->scratch.colliders = springs->scratch.measures + batches * sizeof(sn_measures);
    springs->scratch.passing_colliders = springs->scratch.colliders + colliders;
    springs->scratch.bends = springs->scratch.passing_colliders + colliders;
    modifier->scratch_size = springs->scratch.bends + (batches * SN_BATCH + 1) * SN_BEND_STRIDE * sizeof(float);
}

sinew_status sn_springs_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error) {
    sn_spring_binding binding = {modifier, binder, binder->rig, SN_TAKE(binder->arena, sn_springs, 1),
                                 .scratch = sn_arena_make(&binder->arena->allocator)};
    if (!binding.springs)
        return sn_fail_memory(error);
    choose_kernels(&binding);
    const sinew_status status = find_all(&binding, error);
    sn_arena_free(&binding.scratch);
    SN_TRY(status);
    modifier->bound = binding.springs;
    modifier->needs_world = true;
    lay_out(binding.springs, modifier);
    return SINEW_OK;
}
