/* Keeping the pose that the host gives a layer. */
#include "animator/input.h"

#include "animator/inertia.h"

sn_input sn_input_of(const sn_definition *definition, const sn_control *control, int layer, int age) {
    const sinew_rig *rig = definition->rig;
    sn_input input;
    input.transforms = sn_state_at(control, definition->parts[layer].input + (size_t)age * sn_input_pose_size(rig));
    input.values = (float *)(input.transforms + rig->node_count);
    input.parts = (uint8_t *)(input.values + rig->value_count);
    input.given = input.parts + rig->node_count;
    input.model_space = input.given + rig->value_count;
    return input;
}

unsigned sn_input_parts(const sn_body *body, int layer, int node) {
    return sn_input_of(body->definition, body->control, layer, 0).parts[node] & SN_ALL_PARTS;
}

bool sn_input_valid(const sn_definition *definition, const sn_control *control, int layer) {
    const sinew_rig *rig = definition->rig;
    for (int age = 0; age < (definition->inertial_count ? 2 : 1); age++) {
        const sn_input input = sn_input_of(definition, control, layer, age);
        const size_t floats = (size_t)rig->node_count * 10 + (size_t)rig->value_count;
        if (sn_check_floats("", (const void *)input.transforms, floats, NULL) != SINEW_OK)
            return false;
        for (int node = 0; *input.model_space && node < rig->node_count; node++) {
            const int parent = rig->nodes[node].parent;
            if (input.parts[node] && parent >= 0 && !(input.parts[parent] & SN_ABOVE_GIVEN))
                return false;
        }
    }
    return true;
}

static int node_of(const sinew_pose_input *input, int index) {
    return input->nodes ? input->nodes[index] : index;
}

static unsigned parts_of(const sinew_pose_input *input, int index) {
    return input->each_parts ? input->each_parts[index] : input->parts;
}

/* The parts that do not count may hold anything. */
static sinew_status read_transform(const sinew_pose_input *input, int index, sinew_transform *out, sinew_error *error) {
    const sinew_transform *from = &input->transforms[index];
    const unsigned parts = parts_of(input, index);
    sinew_transform counted = SINEW_TRANSFORM_IDENTITY;
    if (parts & SINEW_POSE_TRANSLATION)
        memcpy(counted.translation, from->translation, sizeof counted.translation);
    if (parts & SINEW_POSE_ROTATION)
        memcpy(counted.rotation, from->rotation, sizeof counted.rotation);
    if (parts & SINEW_POSE_SCALE)
        memcpy(counted.scale, from->scale, sizeof counted.scale);
    return sn_read_transform(out, &counted, error);
}

static sinew_status check_parts(unsigned parts, sinew_error *error) {
    if (parts > SN_ALL_PARTS)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "parts is %u, which is no set of SINEW_POSE_ flags", parts);
    return SINEW_OK;
}

static sinew_status check_transforms(const sinew_rig *rig, const sinew_pose_input *input, sinew_error *error) {
    SN_TRY(sn_check_array("transforms", input->transforms, input->transform_count, error));
    SN_TRY(check_parts(input->parts, error));
    for (int i = 0; i < input->transform_count; i++) {
        const int node = node_of(input, i);
        if (node == -1)
            continue;
        sinew_transform unused;
        SN_TRY_AT(check_parts(parts_of(input, i), error), error, "transform %d", i);
        SN_TRY_AT(sn_check_index("node", node, rig->node_count, error), error, "transform %d", i);
        SN_TRY_AT(read_transform(input, i, &unused, error), error, "node \"%.200s\"", rig->nodes[node].name);
    }
    return SINEW_OK;
}

static sinew_status check_weights(const sinew_rig *rig, const sinew_pose_input *input, sinew_error *error) {
    SN_TRY(sn_check_array("weights", input->weights, input->weight_count, error));
    if (!input->targets && input->weight_count > rig->value_count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there are %d weights, and the rig has %d values",
                       input->weight_count, rig->value_count);
    if (!input->targets)
        return sn_check_floats("weights", input->weights, (size_t)input->weight_count, error);
    for (int i = 0; i < input->weight_count; i++) {
        const int target = input->targets[i];
        if (target == -1)
            continue;
        SN_TRY_AT(sn_check_index("morph target", target, rig->target_names.count, error), error, "weight %d", i);
        if (!isfinite(input->weights[i]))
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "weights[%d] must be finite", i);
    }
    return SINEW_OK;
}

static void keep(const sinew_rig *rig, const sinew_pose_input *input, const sn_input *kept) {
    memset(kept->transforms, 0, sn_input_pose_size(rig));
    *kept->model_space = input->model_space;
    for (int i = 0; i < input->transform_count; i++) {
        int node = node_of(input, i);
        if (node == -1 || !parts_of(input, i))
            continue;
        read_transform(input, i, &kept->transforms[node], NULL);
        kept->parts[node] = (uint8_t)((kept->parts[node] & SN_ABOVE_GIVEN) | parts_of(input, i));
        while (input->model_space && (node = rig->nodes[node].parent) >= 0 && !(kept->parts[node] & SN_ABOVE_GIVEN))
            kept->parts[node] |= SN_ABOVE_GIVEN;
    }
    for (int i = 0; i < input->weight_count; i++) {
        if (input->targets && input->targets[i] == -1)
            continue;
        int count = 1;
        const int *values = input->targets ? sn_rig_weights_named(rig, input->targets[i], -1, &count) : &i;
        for (int k = 0; k < count; k++) {
            kept->values[values[k]] = input->weights[i];
            kept->given[values[k]] = true;
        }
    }
}

sinew_status sinew_layer_set_pose(sinew_animator *animator, int layer, const sinew_pose_input *input,
                                  sinew_error *error) {
    sinew_pose_input given;
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(SN_READ_OPTIONS(&given, input, error));
    const sn_definition *definition = animator->body.definition;
    const sn_layer own = sn_body_layer(&animator->body, layer);
    sn_input_clock *clock = sn_layer_input_clock(&own);
    if (!clock)
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "layer \"%.200s\" has no state that plays a pose: assign it one first",
                       own.bound->source->desc.name);
    given.parts = given.parts ? given.parts : SN_ALL_PARTS;
    SN_TRY(check_transforms(definition->rig, &given, error));
    SN_TRY(check_weights(definition->rig, &given, error));
    sn_animator_settle(animator);
    const sn_input last = sn_input_of(definition, own.control, layer, 0);
    /* A pose that is replaced before any time has passed was never played. */
    if (clock->age > 0 && definition->inertial_count)
        memcpy(sn_input_of(definition, own.control, layer, 1).transforms, last.transforms,
               sn_input_pose_size(definition->rig));
    if (clock->age > 0)
        *clock = (sn_input_clock){0, clock->age};
    keep(definition->rig, &given, &last);
    SN_RECORD(animator, "setPose layer:L pose:p", layer, &given);
    return SINEW_OK;
}
