/* A constraint as JSON that reads back the same. */
#include "io/debug/recording.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

static void write_text(sinew_json_writer *json, const char *key, const char *text) {
    if (text)
        sinew_json_write_string(json, key, text);
}

static void write_flag(sinew_json_writer *json, const char *key, bool set) {
    if (set)
        sinew_json_write_boolean(json, key, true);
}

/* Returns whether any is not 0, as only then are they written. */
static bool write_vector(sinew_json_writer *json, const char *key, const float *values, int count) {
    for (int i = 0; i < count; i++) {
        if (values[i] != 0) {
            sinew_json_write_floats(json, key, values, count);
            return true;
        }
    }
    return false;
}

/* The float nearest to a half or a whole turn is a little more than it. */
static void write_degrees(sinew_json_writer *json, const char *key, float angle, double most) {
    sinew_json_write_number(json, key, fmin(fmax(angle / RADIANS_PER_DEGREE, -most), most));
}

static sinew_status write_limits(sinew_json_writer *json, const sinew_constraint_desc *desc, sinew_error *error) {
    sinew_json_write_open(json, "limits", '[');
    for (int i = 0; i < desc->limit_count; i++) {
        sinew_joint_limit limit;
        SN_TRY(SN_READ_ELEMENT(&limit, desc->limits, i, error));
        sinew_json_write_open(json, NULL, '{');
        write_text(json, "node", limit.node);
        write_flag(json, "hinge", limit.hinge);
        write_vector(json, "axis", limit.axis, 3);
        write_degrees(json, "minDegrees", limit.min_angle, 360);
        write_degrees(json, "maxDegrees", limit.max_angle, 360);
        if (!limit.hinge)
            write_degrees(json, "coneDegrees", limit.swing, 180);
        sinew_json_write_close(json, '}');
    }
    sinew_json_write_close(json, ']');
    return SINEW_OK;
}

sinew_status sn_write_constraint(sinew_json_writer *json, const char *key, const sinew_constraint_desc *given,
                                 sinew_error *error) {
    sinew_constraint_desc desc;
    SN_TRY(SN_READ_OPTIONS(&desc, given, error));
    sinew_json_write_open(json, key, '{');
    write_text(json, "name", desc.name);
    write_text(json, "type", sinew_enum_name(SINEW_ENUM_CONSTRAINT, (int)desc.type));
    write_text(json, "node", desc.node);
    write_text(json, "middle", desc.middle);
    write_text(json, "root", desc.root);
    write_vector(json, "axis", desc.axis, 3);
    if (desc.max_angle != 0)
        write_degrees(json, "maxDegrees", desc.max_angle, 180);
    if (desc.release_angle != 0)
        write_degrees(json, "releaseDegrees", desc.release_angle, 180);
    write_flag(json, "keepRotation", desc.keep_rotation);
    write_flag(json, "keepLevel", desc.keep_level);
    write_text(json, "targetNode", desc.target_node);
    write_vector(json, "targetRotation", desc.target_rotation, 4);
    if (write_vector(json, "target", desc.target, 3) || desc.target_node || desc.weight != 0)
        sinew_json_write_float(json, "weight", desc.weight);
    if (desc.softness != 0)
        sinew_json_write_float(json, "softness", desc.softness);
    if (desc.iterations)
        sinew_json_write_number(json, "iterations", desc.iterations);
    if (desc.limit_count)
        SN_TRY(write_limits(json, &desc, error));
    sinew_json_write_close(json, '}');
    return SINEW_OK;
}
