/* Animators: their definition, parameters, time, overrides and snapshots. */
#include "choices.h"
#include "debugging.h"
#include "face.h"
#include "feet.h"
#include "springs.h"

#include <sinew/mirror.h>

static sn_lua_object *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_animator_class);
}

static void release(void *pointer) {
    sinew_animator_destroy(pointer);
}

static const sinew_rig *rig_of(const sinew_animator *animator) {
    return sinew_model_rig(sinew_animator_model(animator));
}

static void adopt(lua_State *L, sn_lua_object *object, sinew_animator *animator) {
    sn_lua_adopt(L, object, animator, 1024 + 12 * sizeof(float) * (size_t)sinew_rig_node_count(rig_of(animator)));
}

/* What an animator keeps in Lua: its model object, and where the paths of its masks start. */
static const char *const links[] = {"model", "root_bone", "entity_name"};

const sn_lua_object *sn_lua_animator_options(lua_State *L, int index, const char *what, sn_lua_report *report,
                                             sinew_animator_options *options) {
    static const char *const names[] = {
        "graph", "clips", "normalize_weights", "root_bone", "entity_name", "event_capacity", "inertial", "simd", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, index, what, names);
    *options = (sinew_animator_options){.size = sizeof *options,
                                        .reporter = sn_lua_reporter(report, true),
                                        .normalize_weights = sn_lua_flag(L, SN_LUA_FIELD(fields, "normalize_weights")),
                                        .root_bone = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "root_bone")),
                                        .entity_name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "entity_name")),
                                        .inertial = sn_lua_flag(L, SN_LUA_FIELD(fields, "inertial")),
                                        .simd = sn_lua_simd(L, SN_LUA_FIELD(fields, "simd")),
                                        .mirror = sinew_clip_mirror};
    if (!lua_isnil(L, sn_lua_field(fields, "event_capacity")))
        options->event_capacity = sn_lua_integer(L, SN_LUA_FIELD(fields, "event_capacity"), 1, 4096);
    options->clips = sn_lua_clip_list(L, SN_LUA_FIELD(fields, "clips"), &options->clip_count);
    const int graph_field = sn_lua_field(fields, "graph");
    return lua_isnil(L, graph_field) ? NULL : sn_lua_to_graph(L, graph_field);
}

int sn_lua_create_animator(lua_State *L) {
    lua_settop(L, 2);
    const sinew_model *model = sn_lua_pin_model(L, 1, "the model");
    sn_lua_report report;
    sinew_animator_options options;
    const sn_lua_object *graph = sn_lua_animator_options(L, 2, "the options", &report, &options);
    const sinew_animator_options *cooked = graph ? NULL : sinew_model_animator_options(model);

    sn_lua_object *object = sn_lua_new(L, &sn_lua_animator_class, sizeof *object);
    lua_pushvalue(L, 1);
    sn_lua_set_link(L, -2, "model");
    lua_pushstring(L, options.root_bone || !cooked ? options.root_bone : cooked->root_bone);
    sn_lua_set_link(L, -2, "root_bone");
    lua_pushstring(L, options.entity_name || !cooked ? options.entity_name : cooked->entity_name);
    sn_lua_set_link(L, -2, "entity_name");
    options.graph = graph ? graph->pointer : NULL;
    sinew_animator *animator = NULL;
    SN_LUA_TRY(L, sinew_animator_create(model, &options, &animator, &error));
    adopt(L, object, animator);
    sn_lua_keep_warnings(L, &report);
    return 1;
}

static int clone(lua_State *L) {
    const sn_lua_object *source = self(L);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_animator_class, sizeof *object);
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
        sn_lua_get_link(L, 1, links[i]);
        sn_lua_set_link(L, -2, links[i]);
    }
    sinew_animator *animator = NULL;
    SN_LUA_TRY(L, sinew_animator_clone(source->pointer, &animator, &error));
    adopt(L, object, animator);
    return 1;
}

/* The definition */

static const sinew_model *model_of(const void *animator) {
    return sinew_animator_model(animator);
}

static int get_model(lua_State *L) {
    const sn_lua_object *object = self(L);
    sn_lua_get_link(L, 1, "model");
    const sn_lua_object *model = lua_touserdata(L, -1);
    if (!model || !model->pointer) {
        sn_lua_push_model(L, model_of, object);
        lua_pushvalue(L, -1);
        sn_lua_set_link(L, 1, "model");
    }
    return 1;
}

static int set_graph(lua_State *L) {
    const sn_lua_object *object = self(L);
    lua_settop(L, 2);
    const sn_lua_object *graph = sn_lua_to_graph(L, 2);
    SN_LUA_TRY(L, sinew_animator_set_graph(object->pointer, graph->pointer, &error));
    return 0;
}

static int set_clip(lua_State *L) {
    sinew_animator *animator = self(L)->pointer;
    const sn_lua_object *clip = sn_lua_check(L, 2, &sn_lua_clip_class, "the clip");
    SN_LUA_TRY(L, sinew_animator_set_clip(animator, clip->pointer, &error));
    return 0;
}

static const char *clip_name(const void *animator, int index) {
    return sinew_clip_name(sinew_animator_clip(animator, index));
}

static int get_clips(lua_State *L) {
    return sn_lua_push_names(L, self(L), clip_name);
}

int sn_lua_clip_index(lua_State *L, int index, const sinew_animator *animator) {
    const char *name = NULL;
    const int clip = sn_lua_index_or_name(L, index, "clip", sinew_animator_clip_count(animator), &name);
    sinew_error error;
    return name ? sn_lua_found(L, sinew_animator_find_clip(animator, name, &error), &error) : clip;
}

static int find_clip(lua_State *L) {
    lua_settop(L, 2);
    sn_lua_object *clip = sn_lua_new(L, &sn_lua_clip_class, sizeof *clip);
    const sinew_animator *animator = self(L)->pointer;
    clip->pointer = sinew_clip_retain(sinew_animator_clip(animator, sn_lua_clip_index(L, 2, animator)));
    return 1;
}

/* Parameters */

static const char *parameter_name(const void *animator, int index) {
    const sinew_parameter_desc *parameter = sinew_graph_parameter(sinew_animator_graph(animator), index);
    return parameter ? parameter->name : NULL;
}

static int get_parameters(lua_State *L) {
    return sn_lua_push_names(L, self(L), parameter_name);
}

static int parameter_argument(lua_State *L, const sinew_animator *animator) {
    sinew_error error;
    return sn_lua_found(L, sinew_animator_find_parameter(animator, sn_lua_text(L, 2, "the parameter"), &error), &error);
}

static sinew_parameter_type parameter_type(const sinew_animator *animator, int parameter) {
    return sinew_graph_parameter(sinew_animator_graph(animator), parameter)->type;
}

static int get_parameter(lua_State *L) {
    const sinew_animator *animator = self(L)->pointer;
    const int parameter = parameter_argument(L, animator);
    const double value = sinew_animator_parameter(animator, parameter);
    const sinew_parameter_type type = parameter_type(animator, parameter);
    if (type == SINEW_PARAMETER_FLOAT)
        lua_pushnumber(L, value);
    else if (type == SINEW_PARAMETER_INTEGER)
        lua_pushinteger(L, (lua_Integer)value);
    else
        lua_pushboolean(L, value != 0);
    return 1;
}

static int set_parameter(lua_State *L) {
    sinew_animator *animator = self(L)->pointer;
    const int parameter = parameter_argument(L, animator);
    const sinew_parameter_type type = parameter_type(animator, parameter);
    const char *name = lua_tostring(L, 2);
    const double value = type == SINEW_PARAMETER_FLOAT || type == SINEW_PARAMETER_INTEGER ? sn_lua_number(L, 3, name)
                                                                                          : sn_lua_flag(L, 3, name);
    SN_LUA_TRY(L, sinew_animator_set_parameter(animator, parameter, value, &error));
    return 0;
}

static int trigger(lua_State *L) {
    static const char *const names[] = {"single_frame", NULL};
    sinew_animator *animator = self(L)->pointer;
    const int parameter = parameter_argument(L, animator);
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const bool single_frame = sn_lua_flag(L, SN_LUA_FIELD(fields, "single_frame"));
    SN_LUA_TRY(L, sinew_animator_set_trigger(animator, parameter, single_frame, &error));
    return 0;
}

/* Time */

static int pass_time(lua_State *L, sinew_status (*pass)(sinew_animator *, double, sinew_error *), const char *what) {
    sinew_animator *animator = self(L)->pointer;
    SN_LUA_TRY(L, pass(animator, sn_lua_number(L, 2, what), &error));
    return 0;
}

static int update(lua_State *L) {
    return pass_time(L, sinew_animator_update, "dt");
}

static int advance(lua_State *L) {
    return pass_time(L, sinew_animator_advance, "dt");
}

static int set_speed(lua_State *L) {
    return pass_time(L, sinew_animator_set_speed, "speed");
}

static int get_speed(lua_State *L) {
    lua_pushnumber(L, sinew_animator_speed(self(L)->pointer));
    return 1;
}

static int evaluate(lua_State *L) {
    sinew_animator_evaluate(self(L)->pointer);
    return 0;
}

static int reset(lua_State *L) {
    sinew_animator_reset(self(L)->pointer);
    return 0;
}

static int get_paused(lua_State *L) {
    lua_pushboolean(L, sinew_animator_paused(self(L)->pointer));
    return 1;
}

static int set_paused(lua_State *L) {
    sinew_animator_set_paused(self(L)->pointer, sn_lua_flag(L, 2, "paused"));
    return 0;
}

/* Results */

static int get_events_overflowed(lua_State *L) {
    lua_pushboolean(L, sinew_animator_events_overflowed(self(L)->pointer));
    return 1;
}

static int local_pose(lua_State *L) {
    const sn_lua_object *object = self(L);
    const int count = sinew_rig_node_count(rig_of(object->pointer));
    sinew_transform *transforms = sn_lua_scratch(L, count, sizeof *transforms);
    SN_LUA_TRY(L, sinew_animator_local_pose(object->pointer, transforms, count, &error));
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        sn_lua_push_transform(L, transforms[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int set_detail(lua_State *L) {
    static const char *const names[] = {"rigid", NULL};
    const sn_lua_object *object = self(L);
    lua_settop(L, 3);
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const bool rigid = sn_lua_flag(L, SN_LUA_FIELD(fields, "rigid"));
    const sn_lua_object *mask = sn_lua_to_mask(L, 2, 1);
    SN_LUA_TRY(L, sinew_animator_set_detail(object->pointer, mask->pointer, rigid, &error));
    return 0;
}

static int set_root_motion(lua_State *L) {
    sinew_animator *animator = self(L)->pointer;
    const char *node = sn_lua_text_or_null(L, 2, "the node");
    const unsigned parts = sn_lua_root_parts(L, 3, "the parts");
    SN_LUA_TRY(L, sinew_animator_set_root_motion(animator, node, parts, &error));
    return 0;
}

static int root_motion(lua_State *L) {
    float motion[4];
    sinew_animator_root_delta(self(L)->pointer, motion, &motion[3]);
    return sn_lua_push_numbers(L, motion, 4);
}

/* Morph overrides */

static int override_weights(lua_State *L) {
    const sn_lua_object *object = self(L);
    int count = 0;
    const float *weights = lua_isnoneornil(L, 2) ? NULL : sn_lua_float_list(L, 2, "weights", &count);
    SN_LUA_TRY(L, sinew_animator_override_weights(object->pointer, weights, count, &error));
    return 0;
}

static int override_target(lua_State *L) {
    static const char *const names[] = {"blend", "node", NULL};
    sinew_animator *animator = self(L)->pointer;
    const char *name = sn_lua_text(L, 2, "the target");
    const bool clear = lua_isnoneornil(L, 3);
    const float value = (float)sn_lua_number_or(L, 3, "the value", 0);
    const sn_lua_fields fields = sn_lua_read_fields(L, 4, "the options", names);
    const float blend = clear ? 0 : (float)sn_lua_number_or(L, SN_LUA_FIELD(fields, "blend"), 1);
    const int node_field = sn_lua_field(fields, "node");
    const int node = lua_isnil(L, node_field) ? -1 : sn_lua_node(L, node_field, rig_of(animator));
    sinew_error missing;
    const int target = sn_lua_found(L, sinew_animator_find_target_name(animator, name, &missing), &missing);
    SN_LUA_TRY(L, sinew_animator_override_target(animator, node, target, value, blend, &error));
    return 0;
}

/* Snapshots */

static int save(lua_State *L) {
    const sn_lua_object *object = self(L);
    const size_t size = sinew_animator_snapshot_size(object->pointer);
    char *snapshot = sn_lua_scratch(L, 1, size);
    SN_LUA_TRY(L, sinew_animator_save(object->pointer, snapshot, size, &error));
    lua_pushlstring(L, snapshot, size);
    return 1;
}

static int restore(lua_State *L) {
    static const char *const names[] = {"skip_pose", NULL};
    const sn_lua_object *object = self(L);
    if (lua_type(L, 2) != LUA_TSTRING)
        sn_lua_raise_type(L, 2, "the snapshot", "a string");
    size_t size = 0;
    const char *snapshot = lua_tolstring(L, 2, &size);
    const sn_lua_fields fields = sn_lua_read_fields(L, 3, "the options", names);
    const bool skip_pose = sn_lua_flag(L, SN_LUA_FIELD(fields, "skip_pose"));
    SN_LUA_TRY(L, (skip_pose ? sinew_animator_restore_state : sinew_animator_restore)(object->pointer, snapshot, size,
                                                                                      &error));
    return 0;
}

static const sn_lua_property properties[] = {{"model", get_model, NULL},
                                             {"clips", get_clips, NULL},
                                             {"layers", sn_lua_animator_layers, NULL},
                                             {"parameters", get_parameters, NULL},
                                             {"expressions", sn_lua_expressions, NULL},
                                             {"warnings", sn_lua_warnings, NULL},
                                             {"speed", get_speed, set_speed},
                                             {"paused", get_paused, set_paused},
                                             {"seed", sn_lua_seed, sn_lua_set_seed},
                                             {"clip_set", sn_lua_clip_set, NULL},
                                             {"clip_sets", sn_lua_clip_sets, NULL},
                                             {"events", sn_lua_animator_events, NULL},
                                             {"events_overflowed", get_events_overflowed, NULL},
                                             {NULL, NULL, NULL}};

static const luaL_Reg methods[] = {{"set_graph", set_graph},
                                   {"set_clip", set_clip},
                                   {"clip", find_clip},
                                   {"add_layer", sn_lua_add_layer},
                                   {"remove_layer", sn_lua_remove_layer},
                                   {"layer", sn_lua_find_layer},
                                   {"add_constraint", sn_lua_add_constraint},
                                   {"add_own_constraints", sn_lua_add_own_constraints},
                                   {"constraint", sn_lua_find_constraint},
                                   {"set_world", sn_lua_set_world},
                                   {"teleport", sn_lua_teleport},
                                   {"world", sn_lua_world},
                                   {"add_feet", sn_lua_add_feet},
                                   {"feet_count", sn_lua_feet_count},
                                   {"set_feet_weight", sn_lua_set_feet_weight},
                                   {"feet_weight", sn_lua_feet_weight},
                                   {"feet_rays", sn_lua_feet_rays},
                                   {"set_ground", sn_lua_set_ground},
                                   {"find_ground", sn_lua_find_ground},
                                   {"footprint", sn_lua_footprint},
                                   {"set_springs", sn_lua_set_springs},
                                   {"set_spring_weight", sn_lua_set_spring_weight},
                                   {"spring_weight", sn_lua_spring_weight},
                                   {"set_wind", sn_lua_set_wind},
                                   {"add_face", sn_lua_add_face},
                                   {"set_expression", sn_lua_set_expression},
                                   {"expression", sn_lua_expression},
                                   {"set_gaze", sn_lua_set_gaze},
                                   {"get", get_parameter},
                                   {"set", set_parameter},
                                   {"trigger", trigger},
                                   {"update", update},
                                   {"advance", advance},
                                   {"evaluate", evaluate},
                                   {"explain", sn_lua_explain},
                                   {"inspect", sn_lua_inspect},
                                   {"reset", reset},
                                   {"local_pose", local_pose},
                                   {"set_detail", set_detail},
                                   {"set_root_motion", set_root_motion},
                                   {"root_motion", root_motion},
                                   {"set_warp", sn_lua_set_warp},
                                   {"warp", sn_lua_warp},
                                   {"set_clip_set", sn_lua_set_clip_set},
                                   {"override_weights", override_weights},
                                   {"override_target", override_target},
                                   {"save", save},
                                   {"restore", restore},
                                   {NULL, NULL}};

static const luaL_Reg makers[] = {
    {"clone", clone}, {"record", sn_lua_record}, {"attach", sn_lua_attach}, {"wear", sn_lua_wear}, {NULL, NULL}};

const sn_lua_class sn_lua_animator_class = {.name = "sinew.animator",
                                            .properties = properties,
                                            .methods = methods,
                                            .makers = makers,
                                            .shared = sn_lua_pose_methods,
                                            .release = release};
