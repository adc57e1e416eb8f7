/* Reads one curve of a stream back as a track, the plain way. */
#include "asset/compressed.h"
#include "asset/stream_direct.h"
#include "asset/stream_predicted.h"

/* One curve of a stream. */
typedef struct reader {
    const sn_stream *stream;
    int channel, index;
    int fields[3]; /* by component, or -1 */
    float steps[3];
    sn_quat base;
} reader;

static int find_field(const sn_stream *stream, int slot, float *step) {
    if (stream->form & SN_DIRECT) {
        *step = sn_spot_step(sn_direct_of(stream).spots[slot]);
        return slot;
    }
    const uint8_t *slots = sn_stream_slots(stream);
    int field = SN_GROUP * stream->group_count - 1;
    while (field >= 0 && slots[field] != slot)
        field--;
    *step = field < 0 ? 0 : sn_step_of(stream->unit, sn_stream_steps(stream)[field]);
    return field;
}

static reader open_reader(const sn_stream *stream, int curve) {
    reader r = {.stream = stream, .channel = sn_stream_channel(stream, curve), .fields = {-1, -1, -1}};
    r.index = r.channel == SN_VALUE ? (int)stream->first_value + curve : sn_stream_nodes(stream)[curve];
    const int count = r.channel == SN_ROTATION ? stream->rotation_count : stream->linear_count;
    const int first = r.channel == SN_ROTATION ? curve : 2 * stream->rotation_count + curve;
    for (int k = 0; k < (r.channel == SN_VALUE ? 1 : 3); k++)
        r.fields[k] = find_field(stream, first + k * count, &r.steps[k]);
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

sn_track sn_plain_track(int channel, int index, bool stepped, int count, const float *times, const float *values) {
    sn_track track = sn_row_layout(channel, stepped ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_LINEAR, 1);
    track.index = index;
    track.key_count = count;
    track.times = times;
    track.values = values;
    return track;
}

/* Puts out `count` keys of a direct stream, from a row on. */
static void read_direct(const reader *r, uint32_t first, uint32_t count, float *times, float *values) {
    const sn_direct direct = sn_direct_of(r->stream);
    for (uint32_t i = 0; i < count; i++, values += sn_channel_width(r->channel)) {
        const uint32_t *row = sn_direct_row(r->stream, &direct, first + i);
        double key[3] = {0, 0, 0};
        for (int k = 0; k < 3 && r->fields[k] >= 0; k++) {
            const int slot = r->fields[k];
            key[k] =
                direct.centres[slot] +
                (double)sn_direct_scale(row) * sn_spot_field(direct.spots[slot], row + direct.windows[slot / SN_GROUP]);
        }
        times[i] = direct.times[first + i];
        store_key(r, (sn_vec3){key[0], key[1], key[2]}, values);
    }
}

static void read_descent(const reader *r, float time, sn_key_room *room) {
    sn_descent path;
    sn_stream_locate(r->stream, time, &path);
    sn_vec3 keys[SN_PATH_ROWS] = {{0, 0, 0}};
    for (int i = 0; i < path.count; i++) {
        keys[i] = sn_scale(read_row(r, path.rows[i], sn_head_widening(path.heads[i])), sn_head_scale(path.heads[i]));
        for (int k = 0; i >= 2 && k < 4; k++)
            keys[i] = sn_add(keys[i], sn_scale(keys[path.predictors[i][k]], path.weights[i][k]));
    }
    for (int side = 0; side < 2; side++) {
        room->times[side] = path.times[path.ends[side]];
        store_key(r, keys[path.ends[side]], room->values + side * sn_channel_width(r->channel));
    }
}

sn_track sn_stream_track_near(const sn_stream *stream, int curve, float time, sn_key_room *room) {
    const reader r = open_reader(stream, curve);
    if (stream->form & SN_DIRECT) {
        const sn_direct direct = sn_direct_of(stream);
        uint32_t rows[2];
        sn_direct_locate(stream, &direct, time, rows);
        for (int side = 0; side < 2; side++)
            read_direct(&r, rows[side], 1, room->times + side, room->values + side * sn_channel_width(r.channel));
    } else {
        read_descent(&r, time, room);
    }
    return sn_plain_track(r.channel, r.index, stream->form & SN_STEPPED, 2, room->times, room->values);
}

float sn_stream_key_time(const sn_stream *stream, float time) {
    if (stream->form & SN_DIRECT) {
        const sn_direct direct = sn_direct_of(stream);
        uint32_t rows[2];
        sn_direct_locate(stream, &direct, time, rows);
        return direct.times[rows[direct.times[rows[1]] <= time]];
    }
    sn_descent path;
    sn_stream_locate(stream, time, &path);
    return path.times[path.ends[path.times[path.ends[1]] <= time]];
}

/* Decodes a predicted curve's keys in order of time. Without arrays it only counts them. */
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

size_t sn_stream_key_count(const sn_stream *stream) {
    if (stream->form & SN_DIRECT)
        return stream->row_count;
    walker w = {.reader.stream = stream};
    walk(&w);
    return w.count;
}

sn_track sn_stream_track(const sn_stream *stream, int curve, float *times, float *values) {
    walker w = {open_reader(stream, curve), NULL, times, values, 0};
    if (stream->form & SN_DIRECT) {
        read_direct(&w.reader, 0, stream->row_count, times, values);
        w.count = stream->row_count;
    } else {
        walk(&w);
    }
    return sn_plain_track(w.reader.channel, w.reader.index, stream->form & SN_STEPPED, (int)w.count, times, values);
}
