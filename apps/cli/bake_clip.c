#include "cli/bake.h"

#include <stdlib.h>
#include <string.h>

/* Leaves the accessor's object open, for more members. */
static int start_accessor(bake_data *data, const void *values, int component, size_t count, int width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const int view = bake_add_view(data, values, count * (size_t)width * (component == BAKE_FLOAT ? sizeof(float) : 1));
    json_open(&data->accessors, NULL, '{');
    json_number(&data->accessors, "bufferView", view);
    json_number(&data->accessors, "componentType", component);
    json_number(&data->accessors, "count", (double)count);
    json_string(&data->accessors, "type", types[width - 1]);
    return data->accessor_count++;
}

static int add_times(bake_data *data, const bake_recording *recording) {
    const int accessor = start_accessor(data, recording->times, BAKE_FLOAT, (size_t)recording->frame_count, 1);
    json_floats(&data->accessors, "min", &recording->times[0], 1);
    json_floats(&data->accessors, "max", &recording->times[recording->frame_count - 1], 1);
    json_close(&data->accessors, '}');
    return accessor;
}

static const char *pointer_of(const bake_recording *recording, const bake_track *track) {
    return track->channel == SINEW_CHANNEL_PROPERTY ? sinew_rig_property(recording->rig, track->index)->name : NULL;
}

/* KHR_node_visibility and its relatives animate a boolean, which glTF stores as bytes that step. */
static bool is_boolean(const char *pointer) {
    return pointer && strstr(pointer, "/extensions/KHR_node_");
}

static int start_booleans(bake_data *data, const float *values, size_t count) {
    bake_bytes flags = {0};
    for (size_t i = 0; i < count; i++)
        bake_append(&flags, &(unsigned char){values[i] >= 0.5F}, 1);
    if (flags.status != SINEW_OK)
        data->binary.status = flags.status;
    const int accessor = start_accessor(data, flags.data, BAKE_UNSIGNED_BYTE, flags.size, 1);
    free(flags.data);
    return accessor;
}

static void write_sampler(json_writer *json, bake_data *data, const bake_recording *recording, const bake_track *track,
                          int times) {
    const size_t frames = (size_t)recording->frame_count;
    const bool steps = is_boolean(pointer_of(recording, track));
    int output = 0;
    if (steps)
        output = start_booleans(data, track->values, frames);
    else if (track->channel == SINEW_CHANNEL_WEIGHTS)
        output = start_accessor(data, track->values, BAKE_FLOAT, frames * (size_t)track->width, 1);
    else
        output = start_accessor(data, track->values, BAKE_FLOAT, frames, track->width);
    json_close(&data->accessors, '}');

    json_open(json, NULL, '{');
    json_number(json, "input", times);
    json_number(json, "output", output);
    json_string(json, "interpolation", steps ? "STEP" : "LINEAR");
    json_close(json, '}');
}

static void write_channel(json_writer *json, const bake_track *track, const char *pointer, int sampler) {
    static const char *const paths[] = {"translation", "rotation", "scale",
                                        "weights", [SINEW_CHANNEL_PROPERTY] = "pointer"};
    json_open(json, NULL, '{');
    json_number(json, "sampler", sampler);
    json_open(json, "target", '{');
    json_string(json, "path", paths[track->channel]);
    if (pointer) {
        json_open(json, "extensions", '{');
        json_open(json, "KHR_animation_pointer", '{');
        json_string(json, "pointer", pointer);
        json_close(json, '}');
        json_close(json, '}');
    } else {
        json_number(json, "node", track->index);
    }
    json_close(json, '}');
    json_close(json, '}');
}

bool bake_write_clip(json_writer *json, bake_data *data, const bake_recording *recording, const char *name) {
    const bake_track *end = recording->tracks + recording->track_count;
    json_open(json, NULL, '{');
    json_string(json, "name", name);

    json_open(json, "samplers", '[');
    const int times = add_times(data, recording);
    for (const bake_track *track = recording->tracks; track < end; track++)
        if (track->values)
            write_sampler(json, data, recording, track, times);
    json_close(json, ']');

    json_open(json, "channels", '[');
    int sampler = 0;
    bool points = false;
    for (const bake_track *track = recording->tracks; track < end; track++) {
        if (!track->values)
            continue;
        write_channel(json, track, pointer_of(recording, track), sampler++);
        points |= track->channel == SINEW_CHANNEL_PROPERTY;
    }
    json_close(json, ']');
    json_close(json, '}');
    return points;
}
