/* Edits of clips. Each gives a new clip. */
#include "binding.h"

#include <sinew/motion.h>

/* Returns the clip that `call` makes of `clip` in `&result`. The call must allocate nothing in Lua. */
#define RETURN_EDITED(L, call)                                                     \
    do {                                                                           \
        sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object); \
        const sinew_clip *clip = sn_lua_self(L, &sn_lua_clip_class)->pointer;      \
        sinew_clip *result = NULL;                                                 \
        SN_LUA_TRY(L, call);                                                       \
        sn_lua_adopt(L, object, result, sinew_clip_memory(result));                \
        return 1;                                                                  \
    } while (0)

/* Checks `self` before the arguments, and gives each a place on the stack. */
static const sinew_clip *begin(lua_State *L, int arguments) {
    lua_settop(L, 1 + arguments);
    return sn_lua_self(L, &sn_lua_clip_class)->pointer;
}

int sn_lua_rename_clip(lua_State *L) {
    begin(L, 1);
    const char *name = sn_lua_text(L, 2, "the name");
    RETURN_EDITED(L, sinew_clip_rename(clip, name, &result, &error));
}

int sn_lua_trim_clip(lua_State *L) {
    const double duration = sinew_clip_duration(begin(L, 2));
    const double from = sn_lua_number(L, 2, "from");
    const double to = sn_lua_number_or(L, 3, "to", duration);
    RETURN_EDITED(L, sinew_clip_trim(clip, from, to, &result, &error));
}

int sn_lua_change_speed(lua_State *L) {
    begin(L, 1);
    const double speed = sn_lua_number(L, 2, "the speed");
    RETURN_EDITED(L, sinew_clip_change_speed(clip, speed, &result, &error));
}

int sn_lua_resample(lua_State *L) {
    begin(L, 1);
    const double rate = sn_lua_number(L, 2, "the rate");
    RETURN_EDITED(L, sinew_clip_resample(clip, rate, &result, &error));
}

int sn_lua_add_curves(lua_State *L) {
    begin(L, 1);
    const sinew_rig *rig = sinew_clip_rig(sn_lua_pin_clip(L, 1, SN_LUA_SELF));
    int count = sn_lua_length(L, 2, "the curves");
    const sinew_curve_desc *curves = sn_lua_curve_list(L, 2, "the curves", rig, &count);
    RETURN_EDITED(L, sinew_clip_add_curves(clip, curves, count, &result, &error));
}

static int select_curves(lua_State *L, sinew_status (*edit)(const sinew_clip *, const sinew_mask *, unsigned,
                                                            sinew_clip **, sinew_error *)) {
    /* In the order of their bits. */
    static const char *const names[] = {"translation", "rotation", "scale", "weights", "properties", NULL};
    begin(L, 2);
    const unsigned kinds = sn_lua_flags(L, 3, "the kinds", names, SINEW_CURVES_ALL);
    const sn_lua_object *mask = sn_lua_to_mask(L, 2, 1);
    RETURN_EDITED(L, edit(clip, mask->pointer, kinds, &result, &error));
}

int sn_lua_drop_curves(lua_State *L) {
    return select_curves(L, sinew_clip_drop_curves);
}

int sn_lua_keep_curves(lua_State *L) {
    return select_curves(L, sinew_clip_keep_curves);
}

int sn_lua_close_loop(lua_State *L) {
    static const char *const names[] = {"seconds", "root_node", "root_parts", NULL};
    begin(L, 1);
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    sinew_loop_options options = {.size = sizeof options,
                                  .seconds = sn_lua_number_or(L, SN_LUA_FIELD(fields, "seconds"), 0),
                                  .root_node = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "root_node"))};
    if (!lua_isnil(L, sn_lua_field(fields, "root_parts"))) {
        options.root_parts = sn_lua_root_parts(L, SN_LUA_FIELD(fields, "root_parts"));
        if (!options.root_parts || !options.root_node)
            sn_lua_raise(L, "root_parts needs a root_node, and at least one part that is true");
    }
    RETURN_EDITED(L, sinew_clip_close_loop(clip, &options, &result, &error));
}

int sn_lua_in_place(lua_State *L) {
    begin(L, 2);
    const char *node = sn_lua_text(L, 2, "the node");
    const unsigned parts = sn_lua_root_parts(L, 3, "the parts");
    RETURN_EDITED(L, sinew_clip_in_place(clip, node, parts, &result, &error));
}
