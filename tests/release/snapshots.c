/* Snapshots that release 1.0 saved still restore, and play on as they did there. */
#include "release/scenes.h"

#include "support/test.h"

#include <sinew/io.h>

#include <stdio.h>

static unsigned char snapshot[1 << 16];

static size_t read_stored(const scene *which, const char *ending, void *bytes, size_t capacity) {
    char path[1024];
    snprintf(path, sizeof path, RELEASE_FOLDER "%s.%s", which->name, ending);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

static void assert_plays_as_stored(const scene *which, sinew_animator *animator) {
    static float wanted[SCENE_FRAMES][SCENE_FLOATS];
    static float played[SCENE_FRAMES][SCENE_FLOATS];
    assert_int_equal(read_stored(which, "frames", wanted, sizeof wanted), sizeof wanted);
    scene_play_on(animator, played);
    for (int frame = 0; frame < SCENE_FRAMES; frame++)
        for (int i = which->corrected ? SCENE_FLOATS - 7 : 0; i < SCENE_FLOATS; i++)
            if (!(fabsf(played[frame][i] - wanted[frame][i]) < 2e-5F))
                fail_msg("%s, frame %d, float %d: %g, and %g in the release", which->name, frame, i,
                         (double)played[frame][i], (double)wanted[frame][i]);
}

static sinew_animator *open_restored(const scene *which, sinew_simd simd) {
    sinew_animator *animator = scene_open(which, simd);
    const size_t size = read_stored(which, "snapshot", snapshot, sizeof snapshot);
    assert_int_equal(snapshot[4], 1);
    assert_ok(sinew_animator_restore(animator, snapshot, size, &error));
    return animator;
}

TEST(they_restore_and_play_on_on_every_path) {
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
        for (int i = 0; i < SCENE_COUNT && sinew_simd_supported(simd); i++) {
            sinew_animator *animator = open_restored(&scenes[i], simd);
            assert_plays_as_stored(&scenes[i], animator);
            sinew_animator_destroy(animator);
        }
    }
}

TEST(saved_again_they_lose_nothing) {
    for (int i = 0; i < SCENE_COUNT; i++) {
        sinew_animator *old = open_restored(&scenes[i], SINEW_SIMD_BEST);
        sinew_animator *other = scene_open(&scenes[i], SINEW_SIMD_BEST);
        assert_ok(sinew_animator_save(old, snapshot, sizeof snapshot, &error));
        assert_ok(sinew_animator_restore(other, snapshot, sinew_animator_snapshot_size(old), &error));
        assert_plays_as_stored(&scenes[i], other);
        sinew_animator_destroy(old);
        sinew_animator_destroy(other);
    }
}

TEST(they_still_fit_no_other_definition_and_not_when_cut) {
    sinew_animator *plain = scene_open(&scenes[0], SINEW_SIMD_BEST);
    size_t size = read_stored(&scenes[1], "snapshot", snapshot, sizeof snapshot);
    assert_fails(sinew_animator_restore(plain, snapshot, size, &error), SINEW_ERROR_DATA, "another animator");
    size = read_stored(&scenes[0], "snapshot", snapshot, sizeof snapshot);
    assert_fails(sinew_animator_restore(plain, snapshot, size - 1, &error), SINEW_ERROR_DATA, "cut short");
    sinew_animator_destroy(plain);
}

/* The release read a VRM as the glTF that it is. Its expressions are properties now. */
static void write_as_vrm(const char *from, const char *to) {
    static const char face[] = "\"VRM\":{\"blendShapeMaster\":{\"blendShapeGroups\":[{\"name\":\"grin\","
                               "\"binds\":[{\"mesh\":0,\"index\":0,\"weight\":100}]}]}}";
    static char bytes[1 << 18];
    FILE *file = fopen(from, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes / 2, file);
    fclose(file);
    /* One model has extensions at its root already. The JSON's first member is 21 bytes in. */
    char *lights = strstr(bytes + 21, "\"KHR_lights_punctual\":{\"lights\"");
    char *place = lights ? lights : bytes + 21;
    char member[256];
    const uint32_t added =
        (uint32_t)snprintf(member, sizeof member, lights ? "%s,   " : "\"extensions\":{%s},   ", face) / 4 * 4;
    memmove(place + added, place, size - (size_t)(place - bytes));
    memcpy(place, member, added);
    uint32_t lengths[2];
    memcpy(lengths, bytes + 8, sizeof lengths);
    memcpy(bytes + 8, (uint32_t[]){lengths[0] + added, lengths[1] + added}, sizeof lengths);
    file = fopen(to, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size + added, file), size + added);
    fclose(file);
}

TEST(they_restore_on_a_vrm_whose_face_the_release_did_not_read) {
    for (int i = 0; i < SCENE_COUNT; i++) {
        scene avatar = scenes[i];
        avatar.model = "release-avatar.vrm";
        write_as_vrm(scenes[i].model, avatar.model);
        sinew_animator *animator = open_restored(&avatar, SINEW_SIMD_BEST);
        assert_int_equal(sinew_animator_expression_count(animator), 1);
        assert_plays_as_stored(&avatar, animator);
        sinew_animator_destroy(animator);
        remove(avatar.model);
    }
}

TEST(properties_keep_their_indices_and_any_allocation_for_that_may_fail) {
    sinew_model *model = NULL;
    counted_memory memory = {0};
    for (size_t request = 1; !model; request++) {
        assert_int_equal(memory.live_blocks, 0);
        memory = (counted_memory){.fail_at = request};
        const sinew_status status =
            sinew_model_load(RELEASE_FOLDER "pointers.glb",
                             SINEW_WITH(sinew_load_options, .allocator = counted_allocator(&memory)), &model, NULL);
        assert_int_equal(status, model ? SINEW_OK : SINEW_ERROR_MEMORY);
    }
    const sinew_rig *rig = sinew_model_rig(model);
    assert_int_equal(sinew_rig_property_count(rig), 3);
    assert_string_equal(sinew_rig_property(rig, 0)->name, "/extensions/KHR_lights_punctual/lights/0/intensity");
    assert_string_equal(sinew_rig_property(rig, 1)->name, "/meshes/0/weights/1");
    sinew_model_release(model);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_restore_and_play_on_on_every_path),
        cmocka_unit_test(saved_again_they_lose_nothing),
        cmocka_unit_test(they_still_fit_no_other_definition_and_not_when_cut),
        cmocka_unit_test(they_restore_on_a_vrm_whose_face_the_release_did_not_read),
        cmocka_unit_test(properties_keep_their_indices_and_any_allocation_for_that_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
