/* A graph's own "clips". */
#include "io/graph/reader.h"

#include <sinew/form_files.h>

/* Of two clips with one name the later counts, unless an alias still leads to the earlier. The context's come last. */
static bool is_hidden(sn_graph_reader *reader, sn_names *taken, const sinew_clip *clip) {
    const char *names[] = {sinew_clip_name(clip), sinew_clip_alias(clip)};
    const int before = taken->count;
    for (int i = 0; i < 2 && names[i]; i++)
        sn_form_allocated(reader->form, sn_names_add(taken, reader->arena, names[i]) >= 0);
    return taken->count == before;
}

static const sinew_clip *const *keep_clips(sn_graph_reader *reader, const sinew_json *entries,
                                           const sinew_clip *const *clips, int total, int *count) {
    const sinew_clip **kept = SN_TAKE(reader->arena, const sinew_clip *, total);
    if (!sn_form_allocated(reader->form, kept != NULL))
        return NULL;
    sn_names taken = {0};
    for (int i = 0; i < reader->context.clip_count; i++)
        is_hidden(reader, &taken, reader->context.clips[i]);
    for (int i = total; i--;)
        kept[i] = is_hidden(reader, &taken, clips[i]) ? NULL : clips[i];
    sinew_error error;
    for (int i = 0; i < total && !reader->form->stopped; i++)
        if (kept[i] &&
            sinew_form_check(reader->form, entries, sinew_graph_add_clip(reader->builder, kept[i], &error), &error))
            kept[(*count)++] = kept[i];
    return kept;
}

const sinew_clip *const *sn_graph_load_clips(sn_graph_reader *reader, const sinew_json *entries,
                                             const sinew_json *root_motion, const sinew_clip_events_desc *events,
                                             int event_count, int *count) {
    const sinew_graph_context *context = &reader->context;
    sinew_form_files files = {"graph", reader->loading, .scale = reader->loading.scale};
    files.loading.size = sizeof files.loading;
    files.loading.scale = 0;
    const sinew_clip_list_options options = {.size = sizeof options,
                                             .files = &files,
                                             .model = context->model,
                                             .clips = context->clips,
                                             .clip_count = context->clip_count,
                                             .unplayed = context->unplayed,
                                             .tools = context->tools,
                                             .paths = &reader->paths,
                                             .root_motion = root_motion,
                                             .events = events,
                                             .event_count = event_count};
    sinew_clip_list *list = sinew_clip_list_create(reader->form, &options);
    reader->clips_known &= list && sinew_clip_list_read(list, entries);
    int total = 0;
    const sinew_clip *const *clips = sinew_clip_list_clips(list, &total);
    clips = keep_clips(reader, entries, clips, total, count);
    sinew_clip_list_destroy(list);
    return clips;
}
