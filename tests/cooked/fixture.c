#include "fixture.h"

#include <stdio.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define SIZED(type, ...) \
    { .size = sizeof(type), __VA_ARGS__ }

enum {
    VERTICES = 20,
    KEYS = 9
};

static sinew_rig *make_rig(const sinew_allocator *allocator) {
    /* A rotation that is far from unit length, so that it is rounded as the rig is built. */
    const sinew_transform bent = {{0, -0.4F, 0.02F}, {0.3F, -0.11F, 0.7F, 2.3F}, {1, 1, 1}};
    const sinew_transform tall = {{0, 1, 0}, {0, 0, 0, 1}, {1, 1.25F, 1}};
    const sinew_node_desc nodes[] = {
        SIZED(sinew_node_desc, .name = "Knee", .parent = 2, .rest = &bent),
        SIZED(sinew_node_desc, .name = "Root", .parent = -1),
        SIZED(sinew_node_desc, .name = "Hip", .parent = 1, .rest = &tall),
        SIZED(sinew_node_desc, .name = "Foot \xe8\xb6\xb3", .parent = 0, .rest = &bent),
        SIZED(sinew_node_desc, .name = "Face", .parent = 2, .still = true, .target_count = 2,
              .target_names = (const char *[]){"blink", "smile"}, .target_weights = (const float[]){0, 0.25F}),
    };
    const sinew_property_desc properties[] = {
        SIZED(sinew_property_desc, .name = "tint", .width = 4, .rest = {1, 0.5F, 0, 1}),
        SIZED(sinew_property_desc, .name = "shown", .width = 1, .rest = {1}, .on_node = true, .node = 4)};
    sinew_rig *plain;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = COUNT(nodes),
                                          .properties = properties, .property_count = COUNT(properties),
                                          .allocator = allocator ? *allocator : (sinew_allocator){0}),
                               &plain, &error));
    sinew_humanoid map;
    sinew_humanoid_clear(&map);
    assert_ok(sinew_humanoid_set(&map, SINEW_ROLE_HIPS, 2, &error));
    map.nodes[SINEW_ROLE_LEFT_FOOT] = 3;
    map.doubts[SINEW_ROLE_HEAD] = SINEW_DOUBT_MISSING;
    snprintf(map.reason, sizeof map.reason, "it has one leg");
    sinew_rig *rig;
    assert_ok(sinew_rig_with_humanoid(plain, &map, &rig, &error));
    sinew_rig_release(plain);
    return rig;
}

static sinew_clip *make_clip(const sinew_rig *rig, const char *name, const char *alias, float pace) {
    float times[KEYS];
    float turns[KEYS][4];
    float places[KEYS][3];
    float weights[KEYS];
    for (int i = 0; i < KEYS; i++) {
        const float time = times[i] = (float)i / (KEYS - 1);
        weights[i] = time * time;
        memcpy(turns[i], (float[]){sinf(pace * time), 0, 0, cosf(pace * time)}, sizeof turns[i]);
        memcpy(places[i], (float[]){0, 0.1F * sinf(6 * time), pace * time}, sizeof places[i]);
    }
#define CURVE(node, kind, floats)                                                                 \
    SIZED(sinew_curve_desc, .name = (node), .channel = (kind), .key_count = KEYS, .times = times, \
          .values = (const float *)(floats), .value_count = sizeof(floats) / sizeof(float))
    const sinew_curve_desc curves[] = {
        CURVE("Knee", SINEW_CHANNEL_ROTATION, turns), CURVE("Root", SINEW_CHANNEL_TRANSLATION, places),
        CURVE("Face", SINEW_CHANNEL_WEIGHT, weights), CURVE("shown", SINEW_CHANNEL_PROPERTY, weights)};
    const sinew_event_desc events[] = {
        SIZED(sinew_event_desc, .name = "left", .time = 0.1, .number = 2.5, .string = "mud", .json = "{\"a\":1}"),
        SIZED(sinew_event_desc, .name = "right", .time = 0.6)};
    sinew_clip *clip;
    assert_ok(sinew_clip_create(rig,
                                SINEW_WITH(sinew_clip_desc, .name = name, .alias = alias, .curves = curves,
                                           .curve_count = COUNT(curves), .events = events, .event_count = COUNT(events),
                                           .duration = 1.1),
                                &clip, &error));
    return clip;
}

static sinew_mesh *make_mesh(const sinew_rig *rig) {
    float numbers[4 * VERTICES];
    float sparse[3 * VERTICES] = {[3 * 17 + 1] = 0.5F};
    uint32_t joints[2 * VERTICES];
    float weights[2 * VERTICES];
    for (int i = 0; i < 4 * VERTICES; i++)
        numbers[i] = 0.5F + 0.4F * sinf((float)i);
    for (int i = 0; i < 2 * VERTICES; i++) {
        joints[i] = (uint32_t)i % 2;
        weights[i] = i % 2 ? 0.25F : 0.75F;
    }
    const sinew_target_desc targets[] = {SIZED(sinew_target_desc, .positions = sparse, .tangents = sparse),
                                         SIZED(sinew_target_desc, .positions = numbers, .normals = numbers)};
    sinew_mesh *mesh;
    assert_ok(sinew_mesh_create(
        SINEW_WITH(sinew_mesh_desc, .topology = SINEW_TOPOLOGY_TRIANGLE_STRIP, .vertex_count = VERTICES,
                   .positions = numbers, .normals = numbers + 1, .tangents = numbers,
                   .texcoords = {numbers + 2, numbers + 3}, .colors = numbers, .influence_count = 2, .joints = joints,
                   .weights = weights, .index_count = 4, .indices = (const uint32_t[]){0, 19, 7, 3}, .target_count = 2,
                   .targets = targets, .allocator = *sinew_rig_allocator(rig)),
        &mesh, &error));
    return mesh;
}

static void add_base_layer(sinew_graph_builder *builder) {
    const sinew_state_desc move =
        SIZED(sinew_state_desc, .name = "Move", .tree = SINEW_TREE_1D, .parameter_x = "speed", .is_default = true,
              .markers = (const char *[]){"left", "right"}, .marker_count = 2);
    const sinew_child_desc children[] = {
        SIZED(sinew_child_desc, .name = "Slow", .clip = "walk"),
        SIZED(sinew_child_desc, .name = "Fast", .point = {2}, .tree = SINEW_TREE_DIRECT),
        SIZED(sinew_child_desc, .name = "run", .parameter = "speed")};
    const sinew_condition go = {"go", SINEW_PREDICATE_NOT_EQUAL_TO, 0};
    assert_ok(sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, &error));
    assert_ok(sinew_graph_add_state(builder, SINEW_WITH(sinew_state_desc, .name = "Bow", .once = true, .mirror = true),
                                    -0.5, &error));
    assert_ok(sinew_graph_add_state(builder, &move, 1, &error));
    for (int i = 0; i < COUNT(children); i++)
        assert_ok(sinew_graph_add_child(builder, i == 2 ? 1 : -1, &children[i], 1 + 0.1 * i, NULL, &error));
    assert_ok(sinew_graph_add_transition(builder,
                                         SINEW_WITH(sinew_transition_desc, .from = "ANY", .to = "Bow", .fade = 0.3,
                                                    .exit_time = 0.1, .offset = 0.2, .priority = -300,
                                                    .interruption = SINEW_INTERRUPTION_NEXT_STATE, .to_self = true,
                                                    .inertial = true, .conditions = &go, .condition_count = 1),
                                         &error));
}

static void add_top_layer(sinew_graph_builder *builder) {
    const sinew_mask_entry mask[] = {
        SIZED(sinew_mask_entry, .node = 0, .children = true, .weighted = true, .weight = 0.5F),
        SIZED(sinew_mask_entry, .path = "Face", .targets_only = true, .target_names = (const char *[]){"blink"},
              .target_name_count = 1, .target_indices = (const int[]){-1}, .target_index_count = 1,
              .skip_unknown = true)};
    assert_ok(
        sinew_graph_add_layer(builder,
                              SINEW_WITH(sinew_layer_desc, .name = "Top", .blend = SINEW_BLEND_ADDITIVE, .mask = mask,
                                         .mask_count = COUNT(mask), .reference_clip = "walk", .reference_time = 0.3),
                              0.75F, &error));
    assert_ok(sinew_graph_add_state(builder,
                                    SINEW_WITH(sinew_state_desc, .name = "Lean", .tree = SINEW_TREE_2D_CARTESIAN,
                                               .parameter_x = "speed", .parameter_y = "speed", .unsynchronized = true,
                                               .reference_clip = "run", .reference_time = 0.5),
                                    1, &error));
    assert_ok(sinew_graph_add_child(
        builder, -1, SINEW_WITH(sinew_child_desc, .name = "Bow", .point = {1, 1}, .mirror = true), 1, NULL, &error));
    assert_ok(sinew_graph_add_child(builder, -1, SINEW_WITH(sinew_child_desc, .name = "None", .empty = true), 1, NULL,
                                    &error));
    assert_ok(sinew_graph_add_state(builder, SINEW_WITH(sinew_state_desc, .name = "Ragdoll", .pose = true), 1, &error));
}

static sinew_graph *make_graph(const sinew_rig *rig) {
    sinew_graph_builder *builder;
    assert_ok(sinew_graph_builder_create(sinew_rig_allocator(rig), &builder, &error));
    assert_ok(
        sinew_graph_add_parameter(builder, SINEW_WITH(sinew_parameter_desc, .name = "speed", .value = 0.7), &error));
    assert_ok(sinew_graph_add_parameter(
        builder, SINEW_WITH(sinew_parameter_desc, .name = "go", .type = SINEW_PARAMETER_TRIGGER), &error));
    assert_ok(sinew_graph_add_mirror_pair(builder, "blink", "smile", &error));
    add_base_layer(builder);
    add_top_layer(builder);
    assert_ok(sinew_graph_add_constraint(builder,
                                         SINEW_WITH(sinew_constraint_desc, .name = "Leg", .node = "Foot \xe8\xb6\xb3",
                                                    .middle = "Knee", .root = "Hip", .keep_rotation = true),
                                         &error));
    assert_ok(sinew_graph_add_constraint(builder,
                                         SINEW_WITH(sinew_constraint_desc, .type = SINEW_CONSTRAINT_LOOK_AT,
                                                    .node = "Face", .axis = {1, 0, 0}, .max_angle = 1),
                                         &error));
    assert_ok(sinew_graph_set_root_motion(builder, "Root", SINEW_ROOT_Z | SINEW_ROOT_YAW, &error));
    sinew_graph *graph;
    assert_ok(sinew_graph_build(builder, &graph, &error));
    sinew_graph_builder_destroy(builder);
    return graph;
}

sinew_model *make_model(const sinew_allocator *allocator) {
    sinew_rig *rig = make_rig(allocator);
    const sinew_clip *clips[] = {make_clip(rig, "mixamo.com", "walk", 0.5F), make_clip(rig, "mixamo.com", "run", 0.9F),
                                 make_clip(rig, "Bow", NULL, -0.3F)};
    sinew_mesh *mesh = make_mesh(rig);
    sinew_graph *graph = make_graph(rig);
    const float binds[2][12] = {{1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0}, {1, 0, 0, 0, 0, 1, 0, -0.5F, 0, 0, 1, 0}};
    sinew_skin *skin;
    assert_ok(sinew_skin_create(rig,
                                SINEW_WITH(sinew_skin_desc, .name = "Leg", .joint_count = 2,
                                           .nodes = (const int[]){2, 0}, .inverse_binds = (const float *)binds),
                                &skin, &error));
    const sinew_texture texture = SIZED(sinew_texture, .image = 1, .texcoord = 1, .transform = {2, 0, 0, 0, 2, 1},
                                        .wrap_u = SINEW_WRAP_CLAMP, .wrap_v = SINEW_WRAP_MIRROR, .nearest = true);
    const sinew_material material =
        SIZED(sinew_material, .name = "Fur", .base_color = {1, 1, 0, 1}, .emissive = {0, 0, 1},
              .base_color_texture = &texture, .emissive_texture = SINEW_WITH(sinew_texture, .image = 0),
              .alpha = SINEW_ALPHA_MASK, .alpha_cutoff = 0.5F, .double_sided = true, .unlit = true,
              .base_color_property = "tint");
    const sinew_part parts[] = {
        SIZED(sinew_part, .node = 4, .mesh = mesh),
        SIZED(sinew_part, .node = 4, .primitive = 1, .mesh = mesh, .skin = -1, .material = -1, .hidden = true)};
    const sinew_image images[] = {SIZED(sinew_image, .name = "empty"),
                                  SIZED(sinew_image, .name = "fur.png", .bytes = "pixel", .byte_count = 5)};
    const sinew_animator_options options =
        SIZED(sinew_animator_options, .graph = graph, .normalize_weights = true, .root_bone = "Root",
              .entity_name = "Hero", .event_capacity = 7, .inertial = true);
    const int clip_count = COUNT(clips); // NOLINT(bugprone-sizeof-expression): an array of pointers is meant
    sinew_model *model;
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = rig, .clips = clips, .clip_count = clip_count,
                   .skins = (const sinew_skin *[]){skin}, .skin_count = 1, .parts = parts, .part_count = COUNT(parts),
                   .materials = &material, .material_count = 1, .images = images, .image_count = COUNT(images),
                   .visibilities = &(sinew_visibility){4, 1}, .visibility_count = 1, .animator_options = &options),
        &model, &error));
    for (int i = 0; i < clip_count; i++)
        sinew_clip_release(clips[i]);
    sinew_graph_release(graph);
    sinew_skin_release(skin);
    sinew_mesh_release(mesh);
    sinew_rig_release(rig);
    return model;
}

cooked_file cook(const sinew_model *model, const sinew_cook_options *options) {
    sinew_cooked *cooked;
    assert_ok(sinew_model_cook(model, options, &cooked, &error));
    const cooked_file file = {malloc(cooked->byte_count), cooked->byte_count};
    assert_non_null(file.bytes);
    memcpy(file.bytes, cooked->bytes, file.size);
    sinew_cooked_destroy(cooked);
    return file;
}

cooked_file cook_model(void) {
    sinew_model *model = make_model(NULL);
    const cooked_file file = cook(model, NULL);
    sinew_model_release(model);
    return file;
}

sinew_model *open_file(cooked_file file, const sinew_open_options *options) {
    sinew_model *model = NULL;
    assert_ok(sinew_model_open(file.bytes, file.size, options, &model, &error));
    return model;
}

void assert_same_pose(const sinew_animator *a, const sinew_animator *b, double tolerance) {
    const sinew_pose *first = sinew_animator_pose(a);
    const sinew_pose *second = sinew_animator_pose(b);
    for (int i = 0; i < sinew_rig_node_count(first->rig); i++) {
        for (int k = 3; k < 12; k += 4)
            assert_near(second->matrices[12 * i + k], first->matrices[12 * i + k], tolerance);
        for (int k = 0; k < sinew_rig_node(first->rig, i)->target_count; k++)
            assert_near(sinew_pose_weights(second, i)[k], sinew_pose_weights(first, i)[k], 10 * tolerance);
    }
    for (int i = 0; i < sinew_rig_property_count(first->rig); i++) {
        const int other = sinew_rig_find_property(second->rig, sinew_rig_property(first->rig, i)->name, NULL);
        assert_near(*sinew_pose_property(second, other), *sinew_pose_property(first, i), 10 * tolerance);
    }
}

static sinew_animator *without_graph(const sinew_model *model) {
    sinew_graph_builder *builder;
    sinew_graph *graph;
    sinew_animator *animator;
    assert_ok(sinew_graph_builder_create(NULL, &builder, &error));
    assert_ok(sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, &error));
    assert_ok(sinew_graph_build(builder, &graph, &error));
    assert_ok(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &animator, &error));
    sinew_graph_builder_destroy(builder);
    sinew_graph_release(graph);
    return animator;
}

void assert_same_clips(const sinew_model *a, const sinew_model *b, double tolerance) {
    sinew_animator *animators[] = {without_graph(a), without_graph(b)};
    for (int clip = 0; clip < sinew_model_clip_count(a); clip++) {
        for (int i = 0; i < 2; i++)
            assert_ok(sinew_layer_play_clip(animators[i], 0, clip, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
        for (int step = 0; step < 20; step++) {
            for (int i = 0; i < 2; i++)
                assert_ok(sinew_animator_update(animators[i], 0.073, &error));
            assert_same_pose(animators[0], animators[1], tolerance);
        }
    }
    sinew_animator_destroy(animators[0]);
    sinew_animator_destroy(animators[1]);
}
