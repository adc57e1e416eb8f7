/* Finds the places in the file that each of the rig's properties stands for, as KHR_animation_pointer names them. */
#include "io/write/writer.h"

#include <stdio.h>
#include <stdlib.h>

#define IN_EXTRAS "/extras/sinew/properties/"

static void add_pointer(sn_writer *writer, int property, const char *text) {
    sn_write_pointer *pointer = SN_WRITE_TAKE(writer, sn_write_pointer, 1);
    if (!pointer)
        return;
    /* KHR_node_visibility and its relatives animate a boolean. */
    *pointer = (sn_write_pointer){sn_arena_string(&writer->arena, text), strstr(text, "/extensions/KHR_node_") != NULL,
                                  writer->properties[property].pointers};
    writer->properties[property].pointers = pointer;
}

static void add_visibility(sn_writer *writer, const sinew_visibility *visibility) {
    const sinew_property_desc *property = sinew_rig_property(writer->members[0].rig, visibility->property);
    sn_write_node *node = &writer->nodes[visibility->node];
    if (node->has_visibility) {
        sn_warn(&writer->options.reporter, "glTF lets one property hide node %d, so \"%.200s\" no longer does",
                visibility->node, property->name);
        return;
    }
    char text[96];
    snprintf(text, sizeof text, SN_WRITE_VISIBLE, visibility->node);
    add_pointer(writer, visibility->property, text);
    node->has_visibility = true;
    node->invisible = property->rest[0] < 0.5F;
}

static void add_base_color(sn_writer *writer, int material, const char *property) {
    char text[96];
    snprintf(text, sizeof text, "/materials/%d/pbrMetallicRoughness/baseColorFactor", material);
    add_pointer(writer, sinew_rig_find_property(writer->members[0].rig, property, NULL), text);
}

/* Whether a name points into an object of the source. The value itself may be left at its default there. */
static bool points_into(const sn_write_source *source, const char *name) {
    char list[32] = "";
    const size_t length = name[0] == '/' ? strcspn(name + 1, "/") : 0;
    if (length >= sizeof list || !length || strncmp(name, IN_EXTRAS, strlen(IN_EXTRAS)) == 0)
        return false;
    const sinew_json *first = sinew_json_get(source->root, memcpy(list, name + 1, length));
    if (sinew_json_type_of(first) != SINEW_JSON_ARRAY)
        return first;
    /* These lists are written afresh. */
    if (!name[1 + length] || strcmp(list, "animations") == 0 || strcmp(list, "accessors") == 0 ||
        strncmp(list, "buffer", 6) == 0)
        return false;
    char *end;
    const unsigned long index = strtoul(name + length + 2, &end, 10);
    return *end == '/' && index < (unsigned long)sinew_json_count(first);
}

static void add_to_extras(sn_writer *writer, int property, const char *name) {
    char *text = SN_WRITE_TAKE(writer, char, sizeof IN_EXTRAS + 2 * strlen(name));
    if (!text)
        return;
    char *end = text + snprintf(text, sizeof IN_EXTRAS, "%s", IN_EXTRAS);
    for (; *name; name++) {
        const bool escaped = *name == '~' || *name == '/';
        *end++ = (char)(escaped ? '~' : *name);
        if (escaped)
            *end++ = *name == '~' ? '0' : '1';
    }
    add_pointer(writer, property, text);
    writer->properties[property].in_extras = true;
}

void sn_write_find_pointers(sn_writer *writer) {
    const sn_write_member *member = writer->members;
    const sinew_model *model = member->given.model;
    writer->properties = SN_WRITE_TAKE(writer, sn_write_property, sinew_rig_property_count(member->rig));
    if (!writer->properties)
        return;
    for (int i = 0; i < sinew_model_visibility_count(model); i++)
        add_visibility(writer, sinew_model_visibility(model, i));
    for (int i = 0; i < sinew_model_material_count(model); i++)
        if (sinew_model_material(model, i)->base_color_property)
            add_base_color(writer, i, sinew_model_material(model, i)->base_color_property);
    for (int i = 0; i < sinew_rig_property_count(member->rig); i++) {
        const char *name = sinew_rig_property(member->rig, i)->name;
        if (writer->properties[i].pointers)
            continue;
        if (points_into(&member->source, name))
            add_pointer(writer, i, name);
        else
            add_to_extras(writer, i, name);
    }
}
