/* How much stack the calls of a frame take, measured on a painted fiber. */
#include "support/random_character.h"
#include "support/test.h"

#include <sinew/compress.h>

#include <ucontext.h>

enum {
    FIBER = 64 * 1024,
    PROMISED = 44 * 1024, /* in docs/c.md */
    PAINT = 0xa5
};

static random_character character;
static sinew_animator *animator;
static sinew_local_pose *pose;
static dice d;

static void play(void) {
    static unsigned char snapshot[1 << 17];
    for (int call = 0; call < 300; call++) {
        random_call(animator, &d, false, false);
        sinew_crowd_advance(&animator, 1, roll(&d, 4) ? 0.1 : 20, NULL, NULL);
    }
    sinew_crowd_update(&animator, 1, 0.1, NULL, NULL);
    sinew_animator_save(animator, snapshot, sizeof snapshot, NULL);
    sinew_animator_restore(animator, snapshot, sizeof snapshot, NULL);
    sinew_clip_sample(sinew_animator_clip(animator, 0), 0.3, pose, NULL);
    sinew_local_pose_blend(pose, pose, 0.5F, NULL, SINEW_BLEND_MODEL_SPACE, NULL);
    sinew_local_pose_to_model(pose);
}

static size_t stack_used(void) {
    /* With as much again below it, so that an overflow is measured and not suffered. */
    static _Alignas(64) unsigned char stack[2 * FIBER];
    ucontext_t host;
    ucontext_t fiber;
    memset(stack, PAINT, sizeof stack);
    assert_int_equal(getcontext(&fiber), 0);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &host;
    makecontext(&fiber, play, 0);
    assert_int_equal(swapcontext(&host, &fiber), 0);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    return sizeof stack - untouched;
}

/* Returns how many did not stay as floats. */
static int compress_clips(void) {
    int count = 0;
    for (int i = 0; i < CLIPS; i++) {
        sinew_clip *small = NULL;
        assert_ok(sinew_clip_compress(sinew_model_clip(character.model, i),
                                      SINEW_WITH(sinew_compress_options, .error = 0.01, .value_error = 0.01), &small,
                                      NULL, &error));
        count += sinew_clip_compressed_curves(small, NULL) != NULL;
        assert_ok(sinew_animator_set_clip(animator, small, &error));
        sinew_clip_release(small);
    }
    return count;
}

TEST(a_frame_leaves_the_host_room_on_a_small_fiber) {
    size_t most = 0;
    int compressed = 0;
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
        for (uint64_t seed = 1; sinew_simd_supported(simd) && seed <= 16; seed++) {
            d = (dice){NULL, 0, seed};
            sinew_graph *graph = NULL;
            assert_int_equal(make_character(&character, &d, false, NULL), SINEW_OK);
            assert_int_equal(make_graph(&d, character.node_count,
                                        GRAPH_CONDITIONS | GRAPH_EXTRAS | (seed % 2 ? GRAPH_GAME : 0), NULL, &graph),
                             SINEW_OK);
            assert_ok(sinew_animator_create(
                character.model, SINEW_WITH(sinew_animator_options, .graph = graph, .inertial = true, .simd = simd),
                &animator, &error));
            if (seed > 8)
                compressed += compress_clips();
            assert_ok(sinew_layer_assign_pose(animator, 0, "given", &error));
            assert_ok(sinew_local_pose_create(sinew_model_rig(character.model),
                                              SINEW_WITH(sinew_local_pose_options, .simd = simd), &pose, &error));
            const size_t used = stack_used();
            most = used > most ? used : most;
            sinew_local_pose_destroy(pose);
            sinew_animator_destroy(animator);
            sinew_graph_release(graph);
            sinew_model_release(character.model);
        }
    }
    print_message("%zu bytes\n", most);
    assert_true(compressed > 0);
    assert_in_range(most, 1024, PROMISED);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_frame_leaves_the_host_room_on_a_small_fiber)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
