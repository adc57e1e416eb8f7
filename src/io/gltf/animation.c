/* Animations. Keys must go to the clip bit for bit as the file has them: version 1 snapshots hash them. */
#include "io/gltf/accessor.h"

#include <limits.h>
#include <math.h>

/* How far rounding can put a key before the one ahead of it: in seconds, and as a part of its time. */
#define ROUNDED_TIME 1e-3F
#define ROUNDED_PART 1e-6F

typedef struct sampler {
    const sinew_json *json;
    const sinew_json *output_index;
    sn_accessor *input, *output;
    sinew_interpolation interpolation;
} sampler;

typedef struct animation {
    int index;
    sn_gltf_list sampler_list;
    sampler *samplers;
    sinew_curve_desc *curves;
    int curve_capacity;
    sinew_clip_desc *desc;
} animation;

static void read_sampler(sn_gltf *gltf, const sinew_json *json, sampler *out) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    out->json = json;
    out->input = sn_gltf_accessor(gltf, SN_REQUIRED(gltf, json, "input", NUMBER), 1, 1);
    out->output_index = SN_REQUIRED(gltf, json, "output", NUMBER);
    out->output = sn_gltf_accessor(gltf, out->output_index, 0, 16);
    out->interpolation =
        (sinew_interpolation)sn_gltf_choice(gltf, SN_FIELD(gltf, json, "interpolation", STRING), interpolations);
}

/* A copy in which each key that falls by rounding has the time of the one ahead of it. */
static const float *put_in_order(sn_gltf *gltf, const sn_accessor *input) {
    float *times = SN_IMPORT_TAKE(gltf->import, input->json, float, input->count);
    for (int i = 0; times && i < input->count; i++) {
        const float time = input->floats[i];
        times[i] = i ? SN_MAX(time, times[i - 1]) : time;
        if (times[i] - time > ROUNDED_TIME + ROUNDED_PART * fabsf(time)) {
            sn_import_stop(gltf->import, SINEW_ERROR_DATA, input->json,
                           "key times must be sorted in increasing order, but key %d is at %s and follows %s", i,
                           sn_number(time).text, sn_number(times[i]).text);
            return NULL;
        }
    }
    return times;
}

static const float *read_times(sn_gltf *gltf, sn_accessor *input) {
    const float *times = input->times ? NULL : sn_accessor_floats(gltf, input);
    if (!times)
        return input->times;
    if (times[0] < 0)
        sn_import_warn(gltf->import, input->json,
                       "the first key's time is negative (%s); what comes before 0 is not played",
                       sn_number(times[0]).text);
    int repeated = 0;
    int fallen = 0;
    for (int i = input->count - 1; i > 0; i--) {
        repeated = times[i] == times[i - 1] ? i : repeated;
        fallen = times[i] < times[i - 1] ? i : fallen;
    }
    input->times = fallen ? put_in_order(gltf, input) : times;
    if (repeated)
        sn_import_warn(gltf->import, input->json, "key %d repeats the time %s, which makes a jump", repeated,
                       sn_number(times[repeated]).text);
    if (fallen)
        sn_import_warn(gltf->import, input->json,
                       "key %d is out of order by rounding, and was moved to the time of the key before it, %s", fallen,
                       sn_number(times[fallen - 1]).text);
    return input->times;
}

/* Sets a curve's channel and index. */
static sn_gltf_aim aim(sn_gltf *gltf, const sinew_json *channel, const sampler *source, sinew_curve_desc *curve) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const sinew_json *target = SN_FIELD(gltf, channel, "target", OBJECT);
    const sinew_json *node = SN_FIELD(gltf, target, "node", NUMBER);
    const char *path = sinew_json_string(SN_FIELD(gltf, target, "path", STRING));
    curve->index = sn_gltf_index_or_none(gltf, node, &gltf->lists.nodes);
    for (int i = 0; curve->index >= 0 && path && i < SN_COUNT_OF(paths); i++)
        if (*path == *paths[i] && strcmp(path, paths[i]) == 0) {
            curve->channel = (sinew_channel)i;
            return SN_AIM_ONE;
        }
    const sinew_json *extension = SN_EXTENSION(gltf, target, "KHR_animation_pointer");
    if (extension) {
        const sinew_json *pointer = SN_REQUIRED(gltf, extension, "pointer", STRING);
        return pointer ? sn_gltf_aim_pointer(gltf, pointer, source->output, curve) : SN_AIM_NOTHING;
    }
    sn_import_warn(gltf->import, channel, "it has no target node or no known path, and is left out");
    return SN_AIM_NOTHING;
}

/* The floats in one of a curve's values. */
static int width_of(const sn_gltf *gltf, const sinew_curve_desc *curve) {
    if (curve->channel == SINEW_CHANNEL_PROPERTY)
        return gltf->import->properties[curve->index].width;
    if (curve->channel == SINEW_CHANNEL_WEIGHTS)
        return gltf->import->nodes[curve->index].target_count;
    return curve->channel == SINEW_CHANNEL_WEIGHT ? 1 : curve->channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
}

static bool read_values(sn_gltf *gltf, const sampler *source, int width, sinew_curve_desc *curve) {
    const int components = curve->channel == SINEW_CHANNEL_WEIGHTS ? 1 : width;
    if (source->output->width != components && !sn_gltf_accessor(gltf, source->output_index, components, components))
        return false;
    const int per_key = source->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
    const uint64_t needed = (uint64_t)curve->key_count * (uint64_t)per_key * (uint64_t)(width / components);
    if ((uint64_t)source->output->count != needed)
        return sn_import_fail(gltf->import, source->json,
                              "its output has %d values, but the %d keys of its input need %llu", source->output->count,
                              curve->key_count, (unsigned long long)needed);
    if (!sn_import_spend_curve(gltf->import, source->json, (uint64_t)curve->key_count, width, source->interpolation))
        return false;
    curve->value_count = (size_t)needed * (size_t)components;
    curve->values = sn_accessor_floats(gltf, source->output);
    return curve->values;
}

/* The extension has any value but 0 mean true; layers blend it better as 1. */
static void make_boolean(sn_gltf *gltf, const sinew_json *channel, sinew_curve_desc *curve) {
    float *values = SN_IMPORT_TAKE(gltf->import, channel, float, curve->value_count);
    for (size_t i = 0; values && i < curve->value_count; i++)
        values[i] = curve->values[i] != 0 ? 1.0F : 0.0F;
    curve->values = values;
}

static void note_on_node(sn_gltf *gltf, const sinew_json *channel, int clip, const sinew_curve_desc *curve) {
    int *last_clip = &gltf->nodes[curve->index].last_clip[curve->channel];
    if (*last_clip == clip + 1)
        sn_import_warn(gltf->import, channel, "an earlier channel has the same target; the later counts");
    *last_clip = clip + 1;
}

/* Fills a curve. One that is left out still counts for the clip's length. */
static sn_gltf_aim read_channel(sn_gltf *gltf, const animation *clip, const sinew_json *json, sinew_curve_desc *curve) {
    const int index = sn_gltf_index(gltf, SN_REQUIRED(gltf, json, "sampler", NUMBER), &clip->sampler_list);
    const sampler *source = index < 0 ? NULL : &clip->samplers[index];
    if (!source)
        return SN_AIM_NOTHING;
    *curve = (sinew_curve_desc){
        .size = sizeof *curve, .interpolation = source->interpolation, .key_count = source->input->count};
    if (!curve->key_count) {
        sn_import_warn(gltf->import, json, "its sampler has no keys, so it is left out");
        return SN_AIM_NOTHING;
    }
    const sn_gltf_aim aimed = aim(gltf, json, source, curve);
    const int width = aimed != SN_AIM_NOTHING ? width_of(gltf, curve) : 0;
    if (aimed != SN_AIM_NOTHING && !width)
        sn_import_warn(gltf->import, json, "its node has no morph targets, so it is left out");
    if (width ? !read_values(gltf, source, width, curve)
              : !sn_import_spend_curve(gltf->import, source->json, (uint64_t)curve->key_count, 0, curve->interpolation))
        return SN_AIM_NOTHING;
    curve->times = read_times(gltf, source->input);
    if (!curve->times)
        return SN_AIM_NOTHING;
    clip->desc->duration = SN_MAX(clip->desc->duration, curve->times[curve->key_count - 1]);
    if (width && curve->channel <= SINEW_CHANNEL_WEIGHTS)
        note_on_node(gltf, json, clip->index, curve);
    else if (width && curve->channel == SINEW_CHANNEL_PROPERTY && source->output->component != SN_FLOAT &&
             sn_gltf_is_visibility(&gltf->import->properties[curve->index]))
        make_boolean(gltf, json, curve);
    return width ? aimed : SN_AIM_NOTHING;
}

static bool lists_targets(const sinew_json *list, int target_count) {
    for (int i = 0; i < sinew_json_count(list); i++) {
        const double target = sinew_json_number(sinew_json_at(list, i), -1);
        if (target < 0 || target >= target_count || target != floor(target))
            return false;
    }
    return sn_json_type(list) == SINEW_JSON_ARRAY;
}

/* There is room for a curve for each channel, but a few channels make several. */
static void add_curve(sn_gltf *gltf, animation *clip, const sinew_json *where, const sinew_curve_desc *curve) {
    const int count = clip->desc->curve_count;
    if (count == clip->curve_capacity) {
        const int capacity = count + SN_MIN(count, INT_MAX - count);
        sinew_curve_desc *larger = SN_IMPORT_TAKE(gltf->import, where, sinew_curve_desc, capacity);
        if (!larger)
            return;
        clip->desc->curves = clip->curves = memcpy(larger, clip->curves, (size_t)count * sizeof *larger);
        clip->curve_capacity = capacity;
    }
    clip->curves[clip->desc->curve_count++] = *curve;
}

static void add_target_curve(sn_gltf *gltf, animation *clip, const sinew_json *target, sinew_curve_desc curve) {
    const size_t width = (size_t)width_of(gltf, &curve);
    curve.channel = SINEW_CHANNEL_WEIGHT;
    curve.target = (int)sn_json_number(target);
    curve.value_count /= width;
    sn_import_spend_curve(gltf->import, target, (uint64_t)curve.key_count, 1, curve.interpolation);
    float *column = SN_IMPORT_TAKE(gltf->import, target, float, curve.value_count);
    for (size_t i = 0; column && i < curve.value_count; i++)
        column[i] = curve.values[i * width + (size_t)curve.target];
    curve.values = column;
    add_curve(gltf, clip, target, &curve);
}

/* glTF animates all of a node's morph targets or none, so the writer lists those that the clip really has. */
static void add_weights(sn_gltf *gltf, animation *clip, const sinew_json *channel, const sinew_curve_desc *curve) {
    const sinew_json *targets = sn_gltf_own_extra(channel, "targets");
    if (targets && lists_targets(targets, width_of(gltf, curve))) {
        for (int i = 0; i < sn_json_length(targets); i++)
            add_target_curve(gltf, clip, &targets->items[i], *curve);
        return;
    }
    if (targets)
        sn_import_warn(gltf->import, targets, "this is not a list of the node's morph targets, so all are animated");
    add_curve(gltf, clip, channel, curve);
}

static void add_curves(sn_gltf *gltf, animation *clip, const sinew_json *channel) {
    sinew_curve_desc curve;
    const sn_gltf_aim aimed = read_channel(gltf, clip, channel, &curve);
    if (aimed == SN_AIM_ONE && curve.channel == SINEW_CHANNEL_WEIGHTS)
        add_weights(gltf, clip, channel, &curve);
    else if (aimed != SN_AIM_NOTHING)
        add_curve(gltf, clip, channel, &curve);
    while (aimed == SN_AIM_FOLLOWERS && gltf->nodes[curve.index].next_follower &&
           sn_import_spend_curve(gltf->import, channel, (uint64_t)curve.key_count, width_of(gltf, &curve),
                                 curve.interpolation)) {
        curve.index = gltf->nodes[curve.index].next_follower - 1;
        add_curve(gltf, clip, channel, &curve);
    }
}

static void read_clip(sn_gltf *gltf, const sinew_json *json, sn_gltf_list channels, animation *clip) {
    clip->desc->curves = clip->curves;
    sn_gltf_read_events(gltf, json, clip->desc);
    for (int i = 0; i < clip->sampler_list.count && sn_import_ok(gltf->import); i++)
        read_sampler(gltf, &clip->sampler_list.items[i], &clip->samplers[i]);
    for (int i = 0; i < channels.count && sn_import_ok(gltf->import); i++)
        add_curves(gltf, clip, &channels.items[i]);
}

static void read_animation(sn_gltf *gltf, int index) {
    const sinew_json *json = &gltf->lists.animations.items[index];
    const sn_gltf_list channels = sn_gltf_list_of(gltf, json, "channels");
    animation clip = {.index = index, .sampler_list = sn_gltf_list_of(gltf, json, "samplers")};
    sn_arena scratch = sn_arena_make(&gltf->import->files.allocator);
    clip.samplers = sn_import_take(gltf->import, &scratch, json, (uint64_t)clip.sampler_list.count, sizeof(sampler));
    clip.curves = SN_IMPORT_TAKE(gltf->import, json, sinew_curve_desc, channels.count);
    clip.curve_capacity = channels.count;
    clip.desc = sn_import_add_clip(gltf->import, json, sn_gltf_name(json));
    if (clip.desc)
        read_clip(gltf, json, channels, &clip);
    sn_arena_free(&scratch);
}

bool sn_gltf_read_animations(sn_gltf *gltf) {
    for (int i = 0; i < gltf->lists.animations.count && sn_import_ok(gltf->import); i++)
        read_animation(gltf, i);
    return sn_import_ok(gltf->import);
}
