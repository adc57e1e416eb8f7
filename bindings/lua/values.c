/* Reading arguments, with errors that name them, and pushing results. */
#include "binding.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void sn_lua_raise(lua_State *L, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    luaL_error(L, "%s", message);
    abort(); /* not reached, which Lua's headers do not say */
}

void sn_lua_raise_type(lua_State *L, int index, const char *what, const char *expected) {
    const char *found = lua_isnoneornil(L, index) ? "nil" : luaL_typename(L, index);
    if (lua_type(L, index) == LUA_TUSERDATA && luaL_getmetafield(L, index, "__name") && lua_isstring(L, -1))
        found = lua_tostring(L, -1);
    sn_lua_raise(L, "%s must be %s (got %s)", what, expected, found);
}

static int count_names(const char *const *names) {
    int count = 0;
    while (names[count])
        count++;
    return count;
}

static int find_name(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

void sn_lua_raise_name(lua_State *L, const char *what, const char *name, const char *const *names) {
    const int nearest = sinew_nearest_name(name, names, count_names(names));
    if (nearest < 0)
        sn_lua_raise(L, "no %s named \"%s\"", what, name);
    sn_lua_raise(L, "no %s named \"%s\"; did you mean \"%s\"?", what, name, names[nearest]);
}

double sn_lua_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER)
        sn_lua_raise_type(L, index, what, "a number");
    return lua_tonumber(L, index);
}

double sn_lua_number_or(lua_State *L, int index, const char *what, double fallback) {
    return lua_isnoneornil(L, index) ? fallback : sn_lua_number(L, index, what);
}

int sn_lua_integer(lua_State *L, int index, const char *what, int low, int high) {
    if (low > high)
        sn_lua_raise(L, "there is no %s", what);
    const double number = sn_lua_number(L, index, what);
    if (!(number >= low && number <= high) || number != floor(number))
        sn_lua_raise(L, "%s must be a whole number from %d to %d (got %s)", what, low, high, lua_tostring(L, index));
    return (int)number;
}

bool sn_lua_flag(lua_State *L, int index, const char *what) {
    if (!lua_isnoneornil(L, index) && !lua_isboolean(L, index))
        sn_lua_raise_type(L, index, what, "true or false");
    return lua_toboolean(L, index);
}

const char *sn_lua_text(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING)
        sn_lua_raise_type(L, index, what, "a string");
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length)
        sn_lua_raise(L, "%s has a NUL byte in it", what);
    return text;
}

const char *sn_lua_text_or_null(lua_State *L, int index, const char *what) {
    return lua_isnoneornil(L, index) ? NULL : sn_lua_text(L, index, what);
}

int sn_lua_choice(lua_State *L, int index, const char *what, const char *const *names, int fallback) {
    if (fallback >= 0 && lua_isnoneornil(L, index))
        return fallback;
    const char *name = sn_lua_text(L, index, what);
    const int choice = find_name(names, name);
    if (choice < 0)
        sn_lua_raise_name(L, what, name, names);
    return choice;
}

int sn_lua_length(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index))
        sn_lua_raise_type(L, index, what, "a list");
    const size_t length = (size_t)lua_rawlen(L, index);
    if (length > INT_MAX / 16)
        sn_lua_raise(L, "%s is too long", what);
    lua_pushnil(L);
    if (length == 0 && lua_next(L, index))
        sn_lua_raise(L, "%s must be a list, with the keys 1, 2, 3 and so on", what);
    if (length > 0)
        lua_pop(L, 1);
    return (int)length;
}

void sn_lua_floats(lua_State *L, int index, const char *what, float *values, int count) {
    const int length = sn_lua_length(L, index, what);
    if (length != count)
        sn_lua_raise(L, "%s must have %d numbers (got %d)", what, count, length);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, index, i + 1);
        if (lua_type(L, -1) != LUA_TNUMBER)
            sn_lua_raise_type(L, -2, lua_pushfstring(L, "%s[%d]", what, i + 1), "a number");
        values[i] = (float)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
}

float *sn_lua_float_list(lua_State *L, int index, const char *what, int *count) {
    *count = sn_lua_length(L, index, what);
    float *values = sn_lua_scratch(L, *count, sizeof *values);
    sn_lua_floats(L, index, what, values, *count);
    return values;
}

static void read_floats_if_given(lua_State *L, int index, const char *what, float *values, int count) {
    if (!lua_isnil(L, index))
        sn_lua_floats(L, index, what, values, count);
}

sinew_transform sn_lua_transform(lua_State *L, int index, const char *what) {
    static const char *const names[] = {"translation", "rotation", "scale", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, index, what, names);
    sinew_transform transform = SINEW_TRANSFORM_IDENTITY;
    read_floats_if_given(L, SN_LUA_FIELD(fields, "translation"), transform.translation, 3);
    read_floats_if_given(L, SN_LUA_FIELD(fields, "rotation"), transform.rotation, 4);
    read_floats_if_given(L, SN_LUA_FIELD(fields, "scale"), transform.scale, 3);
    lua_settop(L, fields.first - 1);
    return transform;
}

int sn_lua_index_or_name(lua_State *L, int index, const char *what, int count, const char **name) {
    if (lua_type(L, index) == LUA_TNUMBER)
        return sn_lua_integer(L, index, what, 1, count) - 1;
    if (lua_type(L, index) != LUA_TSTRING)
        sn_lua_raise_type(L, index, what, "a name or a number");
    *name = sn_lua_text(L, index, what);
    return -1;
}

int sn_lua_found(lua_State *L, int result, const sinew_error *error) {
    if (result < 0)
        sn_lua_raise(L, "%s", error->message);
    return result;
}

sn_lua_fields sn_lua_read_fields(lua_State *L, int index, const char *what, const char *const *names) {
    const bool absent = lua_isnoneornil(L, index);
    if (!absent && !lua_istable(L, index))
        sn_lua_raise_type(L, index, what, "a table");
    const sn_lua_fields fields = {names, lua_gettop(L) + 1};
    const int count = count_names(names);
    luaL_checkstack(L, count + LUA_MINSTACK, what);
    lua_settop(L, fields.first - 1 + count);
    if (absent)
        return fields;
    lua_pushnil(L);
    while (lua_next(L, index)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            sn_lua_raise(L, "%s must have named fields, such as \"%s\"", what, names[0]);
        lua_replace(L, fields.first + sn_lua_choice(L, -2, "field", names, -1));
    }
    return fields;
}

int sn_lua_field(sn_lua_fields fields, const char *name) {
    return fields.first + find_name(fields.names, name);
}

void *sn_lua_scratch(lua_State *L, int count, size_t size) {
    if (size > 0 && (size_t)count > SIZE_MAX / size)
        sn_lua_raise(L, "not enough memory");
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return memset(lua_newuserdata(L, (size_t)count * size), 0, (size_t)count * size);
}

void sn_lua_stash(lua_State *L, int table) {
    while (lua_gettop(L) > table) {
        if (lua_isnil(L, -1))
            lua_pop(L, 1);
        else
            lua_rawseti(L, table, (int)lua_rawlen(L, table) + 1);
    }
}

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

void sn_lua_push_floats(lua_State *L, const float *values, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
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
