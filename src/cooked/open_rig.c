/* The rig, with its humanoid map. */
#include "asset/rig.h"
#include "base/budget.h"
#include "cooked/reader.h"

#include <sinew/humanoid.h>

/* What a rig takes for each, at most, besides the names. */
enum {
    BYTES_A_NODE = 512,
    BYTES_A_VALUE = 128
};

static sinew_status describe_node(sn_opener *opener, const sn_cooked_node *node, sinew_node_desc *desc) {
    if (node->target_weights.items)
        SN_TRY(sn_cooked_check_count(opener, "morph weights", node->target_weights.count, node->target_count));
    *desc = (sinew_node_desc){.size = sizeof *desc,
                              .name = node->name,
                              .rest = &node->rest,
                              .parent = node->parent,
                              .target_count = node->target_count,
                              .target_names = node->target_names,
                              .target_weights = node->target_weights.items,
                              .still = node->still};
    return sn_cooked_spend(opener, (uint64_t)node->target_count, BYTES_A_VALUE);
}

/* Nothing else holds the rig yet, so it needs no copy. */
static sinew_status give_humanoid(sn_opener *opener, sinew_rig *rig, const sn_cooked_humanoid *stored) {
    sinew_humanoid map;
    sinew_humanoid_clear(&map);
    for (int i = 0; i < stored->role_count; i++) {
        const sn_cooked_role *role = &stored->roles[i];
        SN_TRY(sn_check_index("role", role->role, SINEW_ROLE_COUNT, opener->error));
        map.nodes[role->role] = role->node;
        map.doubts[role->role] = (uint8_t)role->doubt;
        map.given[role->role] = role->given;
    }
    if (stored->reason)
        memcpy(map.reason, stored->reason, SN_MIN(strlen(stored->reason), sizeof map.reason - 1));
    SN_TRY(sinew_humanoid_check(&map, rig, opener->error));
    sn_arena_expect(&rig->asset.arena, 1, sizeof map);
    rig->humanoid = sn_arena_copy(&rig->asset.arena, &map, 1, sizeof map);
    return rig->humanoid ? SINEW_OK : sn_fail_memory(opener->error);
}

sinew_status sn_cooked_open_rig(sn_opener *opener) {
    sn_cooked_rig stored;
    SN_TRY(sn_cooked_read_section(opener, SN_SECTION_RIG, &stored));
    if (stored.node_count > opener->limits.nodes)
        return sn_fail_past_limit("the number of nodes", &opener->limits, SN_LIMIT_NODES, opener->error);
    sinew_node_desc *nodes;
    SN_TRY(sn_cooked_spend(opener, (uint64_t)stored.node_count, BYTES_A_NODE));
    SN_TRY(sn_cooked_spend(opener, (uint64_t)stored.property_count, BYTES_A_VALUE));
    SN_TRY(sn_cooked_take(opener, &opener->scratch, (uint64_t)stored.node_count, sizeof *nodes, &nodes));
    for (int i = 0; i < stored.node_count; i++)
        SN_TRY_AT(describe_node(opener, &stored.nodes[i], &nodes[i]), opener->error, "node %d", i);
    const sinew_rig_desc desc = {.size = sizeof desc,
                                 .nodes = nodes,
                                 .node_count = stored.node_count,
                                 .properties = stored.properties,
                                 .property_count = stored.property_count,
                                 .allocator = opener->options.allocator};
    sinew_rig *rig;
    SN_TRY(sn_rig_recreate(&desc, &rig, opener->error));
    opener->model.rig = rig;
    opener->model.faces_back = stored.faces_back;
    return stored.humanoid ? give_humanoid(opener, rig, stored.humanoid) : SINEW_OK;
}
