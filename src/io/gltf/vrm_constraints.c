/*
 * VRMC_node_constraint. A graph's constraints run in order, so each is declared after those that it depends on. The
 * search for that order goes through two items for each node: its own rotation, and its place in model space.
 */
#include "io/gltf/vrm.h"

typedef struct follower {
    const sinew_json *json; /* NULL if the node has no constraint */
    sinew_constraint_desc desc;
    int source;
} follower;

typedef enum progress {
    UNSEEN,
    WAITING,
    DONE
} progress;

static int rotation_item(int node) {
    return 2 * node;
}

/* Negative for no node. */
static int place_item(int node) {
    return 2 * node + 1;
}

static bool read_axis(const char *name, bool signed_name, float *axis) {
    const bool negative = name && signed_name && strncmp(name, "Negative", 8) == 0;
    if (!name || (signed_name && !negative && strncmp(name, "Positive", 8) != 0))
        return false;
    name += signed_name ? 8 : 0;
    if (name[0] < 'X' || name[0] > 'Z' || name[1])
        return false;
    axis[name[0] - 'X'] = negative ? -1 : 1;
    return true;
}

static void read_follower(sn_vrm *vrm, int node, const sinew_json *extension, follower *made) {
    const char *version = sinew_json_string(sinew_json_get(extension, "specVersion"));
    const sinew_json *kinds = sinew_json_get(extension, "constraint");
    const sinew_json *roll = sinew_json_get(kinds, "roll"), *aim = sinew_json_get(kinds, "aim");
    const sinew_json *json = roll ? roll : aim ? aim : sinew_json_get(kinds, "rotation");
    if (!version || (strcmp(version, "1.0") != 0 && strcmp(version, "1.0-beta") != 0) || !json) {
        sn_import_warn(
            vrm->import, extension,
            "a node constraint needs \"specVersion\" 1.0, and a roll, aim or rotation; this one is left out");
        return;
    }
    const int source = sn_vrm_node(vrm, json, sinew_json_get(json, "source"));
    if (source < 0)
        return;
    sinew_constraint_desc desc = {.size = sizeof desc,
                                  .type = roll  ? SINEW_CONSTRAINT_ROLL
                                          : aim ? SINEW_CONSTRAINT_AIM
                                                : SINEW_CONSTRAINT_ROTATION,
                                  .node = sn_vrm_path(vrm, node),
                                  .target_node = sn_vrm_path(vrm, source)};
    const double weight = sinew_json_number(sinew_json_get(json, "weight"), 1);
    desc.weight = weight > 0 ? (float)SN_MIN(weight, 1) : 0;
    const sinew_json *axis = sinew_json_get(json, roll ? "rollAxis" : "aimAxis");
    if ((roll || aim) && !read_axis(sinew_json_string(axis), !roll, desc.axis))
        sn_import_warn(vrm->import, axis ? axis : json, "a constraint needs %s; this one is left out",
                       roll ? "a \"rollAxis\" of X, Y or Z" : "an \"aimAxis\" such as PositiveX or NegativeZ");
    else
        *made = (follower){json, desc, source};
}

/* One of the two items that an item depends on, or a negative number. */
static int dependency(const sn_vrm *vrm, const follower *followers, int item, int which) {
    const int node = item / 2;
    const follower *own = &followers[node];
    if (item == place_item(node))
        return which ? place_item(vrm->import->nodes[node].parent) : rotation_item(node);
    if (!own->json)
        return -1;
    if (own->desc.type == SINEW_CONSTRAINT_AIM && own->source != node)
        return place_item(vrm->import->nodes[which ? own->source : node].parent);
    return rotation_item(own->source);
}

/* The top of the stack closes a circle. This breaks it at its last constraint, and returns what is left of the stack.
 */
static int break_circle(sn_vrm *vrm, follower *followers, const int *stack, int count, uint8_t *seen) {
    while (count > 1 && stack[count - 1] != rotation_item(stack[count - 1] / 2))
        seen[stack[--count]] = UNSEEN;
    follower *last = &followers[stack[count - 1] / 2];
    if (last->json)
        sn_import_warn(vrm->import, last->json, "this constraint depends on itself, and is left out");
    last->json = NULL;
    seen[stack[count - 1]] = DONE;
    return count - 1;
}

static void declare(sn_vrm *vrm, follower *followers, int first, int *stack, uint8_t *seen) {
    int count = 0;
    for (stack[count++] = first; count > 0;) {
        const int item = stack[count - 1];
        seen[item] = WAITING;
        int next = dependency(vrm, followers, item, 0);
        if (next < 0 || seen[next] == DONE)
            next = dependency(vrm, followers, item, 1);
        if (next >= 0 && seen[next] == UNSEEN) {
            stack[count++] = next;
        } else if (next >= 0 && seen[next] == WAITING) {
            count = break_circle(vrm, followers, stack, count, seen);
        } else {
            const follower *own = &followers[item / 2];
            if (item == rotation_item(item / 2) && own->json)
                sn_vrm_added(vrm, own->json, sinew_graph_add_constraint(vrm->builder, &own->desc, &vrm->problem));
            seen[item] = DONE;
            count--;
        }
    }
}

void sn_vrm_read_constraints(sn_vrm *vrm) {
    const sinew_json *nodes = sinew_json_get(&vrm->gltf->document.root, "nodes");
    const int count = vrm->import->node_count;
    follower *followers = NULL;
    int found = 0;
    for (int node = 0; node < count && sn_import_ok(vrm->import); node++) {
        const sinew_json *extension =
            sinew_json_get(sinew_json_get(sinew_json_at(nodes, node), "extensions"), "VRMC_node_constraint");
        if (extension && !followers)
            followers = SN_IMPORT_TAKE(vrm->import, NULL, follower, count);
        if (extension && followers && found++ < SINEW_MAX_CONSTRAINTS)
            read_follower(vrm, node, extension, &followers[node]);
    }
    if (found > SINEW_MAX_CONSTRAINTS)
        sn_import_warn(vrm->import, nodes, "there are %d node constraints, and only the first %d are read", found,
                       SINEW_MAX_CONSTRAINTS);
    int *stack = followers ? SN_IMPORT_TAKE(vrm->import, NULL, int, 2 * count) : NULL;
    uint8_t *seen = stack ? SN_IMPORT_TAKE(vrm->import, NULL, uint8_t, 2 * count) : NULL;
    for (int node = 0; seen && node < count && sn_import_ok(vrm->import); node++)
        if (followers[node].json && seen[rotation_item(node)] == UNSEEN)
            declare(vrm, followers, rotation_item(node), stack, seen);
}
