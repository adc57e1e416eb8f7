#include "io/graph/tree.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define TREE_FIELDS(tree, needed)                                                                          \
    {"type", .integer = &(tree).type, .choices = sinew_enum_names(SINEW_ENUM_TREE), .required = (needed)}, \
    {"parameter", .value = &(tree).parameter, .types = SINEW_FIELD_TYPE(STRING)},                          \
    {"parameters", .value = &(tree).parameters, .types = SINEW_FIELD_TYPE(ARRAY)},                         \
    {"syncAnimations", .boolean = &(tree).synchronized},                                                   \
    {"children", .value = &(tree).children, .types = SINEW_FIELD_TYPE(ARRAY), .required = (needed)}
/* clang-format on */

static const sinew_json *tree_parameter(const sn_tree_source *tree, int index) {
    return tree->parameter ? (index ? NULL : tree->parameter) : sinew_json_at(tree->parameters, index);
}

static bool check_tree_parameter(sn_graph_reader *reader, const sinew_json *name) {
    if (!sinew_form_value(reader->form, name, &(sinew_field){"parameters", .types = SINEW_FIELD_TYPE(STRING)}))
        return false;
    return sn_graph_require(reader, &reader->parameters, "parameter", name) >= 0;
}

/* Whether the tree can be built. If so, it fills in the parameters of a 1D or 2D one. */
static bool check_tree(sn_graph_reader *reader, const sn_tree_source *tree, const char **x, const char **y) {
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

bool sn_graph_read_leaf(sn_graph_reader *reader, const sinew_json *json, const char *path, const char *name,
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
    sn_tree_source tree = {.json = json};
    double speed = 1;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = !desc.name},
                                  {.key = "point"},
                                  {"speed", .number = &speed},
                                  {"clip", .types = SN_CLIP_TYPES},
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
        desc.empty =
            subtree || sn_graph_read_leaf(graph, json, self->path, desc.name, state, self->mirrored, &desc.clip);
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
static bool open_tree(sinew_form *form, const sn_tree_source *tree, int *total) {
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
void sn_graph_read_trees(sn_graph_reader *reader, const sinew_state_desc *state, const sn_tree_level *top) {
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

void sn_graph_read_top_tree(sn_graph_reader *reader, const sinew_json *state, sn_tree_source *tree,
                            sinew_state_desc *desc) {
    const sinew_field fields[] = {TREE_FIELDS(*tree, true), {.key = "name"}, {0}};
    sinew_form_read(reader->form, tree->json, "a blend tree", fields);
    refuse_clip(reader->form, state);
    desc->empty = !check_tree(reader, tree, &desc->parameter_x, &desc->parameter_y);
    if (!desc->empty) {
        desc->tree = (sinew_tree)tree->type;
        desc->unsynchronized = !tree->synchronized;
    }
}
