/* Reads a compressed clip back as tracks, the plain way. */
#include "asset/compressed.h"

#include "base/error.h"

/* One curve of a stream. */
typedef struct reader {
    const sn_stream *stream;
    int channel, index;
    int fields[3]; /* by component, or -1 */
    float steps[3];
    sn_quat base;
} reader;

static reader open_reader(const sn_stream *stream, int curve) {
    reader r = {.stream = stream, .channel = sn_stream_channel(stream, curve), .fields = {-1, -1, -1}};
    r.index = r.channel == SN_VALUE ? (int)stream->first_value + curve : sn_stream_nodes(stream)[curve];
    const int count = r.channel == SN_ROTATION ? stream->rotation_count : stream->linear_count;
    const int first = r.channel == SN_ROTATION ? curve : 2 * stream->rotation_count + curve;
    for (int field = 0; field < SN_GROUP * stream->group_count; field++) {
        for (int k = 0; k < (r.channel == SN_VALUE ? 1 : 3); k++) {
            if (sn_stream_slots(stream)[field] != first + k * count)
                continue;
            r.fields[k] = field;
            r.steps[k] = sn_step_of(stream->unit, sn_stream_steps(stream)[field]);
        }
    }
    if (r.channel == SN_ROTATION) {
        const int16_t *base = sn_stream_bases(stream) + curve;
        r.base = sn_quat_normalize((sn_quat){{base[0], base[count], base[2 * count]}, base[3 * count]});
    }
    return r;
}

static sn_vec3 read_row(const reader *r, const uint8_t *row, unsigned widening) {
    double fields[3] = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        const unsigned group = (unsigned)r->fields[k] / SN_GROUP;
        if (r->fields[k] >= 0)
            fields[k] = sn_field(sn_row_group(r->stream, row, widening, group), sn_row_width(row, widening, group),
                                 (unsigned)r->fields[k] % SN_GROUP);
    }
    return (sn_vec3){fields[0], fields[1], fields[2]};
}

/* From a key in steps to its floats. */
static void store_key(const reader *r, sn_vec3 key, float *value) {
    double point[3] = {key.x, key.y, key.z};
    for (int k = 0; k < 3; k++)
        point[k] = r->channel >= SN_SCALE && fabs(point[k]) < SN_NEAR_ZERO ? 0 : point[k] * r->steps[k];
    if (r->channel == SN_ROTATION)
        sn_quat_store(value, sn_quat_multiply(r->base, sn_unproject((sn_vec3){point[0], point[1], point[2]})));
    for (int k = 0; r->channel != SN_ROTATION && k < sn_channel_width(r->channel); k++)
        value[k] = (float)point[k];
}

static sn_track plain_track(int channel, int index, bool stepped, int count, const float *times, const float *values) {
    sn_track track = sn_row_layout(channel, stepped ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_LINEAR, 1);
    track.index = index;
    track.key_count = count;
    track.times = times;
    track.values = values;
    return track;
}

sn_track sn_stream_track_near(const sn_stream *stream, int curve, float time, sn_key_room *room) {
    const reader r = open_reader(stream, curve);
    sn_descent path;
    sn_stream_locate(stream, time, &path);
    sn_vec3 keys[SN_PATH_ROWS] = {{0, 0, 0}};
    for (int i = 0; i < path.count; i++) {
        keys[i] = sn_scale(read_row(&r, path.rows[i], sn_head_widening(path.heads[i])), sn_head_scale(path.heads[i]));
        for (int k = 0; i >= 2 && k < 4; k++)
            keys[i] = sn_add(keys[i], sn_scale(keys[path.predictors[i][k]], path.weights[i][k]));
    }
    for (int side = 0; side < 2; side++) {
        room->times[side] = path.times[path.ends[side]];
        store_key(&r, keys[path.ends[side]], room->values + side * sn_channel_width(r.channel));
    }
    return plain_track(r.channel, r.index, stream->form & SN_STEPPED, 2, room->times, room->values);
}

/* Decodes a curve's keys in order of time. Without arrays it only counts them. */
typedef struct walker {
    reader reader;
    const uint8_t *tree;
    float *times, *values;
    size_t count;
} walker;

typedef struct point {
    float time;
    sn_vec3 key; /* in steps */
} point;

static sn_vec3 row_of(const walker *w, const uint8_t *tree, sn_row_head head) {
    if (!w->times)
        return (sn_vec3){0, 0, 0};
    return sn_scale(read_row(&w->reader, tree + sn_head_offset(head), sn_head_widening(head)), sn_head_scale(head));
}

static void emit(walker *w, const point *p) {
    if (w->times) {
        w->times[w->count] = p->time;
        store_key(&w->reader, p->key, w->values + w->count * (size_t)sn_channel_width(w->reader.channel));
    }
    w->count++;
}

static void walk_branch(walker *w, unsigned place, const point *const around[4]) {
    const sn_row_head head = place < sn_head_share(sn_head_at(w->tree, 0)) ? sn_head_at(w->tree, place) : 0;
    if (!head)
        return;
    const float times[4] = {around[0]->time, around[1]->time, around[2]->time, around[3]->time};
    point own = {sn_row_time(w->tree, head, times[1], times[2]), row_of(w, w->tree, head)};
    float weights[4];
    sn_predict(times, own.time, sn_head_predictor(head), w->reader.stream->form & SN_STEPPED, weights);
    for (int k = 0; k < 4; k++)
        own.key = sn_add(own.key, sn_scale(around[k]->key, weights[k]));
    walk_branch(w, 2 * place, (const point *const[]){around[0], around[1], &own, around[2]});
    emit(w, &own);
    walk_branch(w, 2 * place + 1, (const point *const[]){around[1], &own, around[2], around[3]});
}

static void walk(walker *w) {
    const sn_stream *stream = w->reader.stream;
    point last = {0};
    for (uint32_t i = 0; i < stream->anchor_count; i++) {
        const sn_anchor *anchor = &sn_stream_anchors(stream)[i];
        const uint8_t *tree = (const uint8_t *)stream + anchor->tree;
        const point next = {anchor->time, row_of(w, tree, sn_head_at(tree, 0))};
        if (i)
            walk_branch(w, 1, (const point *const[]){&last, &last, &next, &next});
        emit(w, &next);
        last = next;
        w->tree = tree;
    }
}

static size_t count_keys(const sn_stream *stream) {
    walker w = {.reader.stream = stream};
    walk(&w);
    return w.count;
}

/* `times` and `values` have room for all the keys. */
static sn_track decode_track(const sn_stream *stream, int curve, float *times, float *values) {
    walker w = {open_reader(stream, curve), NULL, times, values, 0};
    walk(&w);
    return plain_track(w.reader.channel, w.reader.index, stream->form & SN_STEPPED, (int)w.count, times, values);
}

static sn_track constant_track(int node, int channel, const float *value) {
    static const float start = 0;
    return plain_track(channel, node, true, 1, &start, value);
}

static sn_track track_at_rest(const sinew_rig *rig, int node, int channel) {
    const sinew_transform *rest = rig->nodes[node].rest;
    return constant_track(node, channel,
                          channel == SN_TRANSLATION ? rest->translation
                          : channel == SN_ROTATION  ? rest->rotation
                                                    : rest->scale);
}

/* The stream that has an animated channel, with its place there. If none has, this sets `*track` instead. */
static const sn_stream *find_curve(const sinew_clip *clip, int node, int channel, int *curve, sn_track *track) {
    const sn_compressed *block = clip->curves.compressed;
    SN_FOR_STREAMS (stream, block)
        for (*curve = 0; *curve < sn_stream_node_count(stream); ++*curve)
            if (sn_stream_nodes(stream)[*curve] == node && sn_stream_channel(stream, *curve) == channel)
                return stream;
    *track = track_at_rest(clip->rig, node, channel);
    const float *value = sn_compressed_constants(block);
    const uint16_t *own = sn_compressed_constant_nodes(block);
    for (int kind = 0; kind <= channel; kind++)
        for (int i = 0; i < block->constant_counts[kind]; i++, value += sn_channel_width(kind))
            if (*own++ == node && kind == channel)
                track->values = value;
    return NULL;
}

bool sn_compressed_track_near(const sinew_clip *clip, int node, int channel, float time, sn_key_room *room,
                              sn_track *track) {
    if (!sn_clip_covers(clip, clip->rig->lanes[node], channel))
        return false;
    int curve;
    const sn_stream *stream = find_curve(clip, node, channel, &curve, track);
    if (stream)
        *track = sn_stream_track_near(stream, curve, time, room);
    return true;
}

/* A rotation keeps to the side of the key that it replaces. */
static void set_end(float *value, const float *end, int channel) {
    const float *exact = channel == SN_ROTATION ? end + 3 : end;
    const bool flipped = channel == SN_ROTATION && sn_quat_dot(sn_quat_load(value), sn_quat_load(exact)) < 0;
    for (int k = 0; k < sn_channel_width(channel); k++)
        value[k] = flipped ? -exact[k] : exact[k];
}

bool sn_compressed_root_track(const sinew_clip *clip, int node, int channel, float **keys, sn_track *track) {
    int curve;
    const sn_stream *stream =
        sn_clip_covers(clip, clip->rig->lanes[node], channel) ? find_curve(clip, node, channel, &curve, track) : NULL;
    if (!stream)
        return true;
    const size_t count = count_keys(stream);
    const size_t width = (size_t)sn_channel_width(channel);
    if (!(*keys = sn_allocate_raw(&clip->arena->allocator, count, (1 + width) * sizeof(float))))
        return false;
    float *values = *keys + count;
    *track = decode_track(stream, curve, *keys, values);
    const sn_compressed *block = clip->curves.compressed;
    for (int i = 0; i < block->root_count; i++)
        for (int end = 0; sn_compressed_root_nodes(block)[i] == node && end < 2; end++)
            set_end(values + (end ? (count - 1) * width : 0), sn_compressed_ends(block) + (2 * i + end) * SN_END_FLOATS,
                    channel);
    return true;
}

/* Curves at rest come first, so that a later track on the same channel replaces them. Returns the count. */
static int list_tracks(const sinew_clip *clip, sn_track *tracks, sn_arena *scratch) {
    const sn_compressed *block = clip->curves.compressed;
    int count = 0;
    for (int node = 0; node < clip->rig->node_count; node++)
        for (int channel = 0; channel < SN_CHANNELS; channel++)
            if (sn_clip_covers(clip, clip->rig->lanes[node], channel))
                tracks[count++] = track_at_rest(clip->rig, node, channel);
    const float *value = sn_compressed_constants(block);
    const uint16_t *node = sn_compressed_constant_nodes(block);
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        for (int i = 0; i < block->constant_counts[channel]; i++, value += sn_channel_width(channel))
            tracks[count++] = constant_track(*node++, channel, value);
    SN_FOR_STREAMS (stream, block) {
        const size_t keys = count_keys(stream);
        float *times = SN_TAKE(scratch, float, keys);
        for (int curve = 0; curve < stream->rotation_count + stream->linear_count; curve++) {
            float *values = sn_arena_take(scratch, keys,
                                          (size_t)sn_channel_width(sn_stream_channel(stream, curve)) * sizeof(float));
            if (values)
                tracks[count++] = decode_track(stream, curve, times, values);
        }
    }
    return count;
}

sinew_status sn_clip_as_floats(const sinew_clip *clip, sinew_clip **floats, sinew_error *error) {
    if (!clip->curves.compressed) {
        *floats = sinew_clip_retain(clip);
        return SINEW_OK;
    }
    sinew_clip *made;
    SN_TRY(sn_clip_begin_like(clip, &made, error));
    sn_arena scratch = sn_arena_make(&clip->arena->allocator);
    sn_track *tracks = SN_TAKE(&scratch, sn_track, 2 * (size_t)clip->curves.track_count);
    const int count = tracks ? list_tracks(clip, tracks, &scratch) : 0;
    const bool packed = !scratch.failed && sn_curves_pack(&made->curves, clip->rig, tracks, count, made->arena);
    sn_arena_free(&scratch);
    if (!packed) {
        sinew_clip_release(made);
        return sn_fail_memory(error);
    }
    *floats = made;
    return SINEW_OK;
}

float sn_compressed_reach_key(const sn_compressed *block, float time, float limit) {
    SN_FOR_STREAMS (stream, block) {
        sn_descent path;
        sn_stream_locate(stream, limit, &path);
        const float key = path.times[path.ends[path.times[path.ends[1]] <= limit]];
        time = key > time && key <= limit ? key : time;
    }
    return time;
}
