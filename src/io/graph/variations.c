/* A state's variations from JSON. */
#include "io/graph/reader.h"

static bool read_variation(sn_graph_reader *reader, const sinew_json *json, sinew_variation *variation) {
    sinew_form *form = reader->form;
    const sinew_json *clip = json;
    variation->weight = 1;
    const sinew_field fields[] = {{"clip", .value = &clip, .types = SINEW_FIELD_TYPE(STRING), .required = true},
                                  {"weight", .number = &variation->weight, .high = 1e30},
                                  {0}};
    const unsigned types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(OBJECT);
    if (!sinew_form_value(form, json, &(sinew_field){"variations", .types = types}) ||
        (!sinew_json_string(json) && !sinew_form_read(form, json, "a variation", fields)))
        return false;
    if (variation->weight == 0) {
        sn_form_error(form, sn_form_place(json, "weight"), "a variation's \"weight\" must be above 0");
        return false;
    }
    variation->clip = sinew_json_string(clip);
    sn_graph_note_played(reader, variation->clip);
    return !reader->clips_known || sn_graph_require(reader, &reader->clip_names, "clip", clip) >= 0;
}

void sn_graph_read_variations(sn_graph_reader *reader, const sinew_json *list, sinew_state_desc *desc) {
    const int count = sinew_json_count(list);
    sinew_variation *variations = NULL;
    if (!count)
        sn_form_error(reader->form, list, "\"variations\" needs at least one clip");
    else if (sn_graph_within_limit(reader->form, list, "variations", SINEW_MAX_VARIATIONS))
        variations = SN_TAKE(reader->arena, sinew_variation, count);
    sn_form_allocated(reader->form, !reader->arena->failed);
    for (int i = 0; variations && i < count; i++)
        desc->variation_count += read_variation(reader, sinew_json_at(list, i), &variations[desc->variation_count]);
    sn_graph_note_played(reader, desc->name);
    desc->variations = variations;
    desc->empty = !desc->variation_count;
}
