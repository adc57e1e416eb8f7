/* Reads a clip's curves, one for each channel or value, and notes which vary and which close. */
#include "motion/compress/compressor.h"

#include "base/rest.h"

void sn_source_sample(const sn_source *source, double time, sn_side side, float *value) {
    sn_curve_sample(&source->keys, time, side, value);
    if (source->channel == SN_ROTATION && sn_curve_is_cubic(&source->keys))
        sn_quat_store(value, sn_quat_normalize(sn_quat_load(value)));
}

sn_vec3 sn_source_point(const sn_source *source, int row) {
    const float *value = source->wanted + (size_t)row * (size_t)source->width;
    if (source->channel == SN_ROTATION)
        return sn_project(sn_quat_multiply(sn_quat_inverse(source->base), sn_quat_normalize(sn_quat_load(value))));
    return source->width == 1 ? (sn_vec3){value[0], 0, 0} : sn_vec3_load(value);
}

static bool varies(const sinew_curve_desc *keys, size_t width) {
    const size_t parts = sn_curve_is_cubic(keys) ? 3 : 1;
    const float *first = sn_curve_value(keys, 0);
    for (size_t i = 0; keys->key_count > 1 && i < keys->value_count; i++)
        if (keys->values[i] != (i / width % parts == parts / 2 ? first[i % width] : 0))
            return true;
    return false;
}

static double gap_between(const float *a, const float *b, int width) {
    const float sign = width == 4 && sn_quat_dot(sn_quat_load(a), sn_quat_load(b)) < 0 ? -1 : 1;
    double gap = 0;
    for (int k = 0; k < width; k++)
        gap = fmax(gap, fabs((double)a[k] - sign * b[k]));
    return gap;
}

/* A clip starts at 0, so that is where a loop closes and root motion sets out. */
static sinew_curve_desc from_zero(const sn_compressor *c, sinew_curve_desc curve) {
    if (sn_curve_segment(&curve, 0, SN_AFTER) > 0 || curve.times[0] < 0)
        sn_curve_cut(&curve, 0, fmaxf(curve.times[curve.key_count - 1], 0), c->arena);
    return curve;
}

static void add_source(sn_compressor *c, sinew_curve_desc keys, int channel, int index) {
    sn_source *source = &c->sources[c->source_count++];
    *source = (sn_source){.keys = from_zero(c, keys),
                          .channel = channel,
                          .index = index,
                          .width = sn_channel_width(channel),
                          .stream = -1};
    source->varies = varies(&source->keys, (size_t)source->width);
    float ends[2][4];
    sn_source_sample(source, -INFINITY, SN_AFTER, ends[0]);
    sn_source_sample(source, INFINITY, SN_AFTER, ends[1]);
    source->gap = gap_between(ends[0], ends[1], source->width);
    const sn_noise noise = {1e-6F, true};
    source->closed = channel == SN_VALUE ? sn_is_near(ends[0], ends[1], 1, 1, noise)
                                         : sn_key_is_near(ends[0], ends[1], channel == SN_ROTATION, noise);
    if (channel != SN_VALUE)
        c->by_channel[SN_CHANNELS * index + channel] = source;
}

static int first_value(const sinew_rig *rig, const sinew_curve_desc *curve) {
    const sinew_pose *rest = sinew_rig_rest_pose(rig);
    if (curve->channel == SINEW_CHANNEL_PROPERTY)
        return (int)(sinew_pose_property(rest, curve->index) - rest->values);
    return (int)(sinew_pose_weights(rest, curve->index) - rest->values) +
           (curve->channel == SINEW_CHANNEL_WEIGHT ? curve->target : 0);
}

static void add_values(sn_compressor *c, const sinew_curve_desc *curve) {
    const size_t width = sn_curve_width(curve);
    sinew_curve_desc single = *curve;
    single.value_count /= width;
    for (size_t k = 0; k < width; k++) {
        float *values = SN_TAKE(c->arena, float, single.value_count);
        if (!values)
            return;
        for (size_t i = 0; i < single.value_count; i++)
            values[i] = curve->values[i * width + k];
        single.values = values;
        add_source(c, single, SN_VALUE, first_value(c->rig, curve) + (int)k);
    }
}

bool sn_read_sources(sn_compressor *c, const sinew_curves *curves) {
    const sinew_clip_desc *clip = sinew_curves_desc(curves);
    size_t count = 0;
    for (int i = 0; i < clip->curve_count; i++)
        count += clip->curves[i].channel <= SINEW_CHANNEL_SCALE ? 1 : sn_curve_width(&clip->curves[i]);
    c->sources = SN_TAKE(c->arena, sn_source, count);
    c->by_channel = SN_TAKE(c->arena, sn_source *, SN_CHANNELS * sinew_rig_node_count(c->rig));
    if (c->arena->failed)
        return false;
    for (const sinew_curve_desc *curve = clip->curves; curve < clip->curves + clip->curve_count; curve++)
        if (curve->channel <= SINEW_CHANNEL_SCALE)
            add_source(c, *curve, (int)curve->channel, curve->index);
    for (const sinew_curve_desc *curve = clip->curves; curve < clip->curves + clip->curve_count; curve++)
        if (curve->channel > SINEW_CHANNEL_SCALE)
            add_values(c, curve);
    return !c->arena->failed;
}
