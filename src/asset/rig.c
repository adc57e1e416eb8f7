/* Building a rig, and its queries. */
#include "asset/rig.h"

#include "base/error.h"
#include "base/vector.h"

#include <sinew/face.h>

#include <stdio.h>

enum {
    USUAL_BYTES_A_NODE = 352 /* in all of a rig's arrays, with a short name */
};

static const char *copy_name(sn_arena *arena, const char *name, const char *kind, int index) {
    char numbered[32];
    if (name && name[0])
        return sn_arena_string(arena, name);
    snprintf(numbered, sizeof numbered, "%s_%d", kind, index);
    return sn_arena_string(arena, numbered);
}

static sinew_status count_values(sinew_rig *rig, int count, sinew_error *error) {
    if (count > SN_MAX_VALUES - rig->value_count)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a rig has at most %d morph weights and property floats",
                       SN_MAX_VALUES);
    rig->value_count += count;
    return SINEW_OK;
}

static bool is_unit(const float rotation[4]) {
    double square = 0;
    for (int k = 0; k < 4; k++)
        square += (double)rotation[k] * rotation[k];
    return fabs(square - 1) < 1e-6;
}

static sinew_status read_node(sinew_rig *rig, sinew_node_desc *node, sinew_transform *rest, bool again,
                              sinew_error *error) {
    if (node->parent != -1)
        SN_TRY(sn_check_index("parent", node->parent, rig->node_count, error));
    SN_TRY(sn_read_transform(rest, node->rest, error));
    if (again && node->rest && is_unit(node->rest->rotation))
        memcpy(rest->rotation, node->rest->rotation, sizeof rest->rotation);
    for (int k = 0; k < 4; k++)
        rest->rotation[k] = sn_snap(rest->rotation[k], SN_ROTATION);
    for (int k = 0; k < 3; k++)
        rest->translation[k] = sn_snap(rest->translation[k], SN_TRANSLATION);
    node->rest = rest;
    rig->reach = fmaxf(rig->reach, (float)sn_length(sn_vec3_load(rest->translation)));

    SN_TRY(sn_check_not_negative("target_count", node->target_count, error));
    SN_TRY(count_values(rig, node->target_count, error));
    rig->most_targets = SN_MAX(rig->most_targets, node->target_count);
    const size_t weights = node->target_weights ? (size_t)node->target_count : 0;
    return sn_check_floats("target_weights", node->target_weights, weights, error);
}

static sinew_status read_nodes(sinew_rig *rig, const sinew_rig_desc *desc, sinew_node_desc *nodes, bool again,
                               sinew_error *error) {
    sn_arena *arena = &rig->asset.arena;
    sinew_transform *rests = SN_TAKE(arena, sinew_transform, rig->node_count);
    int *first_value = SN_TAKE(arena, int, rig->node_count);
    if (!rests || !first_value)
        return sn_fail_memory(error);
    for (int i = 0; i < rig->node_count; i++) {
        SN_TRY(SN_READ_ELEMENT(&nodes[i], desc->nodes, i, error));
        nodes[i].name = copy_name(arena, nodes[i].name, "node", i);
        if (!nodes[i].name)
            return sn_fail_memory(error);
        first_value[i] = rig->value_count;
        SN_TRY_AT(read_node(rig, &nodes[i], &rests[i], again, error), error, "node %d (\"%.200s\")", i, nodes[i].name);
    }
    rig->nodes = nodes;
    rig->first_value = first_value;
    rig->weight_count = rig->value_count;
    return SINEW_OK;
}

static sinew_status read_property(sinew_rig *rig, sinew_property_desc *property, sinew_error *error) {
    if (!property->name)
        return sn_fail_null(error, "its name");
    if (sn_names_find(&rig->property_names, property->name) >= 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the name \"%.200s\" is taken", property->name);
    if (property->width < 1 || property->width > 4)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the width is %d, and must be 1 to 4", property->width);
    if (property->on_node)
        SN_TRY(sn_check_index("node", property->node, rig->node_count, error));
    SN_TRY(sn_check_floats("rest", property->rest, (size_t)property->width, error));
    SN_TRY(count_values(rig, property->width, error));
    property->name = sn_arena_string(&rig->asset.arena, property->name);
    return sn_names_add(&rig->property_names, &rig->asset.arena, property->name) < 0 ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status read_properties(sinew_rig *rig, const sinew_rig_desc *desc, sinew_error *error) {
    sinew_property_desc *properties = SN_TAKE(&rig->asset.arena, sinew_property_desc, rig->property_count);
    int *property_value = SN_TAKE(&rig->asset.arena, int, rig->property_count);
    if (!properties || !property_value)
        return sn_fail_memory(error);
    for (int i = 0; i < rig->property_count; i++) {
        SN_TRY(SN_READ_ELEMENT(&properties[i], desc->properties, i, error));
        property_value[i] = rig->value_count;
        SN_TRY_AT(read_property(rig, &properties[i], error), error, "property %d", i);
    }
    rig->properties = properties;
    rig->property_value = property_value;
    return SINEW_OK;
}

/* Moves the nodes' target names and weights from the caller's memory into the rig's. */
static sinew_status copy_values(sinew_rig *rig, sinew_node_desc *nodes, sinew_error *error) {
    sn_arena *arena = &rig->asset.arena;
    float *values = SN_TAKE(arena, float, rig->value_count + SN_LANES);
    const char **names = SN_TAKE(arena, const char *, rig->weight_count);
    int *weight_names = SN_TAKE(arena, int, rig->weight_count);
    if (!values || !names || !weight_names)
        return sn_fail_memory(error);
    for (int i = 0; i < rig->node_count; i++) {
        sinew_node_desc *node = &nodes[i];
        for (int target = 0; target < node->target_count; target++) {
            const int value = rig->first_value[i] + target;
            const char *given = node->target_names ? node->target_names[target] : NULL;
            int name = sn_names_find(&rig->target_names, given);
            if (name < 0)
                name = sn_names_add(&rig->target_names, arena, copy_name(arena, given, "target", target));
            if (name < 0)
                return sn_fail_memory(error);
            weight_names[value] = name;
            names[value] = rig->target_names.names[name];
            values[value] = node->target_weights ? node->target_weights[target] : 0;
        }
        node->target_names = node->target_count ? names + rig->first_value[i] : NULL;
        node->target_weights = node->target_count ? values + rig->first_value[i] : NULL;
    }
    for (int i = 0; i < rig->property_count; i++)
        memcpy(values + rig->property_value[i], rig->properties[i].rest,
               (size_t)rig->properties[i].width * sizeof *values);
    rig->weight_names = weight_names;
    rig->rest_pose = (sinew_pose){.rig = rig, .values = values};
    return SINEW_OK;
}

static sinew_status index_names(sinew_rig *rig, sinew_error *error) {
    int *first = SN_TAKE(&rig->asset.arena, int, rig->node_count);
    int *next = SN_TAKE(&rig->asset.arena, int, rig->node_count);
    if (!first || !next || !sn_names_reserve(&rig->node_names, &rig->asset.arena, rig->node_count))
        return sn_fail_memory(error);
    memset(first, -1, (size_t)rig->node_count * sizeof *first);
    for (int i = rig->node_count - 1; i >= 0; i--) {
        const int name = sn_names_add(&rig->node_names, &rig->asset.arena, rig->nodes[i].name);
        if (name < 0)
            return sn_fail_memory(error);
        next[i] = first[name];
        first[name] = i;
        rig->longest_name = SN_MAX(rig->longest_name, strlen(rig->nodes[i].name));
    }
    rig->first_named = first;
    rig->next_named = next;
    return SINEW_OK;
}

static sinew_status index_weights(sinew_rig *rig, sinew_error *error) {
    int *starts = SN_TAKE(&rig->asset.arena, int, rig->target_names.count + 1);
    int *weights = SN_TAKE(&rig->asset.arena, int, rig->weight_count);
    if (!starts || !weights)
        return sn_fail_memory(error);
    for (int value = 0; value < rig->weight_count; value++)
        starts[rig->weight_names[value]]++;
    for (int name = 0; name < rig->target_names.count; name++)
        starts[name + 1] += starts[name];
    for (int value = rig->weight_count - 1; value >= 0; value--)
        weights[--starts[rig->weight_names[value]]] = value;
    rig->named_starts = starts;
    rig->named_weights = weights;
    return SINEW_OK;
}

static const int *first_at_least(const int *first, const int *end, int value) {
    while (first < end) {
        const int *middle = first + (end - first) / 2;
        if (*middle < value)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

const int *sn_rig_weights_named(const sinew_rig *rig, int name, int node, int *count) {
    const int *first = rig->named_weights + (name < 0 ? 0 : rig->named_starts[name]);
    const int *end = rig->named_weights + rig->named_starts[name + 1];
    if (node >= 0) {
        first = first_at_least(first, end, rig->first_value[node]);
        end = first_at_least(first, end, rig->first_value[node] + rig->nodes[node].target_count);
    }
    *count = (int)(end - first);
    return first;
}

static uint64_t fingerprint(const sinew_rig *rig, bool hinted) {
    uint64_t hash = sn_hash(0, rig->rest_pose.values, (size_t)rig->value_count * sizeof(float));
    for (int i = 0; i < rig->node_count; i++) {
        const sinew_node_desc *node = &rig->nodes[i];
        const int32_t numbers[] = {node->parent, node->target_count, hinted && node->still};
        hash = sn_hash(sn_hash_string(hash, node->name), numbers, sizeof numbers);
        hash = sn_hash(hash, node->rest, sizeof *node->rest);
        for (int target = 0; target < node->target_count; target++)
            hash = sn_hash_string(hash, node->target_names[target]);
    }
    for (int i = 0; i < rig->property_count; i++) {
        const sinew_property_desc *property = &rig->properties[i];
        const int32_t numbers[] = {property->width, property->on_node ? property->node : -1};
        hash = sn_hash(sn_hash_string(hash, property->name), numbers, sizeof numbers);
    }
    return hash;
}

static sinew_status build(sinew_rig *rig, const sinew_rig_desc *desc, bool again, sinew_error *error) {
    rig->node_count = desc->node_count;
    rig->property_count = desc->property_count;
    sn_arena_expect(&rig->asset.arena, (size_t)rig->node_count, USUAL_BYTES_A_NODE);
    sinew_node_desc *nodes = SN_TAKE(&rig->asset.arena, sinew_node_desc, rig->node_count);
    if (!nodes)
        return sn_fail_memory(error);
    SN_TRY(read_nodes(rig, desc, nodes, again, error));
    SN_TRY(read_properties(rig, desc, error));
    SN_TRY(copy_values(rig, nodes, error));
    SN_TRY(index_names(rig, error));
    SN_TRY(index_weights(rig, error));
    SN_TRY(sn_rig_lay_out(rig, error));
    SN_TRY(sn_index_paths(rig, error));
    rig->fingerprint = fingerprint(rig, false);
    rig->hinted_fingerprint = fingerprint(rig, true);
    return SINEW_OK;
}

static sinew_status create(const sinew_rig_desc *desc, bool again, sinew_rig **rig, sinew_error *error) {
    if (!desc || !rig)
        return sn_fail_null(error, desc ? "rig" : "desc");
    sinew_rig_desc given;
    SN_TRY(SN_READ_OPTIONS(&given, desc, error));
    SN_TRY(sn_check_allocator(&given.allocator, error));
    SN_TRY(sn_check_array("nodes", given.nodes, given.node_count, error));
    SN_TRY(sn_check_array("properties", given.properties, given.property_count, error));
    if (given.node_count > SN_MAX_NODES || given.property_count > SN_MAX_VALUES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a rig has at most %d nodes, and as many properties", SN_MAX_NODES);
    sinew_rig *built = sn_asset_create(&given.allocator, sizeof *built);
    const sinew_status status = built ? build(built, &given, again, error) : sn_fail_memory(error);
    if (status == SINEW_OK)
        *rig = built;
    else
        sinew_rig_release(built);
    return status;
}

sinew_status sinew_rig_create(const sinew_rig_desc *desc, sinew_rig **rig, sinew_error *error) {
    return create(desc, false, rig, error);
}

sinew_status sn_rig_recreate(const sinew_rig_desc *desc, sinew_rig **rig, sinew_error *error) {
    return create(desc, true, rig, error);
}

sinew_rig *sinew_rig_retain(const sinew_rig *rig) {
    return sn_asset_retain(rig);
}

void sinew_rig_release(const sinew_rig *rig) {
    while (sn_asset_drop(rig)) {
        const sinew_rig *original = rig->original;
        sn_asset_free(rig);
        rig = original;
    }
}

const sinew_allocator *sinew_rig_allocator(const sinew_rig *rig) {
    return rig ? &rig->asset.arena.allocator : NULL;
}

int sinew_rig_node_count(const sinew_rig *rig) {
    return rig ? rig->node_count : 0;
}

const sinew_node_desc *sinew_rig_node(const sinew_rig *rig, int node) {
    return rig && node >= 0 && node < rig->node_count ? &rig->nodes[node] : NULL;
}

int sinew_rig_find_target(const sinew_rig *rig, int node, const char *name, sinew_error *error) {
    if (sn_check_index("node", node, sinew_rig_node_count(rig), error) != SINEW_OK)
        return -1;
    const sinew_node_desc *owner = &rig->nodes[node];
    int count;
    const int *weights = sn_rig_weights_named(rig, sn_names_find(&rig->target_names, name), node, &count);
    if (count)
        return weights[0] - rig->first_value[node];
    if (error && sn_rig_has_moved_target(rig, node, sn_names_find(&rig->target_names, name)))
        sn_error_set(error, SINEW_ERROR_NOT_FOUND, "the morph target \"%.200s\" is on its unnamed child; name that",
                     name);
    else
        sn_fail_name("morph target", name, owner->target_names, owner->target_count, error);
    sn_error_prefix(error, "node \"%.200s\"", owner->name);
    return -1;
}

int sinew_rig_property_count(const sinew_rig *rig) {
    return rig ? rig->property_count : 0;
}

const sinew_property_desc *sinew_rig_property(const sinew_rig *rig, int property) {
    return rig && property >= 0 && property < rig->property_count ? &rig->properties[property] : NULL;
}

int sinew_rig_find_property(const sinew_rig *rig, const char *name, sinew_error *error) {
    return sn_names_require(rig ? &rig->property_names : NULL, "property", name, error);
}

int sn_rig_expression_property(const sinew_rig *rig, const char *name) {
    char full[sizeof SINEW_EXPRESSION_PREFIX + SINEW_MAX_EXPRESSION_NAME];
    if (!rig->property_count || !name || strlen(name) > SINEW_MAX_EXPRESSION_NAME)
        return -1;
    snprintf(full, sizeof full, SINEW_EXPRESSION_PREFIX "%s", name);
    const int property = sn_names_find(&rig->property_names, full);
    return property >= 0 && rig->properties[property].width == 1 ? property : -1;
}

int sinew_rig_value_count(const sinew_rig *rig) {
    return rig ? rig->value_count : 0;
}

const sinew_pose *sinew_rig_rest_pose(const sinew_rig *rig) {
    return rig ? &rig->rest_pose : NULL;
}

sinew_status sinew_pose_matrix(const sinew_pose *pose, int node, sinew_layout layout, float *matrix,
                               sinew_error *error) {
    if (!pose || !pose->matrices || !matrix)
        return sn_fail_null(error, matrix ? "the pose" : "matrix");
    SN_TRY(sn_check_index("node", node, sinew_rig_node_count(pose->rig), error));
    if (!sn_layout_floats(layout))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%d is not a sinew_layout", (int)layout);
    sn_affine_store(matrix, pose->matrices + 12 * node, layout);
    return SINEW_OK;
}

sinew_status sinew_pose_transform(const sinew_pose *pose, int node, sinew_transform *transform, sinew_error *error) {
    if (!transform)
        return sn_fail_null(error, "transform");
    float matrix[12];
    SN_TRY(sinew_pose_matrix(pose, node, SINEW_LAYOUT_ROWS_3X4, matrix, error));
    *transform = sn_affine_to_transform(matrix);
    return SINEW_OK;
}

const float *sinew_pose_weights(const sinew_pose *pose, int node) {
    const sinew_node_desc *owner = pose && pose->values ? sinew_rig_node(pose->rig, node) : NULL;
    return owner && owner->target_count ? pose->values + pose->rig->first_value[node] : NULL;
}

const float *sinew_pose_property(const sinew_pose *pose, int property) {
    const bool exists = pose && pose->values && sinew_rig_property(pose->rig, property);
    return exists ? pose->values + pose->rig->property_value[property] : NULL;
}
