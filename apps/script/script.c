/* Joins a sandbox, an animator and the Lua files of defold/, which have the conventions themselves. */
#include "script/script.h"

#include "lua/module.h"
#include "script/sandbox.h"
#include "script/skeletal_clip.h"
#include "take/take.h"

#include <lauxlib.h>

#include <stdlib.h>

#define ENTRIES "sinew.script" /* the registry's key of what main.lua returns */

/* The files of defold/. */
static const struct source {
    const char *name;
    const unsigned char *text;
    size_t size;
} sources[] = {
#include "defold.inc"
};

struct script {
    sandbox *box;
    sinew_reporter output;
    double dt;
};

typedef struct entry_call {
    const char *name;
    double first, second;
} entry_call;

typedef struct character {
    sinew_animator *animator;
    const sinew_mask_options *paths;
} character;

static int call_upvalue(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static int make_native(lua_State *L) {
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

static int add_skeletal_clip(lua_State *L) {
    sinew_animator *animator = lua_touserdata(L, lua_upvalueindex(1));
    sinew_error error;
    if (skeletal_clip_add(animator, luaL_checkstring(L, 1), luaL_checkstring(L, 2), &error) != SINEW_OK)
        return luaL_error(L, "%s", error.message);
    return 0;
}

static void push_chunks(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        sandbox_load_support(L, sources[i].text, sources[i].size);
        lua_setfield(L, -2, sources[i].name);
    }
}

static void push_host(lua_State *L, const character *driven) {
    lua_newtable(L);
    sn_lua_lend_animator(L, driven->animator, driven->paths);
    lua_setfield(L, -2, "animator");
    lua_pushcfunction(L, make_native);
    lua_setfield(L, -2, "native");
    lua_pushlightuserdata(L, driven->animator);
    lua_pushcclosure(L, add_skeletal_clip, 1);
    lua_setfield(L, -2, "add_skeletal_clip");
}

static int run_top_level(lua_State *L) {
    const character *driven = lua_touserdata(L, 1);
    push_chunks(L);
    lua_getfield(L, -1, "main");
    lua_insert(L, -2);
    push_host(L, driven);
    lua_call(L, 2, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, ENTRIES);
    sandbox_load_script(L);
    lua_call(L, 0, 0);
    return 0;
}

static int run_entry(lua_State *L) {
    const entry_call *call = lua_touserdata(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, ENTRIES);
    lua_getfield(L, -1, call->name);
    lua_pushnumber(L, call->first);
    lua_pushnumber(L, call->second);
    lua_call(L, 2, 0);
    return 0;
}

static sinew_status enter(script *self, entry_call call, sinew_error *error) {
    const sinew_status status = self ? sandbox_run(self->box, run_entry, &call, error) : SINEW_OK;
    if (status != SINEW_OK)
        self->output.report = NULL; /* closing would only repeat the error */
    return status;
}

sinew_status script_open(const char *path, sinew_animator *animator, const sinew_mask_options *paths,
                         const sinew_reporter *output, script **result, sinew_error *error) {
    sandbox *box = NULL;
    sinew_status status = sandbox_create(path, output, &box, error);
    if (status == SINEW_OK)
        status = sandbox_run(box, run_top_level, &(character){animator, paths}, error);
    script *self = status == SINEW_OK ? malloc(sizeof *self) : NULL;
    if (!self) {
        sandbox_destroy(box);
        return status == SINEW_OK ? take_fail_memory(error) : status;
    }
    *self = (script){.box = box, .output = output ? *output : (sinew_reporter){0}};
    *result = self;
    return SINEW_OK;
}

void script_close(script *self) {
    if (!self)
        return;
    const sinew_reporter output = self->output;
    sinew_error error;
    if (enter(self, (entry_call){.name = "close"}, &error) != SINEW_OK && output.report)
        output.report(output.user, &(sinew_problem){.severity = SINEW_SEVERITY_WARNING, .message = error.message});
    sandbox_destroy(self->box);
    free(self);
}

static sinew_status run_briefly(script *self, sinew_animator *animator, sinew_error *error) {
    sinew_status status = script_before_update(self, 0, error);
    if (status == SINEW_OK)
        status = sinew_animator_update(animator, 0, error);
    if (status == SINEW_OK)
        status = script_after_update(self, error);
    return status == SINEW_OK ? enter(self, (entry_call){.name = "close"}, error) : status;
}

sinew_status script_check(const char *path, const sinew_animator *animator, const sinew_mask_options *paths,
                          sinew_error *error) {
    sinew_animator *copy = NULL;
    script *self = NULL;
    sinew_status status = sinew_animator_clone(animator, &copy, error);
    if (status == SINEW_OK)
        status = script_open(path, copy, paths, NULL, &self, error);
    if (status == SINEW_OK)
        status = run_briefly(self, copy, error);
    script_close(self);
    sinew_animator_destroy(copy);
    return status;
}

sinew_status script_click(script *self, double x, double y, sinew_error *error) {
    return enter(self, (entry_call){"click", x, y}, error);
}

sinew_status script_before_update(script *self, double dt, sinew_error *error) {
    if (self)
        self->dt = dt;
    return enter(self, (entry_call){"before_update", dt, 0}, error);
}

sinew_status script_after_update(script *self, sinew_error *error) {
    return enter(self, (entry_call){"after_update", self ? self->dt : 0, 0}, error);
}
