/* Clip sets, seeds and warps, and the tags and spans that a layer is in. */
#ifndef SINEW_LUA_CHOICES_H
#define SINEW_LUA_CHOICES_H

#include "binding.h"

/* The fields "fade", "inertial" and "easing". */
sinew_play_options sn_lua_fade(lua_State *L, sn_lua_fields fields);

/* An animator's. */
int sn_lua_clip_sets(lua_State *L);
int sn_lua_clip_set(lua_State *L);
int sn_lua_set_clip_set(lua_State *L);
int sn_lua_seed(lua_State *L);
int sn_lua_set_seed(lua_State *L);
int sn_lua_warp(lua_State *L);
int sn_lua_set_warp(lua_State *L);

/* A layer's. */
int sn_lua_is_in(lua_State *L);
int sn_lua_open_events(lua_State *L);

#endif
