/* In place of the search for likely mistakes in a graph. Its errors are all still found, and so is a missing clip. */
#include "io/graph/reader.h"

void sn_lint_clip(sn_graph_reader *reader, const sinew_json *json, const char *path, const char *clip,
                  const sinew_state_desc *state, bool mirrored) {
    (void)state, (void)mirrored;
    sinew_error error;
    if (reader->clips_known && reader->form->warnings < SINEW_MAX_PROBLEMS &&
        sn_names_require(&reader->clip_names, "clip", clip, &error) < 0)
        sn_form_warn(reader->form, sn_form_place(json, "name"),
                     "\"%.200s\" has no clip, so it plays nothing (\"clip\": null says that is meant): %s", path,
                     error.message);
}

void sn_lint_layer(sn_graph_reader *reader) {
    (void)reader;
}

void sn_lint_transition(sn_graph_reader *reader, const sn_edge *edge, const sinew_transition_desc *desc) {
    (void)reader, (void)edge, (void)desc;
}

void sn_lint_directions(sn_graph_reader *reader, const sinew_json *children, const char *name) {
    (void)reader, (void)children, (void)name;
}

const char *sn_lint_mirrored_name(const sn_graph_reader *reader, const char *marker, sn_side_name *buffer) {
    (void)reader, (void)buffer;
    return marker;
}
