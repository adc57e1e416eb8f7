#include "choices.h"

#include <sinew/root_motion.h>

#include <math.h>

static sinew_animator *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_animator_class)->pointer;
}

sinew_play_options sn_lua_fade(lua_State *L, sn_lua_fields fields) {
    return (sinew_play_options){
        .size = sizeof(sinew_play_options),
        .fade = sn_lua_number_or(L, SN_LUA_FIELD(fields, "fade"), 0),
        .inertial = sn_lua_flag(L, SN_LUA_FIELD(fields, "inertial")),
        .easing = (sinew_easing)sn_lua_enum(L, SN_LUA_FIELD(fields, "easing"), SINEW_ENUM_EASING, SINEW_EASING_LINEAR)};
}

static const char *clip_set_name(const void *animator, int index) {
    const sinew_clip_set_desc *set = sinew_graph_clip_set(sinew_animator_graph(animator), index);
    return set ? set->name : NULL;
}

int sn_lua_clip_sets(lua_State *L) {
    return sn_lua_push_names(L, sn_lua_self(L, &sn_lua_animator_class), clip_set_name);
}

int sn_lua_clip_set(lua_State *L) {
    const sinew_animator *animator = self(L);
    sn_lua_push_text(L, clip_set_name(animator, sinew_animator_clip_set(animator)));
    return 1;
}

int sn_lua_set_clip_set(lua_State *L) {
    static const char *const names[] = {"fade", "inertial", "easing", NULL};
    self(L);
    lua_settop(L, 3);
    const char *name = sn_lua_text_or_null(L, 2, "the clip set");
    const sinew_play_options options = sn_lua_fade(L, sn_lua_read_fields(L, 3, "the options", names));
    sinew_animator *animator = self(L);
    sinew_error missing;
    const int set = name ? sn_lua_found(L, sinew_animator_find_clip_set(animator, name, &missing), &missing) : -1;
    SN_LUA_TRY(L, sinew_animator_set_clip_set(animator, set, &options, &error));
    return 0;
}

int sn_lua_seed(lua_State *L) {
#if LUA_VERSION_NUM >= 503
    lua_pushinteger(L, (lua_Integer)sinew_animator_seed(self(L)));
#else
    lua_pushnumber(L, sinew_animator_seed(self(L)));
#endif
    return 1;
}

int sn_lua_set_seed(lua_State *L) {
    const double seed = sn_lua_number(L, 2, "seed");
    if (!(seed >= 0 && seed <= UINT32_MAX) || seed != floor(seed))
        sn_lua_raise(L, "seed must be a whole number from 0 to 4294967295");
    sinew_animator_set_seed(self(L), (uint32_t)seed);
    return 0;
}

static int warp_argument(lua_State *L) {
    sinew_error error;
    const sinew_animator *animator = self(L);
    return sn_lua_found(L, sinew_animator_find_warp(animator, sn_lua_text(L, 2, "the warp"), &error), &error);
}

/* {position, yaw}; NULL for nil. */
static const sinew_place *read_place(lua_State *L, int index, const char *what, sinew_place *place) {
    static const char *const names[] = {"position", "yaw", NULL};
    if (lua_isnil(L, index))
        return NULL;
    const sn_lua_fields fields = sn_lua_read_fields(L, index, what, names);
    sn_lua_floats(L, SN_LUA_FIELD(fields, "position"), place->position, 3);
    place->yaw = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "yaw"), 0);
    return place;
}

int sn_lua_set_warp(lua_State *L) {
    self(L);
    lua_settop(L, 4);
    sinew_place places[2];
    const sinew_place *target = read_place(L, 3, "the target", &places[0]);
    const sinew_place *character = read_place(L, 4, "the character's place", &places[1]);
    const int warp = warp_argument(L);
    SN_LUA_TRY(L, sinew_animator_set_warp(self(L), warp, target, character, &error));
    return 0;
}

int sn_lua_warp(lua_State *L) {
    const int warp = warp_argument(L);
    sinew_place target;
    if (!sinew_animator_warp(self(L), warp, &target)) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 2);
    sn_lua_push_floats(L, target.position, 3);
    lua_setfield(L, -2, "position");
    sn_lua_put_number(L, "yaw", target.yaw);
    return 1;
}

static sn_lua_member layer_of(lua_State *L) {
    return sn_lua_check_member(L, 1, &sn_lua_layer_class, sinew_animator_find_layer);
}

int sn_lua_is_in(lua_State *L) {
    const sn_lua_member layer = layer_of(L);
    sinew_error error;
    const int tag =
        sn_lua_found(L, sinew_animator_find_tag(layer.animator, sn_lua_text(L, 2, "the tag"), &error), &error);
    lua_pushboolean(L, sinew_layer_is_in(layer.animator, layer.index, tag));
    return 1;
}

int sn_lua_open_events(lua_State *L) {
    enum {
        MOST = 2 * SINEW_MAX_SPANS /* a state's and a one-shot's */
    };
    lua_newtable(L);
    for (int i = 0; i < MOST; i++) {
        const sn_lua_member layer = layer_of(L);
        const sinew_event_desc *events[MOST];
        if (i >= sinew_layer_open_events(layer.animator, layer.index, events, MOST))
            break;
        sn_lua_push_text(L, events[i]->name);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}
