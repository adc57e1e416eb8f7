/*
 * Carries JSON over from a source. Nodes, skins, meshes, materials, textures and images keep their indices, so what
 * refers to them needs no understanding. Accessors and views are copied when something that is carried names them.
 */
#include "io/write/writer.h"

#define INSTANCING "EXT_mesh_gpu_instancing"

/* The starts of the names of extensions that name no accessor or view, or only where this file looks for one. */
static const char *const understood_extensions[] = {
    "KHR_animation_pointer",   SN_WRITE_DRACO, "KHR_lights_",  "KHR_materials_", "KHR_mesh_quantization",
    "KHR_meshopt_compression", "KHR_node_",    "KHR_texture_", "KHR_xmp",        INSTANCING,
    "EXT_meshopt_compression", "EXT_texture_", "VRM"};

static bool is_understood(const char *extension) {
    for (int i = 0; extension && i < SN_COUNT_OF(understood_extensions); i++)
        if (strncmp(extension, understood_extensions[i], strlen(understood_extensions[i])) == 0)
            return true;
    return !extension;
}

static bool is_key(const char *key, const char *wanted) {
    return key && strcmp(key, wanted) == 0;
}

sn_carrier sn_carrier_to(sn_writer *writer, sinew_json_writer *json, sn_carry_scope scope) {
    return (sn_carrier){writer, &writer->members[0].source, json, scope};
}

const sinew_json *sn_carry_compression(const sinew_json *view, const char **name) {
    const sinew_json *extensions = sinew_json_get(view, "extensions");
    *name =
        sinew_json_get(extensions, "EXT_meshopt_compression") ? "EXT_meshopt_compression" : "KHR_meshopt_compression";
    return sinew_json_get(extensions, *name);
}

/* A compressed view's own range is only room to expand into. */
static void carry_compressed_view(sn_carrier carrier, const sinew_json *view, const char *name, sn_bytes packed) {
    sn_writer *writer = carrier.writer;
    const sinew_json *extensions = sinew_json_get(view, "extensions");
    const sn_bytes plain = sn_source_range(carrier.source, view);
    const double length = sinew_json_number(sinew_json_get(view, "byteLength"), 0);
    if (plain.data) {
        sn_write_range(writer, carrier.json, plain);
    } else if (sn_write_fits(writer, writer->fallback_size + (uint64_t)length)) {
        sinew_json_write_number(carrier.json, "buffer", 1);
        sinew_json_write_number(carrier.json, "byteOffset", (double)writer->fallback_size);
        sinew_json_write_number(carrier.json, "byteLength", length);
        writer->fallback_size += sn_align((size_t)length, 4);
        writer->meshopt = name;
    }
    sn_write_open_extension(writer, carrier.json, name);
    sn_write_range(writer, carrier.json, packed);
    sn_carry_members(carrier, sinew_json_get(extensions, name), SN_KEYS("buffer", "byteOffset", "byteLength"));
    sinew_json_write_close(carrier.json, '}');
    sn_carry_members(carrier, extensions, SN_KEYS(name));
    sinew_json_write_close(carrier.json, '}');
}

static int carry_view(sn_writer *writer, int index) {
    if (writer->carried_views[index])
        return writer->carried_views[index] - 1;
    const sn_carrier carrier = sn_carrier_to(writer, sn_write_open_item(writer, SN_LIST_VIEWS), SN_CARRY_VERBATIM);
    const sinew_json *view = sinew_json_at(sn_source_list(carrier.source, "bufferViews"), index);
    const char *name;
    const sinew_json *compression = sn_carry_compression(view, &name);
    const sn_bytes bytes = sn_source_range(carrier.source, compression ? compression : view);
    if (!bytes.data)
        sn_write_fail(writer, SINEW_ERROR_DATA, "%s: bufferViews[%d] lies outside its buffer", writer->options.source,
                      index);
    else if (compression)
        carry_compressed_view(carrier, view, name, bytes);
    else
        sn_write_range(writer, carrier.json, bytes);
    sn_carry_members(carrier, view, SN_KEYS("buffer", "byteOffset", "byteLength", compression ? "extensions" : NULL));
    writer->carried_views[index] = 1 + sn_write_close_item(writer, SN_LIST_VIEWS);
    return writer->carried_views[index] - 1;
}

static int carry_accessor(sn_writer *writer, int index) {
    if (writer->carried_accessors[index])
        return writer->carried_accessors[index] - 1;
    const sn_carrier carrier = sn_carrier_to(writer, sn_write_open_item(writer, SN_LIST_ACCESSORS), SN_CARRY_VIEW_USER);
    sn_carry_members(carrier, sinew_json_at(sn_source_list(carrier.source, "accessors"), index), NULL);
    writer->carried_accessors[index] = 1 + sn_write_close_item(writer, SN_LIST_ACCESSORS);
    return writer->carried_accessors[index] - 1;
}

static int follow_index(sn_carrier carrier, const sinew_json *value, const char *list, int (*carry)(sn_writer *, int)) {
    const int index = sn_source_index(carrier.source, value, NULL, list);
    if (index >= 0)
        return carry(carrier.writer, index);
    int line, column;
    sinew_json_locate(carrier.source->document, value, &line, &column);
    sn_write_fail(carrier.writer, SINEW_ERROR_DATA, "%s: the number at line %d, column %d is no index into its %s",
                  carrier.writer->options.source, line, column, list);
    return -1;
}

/* A number's own digits are kept, since an ID in `extras` may have more than a double holds. */
static void carry_digits(sn_carrier carrier, const char *key, const sinew_json *value) {
    char digits[64] = "";
    size_t length;
    const char *text = sinew_json_source(carrier.source->document, value, &length);
    if (length < sizeof digits)
        sinew_json_write_raw(carrier.json, key, memcpy(digits, text, length));
    else
        sinew_json_write_value(carrier.json, key, value);
}

static void carry_shifted(sn_carrier carrier, const char *key, const sinew_json *value, const char *list, int first) {
    const int index = sn_source_index(carrier.source, value, NULL, list);
    if (index >= 0)
        sinew_json_write_number(carrier.json, key, first + index);
}

static void carry_number(sn_carrier carrier, const char *key, const sinew_json *value) {
    const sn_carry_scope scope = carrier.scope;
    if (scope == SN_CARRY_ACCESSORS || (scope == SN_CARRY_MESH && is_key(key, "indices")))
        sinew_json_write_number(carrier.json, key, follow_index(carrier, value, "accessors", carry_accessor));
    else if (scope == SN_CARRY_VIEW_USER && is_key(key, "bufferView"))
        sinew_json_write_number(carrier.json, key, follow_index(carrier, value, "bufferViews", carry_view));
    else if (scope == SN_CARRY_TEXTURE_USE && is_key(key, "index"))
        carry_shifted(carrier, key, value, "textures", carrier.source->first_texture);
    else if (scope == SN_CARRY_TEXTURE && is_key(key, "source"))
        carry_shifted(carrier, key, value, "images", carrier.source->first_image);
    else if (scope == SN_CARRY_TEXTURE && is_key(key, "sampler"))
        carry_shifted(carrier, key, value, "samplers", carrier.source->first_sampler);
    else if (scope == SN_CARRY_FACTOR && (sinew_json_number(value, 0) < 0 || sinew_json_number(value, 0) > 1))
        sinew_json_write_number(carrier.json, key, sinew_json_number(value, 0) > 1);
    else
        carry_digits(carrier, key, value);
}

static sn_carry_scope scope_inside(sn_carry_scope scope, const char *key, const sinew_json *value) {
    if (scope == SN_CARRY_VERBATIM || is_key(key, "extras"))
        return SN_CARRY_VERBATIM;
    if (scope == SN_CARRY_MATERIAL && key && strstr(key, "Texture") && sinew_json_get(value, "index"))
        return SN_CARRY_TEXTURE_USE;
    if (scope == SN_CARRY_MATERIAL &&
        sn_write_is_among(key, SN_KEYS("baseColorFactor", "emissiveFactor", "metallicFactor", "roughnessFactor")))
        return SN_CARRY_FACTOR;
    if (scope == SN_CARRY_MESH && (is_key(key, "attributes") || is_key(key, "targets")))
        return SN_CARRY_ACCESSORS;
    if (scope == SN_CARRY_MESH && is_key(key, "extensions"))
        return SN_CARRY_PLAIN;
    if (scope == SN_CARRY_PLAIN && is_key(key, SN_WRITE_DRACO))
        return SN_CARRY_VIEW_USER;
    return scope == SN_CARRY_PLAIN && is_key(key, INSTANCING) ? SN_CARRY_MESH : scope;
}

static bool is_lost(const sn_write_source *source, const sinew_json *use) {
    const sinew_json *texture = sn_source_item(source, use, "index", "textures");
    const int image = sn_source_index(source, texture, "source", "images");
    return image >= 0 ? source->lost_images[image] : !sinew_json_get(texture, "extensions");
}

/* The reader's limit on depth bounds the recursion. */
void sn_carry_value(sn_carrier carrier, const char *key, const sinew_json *value) {
    const sinew_json_type type = sinew_json_type_of(value);
    const bool in_material = carrier.scope == SN_CARRY_MATERIAL;
    carrier.scope = scope_inside(carrier.scope, key, value);
    if (type == SINEW_JSON_NUMBER) {
        carry_number(carrier, key, value);
        return;
    }
    if (type != SINEW_JSON_ARRAY && type != SINEW_JSON_OBJECT) {
        sinew_json_write_value(carrier.json, key, value);
        return;
    }
    if (in_material && carrier.scope == SN_CARRY_TEXTURE_USE && is_lost(carrier.source, value))
        return;
    sinew_json_write_open(carrier.json, key, type == SINEW_JSON_ARRAY ? '[' : '{');
    for (int i = 0; i < sinew_json_count(value); i++) {
        const char *name = sinew_json_string(sinew_json_key(value, i));
        if (name && carrier.scope != SN_CARRY_VERBATIM && is_key(key, "extensions"))
            sn_write_use(carrier.writer, name, false);
        sn_carry_value(carrier, name, sinew_json_at(value, i));
    }
    sinew_json_write_close(carrier.json, type == SINEW_JSON_ARRAY ? ']' : '}');
}

void sn_carry_members(sn_carrier carrier, const sinew_json *object, const char *const *except) {
    for (int i = 0; sinew_json_key(object, i); i++) {
        const char *key = sinew_json_string(sinew_json_key(object, i));
        const sinew_json *value = sinew_json_at(object, i);
        const sinew_json_type type = sinew_json_type_of(value);
        const bool empty = type == SINEW_JSON_NULL || (type == SINEW_JSON_ARRAY && !sinew_json_count(value));
        if (!sn_write_is_among(key, except) && (!empty || scope_inside(carrier.scope, key, value) == SN_CARRY_VERBATIM))
            sn_carry_value(carrier, key, value);
    }
}

void sn_carry_other_extensions(sn_carrier carrier, const sinew_json *object, const char *except) {
    const sinew_json *extensions = sinew_json_get(object, "extensions");
    for (int i = 0; sinew_json_key(extensions, i); i++) {
        const char *name = sinew_json_string(sinew_json_key(extensions, i));
        if (is_key(except, name))
            continue;
        sn_write_use(carrier.writer, name, false);
        sn_carry_value(carrier, name, sinew_json_at(extensions, i));
    }
}

void sn_carry_open_extras(sn_carrier carrier, const sinew_json *object, const char *except) {
    const sinew_json *extras = sinew_json_get(object, "extras");
    carrier.scope = SN_CARRY_VERBATIM;
    sinew_json_write_open(carrier.json, "extras", '{');
    if (extras && sinew_json_type_of(extras) != SINEW_JSON_OBJECT)
        sn_carry_value(carrier, "value", extras);
    sn_carry_members(carrier, extras, SN_KEYS(except));
}

/* An unknown extension may hold indices anywhere, so with one of those no accessor or view may move. */
void sn_write_start_carrying(sn_writer *writer) {
    const sn_write_source *source = &writer->members[0].source;
    const sinew_json *used = sn_source_list(source, "extensionsUsed");
    const int views = sinew_json_count(sn_source_list(source, "bufferViews"));
    const int accessors = sinew_json_count(sn_source_list(source, "accessors"));
    writer->carried_views = SN_WRITE_TAKE(writer, int, views);
    writer->carried_accessors = SN_WRITE_TAKE(writer, int, accessors);
    for (int i = 0; i < sinew_json_count(used); i++)
        writer->keeps_indices |= !is_understood(sinew_json_string(sinew_json_at(used, i)));
    for (int i = 0; writer->keeps_indices && i < views && sn_write_ok(writer); i++)
        carry_view(writer, i);
    for (int i = 0; writer->keeps_indices && i < accessors && sn_write_ok(writer); i++)
        carry_accessor(writer, i);
}
