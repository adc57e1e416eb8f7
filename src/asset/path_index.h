/* Finds paths in logarithmic time in a rig where many nodes share a name. Other rigs have no index. */
#ifndef SINEW_ASSET_PATH_INDEX_H
#define SINEW_ASSET_PATH_INDEX_H

#include <sinew/rig.h>

/* A node, keyed by its name and then by its parent's rank. */
typedef struct sn_path_key {
    int name, above, node;
} sn_path_key;

/*
 * The nodes sorted by their paths read backwards, with the roots first. The nodes whose paths end alike then lie
 * together, and so do their children of any one name.
 */
typedef struct sn_path_index {
    const sn_path_key *keys; /* NULL if there is no index */
    const int *ranks;        /* by node: the first place in `keys` that has its whole path */
} sn_path_index;

/* Places in an index's keys. */
typedef struct sn_path_range {
    int first, end;
} sn_path_range;

/* Needs the rig's names and layout. */
sinew_status sn_index_paths(sinew_rig *rig, sinew_error *error);
/* The nodes reached by going down `path` from any of `parents`. SN_ABOVE_ROOTS stands for the roots' parent. */
sn_path_range sn_path_descend(const sinew_rig *rig, sn_path_range parents, const char *path);
#define SN_ABOVE_ROOTS ((sn_path_range){-1, 0})

#endif
