/* An animator's methods for springs. */
#ifndef SINEW_LUA_SPRINGS_H
#define SINEW_LUA_SPRINGS_H

#include "binding.h"

int sn_lua_set_springs(lua_State *L);
int sn_lua_set_spring_weight(lua_State *L);
int sn_lua_spring_weight(lua_State *L);
int sn_lua_set_wind(lua_State *L);

#endif
