/* What goes into a cooked file comes out of it. */
#include "fixture.h"

#include "base/compiler.h"

#include <sinew/io.h>
#include <sinew/mirror.h>

#include <stdio.h>

/* The default bound, and the rounding of floats. */
#define BOUND 1.05e-4

static void assert_same_text(const char *a, const char *b) {
    assert_int_equal(!a, !b);
    if (a && b)
        assert_string_equal(a, b);
}

#define SAME(field) assert_true(a->field == b->field)
#define SAME_TEXT(field) assert_same_text(a->field, b->field)
#define SAME_ARRAY(field, count) assert_memory_equal(a->field, b->field, (size_t)(count) * sizeof *a->field)

static void assert_same_mesh(const sinew_mesh *first, const sinew_mesh *second) {
    const sinew_mesh_desc *a = sinew_mesh_data(first);
    const sinew_mesh_desc *b = sinew_mesh_data(second);
    const int count = a->vertex_count;
    SAME(topology), SAME(vertex_count), SAME(influence_count), SAME(index_count), SAME(target_count);
    SAME_ARRAY(positions, 3 * count), SAME_ARRAY(normals, 3 * count), SAME_ARRAY(tangents, 4 * count);
    SAME_ARRAY(texcoords[0], 2 * count), SAME_ARRAY(texcoords[1], 2 * count), SAME_ARRAY(colors, 4 * count);
    SAME_ARRAY(joints, 2 * count), SAME_ARRAY(weights, 2 * count), SAME_ARRAY(indices, a->index_count);
    for (int layer = 0; layer < 3 * a->target_count; layer++) {
        float texels[2][4 * 32];
        assert_ok(sinew_mesh_morph_texture(first, layer, texels[0], 32, &error));
        assert_ok(sinew_mesh_morph_texture(second, layer, texels[1], 32, &error));
        assert_memory_equal(texels[0], texels[1], sizeof texels[0]);
    }
}

static void assert_same_texture(const sinew_texture *a, const sinew_texture *b) {
    SAME(image), SAME(texcoord), SAME(wrap_u), SAME(wrap_v), SAME(nearest), SAME_ARRAY(transform, 6);
}

static void assert_same_material(const sinew_material *a, const sinew_material *b) {
    SAME_TEXT(name), SAME_ARRAY(base_color, 4), SAME_ARRAY(emissive, 3), SAME_TEXT(base_color_property);
    SAME(alpha), SAME(alpha_cutoff), SAME(double_sided), SAME(unlit);
    assert_same_texture(a->base_color_texture, b->base_color_texture);
    assert_same_texture(a->emissive_texture, b->emissive_texture);
}

static void assert_same_part(const sinew_part *a, const sinew_part *b) {
    SAME(node), SAME(primitive), SAME(skin), SAME(material), SAME(hidden);
    assert_same_mesh(a->mesh, b->mesh);
}

static void assert_same_skin(const sinew_skin_desc *a, const sinew_skin_desc *b) {
    SAME_TEXT(name), SAME(joint_count), SAME_ARRAY(nodes, a->joint_count),
        SAME_ARRAY(inverse_binds, 12 * a->joint_count);
}

static void assert_same_event(const sinew_event_desc *a, const sinew_event_desc *b) {
    SAME(time), SAME(number), SAME_TEXT(name), SAME_TEXT(string), SAME_TEXT(json);
}

static void assert_same_humanoid(const sinew_humanoid *a, const sinew_humanoid *b) {
    SAME_ARRAY(nodes, SINEW_ROLE_COUNT), SAME_ARRAY(doubts, SINEW_ROLE_COUNT), SAME_ARRAY(given, SINEW_ROLE_COUNT);
    SAME_TEXT(reason);
}

TEST(everything_comes_back) {
    sinew_model *source = make_model(NULL);
    const cooked_file file = cook(source, NULL);
    sinew_model *model = open_file(file, NULL);
    const sinew_rig *rig = sinew_model_rig(model);

    /* A mask fits only a rig with the same names, rest pose, targets, properties and lanes, bit for bit. */
    sinew_mask *mask;
    assert_ok(sinew_mask_create_subtree(sinew_model_rig(source), "Hip", &mask, &error));
    assert_true(sinew_mask_fits(mask, rig));
    sinew_mask_release(mask);
    assert_same_humanoid(sinew_rig_humanoid(sinew_model_rig(source)), sinew_rig_humanoid(rig));

    assert_int_equal(sinew_model_clip_count(model), 3);
    for (int i = 0; i < 3; i++) {
        const sinew_clip *a = sinew_model_clip(source, i);
        const sinew_clip *b = sinew_model_clip(model, i);
        assert_same_text(sinew_clip_name(a), sinew_clip_name(b));
        assert_same_text(sinew_clip_alias(a), sinew_clip_alias(b));
        assert_true(sinew_clip_duration(a) == sinew_clip_duration(b));
        assert_int_equal(sinew_clip_event_count(b), 2);
        for (int event = 0; event < 2; event++)
            assert_same_event(sinew_clip_event(a, event), sinew_clip_event(b, event));
    }
    assert_int_equal(sinew_model_find_clip(model, "walk", NULL), 0);
    assert_int_equal(sinew_model_find_clip(model, "mixamo.com", NULL), 1);
    assert_int_equal(sinew_model_find_clip(model, "Bow", NULL), 2);
    assert_same_clips(source, model, BOUND);

    assert_int_equal(sinew_model_part_count(model), 2);
    for (int i = 0; i < 2; i++)
        assert_same_part(sinew_model_part(source, i), sinew_model_part(model, i));
    assert_ptr_equal(sinew_model_part(model, 0)->mesh, sinew_model_part(model, 1)->mesh);
    assert_same_skin(sinew_skin_data(sinew_model_skin(source, 0)), sinew_skin_data(sinew_model_skin(model, 0)));
    assert_same_material(sinew_model_material(source, 0), sinew_model_material(model, 0));
    assert_memory_equal(sinew_model_visibility(model, 0), sinew_model_visibility(source, 0), sizeof(sinew_visibility));
    assert_string_equal(sinew_model_image(model, 1)->name, "fur.png");
    assert_int_equal(sinew_model_image(model, 1)->byte_count, 5);
    assert_memory_equal(sinew_model_image(model, 1)->bytes, "pixel", 5);

    sinew_model_release(model);
    sinew_model_release(source);
    free(file.bytes);
}

static void step(sinew_animator *animators[2], int count) {
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 2; k++)
            assert_ok(sinew_animator_update(animators[k], 0.07, &error));
        assert_same_pose(animators[0], animators[1], 4 * BOUND);
        assert_int_equal(sinew_animator_event_count(animators[0]), sinew_animator_event_count(animators[1]));
    }
}

static void assert_snapshots_cross_over(const sinew_model *source, const sinew_model *model) {
    sinew_animator *animators[2];
    assert_ok(sinew_animator_create(source, SINEW_WITH(sinew_animator_options, .mirror = sinew_clip_mirror),
                                    &animators[0], &error));
    assert_ok(sinew_animator_create(model, NULL, &animators[1], &error));
    assert_int_equal(sinew_graph_layer_count(sinew_animator_graph(animators[1])), 2);
    step(animators, 20);
    assert_ok(sinew_animator_set_trigger(animators[0], 1, false, &error));
    assert_ok(sinew_animator_update(animators[0], 0.1, &error));
    const size_t size = sinew_animator_snapshot_size(animators[0]);
    void *snapshot = malloc(size);
    assert_ok(sinew_animator_save(animators[0], snapshot, size, &error));
    assert_ok(sinew_animator_restore(animators[1], snapshot, size, &error));
    step(animators, 20);

    free(snapshot);
    sinew_animator_destroy(animators[0]);
    sinew_animator_destroy(animators[1]);
}

TEST(the_graph_plays_and_snapshots_cross_over) {
    sinew_model *source = make_model(NULL);
    const cooked_file file = cook(source, SINEW_WITH(sinew_cook_options, .skip_meshes = true));
    sinew_model *model = open_file(file, NULL);
    assert_int_equal(sinew_model_part_count(model) + sinew_model_skin_count(model) + sinew_model_image_count(model), 0);
    const sinew_animator_options *a = sinew_model_animator_options(source);
    const sinew_animator_options *b = sinew_model_animator_options(model);
    SAME(normalize_weights), SAME(inertial), SAME(event_capacity), SAME_TEXT(root_bone), SAME_TEXT(entity_name);

    assert_snapshots_cross_over(source, model);
    sinew_model_release(model);
    sinew_model_release(source);
    free(file.bytes);
}

TEST(a_bound_that_floats_cannot_keep_leaves_floats) {
    sinew_model *source = make_model(NULL);
    const cooked_file file =
        cook(source, SINEW_WITH(sinew_cook_options, .compression = SINEW_WITH(sinew_compress_options, .error = 1e-12,
                                                                              .value_error = 1e-12)));
    sinew_model *model = open_file(file, NULL);
    assert_null(sinew_clip_compressed_curves(sinew_model_clip(model, 0), NULL));
    assert_same_clips(source, model, 1e-6);
    assert_snapshots_cross_over(source, model);
    sinew_model_release(model);
    sinew_model_release(source);
    free(file.bytes);
}

static void note_progress(void *user, double done) {
    double *last = user;
    assert_true(done >= *last && done <= 1);
    *last = done;
}

static void run_backwards(void *user, int count, void (*task)(void *context, int index), void *context) {
    (void)user;
    while (count--)
        task(context, count);
}

TEST(threads_change_no_byte) {
    const cooked_file plain = cook_model();
    sinew_model *model = make_model(NULL);
    sinew_pool *pool;
    assert_ok(sinew_pool_create(3, NULL, &pool, &error));
    const sinew_parallel *ways[] = {sinew_pool_parallel(pool), &(sinew_parallel){run_backwards, NULL}};
    for (int i = 0; i < 2; i++) {
        double done = 0;
        const cooked_file file =
            cook(model, SINEW_WITH(sinew_cook_options, .parallel = ways[i], .progress = note_progress, .user = &done));
        assert_true(done == 1);
        assert_int_equal(file.size, plain.size);
        assert_memory_equal(file.bytes, plain.bytes, plain.size);
        free(file.bytes);
    }
    sinew_pool_destroy(pool);
    sinew_model_release(model);
    free(plain.bytes);
}

static void give_back(void *user) {
    cooked_file *file = user;
    assert_non_null(file->bytes);
    free(file->bytes);
    file->bytes = NULL;
}

TEST(the_bytes_are_given_back_after_the_last_clip) {
    cooked_file file = cook_model();
    sinew_model *source = make_model(NULL);
    sinew_model *model = open_file(file, SINEW_WITH(sinew_open_options, .release = give_back, .user = &file));
    const unsigned char *image = sinew_model_image(model, 1)->bytes;
    assert_true(image > file.bytes && image < file.bytes + file.size);
    sinew_clip *clip;
    assert_ok(sinew_clip_with_events(sinew_model_clip(model, 0), NULL, 0, &clip, &error));
    sinew_model_release(model);
    assert_non_null(file.bytes);

    const sinew_clip *clips[] = {clip};
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = sinew_clip_rig(clip), .clips = clips, .clip_count = 1), &model, &error));
    sinew_clip_release(clip);
    assert_same_clips(model, source, BOUND);
    sinew_model_release(model);
    assert_null(file.bytes);
    sinew_model_release(source);
}

TEST(a_copy_needs_no_bytes_and_no_alignment) {
    cooked_file file = cook_model();
    sinew_model *source = make_model(NULL);
    cooked_file moved = {malloc(file.size + 1), file.size};
    const void *odd = memcpy(moved.bytes + 1, file.bytes, file.size);
    sinew_model *model = NULL;
    assert_fails(sinew_model_open(odd, file.size, NULL, &model, &error), SINEW_ERROR_ARGUMENT, "multiple of 4");
    assert_ok(sinew_model_open(odd, file.size,
                               SINEW_WITH(sinew_open_options, .copy = true, .release = give_back, .user = &moved),
                               &model, &error));
    assert_null(moved.bytes);
    assert_same_clips(source, model, BOUND);
    assert_memory_equal(sinew_model_image(model, 1)->bytes, "pixel", 5);
    sinew_model_release(model);
    sinew_model_release(source);
    free(file.bytes);
}

static sinew_model *load(const sinew_load_options *options) {
    const cooked_file file = cook_model();
    assert_int_equal(sinew_format_of(file.bytes, file.size), SINEW_FORMAT_COOKED);
    sinew_model *model = NULL;
    assert_ok(sinew_model_load_memory(file.bytes, file.size, options, &model, &error));
    memset(file.bytes, 0xff, file.size);
    free(file.bytes);
    return model;
}

TEST(the_options_of_loading_apply) {
    sinew_model *source = make_model(NULL);
    sinew_model *model = load(SINEW_WITH(sinew_load_options, .skip_meshes = true));
    assert_int_equal(sinew_model_part_count(model) + sinew_model_image_count(model), 0);
    assert_int_equal(sinew_model_skin_count(model), 1);
    assert_same_clips(source, model, BOUND);
    sinew_model_release(model);

    model = load(SINEW_WITH(sinew_load_options, .skip_images = true, .clip = "run", .clip_name = "Run"));
    assert_int_equal(sinew_model_clip_count(model), 1);
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), "Run");
    assert_non_null(sinew_clip_compressed_curves(sinew_model_clip(model, 0), NULL));
    assert_null(sinew_model_material(model, 0)->base_color_texture);
    sinew_model_release(model);

    const sinew_property_desc own = {.size = sizeof own, .name = "heat", .width = 2};
    model = load(SINEW_WITH(sinew_load_options, .properties = &own, .property_count = 1));
    assert_int_equal(sinew_rig_find_property(sinew_model_rig(model), "heat", NULL), 0);
    assert_int_equal(sinew_model_visibility(model, 0)->property, 2);
    assert_non_null(sinew_model_animator_options(model));
    assert_same_clips(source, model, BOUND);
    sinew_model_release(model);
    sinew_model_release(source);
}

TEST(shells_reach_the_farthest_vertex) {
    const sinew_transform large = {{0, 5, 0}, {0, 0, 0, 1}, {2, 2, 2}};
    const sinew_node_desc nodes[] = {{.size = sizeof *nodes, .parent = -1, .rest = &large},
                                     {.size = sizeof *nodes, .parent = -1},
                                     {.size = sizeof *nodes, .parent = -1}};
    sinew_rig *rig;
    sinew_skin *skin;
    sinew_mesh *mesh;
    sinew_model *model;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = 3), &rig, &error));
    const float binds[24] = {0.5F, 0, 0, 0, 0, 0.5F, 0, -2.5F, 0, 0, 0.5F, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    assert_ok(sinew_skin_create(
        rig, SINEW_WITH(sinew_skin_desc, .joint_count = 2, .nodes = (const int[]){0, 2}, .inverse_binds = binds), &skin,
        &error));
    assert_ok(sinew_mesh_create(SINEW_WITH(sinew_mesh_desc, .vertex_count = 2,
                                           .positions = (const float[]){0, 5, 1, 3, 1, 0}, .influence_count = 1,
                                           .joints = (const uint32_t[]){0, 0}, .weights = (const float[]){1, 1}),
                                &mesh, &error));
    const sinew_part parts[] = {{.size = sizeof *parts, .node = 2, .mesh = mesh, .material = -1},
                                {.size = sizeof *parts, .node = 1, .mesh = mesh, .skin = -1, .material = -1}};
    assert_ok(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .skins = (const sinew_skin *[]){skin},
                                            .skin_count = 1, .parts = parts, .part_count = 2),
                                 &model, &error));
    float shells[3];
    assert_ok(sinew_model_shells(model, shells, &error));
    assert_near(shells[0], 5, 1e-6);
    assert_near(shells[1], sqrt(26), 1e-6);
    assert_near(shells[2], 0, 0);
    sinew_model_release(model);
    sinew_mesh_release(mesh);
    sinew_skin_release(skin);
    sinew_rig_release(rig);
}

/* Counts what is asked for in all, and not only what stays. */
static void *tally(void *user, size_t size) {
    *(size_t *)user += size;
    return malloc(size);
}

static void untally(void *user, void *block, size_t size) {
    (void)user;
    (void)size;
    free(block);
}

TEST(many_clips_open_in_little_memory) {
    sinew_model *source = NULL;
    if (sinew_model_load(SHARED_DIR "/models/KayKit-Knight/Knight.glb", NULL, &source, NULL) == SINEW_ERROR_FILE)
        skip();
    const cooked_file file = cook(source, SINEW_WITH(sinew_cook_options, .skip_meshes = true));
    size_t total = 0;
    sinew_model *model = open_file(file, SINEW_WITH(sinew_open_options, .allocator = {tally, untally, &total}));
    const size_t opening = total;
    sinew_animator *animator;
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    assert_ok(sinew_animator_update(animator, 0.1, &error));
    printf("%zu bytes to open, and %zu with the animator\n", opening, total);
#ifndef SN_ASAN /* which leaves gaps in arenas */
    assert_in_range(total, 1, 64 * 1024);
#endif
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    sinew_model_release(source);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(everything_comes_back),
                                       cmocka_unit_test(the_graph_plays_and_snapshots_cross_over),
                                       cmocka_unit_test(a_bound_that_floats_cannot_keep_leaves_floats),
                                       cmocka_unit_test(threads_change_no_byte),
                                       cmocka_unit_test(the_bytes_are_given_back_after_the_last_clip),
                                       cmocka_unit_test(a_copy_needs_no_bytes_and_no_alignment),
                                       cmocka_unit_test(the_options_of_loading_apply),
                                       cmocka_unit_test(shells_reach_the_farthest_vertex),
                                       cmocka_unit_test(many_clips_open_in_little_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
