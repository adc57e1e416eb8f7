/* Random sequences of API calls, good and bad, on a random character. */
#include "messages.h"
#include "support/random_character.h"
#include "support/random_face.h"
#include "support/random_feet.h"
#include "support/random_springs.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static random_character character;
    static unsigned char before[1 << 17];
    static unsigned char after[sizeof before];
    dice d = {data, size, 0};
    /* Most bytes go to the calls. The character comes from a seed, or now and then from the bytes too. */
    dice seeded = {NULL, 0, 1 + (uint64_t)roll(&d, 256)};
    REQUIRE(make_character(&character, roll(&d, 8) ? &seeded : &d, false, NULL) == SINEW_OK);
    sinew_graph *graph;
    REQUIRE(make_graph(roll(&d, 2) ? &seeded : &d, 3, (unsigned)roll(&d, 8), NULL, &graph) == SINEW_OK);
    sinew_animator_options options = {.size = sizeof options, .graph = graph, .simd = (sinew_simd)roll(&d, 4)};
    options.simd = sinew_simd_supported(options.simd) ? options.simd : SINEW_SIMD_BEST;
    options.normalize_weights = !roll(&d, 4);
    options.inertial = roll(&d, 2);
    sinew_animator *animator;
    REQUIRE(sinew_animator_create(character.model, &options, &animator, &error) == SINEW_OK);
    sinew_graph_release(graph);
    sinew_model_release(character.model);

    for (int calls = 0; d.left && calls < 200; calls++) {
        const size_t bytes = sinew_animator_snapshot_size(animator);
        REQUIRE(sinew_animator_save(animator, before, sizeof before, &error) == SINEW_OK);
        const sinew_status status = roll(&d, 8)    ? random_call(animator, &d, true, true)
                                    : !roll(&d, 3) ? random_feet_call(animator, &d)
                                    : roll(&d, 2)  ? random_springs_call(animator, &d)
                                                   : random_face_call(animator, &d);
        REQUIRE(results_sound(animator));
        REQUIRE(sinew_animator_save(animator, after, sizeof after, &error) == SINEW_OK);
        REQUIRE(status == SINEW_OK || memcmp(before, after, bytes) == 0);
        /* Whatever state calls can reach, a snapshot can hold. */
        if (!roll(&d, 4))
            REQUIRE(sinew_animator_restore(animator, after, sizeof after, &error) == SINEW_OK);
    }
    sinew_animator_destroy(animator);
    return 0;
}
