/* Constraints, as objects that belong to an animator. */
#include "binding.h"

static sn_lua_member self(lua_State *L) {
    return sn_lua_check_member(L, 1, &sn_lua_constraint_class, sinew_animator_find_constraint);
}

static void read_vector(lua_State *L, sn_lua_fields fields, const char *name, float *values, int count) {
    if (!lua_isnil(L, sn_lua_field(fields, name)))
        sn_lua_floats(L, SN_LUA_FIELD(fields, name), values, count);
}

static void read_limit(lua_State *L, const void *context, void *item) {
    static const char *const names[] = {"node", "hinge", "axis", "min_angle", "max_angle", "swing", NULL};
    const double half_turn = 3.14159265358979323846;
    const sn_lua_fields fields = sn_lua_read_fields(L, lua_gettop(L), "a limit", names);
    sinew_joint_limit *limit = item;
    (void)context;
    limit->size = sizeof *limit;
    limit->node = sn_lua_text(L, SN_LUA_FIELD(fields, "node"));
    limit->hinge = sn_lua_flag(L, SN_LUA_FIELD(fields, "hinge"));
    read_vector(L, fields, "axis", limit->axis, 3);
    limit->min_angle = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "min_angle"), -half_turn);
    limit->max_angle = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "max_angle"), half_turn);
    limit->swing = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "swing"), limit->hinge ? 0 : half_turn);
}

static void read_aiming(lua_State *L, sn_lua_fields fields, sinew_constraint_desc *desc) {
    desc->target_node = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "target_node"));
    read_vector(L, fields, "target", desc->target, 3);
    read_vector(L, fields, "target_rotation", desc->target_rotation, 4);
    const bool aimed = desc->target_node || !lua_isnil(L, sn_lua_field(fields, "target"));
    desc->weight = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "weight"), aimed);
    desc->softness = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "softness"), 0);
    desc->release_angle = (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "release_angle"), 0);
    desc->keep_level = sn_lua_flag(L, SN_LUA_FIELD(fields, "keep_level"));
    if (!lua_isnil(L, sn_lua_field(fields, "iterations")))
        desc->iterations = sn_lua_integer(L, SN_LUA_FIELD(fields, "iterations"), 1, 256);
    desc->limits =
        sn_lua_list(L, SN_LUA_FIELD(fields, "limits"), sizeof *desc->limits, read_limit, NULL, &desc->limit_count);
}

int sn_lua_add_constraint(lua_State *L) {
    static const char *const names[] = {"type",
                                        "node",
                                        "name",
                                        "middle",
                                        "root",
                                        "axis",
                                        "max_angle",
                                        "keep_rotation",
                                        "target_node",
                                        "target",
                                        "target_rotation",
                                        "weight",
                                        "softness",
                                        "release_angle",
                                        "keep_level",
                                        "limits",
                                        "iterations",
                                        NULL};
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
    read_vector(L, fields, "axis", desc.axis, 3);
    read_aiming(L, fields, &desc);

    lua_pushstring(L, desc.name ? desc.name : desc.node);
    sn_lua_push_member(L, 1, &sn_lua_constraint_class);
    SN_LUA_TRY(L, sinew_animator_add_constraint(animator->pointer, &desc, NULL, &error));
    return 1;
}

int sn_lua_add_own_constraints(lua_State *L) {
    SN_LUA_TRY(L, sinew_animator_add_own_constraints(sn_lua_self(L, &sn_lua_animator_class)->pointer, &error));
    return 0;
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

static int set_rotation(lua_State *L) {
    const sn_lua_member constraint = self(L);
    float rotation[4] = {0};
    if (!lua_isnoneornil(L, 2))
        sn_lua_floats(L, 2, "the rotation", rotation, 4);
    SN_LUA_TRY(L, sinew_constraint_set_rotation(constraint.animator, constraint.index, rotation, &error));
    return 0;
}

static int get_weight(lua_State *L) {
    const sn_lua_member constraint = self(L);
    lua_pushnumber(L, sinew_constraint_weight(constraint.animator, constraint.index));
    return 1;
}

static int set_weight(lua_State *L) {
    const sn_lua_member constraint = self(L);
    const float weight = (float)sn_lua_number(L, 2, "the weight");
    SN_LUA_TRY(L, sinew_constraint_set_weight(constraint.animator, constraint.index, weight, &error));
    return 0;
}

static int set_transform(lua_State *L) {
    const sn_lua_member constraint = self(L);
    const sinew_transform transform = sn_lua_transform(L, 2, "the transform");
    const float weight = (float)sn_lua_number_or(L, 3, "the weight", 1);
    SN_LUA_TRY(L, sinew_constraint_set_transform(constraint.animator, constraint.index, &transform, weight, &error));
    return 0;
}

static const sn_lua_property properties[] = {
    {"name", sn_lua_member_name, NULL}, {"weight", get_weight, set_weight}, {NULL, NULL, NULL}};
static const luaL_Reg methods[] = {{"set_target", set_target},
                                   {"set_pole", set_pole},
                                   {"set_rotation", set_rotation},
                                   {"set_transform", set_transform},
                                   {NULL, NULL}};

const sn_lua_class sn_lua_constraint_class = {.name = "sinew.constraint", .properties = properties, .methods = methods};
