#include "asset/graph_modifiers.h"

#include <string.h>

enum {
    MOST_MODIFIERS = 4096
};

/* The place of the first modifier whose rank is no lower. */
static int start_of(const sinew_graph *graph, unsigned rank) {
    int low = 0;
    for (int high = graph ? graph->modifier_count : 0; low < high;) {
        const int middle = (low + high) / 2;
        if ((unsigned)graph->modifiers[middle].kind->rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sinew_status sn_graph_add_modifier(sinew_graph_builder *builder, const sn_modifier_kind *kind, const void *desc,
                                   size_t size, sinew_error *error) {
    sinew_graph *graph = &builder->graph;
    const int count = graph->modifier_count;
    const void *copy = sn_arena_copy(sn_builder_arena(builder), desc, 1, size);
    sn_graph_modifier *list = sn_arena_grow(sn_builder_arena(builder), graph->modifiers, count, sizeof *list);
    SN_TRY(sn_builder_check_kept(builder, error));
    SN_TRY(sn_check_room(count, MOST_MODIFIERS, "declaration", error));
    const int place = start_of(graph, kind->rank + 1);
    memmove(list + place + 1, list + place, (size_t)(count - place) * sizeof *list);
    list[place] = (sn_graph_modifier){kind, copy};
    graph->modifiers = list;
    graph->modifier_count++;
    return SINEW_OK;
}

void sn_graph_remove_modifiers(sinew_graph_builder *builder, sn_modifier_rank rank) {
    sinew_graph *graph = &builder->graph;
    int kept = 0;
    for (int i = 0; i < graph->modifier_count; i++)
        if (graph->modifiers[i].kind->rank != rank)
            graph->modifiers[kept++] = graph->modifiers[i];
    graph->modifier_count = kept;
}

int sn_graph_modifiers_start(const sinew_graph *graph, sn_modifier_rank rank) {
    return start_of(graph, rank);
}

int sn_graph_modifier_count(const sinew_graph *graph, sn_modifier_rank rank) {
    return start_of(graph, rank + 1) - start_of(graph, rank);
}

int sn_graph_find_modifier(const sinew_graph *graph, sn_modifier_rank rank, int number) {
    return number >= 0 && number < sn_graph_modifier_count(graph, rank) ? start_of(graph, rank) + number : -1;
}

const void *sn_graph_modifier_desc(const sinew_graph *graph, sn_modifier_rank rank, int number) {
    const int place = sn_graph_find_modifier(graph, rank, number);
    return place < 0 ? NULL : graph->modifiers[place].desc;
}
