/* Animations. Their curves are gathered before the rig is built, as they tell which of its nodes ever move. */
#include "io/gltf/accessor.h"

#include <math.h>
#include <stdio.h>

#define STILL_WITHIN 1e-6F

enum {
    BYTES_A_CLIP = 1024,
    BYTES_A_TRACK = 128,     /* the builder splits a curve into one for each float, at most */
    BYTES_A_MERGED_KEY = 64, /* its room for merging timelines, by the longest */
    BYTES_A_FLOAT = 8,       /* a clip's own copy, and the builder's while it works */
    SUFFIX_CAPACITY = 32
};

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

static const float *read_times(sn_gltf *gltf, sn_accessor *input) {
    const float *times = sn_accessor_floats(gltf, input);
    if (!times || input->sorted)
        return times;
    input->sorted = true;
    if (times[0] < 0)
        sn_gltf_warn(gltf, SN_QUIRK_EARLY_KEY, input->json,
                     "the first key's time is negative (%s); what comes before 0 is not played",
                     sn_number(times[0]).text);
    for (int i = 1; i < input->count && sn_gltf_ok(gltf); i++)
        if (times[i] < times[i - 1])
            sn_gltf_stop(gltf, SINEW_ERROR_DATA, input->json,
                         "key times must be sorted in increasing order, but key %d is at %s and follows %s", i,
                         sn_number(times[i]).text, sn_number(times[i - 1]).text);
        else if (times[i] == times[i - 1])
            sn_gltf_warn(gltf, SN_QUIRK_REPEATED_TIME, input->json, "key %d repeats the time %s, which makes a jump", i,
                         sn_number(times[i]).text);
    return sn_gltf_ok(gltf) ? times : NULL;
}

/* Sets a curve's channel and index. False if it is to be left out, or on failure. */
static bool aim(sn_gltf *gltf, const sinew_json *channel, const sampler *source, sinew_curve_desc *curve) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const sinew_json *target = SN_FIELD(gltf, channel, "target", OBJECT);
    const sinew_json *node = SN_FIELD(gltf, target, "node", NUMBER);
    const char *path = sinew_json_string(SN_FIELD(gltf, target, "path", STRING));
    curve->index = sn_gltf_index_or_none(gltf, node, &gltf->lists.nodes);
    for (int i = 0; curve->index >= 0 && path && i < SN_COUNT_OF(paths); i++)
        if (*path == *paths[i] && strcmp(path, paths[i]) == 0) {
            curve->channel = (sinew_channel)i;
            return true;
        }
    const sinew_json *extension = SN_EXTENSION(gltf, target, "KHR_animation_pointer");
    if (extension) {
        const sinew_json *pointer = SN_REQUIRED(gltf, extension, "pointer", STRING);
        return pointer && sn_gltf_aim_pointer(gltf, pointer, source->output->width, curve);
    }
    sn_gltf_warn(gltf, SN_QUIRK_NO_TARGET, channel, "it has no target node or no known path, and is left out");
    return false;
}

/* The floats in one of a curve's values. */
static int width_of(const sn_gltf *gltf, const sinew_curve_desc *curve) {
    if (curve->channel == SINEW_CHANNEL_PROPERTY)
        return gltf->properties[curve->index].width;
    if (curve->channel == SINEW_CHANNEL_WEIGHTS)
        return gltf->node_descs[curve->index].target_count;
    return curve->channel == SINEW_CHANNEL_WEIGHT ? 1 : curve->channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
}

static bool read_values(sn_gltf *gltf, const sampler *source, int width, sinew_curve_desc *curve) {
    const int components = curve->channel == SINEW_CHANNEL_WEIGHTS ? 1 : width;
    if (source->output->width != components && !sn_gltf_accessor(gltf, source->output_index, components, components))
        return false;
    const int per_key = source->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
    const uint64_t needed = (uint64_t)curve->key_count * (uint64_t)per_key * (uint64_t)(width / components);
    if ((uint64_t)source->output->count != needed)
        return sn_gltf_fail(gltf, source->json, "its output has %d values, but the %d keys of its input need %llu",
                            source->output->count, curve->key_count, (unsigned long long)needed);
    if (!sn_gltf_spend(gltf, source->json, needed * (uint64_t)components, BYTES_A_FLOAT) ||
        !sn_gltf_spend(gltf, source->json, (uint64_t)width, BYTES_A_TRACK))
        return false;
    curve->value_count = (size_t)needed * (size_t)components;
    curve->values = sn_accessor_floats(gltf, source->output);
    return curve->values;
}

/* The extension has any value but 0 mean true; layers blend it better as 1. */
static void make_boolean(sn_gltf *gltf, const sinew_json *channel, sinew_curve_desc *curve) {
    float *values = SN_GLTF_TAKE(gltf, channel, float, curve->value_count);
    for (size_t i = 0; values && i < curve->value_count; i++)
        values[i] = curve->values[i] != 0 ? 1.0F : 0.0F;
    curve->values = values;
}

static bool is_near(const float *value, const float *rest, float sign, int width) {
    for (int c = 0; c < width; c++)
        if (fabsf(value[c] - sign * rest[c]) > STILL_WITHIN * SN_MAX(1, fabsf(rest[c])))
            return false;
    return true;
}

static bool stays_at(const sinew_curve_desc *curve, const sinew_transform *rest, int width) {
    const bool rotation = curve->channel == SINEW_CHANNEL_ROTATION;
    const float *wanted = rotation                                ? rest->rotation
                          : curve->channel == SINEW_CHANNEL_SCALE ? rest->scale
                                                                  : rest->translation;
    for (size_t i = 0; i < curve->value_count / (size_t)width; i++) {
        const float *value = curve->values + i * (size_t)width;
        const bool tangent = curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE && i % 3 != 1;
        if (!is_near(value, wanted, tangent ? 0 : 1, width) && (tangent || !rotation || !is_near(value, wanted, -1, 4)))
            return false;
    }
    return true;
}

static void note_on_node(sn_gltf *gltf, const sinew_json *channel, int clip, const sinew_curve_desc *curve, int width) {
    sn_gltf_node *node = &gltf->nodes[curve->index];
    sinew_node_desc *desc = &gltf->node_descs[curve->index];
    if (node->last_clip[curve->channel] == clip + 1)
        sn_gltf_warn(gltf, SN_QUIRK_CHANNEL_TWICE, channel, "an earlier channel has the same target; the later counts");
    node->last_clip[curve->channel] = clip + 1;
    if (desc->still && curve->channel != SINEW_CHANNEL_WEIGHTS)
        desc->still = stays_at(curve, &node->rest, width);
}

static bool spend_keys(sn_gltf *gltf, const sampler *source) {
    const size_t limit = gltf->files.limits.keys;
    gltf->keys_spent += (uint64_t)source->input->count;
    if (gltf->keys_spent > limit)
        return sn_gltf_adopt(gltf, source->json, sn_fail_limit("the number of keys", "keys", limit, &gltf->failure));
    const int longer_by = SN_MAX(source->input->count - gltf->longest_curve, 0);
    gltf->longest_curve += longer_by;
    return sn_gltf_spend(gltf, source->json, (uint64_t)longer_by, BYTES_A_MERGED_KEY) &&
           sn_gltf_spend(gltf, source->json, (uint64_t)source->input->count, BYTES_A_FLOAT);
}

/* Fills a curve, and returns whether the clip is to have it. One that is left out still counts for its length. */
static bool read_channel(sn_gltf *gltf, const animation *clip, const sinew_json *json, sinew_curve_desc *curve) {
    const int index = sn_gltf_index(gltf, SN_REQUIRED(gltf, json, "sampler", NUMBER), &clip->sampler_list);
    const sampler *source = index < 0 ? NULL : &clip->samplers[index];
    if (!source || !spend_keys(gltf, source))
        return false;
    *curve = (sinew_curve_desc){
        .size = sizeof *curve, .interpolation = source->interpolation, .key_count = source->input->count};
    if (!curve->key_count) {
        sn_gltf_warn(gltf, SN_QUIRK_NO_KEYS, json, "its sampler has no keys, so it is left out");
        return false;
    }
    const bool aimed = aim(gltf, json, source, curve);
    const int width = aimed ? width_of(gltf, curve) : 0;
    if (aimed && !width)
        sn_gltf_warn(gltf, SN_QUIRK_NO_MORPHS, json, "its node has no morph targets, so it is left out");
    if (width && !read_values(gltf, source, width, curve))
        return false;
    curve->times = read_times(gltf, source->input);
    if (!curve->times)
        return false;
    clip->desc->duration = SN_MAX(clip->desc->duration, curve->times[curve->key_count - 1]);
    if (width && curve->channel <= SINEW_CHANNEL_WEIGHTS)
        note_on_node(gltf, json, clip->index, curve, width);
    else if (width && curve->channel == SINEW_CHANNEL_PROPERTY && source->output->component != SN_FLOAT &&
             sn_gltf_is_visibility(&gltf->properties[curve->index]))
        make_boolean(gltf, json, curve);
    return width;
}

static void read_animation(sn_gltf *gltf, int index) {
    const sinew_json *json = &gltf->lists.animations.items[index];
    const sn_gltf_list channels = sn_gltf_list_of(gltf, json, "channels");
    animation clip = {.index = index, .sampler_list = sn_gltf_list_of(gltf, json, "samplers")};
    sn_arena scratch = sn_arena_make(&gltf->files.allocator);
    clip.samplers = sn_gltf_take(gltf, &scratch, json, (uint64_t)clip.sampler_list.count, sizeof(sampler));
    clip.curves = SN_GLTF_TAKE(gltf, json, sinew_curve_desc, channels.count);
    clip.desc = &gltf->clip_descs[index];
    clip.desc->size = sizeof *clip.desc;
    clip.desc->curves = clip.curves;
    for (int i = 0; i < clip.sampler_list.count && sn_gltf_ok(gltf); i++)
        read_sampler(gltf, &clip.sampler_list.items[i], &clip.samplers[i]);
    for (int i = 0; i < channels.count && sn_gltf_ok(gltf); i++)
        clip.desc->curve_count += read_channel(gltf, &clip, &channels.items[i], &clip.curves[clip.desc->curve_count]);
    sn_arena_free(&scratch);
}

/* Makes up a name that no clip has. `repeats` remembers the last suffix of each name, so none is tried twice. */
static const char *make_name(sn_gltf *gltf, sn_names *taken, int *repeats, int clip) {
    const sinew_json *json = &gltf->lists.animations.items[clip];
    const char *given = sn_gltf_name(json);
    const size_t capacity = (given ? strlen(given) : 0) + 2 * (size_t)SUFFIX_CAPACITY;
    char *name = SN_GLTF_TAKE(gltf, json, char, capacity);
    if (!name)
        return NULL;
    const int length = given ? snprintf(name, capacity, "%s", given) : snprintf(name, capacity, "animation_%d", clip);
    const int first = sn_names_find(taken, name);
    while (first >= 0 && sn_names_find(taken, name) >= 0)
        snprintf(name + length, SUFFIX_CAPACITY, "_%d", ++repeats[first] + 1);
    if (given)
        sn_gltf_warn(gltf, SN_QUIRK_CLIP_NAME, json, "an earlier clip has the same name, so this one is \"%.200s\"",
                     name);
    sn_names_add(taken, &gltf->arena, name);
    return name;
}

/* The first clip with each name keeps it, whatever is made up for the others. */
static void name_clips(sn_gltf *gltf) {
    const int count = gltf->lists.animations.count;
    sn_names taken = {0};
    int *repeats = SN_GLTF_TAKE(gltf, NULL, int, count);
    for (int i = 0; repeats && i < count; i++) {
        const char *name = sn_gltf_name(&gltf->lists.animations.items[i]);
        if (name && sn_names_find(&taken, name) < 0 && sn_names_add(&taken, &gltf->arena, name) >= 0)
            gltf->clip_descs[i].name = name;
    }
    for (int i = 0; repeats && i < count && sn_gltf_check_arena(gltf); i++)
        if (!gltf->clip_descs[i].name)
            gltf->clip_descs[i].name = make_name(gltf, &taken, repeats, i);
}

bool sn_gltf_read_animations(sn_gltf *gltf) {
    const int count = gltf->lists.animations.count;
    sn_gltf_spend(gltf, NULL, (uint64_t)count, BYTES_A_CLIP);
    gltf->clip_descs = SN_GLTF_TAKE(gltf, NULL, sinew_clip_desc, count);
    name_clips(gltf);
    for (int i = 0; i < count && sn_gltf_ok(gltf); i++)
        read_animation(gltf, i);
    return sn_gltf_check_arena(gltf);
}

bool sn_gltf_build_clips(sn_gltf *gltf) {
    gltf->clips = SN_GLTF_TAKE(gltf, NULL, sinew_clip *, gltf->lists.animations.count);
    gltf->model.clips = (const sinew_clip *const *)gltf->clips;
    for (int i = 0; i < gltf->lists.animations.count && sn_gltf_ok(gltf); i++) {
        const sinew_status status =
            sinew_clip_create(gltf->model.rig, &gltf->clip_descs[i], &gltf->clips[i], &gltf->failure);
        if (status != SINEW_OK)
            sn_error_prefix(&gltf->failure, "animations[%d]", i);
        gltf->model.clip_count += sn_gltf_adopt(gltf, NULL, status);
        sn_gltf_spend(gltf, NULL, sinew_clip_memory(gltf->clips[i]), 1);
    }
    return sn_gltf_ok(gltf);
}
