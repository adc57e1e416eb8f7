/* All that reads a clip takes a compressed one for the original. */
#include "compress/fixture.h"

#include "support/random_character.h"

#include <sinew/mirror.h>
#include <sinew/retarget.h>

#define FINE 1e-5

static void assert_poses_near(const sinew_pose *wanted, const sinew_pose *got, double tolerance) {
    for (int i = 0; i < 12 * sinew_rig_node_count(wanted->rig); i++)
        assert_near(got->matrices[i], wanted->matrices[i], i % 4 == 3 ? tolerance : tolerance / 0.03);
    for (int i = 0; i < sinew_rig_value_count(wanted->rig); i++)
        assert_near(got->values[i], wanted->values[i], tolerance);
}

static void assert_animators_agree(sinew_animator *const animators[2], double tolerance) {
    assert_poses_near(sinew_animator_pose(animators[0]), sinew_animator_pose(animators[1]), tolerance);
    float moves[2][4];
    for (int i = 0; i < 2; i++)
        sinew_animator_root_delta(animators[i], moves[i], moves[i] + 3);
    for (int k = 0; k < 4; k++)
        assert_near(moves[1][k], moves[0][k], k < 3 ? tolerance : tolerance / 0.03);
    assert_int_equal(sinew_animator_event_count(animators[0]), sinew_animator_event_count(animators[1]));
    for (int i = 0; i < sinew_animator_event_count(animators[0]); i++) {
        const sinew_event *a = sinew_animator_event(animators[0], i);
        const sinew_event *b = sinew_animator_event(animators[1], i);
        assert_true(a->type == b->type && a->layer == b->layer && a->time == b->time && a->weight == b->weight);
        assert_string_equal(a->data ? a->data->name : "", b->data ? b->data->name : "");
    }
}

static bool has_cubics(const sinew_clip *clip) {
    sinew_curves *curves = NULL;
    assert_ok(sinew_curves_read(clip, &curves, &error));
    bool found = false;
    for (int i = 0; i < sinew_curves_count(curves); i++)
        found |= sinew_curves_get(curves, i)->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    sinew_curves_destroy(curves);
    return found;
}

/* The second animator has the clips compressed, but for those with cubics, which would grow. Returns how many are. */
static int make_twins(const sinew_model *model, sinew_animator_options options, const sinew_compress_options *how,
                      sinew_animator *animators[2]) {
    assert_ok(sinew_animator_create(model, &options, &animators[0], &error));
    const sinew_clip *clips[CLIPS];
    int count = 0;
    for (int i = 0; i < sinew_model_clip_count(model); i++) {
        const sinew_clip *own = sinew_model_clip(model, i);
        clips[i] = has_cubics(own) ? sinew_clip_retain(own) : compressed(own, how, NULL);
        count += clips[i] != own;
    }
    sinew_model *twin = NULL;
    assert_ok(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = sinew_model_rig(model), .clips = clips,
                                            .clip_count = sinew_model_clip_count(model)),
                                 &twin, &error));
    assert_ok(sinew_animator_create(twin, &options, &animators[1], &error));
    for (int i = 0; i < sinew_model_clip_count(model); i++)
        sinew_clip_release(clips[i]);
    sinew_model_release(twin);
    return count;
}

static void swap_states(sinew_animator *const animators[2]) {
    const size_t size = sinew_animator_snapshot_size(animators[0]);
    assert_int_equal(sinew_animator_snapshot_size(animators[1]), size);
    uint8_t *snapshots = malloc(2 * size);
    for (size_t i = 0; i < 2; i++)
        assert_ok(sinew_animator_save(animators[i], snapshots + i * size, size, &error));
    for (size_t i = 0; i < 2; i++)
        assert_ok(sinew_animator_restore(animators[!i], snapshots + i * size, size, &error));
    free(snapshots);
}

static uint64_t first_seed = 1, last_seed = 48;

/*
 * Layers, masks, trees, fades, one-shots, reference poses, levels of detail, events, root motion and snapshots. IK and
 * added layers magnify the error.
 */
static void play_at_random(bool smooth) {
    static random_character character;
    int count = 0;
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        dice d = {NULL, 0, seed};
        sinew_graph *graph = NULL;
        const sinew_simd simd = (sinew_simd)(seed % 5);
        assert_int_equal(make_character(&character, &d, smooth, NULL), SINEW_OK);
        assert_int_equal(make_graph(&d, character.node_count,
                                    GRAPH_CONDITIONS | GRAPH_CUTS | (seed % 4 < 2 ? GRAPH_EXTRAS : 0), NULL, &graph),
                         SINEW_OK);
        sinew_animator *animators[2];
        count +=
            make_twins(character.model,
                       (sinew_animator_options){sizeof(sinew_animator_options), graph, .inertial = true,
                                                .simd = sinew_simd_supported(simd) ? simd : SINEW_SIMD_BEST},
                       OPTIONS(.error = smooth ? FINE : 2 * FINE, .value_error = FINE, .root_node = "n1"), animators);

        for (int call = 0; call < 300; call++) {
            dice same = d;
            assert_int_equal(random_call(animators[0], &d, false, true), random_call(animators[1], &same, false, true));
            if (call % 50 == 49)
                swap_states(animators);
            assert_animators_agree(animators, 300 * FINE);
        }
        for (int i = 0; i < 2; i++)
            sinew_animator_destroy(animators[i]);
        sinew_graph_release(graph);
        sinew_model_release(character.model);
    }
    assert_true(count > 0);
}

TEST(random_play_gives_the_same_results) {
    play_at_random(true);
}

TEST(random_play_with_steps_and_wide_turns_does_too) {
    play_at_random(false);
}

/* Updates as long as the keys are apart land within rounding of each key, where either side would be far out. */
TEST(looped_steps_change_in_the_same_update) {
    for (int i = 0; i < 4; i++) {
        const sinew_clip *clip =
            make_clip(RECIPE(.traits = i % 2 ? STEPS : REPEATS, .keys = 31, .targets = 2, .nodes = 3));
        sinew_model *model = NULL;
        assert_ok(sinew_model_create(
            SINEW_WITH(sinew_model_desc, .rig = sinew_clip_rig(clip), .clips = &clip, .clip_count = 1), &model,
            &error));
        sinew_animator *animators[2];
        const int count = make_twins(model, (sinew_animator_options){.size = sizeof(sinew_animator_options)},
                                     OPTIONS(.value_error = 1e-4), animators);
        assert_int_equal(count, 1);
        const sinew_playback playback = i / 2 ? SINEW_PLAYBACK_LOOP_BACKWARD : SINEW_PLAYBACK_LOOP_FORWARD;
        for (int k = 0; k < 2; k++)
            assert_ok(sinew_layer_play_clip(animators[k], 0, 0, playback, 1, NULL, &error));
        for (int frame = 0; frame < 1000; frame++) {
            for (int k = 0; k < 2; k++)
                assert_ok(sinew_animator_update(animators[k], 1.0 / 30, &error));
            assert_animators_agree(animators, 1e-4);
        }
        for (int k = 0; k < 2; k++)
            sinew_animator_destroy(animators[k]);
        sinew_model_release(model);
        sinew_clip_release(clip);
    }
}

/* Gives both back. */
static void assert_clips_near(sinew_clip *wanted, sinew_clip *got, double tolerance) {
    const sinew_compress_report found = measure(wanted, got, NULL, SINEW_SIMD_BEST);
    assert_near(found.error, 0, tolerance);
    assert_near(found.value_error, 0, 10 * tolerance);
    assert_true(sinew_clip_duration(wanted) == sinew_clip_duration(got));
    const sinew_rig *rig = sinew_clip_rig(wanted);
    for (int i = 0; i < 4 * sinew_rig_node_count(rig); i++)
        assert_int_equal(sinew_clip_animates(got, i / 4, (sinew_channel)(i % 4)),
                         sinew_clip_animates(wanted, i / 4, (sinew_channel)(i % 4)));
    sinew_clip_release(wanted);
    sinew_clip_release(got);
}

static recipe varied(uint64_t i) {
    static const unsigned traits[] = {0, SLIDING | GROWING | UNEVEN | REPEATS, MIXED | OWN_TIMES | GROWING};
    return (recipe){i, traits[i % 3], .nodes = 7, .keys = i % 3 == 2 ? 5 : 36, .targets = 3, .properties = 2};
}

TEST(its_curves_read_back_as_it_plays_and_compress_again) {
    for (uint64_t i = 0; i < 6; i++) {
        const recipe r = varied(i);
        sinew_clip *clip = make_clip(&r);
        sinew_clip *small = compressed(clip, NULL, NULL);
        sinew_curves *curves = NULL;
        sinew_clip *floats = NULL;
        assert_ok(sinew_curves_read(small, &curves, &error));
        assert_ok(sinew_clip_create(sinew_clip_rig(clip), sinew_curves_desc(curves), &floats, &error));
        sinew_curves_destroy(curves);
        assert_clips_near(clip, checked(small, NULL), 2e-4);
        assert_clips_near(small, floats, 2e-6);
    }
}

TEST(it_binds_to_a_like_rig_and_to_a_larger_one) {
    for (uint64_t i = 0; i < 6; i++) {
        recipe r = varied(i);
        sinew_clip *clips[2] = {make_clip(&r), NULL};
        clips[1] = compressed(clips[0], NULL, NULL);
        r.properties += (int)(i % 2);
        sinew_rig *rig = make_rig(&r);
        sinew_clip *bound[2];
        for (int k = 0; k < 2; k++) {
            assert_ok(sinew_clip_bind(clips[k], rig, NULL, &bound[k], &error));
            sinew_clip_release(clips[k]);
        }
        assert_true(i % 2 || sinew_clip_compressed_curves(bound[1], NULL));
        assert_clips_near(bound[0], bound[1], 1e-4);
        sinew_rig_release(rig);
    }
}

TEST(it_takes_other_events) {
    sinew_clip *clip = make_clip(RECIPE(.targets = 2));
    sinew_clip *small = compressed(clip, NULL, NULL);
    sinew_clip *made = NULL;
    assert_ok(sinew_clip_with_events(small, SINEW_WITH(sinew_event_desc, .name = "step"), 1, &made, &error));
    sinew_clip_release(small);
    assert_string_equal(sinew_clip_event(made, 0)->name, "step");
    assert_clips_near(clip, made, 1e-4);
}

/* Keys are 1/30 s apart, and each may be out by the bound. */
TEST(its_velocities_are_the_originals) {
    for (uint64_t i = 0; i < 4; i++) {
        sinew_clip *clip = make_clip(RECIPE(.seed = i, .traits = GROWING | (i % 2 ? REPEATS : 0), .keys = 40));
        sinew_clip *small = compressed(clip, OPTIONS(.error = FINE), NULL);
        for (int half = -1; half <= 80; half++) {
            const double times[] = {(float)(half / 60.0), half / 60.0};
            for (int j = 0; j < 2; j++) {
                sinew_velocity wanted;
                sinew_velocity got;
                assert_ok(sinew_clip_velocity(clip, 11, times[j], &wanted, &error));
                assert_ok(sinew_clip_velocity(small, 11, times[j], &got, &error));
                for (int k = 0; k < 3; k++) {
                    assert_near(got.linear[k], wanted.linear[k], 4 * FINE * 30);
                    assert_near(got.angular[k], wanted.angular[k], 4 * FINE * 30 / 0.03);
                }
            }
        }
        sinew_clip_release(small);
        sinew_clip_release(clip);
    }
}

static sinew_rig *make_biped(float size) {
    static const struct {
        const char *name;
        int parent;
        float place[3];
    } bones[] = {{"Hips", -1, {0, 1, 0}},
                 {"Spine", 0, {0, 0.3F, 0}},
                 {"Head", 1, {0, 0.3F, 0}},
                 {"LeftUpLeg", 0, {0.1F, -0.1F, 0}},
                 {"LeftLeg", 3, {0, -0.4F, 0.02F}},
                 {"LeftFoot", 4, {0, -0.4F, -0.02F}},
                 {"RightUpLeg", 0, {-0.1F, -0.1F, 0}},
                 {"RightLeg", 6, {0, -0.4F, 0.02F}},
                 {"RightFoot", 7, {0, -0.4F, -0.02F}},
                 {"LeftArm", 1, {0.2F, 0.2F, 0}},
                 {"LeftForeArm", 9, {0.3F, 0, 0}},
                 {"LeftHand", 10, {0.3F, 0, 0}},
                 {"RightArm", 1, {-0.2F, 0.2F, 0}},
                 {"RightForeArm", 12, {-0.3F, 0, 0}},
                 {"RightHand", 13, {-0.3F, 0, 0}}};
    sinew_transform rests[15];
    sinew_node_desc nodes[15];
    for (int i = 0; i < 15; i++) {
        const float *place = bones[i].place;
        rests[i] = (sinew_transform){.translation = {size * place[0], size * place[1], size * place[2]},
                                     .rotation = {0, 0, 0, 1},
                                     .scale = {1, 1, 1}};
        nodes[i] = (sinew_node_desc){sizeof *nodes, bones[i].name, &rests[i], .parent = bones[i].parent};
    }
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = 15), &rig, &error));
    return rig;
}

TEST(it_is_mirrored_and_retargeted) {
    sinew_rig *rigs[2] = {make_biped(1), make_biped(0.7F)};
    sinew_clip *motion = make_clip(RECIPE(.nodes = 15, .speed = 0.03));
    sinew_curves *curves = NULL;
    sinew_clip *clips[2];
    assert_ok(sinew_curves_read(motion, &curves, &error));
    assert_ok(sinew_clip_create(rigs[0], sinew_curves_desc(curves), &clips[0], &error));
    sinew_curves_destroy(curves);
    sinew_clip_release(motion);
    clips[1] = compressed(clips[0], NULL, NULL);
    sinew_humanoid map;
    assert_ok(sinew_humanoid_find(rigs[0], NULL, &map, &error));
    sinew_clip *mirrored[2];
    sinew_clip *moved[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(sinew_clip_mirror(clips[i], NULL, &mirrored[i], &error));
        assert_ok(sinew_clip_retarget(clips[i], rigs[1],
                                      SINEW_WITH(sinew_retarget_options, .from_humanoid = &map, .to_humanoid = &map),
                                      &moved[i], &error));
    }
    assert_clips_near(mirrored[0], mirrored[1], 1e-4);
    assert_clips_near(moved[0], moved[1], 1e-3);
    for (int i = 0; i < 2; i++) {
        sinew_clip_release(clips[i]);
        sinew_rig_release(rigs[i]);
    }
}

/* Two arguments choose other seeds for the random play. */
int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = strtoull(arguments[1], NULL, 10);
        last_seed = strtoull(arguments[2], NULL, 10);
        cmocka_set_test_filter("random*");
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_play_gives_the_same_results),
        cmocka_unit_test(random_play_with_steps_and_wide_turns_does_too),
        cmocka_unit_test(looped_steps_change_in_the_same_update),
        cmocka_unit_test(its_curves_read_back_as_it_plays_and_compress_again),
        cmocka_unit_test(it_binds_to_a_like_rig_and_to_a_larger_one),
        cmocka_unit_test(it_takes_other_events),
        cmocka_unit_test(its_velocities_are_the_originals),
        cmocka_unit_test(it_is_mirrored_and_retargeted),
    };
    return RUN_IN_BOTH_LAYOUTS(tests);
}
