/* Crowds on a budget. */
#ifndef SINEW_LUA_THROTTLE_H
#define SINEW_LUA_THROTTLE_H

#include "binding.h"

extern const sn_lua_class sn_lua_throttle_class;

int sn_lua_create_throttle(lua_State *L);

#endif
