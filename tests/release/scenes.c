#include "release/scenes.h"

#include "support/test.h"

#include <sinew/io.h>

#define MODEL RELEASE_FOLDER "model.glb"

static void update(sinew_animator *a, double dt) {
    assert_ok(sinew_animator_update(a, dt, &error));
}

static void wave(sinew_animator *a) {
    assert_ok(sinew_animator_set_trigger(a, sinew_animator_find_parameter(a, "wave", NULL), false, &error));
    update(a, 0.5);
    update(a, 0.21);
}

static void add_clip(sinew_animator *a, const char *name) {
    sinew_model *clips = NULL;
    assert_ok(sinew_model_load(RELEASE_FOLDER "clips.glb", NULL, &clips, &error));
    assert_ok(sinew_animator_set_clip(a, sinew_model_clip(clips, sinew_model_find_clip(clips, name, NULL)), &error));
    assert_ok(sinew_layer_assign(a, 0, "Move.Walk", name, NULL, &error));
    sinew_model_release(clips);
}

static void add_rebound_clip(sinew_animator *a) {
    add_clip(a, "Jog");
}

/* The release found no node for one of its curves, which binds today. */
static void add_partly_bound_clip(sinew_animator *a) {
    add_clip(a, "Partly");
}

static void add_clip_with_events(sinew_animator *a) {
    add_rebound_clip(a);
    sinew_clip *marked = NULL;
    assert_ok(sinew_clip_with_events(sinew_animator_clip(a, sinew_animator_find_clip(a, "Jog", NULL)),
                                     SINEW_WITH(sinew_event_desc, .time = 0.1, .name = "step"), 1, &marked, &error));
    assert_ok(sinew_animator_set_clip(a, marked, &error));
    sinew_clip_release(marked);
}

static void add_masked_layer(sinew_animator *a) {
    const sinew_rig *rig = sinew_animator_pose(a)->rig;
    sinew_mask *masks[2] = {NULL, NULL};
    assert_ok(sinew_mask_create_subtree(rig, "Thigh", &masks[0], &error));
    assert_ok(sinew_mask_create(rig, SINEW_WITH(sinew_mask_entry, .path = "Arm", .weighted = true, .weight = 0.3F), 1,
                                NULL, &masks[1], &error));
    assert_ok(sinew_animator_add_layer(a, "Leg", 0.6F, masks[0], SINEW_BLEND_OVERWRITE, NULL, &error));
    assert_ok(sinew_layer_set_mask(a, 1, masks[1], &error));
    sinew_mask_release(masks[0]);
    sinew_mask_release(masks[1]);
}

static void play_masked_layer(sinew_animator *a) {
    assert_ok(sinew_layer_play_clip(a, 3, 1, SINEW_PLAYBACK_LOOP_PINGPONG, 1.5F, NULL, &error));
    assert_ok(sinew_layer_blend_to_weight(a, 3, 1, 1.2, &error));
    assert_ok(sinew_layer_play_one_shot(a, 0, 2, 0.7F, 0.2, 0.3, &error));
    wave(a);
}

static void cut_inertially(sinew_animator *a) {
    update(a, 0.3);
    const sinew_play_options options = {.size = sizeof options, .fade = 0.9, .inertial = true};
    assert_ok(sinew_layer_transition(a, 0, 1, &options, &error));
    assert_ok(sinew_layer_transition(a, 1, 1, &options, &error));
    update(a, 0.11);
}

static void take_root_motion(sinew_animator *a) {
    assert_ok(sinew_animator_set_root_motion(a, "Hips", SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW, &error));
}

static void add_constraints(sinew_animator *a) {
    static const struct {
        sinew_constraint_type type;
        const char *node;
    } list[] = {{SINEW_CONSTRAINT_TWO_BONE_IK, "Foot"},
                {SINEW_CONSTRAINT_LOOK_AT, "Head"},
                {SINEW_CONSTRAINT_SET_LOCAL, "Tail"},
                {SINEW_CONSTRAINT_SET_MODEL, "handL"}};
    for (int i = 0; i < 4; i++)
        assert_ok(sinew_animator_add_constraint(
            a, SINEW_WITH(sinew_constraint_desc, .type = list[i].type, .node = list[i].node), NULL, &error));
}

static void set_goals(sinew_animator *a) {
    const sinew_transform transform = {{0.2F, 1.2F, 0.3F}, {0.6F, 0, 0, 0.8F}, {1, 1.5F, 1}};
    assert_ok(sinew_constraint_set_target(a, 0, (float[]){0.2F, 0.4F, 0.9F}, 0.8F, &error));
    assert_ok(sinew_constraint_set_pole(a, 0, (float[]){0, 1, 5}, &error));
    assert_ok(sinew_constraint_set_target(a, 1, (float[]){1, 2, 4}, 0.7F, &error));
    assert_ok(sinew_constraint_set_transform(a, 2, &transform, 0.5F, &error));
    assert_ok(sinew_constraint_set_transform(a, 3, &transform, 0.5F, &error));
    wave(a);
}

static void override_morphs(sinew_animator *a) {
    assert_ok(sinew_animator_override_weights(a, (float[]){0.25F, 0.5F}, 2, &error));
    assert_ok(
        sinew_animator_override_target(a, -1, sinew_animator_find_target_name(a, "blink", NULL), 1, 0.4F, &error));
    wave(a);
}

/* The release kept only the last of these, so the clip after them had another index. */
static void add_namesakes(sinew_animator *a) {
    for (int i = 0; i < 4; i++) {
        sinew_model *file = NULL;
        assert_ok(sinew_model_load(i == 0 || i == 3 ? RELEASE_FOLDER "left.gltf" : RELEASE_FOLDER "right.gltf", NULL,
                                   &file, &error));
        assert_ok(sinew_animator_set_clip(a, sinew_model_clip(file, 0), &error));
        sinew_model_release(file);
    }
    add_rebound_clip(a);
}

static void play_namesakes(sinew_animator *a) {
    const int jog = sinew_animator_find_clip(a, "Jog", NULL);
    const int last = sinew_animator_find_clip(a, "mixamo.com", NULL);
    assert_ok(sinew_layer_play_clip(a, 0, jog, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    update(a, 0.2);
    assert_ok(sinew_layer_play_clip(a, 0, last, SINEW_PLAYBACK_LOOP_FORWARD, 1,
                                    SINEW_WITH(sinew_play_options, .fade = 0.6), &error));
    assert_ok(sinew_layer_play_one_shot(a, 1, jog, 0.7F, 0.2, 0.3, &error));
    update(a, 0.2);
}

/* The model's first clip has a pointer to a default that the release lacked, before one that it read. */
static void mask_and_mark(sinew_animator *a) {
    add_masked_layer(a);
    sinew_clip *marked = NULL;
    assert_ok(sinew_clip_with_events(sinew_animator_clip(a, 0),
                                     SINEW_WITH(sinew_event_desc, .time = 0.1, .name = "step"), 1, &marked, &error));
    assert_ok(sinew_animator_set_clip(a, marked, &error));
    sinew_clip_release(marked);
}

const scene scenes[SCENE_COUNT] = {
    {"gltf", NULL, wave, false, false, MODEL},
    {"rebound", add_clip_with_events, wave, false, false, MODEL},
    {"partly-bound", add_partly_bound_clip, wave, false, true, MODEL},
    {"masks", add_masked_layer, play_masked_layer, false, false, MODEL},
    {"inertial", add_rebound_clip, cut_inertially, true, false, MODEL},
    {"root-motion", take_root_motion, wave, false, false, MODEL},
    {"inertial-root-motion", take_root_motion, cut_inertially, true, false, MODEL},
    {"constraints", add_constraints, set_goals, false, false, MODEL},
    {"morphs", NULL, override_morphs, false, false, MODEL},
    {"namesakes", add_namesakes, play_namesakes, false, false, MODEL},
    {"pointers", mask_and_mark, cut_inertially, true, false, RELEASE_FOLDER "pointers.glb"},
};

sinew_animator *scene_open(const scene *which, sinew_simd simd) {
    sinew_model *model = NULL;
    sinew_graph *graph = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_model_load(which->model, NULL, &model, &error));
    assert_ok(sinew_graph_load(RELEASE_FOLDER "graph.json", NULL, NULL, &graph, &error));
    assert_ok(sinew_animator_create(
        model, SINEW_WITH(sinew_animator_options, .graph = graph, .inertial = which->inertial, .simd = simd), &animator,
        &error));
    sinew_graph_release(graph);
    sinew_model_release(model);
    if (which->define)
        which->define(animator);
    return animator;
}

void scene_play_on(sinew_animator *animator, float frames[SCENE_FRAMES][SCENE_FLOATS]) {
    for (int i = 0; i < SCENE_FRAMES; i++) {
        float *next = frames[i] + 13 * 12;
        memcpy(frames[i], sinew_animator_pose(animator)->matrices, sizeof(float[13 * 12]));
        memcpy(next, sinew_animator_pose(animator)->values, sizeof(float[2]));
        sinew_animator_root_delta(animator, next + 2, next + 5);
        next[6] = (float)sinew_animator_event_count(animator);
        update(animator, SCENE_STEP);
    }
}
