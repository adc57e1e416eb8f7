#include "control/library.h"

#include "base/error.h"

#include <string.h>

static int look_up(const sn_clip_names *table, const char *name) {
    const int number = sn_names_find(&table->names, name);
    return number < 0 ? -1 : table->clips[number];
}

/* The name's number, or -1 without memory. */
static int list_name(sn_clip_names *table, sn_arena *arena, const char *name) {
    int number = sn_names_find(&table->names, name);
    if (number >= 0)
        return number;
    int *clips = sn_arena_grow(arena, table->clips, table->names.count, sizeof *clips);
    number = clips ? sn_names_add(&table->names, arena, sn_arena_string(arena, name)) : -1;
    if (number >= 0) {
        table->clips = clips;
        clips[number] = -1;
    }
    return number;
}

static int find_alias(const sn_library *library, const char *alias) {
    const int index = look_up(&library->aliases, alias);
    /* The clip that had it may have been replaced, or taken back. */
    const char *own = index >= 0 && index < library->count ? library->clips[index]->alias : NULL;
    return own && strcmp(own, alias) == 0 ? index : -1;
}

int sn_library_find(const sn_library *library, const char *name) {
    const int index = look_up(&library->own, name);
    return index >= 0 ? index : find_alias(library, name);
}

int sn_library_require(const sn_library *library, const char *name, sinew_error *error) {
    const int index = library ? sn_library_find(library, name) : -1;
    if (index >= 0 || !library || !name)
        return index >= 0 ? index : sn_names_require(library ? &library->own.names : NULL, "clip", name, error);
    const sn_names *names = &library->own.names;
    const sn_names *aliases = &library->aliases.names;
    const int by_name = sinew_nearest_name(name, names->names, names->count);
    const int by_alias = sinew_nearest_name(name, aliases->names, aliases->count);
    if (by_alias >= 0 && find_alias(library, aliases->names[by_alias]) >= 0 &&
        sn_name_distance(name, aliases->names[by_alias]) < sn_name_distance(name, names->names[by_name]))
        names = aliases;
    sn_fail_name("clip", name, names->names, names->count, error);
    return -1;
}

/* Counts a clip in, or with -1 out. */
static void tally(sn_library *library, int index, int sign) {
    const sinew_clip *clip = library->clips[index];
    bool spanned = false;
    for (int i = 0; i < clip->event_count; i++)
        spanned |= sn_is_span(&clip->events[i]);
    library->spanned_count += sign * spanned;
    library->fingerprint += (uint64_t)sign * sn_hash_number(sn_clip_fingerprint(clip), index);
}

static void place(sn_library *library, int index, const sinew_clip *clip, sn_leaf *leaf) {
    static const sn_branch lone_branch = {.speed = 1};
    static const double one_second = 1;
    *leaf = sn_leaf_of(clip, index, 0, false);
    library->clips[index] = clip;
    library->direct[index] = (sn_bound_state){.leaves = leaf,
                                              .leaf_count = 1,
                                              .branch_count = 1,
                                              .base = SN_NO_BASE,
                                              .lengths = sn_timed_length(clip) == 1 ? &one_second : &clip->duration,
                                              .speed = 1,
                                              .branches = &lone_branch,
                                              .has_events = clip->event_count > 0,
                                              .plain = !clip->curves.jumps,
                                              .name = clip->name};
    tally(library, index, 1);
}

/* Returns the clip that was there. */
static const sinew_clip *replace(sn_library *library, int index, const sinew_clip *clip) {
    const sinew_clip *old = library->clips[index];
    tally(library, index, -1);
    place(library, index, clip, (sn_leaf *)library->direct[index].leaves);
    return old;
}

static bool make_room(sn_library *library, int capacity) {
    const sinew_clip **clips = SN_TAKE(&library->asset.arena, const sinew_clip *, capacity);
    sn_bound_state *direct = SN_TAKE(&library->asset.arena, sn_bound_state, capacity);
    if (!clips || !direct)
        return false;
    for (int i = 0; i < library->count; i++) {
        clips[i] = library->clips[i];
        direct[i] = library->direct[i];
    }
    library->clips = clips;
    library->direct = direct;
    library->capacity = capacity;
    return true;
}

static bool append(sn_library *library, const sinew_clip *const *clips, int count) {
    if (library->count + count > library->capacity && !make_room(library, 2 * library->count + count))
        return false;
    sn_leaf *leaves = SN_TAKE(&library->asset.arena, sn_leaf, count);
    for (int i = 0; leaves && i < count; i++)
        place(library, library->count++, sinew_clip_retain(clips[i]), &leaves[i]);
    return leaves != NULL;
}

/* After a failure `table` is as it was. */
static bool copy_names(sn_clip_names *table, sn_arena *arena, const sn_clip_names *source) {
    sn_clip_names copy = {0};
    for (int i = 0; i < source->names.count; i++) {
        if (list_name(&copy, arena, source->names.names[i]) < 0 || !copy.clips)
            return false;
        copy.clips[i] = source->clips[i];
    }
    *table = copy;
    return true;
}

/* The clip that a new one takes the place of, or -1. */
static int find_predecessor(const sn_library *library, const sinew_clip *clip, int namesake) {
    if (namesake < 0 || !clip->alias || !library->clips[namesake]->alias)
        return namesake;
    if (strcmp(clip->alias, library->clips[namesake]->alias) == 0)
        return namesake;
    const int index = find_alias(library, clip->alias);
    return index >= 0 && strcmp(library->clips[index]->name, clip->name) == 0 ? index : -1;
}

static bool has_other_events(const sinew_clip *clip, const sinew_clip *old) {
    return clip->curve_fingerprints.authored == old->curve_fingerprints.authored &&
           sn_clip_fingerprint(clip) != sn_clip_fingerprint(old);
}

sinew_status sn_library_put(sn_library *library, const sinew_clip *clip, sn_library_change *change,
                            sinew_error *error) {
    sn_arena *arena = &library->asset.arena;
    arena->failed = false; /* an earlier call may have failed, and left the library whole */
    if (library->borrows_names && !copy_names(&library->own, arena, &library->own))
        return sn_fail_memory(error);
    library->borrows_names = false;
    const int name = list_name(&library->own, arena, clip->name);
    const int alias = clip->alias ? list_name(&library->aliases, arena, clip->alias) : 0;
    if (name < 0 || alias < 0)
        return sn_fail_memory(error);
    const int namesake = library->own.clips[name];
    *change = (sn_library_change){find_predecessor(library, clip, namesake), NULL, name, namesake};
    if (change->index >= 0)
        change->replaced = replace(library, change->index, sinew_clip_retain(clip));
    else if (library->count == SN_MOST_CLIPS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "an animator holds at most %d clips", SN_MOST_CLIPS);
    else if (append(library, &clip, 1))
        change->index = library->count - 1;
    else
        return sn_fail_memory(error);
    if (!change->replaced || !has_other_events(clip, change->replaced))
        library->own.clips[name] = change->index;
    if (clip->alias && find_alias(library, clip->alias) < 0)
        library->aliases.clips[alias] = change->index;
    return SINEW_OK;
}

void sn_library_undo(sn_library *library, const sn_library_change *change) {
    library->own.clips[change->name] = change->namesake;
    if (change->replaced) {
        sinew_clip_release(replace(library, change->index, change->replaced));
        return;
    }
    tally(library, change->index, -1);
    sinew_clip_release(library->clips[--library->count]);
}

static sn_library *whole_or_none(sn_library *library, bool whole) {
    if (!whole)
        sn_library_release(library);
    return whole ? library : NULL;
}

static bool list_aliases(sn_library *library) {
    for (int i = library->count; i--;) {
        if (!library->clips[i]->alias)
            continue;
        const int alias = list_name(&library->aliases, &library->asset.arena, library->clips[i]->alias);
        if (alias < 0)
            return false;
        library->aliases.clips[alias] = i;
    }
    return true;
}

sn_library *sn_library_create(const sinew_model *model) {
    sn_library *library = sn_asset_create(&model->asset.arena.allocator, sizeof *library);
    if (!library)
        return NULL;
    library->own = (sn_clip_names){model->clip_names, (int *)model->named_clips};
    library->borrows_names = true;
    return whole_or_none(library, append(library, model->data.clips, model->data.clip_count) && list_aliases(library));
}

sn_library *sn_library_copy(const sn_library *source) {
    sn_library *library = sn_asset_create(&source->asset.arena.allocator, sizeof *library);
    return whole_or_none(library, library && copy_names(&library->own, &library->asset.arena, &source->own) &&
                                      copy_names(&library->aliases, &library->asset.arena, &source->aliases) &&
                                      append(library, source->clips, source->count));
}

static sinew_status give_events(sn_library *library, const sinew_graph *graph, sinew_error *error) {
    for (int i = 0; i < graph->clip_event_names.count; i++) {
        const sinew_clip_events_desc *desc = &graph->clip_events[i];
        const int index = sn_library_find(library, desc->clip);
        if (index < 0)
            continue;
        sinew_clip *clip;
        SN_TRY(sinew_clip_with_events(library->clips[index], desc->events, desc->event_count, &clip, error));
        sinew_clip_release(replace(library, index, clip));
    }
    return SINEW_OK;
}

sinew_status sn_library_with_events(const sn_library *library, const sinew_graph *graph, const sn_library **result,
                                    sinew_error *error) {
    sn_library *own = graph->clip_event_names.count ? sn_library_copy(library) : sn_asset_retain(library);
    *result = own;
    return own ? give_events(own, graph, error) : sn_fail_memory(error);
}

void sn_library_release(const sn_library *library) {
    if (!sn_asset_drop(library))
        return;
    for (int i = 0; i < library->count; i++)
        sinew_clip_release(library->clips[i]);
    sn_asset_free(library);
}
