/* sinew info --json. */
#include "cli/info.h"
#include "take/sample.h"

#include <stdlib.h>

static void write_index(sinew_json_writer *writer, const char *key, int index) {
    if (index < 0)
        sinew_json_write_raw(writer, key, "null");
    else
        sinew_json_write_number(writer, key, index);
}

static void write_node(sinew_json_writer *writer, const sinew_model *model, int index) {
    const sinew_node_desc *node = sinew_rig_node(sinew_model_rig(model), index);
    char *path = info_node_path(sinew_model_rig(model), index);
    if (!path)
        writer->status = SINEW_ERROR_MEMORY;
    sinew_json_write_string(writer, "name", node->name);
    sinew_json_write_string(writer, "path", path);
    write_index(writer, "parent", node->parent);
    free(path);
    if (!node->target_count)
        return;
    sinew_json_write_open(writer, "targets", '[');
    for (int i = 0; i < node->target_count; i++)
        sinew_json_write_string(writer, NULL, node->target_names[i]);
    sinew_json_write_close(writer, ']');
    sinew_json_write_floats(writer, "weights", node->target_weights, node->target_count);
}

static void write_skin(sinew_json_writer *writer, const sinew_model *model, int index) {
    const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, index));
    sinew_json_write_string(writer, "name", skin->name);
    sinew_json_write_open(writer, "joints", '[');
    for (int i = 0; i < skin->joint_count; i++)
        sinew_json_write_number(writer, NULL, skin->nodes[i]);
    sinew_json_write_close(writer, ']');
}

static void write_part(sinew_json_writer *writer, const sinew_model *model, int index) {
    const sinew_part *part = sinew_model_part(model, index);
    const sinew_mesh_desc *mesh = sinew_mesh_data(part->mesh);
    sinew_json_write_number(writer, "node", part->node);
    sinew_json_write_number(writer, "primitive", part->primitive);
    sinew_json_write_number(writer, "vertices", mesh->vertex_count);
    sinew_json_write_number(writer, "indices", mesh->index_count);
    sinew_json_write_number(writer, "influences", mesh->influence_count);
    sinew_json_write_number(writer, "targets", mesh->target_count);
    write_index(writer, "skin", part->skin);
    sinew_json_write_boolean(writer, "hidden", part->hidden);
}

static void write_property(sinew_json_writer *writer, const sinew_model *model, int index) {
    const sinew_property_desc *property = sinew_rig_property(sinew_model_rig(model), index);
    sinew_json_write_string(writer, "name", property->name);
    sinew_json_write_floats(writer, "value", property->rest, property->width);
}

static void write_events(sinew_json_writer *writer, const sinew_clip *clip) {
    if (!sinew_clip_event_count(clip))
        return;
    sinew_json_write_open(writer, "events", '[');
    for (int i = 0; i < sinew_clip_event_count(clip); i++) {
        const sinew_event_desc *event = sinew_clip_event(clip, i);
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "name", event->name);
        sinew_json_write_number(writer, "time", event->time);
        if (event->end_time > 0)
            sinew_json_write_number(writer, "endTime", event->end_time);
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}

static void write_clip(sinew_json_writer *writer, const sinew_model *model, int index) {
    const sinew_clip *clip = sinew_model_clip(model, index);
    sinew_json_write_string(writer, "name", sinew_clip_name(clip));
    if (sinew_clip_alias(clip))
        sinew_json_write_string(writer, "alias", sinew_clip_alias(clip));
    sinew_json_write_float(writer, "duration", (float)sinew_clip_duration(clip));
    sinew_json_write_number(writer, "nodes", info_animated_nodes(clip));
    sinew_json_write_number(writer, "bytes", (double)sinew_clip_memory(clip));
    write_events(writer, clip);
}

static void write_list(sinew_json_writer *writer, const char *key, const sinew_model *model, int count,
                       void (*write_item)(sinew_json_writer *, const sinew_model *, int)) {
    sinew_json_write_open(writer, key, '[');
    for (int i = 0; i < count; i++) {
        sinew_json_write_open(writer, NULL, '{');
        write_item(writer, model, i);
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}

int info_print_json(const sinew_model *model) {
    const sinew_rig *rig = sinew_model_rig(model);
    sinew_json_writer writer = {0};
    sinew_json_write_open(&writer, NULL, '{');
    write_list(&writer, "nodes", model, sinew_rig_node_count(rig), write_node);
    write_list(&writer, "skins", model, sinew_model_skin_count(model), write_skin);
    write_list(&writer, "meshes", model, sinew_model_part_count(model), write_part);
    write_list(&writer, "properties", model, sinew_rig_property_count(rig), write_property);
    write_list(&writer, "clips", model, sinew_model_clip_count(model), write_clip);
    info_write_humanoid(&writer, rig);
    info_write_face(&writer, model);
    info_write_constraints(&writer, model);
    info_write_springs(&writer, model);
    sinew_json_write_close(&writer, '}');
    sinew_error error;
    const sinew_status status = take_print_line(&writer, stdout, &error);
    sinew_json_writer_free(&writer);
    return cli_check(status, &error);
}
