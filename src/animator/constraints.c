/* Finding each constraint's nodes in a rig. */
#include "animator/constraints.h"

#include "asset/path.h"
#include "asset/roles.h"

/* A look that turns this far at most, or further, lets go from here on. */
#define WIDEST_LOOK (SN_PI * 2 / 3)

/* Finds a joint above `below`: the one at `path`, or for NULL its parent. */
static sinew_status find_above(const sinew_rig *rig, const char *path, int root_bone, int below, int *node,
                               sinew_error *error) {
    *node = rig->nodes[below].parent;
    if (path)
        SN_TRY(sn_path_require(rig, path, root_bone, node, error));
    if (sn_is_above(rig, *node, below))
        return SINEW_OK;
    if (!path)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" has no parent to bend", rig->nodes[below].name);
    return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is not above \"%.200s\"", path, rig->nodes[below].name);
}

/* A limb that is named by a role bends at the roles above it, past any twist joints. */
static sinew_status find_limb_joint(const sinew_rig *rig, const sinew_constraint_desc *desc, const char *path,
                                    int root_bone, int below, int *node, sinew_error *error) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    const sinew_role role = sinew_humanoid_parent(map, sinew_humanoid_role(map, below));
    if (path || role == SINEW_ROLE_NONE || sn_path_role(rig, desc->node) == SINEW_ROLE_NONE)
        return find_above(rig, path, root_bone, below, node, error);
    *node = map->nodes[role];
    if (!sn_is_above(rig, *node, below))
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "\"%.200s\" does not hang from %s, \"%.200s\", so IK cannot move it", rig->nodes[below].name,
                       sinew_role_name(role), rig->nodes[*node].name);
    return SINEW_OK;
}

/* A chain that should start at a role that the body lacks starts at the next role on the way to `node`. */
static int start_after(const sinew_rig *rig, sinew_role missing, int node) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    int start = node;
    for (int above = node; above >= 0; above = rig->nodes[above].parent) {
        sinew_role role = sinew_humanoid_role(map, above);
        while (role > missing)
            role = sinew_role_parent(role);
        start = role == missing ? above : start;
    }
    return start;
}

static sinew_status find_joint(const sinew_rig *rig, const char *path, int root_bone, uint16_t *reads, sn_joint *joint,
                               sinew_error *error) {
    *joint = (sn_joint){-1, 0};
    if (path)
        SN_TRY(sn_path_require(rig, path, root_bone, &joint->node, error));
    for (int node = joint->node; node >= 0; node = rig->nodes[node].parent)
        joint->depth++;
    sn_mark_with_ancestors(reads, rig, joint->node);
    return SINEW_OK;
}

/* `*root` and `*middle` start as the constraint's node. */
static sinew_status find_root(const sinew_rig *rig, const sinew_constraint_desc *desc, int root_bone, int *root,
                              int *middle, sinew_error *error) {
    const int node = *root;
    const bool look = desc->type == SINEW_CONSTRAINT_LOOK_AT;
    if (desc->type == SINEW_CONSTRAINT_TWO_BONE_IK) {
        SN_TRY(find_limb_joint(rig, desc, desc->middle, root_bone, node, middle, error));
        return find_limb_joint(rig, desc, desc->root, root_bone, *middle, root, error);
    }
    if (!desc->root || (!look && desc->type != SINEW_CONSTRAINT_CHAIN_IK))
        return SINEW_OK;
    if (sn_path_is_spare_role(rig, desc->root)) {
        *root = start_after(rig, sn_path_role(rig, desc->root), node);
        return SINEW_OK;
    }
    if (look && sn_path_match(rig, desc->root, root_bone, root) == 1 && *root == node)
        return SINEW_OK;
    return find_above(rig, desc->root, root_bone, node, root, error);
}

static sinew_status bind_chain(sn_definition *definition, sn_constraint *constraint, int root_bone,
                               sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    int root = constraint->end.node;
    int middle = root;
    SN_TRY(find_root(rig, constraint->desc, root_bone, &root, &middle, error));
    int length = 1;
    for (int node = constraint->end.node; node != root; node = rig->nodes[node].parent)
        length++;
    if (length > SINEW_MAX_CHAIN && constraint->desc->type != SINEW_CONSTRAINT_TWO_BONE_IK)
        return sn_fail(error, SINEW_ERROR_LIMIT, "its chain has %d nodes, and the limit is %d", length,
                       SINEW_MAX_CHAIN);
    int *chain = SN_TAKE(&definition->asset.arena, int, length);
    if (!chain)
        return sn_fail_memory(error);
    constraint->chain = chain;
    constraint->chain_length = length;
    for (int node = constraint->end.node; length; node = rig->nodes[node].parent) {
        chain[--length] = node;
        constraint->middle = node == middle ? length : constraint->middle;
    }
    return SINEW_OK;
}

/* One joint with no limit can follow a target all the way round, as a turret does. Any other look has to let go. */
static void bind_angles(sn_constraint *look) {
    const sinew_constraint_desc *desc = look->desc;
    look->limit = desc->max_angle > 0 ? SN_MIN(desc->max_angle, SN_PI) : SN_PI;
    look->release =
        look->limit < SN_PI || look->chain_length > 1 ? SN_PI - SN_MIN(look->limit, WIDEST_LOOK) / 2 : SN_PI;
    if (desc->release_angle > 0)
        look->release = SN_MIN(desc->release_angle, SN_PI);
    look->limit_cosine = cos(look->limit);
    look->limit_sine = sin(look->limit);
    look->release_cosine = cos(look->release);
}

static sinew_status bind(sn_definition *definition, sn_constraint *constraint, int root_bone, sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    const sinew_constraint_desc *desc = constraint->desc;
    uint16_t *reads = SN_TAKE(&definition->asset.arena, uint16_t, rig->tile_count);
    if (!reads)
        return sn_fail_memory(error);
    constraint->reads = reads;
    SN_TRY(find_joint(rig, desc->node, root_bone, reads, &constraint->end, error));
    SN_TRY(find_joint(rig, desc->target_node, root_bone, reads, &constraint->target, error));
    SN_TRY(bind_chain(definition, constraint, root_bone, error));
    const sn_vec3 axis = sn_vec3_load(desc->axis);
    constraint->axis = sn_length(axis) > 0 ? sn_scale(axis, 1 / sn_length(axis)) : (sn_vec3){0, 0, 1};
    bind_angles(constraint);

    const int root = constraint->chain[0];
    const int target = constraint->target.node;
    if (target == root || (target >= 0 && desc->type < SINEW_CONSTRAINT_ROLL && sn_is_above(rig, root, target)))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "its target node, \"%.200s\", is one that it moves",
                       rig->nodes[target].name);
    return sn_bind_limits(definition, constraint, root_bone, error);
}

sinew_status sn_constraints_bind(sn_definition *definition, int root_bone, sinew_error *error) {
    const sinew_graph *graph = definition->graph;
    const int count = graph->constraint_names.count;
    sn_constraint *items = SN_TAKE(&definition->asset.arena, sn_constraint, count);
    if (!items)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        items[i].desc = &graph->constraints[i];
        SN_TRY_AT(bind(definition, &items[i], root_bone, error), error, "constraint \"%.200s\"", items[i].desc->name);
    }
    definition->constraints = (sn_constraints){definition->settings.kernels, items, .count = count};
    sn_constraints_measure(&definition->constraints);
    return SINEW_OK;
}
