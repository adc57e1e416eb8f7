/* Reading arguments, with errors that name them. */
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
    const sinew_shown_name given = sinew_show_name(name, names[nearest]);
    const sinew_shown_name meant = sinew_show_name(names[nearest], name);
    sn_lua_raise(L, "no %s named \"%s\"; did you mean \"%s\"?", what, given.text, meant.text);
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

int sn_lua_enum(lua_State *L, int index, const char *what, sinew_enum type, int fallback) {
    if (fallback >= 0 && lua_isnoneornil(L, index))
        return fallback;
    const char *name = sn_lua_text(L, index, what);
    const int value = sinew_enum_find(type, what, name, NULL);
    if (value >= 0)
        return value;
    const char *const *names = sinew_enum_names(type);
    sn_lua_push_enum(L, type, sinew_nearest_name(name, names, count_names(names)));
    sn_lua_raise_name(L, what, name, (const char *const[]){lua_tostring(L, -1), NULL});
}

unsigned sn_lua_flags(lua_State *L, int index, const char *what, const char *const *names, unsigned fallback) {
    if (lua_isnoneornil(L, index))
        return fallback;
    const sn_lua_fields fields = sn_lua_read_fields(L, index, what, names);
    unsigned flags = 0;
    for (unsigned i = 0; names[i]; i++)
        flags |= sn_lua_flag(L, SN_LUA_FIELD(fields, names[i])) ? 1U << i : 0;
    lua_settop(L, fields.first - 1);
    return flags;
}

unsigned sn_lua_root_parts(lua_State *L, int index, const char *what) {
    return sn_lua_flags(L, index, what, sinew_enum_names(SINEW_ENUM_ROOT_PART),
                        SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW);
}

sinew_simd sn_lua_simd(lua_State *L, int index, const char *what) {
    const char *paths[16] = {NULL};
    for (int i = 0; i < 15 && sinew_simd_name((sinew_simd)i); i++)
        paths[i] = sinew_simd_name((sinew_simd)i);
    return (sinew_simd)sn_lua_choice(L, index, what, paths, SINEW_SIMD_BEST);
}

sinew_layout sn_lua_layout(lua_State *L, int index) {
    return (sinew_layout)sn_lua_enum(L, index, "layout", SINEW_ENUM_LAYOUT, SINEW_LAYOUT_COLUMNS_4X4);
}

int sn_lua_matrix_floats(sinew_layout layout) {
    return layout == SINEW_LAYOUT_ROWS_3X4 || layout == SINEW_LAYOUT_COLUMNS_3X4 ? 12 : 16;
}

int sn_lua_count_keys(lua_State *L, int table) {
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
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

void *sn_lua_list(lua_State *L, int index, const char *what, size_t size, sn_lua_element_reader *read,
                  const void *context, int *count) {
    *count = lua_isnil(L, index) ? 0 : sn_lua_length(L, index, what);
    char *items = sn_lua_scratch(L, *count, size);
    lua_newtable(L);
    const int kept = lua_gettop(L);
    for (int i = 0; i < *count; i++) {
        lua_rawgeti(L, index, i + 1);
        read(L, context, items + (size_t)i * size);
        sn_lua_stash(L, kept);
    }
    return items;
}

static bool read_floats_if_given(lua_State *L, int index, const char *what, float *values, int count) {
    if (lua_isnil(L, index))
        return false;
    sn_lua_floats(L, index, what, values, count);
    return true;
}

unsigned sn_lua_read_transform(lua_State *L, int index, const char *what, sinew_transform *transform) {
    static const char *const names[] = {"translation", "rotation", "scale", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, index, what, names);
    unsigned parts = 0;
    if (read_floats_if_given(L, SN_LUA_FIELD(fields, "translation"), transform->translation, 3))
        parts |= SINEW_POSE_TRANSLATION;
    if (read_floats_if_given(L, SN_LUA_FIELD(fields, "rotation"), transform->rotation, 4))
        parts |= SINEW_POSE_ROTATION;
    if (read_floats_if_given(L, SN_LUA_FIELD(fields, "scale"), transform->scale, 3))
        parts |= SINEW_POSE_SCALE;
    lua_settop(L, fields.first - 1);
    return parts;
}

sinew_transform sn_lua_transform(lua_State *L, int index, const char *what) {
    sinew_transform transform = SINEW_TRANSFORM_IDENTITY;
    sn_lua_read_transform(L, index, what, &transform);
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
