/* An update's events, as a list of tables. */
#include "binding.h"

/* Sets the fields of the table on top of the stack. `pin` keeps the event's clip, and so its payload, alive. */
static void put_event(lua_State *L, const sn_lua_object *animator, int index, sn_lua_object *pin) {
    const sinew_event *borrowed = sinew_animator_event(animator->pointer, index);
    if (!borrowed)
        return;
    const sinew_event event = *borrowed;
    sn_lua_close(pin);
    pin->pointer = sinew_clip_retain(event.clip);

    sn_lua_put_text(L, "state", event.state);
    sn_lua_put_enum(L, "type", SINEW_ENUM_EVENT, (int)event.type);
    sn_lua_put_text(L, "layer", sinew_layer_name(animator->pointer, event.layer));
    sn_lua_put_text(L, "clip", sinew_clip_name(event.clip));
    sn_lua_put_number(L, "time", event.time);
    sn_lua_put_number(L, "weight", event.weight);
    if (event.data)
        sn_lua_put_payload(L, event.data);
    if (event.data && event.data->end_time > 0) {
        lua_pushboolean(L, true);
        lua_setfield(L, -2, "span");
    }
}

int sn_lua_animator_events(lua_State *L) {
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    const int count = sinew_animator_event_count(animator->pointer);
    sn_lua_object *pin = count > 0 ? sn_lua_new(L, &sn_lua_clip_class, sizeof *pin) : NULL;
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_newtable(L);
        put_event(L, animator, i, pin);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}
