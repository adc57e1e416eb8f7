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

/*
 * That release's root motion in a blend depended on the step. What it tends to as the steps shrink is the right value,
 * and takes the place of the frames' own.
 */
static void refine_root_motion(sinew_animator *animator, float frames[SCENE_FRAMES][SCENE_FLOATS]) {
    const int steps = 5000;
    for (int frame = 1; frame < SCENE_FRAMES; frame++) {
        double sum[4] = {0, 0, 0, 0};
        for (int step = 0; step < steps; step++) {
            float move[3];
            float yaw;
            assert_ok(sinew_animator_advance(animator, SCENE_STEP / steps, &error));
            sinew_animator_root_delta(animator, move, &yaw);
            sum[0] += move[0] * cos(sum[3]) + move[2] * sin(sum[3]);
            sum[1] += move[1];
            sum[2] += move[2] * cos(sum[3]) - move[0] * sin(sum[3]);
            sum[3] += yaw;
        }
        for (int k = 0; k < 4; k++)
            frames[frame][SCENE_FLOATS - 5 + k] = (float)sum[k];
    }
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
        assert_ok(sinew_animator_restore(animator, snapshot, sizeof snapshot, &error));
        refine_root_motion(animator, frames);
        store(each->name, "snapshot", snapshot, sinew_animator_snapshot_size(animator));
        store(each->name, "frames", frames, sizeof frames);
        sinew_animator_destroy(animator);
    }
    return 0;
}
