/*
 * The inside of a clip. Its transforms are cut into parts, one for each channel of each tile. A part has a value for
 * each lane that does not move, and rows of keys for the linear curves on the clip's main timeline, which in most clips
 * is every curve. All other curves are gathered from loose bundles. A compressed clip has none of that but its tiles
 * and runs, which say what it animates; see compressed.h.
 */
#ifndef SINEW_ASSET_CLIP_H
#define SINEW_ASSET_CLIP_H

#include "asset/path.h"
#include "asset/store.h"
#include "asset/timeline.h"
#include "asset/track.h"

enum {
    SN_LOOSE_PAGE = 256,
    SN_LOOSE_PARTS = 3
};

/* Consecutive curves of a loose bundle that lie in one channel of one tile. */
typedef struct sn_loose_part {
    uint32_t place; /* of the tile's first lane */
    uint16_t lanes;
    uint16_t first;          /* curve */
    uint8_t ranks[SN_LANES]; /* by lane: how many of these curves come before it */
} sn_loose_part;

/*
 * Up to sixteen curves with key times of their own. The timeline merges them all, and at its row r a curve is at key
 * `pages[r / SN_LOOSE_PAGE][curve] + rows[r][curve]`, so one search serves them all. The keys of a curve lie together,
 * and end with a copy of the last. Each is its value and time, or on a cubic spline its in-tangent, value, time and
 * out-tangent.
 */
typedef struct sn_loose {
    sn_timeline timeline;
    const float *keys;
    const uint32_t *pages;
    const uint8_t *rows;
    int count;
    int first_tile, end_tile;
    uint16_t stepped; /* a bit for each curve */
    bool rotations, cubic;
    int part_count; /* 0 if there are too many, and the curves are quicker to put in place one by one */
    sn_loose_part parts[SN_LOOSE_PARTS];
    uint32_t places[SN_LANES]; /* of each curve's first component, in floats from the first tile of a pose */
    uint32_t key_counts[SN_LANES];
} sn_loose;

/* Rotation keys whose dot product is at least this may be interpolated by the short series. */
#define SN_NARROW_TURN 0.85F

typedef struct sn_clip_part {
    const float *still; /* rows as in a tile, at rest where the clip has no curve */
    uint32_t start;     /* in a row of keys. From there: for each component, a float for each moving lane */
    uint16_t moving;    /* lanes */
    uint8_t moving_count;
    bool wide_turns;         /* some rotation keys are too far apart for the short series */
    uint8_t ranks[SN_LANES]; /* by lane: how many moving ones come before it */
} sn_clip_part;

typedef struct sn_clip_tile {
    sn_lane_sets animated; /* the lanes with a curve */
    sn_lane_sets varied;   /* those of them that ever differ from rest */
} sn_clip_tile;

/* Neighbouring morph weights or property floats on one timeline: for each key and each part of it, `width` floats. */
typedef struct sn_value_run {
    const float *keys;
    const sn_timeline *timeline;
    int first, width;
    sinew_interpolation interpolation;
    const struct sn_stream *stream; /* in a compressed clip, in place of the keys and the timeline */
} sn_value_run;

/* Every array of floats here may be read a full tile's width past its end. */
typedef struct sn_curves {
    const sn_clip_tile *tiles;        /* from `first_tile` on */
    const sn_timeline *main_timeline; /* or NULL */
    union {
        struct {
            const sn_clip_part *parts; /* for each channel of those tiles */
            const float *keys;         /* a row for each key of the main timeline */
            size_t row_floats;
            const sn_loose *loose; /* by kind, and within a kind in order of place */
        };
        struct {                      /* compressed */
            const uint32_t *spread;   /* by tile up to `varied_end`, the first stream's sn_lane_sets; or NULL */
            uint32_t short_spread[6]; /* where that lies, if it fits */
        };
    };
    int first_tile, end_tile;
    int varied_end; /* no tile from here on differs from rest */
    int loose_count;
    int run_count;
    const sn_value_run *runs; /* in order of value */
    int track_count;
    bool jumps;                             /* some curve steps, or repeats a time */
    const struct sn_compressed *compressed; /* or NULL */
} sn_curves;

/* In seconds. */
#define SN_LONGEST_CLIP 1e9

/* What snapshots know a clip by. */
typedef struct sn_fingerprints {
    uint64_t authored;  /* from the keys as first given, and the nodes that they were bound to since */
    uint64_t version_1; /* the same, but for a rebound clip: from the keys as read back from the packed original */
} sn_fingerprints;

/* Counted as other assets are, but with its arena apart, as all the clips of a cooked file share one. */
struct sinew_clip {
    sn_atomic references;
    int event_count;
    sn_arena *arena;
    sn_curves curves;
    double duration;
    const sinew_event_desc *events;
    const char *name, *alias;
    const sinew_rig *rig;
    const sinew_clip *owner; /* a clip that holds the curves or the names, unless this one holds all */
    const sn_store *store;   /* of a cooked file: where this struct and its arena lie */
    void *root_paths;        /* a list that only grows; see root_path.h */
    void *mirror_images;     /* likewise; see mirrored.h */
    sn_fingerprints curve_fingerprints;
};

static inline bool sn_is_span(const sinew_event_desc *event) {
    return event->end_time != 0;
}

/* Checks a caller's events for the clip of this name, and copies them as they are. */
sinew_status sn_events_copy(const char *clip, const sinew_event_desc *events, int count, sn_arena *arena,
                            sinew_event_desc **copies, sinew_error *error);

/* A zeroed clip with one reference and an arena of its own, or NULL. */
sinew_clip *sn_clip_allocate(const sinew_allocator *allocator);
/* A clip with the rig, names, length, events and fingerprints of `like`, and no curves yet. */
sinew_status sn_clip_begin_like(const sinew_clip *like, sinew_clip **clip, sinew_error *error);
/* One of its `curve_fingerprints`, with the name, the length and the events. */
uint64_t sn_clip_hash(const sinew_clip *clip, uint64_t of_curves);

static inline uint64_t sn_clip_fingerprint(const sinew_clip *clip) {
    return sn_clip_hash(clip, clip->curve_fingerprints.authored);
}

/* NULL if the clip animates nothing there. */
static inline const sn_clip_tile *sn_clip_tile_at(const sn_curves *curves, int tile) {
    return tile >= curves->first_tile && tile < curves->end_tile ? &curves->tiles[tile - curves->first_tile] : NULL;
}

static inline bool sn_clip_covers(const sinew_clip *clip, int lane, int channel) {
    const sn_clip_tile *tile = sn_clip_tile_at(&clip->curves, lane / SN_LANES);
    return tile && tile->animated & sn_lane_bit(lane, channel);
}

/* Loose bundles come in four kinds, in this order. */
static inline int sn_loose_kind(bool rotations, bool cubic) {
    return 2 * rotations + cubic;
}

/* Sorts tracks, with those that count first, and packs them into one block of the arena. False without memory. */
bool sn_curves_pack(sn_curves *curves, const sinew_rig *rig, sn_track *tracks, int count, sn_arena *arena);
/* The track on a channel of a node, if the clip has one. These two are not for compressed clips. */
bool sn_clip_track(const sinew_clip *clip, int node, int channel, sn_track *track);
sn_track sn_run_track(const sn_value_run *run, int offset);

/* Room for the two keys of a compressed curve that lie around a time. */
typedef struct sn_key_room {
    float times[2], values[2 * 4];
} sn_key_room;

/* The same for any clip, but the track may hold no more than the keys around `time`. */
bool sn_clip_track_near(const sinew_clip *clip, int node, int channel, double time, sn_key_room *room, sn_track *track);
sn_track sn_run_track_near(const sn_value_run *run, int offset, double time, sn_key_room *room);
/* Whether the clip animates any of these values. */
bool sn_clip_covers_values(const sinew_clip *clip, int first, int count);
/* The lanes of a tile whose rotation is a STEP curve. Unlike other keys, theirs may lie on either side of the last. */
unsigned sn_clip_stepped_rotations(const sinew_clip *clip, int tile);
/* The time of the last key of any curve after `time` and up to `limit`, or else `time`. */
float sn_clip_reach_key(const sinew_clip *clip, float time, float limit);
/* Tracks with strides and no keys: of one among `count` stored by rows, and of one in a loose bundle. */
sn_track sn_row_layout(int channel, sinew_interpolation interpolation, int count);
sn_track sn_loose_layout(int channel, sinew_interpolation interpolation);

/* The tracks of a clip to be. */
typedef struct sn_track_list {
    sn_arena scratch;
    sn_track *tracks;
    int count;
    sn_name_list skipped;                /* what matched nothing in the rig */
    const sn_fingerprints *fingerprints; /* NULL if the tracks are the keys as first given */
} sn_track_list;

/*
 * Makes a clip of checked tracks and unchecked events, and reports what was skipped. It lasts `desc->duration`;
 * `desc->curves` is not read.
 */
sinew_status sn_clip_assemble(const sinew_rig *rig, const sinew_clip_desc *desc, sn_track_list *list, sinew_clip **clip,
                              sinew_error *error);

#endif
