/* Joins the lists into the file's JSON, with whatever else its source has at the top. */
#include "io/write/writer.h"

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

/* The rest values of the properties that glTF has no place for. False if there are none. */
static bool write_properties(sn_carrier carrier) {
    const sinew_rig *rig = carrier.writer->members[0].rig;
    int first = 0;
    while (first < sinew_rig_property_count(rig) && !goes_in_extras(carrier.writer, first))
        first++;
    if (first == sinew_rig_property_count(rig))
        return false;
    sn_carry_open_extras(carrier, carrier.source->root, "sinew");
    sinew_json_write_open(carrier.json, "sinew", '{');
    sinew_json_write_open(carrier.json, "properties", '{');
    for (int i = first; i < sinew_rig_property_count(rig); i++) {
        const sinew_property_desc *property = sinew_rig_property(rig, i);
        if (goes_in_extras(carrier.writer, i) && property->width == 1)
            sinew_json_write_float(carrier.json, property->name, property->rest[0]);
        else if (goes_in_extras(carrier.writer, i))
            sinew_json_write_floats(carrier.json, property->name, property->rest, property->width);
    }
    sn_write_close_two(carrier.json);
    sinew_json_write_close(carrier.json, '}');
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

void sn_write_document(sn_writer *writer) {
    sinew_json_writer *json = &writer->document;
    const sn_carrier carrier = sn_carrier_to(writer, json, SN_CARRY_PLAIN);
    sinew_json_write_open(json, NULL, '{');
    write_asset(carrier);
    const int scene = sn_source_index(carrier.source, carrier.source->root, "scene", "scenes");
    sinew_json_write_number(json, "scene", SN_MAX(scene, 0));

    const char *written[SN_LIST_COUNT + 7] = {"asset", "scene", "buffers", "extensionsUsed", "extensionsRequired"};
    memcpy(written + 5, list_names, sizeof list_names);
    written[5 + SN_LIST_COUNT] = write_properties(carrier) ? "extras" : NULL;
    sn_carry_members(carrier, carrier.source->root, written);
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
