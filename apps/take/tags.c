#include "take/tags.h"

#include <string.h>

typedef struct name_list {
    const char **names;
    int count, capacity;
} name_list;

static void add_names(name_list *list, const char *const *names, int count) {
    for (int i = 0; i < count && list->count < list->capacity; i++) {
        int known = 0;
        while (known < list->count && strcmp(list->names[known], names[i]) != 0)
            known++;
        if (known == list->count)
            list->names[list->count++] = names[i];
    }
}

int take_layer_tags(const sinew_animator *animator, int layer, const char **names, int capacity) {
    const sinew_graph *graph = sinew_animator_graph(animator);
    const sinew_state_desc *state = sinew_graph_state(graph, layer, sinew_layer_state_index(animator, layer), NULL);
    if (!state)
        return 0;
    name_list list = {names, 0, capacity};
    add_names(&list, state->tags, state->tag_count);
    const char *wanted = state->group;
    /* A group comes before those in it. */
    for (int i = sinew_graph_group_count(graph, layer); wanted && i--;) {
        const sinew_group_desc *group = sinew_graph_group(graph, layer, i, NULL);
        if (strcmp(group->name, wanted) != 0)
            continue;
        add_names(&list, &group->name, 1);
        add_names(&list, group->tags, group->tag_count);
        wanted = group->parent;
    }
    return list.count;
}
