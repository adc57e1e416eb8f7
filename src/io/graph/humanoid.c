/* Humanoid maps from and to JSON. */
#include "io/graph/form.h"

#include <sinew/humanoid_io.h>

#include <math.h>
#include <stdio.h>

enum {
    HUMANOID_VERSION = 1,
    LONGEST_PRINTED_PATH = 512
};

static bool read_node(sinew_form *form, const sinew_json *value, const sinew_rig *rig, sinew_role role, int *node) {
    *node = -1;
    if (sinew_json_type_of(value) == SINEW_JSON_NUMBER)
        return sinew_form_value(form, value, &(sinew_field){sinew_role_name(role), .integer = node, .high = INFINITY});
    if (!sinew_json_string(value))
        return true;
    sinew_error error;
    *node = sinew_rig_find_node(rig, sinew_json_string(value), &error);
    if (*node < 0)
        sinew_form_report(form, value, error.status, "%s: %s", sinew_role_name(role), error.message);
    return *node >= 0;
}

/* Each role is checked against those before it, so that a fault is reported where it was typed. */
static void read_roles(sinew_form *form, const sinew_json *const *values, const sinew_rig *rig, sinew_humanoid *typed) {
    sinew_humanoid_clear(typed);
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
        sinew_error error;
        typed->given[role] = values[role] && read_node(form, values[role], rig, role, &typed->nodes[role]);
        if (typed->given[role] && sinew_humanoid_check(typed, rig, &error) != SINEW_OK) {
            sn_form_error(form, values[role], "%s", error.message);
            typed->given[role] = false;
        }
        if (!typed->given[role])
            typed->nodes[role] = -1;
    }
}

/* What the model's own file gave stays, unless the corrections contradict it. */
static void keep_given(const sinew_rig *rig, sinew_humanoid *map) {
    const sinew_humanoid *own = sinew_rig_humanoid(rig);
    for (int role = 0; role < SINEW_ROLE_COUNT; role++) {
        if (map->given[role] || !own->given[role])
            continue;
        map->nodes[role] = own->nodes[role];
        map->given[role] = sinew_humanoid_check(map, rig, NULL) == SINEW_OK;
        if (!map->given[role])
            map->nodes[role] = -1;
    }
}

bool sinew_form_humanoid(sinew_form *form, const sinew_json *value, const sinew_rig *rig, sinew_humanoid *humanoid) {
    const int errors = form->errors;
    const sinew_json *values[SINEW_ROLE_COUNT] = {0};
    sinew_field fields[SINEW_ROLE_COUNT + 3] = {{.key = "version"}, {.key = "doubts"}};
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        fields[2 + role] =
            (sinew_field){sinew_role_name(role), .value = &values[role],
                          .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NUMBER) | SINEW_FIELD_TYPE(NULL)};
    if (!sinew_form_version(form, value, "a humanoid map", HUMANOID_VERSION))
        return false;
    sinew_form_read(form, value, "a humanoid map", fields);
    sinew_humanoid corrections;
    if (rig)
        read_roles(form, values, rig, &corrections);
    if (form->errors != errors || form->stopped)
        return false;
    if (!rig)
        return true;
    keep_given(rig, &corrections);
    sinew_error error;
    const sinew_humanoid_options options = {.size = sizeof options, .corrections = &corrections};
    return sinew_form_check(form, value, sinew_humanoid_find(rig, &options, humanoid, &error), &error);
}

/* By its name if that is enough, else by its path, and else by its index. */
static void write_node(sinew_json_writer *json, const char *key, const sinew_rig *rig, int node) {
    char path[LONGEST_PRINTED_PATH];
    if (node < 0)
        sinew_json_write_raw(json, key, "null");
    else if (sinew_rig_find_node(rig, sinew_rig_node(rig, node)->name, NULL) == node)
        sinew_json_write_string(json, key, sinew_rig_node(rig, node)->name);
    else if (sinew_rig_node_path(rig, node, path, sizeof path) < sizeof path &&
             sinew_rig_find_node(rig, path, NULL) == node)
        sinew_json_write_string(json, key, path);
    else
        sinew_json_write_number(json, key, node);
}

static void write_doubt(void *json, const sinew_problem *problem) {
    sinew_json_write_string(json, NULL, problem->message);
}

sinew_status sinew_humanoid_print(const sinew_humanoid *humanoid, const sinew_rig *rig, char *buffer, size_t capacity,
                                  size_t *length, sinew_error *error) {
    SN_TRY(sinew_humanoid_check(humanoid, rig, error));
    if (capacity && !buffer)
        return sn_fail_null(error, "buffer");
    sinew_json_writer json = {.allocator = *sinew_rig_allocator(rig), .indented_depth = 2};
    sinew_json_write_open(&json, NULL, '{');
    sinew_json_write_number(&json, "version", HUMANOID_VERSION);
    if (sinew_humanoid_report(humanoid, rig, NULL)) {
        sinew_json_write_open(&json, "doubts", '[');
        sinew_humanoid_report(humanoid, rig, &(sinew_reporter){write_doubt, &json});
        sinew_json_write_close(&json, ']');
    }
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        write_node(&json, sinew_role_name(role), rig, humanoid->nodes[role]);
    sinew_json_write_close(&json, '}');
    const sinew_status status = sinew_json_writer_check(&json, error);
    if (status == SINEW_OK) {
        snprintf(buffer, capacity, "%s\n", json.text);
        if (length)
            *length = json.length + 1;
    }
    sinew_json_writer_free(&json);
    return status;
}
