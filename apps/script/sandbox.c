#include "script/sandbox.h"

#include "script/watchdog.h"
#include "take/take.h"

#include <lauxlib.h>
#include <lualib.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SUPPORT_NAME "(sinew)"

enum {
    HOOK_PERIOD = 1000 /* instructions */
};

static const unsigned char guards_source[] = {
#include "guards.lua.inc"
};

struct sandbox {
    lua_State *state;
    lua_State *thread; /* runs everything, since a thread that fails keeps its stack to find the line in */
    size_t bytes;
    long instructions;
    clock_t started;
    bool overdue;
    /*
     * For one endless call into Lua's library, where no hook runs. One that has not allocated for so long is in a plain
     * loop, so the state is whole enough to close.
     */
    watchdog stall;
    sinew_reporter output;
    sinew_error failure;
    char short_name[LUA_IDSIZE]; /* the path as Lua's messages cut it */
    char path[];
};

static sandbox *sandbox_of(lua_State *L) {
    void *self = NULL;
    lua_getallocf(L, &self);
    return self;
}

static void check_time(sandbox *self) {
    self->stall.idle_seconds = 0;
    self->overdue = (double)(clock() - self->started) > SANDBOX_SECONDS * (double)CLOCKS_PER_SEC;
}

static void *allocate(void *user, void *block, size_t old_size, size_t size) {
    sandbox *self = user;
    if (self->stall.idle_seconds > 0)
        check_time(self);
    const size_t most = self->overdue ? 0 : (size_t)SANDBOX_MEBIBYTES << 20;
    const size_t others = self->bytes - (block ? old_size : 0);
    void *moved = NULL;
    if (size == 0)
        free(block);
    else if (others > most || size > most - others || !(moved = realloc(block, size)))
        return NULL;
    self->bytes = others + size;
    return moved;
}

/* The innermost line of the script that is running, or 0. */
static int current_line(lua_State *L) {
    lua_Debug frame;
    /* Each level costs a walk from the top, and the script's own frames are near it. */
    for (int level = 0; level < 200 && lua_getstack(L, level, &frame); level++)
        if (lua_getinfo(L, "Sl", &frame) && frame.source[0] == '@')
            return frame.currentline;
    return 0;
}

/* Keeps the first failure only. */
static void fail(sandbox *self, sinew_status status, int line, const char *cause) {
    if (self->failure.status != SINEW_OK)
        return;
    if (line > 0)
        take_set_error(&self->failure, status, "%s:%d: %s", self->path, line, cause);
    else
        take_set_error(&self->failure, status, "%s: %s", self->path, cause);
}

static void fail_with_work(sandbox *self, lua_State *L) {
    char text[128];
    snprintf(text, sizeof text, "stopped after %d %s in one frame: is this an endless loop?",
             self->overdue ? SANDBOX_SECONDS : SANDBOX_MILLION_INSTRUCTIONS,
             self->overdue ? "seconds" : "million instructions");
    fail(self, SINEW_ERROR_LIMIT, current_line(L), text);
}

/* The line in a leading "name:line: ", which is then skipped; otherwise 0. */
static int take_place(const char **message, const char *name) {
    const size_t length = strlen(name);
    if (strncmp(*message, name, length) != 0 || (*message)[length] != ':')
        return 0;
    char *end = NULL;
    const long line = strtol(*message + length + 1, &end, 10);
    if (line <= 0 || line > INT32_MAX || strncmp(end, ": ", 2) != 0)
        return 0;
    *message = end + 2;
    return (int)line;
}

static void fail_with_lua_error(sandbox *self, int outcome) {
    lua_State *L = self->thread;
    char text[128];
    if (outcome == LUA_ERRMEM) {
        snprintf(text, sizeof text, "out of memory: a script may use %d MiB", SANDBOX_MEBIBYTES);
        fail(self, SINEW_ERROR_LIMIT, current_line(L), text);
        return;
    }
    snprintf(text, sizeof text, "an error was raised with a %s value", luaL_typename(L, -1));
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : text;
    int line = current_line(L);
    for (int named; (named = take_place(&message, self->short_name)) > 0;)
        line = named;
    take_place(&message, SUPPORT_NAME);
    fail(self, SINEW_ERROR_DATA, line, message);
}

static void count_work(lua_State *L, lua_Debug *frame) {
    (void)frame;
    sandbox *self = sandbox_of(L);
    self->instructions += HOOK_PERIOD;
    check_time(self);
    if (!self->overdue && self->instructions <= SANDBOX_MILLION_INSTRUCTIONS * 1000000L)
        return;
    fail_with_work(self, L);
    /* From now on every instruction fails, so pcall cannot keep the loop going. */
    lua_sethook(L, count_work, LUA_MASKCOUNT, 1);
    luaL_error(L, "stopped");
}

static int print(lua_State *L) {
    const sandbox *self = sandbox_of(L);
    const int count = lua_gettop(L);
    lua_pushliteral(L, "");
    for (int i = 1; i <= count; i++) {
        lua_pushstring(L, i > 1 ? " " : "");
        luaL_tolstring(L, i, NULL);
        lua_concat(L, 3);
    }
    sinew_error escaped;
    take_set_error(&escaped, SINEW_ERROR_DATA, "%s", lua_tostring(L, -1));
    if (self->output.report)
        self->output.report(self->output.user,
                            &(sinew_problem){SINEW_SEVERITY_WARNING, escaped.message, self->path, current_line(L), 0});
    return 0;
}

static int open_libraries(lua_State *L) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
                                         {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}, {LUA_MATHLIBNAME, luaopen_math}};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        luaL_requiref(L, libraries[i].name, libraries[i].func, 1);
    lua_register(L, "print", print);
    sandbox_load_support(L, guards_source, sizeof guards_source);
    lua_call(L, 0, 0);
    return 0;
}

static int create_thread(lua_State *L) {
    sandbox_of(L)->thread = lua_newthread(L);
    return 1;
}

sinew_status sandbox_create(const char *path, const sinew_reporter *output, sandbox **result, sinew_error *error) {
    const size_t size = strlen(path) + 1;
    sandbox *self = calloc(1, sizeof *self + size);
    if (!self)
        return take_fail_memory(error);
    memcpy(self->path, path, size);
    self->stall.patience = SANDBOX_SECONDS;
    if (output)
        self->output = *output;
    self->state = lua_newstate(allocate, self);
    if (self->state)
        lua_pushcfunction(self->state, create_thread);
    const bool created = self->state && lua_pcall(self->state, 0, 1, 0) == LUA_OK;
    const sinew_status status = created ? sandbox_run(self, open_libraries, NULL, error) : take_fail_memory(error);
    if (status == SINEW_OK)
        *result = self;
    else
        sandbox_destroy(self);
    return status;
}

void sandbox_destroy(sandbox *self) {
    if (self && self->state)
        lua_close(self->state);
    free(self);
}

static void resume(void *context) {
    sandbox *self = context;
    int results = 0;
    const int outcome = lua_resume(self->thread, NULL, 1, &results);
    if (outcome != LUA_OK && !self->overdue)
        fail_with_lua_error(self, outcome);
}

sinew_status sandbox_run(sandbox *self, lua_CFunction function, void *context, sinew_error *error) {
    if (self->failure.status == SINEW_OK) {
        lua_State *L = self->thread;
        self->instructions = 0;
        self->started = clock();
        lua_sethook(L, count_work, LUA_MASKCOUNT, HOOK_PERIOD);
        lua_settop(L, 0);
        lua_pushcfunction(L, function);
        lua_pushlightuserdata(L, context);
        if (!watchdog_run(&self->stall, resume, self))
            self->overdue = true;
        if (self->overdue)
            fail_with_work(self, L);
    }
    if (error && self->failure.status != SINEW_OK)
        *error = self->failure;
    return self->failure.status;
}

static void learn_short_name(lua_State *L, sandbox *self) {
    if (luaL_loadbuffer(L, "", 0, lua_pushfstring(L, "@%s", self->path)) != LUA_OK)
        lua_error(L);
    lua_Debug chunk;
    lua_getinfo(L, ">S", &chunk);
    memcpy(self->short_name, chunk.short_src, sizeof self->short_name);
    lua_pop(L, 1);
}

void sandbox_load_script(lua_State *L) {
    sandbox *self = sandbox_of(L);
    learn_short_name(L, self);
    const int outcome = luaL_loadfilex(L, self->path, "t");
    if (outcome == LUA_OK)
        return;
    const char *message = lua_tostring(L, -1);
    const char *last_part = strrchr(message, ':');
    if (outcome == LUA_ERRFILE && last_part)
        fail(self, SINEW_ERROR_FILE, 0, lua_pushfstring(L, "cannot read the script%s", last_part));
    else if (strstr(message, ":1: unexpected symbol near '<\\255>'") ||
             strstr(message, ":1: unexpected symbol near '<\\254>'"))
        fail(self, SINEW_ERROR_DATA, 1, "the script is in UTF-16; save it as UTF-8");
    lua_error(L);
}

void sandbox_load_support(lua_State *L, const unsigned char *text, size_t size) {
    if (luaL_loadbufferx(L, (const char *)text, size, "=" SUPPORT_NAME, "t") != LUA_OK)
        lua_error(L);
}
