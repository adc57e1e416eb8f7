/* Warnings about a layer's states and transitions together: what cannot be reached, and what cannot be left. */
#include "io/graph/reader.h"

/* The walk visits a state once, and a group once for each of these. Edges hang on the visit that makes them count. */
typedef enum visit {
    INSIDE, /* the state, or one within the group, is active */
    ENTRY,  /* a transition leads to the group */
    EXIT,   /* a transition leads to its END */
    VISITS
} visit;

typedef struct stop {
    int first_edge; /* its edges form a list; indices are plus 1, so that 0 ends it */
    bool reached;
} stop;

/* Stops are numbered by stop_of(). The layer itself counts as the group SN_NO_GROUP. */
typedef struct layer_walk {
    const sn_layer_source *layer;
    stop *stops;
    int *next_edge;
    int *defaults; /* a group's default member, by the group's index plus 1 */
    int *queue;
    int queued;
} layer_walk;

static int stop_of(int state, visit kind) {
    return (state + 1) * VISITS + (int)kind;
}

static void reach(layer_walk *walk, int state, visit kind) {
    stop *next = &walk->stops[stop_of(state, kind)];
    if (!next->reached)
        walk->queue[walk->queued++] = stop_of(state, kind);
    next->reached = true;
}

static void enter(layer_walk *walk, int state) {
    if (state >= 0)
        reach(walk, state, walk->layer->states[state].is_group ? ENTRY : INSIDE);
}

static void follow(layer_walk *walk, const sn_edge *edge) {
    if (edge->to == SN_STATE_END)
        reach(walk, edge->on_exit && edge->from >= 0 ? walk->layer->states[edge->from].group : edge->group, EXIT);
    else
        enter(walk, edge->to);
}

static int source_of(const sn_edge *edge) {
    if (edge->from >= 0)
        return stop_of(edge->from, edge->on_exit ? EXIT : INSIDE);
    return edge->from == SN_STATE_START ? stop_of(edge->group, ENTRY)
           : edge->from == SN_STATE_ANY ? stop_of(edge->group, INSIDE)
                                        : stop_of(SN_NO_GROUP, INSIDE);
}

static void prepare(layer_walk *walk) {
    const sn_layer_source *layer = walk->layer;
    for (int i = layer->edge_count; i--;) {
        stop *source = &walk->stops[source_of(&layer->edges[i])];
        walk->next_edge[i] = source->first_edge;
        source->first_edge = i + 1;
    }
    for (int i = 0; i <= layer->names.count; i++)
        walk->defaults[i] = -1;
    for (int i = 0; i < layer->names.count; i++) {
        int *chosen = &walk->defaults[layer->states[i].group + 1];
        if (*chosen < 0 || (layer->states[i].is_default && !layer->states[*chosen].is_default))
            *chosen = i;
    }
}

static void visit_stop(layer_walk *walk, int number) {
    const int state = number / VISITS - 1;
    const visit kind = (visit)(number % VISITS);
    bool routed = false;
    bool lost = false; /* a faulty transition from START may have been meant for any state */
    for (int i = walk->stops[number].first_edge; i; i = walk->next_edge[i - 1]) {
        const sn_edge *edge = &walk->layer->edges[i - 1];
        follow(walk, edge);
        routed |= state == SN_NO_GROUP ? edge->to != SN_STATE_END : !edge->conditional;
        lost |= kind == ENTRY && edge->to == SN_STATE_UNKNOWN;
    }
    for (int member = 0; lost && member < walk->layer->names.count; member++)
        enter(walk, member);
    if (kind == ENTRY && !routed)
        enter(walk, walk->defaults[state + 1]);
    else if (state != SN_NO_GROUP && (kind == INSIDE || (kind == EXIT && !routed)))
        reach(walk, walk->layer->states[state].group, kind);
}

static void walk_layer(const sn_graph_reader *reader, layer_walk *walk) {
    prepare(walk);
    reach(walk, SN_NO_GROUP, ENTRY);
    reach(walk, SN_NO_GROUP, INSIDE);
    for (int i = 0; i < walk->layer->names.count; i++)
        if (sn_names_find(&reader->entered, walk->layer->names.names[i]) >= 0)
            enter(walk, i);
    for (int i = 0; i < walk->queued; i++)
        visit_stop(walk, walk->queue[i]);
}

static bool has_window(const sn_edge *edge) {
    return edge->window[0] != edge->window[1];
}

/* Whether a transition's exit time or window comes up once, and closes again if the conditions do not hold then. */
static bool can_be_missed(const sn_edge *edge, const sn_state_source *state) {
    if (!edge->conditional || state->scrubbed)
        return false;
    if (has_window(edge))
        return state->once && edge->window[0] < edge->window[1] && edge->window[1] < 1;
    return edge->exit_time > 0 && (state->once ? edge->exit_time < 1 : edge->exit_time >= 1);
}

static const char *how_long_stuck(const layer_walk *walk, int state) {
    for (int group = state; group != SN_NO_GROUP;) {
        group = walk->layer->states[group].group;
        for (int i = walk->stops[stop_of(group, INSIDE)].first_edge; i; i = walk->next_edge[i - 1])
            if (walk->layer->edges[i - 1].to != state)
                return group == SN_NO_GROUP ? "until a transition from ANY" : "until a transition from its group";
    }
    return "for good";
}

/* Whether one of a state's groups has a way out that needs only time. */
static bool is_carried_out(const layer_walk *walk, int state) {
    for (int group = walk->layer->states[state].group; group != SN_NO_GROUP; group = walk->layer->states[group].group)
        for (int i = walk->stops[stop_of(group, INSIDE)].first_edge; i; i = walk->next_edge[i - 1])
            if (!walk->layer->edges[i - 1].conditional && walk->layer->edges[i - 1].to != state)
                return true;
    return false;
}

static void lint_stuck(sn_graph_reader *reader, const layer_walk *walk, int state) {
    const sn_layer_source *layer = &reader->layer;
    const sn_edge *missed = NULL;
    for (int i = walk->stops[stop_of(state, INSIDE)].first_edge; i; i = walk->next_edge[i - 1]) {
        const sn_edge *edge = &layer->edges[i - 1];
        if (edge->to == state && !edge->to_self)
            continue;
        if (!can_be_missed(edge, &layer->states[state]))
            return;
        missed = missed ? missed : edge;
    }
    if (!missed || reader->form->warnings >= SINEW_MAX_PROBLEMS || is_carried_out(walk, state))
        return;
    const bool window = has_window(missed);
    sn_form_warn(reader->form, sn_form_place(missed->json, window ? "window" : "exitTime"),
                 "the state \"%.200s\" can be stuck %s: this %s comes up once, and is missed if the conditions "
                 "do not hold just then; %s, or add another way out",
                 layer->names.names[state], how_long_stuck(walk, state), window ? "window" : "exit time",
                 window                      ? "end it at 1"
                 : layer->states[state].once ? "use an exit time of 1"
                                             : "use an exit time below 1");
}

static bool is_reached(const layer_walk *walk, int state, visit kind) {
    return walk->stops[stop_of(state, kind)].reached;
}

static void lint_edges(sn_graph_reader *reader, const layer_walk *walk) {
    int from_start = 0;
    for (int i = 0; i < reader->layer.edge_count; i++) {
        const sn_edge *edge = &reader->layer.edges[i];
        if (edge->from == SN_STATE_START && edge->group == SN_NO_GROUP && from_start++)
            sn_form_warn(reader->form, edge->json,
                         "a layer takes only one transition from START, whatever its conditions; remove the others");
        if (edge->from < 0)
            continue;
        const char *name = reader->layer.names.names[edge->from];
        if (edge->from == edge->to && !edge->to_self && !edge->on_exit)
            sn_form_warn(reader->form, edge->json,
                         "this transition leads from \"%.200s\" to itself, which needs \"toSelf\": true", name);
        if (edge->on_exit && is_reached(walk, edge->from, INSIDE) && !is_reached(walk, edge->from, EXIT))
            sn_form_warn(reader->form, sn_form_place(edge->json, "onExit"),
                         "this is never used, as nothing leads to the END of \"%.200s\"; add a transition to END among "
                         "that group's own \"transitions\"",
                         name);
    }
}

void sn_lint_layer(sn_graph_reader *reader) {
    const sn_layer_source *layer = &reader->layer;
    const int stops = stop_of(layer->names.count, INSIDE);
    layer_walk walk = {layer,
                       SN_TAKE(reader->arena, stop, stops),
                       SN_TAKE(reader->arena, int, layer->edge_count),
                       SN_TAKE(reader->arena, int, layer->names.count + 1),
                       SN_TAKE(reader->arena, int, stops),
                       0};
    if (!sn_form_allocated(reader->form, walk.stops && walk.next_edge && walk.defaults && walk.queue))
        return;
    walk_layer(reader, &walk);
    for (int i = 0; i < layer->names.count; i++) {
        const sn_state_source *state = &layer->states[i];
        /* One warning stands for all that lies in a group. */
        if (!is_reached(&walk, i, INSIDE) && !is_reached(&walk, i, ENTRY) && is_reached(&walk, state->group, INSIDE))
            sn_form_warn(reader->form, sn_form_place(state->json, "name"),
                         "the %s \"%.200s\" cannot be reached from the default state; add a transition to it, "
                         "unless code plays it",
                         state->is_group ? "group" : "state", layer->names.names[i]);
        if (!state->is_group)
            lint_stuck(reader, &walk, i);
    }
    lint_edges(reader, &walk);
}
