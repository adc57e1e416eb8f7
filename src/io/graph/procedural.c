/* Root motion and mirror pairs from JSON. */
#include "io/graph/form.h"

bool sn_form_check_node(sinew_form *form, const sinew_json *object, const char *key, const sinew_rig *rig) {
    const sinew_json *path = sinew_json_get(object, key);
    sinew_error error;
    if (!rig || !sinew_json_string(path) || sinew_rig_find_node(rig, sinew_json_string(path), &error) >= 0)
        return true;
    return sinew_form_check(form, path, error.status, &error);
}

bool sn_form_root_parts(sinew_form *form, const sinew_json *list, unsigned *parts) {
    bool valid = true;
    for (int i = 0; i < sinew_json_count(list); i++) {
        int part = 0;
        valid &= sinew_form_value(
            form, sinew_json_at(list, i),
            &(sinew_field){"part", .integer = &part, .choices = sinew_enum_names(SINEW_ENUM_ROOT_PART)});
        *parts |= 1U << part;
    }
    return valid;
}

bool sinew_form_root_motion(sinew_form *form, const sinew_json *value, const sinew_rig *rig, const char **node,
                            unsigned *parts) {
    const sinew_json *listed = NULL;
    const sinew_field fields[] = {
        {"node", .string = node, .required = true}, {"parts", .value = &listed, .types = SINEW_FIELD_TYPE(ARRAY)}, {0}};
    bool valid = sinew_form_read(form, value, "\"rootMotion\"", fields);
    *parts = listed ? 0 : SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW;
    valid &= sn_form_root_parts(form, listed, parts);
    return sn_form_check_node(form, value, "node", rig) && valid;
}

bool sinew_form_mirror_pair(sinew_form *form, const sinew_json *object, int member, const sinew_rig *rig,
                            sinew_mirror_pair *pair) {
    const sinew_json *names[] = {sinew_json_key(object, member), sinew_json_at(object, member)};
    *pair = (sinew_mirror_pair){sinew_json_string(names[0]), NULL};
    if (!pair->left || !sinew_form_value(form, names[1], &(sinew_field){pair->left, .string = &pair->right}))
        return false;
    /* Where neither is a node, they may be morph targets, properties or events. */
    sinew_error error;
    const bool left = sinew_rig_find_node(rig, pair->left, NULL) >= 0;
    if (left == (sinew_rig_find_node(rig, pair->right, NULL) >= 0))
        return true;
    sinew_rig_find_node(rig, left ? pair->right : pair->left, &error);
    return sinew_form_check(form, names[left], error.status, &error);
}
