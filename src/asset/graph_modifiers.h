/*
 * A modifier is an optional declaration in a graph, such as feet or springs. Only its own builder call refers to its
 * kind, so a program that never makes that call links none of its code. animator/modifier.h says how one runs.
 */
#ifndef SINEW_ASSET_GRAPH_MODIFIERS_H
#define SINEW_ASSET_GRAPH_MODIFIERS_H

#include "asset/graph_builder.h"

/* One for each kind, in the order that they run. Those of one kind run in the order added. */
typedef enum sn_modifier_rank {
    SN_RANK_FEET,
    SN_RANK_FACE,
    SN_RANK_SPRINGS
} sn_modifier_rank;

typedef struct sn_modifier_kind {
    const char *name; /* for messages, and a part of the fingerprint */
    sn_modifier_rank rank;
    /* Checks a declaration, copies what it points to into the builder, and ends with sn_graph_add_modifier(). */
    sinew_status (*add)(sinew_graph_builder *builder, const void *desc, sinew_error *error);
    uint64_t (*hash)(uint64_t hash, const void *desc);
    const struct sn_modifier_hooks *hooks;
} sn_modifier_kind;

typedef struct sn_graph_modifier {
    const sn_modifier_kind *kind;
    const void *desc;
} sn_graph_modifier;

/* Copies the `size` bytes of a declaration. It also fails if one of the caller's own copies was not made. */
sinew_status sn_graph_add_modifier(sinew_graph_builder *builder, const sn_modifier_kind *kind, const void *desc,
                                   size_t size, sinew_error *error);
/* Drops those of a kind. */
void sn_graph_remove_modifiers(sinew_graph_builder *builder, sn_modifier_rank rank);

/* Where the modifier of a kind with this number is in the graph's list, or -1. `graph` may be NULL, here and below. */
int sn_graph_find_modifier(const sinew_graph *graph, sn_modifier_rank rank, int number);
/* Where the first of a kind is, or would be. */
int sn_graph_modifiers_start(const sinew_graph *graph, sn_modifier_rank rank);
int sn_graph_modifier_count(const sinew_graph *graph, sn_modifier_rank rank);
/* Its declaration, or NULL. */
const void *sn_graph_modifier_desc(const sinew_graph *graph, sn_modifier_rank rank, int number);

#endif
