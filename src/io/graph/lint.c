/* Warnings about graphs that load, and probably do not do what was meant. */
#include "io/graph/reader.h"

#include "base/sides.h"

#include <math.h>
#include <string.h>

static const double full_turn = 6.283185307179586;

/* What the walk over a layer knows of a state. */
typedef struct state_facts {
    int first_edge; /* the edges that leave it form a list; indices are plus 1, so that 0 ends it */
    bool reached;
} state_facts;

static int default_state(const sn_layer_source *layer) {
    for (int i = 0; i < layer->edge_count; i++)
        if (layer->edges[i].from == SN_STATE_START && layer->edges[i].to != SN_STATE_END)
            return layer->edges[i].to;
    for (int i = 0; i < layer->names.count; i++)
        if (layer->states[i].is_default)
            return i;
    return 0;
}

typedef struct layer_walk {
    state_facts *facts;
    int *next_edge;
    int *queue;
    int queued;
} layer_walk;

static void reach(layer_walk *walk, int state) {
    if (state >= 0 && !walk->facts[state].reached) {
        walk->facts[state].reached = true;
        walk->queue[walk->queued++] = state;
    }
}

static void walk_layer(const sn_graph_reader *reader, layer_walk *walk) {
    const sn_layer_source *layer = &reader->layer;
    const int start = default_state(layer);
    for (int i = 0; i < layer->names.count; i++)
        if (i == start || start == SN_STATE_UNKNOWN || sn_names_find(&reader->entered, layer->names.names[i]) >= 0)
            reach(walk, i);
    for (int i = layer->edge_count; i--;) {
        const sn_edge *edge = &layer->edges[i];
        if (edge->from < 0) {
            reach(walk, edge->to);
            continue;
        }
        walk->next_edge[i] = walk->facts[edge->from].first_edge;
        walk->facts[edge->from].first_edge = i + 1;
    }
    for (int i = 0; i < walk->queued; i++)
        for (int edge = walk->facts[walk->queue[i]].first_edge; edge; edge = walk->next_edge[edge - 1])
            reach(walk, layer->edges[edge - 1].to);
}

/* Whether a transition's exit time comes up once, and closes again if the conditions do not hold just then. */
static bool can_be_missed(const sn_edge *edge, const sn_state_source *state) {
    return edge->conditional && edge->exit_time > 0 && (state->once ? edge->exit_time < 1 : edge->exit_time >= 1);
}

static bool any_leaves(const sn_layer_source *layer, int state) {
    for (int i = 0; i < layer->edge_count; i++)
        if (layer->edges[i].from == SN_STATE_ANY && layer->edges[i].to != state)
            return true;
    return false;
}

static void lint_stuck(sn_graph_reader *reader, const layer_walk *walk, int state) {
    const sn_layer_source *layer = &reader->layer;
    const sn_edge *missed = NULL;
    for (int i = walk->facts[state].first_edge; i; i = walk->next_edge[i - 1]) {
        const sn_edge *edge = &layer->edges[i - 1];
        if (edge->to == state && !edge->to_self)
            continue;
        if (!can_be_missed(edge, &layer->states[state]))
            return;
        missed = missed ? missed : edge;
    }
    if (!missed || reader->form->warnings >= SINEW_MAX_PROBLEMS)
        return;
    sn_form_warn(reader->form, sn_form_place(missed->json, "exitTime"),
                 "the state \"%.200s\" can be stuck %s: this exit time comes up once, and is missed if the conditions "
                 "do not hold just then; use an exit time %s, or add another way out",
                 layer->names.names[state], any_leaves(layer, state) ? "until a transition from ANY" : "for good",
                 layer->states[state].once ? "of 1" : "below 1");
}

static void lint_edges(sn_graph_reader *reader) {
    int from_start = 0;
    for (int i = 0; i < reader->layer.edge_count; i++) {
        const sn_edge *edge = &reader->layer.edges[i];
        if (edge->from == SN_STATE_START && from_start++)
            sn_form_warn(reader->form, edge->json,
                         "a layer takes only one transition from START, whatever its conditions; remove the others");
        if (edge->from >= 0 && edge->from == edge->to && !edge->to_self)
            sn_form_warn(reader->form, edge->json,
                         "this transition leads from \"%.200s\" to itself, which needs \"toSelf\": true",
                         reader->layer.names.names[edge->from]);
    }
}

void sn_lint_layer(sn_graph_reader *reader) {
    const sn_layer_source *layer = &reader->layer;
    layer_walk walk = {SN_TAKE(reader->arena, state_facts, layer->names.count),
                       SN_TAKE(reader->arena, int, layer->edge_count), SN_TAKE(reader->arena, int, layer->names.count),
                       0};
    if (!sn_form_allocated(reader->form, walk.facts && walk.next_edge && walk.queue))
        return;
    walk_layer(reader, &walk);
    for (int i = 0; i < layer->names.count; i++) {
        if (!walk.facts[i].reached)
            sn_form_warn(reader->form, sn_form_place(layer->states[i].json, "name"),
                         "the state \"%.200s\" cannot be reached from the default state; add a transition to it, "
                         "unless code plays it",
                         layer->names.names[i]);
        lint_stuck(reader, &walk, i);
    }
    lint_edges(reader);
}

void sn_lint_directions(sn_graph_reader *reader, const sinew_json *children, const char *name) {
    double angles[SINEW_MAX_CHILDREN];
    int count = 0;
    for (int i = 0; i < sinew_json_count(children) && i < SINEW_MAX_CHILDREN; i++) {
        const sinew_json *point = sinew_json_get(sinew_json_at(children, i), "point");
        const double x = sinew_json_number(sinew_json_at(point, 0), 0);
        const double y = sinew_json_number(sinew_json_at(point, 1), 0);
        if (x != 0 || y != 0)
            angles[count++] = atan2(y, x);
    }
    const double tolerance = 1e-6;
    for (int i = 0; i < count; i++) {
        double gap = full_turn;
        for (int j = 0; j < count; j++) {
            const double turn = fmod(angles[j] - angles[i] + full_turn, full_turn);
            gap = turn > tolerance ? fmin(gap, turn) : gap;
        }
        if (gap >= full_turn / 2 - tolerance) {
            const double middle = angles[i] + gap / 2;
            sn_form_warn(reader->form, children,
                         "the directional tree \"%.200s\" has a gap of %d degrees between its children, where it "
                         "blends badly; add a child towards [%s, %s], or use 2D_CARTESIAN",
                         name, (int)lround(gap * 360 / full_turn), sn_number(round(cos(middle) * 10) / 10 + 0.0).text,
                         sn_number(round(sin(middle) * 10) / 10 + 0.0).text);
            return;
        }
    }
}

/* The event of a clip that its mirror image has as this marker. */
static const char *mirrored_marker(const sn_graph_reader *reader, const char *marker, sn_side_name *buffer) {
    for (int i = 0; i < sinew_json_count(reader->mirror_pairs); i++) {
        const char *left = sinew_json_string(sinew_json_key(reader->mirror_pairs, i));
        const char *right = sinew_json_string(sinew_json_at(reader->mirror_pairs, i));
        if (right && (strcmp(left, marker) == 0 || strcmp(right, marker) == 0))
            return strcmp(left, marker) == 0 ? right : left;
    }
    return sn_swap_sides(marker, buffer) ? buffer->text : marker;
}

static void lint_markers(const sn_graph_reader *reader, const sinew_json *at, const sinew_clip *clip,
                         const sinew_state_desc *state, bool mirrored) {
    sinew_form *form = reader->form;
    double times[SINEW_MAX_MARKERS] = {0};
    for (int marker = 0; marker < state->marker_count; marker++) {
        sn_side_name buffer;
        const char *event =
            mirrored ? mirrored_marker(reader, state->markers[marker], &buffer) : state->markers[marker];
        int found = 0;
        for (int i = 0; i < sinew_clip_event_count(clip); i++) {
            if (strcmp(sinew_clip_event(clip, i)->name, event) == 0) {
                times[marker] = sinew_clip_event(clip, i)->time;
                found++;
            }
        }
        if (found != 1) {
            sn_form_warn(form, at,
                         "the clip \"%.200s\" has %d events named \"%.200s\", and needs exactly one to line up on "
                         "that sync marker%s",
                         sinew_clip_name(clip), found, event, mirrored ? " once it is mirrored" : "");
            return;
        }
    }
    int wraps = 0;
    for (int marker = 0; marker < state->marker_count; marker++)
        wraps += times[(marker + 1) % state->marker_count] <= times[marker];
    if (wraps > 1)
        sn_form_warn(form, at, "the events of the clip \"%.200s\" do not come in the order of the sync markers",
                     sinew_clip_name(clip));
}

void sn_lint_clip(sn_graph_reader *reader, const sinew_json *json, const char *path, const char *clip,
                  const sinew_state_desc *state, bool mirrored) {
    if (!reader->rig || sn_names_find(&reader->assigned, path) >= 0 || reader->form->warnings >= SINEW_MAX_PROBLEMS)
        return;
    sinew_error error;
    const int index = sn_names_require(&reader->clip_names, "clip", clip, &error);
    if (index >= 0)
        lint_markers(reader, sn_form_place(json, "name"), reader->clips[index], state, mirrored);
    else
        sn_form_warn(reader->form, sn_form_place(json, "name"),
                     "\"%.200s\" has no clip, so it plays nothing (\"clip\": null says that is meant): %s", path,
                     error.message);
}
