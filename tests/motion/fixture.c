#include "motion/fixture.h"

#include "base/compiler.h"

enum {
    MOST_KEYS = 8,
    MOST_CURVES = 3 * NODES + VALUES
};

static void random_floats(uint64_t *seed, float *floats, int count, double size) {
    for (int i = 0; i < count; i++)
        floats[i] = (float)random_between(seed, -size, size);
}

sinew_rig *make_rig(uint64_t *seed, const sinew_allocator *allocator) {
    static const char *const targets[] = {"blink", "smile", "frown"};
    sinew_transform rests[2] = {SINEW_TRANSFORM_IDENTITY, SINEW_TRANSFORM_IDENTITY};
    for (int i = 0; seed && i < 2; i++) {
        random_floats(seed, rests[i].translation, 3, 1);
        random_floats(seed, rests[i].rotation, 4, 1);
    }
    if (seed) {
        rests[0].scale[0] = rests[0].scale[1] = rests[0].scale[2] = (float)random_between(seed, 0.5, 2);
        rests[0].scale[0] *= random_below(seed, 3) ? 1.0F : -1.0F;
        rests[0].scale[2] *= random_below(seed, 4) ? 1.0F : 1.5F;
    }
    const size_t size = sizeof(sinew_node_desc);
    const sinew_node_desc nodes[NODES] = {
        [FACE] = {.size = size, .name = "Face", .parent = SPINE, .target_count = 3, .target_names = targets},
        [ARMATURE] = {.size = size, .name = "Armature", .parent = -1, .rest = &rests[0], .still = true},
        [ROOT] = {.size = size, .name = "Root", .parent = ARMATURE, .rest = &rests[1]},
        [SPINE] = {.size = size, .name = "Spine", .parent = ROOT},
        [PROP] = {.size = size, .name = "Prop", .parent = ARMATURE, .target_count = 2}};
    const sinew_property_desc properties[PROPERTIES] = {
        [GLOW] = {.size = sizeof *properties, .name = "glow", .width = 3, .on_node = true, .node = PROP},
        [HEAT] = {.size = sizeof *properties, .name = "heat", .width = 1}};
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = NODES, .properties = properties,
                                          .property_count = PROPERTIES,
                                          .allocator = allocator ? *allocator : (sinew_allocator){0}),
                               &rig, &error));
    return rig;
}

typedef struct clip_maker {
    const sinew_rig *rig;
    uint64_t *seed;
    unsigned features;
    sinew_curve_desc curves[MOST_CURVES];
    float times[MOST_CURVES][MOST_KEYS];
    float values[MOST_CURVES][MOST_KEYS * 12];
    int count;
} clip_maker;

/* Some curves share the first one's times, and some start before 0 or after it. */
static int random_times(clip_maker *m, float *times) {
    if (m->count && !random_below(m->seed, 2)) {
        memcpy(times, m->times[0], sizeof m->times[0]);
        return m->curves[0].key_count;
    }
    const int count = 1 + random_below(m->seed, MOST_KEYS);
    int frame = random_below(m->seed, 2) ? 0 : random_below(m->seed, 12) - 6;
    for (int key = 0; key < count; key++) {
        times[key] = (float)frame / FRAME_RATE;
        frame += m->features & WITH_JUMPS && !random_below(m->seed, 6) ? 0 : 2 + random_below(m->seed, 8);
    }
    return count;
}

/* A cubic stays away from zero, where its direction would hang on rounding. */
static void random_rotation(clip_maker *m, const sinew_curve_desc *curve, float *value) {
    const bool cubic = curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    if (m->features & WITH_WIDE_TURNS && !cubic)
        return;
    const float sign = cubic || random_below(m->seed, 2) ? 1 : -1;
    for (int k = 0; k < 4; k++)
        value[k] = sign * (sinew_rig_node(m->rig, curve->index)->rest->rotation[k] + 0.3F * value[k]);
}

static void maybe_add_curve(clip_maker *m, sinew_channel channel, int index, int target, int width) {
    if (!random_below(m->seed, 4))
        return;
    sinew_curve_desc *curve = &m->curves[m->count];
    *curve = (sinew_curve_desc){.size = sizeof *curve, .channel = channel, .index = index, .target = target};
    curve->interpolation = (sinew_interpolation)random_below(m->seed, 3);
    if (curve->interpolation == SINEW_INTERPOLATION_STEP && !(m->features & WITH_JUMPS))
        curve->interpolation = SINEW_INTERPOLATION_LINEAR;
    curve->key_count = random_times(m, m->times[m->count]);
    const int parts = curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
    float *values = m->values[m->count];
    random_floats(m->seed, values, curve->key_count * parts * width, 1);
    for (int key = 0; channel == SINEW_CHANNEL_ROTATION && key < curve->key_count; key++)
        random_rotation(m, curve, values + 4 * (key * parts + parts / 2));
    curve->times = m->times[m->count++];
    curve->values = values;
    curve->value_count = (size_t)curve->key_count * (size_t)(parts * width);
}

sinew_clip *random_clip(const sinew_rig *rig, uint64_t *seed, unsigned features) {
    clip_maker m = {.rig = rig, .features = features};
    m.seed = seed;
    for (int node = 0; node < NODES; node++) {
        for (int channel = 0; node != ARMATURE && channel < 3; channel++)
            maybe_add_curve(&m, (sinew_channel)channel, node, 0, channel == SINEW_CHANNEL_ROTATION ? 4 : 3);
        const int targets = sinew_rig_node(rig, node)->target_count;
        const bool together = targets && random_below(seed, 2);
        if (together)
            maybe_add_curve(&m, SINEW_CHANNEL_WEIGHTS, node, 0, targets);
        for (int target = 0; !together && target < targets; target++)
            maybe_add_curve(&m, SINEW_CHANNEL_WEIGHT, node, target, 1);
    }
    for (int i = 0; i < PROPERTIES; i++)
        maybe_add_curve(&m, SINEW_CHANNEL_PROPERTY, i, 0, sinew_rig_property(rig, i)->width);
    const sinew_event_desc events[] = {
        {.size = sizeof *events, .name = "start"},
        {.size = sizeof *events, .name = "left", .time = 0.25, .number = 2, .string = "mud", .json = "{\"a\":1}"},
        {.size = sizeof *events, .name = "end", .time = 100}};
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig,
                                SINEW_WITH(sinew_clip_desc, .name = "Random", .alias = "file", .curves = m.curves,
                                           .curve_count = m.count, .events = events, .event_count = SN_COUNT_OF(events),
                                           .duration = random_between(seed, 0.5, 1.7)),
                                &clip, &error));
    return clip;
}

sinew_clip *clip_of(const sinew_rig *rig, const sinew_curve_desc *curves, int count) {
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(
        rig, SINEW_WITH(sinew_clip_desc, .name = "Clip", .curves = curves, .curve_count = count), &clip, &error));
    return clip;
}

sinew_animator *animator_of(const sinew_clip *clip, sinew_playback playback, unsigned parts) {
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = sinew_clip_rig(clip), .clips = &clip, .clip_count = 1), &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    sinew_model_release(model);
    if (parts)
        assert_ok(sinew_animator_set_root_motion(animator, "Root", parts, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, 0, playback, 1, NULL, &error));
    return animator;
}

local_pose pose_without_root(const sinew_clip *clip, double time, unsigned parts) {
    sinew_animator *animator = animator_of(clip, SINEW_PLAYBACK_NONE, parts);
    local_pose pose;
    assert_ok(sinew_layer_set_cursor(animator, 0, time > 0 ? time / sinew_clip_duration(clip) : 0, &error));
    assert_ok(sinew_animator_update(animator, 0, &error));
    assert_ok(sinew_animator_local_pose(animator, pose.nodes, NODES, &error));
    memcpy(pose.values, sinew_animator_pose(animator)->values, sizeof pose.values);
    sinew_animator_destroy(animator);
    return pose;
}

local_pose pose_at(const sinew_clip *clip, double time) {
    return pose_without_root(clip, time, 0);
}

static double distance(const float *a, const float *b, double sign, int count) {
    double most = 0;
    for (int i = 0; i < count; i++) {
        assert_true(isfinite(a[i]) && isfinite(b[i]));
        most = fmax(most, fabs(a[i] - sign * b[i]));
    }
    return most;
}

double pose_distance(local_pose a, local_pose b) {
    double most = distance(a.values, b.values, 1, VALUES);
    for (int node = 0; node < NODES; node++) {
        const sinew_transform *x = &a.nodes[node];
        const sinew_transform *y = &b.nodes[node];
        most = fmax(most, fmax(distance(x->translation, y->translation, 1, 3), distance(x->scale, y->scale, 1, 3)));
        most = fmax(most, fmin(distance(x->rotation, y->rotation, 1, 4), distance(x->rotation, y->rotation, -1, 4)));
    }
    return most;
}

void assert_only_curve(const sinew_clip *clip, sinew_curve_desc expected) {
    sinew_curves *curves = NULL;
    assert_ok(sinew_curves_read(clip, &curves, &error));
    assert_int_equal(sinew_curves_count(curves), 1);
    const sinew_curve_desc *curve = sinew_curves_get(curves, 0);
    assert_int_equal(curve->index, expected.index);
    assert_int_equal(curve->channel, expected.channel);
    assert_int_equal(curve->interpolation, expected.interpolation);
    assert_int_equal(curve->key_count, expected.key_count);
    assert_int_equal(curve->value_count, expected.value_count);
    assert_near(distance(curve->times, expected.times, 1, curve->key_count), 0, 1e-6);
    assert_near(distance(curve->values, expected.values, 1, (int)curve->value_count), 0, 1e-6);
    sinew_curves_destroy(curves);
}

void assert_event(const sinew_clip *clip, int event, const char *name, double time) {
    assert_true(event < sinew_clip_event_count(clip));
    assert_string_equal(sinew_clip_event(clip, event)->name, name);
    assert_near(sinew_clip_event(clip, event)->time, time, 1e-6);
}
