/* A model's own springs as VRMC_springBone, for one that has no glTF source to carry them over from. */
#include "io/write/springs.h"

#include "base/vector.h"

/* The file's node, or -1. */
static int node_at(const sn_writer *writer, const char *path) {
    const int node = path ? sinew_rig_find_node(writer->members[0].rig, path, NULL) : -1;
    return node < 0 ? -1 : writer->members[0].nodes[node];
}

static void write_shape(sinew_json_writer *json, const sinew_collider *collider, bool extended) {
    static const char *const shapes[] = {"sphere", "capsule", "plane"};
    const sn_vec3 normal = sn_vec3_load(collider->normal);
    float unit[3] = {0, 1, 0};
    if (sn_length(normal) > 0)
        sn_vec3_store(unit, sn_scale(normal, 1 / sn_length(normal)));
    sinew_json_write_open(json, "shape", '{');
    sinew_json_write_open(json, shapes[collider->shape], '{');
    sinew_json_write_floats(json, "offset", collider->offset, 3);
    if (collider->shape == SINEW_COLLIDER_PLANE)
        sinew_json_write_floats(json, "normal", unit, 3);
    else
        sinew_json_write_float(json, "radius", collider->radius);
    if (collider->shape == SINEW_COLLIDER_CAPSULE)
        sinew_json_write_floats(json, "tail", collider->end, 3);
    if (extended && collider->shape != SINEW_COLLIDER_PLANE)
        sinew_json_write_boolean(json, "inside", true);
    sn_write_close_two(json);
}

static void write_collider(sn_writer *writer, sinew_json_writer *json, const sinew_collider *collider) {
    /* What a reader without the extended shapes sees, as their specification advises. */
    static const sinew_collider harmless = {.offset = {0, -10000, 0}};
    const bool extended = collider->inside || collider->shape == SINEW_COLLIDER_PLANE;
    sinew_json_write_open(json, NULL, '{');
    sinew_json_write_number(json, "node", node_at(writer, collider->node));
    write_shape(json, extended ? &harmless : collider, false);
    if (extended) {
        sn_write_open_extension(writer, json, "VRMC_springBone_extended_collider");
        sinew_json_write_string(json, "specVersion", "1.0");
        write_shape(json, collider, true);
        sn_write_close_two(json);
    }
    sinew_json_write_close(json, '}');
}

static void write_joint(const sn_writer *writer, sinew_json_writer *json, const sinew_spring_joint *joint) {
    const sn_vec3 gravity = sn_vec3_load(joint->gravity);
    float direction[3] = {0, -1, 0};
    if (sn_length(gravity) > 0)
        sn_vec3_store(direction, sn_scale(gravity, 1 / sn_length(gravity)));
    sinew_json_write_open(json, NULL, '{');
    sinew_json_write_number(json, "node", node_at(writer, joint->node));
    sinew_json_write_float(json, "stiffness", joint->stiffness);
    sinew_json_write_float(json, "dragForce", joint->drag);
    sinew_json_write_float(json, "hitRadius", joint->radius);
    sinew_json_write_float(json, "gravityPower", (float)sn_length(gravity));
    sinew_json_write_floats(json, "gravityDir", direction, 3);
    sinew_json_write_close(json, '}');
}

/* Each collider is a group of its own. `places` has its index in the file, or -1. */
static void write_groups_met(sinew_json_writer *json, const sinew_spring_chain *chain, const int *places, int count) {
    bool any = false;
    for (int i = 0; i < (chain->picks_colliders ? chain->collider_count : count); i++) {
        const int place = places[chain->picks_colliders ? chain->colliders[i] : i];
        if (place >= 0 && !any)
            sinew_json_write_open(json, "colliderGroups", '[');
        if (place >= 0)
            sinew_json_write_number(json, NULL, place);
        any |= place >= 0;
    }
    if (any)
        sinew_json_write_close(json, ']');
}

static void write_chain(const sn_writer *writer, sinew_json_writer *json, const sinew_spring_chain *chain) {
    sinew_json_write_string(json, "name", chain->name);
    if (node_at(writer, chain->center) >= 0)
        sinew_json_write_number(json, "center", node_at(writer, chain->center));
    sinew_json_write_open(json, "joints", '[');
    for (int i = 0; i < chain->joint_count; i++)
        write_joint(writer, json, &chain->joints[i]);
    sinew_json_write_close(json, ']');
    if (chain->joint_count > 1 && sn_length(sn_vec3_load(chain->tip)) == 0)
        return;
    sinew_json_write_open(json, "extras", '{');
    sinew_json_write_open(json, "sinew", '{');
    sinew_json_write_floats(json, "tip", chain->tip, 3);
    sn_write_close_two(json);
}

static void write_colliders(sn_writer *writer, sinew_json_writer *json, const sinew_springs_desc *springs,
                            int *places) {
    int count = 0;
    for (int i = 0; i < springs->collider_count; i++)
        places[i] = node_at(writer, springs->colliders[i].node) < 0 ? -1 : count++;
    if (count < springs->collider_count)
        sn_warn(&writer->options.reporter, "the colliders that are on no node are left out");
    if (!count)
        return;
    sinew_json_write_open(json, "colliders", '[');
    for (int i = 0; i < springs->collider_count; i++)
        if (places[i] >= 0)
            write_collider(writer, json, &springs->colliders[i]);
    sinew_json_write_close(json, ']');
    sinew_json_write_open(json, "colliderGroups", '[');
    for (int i = 0; i < count; i++) {
        sinew_json_write_open(json, NULL, '{');
        sinew_json_write_open(json, "colliders", '[');
        sinew_json_write_number(json, NULL, i);
        sinew_json_write_close(json, ']');
        sinew_json_write_close(json, '}');
    }
    sinew_json_write_close(json, ']');
}

const sinew_springs_desc *sn_springs_to_write(const sn_writer *writer) {
    const sinew_springs_desc *springs = sinew_graph_springs(sinew_model_own(writer->members[0].given.model));
    return springs && springs->chain_count && !writer->members[0].source.root ? springs : NULL;
}

void sn_write_springs(sn_writer *writer, sinew_json_writer *json) {
    const sinew_springs_desc *springs = sn_springs_to_write(writer);
    int *places = springs ? SN_WRITE_TAKE(writer, int, springs->collider_count) : NULL;
    if (!places)
        return;
    sn_write_use(writer, "VRMC_springBone", false);
    sinew_json_write_open(json, "VRMC_springBone", '{');
    sinew_json_write_string(json, "specVersion", "1.0");
    write_colliders(writer, json, springs, places);
    sinew_json_write_open(json, "springs", '[');
    for (int i = 0; i < springs->chain_count; i++) {
        sinew_json_write_open(json, NULL, '{');
        write_chain(writer, json, &springs->chains[i]);
        write_groups_met(json, &springs->chains[i], places, springs->collider_count);
        sinew_json_write_close(json, '}');
    }
    sinew_json_write_close(json, ']');
    sinew_json_write_close(json, '}');
}
