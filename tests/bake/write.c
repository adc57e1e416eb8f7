/* Writing models that were built in code, and what the writer does when its memory, sink or arguments fail it. */
#include "bake/round_trip.h"

#include <sinew/deform.h>
#include <sinew/sinew.h>

#define EXAMPLE(name) SOURCE_DIR "/examples/" name

enum {
    NODES = 7,
    INFLUENCES = 6
};

static const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

static sinew_rig *make_rig(const sinew_allocator *allocator) {
    sinew_transform rests[NODES];
    sinew_node_desc nodes[NODES];
    for (int i = 0; i < NODES; i++) {
        rests[i] = (sinew_transform){{(float)i, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        nodes[i] = (sinew_node_desc){sizeof *nodes, .rest = &rests[i], .parent = i < 2 ? -1 : i - 2};
    }
    nodes[0].name = "Body";
    nodes[0].target_count = nodes[6].target_count = 2;
    nodes[0].target_names = (const char *const[]){"smile", NULL};
    nodes[0].target_weights = (const float[]){0.5F, 0};
    const sinew_property_desc tint = {sizeof tint, "tint", 4, .rest = {1, 0.5F, 0, 1}};
    sinew_rig *rig;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = NODES, .properties = &tint,
                                          .property_count = 1, .allocator = *allocator),
                               &rig, &error));
    return rig;
}

/* With a repeated joint, more influences than a set holds, and a target that moves one vertex. */
static sinew_mesh *make_mesh(void) {
    const uint32_t joints[3 * INFLUENCES] = {0, 1, 2, 3, 4, 4, 5, 0, 0, 0, 0, 0, 1, 2};
    const float weights[3 * INFLUENCES] = {1, 2, 3, 4, 5, 6, 1, 0, 0, 0, 0, 0, 1, 1};
    const sinew_target_desc target = {sizeof target, .positions = (const float[9]){0, 0, 2}};
    sinew_mesh *mesh;
    assert_ok(sinew_mesh_create(SINEW_WITH(sinew_mesh_desc, .vertex_count = 3, .positions = corners, .normals = corners,
                                           .influence_count = INFLUENCES, .joints = joints, .weights = weights,
                                           .target_count = 1, .targets = &target),
                                &mesh, &error));
    return mesh;
}

/* Its first node has a skinned part, a rigid one and a hidden one, which no glTF node can have together. */
static sinew_model *make_model(const sinew_allocator *allocator) {
    sinew_rig *rig = make_rig(allocator);
    sinew_mesh *mesh = make_mesh();
    sinew_skin *skin;
    assert_ok(sinew_skin_create(
        rig, SINEW_WITH(sinew_skin_desc, .joint_count = 6, .nodes = (const int[]){1, 2, 3, 4, 5, 1}), &skin, &error));
    const sinew_part parts[] = {{sizeof *parts, .mesh = mesh, .skin = 0, .material = 0},
                                {sizeof *parts, .mesh = mesh, .skin = -1, .material = 1},
                                {sizeof *parts, .mesh = mesh, .skin = -1, .material = -1, .hidden = true}};
    const sinew_image images[] = {{sizeof *images, "skin.png", "\x89PNG", 4}, {sizeof *images, "glow.tga", "TGA", 3}};
    const sinew_texture turned = {sizeof turned,  0, 1, {0, 2, 0.25F, -3, 0, 0.5F}, SINEW_WRAP_CLAMP, SINEW_WRAP_MIRROR,
                                  .nearest = true};
    const sinew_material materials[] = {
        {sizeof *materials, "Skin", .emissive = {4, 2, 0}, .base_color_texture = &turned,
         .emissive_texture = SINEW_WITH(sinew_texture, .image = 1), .alpha = SINEW_ALPHA_MASK, .alpha_cutoff = 0.25F,
         .double_sided = true, .unlit = true},
        {sizeof *materials, .base_color_property = "tint"}};
    const sinew_curve_desc curve = {
        sizeof curve,    SINEW_CHANNEL_PROPERTY,         "tint",
        .key_count = 2,  .times = (const float[]){0, 1}, .values = (const float[8]){1, 1, 1, 1},
        .value_count = 8};
    const sinew_event_desc event = {sizeof event, 0.5, "step", 2, "left", .json = "{\"loud\": true}"};
    sinew_clip *clip;
    assert_ok(sinew_clip_create(rig,
                                SINEW_WITH(sinew_clip_desc, .name = "Fade", .curves = &curve, .curve_count = 1,
                                           .events = &event, .event_count = 1),
                                &clip, &error));
    const sinew_model_desc desc = {sizeof desc,
                                   rig,
                                   (const sinew_clip *[]){clip},
                                   1,
                                   (const sinew_skin *[]){skin},
                                   1,
                                   parts,
                                   3,
                                   materials,
                                   2,
                                   images,
                                   .image_count = 2};
    sinew_model *model;
    assert_ok(sinew_model_create(&desc, &model, &error));
    sinew_clip_release(clip);
    sinew_skin_release(skin);
    sinew_mesh_release(mesh);
    sinew_rig_release(rig);
    return model;
}

static void assert_same_vertices(const sinew_model *got, int got_part, const sinew_model *want, int want_part) {
    float a[9], b[9];
    assert_ok(sinew_model_deform(got, got_part, sinew_rig_rest_pose(sinew_model_rig(got)),
                                 SINEW_WITH(sinew_vertices, .capacity = 3, .positions = a), &error));
    assert_ok(sinew_model_deform(want, want_part, sinew_rig_rest_pose(sinew_model_rig(want)),
                                 SINEW_WITH(sinew_vertices, .capacity = 3, .positions = b), &error));
    for (int i = 0; i < 9; i++)
        assert_near(a[i], b[i], 1e-5);
    assert_int_equal(sinew_model_part(got, got_part)->hidden, sinew_model_part(want, want_part)->hidden);
    assert_int_equal(sinew_model_part(got, got_part)->material, sinew_model_part(want, want_part)->material);
}

TEST(nodes_and_parts_come_back) {
    sinew_model *model = make_model(&(sinew_allocator){0}), *loaded = round_trip(model, NULL);
    const sinew_rig *rig = sinew_model_rig(loaded);
    assert_string_equal(sinew_rig_node(rig, 0)->name, "Body");
    assert_string_equal(sinew_rig_node(rig, 0)->target_names[0], "smile");
    assert_int_equal(sinew_rig_node(rig, 6)->target_count, 2);
    assert_memory_equal(sinew_rig_rest_pose(rig)->matrices, sinew_rig_rest_pose(sinew_model_rig(model))->matrices,
                        sizeof(float[NODES][12]));
    /* Part 1 is the flat triangle that gives node 6 its targets. */
    assert_int_equal(sinew_model_part_count(loaded), 4);
    for (int part = 0; part < 3; part++)
        assert_same_vertices(loaded, part ? part + 1 : 0, model, part);
    const sinew_mesh_desc *mesh = sinew_mesh_data(sinew_model_part(loaded, 0)->mesh);
    assert_int_equal(mesh->joints[0], 4);
    assert_near(mesh->weights[0], 11.0 / 21, 1e-6);
    assert_non_null(mesh->texcoords[1]);
    sinew_model_release(model);
    sinew_model_release(loaded);
}

static sinew_status as_jpeg(void *user, const sinew_image *image, sinew_sink out, sinew_error *error) {
    (void)user;
    const sinew_status status = out.write(out.user, "\xFF\xD8\xFF", 3, error);
    return status == SINEW_OK ? out.write(out.user, image->bytes, image->byte_count, error) : status;
}

TEST(materials_come_back) {
    int warnings = 0;
    sinew_model *model = make_model(&(sinew_allocator){0});
    sinew_model *loaded = round_trip(model, SINEW_WITH(sinew_write_options, .reporter = {count_problem, &warnings}));
    const sinew_material *skin = sinew_model_material(loaded, 0), *tinted = sinew_model_material(loaded, 1);
    const sinew_texture *texture = skin->base_color_texture;
    assert_true(skin->alpha == SINEW_ALPHA_MASK && skin->alpha_cutoff == 0.25F && skin->double_sided && skin->unlit);
    assert_true(skin->emissive[0] == 4 && skin->emissive[1] == 2);
    assert_true(texture->texcoord == 1 && texture->wrap_u == SINEW_WRAP_CLAMP && texture->wrap_v == SINEW_WRAP_MIRROR &&
                texture->nearest);
    for (int i = 0; i < 6; i++)
        assert_near(texture->transform[i], sinew_model_material(model, 0)->base_color_texture->transform[i], 1e-6);
    assert_true(tinted->base_color_property && tinted->base_color[1] == 0.5F);
    assert_true(warnings == 1 && !skin->emissive_texture);
    sinew_model_release(loaded);

    loaded = round_trip(model, SINEW_WITH(sinew_write_options, .image_converter = {as_jpeg, NULL}));
    assert_memory_equal(sinew_model_image(loaded, 1)->bytes, "\xFF\xD8\xFFTGA", 6);
    sinew_model_release(loaded);
    sinew_model_release(model);
}

TEST(clothing_follows_morph_targets_and_no_clips_is_a_choice) {
    sinew_model *model = make_model(&(sinew_allocator){0});
    const sinew_rig *rig = sinew_model_rig(model);
    const sinew_curve_desc curve = {sizeof curve,    SINEW_CHANNEL_WEIGHT,        "Body",
                                    .key_count = 1,  .times = (const float[]){0}, .values = (const float[]){0.75F},
                                    .value_count = 1};
    sinew_clip *clip;
    sinew_attachment *link;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "Smile", .curves = &curve, .curve_count = 1),
                                &clip, &error));
    assert_ok(sinew_attachment_create_clothing(rig, rig, NULL, &link, &error));
    sinew_write_options options = {sizeof options, (const sinew_clip *[]){clip}, 1,
                                   .attachments = SINEW_WITH(sinew_write_attachment, .model = model, .link = link),
                                   .attachment_count = 1};
    sinew_model *loaded = round_trip(model, &options);
    sinew_animator *animator;
    assert_ok(sinew_animator_create(loaded, NULL, &animator, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_NONE, 1, NULL, &error));
    sinew_animator_evaluate(animator);
    assert_near(sinew_pose_weights(sinew_animator_pose(animator), NODES)[0], 0.75, 0);
    sinew_animator_destroy(animator);
    sinew_model_release(loaded);

    options.clip_count = 0;
    loaded = round_trip(model, &options);
    assert_int_equal(sinew_model_clip_count(loaded), 0);
    sinew_model_release(loaded);
    sinew_attachment_destroy(link);
    sinew_clip_release(clip);
    sinew_model_release(model);
}

/* Fails each allocation in turn. What is written in the end is what is written at once. */
static void fail_every_allocation(counted_memory *memory, const sinew_model *model,
                                  const sinew_write_options *options) {
    void *first = NULL, *bytes = NULL;
    size_t first_size = 0, size = 0;
    const size_t start = memory->requests;
    assert_ok(sinew_model_write_memory(model, options, &first, &first_size, &error));
    const size_t needed = memory->requests - start, blocks = memory->live_blocks;
    for (size_t i = 1; i <= needed; i++) {
        memory->fail_at = memory->requests + i;
        assert_fails(sinew_model_write_memory(model, options, &bytes, &size, &error), SINEW_ERROR_MEMORY, "memory");
        assert_null(bytes);
        assert_int_equal(memory->live_blocks, blocks);
    }
    memory->fail_at = 0;
    assert_ok(sinew_model_write_memory(model, options, &bytes, &size, &error));
    assert_int_equal(size, first_size);
    assert_memory_equal(bytes, first, size);
    sinew_written_free(first);
    sinew_written_free(bytes);
}

TEST(every_allocation_may_fail) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    sinew_model *model = make_model(&allocator), *vest;
    fail_every_allocation(&memory, model, SINEW_WITH(sinew_write_options, .image_converter = {as_jpeg, NULL}));

    assert_ok(
        sinew_model_load(EXAMPLE("vest.glb"), SINEW_WITH(sinew_load_options, .allocator = allocator), &vest, &error));
    fail_every_allocation(&memory, vest, SINEW_WITH(sinew_write_options, .source = EXAMPLE("vest.glb")));

    sinew_attachment *link;
    assert_ok(sinew_attachment_create_prop(sinew_model_rig(model), sinew_model_rig(vest), "Body", NULL, &link, &error));
    const sinew_write_attachment prop = {sizeof prop,           vest, link, "Prop", EXAMPLE("vest.glb"), true,
                                         (const float[]){0.5F}, 1};
    fail_every_allocation(&memory, model, SINEW_WITH(sinew_write_options, .attachments = &prop, .attachment_count = 1));
    sinew_attachment_destroy(link);
    sinew_model_release(vest);
    sinew_model_release(model);
    assert_int_equal(memory.live_blocks, 0);
}

static sinew_status refuse(void *calls, const void *bytes, size_t size, sinew_error *error) {
    (void)bytes, (void)size;
    ++*(int *)calls;
    memcpy(error->message, "the disk is full", sizeof "the disk is full");
    return SINEW_ERROR_FILE;
}

TEST(failures_name_their_cause) {
    sinew_model *model = make_model(&(sinew_allocator){0});
    int calls = 0;
    const sinew_sink sink = {refuse, &calls};
    assert_fails(sinew_model_write(NULL, NULL, sink, &error), SINEW_ERROR_ARGUMENT, "model");
    assert_fails(sinew_model_write(model, SINEW_WITH(sinew_write_options, .clip_count = 1), sink, &error),
                 SINEW_ERROR_ARGUMENT, "clips");
    assert_fails(sinew_model_write(model, SINEW_WITH(sinew_write_options, .source = EXAMPLE("gone.glb")), sink, &error),
                 SINEW_ERROR_FILE, "gone.glb");
    assert_fails(
        sinew_model_write(model, SINEW_WITH(sinew_write_options, .source = EXAMPLE("sword.glb")), sink, &error),
        SINEW_ERROR_ARGUMENT, "not the file");
    const sinew_write_attachment unlinked = {sizeof unlinked, .model = model};
    assert_fails(sinew_model_write(model,
                                   SINEW_WITH(sinew_write_options, .attachments = &unlinked, .attachment_count = 1),
                                   sink, &error),
                 SINEW_ERROR_ARGUMENT, "attachment 0");
    assert_int_equal(calls, 0);
    assert_fails(sinew_model_write(model, NULL, sink, &error), SINEW_ERROR_FILE, "the disk is full");
    assert_int_equal(calls, 1);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_and_parts_come_back), cmocka_unit_test(materials_come_back),
        cmocka_unit_test(clothing_follows_morph_targets_and_no_clips_is_a_choice),
        cmocka_unit_test(every_allocation_may_fail), cmocka_unit_test(failures_name_their_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
