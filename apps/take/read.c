#include "take/read.h"

#include "take/attachments.h"
#include "take/budget.h"
#include "take/clips.h"
#include "take/constraints.h"
#include "take/crowd_read.h"
#include "take/face.h"
#include "take/feet.h"
#include "take/ground_read.h"
#include "take/humanoid.h"
#include "take/name_map.h"
#include "take/parts.h"
#include "take/rehearsal.h"
#include "take/replay_read.h"
#include "take/script.h"
#include "take/springs.h"

#include <sinew/mirror.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAKE_VERSION = 1,
    MAX_PROPERTIES = 4096,
    USUAL_EVENTS = 256 /* more than a game would keep room for, as a take may step by whole seconds */
};

/* The members of a take that are read in stages. */
typedef struct take_parts {
    const sinew_json *model, *clips, *name_map, *graph, *events, *script, *properties, *attachments, *constraints,
        *root_motion, *hidden, *lua, *humanoid, *ground, *feet, *springs, *crowd;
    sinew_animator_options animator;
} take_parts;

static void adopt_model(take_loader *loader, const char *path, const sinew_json *at, sinew_load_options options,
                        int attachments) {
    take_file *take = loader->take;
    loader->files.scale = loader->options.scale > 0 ? loader->options.scale : loader->files.scale;
    take->items = take_allocate(loader, attachments + 1, sizeof *take->items);
    if (!take->items)
        return;
    take->items[take->item_count++] = (take_item){.path = path, .model = take_load_model(loader, path, at, options)};
    loader->model = take->items[0].model;
    loader->rig = sinew_model_rig(loader->model);
}

static void warn_of_idle_scale(take_loader *loader, const sinew_json *at) {
    if (loader->files.scale > 0 && !loader->files.scale_used && !loader->form.errors)
        sinew_form_report(&loader->form, at, SINEW_OK,
                          "the scale does nothing here: it is for FBX and BVH files, and glTF is always in metres");
}

static void set_timing(take_loader *loader, const sinew_json *at) {
    take_file *take = loader->take;
    take->fps = loader->options.fps > 0 ? loader->options.fps : take->fps;
    take->duration = loader->options.duration > 0 ? loader->options.duration : take->duration;
    if (loader->options.unplayed && round(take->duration * take->fps) > TAKE_MAX_FRAMES)
        take->duration = 0;
    if (round(take->duration * take->fps) <= TAKE_MAX_FRAMES && take->fps <= TAKE_MAX_FPS)
        return;
    char duration[SINEW_JSON_NUMBER_CAPACITY];
    char fps[SINEW_JSON_NUMBER_CAPACITY];
    sinew_form_report(&loader->form, at, SINEW_ERROR_LIMIT,
                      "a duration of %s seconds at %s fps is past the limit of %d frames, or of %d fps",
                      sinew_json_print_number(take->duration, duration), sinew_json_print_number(take->fps, fps),
                      TAKE_MAX_FRAMES, TAKE_MAX_FPS);
    take->duration = 0;
}

static bool create_animator(take_loader *loader, const sinew_json *at, sinew_animator_options options) {
    loader->take->settings = options;
    options.size = sizeof options;
    options.clips = loader->clips;
    options.clip_count = loader->clip_count;
    options.simd = loader->options.simd;
    options.mirror = sinew_clip_mirror;
    sinew_mirror_place place = {loader->list, at};
    options.reporter = sinew_mirror_reporter(&place);
    sinew_error error;
    return loader->model && !loader->form.stopped &&
           sinew_form_check(&loader->form, at,
                            sinew_animator_create(loader->model, &options, &loader->take->animator, &error), &error);
}

/* Among the animator's clips, or -1 for none. */
static int choose_clip(take_loader *loader) {
    if (!loader->options.motion)
        return take_named_clip(loader, loader->model, take_source(loader->take, 0));
    const sinew_animator *animator = loader->take->animator;
    for (int clip = 0; loader->clip_count && clip < sinew_animator_clip_count(animator); clip++)
        if (sinew_animator_clip(animator, clip) == loader->clips[0])
            return clip;
    return -1;
}

/* Long enough for the longest clip to play through after the last command. */
static double default_duration(const take_loader *loader, const sinew_graph *graph) {
    const take_file *take = loader->take;
    double longest = 0;
    for (int i = 0; i < sinew_model_clip_count(loader->model); i++)
        longest = fmax(longest, sinew_clip_duration(sinew_model_clip(loader->model, i)));
    for (int i = 0; i < loader->clip_count; i++)
        longest = fmax(longest, sinew_clip_duration(loader->clips[i]));
    for (int i = 0; i < sinew_graph_clip_count(graph); i++)
        longest = fmax(longest, sinew_clip_duration(sinew_graph_clip(graph, i)));
    return (longest > 0 ? longest : 1) + (take->command_count ? take->commands[take->command_count - 1].at : 0);
}

/* A cooked take's settings count where its graph does. */
static void inherit_settings(take_loader *loader, sinew_animator_options *options) {
    const sinew_animator_options *cooked = sinew_model_animator_options(loader->model);
    if (!cooked)
        return;
    options->normalize_weights |= cooked->normalize_weights;
    options->inertial |= cooked->inertial;
    options->root_bone = options->root_bone ? options->root_bone : cooked->root_bone;
    options->entity_name = options->entity_name ? options->entity_name : cooked->entity_name;
    options->event_capacity = options->event_capacity ? options->event_capacity : cooked->event_capacity;
}

static void keep_paths(take_file *take, const sinew_animator_options *options) {
    take->paths.size = sizeof take->paths;
    take->paths.root_bone = options->root_bone;
    take->paths.entity_name = options->entity_name;
}

static bool has_states(const sinew_model *model) {
    const sinew_animator_options *cooked = sinew_model_animator_options(model);
    for (int i = 0; cooked && i < sinew_graph_layer_count(cooked->graph); i++)
        if (sinew_graph_state_count(cooked->graph, i))
            return true;
    return false;
}

void take_read_bare_model(take_loader *loader) {
    take_file *take = loader->take;
    /* The model's own messages name the file. */
    loader->form.name = NULL;
    adopt_model(loader, take_source(take, 0), NULL, take_load_options(take), 0);
    take_correct_character(loader, NULL);
    take_read_clips(loader, NULL, NULL, NULL);
    if (loader->options.motion && loader->model && !loader->form.errors)
        take_add_motion(loader);
    else if (loader->options.motion_humanoid && !loader->options.motion)
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_ARGUMENT, "--motion-humanoid needs --motion");
    warn_of_idle_scale(loader, NULL);
    const bool own_graph = has_states(loader->model);
    const bool picked = loader->options.clip || loader->options.motion;
    sinew_animator_options options = {.graph = own_graph && picked ? take_empty_graph(loader) : NULL};
    inherit_settings(loader, &options);
    keep_paths(take, &options);
    if (!create_animator(loader, NULL, options))
        return;
    const int clip = own_graph && !picked ? -1 : choose_clip(loader);
    take->duration = own_graph && clip < 0 ? default_duration(loader, NULL)
                                           : sinew_clip_duration(sinew_animator_clip(take->animator, clip));
    set_timing(loader, NULL);
    sinew_error error;
    if (clip >= 0 && (loader->options.clip || !loader->options.idle))
        sinew_form_check(&loader->form, NULL,
                         sinew_layer_play_clip(take->animator, 0, clip, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error),
                         &error);
    take->final_graph = sinew_graph_retain(sinew_animator_graph(take->animator));
    take_find_unlisted(loader);
}

static bool read_property(sinew_form *form, const sinew_json *json, sinew_property_desc *desc) {
    *desc = (sinew_property_desc){.size = sizeof *desc, .width = 1};
    const sinew_json *value = NULL;
    const sinew_field fields[] = {
        {"name", .string = &desc->name, .required = true},
        {"value", .value = &value, .types = SINEW_FIELD_TYPE(NUMBER) | SINEW_FIELD_TYPE(ARRAY)},
        {0}};
    if (!sinew_form_read(form, json, "a property", fields))
        return false;
    const int count = sinew_json_count(value);
    if (count > 4) {
        sinew_form_report(form, value, SINEW_ERROR_DATA, "a property holds 1 to 4 numbers, not %d", count);
        return false;
    }
    desc->width = count ? count : 1;
    return !value || sinew_form_value(form, value, &(sinew_field){"value", .floats = desc->rest, .count = count});
}

static void read_model(take_loader *loader, const sinew_json *json, const take_parts *parts) {
    int count = sinew_json_count(parts->properties);
    if (count > MAX_PROPERTIES) {
        sinew_form_report(&loader->form, parts->properties, SINEW_ERROR_LIMIT,
                          "a take may declare at most %d properties", MAX_PROPERTIES);
        count = 0;
    }
    sinew_property_desc *properties = take_allocate(loader, count, sizeof *properties);
    sinew_load_options options = take_load_options(loader->take);
    options.properties = properties;
    for (int i = 0; properties && i < count; i++)
        options.property_count +=
            read_property(&loader->form, sinew_json_at(parts->properties, i), &properties[options.property_count]);
    const char *path = take_resolve(loader, parts->model, TAKE_ROLE_MODEL);
    sinew_graph *faces[TAKE_FACES];
    take_peek_faces(loader, json, faces);
    options.faces = (const sinew_graph *const *)faces;
    options.face_count = TAKE_FACES;
    adopt_model(loader, path, parts->model, options, sinew_json_count(parts->attachments));
    for (int i = 0; i < TAKE_FACES; i++)
        sinew_graph_release(faces[i]);
}

static void set_paths(take_loader *loader, const sinew_json *json, sinew_animator_options *options) {
    sinew_error error;
    if (options->root_bone && loader->rig && sinew_rig_find_node(loader->rig, options->root_bone, &error) < 0) {
        sinew_form_check(&loader->form, sinew_json_get(json, "rootBone"), error.status, &error);
        options->root_bone = NULL;
    }
    keep_paths(loader->take, options);
}

static sinew_graph *read_graph(take_loader *loader, const take_parts *parts) {
    sinew_graph_context context = {.size = sizeof context,
                                   .model = loader->clips_incomplete ? NULL : loader->model,
                                   .clips = loader->clips,
                                   .clip_count = loader->clip_count,
                                   .root_bone = loader->take->paths.root_bone,
                                   .entity_name = loader->take->paths.entity_name,
                                   .skip_unknown = loader->take->paths.skip_unknown,
                                   .events = loader->events,
                                   .event_count = loader->event_count,
                                   .root_motion = parts->root_motion != NULL,
                                   .unplayed = true,
                                   .tools = sinew_motion_tools(),
                                   .loading = &loader->files.loading};
    take_describe_script(loader, &context);
    take_nested nested;
    if (!take_nested_open(loader, parts->graph, TAKE_ROLE_OTHER, &nested))
        return NULL;
    sinew_graph *graph = sinew_form_graph(nested.form, nested.json, &context);
    take_nested_close(loader, &nested);
    return graph;
}

/* Without an animator it only checks their form. */
static void read_procedural(take_loader *loader, const take_parts *parts) {
    sinew_form *form = &loader->form;
    sinew_animator *animator = loader->take->animator;
    sinew_error error;
    take_read_constraints(loader, parts->constraints);
    const char *node = NULL;
    unsigned flags = 0;
    if (parts->root_motion && sinew_form_root_motion(form, parts->root_motion, loader->rig, &node, &flags) && animator)
        sinew_form_check(form, parts->root_motion, sinew_animator_set_root_motion(animator, node, flags, &error),
                         &error);
}

static void read_animator(take_loader *loader, const sinew_json *json, take_parts *parts, const sinew_graph *graph) {
    take_file *take = loader->take;
    take->has_graph = parts->graph || parts->feet || parts->springs || parts->constraints || parts->root_motion;
    parts->animator.graph = graph;
    for (int i = 0; i < take->command_count; i++)
        parts->animator.inertial |= take->commands[i].inertial;
    parts->animator.inertial = sinew_json_boolean(sinew_json_get(json, "inertial"), parts->animator.inertial);
    if (graph ? !loader->clips_incomplete : !parts->graph)
        create_animator(loader, parts->graph, parts->animator);
    read_procedural(loader, parts);
    take_read_feet(loader, parts->feet);
    take_read_springs(loader, parts->springs);
    take_read_face(loader, json);
    take_find_unlisted(loader);
    if (take->animator)
        take_rehearse(loader);
}

static void read_parts(take_loader *loader, const sinew_json *json, take_parts *parts) {
    take_file *take = loader->take;
    const unsigned text = SINEW_FIELD_TYPE(STRING);
    const sinew_field fields[] = {
        {"model", .value = &parts->model, .types = text, .required = true},
        {"scale", .number = &loader->files.scale, .low = SINEW_MIN_SCALE, .high = SINEW_MAX_SCALE},
        {"humanoid", .value = &parts->humanoid, .types = SINEW_FIELD_TYPE(OBJECT) | text},
        {"clips", .value = &parts->clips, .types = SINEW_FIELD_TYPE(ARRAY) | text},
        {"nameMap", .value = &parts->name_map, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"graph", .value = &parts->graph, .types = SINEW_FIELD_TYPE(OBJECT) | text},
        {"normalizeWeights", .boolean = &parts->animator.normalize_weights},
        {"inertial", .boolean = &parts->animator.inertial},
        {"rootBone", .string = &parts->animator.root_bone},
        {"entityName", .string = &parts->animator.entity_name},
        {"skipUnknown", .boolean = &take->paths.skip_unknown},
        {"events", .value = &parts->events, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"eventCapacity", .integer = &parts->animator.event_capacity, .low = 1, .high = 4096},
        {"fps", .number = &take->fps, .low = 1e-6, .high = TAKE_MAX_FPS},
        {"duration", .number = &take->duration, .high = INFINITY},
        {"script", .value = &parts->script, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"properties", .value = &parts->properties, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"attachments", .value = &parts->attachments, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"constraints", .value = &parts->constraints, .types = SINEW_FIELD_TYPE(ARRAY) | SINEW_FIELD_TYPE(BOOLEAN)},
        {"rootMotion", .value = &parts->root_motion, .types = SINEW_FIELD_TYPE(OBJECT)},
        {"ground", .value = &parts->ground, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(ARRAY)},
        {"feet", .value = &parts->feet, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(BOOLEAN)},
        {"springs", .value = &parts->springs,
         .types = SINEW_FIELD_TYPE(BOOLEAN) | SINEW_FIELD_TYPE(ARRAY) | SINEW_FIELD_TYPE(OBJECT)},
        {"crowd", .value = &parts->crowd, .types = SINEW_FIELD_TYPE(OBJECT)},
        {"hidden", .value = &parts->hidden, .types = SINEW_FIELD_TYPE(ARRAY) | text},
        {"lua", .value = &parts->lua, .types = text},
        {.key = "expressions"},
        {.key = "correctives"},
        {.key = "gaze"},
        {.key = "version"},
        {0}};
    sinew_form_read(&loader->form, json, "a take", fields);
}

void take_read(take_loader *loader, const sinew_json *json) {
    take_file *take = loader->take;
    if (!sinew_form_version(&loader->form, json, "a take", TAKE_VERSION))
        return;
    if (loader->options.clip)
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_ARGUMENT,
                          "--clip is for a bare model: a take's script or graph says what plays");
    if (loader->options.motion || loader->options.motion_humanoid)
        sinew_form_report(
            &loader->form, NULL, SINEW_ERROR_ARGUMENT,
            "--motion is for a bare model: give a take {\"file\": ..., \"retarget\": true} among its \"clips\"");
    take_parts parts = {0};
    take->duration = -1;
    read_parts(loader, json, &parts);
    if (parts.events && !parts.animator.event_capacity)
        parts.animator.event_capacity = USUAL_EVENTS;
    take->lua_path = take_resolve(loader, parts.lua, TAKE_ROLE_OTHER);
    read_model(loader, json, &parts);
    take_correct_character(loader, parts.humanoid);
    if (!parts.graph)
        inherit_settings(loader, &parts.animator);
    set_paths(loader, json, &parts.animator);
    take_read_name_map(loader, parts.name_map, &loader->name_map);
    take_read_clips(loader, parts.clips, parts.events, parts.root_motion);
    take->hidden = take_read_parts(loader, parts.hidden);
    take_read_attachments(loader, parts.attachments);
    take_read_ground(loader, parts.ground);
    take_read_crowd(loader, parts.crowd);
    warn_of_idle_scale(loader, sinew_json_get(json, "scale"));
    take_read_script(loader, parts.script);
    sinew_graph *graph = read_graph(loader, &parts);
    take_give_events(loader, parts.events, graph);
    if (sinew_graph_clip_events_count(graph) && !parts.animator.event_capacity)
        parts.animator.event_capacity = USUAL_EVENTS;
    if (take->duration < 0)
        take->duration = default_duration(loader, graph);
    set_timing(loader, sinew_json_get(json, "duration"));
    take_read_steps(loader, json);
    read_animator(loader, json, &parts, graph);
    sinew_graph_release(graph);
}
