/* Decisions about transitions, as a list of tables or in words. */
#include "debugging.h"

#include <stdlib.h>

const sn_lua_class sn_lua_memory_class = {.name = "sinew.memory", .release = free};

typedef struct told {
    sinew_decision decision;
    sinew_reason reason;
} told;

/* The library must never be left by a Lua error, so its decisions wait in memory that an object owns. */
typedef struct decision_list {
    sn_lua_object memory;
    const sinew_animator *animator;
    size_t count, capacity;
    bool failed;
} decision_list;

static void keep(void *user, const sinew_decision *decision) {
    decision_list *list = user;
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 16;
        void *larger = realloc(list->memory.pointer, capacity * sizeof(told));
        list->failed |= !larger;
        if (!larger)
            return;
        list->memory.pointer = larger;
        list->capacity = capacity;
    }
    ((told *)list->memory.pointer)[list->count++] = (told){*decision, sinew_decision_reason(list->animator, decision)};
}

static void push_decision(lua_State *L, const sinew_graph *graph, const sinew_decision *decision,
                          const sinew_transition_desc *transition) {
    lua_newtable(L);
    sn_lua_put_text(L, "layer", sinew_graph_layer(graph, decision->layer, NULL)->name);
    sn_lua_put_text(L, "from", transition->from);
    sn_lua_put_text(L, "to", transition->to);
    sn_lua_put_enum(L, "verdict", SINEW_ENUM_VERDICT, (int)decision->verdict);
    sn_lua_put_number(L, "progress", decision->progress);
    sn_lua_put_number(L, "time", decision->time);
    if (decision->verdict == SINEW_VERDICT_CONDITION) {
        sn_lua_put_text(L, "parameter", transition->conditions[decision->condition].parameter);
        sn_lua_put_number(L, "value", decision->value);
    }
}

/* Of an update by `*dt`, or for NULL of the present state. */
static int push_decisions(lua_State *L, const sn_lua_object *animator, const double *dt) {
    decision_list *list = (decision_list *)sn_lua_new(L, &sn_lua_memory_class, sizeof *list);
    sn_lua_object *graph = sn_lua_new(L, &sn_lua_graph_class, sizeof *graph);
    list->animator = animator->pointer;
    if (dt)
        SN_LUA_TRY(L, sinew_animator_explain(animator->pointer, *dt, keep, list, &error));
    else
        sinew_animator_inspect(animator->pointer, keep, list);
    if (list->failed)
        sn_lua_raise(L, "out of memory");
    graph->pointer = sinew_graph_retain(sinew_animator_graph(animator->pointer));
    lua_newtable(L);
    int listed = 0;
    for (size_t i = 0; i < list->count; i++) {
        const told *each = (const told *)list->memory.pointer + i;
        const sinew_decision *decision = &each->decision;
        const sinew_transition_desc *transition =
            sinew_graph_transition(graph->pointer, decision->layer, decision->transition);
        if (!transition)
            continue;
        push_decision(L, graph->pointer, decision, transition);
        sn_lua_put_text(L, "reason", each->reason.text);
        lua_rawseti(L, -2, ++listed);
    }
    sn_lua_close(&list->memory);
    return 1;
}

int sn_lua_explain(lua_State *L) {
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    return push_decisions(L, animator, &(double){sn_lua_number(L, 2, "dt")});
}

int sn_lua_inspect(lua_State *L) {
    return push_decisions(L, sn_lua_self(L, &sn_lua_animator_class), NULL);
}

int sn_lua_why(lua_State *L) {
    const char *state = sn_lua_text(L, 2, "the state");
    const sn_lua_member layer = sn_lua_check_member(L, 1, &sn_lua_layer_class, sinew_animator_find_layer);
    sn_lua_push_text(L, sinew_layer_why(layer.animator, layer.index, state).text);
    return 1;
}
