#include "take/sample.h"

#include "take/contents.h"
#include "take/error.h"
#include "take/explain.h"
#include "take/sample_layers.h"

#include <stdlib.h>

static void write_payload(sinew_json_writer *writer, const sinew_event *event) {
    sinew_json_write_string(writer, "name", event->data->name);
    sinew_json_write_string(writer, "clip", sinew_clip_name(event->clip));
    sinew_json_write_float(writer, "weight", event->weight);
    sinew_json_write_number(writer, "number", event->data->number);
    if (event->data->end_time > 0)
        sinew_json_write_boolean(writer, "span", true);
    if (event->data->string)
        sinew_json_write_string(writer, "string", event->data->string);
    if (event->data->json)
        sinew_json_write_raw(writer, "payload", event->data->json);
}

static void write_events(sinew_json_writer *writer, const sinew_animator *animator, const char *key,
                         sinew_event_type type) {
    sinew_json_write_open(writer, key, '[');
    for (int i = 0; i < sinew_animator_event_count(animator); i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        if (event->type != type)
            continue;
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "layer", sinew_layer_name(animator, event->layer));
        sinew_json_write_string(writer, "state", event->state);
        if (event->data)
            write_payload(writer, event);
        sinew_json_write_float(writer, "time", event->time);
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}

static void write_ended(sinew_json_writer *writer, const sinew_animator *animator) {
    bool any = false;
    for (int i = 0; i < sinew_animator_event_count(animator); i++)
        any |= sinew_animator_event(animator, i)->type == SINEW_EVENT_ENDED;
    if (any)
        write_events(writer, animator, "ended", SINEW_EVENT_ENDED);
}

static void write_clip_set(sinew_json_writer *writer, const sinew_animator *animator) {
    const sinew_graph *graph = sinew_animator_graph(animator);
    const sinew_clip_set_desc *set = sinew_graph_clip_set(graph, sinew_animator_clip_set(animator));
    if (sinew_graph_clip_set_count(graph))
        sinew_json_write_string(writer, "clipSet", set ? set->name : NULL);
}

/* The nodes whose meshes the take has hidden. */
static void write_hidden(sinew_json_writer *writer, const take_player *player) {
    const sinew_model *model = take_model(take_player_take(player), 0);
    const bool *hidden = take_player_hidden(player, 0);
    if (!hidden)
        return;
    sinew_json_write_open(writer, "hidden", '[');
    for (int part = 0; part < sinew_model_part_count(model); part++)
        if (hidden[part] && sinew_model_part(model, part)->primitive == 0)
            sinew_json_write_number(writer, NULL, sinew_model_part(model, part)->node);
    sinew_json_write_close(writer, ']');
}

static void write_parameters(sinew_json_writer *writer, const sinew_animator *animator) {
    const sinew_graph *graph = sinew_animator_graph(animator);
    if (!sinew_graph_parameter_count(graph))
        return;
    sinew_json_write_open(writer, "parameters", '{');
    for (int i = 0; i < sinew_graph_parameter_count(graph); i++) {
        const sinew_parameter_desc *desc = sinew_graph_parameter(graph, i);
        const double value = sinew_animator_parameter(animator, i);
        if (desc->type == SINEW_PARAMETER_FLOAT)
            sinew_json_write_float(writer, desc->name, (float)value);
        else if (desc->type == SINEW_PARAMETER_INTEGER)
            sinew_json_write_number(writer, desc->name, value);
        else
            sinew_json_write_boolean(writer, desc->name, value != 0);
    }
    sinew_json_write_close(writer, '}');
}

static void write_root_motion(sinew_json_writer *writer, const take_player *player) {
    const take_placement placement = take_player_placement(player);
    const float *position = placement.position;
    const bool moved = position[0] != 0 || position[1] != 0 || position[2] != 0 || placement.yaw != 0;
    if (!moved && !sinew_graph_root_motion(sinew_animator_graph(take_player_animator(player)), NULL))
        return;
    float translation[3];
    float yaw;
    sinew_animator_root_delta(take_player_animator(player), translation, &yaw);
    sinew_json_write_open(writer, "rootMotion", '{');
    sinew_json_write_floats(writer, "translation", translation, 3);
    sinew_json_write_float(writer, "yaw", yaw);
    sinew_json_write_floats(writer, "position", placement.position, 3);
    sinew_json_write_float(writer, "heading", placement.yaw);
    sinew_json_write_close(writer, '}');
}

static void write_properties(sinew_json_writer *writer, const sinew_pose *pose, const bool *unlisted) {
    bool any = false;
    for (int i = 0; i < sinew_rig_property_count(pose->rig); i++) {
        const sinew_property_desc *desc = sinew_rig_property(pose->rig, i);
        if (unlisted && unlisted[i])
            continue;
        if (!any)
            sinew_json_write_open(writer, "properties", '{');
        any = true;
        sinew_json_write_floats(writer, desc->name, sinew_pose_property(pose, i), desc->width);
    }
    if (any)
        sinew_json_write_close(writer, '}');
}

static sinew_status write_bounds(sinew_json_writer *writer, const sinew_model *model, const sinew_pose *pose,
                                 sinew_error *error) {
    sinew_box box;
    TAKE_TRY(sinew_model_bounds(model, pose, &box, error));
    if (box.min[0] > box.max[0])
        return SINEW_OK;
    sinew_json_write_open(writer, "bounds", '{');
    sinew_json_write_floats(writer, "min", box.min, 3);
    sinew_json_write_floats(writer, "max", box.max, 3);
    sinew_json_write_close(writer, '}');
    return SINEW_OK;
}

/* `locals` is NULL for an attachment, which has only matrices. */
static sinew_status write_nodes(sinew_json_writer *writer, const sinew_pose *pose, const sinew_transform *locals,
                                sinew_error *error) {
    sinew_json_write_open(writer, "nodes", '[');
    for (int node = 0; node < sinew_rig_node_count(pose->rig); node++) {
        float world[16];
        TAKE_TRY(sinew_pose_matrix(pose, node, SINEW_LAYOUT_COLUMNS_4X4, world, error));
        sinew_json_write_open(writer, NULL, '{');
        if (locals) {
            sinew_json_write_floats(writer, "translation", locals[node].translation, 3);
            sinew_json_write_floats(writer, "rotation", locals[node].rotation, 4);
            sinew_json_write_floats(writer, "scale", locals[node].scale, 3);
        }
        sinew_json_write_floats(writer, "world", world, 16);
        if (sinew_pose_weights(pose, node))
            sinew_json_write_floats(writer, "weights", sinew_pose_weights(pose, node),
                                    sinew_rig_node(pose->rig, node)->target_count);
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
    return SINEW_OK;
}

static sinew_status write_character_nodes(sinew_json_writer *writer, sinew_animator *animator, sinew_error *error) {
    const sinew_pose *pose = sinew_animator_pose(animator);
    const int count = sinew_rig_node_count(pose->rig);
    sinew_transform *locals = calloc((size_t)count + 1, sizeof *locals);
    if (!locals)
        return take_fail_memory(error);
    sinew_status status = sinew_animator_local_pose(animator, locals, count, error);
    if (status == SINEW_OK)
        status = write_nodes(writer, pose, locals, error);
    free(locals);
    return status;
}

static sinew_status write_part(sinew_json_writer *writer, const take_player *player, int model, int index,
                               sinew_error *error) {
    const sinew_part *part = sinew_model_part(take_model(take_player_take(player), model), index);
    const int count = sinew_mesh_data(part->mesh)->vertex_count;
    float *positions = calloc((size_t)count + 1, 3 * sizeof *positions);
    if (!positions)
        return take_fail_memory(error);
    const sinew_vertices vertices = {sizeof vertices, .capacity = count, .positions = positions,
                                     .simd = take_simd(take_player_take(player))};
    const sinew_status status = sinew_model_deform(take_model(take_player_take(player), model), index,
                                                   take_player_pose(player, model), &vertices, error);
    sinew_json_write_open(writer, NULL, '{');
    sinew_json_write_number(writer, "node", part->node);
    sinew_json_write_number(writer, "primitive", part->primitive);
    sinew_json_write_open(writer, "positions", '[');
    for (int i = 0; i < count; i++)
        sinew_json_write_floats(writer, NULL, positions + 3 * (size_t)i, 3);
    sinew_json_write_close(writer, ']');
    sinew_json_write_close(writer, '}');
    free(positions);
    return status;
}

/* The keys that the character and its attachments share. */
static sinew_status write_model(sinew_json_writer *writer, take_player *player, int model,
                                const take_sample_options *options, sinew_error *error) {
    const sinew_pose *pose = take_player_pose(player, model);
    write_properties(writer, pose, model ? NULL : take_player_take(player)->unlisted);
    TAKE_TRY(write_bounds(writer, take_model(take_player_take(player), model), pose, error));
    if (!options->no_nodes)
        TAKE_TRY(model ? write_nodes(writer, pose, NULL, error)
                       : write_character_nodes(writer, take_player_animator(player), error));
    if (!options->vertices)
        return SINEW_OK;
    sinew_json_write_open(writer, "meshes", '[');
    for (int part = 0; part < sinew_model_part_count(take_model(take_player_take(player), model)); part++)
        TAKE_TRY(write_part(writer, player, model, part, error));
    sinew_json_write_close(writer, ']');
    return SINEW_OK;
}

static sinew_status write_attachments(sinew_json_writer *writer, take_player *player,
                                      const take_sample_options *options, sinew_error *error) {
    if (take_model_count(take_player_take(player)) == 1)
        return SINEW_OK;
    sinew_json_write_open(writer, "attachments", '[');
    for (int model = 1; model < take_model_count(take_player_take(player)); model++) {
        if (!take_player_pose(player, model))
            continue;
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "name", take_model_name(take_player_take(player), model));
        TAKE_TRY(write_model(writer, player, model, options, error));
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
    return SINEW_OK;
}

static sinew_status write_frame(sinew_json_writer *writer, take_player *player, const char *decisions,
                                const take_sample_options *options, sinew_error *error) {
    sinew_json_write_open(writer, NULL, '{');
    sinew_json_write_number(writer, "frame", take_player_frame(player));
    sinew_json_write_number(writer, "time", take_player_time(player));
    take_write_layers(writer, take_player_animator(player));
    write_events(writer, take_player_animator(player), "events", SINEW_EVENT_CLIP);
    write_events(writer, take_player_animator(player), "finished", SINEW_EVENT_FINISHED);
    write_events(writer, take_player_animator(player), "entered", SINEW_EVENT_ENTERED);
    write_ended(writer, take_player_animator(player));
    if (sinew_animator_events_overflowed(take_player_animator(player)))
        sinew_json_write_boolean(writer, "eventsOverflowed", true);
    write_parameters(writer, take_player_animator(player));
    write_clip_set(writer, take_player_animator(player));
    write_hidden(writer, player);
    if (decisions)
        sinew_json_write_raw(writer, "explain", decisions);
    write_root_motion(writer, player);
    TAKE_TRY(write_model(writer, player, 0, options, error));
    TAKE_TRY(write_attachments(writer, player, options, error));
    sinew_json_write_close(writer, '}');
    return SINEW_OK;
}

static sinew_status play_explained(take_player *player, int frame, sinew_json_writer *decisions, sinew_error *error) {
    double dt;
    TAKE_TRY(take_player_approach(player, frame, error));
    TAKE_TRY(take_player_begin_step(player, &dt, error));
    TAKE_TRY(take_explain_update(take_player_animator(player), dt, decisions, error));
    TAKE_TRY(sinew_json_writer_check(decisions, error));
    return take_player_end_step(player, error);
}

sinew_status take_print_line(const sinew_json_writer *line, FILE *out, sinew_error *error) {
    TAKE_TRY(sinew_json_writer_check(line, error));
    fwrite(line->text, 1, line->length, out);
    fputc('\n', out);
    return SINEW_OK;
}

sinew_status take_sample(take_player *player, int frame, const take_sample_options *options, FILE *out,
                         sinew_error *error) {
    const take_sample_options given = options ? *options : (take_sample_options){0};
    sinew_json_writer decisions = {0};
    sinew_json_writer line = {0};
    sinew_status status =
        given.explain ? play_explained(player, frame, &decisions, error) : take_player_seek(player, frame, error);
    if (status == SINEW_OK)
        status = write_frame(&line, player, decisions.text, &given, error);
    if (status == SINEW_OK)
        status = take_print_line(&line, out, error);
    sinew_json_writer_free(&decisions);
    sinew_json_writer_free(&line);
    return status;
}
