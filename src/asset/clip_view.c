/* Reads a packed clip back as tracks. */
#include "asset/clip.h"

sn_track sn_row_layout(int channel, sinew_interpolation interpolation, int count) {
    const size_t part = (size_t)sn_channel_width(channel) * (size_t)count;
    const bool cubic = interpolation == SINEW_CUBIC_SPLINE;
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
    layout.parts[SN_OUT_TANGENT] += interpolation == SINEW_CUBIC_SPLINE;
    return layout;
}

static sn_track row_track(sn_track layout, const sn_timeline *timeline, const float *keys) {
    layout.key_count = (int)timeline->count;
    layout.times = timeline->times;
    layout.values = keys;
    return layout;
}

static sn_track bundled_track(const sn_bundle *bundle, int channel, int lane) {
    const sinew_interpolation interpolation = (sinew_interpolation)bundle->interpolation;
    if (!bundle->loose)
        return row_track(sn_row_layout(channel, interpolation, bundle->lane_count), bundle->timeline,
                         bundle->keys + bundle->ranks[lane]);
    sn_track track = sn_loose_layout(channel, bundle->loose->stepped >> lane & 1 ? SINEW_STEP : interpolation);
    track.key_count = (int)bundle->loose->key_counts[lane];
    track.values = bundle->keys + bundle->loose->pages[lane] * track.key_stride;
    track.times = track.values + track.parts[SN_KEY_VALUE] + sn_channel_width(channel);
    return track;
}

bool sn_clip_track(const sinew_clip *clip, int node, int channel, sn_track *track) {
    static const float start = 0;
    const int place = clip->rig->lanes[node];
    const int lane = place % SN_LANES;
    if (!sn_clip_covers(clip, place, channel))
        return false;
    const sn_clip_part *part = sn_clip_part_at(&clip->curves, place / SN_LANES, channel);
    *track = row_track(sn_row_layout(channel, SINEW_STEP, SN_LANES), &(sn_timeline){.times = &start, .count = 1},
                       part->still + lane);
    for (int i = 0; i < part->bundle_count; i++)
        if (part->bundles[i].lanes >> lane & 1)
            *track = bundled_track(&part->bundles[i], channel, lane);
    track->index = node;
    return true;
}

sn_track sn_run_track(const sn_value_run *run, int offset) {
    sn_track track =
        row_track(sn_row_layout(SN_VALUE, run->interpolation, run->width), run->timeline, run->keys + offset);
    track.index = run->first + offset;
    return track;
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
