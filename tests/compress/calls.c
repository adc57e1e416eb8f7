/* The call itself: its options, threads, progress and failures, and blocks that come from elsewhere. */
#include "compress/fixture.h"

#include <sinew/root_motion.h>

#include <float.h>

static const recipe everything = {
    7, OWN_TIMES | REPEATS | GROWING, .nodes = 6, .keys = 6, .targets = 2, .properties = 1};

static void assert_same_bytes(const sinew_clip *a, const sinew_clip *b) {
    size_t sizes[2];
    const void *first = sinew_clip_compressed_curves(a, &sizes[0]);
    const void *second = sinew_clip_compressed_curves(b, &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_true(!memcmp(first, second, sizes[0]));
}

static void run_backwards(void *user, int count, void (*task)(void *context, int index), void *context) {
    ++*(int *)user;
    while (count--)
        task(context, count);
}

TEST(the_bytes_are_the_same_each_time_and_on_any_threads) {
    sinew_pool *pool = NULL;
    assert_ok(sinew_pool_create(3, NULL, &pool, &error));
    int runs = 0;
    const sinew_parallel *const ways[] = {NULL, sinew_pool_parallel(pool), &(sinew_parallel){run_backwards, &runs}};
    for (unsigned traits = 0; traits < 2; traits++) {
        sinew_clip *clip = make_clip(
            RECIPE(.keys = traits ? 100 : 2500, .nodes = 6, .traits = traits * (MIXED | GROWING), .targets = 2));
        sinew_compress_report reports[2] = {{.size = sizeof *reports}, {.size = sizeof *reports}};
        sinew_clip *first = compressed(clip, NULL, &reports[0]);
        for (int i = 0; i < 3; i++) {
            sinew_clip *again = compressed(clip, OPTIONS(.parallel = ways[i]), &reports[1]);
            assert_same_bytes(first, again);
            assert_true(reports[0].error == reports[1].error && reports[0].time == reports[1].time);
            sinew_clip_release(again);
        }
        sinew_clip_release(first);
        sinew_clip_release(clip);
    }
    assert_true(runs > 0);
    sinew_pool_destroy(pool);
}

typedef struct heard {
    double last, widest_gap;
} heard;

static void hear(void *user, double done) {
    heard *h = user;
    assert_true(done >= h->last && done <= 1);
    *h = (heard){done, fmax(h->widest_gap, done - h->last)};
}

TEST(progress_rises_to_one) {
    for (int keys = 1; keys <= 20000; keys += 19999) {
        heard h = {0, 0};
        sinew_clip *clip = make_clip(RECIPE(.keys = keys, .nodes = 1));
        sinew_clip_release(compressed(clip, OPTIONS(.progress = hear, .user = &h), NULL));
        assert_true(h.last == 1 && (keys == 1 || h.widest_gap < 0.25));
        sinew_clip_release(clip);
    }
}

/* Returns whether it was compressed. */
static bool keeps_its_bound_somehow(sinew_clip *clip, const sinew_compress_options *options) {
    sinew_compress_report report = {.size = sizeof report};
    sinew_clip *result = NULL;
    const sinew_compress_options own = in_layout(options);
    assert_ok(sinew_clip_compress(clip, &own, &result, &report, &error));
    const bool changed = result != clip;
    if (changed) {
        const sinew_compress_report found = measure(clip, result, options, SINEW_SIMD_BEST);
        assert_near(found.error, 0, options->error > 0 ? options->error : 1e-4);
        assert_near(found.value_error, 0, options->value_error > 0 ? options->value_error : 1e-3);
    } else {
        assert_true(!report.bytes && report.error == 0 && report.node == -1 && report.value == -1);
    }
    sinew_clip_release(result);
    sinew_clip_release(clip);
    return changed;
}

TEST(a_model_too_large_for_its_bound_stays_as_floats) {
    for (int power = 0; power < 24; power++) {
        const bool changed = keeps_its_bound_somehow(
            make_clip(RECIPE(.seed = (uint64_t)power, .bone = pow(1.4, power), .traits = power % 2 ? CHAIN : 0)),
            OPTIONS(.error = 1e-4));
        assert_true(power < 3 ? changed : power < 21 || !changed);
    }
}

TEST(a_few_cubic_keys_stay_as_floats) {
    const float times[] = {0, 1};
    const float values[] = {0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 9, 0, 1, 0, 0, 0, 0, 0};
    const sinew_curve_desc curve = {
        .interpolation = SINEW_INTERPOLATION_CUBIC_SPLINE, .key_count = 2, .times = times, .values = values};
    assert_false(keeps_its_bound_somehow(with_curve(make_clip(RECIPE(.keys = 1)), curve), OPTIONS(.error = 1e-4)));
}

TEST(huge_and_tiny_options_keep_the_bound) {
    static const double sizes[] = {DBL_TRUE_MIN, 1e-300, 1e-40, 1e-12, 1e-6, 10, 1e12, 1e40, DBL_MAX};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        keeps_its_bound_somehow(make_clip(&everything), OPTIONS(.error = sizes[i]));
        keeps_its_bound_somehow(make_clip(&everything), OPTIONS(.shell = sizes[i]));
        keeps_its_bound_somehow(make_clip(&everything), OPTIONS(.value_error = sizes[i]));
    }
}

TEST(huge_and_tiny_keys_and_times_keep_the_bound) {
    static const float sizes[] = {1e-30F, 1e-10F, 30, 3000, 1e6F, 1e8F};
    static const sinew_channel channels[] = {SINEW_CHANNEL_TRANSLATION, SINEW_CHANNEL_SCALE, SINEW_CHANNEL_WEIGHTS};
    for (size_t i = 0; i < 6 * (sizeof sizes / sizeof *sizes); i++) {
        const float size = sizes[i / 6];
        const float span = i % 2 ? size : 1;
        const float high = i % 2 ? 1 : size;
        const float times[] = {0, span, 2 * span, 4 * span};
        const float values[] = {0, high, -high, high, high, high, high / 3, 0, high, high, high / 7, 0};
        const sinew_curve_desc curve = {
            .channel = channels[i / 2 % 3], .index = 2, .key_count = 4, .times = times, .values = values};

        keeps_its_bound_somehow(with_curve(make_clip(RECIPE(.nodes = 3, .keys = 4, .targets = 3)), curve),
                                OPTIONS(.error = 1e-4));
    }
}

TEST(bad_arguments_are_named) {
    sinew_clip *clip = make_clip(RECIPE(.nodes = 2));
    sinew_clip *result = NULL;
#define REFUSED(status, words, ...) \
    assert_fails(sinew_clip_compress(clip, OPTIONS(__VA_ARGS__), &result, NULL, &error), status, words)
    REFUSED(SINEW_ERROR_ARGUMENT, "error", .error = -1);
    REFUSED(SINEW_ERROR_ARGUMENT, "shell", .shell = NAN);
    REFUSED(SINEW_ERROR_ARGUMENT, "value_error", .value_error = INFINITY);
    REFUSED(SINEW_ERROR_ARGUMENT, "node 1", .shells = (const float[]){0, -1});
    REFUSED(SINEW_ERROR_ARGUMENT, "run", .parallel = &(sinew_parallel){0});
    REFUSED(SINEW_ERROR_ARGUMENT, "not both", .smallest = true, .quickest = true);
    REFUSED(SINEW_ERROR_NOT_FOUND, "hips", .root_node = "hips");
    assert_fails(sinew_clip_compress(NULL, NULL, &result, NULL, &error), SINEW_ERROR_ARGUMENT, "clip");
    assert_fails(sinew_clip_compress(clip, NULL, &result, &(sinew_compress_report){0}, &error), SINEW_ERROR_ARGUMENT,
                 "size");
    assert_null(result);
    sinew_clip_release(clip);
}

static sinew_status use_memory(const sinew_clip *clip, sinew_clip **made) {
    sinew_curves *curves = NULL;
    sinew_status status = sinew_clip_compress(clip, NULL, &made[0], NULL, NULL);
    status = status ? status : sinew_clip_root_motion(made[0], 0, SINEW_ROOT_YAW, 0, NULL, NULL, NULL, NULL);
    status = status ? status : sinew_clip_bind(made[0], sinew_clip_rig(clip), NULL, &made[1], NULL);
    status = status ? status : sinew_curves_read(made[0], &curves, NULL);
    sinew_curves_destroy(curves);
    return status;
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    for (int i = 0; i < 3; i++) {
        counted_memory memory = {0};
        const sinew_allocator allocator = counted_allocator(&memory);
        recipe r = i ? (recipe){.traits = MIXED, .nodes = 3, .keys = 6, .start = -0.05, .targets = 3} : everything;
        r = i == 2 ? (recipe){.nodes = 6, .keys = 12, .speed = 0.2} : r; /* which is tried in both layouts */
        r.allocator = &allocator;
        sinew_clip *clip = make_clip(&r);
        const size_t blocks = memory.live_blocks;
        for (sinew_status status = SINEW_ERROR_MEMORY; status != SINEW_OK;) {
            sinew_clip *made[2] = {NULL, NULL};
            memory.fail_at = memory.fail_at + 1;
            memory.requests = 0;
            status = use_memory(clip, made);
            assert_int_equal(status, memory.requests >= memory.fail_at ? SINEW_ERROR_MEMORY : SINEW_OK);
            sinew_clip_release(made[1]);
            sinew_clip_release(made[0]);
            assert_int_equal(memory.live_blocks, blocks);
        }
        sinew_clip_release(clip);
    }
}

static void assert_finite(const float *values, int count) {
    for (int i = 0; i < count; i++)
        assert_true(isfinite(values[i]));
}

static void read_every_way(const sinew_clip *clip, sinew_simd simd) {
    const sinew_rig *rig = sinew_clip_rig(clip);
    sinew_local_pose *pose = NULL;
    assert_ok(sinew_local_pose_create(rig, SINEW_WITH(sinew_local_pose_options, .simd = simd), &pose, &error));
    for (int i = 0; i <= 12; i++) {
        const double time = sinew_clip_duration(clip) * i / 12;
        const int node = i % sinew_rig_node_count(rig);
        sinew_transform local;
        sinew_velocity velocity;
        assert_ok(sinew_clip_sample(clip, time, pose, &error));
        assert_ok(sinew_local_pose_get(pose, node, 1, &local, &error));
        assert_finite(local.translation, 3);
        assert_finite(local.rotation, 4);
        assert_finite(local.scale, 3);
        assert_finite(sinew_local_pose_values(pose), sinew_rig_value_count(rig));
        assert_ok(sinew_clip_velocity(clip, node, time, &velocity, &error));
        assert_ok(sinew_clip_root_motion(clip, 0, SINEW_ROOT_X | SINEW_ROOT_YAW, time, &local, NULL, NULL, &error));
    }
    sinew_local_pose_destroy(pose);
    sinew_curves *curves = NULL;
    assert_ok(sinew_curves_read(clip, &curves, &error));
    sinew_curves_destroy(curves);
}

/* Returns whether the bytes were accepted. They are copied first, so that a sanitizer sees a read past their end. */
static bool play_if_accepted(const sinew_clip *clip, const uint8_t *bytes, size_t size, uint64_t *seed) {
    uint8_t *own = memcpy(malloc(size + !size), bytes, size);
    sinew_clip *opened = NULL;
    sinew_error refusal;
    const sinew_status status = sinew_clip_with_compressed_curves(clip, own, size, &opened, &refusal);
    free(own);
    const sinew_simd simd = (sinew_simd)random_below(seed, 8);
    if (status == SINEW_OK)
        read_every_way(opened, sinew_simd_supported(simd) ? simd : SINEW_SIMD_BEST);
    else
        assert_true(status == SINEW_ERROR_DATA && strstr(refusal.message, "damaged"));
    sinew_clip_release(opened);
    return status == SINEW_OK;
}

static int damage_rounds = 2000;

TEST(a_damaged_block_is_refused_or_plays_safely) {
    uint64_t seed = 1;
    for (int i = 0; i < 3; i++) {
        sinew_clip *clip =
            i == 2 ? make_tumble(SINEW_INTERPOLATION_LINEAR, 1)
                   : make_clip(i ? RECIPE(.nodes = 3, .traits = STEPS | UNEVEN, .targets = 1) : &everything);
        sinew_clip *small = compressed(clip, OPTIONS(.error = 0.003, .value_error = 0.02), NULL);
        size_t size;
        const uint8_t *block = sinew_clip_compressed_curves(small, &size);
        uint8_t *bytes = memcpy(malloc(size), block, size);
        assert_true(play_if_accepted(clip, block, size, &seed));
        for (uint32_t cut = 0; cut < size; cut++) {
            assert_false(play_if_accepted(clip, block, cut, &seed));
            memcpy(bytes, &cut, sizeof cut); /* the block's own size */
            play_if_accepted(clip, bytes, cut, &seed);
        }
        int accepted = 0;
        for (int round = 0; round < damage_rounds; round++) {
            memcpy(bytes, block, size);
            for (int changes = 1 + random_below(&seed, 3); changes--;) {
                uint8_t *byte = bytes + random_below(&seed, (int)size);
                const int values[] = {0, 255, 127, *byte ^ 1 << random_below(&seed, 8), random_below(&seed, 256)};
                *byte = (uint8_t)values[random_below(&seed, 5)];
            }
            accepted += play_if_accepted(clip, bytes, size, &seed);
        }
        assert_in_range(accepted, 1, damage_rounds - 1);
        free(bytes);
        sinew_clip_release(small);
        sinew_clip_release(clip);
    }
}

/* An argument asks for more rounds of damage. */
int main(int count, char **arguments) {
    if (count == 2)
        damage_rounds = (int)strtol(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_the_same_each_time_and_on_any_threads),
        cmocka_unit_test(progress_rises_to_one),
        cmocka_unit_test(a_model_too_large_for_its_bound_stays_as_floats),
        cmocka_unit_test(a_few_cubic_keys_stay_as_floats),
        cmocka_unit_test(huge_and_tiny_options_keep_the_bound),
        cmocka_unit_test(huge_and_tiny_keys_and_times_keep_the_bound),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(a_damaged_block_is_refused_or_plays_safely),
    };
    return RUN_IN_BOTH_LAYOUTS(tests);
}
