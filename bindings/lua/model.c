/* Models: loading them, and what they contain. */
#include "binding.h"

static sn_lua_object *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_model_class);
}

static void release(void *pointer) {
    sinew_model_release(pointer);
}

void sn_lua_push_model(lua_State *L, const sinew_model *(*model)(const void *pointer), const sn_lua_object *from) {
    sn_lua_object *object = sn_lua_new(L, &sn_lua_model_class, sizeof *object);
    object->pointer = from->pointer ? sinew_model_retain(model(from->pointer)) : NULL;
}

/* Near enough to pace the collector. */
static size_t estimate_bytes(const sinew_model *model) {
    size_t bytes = 256 * (size_t)sinew_rig_node_count(sinew_model_rig(model));
    for (int i = 0; i < sinew_model_clip_count(model); i++)
        bytes += sinew_clip_memory(sinew_model_clip(model, i));
    for (int i = 0; i < sinew_model_part_count(model); i++)
        bytes += 100 * (size_t)sinew_mesh_data(sinew_model_part(model, i)->mesh)->vertex_count;
    for (int i = 0; i < sinew_model_image_count(model); i++)
        bytes += sinew_model_image(model, i)->byte_count;
    return bytes;
}

static bool has_texcoords(const sinew_model *model) {
    for (int i = 0; i < sinew_model_part_count(model); i++)
        if (sinew_mesh_data(sinew_model_part(model, i)->mesh)->texcoords[0])
            return true;
    return false;
}

static void read_graph(lua_State *L, const void *context, void *item) {
    (void)context;
    *(const sinew_graph **)item = sn_lua_to_graph(L, lua_gettop(L))->pointer;
}

static int load(lua_State *L, const char *path, const char *bytes, size_t size) {
    static const char *const names[] = {"skip_meshes", "keep_images", "allow_outside", "name", "scale",
                                        "clip",        "clip_name",   "faces",         NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    int face_count;
    const sinew_graph *const *faces =
        sn_lua_list(L, SN_LUA_FIELD(fields, "faces"), sizeof(const sinew_graph *), read_graph, NULL, &face_count);
    sn_lua_report report;
    const sinew_load_options options = {.size = sizeof options,
                                        .skip_meshes = sn_lua_flag(L, SN_LUA_FIELD(fields, "skip_meshes")),
                                        .skip_images = !sn_lua_flag(L, SN_LUA_FIELD(fields, "keep_images")),
                                        .allow_outside = sn_lua_flag(L, SN_LUA_FIELD(fields, "allow_outside")),
                                        .name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "name")),
                                        .reporter = sn_lua_reporter(&report, false),
                                        .scale = sn_lua_number_or(L, SN_LUA_FIELD(fields, "scale"), 0),
                                        .clip = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "clip")),
                                        .clip_name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "clip_name")),
                                        .faces = faces,
                                        .face_count = face_count};
    sn_lua_object *object = sn_lua_new(L, &sn_lua_model_class, sizeof *object);
    lua_pushstring(L, path);
    sn_lua_set_link(L, -2, "source");
    sinew_model *model = NULL;
    SN_LUA_TRY(L, path ? sinew_model_load(path, &options, &model, &error)
                       : sinew_model_load_memory(bytes, size, &options, &model, &error));
    const bool may_lack_images = options.skip_images && has_texcoords(model);
    sn_lua_adopt(L, object, model, estimate_bytes(model));
    lua_pushboolean(L, may_lack_images);
    sn_lua_set_link(L, -2, "may_lack_images");
    sn_lua_keep_warnings(L, &report);
    return 1;
}

int sn_lua_load_model(lua_State *L) {
    return load(L, sn_lua_text(L, 1, "the path"), NULL, 0);
}

int sn_lua_parse_model(lua_State *L) {
    if (lua_type(L, 1) != LUA_TSTRING)
        sn_lua_raise_type(L, 1, "the model's bytes", "a string");
    size_t size = 0;
    const char *bytes = lua_tolstring(L, 1, &size);
    return load(L, NULL, bytes, size);
}

int sn_lua_node(lua_State *L, int index, const sinew_rig *rig) {
    const char *path = NULL;
    const int node = sn_lua_index_or_name(L, index, "node", sinew_rig_node_count(rig), &path);
    sinew_error error;
    return path ? sn_lua_found(L, sinew_rig_find_node(rig, path, &error), &error) : node;
}

int sn_lua_target(lua_State *L, int index, const sinew_rig *rig, int node) {
    const char *name = NULL;
    const int target = sn_lua_index_or_name(L, index, "target", sinew_rig_node(rig, node)->target_count, &name);
    sinew_error error;
    return name ? sn_lua_found(L, sinew_rig_find_target(rig, node, name, &error), &error) : target;
}

int sn_lua_property_index(lua_State *L, int index, const sinew_rig *rig) {
    sinew_error error;
    return sn_lua_found(L, sinew_rig_find_property(rig, sn_lua_text(L, index, "the name"), &error), &error);
}

static const char *clip_name(const void *model, int index) {
    return sinew_clip_name(sinew_model_clip(model, index));
}

static const char *node_name(const void *model, int index) {
    const sinew_node_desc *node = sinew_rig_node(sinew_model_rig(model), index);
    return node ? node->name : NULL;
}

static const char *property_name(const void *model, int index) {
    const sinew_property_desc *property = sinew_rig_property(sinew_model_rig(model), index);
    return property ? property->name : NULL;
}

static int get_clips(lua_State *L) {
    return sn_lua_push_names(L, self(L), clip_name);
}

static int get_nodes(lua_State *L) {
    return sn_lua_push_names(L, self(L), node_name);
}

static int get_properties(lua_State *L) {
    return sn_lua_push_names(L, self(L), property_name);
}

static const sinew_model *same_model(const void *model) {
    return model;
}

const sinew_model *sn_lua_pin_model(lua_State *L, int index, const char *what) {
    sn_lua_push_model(L, same_model, sn_lua_check(L, index, &sn_lua_model_class, what));
    return sn_lua_check(L, -1, &sn_lua_model_class, what)->pointer;
}

/* Lua counts from 1, and has nil for none. */
static void put_index(lua_State *L, const char *key, int index) {
    if (index < 0)
        return;
    lua_pushinteger(L, index + 1);
    lua_setfield(L, -2, key);
}

static int get_skins(lua_State *L) {
    const sinew_model *model = sn_lua_pin_model(L, 1, SN_LUA_SELF);
    lua_newtable(L);
    for (int i = 0; i < sinew_model_skin_count(model); i++) {
        const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, i));
        lua_newtable(L);
        sn_lua_put_text(L, "name", skin->name);
        lua_createtable(L, skin->joint_count, 0);
        for (int joint = 0; joint < skin->joint_count; joint++) {
            lua_pushinteger(L, skin->nodes[joint] + 1);
            lua_rawseti(L, -2, joint + 1);
        }
        lua_setfield(L, -2, "joints");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int get_parts(lua_State *L) {
    const sinew_model *model = sn_lua_pin_model(L, 1, SN_LUA_SELF);
    lua_newtable(L);
    for (int i = 0; i < sinew_model_part_count(model); i++) {
        const sinew_part *part = sinew_model_part(model, i);
        lua_newtable(L);
        put_index(L, "node", part->node);
        put_index(L, "skin", part->skin);
        lua_pushinteger(L, sinew_mesh_data(part->mesh)->vertex_count);
        lua_setfield(L, -2, "vertex_count");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int describe_node(lua_State *L) {
    lua_settop(L, 2);
    const sinew_rig *rig = sinew_model_rig(sn_lua_pin_model(L, 1, SN_LUA_SELF));
    const int index = sn_lua_node(L, 2, rig);
    const sinew_node_desc *node = sinew_rig_node(rig, index);
    const size_t capacity = sinew_rig_node_path(rig, index, NULL, 0) + 1;
    char *path = sn_lua_scratch(L, 1, capacity);
    sinew_rig_node_path(rig, index, path, capacity);

    lua_newtable(L);
    put_index(L, "index", index);
    put_index(L, "parent", node->parent);
    sn_lua_put_text(L, "name", node->name);
    sn_lua_put_text(L, "path", path);
    sn_lua_push_transform(L, *node->rest);
    lua_setfield(L, -2, "rest");
    lua_createtable(L, node->target_count, 0);
    for (int i = 0; i < node->target_count; i++) {
        lua_pushstring(L, node->target_names[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "targets");
    return 1;
}

static int find_clip(lua_State *L) {
    lua_settop(L, 2);
    const sinew_model *model = sn_lua_pin_model(L, 1, SN_LUA_SELF);
    const char *name = NULL;
    int clip = sn_lua_index_or_name(L, 2, "clip", sinew_model_clip_count(model), &name);
    sinew_error error;
    if (name)
        clip = sn_lua_found(L, sinew_model_find_clip(model, name, &error), &error);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    object->pointer = sinew_clip_retain(sinew_model_clip(model, clip));
    return 1;
}

static const sn_lua_property properties[] = {{"clips", get_clips, NULL},
                                             {"nodes", get_nodes, NULL},
                                             {"properties", get_properties, NULL},
                                             {"skins", get_skins, NULL},
                                             {"warnings", sn_lua_warnings, NULL},
                                             {"parts", get_parts, NULL},
                                             {"humanoid", sn_lua_get_humanoid, NULL},
                                             {NULL, NULL, NULL}};
static const luaL_Reg methods[] = {
    {"node", describe_node}, {"clip", find_clip}, {"humanoid_json", sn_lua_print_humanoid}, {NULL, NULL}};
static const luaL_Reg makers[] = {{"with_humanoid", sn_lua_with_humanoid}, {NULL, NULL}};

const sn_lua_class sn_lua_model_class = {
    .name = "sinew.model", .properties = properties, .methods = methods, .makers = makers, .release = release};
