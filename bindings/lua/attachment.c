/* Props and clothing that follow an animator. */
#include "binding.h"

typedef struct attachment_object {
    sn_lua_object object; /* its pointer is `held` */
    sn_lua_attachment held;
} attachment_object;

static void release(void *pointer) {
    const sn_lua_attachment *held = pointer;
    sinew_attachment_destroy(held->attachment);
    sinew_model_release(held->model);
}

static void follow(lua_State *L, int index) {
    sn_lua_get_link(L, index, "animator");
    const sinew_animator *animator = sn_lua_check(L, -1, &sn_lua_animator_class, "the host")->pointer;
    const sn_lua_attachment *held = sn_lua_check(L, index, &sn_lua_attachment_class, "self")->pointer;
    SN_LUA_TRY(L, sinew_attachment_update(held->attachment, sinew_animator_pose(animator), &error));
    lua_pop(L, 1);
}

/* Pushes an attachment of the model at index 2 to the animator at 1, for the caller to create its link. */
static sn_lua_attachment *push_attachment(lua_State *L, const sinew_rig **host, const sinew_rig **rig) {
    attachment_object *made = (attachment_object *)sn_lua_new(L, &sn_lua_attachment_class, sizeof *made);
    lua_pushvalue(L, 1);
    sn_lua_set_link(L, -2, "animator");
    sn_lua_check(L, 2, &sn_lua_model_class, "the model");
    lua_pushvalue(L, 2);
    sn_lua_set_link(L, -2, "model");
    *host = sinew_animator_pose(sn_lua_self(L, &sn_lua_animator_class)->pointer)->rig;
    made->held.model = sinew_model_retain(sn_lua_check(L, 2, &sn_lua_model_class, "the model")->pointer);
    made->object.pointer = &made->held;
    *rig = sinew_model_rig(made->held.model);
    return &made->held;
}

int sn_lua_attach(lua_State *L) {
    lua_settop(L, 4);
    const char *node = sn_lua_text(L, 3, "the node");
    const sinew_transform offset = sn_lua_transform(L, 4, "the offset");
    const sinew_rig *host = NULL;
    const sinew_rig *rig = NULL;
    sn_lua_attachment *held = push_attachment(L, &host, &rig);
    SN_LUA_TRY(L, sinew_attachment_create_prop(host, rig, node, &offset, &held->attachment, &error));
    follow(L, lua_gettop(L));
    return 1;
}

int sn_lua_wear(lua_State *L) {
    lua_settop(L, 3);
    sn_lua_report report;
    const sinew_bind_options options = sn_lua_bind_options(L, 3, false, &report);
    const sinew_rig *host = NULL;
    const sinew_rig *rig = NULL;
    sn_lua_attachment *held = push_attachment(L, &host, &rig);
    SN_LUA_TRY(L, sinew_attachment_create_clothing(host, rig, &options, &held->attachment, &error));
    sn_lua_keep_warnings(L, &report);
    follow(L, lua_gettop(L));
    return 1;
}

static int update(lua_State *L) {
    sn_lua_self(L, &sn_lua_attachment_class);
    follow(L, 1);
    return 0;
}

static const sn_lua_property properties[] = {{"warnings", sn_lua_warnings, NULL}, {NULL, NULL, NULL}};
static const luaL_Reg methods[] = {{"update", update}, {NULL, NULL}};

const sn_lua_class sn_lua_attachment_class = {.name = "sinew.attachment",
                                              .properties = properties,
                                              .methods = methods,
                                              .shared = sn_lua_pose_methods,
                                              .release = release};
