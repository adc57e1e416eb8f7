#include "throttle.h"

#include <sinew/throttle.h>

enum {
    MOST_MEMBERS = 1000000,
    LONGEST_INTERVAL = 60
};

typedef struct throttle_object {
    sn_lua_object object;
    int capacity;
} throttle_object;

static sn_lua_object *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_throttle_class);
}

static int member_at(lua_State *L, int index) {
    return sn_lua_integer(L, index, "the member", 1, ((const throttle_object *)self(L))->capacity) - 1;
}

int sn_lua_create_throttle(lua_State *L) {
    static const char *const names[] = {"budget", "longest_interval", NULL};
    lua_settop(L, 3);
    const sinew_model *model = sn_lua_pin_model(L, 1, "the model");
    const int capacity = sn_lua_integer(L, 2, "the capacity", 1, MOST_MEMBERS);
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const double budget = sn_lua_number_or(L, SN_LUA_FIELD(fields, "budget"), 0);
    sinew_throttle_options options = {.size = sizeof options};
    if (!lua_isnil(L, sn_lua_field(fields, "longest_interval")))
        options.longest_interval = sn_lua_integer(L, SN_LUA_FIELD(fields, "longest_interval"), 1, LONGEST_INTERVAL);
    throttle_object *made = (throttle_object *)sn_lua_new(L, &sn_lua_throttle_class, sizeof *made);
    made->capacity = capacity;
    sinew_throttle *throttle = NULL;
    const size_t member_bytes = 24 * sizeof(float) * (size_t)sinew_rig_node_count(sinew_model_rig(model));
    SN_LUA_TRY(L, sinew_throttle_create(model, capacity, &options, &throttle, &error));
    sn_lua_adopt(L, &made->object, throttle, (size_t)capacity * member_bytes);
    SN_LUA_TRY(L, sinew_throttle_set_budget(made->object.pointer, budget, &error));
    return 1;
}

static int update(lua_State *L) {
    const sn_lua_object *throttle = self(L);
    lua_settop(L, 5);
    sinew_throttle_frame frame = {sizeof frame, .count = sn_lua_length(L, 2, "the animators")};
    const double dt = sn_lua_number(L, 4, "dt");
    if (!lua_isnil(L, 3)) {
        float *importances = sn_lua_scratch(L, frame.count, sizeof(float));
        sn_lua_floats(L, 3, "the importances", importances, frame.count);
        frame.importances = importances;
    }
    sinew_animator **animators = sn_lua_scratch(L, frame.count, sizeof(sinew_animator *));
    frame.animators = animators;
    if (!lua_isnil(L, 5))
        frame.parallel = sinew_pool_parallel(sn_lua_check(L, 5, &sn_lua_pool_class, "the pool")->pointer);
    for (int i = 0; i < frame.count; i++) {
        lua_rawgeti(L, 2, i + 1);
        if (!lua_isboolean(L, -1) || lua_toboolean(L, -1))
            animators[i] = sn_lua_check(L, lua_gettop(L), &sn_lua_animator_class, "each of the animators")->pointer;
        lua_pop(L, 1);
    }
    sinew_error error;
    if (sinew_throttle_update(throttle->pointer, &frame, dt, &error) != SINEW_OK)
        sn_lua_raise(L, error.status == SINEW_ERROR_ARGUMENT ? "%s (counting from 0)" : "%s", error.message);
    return 0;
}

static int set_detail(lua_State *L) {
    const sn_lua_object *throttle = self(L);
    lua_settop(L, 3);
    const int interval = sn_lua_integer(L, 2, "the interval", 1, LONGEST_INTERVAL);
    const sinew_mask *mask = lua_isnil(L, 3) ? NULL : sn_lua_check(L, 3, &sn_lua_mask_class, "the mask")->pointer;
    SN_LUA_TRY(L, sinew_throttle_set_detail(throttle->pointer, interval, mask, &error));
    return 0;
}

static int fit_time(lua_State *L) {
    const sn_lua_object *throttle = self(L);
    const double spent = sn_lua_number(L, 2, "the time spent"), allowed = sn_lua_number(L, 3, "the time allowed");
    SN_LUA_TRY(L, sinew_throttle_fit_time(throttle->pointer, spent, allowed, &error));
    return 0;
}

static int cut(lua_State *L) {
    const int member = lua_isnoneornil(L, 2) ? -1 : member_at(L, 2);
    SN_LUA_TRY(L, sinew_throttle_cut(self(L)->pointer, member, &error));
    return 0;
}

static int interval(lua_State *L) {
    const int member = member_at(L, 2);
    lua_pushinteger(L, sinew_throttle_interval(self(L)->pointer, member));
    return 1;
}

static int get_budget(lua_State *L) {
    lua_pushnumber(L, sinew_throttle_budget(self(L)->pointer));
    return 1;
}

static int set_budget(lua_State *L) {
    const double budget = sn_lua_number(L, 2, "the budget");
    SN_LUA_TRY(L, sinew_throttle_set_budget(self(L)->pointer, budget, &error));
    return 0;
}

static int get_pose_count(lua_State *L) {
    lua_pushinteger(L, sinew_throttle_pose_count(self(L)->pointer));
    return 1;
}

static void release(void *pointer) {
    sinew_throttle_destroy(pointer);
}

static const sn_lua_property properties[] = {
    {"budget", get_budget, set_budget}, {"pose_count", get_pose_count, NULL}, {NULL, NULL, NULL}};

static const luaL_Reg methods[] = {{"update", update}, {"set_detail", set_detail}, {"fit_time", fit_time},
                                   {"cut", cut},       {"interval", interval},     {NULL, NULL}};

const sn_lua_class sn_lua_throttle_class = {"sinew.throttle", properties, methods, .release = release};
