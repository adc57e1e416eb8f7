/* An animator's methods for feet. */
#include "feet.h"

#include <sinew/feet_io.h>

#include <string.h>

static sinew_animator *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_animator_class)->pointer;
}

static sinew_status add_from_form(sinew_animator *animator, sinew_form *form, const sinew_json *json,
                                  sinew_error *error) {
    sinew_feet_desc desc;
    sinew_leg_desc legs[SINEW_MAX_LEGS];
    /* An empty table is written as an array. */
    const bool empty = sinew_json_type_of(json) == SINEW_JSON_ARRAY && !sinew_json_count(json);
    if (empty || sinew_form_feet(form, json, sinew_model_rig(sinew_animator_model(animator)), &desc, legs))
        return sinew_animator_add_feet(animator, empty ? NULL : &desc, error);
    *error = form->first;
    return form->first.status;
}

int sn_lua_add_feet(lua_State *L) {
    self(L);
    lua_settop(L, 2);
    const char *text = "true";
    size_t length = strlen(text);
    if (!lua_isnil(L, 2))
        text = sn_lua_json(L, 2, "the feet", &length);
    return sn_lua_edit_from_text(L, text, length, "the feet", add_from_form);
}

int sn_lua_feet_count(lua_State *L) {
    lua_pushinteger(L, sinew_feet_count(self(L)));
    return 1;
}

int sn_lua_set_feet_weight(lua_State *L) {
    sinew_animator *animator = self(L);
    const float weight = (float)sn_lua_number(L, 2, "the weight");
    SN_LUA_TRY(L, sinew_feet_set_weight(animator, weight, sn_lua_number_or(L, 3, "the time", 0), &error));
    return 0;
}

int sn_lua_feet_weight(lua_State *L) {
    lua_pushnumber(L, sinew_feet_weight(self(L)));
    return 1;
}

static void put_point(lua_State *L, const char *key, const float *point) {
    sn_lua_push_floats(L, point, 3);
    lua_setfield(L, -2, key);
}

int sn_lua_feet_rays(lua_State *L) {
    sinew_ground_ray rays[SINEW_MAX_RAYS];
    const int count = sinew_feet_rays(self(L), rays, SINEW_MAX_RAYS);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_createtable(L, 0, 2);
        put_point(L, "from", rays[i].from);
        put_point(L, "to", rays[i].to);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void read_point_and_normal(lua_State *L, int point, int normal, sinew_ground_hit *hit) {
    sn_lua_floats(L, point, "a hit's point", hit->point, 3);
    hit->normal[1] = 1;
    if (!lua_isnil(L, normal))
        sn_lua_floats(L, normal, "a hit's normal", hit->normal, 3);
}

static void read_hit(lua_State *L, const void *context, void *hit) {
    (void)context;
    static const char *const names[] = {"point", "normal", NULL};
    if (!lua_toboolean(L, -1))
        return;
    const sn_lua_fields fields = sn_lua_read_fields(L, lua_gettop(L), "a hit", names);
    read_point_and_normal(L, sn_lua_field(fields, "point"), sn_lua_field(fields, "normal"), hit);
}

int sn_lua_set_ground(lua_State *L) {
    self(L);
    lua_settop(L, 2);
    int count;
    const sinew_ground_hit *hits = sn_lua_list(L, 2, "the hits", sizeof *hits, read_hit, NULL, &count);
    SN_LUA_TRY(L, sinew_feet_set_ground(self(L), hits, count, &error));
    return 0;
}

/* The function is not called from inside the library, as it may raise an error, or close the animator. */
int sn_lua_find_ground(lua_State *L) {
    sinew_ground_ray rays[SINEW_MAX_RAYS];
    sinew_ground_hit hits[SINEW_MAX_RAYS] = {0};
    const int count = sinew_feet_rays(self(L), rays, SINEW_MAX_RAYS);
    if (!lua_isfunction(L, 2))
        sn_lua_raise_type(L, 2, "the cast", "a function");
    for (int i = 0; i < count; i++) {
        lua_settop(L, 2);
        lua_pushvalue(L, 2);
        sn_lua_push_floats(L, rays[i].from, 3);
        sn_lua_push_floats(L, rays[i].to, 3);
        lua_call(L, 2, 2);
        if (lua_toboolean(L, 3))
            read_point_and_normal(L, 3, 4, &hits[i]);
    }
    SN_LUA_TRY(L, sinew_feet_set_ground(self(L), hits, count, &error));
    return 0;
}

int sn_lua_footprint(lua_State *L) {
    const sinew_animator *animator = self(L);
    const int count = sinew_feet_count(animator);
    sinew_footprint print;
    SN_LUA_TRY(
        L, sinew_feet_footprint(animator, count ? sn_lua_integer(L, 2, "the foot", 1, count) - 1 : 0, &print, &error));
    lua_createtable(L, 0, 5);
    put_point(L, "point", print.point);
    put_point(L, "forward", print.forward);
    put_point(L, "normal", print.normal);
    sn_lua_put_number(L, "lift", print.lift);
    sn_lua_put_number(L, "planted", print.planted);
    return 1;
}
