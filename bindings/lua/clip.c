/* Clips: building them from curves, giving them events, and binding them to other models. */
#include "binding.h"

#include <sinew/root_motion.h>

static sn_lua_object *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_clip_class);
}

static void release(void *pointer) {
    sinew_clip_release(pointer);
}

const sinew_clip *sn_lua_pin_clip(lua_State *L, int index, const char *what) {
    sn_lua_check(L, index, &sn_lua_clip_class, what);
    sn_lua_object *own = sn_lua_new(L, &sn_lua_clip_class, sizeof *own);
    own->pointer = sinew_clip_retain(sn_lua_check(L, index, &sn_lua_clip_class, what)->pointer);
    return own->pointer;
}

static void read_clip(lua_State *L, const void *context, void *item) {
    (void)context;
    *(const sinew_clip **)item = sn_lua_pin_clip(L, lua_gettop(L), "each of the clips");
}

const sinew_clip *const *sn_lua_clip_list(lua_State *L, int index, const char *what, int *count) {
    return sn_lua_list(L, index, what, sizeof(const sinew_clip *), read_clip, NULL, count);
}

static void read_event(lua_State *L, const void *context, void *item) {
    (void)context;
    static const char *const names[] = {"time", "end_time", "name", "number", "string", "json", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, lua_gettop(L), "an event", names);
    sinew_event_desc *event = item;
    event->size = sizeof *event;
    event->time = sn_lua_number(L, SN_LUA_FIELD(fields, "time"));
    event->end_time = sn_lua_number_or(L, SN_LUA_FIELD(fields, "end_time"), 0);
    event->name = sn_lua_text(L, SN_LUA_FIELD(fields, "name"));
    event->number = sn_lua_number_or(L, SN_LUA_FIELD(fields, "number"), 0);
    event->string = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "string"));
    size_t length = 0;
    if (!lua_isnil(L, sn_lua_field(fields, "json")))
        event->json = sn_lua_json(L, SN_LUA_FIELD(fields, "json"), &length);
}

int sn_lua_create_clip(lua_State *L) {
    static const char *const names[] = {"name", "alias", "curves", "events", "duration", NULL};
    lua_settop(L, 2);
    const sinew_rig *rig = sinew_model_rig(sn_lua_pin_model(L, 1, "the model"));
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the clip", names);
    sn_lua_report report;
    sinew_clip_desc desc = {.size = sizeof desc,
                            .name = sn_lua_text(L, SN_LUA_FIELD(fields, "name")),
                            .duration = sn_lua_number_or(L, SN_LUA_FIELD(fields, "duration"), 0),
                            .reporter = sn_lua_reporter(&report, true),
                            .alias = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "alias"))};
    desc.curves = sn_lua_curve_list(L, SN_LUA_FIELD(fields, "curves"), rig, &desc.curve_count);
    desc.events =
        sn_lua_list(L, SN_LUA_FIELD(fields, "events"), sizeof *desc.events, read_event, NULL, &desc.event_count);

    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *clip = NULL;
    SN_LUA_TRY(L, sinew_clip_create(rig, &desc, &clip, &error));
    sn_lua_adopt(L, object, clip, sinew_clip_memory(clip));
    sn_lua_keep_warnings(L, &report);
    return 1;
}

static int with_events(lua_State *L) {
    const sn_lua_object *source = self(L);
    lua_settop(L, 2);
    int count = 0;
    const sinew_event_desc *events = sn_lua_list(L, 2, "the events", sizeof *events, read_event, NULL, &count);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *clip = NULL;
    SN_LUA_TRY(L, sinew_clip_with_events(source->pointer, events, count, &clip, &error));
    object->pointer = clip;
    return 1;
}

static void read_rename(lua_State *L, const void *context, void *item) {
    (void)context;
    const int pair = lua_gettop(L);
    lua_rawgeti(L, pair, 1);
    lua_rawgeti(L, pair, 2);
    sinew_rename *rename = item;
    rename->from = sn_lua_text(L, pair + 1, "each key of renames");
    rename->to = sn_lua_text(L, pair + 2, "each value of renames");
}

void sn_lua_push_pairs(lua_State *L, int index, const char *what) {
    lua_newtable(L);
    if (lua_isnil(L, index))
        return;
    if (!lua_istable(L, index))
        sn_lua_raise_type(L, index, what, "a table");
    lua_pushnil(L);
    for (int count = 1; lua_next(L, index); count++) {
        lua_createtable(L, 2, 0);
        lua_insert(L, -2);
        lua_rawseti(L, -2, 2);
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, 1);
        lua_rawseti(L, -3, count);
    }
}

sinew_bind_options sn_lua_bind_options(lua_State *L, int index, bool for_clip, sn_lua_report *report) {
    static const char *const names[] = {"name", "renames", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, index, "the options", for_clip ? names : names + 1);
    sinew_bind_options options = {.size = sizeof options, .reporter = sn_lua_reporter(report, true)};
    if (for_clip)
        options.name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "name"));
    sn_lua_push_pairs(L, SN_LUA_FIELD(fields, "renames"));
    options.renames =
        sn_lua_list(L, lua_gettop(L), "renames", sizeof *options.renames, read_rename, NULL, &options.rename_count);
    return options;
}

static int bind(lua_State *L) {
    const sn_lua_object *source = self(L);
    const sn_lua_object *model = sn_lua_check(L, 2, &sn_lua_model_class, "the model");
    sn_lua_report report;
    const sinew_bind_options options = sn_lua_bind_options(L, 3, true, &report);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *clip = NULL;
    SN_LUA_TRY(L, sinew_clip_bind(source->pointer, sinew_model_rig(model->pointer), &options, &clip, &error));
    sn_lua_adopt(L, object, clip, sinew_clip_memory(clip));
    sn_lua_keep_warnings(L, &report);
    return 1;
}

static int velocity(lua_State *L) {
    const sinew_clip *clip = self(L)->pointer;
    const int node = sn_lua_node(L, 2, sinew_clip_rig(clip));
    sinew_velocity found;
    SN_LUA_TRY(L, sinew_clip_velocity(clip, node, sn_lua_number(L, 3, "the time"), &found, &error));
    return sn_lua_push_velocity(L, &found);
}

static int root_motion(lua_State *L) {
    const sinew_clip *clip = self(L)->pointer;
    const int node = sn_lua_node(L, 2, sinew_clip_rig(clip));
    const double time = sn_lua_number(L, 3, "the time");
    const unsigned parts = sn_lua_root_parts(L, 4, "the parts");
    float motion[4];
    SN_LUA_TRY(L, sinew_clip_root_motion(clip, node, parts, time, NULL, motion, &motion[3], &error));
    return sn_lua_push_numbers(L, motion, 4);
}

static int get_name(lua_State *L) {
    sn_lua_push_text(L, sinew_clip_name(self(L)->pointer));
    return 1;
}

static int get_duration(lua_State *L) {
    lua_pushnumber(L, sinew_clip_duration(self(L)->pointer));
    return 1;
}

static int get_alias(lua_State *L) {
    sn_lua_push_text(L, sinew_clip_alias(self(L)->pointer));
    return 1;
}

static int get_events(lua_State *L) {
    const sinew_clip *clip = sn_lua_pin_clip(L, 1, SN_LUA_SELF);
    lua_newtable(L);
    for (int i = 0; i < sinew_clip_event_count(clip); i++) {
        const sinew_event_desc *event = sinew_clip_event(clip, i);
        lua_newtable(L);
        sn_lua_put_number(L, "time", event->time);
        if (event->end_time > 0)
            sn_lua_put_number(L, "end_time", event->end_time);
        sn_lua_put_payload(L, event);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void sn_lua_put_payload(lua_State *L, const sinew_event_desc *event) {
    sn_lua_put_text(L, "name", event->name);
    sn_lua_put_number(L, "number", event->number);
    sn_lua_put_text(L, "string", event->string);
    sn_lua_put_text(L, "json", event->json);
}

static const sn_lua_property properties[] = {
    {"name", get_name, NULL},     {"alias", get_alias, NULL},          {"duration", get_duration, NULL},
    {"events", get_events, NULL}, {"warnings", sn_lua_warnings, NULL}, {NULL, NULL, NULL}};
static const luaL_Reg methods[] = {{"velocity", velocity}, {NULL, NULL}};
static const luaL_Reg makers[] = {{"root_motion", root_motion},
                                  {"with_events", with_events},
                                  {"bind", bind},
                                  {"curves", sn_lua_read_curves},
                                  {"rename", sn_lua_rename_clip},
                                  {"trim", sn_lua_trim_clip},
                                  {"change_speed", sn_lua_change_speed},
                                  {"resample", sn_lua_resample},
                                  {"add_curves", sn_lua_add_curves},
                                  {"drop_curves", sn_lua_drop_curves},
                                  {"keep_curves", sn_lua_keep_curves},
                                  {"close_loop", sn_lua_close_loop},
                                  {"in_place", sn_lua_in_place},
                                  {"mirror", sn_lua_mirror_clip},
                                  {"retarget", sn_lua_retarget_clip},
                                  {NULL, NULL}};

const sn_lua_class sn_lua_clip_class = {
    .name = "sinew.clip", .properties = properties, .methods = methods, .makers = makers, .release = release};
