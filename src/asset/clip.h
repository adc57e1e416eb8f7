/*
 * The inside of a clip. Its curves are cut into parts, one for each channel of each tile. A part has one value for
 * each lane that does not move, and keys for the others, in bundles that are sampled together.
 */
#ifndef SINEW_ASSET_CLIP_H
#define SINEW_ASSET_CLIP_H

#include "asset/timeline.h"
#include "asset/track.h"

enum {
    SN_LOOSE_PAGE = 256
};

/*
 * For curves with key times of their own. The timeline merges them all, and at its row r a lane is at key
 * `pages[r / SN_LOOSE_PAGE][lane] + rows[r][lane]`, so one search serves sixteen curves. The keys of a curve lie
 * together, and end with a copy of the last. Each is its value and time, or on a cubic spline its in-tangent, value,
 * time and out-tangent.
 */
typedef struct sn_loose {
    const uint32_t *pages;
    const uint8_t *rows;
    uint32_t key_counts[SN_LANES];
    uint16_t stepped; /* lanes */
} sn_loose;

typedef struct sn_bundle {
    /* Unless loose: for each key, each part of it and each component, a float for each of the bundle's lanes. */
    const float *keys;
    const sn_timeline *timeline;
    const sn_loose *loose;
    uint16_t lanes;
    uint8_t lane_count;
    uint8_t interpolation;
    bool wide_turns;         /* some rotation keys are too far apart for the short series */
    uint8_t ranks[SN_LANES]; /* by lane: how many of the bundle's come before it */
} sn_bundle;

/* Rotation keys whose dot product is at least this may be interpolated by the short series. */
#define SN_NARROW_TURN 0.85F

typedef struct sn_clip_part {
    const float *still; /* rows as in a tile, at rest where the clip has no curve */
    const sn_bundle *bundles;
    uint16_t animated; /* the lanes with a curve */
    uint16_t varied;   /* those of them that ever differ from rest */
    uint8_t bundle_count;
} sn_clip_part;

/* Neighbouring morph weights or property floats on one timeline: for each key and each part of it, `width` floats. */
typedef struct sn_value_run {
    const float *keys;
    const sn_timeline *timeline;
    int first, width;
    sinew_interpolation interpolation;
} sn_value_run;

/* Every array of floats here may be read a full tile's width past its end. */
typedef struct sn_curves {
    const sn_clip_part *parts;        /* SN_CHANNELS for each tile from `first_tile` */
    const sn_timeline *main_timeline; /* the first that curves share, and in most clips the only one; or NULL */
    int first_tile, end_tile;
    unsigned varied_channels; /* a bit for each channel that some part varies */
    int run_count;
    const sn_value_run *runs; /* in order of value */
    int track_count;
    uint64_t fingerprint;
} sn_curves;

struct sinew_clip {
    sn_asset asset;
    sn_curves curves;
    double duration;
    int event_count;
    const sinew_event_desc *events;
    const char *name;
    const sinew_rig *rig;
    const sinew_clip *owner; /* the clip that holds the curves and the name, unless this one does */
    uint64_t fingerprint;
};

static inline const sn_clip_part *sn_clip_part_at(const sn_curves *curves, int tile, int channel) {
    if (tile < curves->first_tile || tile >= curves->end_tile)
        return NULL;
    return &curves->parts[(tile - curves->first_tile) * SN_CHANNELS + channel];
}

static inline bool sn_clip_covers(const sinew_clip *clip, int lane, int channel) {
    const sn_clip_part *part = sn_clip_part_at(&clip->curves, lane / SN_LANES, channel);
    return part && (part->animated >> lane % SN_LANES & 1);
}

/* Packs tracks, which it sorts, into one block of the arena. False without memory. */
bool sn_curves_pack(sn_curves *curves, const sinew_rig *rig, sn_track *tracks, int count, sn_arena *arena);
/* The track on a channel of a node, if the clip has one. */
bool sn_clip_track(const sinew_clip *clip, int node, int channel, sn_track *track);
sn_track sn_run_track(const sn_value_run *run, int offset);
/* Whether the clip animates any of these values. */
bool sn_clip_covers_values(const sinew_clip *clip, int first, int count);
/* Tracks with strides and no keys: of one among `count` stored by rows, and of one in a loose bundle. */
sn_track sn_row_layout(int channel, sinew_interpolation interpolation, int count);
sn_track sn_loose_layout(int channel, sinew_interpolation interpolation);

/* Makes a clip of checked tracks and unchecked events. It lasts `desc->duration`; `desc->curves` is not read. */
sinew_status sn_clip_assemble(const sinew_rig *rig, const sinew_clip_desc *desc, sn_track *tracks, int count,
                              sinew_clip **clip, sinew_error *error);

#endif
