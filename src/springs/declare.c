/* Springs in a graph: checking and copying a declaration, and its part of the fingerprint. */
#include "springs/springs.h"

static sinew_status check_range(const char *what, float value, double low, double high, sinew_error *error) {
    if (value >= low && value <= high)
        return SINEW_OK;
    return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is %s, and must be from %s to %s", what, sn_number(value).text,
                   sn_number(low).text, sn_number(high).text);
}

sinew_status sn_check_spring_vector(const char *what, const float *vector, sinew_error *error) {
    for (int k = 0; k < 3; k++)
        SN_TRY(check_range(what, vector[k], -SN_SPRING_LARGEST, SN_SPRING_LARGEST, error));
    return SINEW_OK;
}

static sinew_status check_count(const char *what, const void *items, int count, int most, sinew_error *error) {
    SN_TRY(sn_check_array(what, items, count, error));
    if (count > most)
        return sn_fail(error, SINEW_ERROR_LIMIT, "there are %d %s, and the limit is %d", count, what, most);
    return SINEW_OK;
}

static sinew_status keep_collider(sinew_graph_builder *builder, sinew_collider *copy, const sinew_collider *colliders,
                                  int index, sinew_error *error) {
    SN_TRY(SN_READ_ELEMENT(copy, colliders, index, error));
    SN_TRY(sn_check_enum("sinew_collider_shape", (int)copy->shape, SINEW_COLLIDER_PLANE, error));
    SN_TRY(sn_check_spring_vector("the offset", copy->offset, error));
    SN_TRY(sn_check_spring_vector("the end", copy->end, error));
    SN_TRY(sn_check_spring_vector("the normal", copy->normal, error));
    SN_TRY(check_range("the radius", copy->radius, 0, SN_SPRING_LARGEST, error));
    sn_builder_keep(builder, &copy->node);
    return SINEW_OK;
}

static sinew_status keep_joint(sinew_graph_builder *builder, sinew_spring_joint *copy, const sinew_spring_joint *joints,
                               int index, sinew_error *error) {
    SN_TRY(SN_READ_ELEMENT(copy, joints, index, error));
    if (!copy->node)
        return sn_fail_null(error, "its node");
    SN_TRY(check_range("the stiffness", copy->stiffness, 0, SN_SPRING_LARGEST, error));
    SN_TRY(check_range("the drag", copy->drag, 0, 1, error));
    SN_TRY(sn_check_spring_vector("the gravity", copy->gravity, error));
    SN_TRY(check_range("the radius", copy->radius, 0, SN_SPRING_LARGEST, error));
    sn_builder_keep(builder, &copy->node);
    return SINEW_OK;
}

/* What the chains so far have used up. */
typedef struct totals {
    int joints, pairs;
} totals;

static sinew_status check_chain(sinew_spring_chain *chain, int collider_count, totals *used, sinew_error *error) {
    SN_TRY(sn_check_array("joints", chain->joints, chain->joint_count, error));
    if (!chain->joint_count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it has no joints");
    if (chain->joint_count > SINEW_MAX_SPRING_JOINTS - used->joints)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the limit is %d joints in all", SINEW_MAX_SPRING_JOINTS);
    SN_TRY(sn_check_spring_vector("the tip", chain->tip, error));
    SN_TRY(sn_check_array("colliders", chain->colliders, chain->collider_count, error));
    if (chain->collider_count && !chain->picks_colliders)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it lists colliders, so it needs picks_colliders");
    const int met = chain->picks_colliders ? chain->collider_count : collider_count;
    if (met > (SINEW_MAX_COLLISION_PAIRS - used->pairs) / chain->joint_count)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the limit is %d pairs of a joint and a collider in all",
                       SINEW_MAX_COLLISION_PAIRS);
    used->joints += chain->joint_count;
    used->pairs += chain->joint_count * met;
    for (int i = 0; i < chain->collider_count; i++)
        SN_TRY(sn_check_index("collider", chain->colliders[i], collider_count, error));
    return SINEW_OK;
}

static sinew_status keep_chain(sinew_graph_builder *builder, sinew_spring_chain *copy, const sinew_springs_desc *desc,
                               int index, totals *used, sinew_error *error) {
    SN_TRY(SN_READ_ELEMENT(copy, desc->chains, index, error));
    SN_TRY(check_chain(copy, desc->collider_count, used, error));
    sinew_spring_joint *joints = SN_TAKE(sn_builder_arena(builder), sinew_spring_joint, copy->joint_count);
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < copy->joint_count; i++)
        SN_TRY_AT(keep_joint(builder, &joints[i], copy->joints, i, error), error, "joint %d", i);
    copy->joints = joints;
    copy->colliders =
        sn_arena_copy(sn_builder_arena(builder), copy->colliders, (size_t)copy->collider_count, sizeof(int));
    sn_builder_keep(builder, &copy->name);
    sn_builder_keep(builder, &copy->center);
    copy->name = copy->name ? copy->name : joints[0].node;
    return sn_builder_check_kept(builder, error);
}

static uint64_t hash_chain(uint64_t hash, const sinew_spring_chain *chain) {
    hash = sn_hash_string(sn_hash_string(hash, chain->name), chain->center);
    hash = SN_HASH_NUMBERS(hash, chain->joint_count, chain->tip[0], chain->tip[1], chain->tip[2],
                           chain->picks_colliders, chain->collider_count);
    for (int i = 0; i < chain->collider_count; i++)
        hash = sn_hash_number(hash, chain->colliders[i]);
    for (int i = 0; i < chain->joint_count; i++) {
        const sinew_spring_joint *joint = &chain->joints[i];
        hash = SN_HASH_NUMBERS(sn_hash_string(hash, joint->node), joint->stiffness, joint->drag, joint->gravity[0],
                               joint->gravity[1], joint->gravity[2], joint->radius);
    }
    return hash;
}

static uint64_t hash_springs(uint64_t hash, const void *declared) {
    const sinew_springs_desc *desc = declared;
    hash = SN_HASH_NUMBERS(hash, desc->own, desc->chain_count, desc->collider_count, desc->wind[0], desc->wind[1],
                           desc->wind[2]);
    for (int i = 0; i < desc->chain_count; i++)
        hash = hash_chain(hash, &desc->chains[i]);
    for (int i = 0; i < desc->collider_count; i++) {
        const sinew_collider *collider = &desc->colliders[i];
        hash =
            SN_HASH_NUMBERS(sn_hash_string(hash, collider->node), collider->shape, collider->radius, collider->inside);
        for (int k = 0; k < 3; k++)
            hash = SN_HASH_NUMBERS(hash, collider->offset[k], collider->end[k], collider->normal[k]);
    }
    return hash;
}

static sinew_status set_springs(sinew_graph_builder *builder, const void *declared, sinew_error *error);

static const sn_modifier_kind kind = {"springs", SN_RANK_SPRINGS, set_springs, hash_springs, &sn_springs_hooks};

static sinew_status keep_springs(sinew_graph_builder *builder, sinew_springs_desc *copy, sinew_error *error) {
    SN_TRY(check_count("chains", copy->chains, copy->chain_count, SINEW_MAX_SPRING_JOINTS, error));
    SN_TRY(check_count("colliders", copy->colliders, copy->collider_count, SINEW_MAX_COLLIDERS, error));
    SN_TRY(sn_check_spring_vector("the wind", copy->wind, error));
    sinew_spring_chain *chains = SN_TAKE(sn_builder_arena(builder), sinew_spring_chain, copy->chain_count);
    sinew_collider *colliders = SN_TAKE(sn_builder_arena(builder), sinew_collider, copy->collider_count);
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < copy->collider_count; i++)
        SN_TRY_AT(keep_collider(builder, &colliders[i], copy->colliders, i, error), error, "collider %d", i);
    totals used = {0};
    for (int i = 0; i < copy->chain_count; i++)
        SN_TRY_AT(keep_chain(builder, &chains[i], copy, i, &used, error), error, "chain %d", i);
    copy->chains = chains;
    copy->colliders = colliders;
    return SINEW_OK;
}

static sinew_status set_springs(sinew_graph_builder *builder, const void *declared, sinew_error *error) {
    const sinew_springs_desc *desc = declared;
    if (builder && !desc) {
        sn_graph_remove_modifiers(builder, SN_RANK_SPRINGS);
        return SINEW_OK;
    }
    sinew_springs_desc copy;
    SN_TRY(SN_READ_DESC(&copy, builder, desc, error));
    const sinew_status status = keep_springs(builder, &copy, error);
    /* This also leaves the builder usable, if a copy failed before a check did. */
    SN_TRY(sn_builder_check_kept(builder, error));
    SN_TRY(status);
    sinew_springs_desc *former = (sinew_springs_desc *)sinew_graph_springs(&builder->graph);
    if (!former)
        return sn_graph_add_modifier(builder, &kind, &copy, sizeof copy, error);
    *former = copy;
    return SINEW_OK;
}

sinew_status sinew_graph_set_springs(sinew_graph_builder *builder, const sinew_springs_desc *desc, sinew_error *error) {
    return set_springs(builder, desc, error);
}

sinew_status sinew_animator_set_springs(sinew_animator *animator, const sinew_springs_desc *desc, sinew_error *error) {
    return sn_animator_edit(animator, set_springs, desc, error);
}

const sinew_springs_desc *sinew_graph_springs(const sinew_graph *graph) {
    return sn_graph_modifier_desc(graph, SN_RANK_SPRINGS, 0);
}
