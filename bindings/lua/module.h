/* The Lua module, for a program that links it in. See docs/lua.md. */
#ifndef SINEW_LUA_MODULE_H
#define SINEW_LUA_MODULE_H

#include <sinew/animator.h>

#include <lua.h>

#ifdef _WIN32
__declspec(dllexport) int luaopen_sinew(lua_State *L);
#else
SINEW_API int luaopen_sinew(lua_State *L);
#endif

/*
 * Pushes an animator that stays the host's and outlives the state. In a state without luaopen_sinew(), nothing that can
 * be reached from it reads a file or builds another native object. `paths` are those that it was created with.
 */
void sn_lua_lend_animator(lua_State *L, sinew_animator *animator, const sinew_mask_options *paths);

#endif
