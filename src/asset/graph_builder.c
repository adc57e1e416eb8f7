/* Adding to a graph. Each call checks, then copies, and counts the new thing last, so that a failure changes nothing.
 */
#include "asset/graph_builder.h"

#include "asset/mask.h"
#include "base/vector.h"

#define SLOWEST_CHILD 1e-9

sinew_status sinew_graph_builder_create(const sinew_allocator *allocator, sinew_graph_builder **builder,
                                        sinew_error *error) {
    if (!builder)
        return sn_fail_null(error, "builder");
    SN_TRY(sn_check_allocator(allocator, error));
    sinew_graph_builder *made = sn_asset_create(allocator, sizeof *made);
    if (!made)
        return sn_fail_memory(error);
    *builder = made;
    return SINEW_OK;
}

void sinew_graph_builder_destroy(sinew_graph_builder *builder) {
    if (builder)
        sn_graph_free(&builder->graph);
}

void sn_builder_keep(sinew_graph_builder *builder, const char **text) {
    *text = sn_arena_string(sn_builder_arena(builder), *text);
}

const char *const *sn_builder_keep_strings(sinew_graph_builder *builder, const char *const *strings, int count) {
    const char **copies =
        count ? sn_arena_copy(sn_builder_arena(builder), strings, (size_t)count, sizeof *strings) : NULL;
    for (int i = 0; copies && i < count; i++)
        sn_builder_keep(builder, &copies[i]);
    return copies;
}

sinew_status sn_builder_check_kept(sinew_graph_builder *builder, sinew_error *error) {
    const bool failed = sn_builder_arena(builder)->failed;
    sn_builder_arena(builder)->failed = false;
    return failed ? sn_fail_memory(error) : SINEW_OK;
}

sinew_status sn_builder_append(sinew_graph_builder *builder, sn_names *names, const char *name, void *items,
                               const void *item, size_t size, sinew_error *error) {
    unsigned char *array;
    memcpy(&array, items, sizeof array);
    array = sn_arena_grow(sn_builder_arena(builder), array, names->count, size);
    const int index = sn_builder_arena(builder)->failed ? -1 : sn_names_add(names, sn_builder_arena(builder), name);
    if (index >= 0) {
        memcpy(array + (size_t)index * size, item, size);
        memcpy(items, &array, sizeof array);
    }
    return sn_builder_check_kept(builder, error);
}

sinew_status sn_check_room(int count, int most, const char *what, sinew_error *error) {
    if (count >= most)
        return sn_fail(error, SINEW_ERROR_LIMIT, "there is no room for another %s: the limit is %d", what, most);
    return SINEW_OK;
}

sinew_status sn_check_new_name(const sn_names *names, int most, const char *what, const char *name,
                               sinew_error *error) {
    if (!name)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a %s needs a name", what);
    if (sn_names_find(names, name) >= 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there is already a %s named \"%.200s\"", what, name);
    return sn_check_room(names->count, most, what, error);
}

sinew_status sn_parameter_value(const sinew_parameter_desc *parameter, double *value, sinew_error *error) {
    const char *wanted = NULL;
    if (parameter->type == SINEW_PARAMETER_FLOAT)
        wanted = fabs(*value) <= 3.4e38 ? NULL : "a finite number that fits a float";
    else if (parameter->type == SINEW_PARAMETER_INTEGER)
        wanted =
            *value >= INT32_MIN && *value <= INT32_MAX && *value == floor(*value) ? NULL : "a whole number of 32 bits";
    else
        wanted = *value == 0 || *value == 1 ? NULL : "true or false (1 or 0)";
    if (wanted)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "parameter \"%.200s\" takes %s, not %s", parameter->name, wanted,
                       isnan(*value) ? "NaN" : sn_number(*value).text);
    if (parameter->type == SINEW_PARAMETER_FLOAT)
        *value = (float)*value;
    return SINEW_OK;
}

static sinew_status check_timing(const sinew_graph *graph, const sinew_parameter_desc *parameter, sinew_error *error) {
    SN_TRY(sn_check_not_negative("the lapse", parameter->lapse, error));
    SN_TRY(sn_check_not_negative("the smoothing", parameter->smoothing, error));
    if (parameter->lapse > 0 && parameter->type != SINEW_PARAMETER_TRIGGER)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is not a trigger, so it cannot lapse", parameter->name);
    if (parameter->smoothing == 0)
        return SINEW_OK;
    if (parameter->type != SINEW_PARAMETER_FLOAT)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is not a float, so it cannot be smoothed",
                       parameter->name);
    if (parameter->smoothing > SINEW_MAX_SMOOTHING)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a smoothing of %s seconds is past the limit of %d",
                       sn_number(parameter->smoothing).text, SINEW_MAX_SMOOTHING);
    return sn_check_room(graph->smoothed_count, SINEW_MAX_SMOOTHED, "smoothed parameter", error);
}

sinew_status sinew_graph_add_parameter(sinew_graph_builder *builder, const sinew_parameter_desc *desc,
                                       sinew_error *error) {
    sinew_parameter_desc parameter;
    SN_TRY(SN_READ_DESC(&parameter, builder, desc, error));
    sinew_graph *graph = &builder->graph;
    SN_TRY(sn_check_new_name(&graph->parameter_names, SINEW_MAX_PARAMETERS, "parameter", parameter.name, error));
    SN_TRY(sn_check_enum("sinew_parameter_type", (int)parameter.type, SINEW_PARAMETER_TRIGGER, error));
    SN_TRY(sn_parameter_value(&parameter, &parameter.value, error));
    SN_TRY(check_timing(graph, &parameter, error));
    sn_builder_keep(builder, &parameter.name);
    SN_TRY(sn_builder_append(builder, &graph->parameter_names, parameter.name, &graph->parameters, &parameter,
                             sizeof parameter, error));
    graph->smoothed_count += parameter.smoothing > 0;
    return SINEW_OK;
}

sinew_status sn_find_parameter(const sinew_graph *graph, const char *name, const char *user, int *index,
                               sinew_error *error) {
    if (!name)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s needs a parameter", user);
    *index = sn_names_require(&graph->parameter_names, "parameter", name, error);
    return *index < 0 ? SINEW_ERROR_NOT_FOUND : SINEW_OK;
}

/* Finds a parameter that drives something, or -1 for NULL, and points `name` at the graph's own copy. */
static sinew_status find_driver(const sinew_graph *graph, const char **name, const char *driven, int *index,
                                sinew_error *error) {
    *index = -1;
    if (!*name)
        return SINEW_OK;
    SN_TRY(sn_find_parameter(graph, *name, driven, index, error));
    *name = graph->parameters[*index].name;
    if (graph->parameters[*index].type == SINEW_PARAMETER_TRIGGER)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is a trigger, so it cannot drive %s", *name, driven);
    return SINEW_OK;
}

static sinew_status keep_targets(sinew_graph_builder *builder, sn_graph_layer *layer, sinew_error *error) {
    const int count = layer->desc.target_count;
    SN_TRY(sn_check_array("driven targets", layer->desc.targets, count, error));
    if (!count)
        return SINEW_OK;
    sinew_driven_target *targets = SN_TAKE(sn_builder_arena(builder), sinew_driven_target, count);
    int *parameters = SN_TAKE(sn_builder_arena(builder), int, count);
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < count; i++) {
        targets[i] = layer->desc.targets[i];
        if (!targets[i].target || !targets[i].parameter)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "a driven target needs a morph target and a parameter");
        SN_TRY(find_driver(&builder->graph, &targets[i].parameter, "a morph target", &parameters[i], error));
        sn_builder_keep(builder, &targets[i].target);
    }
    layer->desc.targets = targets;
    layer->target_parameters = parameters;
    return SINEW_OK;
}

static sinew_status keep_mask(sinew_graph_builder *builder, sinew_layer_desc *layer, sinew_error *error) {
    layer->masked |= layer->mask_count > 0;
    SN_TRY(sn_check_array("mask entries", layer->mask, layer->mask_count, error));
    sinew_mask_entry *entries = SN_TAKE(sn_builder_arena(builder), sinew_mask_entry, layer->mask_count);
    for (int i = 0; !sn_builder_arena(builder)->failed && i < layer->mask_count; i++) {
        sinew_mask_entry *entry = &entries[i];
        SN_TRY(SN_READ_ELEMENT(entry, layer->mask, i, error));
        SN_TRY(sn_check_mask_entry(entry, error));
        sn_builder_keep(builder, &entry->path);
        entry->target_names = sn_builder_keep_strings(builder, entry->target_names, entry->target_name_count);
        entry->target_indices = sn_arena_copy(sn_builder_arena(builder), entry->target_indices,
                                              (size_t)entry->target_index_count, sizeof(int));
    }
    layer->mask = entries;
    return SINEW_OK;
}

sinew_status sinew_graph_add_layer(sinew_graph_builder *builder, const sinew_layer_desc *desc, float weight,
                                   sinew_error *error) {
    sn_graph_layer layer = {.weight = (float)sn_clamp(weight, 0, 1)};
    SN_TRY(SN_READ_DESC(&layer.desc, builder, desc, error));
    sinew_graph *graph = &builder->graph;
    SN_TRY(sn_check_new_name(&graph->layer_names, SINEW_MAX_LAYERS, "layer", layer.desc.name, error));
    SN_TRY(sn_check_finite("weight", weight, error));
    SN_TRY(sn_check_enum("sinew_blend", (int)layer.desc.blend, SINEW_BLEND_MODEL_SPACE, error));
    SN_TRY(sn_check_not_negative("the reference time", layer.desc.reference_time, error));
    SN_TRY(find_driver(graph, &layer.desc.weight_parameter, "a layer's weight", &layer.weight_parameter, error));
    SN_TRY(keep_targets(builder, &layer, error));
    SN_TRY(keep_mask(builder, &layer.desc, error));
    sn_builder_keep(builder, &layer.desc.name);
    sn_builder_keep(builder, &layer.desc.reference_clip);
    return sn_builder_append(builder, &graph->layer_names, layer.desc.name, &graph->layers, &layer, sizeof layer,
                             error);
}

/* Points the branch's names of parameters at the graph's own copies. */
static sinew_status read_tree(const sinew_graph *graph, sn_branch *branch, sinew_error *error) {
    sinew_child_desc *desc = &branch->desc;
    SN_TRY(sn_check_enum("sinew_tree", (int)desc->tree, SINEW_TREE_DIRECT, error));
    if (desc->tree != SINEW_TREE_NONE && (desc->clip || desc->empty))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is a blend tree, so its clips belong to its children",
                       desc->name);
    const bool planar = desc->tree == SINEW_TREE_2D_CARTESIAN || desc->tree == SINEW_TREE_2D_DIRECTIONAL;
    const bool linear = desc->tree == SINEW_TREE_1D;
    if (planar || linear)
        SN_TRY(sn_find_parameter(graph, desc->parameter_x, "a blend tree", &branch->x, error));
    if (planar)
        SN_TRY(sn_find_parameter(graph, desc->parameter_y, "the second axis of a 2D tree", &branch->y, error));
    desc->parameter_x = planar || linear ? graph->parameters[branch->x].name : NULL;
    desc->parameter_y = planar ? graph->parameters[branch->y].name : NULL;
    return SINEW_OK;
}

sinew_status sn_check_speed(double speed, sinew_error *error) {
    SN_TRY(sn_check_finite("speed", speed, error));
    if (fabs(speed) > SN_FASTEST)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a speed of %s is past the limit of %s", sn_number(speed).text,
                       sn_number(SN_FASTEST).text);
    return SINEW_OK;
}

static sinew_status check_markers(const sinew_state_desc *desc, sinew_error *error) {
    SN_TRY(sn_check_array("markers", desc->markers, desc->marker_count, error));
    SN_TRY(sn_check_room(desc->marker_count - 1, SINEW_MAX_MARKERS, "marker", error));
    for (int i = 0; i < desc->marker_count; i++) {
        if (!desc->markers[i])
            return sn_fail_null(error, "a marker");
        for (int other = 0; other < i; other++)
            if (strcmp(desc->markers[other], desc->markers[i]) == 0)
                return sn_fail(error, SINEW_ERROR_ARGUMENT, "the marker \"%.200s\" is listed twice", desc->markers[i]);
    }
    return SINEW_OK;
}

static sinew_status find_state_drivers(const sinew_graph *graph, sn_state *state, sinew_error *error) {
    sinew_state_desc *desc = &state->desc;
    if (desc->speed_parameter && desc->time_parameter)
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "state \"%.200s\" takes its time from a parameter, so it has no speed for another to drive",
                       desc->name);
    SN_TRY(find_driver(graph, &desc->speed_parameter, "a state's speed", &state->speed_parameter, error));
    return find_driver(graph, &desc->time_parameter, "a state's time", &state->time_parameter, error);
}

sinew_status sn_graph_add_state(sinew_graph_builder *builder, int layer, const sinew_state_desc *desc, double speed,
                                sinew_error *error) {
    sn_state state = {.speed = speed, .branch_count = 1};
    SN_TRY(SN_READ_DESC(&state.desc, builder, desc, error));
    if (layer < 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "add a layer before its states");
    sn_graph_layer *owner = &builder->graph.layers[layer];
    sinew_state_desc *kept = &state.desc;
    SN_TRY(sn_check_new_name(&owner->state_names, SINEW_MAX_STATES, "state", kept->name, error));
    SN_TRY(sn_place_member(owner, "state", kept->name, kept->group, &state.group, error));
    kept->group = state.group < 0 ? NULL : owner->groups[state.group].desc.name;
    SN_TRY(find_state_drivers(&builder->graph, &state, error));
    SN_TRY(sn_check_speed(speed, error));
    SN_TRY(sn_check_not_negative("the reference time", kept->reference_time, error));
    SN_TRY(check_markers(kept, error));
    if (kept->pose && (kept->clip || kept->tree != SINEW_TREE_NONE))
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "state \"%.200s\" plays the host's pose, so it takes no clip or tree", kept->name);
    if (kept->pose && kept->mirror)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "state \"%.200s\" plays the host's pose, which cannot be mirrored",
                       kept->name);
    kept->empty |= kept->pose;
    sn_branch top = {.speed = 1,
                     .desc = {.size = sizeof top.desc,
                              .name = kept->name,
                              .clip = kept->clip,
                              .empty = kept->empty,
                              .tree = kept->tree,
                              .parameter_x = kept->parameter_x,
                              .parameter_y = kept->parameter_y,
                              .mirror = kept->mirror}};
    SN_TRY(read_tree(&builder->graph, &top, error));
    SN_TRY(sn_keep_variations(builder, kept, error));
    SN_TRY(sn_keep_tags(builder, &kept->tags, kept->tag_count, error));
    sn_builder_keep(builder, &top.desc.name);
    sn_builder_keep(builder, &top.desc.clip);
    sn_builder_keep(builder, &kept->reference_clip);
    kept->name = top.desc.name;
    kept->clip = top.desc.clip;
    kept->parameter_x = top.desc.parameter_x;
    kept->parameter_y = top.desc.parameter_y;
    kept->markers = sn_builder_keep_strings(builder, kept->markers, kept->marker_count);
    state.branches = sn_arena_copy(sn_builder_arena(builder), &top, 1, sizeof top);
    return sn_builder_append(builder, &owner->state_names, kept->name, &owner->states, &state, sizeof state, error);
}

sinew_status sinew_graph_add_state(sinew_graph_builder *builder, const sinew_state_desc *desc, double speed,
                                   sinew_error *error) {
    return sn_graph_add_state(builder, builder ? builder->graph.layer_names.count - 1 : -1, desc, speed, error);
}

bool sn_graph_assign(sinew_graph_builder *builder, sn_state *state, int branch, const char *clip) {
    sn_branch *leaf = &state->branches[branch];
    leaf->desc.clip = sn_arena_string(sn_builder_arena(builder), clip);
    leaf->desc.empty = !clip;
    leaf->assigned = true;
    state->desc.variations = NULL;
    state->desc.variation_count = 0;
    state->desc.clip = state->branches[0].desc.clip;
    state->desc.empty = state->branches[0].desc.empty;
    return !sn_builder_arena(builder)->failed;
}

void sn_graph_assign_mirror(sn_state *state, int branch, bool mirror) {
    state->branches[branch].desc.mirror = mirror;
    state->branches[branch].mirror_assigned = true;
    state->desc.mirror = state->branches[0].desc.mirror;
}

/* Checks a new child against its parent and its siblings, and finds the last of those. */
static sinew_status place_child(const sinew_graph *graph, const sn_state *state, sn_branch *child, int *last,
                                sinew_error *error) {
    const sn_branch *parent = &state->branches[child->parent];
    const sinew_tree tree = parent->desc.tree;
    float *point = child->desc.point;
    if (tree == SINEW_TREE_NONE)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is not a blend tree, so it has no children",
                       parent->desc.name);
    SN_TRY(sn_check_floats("point", point, 2, error));
    int weight = 0;
    if (tree == SINEW_TREE_DIRECT)
        SN_TRY(sn_find_parameter(graph, child->desc.parameter, "a direct tree's child", &weight, error));
    child->weight = (int16_t)weight;
    child->desc.parameter = tree == SINEW_TREE_DIRECT ? graph->parameters[child->weight].name : NULL;
    if (tree == SINEW_TREE_1D)
        point[1] = 0;
    for (int i = parent->first_child; i; i = state->branches[i].next_sibling) {
        const sinew_child_desc *sibling = &state->branches[i].desc;
        if (tree != SINEW_TREE_DIRECT && sibling->point[0] == point[0] && sibling->point[1] == point[1])
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "the children \"%.200s\" and \"%.200s\" are on one point",
                           sibling->name, child->desc.name);
        *last = i;
    }
    child->radius = sqrt((double)point[0] * point[0] + (double)point[1] * point[1]);
    child->angle = atan2((double)point[1], (double)point[0]);
    return SINEW_OK;
}

/* Speeds multiply down a tree, so the limits are on the product. */
static sinew_status check_child_speed(const sn_state *state, const sn_branch *child, sinew_error *error) {
    double speed = child->speed;
    for (int above = child->parent; above; above = state->branches[above].parent)
        speed *= state->branches[above].speed;
    SN_TRY(sn_check_speed(speed, error));
    if (fabs(speed) < SLOWEST_CHILD)
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "the child \"%.200s\" has a speed of %s, which would make its tree endless", child->desc.name,
                       sn_number(speed).text);
    return SINEW_OK;
}

sinew_status sinew_graph_add_child(sinew_graph_builder *builder, int parent, const sinew_child_desc *desc, double speed,
                                   int *child, sinew_error *error) {
    sn_branch branch = {.speed = speed};
    SN_TRY(SN_READ_DESC(&branch.desc, builder, desc, error));
    const sinew_graph *graph = &builder->graph;
    const sn_graph_layer *layer = graph->layer_names.count ? &graph->layers[graph->layer_names.count - 1] : NULL;
    if (!layer || !layer->state_names.count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "add a state before its children");
    sn_state *state = &layer->states[layer->state_names.count - 1];
    if (!branch.desc.name)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a child needs a name");
    if (parent != -1)
        SN_TRY(sn_check_index("parent", parent, state->branch_count - 1, error));
    branch.parent = parent + 1;
    int last = 0;
    SN_TRY(sn_check_room(state->branch_count - 1, SINEW_MAX_CHILDREN, "child in one state", error));
    SN_TRY(check_child_speed(state, &branch, error));
    SN_TRY(read_tree(graph, &branch, error));
    SN_TRY(place_child(graph, state, &branch, &last, error));
    sn_builder_keep(builder, &branch.desc.name);
    sn_builder_keep(builder, &branch.desc.clip);
    sn_branch *branches = sn_arena_grow(sn_builder_arena(builder), state->branches, state->branch_count, sizeof branch);
    SN_TRY(sn_builder_check_kept(builder, error));
    *(last ? &branches[last].next_sibling : &branches[branch.parent].first_child) = state->branch_count;
    if (child)
        *child = state->branch_count - 1;
    branches[state->branch_count++] = branch;
    state->branches = branches;
    return SINEW_OK;
}

sinew_status sinew_graph_add_mirror_pair(sinew_graph_builder *builder, const char *left, const char *right,
                                         sinew_error *error) {
    if (!builder || !left || !right)
        return sn_fail_null(error, builder ? "a name" : "builder");
    sinew_graph *graph = &builder->graph;
    SN_TRY(sn_check_room(graph->mirror_pair_count, SINEW_MAX_MIRROR_PAIRS, "mirror pair", error));
    sn_builder_keep(builder, &left);
    sn_builder_keep(builder, &right);
    sinew_mirror_pair *pairs =
        sn_arena_grow(sn_builder_arena(builder), graph->mirror_pairs, graph->mirror_pair_count, sizeof *pairs);
    SN_TRY(sn_builder_check_kept(builder, error));
    pairs[graph->mirror_pair_count++] = (sinew_mirror_pair){left, right};
    graph->mirror_pairs = pairs;
    return SINEW_OK;
}

sinew_status sn_check_root_parts(unsigned parts, sinew_error *error) {
    if (parts && parts < 2 * SINEW_ROOT_YAW)
        return SINEW_OK;
    return sn_fail(error, SINEW_ERROR_ARGUMENT, "root motion takes one or more of x, y, z and yaw, not the set %u",
                   parts);
}

sinew_status sinew_graph_set_root_motion(sinew_graph_builder *builder, const char *node, unsigned parts,
                                         sinew_error *error) {
    if (!builder)
        return sn_fail_null(error, "builder");
    if (node)
        SN_TRY(sn_check_root_parts(parts, error));
    sn_builder_keep(builder, &node);
    SN_TRY(sn_builder_check_kept(builder, error));
    builder->graph.root_node = node;
    builder->graph.root_parts = node ? parts : 0;
    return SINEW_OK;
}
