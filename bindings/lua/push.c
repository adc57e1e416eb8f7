/* Pushing results. */
#include "binding.h"

void sn_lua_push_text(lua_State *L, const char *text) {
    if (!text) {
        lua_pushnil(L);
        return;
    }
    /* LuaJIT's lua_pushstring() runs finalizers before it copies, and a buffer copies first. */
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    luaL_addstring(&buffer, text);
    luaL_pushresult(&buffer);
}

void sn_lua_push_enum(lua_State *L, sinew_enum type, int value) {
    const bool cubic = type == SINEW_ENUM_INTERPOLATION && value == SINEW_INTERPOLATION_CUBIC_SPLINE;
    const char *name = cubic ? "cubic_spline" : sinew_enum_name(type, value); /* glTF writes it as one word */
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (; name && *name; name++)
        luaL_addchar(&buffer, (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name));
    luaL_pushresult(&buffer);
}

void sn_lua_push_floats(lua_State *L, const float *values, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

int sn_lua_push_numbers(lua_State *L, const float *values, int count) {
    for (int i = 0; i < count; i++)
        lua_pushnumber(L, values[i]);
    return count;
}

int sn_lua_push_velocity(lua_State *L, const sinew_velocity *velocity) {
    sn_lua_push_numbers(L, velocity->linear, 3);
    return 3 + sn_lua_push_numbers(L, velocity->angular, 3);
}

void sn_lua_push_transform(lua_State *L, sinew_transform transform) {
    lua_createtable(L, 0, 3);
    sn_lua_push_floats(L, transform.translation, 3);
    lua_setfield(L, -2, "translation");
    sn_lua_push_floats(L, transform.rotation, 4);
    lua_setfield(L, -2, "rotation");
    sn_lua_push_floats(L, transform.scale, 3);
    lua_setfield(L, -2, "scale");
}

int sn_lua_push_names(lua_State *L, const sn_lua_object *object, const char *(*name)(const void *pointer, int index)) {
    lua_newtable(L);
    for (int i = 0; name(object->pointer, i); i++) {
        sn_lua_push_text(L, name(object->pointer, i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void sn_lua_put_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

void sn_lua_put_text(lua_State *L, const char *key, const char *text) {
    sn_lua_push_text(L, text);
    lua_setfield(L, -2, key);
}

void sn_lua_put_enum(lua_State *L, const char *key, sinew_enum type, int value) {
    sn_lua_push_enum(L, type, value);
    lua_setfield(L, -2, key);
}
