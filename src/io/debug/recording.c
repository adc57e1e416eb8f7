/* A recording's life, and what it does about each call beyond writing it down. */
#include "io/debug/recording.h"

#include <stdio.h>

/* The last two are a take's own limits. */
enum {
    LONGEST_NUMBER = 16,
    USUAL_BYTES = 16 << 20,
    MOST_BYTES = 1 << 30,
    MOST_COMMANDS = 100000,
    MOST_RIG_WIDE_WORK = 20000000
};

static const char ending[] = "\n  ]\n}\n";

static sinew_status add_command(sinew_recording *recording, sinew_error *error, const char *call, ...) {
    va_list arguments;
    va_start(arguments, call);
    const sinew_status status = sn_write_command(recording, call, &arguments, error);
    va_end(arguments);
    return status;
}

/* A take's animator has only the masks of its graph and its script. */
static sinew_status add_masks(sinew_recording *recording, sinew_error *error) {
    for (int layer = 0; layer < sinew_animator_layer_count(recording->animator); layer++) {
        const sinew_mask *mask = sinew_layer_mask(recording->animator, layer);
        if (mask)
            SN_TRY(add_command(recording, error, "setMask layer:L mask:M", layer, mask));
    }
    return SINEW_OK;
}

static sinew_status add_named(sinew_recording *recording, const char *call, int save, sinew_error *error) {
    char name[LONGEST_NUMBER];
    snprintf(name, sizeof name, "%d", save % SN_RECORDED_SAVES);
    return add_command(recording, error, call, name);
}

static sinew_status add_save(sinew_recording *recording, const void *snapshot, sinew_error *error) {
    sn_recorded_save *save = &recording->saves[recording->save_count % SN_RECORDED_SAVES];
    memcpy(save->head, snapshot, sizeof save->head);
    save->mask_changes = recording->mask_changes;
    return add_named(recording, "save snapshot:s", recording->save_count++, error);
}

static sinew_status add_restore(sinew_recording *recording, const void *snapshot, sinew_error *error) {
    for (int i = recording->save_count - 1; i >= 0 && i >= recording->save_count - SN_RECORDED_SAVES; i--) {
        const sn_recorded_save *save = &recording->saves[i % SN_RECORDED_SAVES];
        if (memcmp(save->head, snapshot, sizeof save->head) != 0)
            continue;
        if (save->mask_changes != recording->mask_changes)
            SN_TRY(add_masks(recording, error));
        return add_named(recording, "restore snapshot:s", i, error);
    }
    recording->mask_changes++;
    SN_TRY(add_masks(recording, error));
    return add_command(recording, error, "restore bytes:Z", snapshot,
                       (int)sinew_animator_snapshot_size(recording->animator));
}

static sinew_status add_call(sinew_recording *recording, const char *call, va_list *arguments, sinew_error *error) {
    if (*call == '!')
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "a take has no command for %s", call + 1);
    if (strcmp(call, "save") == 0 || strcmp(call, "restore") == 0) {
        // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it does not follow a va_list through a pointer
        const void *snapshot = va_arg(*arguments, const void *);
        return (*call == 's' ? add_save : add_restore)(recording, snapshot, error);
    }
    SN_TRY_AT(sn_write_command(recording, call, arguments, error), error, "\"%.*s\"", (int)strcspn(call, " "), call);
    if (strcmp(call, "reset") != 0)
        return SINEW_OK;
    recording->mask_changes++;
    return add_masks(recording, error);
}

static sinew_status check_limits(const sinew_recording *recording, sinew_error *error) {
    const double rig_size = (double)recording->rig->node_count + recording->rig->value_count;
    if (recording->json.status != SINEW_OK)
        return sn_fail(error, SINEW_ERROR_LIMIT, "its text has reached the limit of %zu bytes", recording->json.limit);
    if (recording->command_count > MOST_COMMANDS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a take holds at most %d commands", MOST_COMMANDS);
    if (recording->rig_wide_count * rig_size > MOST_RIG_WIDE_WORK)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a take of this model holds at most %d masks and poses",
                       (int)(MOST_RIG_WIDE_WORK / rig_size));
    return SINEW_OK;
}

static void follow_graph(sinew_recording *recording) {
    const sinew_graph *graph = sinew_animator_graph(recording->animator);
    if (graph == recording->graph)
        return;
    sinew_graph_release(recording->graph);
    recording->graph = sinew_graph_retain(graph);
}

/* Whatever followed a call that is missing would replay wrongly, so the first fault is the end. */
static void note(sn_recorder *recorder, const char *call, va_list *arguments) {
    sinew_recording *recording = (sinew_recording *)recorder;
    const sinew_json_writer before = recording->json;
    sinew_error *fault = &recording->fault;
    if (!call) {
        sinew_recording_stop(recording);
    } else if (add_call(recording, call, arguments, fault) == SINEW_OK && check_limits(recording, fault) == SINEW_OK) {
        recording->frame_count += strstr(call, " dt:") != NULL;
        follow_graph(recording);
    } else {
        if (fault->status == SINEW_ERROR_NOT_FOUND) /* a mask whose node has no path */
            fault->status = SINEW_ERROR_UNSUPPORTED;
        sn_error_prefix(fault, "the recording stopped before frame %d", recording->frame_count);
        recording->json = before;
        sinew_recording_stop(recording);
    }
}

static const char *find_path(sinew_recording *recording, int node) {
    const sinew_rig *rig = recording->rig;
    if (sinew_rig_find_node(rig, rig->nodes[node].name, NULL) == node)
        return rig->nodes[node].name;
    const size_t length = sinew_rig_node_path(rig, node, NULL, 0);
    char *path = SN_TAKE(&recording->arena, char, length + LONGEST_NUMBER);
    if (!path)
        return NULL;
    sinew_rig_node_path(rig, node, path, length + 1);
    if (sinew_rig_find_node(rig, path, NULL) != node)
        snprintf(path, LONGEST_NUMBER, "#%d", node);
    return sinew_rig_find_node(rig, path, NULL) == node ? path : NULL;
}

static void describe_definition(sinew_recording *recording, const sinew_clip **clips) {
    const sinew_animator *first = recording->first;
    const sn_settings *settings = &first->body.definition->settings;
    recording->definition = (sinew_animator_options){.size = sizeof recording->definition,
                                                     .graph = sinew_animator_graph(first),
                                                     .clips = clips,
                                                     .normalize_weights = settings->normalize_weights,
                                                     .root_bone = settings->root_bone,
                                                     .entity_name = settings->entity_name,
                                                     .event_capacity = first->events.capacity,
                                                     .inertial = settings->inertial,
                                                     .mirror = settings->mirror};
    for (int i = 0; i < sinew_animator_clip_count(first); i++)
        if (sinew_animator_clip(first, i) != sinew_model_clip(settings->model, i))
            clips[recording->definition.clip_count++] = sinew_animator_clip(first, i);
}

/* Takes all the memory that an update will need. */
static sinew_status prepare(sinew_recording *recording, size_t limit, sinew_error *error) {
    sn_arena *arena = &recording->arena;
    const sinew_rig *rig = recording->rig;
    SN_TRY(sinew_animator_clone(recording->animator, &recording->first, error));
    const sinew_clip **clips = SN_TAKE(arena, const sinew_clip *, sinew_animator_clip_count(recording->first));
    recording->node_paths = SN_TAKE(arena, const char *, rig->node_count);
    recording->last_uses = SN_TAKE(arena, int, SN_MAX(rig->node_count, rig->target_names.count));
    for (int node = 0; !arena->failed && node < rig->node_count; node++)
        recording->node_paths[node] = find_path(recording, node);
    recording->json = (sinew_json_writer){arena->allocator, limit, .indented_depth = 2,
                                          .text = sn_allocate_raw(&arena->allocator, limit + sizeof ending, 1),
                                          .capacity = limit + sizeof ending};
    if (arena->failed || !recording->json.text)
        return sn_fail_memory(error);
    describe_definition(recording, clips);
    follow_graph(recording);
    return SINEW_OK;
}

static sinew_status copy_keys(sinew_json_writer *json, const sinew_json *object, sinew_error *error) {
    static const char *const own[] = {"model",         "graph",    "normalizeWeights", "rootBone", "entityName",
                                      "eventCapacity", "inertial", "script",           "fps",      "duration"};
    if (sinew_json_type_of(object) != SINEW_JSON_OBJECT)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "keys must be a JSON object");
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (sinew_json_get(object, own[i]))
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "keys has \"%s\", which is the recording's own to say", own[i]);
    for (int i = 0; i < sinew_json_count(object); i++)
        sinew_json_write_value(json, sinew_json_string(sinew_json_key(object, i)), sinew_json_at(object, i));
    return SINEW_OK;
}

static sinew_status write_keys(sinew_recording *recording, const sinew_record_options *options, sinew_error *error) {
    sinew_json_writer *json = &recording->json;
    const sinew_animator_options *settings = &recording->definition;
    sinew_json_write_open(json, NULL, '{');
    sinew_json_write_string(json, "model", options->model);
    if (options->graph)
        sinew_json_write_string(json, "graph", options->graph);
    if (settings->normalize_weights)
        sinew_json_write_boolean(json, "normalizeWeights", true);
    if (settings->root_bone)
        sinew_json_write_string(json, "rootBone", settings->root_bone);
    if (settings->entity_name)
        sinew_json_write_string(json, "entityName", settings->entity_name);
    sinew_json_write_number(json, "eventCapacity", settings->event_capacity);
    sinew_json_write_boolean(json, "inertial", settings->inertial);
    if (!options->keys)
        return SINEW_OK;
    const sinew_json_options reading = {sizeof reading, .lenient = true, .name = "keys", .allocator = json->allocator};
    sinew_json_document *document;
    SN_TRY(sinew_json_parse(options->keys, strlen(options->keys), &reading, &document, error));
    const sinew_status status = copy_keys(json, sinew_json_root(document), error);
    sinew_json_destroy(document);
    return status;
}

/* The script starts by restoring the present state, which also proves that the take's files give this animator. */
static sinew_status write_start(sinew_recording *recording, sinew_error *error) {
    const sinew_animator *animator = recording->animator;
    const size_t size = sinew_animator_snapshot_size(animator);
    void *snapshot = sn_arena_take(&recording->arena, size, 1);
    SN_TRY(snapshot ? sinew_animator_save(animator, snapshot, size, error) : sn_fail_memory(error));
    sinew_json_write_open(&recording->json, "script", '[');
    SN_TRY(add_restore(recording, snapshot, error));
    if (animator->detail)
        SN_TRY(add_command(recording, error, "setDetail mask:M rigid:b", animator->detail, animator->rigid));
    SN_TRY_AT(check_limits(recording, error), error, "there is no room to start the recording");
    return SINEW_OK;
}

static sinew_status begin(sinew_recording *recording, const sinew_record_options *options, sinew_error *error) {
    SN_TRY(prepare(recording, options->limit ? options->limit : USUAL_BYTES, error));
    SN_TRY(write_keys(recording, options, error));
    return write_start(recording, error);
}

sinew_status sinew_recording_start(sinew_animator *animator, const sinew_record_options *options,
                                   sinew_recording **recording, sinew_error *error) {
    sinew_record_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    if (!animator || !recording || !given.model)
        return sn_fail_null(error, !animator ? "the animator" : recording ? "the model's path" : "recording");
    if (animator->recorded)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the animator is being recorded already");
    if (given.limit > MOST_BYTES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a recording's limit is at most %d bytes", MOST_BYTES);
    sn_arena arena = sn_arena_make(&animator->body.definition->asset.arena.allocator);
    sinew_recording *made = SN_TAKE(&arena, sinew_recording, 1);
    if (!made)
        return sn_fail_memory(error);
    *made = (sinew_recording){{note}, arena, animator, .rig = animator->pose.rig};
    const sinew_status status = begin(made, &given, error);
    if (status != SINEW_OK) {
        sinew_recording_destroy(made);
        return status;
    }
    animator->recorder = &made->recorder;
    animator->recorded = true;
    *recording = made;
    return SINEW_OK;
}

void sinew_recording_stop(sinew_recording *recording) {
    if (!recording || !recording->animator)
        return;
    recording->animator->recorded = false;
    recording->animator = NULL;
}

void sinew_recording_destroy(sinew_recording *recording) {
    if (!recording)
        return;
    sinew_recording_stop(recording);
    sinew_json_writer_free(&recording->json);
    sinew_graph_release(recording->graph);
    sinew_animator_destroy(recording->first);
    sn_arena_free(&recording->arena);
}

sinew_status sinew_recording_check(const sinew_recording *recording, sinew_error *error) {
    if (!recording)
        return sn_fail_null(error, "the recording");
    if (error && recording->fault.status != SINEW_OK)
        *error = recording->fault;
    return recording->fault.status;
}

sinew_status sinew_recording_take(sinew_recording *recording, const char **text, size_t *length, sinew_error *error) {
    if (!recording || !text)
        return sn_fail_null(error, recording ? "text" : "the recording");
    /* The next command goes over it. */
    memcpy(recording->json.text + recording->json.length, ending, sizeof ending);
    *text = recording->json.text;
    if (length)
        *length = recording->json.length + sizeof ending - 1;
    return sinew_recording_check(recording, error);
}

int sinew_recording_frame_count(const sinew_recording *recording) {
    return recording ? recording->frame_count : 0;
}

const sinew_animator_options *sinew_recording_definition(const sinew_recording *recording) {
    return recording ? &recording->definition : NULL;
}

const sinew_model *sinew_recording_model(const sinew_recording *recording) {
    return recording ? sinew_animator_model(recording->first) : NULL;
}
