/* The clips. Their curves and names stay in the file, and their structs lie together in the store. */
#include "asset/clip.h"
#include "asset/compressed.h"
#include "asset/mirrored.h"
#include "cooked/reader.h"

#include <math.h>

static sinew_status check_events(sn_opener *opener, const sn_cooked_clip *clip) {
    for (int i = 0, spans = 0; i < clip->event_count; i++) {
        const sinew_event_desc *event = &clip->events[i];
        const bool in_order = event->time >= (i ? event[-1].time : 0) && event->time <= clip->duration;
        if (!event->name || !in_order || !isfinite(event->number))
            return sn_fail_data(opener, "event %d needs a name, a finite number, and a time in order within the clip",
                                i);
        if (sn_is_span(event) &&
            (!(event->end_time > event->time && event->end_time <= clip->duration) || ++spans > SINEW_MAX_SPANS))
            return sn_fail_data(opener,
                                "event %d must end after it begins, within the clip, and among the first %d that do", i,
                                SINEW_MAX_SPANS);
    }
    return SINEW_OK;
}

static sinew_status open_in_place(sn_opener *opener, const sn_cooked_clip *stored, sinew_clip *clip) {
    const sn_cooked_section *section = &opener->sections[SN_SECTION_CLIPS];
    const unsigned char *block_end = (const unsigned char *)stored->block + stored->block_size;
    if (section->bytes + section->size - block_end < SN_COMPRESSED_SLACK)
        return sn_fail_data(opener, "the section ends too soon after it");
    sn_arena *arena = &opener->store->asset.arena;
    const size_t event_bytes = (size_t)stored->event_count * sizeof *stored->events;
    *clip = (sinew_clip){.references = 1,
                         .arena = arena,
                         .duration = stored->duration,
                         .event_count = stored->event_count,
                         .events = sn_arena_copy(arena, stored->events, event_bytes, 1),
                         .name = stored->name,
                         .alias = stored->alias,
                         .rig = opener->model.rig};
    if (arena->failed)
        return sn_fail_memory(opener->error);
    const size_t taken = arena->total;
    SN_TRY(sn_compressed_open(clip, stored->block, stored->block_size, arena, opener->error));
    SN_TRY(sn_cooked_spend(opener, arena->total - taken + event_bytes, 1));
    sinew_rig_retain(clip->rig);
    clip->store = sn_asset_retain(opener->store);
    return SINEW_OK;
}

static sinew_status build_from_floats(sn_opener *opener, const sn_cooked_clip *stored, sinew_clip **clip) {
    sinew_curve_desc *curves;
    SN_TRY(sn_cooked_take(opener, &opener->scratch, (uint64_t)stored->curve_count, sizeof *curves, &curves));
    for (int i = 0; i < stored->curve_count; i++) {
        const sn_cooked_curve *curve = &stored->curves[i];
        curves[i] = (sinew_curve_desc){.size = sizeof *curves,
                                       .channel = curve->channel,
                                       .index = curve->index,
                                       .target = curve->target,
                                       .interpolation = curve->interpolation,
                                       .key_count = curve->times.count,
                                       .times = curve->times.items,
                                       .values = curve->values.items,
                                       .value_count = (size_t)curve->values.count};
    }
    const sinew_clip_desc desc = {.size = sizeof desc,
                                  .name = stored->name,
                                  .alias = stored->alias,
                                  .duration = stored->duration,
                                  .curves = curves,
                                  .curve_count = stored->curve_count,
                                  .events = stored->events,
                                  .event_count = stored->event_count};
    SN_TRY(sinew_clip_create(opener->model.rig, &desc, clip, opener->error));
    const sinew_status status = sn_cooked_spend(opener, sinew_clip_memory(*clip), 1);
    if (status != SINEW_OK)
        sinew_clip_release(*clip);
    return status;
}

/* `*clip` starts as the room for it in the store. */
static sinew_status open_clip(sn_opener *opener, const sn_cooked_clip *stored, sinew_clip **clip) {
    if (!stored->name)
        return sn_fail_data(opener, "it has no name");
    if (!(stored->duration >= 0 && stored->duration <= SN_LONGEST_CLIP))
        return sn_fail_data(opener, "it cannot last %s seconds", sn_number(stored->duration).text);
    SN_TRY(check_events(opener, stored));
    SN_TRY(stored->block ? open_in_place(opener, stored, *clip) : build_from_floats(opener, stored, clip));
    (*clip)->curve_fingerprints = (sn_fingerprints){stored->fingerprint, stored->fingerprint ^ stored->fingerprint_1};
    return SINEW_OK;
}

static sinew_status open_mirror_image(sn_opener *opener, const sn_cooked_mirror_image *stored) {
    SN_TRY(sn_check_index("clip", stored->original, opener->model.clip_count, opener->error));
    const sinew_clip *original = opener->model.clips[stored->original];
    if (!stored->clip || stored->clip->duration != original->duration)
        return sn_fail_data(opener, "it needs a clip as long as its original");
    sinew_clip *clip;
    SN_TRY(sn_cooked_take(opener, &opener->store->asset.arena, 1, sizeof *clip, &clip));
    SN_TRY(open_clip(opener, stored->clip, &clip));
    return sn_mirrored_add(original, (sn_mirror_image){.purpose = stored->purpose, .clip = clip}, opener->error);
}

sinew_status sn_cooked_open_clips(sn_opener *opener) {
    sn_arena *arena = &opener->store->asset.arena;
    sn_cooked_section *section = &opener->sections[SN_SECTION_CLIPS];
    if (opener->options.copy) {
        SN_TRY(sn_cooked_spend(opener, section->size, 1));
        section->bytes = sn_arena_copy(arena, section->bytes, section->size, 1);
        if (!section->bytes)
            return sn_fail_memory(opener->error);
    }
    sn_cooked_clips stored;
    const sinew_clip **list;
    SN_TRY(sn_cooked_read_section(opener, SN_SECTION_CLIPS, &stored));
    /* On a large rig, most clips would not need all the tiles. */
    const size_t tile_bytes = (size_t)SN_MIN(opener->model.rig->tile_count, 8) * sizeof(sn_clip_tile);
    SN_TRY(sn_cooked_spend(opener, (uint64_t)stored.count, sizeof(sinew_clip) + tile_bytes));
    sn_arena_expect(arena, (size_t)stored.count, sizeof(sinew_clip) + tile_bytes);
    sinew_clip *clips = SN_TAKE(arena, sinew_clip, stored.count);
    if (!clips)
        return sn_fail_memory(opener->error);
    SN_TRY(sn_cooked_take(opener, &opener->scratch, (uint64_t)stored.count, sizeof(sinew_clip *), &list));
    opener->model.clips = list;
    for (int i = 0; i < stored.count; i++) {
        sinew_clip *clip = &clips[i];
        SN_TRY_AT(open_clip(opener, &stored.clips[i], &clip), opener->error, "clip %d", i);
        list[opener->model.clip_count++] = clip;
    }
    for (int i = 0; i < stored.mirror_image_count; i++)
        SN_TRY_AT(open_mirror_image(opener, &stored.mirror_images[i]), opener->error, "mirror image %d", i);
    return SINEW_OK;
}
