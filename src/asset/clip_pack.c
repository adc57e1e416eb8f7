/* Lays tracks out for the kernels. It runs twice: once to measure, and once to fill a block of exactly that size. */
#include "asset/clip.h"

#include "base/vector.h"

#include <stdlib.h>

typedef struct packer {
    const sinew_rig *rig;
    unsigned char *block; /* NULL while measuring, and then so is all that take() returns */
    uint64_t used;
    float *times;           /* room for the times of any sixteen tracks together */
    const sn_track *leader; /* a track on the main timeline, or NULL */
    float *keys;            /* on it */
    size_t row_floats, row_used;
    bool jumps;
} packer;

/* Tracks that are stored together. */
typedef struct group {
    sn_track tracks[SN_LANES];
    int count;
} group;

static void *take(packer *p, uint64_t count, size_t size) {
    void *taken = p->block ? p->block + (size_t)p->used : NULL;
    p->used += (count * size + 7) / 8 * 8;
    return taken;
}

static sn_timeline pack_times(packer *p, uint32_t count) {
    sn_timeline timeline = sn_timeline_plan(p->times, count);
    float *times = take(p, count + timeline.span, sizeof *times);
    uint32_t *buckets = take(p, count, sizeof *buckets);
    for (uint32_t key = 1; times && key < count; key++)
        p->jumps |= p->times[key] == p->times[key - 1];
    if (times)
        sn_timeline_fill(&timeline, p->times, times, buckets);
    return timeline;
}

static const sn_timeline *pack_timeline(packer *p, const sn_track *track) {
    for (int key = 0; key < track->key_count; key++)
        p->times[key] = sn_track_time(track, key);
    sn_timeline *timeline = take(p, 1, sizeof *timeline);
    const sn_timeline packed = pack_times(p, (uint32_t)track->key_count);
    if (timeline)
        *timeline = packed;
    return timeline;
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
    const bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    const bool aligned = track->channel == SN_ROTATION && track->interpolation == SINEW_INTERPOLATION_LINEAR;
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
            if (row % SN_LOOSE_PAGE == 0)
                page[i] = firsts[i] + (uint32_t)keys[i];
            rows[row * SN_LANES + (size_t)i] = (uint8_t)(firsts[i] + (uint32_t)keys[i] - page[i]);
        }
        row++;
    } while (merge_next(g, keys, &time));
}

static void fill_loose_keys(const sn_track *track, float *keys) {
    const int width = sn_channel_width(track->channel);
    const sn_track layout = sn_loose_layout(track->channel, track->interpolation);
    copy_keys(track, keys, &layout);
    float *times = keys + layout.parts[SN_KEY_VALUE] + width;
    for (int key = 0; key < track->key_count; key++)
        times[(size_t)key * layout.key_stride] = sn_track_time(track, key);

    /* Past its last key, a curve runs flat to a copy of it. */
    float *last = keys + (size_t)(track->key_count - 1) * layout.key_stride;
    float *copy = last + layout.key_stride + layout.parts[SN_KEY_VALUE];
    memcpy(copy, last + layout.parts[SN_KEY_VALUE], (size_t)width * sizeof *copy);
    copy[width] = 2 * fabsf(sn_track_time(track, track->key_count - 1)) + 1;
    if (track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE)
        memset(last + layout.parts[SN_OUT_TANGENT], 0, (size_t)width * sizeof *last);
}

static void rank_lanes(unsigned lanes, uint8_t ranks[SN_LANES]) {
    for (int lane = 1; lane < SN_LANES; lane++)
        ranks[lane] = (uint8_t)(ranks[lane - 1] + (lanes >> (lane - 1) & 1));
}

static int find_loose_parts(sn_loose *bundle) {
    int count = 0;
    for (int i = 0; i < bundle->count; i++) {
        const uint32_t lane = bundle->places[i] % SN_LANES;
        if (!count || bundle->parts[count - 1].place != bundle->places[i] - lane) {
            if (count == SN_LOOSE_PARTS)
                return 0;
            bundle->parts[count++] = (sn_loose_part){.place = bundle->places[i] - lane, .first = (uint16_t)i};
        }
        bundle->parts[count - 1].lanes |= (uint16_t)(1U << lane);
    }
    for (int i = 0; i < count; i++)
        rank_lanes(bundle->parts[i].lanes, bundle->parts[i].ranks);
    return count;
}

static sn_loose pack_loose(packer *p, const group *g) {
    const sn_track *first = &g->tracks[0];
    sn_loose bundle = {.count = g->count,
                       .first_tile = first->place / SN_LANES,
                       .end_tile = g->tracks[g->count - 1].place / SN_LANES + 1,
                       .rotations = first->channel == SN_ROTATION,
                       .cubic = first->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE};
    uint32_t firsts[SN_LANES + 1] = {0};
    p->times[0] = INFINITY;
    for (int i = 0; i < g->count; i++) {
        const sn_track *track = &g->tracks[i];
        p->times[0] = SN_MIN(p->times[0], sn_track_time(track, 0));
        firsts[i + 1] = firsts[i] + (uint32_t)track->key_count + 1;
        bundle.places[i] = sn_lane_place(track->place, track->channel);
        bundle.key_counts[i] = (uint32_t)track->key_count;
        bundle.stepped |= (uint16_t)((track->interpolation == SINEW_INTERPOLATION_STEP) << i);
    }
    p->jumps |= bundle.stepped != 0;
    bundle.part_count = find_loose_parts(&bundle);
    int keys[SN_LANES] = {0};
    uint32_t row_count = 1;
    while (merge_next(g, keys, &p->times[row_count]))
        row_count++;

    const size_t key_floats = sn_loose_layout(first->channel, first->interpolation).key_stride;
    bundle.timeline = pack_times(p, row_count);
    uint32_t *pages = take(p, (row_count + SN_LOOSE_PAGE - 1) / SN_LOOSE_PAGE, SN_LANES * sizeof *pages);
    uint8_t *rows = take(p, row_count, SN_LANES);
    float *floats = take(p, firsts[g->count], key_floats * sizeof *floats);
    if (floats)
        fill_loose_rows(g, firsts, pages, rows);
    for (int i = 0; floats && i < g->count; i++)
        fill_loose_keys(&g->tracks[i], floats + firsts[i] * key_floats);
    bundle.pages = pages;
    bundle.rows = rows;
    bundle.keys = floats;
    return bundle;
}

static bool sampled_alike(const sn_track *a, const sn_track *b) {
    return a->interpolation == b->interpolation && sn_tracks_share_times(a, b);
}

static bool is_of_kind(const sn_track *track, int kind) {
    return track->motion == SN_LOOSE && sn_loose_kind(track->channel == SN_ROTATION,
                                                      track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE) == kind;
}

static void pack_bundles(packer *p, sn_curves *curves, const sn_track *tracks, int count) {
    int left[4] = {0};
    curves->loose_count = 0;
    for (int kind = 0; kind < 4; kind++) {
        for (int i = 0; i < count; i++)
            left[kind] += is_of_kind(&tracks[i], kind);
        curves->loose_count += (left[kind] + SN_LANES - 1) / SN_LANES;
    }
    sn_loose *bundles = take(p, (uint64_t)curves->loose_count, sizeof *bundles);
    curves->loose = bundles;
    group g;
    g.count = 0;
    for (int kind = 0; kind < 4; kind++) {
        for (int i = 0; left[kind]; i++) {
            if (!is_of_kind(&tracks[i], kind))
                continue;
            g.tracks[g.count++] = tracks[i];
            if (--left[kind] && g.count < SN_LANES)
                continue;
            const sn_loose bundle = pack_loose(p, &g);
            if (bundles)
                *bundles++ = bundle;
            g.count = 0;
        }
    }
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

static void pack_part(packer *p, const sn_track *tracks, int count, const float *rest, sn_clip_tile *tile,
                      sn_clip_part *part) {
    group moving;
    moving.count = 0;
    bool constants = false;
    for (int i = 0; i < count; i++) {
        const sn_lane_sets bit = sn_lane_bit(tracks[i].place, tracks[i].channel);
        tile->animated |= bit;
        tile->varied |= tracks[i].motion == SN_AT_REST ? 0 : bit;
        constants |= tracks[i].motion == SN_CONSTANT;
        if (tracks[i].motion == SN_MOVING) {
            moving.tracks[moving.count++] = tracks[i];
            part->moving |= (uint16_t)(1U << tracks[i].place % SN_LANES);
        }
    }
    rank_lanes(part->moving, part->ranks);
    part->still = constants ? pack_constants(p, tracks, count, rest) : rest;
    part->start = (uint32_t)p->row_used;
    for (int i = 0; p->keys && i < moving.count; i++) {
        sn_track layout = sn_row_layout(tracks->channel, SINEW_INTERPOLATION_LINEAR, moving.count);
        layout.key_stride = p->row_floats;
        part->wide_turns |= copy_keys(&moving.tracks[i], p->keys + part->start + i, &layout);
        p->row_used += (size_t)sn_channel_width(tracks->channel);
    }
    part->moving_count = (uint8_t)moving.count;
}

static void pack_tiles(packer *p, sn_curves *curves, const sn_track *tracks, int count) {
    curves->first_tile = count ? tracks[0].place / SN_LANES : 0;
    curves->end_tile = count ? tracks[count - 1].place / SN_LANES + 1 : 0;
    sn_clip_tile *tiles = take(p, (uint64_t)(curves->end_tile - curves->first_tile), sizeof *tiles);
    sn_clip_part *parts = take(p, (uint64_t)(curves->end_tile - curves->first_tile), SN_CHANNELS * sizeof *parts);
    curves->tiles = tiles;
    curves->parts = parts;
    curves->main_timeline = p->leader ? pack_timeline(p, p->leader) : NULL;
    for (int i = 0; i < count; i++) {
        p->row_floats += tracks[i].motion == SN_MOVING ? (size_t)sn_channel_width(tracks[i].channel) : 0;
        if (tracks[i].motion != SN_AT_REST)
            curves->varied_end = tracks[i].place / SN_LANES + 1;
    }
    curves->row_floats = p->row_floats;
    curves->keys = p->keys = take(p, p->leader ? (uint64_t)p->leader->key_count : 0, p->row_floats * sizeof(float));
    int end = 0;
    for (int index = curves->first_tile; index < curves->end_tile; index++) {
        sn_clip_tile tile = {0};
        for (int channel = 0; channel < SN_CHANNELS; channel++) {
            const int first = end;
            while (end < count && tracks[end].place / SN_LANES == index && tracks[end].channel == channel)
                end++;
            sn_clip_part part = {0};
            pack_part(p, tracks + first, end - first, p->rig->rest[index].rows + sn_channel_start(channel), &tile,
                      &part);
            if (parts)
                *parts++ = part;
        }
        if (tiles)
            *tiles++ = tile;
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
        run.interpolation = track->interpolation;
        p->jumps |= run.interpolation == SINEW_INTERPOLATION_STEP && track->key_count > 1;
        run.timeline = pack_timeline(p, track);
        const sn_track layout = sn_row_layout(SN_VALUE, run.interpolation, run.width);
        float *keys = take(p, (uint64_t)track->key_count, layout.key_stride * sizeof *keys);
        for (int i = 0; keys && i < run.width; i++)
            copy_keys(track + i, keys + i, &layout);
        run.keys = keys;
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

/* Votes for the timeline that most linear tracks share, and makes every moving track that is not on it loose. */
static const sn_track *choose_main(sn_track *tracks, int count) {
    const sn_track *leader = NULL;
    int lead = 0;
    for (int i = 0; i < count; i++) {
        if (tracks[i].motion != SN_MOVING || tracks[i].interpolation != SINEW_INTERPOLATION_LINEAR)
            continue;
        if (!lead)
            leader = &tracks[i];
        lead += sn_tracks_share_times(leader, &tracks[i]) ? 1 : -1;
    }
    for (int i = 0; i < count; i++)
        if (tracks[i].motion == SN_MOVING && !(leader && sampled_alike(leader, &tracks[i])))
            tracks[i].motion = SN_LOOSE;
    return leader;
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
    }
    float *times = sn_allocate_raw(&arena->allocator, (size_t)most_keys + 1, SN_LANES * sizeof *times);
    const sn_track *leader = choose_main(tracks, transforms);
    unsigned char *block = NULL;
    for (int pass = 0; times && pass < 2; pass++) {
        packer p = {.rig = rig, .block = block, .times = times, .leader = leader};
        pack_tiles(&p, curves, tracks, transforms);
        pack_bundles(&p, curves, tracks, transforms);
        pack_runs(&p, curves, tracks + transforms, curves->track_count - transforms);
        take(&p, SN_LANES, sizeof(float));
        curves->jumps = p.jumps;
        if (!block && (p.used > SIZE_MAX / 4 || !(block = sn_arena_take(arena, (size_t)p.used, 1))))
            break;
    }
    sn_free(&arena->allocator, times);
    return block != NULL;
}
