/* Tables as JSON text, so that graphs and masks written in Lua go through the same reader and checks as files. */
#include "binding.h"

#include <sinew/json.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 200,
    MAX_BYTES = 16 << 20
};

typedef struct writer {
    lua_State *L;
    const char *what;
    sinew_json_writer json;
} writer;

static void write_value(writer *out, const char *key, const char *around, int depth);

/* An empty table could be either a list or an object; these are the keys whose values are lists. */
static bool holds_list(const char *key) {
    static const char *const keys[] = {"layers",  "states",    "transitions", "conditions", "children",
                                       "targets", "markers",   "constraints", "limits",     "chains",
                                       "joints",  "colliders", "correctives", "drivers"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static bool is_list(lua_State *L, int table, int count) {
    bool whole = true;
    for (int i = 1; i <= count && whole; i++) {
        lua_rawgeti(L, table, i);
        whole = !lua_isnil(L, -1);
        lua_pop(L, 1);
    }
    return whole;
}

static void write_elements(writer *out, int table, int count, const char *around, int depth) {
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(out->L, table, i);
        write_value(out, NULL, around, depth + 1);
    }
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Keys are sorted, since Lua's order changes from run to run, and a snapshot depends on the order of parameters. */
static void write_members(writer *out, int table, int depth) {
    lua_State *L = out->L;
    lua_newtable(L);
    const int members = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table); lua_rawset(L, members)) {
        if (!lua_isstring(L, -2))
            sn_lua_raise_type(L, -3, lua_pushfstring(L, "a key in %s", out->what), "a string");
        lua_pushvalue(L, -2);
        lua_tostring(L, -1);
        lua_insert(L, -2);
    }
    const int count = sn_lua_count_keys(L, members);
    const char **keys = sn_lua_scratch(L, count, sizeof *keys);
    lua_pushnil(L);
    for (int i = 0; lua_next(L, members); lua_pop(L, 1))
        keys[i++] = sn_lua_text(L, -2, "a key");
    qsort((void *)keys, (size_t)count, sizeof *keys, compare_keys);

    for (int i = 0; i < count; i++) {
        lua_getfield(L, members, keys[i]);
        write_value(out, keys[i], keys[i], depth + 1);
    }
}

/* Writes and pops the value on top of the stack. `key` is its own or NULL, and `around` that of the nearest member. */
static void write_value(writer *out, const char *key, const char *around, int depth) {
    lua_State *L = out->L;
    const int value = lua_gettop(L);
    const int type = lua_type(L, value);
    if (depth > MAX_DEPTH)
        sn_lua_raise(L, "%s contains itself, or is nested more than %d deep", out->what, MAX_DEPTH);
    luaL_checkstack(L, LUA_MINSTACK, out->what);

    if (type == LUA_TTABLE) {
        const int count = sn_lua_count_keys(L, value);
        const bool list = count > 0 ? is_list(L, value, count) : holds_list(around);
        sinew_json_write_open(&out->json, key, list ? '[' : '{');
        if (list)
            write_elements(out, value, count, around, depth);
        else
            write_members(out, value, depth);
        sinew_json_write_close(&out->json, list ? ']' : '}');
    } else if (type == LUA_TSTRING) {
        sinew_json_write_string(&out->json, key, sn_lua_text(L, value, around));
    } else if (type == LUA_TNUMBER) {
        if (!isfinite(lua_tonumber(L, value)))
            sn_lua_raise(L, "\"%s\" in %s is not a finite number", around, out->what);
        sinew_json_write_number(&out->json, key, lua_tonumber(L, value));
    } else if (type == LUA_TBOOLEAN) {
        sinew_json_write_boolean(&out->json, key, lua_toboolean(L, value));
    } else if (type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, value)) {
        sinew_json_write_raw(&out->json, key, NULL);
    } else {
        sn_lua_raise_type(L, value, lua_pushfstring(L, "\"%s\" in %s", around, out->what), "plain data");
    }
    if (out->json.status == SINEW_ERROR_MEMORY)
        sn_lua_raise(L, "out of memory");
    if (out->json.status != SINEW_OK)
        sn_lua_raise(L, "%s is too large: the limit is %d MiB as JSON", out->what, MAX_BYTES >> 20);
    lua_settop(L, value - 1);
}

/* Takes the writer and a table, and gives the text. */
static int write_table(lua_State *L) {
    writer *out = lua_touserdata(L, 1);
    write_value(out, NULL, "", 0);
    lua_pushlstring(L, out->json.text, out->json.length);
    return 1;
}

const char *sn_lua_json(lua_State *L, int index, const char *what, size_t *length) {
    if (lua_type(L, index) == LUA_TSTRING)
        return lua_tolstring(L, index, length);
    if (!lua_istable(L, index))
        sn_lua_raise_type(L, index, what, "a table or JSON text");
    /* A protected call, so that the text is freed at once after an error too: a sandbox does not count it. */
    writer out = {.L = L, .what = what, .json = {.limit = MAX_BYTES, .compact = true}};
    luaL_checkstack(L, LUA_MINSTACK, what);
    lua_pushcfunction(L, write_table);
    lua_pushlightuserdata(L, &out);
    lua_pushvalue(L, index);
    const int outcome = lua_pcall(L, 2, 1, 0);
    sinew_json_writer_free(&out.json);
    if (outcome == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING)
        sn_lua_raise(L, "%s", lua_tostring(L, -1)); /* which adds the caller's line */
    if (outcome != 0)
        lua_error(L);
    return lua_tolstring(L, -1, length);
}
