#include "take/sample_layers.h"

#include "take/tags.h"

enum {
    MAX_OPEN = 2 * SINEW_MAX_SPANS,            /* a state's and a one-shot's */
    MAX_PLAYING = 9 * (SINEW_MAX_CHILDREN + 1) /* eight states and a one-shot */
};

static void write_playing(sinew_json_writer *writer, const sinew_animator *animator, int layer) {
    sinew_playing clips[MAX_PLAYING];
    const int count = sinew_layer_playing_clips(animator, layer, clips, MAX_PLAYING);
    sinew_json_write_open(writer, "clips", '[');
    for (int i = 0; i < count && i < MAX_PLAYING; i++) {
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "name", sinew_clip_name(sinew_animator_clip(animator, clips[i].clip)));
        sinew_json_write_float(writer, "time", clips[i].time);
        sinew_json_write_float(writer, "weight", clips[i].weight);
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}

static void write_children(sinew_json_writer *writer, const sinew_animator *animator, int layer) {
    const sinew_graph *graph = sinew_animator_graph(animator);
    const int state = sinew_layer_state_index(animator, layer);
    const int count = sinew_graph_child_count(graph, layer, state);
    if (!count)
        return;
    sinew_json_write_open(writer, "children", '[');
    for (int i = 0; i < count; i++) {
        sinew_json_write_open(writer, NULL, '{');
        const sinew_child_desc *child = sinew_graph_child(graph, layer, state, i, NULL, NULL);
        sinew_json_write_string(writer, "name", child->name);
        if (child->mirror)
            sinew_json_write_raw(writer, "mirror", "true");
        sinew_json_write_float(writer, "weight", sinew_layer_child_weight(animator, layer, state, i));
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}

static void write_names(sinew_json_writer *writer, const char *key, const char *const *names, int count) {
    if (!count)
        return;
    sinew_json_write_open(writer, key, '[');
    for (int i = 0; i < count; i++)
        sinew_json_write_string(writer, NULL, names[i]);
    sinew_json_write_close(writer, ']');
}

static void write_tags_and_spans(sinew_json_writer *writer, const sinew_animator *animator, int layer) {
    const char *names[TAKE_MAX_TAGS];
    write_names(writer, "in", names, take_layer_tags(animator, layer, names, TAKE_MAX_TAGS));
    const sinew_event_desc *spans[MAX_OPEN];
    const int open = sinew_layer_open_events(animator, layer, spans, MAX_OPEN);
    int count = 0;
    for (; count < open && count < MAX_OPEN; count++)
        names[count] = spans[count]->name;
    write_names(writer, "open", names, count);
}

void take_write_layers(sinew_json_writer *writer, const sinew_animator *animator) {
    sinew_json_write_open(writer, "layers", '[');
    for (int layer = 0; layer < sinew_animator_layer_count(animator); layer++) {
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "name", sinew_layer_name(animator, layer));
        sinew_json_write_string(writer, "state", sinew_layer_state(animator, layer));
        const sinew_state_desc *state =
            sinew_graph_state(sinew_animator_graph(animator), layer, sinew_layer_state_index(animator, layer), NULL);
        if (state && state->mirror)
            sinew_json_write_raw(writer, "mirror", "true");
        sinew_json_write_float(writer, "weight", sinew_layer_weight(animator, layer));
        sinew_json_write_string(writer, "previous", sinew_layer_previous_state(animator, layer));
        sinew_json_write_number(writer, "progress", sinew_layer_progress(animator, layer));
        sinew_json_write_number(writer, "cursor", sinew_layer_cursor(animator, layer));
        sinew_json_write_number(writer, "fade", sinew_layer_fade_progress(animator, layer));
        write_playing(writer, animator, layer);
        write_children(writer, animator, layer);
        write_tags_and_spans(writer, animator, layer);
        const sinew_clip *one_shot = sinew_animator_clip(animator, sinew_layer_one_shot(animator, layer));
        if (one_shot)
            sinew_json_write_string(writer, "oneShot", sinew_clip_name(one_shot));
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}
