/* One call on an animator, as a command of a take. */
#include "io/debug/recording.h"

#include <sinew/graph_io.h>
#include <sinew/pose_input.h>

#include <stdio.h>

static void write_given(sinew_json_writer *json, const char *key, const char *text) {
    if (text)
        sinew_json_write_string(json, key, text);
}

static sinew_status path_of(const sinew_recording *recording, int node, const char **path, sinew_error *error) {
    *path = recording->node_paths[node];
    return *path ? SINEW_OK : sn_fail(error, SINEW_ERROR_UNSUPPORTED, "no path tells node %d from another", node);
}

/* By a name that finds it, or else by its index among the model's. */
static sinew_status write_clip(sinew_recording *recording, const char *key, int index, sinew_error *error) {
    const sinew_clip *clip = sinew_animator_clip(recording->animator, index);
    const char *const names[] = {sinew_clip_name(clip), sinew_clip_alias(clip)};
    for (int i = 0; i < 2; i++) {
        if (names[i] && sinew_animator_find_clip(recording->animator, names[i], NULL) == index) {
            sinew_json_write_string(&recording->json, key, names[i]);
            return SINEW_OK;
        }
    }
    if (index >= sinew_model_clip_count(sinew_animator_model(recording->animator)))
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "the name \"%.200s\" means another clip", names[0]);
    sinew_json_write_number(&recording->json, key, index);
    return SINEW_OK;
}

static void join_lines(char *text) {
    char *out = text;
    while (*text) {
        const bool breaks = *text == '\n';
        if (!breaks || (out[-1] == ',' && text[1]))
            *out++ = (char)(breaks ? ' ' : *text);
        text += breaks ? 1 + strspn(text + 1, " ") : 1;
    }
    *out = '\0';
}

static sinew_status write_mask(sinew_recording *recording, const char *key, const sinew_mask *mask,
                               sinew_error *error) {
    size_t length;
    SN_TRY(sinew_mask_print(mask, recording->rig, NULL, 0, &length, error));
    char *text = sn_allocate_raw(&recording->arena.allocator, length + 1, 1);
    const sinew_status status =
        text ? sinew_mask_print(mask, recording->rig, text, length + 1, NULL, error) : sn_fail_memory(error);
    if (status == SINEW_OK) {
        join_lines(text);
        sinew_json_write_raw(&recording->json, key, text);
    }
    sn_free(&recording->arena.allocator, text);
    recording->rig_wide_count++;
    return status;
}

static void write_transform(sinew_json_writer *json, const sinew_transform *transform, unsigned parts) {
    if (parts & SINEW_POSE_TRANSLATION)
        sinew_json_write_floats(json, "translation", transform->translation, 3);
    if (parts & SINEW_POSE_ROTATION)
        sinew_json_write_floats(json, "rotation", transform->rotation, 4);
    if (parts & SINEW_POSE_SCALE)
        sinew_json_write_floats(json, "scale", transform->scale, 3);
}

/* -1 for a transform that counts for nothing. */
static int node_given(const sinew_pose_input *pose, int index) {
    return pose->each_parts && !pose->each_parts[index] ? -1 : pose->nodes ? pose->nodes[index] : index;
}

/* Of two entries for one node or target the later counts, and an object has room for one. */
static sinew_status write_pose_nodes(sinew_recording *recording, const sinew_pose_input *pose, sinew_error *error) {
    sinew_json_writer *json = &recording->json;
    for (int i = 0; i < pose->transform_count; i++)
        if (node_given(pose, i) >= 0)
            recording->last_uses[node_given(pose, i)] = i;
    sinew_json_write_open(json, "nodes", '{');
    for (int i = 0; i < pose->transform_count; i++) {
        const int node = node_given(pose, i);
        const char *path;
        if (node < 0 || recording->last_uses[node] != i)
            continue;
        SN_TRY(path_of(recording, node, &path, error));
        sinew_json_write_open(json, path, '{');
        write_transform(json, &pose->transforms[i], pose->each_parts ? pose->each_parts[i] : pose->parts);
        sinew_json_write_close(json, '}');
    }
    sinew_json_write_close(json, '}');
    return SINEW_OK;
}

static void write_pose_weights(sinew_recording *recording, const sinew_pose_input *pose) {
    for (int i = 0; i < pose->weight_count; i++)
        if (pose->targets[i] >= 0)
            recording->last_uses[pose->targets[i]] = i;
    sinew_json_write_open(&recording->json, "weights", '{');
    for (int i = 0; i < pose->weight_count; i++)
        if (pose->targets[i] >= 0 && recording->last_uses[pose->targets[i]] == i)
            sinew_json_write_float(&recording->json, recording->rig->target_names.names[pose->targets[i]],
                                   pose->weights[i]);
    sinew_json_write_close(&recording->json, '}');
}

static sinew_status write_pose(sinew_recording *recording, const char *key, const sinew_pose_input *pose,
                               sinew_error *error) {
    sinew_json_write_open(&recording->json, key, '{');
    write_given(&recording->json, "space", pose->model_space ? "model" : NULL);
    if (pose->transform_count)
        SN_TRY(write_pose_nodes(recording, pose, error));
    if (pose->weight_count && pose->targets)
        write_pose_weights(recording, pose);
    else if (pose->weight_count)
        sinew_json_write_floats(&recording->json, "values", pose->weights, pose->weight_count);
    sinew_json_write_close(&recording->json, '}');
    recording->rig_wide_count++;
    return SINEW_OK;
}

static void write_root_motion(sinew_json_writer *json, const char *key, const char *node, unsigned parts) {
    sinew_json_write_open(json, key, '{');
    sinew_json_write_string(json, "node", node);
    sinew_json_write_open(json, "parts", '[');
    for (int bit = 0; parts >> bit; bit++)
        write_given(json, NULL, parts >> bit & 1 ? sinew_enum_name(SINEW_ENUM_ROOT_PART, bit) : NULL);
    sinew_json_write_close(json, ']');
    sinew_json_write_close(json, '}');
}

static sinew_status write_bytes(sinew_recording *recording, const char *key, const unsigned char *bytes, size_t size,
                                sinew_error *error) {
    char *text = sn_allocate(&recording->arena.allocator, size + 1, 2);
    if (!text)
        return sn_fail_memory(error);
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    sinew_json_write_string(&recording->json, key, text);
    sn_free(&recording->arena.allocator, text);
    return SINEW_OK;
}

/* One key of a command. */
typedef struct command_field {
    char key[32];
    bool required;
    char letter;
} command_field;

static void write_number(sinew_json_writer *json, const command_field *field, double number) {
    if (!field->required && number == 0)
        return;
    if (field->letter == 'f')
        sinew_json_write_float(json, field->key, (float)number);
    else if (field->letter == 'b')
        sinew_json_write_boolean(json, field->key, number != 0);
    else
        sinew_json_write_number(json, field->key, number);
}

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it does not follow a va_list through a pointer

/* For the letters whose first argument is an index or an enum. `*layer` is the last that the command has named. */
static sinew_status write_indexed(sinew_recording *recording, const command_field *field, int *layer,
                                  va_list *arguments, sinew_error *error) {
    const sinew_graph *graph = recording->graph;
    const int index = va_arg(*arguments, int);
    const char *name = NULL;
    switch (field->letter) {
    case 'C':
        return write_clip(recording, field->key, index, error);
    case 'L':
        *layer = index;
        name = sinew_graph_layer(graph, index, NULL)->name;
        break;
    case 'S':
        name = sinew_graph_state(graph, *layer, index, NULL)->name;
        break;
    case 'P':
        name = sinew_graph_parameter(graph, index)->name;
        break;
    case 'K':
        name = sinew_graph_constraint(graph, index)->name;
        break;
    case 'T':
        name = recording->rig->target_names.names[index];
        break;
    case 'N':
        if (index >= 0)
            SN_TRY(path_of(recording, index, &name, error));
        break;
    default: {
        const int value = va_arg(*arguments, int);
        name = value || field->required ? sinew_enum_name((sinew_enum)index, value) : NULL;
    }
    }
    write_given(&recording->json, field->key, name);
    return SINEW_OK;
}

/* For the letters whose first argument is a pointer. */
static sinew_status write_pointed(sinew_recording *recording, const command_field *field, va_list *arguments,
                                  sinew_error *error) {
    sinew_json_writer *json = &recording->json;
    const char *key = field->key;
    const void *value = va_arg(*arguments, const void *);
    const int count = strchr("wRZ", field->letter) ? va_arg(*arguments, int) : field->letter - '0';
    recording->mask_changes += field->letter == 'M';
    if (!value) {
        if (field->required && field->letter != 'X')
            sinew_json_write_raw(json, key, NULL);
        return SINEW_OK;
    }
    switch (field->letter) {
    case 'M':
        return write_mask(recording, key, value, error);
    case 'p':
        return write_pose(recording, key, value, error);
    case 'Y':
        return sn_write_constraint(json, key, value, error);
    case 'Z':
        return write_bytes(recording, key, value, (size_t)count, error);
    case 's':
        sinew_json_write_string(json, key, value);
        break;
    case 'D':
        sinew_json_write_number(json, key, *(const double *)value);
        break;
    case 'B':
        sinew_json_write_boolean(json, key, *(const bool *)value);
        break;
    case 'X':
        write_transform(json, value, SINEW_POSE_TRANSLATION | SINEW_POSE_ROTATION | SINEW_POSE_SCALE);
        break;
    case 'R':
        write_root_motion(json, key, value, (unsigned)count);
        break;
    default:
        sinew_json_write_floats(json, key, value, count);
    }
    return SINEW_OK;
}

sinew_status sn_write_command(sinew_recording *recording, const char *call, va_list *arguments, sinew_error *error) {
    sinew_json_writer *json = &recording->json;
    command_field next;
    size_t length = strcspn(call, " ");
    snprintf(next.key, sizeof next.key, "%.*s", (int)length, call);
    sinew_json_write_open(json, NULL, '{');
    sinew_json_write_string(json, "do", next.key);
    int layer = 0;
    for (call += length; *call++ == ' '; call += length + 2) {
        length = strcspn(call, ":?");
        snprintf(next.key, sizeof next.key, "%.*s", (int)length, call);
        next.required = call[length] == ':';
        next.letter = call[length + 1];
        if (next.letter == 'd' || next.letter == 'f')
            write_number(json, &next, va_arg(*arguments, double));
        else if (next.letter == 'i' || next.letter == 'b')
            write_number(json, &next, (double)va_arg(*arguments, int));
        else if (next.letter == 'u')
            write_number(json, &next, (double)(int64_t)va_arg(*arguments, uint32_t));
        else if (strchr("CLSPKTNe", next.letter))
            SN_TRY(write_indexed(recording, &next, &layer, arguments, error));
        else
            SN_TRY(write_pointed(recording, &next, arguments, error));
    }
    sinew_json_write_close(json, '}');
    recording->command_count++;
    return SINEW_OK;
}

// NOLINTEND(clang-analyzer-valist.Uninitialized)
