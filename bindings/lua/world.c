/* A character's place in the world. */
#include "binding.h"

static int put(lua_State *L, sinew_status (*call)(sinew_animator *, const sinew_transform *, sinew_error *)) {
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    const bool given = !lua_isnoneornil(L, 2);
    const sinew_transform place =
        given ? sn_lua_transform(L, 2, "the place") : (sinew_transform)SINEW_TRANSFORM_IDENTITY;
    SN_LUA_TRY(L, call(animator->pointer, given ? &place : NULL, &error));
    return 0;
}

int sn_lua_set_world(lua_State *L) {
    return put(L, sinew_animator_set_world);
}

int sn_lua_teleport(lua_State *L) {
    return put(L, sinew_animator_teleport);
}

int sn_lua_world(lua_State *L) {
    sinew_transform place;
    if (sinew_animator_world(sn_lua_self(L, &sn_lua_animator_class)->pointer, &place))
        sn_lua_push_transform(L, place);
    else
        lua_pushnil(L);
    return 1;
}
