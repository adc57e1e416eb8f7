/* Lays tracks out for the kernels. It runs twice: once to measure, and once to fill a block of exactly that size. */
#include "asset/clip.h"

#include "base/vector.h"

#include <stdlib.h>

enum {
    REMEMBERED_TIMELINES = 8,
    /* With more timelines than this in one part, gathering from a loose bundle is cheaper than a pass for each. */
    MOST_SHARED_BUNDLES = 2
};

typedef struct packer {
    const sinew_rig *rig;
    unsigned char *block; /* NULL while measuring, and then so is all that take() returns */
    uint64_t used;
    float *times; /* room for the times of any one part's tracks together */
    sn_track recent_tracks[REMEMBERED_TIMELINES];
    const sn_timeline *recent_timelines[REMEMBERED_TIMELINES];
    unsigned timeline_count;
} packer;

/* Tracks of one part that go in one bundle, in order of lane. */
typedef struct group {
    sn_track tracks[SN_LANES];
    int count;
    bool loose;
} group;

static void *take(packer *p, uint64_t count, size_t size) {
    void *taken = p->block ? p->block + (size_t)p->used : NULL;
    p->used += (count * size + 7) / 8 * 8;
    return taken;
}

static int part_count(const sn_track *track) {
    return track->interpolation == SINEW_CUBIC_SPLINE ? 3 : 1;
}

static const sn_timeline *pack_times(packer *p, uint32_t count) {
    const sn_timeline planned = sn_timeline_plan(p->times, count);
    sn_timeline *timeline = take(p, 1, sizeof *timeline);
    float *times = take(p, count + planned.span, sizeof *times);
    uint32_t *buckets = take(p, count, sizeof *buckets);
    if (timeline) {
        *timeline = planned;
        sn_timeline_fill(timeline, p->times, times, buckets);
    }
    return timeline;
}

static const sn_timeline *pack_timeline(packer *p, const sn_track *track) {
    for (unsigned i = 0; i < SN_MIN(p->timeline_count, REMEMBERED_TIMELINES); i++)
        if (sn_tracks_share_times(&p->recent_tracks[i], track))
            return p->recent_timelines[i];
    for (int key = 0; key < track->key_count; key++)
        p->times[key] = sn_track_time(track, key);
    const unsigned slot = p->timeline_count++ % REMEMBERED_TIMELINES;
    p->recent_tracks[slot] = *track;
    return p->recent_timelines[slot] = pack_times(p, (uint32_t)track->key_count);
}

/* From the keys as given: at half a turn, a component small enough to be snapped decides which way is shorter. */
static double cosine_from_last(const sn_track *track, int key) {
    sn_quat pair[2];
    for (int i = 0; i < 2; i++) {
        float given[4];
        for (int k = 0; k < 4; k++)
            given[k] = sn_track_value(track, key - i, SN_KEY_VALUE, k);
        pair[i] = sn_quat_load(given);
        if (fabs(sn_quat_dot(pair[i], pair[i]) - 1) > 1e-3)
            pair[i] = sn_quat_normalize(pair[i]);
    }
    return sn_quat_dot(pair[0], pair[1]);
}

/*
 * Copies a track's keys to where `to` lays them out, with each linear rotation on the side of the one before.
 * Returns whether two of those are far apart.
 */
static bool copy_keys(const sn_track *track, float *keys, const sn_track *to) {
    const int width = sn_channel_width(track->channel);
    const bool cubic = track->interpolation == SINEW_CUBIC_SPLINE;
    const bool aligned = track->channel == SN_ROTATION && track->interpolation == SINEW_LINEAR;
    bool wide_turns = false;
    float side = 1;
    for (int key = 0; key < track->key_count; key++) {
        for (int part = SN_KEY_VALUE - cubic; part <= SN_KEY_VALUE + cubic; part++) {
            float value[4];
            sn_track_read(track, key, part, value);
            if (aligned && key) {
                const double cosine = cosine_from_last(track, key);
                wide_turns |= fabs(cosine) < SN_NARROW_TURN;
                side = cosine < 0 ? -side : side;
                for (int k = 0; k < 4; k++)
                    value[k] *= side;
            }
            for (int k = 0; k < width; k++)
                keys[(size_t)key * to->key_stride + to->parts[part] + (size_t)k * to->component_stride] = value[k];
        }
    }
    return wide_turns;
}

/* Keys by rows: every track's first key, then every track's second. */
static const float *pack_rows(packer *p, const sn_track *tracks, int count, bool *wide_turns) {
    const sn_track layout = sn_row_layout(tracks->channel, tracks->interpolation, count);
    const uint64_t floats = (uint64_t)tracks->key_count * layout.key_stride;
    float *keys = take(p, floats, sizeof *keys);
    for (int i = 0; keys && i < count; i++)
        *wide_turns |= copy_keys(&tracks[i], keys + i, &layout);
    return keys;
}

/* Moves on, by one key, each track whose next key comes first. False when there are none left. */
static bool merge_next(const group *g, int *keys, float *time) {
    *time = INFINITY;
    for (int i = 0; i < g->count; i++)
        if (keys[i] + 1 < g->tracks[i].key_count)
            *time = SN_MIN(*time, sn_track_time(&g->tracks[i], keys[i] + 1));
    for (int i = 0; i < g->count; i++)
        keys[i] += keys[i] + 1 < g->tracks[i].key_count && sn_track_time(&g->tracks[i], keys[i] + 1) == *time;
    return isfinite(*time);
}

static void fill_loose_rows(const group *g, const uint32_t *firsts, uint32_t *pages, uint8_t *rows) {
    int keys[SN_LANES] = {0};
    float time;
    size_t row = 0;
    do {
        uint32_t *page = pages + row / SN_LOOSE_PAGE * SN_LANES;
        for (int i = 0; i < g->count; i++) {
            const int lane = g->tracks[i].place % SN_LANES;
            if (row % SN_LOOSE_PAGE == 0)
                page[lane] = firsts[i] + (uint32_t)keys[i];
            rows[row * SN_LANES + (size_t)lane] = (uint8_t)(firsts[i] + (uint32_t)keys[i] - page[lane]);
        }
        row++;
    } while (merge_next(g, keys, &time));
}

static bool fill_loose_keys(const sn_track *track, float *keys) {
    const int width = sn_channel_width(track->channel);
    const sn_track layout = sn_loose_layout(track->channel, track->interpolation);
    const bool wide_turns = copy_keys(track, keys, &layout);
    float *times = keys + layout.parts[SN_KEY_VALUE] + width;
    for (int key = 0; key < track->key_count; key++)
        times[(size_t)key * layout.key_stride] = sn_track_time(track, key);

    /* Past its last key, a curve runs flat to a copy of it. */
    float *last = keys + (size_t)(track->key_count - 1) * layout.key_stride;
    float *copy = last + layout.key_stride + layout.parts[SN_KEY_VALUE];
    memcpy(copy, last + layout.parts[SN_KEY_VALUE], (size_t)width * sizeof *copy);
    copy[width] = 2 * sn_track_time(track, track->key_count - 1) + 1;
    if (track->interpolation == SINEW_CUBIC_SPLINE)
        memset(last + layout.parts[SN_OUT_TANGENT], 0, (size_t)width * sizeof *last);
    return wide_turns;
}

static void pack_loose(packer *p, const group *g, sn_bundle *bundle) {
    int keys[SN_LANES] = {0};
    uint32_t firsts[SN_LANES + 1] = {0};
    p->times[0] = INFINITY;
    for (int i = 0; i < g->count; i++) {
        p->times[0] = SN_MIN(p->times[0], sn_track_time(&g->tracks[i], 0));
        firsts[i + 1] = firsts[i] + (uint32_t)g->tracks[i].key_count + 1;
    }
    uint32_t row_count = 1;
    while (merge_next(g, keys, &p->times[row_count]))
        row_count++;

    const size_t key_floats = sn_loose_layout(g->tracks[0].channel, g->tracks[0].interpolation).key_stride;
    bundle->timeline = pack_times(p, row_count);
    sn_loose *loose = take(p, 1, sizeof *loose);
    uint32_t *pages = take(p, (row_count + SN_LOOSE_PAGE - 1) / SN_LOOSE_PAGE, SN_LANES * sizeof *pages);
    uint8_t *rows = take(p, row_count, SN_LANES);
    float *floats = take(p, firsts[g->count], key_floats * sizeof *floats);
    if (!loose)
        return;
    fill_loose_rows(g, firsts, pages, rows);
    *loose = (sn_loose){.pages = pages, .rows = rows};
    for (int i = 0; i < g->count; i++) {
        const int lane = g->tracks[i].place % SN_LANES;
        loose->key_counts[lane] = (uint32_t)g->tracks[i].key_count;
        loose->stepped |= (uint16_t)((g->tracks[i].interpolation == SINEW_STEP) << lane);
        bundle->wide_turns |= fill_loose_keys(&g->tracks[i], floats + firsts[i] * key_floats);
    }
    bundle->interpolation = part_count(&g->tracks[0]) == 3 ? SINEW_CUBIC_SPLINE : SINEW_LINEAR;
    bundle->loose = loose;
    bundle->keys = floats;
}

static sn_bundle pack_bundle(packer *p, const group *g) {
    sn_bundle bundle = {.lane_count = (uint8_t)g->count, .interpolation = (uint8_t)g->tracks[0].interpolation};
    for (int i = 0; i < g->count; i++)
        bundle.lanes |= (uint16_t)(1U << g->tracks[i].place % SN_LANES);
    for (int lane = 1; lane < SN_LANES; lane++)
        bundle.ranks[lane] = (uint8_t)(bundle.ranks[lane - 1] + (bundle.lanes >> (lane - 1) & 1));
    if (g->loose) {
        pack_loose(p, g, &bundle);
    } else {
        bundle.timeline = pack_timeline(p, &g->tracks[0]);
        bundle.keys = pack_rows(p, g->tracks, g->count, &bundle.wide_turns);
    }
    return bundle;
}

static bool sampled_alike(const sn_track *a, const sn_track *b) {
    return a->interpolation == b->interpolation && sn_tracks_share_times(a, b);
}

/* Groups the moving tracks whose keys have this many parts, and returns the number of groups. */
static int group_tracks(const sn_track *tracks, int count, int parts, group groups[MOST_SHARED_BUNDLES]) {
    group all;
    all.count = 0;
    all.loose = true;
    for (int i = 0; i < count; i++)
        if (tracks[i].motion == SN_MOVING && part_count(&tracks[i]) == parts)
            all.tracks[all.count++] = tracks[i];
    int group_count = 0;
    for (int i = 0; i < all.count; i++) {
        int g = 0;
        while (g < group_count && !sampled_alike(&groups[g].tracks[0], &all.tracks[i]))
            g++;
        if (g == MOST_SHARED_BUNDLES) {
            groups[0] = all;
            return 1;
        }
        if (g == group_count) {
            groups[group_count++].count = 0;
            groups[g].loose = false;
        }
        groups[g].tracks[groups[g].count++] = all.tracks[i];
    }
    return group_count;
}

static const float *pack_constants(packer *p, const sn_track *tracks, int count, const float *rest) {
    const size_t floats = (size_t)sn_channel_width(tracks[0].channel) * SN_LANES;
    float *rows = take(p, floats, sizeof *rows);
    if (!rows)
        return NULL;
    memcpy(rows, rest, floats * sizeof *rows);
    for (int i = 0; i < count; i++) {
        if (tracks[i].motion != SN_CONSTANT)
            continue;
        float value[4];
        sn_track_sample(&tracks[i], 0, value);
        for (int k = 0; k < sn_channel_width(tracks[i].channel); k++)
            rows[k * SN_LANES + tracks[i].place % SN_LANES] = value[k];
    }
    return rows;
}

static sn_clip_part pack_part(packer *p, const sn_track *tracks, int count, const float *rest) {
    sn_clip_part part = {.still = rest};
    bool constants = false;
    for (int i = 0; i < count; i++) {
        part.animated |= (uint16_t)(1U << tracks[i].place % SN_LANES);
        part.varied |= (uint16_t)((tracks[i].motion != SN_AT_REST) << tracks[i].place % SN_LANES);
        constants |= tracks[i].motion == SN_CONSTANT;
    }
    if (constants)
        part.still = pack_constants(p, tracks, count, rest);
    group groups[2 * MOST_SHARED_BUNDLES];
    int group_count = group_tracks(tracks, count, 1, groups);
    group_count += group_tracks(tracks, count, 3, groups + group_count);
    sn_bundle *bundles = take(p, (uint64_t)group_count, sizeof *bundles);
    for (int g = 0; g < group_count; g++) {
        const sn_bundle bundle = pack_bundle(p, &groups[g]);
        if (bundles)
            bundles[g] = bundle;
    }
    part.bundles = bundles;
    part.bundle_count = (uint8_t)group_count;
    return part;
}

static void pack_parts(packer *p, sn_curves *curves, const sn_track *tracks, int count) {
    curves->first_tile = count ? tracks[0].place / SN_LANES : 0;
    curves->end_tile = count ? tracks[count - 1].place / SN_LANES + 1 : 0;
    sn_clip_part *parts = take(p, (uint64_t)(curves->end_tile - curves->first_tile), SN_CHANNELS * sizeof *parts);
    curves->parts = parts;
    int end = 0;
    for (int tile = curves->first_tile; tile < curves->end_tile; tile++) {
        for (int channel = 0; channel < SN_CHANNELS; channel++) {
            const int first = end;
            while (end < count && tracks[end].place / SN_LANES == tile && tracks[end].channel == channel)
                end++;
            const float *rest = p->rig->rest[tile].rows + sn_channel_start(channel);
            const sn_clip_part part = pack_part(p, tracks + first, end - first, rest);
            curves->varied_channels |= (unsigned)(part.varied != 0) << channel;
            if (parts)
                *parts++ = part;
        }
    }
}

static int run_end(const sn_track *tracks, int first, int count) {
    int end = first + 1;
    while (end < count && tracks[end].place == tracks[end - 1].place + 1 && sampled_alike(&tracks[end], &tracks[first]))
        end++;
    return end;
}

static void pack_runs(packer *p, sn_curves *curves, const sn_track *tracks, int count) {
    curves->run_count = 0;
    for (int first = 0; first < count; first = run_end(tracks, first, count))
        curves->run_count++;
    sn_value_run *runs = take(p, (uint64_t)curves->run_count, sizeof *runs);
    curves->runs = runs;
    for (int first = 0; first < count;) {
        const sn_track *track = &tracks[first];
        sn_value_run run = {.first = track->place, .width = run_end(tracks, first, count) - first};
        bool unused = false;
        run.interpolation = track->interpolation;
        run.timeline = pack_timeline(p, track);
        run.keys = pack_rows(p, track, run.width, &unused);
        if (runs)
            *runs++ = run;
        first += run.width;
    }
}

/* Transforms by tile, channel and lane, and then values. */
static int64_t sort_key(const sn_track *track) {
    if (track->channel == SN_VALUE)
        return ((int64_t)1 << 40) + track->place;
    return ((int64_t)track->place / SN_LANES * SN_CHANNELS + track->channel) * SN_LANES + track->place % SN_LANES;
}

static int compare_tracks(const void *left, const void *right) {
    const sn_track *a = left;
    const sn_track *b = right;
    return sort_key(a) != sort_key(b) ? (sort_key(a) < sort_key(b) ? -1 : 1) : a->order - b->order;
}

/* Keeps the last track on each channel, in the order of packing, and returns how many those are. */
static int sort_tracks(const sinew_rig *rig, sn_track *tracks, int count) {
    for (int i = 0; i < count; i++) {
        tracks[i].place = tracks[i].channel == SN_VALUE ? tracks[i].index : rig->lanes[tracks[i].index];
        tracks[i].order = i;
    }
    qsort(tracks, (size_t)count, sizeof *tracks, compare_tracks);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (i + 1 == count || sort_key(&tracks[i]) != sort_key(&tracks[i + 1]))
            tracks[kept++] = tracks[i];
    return kept;
}

bool sn_curves_pack(sn_curves *curves, const sinew_rig *rig, sn_track *tracks, int count, sn_arena *arena) {
    *curves = (sn_curves){.track_count = sort_tracks(rig, tracks, count)};
    int transforms = 0;
    int most_keys = 0;
    for (int i = 0; i < curves->track_count; i++) {
        sn_track *track = &tracks[i];
        track->motion = track->channel == SN_VALUE ? SN_MOVING : sn_track_motion(track, rig);
        transforms += track->channel != SN_VALUE;
        most_keys = SN_MAX(most_keys, track->key_count);
        curves->fingerprint += sn_track_hash(track);
    }
    float *times = sn_allocate_raw(&arena->allocator, (size_t)most_keys + 1, SN_LANES * sizeof *times);
    unsigned char *block = NULL;
    for (int pass = 0; times && pass < 2; pass++) {
        packer p = {.rig = rig, .block = block, .times = times};
        pack_parts(&p, curves, tracks, transforms);
        pack_runs(&p, curves, tracks + transforms, curves->track_count - transforms);
        take(&p, SN_LANES, sizeof(float));
        curves->main_timeline = p.recent_timelines[0];
        if (!block && (p.used > SIZE_MAX / 4 || !(block = sn_arena_take(arena, (size_t)p.used, 1))))
            break;
    }
    sn_free(&arena->allocator, times);
    return block != NULL;
}
