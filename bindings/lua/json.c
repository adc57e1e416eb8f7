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
    int slot; /* where the text's userdata is on the stack */
    char *text;
    size_t length, capacity;
} writer;

static void write_value(writer *out, const char *key, int depth);

/* Room for `size` more bytes and a NUL. */
static char *reserve(writer *out, size_t size) {
    if (size > MAX_BYTES - out->length)
        sn_lua_raise(out->L, "%s is too large: the limit is %d MiB as JSON", out->what, MAX_BYTES >> 20);
    if (out->length + size >= out->capacity) {
        out->capacity = 2 * (out->length + size);
        out->text = memcpy(sn_lua_scratch(out->L, 1, out->capacity), out->text, out->length);
        lua_replace(out->L, out->slot);
    }
    out->length += size;
    return out->text + out->length - size;
}

static void write_text(writer *out, const char *text) {
    const size_t size = strlen(text);
    memcpy(reserve(out, size), text, size + 1);
}

static void write_string(writer *out, const char *text) {
    const size_t size = sinew_json_print_string(text, NULL, 0);
    sinew_json_print_string(text, reserve(out, size), size + 1);
}

/* An empty table could be either a list or an object; these are the keys whose values are lists. */
static bool holds_list(const char *key) {
    static const char *const keys[] = {"layers",   "states",  "transitions", "conditions",
                                       "children", "targets", "markers",     "constraints"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static int count_keys(lua_State *L, int table) {
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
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

static void write_list(writer *out, int table, int count, const char *key, int depth) {
    write_text(out, "[");
    for (int i = 1; i <= count; i++) {
        write_text(out, i > 1 ? "," : "");
        lua_rawgeti(out->L, table, i);
        write_value(out, key, depth + 1);
    }
    write_text(out, "]");
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Keys are sorted, since Lua's order changes from run to run, and a snapshot depends on the order of parameters. */
static void write_object(writer *out, int table, int depth) {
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
    const int count = count_keys(L, members);
    const char **keys = sn_lua_scratch(L, count, sizeof *keys);
    lua_pushnil(L);
    for (int i = 0; lua_next(L, members); lua_pop(L, 1))
        keys[i++] = sn_lua_text(L, -2, "a key");
    qsort((void *)keys, (size_t)count, sizeof *keys, compare_keys);

    write_text(out, "{");
    for (int i = 0; i < count; i++) {
        write_text(out, i > 0 ? "," : "");
        write_string(out, keys[i]);
        write_text(out, ":");
        lua_getfield(L, members, keys[i]);
        write_value(out, keys[i], depth + 1);
    }
    write_text(out, "}");
}

/* Writes and pops the value on top of the stack. `key` is that of the nearest member around it. */
static void write_value(writer *out, const char *key, int depth) {
    lua_State *L = out->L;
    const int value = lua_gettop(L);
    const int type = lua_type(L, value);
    if (depth > MAX_DEPTH)
        sn_lua_raise(L, "%s contains itself, or is nested more than %d deep", out->what, MAX_DEPTH);
    luaL_checkstack(L, LUA_MINSTACK, out->what);

    if (type == LUA_TTABLE) {
        const int count = count_keys(L, value);
        if (count > 0 ? is_list(L, value, count) : holds_list(key))
            write_list(out, value, count, key, depth);
        else
            write_object(out, value, depth);
    } else if (type == LUA_TSTRING) {
        write_string(out, sn_lua_text(L, value, key));
    } else if (type == LUA_TNUMBER) {
        char number[SINEW_JSON_NUMBER_CAPACITY];
        if (!isfinite(lua_tonumber(L, value)))
            sn_lua_raise(L, "\"%s\" in %s is not a finite number", key, out->what);
        write_text(out, sinew_json_print_number(lua_tonumber(L, value), number));
    } else if (type == LUA_TBOOLEAN) {
        write_text(out, lua_toboolean(L, value) ? "true" : "false");
    } else if (type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, value)) {
        write_text(out, "null");
    } else {
        sn_lua_raise_type(L, value, lua_pushfstring(L, "\"%s\" in %s", key, out->what), "plain data");
    }
    lua_settop(L, value - 1);
}

const char *sn_lua_json(lua_State *L, int index, const char *what, size_t *length) {
    if (lua_type(L, index) == LUA_TSTRING)
        return lua_tolstring(L, index, length);
    if (!lua_istable(L, index))
        sn_lua_raise_type(L, index, what, "a table or JSON text");
    writer out = {.L = L, .what = what, .slot = lua_gettop(L) + 1, .capacity = 256};
    out.text = sn_lua_scratch(L, 1, out.capacity);
    lua_pushvalue(L, index);
    write_value(&out, "", 0);
    *length = out.length;
    return out.text;
}
