/* Curves as tables, in both directions: what a clip gives back is what sinew.clip takes. */
#include "binding.h"

#include <sinew/curves.h>

#include <limits.h>

static void release(void *pointer) {
    sinew_curves_destroy(pointer);
}

const sn_lua_class sn_lua_curves_class = {.name = "sinew.curves", .release = release};

/* A name is left for the library to find, since it skips one that matches nothing. */
static void read_subject(lua_State *L, sn_lua_fields fields, const sinew_rig *rig, sinew_curve_desc *curve) {
    curve->name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "property"));
    curve->channel = SINEW_CHANNEL_PROPERTY;
    if (!curve->name) {
        curve->index = sn_lua_index_or_name(L, SN_LUA_FIELD(fields, "node"), sinew_rig_node_count(rig), &curve->name);
        curve->channel = (sinew_channel)sn_lua_enum(L, SN_LUA_FIELD(fields, "channel"), SINEW_ENUM_CHANNEL, -1);
    }
    const int target = sn_lua_field(fields, "target");
    if (lua_isnil(L, target))
        return;
    if (curve->channel != SINEW_CHANNEL_WEIGHTS)
        sn_lua_raise(L, "only a curve of weights has a target");
    curve->channel = SINEW_CHANNEL_WEIGHT;
    curve->target = sn_lua_target(L, target, rig, sn_lua_node(L, sn_lua_field(fields, "node"), rig));
}

static void read_curve(lua_State *L, const void *rig, void *item) {
    static const char *const names[] = {"node",          "channel", "target", "property",
                                        "interpolation", "times",   "values", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, lua_gettop(L), "a curve", names);
    sinew_curve_desc *curve = item;
    curve->size = sizeof *curve;
    read_subject(L, fields, rig, curve);
    curve->interpolation = (sinew_interpolation)sn_lua_enum(L, SN_LUA_FIELD(fields, "interpolation"),
                                                            SINEW_ENUM_INTERPOLATION, SINEW_INTERPOLATION_LINEAR);
    int value_count = 0;
    curve->times = sn_lua_float_list(L, SN_LUA_FIELD(fields, "times"), &curve->key_count);
    curve->values = sn_lua_float_list(L, SN_LUA_FIELD(fields, "values"), &value_count);
    curve->value_count = (size_t)value_count;
}

const sinew_curve_desc *sn_lua_curve_list(lua_State *L, int index, const char *what, const sinew_rig *rig, int *count) {
    return sn_lua_list(L, index, what, sizeof(sinew_curve_desc), read_curve, rig, count);
}

/* By name, unless that would find another, or none because it repeats. */
static void put_reference(lua_State *L, const char *key, const char *name, int index, int found) {
    if (found == index)
        lua_pushstring(L, name);
    else
        lua_pushinteger(L, index + 1);
    lua_setfield(L, -2, key);
}

static void put_subject(lua_State *L, const sinew_rig *rig, const sinew_curve_desc *curve) {
    if (curve->channel == SINEW_CHANNEL_PROPERTY) {
        sn_lua_put_text(L, "property", sinew_rig_property(rig, curve->index)->name);
        return;
    }
    const sinew_node_desc *node = sinew_rig_node(rig, curve->index);
    const bool one_target = curve->channel == SINEW_CHANNEL_WEIGHT;
    put_reference(L, "node", node->name, curve->index, sinew_rig_find_node(rig, node->name, NULL));
    sn_lua_put_enum(L, "channel", SINEW_ENUM_CHANNEL, one_target ? SINEW_CHANNEL_WEIGHTS : (int)curve->channel);
    if (one_target) {
        const char *name = node->target_names[curve->target];
        put_reference(L, "target", name, curve->target, sinew_rig_find_target(rig, curve->index, name, NULL));
    }
}

static void push_curve(lua_State *L, const sinew_rig *rig, const sinew_curve_desc *curve) {
    if (curve->value_count > INT_MAX)
        sn_lua_raise(L, "a curve is too long for a table");
    lua_createtable(L, 0, 6);
    put_subject(L, rig, curve);
    sn_lua_put_enum(L, "interpolation", SINEW_ENUM_INTERPOLATION, (int)curve->interpolation);
    sn_lua_push_floats(L, curve->times, curve->key_count);
    lua_setfield(L, -2, "times");
    sn_lua_push_floats(L, curve->values, (int)curve->value_count);
    lua_setfield(L, -2, "values");
}

int sn_lua_read_curves(lua_State *L) {
    const sinew_clip *clip = sn_lua_pin_clip(L, 1, SN_LUA_SELF);
    sn_lua_object *owner = sn_lua_new(L, &sn_lua_curves_class, sizeof *owner);
    sinew_curves *curves = NULL;
    SN_LUA_TRY(L, sinew_curves_read(clip, &curves, &error));
    owner->pointer = curves;
    lua_createtable(L, sinew_curves_count(curves), 0);
    for (int i = 0; i < sinew_curves_count(curves); i++) {
        push_curve(L, sinew_clip_rig(clip), sinew_curves_get(curves, i));
        lua_rawseti(L, -2, i + 1);
    }
    sn_lua_close(owner);
    return 1;
}
