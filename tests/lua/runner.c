/*
 * A small interpreter with the module linked in, so that the sanitizers see all of it. It runs its arguments as
 * `lua FILE ARGUMENT...` would. Under Lua 5.4 it adds the table `host`, with what a test cannot do from Lua.
 */
#include "lua/binding.h"
#include "lua/module.h"
#include "script/script.h"

#include <lualib.h>

#include <stdio.h>
#include <stdlib.h>

#if LUA_VERSION_NUM >= 504

typedef struct hosted_script {
    script *running;
    sinew_animator *animator;
    char printed[4096];
    size_t length;
} hosted_script;

static void hear(void *user, const sinew_problem *problem) {
    hosted_script *self = user;
    const size_t room = sizeof self->printed - self->length;
    const size_t length = (size_t)snprintf(self->printed + self->length, room, "%s\n", problem->message);
    self->length += length < room ? length : 0;
}

/* host.open(path, animator) */
static int open_script(lua_State *L) {
    hosted_script *self = sn_lua_scratch(L, 1, sizeof *self);
    self->animator = sn_lua_check(L, 2, &sn_lua_animator_class, "the animator")->pointer;
    const char *path = luaL_checkstring(L, 1);
    SN_LUA_TRY(L, script_open(path, self->animator, &(sinew_mask_options){0}, &(sinew_reporter){hear, self},
                              &self->running, &error));
    return 1;
}

/* host.check(path, animator) */
static int check_script(lua_State *L) {
    const sinew_animator *animator = sn_lua_check(L, 2, &sn_lua_animator_class, "the animator")->pointer;
    SN_LUA_TRY(L, script_check(luaL_checkstring(L, 1), animator, &(sinew_mask_options){0}, &error));
    return 0;
}

static int take_printed(lua_State *L, hosted_script *self) {
    lua_pushlstring(L, self->printed, self->length);
    self->length = 0;
    return 1;
}

/* host.frame(script, dt) and host.close(script) return what has been printed. */
static int run_frame(lua_State *L) {
    hosted_script *self = lua_touserdata(L, 1);
    const double dt = luaL_checknumber(L, 2);
    SN_LUA_TRY(L, script_before_update(self->running, dt, &error));
    SN_LUA_TRY(L, sinew_animator_update(self->animator, dt, &error));
    SN_LUA_TRY(L, script_after_update(self->running, &error));
    return take_printed(L, self);
}

static int close_script(lua_State *L) {
    hosted_script *self = lua_touserdata(L, 1);
    script_close(self->running);
    self->running = NULL;
    return take_printed(L, self);
}

/* host.click(script, x, y) */
static int click(lua_State *L) {
    hosted_script *self = lua_touserdata(L, 1);
    SN_LUA_TRY(L, script_click(self->running, luaL_checknumber(L, 2), luaL_checknumber(L, 3), &error));
    return 0;
}

static void *allocate_until(void *user, void *block, size_t old_size, size_t size) {
    lua_Integer *left = user;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return (block && size <= old_size) || (*left)-- > 0 ? realloc(block, size) : NULL;
}

/* host.starve(count, function): whether it finishes when Lua's memory runs out after `count` allocations. */
static int starve(lua_State *L) {
    lua_Integer left = luaL_checkinteger(L, 1);
    void *user = NULL;
    const lua_Alloc usual = lua_getallocf(L, &user);
    lua_setallocf(L, allocate_until, &left);
    const int outcome = lua_pcall(L, 0, 0, 0);
    lua_setallocf(L, usual, user);
    if (outcome != LUA_OK && outcome != LUA_ERRMEM)
        return lua_error(L);
    lua_pushboolean(L, outcome == LUA_OK);
    return 1;
}

static void add_host(lua_State *L) {
    static const luaL_Reg functions[] = {{"open", open_script}, {"frame", run_frame}, {"close", close_script},
                                         {"click", click},      {"starve", starve},   {"check", check_script},
                                         {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_setglobal(L, "host");
}

#endif

int main(int count, char **words) {
    lua_State *L = count >= 2 ? luaL_newstate() : NULL;
    if (!L)
        return 2;
    luaL_openlibs(L);
#if LUA_VERSION_NUM >= 504
    add_host(L);
#endif
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    lua_pushcfunction(L, luaopen_sinew);
    lua_setfield(L, -2, "sinew");

    int failed = luaL_loadfile(L, words[1]);
    for (int i = 2; i < count && !failed; i++)
        lua_pushstring(L, words[i]);
    failed = failed || lua_pcall(L, count - 2, 1, 0);
    if (failed)
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    const int status = failed ? 1 : (int)lua_tointeger(L, -1);
    lua_close(L);
    return status;
}
