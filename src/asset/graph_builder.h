/* For the calls that add to a graph. Each checks, then copies, and counts the new thing last. */
#ifndef SINEW_ASSET_GRAPH_BUILDER_H
#define SINEW_ASSET_GRAPH_BUILDER_H

#include "asset/graph.h"
#include "base/error.h"

#define SN_READ_DESC(copy, builder, desc, error) \
    (!(builder) || !(desc) ? sn_fail_null(error, (builder) ? "desc" : "builder") : SN_READ_OPTIONS(copy, desc, error))

#define SN_HASH_NUMBERS(hash, ...) sn_hash(hash, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

static inline sn_arena *sn_builder_arena(sinew_graph_builder *builder) {
    return &builder->graph.asset.arena;
}

/* Replaces a string, which may be NULL, by the builder's own copy. */
void sn_builder_keep(sinew_graph_builder *builder, const char **text);
const char *const *sn_builder_keep_strings(sinew_graph_builder *builder, const char *const *strings, int count);
/* Whether the call's copies were all made. The builder stays usable after a failure. */
sinew_status sn_builder_check_kept(sinew_graph_builder *builder, sinew_error *error);
/* Appends `item` to the array at `*items`, whose length is the number of names. `name` is already kept. */
sinew_status sn_builder_append(sinew_graph_builder *builder, sn_names *names, const char *name, void *items,
                               const void *item, size_t size, sinew_error *error);
sinew_status sn_check_room(int count, int most, const char *what, sinew_error *error);
sinew_status sn_check_new_name(const sn_names *names, int most, const char *what, const char *name, sinew_error *error);

/* `user` is what needs it, for the error. */
sinew_status sn_find_parameter(const sinew_graph *graph, const char *name, const char *user, int *index,
                               sinew_error *error);

/* SN_START, SN_ANY or SN_END for those names, and else 0. */
int sn_special_state(const char *name);
/* Checks the name of a new state or group, and finds the group that it lies in, which is -1 for NULL. */
sinew_status sn_place_member(const sn_graph_layer *layer, const char *what, const char *name, const char *group,
                             int *index, sinew_error *error);
sinew_status sn_keep_tags(sinew_graph_builder *builder, const char *const **tags, int count, sinew_error *error);
sinew_status sn_keep_variations(sinew_graph_builder *builder, sinew_state_desc *state, sinew_error *error);

/* Parts of copying and finishing a graph. */
sinew_status sn_copy_clip_parts(sinew_graph_builder *builder, const sinew_graph *graph, sinew_error *error);
sinew_status sn_rank_transitions(sn_graph_layer *layer, sn_arena *arena, sinew_error *error);
uint64_t sn_hash_clip_parts(uint64_t hash, const sinew_graph *graph);
/* Folds a constraint into a graph's fingerprint. */
uint64_t sn_hash_constraint(uint64_t hash, const sinew_constraint_desc *desc);

#endif
