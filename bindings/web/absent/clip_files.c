/* In place of the reader of a graph's own "clips", which knows every edit that an entry can ask for. */
#include "io/graph/reader.h"

const sinew_clip *const *sn_graph_load_clips(sn_graph_reader *reader, const sinew_json *entries,
                                             const sinew_json *root_motion, const sinew_clip_events_desc *events,
                                             int event_count, int *count) {
    (void)root_motion, (void)events, (void)event_count;
    *count = 0;
    if (sinew_json_count(entries) || sinew_json_string(entries)) {
        reader->clips_known = false;
        sinew_form_report(reader->form, entries, SINEW_ERROR_UNSUPPORTED,
                          "for a graph's own \"clips\", use loadGraph and import everything from 'sinew/full'");
    }
    return NULL;
}
