/* A track is a view of one curve on one channel, wherever its keys lie: in a caller's arrays or in a packed clip. */
#ifndef SINEW_ASSET_TRACK_H
#define SINEW_ASSET_TRACK_H

#include "asset/rig.h"

#include <sinew/clip.h>

/* The parts of a key. Only a cubic spline has the tangents. */
enum {
    SN_IN_TANGENT,
    SN_KEY_VALUE,
    SN_OUT_TANGENT
};

typedef enum sn_motion {
    SN_MOVING,
    SN_LOOSE, /* moving, but not along the clip's main timeline */
    SN_CONSTANT,
    SN_AT_REST
} sn_motion;

typedef struct sn_track {
    int channel; /* up to SN_VALUE, whose tracks are one float wide */
    int index;   /* a node or a value */
    sinew_interpolation interpolation;
    int key_count;
    const float *times, *values;
    size_t time_stride, key_stride, component_stride, parts[3]; /* in floats */

    /* Set by the packer. */
    int place; /* the node's lane, or the value */
    int order;
    sn_motion motion;
} sn_track;

static inline float sn_track_time(const sn_track *track, int key) {
    return track->times[(size_t)key * track->time_stride];
}

static inline float sn_track_value(const sn_track *track, int key, int part, int component) {
    return track
        ->values[(size_t)key * track->key_stride + track->parts[part] + (size_t)component * track->component_stride];
}

/* Reads a part of a key with tiny components snapped, and a rotation normalised unless it is on a cubic spline. */
void sn_track_read(const sn_track *track, int key, int part, float *out);
/* The last key at or before `time`, else the first. */
int sn_track_key(const sn_track *track, double time);
/* The plain way to sample, for code outside the kernels. */
void sn_track_sample(const sn_track *track, double time, float *out);

/* Of the keys as given, so that a fingerprint does not depend on how they are packed. */
uint64_t sn_track_hash(const sn_track *track);
bool sn_tracks_share_times(const sn_track *a, const sn_track *b);
/* For a transform's track. Exporters write noise of about a millionth on channels that stay put. That counts as not
 * moving. */
sn_motion sn_track_motion(const sn_track *track, const sinew_rig *rig);

#endif
