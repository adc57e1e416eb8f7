#include "asset/sample.h"

#include "base/vector.h"

sinew_transform sn_clip_transform(const sinew_clip *clip, int node, double time) {
    sinew_transform posed = *clip->rig->nodes[node].rest;
    float *const channels[SN_CHANNELS] = {posed.translation, posed.rotation, posed.scale};
    sn_track track;
    sn_key_room room;
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        if (sn_clip_track_near(clip, node, channel, time, &room, &track))
            sn_track_sample(&track, time, channels[channel]);
    return posed;
}

static sinew_transform change_to_rest(const sinew_clip *clip, int node, double time) {
    const sinew_transform *rest = clip->rig->nodes[node].rest;
    sinew_transform posed = sn_clip_transform(clip, node, time);
    for (int k = 0; k < 3; k++) {
        posed.translation[k] = rest->translation[k] - posed.translation[k];
        posed.scale[k] = rest->scale[k] - posed.scale[k];
    }
    const sn_quat undone = sn_quat_inverse(sn_quat_load(posed.rotation));
    sn_quat_store(posed.rotation, sn_quat_multiply(sn_quat_load(rest->rotation), undone));
    return posed;
}

const sn_reference *sn_reference_create(const sinew_clip *clip, double time, sn_arena *arena) {
    const sinew_rig *rig = clip->rig;
    sn_reference *reference = SN_TAKE(arena, sn_reference, 1);
    sn_tile *tiles = SN_TAKE(arena, sn_tile, rig->tile_count);
    float *values = SN_TAKE(arena, float, rig->value_count + SN_LANES);
    if (!reference || !tiles || !values)
        return NULL;
    for (int node = 0; node < rig->node_count; node++) {
        const sinew_transform change = change_to_rest(clip, node, time);
        sn_lane_set(tiles, rig->lanes[node], &change);
    }
    for (int i = 0; i < clip->curves.run_count; i++) {
        for (int offset = 0; offset < clip->curves.runs[i].width; offset++) {
            sn_key_room room;
            const sn_track track = sn_run_track_near(&clip->curves.runs[i], offset, time, &room);
            float posed[4];
            sn_track_sample(&track, time, posed);
            values[track.index] = rig->rest_pose.values[track.index] - posed[0];
        }
    }
    *reference = (sn_reference){tiles, values};
    return reference;
}

float sn_samples_cover(const sn_sample *samples, int count, int lane, int channel, bool given) {
    float cover = 0;
    for (int i = 0; i < count; i++)
        if (samples[i].clip ? sn_clip_covers(samples[i].clip, lane, channel) : given)
            cover += samples[i].weight * (sn_is_one_shot(&samples[i]) ? 1 - cover : 1);
    return cover;
}
