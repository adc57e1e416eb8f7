#include "take/clips.h"

#include "take/humanoid.h"

#include <stdlib.h>
#include <string.h>

static void note_clips(take_loader *loader) {
    loader->clips = sinew_clip_list_clips(loader->list, &loader->clip_count);
}

void take_read_clips(take_loader *loader, const sinew_json *entries, const sinew_json *events,
                     const sinew_json *root_motion) {
    const sinew_clip_list_options options = {.size = sizeof options,
                                             .files = &loader->files,
                                             .model = loader->model,
                                             .model_name = take_model_path(loader->take, 0),
                                             .unplayed = true,
                                             .tools = sinew_motion_tools(),
                                             .paths = &loader->take->paths,
                                             .bind = &loader->name_map,
                                             .root_motion = root_motion};
    loader->list = sinew_clip_list_create(&loader->form, &options);
    if (!loader->list)
        return;
    loader->events = sinew_clip_list_read_events(loader->list, events);
    loader->event_count = loader->events ? sinew_json_count(events) : 0;
    loader->clips_incomplete = !sinew_clip_list_read(loader->list, entries);
    note_clips(loader);
}

static bool holds_clip(const sinew_graph *graph, const char *name) {
    for (int i = 0; i < sinew_graph_clip_count(graph); i++) {
        const sinew_clip *clip = sinew_graph_clip(graph, i);
        if (strcmp(sinew_clip_name(clip), name) == 0 ||
            (sinew_clip_alias(clip) && strcmp(sinew_clip_alias(clip), name) == 0))
            return true;
    }
    return false;
}

void take_give_events(take_loader *loader, const sinew_json *events, const sinew_graph *graph) {
    for (int i = 0; i < loader->event_count && !loader->form.stopped; i++)
        if (!holds_clip(graph, loader->events[i].clip))
            sinew_clip_list_give_events(loader->list, sinew_json_key(events, i), &loader->events[i]);
    note_clips(loader);
}

int take_named_clip(take_loader *loader, const sinew_model *source, const char *path) {
    const char *name = loader->options.clip;
    const int count = sinew_model_clip_count(source);
    if (!name)
        return count ? 0 : -1;
    sinew_error error;
    const int clip = sinew_model_find_clip(source, name, &error);
    if (clip >= 0)
        return clip;
    const size_t digits = strspn(name, "0123456789");
    if (digits && digits < 9 && !name[digits] && strtol(name, NULL, 10) < count)
        return (int)strtol(name, NULL, 10);
    sinew_form_report(&loader->form, NULL, error.status, "%s: %s", path, error.message);
    return -1;
}

void take_add_motion(take_loader *loader) {
    const char *path = take_copy_text(loader, loader->options.motion);
    sinew_load_options loading = take_load_options(loader->take);
    loading.skip_meshes = true;
    take_add_source(loader, path, TAKE_ROLE_MODEL);
    sinew_model *source = take_load_model(loader, path, NULL, loading);
    const int count = sinew_model_clip_count(source);
    if (source && !count)
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_DATA, "%s: this file has no clips", path);
    const int first = count ? take_named_clip(loader, source, path) : -1;
    sinew_rig *rig =
        first < 0 ? NULL : take_load_humanoid(loader, loader->options.motion_humanoid, sinew_model_rig(source));
    if (rig && loader->list)
        sinew_clip_list_retarget(loader->list, path, source, rig, first, loader->options.clip ? 1 : count);
    note_clips(loader);
    sinew_rig_release(rig);
    sinew_model_release(source);
}
