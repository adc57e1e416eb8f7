/* A VRM file's springs, and the values that both versions write alike. */
#include "io/gltf/vrm_springs.h"

#include <math.h>

#define LARGEST 1e4F /* a pull and its direction multiply, and must stay within what springs accept */

enum {
    MOST_WORK = 4 * SINEW_MAX_COLLISION_PAIRS
};

static void refuse(sn_vrm_springs *reader, const sinew_json *value, const char *wanted) {
    sn_import_warn(reader->vrm->import, value, "this must be %s; the spring or collider that has it is left out",
                   wanted);
    reader->faulty = true;
}

static bool is_absent(const sinew_json *value) {
    return sn_json_type(value) <= SINEW_JSON_NULL;
}

const sinew_json *sn_vrm_springs_list(sn_vrm_springs *reader, const sinew_json *object, const char *key) {
    const sinew_json *list = sinew_json_get(object, key);
    if (!is_absent(list) && sn_json_type(list) != SINEW_JSON_ARRAY)
        refuse(reader, list, "an array");
    return sn_json_type(list) == SINEW_JSON_ARRAY ? list : NULL;
}

static float number_within(sn_vrm_springs *reader, const sinew_json *value, float low, float high) {
    const double number = sinew_json_number(value, NAN);
    if (isnan(number))
        refuse(reader, value, "a number");
    else if (number < low || number > high)
        sn_import_warn(reader->vrm->import, value, "%s is out of range for a spring, and is taken as %s",
                       sn_number(number).text, sn_number(number < low ? low : high).text);
    return number > low ? (number < high ? (float)number : high) : low;
}

float sn_vrm_springs_number(sn_vrm_springs *reader, const sinew_json *object, const char *key, float usual, float low,
                            float high) {
    const sinew_json *value = sinew_json_get(object, key);
    return is_absent(value) ? usual : number_within(reader, value, low, high);
}

void sn_vrm_springs_vector(sn_vrm_springs *reader, const sinew_json *object, const char *key, float *vector) {
    static const char *const axes[] = {"x", "y", "z"};
    const sinew_json *value = sinew_json_get(object, key);
    const bool keyed = sn_json_type(value) == SINEW_JSON_OBJECT;
    if (!keyed && sinew_json_count(value) != 3) {
        if (!is_absent(value))
            refuse(reader, value, "three numbers");
        return;
    }
    for (int k = 0; k < 3; k++)
        vector[k] = keyed ? sn_vrm_springs_number(reader, value, axes[k], 0, -10 * LARGEST, 10 * LARGEST)
                          : number_within(reader, sinew_json_at(value, k), -10 * LARGEST, 10 * LARGEST);
}

sinew_spring_joint sn_vrm_springs_joint(sn_vrm_springs *reader, const sinew_json *json, const char *stiffness_key) {
    sinew_spring_joint joint = {.size = sizeof joint, .gravity = {0, -1, 0}};
    joint.stiffness = sn_vrm_springs_number(reader, json, stiffness_key, 1, 0, LARGEST);
    joint.drag = sn_vrm_springs_number(reader, json, "dragForce", reader->vrm->version == 0 ? 0.4F : 0.5F, 0, 1);
    joint.radius = sn_vrm_springs_number(reader, json, "hitRadius", 0, 0, LARGEST);
    const float power = sn_vrm_springs_number(reader, json, "gravityPower", 0, -LARGEST, LARGEST);
    sn_vrm_springs_vector(reader, json, "gravityDir", joint.gravity);
    for (int k = 0; k < 3; k++)
        joint.gravity[k] *= power;
    return joint;
}

bool sn_vrm_springs_afford(sn_vrm_springs *reader, int steps) {
    reader->work = steps > MOST_WORK - reader->work ? MOST_WORK + 1 : reader->work + steps;
    return reader->work <= MOST_WORK && sn_import_ok(reader->vrm->import);
}

static void pick_colliders(sn_vrm_springs *reader, const sinew_json *groups, sinew_spring_chain *chain) {
    sn_import *import = reader->vrm->import;
    int *picked = NULL;
    for (int i = 0; i < sinew_json_count(groups); i++) {
        const int group = sn_vrm_index(sinew_json_at(groups, i), reader->group_count);
        if (group < 0)
            sn_import_warn(import, sinew_json_at(groups, i), "this is no collider group's index, and is left out");
        for (int j = 0; group >= 0 && j < reader->groups[group].count && sn_vrm_springs_afford(reader, 1); j++) {
            picked = sn_import_grow(import, groups, picked, chain->collider_count, sizeof *picked);
            if (sn_import_ok(import))
                picked[chain->collider_count++] = reader->groups[group].colliders[j];
        }
    }
    chain->colliders = picked;
}

sinew_spring_chain sn_vrm_springs_chain(sn_vrm_springs *reader, const sinew_json *json, const char *name_key) {
    const char *name = sinew_json_string(sinew_json_get(json, name_key));
    sinew_spring_chain chain = {sizeof chain, name && *name ? name : NULL, .picks_colliders = true};
    const sinew_json *center = sinew_json_get(json, "center");
    if (!is_absent(center) && sinew_json_number(center, 0) != -1) {
        const int node = sn_vrm_node(reader->vrm, json, center);
        chain.center = node < 0 ? NULL : sn_vrm_path(reader->vrm, node);
        reader->faulty |= node < 0;
    }
    pick_colliders(reader, sn_vrm_springs_list(reader, json, "colliderGroups"), &chain);
    return chain;
}

void sn_vrm_springs_add_chain(sn_vrm_springs *reader, const sinew_spring_chain *chain) {
    reader->chains = sn_import_grow(reader->vrm->import, NULL, reader->chains, reader->chain_count, sizeof *chain);
    if (sn_import_ok(reader->vrm->import))
        reader->chains[reader->chain_count++] = *chain;
}

int sn_vrm_springs_add_collider(sn_vrm_springs *reader, const sinew_collider *collider) {
    if (reader->faulty)
        return -1;
    reader->colliders =
        sn_import_grow(reader->vrm->import, NULL, reader->colliders, reader->collider_count, sizeof *collider);
    if (!sn_import_ok(reader->vrm->import))
        return -1;
    reader->colliders[reader->collider_count] = *collider;
    return reader->collider_count++;
}

void sn_vrm_read_springs(sn_vrm *vrm) {
    const sinew_json *current = sinew_json_get(vrm->extensions, "VRMC_springBone");
    const sinew_json *json = current || vrm->version != 0 ? current : sinew_json_get(vrm->json, "secondaryAnimation");
    if (is_absent(json))
        return;
    sn_vrm_springs reader = {vrm, .swings = SN_IMPORT_TAKE(vrm->import, json, bool, vrm->import->node_count)};
    if (sn_json_type(json) != SINEW_JSON_OBJECT)
        refuse(&reader, json, "an object");
    else if (reader.swings)
        (current ? sn_vrm_read_spring_bones : sn_vrm_read_secondary_animation)(&reader, json);
    const sinew_springs_desc desc = {sizeof desc, .chains = reader.chains, .chain_count = reader.chain_count,
                                     .colliders = reader.colliders, .collider_count = reader.collider_count};
    if (reader.work > MOST_WORK)
        sn_import_warn(vrm->import, json, "the springs are left out, as they have too many joints and colliders");
    else if (desc.chain_count && sn_import_ok(vrm->import))
        sn_vrm_added(vrm, json, sinew_graph_set_springs(vrm->builder, &desc, &vrm->problem));
}
