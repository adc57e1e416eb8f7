/* The rig's properties: KHR_node_visibility's, and whatever else KHR_animation_pointer animates. */
#include "io/gltf/accessor.h"
#include "io/gltf/defaults.h"

#include <stdio.h>

static bool note_visibility(sn_gltf *gltf, const sinew_json *where, int property) {
    sn_import *import = gltf->import;
    if (property < 0 || !sn_gltf_is_visibility(&import->properties[property]))
        return property >= 0;
    gltf->visibilities =
        sn_import_grow(import, where, gltf->visibilities, import->model.visibility_count, sizeof(sinew_visibility));
    if (!sn_import_ok(import))
        return false;
    gltf->visibilities[import->model.visibility_count++] =
        (sinew_visibility){import->properties[property].node, property};
    import->model.visibilities = gltf->visibilities;
    return true;
}

static bool add_property(sn_gltf *gltf, const sinew_json *where, const sinew_property_desc *desc) {
    return sn_import_check_arena(gltf->import) &&
           note_visibility(gltf, where, sn_import_add_property(gltf->import, where, desc));
}

bool sn_gltf_read_properties(sn_gltf *gltf) {
    for (int i = 0; i < gltf->import->property_count; i++)
        note_visibility(gltf, NULL, i);
    for (int i = 0; i < gltf->lists.nodes.count && sn_import_ok(gltf->import); i++) {
        const sinew_json *json = SN_EXTENSION(gltf, &gltf->lists.nodes.items[i], "KHR_node_visibility");
        if (!json)
            continue;
        char name[sizeof SN_VISIBLE + 32];
        snprintf(name, sizeof name, "/nodes/%d" SN_VISIBLE, i);
        sinew_property_desc desc = {.size = sizeof desc, .width = 1, .on_node = true, .node = i};
        desc.name = sn_arena_string(&gltf->import->arena, name);
        desc.rest[0] = sinew_json_boolean(SN_FIELD(gltf, json, "visible", BOOLEAN), true);
        if (sn_names_find(&gltf->import->property_names, name) < 0)
            add_property(gltf, json, &desc);
    }
    return sn_import_ok(gltf->import);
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
    return property->on_node && pass_element(&rest, "/nodes") == property->node && strcmp(rest, SN_VISIBLE) == 0;
}

/* Passes a letter of a pointer's step, where `~0` stands for `~` and `~1` for `/`. */
static char pass_letter(const char **step) {
    const char *at = *step;
    const bool escaped = at[0] == '~' && (at[1] == '0' || at[1] == '1');
    *step += escaped ? 2 : 1;
    return (char)(escaped ? "~/"[at[1] - '0'] : at[0]);
}

static bool is_step(const char *key, const char *step) {
    while (*step && *step != '/')
        if (*key++ != pass_letter(&step))
            return false;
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
                sn_import_stop(gltf->import, SINEW_ERROR_DATA, pointer, "\"%.200s\" names item %d of only %d",
                               pointer->text, index, sinew_json_count(at));
        } else {
            /* Many pointers may search one object, so the search is paid for. */
            if (!sn_import_spend(gltf->import, pointer, (uint64_t)sinew_json_count(at), 16 + strlen(rest)))
                return NULL;
            while (index >= 0 && !is_step(sinew_json_key(at, index)->text, rest + 1))
                index--;
            rest += 1 + strcspn(rest + 1, "/");
        }
        at = sinew_json_at(at, index);
    }
    return at == &gltf->document.root ? NULL : at;
}

/* For a value that is unbounded by default. Layers cannot blend with infinity, so it rests at its curve's first key. */
static int rest_at_first_key(sn_gltf *gltf, sn_accessor *output, const sinew_curve_desc *curve, float *rest) {
    const int first = curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    const bool readable = output->width == 1 && output->count > first;
    const float *values = readable ? sn_accessor_floats(gltf, output) : NULL;
    *rest = values ? values[first] : 0;
    return 1;
}

/* Asks whether to read a pointer that release 1.0 left out, or took for a property. */
static bool go_beyond_release_1(sn_gltf *gltf) {
    gltf->import->beyond_release_1 = true;
    return !gltf->import->as_release_1;
}

/* Fills in the value that a pointer has in the file, and returns its width; 0 if it is not 1 to 4 numbers. */
static int read_rest(sn_gltf *gltf, const sinew_json *pointer, sn_accessor *output, const sinew_curve_desc *curve,
                     float rest[4]) {
    const sinew_json *value = follow(gltf, pointer);
    switch (sn_json_type(value)) {
    case SINEW_JSON_ABSENT:
    case SINEW_JSON_NULL:
        if ((value || sn_gltf_default_is_new(pointer->text)) && !go_beyond_release_1(gltf))
            return 0;
        return sn_gltf_is_unbounded(pointer->text) ? rest_at_first_key(gltf, output, curve, rest)
                                                   : sn_gltf_default(pointer->text, rest);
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

/* A property's name is its pointer, but for one that the writer kept under its own name. */
static const char *name_of(sn_gltf *gltf, const sinew_json *pointer) {
    static const char kept[] = "/extras/sinew/properties/";
    if (strncmp(pointer->text, kept, strlen(kept)) != 0 || strchr(pointer->text + strlen(kept), '/'))
        return pointer->text;
    const char *step = pointer->text + strlen(kept);
    char *name = SN_IMPORT_TAKE(gltf->import, pointer, char, strlen(step) + 1);
    for (char *out = name; out && *step;)
        *out++ = pass_letter(&step);
    return name && *name ? name : pointer->text;
}

static bool aim_at_property(sn_gltf *gltf, const sinew_json *pointer, int node, sn_accessor *output,
                            sinew_curve_desc *curve) {
    curve->channel = SINEW_CHANNEL_PROPERTY;
    const char *name = name_of(gltf, pointer);
    curve->index = sn_names_find(&gltf->import->property_names, name);
    sinew_property_desc desc = {.size = sizeof desc, .name = name, .on_node = node >= 0, .node = SN_MAX(node, 0)};
    desc.width = curve->index < 0 ? read_rest(gltf, pointer, output, curve, desc.rest)
                                  : gltf->import->properties[curve->index].width;
    if (!desc.width || desc.width != output->width) {
        sn_import_warn(gltf->import, pointer,
                       "\"%.200s\" names no value of the sampler's type, so the channel is left out", pointer->text);
        return false;
    }
    if (curve->index >= 0)
        return true;
    curve->index = gltf->import->property_count;
    return add_property(gltf, pointer, &desc);
}

/* Aims at a node's weights, or at one of them, if that is what the rest of the pointer names. */
static bool aim_at_weights(sn_gltf *gltf, const sinew_json *pointer, const char *rest, int target_count,
                           sinew_curve_desc *curve) {
    const bool all = strcmp(rest, "/weights") == 0;
    const int target = pass_element(&rest, "/weights");
    if (!all && (target < 0 || *rest))
        return false;
    curve->channel = all ? SINEW_CHANNEL_WEIGHTS : SINEW_CHANNEL_WEIGHT;
    curve->target = SN_MAX(target, 0);
    if (target >= target_count)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, pointer, "there is no morph target %d: there are %d", target,
                       target_count);
    return true;
}

static bool aim_at_node(sn_gltf *gltf, const sinew_json *pointer, const char *rest, int node, sinew_curve_desc *curve) {
    static const char *const channels[] = {"/translation", "/rotation", "/scale"};
    curve->index = node;
    for (int i = 0; i < SN_COUNT_OF(channels); i++)
        if (strcmp(rest, channels[i]) == 0) {
            curve->channel = (sinew_channel)i;
            return true;
        }
    return aim_at_weights(gltf, pointer, rest, gltf->import->nodes[node].target_count, curve);
}

sn_gltf_aim sn_gltf_aim_pointer(sn_gltf *gltf, const sinew_json *pointer, sn_accessor *output,
                                sinew_curve_desc *curve) {
    const char *rest = pointer->text;
    const int node = pass_element(&rest, "/nodes");
    const int mesh = node < 0 ? pass_element(&rest, "/meshes") : -1;
    if (node >= gltf->lists.nodes.count) {
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, pointer, "nodes[%d] does not exist: there are %d", node,
                       gltf->lists.nodes.count);
        return SN_AIM_NOTHING;
    }
    if (mesh >= 0 && mesh < gltf->lists.meshes.count && strncmp(rest, "/weights", strlen("/weights")) == 0 &&
        go_beyond_release_1(gltf) && aim_at_weights(gltf, pointer, rest, gltf->meshes[mesh].target_count, curve)) {
        curve->index = gltf->meshes[mesh].first_follower - 1;
        return curve->index >= 0 && sn_import_ok(gltf->import) ? SN_AIM_FOLLOWERS : SN_AIM_NOTHING;
    }
    const bool aimed = (node >= 0 && aim_at_node(gltf, pointer, rest, node, curve)) ||
                       aim_at_property(gltf, pointer, node, output, curve);
    return aimed && sn_import_ok(gltf->import) ? SN_AIM_ONE : SN_AIM_NOTHING;
}
