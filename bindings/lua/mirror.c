/* Mirroring a clip. */
#include "binding.h"

#include <sinew/mirror.h>

static void read_pair(lua_State *L, const void *context, void *item) {
    (void)context;
    const int entry = lua_gettop(L);
    lua_rawgeti(L, entry, 1);
    lua_rawgeti(L, entry, 2);
    sinew_mirror_pair *pair = item;
    pair->left = sn_lua_text(L, entry + 1, "each key of pairs");
    pair->right = sn_lua_text(L, entry + 2, "each value of pairs");
}

int sn_lua_mirror_clip(lua_State *L) {
    static const char *const names[] = {"pairs", "use", "reference_clip", "reference_time", NULL};
    lua_settop(L, 3);
    const sinew_clip *clip = sn_lua_pin_clip(L, 1, SN_LUA_SELF);
    const sinew_model *model = sn_lua_pin_model(L, 2, "the model");
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    sn_lua_report report;
    sinew_mirror_options options = {
        .size = sizeof options,
        .model = model,
        .use = (sinew_mirror_use)sn_lua_enum(L, SN_LUA_FIELD(fields, "use"), SINEW_ENUM_MIRROR_USE, SINEW_MIRROR_AUTO),
        .reference_time = sn_lua_number_or(L, SN_LUA_FIELD(fields, "reference_time"), 0),
        .reporter = sn_lua_reporter(&report, true)};
    if (!lua_isnil(L, sn_lua_field(fields, "reference_clip")))
        options.reference_clip = sn_lua_pin_clip(L, SN_LUA_FIELD(fields, "reference_clip"));
    sn_lua_push_pairs(L, SN_LUA_FIELD(fields, "pairs"));
    options.pairs = sn_lua_list(L, lua_gettop(L), "pairs", sizeof *options.pairs, read_pair, NULL, &options.pair_count);

    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *result = NULL;
    SN_LUA_TRY(L, sinew_clip_mirror(clip, &options, &result, &error));
    sn_lua_adopt(L, object, result, sinew_clip_memory(result));
    sn_lua_keep_warnings(L, &report);
    return 1;
}
