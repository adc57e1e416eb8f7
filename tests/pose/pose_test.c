/* Every path's kernels against the definition of the pose, written out plainly in double precision. */
#include "support/random_character.h"
#include "support/test.h"

enum {
    LAYERS = 3
};

typedef struct value {
    double at[4];
} value;

static random_character character;

static double dot(value a, value b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

static value mix(value a, double x, value b, double y) {
    for (int k = 0; k < 4; k++)
        a.at[k] = a.at[k] * x + b.at[k] * y;
    return a;
}

static value unit(value q) {
    return mix(q, 1 / sqrt(dot(q, q)), q, 0);
}

static value slerp(value a, value b, double t) {
    const double angle = acos(fmin(fabs(dot(a, b)), 1));
    return angle < 1e-9
               ? a
               : mix(a, sin((1 - t) * angle) / sin(angle), b, copysign(1, dot(a, b)) * sin(t * angle) / sin(angle));
}

static value product(value p, value q) {
    const double *a = p.at;
    const double *b = q.at;
    return (value){
        {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
         a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]}};
}

static value inverse(value q) {
    return (value){{-q.at[0], -q.at[1], -q.at[2], q.at[3]}};
}

static value widen(const float *floats, int channel) {
    return (value){{floats[0], floats[1], floats[2], channel == SINEW_CHANNEL_ROTATION ? floats[3] : 0}};
}

static value key_part(const sinew_curve_desc *curve, int key, int part) {
    const int place = curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 * key + part : key;
    return widen(curve->values + place * (curve->channel == SINEW_CHANNEL_ROTATION ? 4 : 3), (int)curve->channel);
}

static value sample(const sinew_curve_desc *curve, double time) {
    int key = 0;
    while (key + 1 < curve->key_count && curve->times[key + 1] <= time)
        key++;
    const value from = key_part(curve, key, 1);
    if (key + 1 == curve->key_count || time < curve->times[0] || curve->interpolation == SINEW_INTERPOLATION_STEP)
        return from;
    const value to = key_part(curve, key + 1, 1);
    const double span = (double)curve->times[key + 1] - curve->times[key];
    const double t = (time - curve->times[key]) / span;
    const bool rotation = curve->channel == SINEW_CHANNEL_ROTATION;
    if (curve->interpolation == SINEW_INTERPOLATION_LINEAR)
        return rotation ? slerp(unit(from), unit(to), t) : mix(from, 1 - t, to, t);
    const value ends = mix(from, 2 * t * t * t - 3 * t * t + 1, to, 3 * t * t - 2 * t * t * t);
    const value cubic = mix(
        ends, 1,
        mix(key_part(curve, key, 2), t * t * t - 2 * t * t + t, key_part(curve, key + 1, 0), t * t * t - t * t), span);
    return rotation ? unit(cubic) : cubic;
}

/* Returns the cover. */
static double layer_value(const sinew_animator *animator, int layer, int node, int channel, value *mean) {
    sinew_playing playing[8];
    double cover = 0;
    *mean = (value){{0}};
    for (int i = 0, count = sinew_layer_playing_clips(animator, layer, playing, 8); i < count; i++) {
        for (int c = 0; c < character.curve_counts[playing[i].clip]; c++) {
            const sinew_curve_desc *curve = &character.curves[playing[i].clip][c].desc;
            if (curve->index != node || (int)curve->channel != channel)
                continue;
            const value own = sample(curve, playing[i].time);
            *mean =
                mix(*mean, 1, own,
                    channel == SINEW_CHANNEL_ROTATION && dot(*mean, own) < 0 ? -playing[i].weight : playing[i].weight);
            cover += playing[i].weight;
        }
    }
    if (cover > 0)
        *mean = channel == SINEW_CHANNEL_ROTATION ? unit(*mean) : mix(*mean, 1 / cover, *mean, 0);
    return cover;
}

/* `longer` has a bit for each layer whose rotations go the longer way round. */
static value stacked(const sinew_animator *animator, bool normalize, int node, int channel, value rest,
                     unsigned longer) {
    const bool rotation = channel == SINEW_CHANNEL_ROTATION;
    value below = rest;
    double total = 0;
    bool any = false;
    for (int layer = 0; layer < LAYERS; layer++) {
        value own;
        const double reach = layer_value(animator, layer, node, channel, &own) *
                             sinew_mask_node_weight(sinew_layer_mask(animator, layer), node);
        const double w = reach * sinew_layer_weight(animator, layer);
        const bool additive = sinew_layer_blend(animator, layer) == SINEW_BLEND_ADDITIVE;
        const double side = rotation ? copysign(1, dot(below, own)) * (longer >> layer & 1 ? -1 : 1) : 1;
        if (reach == 0)
            continue;
        if (normalize && (w > 0 || !any)) {
            total = additive ? total + w : w;
            below = total > 0 ? mix(below, 1 - w / total, own, side * w / total) : own;
        } else if (additive && !normalize) {
            below = rotation ? product(below, slerp((value){{0, 0, 0, 1}}, product(inverse(rest), own), w))
                             : mix(below, 1, mix(own, 1, rest, -1), w);
        } else if (!normalize) {
            below = mix(below, 1 - w, own, side * w);
            below = rotation ? unit(below) : below;
        }
        any = true;
    }
    return rotation ? unit(below) : below;
}

/* A fade from START keeps its way round while the layers below change. Which way that is, tests/behaviour checks. */
static value expected(const sinew_animator *animator, bool normalize, int node, int channel, value rest, value got) {
    unsigned fading_in = 0;
    for (int layer = 0; channel == SINEW_CHANNEL_ROTATION && !normalize && layer < LAYERS; layer++) {
        sinew_playing playing[8];
        double total = 0;
        for (int i = 0, count = sinew_layer_playing_clips(animator, layer, playing, 8); i < count; i++)
            total += playing[i].weight;
        fading_in |= (unsigned)(total < 1 - 1e-6) << layer;
    }
    value nearest = stacked(animator, normalize, node, channel, rest, 0);
    for (unsigned longer = fading_in; longer; longer = (longer - 1) & fading_in) {
        const value other = stacked(animator, normalize, node, channel, rest, longer);
        const value apart[] = {mix(got, 1, other, -copysign(1, dot(got, other))),
                               mix(got, 1, nearest, -copysign(1, dot(got, nearest)))};
        nearest = dot(apart[0], apart[0]) < dot(apart[1], apart[1]) ? other : nearest;
    }
    return nearest;
}

static void check_pose(sinew_animator *animator, bool normalize) {
    const sinew_pose *pose = sinew_animator_pose(animator);
    sinew_transform locals[MOST_NODES];
    value wanted[MOST_NODES][3];
    assert_ok(sinew_animator_local_pose(animator, locals, MOST_NODES, &error));
    for (int node = 0; node < character.node_count; node++) {
        const float *const got[] = {locals[node].translation, locals[node].rotation, locals[node].scale};
        const float *const rests[] = {character.rests[node].translation, character.rests[node].rotation,
                                      character.rests[node].scale};
        for (int channel = 0; channel < 3; channel++) {
            const value own = widen(got[channel], channel);
            const value want = wanted[node][channel] =
                expected(animator, normalize, node, channel, widen(rests[channel], channel), own);
            for (int k = 0; k < 4; k++)
                assert_near(own.at[k],
                            want.at[k] * (channel == SINEW_CHANNEL_ROTATION ? copysign(1, dot(own, want)) : 1), 1e-5);
        }
        /* The matrix must carry a point as the transforms do, one after another. */
        value point = {{0.3, -0.7, 0.5, 0}};
        for (int n = node; n >= 0; n = character.parents[n]) {
            for (int k = 0; k < 3; k++)
                point.at[k] *= wanted[n][2].at[k];
            point = mix(product(product(wanted[n][1], point), inverse(wanted[n][1])), 1, wanted[n][0], 1);
        }
        for (int k = 0; k < 3; k++) {
            const float *row = pose->matrices + 12 * node + 4 * k;
            assert_near(0.3 * row[0] - 0.7 * row[1] + 0.5 * row[2] + row[3], point.at[k], 5e-5);
        }
    }
    const value weights = stacked(animator, normalize, 0, SINEW_CHANNEL_WEIGHTS, (value){{0, 0.25, 0, 0}}, 0);
    for (int k = 0; k < TARGETS; k++)
        assert_near(sinew_pose_weights(pose, 0)[k], weights.at[k], 1e-5);
}

static sinew_animator *layered(dice *d, sinew_simd simd, bool normalize) {
    sinew_animator *animator = NULL;
    assert_int_equal(make_character(&character, d, false, NULL), SINEW_OK);
    assert_ok(sinew_animator_create(character.model,
                                    SINEW_WITH(sinew_animator_options, .simd = simd, .normalize_weights = normalize),
                                    &animator, &error));
    assert_ok(sinew_animator_add_layer(animator, "Middle", 1, NULL, SINEW_BLEND_OVERWRITE, NULL, &error));
    assert_ok(sinew_animator_add_layer(animator, "Top", 1, NULL, SINEW_BLEND_ADDITIVE, NULL, &error));
    sinew_model_release(character.model);
    return animator;
}

/* Clips stand at their offsets, so the signs that a fade keeps from its start are still the nearer ones. */
static void stir(sinew_animator *animator, dice *d) {
    const int layer = roll(d, LAYERS);
    const sinew_play_options options = {
        .size = sizeof options, .fade = roll(d, 2) * 0.7, .offset = roll_between(d, 0, 1)};
    sinew_mask *mask;
    assert_int_equal(make_mask(sinew_animator_pose(animator)->rig, d, &mask), SINEW_OK);
    assert_ok(sinew_layer_set_mask(animator, layer, roll(d, 2) ? mask : NULL, &error));
    assert_ok(sinew_layer_set_weight(animator, layer, (float)roll_between(d, -0.3, 1.8), &error));
    assert_ok(
        sinew_layer_set_blend(animator, layer, roll(d, 3) ? SINEW_BLEND_OVERWRITE : SINEW_BLEND_ADDITIVE, &error));
    assert_ok(sinew_layer_play_clip(animator, layer, roll(d, CLIPS), SINEW_PLAYBACK_LOOP_FORWARD, 0, &options, &error));
    assert_ok(sinew_animator_update(animator, roll_between(d, 0, 0.3), &error));
    sinew_mask_release(mask);
}

TEST(every_path_gives_the_defined_pose) {
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
        for (uint64_t seed = 1; sinew_simd_supported(simd) && seed <= 60; seed++) {
            dice d = {NULL, 0, seed};
            sinew_animator *animator = layered(&d, simd, seed % 4 == 0);
            for (int step = 0; step < 20; step++) {
                stir(animator, &d);
                check_pose(animator, seed % 4 == 0);
            }
            sinew_animator_destroy(animator);
        }
    }
}

TEST(a_detail_mask_computes_its_nodes_and_leaves_the_rest) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *full = layered(&d, SINEW_SIMD_BEST, false);
        sinew_animator *far = NULL;
        sinew_mask *mask = NULL;
        for (int step = 0; step < 6; step++)
            stir(full, &d);
        const int leaf = character.node_count - 1;
        float matrices[12 * MOST_NODES];
        assert_ok(sinew_mask_create(sinew_animator_pose(full)->rig, SINEW_WITH(sinew_mask_entry, .node = leaf), 1, NULL,
                                    &mask, &error));
        assert_ok(sinew_animator_clone(full, &far, &error));
        assert_ok(sinew_animator_set_output(far, matrices, MOST_NODES, &error));
        assert_ok(sinew_animator_set_detail(far, mask, seed % 2, &error));
        memset(matrices, 0, sizeof matrices);
        assert_ok(sinew_crowd_update((sinew_animator *[]){full, far}, 2, 0.1, NULL, &error));

        bool carried[MOST_NODES] = {0};
        for (int node = leaf; node >= 0; node = character.parents[node])
            carried[node] = true;
        for (int node = 0; node < character.node_count; node++) {
            const float *parent =
                character.parents[node] < 0 ? (const float[]){1, 0, 0, 0} : matrices + 12 * character.parents[node];
            const float *rest = character.rests[node].translation;
            const double rigid = parent[0] * rest[0] + parent[1] * rest[1] + parent[2] * rest[2] + parent[3];
            assert_near(matrices[12 * node + 3],
                        carried[node] ? sinew_animator_pose(full)->matrices[12 * node + 3]
                        : seed % 2    ? rigid
                                      : 0,
                        1e-5);
        }
        sinew_mask_release(mask);
        sinew_animator_destroy(full);
        sinew_animator_destroy(far);
    }
}

/* Binding reads the packed curves back, and packs them again in other lanes. */
TEST(a_clip_bound_to_another_rig_keeps_its_curves) {
    static random_character other;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *animator = layered(&d, SINEW_SIMD_BEST, false);
        do {
            sinew_model_release(other.model);
            assert_int_equal(make_character(&other, &d, false, NULL), SINEW_OK);
        } while (other.node_count > character.node_count);
        for (int clip = 0; clip < CLIPS; clip++) {
            assert_ok(sinew_animator_set_clip(animator, sinew_model_clip(other.model, clip), &error));
            character.curve_counts[clip] = other.curve_counts[clip];
            memcpy(character.curves[clip], other.curves[clip], sizeof other.curves[clip]);
        }
        for (int step = 0; step < 10; step++) {
            stir(animator, &d);
            check_pose(animator, false);
        }
        sinew_animator_destroy(animator);
    }
    sinew_model_release(other.model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_defined_pose),
        cmocka_unit_test(a_detail_mask_computes_its_nodes_and_leaves_the_rest),
        cmocka_unit_test(a_clip_bound_to_another_rig_keeps_its_curves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
