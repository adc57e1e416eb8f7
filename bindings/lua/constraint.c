/* Constraints, as objects that belong to an animator. */
#include "binding.h"

static sn_lua_member self(lua_State *L) {
    return sn_lua_check_member(L, 1, &sn_lua_constraint_class, sinew_animator_find_constraint);
}

int sn_lua_add_constraint(lua_State *L) {
    static const char *const names[] = {"type", "node",      "name",          "middle", "root",
                                        "axis", "max_angle", "keep_rotation", NULL};
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the constraint", names);
    sinew_constraint_desc desc = {.size = sizeof desc};
    desc.type = (sinew_constraint_type)sn_lua_enum(L, SN_LUA_FIELD(fields, "type"), SINEW_ENUM_CONSTRAINT, -1);
    desc.node = sn_lua_text(L, SN_LUA_FIELD(fields, "node"));
    desc.name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "name"));
    desc.middle = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "middle"));
    desc.root = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "root"));
    desc.max_angle = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "max_angle"), 0);
    desc.keep_rotation = sn_lua_flag(L, SN_LUA_FIELD(fields, "keep_rotation"));
    if (!lua_isnil(L, sn_lua_field(fields, "axis")))
        sn_lua_floats(L, SN_LUA_FIELD(fields, "axis"), desc.axis, 3);

    lua_pushstring(L, desc.name ? desc.name : desc.node);
    sn_lua_push_member(L, 1, &sn_lua_constraint_class);
    SN_LUA_TRY(L, sinew_animator_add_constraint(animator->pointer, &desc, NULL, &error));
    return 1;
}

int sn_lua_find_constraint(lua_State *L) {
    const sinew_animator *animator = sn_lua_self(L, &sn_lua_animator_class)->pointer;
    sinew_error error;
    sn_lua_found(L, sinew_animator_find_constraint(animator, sn_lua_text(L, 2, "the name"), &error), &error);
    lua_settop(L, 2);
    sn_lua_push_member(L, 1, &sn_lua_constraint_class);
    return 1;
}

static int set_target(lua_State *L) {
    const sn_lua_member constraint = self(L);
    float target[3];
    sn_lua_floats(L, 2, "the target", target, 3);
    const float weight = (float)sn_lua_number_or(L, 3, "the weight", 1);
    SN_LUA_TRY(L, sinew_constraint_set_target(constraint.animator, constraint.index, target, weight, &error));
    return 0;
}

static int set_pole(lua_State *L) {
    const sn_lua_member constraint = self(L);
    const bool given = !lua_isnoneornil(L, 2);
    float pole[3];
    if (given)
        sn_lua_floats(L, 2, "the pole", pole, 3);
    SN_LUA_TRY(L, sinew_constraint_set_pole(constraint.animator, constraint.index, given ? pole : NULL, &error));
    return 0;
}

static int set_transform(lua_State *L) {
    const sn_lua_member constraint = self(L);
    const sinew_transform transform = sn_lua_transform(L, 2, "the transform");
    const float weight = (float)sn_lua_number_or(L, 3, "the weight", 1);
    SN_LUA_TRY(L, sinew_constraint_set_transform(constraint.animator, constraint.index, &transform, weight, &error));
    return 0;
}

static const sn_lua_property properties[] = {{"name", sn_lua_member_name, NULL}, {NULL, NULL, NULL}};
static const luaL_Reg methods[] = {
    {"set_target", set_target}, {"set_pole", set_pole}, {"set_transform", set_transform}, {NULL, NULL}};

const sn_lua_class sn_lua_constraint_class = {.name = "sinew.constraint", .properties = properties, .methods = methods};
