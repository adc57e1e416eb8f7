/* A model's humanoid map. */
#include "binding.h"

#include <sinew/humanoid_io.h>

static const sinew_rig *pin_rig(lua_State *L) {
    return sinew_model_rig(sn_lua_pin_model(L, 1, SN_LUA_SELF));
}

int sn_lua_get_humanoid(lua_State *L) {
    const sinew_humanoid *map = sinew_rig_humanoid(pin_rig(L));
    lua_newtable(L);
    sn_lua_put_text(L, "reason", map->reason[0] ? map->reason : NULL);
    lua_newtable(L);
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
        if (map->nodes[role] < 0)
            continue;
        lua_pushinteger(L, map->nodes[role] + 1);
        lua_setfield(L, -2, sinew_role_name(role));
    }
    lua_setfield(L, -2, "roles");
    lua_newtable(L);
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        sn_lua_put_text(L, sinew_role_name(role), sinew_doubt_text((sinew_doubt)map->doubts[role]));
    lua_setfield(L, -2, "doubts");
    return 1;
}

int sn_lua_print_humanoid(lua_State *L) {
    const sinew_rig *rig = pin_rig(L);
    size_t length = 0;
    SN_LUA_TRY(L, sinew_humanoid_print(sinew_rig_humanoid(rig), rig, NULL, 0, &length, &error));
    char *text = sn_lua_scratch(L, 1, length + 1);
    SN_LUA_TRY(L, sinew_humanoid_print(sinew_rig_humanoid(rig), rig, text, length + 1, NULL, &error));
    lua_pushlstring(L, text, length);
    return 1;
}

/* A table has Lua's ways: it counts nodes from 1, and says `false` for none. */
static sinew_humanoid read_table(lua_State *L, int table, const sinew_rig *rig) {
    sinew_humanoid corrections = *sinew_rig_humanoid(rig), map;
    sinew_humanoid typed;
    sinew_humanoid_clear(&typed);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        sinew_error error;
        const int value = lua_gettop(L);
        const sinew_role role = sn_lua_found(L, sinew_role_find(sn_lua_text(L, value - 1, "a role"), &error), &error);
        typed.nodes[role] = lua_toboolean(L, value) ? sn_lua_node(L, value, rig) : -1;
        sinew_humanoid_set(&corrections, role, typed.nodes[role], NULL);
    }
    SN_LUA_TRY(L, sinew_humanoid_check(&typed, rig, &error));
    SN_LUA_TRY(L,
               sinew_humanoid_find(rig, SINEW_WITH(sinew_humanoid_options, .corrections = &corrections), &map, &error));
    return map;
}

int sn_lua_with_humanoid(lua_State *L) {
    lua_settop(L, 2);
    const sinew_model *model = sn_lua_pin_model(L, 1, SN_LUA_SELF);
    sn_lua_report report;
    const sinew_text_options options = {
        .size = sizeof options, .name = "humanoid", .reporter = sn_lua_reporter(&report, false)};
    sinew_humanoid map;
    if (lua_istable(L, 2)) {
        map = read_table(L, 2, sinew_model_rig(model));
    } else {
        size_t length = 0;
        const char *text = sn_lua_json(L, 2, "the map", &length);
        SN_LUA_TRY(L, sinew_humanoid_load_memory(text, length, sinew_model_rig(model), &options, &map, &error));
    }
    sn_lua_object *object = sn_lua_new(L, &sn_lua_model_class, sizeof *object);
    sinew_model *corrected = NULL;
    SN_LUA_TRY(L, sinew_model_with_humanoid(model, &map, &corrected, &error));
    size_t bytes = 1024 + 512 * (size_t)sinew_model_clip_count(model);
    for (int i = 0; i < sinew_model_image_count(model); i++)
        bytes += sinew_model_image(model, i)->byte_count;
    sn_lua_adopt(L, object, corrected, bytes);
    sn_lua_get_link(L, 1, "source");
    sn_lua_set_link(L, -2, "source");
    sn_lua_get_link(L, 1, "may_lack_images");
    sn_lua_set_link(L, -2, "may_lack_images");
    sn_lua_keep_warnings(L, &report);
    return 1;
}
