/* What holds for any graph, tried on seeded random ones. */
#include "support/random_character.h"
#include "support/test.h"

#include <stdio.h>

static random_character character;

static sinew_animator *random_animator(dice *d, unsigned features, bool normalize) {
    sinew_graph *graph;
    sinew_animator *animator = NULL;
    assert_int_equal(make_character(&character, d, true, NULL), SINEW_OK);
    assert_int_equal(make_graph(d, character.node_count, features, NULL, &graph), SINEW_OK);
    assert_ok(sinew_animator_create(
        character.model,
        SINEW_WITH(sinew_animator_options, .graph = graph, .normalize_weights = normalize, .event_capacity = 4096),
        &animator, &error));
    sinew_graph_release(graph);
    sinew_model_release(character.model);
    return animator;
}

typedef struct history {
    int count;
    struct heard {
        sinew_event event;
        double time;
    } events[4096];
} history;

static void play(sinew_animator *animator, double dt, double start, history *heard) {
    assert_ok(sinew_animator_update(animator, dt, &error));
    assert_false(sinew_animator_events_overflowed(animator));
    for (int i = 0; i < sinew_animator_event_count(animator); i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        assert_true(heard->count < 4096);
        heard->events[heard->count++] = (struct heard){*event, start + event->time};
    }
}

/* Crosses an event off the list. */
static bool take_match(history *heard, const struct heard *wanted) {
    for (int i = 0; i < heard->count; i++) {
        const sinew_event *a = &heard->events[i].event;
        const sinew_event *b = &wanted->event;
        if (a->type == b->type && a->layer == b->layer && a->state == b->state && a->data == b->data &&
            fabs(heard->events[i].time - wanted->time) < 1e-5 && fabsf(a->weight - b->weight) < 1e-4F) {
            heard->events[i] = heard->events[--heard->count];
            return true;
        }
    }
    return false;
}

TEST(one_update_equals_many_that_add_up_to_it) {
    static history whole;
    static history pieces;
    int entries = 0;
    for (uint64_t seed = 1; seed <= 700; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *once = random_animator(&d, seed > 400 ? GRAPH_CUTS | GRAPH_GAME : GRAPH_CUTS, false);
        for (int parameter = 0; seed > 400 && parameter < 2; parameter++)
            assert_ok(sinew_animator_set_parameter(once, parameter, roll_between(&d, -1, 1.5), &error));
        sinew_animator *often = NULL;
        assert_ok(sinew_animator_clone(once, &often, &error));
        whole.count = pieces.count = 0;
        double total = 0;
        for (int steps = 20 + roll(&d, 100); steps > 0; steps--) {
            const double dt = roll(&d, 8) ? random_between(&d.seed, 0, 0.2) : 0;
            play(often, dt, total, &pieces);
            total += dt;
        }
        play(once, total, 0, &whole);

        for (int i = 0; i < whole.count; i++) {
            entries += whole.events[i].event.type == SINEW_EVENT_ENTERED;
            if (!take_match(&pieces, &whole.events[i]))
                fail_msg("seed %d: event %d at %g s fires only in one big update", (int)seed, i, whole.events[i].time);
        }
        assert_int_equal(pieces.count, 0);
        for (int layer = 0; layer < sinew_animator_layer_count(once); layer++) {
            assert_string_equal(sinew_layer_state(once, layer), sinew_layer_state(often, layer));
            assert_near(sinew_layer_progress(once, layer), sinew_layer_progress(often, layer), 1e-6);
            assert_near(sinew_layer_fade_progress(once, layer), sinew_layer_fade_progress(often, layer), 1e-6);
        }
        for (int i = 0; i < 12 * character.node_count; i++)
            assert_near(sinew_animator_pose(once)->matrices[i], sinew_animator_pose(often)->matrices[i], 2e-5);
        sinew_animator_destroy(once);
        sinew_animator_destroy(often);
    }
    assert_true(entries > 3000);
}

TEST(shares_stay_within_one_and_no_output_is_nan) {
    for (uint64_t seed = 1; seed <= 600; seed++) {
        dice d = {NULL, 0, seed};
        const unsigned features = (seed % 2 ? GRAPH_EXTRAS : 0) | (seed > 300 ? GRAPH_GAME : 0);
        sinew_animator *animator = random_animator(&d, GRAPH_CONDITIONS | GRAPH_CUTS | features, seed % 5 == 0);
        for (int call = 0; call < 120; call++) {
            random_call(animator, &d, seed % 3 == 0, seed % 4 == 0);
            if (!results_sound(animator))
                fail_msg("seed %d, call %d", (int)seed, call);
        }
        sinew_animator_destroy(animator);
    }
}

/* The largest change of any local component since `last`, which it brings up to date. */
static double movement(sinew_animator *animator, sinew_transform *last) {
    sinew_transform now[MOST_NODES];
    assert_ok(sinew_animator_local_pose(animator, now, MOST_NODES, &error));
    double most = 0;
    for (int node = 0; node < character.node_count; node++) {
        for (int k = 0; k < 3; k++) {
            most = fmax(most, fabsf(now[node].translation[k] - last[node].translation[k]));
            most = fmax(most, fabsf(now[node].scale[k] - last[node].scale[k]));
            most = fmax(most, fabsf(now[node].rotation[k] - last[node].rotation[k]));
        }
        last[node] = now[node];
    }
    return most;
}

TEST(a_fade_never_makes_the_pose_jump_however_it_is_interrupted) {
    int interruptions = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *animator = random_animator(&d, 0, false);
        sinew_transform last[MOST_NODES] = {0};
        assert_ok(sinew_animator_update(animator, 0, &error));
        movement(animator, last);
        int held[3] = {0}; /* states entered in a layer since it last had no fade */
        for (int step = 0; step < 1500; step++) {
            const int layer = roll(&d, sinew_animator_layer_count(animator));
            if (!roll(&d, 60) && held[layer] < 4) {
                const int state = roll(&d, sinew_graph_state_count(sinew_animator_graph(animator), layer));
                interruptions += sinew_layer_fade_progress(animator, layer) < 1;
                assert_ok(sinew_layer_transition(animator, layer, state,
                                                 SINEW_WITH(sinew_play_options, .fade = 0.3, .offset = 0.4), &error));
                assert_near(movement(animator, last), 0, 1e-6);
            }
            assert_ok(sinew_animator_advance(animator, 0.001, &error));
            for (int i = 0; i < sinew_animator_event_count(animator); i++)
                held[sinew_animator_event(animator, i)->layer] +=
                    sinew_animator_event(animator, i)->type == SINEW_EVENT_ENTERED;
            held[layer] *= sinew_layer_fade_progress(animator, layer) < 1;
            /* The clips' own speed accounts for up to 0.05 of this. A cut moves the pose by about 0.25. */
            assert_near(movement(animator, last), 0, 0.06);
        }
        sinew_animator_destroy(animator);
    }
    assert_true(interruptions > 200);
}

/* The tally of each layer's spans, by the events alone. */
static void count_spans(const sinew_animator *animator, int *open, int *begun) {
    for (int i = 0; i < sinew_animator_event_count(animator); i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        const bool begins = event->type == SINEW_EVENT_CLIP && event->data->end_time > 0;
        open[event->layer] += begins - (event->type == SINEW_EVENT_ENDED);
        *begun += begins;
    }
}

TEST(every_span_that_begins_ends_once_and_every_state_restores) {
    static unsigned char snapshot[1 << 16];
    int begun = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *animator =
            random_animator(&d, GRAPH_CONDITIONS | GRAPH_CUTS | GRAPH_EXTRAS | GRAPH_GAME, false);
        int open[3] = {0};
        for (int call = 0; call < 150; call++) {
            /* A restore clears the events, so those that are there afterwards are new. */
            assert_ok(sinew_animator_save(animator, snapshot, sizeof snapshot, &error));
            assert_ok(sinew_animator_restore_state(animator, snapshot, sizeof snapshot, &error));
            if (roll(&d, 60))
                random_call(animator, &d, seed % 3 == 0, false);
            else
                sinew_animator_reset(animator);
            count_spans(animator, open, &begun);
            for (int layer = 0; layer < sinew_animator_layer_count(animator); layer++)
                if (open[layer] != sinew_layer_open_events(animator, layer, NULL, 0))
                    fail_msg("seed %d, call %d: layer %d has %d spans open", (int)seed, call, layer, open[layer]);
        }
        for (int layer = 0; layer < sinew_animator_layer_count(animator); layer++) {
            assert_ok(sinew_layer_reset(animator, layer, &error));
            assert_ok(sinew_layer_set_paused(animator, layer, true, &error));
        }
        assert_ok(sinew_animator_advance(animator, 0, &error));
        count_spans(animator, open, &begun);
        assert_true(open[0] == 0 && open[1] == 0 && open[2] == 0);
        sinew_animator_destroy(animator);
    }
    assert_true(begun > 1000);
}

typedef struct journey {
    double position[3], heading, length;
} journey;

static journey travel(const sinew_animator *start, int rate, int seconds) {
    journey way = {{0, 0, 0}, 0, 0};
    sinew_animator *animator = NULL;
    assert_ok(sinew_animator_clone(start, &animator, &error));
    for (int frame = 0; frame < rate * seconds; frame++) {
        float move[3];
        float yaw;
        assert_ok(sinew_animator_advance(animator, 1.0 / rate, &error));
        sinew_animator_root_delta(animator, move, &yaw);
        way.position[0] += move[0] * cos(way.heading) + move[2] * sin(way.heading);
        way.position[1] += move[1];
        way.position[2] += move[2] * cos(way.heading) - move[0] * sin(way.heading);
        way.heading += yaw;
        way.length += fabsf(move[0]) + fabsf(move[1]) + fabsf(move[2]) + fabsf(yaw);
    }
    sinew_animator_destroy(animator);
    return way;
}

TEST(root_motion_takes_one_path_at_any_frame_rate) {
    static const int rates[] = {7, 30, 144};
    double worst = 0;
    int moved = 0;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *animator = random_animator(&d, GRAPH_CUTS | GRAPH_EXTRAS | (seed % 2 ? GRAPH_GAME : 0), false);
        assert_ok(sinew_animator_set_root_motion(animator, "n1", seed % 3 ? 15 : 7, &error));
        assert_ok(sinew_animator_set_parameter(animator, 0, roll_between(&d, -1, 1.5), &error));
        sinew_layer_ease_to_weight(animator, 0, 0.8F, 0.7, (sinew_easing)roll(&d, 4), NULL);
        if (!roll(&d, 3))
            assert_ok(sinew_layer_play_one_shot(animator, 0, roll(&d, CLIPS), 1, 0.2, 0.2, &error));
        const journey fine = travel(animator, 500, 2);
        moved += fine.length > 0.5;
        for (int i = 0; i < 3; i++) {
            const journey way = travel(animator, rates[i], 2);
            double apart = fabs(way.heading - fine.heading);
            for (int k = 0; k < 3; k++)
                apart = fmax(apart, fabs(way.position[k] - fine.position[k]));
            /* These clips are far wilder than real ones, so the limit goes by the length of the path. */
            if (!(apart <= 1e-4 * fmax(fine.length, 1)))
                print_message("seed %d: at %d frames a second it ends %g away, after %g\n", (int)seed, rates[i], apart,
                              fine.length);
            worst = fmax(worst, apart / fmax(fine.length, 1));
        }
        sinew_animator_destroy(animator);
    }
    assert_near(worst, 0, 1e-4);
    assert_true(moved > 50);
}

TEST(a_year_in_one_update_returns) {
    for (uint64_t seed = 1; seed <= 100; seed++) {
        dice d = {NULL, 0, seed};
        sinew_animator *animator = random_animator(&d, GRAPH_CUTS | GRAPH_EXTRAS | (seed % 2 ? GRAPH_GAME : 0), false);
        assert_ok(sinew_animator_set_parameter(animator, 0, 0.9, &error));
        assert_ok(sinew_animator_update(animator, 365.25 * 86400, &error));
        assert_true(results_sound(animator));
        assert_true(sinew_animator_event_count(animator) <= 4096 + 32);
        sinew_animator_destroy(animator);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_update_equals_many_that_add_up_to_it),
        cmocka_unit_test(shares_stay_within_one_and_no_output_is_nan),
        cmocka_unit_test(a_fade_never_makes_the_pose_jump_however_it_is_interrupted),
        cmocka_unit_test(every_span_that_begins_ends_once_and_every_state_restores),
        cmocka_unit_test(root_motion_takes_one_path_at_any_frame_rate),
        cmocka_unit_test(a_year_in_one_update_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
