/* Making a clip from one of another rig. */
#include "asset/armature.h"
#include "asset/compressed.h"
#include "base/error.h"

#include <sinew/compress.h>

#define SN_RETARGET "retarget it (in a take, with \"retarget\": true)"

typedef struct binder {
    const sinew_clip *clip;
    sn_matches found, version_1;
    const sn_conversion *conversions;
    sn_fingerprints fingerprints;
    sn_track_list list;
    sn_name_list ambiguous, by_position; /* animated nodes with those doubts */
} binder;

/* Takes a track of the old rig into the fingerprints, and returns its first place in the new one, or -1. */
static int follow_track(binder *b, sn_track track) {
    const int from = track.index;
    const bool value = track.channel == SN_VALUE;
    track.index = (value ? b->version_1.values : b->version_1.nodes)[from];
    if (track.index >= 0)
        b->fingerprints.version_1 += sn_track_hash(&track);
    const int to = (value ? b->found.values : b->found.nodes)[from];
    if (to != from)
        b->fingerprints.authored += sn_hash(0, (const int32_t[]){track.channel, from, to}, sizeof(int32_t[3]));
    return to;
}

static sinew_status move_transforms(binder *b, sinew_error *error) {
    const sinew_rig *rig = b->clip->rig;
    for (int node = 0; node < rig->node_count; node++) {
        const char *name = rig->nodes[node].name;
        bool skipped = false;
        for (int channel = 0; channel < SN_CHANNELS; channel++) {
            sn_track track;
            if (!sn_clip_track(b->clip, node, channel, &track))
                continue;
            track.index = follow_track(b, track);
            skipped = track.index < 0;
            if (skipped)
                continue;
            SN_TRY_AT(sn_convert_track(&track, &b->conversions[node], &b->list.scratch, error), error,
                      "a curve of \"%.200s\"", name);
            b->list.tracks[b->list.count++] = track;
        }
        if (skipped)
            sn_name_list_add(&b->list.skipped, name);
        const sn_doubt doubt = b->found.doubts[node];
        if (doubt && (sinew_clip_animates(b->clip, node, SINEW_CHANNEL_WEIGHTS) || (skipped && doubt == SN_AMBIGUOUS)))
            sn_name_list_add(doubt == SN_AMBIGUOUS ? &b->ambiguous : &b->by_position, name);
    }
    return SINEW_OK;
}

/* Returns whether the track has a place in the new rig. */
static bool move_value(binder *b, sn_track track) {
    const int first = follow_track(b, track);
    for (track.index = first; track.index >= 0; track.index = b->found.more_values[track.index])
        b->list.tracks[b->list.count++] = track;
    return first >= 0;
}

static void move_values(binder *b) {
    const sinew_rig *rig = b->clip->rig;
    const sn_curves *curves = &b->clip->curves;
    int property = 0;
    for (int i = 0; i < curves->run_count; i++) {
        for (int offset = 0; offset < curves->runs[i].width; offset++) {
            const sn_track track = sn_run_track(&curves->runs[i], offset);
            if (move_value(b, track))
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

static void warn_of_names(const binder *b, const char *name, const sinew_reporter *reporter) {
    if (b->ambiguous.count)
        sn_warn(reporter, "clip \"%.200s\": %s " SN_AMBIGUITY, name, b->ambiguous.text);
    if (b->by_position.count)
        sn_warn(reporter,
                "clip \"%.200s\": the morph targets of %s are matched by position, as no names agree, but the rig has "
                "another number of them",
                name, b->by_position.text);
}

static void warn_of_armature(const binder *b, const char *name, const sinew_reporter *reporter,
                             const sn_armature_doubt *doubt) {
    if (doubt->node >= 0)
        sn_warn(reporter,
                "clip \"%.200s\": the armature above \"%.200s\" rests turned by %s degrees and scaled by %s from the "
                "rig's, and the rest poses do not show how to make up for that, so the character may lie or move "
                "wrongly; apply the armature's transform before exporting both",
                name, b->clip->rig->nodes[doubt->node].name, sn_number(round(doubt->angle * 180 / SN_PI)).text,
                sn_number(round(doubt->factor * 1e4) / 1e4).text);
}

/* Warns, or adds to the error if the clip did not bind. */
static sinew_status assemble(binder *b, const sinew_rig *rig, const sinew_clip_desc *desc, sinew_clip **bound,
                             sinew_error *error) {
    sinew_role role = SINEW_ROLE_NONE;
    const char *difference = sn_compare_bodies(b->clip, &b->found, &role);
    if (difference && b->list.count)
        sn_warn(&desc->reporter, "clip \"%.200s\" was made for another body, whose %s %s: " SN_RETARGET, desc->name,
                sinew_role_name(role), difference);
    warn_of_names(b, desc->name, &desc->reporter);
    const sinew_status status = sn_clip_assemble(rig, desc, &b->list, bound, error);
    if (difference && status == SINEW_ERROR_NOT_FOUND)
        sn_error_prefix(error, "both rigs are humanoids, so " SN_RETARGET);
    return status;
}

static sinew_status match(binder *b, const sinew_rig *rig, const sinew_bind_options *options, sinew_error *error) {
    b->found = (sn_matches){.from = b->clip->rig, .to = rig};
    b->version_1 = (sn_matches){.from = b->clip->rig, .to = rig, .as_version_1 = true};
    SN_TRY(sn_match_rigs(&b->found, options, &b->list.scratch, error));
    /* What that release could not bind is in none of its snapshots. */
    if (sn_match_rigs(&b->version_1, options, &b->list.scratch, NULL) != SINEW_OK)
        b->version_1 = b->found;
    return SINEW_OK;
}

static sinew_status bind(binder *b, const sinew_rig *rig, const sinew_bind_options *options, sinew_clip **bound,
                         sinew_error *error) {
    const sinew_clip *clip = b->clip;
    sn_arena *scratch = &b->list.scratch;
    sn_armature_doubt doubt;
    SN_TRY(match(b, rig, options, error));
    b->conversions = sn_compare_armatures(clip, &b->found, scratch, &doubt);
    b->list.tracks = SN_TAKE(scratch, sn_track, clip->curves.track_count + rig->weight_count);
    if (scratch->failed)
        return sn_fail_memory(error);
    b->fingerprints.authored = clip->curve_fingerprints.authored;
    b->list.fingerprints = &b->fingerprints;
    SN_TRY(move_transforms(b, error));
    move_values(b);
    const sinew_clip_desc desc = {.name = options->name ? options->name : clip->name,
                                  .events = clip->events,
                                  .event_count = clip->event_count,
                                  .duration = clip->duration,
                                  .reporter = options->reporter,
                                  .alias = options->name ? NULL : clip->alias};
    SN_TRY(assemble(b, rig, &desc, bound, error));
    warn_of_armature(b, desc.name, &options->reporter, &doubt);
    return SINEW_OK;
}

/* Compressed curves name nodes and not lanes, so they serve any rig that was authored alike. */
static bool can_share(const sinew_clip *clip, const sinew_rig *rig, const sinew_bind_options *options) {
    return clip->curves.compressed && !options->rename_count && clip->rig->fingerprint == rig->fingerprint;
}

static sinew_status share(const sinew_clip *clip, const sinew_rig *rig, const char *name, sinew_clip **bound,
                          sinew_error *error) {
    const sinew_clip like = {.arena = (sn_arena *)&rig->asset.arena,
                             .duration = clip->duration,
                             .event_count = clip->event_count,
                             .events = clip->events,
                             .name = name ? name : clip->name,
                             .alias = name ? NULL : clip->alias,
                             .rig = rig,
                             .curve_fingerprints = clip->curve_fingerprints};
    sinew_clip *made;
    SN_TRY(sn_clip_begin_like(&like, &made, error));
    made->owner = sinew_clip_retain(clip->owner ? clip->owner : clip);
    size_t size;
    const void *block = sinew_clip_compressed_curves(clip, &size);
    const sinew_status status = sn_compressed_open(made, block, size, made->arena, error);
    if (status == SINEW_OK)
        *bound = made;
    else
        sinew_clip_release(made);
    return status;
}

sinew_status sinew_clip_bind(const sinew_clip *clip, const sinew_rig *rig, const sinew_bind_options *options,
                             sinew_clip **bound, sinew_error *error) {
    if (!clip || !rig || !bound)
        return sn_fail_null(error, !clip ? "clip" : !rig ? "rig" : "bound");
    sinew_bind_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    if (can_share(clip, rig, &given))
        return share(clip, rig, given.name, bound, error);
    sinew_clip *floats;
    SN_TRY(sn_clip_as_floats(clip, &floats, error));
    binder b = {.clip = floats, .list.scratch = sn_arena_make(&rig->asset.arena.allocator)};
    const sinew_status status = bind(&b, rig, &given, bound, error);
    sn_arena_free(&b.list.scratch);
    sinew_clip_release(floats);
    return status;
}
