/* Graphs and masks, from files, JSON text and tables. */
#include "binding.h"

static void release_graph(void *pointer) {
    sinew_graph_release(pointer);
}

static void release_mask(void *pointer) {
    sinew_mask_release(pointer);
}

/* A file, or the text of a string or table argument, with the options that load it. */
typedef struct source {
    const char *path, *text;
    size_t length;
    sn_lua_report report;
    sinew_text_options options;
} source;

static void read_source(lua_State *L, int index, const char *what, bool is_path, source *from) {
    from->path = is_path ? sn_lua_text(L, index, "the path") : NULL;
    from->text = is_path ? NULL : sn_lua_json(L, index, what, &from->length);
    from->options = (sinew_text_options){.size = sizeof from->options,
                                         .name = is_path ? NULL : what,
                                         .reporter = sn_lua_reporter(&from->report, lua_istable(L, index))};
}

/* `model` may be NULL. */
static sn_lua_object *push_graph(lua_State *L, int index, bool is_path, const sn_lua_object *model,
                                 sinew_graph_context context) {
    source from;
    read_source(L, index, "the graph", is_path, &from);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_graph_class, sizeof *object);
    context.size = sizeof context;
    context.tools = sinew_motion_tools();
    context.model = model ? model->pointer : NULL;
    sinew_graph *graph = NULL;
    sinew_error error;
    const sinew_status status =
        is_path ? sinew_graph_load(from.path, &context, &from.options, &graph, &error)
                : sinew_graph_load_memory(from.text, from.length, &context, &from.options, &graph, &error);
    sn_lua_check_report(L, &from.report, status, &error);
    sn_lua_adopt(L, object, graph, 4096);
    sn_lua_keep_warnings(L, &from.report);
    return object;
}

static int make_graph(lua_State *L, bool is_path) {
    static const char *const names[] = {"model", "clips", "root_bone", "entity_name", "skip_unknown", NULL};
    lua_settop(L, 2);
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    sinew_graph_context context = {.root_bone = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "root_bone")),
                                   .entity_name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "entity_name")),
                                   .skip_unknown = sn_lua_flag(L, SN_LUA_FIELD(fields, "skip_unknown"))};
    context.clips = sn_lua_clip_list(L, SN_LUA_FIELD(fields, "clips"), &context.clip_count);
    const int model = sn_lua_field(fields, "model");
    push_graph(L, 1, is_path, lua_isnil(L, model) ? NULL : sn_lua_check(L, model, &sn_lua_model_class, "model"),
               context);
    return 1;
}

int sn_lua_create_graph(lua_State *L) {
    return make_graph(L, false);
}

int sn_lua_load_graph(lua_State *L) {
    return make_graph(L, true);
}

sn_lua_object *sn_lua_to_graph(lua_State *L, int index) {
    if (!lua_isuserdata(L, index))
        return push_graph(L, index, false, NULL, (sinew_graph_context){0});
    lua_pushvalue(L, index);
    return sn_lua_check(L, index, &sn_lua_graph_class, "the graph");
}

const sn_lua_class sn_lua_graph_class = {
    .name = "sinew.graph",
    .properties = (const sn_lua_property[]){{"warnings", sn_lua_warnings, NULL}, {NULL, NULL, NULL}},
    .release = release_graph};

static const sinew_rig *rig_of(const sn_lua_object *owner) {
    if (owner->type == &sn_lua_clip_class)
        return sinew_clip_rig(owner->pointer);
    if (owner->type == &sn_lua_pose_class)
        return owner->pointer ? sinew_local_pose_rig(((const sn_lua_local_pose *)owner->pointer)->local) : NULL;
    return sinew_model_rig(owner->type == &sn_lua_model_class ? owner->pointer : sinew_animator_model(owner->pointer));
}

/* The pointer of the result is NULL for JSON's `null`. */
static sn_lua_object *push_mask(lua_State *L, int index, bool is_path, const sn_lua_object *owner,
                                const sinew_mask_options *paths) {
    source from;
    read_source(L, index, "the mask", is_path, &from);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_mask_class, sizeof *object);
    const sinew_rig *rig = rig_of(owner);
    sinew_mask *mask = NULL;
    sinew_error error;
    const sinew_status status =
        is_path ? sinew_mask_load(from.path, rig, paths, &from.options, &mask, &error)
                : sinew_mask_load_memory(from.text, from.length, rig, paths, &from.options, &mask, &error);
    sn_lua_check_report(L, &from.report, status, &error);
    sn_lua_adopt(L, object, mask, 16 * (size_t)sinew_rig_node_count(rig));
    sn_lua_keep_warnings(L, &from.report);
    return object;
}

static int make_mask(lua_State *L, bool is_path) {
    static const char *const names[] = {"root_bone", "entity_name", "skip_unknown", NULL};
    lua_settop(L, 3);
    const sn_lua_object *model = sn_lua_check(L, 1, &sn_lua_model_class, "the model");
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const sinew_mask_options paths = {.size = sizeof paths,
                                      .root_bone = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "root_bone")),
                                      .entity_name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "entity_name")),
                                      .skip_unknown = sn_lua_flag(L, SN_LUA_FIELD(fields, "skip_unknown"))};
    if (!push_mask(L, 2, is_path, model, &paths)->pointer)
        lua_pushnil(L);
    return 1;
}

int sn_lua_create_mask(lua_State *L) {
    return make_mask(L, false);
}

int sn_lua_load_mask(lua_State *L) {
    return make_mask(L, true);
}

sn_lua_object *sn_lua_to_mask(lua_State *L, int index, int owner) {
    if (lua_isnil(L, index) || lua_isuserdata(L, index)) {
        sn_lua_object *object = sn_lua_new(L, &sn_lua_mask_class, sizeof *object);
        if (lua_touserdata(L, index))
            object->pointer = sinew_mask_retain(sn_lua_check(L, index, &sn_lua_mask_class, "the mask")->pointer);
        return object;
    }
    sn_lua_get_link(L, owner, "root_bone");
    sn_lua_get_link(L, owner, "entity_name");
    const sinew_mask_options paths = {
        .size = sizeof paths, .root_bone = lua_tostring(L, -2), .entity_name = lua_tostring(L, -1)};
    return push_mask(L, index, false, lua_touserdata(L, owner), &paths);
}

const sn_lua_class sn_lua_mask_class = {
    .name = "sinew.mask",
    .properties = (const sn_lua_property[]){{"warnings", sn_lua_warnings, NULL}, {NULL, NULL, NULL}},
    .release = release_mask};
