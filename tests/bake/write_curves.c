/* Curves that glTF cannot hold as they are play the same once written: seeded ones, with jumps and early keys. */
#include "bake/round_trip.h"

#include <sinew/sinew.h>

enum {
    TARGETS = 4,
    CURVES = 3 + TARGETS + 2,
    MOST_KEYS = 6,
    GLOW = 0, /* the properties */
    SHOWN = 1
};

typedef struct curves {
    sinew_curve_desc descs[CURVES];
    float times[CURVES][MOST_KEYS];
    float values[CURVES][3 * 4 * MOST_KEYS];
    int count;
} curves;

static void add_curve(curves *all, uint64_t *seed, sinew_channel channel, int index, int target, int width) {
    float *times = all->times[all->count], *values = all->values[all->count];
    const sinew_interpolation interpolation = (sinew_interpolation)random_below(seed, 3);
    const bool cubic = interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE, rotation = channel == SINEW_CHANNEL_ROTATION;
    const int keys = 1 + random_below(seed, MOST_KEYS), rows = keys * (cubic ? 3 : 1);
    /* A cubic rotation is not of unit length between its keys, as a first key made there would have to be. */
    times[0] = (float)random_between(seed, cubic && rotation ? 0 : -0.4, 0.3);
    for (int i = 1; i < keys; i++)
        times[i] = times[i - 1] + (random_below(seed, 4) ? (float)random_between(seed, 0.05, 0.5) : 0);
    for (float *row = values; row < values + rows * width; row += width) {
        double squares = 0;
        for (int c = 0; c < width; c++) {
            row[c] = (float)random_between(seed, c == 3 ? 1 : -0.2, 1.2);
            squares += (double)row[c] * row[c];
        }
        for (int c = 0; rotation && c < width; c++)
            row[c] /= (float)sqrt(squares);
    }
    all->descs[all->count++] =
        (sinew_curve_desc){sizeof(sinew_curve_desc), channel, NULL, index, target, interpolation, keys, times, values,
                           (size_t)(rows * width)};
}

static sinew_model *random_model(uint64_t *seed) {
    const sinew_node_desc node = {sizeof node, .parent = -1, .target_count = TARGETS,
                                  .target_weights = (const float[]){0.1F, 0.2F, 0.3F, 0.4F}};
    const sinew_property_desc properties[] = {{sizeof *properties, "glow", .width = 2},
                                              {sizeof *properties, "shown", .width = 1}};
    sinew_rig *rig;
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = &node, .node_count = 1, .properties = properties, .property_count = 2),
        &rig, &error));
    curves all = {0};
    for (int channel = 0; channel < 3; channel++)
        add_curve(&all, seed, (sinew_channel)channel, 0, 0, channel == SINEW_CHANNEL_ROTATION ? 4 : 3);
    for (int target = 0; target < TARGETS; target++)
        if (random_below(seed, 3))
            add_curve(&all, seed, SINEW_CHANNEL_WEIGHT, 0, target, 1);
    add_curve(&all, seed, SINEW_CHANNEL_PROPERTY, GLOW, 0, 2);
    add_curve(&all, seed, SINEW_CHANNEL_PROPERTY, SHOWN, 0, 1);
    sinew_clip *clip;
    assert_ok(sinew_clip_create(rig,
                                SINEW_WITH(sinew_clip_desc, .name = "Random", .curves = all.descs,
                                           .curve_count = all.count, .duration = random_between(seed, 0.1, 3)),
                                &clip, &error));
    sinew_model *model;
    assert_ok(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .clips = (const sinew_clip *[]){clip},
                                            .clip_count = 1, .visibilities = &(sinew_visibility){0, SHOWN},
                                            .visibility_count = 1),
                                 &model, &error));
    sinew_clip_release(clip);
    sinew_rig_release(rig);
    return model;
}

static sinew_animator *start_playing(const sinew_model *model) {
    sinew_animator *animator;
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_ONCE_FORWARD, 1, NULL, &error));
    return animator;
}

static void assert_same_pose(const sinew_pose *got, const sinew_pose *want) {
    for (int i = 0; i < 12; i++)
        assert_near(got->matrices[i], want->matrices[i], 1e-4);
    for (int i = 0; i < TARGETS; i++)
        assert_near(got->values[i], want->values[i], 1e-4);
    const float *glow = sinew_pose_property(got, sinew_rig_find_property(got->rig, "glow", NULL));
    assert_non_null(glow);
    for (int i = 0; i < 2; i++)
        assert_near(glow[i], sinew_pose_property(want, GLOW)[i], 1e-4);
    /* Only whether it is shown is written. */
    assert_near(*sinew_pose_property(got, 0), *sinew_pose_property(want, SHOWN) >= 0.5F, 0);
}

TEST(random_curves_play_the_same) {
    for (uint64_t trial = 0, seed = 1; trial < 300; trial++) {
        sinew_model *model = random_model(&seed), *loaded = round_trip(model, NULL);
        assert_near(sinew_clip_duration(sinew_model_clip(loaded, 0)), sinew_clip_duration(sinew_model_clip(model, 0)),
                    1e-6);
        sinew_animator *want = start_playing(model), *got = start_playing(loaded);
        for (int frame = 0; frame < 80; frame++) {
            assert_ok(sinew_animator_update(want, frame ? 0.041 : 0, &error));
            assert_ok(sinew_animator_update(got, frame ? 0.041 : 0, &error));
            assert_same_pose(sinew_animator_pose(got), sinew_animator_pose(want));
        }
        sinew_animator_destroy(want);
        sinew_animator_destroy(got);
        sinew_model_release(model);
        sinew_model_release(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_curves_play_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
