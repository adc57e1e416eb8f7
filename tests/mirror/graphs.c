/* Mirrored states and children: an animator that mirrors them all against one that mirrors none. */
#include "body.h"

enum {
    CLIPS = 4
};

typedef struct scene {
    body body;
    sinew_clip *clips[CLIPS];
} scene;

static scene make_scene(uint64_t seed, const sinew_allocator *allocator) {
    scene s = {.body = make_body(&seed, PLACED | POSED_REST, allocator)};
    const unsigned arm = 1U << COLLAR | 1U << ARM | 1U << HAND;
    s.clips[0] = random_clip(&s.body, &seed, ALL_JOINTS, "Walk");
    s.clips[1] = random_clip(&s.body, &seed, 1U << HIPS | 1U << THIGH, "Limp");
    s.clips[2] = random_clip(&s.body, &seed, arm, "Wave");
    s.clips[3] = random_clip(&s.body, &seed, arm | 1U << SPINE, "Lean");
    return s;
}

static void free_scene(const scene *s) {
    for (int i = 0; i < CLIPS; i++)
        sinew_clip_release(s->clips[i]);
    sinew_model_release(s->body.model);
}

/* A tree, a partial clip over it, and two additive layers. `children` is for the tree's, and `states` for all. */
static sinew_graph *make_graph(bool states, bool children, bool root_motion) {
    sinew_graph_builder *builder = NULL;
    assert_ok(sinew_graph_builder_create(NULL, &builder, &error));
    assert_ok(
        sinew_graph_add_parameter(builder, SINEW_WITH(sinew_parameter_desc, .name = "hurt", .value = 0.3), &error));
    assert_ok(sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, &error));
    assert_ok(sinew_graph_add_state(
        builder,
        SINEW_WITH(sinew_state_desc, .name = "Move", .tree = SINEW_TREE_1D, .parameter_x = "hurt", .mirror = states), 1,
        &error));
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_graph_add_child(
            builder, -1,
            SINEW_WITH(sinew_child_desc, .name = i ? "Limp" : "Walk", .point = {(float)i}, .mirror = children), 1, NULL,
            &error));
    const sinew_layer_desc layers[] = {
        {sizeof *layers, "Wave", .blend = SINEW_BLEND_OVERWRITE},
        {sizeof *layers, "Lean", .blend = SINEW_BLEND_ADDITIVE},
        {sizeof *layers, "Lean more", .blend = SINEW_BLEND_ADDITIVE, .reference_clip = "Walk", .reference_time = 0.4}};
    for (int i = 0; i < 3; i++) {
        assert_ok(sinew_graph_add_layer(builder, &layers[i], 0.6F, &error));
        assert_ok(sinew_graph_add_state(
            builder, SINEW_WITH(sinew_state_desc, .name = i ? "Lean" : "Wave", .mirror = states), 1, &error));
    }
    assert_ok(sinew_graph_set_root_motion(builder, root_motion ? "Hips" : NULL,
                                          SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW, &error));
    sinew_graph *graph = NULL;
    assert_ok(sinew_graph_build(builder, &graph, &error));
    sinew_graph_builder_destroy(builder);
    return graph;
}

static int clips_made;

static sinew_status counted_mirror(const sinew_clip *clip, const sinew_mirror_options *options, sinew_clip **result,
                                   sinew_error *error) {
    clips_made++;
    return sinew_clip_mirror(clip, options, result, error);
}

/* Takes over the graph. */
static sinew_status create(const scene *s, sinew_graph *graph, sinew_mirror_function *mirror, sinew_animator **animator,
                           sinew_error *error) {
    const sinew_status status = sinew_animator_create(s->body.model,
                                                      SINEW_WITH(sinew_animator_options, .graph = graph,
                                                                 .clips = (const sinew_clip *const *)s->clips,
                                                                 .clip_count = CLIPS, .mirror = mirror),
                                                      animator, error);
    sinew_graph_release(graph);
    return status;
}

static sinew_animator *animator_of(const scene *s, sinew_graph *graph) {
    sinew_animator *animator = NULL;
    assert_ok(create(s, graph, counted_mirror, &animator, &error));
    return animator;
}

static double error_after(const scene *s, sinew_animator *a, sinew_animator *b, double dt) {
    assert_ok(sinew_animator_update(a, dt, &error));
    assert_ok(sinew_animator_update(b, dt, &error));
    return reflection_error(&s->body, sinew_animator_pose(a), sinew_animator_pose(b));
}

TEST(trees_partial_and_additive_layers_are_reflected_over_a_lopsided_rest_pose) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const scene s = make_scene(seed, NULL);
        sinew_animator *plain = animator_of(&s, make_graph(false, false, false));
        sinew_animator *mirrored = animator_of(&s, make_graph(true, false, false));
        for (int step = 0; step < 10; step++)
            assert_near(error_after(&s, mirrored, plain, 0.13), 0, 1e-4);
        sinew_animator_destroy(plain);
        sinew_animator_destroy(mirrored);
        free_scene(&s);
    }
}

TEST(root_motion_and_events_are_reflected) {
    uint64_t seed = 1;
    scene s = {.body = make_body(&seed, NEGATIVE, NULL)};
    static const char *const names[] = {"Walk", "Limp", "Wave", "Lean"};
    for (int i = 0; i < CLIPS; i++)
        s.clips[i] = random_clip(&s.body, &seed, i < 2 ? ALL_JOINTS : 1U << ARM, names[i]);
    sinew_animator *animators[] = {animator_of(&s, make_graph(false, false, true)),
                                   animator_of(&s, make_graph(true, false, true))};
    double travel = 0;
    int events = 0;
    for (int step = 0; step < 20; step++) {
        assert_near(error_after(&s, animators[1], animators[0], 0.13), 0, 1e-4);
        float moves[2][4];
        for (int i = 0; i < 2; i++)
            sinew_animator_root_delta(animators[i], moves[i], &moves[i][3]);
        for (int k = 0; k < 4; k++)
            assert_near(moves[1][k], k % 3 ? moves[0][k] : -moves[0][k], 1e-4);
        travel += fabsf(moves[0][0] * moves[0][3]);
        for (int i = 0; i < sinew_animator_event_count(animators[0]); i++) {
            const sinew_event_desc *was = sinew_animator_event(animators[0], i)->data;
            if (was)
                assert_string_equal(sinew_animator_event(animators[1], i)->data->name,
                                    *was->name == 'l' ? "right" : "left");
            events += was != NULL;
        }
    }
    assert_true(travel > 0.1 && events > 4);
    for (int i = 0; i < 2; i++)
        sinew_animator_destroy(animators[i]);
    free_scene(&s);
}

static void keep_base_only(sinew_animator *animator) {
    while (sinew_animator_layer_count(animator) > 1)
        assert_ok(sinew_animator_remove_layer(animator, 1, &error));
}

TEST(a_child_mirrors_by_itself_by_assignment_and_back_under_a_mirrored_state) {
    const scene s = make_scene(2, NULL);
    sinew_animator *twice = animator_of(&s, make_graph(true, true, false));
    sinew_animator *children = animator_of(&s, make_graph(false, true, false));
    sinew_animator *assigned = animator_of(&s, make_graph(false, false, false));
    const sinew_assign_options options = {sizeof options, .set_mirror = true, .mirror = true};
    assert_ok(sinew_layer_assign(assigned, 0, "Move.Walk", "Walk", &options, &error));
    assert_ok(sinew_layer_assign(assigned, 0, "Move.Limp", "Walk", &options, &error));
    assert_ok(sinew_layer_assign(assigned, 0, "Move.Limp", "Limp", NULL, &error));
    /* An assignment outlasts a change of graph. */
    sinew_graph *graph = make_graph(false, false, false);
    assert_ok(sinew_animator_set_graph(assigned, graph, &error));
    sinew_graph_release(graph);
    sinew_animator *const all[] = {twice, children, assigned};
    for (int i = 0; i < 3; i++) {
        keep_base_only(all[i]);
        assert_ok(sinew_animator_update(all[i], 0.37, &error));
    }
    assert_near(error_after(&s, children, twice, 0), 0, 1e-4);
    assert_near(error_after(&s, assigned, twice, 0), 0, 1e-4);
    for (int i = 0; i < 3; i++)
        sinew_animator_destroy(all[i]);
    free_scene(&s);
}

TEST(each_image_is_made_once_and_again_for_a_new_clip) {
    scene s = make_scene(3, NULL);
    clips_made = 0;
    sinew_animator *plain = animator_of(&s, make_graph(false, false, false));
    assert_int_equal(clips_made, 0);
    sinew_animator_destroy(animator_of(&s, make_graph(true, false, false)));
    assert_int_equal(clips_made, 5);
    sinew_animator *mirrored = animator_of(&s, make_graph(true, false, false));
    assert_ok(sinew_animator_add_layer(mirrored, "More", 1, NULL, SINEW_BLEND_OVERWRITE, NULL, &error));
    assert_int_equal(clips_made, 5);
    assert_int_equal(sinew_animator_clip_count(mirrored), CLIPS);

    sinew_clip *other = random_clip(&s.body, &(uint64_t){9}, ALL_JOINTS, "Limp");
    assert_ok(sinew_animator_set_clip(plain, other, &error));
    assert_ok(sinew_animator_set_clip(mirrored, other, &error));
    sinew_clip_release(other);
    assert_int_equal(clips_made, 6);
    assert_near(error_after(&s, mirrored, plain, 0.4), 0, 1e-4);
    sinew_animator_destroy(plain);
    sinew_animator_destroy(mirrored);
    free_scene(&s);
}

TEST(a_snapshot_fits_only_a_graph_that_mirrors_alike) {
    const scene s = make_scene(4, NULL);
    sinew_animator *first = animator_of(&s, make_graph(true, false, true));
    sinew_animator *second = animator_of(&s, make_graph(true, false, true));
    sinew_animator *plain = animator_of(&s, make_graph(false, false, true));
    const size_t size = sinew_animator_snapshot_size(first);
    void *bytes = malloc(size);
    assert_ok(sinew_animator_update(first, 0.6, &error));
    assert_ok(sinew_animator_save(first, bytes, size, &error));
    assert_ok(sinew_animator_restore(second, bytes, size, &error));
    assert_memory_equal(sinew_animator_pose(first)->matrices, sinew_animator_pose(second)->matrices,
                        NODES * sizeof(float[12]));
    assert_fails(sinew_animator_restore(plain, bytes, size, &error), SINEW_ERROR_DATA, "another animator");
    free(bytes);
    sinew_animator_destroy(first);
    sinew_animator_destroy(second);
    sinew_animator_destroy(plain);
    free_scene(&s);
}

TEST(failures_say_what_is_missing_and_leak_nothing) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    const scene s = make_scene(5, &allocator);
    sinew_animator *animator = NULL;
    assert_fails(create(&s, make_graph(false, true, false), NULL, &animator, &error), SINEW_ERROR_UNSUPPORTED,
                 "layer \"Base\": state \"Move\": it is mirrored, so link sinew_motion");
    for (size_t failures = 1; !animator; failures++) {
        memory.fail_at = memory.requests + failures;
        const sinew_status status = create(&s, make_graph(true, false, true), sinew_clip_mirror, &animator, NULL);
        assert_int_equal(status, memory.requests >= memory.fail_at ? SINEW_ERROR_MEMORY : SINEW_OK);
    }
    sinew_animator_destroy(animator);
    free_scene(&s);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_partial_and_additive_layers_are_reflected_over_a_lopsided_rest_pose),
        cmocka_unit_test(root_motion_and_events_are_reflected),
        cmocka_unit_test(a_child_mirrors_by_itself_by_assignment_and_back_under_a_mirrored_state),
        cmocka_unit_test(each_image_is_made_once_and_again_for_a_new_clip),
        cmocka_unit_test(a_snapshot_fits_only_a_graph_that_mirrors_alike),
        cmocka_unit_test(failures_say_what_is_missing_and_leak_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
