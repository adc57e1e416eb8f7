/* An animator's methods for springs. */
#include "springs.h"

#include <sinew/springs_io.h>

#include <string.h>

static sinew_animator *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_animator_class)->pointer;
}

static sinew_status set_from_form(sinew_animator *animator, sinew_form *form, const sinew_json *json,
                                  sinew_error *error) {
    sinew_graph *holder = sinew_form_springs(form, json, sinew_model_rig(sinew_animator_model(animator)));
    *error = form->first;
    const sinew_status status =
        holder ? sinew_animator_set_springs(animator, sinew_graph_springs(holder), error) : form->first.status;
    sinew_graph_release(holder);
    return status;
}

int sn_lua_set_springs(lua_State *L) {
    self(L);
    lua_settop(L, 2);
    const char *text = lua_toboolean(L, 2) ? "true" : "false";
    size_t length = strlen(text);
    if (!lua_isboolean(L, 2) && !lua_isnil(L, 2))
        text = sn_lua_json(L, 2, "the springs", &length);
    return sn_lua_edit_from_text(L, text, length, "the springs", set_from_form);
}

static int chains_at(lua_State *L, int index, const sinew_animator *animator) {
    const char *name = sn_lua_text_or_null(L, index, "the chain");
    sinew_error error;
    return name ? sn_lua_found(L, sinew_animator_find_springs(animator, name, &error), &error) : SINEW_ALL_SPRINGS;
}

int sn_lua_set_spring_weight(lua_State *L) {
    sinew_animator *animator = self(L);
    const float weight = (float)sn_lua_number(L, 2, "the weight");
    SN_LUA_TRY(L, sinew_springs_set_weight(animator, chains_at(L, 3, animator), weight, &error));
    return 0;
}

int sn_lua_spring_weight(lua_State *L) {
    const sinew_animator *animator = self(L);
    lua_pushnumber(L, sinew_springs_weight(animator, chains_at(L, 2, animator)));
    return 1;
}

int sn_lua_set_wind(lua_State *L) {
    sinew_animator *animator = self(L);
    float wind[3];
    sn_lua_floats(L, 2, "the wind", wind, 3);
    SN_LUA_TRY(L, sinew_springs_set_wind(animator, wind, &error));
    return 0;
}
