/* Clips: building them from curves, giving them events, and binding them to other models. */
#include "binding.h"

static sn_lua_object *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_clip_class);
}

static void release(void *pointer) {
    sinew_clip_release(pointer);
}

/* Reads the element on top of the stack into `item`. Whatever it leaves on the stack stays alive. */
typedef void element_reader(lua_State *L, void *item);

/* A list, or nil, as an array that is left on the stack. */
static void *read_list(lua_State *L, int index, const char *what, size_t size, element_reader *read, int *count) {
    *count = lua_isnil(L, index) ? 0 : sn_lua_length(L, index, what);
    char *items = sn_lua_scratch(L, *count, size);
    lua_newtable(L);
    const int kept = lua_gettop(L);
    for (int i = 0; i < *count; i++) {
        lua_rawgeti(L, index, i + 1);
        read(L, items + (size_t)i * size);
        sn_lua_stash(L, kept);
    }
    return items;
}

static void read_clip(lua_State *L, void *item) {
    const sn_lua_object *given = sn_lua_check(L, lua_gettop(L), &sn_lua_clip_class, "each of the clips");
    sn_lua_object *own = sn_lua_new(L, &sn_lua_clip_class, sizeof *own);
    own->pointer = sinew_clip_retain(given->pointer);
    *(const sinew_clip **)item = own->pointer;
}

const sinew_clip *const *sn_lua_clip_list(lua_State *L, int index, const char *what, int *count) {
    return read_list(L, index, what, sizeof(const sinew_clip *), read_clip, count);
}

static void read_event(lua_State *L, void *item) {
    static const char *const names[] = {"time", "name", "number", "string", "json", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, lua_gettop(L), "an event", names);
    sinew_event_desc *event = item;
    event->size = sizeof *event;
    event->time = sn_lua_number(L, SN_LUA_FIELD(fields, "time"));
    event->name = sn_lua_text(L, SN_LUA_FIELD(fields, "name"));
    event->number = sn_lua_number_or(L, SN_LUA_FIELD(fields, "number"), 0);
    event->string = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "string"));
    size_t length = 0;
    if (!lua_isnil(L, sn_lua_field(fields, "json")))
        event->json = sn_lua_json(L, SN_LUA_FIELD(fields, "json"), &length);
}

static void read_curve(lua_State *L, void *item) {
    static const char *const names[] = {"node", "channel", "property", "interpolation", "times", "values", NULL};
    static const char *const channels[] = {"translation", "rotation", "scale", "weights", NULL};
    static const char *const interpolations[] = {"linear", "step", "cubic_spline", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, lua_gettop(L), "a curve", names);
    sinew_curve_desc *curve = item;
    curve->size = sizeof *curve;
    curve->name = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "property"));
    curve->channel = SINEW_CHANNEL_PROPERTY;
    if (!curve->name) {
        curve->name = sn_lua_text(L, SN_LUA_FIELD(fields, "node"));
        curve->channel = (sinew_channel)sn_lua_choice(L, SN_LUA_FIELD(fields, "channel"), channels, -1);
    }
    curve->interpolation = (sinew_interpolation)sn_lua_choice(L, SN_LUA_FIELD(fields, "interpolation"), interpolations,
                                                              SINEW_INTERPOLATION_LINEAR);
    int value_count = 0;
    curve->times = sn_lua_float_list(L, SN_LUA_FIELD(fields, "times"), &curve->key_count);
    curve->values = sn_lua_float_list(L, SN_LUA_FIELD(fields, "values"), &value_count);
    curve->value_count = (size_t)value_count;
}

int sn_lua_create_clip(lua_State *L) {
    static const char *const names[] = {"name", "curves", "events", "duration", NULL};
    const sn_lua_object *model = sn_lua_check(L, 1, &sn_lua_model_class, "the model");
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the clip", names);
    sn_lua_report report;
    sinew_clip_desc desc = {.size = sizeof desc,
                            .name = sn_lua_text(L, SN_LUA_FIELD(fields, "name")),
                            .duration = sn_lua_number_or(L, SN_LUA_FIELD(fields, "duration"), 0),
                            .reporter = sn_lua_reporter(&report, true)};
    desc.curves = read_list(L, SN_LUA_FIELD(fields, "curves"), sizeof *desc.curves, read_curve, &desc.curve_count);
    desc.events = read_list(L, SN_LUA_FIELD(fields, "events"), sizeof *desc.events, read_event, &desc.event_count);

    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *clip = NULL;
    SN_LUA_TRY(L, sinew_clip_create(sinew_model_rig(model->pointer), &desc, &clip, &error));
    sn_lua_adopt(L, object, clip, sinew_clip_memory(clip));
    sn_lua_keep_warnings(L, &report);
    return 1;
}

static int with_events(lua_State *L) {
    const sn_lua_object *source = self(L);
    lua_settop(L, 2);
    int count = 0;
    const sinew_event_desc *events = read_list(L, 2, "the events", sizeof *events, read_event, &count);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *clip = NULL;
    SN_LUA_TRY(L, sinew_clip_with_events(source->pointer, events, count, &clip, &error));
    object->pointer = clip;
    return 1;
}

static void read_rename(lua_State *L, void *item) {
    const int pair = lua_gettop(L);
    lua_rawgeti(L, pair, 1);
    lua_rawgeti(L, pair, 2);
    sinew_rename *rename = item;
    rename->from = sn_lua_text(L, pair + 1, "each key of renames");
    rename->to = sn_lua_text(L, pair + 2, "each value of renames");
}

/* Pushes {{key, value}, ...} for a table or nil. */
static void push_pairs(lua_State *L, int index, const char *what) {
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

sinew_bind_options sn_lua_bind_options(lua_State *L, int index, sn_lua_report *report) {
    static const char *const names[] = {"renames", NULL};
    const sn_lua_fields fields = sn_lua_read_fields(L, index, "the options", names);
    sinew_bind_options options = {.size = sizeof options, .reporter = sn_lua_reporter(report, true)};
    push_pairs(L, SN_LUA_FIELD(fields, "renames"));
    options.renames =
        read_list(L, lua_gettop(L), "renames", sizeof *options.renames, read_rename, &options.rename_count);
    return options;
}

static int bind(lua_State *L) {
    const sn_lua_object *source = self(L);
    const sn_lua_object *model = sn_lua_check(L, 2, &sn_lua_model_class, "the model");
    sn_lua_report report;
    const sinew_bind_options options = sn_lua_bind_options(L, 3, &report);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_clip_class, sizeof *object);
    sinew_clip *clip = NULL;
    SN_LUA_TRY(L, sinew_clip_bind(source->pointer, sinew_model_rig(model->pointer), &options, &clip, &error));
    sn_lua_adopt(L, object, clip, sinew_clip_memory(clip));
    sn_lua_keep_warnings(L, &report);
    return 1;
}

static int get_name(lua_State *L) {
    sn_lua_push_text(L, sinew_clip_name(self(L)->pointer));
    return 1;
}

static int get_duration(lua_State *L) {
    lua_pushnumber(L, sinew_clip_duration(self(L)->pointer));
    return 1;
}

static int get_events(lua_State *L) {
    const sn_lua_object *source = self(L);
    sn_lua_object *pinned = sn_lua_new(L, &sn_lua_clip_class, sizeof *pinned);
    pinned->pointer = sinew_clip_retain(source->pointer);
    lua_newtable(L);
    for (int i = 0; i < sinew_clip_event_count(pinned->pointer); i++) {
        const sinew_event_desc *event = sinew_clip_event(pinned->pointer, i);
        lua_newtable(L);
        sn_lua_put_number(L, "time", event->time);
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

static const sn_lua_property properties[] = {{"name", get_name, NULL},
                                             {"duration", get_duration, NULL},
                                             {"events", get_events, NULL},
                                             {"warnings", sn_lua_warnings, NULL},
                                             {NULL, NULL, NULL}};
static const luaL_Reg makers[] = {{"with_events", with_events}, {"bind", bind}, {NULL, NULL}};

const sn_lua_class sn_lua_clip_class = {
    .name = "sinew.clip", .properties = properties, .makers = makers, .release = release};
