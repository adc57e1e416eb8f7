/* Warnings about graphs that load, and probably do not do what was meant. */
#include "io/graph/reader.h"

#include <math.h>
#include <string.h>

static const double full_turn = 6.283185307179586;

static const char *trigger_of(const sn_graph_reader *reader, const sinew_transition_desc *desc) {
    for (int i = 0; i < desc->condition_count; i++) {
        const sinew_condition *condition = &desc->conditions[i];
        const int type = reader->parameter_types[sn_names_find(&reader->parameters, condition->parameter)];
        const bool wants_set = condition->predicate == SINEW_PREDICATE_EQUAL_TO
                                   ? condition->value == 1
                                   : condition->predicate == SINEW_PREDICATE_NOT_EQUAL_TO && condition->value == 0;
        if (type == SINEW_PARAMETER_TRIGGER && wants_set)
            return condition->parameter;
    }
    return NULL;
}

/* A group's START transitions and its exits only say where another transition goes on to. */
static void lint_routing(sinew_form *form, const sn_edge *edge, const sinew_transition_desc *desc) {
    const char *key = desc->window[0] != desc->window[1] ? "window"
                      : desc->exit_time != 0             ? "exitTime"
                      : desc->fade != 0                  ? "time"
                      : desc->offset != 0                ? "transitionOffset"
                                                         : NULL;
    if (key)
        sn_form_warn(form, sn_form_place(edge->json, key),
                     "\"%s\" is ignored here: this only says where to go on, and the transition to %s gives the timing",
                     key, edge->on_exit ? "the group's END" : "the group");
}

void sn_lint_transition(sn_graph_reader *reader, const sn_edge *edge, const sinew_transition_desc *desc) {
    sinew_form *form = reader->form;
    const bool starts = edge->from == SN_STATE_START;
    if (edge->on_exit || (starts && edge->group != SN_NO_GROUP)) {
        lint_routing(form, edge, desc);
        return;
    }
    const char *trigger = desc->exit_time != 0 && !starts ? trigger_of(reader, desc) : NULL;
    if (trigger && desc->exit_time < 1)
        sn_form_warn(form, sn_form_place(edge->json, "exitTime"),
                     "the trigger \"%.200s\" counts only at the instant of this exit time; to take it from then on, "
                     "use \"window\": [%s, 1]",
                     trigger, sn_number(desc->exit_time).text);
    else if (trigger)
        sn_form_warn(form, sn_form_place(edge->json, "exitTime"),
                     "the trigger \"%.200s\" has to wait for this exit time; to take it in a part of the state, use a "
                     "\"window\" such as [0.5, 1]",
                     trigger);
    if (starts && desc->window[0] != desc->window[1])
        sn_form_warn(form, sn_form_place(edge->json, "window"), "a window is ignored on a transition from START");
    if (desc->easing != SINEW_EASING_LINEAR && (desc->inertial || desc->fade == 0))
        sn_form_warn(form, sn_form_place(edge->json, "easing"),
                     "\"easing\" does nothing here: it shapes a cross-fade, and this transition %s",
                     desc->inertial ? "is inertial" : "has no \"time\"");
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

const char *sn_lint_mirrored_name(const sn_graph_reader *reader, const char *marker, sn_side_name *buffer) {
    for (int i = 0; i < sinew_json_count(reader->mirror_pairs); i++) {
        const char *left = sinew_json_string(sinew_json_key(reader->mirror_pairs, i));
        const char *right = sinew_json_string(sinew_json_at(reader->mirror_pairs, i));
        if (right && (strcmp(left, marker) == 0 || strcmp(right, marker) == 0))
            return strcmp(left, marker) == 0 ? right : left;
    }
    return sn_swap_sides(marker, buffer) ? buffer->text : marker;
}

static void lint_markers(const sn_graph_reader *reader, const sinew_json *at, const sn_known_clip *known,
                         const sinew_state_desc *state, bool mirrored) {
    sinew_form *form = reader->form;
    const sinew_clip *clip = known->clip;
    double times[SINEW_MAX_MARKERS] = {0};
    for (int marker = 0; marker < state->marker_count; marker++) {
        sn_side_name buffer;
        const char *event =
            mirrored ? sn_lint_mirrored_name(reader, state->markers[marker], &buffer) : state->markers[marker];
        int found = 0;
        for (int i = 0; sn_known_event(known, i); i++) {
            if (strcmp(sn_known_event(known, i)->name, event) == 0) {
                times[marker] = sn_known_event(known, i)->time;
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
    if (!reader->clips_known || sn_names_find(&reader->assigned, path) >= 0 ||
        reader->form->warnings >= SINEW_MAX_PROBLEMS)
        return;
    sinew_error error;
    const int index = sn_names_require(&reader->clip_names, "clip", clip, &error);
    if (index >= 0)
        lint_markers(reader, sn_form_place(json, "name"), &reader->clips[index], state, mirrored);
    else
        sn_form_warn(reader->form, sn_form_place(json, "name"),
                     "\"%.200s\" has no clip, so it plays nothing (\"clip\": null says that is meant): %s", path,
                     error.message);
}
