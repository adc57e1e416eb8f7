/* sinew info --json. */
#include "cli/info.h"
#include "take/writer.h"

#include <stdlib.h>

static void write_index(json_writer *writer, const char *key, int index) {
    if (index < 0)
        json_raw(writer, key, "null");
    else
        json_number(writer, key, index);
}

static void write_node(json_writer *writer, const sinew_model *model, int index) {
    const sinew_node_desc *node = sinew_rig_node(sinew_model_rig(model), index);
    char *path = info_node_path(sinew_model_rig(model), index);
    writer->failed |= !path;
    json_string(writer, "name", node->name);
    json_string(writer, "path", path);
    write_index(writer, "parent", node->parent);
    free(path);
    if (!node->target_count)
        return;
    json_open(writer, "targets", '[');
    for (int i = 0; i < node->target_count; i++)
        json_string(writer, NULL, node->target_names[i]);
    json_close(writer, ']');
    json_floats(writer, "weights", node->target_weights, node->target_count);
}

static void write_skin(json_writer *writer, const sinew_model *model, int index) {
    const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, index));
    json_string(writer, "name", skin->name);
    json_open(writer, "joints", '[');
    for (int i = 0; i < skin->joint_count; i++)
        json_number(writer, NULL, skin->nodes[i]);
    json_close(writer, ']');
}

static void write_part(json_writer *writer, const sinew_model *model, int index) {
    const sinew_part *part = sinew_model_part(model, index);
    const sinew_mesh_desc *mesh = sinew_mesh_data(part->mesh);
    json_number(writer, "node", part->node);
    json_number(writer, "primitive", part->primitive);
    json_number(writer, "vertices", mesh->vertex_count);
    json_number(writer, "indices", mesh->index_count);
    json_number(writer, "influences", mesh->influence_count);
    json_number(writer, "targets", mesh->target_count);
    write_index(writer, "skin", part->skin);
    json_boolean(writer, "hidden", part->hidden);
}

static void write_property(json_writer *writer, const sinew_model *model, int index) {
    const sinew_property_desc *property = sinew_rig_property(sinew_model_rig(model), index);
    json_string(writer, "name", property->name);
    json_floats(writer, "value", property->rest, property->width);
}

static void write_clip(json_writer *writer, const sinew_model *model, int index) {
    const sinew_clip *clip = sinew_model_clip(model, index);
    json_string(writer, "name", sinew_clip_name(clip));
    json_float(writer, "duration", (float)sinew_clip_duration(clip));
    json_number(writer, "nodes", info_animated_nodes(clip));
    json_number(writer, "bytes", (double)sinew_clip_memory(clip));
}

static void write_list(json_writer *writer, const char *key, const sinew_model *model, int count,
                       void (*write_item)(json_writer *, const sinew_model *, int)) {
    json_open(writer, key, '[');
    for (int i = 0; i < count; i++) {
        json_open(writer, NULL, '{');
        write_item(writer, model, i);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

int info_print_json(const sinew_model *model) {
    const sinew_rig *rig = sinew_model_rig(model);
    json_writer writer = {0};
    json_open(&writer, NULL, '{');
    write_list(&writer, "nodes", model, sinew_rig_node_count(rig), write_node);
    write_list(&writer, "skins", model, sinew_model_skin_count(model), write_skin);
    write_list(&writer, "meshes", model, sinew_model_part_count(model), write_part);
    write_list(&writer, "properties", model, sinew_rig_property_count(rig), write_property);
    write_list(&writer, "clips", model, sinew_model_clip_count(model), write_clip);
    json_close(&writer, '}');
    sinew_error error;
    return cli_check(json_finish(&writer, stdout, &error), &error);
}
