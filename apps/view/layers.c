/* The controls of each layer, and the colours that stand for layers. */
#include "view/panels.h"

#include "take/clip_names.h"
#include "take/tags.h"
#include "view/memory.h"

#include <sinew/enum.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define STATE_FADE 0.3
#define WEIGHT_FADE 0.5

ui_color layer_color(int layer) {
    static const ui_color colors[] = {{0.35F, 0.66F, 1.00F}, {1.00F, 0.40F, 0.80F}, {0.30F, 0.85F, 0.50F},
                                      {1.00F, 0.60F, 0.15F}, {0.95F, 0.88F, 0.30F}, {0.68F, 0.54F, 1.00F},
                                      {0.30F, 0.88F, 0.90F}, {1.00F, 0.38F, 0.35F}};
    return colors[(size_t)layer % (sizeof colors / sizeof *colors)];
}

static void mix(float *color, ui_color over, float share) {
    color[0] += share * (over.red - color[0]);
    color[1] += share * (over.green - color[1]);
    color[2] += share * (over.blue - color[2]);
}

void panels_color_nodes(panels *self) {
    static const float at_rest[4] = {0.55F, 0.57F, 0.62F, 1};
    const sinew_animator *animator = session_animator(self->playing);
    const int count = sinew_rig_node_count(panels_rig(self));
    self->node_colors = view_resize(self->node_colors, count, sizeof at_rest);
    for (int node = 0; node < count; node++) {
        float *color = memcpy(self->node_colors + 4 * (size_t)node, at_rest, sizeof at_rest);
        for (int layer = 0; layer < sinew_animator_layer_count(animator); layer++) {
            /* An additive layer leaves those below it at work. */
            const float most = sinew_layer_blend(animator, layer) == SINEW_BLEND_ADDITIVE ? 0.5F : 1;
            mix(color, layer_color(layer), most * sinew_layer_influence(animator, layer, node));
        }
    }
}

edit panels_layer_mask(const panels *self, int layer) {
    const sinew_animator *animator = session_animator(self->playing);
    const char *name = sinew_layer_name(animator, layer);
    const sinew_mask *mask = sinew_layer_mask(animator, layer);
    const edit *earlier = edits_find(&self->playing->changes, EDIT_MASK, name);
    return (edit){.kind = EDIT_MASK, .name = name, .mask = mask || !earlier ? mask : earlier->mask, .off = !mask};
}

static void show_state(panels *self, int layer) {
    const sinew_animator *animator = session_animator(self->playing);
    const sinew_graph *graph = sinew_animator_graph(animator);
    const char *active = sinew_layer_state(animator, layer);
    const int states = sinew_graph_state_count(graph, layer);
    ui_caption("State");
    if (!ui_begin_choices("state", active))
        return;
    edit change = {.kind = EDIT_STATE, .name = sinew_layer_name(animator, layer)};
    for (int i = 0; i < states; i++) {
        const char *name = sinew_graph_state(graph, layer, i, NULL)->name;
        if (ui_choice(name, i, i == sinew_layer_state_index(animator, layer)))
            change.state = name;
    }
    ui_text(NULL, "Any clip, outside the graph:", true);
    ui_push_id("clip");
    for (int i = 0; i < sinew_animator_clip_count(animator); i++) {
        const char *name = take_clip_name(animator, i);
        if (ui_choice(name, i, sinew_layer_state_index(animator, layer) < 0 && strcmp(name, active) == 0)) {
            change.state = name;
            change.direct = true;
        }
    }
    ui_pop_id();
    ui_end_choices();
    if (change.state)
        session_edit(self->playing, &change, self->paused ? 0 : STATE_FADE);
}

/* The clips of a blend tree or a cross-fade, as one line. */
static void show_mix(const sinew_animator *animator, int layer) {
    enum {
        MOST = 4
    };
    sinew_playing clips[MOST];
    const int count = sinew_layer_playing_clips(animator, layer, clips, MOST);
    char text[256] = "";
    for (int i = 0; count > 1 && i < count && i < MOST; i++) {
        const size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "%s%.40s %.0f%%", i > 0 ? ", " : "",
                 take_clip_name(animator, clips[i].clip), 100 * (double)clips[i].weight);
    }
    ui_same_line();
    ui_note("mix", text);
}

static void show_tags(const sinew_animator *animator, int layer) {
    enum {
        MOST = 12
    };
    const sinew_graph *graph = sinew_animator_graph(animator);
    /* The row stays while the layer is in none, so that those below it do not jump. */
    bool any = sinew_graph_group_count(graph, layer) > 0;
    for (int i = 0; !any && i < sinew_graph_state_count(graph, layer); i++)
        any = sinew_graph_state(graph, layer, i, NULL)->tag_count > 0;
    if (!any)
        return;
    const char *names[MOST];
    const int count = take_layer_tags(animator, layer, names, MOST);
    char text[256] = "";
    for (int i = 0; i < count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%.40s", i > 0 ? ", " : "", names[i]);
    ui_caption("In");
    ui_note("tags", count ? text : "no group or tag");
}

static void show_clip_set(panels *self) {
    const sinew_animator *animator = session_animator(self->playing);
    const sinew_graph *graph = sinew_animator_graph(animator);
    const int chosen = sinew_animator_clip_set(animator);
    ui_caption("Clip set");
    if (!ui_begin_choices("clip set", chosen < 0 ? "(none)" : sinew_graph_clip_set(graph, chosen)->name))
        return;
    for (int i = -1; i < sinew_graph_clip_set_count(graph); i++) {
        const char *name = i < 0 ? NULL : sinew_graph_clip_set(graph, i)->name;
        if (ui_choice(name ? name : "(none)", i, i == chosen))
            session_edit(self->playing, &(edit){.kind = EDIT_CLIP_SET, .name = "", .state = name},
                         self->paused ? 0 : STATE_FADE);
    }
    ui_end_choices();
}

static void show_weight(panels *self, int layer) {
    const sinew_animator *animator = session_animator(self->playing);
    edit change = {.kind = EDIT_WEIGHT, .name = sinew_layer_name(animator, layer)};
    float weight = sinew_layer_weight(animator, layer);
    ui_caption("Weight");
    const char *driver = sinew_graph_layer(sinew_animator_graph(animator), layer, NULL)->weight_parameter;
    if (driver) {
        char text[96];
        snprintf(text, sizeof text, "%.2f, by %.60s", (double)weight, driver);
        ui_note("weight", text);
        return;
    }
    if (ui_slider("weight", &weight, 0, 1, "%.2f", 5.3F)) {
        change.value = weight;
        session_edit(self->playing, &change, 0);
    }
    ui_same_line();
    if (ui_button("fade", weight < 0.5F ? "Fade in" : "Fade out", -1)) {
        change.value = weight < 0.5F;
        session_edit(self->playing, &change, self->paused ? 0 : WEIGHT_FADE);
    }
}

typedef struct caption {
    char text[32];
} caption;

/* "Model space" for MODEL_SPACE. */
static caption caption_of(const char *name) {
    caption made = {{name[0]}};
    for (size_t i = 1; name[i] && i + 1 < sizeof made.text; i++)
        made.text[i] = (char)(name[i] == '_' ? ' ' : tolower((unsigned char)name[i]));
    return made;
}

static void show_blend(panels *self, int layer) {
    const char *const *names = sinew_enum_names(SINEW_ENUM_BLEND);
    const sinew_animator *animator = session_animator(self->playing);
    const int blend = (int)sinew_layer_blend(animator, layer);
    ui_caption("Blend");
    if (!ui_begin_choices("blend", caption_of(names[blend]).text))
        return;
    for (int i = 0; names[i]; i++)
        if (ui_choice(caption_of(names[i]).text, i, i == blend))
            session_edit(self->playing,
                         &(edit){.kind = EDIT_BLEND, .name = sinew_layer_name(animator, layer), .value = i}, 0);
    ui_end_choices();
}

static void show_mask_switch(panels *self, int layer) {
    edit change = panels_layer_mask(self, layer);
    const int nodes = sinew_rig_node_count(panels_rig(self));
    int covered = 0;
    for (int node = 0; node < nodes; node++)
        covered += mask_covers(change.mask, panels_rig(self), node);
    char label[48];
    snprintf(label, sizeof label, change.off ? "all nodes" : "%d of %d nodes", covered, nodes);

    bool on = !change.off;
    ui_caption("Mask");
    if (ui_checkbox("mask", label, &on)) {
        change.off = !on;
        if (change.mask)
            session_edit(self->playing, &change, 0);
        else
            panels_edit_mask(self, change.name);
    }
    ui_align_right(4.8F);
    const bool editing = self->masked_layer && strcmp(self->masked_layer, change.name) == 0;
    if (ui_button("edit mask", editing ? "Close" : "Edit", -1))
        panels_edit_mask(self, editing ? NULL : change.name);
}

/* Whether the user clicked it. An animator keeps at least one layer. */
static bool show_remove(const sinew_animator *animator) {
    if (sinew_animator_layer_count(animator) == 1)
        return false;
    ui_align_right(1.6F);
    const bool clicked = ui_button("remove", "x", -1);
    ui_tip("Remove this layer, until you reset");
    return clicked;
}

void panels_show_layers(panels *self) {
    const sinew_animator *animator = session_animator(self->playing);
    char *removed = NULL; /* a copy, since the name goes with the layer */
    if (sinew_graph_clip_set_count(sinew_animator_graph(animator)) > 0) {
        show_clip_set(self);
        ui_gap();
    }
    for (int layer = 0; layer < sinew_animator_layer_count(animator); layer++) {
        const char *name = sinew_layer_name(animator, layer);
        ui_push_id(name);
        ui_swatch(layer_color(layer));
        ui_text(NULL, name, false);
        show_mix(animator, layer);
        if (show_remove(animator))
            removed = view_copy_text(name);
        show_state(self, layer);
        show_tags(animator, layer);
        show_weight(self, layer);
        show_blend(self, layer);
        show_mask_switch(self, layer);
        panels_show_reasons(self, layer);
        ui_gap();
        ui_pop_id();
    }
    if (removed)
        session_edit(self->playing, &(edit){.kind = EDIT_REMOVE, .name = removed}, 0);
    free(removed);
}
