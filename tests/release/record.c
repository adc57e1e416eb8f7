/*
 * Wrote the files in 1.0/, linked with scenes.c against that release's libraries. NAME.snapshot is what it saved, and
 * NAME.frames the little-endian floats that it played after restoring that.
 */
#include "release/scenes.h"

#include "support/test.h"

#include <stdio.h>

static void store(const char *name, const char *ending, const void *bytes, size_t size) {
    char path[256];
    snprintf(path, sizeof path, "%s.%s", name, ending);
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

int main(void) {
    for (const scene *each = scenes; each < scenes + SCENE_COUNT; each++) {
        static unsigned char snapshot[1 << 16];
        static float frames[SCENE_FRAMES][SCENE_FLOATS];
        sinew_animator *animator = scene_open(each, SINEW_SIMD_SCALAR);
        each->play(animator);
        assert_ok(sinew_animator_save(animator, snapshot, sizeof snapshot, &error));
        assert_ok(sinew_animator_restore(animator, snapshot, sizeof snapshot, &error));
        scene_play_on(animator, frames);
        store(each->name, "snapshot", snapshot, sinew_animator_snapshot_size(animator));
        store(each->name, "frames", frames, sizeof frames);
        sinew_animator_destroy(animator);
    }
    return 0;
}
