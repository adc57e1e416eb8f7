#include "features/kit.h"

enum {
    PAGES = 12
};

/* A page a frame at `fps`, as a translation and a morph weight. Its length is no exact float. */
static void make_flipbook(double fps) {
    static const char *const face[] = {"page"};
    vec pages[PAGES + 1];
    for (int i = 0; i <= PAGES; i++)
        pages[i] = V(i < PAGES ? i : PAGES - 1, 0, 0);
    next_character();
    node("book", NULL, ZERO);
    targets(face, 1);
    clip("Flip", PAGES / fps);
    curve("book", SINEW_CHANNEL_TRANSLATION, SINEW_INTERPOLATION_STEP, pages, PAGES + 1);
    curve("book", SINEW_CHANNEL_WEIGHT, SINEW_INTERPOLATION_STEP, pages, PAGES + 1);
    playing("Flip");
}

FEATURE(a_looped_flipbook_shows_each_key_in_its_frame) {
    static const double rates[] = {7, 25, 30, 60, 90};
    for (int i = 0; i < COUNT(rates); i++) {
        make_flipbook(rates[i]);
        sinew_animator *exact = start();
        sinew_animator *single = start();
        for (int n = 1; n < 400 * PAGES; n++) {
            update(exact, 1 / rates[i]);
            update(single, (float)(1 / rates[i]));
            assert_near(place(exact, "book").x, n % PAGES, 0);
            assert_near(morph(exact, "book"), n % PAGES, 0);
            assert_near(place(single, "book").x, n % PAGES, 0);
        }
    }
}

FEATURE(backward_and_there_and_back_too) {
    make_flipbook(30);
    sinew_animator *backward = start();
    sinew_animator *both = start();
    play(backward, "Flip", SINEW_PLAYBACK_LOOP_BACKWARD);
    play(both, "Flip", SINEW_PLAYBACK_LOOP_PINGPONG);
    for (int n = 1; n < 400 * PAGES; n++) {
        update(backward, 1.0 / 30);
        update(both, 1.0 / 30);
        assert_near(place(backward, "book").x, fmin(PAGES - n % PAGES, PAGES - 1), 0);
        assert_near(place(both, "book").x, fmin(PAGES - abs(n % (2 * PAGES) - PAGES), PAGES - 1), 0);
    }
}

FEATURE(a_key_does_not_come_visibly_early) {
    make_flipbook(30);
    sinew_animator *a = start();
    update(a, 2.0 / 30 - 1e-5);
    assert_near(place(a, "book").x, 1, 0);
}

int step_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_looped_flipbook_shows_each_key_in_its_frame),
        cmocka_unit_test(backward_and_there_and_back_too),
        cmocka_unit_test(a_key_does_not_come_visibly_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
