/* Why a layer takes none of its transitions. */
#include "view/panels.h"

#include <sinew/debug.h>

#include <stdio.h>

enum {
    MOST_SHOWN = 50 /* for one layer */
};

typedef struct listing {
    const sinew_animator *animator;
    int layer, count;
} listing;

static void show_decision(void *user, const sinew_decision *decision) {
    listing *self = user;
    if (decision->layer != self->layer || self->count++ >= MOST_SHOWN)
        return;
    const sinew_transition_desc *transition =
        sinew_graph_transition(sinew_animator_graph(self->animator), self->layer, decision->transition);
    char text[sizeof(sinew_reason) + 128];
    snprintf(text, sizeof text, "To %.100s: %s", transition->to, sinew_decision_reason(self->animator, decision).text);
    ui_text("reason", text, decision->verdict != SINEW_VERDICT_READY);
}

void panels_show_reasons(panels *self, int layer) {
    listing list = {session_animator(self->playing), layer, 0};
    if (!sinew_graph_transition_count(sinew_animator_graph(list.animator), layer))
        return;
    ui_checkbox("why", "Why it stays", &self->reasons);
    if (!self->reasons)
        return;
    sinew_animator_inspect(list.animator, show_decision, &list);
    if (!list.count || list.count > MOST_SHOWN)
        ui_text("reason", list.count ? "There are more." : "No transition leaves this state.", true);
}
