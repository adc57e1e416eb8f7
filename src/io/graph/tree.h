/* Blend trees from JSON. */
#ifndef SINEW_IO_GRAPH_TREE_H
#define SINEW_IO_GRAPH_TREE_H

#include "io/graph/reader.h"

#define SN_CLIP_TYPES (SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NULL))

/* The keys that make a state's "blendTree", or a child, a tree. */
typedef struct sn_tree_source {
    const sinew_json *json, *parameter, *parameters, *children;
    int type;
    bool synchronized;
} sn_tree_source;

/* A tree that children are being read into. */
typedef struct sn_tree_level {
    sn_tree_source tree;
    const char *path;
    int index;     /* in the builder: a child, or -1 for the state */
    bool added;    /* otherwise its children are only checked */
    bool mirrored; /* by its own key and those above it */
    int read;      /* how many of its children have been */
} sn_tree_level;

/* Reads the "clip" of a state or child that is not a tree. Returns whether it is to play nothing. */
bool sn_graph_read_leaf(sn_graph_reader *reader, const sinew_json *json, const char *path, const char *name,
                        const sinew_state_desc *state, bool mirrored, const char **clip);
/* Reads a state's "blendTree", but for its children. */
void sn_graph_read_top_tree(sn_graph_reader *reader, const sinew_json *state, sn_tree_source *tree,
                            sinew_state_desc *desc);
/* Reads those, at all depths, once the builder has been given the state. */
void sn_graph_read_trees(sn_graph_reader *reader, const sinew_state_desc *state, const sn_tree_level *top);

#endif
