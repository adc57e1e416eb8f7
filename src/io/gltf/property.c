/* The rig's properties: the host's, KHR_node_visibility's, and whatever else KHR_animation_pointer animates. */
#include "io/gltf/gltf.h"

#include <stdio.h>

#define VISIBLE "/extensions/KHR_node_visibility/visible"

enum {
    BYTES_A_PROPERTY = 512
};

static bool add_property(sn_gltf *gltf, const sinew_json *where, const sinew_property_desc *desc) {
    const int index = gltf->property_names.count;
    if (!sn_gltf_spend(gltf, where, 1, BYTES_A_PROPERTY))
        return false;
    gltf->properties = sn_arena_grow(&gltf->arena, gltf->properties, index, sizeof *desc);
    sn_names_add(&gltf->property_names, &gltf->arena, desc->name);
    if (!sn_gltf_check_arena(gltf))
        return false;
    gltf->properties[index] = *desc;
    if (!sn_gltf_is_visibility(desc))
        return true;
    gltf->visibilities =
        sn_arena_grow(&gltf->arena, gltf->visibilities, gltf->model.visibility_count, sizeof(sinew_visibility));
    if (!sn_gltf_check_arena(gltf))
        return false;
    gltf->visibilities[gltf->model.visibility_count++] = (sinew_visibility){desc->node, index};
    gltf->model.visibilities = gltf->visibilities;
    return true;
}

static bool add_host_properties(sn_gltf *gltf) {
    const sinew_load_options *options = &gltf->options;
    if (sn_check_array("properties", options->properties, options->property_count, &gltf->failure) != SINEW_OK)
        return false;
    for (int i = 0; i < options->property_count && sn_gltf_ok(gltf); i++) {
        sinew_property_desc desc;
        if (SN_READ_ELEMENT(&desc, options->properties, i, &gltf->failure) != SINEW_OK)
            return false;
        if (!desc.name || sn_names_find(&gltf->property_names, desc.name) >= 0)
            sn_gltf_stop(gltf, SINEW_ERROR_ARGUMENT, NULL, "the options' property %d needs a name of its own", i);
        else if (desc.width < 1 || desc.width > 4 ||
                 (desc.on_node && (desc.node < 0 || desc.node >= gltf->lists.nodes.count)))
            sn_gltf_stop(gltf, SINEW_ERROR_ARGUMENT, NULL,
                         "property \"%.200s\" needs a width of 1 to 4, and a node that exists", desc.name);
        else
            add_property(gltf, NULL, &desc);
    }
    return sn_gltf_ok(gltf);
}

bool sn_gltf_read_properties(sn_gltf *gltf) {
    add_host_properties(gltf);
    for (int i = 0; i < gltf->lists.nodes.count && sn_gltf_ok(gltf); i++) {
        const sinew_json *json = SN_EXTENSION(gltf, &gltf->lists.nodes.items[i], "KHR_node_visibility");
        if (!json)
            continue;
        char name[sizeof VISIBLE + 32];
        snprintf(name, sizeof name, "/nodes/%d" VISIBLE, i);
        sinew_property_desc desc = {.size = sizeof desc, .width = 1, .on_node = true, .node = i};
        desc.name = sn_arena_string(&gltf->arena, name);
        desc.rest[0] = sinew_json_boolean(SN_FIELD(gltf, json, "visible", BOOLEAN), true);
        if (sn_names_find(&gltf->property_names, name) < 0)
            add_property(gltf, json, &desc);
    }
    return sn_gltf_ok(gltf);
}

/* Passes a pointer's step that is an array index, and returns the index; or else -1. */
static int pass_index(const char **pointer) {
    const char *digits = *pointer + (**pointer == '/');
    const size_t length = strspn(digits, "0123456789");
    if (digits == *pointer || !length || length > 9 || (length > 1 && *digits == '0') ||
        (digits[length] && digits[length] != '/'))
        return -1;
    int index = 0;
    for (*pointer = digits; *pointer < digits + length; ++*pointer)
        index = index * 10 + (**pointer - '0');
    return index;
}

/* Passes `prefix` and the index after it, and returns the index; or else -1. */
static int pass_element(const char **pointer, const char *prefix) {
    if (strncmp(*pointer, prefix, strlen(prefix)) != 0)
        return -1;
    const char *rest = *pointer + strlen(prefix);
    const int index = pass_index(&rest);
    *pointer = index < 0 ? *pointer : rest;
    return index;
}

bool sn_gltf_is_visibility(const sinew_property_desc *property) {
    const char *rest = property->name;
    return property->on_node && pass_element(&rest, "/nodes") == property->node && strcmp(rest, VISIBLE) == 0;
}

/* Whether a key is the step at `step`, where `~0` stands for `~` and `~1` for `/`. */
static bool is_step(const char *key, const char *step) {
    for (; *step && *step != '/'; step++, key++) {
        const bool escaped = *step == '~' && (step[1] == '0' || step[1] == '1');
        if (*key != (escaped ? "~/"[*++step - '0'] : *step))
            return false;
    }
    return !*key;
}

/* The value that a pointer names, or NULL. Only an index past the end of an array is a failure. */
static const sinew_json *follow(sn_gltf *gltf, const sinew_json *pointer) {
    const sinew_json *at = &gltf->document.root;
    for (const char *rest = pointer->text; at && *rest == '/';) {
        int index = sinew_json_count(at) - 1;
        if (sn_json_type(at) == SINEW_JSON_ARRAY) {
            index = pass_index(&rest);
            if (index >= sinew_json_count(at))
                sn_gltf_stop(gltf, SINEW_ERROR_DATA, pointer, "\"%.200s\" names item %d of only %d", pointer->text,
                             index, sinew_json_count(at));
        } else {
            /* Many pointers may search one object, so the search is paid for. */
            if (!sn_gltf_spend(gltf, pointer, (uint64_t)sinew_json_count(at), 16 + strlen(rest)))
                return NULL;
            while (index >= 0 && !is_step(sinew_json_key(at, index)->text, rest + 1))
                index--;
            rest += 1 + strcspn(rest + 1, "/");
        }
        at = sinew_json_at(at, index);
    }
    return at == &gltf->document.root ? NULL : at;
}

/* Fills in the default of a property that the file leaves out, and returns its width; 0 if it has none. */
static int default_of(const char *pointer, float rest[4]) {
    static const struct {
        const char *ending;
        int width;
        float value;
    } defaults[] = {
        {VISIBLE, 1, 1},
        {"/KHR_texture_transform/offset", 2, 0},
        {"/KHR_texture_transform/rotation", 1, 0},
        {"/KHR_texture_transform/scale", 2, 1},
        {"Texture/scale", 1, 1},
        {"Texture/strength", 1, 1},
        {"/alphaCutoff", 1, 0.5F},
        {"/anisotropyRotation", 1, 0},
        {"/anisotropyStrength", 1, 0},
        {"/attenuationColor", 3, 1},
        {"/baseColorFactor", 4, 1},
        {"/clearcoatFactor", 1, 0},
        {"/clearcoatRoughnessFactor", 1, 0},
        {"/color", 3, 1},
        {"/dispersion", 1, 0},
        {"/emissiveFactor", 3, 0},
        {"/emissiveStrength", 1, 1},
        {"/innerConeAngle", 1, 0},
        {"/intensity", 1, 1},
        {"/ior", 1, 1.5F},
        {"/iridescenceFactor", 1, 0},
        {"/iridescenceIor", 1, 1.3F},
        {"/iridescenceThicknessMaximum", 1, 400},
        {"/iridescenceThicknessMinimum", 1, 100},
        {"/metallicFactor", 1, 1},
        {"/outerConeAngle", 1, 0.78539816F},
        {"/roughnessFactor", 1, 1},
        {"/sheenColorFactor", 3, 0},
        {"/sheenRoughnessFactor", 1, 0},
        {"/specularColorFactor", 3, 1},
        {"/specularFactor", 1, 1},
        {"/thicknessFactor", 1, 0},
        {"/transmissionFactor", 1, 0},
    };
    const size_t length = strlen(pointer);
    for (int i = 0; i < SN_COUNT_OF(defaults); i++) {
        const size_t ending = strlen(defaults[i].ending);
        if (length < ending || strcmp(pointer + length - ending, defaults[i].ending) != 0)
            continue;
        for (int c = 0; c < defaults[i].width; c++)
            rest[c] = defaults[i].value;
        return defaults[i].width;
    }
    return 0;
}

/* Fills in the value that a pointer has in the file, and returns its width; 0 if it is not 1 to 4 numbers. */
static int read_rest(sn_gltf *gltf, const sinew_json *pointer, float rest[4]) {
    const sinew_json *value = follow(gltf, pointer);
    switch (sn_json_type(value)) {
    case SINEW_JSON_ABSENT:
        return default_of(pointer->text, rest);
    case SINEW_JSON_BOOLEAN:
        rest[0] = sinew_json_boolean(value, false);
        return 1;
    case SINEW_JSON_NUMBER:
        rest[0] = sn_gltf_float(gltf, value, 0);
        return 1;
    default:
        if (sn_json_type(value) != SINEW_JSON_ARRAY || sn_json_length(value) > 4 ||
            sn_json_type(sinew_json_at(value, 0)) != SINEW_JSON_NUMBER)
            return 0;
        sn_gltf_floats(gltf, value, rest, sn_json_length(value));
        return sn_json_length(value);
    }
}

static bool aim_at_property(sn_gltf *gltf, const sinew_json *pointer, int node, int width, sinew_curve_desc *curve) {
    curve->channel = SINEW_CHANNEL_PROPERTY;
    curve->index = sn_names_find(&gltf->property_names, pointer->text);
    sinew_property_desc desc = {
        .size = sizeof desc, .name = pointer->text, .on_node = node >= 0, .node = SN_MAX(node, 0)};
    desc.width = curve->index < 0 ? read_rest(gltf, pointer, desc.rest) : gltf->properties[curve->index].width;
    if (!width || desc.width != width) {
        sn_gltf_warn(gltf, SN_QUIRK_POINTER, pointer,
                     "\"%.200s\" names no value of the sampler's type, so the channel is left out", pointer->text);
        return false;
    }
    if (curve->index >= 0)
        return true;
    curve->index = gltf->property_names.count;
    return add_property(gltf, pointer, &desc);
}

bool sn_gltf_aim_pointer(sn_gltf *gltf, const sinew_json *pointer, int width, sinew_curve_desc *curve) {
    static const char *const channels[] = {"/translation", "/rotation", "/scale", "/weights"};
    const char *rest = pointer->text;
    const int node = pass_element(&rest, "/nodes");
    if (node >= gltf->lists.nodes.count)
        return sn_gltf_fail(gltf, pointer, "nodes[%d] does not exist: there are %d", node, gltf->lists.nodes.count);
    if (node < 0)
        return aim_at_property(gltf, pointer, node, width, curve);
    curve->index = node;
    for (int i = 0; i < SN_COUNT_OF(channels); i++)
        if (strcmp(rest, channels[i]) == 0) {
            curve->channel = (sinew_channel)i;
            return true;
        }
    const int target = pass_element(&rest, "/weights");
    if (target < 0 || *rest)
        return aim_at_property(gltf, pointer, node, width, curve);
    curve->channel = SINEW_CHANNEL_WEIGHT;
    curve->target = target;
    return target < gltf->node_descs[node].target_count ||
           sn_gltf_fail(gltf, pointer, "nodes[%d] has no morph target %d", node, target);
}
