/* A model as the bytes of a cooked file. The module itself writes no file. */
#include "binding.h"

#include <sinew/cook.h>

#include <string.h>

static void release(void *pointer) {
    sinew_cooked_destroy(pointer);
}

const sn_lua_class sn_lua_cooked_class = {.name = "sinew.cooked", .release = release};

static void put_size(lua_State *L, const char *key, size_t bytes) {
    lua_pushinteger(L, (lua_Integer)bytes);
    lua_setfield(L, -2, key);
}

static void push_clip(lua_State *L, const sinew_cooked_clip *clip, const sinew_rig *rig) {
    const sinew_node_desc *node = sinew_rig_node(rig, clip->report->node);
    lua_newtable(L);
    sn_lua_put_text(L, "name", clip->name);
    lua_pushboolean(L, clip->mirrored);
    lua_setfield(L, -2, "mirrored");
    put_size(L, "source_bytes", clip->source_bytes);
    put_size(L, "bytes", clip->report->bytes);
    sn_lua_put_number(L, "error", clip->report->error);
    sn_lua_put_text(L, "node", node ? node->name : NULL);
    sn_lua_put_number(L, "time", clip->report->time);
    sn_lua_put_number(L, "value_error", clip->report->value_error);
}

static void push_report(lua_State *L, const sinew_cooked *cooked, const sinew_rig *rig) {
    lua_newtable(L);
    put_size(L, "rig_bytes", cooked->rig_bytes);
    put_size(L, "graph_bytes", cooked->graph_bytes);
    put_size(L, "clip_bytes", cooked->clip_bytes);
    put_size(L, "mesh_bytes", cooked->mesh_bytes);
    put_size(L, "image_bytes", cooked->image_bytes);
    lua_createtable(L, cooked->clip_count, 0);
    for (int i = 0; i < cooked->clip_count; i++) {
        push_clip(L, sinew_cooked_clip_at(cooked, i), rig);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "clips");
}

static bool is_skin(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TSTRING)
        return false;
    if (strcmp(lua_tostring(L, index), "skin") != 0)
        sn_lua_raise_type(L, index, "shell", "a number or \"skin\"");
    return true;
}

int sn_lua_cook(lua_State *L) {
    static const char *const names[] = {"error",  "shell",       "value_error", "additive", "smallest", "quickest",
                                        "floats", "skip_meshes", "animator",    "pool",     NULL};
    lua_settop(L, 2);
    const sinew_model *model = sn_lua_pin_model(L, 1, "the model");
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    const bool from_skin = is_skin(L, sn_lua_field(fields, "shell"));
    const sinew_compress_options compression = {
        .size = sizeof compression,
        .error = sn_lua_number_or(L, SN_LUA_FIELD(fields, "error"), 0),
        .shell = from_skin ? 0 : sn_lua_number_or(L, SN_LUA_FIELD(fields, "shell"), 0),
        .value_error = sn_lua_number_or(L, SN_LUA_FIELD(fields, "value_error"), 0),
        .additive = sn_lua_flag(L, SN_LUA_FIELD(fields, "additive")),
        .smallest = sn_lua_flag(L, SN_LUA_FIELD(fields, "smallest")),
        .quickest = sn_lua_flag(L, SN_LUA_FIELD(fields, "quickest"))};
    sn_lua_report report;
    sinew_animator_options animator;
    const sn_lua_object *graph = sn_lua_animator_options(L, SN_LUA_FIELD(fields, "animator"), &report, &animator);
    sinew_cook_options options = {.size = sizeof options,
                                  .compression = &compression,
                                  .shell_from_skin = from_skin,
                                  .skip_meshes = sn_lua_flag(L, SN_LUA_FIELD(fields, "skip_meshes")),
                                  .floats = sn_lua_flag(L, SN_LUA_FIELD(fields, "floats")),
                                  .animator = &animator};
    sn_lua_get_link(L, 1, "may_lack_images");
    const sinew_problem no_images = {.message =
                                         "the model was loaded without keep_images, so its textures are left out"};
    if (lua_toboolean(L, -1) && !options.skip_meshes)
        animator.reporter.report(animator.reporter.user, &no_images);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_cooked_class, sizeof *object);

    /* Lua allocates no more, so these stay open. */
    const int pool = sn_lua_field(fields, "pool");
    if (!lua_isnil(L, pool))
        options.parallel = sinew_pool_parallel(sn_lua_check(L, pool, &sn_lua_pool_class, "pool")->pointer);
    animator.graph = graph ? graph->pointer : NULL;
    sinew_cooked *cooked = NULL;
    SN_LUA_TRY(L, sinew_model_cook(model, &options, &cooked, &error));
    object->pointer = cooked;
    lua_pushlstring(L, cooked->bytes, cooked->byte_count);
    push_report(L, cooked, sinew_model_rig(model));
    sn_lua_push_warnings(L, &report);
    lua_setfield(L, -2, "warnings");
    sn_lua_close(object);
    return 2;
}
