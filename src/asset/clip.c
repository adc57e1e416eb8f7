/* A clip's life, its events and its queries. */
#include "asset/clip.h"

#include "asset/compressed.h"
#include "asset/mirrored.h"
#include "asset/root_path.h"
#include "base/error.h"
#include "base/vector.h"

#include <stdlib.h>

sinew_clip *sn_clip_allocate(const sinew_allocator *allocator) {
    sn_arena arena = sn_arena_make(allocator);
    sinew_clip *clip = SN_TAKE(&arena, sinew_clip, 1);
    sn_arena *home = SN_TAKE(&arena, sn_arena, 1);
    if (!clip || !home) {
        sn_arena_free(&arena);
        return NULL;
    }
    *home = arena;
    clip->references = 1;
    clip->arena = home;
    return clip;
}

/* While events are being sorted, their `size` holds their place in the caller's list. */
static int compare_events(const void *left, const void *right) {
    const sinew_event_desc *a = left;
    const sinew_event_desc *b = right;
    return (a->time != b->time ? a->time < b->time : a->size < b->size) ? -1 : 1;
}

static sinew_status keep_event(sinew_event_desc *event, sn_arena *arena, sinew_error *error) {
    if (!event->name)
        return sn_fail_null(error, "its name");
    SN_TRY(sn_check_finite("time", event->time, error));
    SN_TRY(sn_check_finite("the end time", event->end_time, error));
    SN_TRY(sn_check_finite("number", event->number, error));
    if (event->end_time != 0 && event->end_time <= event->time)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it ends at %s, which is not after its start at %s",
                       sn_number(event->end_time).text, sn_number(event->time).text);
    event->name = sn_arena_string(arena, event->name);
    event->string = sn_arena_string(arena, event->string);
    event->json = sn_arena_string(arena, event->json);
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

sinew_status sn_events_copy(const char *clip, const sinew_event_desc *events, int count, sn_arena *arena,
                            sinew_event_desc **copies, sinew_error *error) {
    SN_TRY(sn_check_array("events", events, count, error));
    sinew_event_desc *kept = *copies = SN_TAKE(arena, sinew_event_desc, count);
    if (!kept)
        return sn_fail_memory(error);
    for (int i = 0, spans = 0; i < count; i++) {
        SN_TRY(SN_READ_ELEMENT(&kept[i], events, i, error));
        SN_TRY_AT(keep_event(&kept[i], arena, error), error, "clip \"%.200s\", event %d", clip, i);
        spans += sn_is_span(&kept[i]);
        if (spans > SINEW_MAX_SPANS)
            return sn_fail(error, SINEW_ERROR_LIMIT, "clip \"%.200s\" has more than %d events that span a time", clip,
                           SINEW_MAX_SPANS);
    }
    return SINEW_OK;
}

static double clamp_time(const sinew_clip *clip, double time) {
    /* A length typed as 1.2 is not quite the float that the keys end on, and still means the end. */
    return time >= clip->duration * (1 - 2e-7) ? clip->duration : fmax(time, 0);
}

/* A span that lies wholly outside the clip keeps a moment just inside, so that it still begins and ends. */
static void fit_event(const sinew_clip *clip, sinew_event_desc *event) {
    const double moment = 1e-6 * clip->duration;
    const bool span = sn_is_span(event) && moment > 0;
    event->time = clamp_time(clip, event->time);
    event->end_time = span ? fmax(clamp_time(clip, event->end_time), moment) : 0;
    if (span && event->time >= event->end_time)
        event->time = event->end_time - moment;
}

uint64_t sn_clip_hash(const sinew_clip *clip, uint64_t of_curves) {
    uint64_t hash = sn_hash_number(sn_hash_string(of_curves, clip->name), clip->duration);
    for (int i = 0; i < clip->event_count; i++) {
        hash = sn_hash_number(sn_hash_string(hash, clip->events[i].name), clip->events[i].time);
        if (sn_is_span(&clip->events[i]))
            hash = sn_hash_number(hash, clip->events[i].end_time);
    }
    return hash;
}

static sinew_status read_events(sinew_clip *clip, const sinew_event_desc *events, int count, sinew_error *error) {
    sinew_event_desc *copies;
    SN_TRY(sn_events_copy(clip->name, events, count, clip->arena, &copies, error));
    for (int i = 0; i < count; i++) {
        fit_event(clip, &copies[i]);
        copies[i].size = (size_t)i;
    }
    qsort(copies, (size_t)count, sizeof *copies, compare_events);
    for (int i = 0; i < count; i++)
        copies[i].size = sizeof *copies;
    clip->events = copies;
    clip->event_count = count;
    return SINEW_OK;
}

static sinew_status hand_over(sinew_clip *built, sinew_status status, sinew_clip **clip) {
    if (status == SINEW_OK)
        *clip = built;
    else
        sinew_clip_release(built);
    return status;
}

static sinew_status fill(sinew_clip *clip, const sinew_clip_desc *desc, sn_track_list *list, sinew_error *error) {
    sn_arena *arena = clip->arena;
    clip->name = sn_arena_string(arena, desc->name);
    clip->alias = sn_arena_string(arena, desc->alias);
    clip->duration = desc->duration;
    if (arena->failed || !sn_curves_pack(&clip->curves, clip->rig, list->tracks, list->count, arena))
        return sn_fail_memory(error);
    uint64_t sum = 0;
    for (int i = 0; !list->fingerprints && i < clip->curves.track_count; i++)
        sum += sn_track_hash(&list->tracks[i]);
    clip->curve_fingerprints = list->fingerprints ? *list->fingerprints : (sn_fingerprints){sum, sum};
    return read_events(clip, desc->events, desc->event_count, error);
}

sinew_status sn_clip_assemble(const sinew_rig *rig, const sinew_clip_desc *desc, sn_track_list *list, sinew_clip **clip,
                              sinew_error *error) {
    if (list->skipped.count && !list->count)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                       "clip \"%.100s\" binds to nothing: it animates %s, and the rig has %s; a name map can pair them",
                       desc->name, list->skipped.text, sn_list_nodes(rig).text);
    sinew_clip *built = sn_clip_allocate(&rig->asset.arena.allocator);
    if (!built)
        return sn_fail_memory(error);
    built->rig = sinew_rig_retain(rig);
    SN_TRY(hand_over(built, fill(built, desc, list, error), clip));
    if (list->skipped.count)
        sn_warn(&desc->reporter,
                "clip \"%.200s\": the curves of %s have no match in the rig, and are skipped (%d in all)", desc->name,
                list->skipped.text, list->skipped.count);
    return SINEW_OK;
}

sinew_status sinew_clip_with_events(const sinew_clip *clip, const sinew_event_desc *events, int count,
                                    sinew_clip **result, sinew_error *error) {
    if (!clip || !result)
        return sn_fail_null(error, clip ? "result" : "clip");
    sinew_clip *built = sn_clip_allocate(&clip->arena->allocator);
    if (!built)
        return sn_fail_memory(error);
    /* Chains stay short, but a clip with names of its own has to live on. */
    built->owner = sinew_clip_retain(clip->owner && clip->name == clip->owner->name ? clip->owner : clip);
    built->rig = sinew_rig_retain(clip->rig);
    built->name = clip->name;
    built->alias = clip->alias;
    built->curve_fingerprints = clip->curve_fingerprints;
    built->duration = clip->duration;
    built->curves = clip->curves;
    return hand_over(built, read_events(built, events, count, error), result);
}

sinew_status sn_clip_begin_like(const sinew_clip *like, sinew_clip **clip, sinew_error *error) {
    sinew_clip *built = sn_clip_allocate(&like->arena->allocator);
    if (!built)
        return sn_fail_memory(error);
    built->rig = sinew_rig_retain(like->rig);
    built->name = sn_arena_string(built->arena, like->name);
    built->alias = sn_arena_string(built->arena, like->alias);
    built->curve_fingerprints = like->curve_fingerprints;
    built->duration = like->duration;
    return hand_over(built, read_events(built, like->events, like->event_count, error), clip);
}

sinew_clip *sinew_clip_retain(const sinew_clip *clip) {
    return sn_asset_retain(clip);
}

void sinew_clip_release(const sinew_clip *clip) {
    if (!sn_asset_drop(clip))
        return;
    sn_root_paths_free(clip);
    sn_mirrored_free(clip);
    sinew_clip_release(clip->owner);
    sinew_rig_release(clip->rig);
    if (clip->store)
        sn_store_release(clip->store);
    else
        sn_arena_free(clip->arena);
}

const char *sinew_clip_name(const sinew_clip *clip) {
    return clip ? clip->name : NULL;
}

const char *sinew_clip_alias(const sinew_clip *clip) {
    return clip ? clip->alias : NULL;
}

double sinew_clip_duration(const sinew_clip *clip) {
    return clip ? clip->duration : 0;
}

const sinew_rig *sinew_clip_rig(const sinew_clip *clip) {
    return clip ? clip->rig : NULL;
}

int sinew_clip_event_count(const sinew_clip *clip) {
    return clip ? clip->event_count : 0;
}

const sinew_event_desc *sinew_clip_event(const sinew_clip *clip, int event) {
    return clip && event >= 0 && event < clip->event_count ? &clip->events[event] : NULL;
}

size_t sinew_clip_memory(const sinew_clip *clip) {
    if (clip && clip->store)
        return sizeof *clip + (size_t)clip->event_count * sizeof *clip->events + clip->curves.compressed->size;
    return clip ? clip->arena->total + sinew_clip_memory(clip->owner) : 0;
}
