#include "take/clip_list.h"

#include "take/clip_names.h"
#include "take/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For a message: the end of a long path says more than its start. */
static const char *shown(const char *file) {
    const size_t most = 150;
    if (!file)
        return "this take";
    return file + (strlen(file) > most ? strlen(file) - most : 0);
}

static const char *file_of(const take_loader *loader, const sinew_clip *clip) {
    for (int i = loader->clip_count; i--;)
        if (loader->clips[i] == clip)
            return loader->clip_files[i];
    return take_model_path(loader->take, 0);
}

static void warn_of_clash(take_loader *loader, const sinew_clip *first, const sinew_clip *second,
                          take_clip_origin origin, bool both_kept) {
    char outcome[300] = "the second replaces the first. Add \"replace\": true if that is meant, or";
    if (both_kept)
        snprintf(outcome, sizeof outcome, "the name means the second. Ask for them as \"%.80s\" and \"%.80s\", or",
                 sinew_clip_alias(first), sinew_clip_alias(second));
    sinew_form_report(&loader->form, origin.entry, SINEW_OK,
                      "two clips are named \"%.100s\", from %s and from %s: %s rename it with %s",
                      sinew_clip_name(second), shown(file_of(loader, first)), shown(origin.file), outcome,
                      origin.file ? "{\"file\": ..., \"clip\": ..., \"name\": ...}" : "another \"name\"");
    loader->clashed_entry = origin.entry;
}

/* Whoever asks for Walk.fbx's clip as "Walk" would get another clip of that name, and no error. */
static void warn_of_hidden_alias(take_loader *loader, const sinew_clip *clip, take_clip_origin origin) {
    const sinew_animator *index = loader->name_index;
    const char *alias = sinew_clip_alias(clip);
    const sinew_clip *meant = alias ? sinew_animator_clip(index, sinew_animator_find_clip(index, alias, NULL)) : NULL;
    if (meant && meant != clip && origin.file)
        sinew_form_report(&loader->form, origin.entry, SINEW_OK,
                          "\"%.100s\" means a clip from %s, and not the one in %s; give this one a \"name\"", alias,
                          shown(file_of(loader, meant)), shown(origin.file));
}

static bool index_clip(take_loader *loader, const sinew_clip *clip, take_clip_origin origin) {
    sinew_animator *index = take_name_index(loader);
    if (!index)
        return false;
    const int count = sinew_animator_clip_count(index);
    /* The model or the list keeps it alive, should it be replaced. */
    const sinew_clip *earlier =
        sinew_animator_clip(index, sinew_animator_find_clip(index, sinew_clip_name(clip), NULL));
    sinew_error error;
    if (!sinew_form_check(&loader->form, origin.entry, sinew_animator_set_clip(index, clip, &error), &error))
        return false;
    if (earlier && strcmp(sinew_clip_name(earlier), sinew_clip_name(clip)) == 0 && !origin.replaces &&
        origin.entry != loader->clashed_entry)
        warn_of_clash(loader, earlier, clip, origin, sinew_animator_clip_count(index) > count);
    else
        warn_of_hidden_alias(loader, clip, origin);
    return true;
}

static bool make_room(take_loader *loader) {
    const int count = loader->clip_count;
    const char **files = take_grow(loader, loader->clip_files, count, &(int){loader->clip_capacity}, sizeof *files);
    const sinew_clip **clips =
        files ? take_grow(loader, loader->clips, count, &loader->clip_capacity, sizeof(sinew_clip *)) : NULL;
    if (clips) {
        loader->clip_files = files;
        loader->clips = clips;
    }
    return clips != NULL;
}

void take_add_clip(take_loader *loader, const sinew_clip *clip, take_clip_origin origin) {
    if (!make_room(loader) || !index_clip(loader, clip, origin)) {
        sinew_clip_release(clip);
        return;
    }
    loader->clip_files[loader->clip_count] = origin.file;
    loader->clips[loader->clip_count++] = clip;
}

const sinew_clip *take_listed_clip(take_loader *loader, const sinew_json *value) {
    const sinew_animator *index = take_name_index(loader);
    if (!index)
        return NULL;
    sinew_error error;
    const int clip = take_find_clip(index, value, &error);
    if (clip < 0 && !loader->clips_incomplete)
        sinew_form_check(&loader->form, value, error.status, &error);
    return sinew_animator_clip(index, clip);
}

int take_pick_clip(take_loader *loader, const sinew_model *source, const sinew_json *value) {
    const int count = sinew_model_clip_count(source);
    const double index = sinew_json_number(value, -1);
    if (index >= 0 && index < count && index == floor(index))
        return (int)index;
    sinew_error error;
    take_set_error(&error, SINEW_ERROR_NOT_FOUND,
                   "\"clip\" must be a name, or the index of one of the file's clips, from 0 to %d", count - 1);
    const int clip = sinew_json_string(value) ? sinew_model_find_clip(source, sinew_json_string(value), &error) : -1;
    if (clip < 0)
        sinew_form_check(&loader->form, value, error.status, &error);
    return clip;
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
