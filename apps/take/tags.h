/* The groups and tags that a layer is in, as `sample` and `view` show them. */
#ifndef SINEW_TAKE_TAGS_H
#define SINEW_TAKE_TAGS_H

#include <sinew/sinew.h>

enum {
    TAKE_MAX_TAGS = SINEW_MAX_TAGS + SINEW_MAX_GROUP_DEPTH * (SINEW_MAX_TAGS + 1)
};

/* The active state's tags, then each of its groups with its tags, from the innermost out. Each name comes once. */
int take_layer_tags(const sinew_animator *animator, int layer, const char **names, int capacity);

#endif
