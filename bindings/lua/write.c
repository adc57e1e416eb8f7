/* A model as the bytes of a .glb file. The module itself writes no file. */
#include "binding.h"

#include <sinew/write.h>

const sn_lua_class sn_lua_written_class = {.name = "sinew.written", .release = sinew_written_free};

/* How a model was loaded. */
typedef struct origin {
    const char *source; /* left on the stack; NULL if it came from memory */
    bool may_lack_images;
} origin;

static origin origin_of(lua_State *L, int model) {
    sn_lua_get_link(L, model, "source");
    sn_lua_get_link(L, model, "may_lack_images");
    return (origin){lua_tostring(L, -2), lua_toboolean(L, -1)};
}

typedef struct listed_attachment {
    const sn_lua_object *object;
    origin origin;
} listed_attachment;

static void read_attachment(lua_State *L, const void *context, void *item) {
    (void)context;
    const int index = lua_gettop(L);
    listed_attachment *listed = item;
    listed->object = sn_lua_check(L, index, &sn_lua_attachment_class, "each of the attachments");
    sn_lua_get_link(L, index, "model");
    listed->origin = origin_of(L, lua_gettop(L));
}

static void warn_of_images(sinew_reporter reporter) {
    const char *message =
        "a model was loaded without keep_images, so its textures are left out unless a glTF source has them";
    reporter.report(reporter.user, &(sinew_problem){.severity = SINEW_SEVERITY_WARNING, .message = message});
}

int sn_lua_write_model(lua_State *L) {
    static const char *const names[] = {"clips", "attachments", "source", "allow_outside", "as_stored", NULL};
    lua_settop(L, 2);
    const sinew_model *model = sn_lua_pin_model(L, 1, "the model");
    const sn_lua_fields fields = sn_lua_read_fields(L, 2, "the options", names);
    sn_lua_report report;
    const sinew_load_options loading = {.size = sizeof loading,
                                        .allow_outside = sn_lua_flag(L, SN_LUA_FIELD(fields, "allow_outside"))};
    sinew_write_options options = {.size = sizeof options,
                                   .source_options = &loading,
                                   .as_stored = sn_lua_flag(L, SN_LUA_FIELD(fields, "as_stored")),
                                   .reporter = sn_lua_reporter(&report, false)};
    origin own = origin_of(L, 1);
    const int source = sn_lua_field(fields, "source");
    const bool with_sources = lua_isnil(L, source) || lua_toboolean(L, source);
    if (with_sources)
        options.source = lua_isnil(L, source) ? own.source : sn_lua_text(L, source, "source");
    if (!lua_isnil(L, sn_lua_field(fields, "clips")))
        options.clips = sn_lua_clip_list(L, SN_LUA_FIELD(fields, "clips"), &options.clip_count);
    const listed_attachment *listed = sn_lua_list(L, SN_LUA_FIELD(fields, "attachments"), sizeof *listed,
                                                  read_attachment, NULL, &options.attachment_count);
    sinew_write_attachment *attachments = sn_lua_scratch(L, options.attachment_count, sizeof *attachments);
    options.attachments = attachments;
    sn_lua_object *written = sn_lua_new(L, &sn_lua_written_class, sizeof *written);

    /* Lua allocates no more, so these stay open. */
    for (int i = 0; i < options.attachment_count; i++) {
        const sn_lua_attachment *held = listed[i].object->pointer;
        if (!held)
            sn_lua_raise(L, "attachment %d is closed", i + 1);
        attachments[i] = (sinew_write_attachment){.size = sizeof *attachments,
                                                  .model = held->model,
                                                  .link = held->attachment,
                                                  .source = with_sources ? listed[i].origin.source : NULL};
        own.may_lack_images |= listed[i].origin.may_lack_images;
    }
    if (own.may_lack_images)
        warn_of_images(options.reporter);
    size_t size = 0;
    SN_LUA_TRY(L, sinew_model_write_memory(model, &options, &written->pointer, &size, &error));
    lua_pushlstring(L, written->pointer, size);
    sn_lua_close(written);
    sn_lua_push_warnings(L, &report);
    return 2;
}
