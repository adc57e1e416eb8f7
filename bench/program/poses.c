/* The workloads that end in model-space matrices. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SAMPLE_OFFSET 0.382 /* keeps sampled times off the keys */

static sinew_animator *create(bench *b, const sinew_model *model, const sinew_graph *graph) {
    sinew_animator *animator = NULL;
    const sinew_animator_options options = {.size = sizeof options, .graph = graph, .simd = b->simd};
    check(b, sinew_animator_create(model, &options, &animator, &b->error));
    return animator;
}

sinew_animator *create_playing(bench *b, const sinew_model *model) {
    sinew_animator *animator = create(b, model, NULL);
    check(b, sinew_layer_assign(animator, 0, "Play", text_field(b, "clip"), NULL, &b->error));
    return animator;
}

/* The subtree that a field of the request names, or NULL. */
static sinew_mask *mask_field(bench *b, const char *key) {
    sinew_mask *mask = NULL;
    if (text_field(b, key))
        check(b, sinew_mask_create_subtree(sinew_model_rig(b->model), text_field(b, key), &mask, &b->error));
    return mask;
}

static void update(bench *b) {
    check(b, sinew_crowd_update(b->crowd, b->count, FRAME_TIME, b->parallel, &b->error));
}

static void advance(bench *b) {
    check(b, sinew_crowd_advance(b->crowd, b->count, FRAME_TIME, b->parallel, &b->error));
}

void make_crowd(bench *b, sinew_animator *first) {
    check(b, sinew_animator_update(first, 0, &b->error));
    b->crowd = allocate((size_t)b->count, sizeof(sinew_animator *));
    for (int i = 0; i < b->count; i++) {
        check(b, sinew_animator_clone(first, &b->crowd[i], &b->error));
        for (int layer = 0; layer < sinew_animator_layer_count(first); layer++)
            if (sinew_layer_state_index(first, layer) >= 0)
                check(b, sinew_layer_set_cursor(b->crowd[i], layer, fmod(i * GOLDEN_RATIO, 1), &b->error));
    }
    sinew_pool *pool = NULL;
    if (number_field(b, "threads", 1) > 1)
        check(b, sinew_pool_create((int)number_field(b, "threads", 1), NULL, &pool, &b->error));
    b->parallel = sinew_pool_parallel(pool);
    b->frame = number_field(b, "advance_only", 0) != 0 ? advance : update;
    update(b);
    printf(", \"state_bytes\": %zu", sinew_animator_snapshot_size(first));
    sinew_animator_destroy(first);
}

void set_up_play(bench *b) {
    make_crowd(b, create_playing(b, b->model));
    sinew_mask *detail = mask_field(b, "detail");
    for (int i = 0; detail && i < b->count; i++)
        check(b, sinew_animator_set_detail(b->crowd[i], detail, false, &b->error));
    sinew_mask_release(detail);
}

void set_up_springs(bench *b) {
    sinew_animator *animator = create_playing(b, b->model);
    if (number_field(b, "springs", 0) != 0)
        check(b, sinew_animator_set_springs(animator, SINEW_WITH(sinew_springs_desc, .own = true), &b->error));
    make_crowd(b, animator);
}

static void seek(bench *b) {
    for (int i = 0; i < b->count; i++) {
        b->seed = b->seed * 6364136223846793005U + 1442695040888963407U;
        check(b, sinew_layer_set_cursor(b->crowd[i], 0, (double)(b->seed >> 40) / (1 << 24), &b->error));
    }
    check(b, sinew_crowd_update(b->crowd, b->count, 0, b->parallel, &b->error));
}

void set_up_seek(bench *b) {
    set_up_play(b);
    b->frame = seek;
}

static void add_graph_layer(bench *b, sinew_graph_builder *builder, const sinew_layer_desc *layer, float weight,
                            const sinew_state_desc *state) {
    check(b, sinew_graph_add_layer(builder, layer, weight, &b->error));
    check(b, sinew_graph_add_state(builder, state, 1, &b->error));
}

void set_up_layered(bench *b) {
    sinew_graph_builder *builder = NULL;
    check(b, sinew_graph_builder_create(NULL, &builder, &b->error));
    check(b, sinew_graph_add_parameter(builder, SINEW_WITH(sinew_parameter_desc, .name = "speed", .value = 0.5),
                                       &b->error));
    add_graph_layer(b, builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1,
                    SINEW_WITH(sinew_state_desc, .name = "Move", .tree = SINEW_TREE_1D, .parameter_x = "speed"));
    for (int i = 0; i < 2; i++) {
        const sinew_child_desc child = {
            .size = sizeof child, .name = text_field(b, i ? "clip" : "blended"), .point = {(float)i}};
        check(b, sinew_graph_add_child(builder, -1, &child, 1, NULL, &b->error));
    }
    const sinew_mask_entry upper = {.size = sizeof upper, .path = text_field(b, "mask"), .children = true};
    add_graph_layer(b, builder,
                    SINEW_WITH(sinew_layer_desc, .name = "Upper", .masked = true, .mask = &upper, .mask_count = 1),
                    0.8F, SINEW_WITH(sinew_state_desc, .name = text_field(b, "masked")));
    add_graph_layer(b, builder, SINEW_WITH(sinew_layer_desc, .name = "Hit", .blend = SINEW_BLEND_ADDITIVE), 0.5F,
                    SINEW_WITH(sinew_state_desc, .name = text_field(b, "additive")));
    sinew_graph *graph = NULL;
    check(b, sinew_graph_build(builder, &graph, &b->error));
    make_crowd(b, create(b, b->model, graph));
    sinew_graph_release(graph);
    sinew_graph_builder_destroy(builder);
}

void set_up_overlay(bench *b) {
    sinew_animator *animator = create_playing(b, b->model);
    sinew_mask *mask = mask_field(b, "mask");
    const float weight = (float)number_field(b, "weight", 1);
    check(b, sinew_animator_add_layer(animator, "Over", weight, mask, SINEW_BLEND_OVERWRITE, NULL, &b->error));
    check(b, sinew_layer_assign(animator, 1, "Play", text_field(b, "over"), NULL, &b->error));
    make_crowd(b, animator);
    sinew_mask_release(mask);
}

static void pose_and_release(bench *b, sinew_model *model) {
    sinew_animator *animator = create(b, model, NULL);
    const int clip = sinew_model_find_clip(model, text_field(b, "clip"), NULL);
    check(b, sinew_layer_play_clip(animator, 0, clip, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &b->error));
    check(b, sinew_animator_update(animator, 0, &b->error));
    sinew_animator_destroy(animator);
    sinew_model_release(model);
}

static void load(bench *b) {
    const sinew_load_options options = {.size = sizeof options, .skip_meshes = number_field(b, "skip_meshes", 0) != 0};
    sinew_model *model = NULL;
    check(b, sinew_model_load(text_field(b, "model"), &options, &model, &b->error));
    pose_and_release(b, model);
}

static void open_with(bench *b, const sinew_open_options *options) {
    sinew_model *model = NULL;
    check(b, sinew_model_open(b->cooked->bytes, b->cooked->byte_count, options, &model, &b->error));
    pose_and_release(b, model);
}

static void open_cooked(bench *b) {
    open_with(b, NULL);
}

static size_t peak_of_loading(bench *b) {
    meter memory = {0};
    const sinew_load_options options = {.size = sizeof options, .allocator = metered(&memory)};
    sinew_model *model = NULL;
    check(b, sinew_model_load(text_field(b, "model"), &options, &model, &b->error));
    sinew_model_release(model);
    return memory.peak;
}

void set_up_load(bench *b) {
    if (number_field(b, "peak", 0) != 0)
        printf(", \"peak_bytes\": %zu", peak_of_loading(b));
    b->frame = load;
    b->units = 1;
}

void set_up_open(bench *b) {
    check(b, sinew_model_cook(b->model, SINEW_WITH(sinew_cook_options, .skip_meshes = true), &b->cooked, &b->error));
    meter memory = {0};
    open_with(b, SINEW_WITH(sinew_open_options, .allocator = metered(&memory)));
    printf(", \"allocated_bytes\": %zu", memory.total);
    b->frame = open_cooked;
    b->units = 1;
}

void set_up_poses(bench *b) {
    sinew_animator *animator = create(b, b->model, NULL);
    const int samples = (int)number_field(b, "samples", 1);
    const char *separator = "";
    size_t bytes = 0;
    printf(", \"positions\": [");
    for (int clip = 0; clip < sinew_model_clip_count(b->model); clip++) {
        bytes += sinew_clip_memory(sinew_model_clip(b->model, clip));
        for (int i = 0; i < samples; i++) {
            const sinew_play_options options = {.size = sizeof options, .offset = (i + SAMPLE_OFFSET) / samples};
            check(b, sinew_layer_play_clip(animator, 0, clip, SINEW_PLAYBACK_NONE, 1, &options, &b->error));
            check(b, sinew_animator_update(animator, 0, &b->error));
            const float *matrix = sinew_animator_pose(animator)->matrices;
            for (int node = 0; node < sinew_rig_node_count(sinew_model_rig(b->model)); node++, matrix += 12) {
                printf("%s%.9g,%.9g,%.9g", separator, (double)matrix[3], (double)matrix[7], (double)matrix[11]);
                separator = ",";
            }
        }
    }
    printf("], \"clip_bytes\": %zu", bytes);
    sinew_animator_destroy(animator);
}
