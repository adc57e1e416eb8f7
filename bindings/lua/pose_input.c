/* The host's pose as a layer's input. It comes every frame, so after the first call there is no garbage. */
#include "binding.h"

#include <sinew/pose_input.h>

typedef struct input_room {
    sinew_transform *transforms;
    int *nodes;
    float *weights;
    int *targets;
    uint8_t *parts;
} input_room;

static sn_lua_member self(lua_State *L) {
    return sn_lua_check_member(L, 1, &sn_lua_layer_class, sinew_animator_find_layer);
}

static const sinew_rig *rig_of(sn_lua_member layer) {
    return sinew_model_rig(sinew_animator_model(layer.animator));
}

/* Memory that the layer's object keeps from call to call. This is the only step that allocates. */
static input_room reserve(lua_State *L, int transform_count, int weight_count) {
    const size_t size = (size_t)transform_count * (sizeof(sinew_transform) + sizeof(int) + sizeof(uint8_t)) +
                        (size_t)weight_count * (sizeof(float) + sizeof(int));
    sn_lua_get_link(L, 1, "input");
    if (lua_isnil(L, -1) || (size_t)lua_rawlen(L, -1) < size) {
        sn_lua_scratch(L, 1, size);
        lua_pushvalue(L, -1);
        sn_lua_set_link(L, 1, "input");
    }
    input_room room = {.transforms = lua_touserdata(L, -1)};
    room.nodes = (int *)(room.transforms + transform_count);
    room.targets = room.nodes + transform_count;
    room.weights = (float *)(room.targets + weight_count);
    room.parts = (uint8_t *)(room.weights + weight_count);
    return room;
}

static void read_local_pose(lua_State *L, sinew_pose_input *input) {
    input->transform_count = sinew_rig_node_count(rig_of(self(L)));
    const input_room room = reserve(L, input->transform_count, 0);
    const sn_lua_local_pose *given = sn_lua_check(L, 2, &sn_lua_pose_class, "the pose")->pointer;
    const sinew_rig *rig = rig_of(self(L));
    if (sinew_local_pose_rig(given->local) != rig)
        sn_lua_raise(L, "the pose is of another model than the animator's");
    SN_LUA_TRY(L, sinew_local_pose_get(given->local, 0, input->transform_count, room.transforms, &error));
    input->transforms = room.transforms;
    input->weights = sinew_local_pose_values(given->local);
    input->weight_count = sinew_rig_value_count(rig);
}

static int count_entries(lua_State *L, int index, const char *what) {
    if (lua_isnil(L, index))
        return 0;
    if (!lua_istable(L, index))
        sn_lua_raise_type(L, index, what, "a table");
    const int count = sn_lua_count_keys(L, index);
    if (count > 1 << 24)
        sn_lua_raise(L, "%s is too long", what);
    return count;
}

/* These two fill the room that `input` has counted, or less of it if a finalizer has changed the table since. */

static void read_transforms(lua_State *L, int table, input_room room, sinew_pose_input *input) {
    const sinew_rig *rig = rig_of(self(L));
    const int top = lua_gettop(L);
    int count = 0;
    for (lua_pushnil(L); count < input->transform_count && lua_next(L, table); count++) {
        room.nodes[count] = sn_lua_node(L, top + 1, rig);
        room.parts[count] = (uint8_t)sn_lua_read_transform(L, top + 2, "each of the nodes", &room.transforms[count]);
        if (!room.parts[count])
            sn_lua_raise(L, "each of the nodes needs a translation, a rotation or a scale");
        lua_settop(L, top + 1);
    }
    lua_settop(L, top);
    input->transform_count = count;
}

static void read_weights(lua_State *L, int table, input_room room, sinew_pose_input *input) {
    if (input->weight_count > 0 && lua_rawlen(L, table) > 0) {
        if ((size_t)lua_rawlen(L, table) != (size_t)input->weight_count)
            sn_lua_raise(L, "weights must be a list, or have only names as its keys");
        sn_lua_floats(L, table, "weights", room.weights, input->weight_count);
        return;
    }
    const sinew_animator *animator = self(L).animator;
    const int top = lua_gettop(L);
    int count = 0;
    for (lua_pushnil(L); count < input->weight_count && lua_next(L, table); count++) {
        const char *name = sn_lua_text(L, top + 1, "each key of weights");
        sinew_error error;
        room.targets[count] = sn_lua_found(L, sinew_animator_find_target_name(animator, name, &error), &error);
        room.weights[count] = (float)sn_lua_number(L, top + 2, name);
        lua_settop(L, top + 1);
    }
    lua_settop(L, top);
    input->targets = room.targets;
    input->weight_count = count;
}

static void read_table(lua_State *L, sinew_pose_input *input) {
    static const char *const names[] = {"nodes", "weights", "model_space", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the pose", names);
    input->model_space = sn_lua_flag(L, SN_LUA_FIELD(fields, "model_space"));
    input->transform_count = count_entries(L, SN_LUA_FIELD(fields, "nodes"));
    input->weight_count = count_entries(L, SN_LUA_FIELD(fields, "weights"));
    const input_room room = reserve(L, input->transform_count, input->weight_count);
    input->transforms = room.transforms;
    input->nodes = room.nodes;
    input->each_parts = room.parts;
    input->weights = room.weights;
    read_transforms(L, sn_lua_field(fields, "nodes"), room, input);
    read_weights(L, sn_lua_field(fields, "weights"), room, input);
}

int sn_lua_set_pose(lua_State *L) {
    self(L);
    lua_settop(L, 2);
    sinew_pose_input input = {.size = sizeof input};
    if (lua_isuserdata(L, 2))
        read_local_pose(L, &input);
    else
        read_table(L, &input);
    const sn_lua_member layer = self(L);
    SN_LUA_TRY(L, sinew_layer_set_pose(layer.animator, layer.index, &input, &error));
    return 0;
}

int sn_lua_assign_pose(lua_State *L) {
    const sn_lua_member layer = self(L);
    SN_LUA_TRY(L, sinew_layer_assign_pose(layer.animator, layer.index, sn_lua_text(L, 2, "the state"), &error));
    return 0;
}
