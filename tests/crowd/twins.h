/* Comparing two animators that should have played alike. */
#ifndef SINEW_TESTS_CROWD_TWINS_H
#define SINEW_TESTS_CROWD_TWINS_H

#include "support/test.h"

#include <sinew/sinew.h>

static inline void assert_twins(const sinew_animator *got, const sinew_animator *want) {
    static unsigned char snapshots[2][1 << 16];
    assert_ok(sinew_animator_save(got, snapshots[0], sizeof *snapshots, &error));
    assert_ok(sinew_animator_save(want, snapshots[1], sizeof *snapshots, &error));
    assert_int_equal(memcmp(snapshots[0], snapshots[1], sinew_animator_snapshot_size(want)), 0);
    float moves[2][4];
    sinew_animator_root_delta(got, moves[0], moves[0] + 3);
    sinew_animator_root_delta(want, moves[1], moves[1] + 3);
    assert_memory_equal(moves[0], moves[1], sizeof *moves);
    assert_int_equal(sinew_animator_event_count(got), sinew_animator_event_count(want));
    for (int i = 0; i < sinew_animator_event_count(want); i++) {
        const sinew_event *a = sinew_animator_event(got, i), *b = sinew_animator_event(want, i);
        assert_true(a->type == b->type && a->layer == b->layer && a->time == b->time && a->weight == b->weight);
    }
}

#endif
