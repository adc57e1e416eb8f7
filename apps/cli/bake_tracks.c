#include "cli/bake.h"

#include <sinew/face.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES ((size_t)1 << 30)

typedef struct bake_track {
    sinew_channel channel;
    int index;               /* the node or the property */
    size_t offset, width;    /* in a row */
    bake_list times, values; /* empty until it leaves rest */
} bake_track;

int bake_append(bake_list *list, const void *items, size_t size) {
    if (size > list->capacity - list->size) {
        const size_t capacity = list->size + list->size / 2 + size;
        void *grown = realloc(list->items, capacity);
        if (!grown)
            return cli_fail("out of memory");
        list->items = grown;
        list->capacity = capacity;
    }
    if (size)
        memcpy((char *)list->items + list->size, items, size);
    list->size += size;
    return CLI_OK;
}

static void add_track(bake_tracks *all, sinew_channel channel, int index, const float *rest, int width) {
    all->tracks[all->count++] = (bake_track){channel, index, (size_t)(rest - all->rest), (size_t)width, {0}, {0}};
}

/* What these do is recorded, so playing them too would do it twice. */
static bool is_face_input(const char *property) {
    return strncmp(property, SINEW_EXPRESSION_PREFIX, strlen(SINEW_EXPRESSION_PREFIX)) == 0 ||
           strcmp(property, SINEW_GAZE_PROPERTY) == 0;
}

int bake_tracks_create(const sinew_rig *rig, bake_tracks *tracks) {
    const int nodes = sinew_rig_node_count(rig), properties = sinew_rig_property_count(rig);
    const size_t transform_floats = (size_t)nodes * sizeof(sinew_transform) / sizeof(float);
    if (nodes == 0)
        return cli_fail("the model has no nodes to animate");
    *tracks = (bake_tracks){.rig = rig, .row_floats = transform_floats + (size_t)sinew_rig_value_count(rig)};
    tracks->rest = malloc(tracks->row_floats * sizeof(float));
    tracks->tracks = calloc(4 * (size_t)nodes + (size_t)properties, sizeof(bake_track));
    if (!tracks->rest || !tracks->tracks)
        return cli_fail("out of memory");
    const sinew_pose rest = {rig, NULL, tracks->rest + transform_floats};
    memcpy(tracks->rest + transform_floats, sinew_rig_rest_pose(rig)->values,
           (size_t)sinew_rig_value_count(rig) * sizeof(float));
    for (int i = 0; i < nodes; i++) {
        const sinew_node_desc *node = sinew_rig_node(rig, i);
        sinew_transform *transform = (sinew_transform *)tracks->rest + i;
        *transform = *node->rest;
        add_track(tracks, SINEW_CHANNEL_TRANSLATION, i, transform->translation, 3);
        add_track(tracks, SINEW_CHANNEL_ROTATION, i, transform->rotation, 4);
        add_track(tracks, SINEW_CHANNEL_SCALE, i, transform->scale, 3);
        if (node->target_count)
            add_track(tracks, SINEW_CHANNEL_WEIGHTS, i, sinew_pose_weights(&rest, i), node->target_count);
    }
    for (int i = 0; i < properties; i++)
        if (!is_face_input(sinew_rig_property(rig, i)->name))
            add_track(tracks, SINEW_CHANNEL_PROPERTY, i, sinew_pose_property(&rest, i),
                      sinew_rig_property(rig, i)->width);
    return CLI_OK;
}

void bake_tracks_free(bake_tracks *tracks) {
    for (int i = 0; i < tracks->count; i++) {
        free(tracks->tracks[i].times.items);
        free(tracks->tracks[i].values.items);
    }
    free(tracks->tracks);
    free(tracks->rest);
    free(tracks->frame_times.items);
}

static int append_key(bake_tracks *all, bake_track *track, float time, const float *value) {
    all->byte_count += (1 + track->width) * sizeof(float);
    if (all->byte_count > MOST_BYTES)
        return cli_fail("the keys would be larger than the limit of 1 GiB: lower --fps or --duration");
    CLI_TRY(bake_append(&track->times, &time, sizeof time));
    return bake_append(&track->values, value, track->width * sizeof(float));
}

/* A track that leaves rest first gets the keys of the frames so far. */
static int add_key(bake_tracks *all, bake_track *track, float time, const float *row) {
    for (size_t i = 0; i < track->width; i++)
        if (!isfinite(row[track->offset + i]))
            return cli_fail("the pose at %g s is too large for single precision", (double)time);
    const size_t missed = track->times.size ? 0 : all->frame_times.size / sizeof(float);
    for (size_t i = 0; i < missed; i++)
        CLI_TRY(append_key(all, track, ((const float *)all->frame_times.items)[i], all->rest + track->offset));
    return append_key(all, track, time, row + track->offset);
}

/* The largest difference of a component, where a rotation and its negative are one. */
static float distance(const bake_track *track, const float *a, const float *b) {
    float apart = 0, opposed = 0;
    for (size_t i = 0; i < track->width; i++) {
        apart = a[i] == b[i] ? apart : fmaxf(apart, isnan(a[i] - b[i]) ? INFINITY : fabsf(a[i] - b[i]));
        opposed = fmaxf(opposed, fabsf(a[i] + b[i]));
    }
    return track->channel == SINEW_CHANNEL_ROTATION && isfinite(apart) ? fminf(apart, opposed) : apart;
}

int bake_tracks_add_frame(bake_tracks *tracks, float time, const float *row) {
    for (bake_track *track = tracks->tracks; track < tracks->tracks + tracks->count; track++)
        if (track->times.size || distance(track, row + track->offset, tracks->rest + track->offset) > 0)
            CLI_TRY(add_key(tracks, track, time, row));
    return bake_append(&tracks->frame_times, &time, sizeof time);
}

/* The two poses are microseconds apart, so a jump must stand out from rounding and from the track's own motion. */
static bool jumps(const bake_tracks *all, const bake_track *track, const float *before, const float *after) {
    const float *last = track->times.size
                            ? (const float *)track->values.items + track->values.size / sizeof(float) - track->width
                            : all->rest + track->offset;
    float size = 1;
    for (size_t i = 0; i < track->width; i++)
        size = fmaxf(size, fabsf(before[i]));
    return distance(track, before, after) > 1e-5F * size + 0.01F * distance(track, last, before);
}

int bake_tracks_add_jump(bake_tracks *tracks, float time, const float *before, const float *after) {
    for (bake_track *track = tracks->tracks; track < tracks->tracks + tracks->count; track++)
        if (jumps(tracks, track, before + track->offset, after + track->offset)) {
            CLI_TRY(add_key(tracks, track, time, before));
            CLI_TRY(add_key(tracks, track, time, after));
        }
    return CLI_OK;
}

/* A track that only ever jumps becomes a STEP curve, with a key for each change. */
static sinew_curve_desc curve_of(bake_track *track) {
    float *times = track->times.items, *values = track->values.items;
    const size_t width = track->width;
    size_t count = track->times.size / sizeof(float);
    bool steps = true;
    for (size_t i = 1; steps && i < count; i++)
        steps = times[i] == times[i - 1] || distance(track, values + (i - 1) * width, values + i * width) == 0;
    size_t kept = 1;
    for (size_t i = 1; steps && i < count; i++)
        if (distance(track, values + (kept - 1) * width, values + i * width) > 0) {
            times[kept] = times[i];
            memmove(values + kept++ * width, values + i * width, width * sizeof(float));
        }
    count = steps ? kept : count;
    return (sinew_curve_desc){.size = sizeof(sinew_curve_desc),
                              .channel = track->channel,
                              .index = track->index,
                              .interpolation = steps ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_LINEAR,
                              .key_count = (int)count,
                              .times = times,
                              .values = values,
                              .value_count = count * width};
}

int bake_tracks_finish(bake_tracks *tracks, sinew_clip_desc desc, sinew_clip **clip) {
    sinew_curve_desc *curves = calloc((size_t)tracks->count, sizeof *curves);
    if (!curves)
        return cli_fail("out of memory");
    desc.curves = curves;
    for (int i = 0; i < tracks->count; i++)
        if (tracks->tracks[i].times.size)
            curves[desc.curve_count++] = curve_of(&tracks->tracks[i]);
    sinew_error error;
    const sinew_status status = sinew_clip_create(tracks->rig, &desc, clip, &error);
    free(curves);
    return cli_check(status, &error);
}
