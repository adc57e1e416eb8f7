/* Poses that are sampled, blended and edited without an animator. Calls on one make no garbage. */
#include "binding.h"

#include <string.h>

typedef struct pose_object {
    sn_lua_object object; /* its pointer is `held` */
    sn_lua_local_pose held;
} pose_object;

static void release(void *pointer) {
    const sn_lua_local_pose *held = pointer;
    sinew_local_pose_destroy(held->local);
    sinew_model_release(held->model);
}

int sn_lua_create_pose(lua_State *L) {
    static const char *const names[] = {"simd", NULL};
    sn_lua_check(L, 1, &sn_lua_model_class, "the model");
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    const sinew_local_pose_options options = {.size = sizeof options,
                                              .simd = sn_lua_simd(L, SN_LUA_FIELD(fields, "simd"))};
    pose_object *made = (pose_object *)sn_lua_new(L, &sn_lua_pose_class, sizeof *made);
    const sinew_model *model = sn_lua_check(L, 1, &sn_lua_model_class, "the model")->pointer;
    const sinew_rig *rig = sinew_model_rig(model);
    SN_LUA_TRY(L, sinew_local_pose_create(rig, &options, &made->held.local, &error));
    made->held.model = sinew_model_retain(model);
    sn_lua_adopt(L, &made->object, &made->held, 24 * sizeof(float) * (size_t)sinew_rig_node_count(rig));
    return 1;
}

static sinew_local_pose *self_to_change(lua_State *L) {
    sn_lua_local_pose *held = sn_lua_self(L, &sn_lua_pose_class)->pointer;
    held->in_model_space = NULL;
    return held->local;
}

static const sinew_local_pose *pose_at(lua_State *L, int index, const char *what) {
    return ((const sn_lua_local_pose *)sn_lua_check(L, index, &sn_lua_pose_class, what)->pointer)->local;
}

static int reset(lua_State *L) {
    sinew_local_pose_reset(self_to_change(L));
    return 0;
}

static int sample(lua_State *L) {
    sinew_local_pose *pose = self_to_change(L);
    const sinew_clip *clip = sn_lua_check(L, 2, &sn_lua_clip_class, "the clip")->pointer;
    SN_LUA_TRY(L, sinew_clip_sample(clip, sn_lua_number(L, 3, "the time"), pose, &error));
    return 0;
}

static int blend(lua_State *L) {
    sn_lua_self(L, &sn_lua_pose_class);
    lua_settop(L, 5);
    const float weight = (float)sn_lua_number(L, 3, "the weight");
    const int type = sn_lua_enum(L, 5, "blend", SINEW_ENUM_BLEND, SINEW_BLEND_OVERWRITE);
    const sn_lua_object *given = sn_lua_test(L, 4, &sn_lua_mask_class);
    const sinew_mask *mask = given && given->pointer ? given->pointer
                             : lua_isnil(L, 4)       ? NULL
                                                     : sn_lua_to_mask(L, 4, 1)->pointer;
    const sinew_local_pose *other = pose_at(L, 2, "the other pose");
    SN_LUA_TRY(L, sinew_local_pose_blend(self_to_change(L), other, weight, mask, (sinew_blend)type, &error));
    return 0;
}

/* Every node's matrix from one flat list, as rows that are left on the stack with room for the values after them. */
static sinew_pose read_matrices(lua_State *L) {
    const sinew_layout layout = sn_lua_layout(L, 3);
    const int size = sn_lua_matrix_floats(layout);
    const bool by_rows = layout == SINEW_LAYOUT_ROWS_3X4 || layout == SINEW_LAYOUT_ROWS_4X4;
    const sinew_rig *rig = sinew_local_pose_rig(pose_at(L, 1, SN_LUA_SELF));
    const int nodes = sinew_rig_node_count(rig);
    const int value_count = sinew_rig_value_count(rig);
    float *given = sn_lua_scratch(L, nodes * size, sizeof *given);
    float *rows = sn_lua_scratch(L, nodes * 12 + value_count, sizeof *rows);
    sn_lua_floats(L, 2, "the matrices", given, nodes * size);
    for (int i = 0; i < nodes * 12; i++)
        rows[i] = given[i / 12 * size + (by_rows ? i % 12 : i % 4 * (size / 4) + i % 12 / 4)];
    float *values = rows + 12 * (size_t)nodes;
    const float *present = sinew_local_pose_values(pose_at(L, 1, SN_LUA_SELF));
    if (value_count > 0)
        memcpy(values, present, (size_t)value_count * sizeof *values);
    return (sinew_pose){rig, rows, values};
}

static int from_model(lua_State *L) {
    sn_lua_self(L, &sn_lua_pose_class);
    lua_settop(L, 3);
    const sinew_pose model = lua_istable(L, 2) ? read_matrices(L) : *sn_lua_to_posed(L, 2, "the source").pose;
    SN_LUA_TRY(L, sinew_local_pose_from_model(self_to_change(L), &model, &error));
    return 0;
}

/* The node at index 2, and its transform. */
static int read_node(lua_State *L, sinew_transform *transform) {
    const sinew_local_pose *pose = pose_at(L, 1, SN_LUA_SELF);
    const int node = sn_lua_node(L, 2, sinew_local_pose_rig(pose));
    SN_LUA_TRY(L, sinew_local_pose_get(pose, node, 1, transform, &error));
    return node;
}

#define PART(name)                                                                            \
    static int get_##name(lua_State *L) {                                                     \
        sinew_transform transform;                                                            \
        read_node(L, &transform);                                                             \
        return sn_lua_push_numbers(L, transform.name, sizeof transform.name / sizeof(float)); \
    }                                                                                         \
    static int set_##name(lua_State *L) {                                                     \
        sinew_transform transform;                                                            \
        const int node = read_node(L, &transform);                                            \
        for (size_t i = 0; i < sizeof transform.name / sizeof(float); i++)                    \
            transform.name[i] = (float)sn_lua_number(L, 3 + (int)i, "each component");        \
        SN_LUA_TRY(L, sinew_local_pose_set(self_to_change(L), node, 1, &transform, &error));  \
        return 0;                                                                             \
    }

PART(translation)
PART(rotation)
PART(scale)

static int set_weight(lua_State *L) {
    sinew_local_pose *pose = self_to_change(L);
    const sinew_pose *rest = sinew_rig_rest_pose(sinew_local_pose_rig(pose));
    const int node = sn_lua_node(L, 2, rest->rig);
    const int target = sn_lua_target(L, 3, rest->rig, node);
    const int first = (int)(sinew_pose_weights(rest, node) - rest->values);
    const float weight = (float)sn_lua_number(L, 4, "the weight");
    SN_LUA_TRY(L, sinew_local_pose_set_values(pose, first + target, 1, &weight, &error));
    return 0;
}

static int set_property(lua_State *L) {
    sinew_local_pose *pose = self_to_change(L);
    const sinew_pose *rest = sinew_rig_rest_pose(sinew_local_pose_rig(pose));
    const int property = sn_lua_property_index(L, 2, rest->rig);
    const int width = sinew_rig_property(rest->rig, property)->width;
    const int first = (int)(sinew_pose_property(rest, property) - rest->values);
    float values[4];
    sn_lua_floats(L, 3, "the value", values, width);
    SN_LUA_TRY(L, sinew_local_pose_set_values(pose, first, width, values, &error));
    return 0;
}

static const luaL_Reg methods[] = {{"reset", reset},
                                   {"sample", sample},
                                   {"blend", blend},
                                   {"from_model", from_model},
                                   {"translation", get_translation},
                                   {"rotation", get_rotation},
                                   {"scale", get_scale},
                                   {"set_translation", set_translation},
                                   {"set_rotation", set_rotation},
                                   {"set_scale", set_scale},
                                   {"set_weight", set_weight},
                                   {"set_property", set_property},
                                   {NULL, NULL}};

const sn_lua_class sn_lua_pose_class = {
    .name = "sinew.pose", .methods = methods, .shared = sn_lua_pose_methods, .release = release};
