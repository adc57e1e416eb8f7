/* Making a clip from one of another rig. */
#include "asset/clip.h"

#include "base/error.h"

/* Where a clip's curves go in the new rig: by node and by value of the old one, an index or -1. */
typedef struct matches {
    int *nodes, *values;
} matches;

typedef struct binder {
    const sinew_clip *clip;
    matches found;
    matches version_1; /* as release 1.0 matched them, which is what its snapshots hash */
    sn_fingerprints fingerprints;
    sn_track_list list;
} binder;

/* Returns whether the track has a place in the new rig. */
static bool move_track(binder *b, sn_track track) {
    const int from = track.index;
    const bool value = track.channel == SN_VALUE;
    track.index = (value ? b->version_1.values : b->version_1.nodes)[from];
    if (track.index >= 0)
        b->fingerprints.version_1 += sn_track_hash(&track);
    track.index = (value ? b->found.values : b->found.nodes)[from];
    if (track.index != from)
        b->fingerprints.authored += sn_hash(0, (const int32_t[]){track.channel, from, track.index}, sizeof(int32_t[3]));
    if (track.index >= 0)
        b->list.tracks[b->list.count++] = track;
    return track.index >= 0;
}

static void move_transforms(binder *b) {
    const sinew_rig *rig = b->clip->rig;
    for (int node = 0; node < rig->node_count; node++) {
        bool skipped = false;
        sn_track track;
        for (int channel = 0; channel < SN_CHANNELS; channel++)
            skipped |= sn_clip_track(b->clip, node, channel, &track) && !move_track(b, track);
        if (skipped)
            sn_name_list_add(&b->list.skipped, rig->nodes[node].name);
    }
}

static void move_values(binder *b) {
    const sinew_rig *rig = b->clip->rig;
    const sn_curves *curves = &b->clip->curves;
    int property = 0;
    for (int i = 0; i < curves->run_count; i++) {
        for (int offset = 0; offset < curves->runs[i].width; offset++) {
            const sn_track track = sn_run_track(&curves->runs[i], offset);
            if (move_track(b, track))
                continue;
            while (property + 1 < rig->property_count && rig->property_value[property] < track.index)
                property++;
            if (track.index < rig->weight_count)
                sn_name_list_add(&b->list.skipped, rig->target_names.names[rig->weight_names[track.index]]);
            else if (track.index == rig->property_value[property])
                sn_name_list_add(&b->list.skipped, rig->properties[property].name);
        }
    }
}

static sinew_status bind(binder *b, const sinew_rig *rig, const sinew_bind_options *options, sinew_clip **bound,
                         sinew_error *error) {
    const sinew_clip *clip = b->clip;
    sn_arena *scratch = &b->list.scratch;
    b->found = (matches){SN_TAKE(scratch, int, clip->rig->node_count), SN_TAKE(scratch, int, clip->rig->value_count)};
    b->list.tracks = SN_TAKE(scratch, sn_track, clip->curves.track_count);
    if (scratch->failed)
        return sn_fail_memory(error);
    SN_TRY(sn_match_nodes(clip->rig, rig, options, scratch, b->found.nodes, error));
    SN_TRY(sn_match_values(clip->rig, rig, b->found.nodes, scratch, b->found.values, error));
    b->version_1 = b->found;
    b->fingerprints.authored = clip->curve_fingerprints.authored;
    b->list.fingerprints = &b->fingerprints;
    move_transforms(b);
    move_values(b);
    const sinew_clip_desc desc = {.name = clip->name,
                                  .events = clip->events,
                                  .event_count = clip->event_count,
                                  .duration = clip->duration,
                                  .reporter = options->reporter,
                                  .alias = clip->alias};
    return sn_clip_assemble(rig, &desc, &b->list, bound, error);
}

sinew_status sinew_clip_bind(const sinew_clip *clip, const sinew_rig *rig, const sinew_bind_options *options,
                             sinew_clip **bound, sinew_error *error) {
    if (!clip || !rig || !bound)
        return sn_fail_null(error, !clip ? "clip" : !rig ? "rig" : "bound");
    sinew_bind_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    binder b = {.clip = clip, .list.scratch = sn_arena_make(&rig->asset.arena.allocator)};
    const sinew_status status = bind(&b, rig, &given, bound, error);
    sn_arena_free(&b.list.scratch);
    return status;
}
