#include "take/script.h"

#include "take/budget.h"
#include "take/commands.h"
#include "take/parts.h"
#include "take/pose.h"
#include "take/replay_read.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_VERBS = 64,
    MAX_KEYS = 12
};

/* A key means the same in every command that has it. */
static sinew_field field_of(take_command *command, const char *key) {
    const unsigned nothing = SINEW_FIELD_TYPE(NULL);
    const sinew_field fields[] = {
        {"at", .number = &command->at, .high = INFINITY},
        {"layer", .string = &command->layer},
        {"state", .string = &command->state},
        {"parameter", .string = &command->parameter},
        {"constraint", .string = &command->constraint},
        {"chain", .string = &command->chain},
        {"expression", .string = &command->expression},
        {"node", .string = &command->node},
        {"attachment", .string = &command->attachment},
        {"warp", .string = &command->warp},
        {"clipSet", .value = &command->clip_set, .types = SINEW_FIELD_TYPE(STRING) | nothing},
        {"nodes", .value = &command->nodes_json, .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(ARRAY)},
        {"seed", .number = &command->seed, .high = UINT32_MAX},
        {"easing", .integer = &command->easing, .choices = sinew_enum_names(SINEW_ENUM_EASING)},
        {"snapshot", .string = &command->snapshot},
        {"clip", .value = &command->clip, .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NUMBER) | nothing},
        {"value", .value = &command->value, .types = SINEW_FIELD_TYPE(NUMBER) | SINEW_FIELD_TYPE(BOOLEAN)},
        {"target", .value = &command->target},
        {"mask", .value = &command->mask_json, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(STRING) | nothing},
        {"pose", .value = &command->pose_json, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(STRING) | nothing},
        {"weights", .value = &command->weights_json, .types = SINEW_FIELD_TYPE(ARRAY) | nothing},
        {"rootMotion", .value = &command->root_motion_json, .types = SINEW_FIELD_TYPE(OBJECT) | nothing},
        {"hits", .value = &command->weights_json, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"definition", .value = &command->definition_json, .types = SINEW_FIELD_TYPE(OBJECT)},
        {"bytes", .string = &command->bytes_text},
        {"place", .integer = &command->slot, .high = SINEW_MAX_LAYERS},
        {"yaw", .floats = &command->yaw},
        {"local", .boolean = &command->local},
        {"teleport", .boolean = &command->teleport},
        {"dt", .number = &command->time, .high = 1e12},
        {"time", .number = &command->time, .high = INFINITY},
        {"blendDuration", .number = &command->time, .high = INFINITY},
        {"fadeIn", .number = &command->fade_in, .high = INFINITY},
        {"fadeOut", .number = &command->fade_out, .high = INFINITY},
        {"offset", .number = &command->offset, .high = 1},
        {"speed", .number = &command->speed},
        {"cursor", .number = &command->cursor},
        {"weight", .floats = &command->weight},
        {"blend", .floats = &command->weight},
        {"playbackRate", .floats = &command->rate, .high = INFINITY},
        {"position", .floats = command->point, .count = 3},
        {"headingDegrees", .number = &command->heading, .low = -1e9, .high = 1e9},
        {"wind", .floats = command->point, .count = 3},
        {"pole", .floats = command->pole, .count = 3},
        {"translation", .floats = command->transform.translation, .count = 3},
        {"rotation", .floats = command->transform.rotation, .count = 4},
        {"scale", .floats = command->transform.scale, .count = 3},
        {"blendType", .integer = &command->blend, .choices = sinew_enum_names(SINEW_ENUM_BLEND)},
        {"playback", .integer = &command->playback, .choices = sinew_enum_names(SINEW_ENUM_PLAYBACK)},
        {"loop", .boolean = &command->loop},
        {"mirror", .boolean = &command->mirror},
        {"singleFrame", .boolean = &command->single_frame},
        {"inertial", .boolean = &command->inertial},
        {"rigid", .boolean = &command->rigid},
        {"paused", .boolean = &command->paused},
        {"world", .boolean = &command->world}};
    const bool required = *key == '!';
    sinew_field found = {.key = key};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (strcmp(fields[i].key, key + required) == 0)
            found = fields[i];
    /* A warp's target can be dropped. */
    if (found.floats == command->point && take_command_is(command, "setWarp"))
        found = (sinew_field){found.key, .value = &command->target, .types = SINEW_FIELD_TYPE(ARRAY) | nothing};
    found.required = required;
    return found;
}

static const take_verb *read_verb(sinew_form *form, const sinew_json *json) {
    if (!sinew_form_value(form, json, &(sinew_field){"script", .types = SINEW_FIELD_TYPE(OBJECT)}))
        return NULL;
    const char *names[MAX_VERBS + 1] = {0};
    for (int i = 0; i < take_verb_count && i < MAX_VERBS; i++)
        names[i] = take_verbs[i].name;
    const sinew_json *name = sinew_json_get(json, "do");
    int verb = 0;
    if (!name)
        sinew_form_report(form, json, SINEW_ERROR_DATA, "a command needs the key \"do\", such as \"do\": \"playAnim\"");
    else if (sinew_form_value(form, name, &(sinew_field){"do", .types = SINEW_FIELD_TYPE(STRING)}) &&
             sinew_form_value(form, name, &(sinew_field){"command", .integer = &verb, .choices = names}))
        return &take_verbs[verb];
    return NULL;
}

static bool read_fields(sinew_form *form, take_command *command) {
    sinew_field fields[MAX_KEYS] = {{.key = "do"}, field_of(command, "at")};
    const size_t most = sizeof command->verb->keys / sizeof *command->verb->keys;
    for (size_t i = 0; i < most && command->verb->keys[i]; i++)
        fields[i + 2] = field_of(command, command->verb->keys[i]);
    char what[64];
    snprintf(what, sizeof what, "the command \"%s\"", command->verb->name);
    bool valid = sinew_form_read(form, command->json, what, fields);
    /* JavaScript saves a NaN as null, which must not pass for a number's default. */
    for (const sinew_field *field = fields; field->key; field++) {
        const sinew_json *value = sinew_json_get(command->json, field->key);
        if ((field->number || field->floats) && !field->required && sinew_json_type_of(value) == SINEW_JSON_NULL)
            valid &= sinew_form_value(form, value, field);
    }
    return valid;
}

static bool prepare_weights(take_loader *loader, take_command *command) {
    const int count = sinew_json_count(command->weights_json);
    const char *key = sinew_json_get(command->json, "hits") ? "hits" : "weights";
    command->weights = take_allocate(loader, count, sizeof *command->weights);
    return command->weights &&
           (!count || sinew_form_value(&loader->form, command->weights_json,
                                       &(sinew_field){key, .floats = command->weights, .count = count}));
}

static bool prepare_attachment(take_loader *loader, take_command *command) {
    const take_file *take = loader->take;
    const char *names[SINEW_MAX_NAMED_FILES + 1] = {0};
    for (command->slot = 1; command->slot < take->item_count; command->slot++) {
        names[command->slot] = take->items[command->slot].name;
        if (strcmp(names[command->slot], command->attachment) == 0)
            return true;
    }
    const int nearest = sinew_nearest_name(command->attachment, names, take->item_count);
    const sinew_json *at = sinew_json_get(command->json, "attachment");
    if (nearest < 0)
        sinew_form_report(&loader->form, at, SINEW_ERROR_NOT_FOUND, "the take has no \"attachments\"");
    else
        sinew_form_report(&loader->form, at, SINEW_ERROR_NOT_FOUND,
                          "no attachment named \"%.200s\"; did you mean \"%.200s\"?",
                          sinew_show_name(command->attachment, names[nearest]).text,
                          sinew_show_name(names[nearest], command->attachment).text);
    return false;
}

static bool prepare_snapshot(take_loader *loader, take_command *command, const char **names) {
    take_file *take = loader->take;
    for (command->slot = 0; command->slot < take->snapshot_count; command->slot++)
        if (names[command->slot] && strcmp(names[command->slot], command->snapshot) == 0)
            return true;
    if (take->snapshot_count == TAKE_MAX_SNAPSHOTS) {
        sinew_form_report(&loader->form, command->json, SINEW_ERROR_LIMIT, "a take may name at most %d snapshots",
                          TAKE_MAX_SNAPSHOTS);
        return false;
    }
    names[take->snapshot_count++] = command->snapshot;
    return true;
}

/* Turns the values that need more than a field into what the command's run will use. */
static bool prepare(take_loader *loader, take_command *command, const char **snapshot_names) {
    sinew_form *form = &loader->form;
    if (sinew_json_type_of(command->weights_json) == SINEW_JSON_ARRAY)
        return prepare_weights(loader, command);
    if (sinew_json_type_of(command->root_motion_json) == SINEW_JSON_OBJECT)
        return sinew_form_root_motion(form, command->root_motion_json, loader->rig, &command->node,
                                      &command->root_parts);
    if (sinew_json_type_of(command->pose_json) > SINEW_JSON_NULL) {
        command->pose = take_read_pose(loader, command->pose_json);
        return command->pose != NULL;
    }
    if (command->nodes_json) {
        command->parts = take_read_parts(loader, command->nodes_json);
        return command->parts != NULL;
    }
    if (take_command_is(command, "setWarp") && sinew_json_type_of(command->target) == SINEW_JSON_ARRAY)
        return sinew_form_value(form, command->target,
                                &(sinew_field){"position", .floats = command->point, .count = 3});
    if (command->bytes_text)
        return take_read_bytes(loader, command);
    if (command->definition_json)
        return take_read_definition(loader, command);
    if (command->attachment)
        return prepare_attachment(loader, command);
    if (take_command_is(command, "save") || take_command_is(command, "restore"))
        return prepare_snapshot(loader, command, snapshot_names);
    if ((take_command_is(command, "setTarget") || take_command_is(command, "setGaze")) && command->target)
        return sinew_form_value(form, command->target, &(sinew_field){"target", .floats = command->point, .count = 3});
    if (take_command_is(command, "setMorphTarget"))
        return sinew_form_value(form, command->target, &(sinew_field){"target", .types = SINEW_FIELD_TYPE(STRING)});
    return true;
}

static bool assigns(const take_command *command) {
    return take_command_is(command, "assignAnimation") || take_command_is(command, "assignPose");
}

/* Whether the command is fit to rehearse. */
static bool read_command(take_loader *loader, take_command *command, const char **snapshot_names) {
    command->verb = read_verb(&loader->form, command->json);
    if (!command->verb)
        return false;
    const bool valid = read_fields(&loader->form, command);
    command->mask = take_read_mask(loader, command->mask_json);
    if (valid)
        return prepare(loader, command, snapshot_names);
    /* Later commands should not be blamed for the lack of what this one was to add. */
    return (take_command_is(command, "addLayer") && command->layer) || (assigns(command) && command->state);
}

static int compare_commands(const void *a, const void *b) {
    const take_command *first = a;
    const take_command *second = b;
    return first->at != second->at ? (first->at < second->at ? -1 : 1) : first->order - second->order;
}

void take_read_script(take_loader *loader, const sinew_json *list) {
    take_file *take = loader->take;
    if (sinew_json_count(list) > TAKE_MAX_COMMANDS) {
        sinew_form_report(&loader->form, list, SINEW_ERROR_LIMIT, "the script has %d commands, and the limit is %d",
                          sinew_json_count(list), TAKE_MAX_COMMANDS);
        return;
    }
    if (!take_afford_masks(loader, list))
        return;
    take->commands = take_allocate(loader, sinew_json_count(list), sizeof *take->commands);
    if (!take->commands)
        return;
    const char *snapshot_names[TAKE_MAX_SNAPSHOTS] = {0};
    for (int i = 0; i < sinew_json_count(list) && !loader->form.stopped; i++) {
        take_command command = {.json = sinew_json_at(list, i),
                                .order = i,
                                .snapshot = "",
                                .weight = 1,
                                .rate = 1,
                                .transform = SINEW_TRANSFORM_IDENTITY,
                                .playback = SINEW_PLAYBACK_LOOP_FORWARD,
                                .rigid = true};
        if (read_command(loader, &command, snapshot_names))
            take->commands[take->command_count++] = command;
        else
            sinew_mask_release(command.mask);
    }
    qsort(take->commands, (size_t)take->command_count, sizeof *take->commands, compare_commands);
}

void take_describe_script(take_loader *loader, sinew_graph_context *context) {
    const take_file *take = loader->take;
    const char **assigned = take_allocate(loader, take->command_count, sizeof *assigned);
    const char **entered = take_allocate(loader, take->command_count, sizeof *entered);
    context->assigned = assigned;
    context->entered = entered;
    for (int i = 0; assigned && entered && i < take->command_count; i++) {
        const take_command *command = &take->commands[i];
        context->root_motion |= command->root_motion_json != NULL;
        if (assigns(command))
            assigned[context->assigned_count++] = command->state;
        else if (command->state)
            entered[context->entered_count++] = command->state;
    }
}
