#ifndef SINEW_LUA_FEET_H
#define SINEW_LUA_FEET_H

#include "binding.h"

int sn_lua_add_feet(lua_State *L);
int sn_lua_feet_count(lua_State *L);
int sn_lua_set_feet_weight(lua_State *L);
int sn_lua_feet_weight(lua_State *L);
int sn_lua_feet_rays(lua_State *L);
int sn_lua_set_ground(lua_State *L);
int sn_lua_find_ground(lua_State *L);
int sn_lua_footprint(lua_State *L);

#endif
