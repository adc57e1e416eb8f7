/* Reasons and recordings. */
#ifndef SINEW_LUA_DEBUGGING_H
#define SINEW_LUA_DEBUGGING_H

#include "binding.h"

#include <sinew/debug.h>

extern const sn_lua_class sn_lua_recording_class;

/* Methods of an animator, and then one of a layer. */
int sn_lua_inspect(lua_State *L);
int sn_lua_record(lua_State *L);
int sn_lua_why(lua_State *L);

#endif
