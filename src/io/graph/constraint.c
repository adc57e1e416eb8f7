/* A constraint from JSON. */
#include "io/graph/form.h"

#include <sinew/constraint.h>
#include <sinew/humanoid.h>

static float radians(double degrees) {
    return (float)(degrees * 0.017453292519943295);
}

/* Whether a path names a role that this rig is a whole humanoid without. */
static bool is_spare_role(const sinew_rig *rig, const char *path) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    const sinew_role role = path && path[0] == '@' ? sinew_role_find(path + 1, NULL) : SINEW_ROLE_NONE;
    return role != SINEW_ROLE_NONE && map->nodes[role] < 0 && sinew_humanoid_require(map, NULL) == SINEW_OK;
}

bool sinew_form_constraint(sinew_form *form, const sinew_json *value, const sinew_rig *rig,
                           sinew_constraint_desc *desc) {
    sinew_constraint_desc read = {.size = sizeof read};
    int type = 0;
    double degrees = 0;
    double release = 0;
    const sinew_field fields[] = {
        {"name", .string = &read.name},
        {"type", .integer = &type, .choices = sinew_enum_names(SINEW_ENUM_CONSTRAINT), .required = true},
        {"node", .string = &read.node, .required = true},
        {"middle", .string = &read.middle},
        {"root", .string = &read.root},
        {"axis", .floats = read.axis, .count = 3},
        {"maxDegrees", .number = &degrees, .high = 180},
        {"keepRotation", .boolean = &read.keep_rotation},
        {"targetNode", .string = &read.target_node},
        {"target", .floats = read.target, .count = 3},
        {"targetRotation", .floats = read.target_rotation, .count = 4},
        {"weight", .floats = &read.weight, .high = 1},
        {"softness", .floats = &read.softness, .high = 1},
        {"releaseDegrees", .number = &release, .high = 180},
        {"keepLevel", .boolean = &read.keep_level},
        {"limits", .types = SINEW_FIELD_TYPE(ARRAY)},
        {"iterations", .integer = &read.iterations, .low = 1, .high = 256},
        {0}};
    read.weight =
        sinew_json_string(sinew_json_get(value, "targetNode")) || sinew_json_count(sinew_json_get(value, "target")) ? 1
                                                                                                                    : 0;
    bool valid = sinew_form_read(form, value, "a constraint", fields);
    read.type = (sinew_constraint_type)type;
    read.max_angle = radians(degrees);
    read.release_angle = radians(release);
    valid &= sn_form_check_node(form, value, "node", rig);
    valid &= sn_form_check_node(form, value, "middle", rig);
    valid &= sn_form_check_node(form, value, "targetNode", rig);
    if (read.type == SINEW_CONSTRAINT_TWO_BONE_IK || !is_spare_role(rig, read.root))
        valid &= sn_form_check_node(form, value, "root", rig);
    *desc = read;
    return valid;
}

static bool read_limit(sinew_form *form, const sinew_json *json, const sinew_rig *rig, sinew_joint_limit *limit) {
    *limit = (sinew_joint_limit){.size = sizeof *limit};
    double low = -180, high = 180, swing = 180;
    const sinew_field fields[] = {{"node", .string = &limit->node, .required = true},
                                  {"hinge", .boolean = &limit->hinge},
                                  {"axis", .floats = limit->axis, .count = 3},
                                  {"minDegrees", .number = &low, .low = -360, .high = 360},
                                  {"maxDegrees", .number = &high, .low = -360, .high = 360},
                                  {"coneDegrees", .number = &swing, .high = 180},
                                  {0}};
    const int errors = form->errors;
    sinew_form_read(form, json, "a joint's limit", fields);
    if (limit->hinge && sinew_json_get(json, "coneDegrees"))
        sn_form_error(form, sn_form_place(json, "coneDegrees"), "a hinge has no \"coneDegrees\"");
    if (limit->hinge && !sinew_json_get(json, "axis"))
        sn_form_error(form, json, "a hinge needs an \"axis\", such as [1, 0, 0]");
    if (low > high)
        sn_form_error(form, sn_form_place(json, "minDegrees"),
                      "\"minDegrees\" is %s, which is above \"maxDegrees\", %s", sn_number(low).text,
                      sn_number(high).text);
    limit->min_angle = radians(low);
    limit->max_angle = radians(high);
    limit->swing = limit->hinge ? 0 : radians(swing);
    return sn_form_check_node(form, json, "node", rig) && form->errors == errors && !form->stopped;
}

bool sinew_form_joint_limits(sinew_form *form, const sinew_json *value, const sinew_rig *rig, sinew_joint_limit *limits,
                             sinew_constraint_desc *desc) {
    const sinew_json *list = sinew_json_get(value, "limits");
    const int count = sinew_json_type_of(list) == SINEW_JSON_ARRAY ? sinew_json_count(list) : 0;
    if (count > SINEW_MAX_CHAIN) {
        sinew_form_report(form, list, SINEW_ERROR_LIMIT, "there are %d joint limits, and a chain has at most %d joints",
                          count, SINEW_MAX_CHAIN);
        return false;
    }
    bool valid = true;
    for (int i = 0; i < count; i++)
        valid &= read_limit(form, sinew_json_at(list, i), rig, &limits[i]);
    desc->limits = limits;
    desc->limit_count = count;
    return valid;
}
