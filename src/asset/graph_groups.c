/* Groups of states, and tags. */
#include "asset/graph_builder.h"

#include <string.h>

int sn_special_state(const char *name) {
    return !name                    ? 0
           : !strcmp(name, "START") ? SN_START
           : !strcmp(name, "ANY")   ? SN_ANY
           : !strcmp(name, "END")   ? SN_END
                                    : 0;
}

sinew_status sn_place_member(const sn_graph_layer *layer, const char *what, const char *name, const char *group,
                             int *index, sinew_error *error) {
    if (sn_special_state(name))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is in every layer, and cannot play anything", name);
    if (sn_names_find(&layer->state_names, name) >= 0 || sn_names_find(&layer->group_names, name) >= 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a state and a group cannot both be named \"%.200s\"", name);
    *index = group ? sn_names_require(&layer->group_names, "group", group, error) : -1;
    if (group && *index < 0) {
        sn_error_prefix(error, "%s \"%.200s\"", what, name);
        return SINEW_ERROR_NOT_FOUND;
    }
    return SINEW_OK;
}

static void list_tag(sinew_graph_builder *builder, const char *tag) {
    sn_arena *arena = sn_builder_arena(builder);
    if (!arena->failed)
        arena->failed = sn_names_add(&builder->graph.tag_names, arena, tag) < 0;
}

sinew_status sn_keep_tags(sinew_graph_builder *builder, const char *const **tags, int count, sinew_error *error) {
    SN_TRY(sn_check_array("tags", *tags, count, error));
    SN_TRY(sn_check_room(count - 1, SINEW_MAX_TAGS, "tag", error));
    for (int i = 0; i < count; i++)
        if (!(*tags)[i])
            return sn_fail_null(error, "a tag");
    *tags = sn_builder_keep_strings(builder, *tags, count);
    for (int i = 0; *tags && i < count; i++)
        list_tag(builder, (*tags)[i]);
    return SINEW_OK;
}

sinew_status sinew_graph_add_group(sinew_graph_builder *builder, const sinew_group_desc *desc, sinew_error *error) {
    sn_group group = {0};
    SN_TRY(SN_READ_DESC(&group.desc, builder, desc, error));
    if (!builder->graph.layer_names.count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "add a layer before its groups");
    sn_graph_layer *layer = &builder->graph.layers[builder->graph.layer_names.count - 1];
    sinew_group_desc *kept = &group.desc;
    SN_TRY(sn_check_new_name(&layer->group_names, SINEW_MAX_GROUPS, "group", kept->name, error));
    SN_TRY(sn_place_member(layer, "group", kept->name, kept->parent, &group.parent, error));
    group.depth = group.parent < 0 ? 1 : layer->groups[group.parent].depth + 1;
    SN_TRY(sn_check_room(group.depth - 1, SINEW_MAX_GROUP_DEPTH, "level of groups", error));
    SN_TRY(sn_keep_tags(builder, &kept->tags, kept->tag_count, error));
    sn_builder_keep(builder, &kept->name);
    sn_builder_keep(builder, &kept->parent);
    list_tag(builder, kept->name);
    return sn_builder_append(builder, &layer->group_names, kept->name, &layer->groups, &group, sizeof group, error);
}

bool sn_end_is_in(const sn_graph_layer *layer, int end, int group) {
    int around = end >= 0                ? layer->states[end].group
                 : end <= SN_FIRST_GROUP ? layer->groups[sn_group_end(end)].parent
                                         : -1;
    /* A group comes after those that it lies in. */
    while (around > group)
        around = layer->groups[around].parent;
    return around == group;
}

static bool lists(const char *const *tags, int count, const char *tag) {
    for (int i = 0; i < count; i++)
        if (strcmp(tags[i], tag) == 0)
            return true;
    return false;
}

bool sn_state_has_tag(const sn_graph_layer *layer, int state, const char *tag) {
    for (int i = layer->states[state].group; i >= 0; i = layer->groups[i].parent) {
        const sinew_group_desc *group = &layer->groups[i].desc;
        if (strcmp(group->name, tag) == 0 || lists(group->tags, group->tag_count, tag))
            return true;
    }
    return lists(layer->states[state].desc.tags, layer->states[state].desc.tag_count, tag);
}

int sn_require_end(const sn_graph_layer *layer, const char *name, sinew_error *error) {
    const sn_names *states = &layer->state_names;
    const sn_names *groups = &layer->group_names;
    const int group = name ? sn_names_find(groups, name) : -1;
    if (group >= 0)
        return sn_group_end(group);
    const int state = sn_names_require(states, "state", name, error);
    if (state >= 0 || !name || !groups->count || !states->count)
        return state;
    const int near_state = sinew_nearest_name(name, states->names, states->count);
    const int near_group = sinew_nearest_name(name, groups->names, groups->count);
    if (sn_name_distance(name, groups->names[near_group]) < sn_name_distance(name, states->names[near_state]))
        sn_fail_name("state or group", name, groups->names, groups->count, error);
    return SN_START;
}
