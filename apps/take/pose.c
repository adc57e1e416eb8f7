#include "take/pose.h"

typedef struct pose_reader {
    take_loader *loader;
    sinew_form *form; /* the take's, or that of the pose's own file */
    sinew_pose_input *pose;
} pose_reader;

/* Returns the SINEW_POSE_ flags of the parts that are given. */
static unsigned read_transform(sinew_form *form, const sinew_json *json, sinew_transform *transform) {
    /* In the order of the flags. */
    const sinew_field fields[] = {{"translation", .floats = transform->translation, .count = 3},
                                  {"rotation", .floats = transform->rotation, .count = 4},
                                  {"scale", .floats = transform->scale, .count = 3},
                                  {0}};
    if (!sinew_form_read(form, json, "a node of a pose", fields))
        return 0;
    unsigned parts = 0;
    for (int i = 0; fields[i].key; i++)
        parts |= sinew_json_count(sinew_json_get(json, fields[i].key)) ? 1U << i : 0;
    if (!parts)
        sinew_form_report(form, json, SINEW_ERROR_DATA,
                          "a node of a pose needs a \"translation\", a \"rotation\" or a \"scale\"");
    return parts;
}

static void read_nodes(const pose_reader *self, const sinew_json *map) {
    sinew_pose_input *pose = self->pose;
    const sinew_rig *rig = self->loader->rig;
    pose->transform_count = sinew_json_count(map);
    sinew_transform *transforms = take_allocate(self->loader, pose->transform_count, sizeof *transforms);
    int *nodes = take_allocate(self->loader, pose->transform_count, sizeof *nodes);
    uint8_t *parts = take_allocate(self->loader, pose->transform_count, sizeof *parts);
    for (int i = 0; transforms && nodes && parts && i < pose->transform_count && !self->form->stopped; i++) {
        const sinew_json *path = sinew_json_key(map, i);
        sinew_error error;
        nodes[i] = sinew_rig_find_node(rig, sinew_json_string(path), &error);
        if (rig && nodes[i] < 0)
            sinew_form_check(self->form, path, error.status, &error);
        parts[i] = (uint8_t)read_transform(self->form, sinew_json_at(map, i), &transforms[i]);
    }
    pose->each_parts = parts;
    pose->transforms = transforms;
    pose->nodes = nodes;
}

static void read_weights(const pose_reader *self, const sinew_json *map) {
    sinew_pose_input *pose = self->pose;
    pose->weight_count = sinew_json_count(map);
    float *weights = take_allocate(self->loader, pose->weight_count, sizeof *weights);
    int *targets = take_allocate(self->loader, pose->weight_count, sizeof *targets);
    for (int i = 0; weights && targets && i < pose->weight_count && !self->form->stopped; i++) {
        const sinew_json *name = sinew_json_key(map, i);
        const sinew_animator *index = take_name_index(self->loader);
        sinew_error error;
        targets[i] = sinew_animator_find_target_name(index, sinew_json_string(name), &error);
        if (index && targets[i] < 0)
            sinew_form_check(self->form, name, error.status, &error);
        sinew_form_value(self->form, sinew_json_at(map, i),
                         &(sinew_field){sinew_json_string(name), .floats = &weights[i]});
    }
    pose->weights = weights;
    pose->targets = targets;
}

static void read_values(const pose_reader *self, const sinew_json *list) {
    const int count = self->pose->weight_count = sinew_json_count(list);
    float *values = take_allocate(self->loader, count, sizeof *values);
    if (values && count)
        sinew_form_value(self->form, list, &(sinew_field){"values", .floats = values, .count = count});
    self->pose->weights = values;
}

static void read_pose(const pose_reader *self, const sinew_json *json) {
    const sinew_json *nodes = NULL;
    const sinew_json *weights = NULL;
    const sinew_json *values = NULL;
    int space = 0;
    const sinew_field fields[] = {
        {"space", .integer = &space, .choices = (const char *const[]){"local", "model", NULL}},
        {"nodes", .value = &nodes, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"weights", .value = &weights, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"values", .value = &values, .types = SINEW_FIELD_TYPE(ARRAY)},
        {0}};
    sinew_form_read(self->form, json, "a pose", fields);
    *self->pose = (sinew_pose_input){.size = sizeof *self->pose, .model_space = space == 1};
    read_nodes(self, nodes);
    if (weights && values)
        sinew_form_report(self->form, values, SINEW_ERROR_DATA, "a pose has \"weights\" or \"values\", and not both");
    else if (values)
        read_values(self, values);
    else
        read_weights(self, weights);
}

const sinew_pose_input *take_read_pose(take_loader *loader, const sinew_json *value) {
    const int errors = loader->form.errors;
    sinew_pose_input *pose = take_allocate(loader, 1, sizeof *pose);
    take_nested nested;
    if (!pose || !take_nested_open(loader, value, TAKE_ROLE_OTHER, &nested))
        return NULL;
    read_pose(&(pose_reader){loader, nested.form, pose}, nested.json);
    take_nested_close(loader, &nested);
    return loader->form.errors == errors && !loader->form.stopped ? pose : NULL;
}
