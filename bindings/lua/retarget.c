/* Retargeting clips and poses. */
#include "binding.h"

#include <sinew/retarget.h>

/* The library reports to a retargeter's `report` for as long as it lives. */
typedef struct retargeter_object {
    sn_lua_object object;
    sn_lua_report report;
} retargeter_object;

static sinew_contact_names read_contact(lua_State *L, int index, const char *what) {
    static const char *const names[] = {"event", "property", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, index, what, names);
    return (sinew_contact_names){sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "event")),
                                 sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "property"))};
}

static void read_chain(lua_State *L, const void *context, void *item) {
    static const char *const names[] = {"from", "from_end", "to", "to_end", "keep_shape", "leg", "contact", NULL};
    (void)context;
    const sn_lua_fields fields = sn_lua_read_fields(L, lua_gettop(L), "each of the chains", names);
    *(sinew_chain_pair *)item = (sinew_chain_pair){.size = sizeof(sinew_chain_pair),
                                                   .from = sn_lua_text(L, SN_LUA_FIELD(fields, "from")),
                                                   .from_end = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "from_end")),
                                                   .to = sn_lua_text(L, SN_LUA_FIELD(fields, "to")),
                                                   .to_end = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "to_end")),
                                                   .keep_shape = sn_lua_flag(L, SN_LUA_FIELD(fields, "keep_shape")),
                                                   .leg = sn_lua_flag(L, SN_LUA_FIELD(fields, "leg")),
                                                   .contact = read_contact(L, SN_LUA_FIELD(fields, "contact"))};
}

/* The two models and the options are at `first` and after it. Their memory is left on the stack. */
static sinew_retarget_options read_options(lua_State *L, int first) {
    static const char *const names[] = {"chains",    "example",    "arm_spread", "loose_feet", "additive",
                                        "root_node", "root_parts", "left_foot",  "right_foot", NULL};
    lua_settop(L, first + 2);
    sinew_retarget_options options = {.size = sizeof options};
    options.from_model = sn_lua_pin_model(L, first, "the motion's model");
    options.to_model = sn_lua_pin_model(L, first + 1, "the new model");
    const sn_lua_fields fields = sn_lua_read_fields(L, first + 2, "the options", names);
    options.arm_spread = sn_lua_number_or(L, SN_LUA_FIELD(fields, "arm_spread"), 0);
    options.loose_feet = sn_lua_flag(L, SN_LUA_FIELD(fields, "loose_feet"));
    options.additive = sn_lua_flag(L, SN_LUA_FIELD(fields, "additive"));
    options.root_node = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "root_node"));
    if (!lua_isnil(L, sn_lua_field(fields, "root_parts"))) {
        options.root_parts = sn_lua_root_parts(L, SN_LUA_FIELD(fields, "root_parts"));
        if (!options.root_parts || !options.root_node)
            sn_lua_raise(L, "root_parts needs a root_node, and at least one part that is true");
    }
    if (!lua_isnil(L, sn_lua_field(fields, "example")))
        options.example = sn_lua_pin_clip(L, SN_LUA_FIELD(fields, "example"));
    options.left_foot = read_contact(L, SN_LUA_FIELD(fields, "left_foot"));
    options.right_foot = read_contact(L, SN_LUA_FIELD(fields, "right_foot"));
    options.chains =
        sn_lua_list(L, SN_LUA_FIELD(fields, "chains"), sizeof *options.chains, read_chain, NULL, &options.chain_count);
    return options;
}

int sn_lua_retarget_clip(lua_State *L) {
    sinew_retarget_options options = read_options(L, 2);
    const sinew_clip *clip = sn_lua_pin_clip(L, 1, SN_LUA_SELF);
    sn_lua_report report;
    options.reporter = sn_lua_reporter(&report, true);
    options.from_humanoid = sinew_rig_humanoid(sinew_model_rig(options.from_model));
    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *result = NULL;
    SN_LUA_TRY(L, sinew_clip_retarget(clip, sinew_model_rig(options.to_model), &options, &result, &error));
    sn_lua_adopt(L, object, result, sinew_clip_memory(result));
    sn_lua_keep_warnings(L, &report);
    return 1;
}

int sn_lua_create_retargeter(lua_State *L) {
    sinew_retarget_options options = read_options(L, 1);
    const sinew_rig *from = sinew_model_rig(options.from_model);
    const sinew_rig *to = sinew_model_rig(options.to_model);
    retargeter_object *self = (retargeter_object *)sn_lua_new(L, &sn_lua_retargeter_class, sizeof *self);
    options.reporter = sn_lua_reporter(&self->report, true);
    sinew_retargeter *made = NULL;
    SN_LUA_TRY(L, sinew_retargeter_create(from, to, &options, &made, &error));
    sn_lua_adopt(L, &self->object, made, 512 * (size_t)(sinew_rig_node_count(from) + sinew_rig_node_count(to)));
    sn_lua_keep_warnings(L, &self->report);
    return 1;
}

static int move_clip(lua_State *L) {
    sn_lua_self(L, &sn_lua_retargeter_class);
    const sinew_clip *clip = sn_lua_pin_clip(L, 2, "the clip");
    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    retargeter_object *self = (retargeter_object *)sn_lua_self(L, &sn_lua_retargeter_class);
    sn_lua_reporter(&self->report, true);
    sinew_clip *result = NULL;
    SN_LUA_TRY(L, sinew_retargeter_move_clip(self->object.pointer, clip, &result, &error));
    /* A finalizer might use the retargeter while these are being pushed. */
    const sn_lua_report report = self->report;
    sn_lua_adopt(L, object, result, sinew_clip_memory(result));
    sn_lua_keep_warnings(L, &report);
    return 1;
}

static int drive(lua_State *L) {
    sn_lua_self(L, &sn_lua_retargeter_class);
    const double dt = sn_lua_number(L, 4, "dt");
    if (!sn_lua_test(L, 3, &sn_lua_layer_class))
        sn_lua_raise_type(L, 3, "the layer", "sinew.layer");
    const sn_lua_member layer = sn_lua_check_member(L, 3, &sn_lua_layer_class, sinew_animator_find_layer);
    const sinew_pose *pose = sn_lua_to_posed(L, 2, "the pose").pose;
    sinew_retargeter *retargeter = sn_lua_self(L, &sn_lua_retargeter_class)->pointer;
    SN_LUA_TRY(L, sinew_retargeter_drive(retargeter, pose, dt, layer.animator, layer.index, &error));
    return 0;
}

static int reset(lua_State *L) {
    sinew_retargeter_reset(sn_lua_self(L, &sn_lua_retargeter_class)->pointer);
    return 0;
}

static void release(void *pointer) {
    sinew_retargeter_destroy(pointer);
}

static const sn_lua_property properties[] = {{"warnings", sn_lua_warnings, NULL}, {NULL, NULL, NULL}};
static const luaL_Reg methods[] = {{"drive", drive}, {"reset", reset}, {NULL, NULL}};
static const luaL_Reg makers[] = {{"move_clip", move_clip}, {NULL, NULL}};

const sn_lua_class sn_lua_retargeter_class = {
    .name = "sinew.retargeter", .properties = properties, .methods = methods, .makers = makers, .release = release};
