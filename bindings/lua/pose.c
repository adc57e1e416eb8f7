/* Reading an animator, an attachment or a pose in model space. */
#include "binding.h"

sn_lua_posed sn_lua_to_posed(lua_State *L, int index, const char *what) {
    if (sn_lua_test(L, index, &sn_lua_attachment_class)) {
        const sn_lua_attachment *held = sn_lua_check(L, index, &sn_lua_attachment_class, what)->pointer;
        return (sn_lua_posed){held->model, sinew_attachment_pose(held->attachment)};
    }
    if (sn_lua_test(L, index, &sn_lua_pose_class)) {
        sn_lua_local_pose *held = sn_lua_check(L, index, &sn_lua_pose_class, what)->pointer;
        if (!held->in_model_space)
            held->in_model_space = sinew_local_pose_to_model(held->local);
        return (sn_lua_posed){held->model, held->in_model_space};
    }
    if (!sn_lua_test(L, index, &sn_lua_animator_class))
        sn_lua_raise_type(L, index, what, "sinew.animator, sinew.attachment or sinew.pose");
    const sinew_animator *animator = sn_lua_check(L, index, &sn_lua_animator_class, what)->pointer;
    return (sn_lua_posed){sinew_animator_model(animator), sinew_animator_pose(animator)};
}

static sn_lua_posed self(lua_State *L) {
    return sn_lua_to_posed(L, 1, SN_LUA_SELF);
}

static int matrix(lua_State *L) {
    const sinew_pose *pose = self(L).pose;
    const int node = sn_lua_node(L, 2, pose->rig);
    const sinew_layout layout = sn_lua_layout(L, 3);
    float values[16];
    SN_LUA_TRY(L, sinew_pose_matrix(pose, node, layout, values, &error));
    sn_lua_push_floats(L, values, sn_lua_matrix_floats(layout));
    return 1;
}

static int transform(lua_State *L) {
    const sinew_pose *pose = self(L).pose;
    sinew_transform found;
    SN_LUA_TRY(L, sinew_pose_transform(pose, sn_lua_node(L, 2, pose->rig), &found, &error));
    sn_lua_push_transform(L, found);
    return 1;
}

static int position(lua_State *L) {
    const sinew_pose *pose = self(L).pose;
    const float *rows = pose->matrices + 12 * (size_t)sn_lua_node(L, 2, pose->rig);
    for (size_t row = 0; row < 3; row++)
        lua_pushnumber(L, rows[4 * row + 3]);
    return 3;
}

static int velocity(lua_State *L) {
    const sinew_pose *pose = self(L).pose;
    const int node = sn_lua_node(L, 2, pose->rig);
    const sinew_pose *before = sn_lua_to_posed(L, 3, "the pose before").pose;
    sinew_velocity found;
    SN_LUA_TRY(L, sinew_pose_velocity(before, pose, node, sn_lua_number(L, 4, "dt"), &found, &error));
    return sn_lua_push_velocity(L, &found);
}

/* Pushes floats of the pose, which is asked for again once the list has its room. */
static int push_values(lua_State *L, const float *(*values)(const sinew_pose *pose, int index), int index, int count) {
    lua_createtable(L, count, 0);
    const float *found = values(self(L).pose, index);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, found[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int first_morphed_node(const sinew_rig *rig) {
    for (int node = 0; node < sinew_rig_node_count(rig); node++)
        if (sinew_rig_node(rig, node)->target_count > 0)
            return node;
    return -1;
}

static int weights(lua_State *L) {
    const sinew_rig *rig = self(L).pose->rig;
    const int node = lua_isnoneornil(L, 2) ? first_morphed_node(rig) : sn_lua_node(L, 2, rig);
    return push_values(L, sinew_pose_weights, node, node < 0 ? 0 : sinew_rig_node(rig, node)->target_count);
}

static int property(lua_State *L) {
    const sinew_rig *rig = self(L).pose->rig;
    const int index = sn_lua_property_index(L, 2, rig);
    return push_values(L, sinew_pose_property, index, sinew_rig_property(rig, index)->width);
}

/* The palette, in memory that is left on the stack. */
static const float *compute_palette(lua_State *L, int *count) {
    const sinew_model *model = self(L).model;
    const int skins = sinew_model_skin_count(model);
    const int skin = lua_isnoneornil(L, 2) && skins > 0 ? 0 : sn_lua_integer(L, 2, "skin", 1, skins) - 1;
    const sinew_layout layout = sn_lua_layout(L, 3);
    *count = sn_lua_matrix_floats(layout);
    const int joints = sinew_skin_data(sinew_model_skin(model, skin))->joint_count;
    float *palette = sn_lua_scratch(L, joints, (size_t)*count * sizeof *palette);
    *count *= joints;
    const sn_lua_posed now = self(L);
    SN_LUA_TRY(L, sinew_skin_palette(sinew_model_skin(now.model, skin), now.pose, layout, palette, joints, &error));
    return palette;
}

static int palette(lua_State *L) {
    int count = 0;
    const float *values = compute_palette(L, &count);
    sn_lua_push_floats(L, values, count);
    return 1;
}

static int palette_bytes(lua_State *L) {
    int count = 0;
    const float *values = compute_palette(L, &count);
    lua_pushlstring(L, (const char *)values, (size_t)count * sizeof *values);
    return 1;
}

static int part_argument(lua_State *L, const sinew_model *model) {
    return sn_lua_integer(L, 2, "part", 1, sinew_model_part_count(model)) - 1;
}

static int visible(lua_State *L) {
    const sn_lua_posed now = self(L);
    lua_pushboolean(L, sinew_model_part_visible(now.model, part_argument(L, now.model), now.pose));
    return 1;
}

static int vertices(lua_State *L) {
    const sinew_model *model = self(L).model;
    const int part = part_argument(L, model);
    const sinew_mesh_desc *mesh = sinew_mesh_data(sinew_model_part(model, part)->mesh);
    const bool has_normals = mesh->normals != NULL;
    sinew_vertices out = {.size = sizeof out, .capacity = mesh->vertex_count};
    out.positions = sn_lua_scratch(L, out.capacity, 3 * sizeof(float));
    out.normals = has_normals ? sn_lua_scratch(L, out.capacity, 3 * sizeof(float)) : NULL;
    const sn_lua_posed now = self(L);
    SN_LUA_TRY(L, sinew_model_deform(now.model, part, now.pose, &out, &error));
    sn_lua_push_floats(L, out.positions, 3 * out.capacity);
    if (has_normals)
        sn_lua_push_floats(L, out.normals, 3 * out.capacity);
    return has_normals ? 2 : 1;
}

static int bounds(lua_State *L) {
    const sn_lua_posed now = self(L);
    sinew_box box;
    SN_LUA_TRY(L, sinew_model_bounds(now.model, now.pose, &box, &error));
    if (box.min[0] > box.max[0])
        return 0;
    sn_lua_push_floats(L, box.min, 3);
    sn_lua_push_floats(L, box.max, 3);
    return 2;
}

const luaL_Reg sn_lua_pose_methods[] = {
    {"matrix", matrix},     {"transform", transform}, {"position", position}, {"velocity", velocity},
    {"weights", weights},   {"property", property},   {"palette", palette},   {"palette_bytes", palette_bytes},
    {"vertices", vertices}, {"bounds", bounds},       {"visible", visible},   {NULL, NULL}};
