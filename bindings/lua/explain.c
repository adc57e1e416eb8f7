/* An update's decisions about transitions, as a list of tables. */
#include "binding.h"

#include <stdlib.h>

const sn_lua_class sn_lua_memory_class = {.name = "sinew.memory", .release = free};

/* The library must never be left by a Lua error, so its decisions wait in memory that an object owns. */
typedef struct decision_list {
    sn_lua_object memory;
    size_t count, capacity;
    bool failed;
} decision_list;

static void keep(void *user, const sinew_decision *decision) {
    decision_list *list = user;
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 16;
        void *larger = realloc(list->memory.pointer, capacity * sizeof *decision);
        list->failed |= !larger;
        if (!larger)
            return;
        list->memory.pointer = larger;
        list->capacity = capacity;
    }
    ((sinew_decision *)list->memory.pointer)[list->count++] = *decision;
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

int sn_lua_explain(lua_State *L) {
    const sn_lua_object *animator = sn_lua_self(L, &sn_lua_animator_class);
    const double dt = sn_lua_number(L, 2, "dt");
    decision_list *list = (decision_list *)sn_lua_new(L, &sn_lua_memory_class, sizeof *list);
    sn_lua_object *graph = sn_lua_new(L, &sn_lua_graph_class, sizeof *graph);
    SN_LUA_TRY(L, sinew_animator_explain(animator->pointer, dt, keep, list, &error));
    if (list->failed)
        sn_lua_raise(L, "out of memory");
    graph->pointer = sinew_graph_retain(sinew_animator_graph(animator->pointer));
    lua_newtable(L);
    int listed = 0;
    for (size_t i = 0; i < list->count; i++) {
        const sinew_decision *decision = (const sinew_decision *)list->memory.pointer + i;
        const sinew_transition_desc *transition =
            sinew_graph_transition(graph->pointer, decision->layer, decision->transition);
        if (!transition)
            continue;
        push_decision(L, graph->pointer, decision, transition);
        lua_rawseti(L, -2, ++listed);
    }
    sn_lua_close(&list->memory);
    return 1;
}
