#include "module.h"

#include "debugging.h"
#include "throttle.h"

static void register_classes(lua_State *L, bool makers) {
    static const sn_lua_class *const classes[] = {
        &sn_lua_model_class,     &sn_lua_clip_class,       &sn_lua_graph_class,
        &sn_lua_mask_class,      &sn_lua_pool_class,       &sn_lua_pose_class,
        &sn_lua_layer_class,     &sn_lua_constraint_class, &sn_lua_attachment_class,
        &sn_lua_animator_class,  &sn_lua_memory_class,     &sn_lua_curves_class,
        &sn_lua_written_class,   &sn_lua_retargeter_class, &sn_lua_cooked_class,
        &sn_lua_recording_class, &sn_lua_throttle_class,   NULL};
    for (const sn_lua_class *const *type = classes; *type; type++)
        sn_lua_register(L, *type, makers);
}

int luaopen_sinew(lua_State *L) {
    static const luaL_Reg functions[] = {{"load_model", sn_lua_load_model},
                                         {"parse_model", sn_lua_parse_model},
                                         {"write_model", sn_lua_write_model},
                                         {"cook", sn_lua_cook},
                                         {"load_graph", sn_lua_load_graph},
                                         {"graph", sn_lua_create_graph},
                                         {"load_mask", sn_lua_load_mask},
                                         {"mask", sn_lua_create_mask},
                                         {"clip", sn_lua_create_clip},
                                         {"animator", sn_lua_create_animator},
                                         {"pose", sn_lua_create_pose},
                                         {"retargeter", sn_lua_create_retargeter},
                                         {"pool", sn_lua_create_pool},
                                         {"throttle", sn_lua_create_throttle},
                                         {"update_crowd", sn_lua_update_crowd},
                                         {"advance_crowd", sn_lua_advance_crowd},
                                         {NULL, NULL}};
    register_classes(L, true);
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    sn_lua_put_text(L, "version", sinew_version());
    sn_lua_put_text(L, "simd", sinew_simd_name(sinew_simd_best()));
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "null");
    return 1;
}

void sn_lua_lend_animator(lua_State *L, sinew_animator *animator, const sinew_mask_options *paths) {
    register_classes(L, false);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_animator_class, sizeof *object);
    object->lent = true;
    object->pointer = animator;
    lua_pushstring(L, paths->root_bone);
    sn_lua_set_link(L, -2, "root_bone");
    lua_pushstring(L, paths->entity_name);
    sn_lua_set_link(L, -2, "entity_name");
}
