/* A Lua state with limits on memory and work, whose errors name a line of one script. */
#ifndef SINEW_APPS_SCRIPT_SANDBOX_H
#define SINEW_APPS_SCRIPT_SANDBOX_H

#include <sinew/base.h>

#include <lua.h>

/* docs/from-defold.md states these. */
enum {
    SANDBOX_MEBIBYTES = 64,
    SANDBOX_MILLION_INSTRUCTIONS = 20, /* in one sandbox_run() */
    SANDBOX_SECONDS = 10               /* likewise, of processor time: for slow library calls */
};

typedef struct sandbox sandbox;

/* It has Lua's own libraries, less all that reach outside. `output`, which may be NULL, hears `print`. */
sinew_status sandbox_create(const char *path, const sinew_reporter *output, sandbox **result, sinew_error *error);
void sandbox_destroy(sandbox *self);

/* Calls `function` with `context` as a light userdata. After a failure it runs nothing, and repeats the error. */
sinew_status sandbox_run(sandbox *self, lua_CFunction function, void *context, sinew_error *error);

/* For the functions that it runs. These raise Lua errors. */

/* Pushes the script, compiled. */
void sandbox_load_script(lua_State *L);
/* Pushes Lua code of our own, compiled. Its errors get the line of the script that called it. */
void sandbox_load_support(lua_State *L, const unsigned char *text, size_t size);

#endif
