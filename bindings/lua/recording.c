/* An animator's calls as a take. */
#include "debugging.h"

#include <sinew/cook.h>

#include <string.h>

static void release(void *recording) {
    sinew_recording_destroy(recording);
}

static sn_lua_object *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_recording_class);
}

int sn_lua_record(lua_State *L) {
    static const char *const names[] = {"model", "graph", "keys", "limit", NULL};
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    sinew_record_options options = {sizeof options, .model = sn_lua_text(L, SN_LUA_FIELD(fields, "model"))};
    options.graph = sn_lua_text_or_null(L, SN_LUA_FIELD(fields, "graph"));
    size_t length;
    if (!lua_isnil(L, sn_lua_field(fields, "keys")))
        options.keys = sn_lua_json(L, SN_LUA_FIELD(fields, "keys"), &length);
    if (!lua_isnil(L, sn_lua_field(fields, "limit")))
        options.limit = (size_t)sn_lua_integer(L, SN_LUA_FIELD(fields, "limit"), 1, 1 << 30);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_recording_class, sizeof *object);
    sinew_recording *recording;
    SN_LUA_TRY(L, sinew_recording_start(animator->pointer, &options, &recording, &error));
    sn_lua_adopt(L, object, recording, options.limit ? options.limit : 16 << 20);
    return 1;
}

static int stop(lua_State *L) {
    sinew_recording_stop(self(L)->pointer);
    return 0;
}

static int get_frame_count(lua_State *L) {
    lua_pushinteger(L, sinew_recording_frame_count(self(L)->pointer));
    return 1;
}

static int get_fault(lua_State *L) {
    sinew_error error;
    sn_lua_push_text(L, sinew_recording_check(self(L)->pointer, &error) == SINEW_OK ? NULL : error.message);
    return 1;
}

static int take(lua_State *L) {
    static const char *const names[] = {"partial", NULL};
    const sn_lua_object *recording = self(L);
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    const bool partial = sn_lua_flag(L, SN_LUA_FIELD(fields, "partial"));
    /* Making room may run a finalizer that closes the recording or adds to it, so it is asked again after that. */
    char *copy = NULL;
    for (size_t room = 0;;) {
        const char *text = NULL;
        size_t length = 0;
        sinew_error error;
        if (sinew_recording_take(recording->pointer, &text, &length, &error) != SINEW_OK && !(partial && text))
            sn_lua_raise(L, "%s", error.message);
        if (copy && length <= room) {
            lua_pushlstring(L, memcpy(copy, text, length), length);
            return 1;
        }
        lua_settop(L, 1);
        room = length;
        copy = sn_lua_scratch(L, 1, room);
    }
}

static int cook(lua_State *L) {
    const sn_lua_object *recording = self(L);
    sn_lua_object *holder = sn_lua_new(L, &sn_lua_cooked_class, sizeof *holder);
    const sinew_cook_options options = {sizeof options, .floats = true,
                                        .animator = sinew_recording_definition(recording->pointer)};
    sinew_cooked *cooked;
    SN_LUA_TRY(L, sinew_model_cook(sinew_recording_model(recording->pointer), &options, &cooked, &error));
    holder->pointer = cooked;
    lua_pushlstring(L, cooked->bytes, cooked->byte_count);
    sn_lua_close(holder);
    return 1;
}

static const sn_lua_property properties[] = {
    {"frame_count", get_frame_count, NULL}, {"fault", get_fault, NULL}, {NULL, NULL, NULL}};
static const luaL_Reg methods[] = {{"stop", stop}, {"take", take}, {NULL, NULL}};
static const luaL_Reg makers[] = {{"cook", cook}, {NULL, NULL}};

const sn_lua_class sn_lua_recording_class = {
    .name = "sinew.recording", .properties = properties, .methods = methods, .makers = makers, .release = release};
