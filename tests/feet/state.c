/* Feet beside the animator's other parts: snapshots, weights, layers, edits, detail masks and crowds. */
#include "feet/walker.h"

#define DT (1.0 / 60)

static const terrain stairs = {.start = 0.5, .gradient = 0.3, .tread = 0.74};

static walker on_the_stairs(const char *clip, double speed) {
    walker w = start_walker((subject){fox(), clip, .speed = speed}, stairs);
    w.position.z = 1;
    for (int i = 0; i < 70; i++)
        step_walker(&w, DT);
    return w;
}

static double difference(const sinew_animator *a, const sinew_animator *b) {
    const sinew_pose *first = sinew_animator_pose(a);
    double worst = 0;
    for (int i = 0; i < 12 * sinew_rig_node_count(first->rig); i++) {
        assert_true(isfinite(first->matrices[i]));
        worst = fmax(worst, fabs((double)first->matrices[i] - sinew_animator_pose(b)->matrices[i]));
    }
    return worst;
}

static sinew_animator *copy_of(const sinew_animator *animator) {
    sinew_animator *copy = NULL;
    assert_ok(sinew_animator_clone(animator, &copy, &error));
    return copy;
}

static void place_and_answer(const walker *w, sinew_animator *animator) {
    const sinew_transform place = place_of(w);
    assert_ok(sinew_animator_set_world(animator, &place, &error));
    assert_ok(sinew_feet_find_ground(animator, cast_ray, (void *)w, &error));
}

static vec ankle(const walker *w, int leg) {
    return in_world(w, w->fitted, w->limbs[leg].foot, ZERO);
}

TEST(a_snapshot_restores_exactly_and_posing_again_changes_nothing) {
    walker w = on_the_stairs("Walk", 0.8);
    walker other = on_the_stairs("Walk", 0.5);
    static unsigned char saved[2][8192];
    assert_ok(sinew_feet_set_weight(w.fitted, 0.5F, 1, &error));
    assert_ok(sinew_animator_save(w.fitted, saved[0], sizeof saved[0], &error));
    assert_ok(sinew_animator_restore(other.fitted, saved[0], sizeof saved[0], &error));
    assert_true(difference(w.fitted, other.fitted) == 0 && difference(w.fitted, w.plain) > 0.01);
    for (int i = 0; i < 50; i++) {
        step_walker(&w, DT);
        place_and_answer(&w, other.fitted);
        assert_ok(sinew_animator_advance(other.fitted, DT, &error));
        sinew_animator_evaluate(other.fitted);
        sinew_animator_evaluate(other.fitted);
        assert_true(difference(w.fitted, other.fitted) == 0);
    }
    assert_ok(sinew_animator_save(w.fitted, saved[0], sizeof saved[0], &error));
    assert_ok(sinew_animator_save(other.fitted, saved[1], sizeof saved[1], &error));
    assert_memory_equal(saved[0], saved[1], sinew_animator_snapshot_size(w.fitted));
    end_walker(&w);
    end_walker(&other);
}

TEST(a_crowd_whose_rays_are_answered_together_is_posed_as_each_alone) {
    enum {
        CROWD = 70,
        RAYS = 2 * SINEW_RAYS_PER_FOOT
    };
    walker w = on_the_stairs("Walk", 0.8);
    sinew_animator *crowd[CROWD];
    sinew_pool *pool = NULL;
    assert_ok(sinew_pool_create(2, NULL, &pool, &error));
    for (int i = 0; i < CROWD; i++)
        crowd[i] = copy_of(w.fitted);
    for (int step = 0; step < 20; step++) {
        static sinew_ground_ray rays[CROWD][RAYS];
        sinew_ground_hit hits[CROWD][RAYS] = {0};
        step_walker(&w, DT);
        const sinew_transform place = place_of(&w);
        for (int i = 0; i < CROWD; i++)
            assert_int_equal(sinew_feet_rays(crowd[i], rays[i], RAYS), RAYS);
        for (int i = 0; i < CROWD * RAYS; i++)
            cast_ray(&w, &rays[i / RAYS][i % RAYS], &hits[i / RAYS][i % RAYS]);
        for (int i = 0; i < CROWD; i++) {
            assert_ok(sinew_feet_set_ground(crowd[i], hits[i], RAYS, &error));
            assert_ok(sinew_animator_set_world(crowd[i], &place, &error));
        }
        assert_ok(sinew_crowd_update(crowd, CROWD, DT, sinew_pool_parallel(pool), &error));
    }
    for (int i = 0; i < CROWD; i++) {
        assert_true(difference(crowd[i], w.fitted) == 0);
        sinew_animator_destroy(crowd[i]);
    }
    sinew_pool_destroy(pool);
    end_walker(&w);
}

static void refuse_ray(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    (void)user;
    (void)ray;
    (void)hit;
    fail_msg("feet that are off need no ground");
}

TEST(the_weight_fades_evenly_to_the_animation) {
    walker w = on_the_stairs("Idle", 0);
    w.ground = (terrain){.bank = 0.5};
    for (int i = 0; i < 60; i++)
        step_walker(&w, DT);
    const double whole = ankle(&w, 0).y - in_world(&w, w.plain, w.limbs[0].foot, ZERO).y;
    assert_true(whole > 0.03);
    assert_ok(sinew_feet_set_weight(w.fitted, 0, 0.5, &error));
    for (int i = 1; i <= 31; i++) {
        step_walker(&w, DT);
        const double share = fmax(1 - i / 30.0, 0);
        assert_near(sinew_feet_weight(w.fitted), share, 1e-5);
        assert_near(ankle(&w, 0).y - in_world(&w, w.plain, w.limbs[0].foot, ZERO).y, whole * share, 1e-3);
    }
    assert_true(difference(w.fitted, w.plain) == 0);
    assert_ok(sinew_feet_find_ground(w.fitted, refuse_ray, NULL, &error));
    assert_ok(sinew_feet_set_weight(w.fitted, 1e-5F, 0, &error));
    step_walker(&w, DT);
    assert_true(difference(w.fitted, w.plain) < 1e-4);
    end_walker(&w);
}

TEST(a_planted_foot_stays_while_the_body_turns_and_is_dragged_only_past_its_limit) {
    walker w = on_the_stairs("Idle", 0);
    const vec toe = w.limbs[0].sole[2];
    const vec before[2] = {ankle(&w, 0), in_world(&w, w.fitted, w.limbs[0].foot, toe)};
    for (int i = 0; i < 60; i++) {
        w.heading += 25 * DEGREES / 60;
        step_walker(&w, DT);
    }
    assert_vec(ankle(&w, 0), before[0], 0.002);
    assert_vec(in_world(&w, w.fitted, w.limbs[0].foot, toe), before[1], 0.002);
    for (int i = 0; i < 300; i++) {
        w.position.x += 0.1 * DT;
        step_walker(&w, DT);
    }
    const vec lag = minus(in_world(&w, w.fitted, w.limbs[0].foot, w.limbs[0].sole[1]),
                          in_world(&w, w.plain, w.limbs[0].foot, w.limbs[0].sole[1]));
    assert_near(hypot(lag.x, lag.z), 0.3 * w.leg, 0.005);

    assert_ok(sinew_animator_add_feet(w.fitted, SINEW_WITH(sinew_feet_desc, .slide = true), &error));
    for (int i = 0; i < 30; i++) {
        w.position.x += 0.1 * DT;
        step_walker(&w, DT);
    }
    assert_near(ankle(&w, 0).x, in_world(&w, w.plain, w.limbs[0].foot, ZERO).x, 1e-4);
    end_walker(&w);
}

TEST(a_layer_added_on_the_way_leaves_the_feet_where_they_were) {
    walker w = on_the_stairs("Walk", 0.8);
    sinew_animator *waving = copy_of(w.fitted);
    sinew_mask *upper = NULL;
    assert_ok(sinew_mask_create_subtree(sinew_model_rig(fox()), "Spine", &upper, &error));
    assert_ok(sinew_animator_add_layer(waving, "Upper", 1, upper, SINEW_BLEND_OVERWRITE, NULL, &error));
    assert_ok(sinew_layer_assign(waving, 1, "Wave", "Wave", NULL, &error));
    for (int i = 0; i < 30; i++) {
        step_walker(&w, DT);
        place_and_answer(&w, waving);
        assert_ok(sinew_animator_update(waving, DT, &error));
        assert_vec(in_world(&w, waving, w.limbs[i % 2].foot, ZERO), ankle(&w, i % 2), 1e-5);
    }
    assert_true(difference(waving, w.fitted) > 0.1);
    sinew_mask_release(upper);
    sinew_animator_destroy(waving);
    end_walker(&w);
}

TEST(a_detail_mask_keeps_the_feet_if_it_has_a_knee_and_otherwise_rests_them) {
    static const char *const kept[] = {"Shin_L", "Head"};
    for (int k = 0; k < 2; k++) {
        walker w = on_the_stairs("Walk", 0.8);
        sinew_animator *distant = copy_of(w.fitted);
        sinew_mask *detail = NULL;
        assert_ok(sinew_mask_create_subtree(sinew_model_rig(fox()), kept[k], &detail, &error));
        assert_ok(sinew_animator_set_detail(distant, detail, true, &error));
        const int node = sinew_rig_find_node(sinew_model_rig(fox()), kept[k], NULL);
        for (int i = 0; i < 30; i++) {
            step_walker(&w, DT);
            place_and_answer(&w, distant);
            assert_ok(sinew_animator_update(distant, DT, &error));
            assert_vec(in_world(&w, distant, node, ZERO), in_world(&w, k ? w.plain : w.fitted, node, ZERO), 1e-5);
        }
        sinew_mask_release(detail);
        sinew_animator_destroy(distant);
        end_walker(&w);
    }
}

TEST(after_a_teleport_or_a_long_pause_the_feet_are_on_the_new_ground_at_once) {
    for (int paused = 0; paused < 2; paused++) {
        walker w = on_the_stairs("Idle", 0);
        w.ground = (terrain){.bank = 0.4};
        w.position = V(0.3, 0.12, 1.1);
        const sinew_transform place = place_of(&w);
        assert_ok(paused ? sinew_animator_advance(w.fitted, 3, &error)
                         : sinew_animator_teleport(w.fitted, &place, &error));
        step_walker(&w, DT);
        for (int leg = 0; leg < 2; leg++) {
            const vec ball = in_world(&w, w.fitted, w.limbs[leg].foot, w.limbs[leg].sole[1]);
            assert_near(ball.y, ground_height(&w, ball.x, ball.z), 1e-3);
        }
        end_walker(&w);
    }
}

TEST(a_fall_is_as_animated) {
    walker w = on_the_stairs("Idle", 0);
    const sinew_ground_hit misses[2 * SINEW_RAYS_PER_FOOT] = {0};
    for (int i = 0; i < 90; i++) {
        w.position.y -= 9.8 * i * DT * DT;
        const sinew_transform place = place_of(&w);
        assert_ok(sinew_animator_set_world(w.fitted, &place, &error));
        assert_ok(sinew_feet_set_ground(w.fitted, misses, COUNT(misses), &error));
        assert_ok(sinew_animator_update(w.fitted, DT, &error));
        assert_ok(sinew_animator_update(w.plain, DT, &error));
    }
    assert_near(difference(w.fitted, w.plain), 0, 0.01);
    end_walker(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_restores_exactly_and_posing_again_changes_nothing),
        cmocka_unit_test(a_crowd_whose_rays_are_answered_together_is_posed_as_each_alone),
        cmocka_unit_test(the_weight_fades_evenly_to_the_animation),
        cmocka_unit_test(a_planted_foot_stays_while_the_body_turns_and_is_dragged_only_past_its_limit),
        cmocka_unit_test(a_layer_added_on_the_way_leaves_the_feet_where_they_were),
        cmocka_unit_test(a_detail_mask_keeps_the_feet_if_it_has_a_knee_and_otherwise_rests_them),
        cmocka_unit_test(after_a_teleport_or_a_long_pause_the_feet_are_on_the_new_ground_at_once),
        cmocka_unit_test(a_fall_is_as_animated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
