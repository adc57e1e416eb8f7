/* Reads a packed clip back as tracks. */
#include "asset/compressed.h"

sn_track sn_row_layout(int channel, sinew_interpolation interpolation, int count) {
    const size_t part = (size_t)sn_channel_width(channel) * (size_t)count;
    const bool cubic = interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    return (sn_track){.channel = channel,
                      .interpolation = interpolation,
                      .time_stride = 1,
                      .key_stride = cubic ? 3 * part : part,
                      .component_stride = (size_t)count,
                      .parts = {0, cubic ? part : 0, cubic ? 2 * part : 0}};
}

sn_track sn_loose_layout(int channel, sinew_interpolation interpolation) {
    sn_track layout = sn_row_layout(channel, interpolation, 1);
    layout.time_stride = ++layout.key_stride;
    layout.parts[SN_OUT_TANGENT] += interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    return layout;
}

static sn_track row_track(sn_track layout, const sn_timeline *timeline, const float *keys) {
    layout.key_count = (int)timeline->count;
    layout.times = timeline->times;
    layout.values = keys;
    return layout;
}

/* The last bundle of a kind that starts at or before a place, or else some other. */
static const sn_loose *bundle_near(const sn_curves *curves, int kind, uint32_t place) {
    int low = 0;
    for (int high = curves->loose_count - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        const sn_loose *bundle = &curves->loose[middle];
        const int own = sn_loose_kind(bundle->rotations, bundle->cubic);
        if (own < kind || (own == kind && bundle->places[0] <= place))
            low = middle;
        else
            high = middle - 1;
    }
    return &curves->loose[low];
}

static void find_loose_track(const sn_curves *curves, int channel, uint32_t place, sn_track *track) {
    for (int cubic = 0; curves->loose_count && cubic < 2; cubic++) {
        const sn_loose *bundle = bundle_near(curves, sn_loose_kind(channel == SN_ROTATION, cubic), place);
        for (int i = 0; i < bundle->count; i++) {
            if (bundle->places[i] != place)
                continue;
            *track = sn_loose_layout(channel, bundle->cubic              ? SINEW_INTERPOLATION_CUBIC_SPLINE
                                              : bundle->stepped >> i & 1 ? SINEW_INTERPOLATION_STEP
                                                                         : SINEW_INTERPOLATION_LINEAR);
            track->key_count = (int)bundle->key_counts[i];
            track->values = bundle->keys + bundle->pages[i] * track->key_stride;
            track->times = track->values + track->parts[SN_KEY_VALUE] + sn_channel_width(channel);
        }
    }
}

bool sn_clip_track(const sinew_clip *clip, int node, int channel, sn_track *track) {
    static const float start = 0;
    const sn_curves *curves = &clip->curves;
    const int lane = clip->rig->lanes[node];
    if (!sn_clip_covers(clip, lane, channel))
        return false;
    const sn_clip_part *part = &curves->parts[(lane / SN_LANES - curves->first_tile) * SN_CHANNELS + channel];
    if (part->moving >> lane % SN_LANES & 1) {
        *track = row_track(sn_row_layout(channel, SINEW_INTERPOLATION_LINEAR, part->moving_count),
                           curves->main_timeline, curves->keys + part->start + part->ranks[lane % SN_LANES]);
        track->key_stride = curves->row_floats;
    } else {
        *track = row_track(sn_row_layout(channel, SINEW_INTERPOLATION_STEP, SN_LANES),
                           &(sn_timeline){.times = &start, .count = 1}, part->still + lane % SN_LANES);
        find_loose_track(curves, channel, sn_lane_place(lane, channel), track);
    }
    track->index = node;
    return true;
}

sn_track sn_run_track(const sn_value_run *run, int offset) {
    sn_track track =
        row_track(sn_row_layout(SN_VALUE, run->interpolation, run->width), run->timeline, run->keys + offset);
    track.index = run->first + offset;
    return track;
}

/* The nearest float may be a key that the time has not reached. */
static float float_at_or_before(double time) {
    const float nearest = (float)time;
    return nearest > time ? nextafterf(nearest, -INFINITY) : nearest;
}

bool sn_clip_track_near(const sinew_clip *clip, int node, int channel, double time, sn_key_room *room,
                        sn_track *track) {
    return clip->curves.compressed
               ? sn_compressed_track_near(clip, node, channel, float_at_or_before(time), room, track)
               : sn_clip_track(clip, node, channel, track);
}

sn_track sn_run_track_near(const sn_value_run *run, int offset, double time, sn_key_room *room) {
    return run->stream ? sn_stream_track_near(run->stream, offset, float_at_or_before(time), room)
                       : sn_run_track(run, offset);
}

bool sn_clip_covers_values(const sinew_clip *clip, int first, int count) {
    for (int i = 0; i < clip->curves.run_count; i++) {
        const sn_value_run *run = &clip->curves.runs[i];
        if (count > 0 && run->first < first + count && first < run->first + run->width)
            return true;
    }
    return false;
}

bool sinew_clip_animates(const sinew_clip *clip, int index, sinew_channel channel) {
    const sinew_rig *rig = sinew_clip_rig(clip);
    if (channel == SINEW_CHANNEL_PROPERTY)
        return sinew_rig_property(rig, index) &&
               sn_clip_covers_values(clip, rig->property_value[index], rig->properties[index].width);
    if (!sinew_rig_node(rig, index) || (unsigned)channel > SINEW_CHANNEL_PROPERTY)
        return false;
    if (channel <= SINEW_CHANNEL_SCALE)
        return sn_clip_covers(clip, rig->lanes[index], (int)channel);
    return sn_clip_covers_values(clip, rig->first_value[index], rig->nodes[index].target_count);
}

unsigned sn_clip_stepped_rotations(const sinew_clip *clip, int tile) {
    if (clip->curves.compressed)
        return sn_compressed_stepped_rotations(clip, tile);
    unsigned lanes = 0;
    for (int b = 0; b < clip->curves.loose_count; b++) {
        const sn_loose *bundle = &clip->curves.loose[b];
        for (int i = 0; bundle->rotations && bundle->stepped >> i; i++) {
            const uint32_t lane = bundle->places[i] - sn_lane_place(tile * SN_LANES, SN_ROTATION);
            lanes |= lane < SN_LANES ? (bundle->stepped >> i & 1U) << lane : 0;
        }
    }
    return lanes;
}

static float later_key(const sn_timeline *timeline, float time, float limit) {
    const float key = timeline->times[sn_timeline_key(timeline, limit)];
    return key > time && key <= limit ? key : time;
}

float sn_clip_reach_key(const sinew_clip *clip, float time, float limit) {
    const sn_curves *curves = &clip->curves;
    if (curves->compressed)
        return sn_compressed_reach_key(curves->compressed, time, limit);
    if (curves->main_timeline)
        time = later_key(curves->main_timeline, time, limit);
    for (int i = 0; i < curves->loose_count; i++)
        time = later_key(&curves->loose[i].timeline, time, limit);
    for (int i = 0; i < curves->run_count; i++)
        time = later_key(curves->runs[i].timeline, time, limit);
    return time;
}
