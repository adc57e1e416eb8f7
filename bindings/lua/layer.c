/* Layers, as objects that belong to an animator. */
#include "choices.h"
#include "debugging.h"

static sn_lua_member self(lua_State *L) {
    return sn_lua_check_member(L, 1, &sn_lua_layer_class, sinew_animator_find_layer);
}

int sn_lua_add_layer(lua_State *L) {
    static const char *const names[] = {"weight", "mask", "blend", NULL};
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    const char *name = sn_lua_text(L, 2, "the name");
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const float weight = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "weight"), 1);
    const int blend = sn_lua_enum(L, SN_LUA_FIELD(fields, "blend"), SINEW_ENUM_BLEND, SINEW_BLEND_OVERWRITE);
    const sn_lua_object *mask = sn_lua_to_mask(L, sn_lua_field(fields, "mask"), 1);
    lua_pushvalue(L, 2);
    sn_lua_push_member(L, 1, &sn_lua_layer_class);
    SN_LUA_TRY(
        L, sinew_animator_add_layer(animator->pointer, name, weight, mask->pointer, (sinew_blend)blend, NULL, &error));
    return 1;
}

static void push_layer(lua_State *L, const sn_lua_object *animator, int layer) {
    sn_lua_push_text(L, sinew_layer_name(animator->pointer, layer));
    sn_lua_push_member(L, 1, &sn_lua_layer_class);
}

int sn_lua_find_layer(lua_State *L) {
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    const char *name = NULL;
    int layer = sn_lua_index_or_name(L, 2, "layer", sinew_animator_layer_count(animator->pointer), &name);
    sinew_error error;
    if (name)
        layer = sn_lua_found(L, sinew_animator_find_layer(animator->pointer, name, &error), &error);
    push_layer(L, animator, layer);
    return 1;
}

int sn_lua_remove_layer(lua_State *L) {
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    lua_settop(L, 2);
    if (!lua_isuserdata(L, 2))
        sn_lua_find_layer(L);
    const int layer = lua_gettop(L);
    if (sn_lua_check_member(L, layer, &sn_lua_layer_class, sinew_animator_find_layer).animator != animator->pointer)
        sn_lua_raise(L, "the layer belongs to another animator");
    sn_lua_remove_member(L, layer, &sn_lua_layer_class, sinew_animator_find_layer, sinew_animator_remove_layer);
    return 0;
}

int sn_lua_animator_layers(lua_State *L) {
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    lua_newtable(L);
    for (int i = 0; i < sinew_animator_layer_count(animator->pointer); i++) {
        push_layer(L, animator, i);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

/* Properties */

#define GETTER(name, push, query)                    \
    static int get_##name(lua_State *L) {            \
        const sn_lua_member layer = self(L);         \
        push(L, query(layer.animator, layer.index)); \
        return 1;                                    \
    }

#define SETTER(name, value)                                                                \
    static int set_##name(lua_State *L) {                                                  \
        const sn_lua_member layer = self(L);                                               \
        SN_LUA_TRY(L, sinew_layer_set_##name(layer.animator, layer.index, value, &error)); \
        return 0;                                                                          \
    }

static void push_blend(lua_State *L, sinew_blend blend) {
    sn_lua_push_enum(L, SINEW_ENUM_BLEND, (int)blend);
}

static const char *one_shot_name(const sinew_animator *animator, int layer) {
    return sinew_clip_name(sinew_animator_clip(animator, sinew_layer_one_shot(animator, layer)));
}

GETTER(weight, lua_pushnumber, sinew_layer_weight)
GETTER(blend, push_blend, sinew_layer_blend)
GETTER(paused, lua_pushboolean, sinew_layer_paused)
GETTER(rate, lua_pushnumber, sinew_layer_rate)
GETTER(cursor, lua_pushnumber, sinew_layer_cursor)
GETTER(state, sn_lua_push_text, sinew_layer_state)
GETTER(previous_state, sn_lua_push_text, sinew_layer_previous_state)
GETTER(progress, lua_pushnumber, sinew_layer_progress)
GETTER(duration, lua_pushnumber, sinew_layer_duration)
GETTER(time, lua_pushnumber, sinew_layer_time)
GETTER(fade, lua_pushnumber, sinew_layer_fade_progress)
GETTER(one_shot, sn_lua_push_text, one_shot_name)

SETTER(weight, (float)sn_lua_number(L, 2, "weight"))
SETTER(blend, (sinew_blend)sn_lua_enum(L, 2, "blend", SINEW_ENUM_BLEND, -1))
SETTER(paused, sn_lua_flag(L, 2, "paused"))
SETTER(rate, (float)sn_lua_number(L, 2, "rate"))
SETTER(cursor, sn_lua_number(L, 2, "cursor"))

static int get_index(lua_State *L) {
    lua_pushinteger(L, self(L).index + 1);
    return 1;
}

static int set_index(lua_State *L) {
    const sn_lua_member layer = self(L);
    const int position = sn_lua_integer(L, 2, "index", 1, sinew_animator_layer_count(layer.animator)) - 1;
    SN_LUA_TRY(L, sinew_animator_move_layer(layer.animator, layer.index, position, &error));
    return 0;
}

static int get_removed(lua_State *L) {
    lua_pushboolean(L, sn_lua_find_member(L, 1, &sn_lua_layer_class, sinew_animator_find_layer).index < 0);
    return 1;
}

static int get_mask(lua_State *L) {
    sn_lua_object *mask = sn_lua_new(L, &sn_lua_mask_class, sizeof *mask);
    const sn_lua_member layer = self(L);
    mask->pointer = sinew_mask_retain(sinew_layer_mask(layer.animator, layer.index));
    if (!mask->pointer)
        lua_pushnil(L);
    return 1;
}

static int set_mask(lua_State *L) {
    self(L);
    sn_lua_get_link(L, 1, "animator");
    const sn_lua_object *mask = sn_lua_to_mask(L, 2, lua_gettop(L));
    const sn_lua_member layer = self(L);
    SN_LUA_TRY(L, sinew_layer_set_mask(layer.animator, layer.index, mask->pointer, &error));
    return 0;
}

static int get_states(lua_State *L) {
    lua_newtable(L);
    for (int i = 0;; i++) {
        const sn_lua_member layer = self(L);
        const sinew_state_desc *state = sinew_graph_state(sinew_animator_graph(layer.animator), layer.index, i, NULL);
        if (!state)
            return 1;
        sn_lua_push_text(L, state->name);
        lua_rawseti(L, -2, i + 1);
    }
}

static int get_playing(lua_State *L) {
    sn_lua_member layer = self(L);
    const int count = sinew_layer_playing_clips(layer.animator, layer.index, NULL, 0);
    sinew_playing *clips = sn_lua_scratch(L, count, sizeof *clips);
    layer = self(L);
    sinew_layer_playing_clips(layer.animator, layer.index, clips, count);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_createtable(L, 0, 3);
        sn_lua_put_text(L, "clip", sinew_clip_name(sinew_animator_clip(self(L).animator, clips[i].clip)));
        sn_lua_put_number(L, "time", clips[i].time);
        sn_lua_put_number(L, "weight", clips[i].weight);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

/* Blending */

static int blend_to_weight(lua_State *L) {
    static const char *const names[] = {"easing", NULL};
    const sn_lua_member layer = self(L);
    const float weight = (float)sn_lua_number(L, 2, "the weight");
    const double time = sn_lua_number(L, 3, "the time");
    const sn_lua_fields fields = sn_lua_read_fields(L, 4, "the options", names);
    const int easing = sn_lua_enum(L, SN_LUA_FIELD(fields, "easing"), SINEW_ENUM_EASING, SINEW_EASING_LINEAR);
    SN_LUA_TRY(L, sinew_layer_ease_to_weight(layer.animator, layer.index, weight, time, (sinew_easing)easing, &error));
    return 0;
}

static int set_reference(lua_State *L) {
    const sn_lua_member layer = self(L);
    const char *clip = sn_lua_text_or_null(L, 2, "the clip");
    const double time = sn_lua_number_or(L, 3, "the time", 0);
    SN_LUA_TRY(L, sinew_layer_set_reference(layer.animator, layer.index, clip, time, &error));
    return 0;
}

static int influence(lua_State *L) {
    const sn_lua_member layer = self(L);
    const int node = sn_lua_node(L, 2, sinew_model_rig(sinew_animator_model(layer.animator)));
    lua_pushnumber(L, sinew_layer_influence(layer.animator, layer.index, node));
    return 1;
}

/* States */

static int state_argument(lua_State *L, sn_lua_member layer) {
    const char *name = sn_lua_text(L, 2, "the state");
    sinew_error error;
    return sn_lua_found(L, sinew_layer_find_state(layer.animator, layer.index, name, &error), &error);
}

static int assign(lua_State *L) {
    static const char *const names[] = {"speed", "loop", "mirror", NULL};
    const sn_lua_member layer = self(L);
    const char *state = sn_lua_text(L, 2, "the state");
    const char *clip = sn_lua_text_or_null(L, 3, "the clip");
    const sn_lua_fields fields = sn_lua_read_fields(L, 4, "the options", names);
    const sinew_assign_options options = {.size = sizeof options,
                                          .set_speed = !lua_isnil(L, sn_lua_field(fields, "speed")),
                                          .speed = sn_lua_number_or(L, SN_LUA_FIELD(fields, "speed"), 1),
                                          .set_loop = !lua_isnil(L, sn_lua_field(fields, "loop")),
                                          .loop = sn_lua_flag(L, SN_LUA_FIELD(fields, "loop")),
                                          .set_mirror = !lua_isnil(L, sn_lua_field(fields, "mirror")),
                                          .mirror = sn_lua_flag(L, SN_LUA_FIELD(fields, "mirror"))};
    SN_LUA_TRY(L, sinew_layer_assign(layer.animator, layer.index, state, clip, &options, &error));
    return 0;
}

static sinew_play_options play_options(lua_State *L, sn_lua_fields fields) {
    sinew_play_options options = sn_lua_fade(L, fields);
    options.offset = sn_lua_number_or(L, SN_LUA_FIELD(fields, "offset"), 0);
    return options;
}

static int transition(lua_State *L) {
    static const char *const names[] = {"fade", "offset", "inertial", "easing", NULL};
    const sn_lua_member layer = self(L);
    const int state = state_argument(L, layer);
    const sinew_play_options options = play_options(L, sn_lua_read_fields(L, 3, "the options", names));
    SN_LUA_TRY(L, sinew_layer_transition(layer.animator, layer.index, state, &options, &error));
    return 0;
}

static int play(lua_State *L) {
    const sn_lua_member layer = self(L);
    SN_LUA_TRY(L, sinew_layer_play(layer.animator, layer.index, state_argument(L, layer), &error));
    return 0;
}

static int reset(lua_State *L) {
    const sn_lua_member layer = self(L);
    SN_LUA_TRY(L, sinew_layer_reset(layer.animator, layer.index, &error));
    return 0;
}

static int child_weights(lua_State *L) {
    const int state = state_argument(L, self(L));
    lua_newtable(L);
    for (int i = 0;; i++) {
        const sn_lua_member layer = self(L);
        const sinew_graph *graph = sinew_animator_graph(layer.animator);
        const sinew_child_desc *child = sinew_graph_child(graph, layer.index, state, i, NULL, NULL);
        if (!child)
            return 1;
        const float weight = sinew_layer_child_weight(layer.animator, layer.index, state, i);
        sn_lua_push_text(L, child->name);
        lua_createtable(L, 0, 2);
        lua_insert(L, -2);
        lua_setfield(L, -2, "name");
        sn_lua_put_number(L, "weight", weight);
        lua_rawseti(L, -2, i + 1);
    }
}

/* Clips without a graph */

static int play_clip(lua_State *L) {
    static const char *const names[] = {"playback", "rate", "fade", "offset", "inertial", "easing", NULL};
    const sn_lua_member layer = self(L);
    const int clip = sn_lua_clip_index(L, 2, layer.animator);
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const int playback =
        sn_lua_enum(L, SN_LUA_FIELD(fields, "playback"), SINEW_ENUM_PLAYBACK, SINEW_PLAYBACK_LOOP_FORWARD);
    const float rate = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "rate"), 1);
    const sinew_play_options options = play_options(L, fields);
    SN_LUA_TRY(
        L, sinew_layer_play_clip(layer.animator, layer.index, clip, (sinew_playback)playback, rate, &options, &error));
    return 0;
}

static int play_one_shot(lua_State *L) {
    static const char *const names[] = {"rate", "fade_in", "fade_out", NULL};
    const sn_lua_member layer = self(L);
    const int clip = sn_lua_clip_index(L, 2, layer.animator);
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const float rate = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "rate"), 1);
    const double fade_in = sn_lua_number_or(L, SN_LUA_FIELD(fields, "fade_in"), 0);
    const double fade_out = sn_lua_number_or(L, SN_LUA_FIELD(fields, "fade_out"), 0);
    SN_LUA_TRY(L, sinew_layer_play_one_shot(layer.animator, layer.index, clip, rate, fade_in, fade_out, &error));
    return 0;
}

static int stop_one_shot(lua_State *L) {
    const sn_lua_member layer = self(L);
    const double fade = sn_lua_number_or(L, 2, "the fade", 0);
    SN_LUA_TRY(L, sinew_layer_stop_one_shot(layer.animator, layer.index, fade, &error));
    return 0;
}

static const sn_lua_property properties[] = {{"name", sn_lua_member_name, NULL},
                                             {"index", get_index, set_index},
                                             {"removed", get_removed, NULL},
                                             {"weight", get_weight, set_weight},
                                             {"mask", get_mask, set_mask},
                                             {"blend", get_blend, set_blend},
                                             {"paused", get_paused, set_paused},
                                             {"rate", get_rate, set_rate},
                                             {"cursor", get_cursor, set_cursor},
                                             {"states", get_states, NULL},
                                             {"state", get_state, NULL},
                                             {"previous_state", get_previous_state, NULL},
                                             {"progress", get_progress, NULL},
                                             {"duration", get_duration, NULL},
                                             {"time", get_time, NULL},
                                             {"fade", get_fade, NULL},
                                             {"one_shot", get_one_shot, NULL},
                                             {"playing", get_playing, NULL},
                                             {"open_events", sn_lua_open_events, NULL},
                                             {NULL, NULL, NULL}};

static const luaL_Reg methods[] = {{"blend_to_weight", blend_to_weight},
                                   {"set_reference", set_reference},
                                   {"influence", influence},
                                   {"why", sn_lua_why},
                                   {"assign", assign},
                                   {"assign_pose", sn_lua_assign_pose},
                                   {"set_pose", sn_lua_set_pose},
                                   {"transition", transition},
                                   {"play", play},
                                   {"reset", reset},
                                   {"child_weights", child_weights},
                                   {"is_in", sn_lua_is_in},
                                   {"play_clip", play_clip},
                                   {"play_one_shot", play_one_shot},
                                   {"stop_one_shot", stop_one_shot},
                                   {NULL, NULL}};

const sn_lua_class sn_lua_layer_class = {.name = "sinew.layer", .properties = properties, .methods = methods};
