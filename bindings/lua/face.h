/* An animator's methods for its face. */
#ifndef SINEW_LUA_FACE_H
#define SINEW_LUA_FACE_H

#include "binding.h"

int sn_lua_add_face(lua_State *L);
int sn_lua_expressions(lua_State *L);
int sn_lua_set_expression(lua_State *L);
int sn_lua_expression(lua_State *L);
int sn_lua_set_gaze(lua_State *L);

#endif
