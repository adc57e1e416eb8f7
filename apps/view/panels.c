/* The window's layout, the transport, the scene's settings and the log. */
#include "view/panels.h"

#include <math.h>
#include <stdlib.h>

/* In lines of text. */
#define SIDE_WIDTH 22.0F
#define MASK_WIDTH 18.0F
#define BOTTOM_HEIGHT 9.5F

static void show_scene_settings(panels *self) {
    session *playing = self->playing;
    ui_checkbox("skeleton", "Skeleton", &self->skeleton);
    ui_tip("Coloured by the layers that drive each node");
    ui_same_line();
    ui_checkbox("floor", "Floor", &self->floor);
    ui_same_line();
    if (ui_button("frame", "Frame the model", 0))
        self->frame_model = true;
    ui_caption("Speed");
    if (ui_slider("speed", &self->speed, 0, 3, "%.2f", 0))
        self->speed = fminf(fmaxf(self->speed, 0), 100);
    ui_caption("Crowd");
    if (ui_count_slider("crowd", &playing->crowd, 1, SESSION_MAX_CROWD))
        self->frame_model = true;
    char text[96];
    snprintf(text, sizeof text, "Frame %.1f ms, animation %.3f ms", 1000 * self->frame_seconds,
             1000 * self->update_seconds);
    ui_text("frame time", text, true);
}

static void show_side(panels *self) {
    const sinew_graph *graph = sinew_animator_graph(session_animator(self->playing));
    if (ui_section("Scene"))
        show_scene_settings(self);
    if (sinew_graph_parameter_count(graph) > 0 && ui_section("Parameters"))
        panels_show_parameters(self);
    if (ui_section("Layers"))
        panels_show_layers(self);
    if (sinew_animator_expression_count(session_animator(self->playing)) > 0 && ui_section("Expressions"))
        panels_show_expressions(self);
    if (self->target_count > 0 && ui_section("Morph targets"))
        panels_show_targets(self);
}

static void show_transport(panels *self) {
    session *playing = self->playing;
    if (ui_button("pause", self->paused ? "Play" : "Pause", 3.6F) || ui_shortcut(UI_KEY_SPACE))
        self->paused = !self->paused;
    ui_tip("Space");
    ui_same_line();
    if (ui_button("step", "Step", 0) || ui_shortcut(UI_KEY_RIGHT))
        self->paused = self->step = true;
    ui_tip("One frame of the take (right arrow)");
    ui_same_line();
    if (ui_button("reset", "Reset", 0))
        session_restart(playing, session_starts_commanded(playing));
    ui_tip("Forget the changes made here, and start again");
    ui_same_line();
    if (playing->has_commands) {
        bool commanded = playing->commanded;
        if (ui_checkbox("timeline", "Timeline", &commanded)) {
            if (commanded)
                session_restart(playing, true);
            else
                session_touch(playing);
        }
        ui_tip("Run the take's timed commands, until you change something");
        ui_same_line();
    }
    const float duration = (float)session_length(playing);
    float time = (float)session_folded_time(playing);
    if (ui_slider("time", &time, 0, duration, "%.2f s", 0)) {
        self->paused = true;
        session_seek(playing, fminf(fmaxf(time, 0), duration));
    }
}

static void show_log(const event_log *log) {
    ui_begin_list("log", 0);
    for (int i = 0; i < log->count; i++)
        ui_text(i == log->count - 1 ? "last event" : NULL, log_line(log, i), i < log->count - 1);
    if (log->count == 0)
        ui_text(NULL, "Events appear here", true);
    ui_end_list(true);
}

ui_rect panels_show(panels *self, float width, float height) {
    if (self->loads != self->playing->loads) {
        self->loads = self->playing->loads;
        panels_list_nodes(self);
        panels_list_targets(self);
    }
    const float line = ui_line_pixels();
    const float side = floorf(fminf(SIDE_WIDTH * line, 0.45F * width));
    const float bottom = floorf(fminf(BOTTOM_HEIGHT * line, 0.3F * height));
    ui_rect picture = {side, 0, width - side, height - bottom};

    ui_begin_panel("side", (ui_rect){0, 0, side, height}, UI_SOLID);
    show_side(self);
    ui_end_panel();

    const int layer =
        self->masked_layer ? sinew_animator_find_layer(session_animator(self->playing), self->masked_layer, NULL) : -1;
    if (layer >= 0) {
        const float mask = floorf(fminf(MASK_WIDTH * line, 0.35F * width));
        picture.width -= mask;
        ui_begin_panel("mask", (ui_rect){width - mask, 0, mask, picture.height}, UI_SOLID);
        panels_show_mask(self, layer);
        ui_end_panel();
    }

    ui_begin_panel("bottom", (ui_rect){side, picture.height, width - side, bottom}, UI_SOLID);
    show_transport(self);
    show_log(&self->playing->log);
    ui_end_panel();

    if (ui_shortcut(UI_KEY_F))
        self->frame_model = true;
    return picture;
}

void panels_show_overlays(const panels *self, ui_rect picture) {
    const session *playing = self->playing;
    const bool broken_file = playing->load_error.status != SINEW_OK;
    if (broken_file || playing->play_error.status != SINEW_OK) {
        ui_begin_panel("error", picture, UI_ALERT);
        ui_text("error", broken_file ? playing->load_error.message : playing->play_error.message, false);
        ui_text(NULL,
                broken_file ? "Still playing the last good files. Save again to reload." : "Save a fix to reload.",
                false);
    } else {
        ui_begin_panel("hints", picture, UI_OVERLAY);
        ui_text(NULL, "Drag to orbit, right-drag to pan, scroll to zoom.", true);
        if (playing->lead.driver)
            ui_text(NULL, "A click goes to the script.", true);
    }
    ui_end_panel();
}

void panels_destroy(panels *self) {
    free(self->tree);
    free(self->targets);
    free(self->node_colors);
    free(self->masked_layer);
}
