/* Finding nodes by a path that a user typed, and listing their names in messages. */
#ifndef SINEW_ASSET_PATH_H
#define SINEW_ASSET_PATH_H

#include "asset/rig.h"

#include <sinew/humanoid.h>

/* Returns how many nodes the best reading of a path matches, and the first of them. `root_bone` is a node or -1. */
int sn_path_match(const sinew_rig *rig, const char *path, int root_bone, int *node);
/* Finds the one node that a path matches. The error shows the nearest paths. */
sinew_status sn_path_require(const sinew_rig *rig, const char *path, int root_bone, int *node, sinew_error *error);

/* The index that a text such as "#12" stands for, or -1. `count` is at most SN_MAX_NODES. */
int sn_numbered(const char *text, int count);

/* The role that a path such as "@head" stands for, if any. The path may be NULL. */
sinew_role sn_path_role(const sinew_rig *rig, const char *path);
/* Whether it stands for a role that this rig is a whole humanoid without. */
bool sn_path_is_spare_role(const sinew_rig *rig, const char *path);

/* The first few of some names, in quotes, for a message. */
typedef struct sn_name_list {
    char text[400];
    int count;
} sn_name_list;

void sn_name_list_add(sn_name_list *list, const char *name);
sn_name_list sn_list_nodes(const sinew_rig *rig);

#endif
