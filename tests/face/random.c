#include "support/random_face.h"
#include "support/test.h"

TEST(random_calls_leave_sound_poses_and_a_refused_one_changes_nothing) {
    static random_character character;
    static unsigned char before[1 << 17], after[sizeof before];
    int done = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *animator = NULL;
        assert_int_equal(make_character(&character, &d, false, NULL), SINEW_OK);
        assert_ok(sinew_animator_create(character.model, NULL, &animator, &error));
        sinew_model_release(character.model);
        for (int call = 0; call < 100; call++) {
            random_call(animator, &d, false, true);
            assert_ok(sinew_animator_save(animator, before, sizeof before, &error));
            const sinew_status status = random_face_call(animator, &d);
            assert_ok(sinew_animator_save(animator, after, sizeof after, &error));
            if (status != SINEW_OK)
                assert_memory_equal(before, after, sinew_animator_snapshot_size(animator));
            done += status == SINEW_OK;
            assert_ok(sinew_animator_restore(animator, after, sizeof after, &error));
            assert_true(results_sound(animator));
        }
        sinew_animator_destroy(animator);
    }
    assert_in_range(done, 1000, 3500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_leave_sound_poses_and_a_refused_one_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
