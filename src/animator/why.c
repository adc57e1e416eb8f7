/* Why a layer is not going to a state. */
#include "animator/reasons.h"
#include "control/conditions.h"

typedef struct inquiry {
    const sinew_animator *animator;
    sn_layer layer;
    int wanted; /* a state or a group, as a transition's end */
    sinew_reason answer;
} inquiry;

/* Whether one end is another, or lies in it. */
static bool is_within(const sn_graph_layer *source, int end, int outer) {
    const bool named = end >= 0 || end <= SN_FIRST_GROUP;
    return end == outer || (named && outer <= SN_FIRST_GROUP && sn_end_is_in(source, end, sn_group_end(outer)));
}

/* Whether a transition leads there, or into a group whose routing may. */
static bool may_lead(const inquiry *self, const sn_transition *transition) {
    const sn_graph_layer *source = self->layer.bound->source;
    return is_within(source, transition->to, self->wanted) || is_within(source, self->wanted, transition->to);
}

static bool is_routing(const sn_transition *transition) {
    return transition->desc.on_exit || (transition->from == SN_START && transition->scope >= 0);
}

/* The routing transition that would lead there after this one, had its conditions held; or NULL. */
static const sn_transition *blocked_route(const inquiry *self, const sn_transition *first) {
    const sn_graph_layer *source = self->layer.bound->source;
    for (const sn_transition *next = source->transitions; next < source->transitions + source->transition_count;
         next++) {
        const bool follows =
            next->desc.on_exit
                ? first->to == SN_END && first->scope >= 0 && is_within(source, sn_group_end(first->scope), next->from)
                : is_routing(next) && is_within(source, sn_group_end(next->scope), first->to);
        if (follows && may_lead(self, next) && sn_failing_condition(&self->layer, next, 0) >= 0)
            return next;
    }
    return NULL;
}

static void hear(void *user, const sinew_decision *decision) {
    inquiry *self = user;
    if (decision->layer != self->layer.index)
        return;
    const sn_graph_layer *source = self->layer.bound->source;
    const sn_transition *transition = &source->transitions[decision->transition];
    const int destination = sn_destination(&self->layer, transition, 0);
    const bool arrives = destination >= 0 && is_within(source, destination, self->wanted);
    const sn_transition *route = arrives ? NULL : blocked_route(self, transition);
    if (!arrives && !route && !may_lead(self, transition))
        return;
    sinew_reason *answer = &self->answer;
    sn_say(answer, "%s\"%.200s\" to \"%.200s\": %s", *answer->text ? ". " : "", transition->desc.from,
           transition->desc.to, sinew_decision_reason(self->animator, decision).text);
    const bool ready = decision->verdict == SINEW_VERDICT_READY;
    if (!arrives && !ready && destination >= 0)
        sn_say(answer, "; it would go on to \"%.200s\"", source->states[destination].desc.name);
    if (route) {
        const int condition = sn_failing_condition(&self->layer, route, 0);
        sn_say(answer, ", as the way on to \"%.200s\" ", route->desc.to);
        sn_say_condition(answer, &self->layer, route, condition,
                         sn_value_seen(&self->layer, route->tests[condition].parameter, 0));
    }
}

static void say_no_way(inquiry *self, const char *name) {
    const sn_graph_layer *source = self->layer.bound->source;
    sinew_reason *answer = &self->answer;
    sn_say(answer, "no transition leads from \"%.200s\" to \"%.200s\"",
           sinew_layer_state(self->animator, self->layer.index), name);
    if (self->layer.state->count && sinew_layer_state_index(self->animator, self->layer.index) < 0)
        sn_say(answer, ", as only those from ANY leave a clip that is played directly");
    const char *last = NULL;
    for (int rank = 0; rank < source->transition_count; rank++) {
        const sn_transition *transition = source->ranked[rank];
        const bool inner = transition->from == SN_START
                               ? transition->scope >= 0
                               : self->wanted < 0 && is_within(source, transition->from, self->wanted);
        if (inner || !may_lead(self, transition) || (last && strcmp(last, transition->desc.from) == 0))
            continue;
        sn_say(answer, "%s\"%.200s\"", last ? ", " : "; the ways there are from ", transition->desc.from);
        last = transition->desc.from;
    }
    if (!last && !is_within(source, source->default_state, self->wanted))
        sn_say(answer, ", nor from anywhere else");
}

sinew_reason sinew_layer_why(const sinew_animator *animator, int layer, const char *state) {
    inquiry self = {.animator = animator, .wanted = SN_START};
    sinew_error error;
    if (sn_check_layer(animator, layer, &error) == SINEW_OK) {
        self.layer = sn_body_layer(&animator->body, layer);
        self.wanted = sn_require_end(self.layer.bound->source, state, &error);
    }
    if (self.wanted == SN_START) {
        sn_say(&self.answer, "%s", error.message);
        return self.answer;
    }
    const sn_graph_layer *source = self.layer.bound->source;
    const int active = sinew_layer_state_index(animator, layer);
    if (active >= 0 && is_within(source, active, self.wanted)) {
        sn_say(&self.answer, "the layer is in \"%.200s\" already", state);
        return self.answer;
    }
    sinew_animator_inspect(animator, hear, &self);
    if (*self.answer.text)
        return self.answer;
    const int first = self.layer.state->count ? -1 : sn_destination(&self.layer, source->start, 0);
    if (first >= 0)
        sn_say(&self.answer, "the layer has not started: an update takes it to \"%.200s\"",
               source->states[first].desc.name);
    else
        say_no_way(&self, state);
    return self.answer;
}
