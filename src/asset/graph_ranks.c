/* Finishing a layer: the order in which its transitions are tried, and where it and its groups are entered. */
#include "asset/graph_builder.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LISTED = 1 << 20, /* in the lists of a layer's states that lie in groups */
    NO_ENTRY = SN_START
};

/* Transitions of one source and part make one list. */
static int part_of(const sn_transition *transition) {
    return transition->from == SN_START ? transition->scope : transition->desc.on_exit;
}

static int compare_transitions(const void *left, const void *right) {
    const sn_transition *a = *(const sn_transition *const *)left;
    const sn_transition *b = *(const sn_transition *const *)right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (part_of(a) != part_of(b))
        return part_of(a) < part_of(b) ? -1 : 1;
    if (a->desc.priority != b->desc.priority)
        return a->desc.priority < b->desc.priority ? -1 : 1;
    return a < b ? -1 : a > b;
}

/* NULL for the layer's own START. */
static sn_exits *list_of(sn_graph_layer *layer, const sn_transition *transition) {
    if (transition->from >= 0)
        return &layer->states[transition->from].exits;
    if (transition->from == SN_ANY)
        return &layer->any;
    if (transition->from == SN_START)
        return transition->scope < 0 ? NULL : &layer->groups[transition->scope].starts;
    sn_group *group = &layer->groups[sn_group_end(transition->from)];
    return transition->desc.on_exit ? &group->on_exit : &group->exits;
}

/* The length of a state's list with its groups' transitions, or 0 if they have none. */
static int widened_count(const sn_graph_layer *layer, const sn_state *state) {
    int inherited = 0;
    for (int group = state->group; group >= 0; group = layer->groups[group].parent)
        inherited += layer->groups[group].exits.count;
    return inherited ? state->exits.count + inherited : 0;
}

static int append_list(const sn_transition **ranked, int end, sn_exits list) {
    memcpy(ranked + end, ranked + list.first, (size_t)list.count * sizeof(const sn_transition *));
    return end + list.count;
}

/* Gives each state in a group one list, so that an update need not know of groups to find its candidates. */
static sinew_status inherit_exits(sn_graph_layer *layer, sn_arena *arena, sinew_error *error) {
    int listed = 0;
    for (int i = 0; i < layer->state_names.count && listed <= MOST_LISTED; i++)
        listed += widened_count(layer, &layer->states[i]);
    if (listed > MOST_LISTED)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "the transitions from its groups, counted for each state in them, are past the limit of %d",
                       MOST_LISTED);
    if (!listed)
        return SINEW_OK;
    int end = layer->transition_count;
    const sn_transition **ranked = SN_TAKE(arena, const sn_transition *, end + listed);
    if (!ranked)
        return sn_fail_memory(error);
    layer->ranked = memcpy(ranked, layer->ranked, (size_t)end * sizeof(const sn_transition *));
    for (sn_state *state = layer->states; state < layer->states + layer->state_names.count; state++) {
        const sn_exits widened = {end, widened_count(layer, state)};
        if (!widened.count)
            continue;
        end = append_list(ranked, end, state->exits);
        for (int group = state->group; group >= 0; group = layer->groups[group].parent)
            end = append_list(ranked, end, layer->groups[group].exits);
        state->exits = widened;
    }
    return SINEW_OK;
}

static int *entry_of(sn_graph_layer *layer, int group) {
    return group < 0 ? &layer->entry : &layer->groups[group].entry;
}

/* The first member that is marked, or else the one that holds the first state. Later ones are overwritten. */
static void choose_entries(sn_graph_layer *layer) {
    for (int group = -1; group < layer->group_names.count; group++)
        *entry_of(layer, group) = NO_ENTRY;
    for (int state = layer->state_names.count - 1; state >= 0; state--) {
        *entry_of(layer, layer->states[state].group) = state;
        for (int group = layer->states[state].group; group >= 0; group = layer->groups[group].parent)
            *entry_of(layer, layer->groups[group].parent) = sn_group_end(group);
    }
    for (int group = layer->group_names.count - 1; group >= 0; group--)
        if (layer->groups[group].desc.is_default)
            *entry_of(layer, layer->groups[group].parent) = sn_group_end(group);
    for (int state = layer->state_names.count - 1; state >= 0; state--)
        if (layer->states[state].desc.is_default)
            *entry_of(layer, layer->states[state].group) = state;
    if (layer->start && layer->start->to != SN_END)
        layer->entry = layer->start->to;
}

static int default_state_of(const sn_graph_layer *layer, int end) {
    return end <= SN_FIRST_GROUP ? layer->groups[sn_group_end(end)].default_state : end;
}

static sinew_status find_default_states(sn_graph_layer *layer, sinew_error *error) {
    for (int i = layer->group_names.count - 1; i >= 0; i--) {
        sn_group *group = &layer->groups[i];
        int entry = group->entry;
        if (entry == NO_ENTRY)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "group \"%.200s\" has no states", group->desc.name);
        for (int rank = group->starts.first + group->starts.count - 1; rank >= group->starts.first; rank--)
            if (!layer->ranked[rank]->desc.condition_count)
                entry = layer->ranked[rank]->to;
        group->default_state = default_state_of(layer, entry);
    }
    layer->default_state = default_state_of(layer, layer->entry);
    return SINEW_OK;
}

sinew_status sn_rank_transitions(sn_graph_layer *layer, sn_arena *arena, sinew_error *error) {
    layer->ranked = SN_TAKE(arena, const sn_transition *, layer->transition_count);
    if (!layer->ranked)
        return sn_fail_memory(error);
    for (int i = 0; i < layer->transition_count; i++)
        layer->ranked[i] = &layer->transitions[i];
    qsort(layer->ranked, (size_t)layer->transition_count, sizeof(const sn_transition *), compare_transitions);
    for (int i = layer->transition_count - 1; i >= 0; i--) {
        const sn_transition *transition = layer->ranked[i];
        sn_exits *list = list_of(layer, transition);
        layer->inertial |= transition->desc.inertial;
        layer->interrupts |= transition->desc.interrupt;
        if (list)
            *list = (sn_exits){i, list->count + 1};
        else
            layer->start = transition;
    }
    choose_entries(layer);
    SN_TRY(find_default_states(layer, error));
    for (int i = 0; layer->entry > SN_FIRST_GROUP && i < layer->transition_count; i++)
        if (layer->transitions[i].to == SN_END && layer->transitions[i].scope < 0)
            layer->transitions[i].to = layer->entry;
    return inherit_exits(layer, arena, error);
}
