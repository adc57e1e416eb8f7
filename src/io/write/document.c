/* Joins the lists into the file's JSON, with whatever else its source has at the top. */
#include "io/gltf/humanoid.h"
#include "io/write/springs.h"

#include <sinew/face.h>

static const char *const list_names[SN_LIST_COUNT] = {"scenes",     "nodes",     "skins",      "meshes",
                                                      "materials",  "textures",  "samplers",   "images",
                                                      "animations", "accessors", "bufferViews"};

static void write_asset(sn_carrier carrier) {
    const sinew_json *asset = sinew_json_get(carrier.source->root, "asset");
    sinew_json_write_open(carrier.json, "asset", '{');
    sinew_json_write_string(carrier.json, "version", "2.0");
    if (!asset)
        sinew_json_write_string(carrier.json, "generator", "sinew " SINEW_VERSION);
    sn_carry_members(carrier, asset, SN_KEYS("version"));
    sinew_json_write_close(carrier.json, '}');
}

static bool goes_in_extras(const sn_writer *writer, int property) {
    return writer->properties[property].in_extras && writer->properties[property].animated;
}

static bool has_extra_properties(const sn_writer *writer) {
    for (int i = 0; i < sinew_rig_property_count(writer->members[0].rig); i++)
        if (goes_in_extras(writer, i))
            return true;
    return false;
}

/* The rest values of the properties that glTF has no place for. */
static void write_properties(sn_carrier carrier) {
    const sinew_rig *rig = carrier.writer->members[0].rig;
    sinew_json_write_open(carrier.json, "properties", '{');
    for (int i = 0; i < sinew_rig_property_count(rig); i++) {
        const sinew_property_desc *property = sinew_rig_property(rig, i);
        if (goes_in_extras(carrier.writer, i) && property->width == 1)
            sinew_json_write_float(carrier.json, property->name, property->rest[0]);
        else if (goes_in_extras(carrier.writer, i))
            sinew_json_write_floats(carrier.json, property->name, property->rest, property->width);
    }
    sinew_json_write_close(carrier.json, '}');
}

/* Whether any roles were given, besides those of a VRM's own map, which is carried over. */
static bool has_extra_roles(sn_carrier carrier) {
    const sinew_rig *rig = carrier.writer->members[0].rig;
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    const sinew_json *extras = sinew_json_get(carrier.source->root, "extras");
    sinew_humanoid vrm;
    sn_vrm_humanoid(carrier.source->root, sinew_rig_node_count(rig), &vrm);
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        if (map->given[role] && (!vrm.given[role] || vrm.nodes[role] != map->nodes[role]))
            return true;
    return sinew_json_get(sinew_json_get(extras, "sinew"), "humanoid") != NULL;
}

static void write_roles(sn_carrier carrier) {
    const sinew_humanoid *map = sinew_rig_humanoid(carrier.writer->members[0].rig);
    sinew_json_write_open(carrier.json, "humanoid", '{');
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        if (map->given[role])
            sinew_json_write_number(carrier.json, sinew_role_name(role), map->nodes[role]);
    sinew_json_write_close(carrier.json, '}');
}

/* False if sinew has nothing to keep in the file's extras. */
static bool write_extras(sn_carrier carrier) {
    const bool properties = has_extra_properties(carrier.writer), roles = has_extra_roles(carrier);
    if (!properties && !roles)
        return false;
    sn_carry_open_extras(carrier, carrier.source->root, "sinew");
    sinew_json_write_open(carrier.json, "sinew", '{');
    if (properties)
        write_properties(carrier);
    if (roles)
        write_roles(carrier);
    sn_write_close_two(carrier.json);
    return true;
}

static void write_buffers(sn_writer *writer) {
    sinew_json_writer *json = &writer->document;
    sinew_json_write_open(json, "buffers", '[');
    sinew_json_write_open(json, NULL, '{');
    sinew_json_write_number(json, "byteLength", (double)writer->binary_size);
    sinew_json_write_close(json, '}');
    if (writer->meshopt) {
        sinew_json_write_open(json, NULL, '{');
        sinew_json_write_number(json, "byteLength", (double)writer->fallback_size);
        sn_write_open_extension(writer, json, writer->meshopt);
        sinew_json_write_boolean(json, "fallback", true);
        sn_write_close_two(json);
        sinew_json_write_close(json, '}');
    }
    sinew_json_write_close(json, ']');
}

static bool has_carried_accessor(const sn_writer *writer) {
    for (int i = 0; i < sinew_json_count(sn_source_list(&writer->members[0].source, "accessors")); i++)
        if (writer->carried_accessors[i])
            return true;
    return false;
}

/* Whether the model's source declared an extension for something that may still be in the file unseen. */
static bool still_applies(const sn_writer *writer, const char *name) {
    if (strcmp(name, "KHR_mesh_quantization") == 0)
        return has_carried_accessor(writer);
    return !strstr(name, "_draco_") && !strstr(name, "_meshopt_") && strcmp(name, "KHR_animation_pointer") != 0;
}

static void declare_source_extensions(sn_writer *writer, const sn_write_member *member, const char *key,
                                      bool required) {
    const sinew_json *names = sn_source_list(&member->source, key);
    for (int i = 0; i < sinew_json_count(names); i++) {
        const char *name = sinew_json_string(sinew_json_at(names, i));
        if (name && (sn_names_find(&writer->extensions_used, name) >= 0 ||
                     (!member->given.link && still_applies(writer, name))))
            sn_write_use(writer, name, required);
    }
}

static void write_names(sinew_json_writer *json, const char *key, const sn_names *names) {
    if (!names->count)
        return;
    sinew_json_write_open(json, key, '[');
    for (int i = 0; i < names->count; i++)
        sinew_json_write_string(json, NULL, names->names[i]);
    sinew_json_write_close(json, ']');
}

/* What a model declares, if it has no source to carry that over from. */
static void write_own_extensions(sn_writer *writer) {
    const sinew_graph *own = sinew_model_own(writer->members[0].given.model);
    if (!writer->members[0].source.root && (sinew_graph_expression_count(own) || sinew_graph_gaze(own)))
        sn_warn(&writer->options.reporter, "the model's own expressions and gaze are left out: only a VRM file that it "
                                           "is written from can give them");
    if (!sn_springs_to_write(writer))
        return;
    sinew_json_write_open(&writer->document, "extensions", '{');
    sn_write_springs(writer, &writer->document);
    sinew_json_write_close(&writer->document, '}');
}

void sn_write_document(sn_writer *writer) {
    sinew_json_writer *json = &writer->document;
    const sn_carrier carrier = sn_carrier_to(writer, json, SN_CARRY_PLAIN);
    sinew_json_write_open(json, NULL, '{');
    write_asset(carrier);
    const int scene = sn_source_index(carrier.source, carrier.source->root, "scene", "scenes");
    sinew_json_write_number(json, "scene", SN_MAX(scene, 0));

    const char *written[SN_LIST_COUNT + 7] = {"asset", "scene", "buffers", "extensionsUsed", "extensionsRequired"};
    memcpy(written + 5, list_names, sizeof list_names);
    written[5 + SN_LIST_COUNT] = write_extras(carrier) ? "extras" : NULL;
    sn_carry_members(carrier, carrier.source->root, written);
    write_own_extensions(writer);
    for (int i = 0; i < SN_LIST_COUNT; i++)
        if (writer->counts[i] || writer->lists[i].status != SINEW_OK)
            sn_write_splice(writer, json, list_names[i], &writer->lists[i]);
    if (writer->binary_size)
        write_buffers(writer);

    for (int i = 0; i < writer->member_count; i++) {
        declare_source_extensions(writer, &writer->members[i], "extensionsUsed", false);
        declare_source_extensions(writer, &writer->members[i], "extensionsRequired", true);
    }
    write_names(json, "extensionsUsed", &writer->extensions_used);
    write_names(json, "extensionsRequired", &writer->extensions_required);
    sinew_json_write_close(json, '}');
    sinew_error error;
    sn_write_adopt(writer, sinew_json_writer_check(json, &error), &error);
}
