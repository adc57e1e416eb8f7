/* States and their blend trees from JSON. */
#include "io/graph/reader.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define CLIP_TYPES (SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NULL))

/* The keys that make a state's "blendTree", or a child, a tree. */
typedef struct tree_source {
    const sinew_json *json, *parameter, *parameters, *children;
    int type;
    bool synchronized;
} tree_source;

/* clang-format off */
#define TREE_FIELDS(tree, needed)                                                                          \
    {"type", .integer = &(tree).type, .choices = sinew_enum_names(SINEW_ENUM_TREE), .required = (needed)}, \
    {"parameter", .value = &(tree).parameter, .types = SINEW_FIELD_TYPE(STRING)},                          \
    {"parameters", .value = &(tree).parameters, .types = SINEW_FIELD_TYPE(ARRAY)},                         \
    {"syncAnimations", .boolean = &(tree).synchronized},                                                   \
    {"children", .value = &(tree).children, .types = SINEW_FIELD_TYPE(ARRAY), .required = (needed)}
/* clang-format on */

/* A tree that children are being read into. */
typedef struct sn_tree_level {
    tree_source tree;
    const char *path;
    int index;     /* in the builder: a child, or -1 for the state */
    bool added;    /* otherwise its children are only checked */
    bool mirrored; /* by its own key and those above it */
    int read;      /* how many of its children have been */
} sn_tree_level;

int sn_control_state(const char *name, bool any_case) {
    static const char *const names[] = {"START", "END", "ANY"};
    for (int i = 0; i < SN_COUNT_OF(names); i++)
        if (any_case ? sn_same_word(name, names[i]) : strcmp(name, names[i]) == 0)
            return SN_STATE_START - i;
    return SN_STATE_UNKNOWN;
}

static const sinew_json *tree_parameter(const tree_source *tree, int index) {
    return tree->parameter ? (index ? NULL : tree->parameter) : sinew_json_at(tree->parameters, index);
}

static bool check_tree_parameter(sn_graph_reader *reader, const sinew_json *name) {
    if (!sinew_form_value(reader->form, name, &(sinew_field){"parameters", .types = SINEW_FIELD_TYPE(STRING)}))
        return false;
    return sn_graph_require(reader, &reader->parameters, "parameter", name) >= 0;
}

/* Whether the tree can be built. If so, it fills in the parameters of a 1D or 2D one. */
static bool check_tree(sn_graph_reader *reader, const tree_source *tree, const char **x, const char **y) {
    const int children = sinew_json_count(tree->children);
    const int given = tree->parameter ? 1 : sinew_json_count(tree->parameters);
    const int needed = tree->type == SINEW_TREE_DIRECT ? children : tree->type == SINEW_TREE_1D ? 1 : 2;
    bool valid = tree->type != SINEW_TREE_NONE && children > 0;
    if (tree->children && !children)
        sn_form_error(reader->form, tree->children, "a blend tree needs at least one child");
    if (valid && given != needed) {
        sn_form_error(reader->form, tree->parameters ? tree->parameters : tree->json,
                      "this %s tree needs %d parameter%s%s, and has %d", sinew_enum_name(SINEW_ENUM_TREE, tree->type),
                      needed, needed == 1 ? "" : "s", tree->type == SINEW_TREE_DIRECT ? " (one for each child)" : "",
                      given);
        valid = false;
    }
    for (int i = 0; i < given && !reader->form->stopped; i++)
        valid &= check_tree_parameter(reader, tree_parameter(tree, i));
    if (valid && tree->type != SINEW_TREE_DIRECT) {
        *x = sinew_json_string(tree_parameter(tree, 0));
        *y = sinew_json_string(tree_parameter(tree, 1));
    }
    return valid;
}

/* Reads the "clip" of a state or child that is not a tree. Returns whether it is to play nothing. */
static bool read_clip(sn_graph_reader *reader, const sinew_json *json, const char *path, const char *name,
                      const sinew_state_desc *state, bool mirrored, const char **clip) {
    const sinew_json *value = sinew_json_get(json, "clip");
    sn_graph_note_played(reader, name);
    sn_graph_note_played(reader, sinew_json_string(value));
    if (sinew_json_type_of(value) == SINEW_JSON_NULL || !sn_graph_check_clip(reader, json, "clip"))
        return true;
    *clip = sinew_json_string(value);
    sn_lint_clip(reader, json, path, *clip ? *clip : name, state, mirrored);
    return false;
}

static void refuse_clip(sinew_form *form, const sinew_json *json) {
    const sinew_json *clip = sinew_json_get(json, "clip");
    if (sinew_json_string(clip))
        sn_form_error(form, clip, "a blend tree plays its children, so it cannot have a \"clip\" as well");
}

static bool read_point(sinew_form *form, const sinew_json *json, int parent_type, bool subtree, float point[2]) {
    const sinew_json *value = sinew_json_get(json, "point");
    if (parent_type == SINEW_TREE_NONE || parent_type == SINEW_TREE_DIRECT)
        return true;
    if (!value && subtree && parent_type == SINEW_TREE_1D) {
        point[0] = 1; /* where PlayCanvas puts every subtree */
        return true;
    }
    if (!value) {
        sn_form_error(form, json, "a child of a %s tree needs the key \"point\"",
                      sinew_enum_name(SINEW_ENUM_TREE, parent_type));
        return false;
    }
    const int count = parent_type != SINEW_TREE_1D ? 2 : sinew_json_type_of(value) == SINEW_JSON_ARRAY;
    return sinew_form_value(form, value, &(sinew_field){"point", .floats = point, .count = count});
}

static const char *join_path(sn_graph_reader *reader, const char *parent, const char *name) {
    /* Paths serve only to match `assigned` and for messages, so a long one may be cut. */
    const size_t capacity = SN_MIN(strlen(parent) + strlen(name) + 2, 1024);
    char *path = SN_TAKE(reader->arena, char, capacity);
    if (!sn_form_allocated(reader->form, path != NULL))
        return name;
    snprintf(path, capacity, "%s.%s", parent, name);
    return path;
}

/* Reads the parent's next child, and describes it in `self`, which has no children unless it is a tree. */
static void read_child(sn_graph_reader *graph, const sinew_state_desc *state, sn_tree_level *parent,
                       sn_tree_level *self) {
    const int position = parent->read++;
    const sinew_json *json = sinew_json_at(parent->tree.children, position);
    const bool subtree = sinew_json_type_of(sinew_json_get(json, "children")) > SINEW_JSON_NULL;
    sinew_child_desc desc = {.size = sizeof desc, .name = sinew_json_string(sinew_json_get(json, "clip"))};
    tree_source tree = {.json = json};
    double speed = 1;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = !desc.name},
                                  {.key = "point"},
                                  {"speed", .number = &speed},
                                  {"clip", .types = CLIP_TYPES},
                                  {"mirror", .boolean = &desc.mirror},
                                  {"loop", .types = SINEW_FIELD_TYPE(BOOLEAN)},
                                  TREE_FIELDS(tree, subtree),
                                  {0}};
    sinew_form_read(graph->form, json, "a tree's child", fields);
    *self = (sn_tree_level){0};
    if (!desc.name)
        return;
    if (!subtree && tree.type != SINEW_TREE_NONE)
        sn_form_error(graph->form, json, "a child with a \"type\" is a tree, and needs the key \"children\"");
    const bool placed = read_point(graph->form, json, parent->tree.type, subtree, desc.point);
    *self = (sn_tree_level){tree, join_path(graph, parent->path, desc.name), .index = -1,
                            .mirrored = desc.mirror != parent->mirrored};
    if (subtree)
        refuse_clip(graph->form, json);
    if (subtree && check_tree(graph, &tree, &desc.parameter_x, &desc.parameter_y))
        desc.tree = (sinew_tree)tree.type;
    else
        desc.empty = subtree || read_clip(graph, json, self->path, desc.name, state, self->mirrored, &desc.clip);
    if (parent->tree.type == SINEW_TREE_DIRECT)
        desc.parameter = sinew_json_string(tree_parameter(&parent->tree, position));
    sinew_error error;
    if (parent->added && placed) {
        const sinew_status status =
            sinew_graph_add_child(graph->builder, parent->index, &desc, speed, &self->index, &error);
        self->added = sinew_form_check(graph->form, json, status, &error) && desc.tree != SINEW_TREE_NONE;
    }
}

/* Whether a tree has children to read. `total` counts those of the state at all depths, which also bounds the depth. */
static bool open_tree(sinew_form *form, const tree_source *tree, int *total) {
    const int count = sinew_json_count(tree->children);
    if (!count || *total > SINEW_MAX_CHILDREN)
        return false;
    *total += count;
    if (*total > SINEW_MAX_CHILDREN)
        sinew_form_report(form, tree->children, SINEW_ERROR_LIMIT,
                          "a state's blend tree may have at most %d children, at all depths together",
                          SINEW_MAX_CHILDREN);
    return *total <= SINEW_MAX_CHILDREN;
}

/* Goes depth first without recursion, so that the stack needed is the same for every graph. */
static void read_trees(sn_graph_reader *reader, const sinew_state_desc *state, const sn_tree_level *top) {
    int total = 0;
    if (!open_tree(reader->form, &top->tree, &total))
        return;
    if (!reader->levels)
        reader->levels = SN_TAKE(reader->arena, sn_tree_level, SINEW_MAX_CHILDREN + 1);
    if (!sn_form_allocated(reader->form, reader->levels != NULL))
        return;
    reader->levels[0] = *top;
    for (int depth = 0; depth >= 0 && !reader->form->stopped;) {
        sn_tree_level *level = &reader->levels[depth];
        if (level->read < sinew_json_count(level->tree.children)) {
            read_child(reader, state, level, level + 1);
            depth += open_tree(reader->form, &level[1].tree, &total);
        } else {
            if (level->tree.type == SINEW_TREE_2D_DIRECTIONAL)
                sn_lint_directions(reader, level->tree.children, level->path);
            depth--;
        }
    }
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

static void read_top_tree(sn_graph_reader *reader, const sinew_json *state, tree_source *tree, sinew_state_desc *desc) {
    const sinew_field fields[] = {TREE_FIELDS(*tree, true), {.key = "name"}, {0}};
    sinew_form_read(reader->form, tree->json, "a blend tree", fields);
    refuse_clip(reader->form, state);
    desc->empty = !check_tree(reader, tree, &desc->parameter_x, &desc->parameter_y);
    if (!desc->empty) {
        desc->tree = (sinew_tree)tree->type;
        desc->unsynchronized = !tree->synchronized;
    }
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
    tree_source tree = {.synchronized = true};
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
                                  {"clip", .types = CLIP_TYPES},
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
        read_top_tree(reader, json, &tree, &desc);
    else if (!desc.pose)
        desc.empty = read_clip(reader, json, desc.name, desc.name, &desc, desc.mirror, &desc.clip);
    const bool added = add_state(reader, json, &desc, speed, group);
    read_trees(
        reader, &desc,
        &(sn_tree_level){tree, desc.name, -1, .added = added && desc.tree != SINEW_TREE_NONE, .mirrored = desc.mirror});
}
