/* Snapshots with changed bytes. Most get a fresh checksum, so that they reach the checks behind it. */
#include "base/names.h"
#include "messages.h"
#include "support/random_character.h"

#include <string.h>

enum {
    CHECKSUM_AT = 16,
    HEADER_BYTES = 24,
    CHARACTERS = 16
};

static const sinew_animator *prototype(int index) {
    static random_character character;
    static sinew_animator *animators[CHARACTERS];
    if (!animators[index]) {
        dice d = {NULL, 0, 1 + (uint64_t)index};
        sinew_graph *graph;
        REQUIRE(make_character(&character, &d, false, NULL) == SINEW_OK);
        REQUIRE(make_graph(&d, 3, GRAPH_CONDITIONS | GRAPH_EXTRAS | GRAPH_GAME, NULL, &graph) == SINEW_OK);
        REQUIRE(sinew_animator_create(character.model, SINEW_WITH(sinew_animator_options, .graph = graph),
                                      &animators[index], &error) == SINEW_OK);
        for (int i = 0; i < 60; i++)
            random_call(animators[index], &d, false, false);
        sinew_graph_release(graph);
        sinew_model_release(character.model);
    }
    return animators[index];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static unsigned char good[1 << 16];
    dice d = {data, size, 0};
    sinew_animator *animator;
    REQUIRE(sinew_animator_clone(prototype(roll(&d, CHARACTERS)), &animator, &error) == SINEW_OK);
    REQUIRE(sinew_animator_save(animator, good, sizeof good, &error) == SINEW_OK);
    const size_t whole = sinew_animator_snapshot_size(animator);
    const size_t kept = roll(&d, 16) ? whole : whole * (size_t)roll(&d, 256) / 256;
    unsigned char *changed = malloc(kept + !kept);
    REQUIRE(changed);
    memcpy(changed, good, kept);
    for (int edits = roll(&d, 24); kept && edits > 0; edits--) {
        const size_t page = (size_t)roll(&d, 256);
        const size_t place = (page < 192 ? page % 8 : page - 192) * 256 + (size_t)roll(&d, 256);
        changed[place % kept] = (unsigned char)roll(&d, 256);
    }
    if (kept == whole && roll(&d, 16)) {
        const uint64_t checksum = sn_hash(0, changed + HEADER_BYTES, whole - HEADER_BYTES);
        memcpy(changed + CHECKSUM_AT, &checksum, sizeof checksum);
    }

    if (sinew_animator_restore(animator, changed, kept, &error) == SINEW_OK) {
        /* A forged offset may be huge, so the results need only be safe to read. */
        for (int calls = 0; calls < 3 || (d.left && calls < 40); calls++) {
            REQUIRE(sinew_animator_update(animator, roll_between(&d, 0.01, 1), &error) == SINEW_OK);
            results_sound(animator);
            random_call(animator, &d, false, true);
        }
    } else {
        static unsigned char after[sizeof good];
        REQUIRE(sinew_animator_save(animator, after, sizeof after, &error) == SINEW_OK &&
                memcmp(good, after, whole) == 0);
    }
    free(changed);
    sinew_animator_destroy(animator);
    return 0;
}
