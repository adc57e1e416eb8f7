/* Copies a packed clip's tracks out as plain curves, in the rig's order. */
#include "asset/compressed.h"

#include "base/error.h"

#include <sinew/curves.h>

struct sinew_curves {
    sn_asset asset;
    const sinew_clip *clip; /* holds the names and the events */
    sinew_clip_desc desc;
};

typedef struct reader {
    const sinew_clip *clip;
    sn_arena *arena;
    sinew_curve_desc *curves;
    int count;
    int run;                 /* the first that has values still to be read */
    const float *main_times; /* the one copy of the clip's main timeline */
} reader;

static const float *copy_times(reader *r, const sn_track *track) {
    const sn_timeline *timeline = r->clip->curves.main_timeline;
    const bool shared = timeline && track->times == timeline->times;
    if (shared && r->main_times)
        return r->main_times;
    float *times = SN_TAKE(r->arena, float, track->key_count);
    for (int key = 0; times && key < track->key_count; key++)
        times[key] = sn_track_time(track, key);
    if (shared)
        r->main_times = times;
    return times;
}

/* `track` is read `width` components wide. */
static void add_curve(reader *r, sinew_curve_desc curve, const sn_track *track, int width) {
    const int tangents = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    curve.size = sizeof curve;
    curve.interpolation = track->interpolation;
    curve.key_count = track->key_count;
    curve.times = copy_times(r, track);
    curve.value_count = (size_t)track->key_count * (size_t)width * (tangents ? 3 : 1);
    float *values = SN_TAKE(r->arena, float, curve.value_count);
    curve.values = values;
    for (int key = 0; values && key < track->key_count; key++)
        for (int part = SN_KEY_VALUE - tangents; part <= SN_KEY_VALUE + tangents; part++)
            for (int k = 0; k < width; k++)
                *values++ = sn_track_value(track, key, part, k);
    r->curves[r->count++] = curve;
}

/* Adds a curve of `width` values from `first` on, if one run holds them all. Values must be asked for in order. */
static bool add_values(reader *r, sinew_curve_desc curve, int first, int width) {
    const sn_curves *packed = &r->clip->curves;
    while (r->run < packed->run_count && packed->runs[r->run].first + packed->runs[r->run].width <= first)
        r->run++;
    if (r->run == packed->run_count)
        return false;
    const sn_value_run *run = &packed->runs[r->run];
    if (first < run->first || first + width > run->first + run->width)
        return false;
    sn_track track = sn_run_track(run, first - run->first);
    track.component_stride = 1;
    add_curve(r, curve, &track, width);
    return true;
}

static void add_node(reader *r, int node) {
    for (int channel = 0; channel < SN_CHANNELS; channel++) {
        sn_track track;
        if (sn_clip_track(r->clip, node, channel, &track))
            add_curve(r, (sinew_curve_desc){.channel = (sinew_channel)channel, .index = node}, &track,
                      sn_channel_width(channel));
    }
    const int first = r->clip->rig->first_value[node];
    const int targets = r->clip->rig->nodes[node].target_count;
    if (!targets || add_values(r, (sinew_curve_desc){.channel = SINEW_CHANNEL_WEIGHTS, .index = node}, first, targets))
        return;
    for (int i = 0; i < targets; i++)
        add_values(r, (sinew_curve_desc){.channel = SINEW_CHANNEL_WEIGHT, .index = node, .target = i}, first + i, 1);
}

static sinew_status read_floats(const sinew_clip *clip, sinew_curves **curves, sinew_error *error) {
    sinew_curves *made = sn_asset_create(&clip->arena->allocator, sizeof *made);
    if (!made)
        return sn_fail_memory(error);
    const sinew_rig *rig = clip->rig;
    reader r = {.clip = clip, .arena = &made->asset.arena};
    r.curves = SN_TAKE(r.arena, sinew_curve_desc, clip->curves.track_count);
    for (int node = 0; r.curves && node < rig->node_count; node++)
        add_node(&r, node);
    for (int i = 0; r.curves && i < rig->property_count; i++)
        add_values(&r, (sinew_curve_desc){.channel = SINEW_CHANNEL_PROPERTY, .index = i}, rig->property_value[i],
                   rig->properties[i].width);
    if (r.arena->failed) {
        sn_asset_free(made);
        return sn_fail_memory(error);
    }
    made->clip = sinew_clip_retain(clip);
    made->desc = (sinew_clip_desc){.size = sizeof made->desc,
                                   .name = clip->name,
                                   .curves = r.curves,
                                   .curve_count = r.count,
                                   .events = clip->events,
                                   .event_count = clip->event_count,
                                   .duration = clip->duration,
                                   .alias = clip->alias};
    *curves = made;
    return SINEW_OK;
}

sinew_status sinew_curves_read(const sinew_clip *clip, sinew_curves **curves, sinew_error *error) {
    if (!clip || !curves)
        return sn_fail_null(error, clip ? "curves" : "clip");
    sinew_clip *floats;
    SN_TRY(sn_clip_as_floats(clip, &floats, error));
    const sinew_status status = read_floats(floats, curves, error);
    sinew_clip_release(floats);
    return status;
}

void sinew_curves_destroy(sinew_curves *curves) {
    if (!curves)
        return;
    sinew_clip_release(curves->clip);
    sn_asset_free(curves);
}

int sinew_curves_count(const sinew_curves *curves) {
    return curves ? curves->desc.curve_count : 0;
}

const sinew_curve_desc *sinew_curves_get(const sinew_curves *curves, int curve) {
    return curve >= 0 && curve < sinew_curves_count(curves) ? &curves->desc.curves[curve] : NULL;
}

const sinew_clip_desc *sinew_curves_desc(const sinew_curves *curves) {
    return curves ? &curves->desc : NULL;
}
