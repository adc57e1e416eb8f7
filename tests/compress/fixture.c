#include "compress/fixture.h"

#include <stdio.h>

static recipe with_defaults(const recipe *given) {
    recipe r = *given;
    if (r.traits & (CUBICS | MIXED))
        r.traits |= BALLAST;
    r.nodes = r.nodes ? r.nodes : 12;
    r.keys = r.keys ? r.keys : 20;
    r.bone = r.bone > 0 ? r.bone : 0.2;
    r.speed = r.speed > 0 ? r.speed : 0.1;
    return r;
}

static void set_rotation(float *rotation, const double vector[3]) {
    const double angle = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int k = 0; k < 3; k++)
        rotation[k] = angle > 0 ? (float)(vector[k] / angle * sin(angle / 2)) : 0;
    rotation[3] = (float)cos(angle / 2);
}

void set_turn(float *rotation, int axis, double angle) {
    double vector[3] = {0, 0, 0};
    vector[axis] = angle;
    set_rotation(rotation, vector);
}

sinew_rig *make_rig(const recipe *given) {
    recipe r = with_defaults(given);
    r.properties += r.traits & BALLAST ? 1 : 0;
    sinew_node_desc *nodes = calloc((size_t)r.nodes, sizeof *nodes);
    sinew_property_desc *properties = calloc((size_t)r.properties + 1, sizeof *properties);
    struct {
        char name[16];
        sinew_transform rest;
    } *own = calloc((size_t)r.nodes + (size_t)r.properties, sizeof *own);
    for (int i = 0; i < r.nodes + r.properties; i++)
        snprintf(own[i].name, sizeof own[i].name, "n%d", i);
    for (int i = 0; i < r.nodes; i++) {
        double turn[3] = {0};
        for (int k = 0; k < 3; k++) {
            own[i].rest.translation[k] = (float)random_between(&r.seed, -r.bone, r.bone);
            own[i].rest.scale[k] = r.traits & MIRRORED && i % 4 == k + 1 ? -1 : 1;
            turn[k] = random_between(&r.seed, -1, 1);
        }
        set_rotation(own[i].rest.rotation, turn);
        const int parent = r.traits & CHAIN || i < 3 || i % 3 ? i - 1 : random_below(&r.seed, i);
        nodes[i] = (sinew_node_desc){sizeof *nodes, own[i].name, &own[i].rest, parent,
                                     .target_count = i + 1 == r.nodes ? r.targets : 0};
    }
    for (int i = 0; i < r.properties; i++)
        properties[i] = (sinew_property_desc){sizeof *properties, own[r.nodes + i].name,
                                              .width = r.traits & BALLAST && i + 1 == r.properties ? 4 : 1 + i % 4};
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = r.nodes,
                                          .properties = properties, .property_count = r.properties,
                                          .allocator = r.allocator ? *r.allocator : (sinew_allocator){0}),
                               &rig, &error));
    free(own);
    free(properties);
    free(nodes);
    return rig;
}

static size_t width_of(const sinew_rig *rig, const sinew_curve_desc *curve) {
    if (curve->channel == SINEW_CHANNEL_PROPERTY)
        return (size_t)sinew_rig_property(rig, curve->index)->width;
    if (curve->channel == SINEW_CHANNEL_WEIGHTS)
        return (size_t)sinew_rig_node(rig, curve->index)->target_count;
    return curve->channel == SINEW_CHANNEL_WEIGHT ? 1 : curve->channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
}

static size_t parts_of(const sinew_curve_desc *curve) {
    return curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
}

static void fill_times(const recipe *r, uint64_t seed, int count, float *times) {
    const double gap = count > 1 ? (r->keys - 1) / 30.0 / (count - 1) : 0;
    for (int key = 0; key < count; key++) {
        const double shift = r->traits & UNEVEN && key && key + 1 < count ? random_between(&seed, -0.49, 0.49) : 0;
        const bool repeats = r->traits & REPEATS && key && !random_below(&seed, 5);
        times[key] = repeats ? times[key - 1] : (float)(r->start + (key + shift) * gap);
    }
}

/* A component that waves between -1 and 1, with a little noise. */
static double wave(uint64_t seed, size_t component, int key) {
    seed += component * 7919;
    random_unit(&seed);
    const double angle = TURN * random_unit(&seed) + key * random_between(&seed, 0.05, 0.25);
    return 0.98 * sin(angle) + 0.02 * sin(angle * angle);
}

static void fill_key(const recipe *r, uint64_t seed, sinew_channel channel, size_t width, int key, float *value) {
    double turn[3] = {0};
    for (size_t k = 0; k < width - (channel == SINEW_CHANNEL_ROTATION); k++) {
        const double own = wave(seed, channel == SINEW_CHANNEL_SCALE && !(r->traits & SQUASHED) ? 0 : k, key);
        if (channel == SINEW_CHANNEL_ROTATION)
            turn[k] = own * r->speed * 8;
        else if (channel == SINEW_CHANNEL_SCALE)
            value[k] = (float)(exp(own / 3) * (r->traits & MIRRORED && k == 1 ? -1 : 1));
        else
            value[k] = (float)(channel == SINEW_CHANNEL_TRANSLATION ? own * r->bone : fmax(own, 0));
    }
    if (channel == SINEW_CHANNEL_ROTATION)
        set_rotation(value, turn);
}

static sinew_curve_desc make_curve(const recipe *r, uint64_t *seed, const sinew_rig *rig, sinew_channel channel,
                                   int index) {
    sinew_curve_desc curve = {sizeof curve, channel, .index = index};
    curve.interpolation = (sinew_interpolation)(r->traits & MIXED ? (unsigned)random_below(seed, 3) : r->traits % 4);
    curve.key_count = r->traits & OWN_TIMES ? 1 + random_below(seed, r->keys) : r->keys;
    const size_t width = width_of(rig, &curve);
    const size_t parts = parts_of(&curve);
    curve.value_count = (size_t)curve.key_count * parts * width;
    float *times = calloc((size_t)curve.key_count + curve.value_count, sizeof *times);
    float *values = times + curve.key_count;
    const uint64_t own = (uint64_t)(random_unit(seed) * 0x1p50);
    fill_times(r, r->traits & OWN_TIMES ? own : r->seed, curve.key_count, times);
    for (size_t i = 0; parts == 3 && i < curve.value_count; i++)
        values[i] = (float)random_between(seed, -1, 1) * (channel == SINEW_CHANNEL_TRANSLATION ? (float)r->bone : 1);
    for (int key = 0; key < curve.key_count; key++)
        fill_key(r, own, channel, width, r->traits & CLOSED && key + 1 == curve.key_count ? 0 : key,
                 values + ((size_t)key * parts + parts / 2) * width);
    curve.times = times;
    curve.values = values;
    return curve;
}

sinew_clip *make_clip(const recipe *given) {
    const recipe r = with_defaults(given);
    sinew_rig *rig = make_rig(&r);
    sinew_curve_desc *curves = calloc(3 * (size_t)r.nodes + (size_t)r.properties + 2, sizeof *curves);
    uint64_t seed = ~r.seed;
    int count = 0;
    for (int node = 0; node < r.nodes; node++) {
        if (!node || r.traits & SLIDING)
            curves[count++] = make_curve(&r, &seed, rig, SINEW_CHANNEL_TRANSLATION, node);
        if (node % 5 != 4)
            curves[count++] = make_curve(&r, &seed, rig, SINEW_CHANNEL_ROTATION, node);
        if (r.traits & GROWING && node % 3 == 1)
            curves[count++] = make_curve(&r, &seed, rig, SINEW_CHANNEL_SCALE, node);
    }
    if (r.targets)
        curves[count++] = make_curve(&r, &seed, rig, SINEW_CHANNEL_WEIGHTS, r.nodes - 1);
    for (int property = 0; property < r.properties; property++)
        curves[count++] = make_curve(&r, &seed, rig, SINEW_CHANNEL_PROPERTY, property);
    if (r.traits & BALLAST) {
        const size_t keys = 10000;
        const float *zeros = calloc(4 * keys, sizeof *zeros);
        curves[count++] =
            (sinew_curve_desc){sizeof *curves, SINEW_CHANNEL_PROPERTY, .index = r.properties,  .key_count = (int)keys,
                               .times = zeros, .values = zeros,        .value_count = 4 * keys};
    }
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(
        rig, SINEW_WITH(sinew_clip_desc, .name = "clip", .curves = curves, .curve_count = count), &clip, &error));
    for (int i = 0; i < count; i++)
        free((void *)(uintptr_t)curves[i].times); // NOLINT(performance-no-int-to-ptr): it drops the const
    free(curves);
    sinew_rig_release(rig);
    return clip;
}

sinew_clip *with_curve(sinew_clip *clip, sinew_curve_desc curve) {
    sinew_curves *old = NULL;
    assert_ok(sinew_curves_read(clip, &old, &error));
    sinew_clip_desc desc = *sinew_curves_desc(old);
    sinew_curve_desc *curves = calloc((size_t)desc.curve_count + 1, sizeof *curves);
    for (int i = 0; i < desc.curve_count; i++)
        curves[i] = *sinew_curves_get(old, i);
    curve.size = sizeof curve;
    curve.value_count = (size_t)curve.key_count * parts_of(&curve) * width_of(sinew_clip_rig(clip), &curve);
    curves[desc.curve_count++] = curve;
    desc.curves = curves;
    sinew_clip *made = NULL;
    assert_ok(sinew_clip_create(sinew_clip_rig(clip), &desc, &made, &error));
    free(curves);
    sinew_curves_destroy(old);
    sinew_clip_release(clip);
    return made;
}

sinew_clip *make_tumble(sinew_interpolation interpolation, uint64_t seed) {
    const float times[] = {0, 0.1F, 0.35F, 0.4F, 0.6F};
    float values[5 * 3 * 4] = {0};
    const sinew_curve_desc curve = {.channel = SINEW_CHANNEL_ROTATION,
                                    .interpolation = interpolation,
                                    .key_count = 5,
                                    .times = times,
                                    .values = values};
    sinew_clip *clip = make_clip(RECIPE(.seed = seed, .nodes = 3, .traits = parts_of(&curve) == 3 ? BALLAST : 0));
    for (size_t key = 0; key < 5; key++) {
        double turn[3];
        for (int k = 0; k < 3; k++)
            turn[k] = random_between(&seed, -2, 2);
        set_rotation(values + 4 * (key * parts_of(&curve) + parts_of(&curve) / 2), turn);
    }
    return with_curve(clip, curve);
}

bool direct_layout;

sinew_compress_options in_layout(const sinew_compress_options *options) {
    sinew_compress_options own = options ? *options : (sinew_compress_options){.size = sizeof own};
    own.quickest = direct_layout;
    own.smallest = !direct_layout;
    return own;
}

sinew_clip *compressed(const sinew_clip *clip, const sinew_compress_options *options, sinew_compress_report *report) {
    sinew_clip *made = NULL;
    const sinew_compress_options own = in_layout(options);
    assert_ok(sinew_clip_compress(clip, &own, &made, report, &error));
    assert_ptr_not_equal(made, clip);
    assert_non_null(sinew_clip_compressed_curves(made, NULL));
    return made;
}

static sinew_local_pose *sampled(const sinew_clip *clip, double time) {
    sinew_local_pose *pose = NULL;
    assert_ok(sinew_local_pose_create(sinew_clip_rig(clip), NULL, &pose, &error));
    assert_ok(sinew_clip_sample(clip, time, pose, &error));
    return pose;
}

sinew_transform transform_at(const sinew_clip *clip, int node, double time) {
    sinew_local_pose *pose = sampled(clip, time);
    sinew_transform transform;
    assert_ok(sinew_local_pose_get(pose, node, 1, &transform, &error));
    sinew_local_pose_destroy(pose);
    return transform;
}

float value_at(const sinew_clip *clip, int value, double time) {
    sinew_local_pose *pose = sampled(clip, time);
    const float found = sinew_local_pose_values(pose)[value];
    sinew_local_pose_destroy(pose);
    return found;
}
