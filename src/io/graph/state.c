/* States from JSON. */
#include "io/graph/tree.h"

#include <math.h>
#include <string.h>

int sn_control_state(const char *name, bool any_case) {
    static const char *const names[] = {"START", "END", "ANY"};
    for (int i = 0; i < SN_COUNT_OF(names); i++)
        if (any_case ? sn_same_word(name, names[i]) : strcmp(name, names[i]) == 0)
            return SN_STATE_START - i;
    return SN_STATE_UNKNOWN;
}

static void read_markers(sinew_form *form, const sinew_json *list, const char **markers, sinew_state_desc *desc) {
    if (sinew_json_count(list) > SINEW_MAX_MARKERS) {
        sinew_form_report(form, list, SINEW_ERROR_LIMIT, "a state may have at most %d sync markers", SINEW_MAX_MARKERS);
        return;
    }
    desc->markers = markers;
    for (int i = 0; i < sinew_json_count(list); i++)
        desc->marker_count += sinew_form_value(form, sinew_json_at(list, i),
                                               &(sinew_field){"syncMarkers", .string = &markers[desc->marker_count]});
}

/* Returns whether the builder took the state as described. */
static bool add_state(sn_graph_reader *reader, const sinew_json *json, const sinew_state_desc *desc, double speed,
                      int group) {
    sinew_error error;
    const bool added =
        sinew_form_check(reader->form, json, sinew_graph_add_state(reader->builder, desc, speed, &error), &error);
    const sinew_state_desc plain = {.size = sizeof plain, .name = desc->name, .empty = true, .group = desc->group};
    if (!added && (reader->form->stopped || sinew_graph_add_state(reader->builder, &plain, 1, NULL) != SINEW_OK))
        return false;
    sn_graph_note_state(reader, desc->name,
                        (sn_state_source){json, .group = group, .once = desc->once, .is_default = desc->is_default,
                                          .scrubbed = desc->time_parameter != NULL});
    return added;
}

static void read_drivers(sn_graph_reader *reader, const sinew_json *speed, const sinew_json *time,
                         sinew_state_desc *desc) {
    desc->speed_parameter = sn_graph_driver(reader, speed, "a state's speed");
    desc->time_parameter = sn_graph_driver(reader, time, "a state's time");
    if (!speed || !time)
        return;
    sn_form_error(reader->form, speed,
                  "a state with a \"timeParameter\" has no clock, so it cannot have a \"speedParameter\" as well");
    desc->speed_parameter = NULL;
}

/* Whether a state has nothing else to play. */
static bool only_varies(sinew_form *form, const sinew_json *json, const sinew_json *tree, bool pose) {
    const char *other = tree                                              ? "blendTree"
                        : pose                                            ? "pose"
                        : sinew_json_string(sinew_json_get(json, "clip")) ? "clip"
                                                                          : NULL;
    if (other)
        sn_form_error(form, sn_form_place(json, "variations"),
                      "this state plays its \"%s\", so it cannot have \"variations\" as well", other);
    return !other;
}

void sn_graph_read_state(sn_graph_reader *reader, const sinew_json *json, int group) {
    sinew_state_desc desc = {.size = sizeof desc, .group = sn_graph_group_name(reader, group)};
    sn_tree_source tree = {.synchronized = true};
    const sinew_json *marker_list = NULL;
    const sinew_json *tags = NULL;
    const sinew_json *variations = NULL;
    const sinew_json *speed_driver = NULL;
    const sinew_json *time_driver = NULL;
    double speed = 1;
    bool loop = true;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"speed", .number = &speed},
                                  {"loop", .boolean = &loop},
                                  {"defaultState", .boolean = &desc.is_default},
                                  {"clip", .types = SN_CLIP_TYPES},
                                  {"pose", .boolean = &desc.pose},
                                  {"mirror", .boolean = &desc.mirror},
                                  {"blendTree", .value = &tree.json, .types = SINEW_FIELD_TYPE(OBJECT)},
                                  {"syncMarkers", .value = &marker_list, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {"referenceClip", .string = &desc.reference_clip},
                                  {"referenceTime", .number = &desc.reference_time, .high = INFINITY},
                                  {"speedParameter", .value = &speed_driver, .types = SINEW_FIELD_TYPE(STRING)},
                                  {"timeParameter", .value = &time_driver, .types = SINEW_FIELD_TYPE(STRING)},
                                  {"variations", .value = &variations, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {"tags", .value = &tags, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {.key = "states"},
                                  {.key = "id"},
                                  {.key = "posX"},
                                  {.key = "posY"},
                                  {.key = "nodeType"},
                                  {0}};
    sinew_form_read(reader->form, json, "a state", fields);
    if (!desc.name || sn_control_state(desc.name, false) != SN_STATE_UNKNOWN)
        return;
    const char *markers[SINEW_MAX_MARKERS];
    read_markers(reader->form, marker_list, markers, &desc);
    desc.once = !loop;
    if (!sn_graph_check_clip(reader, json, "referenceClip"))
        desc.reference_clip = NULL;
    sn_graph_note_played(reader, desc.reference_clip);
    desc.tags = sn_graph_read_tags(reader, tags, &desc.tag_count);
    read_drivers(reader, speed_driver, time_driver, &desc);
    if (desc.pose && (tree.json || sinew_json_string(sinew_json_get(json, "clip")))) {
        sn_form_error(reader->form, sn_form_place(json, "pose"),
                      "this state plays the host's pose, so it cannot have a \"%s\" as well",
                      tree.json ? "blendTree" : "clip");
        desc.pose = false;
    }
    if (variations && only_varies(reader->form, json, tree.json, desc.pose))
        sn_graph_read_variations(reader, variations, &desc);
    else if (tree.json)
        sn_graph_read_top_tree(reader, json, &tree, &desc);
    else if (!desc.pose)
        desc.empty = sn_graph_read_leaf(reader, json, desc.name, desc.name, &desc, desc.mirror, &desc.clip);
    const bool added = add_state(reader, json, &desc, speed, group);
    sn_graph_read_trees(
        reader, &desc,
        &(sn_tree_level){tree, desc.name, -1, .added = added && desc.tree != SINEW_TREE_NONE, .mirrored = desc.mirror});
}
