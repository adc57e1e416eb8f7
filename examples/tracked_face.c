/*
 * A face tracker's 52 weights drive a hare's face, while clips move its body. Run it beside hare.glb. It prints a few
 * weights in every frame, and draws the GIF that is named as its argument.
 */
#include "film.h"

#include <sinew/io.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define STEP (1.0F / 25) /* seconds */

enum {
    SHAPES = 52
};

/* ARKit's blend shapes, in the tracker's order. The model's order is another. */
/* clang-format off */
static const char *const shape_names[SHAPES] = {
    "eyeBlinkLeft", "eyeLookDownLeft", "eyeLookInLeft", "eyeLookOutLeft", "eyeLookUpLeft", "eyeSquintLeft",
    "eyeWideLeft", "eyeBlinkRight", "eyeLookDownRight", "eyeLookInRight", "eyeLookOutRight", "eyeLookUpRight",
    "eyeSquintRight", "eyeWideRight", "jawForward", "jawLeft", "jawRight", "jawOpen", "mouthClose", "mouthFunnel",
    "mouthPucker", "mouthLeft", "mouthRight", "mouthSmileLeft", "mouthSmileRight", "mouthFrownLeft", "mouthFrownRight",
    "mouthDimpleLeft", "mouthDimpleRight", "mouthStretchLeft", "mouthStretchRight", "mouthRollLower", "mouthRollUpper",
    "mouthShrugLower", "mouthShrugUpper", "mouthPressLeft", "mouthPressRight", "mouthLowerDownLeft",
    "mouthLowerDownRight", "mouthUpperUpLeft", "mouthUpperUpRight", "browDownLeft", "browDownRight", "browInnerUp",
    "browOuterUpLeft", "browOuterUpRight", "cheekPuff", "cheekSquintLeft", "cheekSquintRight", "noseSneerLeft",
    "noseSneerRight", "tongueOut"};

/* In place of an actor: the shapes whose names begin so swell to a peak and back, between two times. */
static const struct {
    const char *shapes;
    float from, to, peak;
} acting[] = {
    {"mouthSmile", 0, 1.5F, 0.9F}, {"cheekSquint", 0, 1.5F, 0.6F}, {"browInnerUp", 0.1F, 1.3F, 0.5F},
    {"jawOpen", 0.15F, 0.45F, 0.5F}, {"mouthFunnel", 0.4F, 0.65F, 0.6F}, {"jawOpen", 0.6F, 1, 0.7F},
    {"eyeBlink", 1.2F, 1.44F, 1}, {"browDown", 1.3F, 2.6F, 1}, {"eyeSquint", 1.4F, 2.5F, 0.6F},
    {"noseSneer", 1.4F, 2.4F, 0.7F}, {"jawOpen", 1.4F, 1.7F, 0.4F}, {"mouthPucker", 1.65F, 1.95F, 0.9F},
    {"jawOpen", 1.9F, 2.3F, 0.5F}, {"mouthUpperUp", 1.9F, 2.3F, 0.6F}, {"eyeBlink", 2.4F, 2.64F, 1},
    {"browInnerUp", 2.5F, 3.8F, 1}, {"eyeWide", 2.6F, 3.7F, 1}, {"eyeLookUp", 2.6F, 3.6F, 0.7F},
    {"mouthFrown", 2.6F, 3.7F, 0.9F}, {"mouthShrug", 2.7F, 3.6F, 0.6F}, {"eyeBlinkLeft", 3.7F, 4.5F, 1},
    {"mouthSmile", 3.6F, 5.6F, 1}, {"jawOpen", 3.7F, 5, 0.5F}, {"tongueOut", 3.8F, 4.8F, 1}};
/* clang-format on */

/* What a tracker sends for each picture of its camera. */
typedef struct packet {
    float weights[SHAPES];
    sinew_transform head; /* its turn from looking straight ahead */
} packet;

/* False once the actor has left the picture. */
static bool track(float time, packet *seen) {
    const float tilt = 0.15F * sinf(1.6F * time);
    *seen = (packet){.head.rotation = {0, 0, sinf(tilt / 2), cosf(tilt / 2)}};
    for (size_t i = 0; i < sizeof acting / sizeof *acting; i++) {
        const float share = (time - acting[i].from) / (acting[i].to - acting[i].from);
        for (int shape = 0; shape < SHAPES && share > 0 && share < 1; shape++)
            if (strncmp(shape_names[shape], acting[i].shapes, strlen(acting[i].shapes)) == 0)
                seen->weights[shape] += acting[i].peak * sinf(3.14159265F * share);
    }
    return time < 4.3F;
}

/* The tracker's layer is additive, so the actor's head turns add to the nods of the clip below. */
static sinew_status add_layers(sinew_animator *hare, int *tracker, sinew_error *error) {
    int gestures;
    if (!sinew_layer_assign(hare, 0, "Stand", "Stand", NULL, error) &&
        !sinew_animator_add_layer(hare, "Gestures", 1, NULL, SINEW_BLEND_OVERWRITE, &gestures, error) &&
        !sinew_layer_assign(hare, gestures, "Explain", "Explain", NULL, error) &&
        !sinew_animator_add_layer(hare, "Tracker", 1, NULL, SINEW_BLEND_ADDITIVE, tracker, error))
        sinew_layer_assign_pose(hare, *tracker, "Live", error);
    return error->status;
}

static void print_frame(const sinew_pose *pose, int head, sinew_error *error) {
    static const char *const shown[] = {"jawOpen", "eyeBlinkLeft", "eyeBlinkRight", "tongueOut"};
    const int face = sinew_rig_find_node(pose->rig, "Face", error);
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++) {
        const int target = sinew_rig_find_target(pose->rig, face, shown[i], error);
        if (target >= 0)
            printf("%s %.3f  ", shown[i], sinew_pose_weights(pose, face)[target]);
    }
    printf("tilt %.3f\n", asinf(pose->matrices[12 * head + 4]));
}

static void perform(sinew_animator *hare, int tracker, sinew_error *error) {
    const sinew_pose *pose = sinew_animator_pose(hare);
    const int head = sinew_rig_find_node(pose->rig, "mixamorig:Head", error);
    int targets[SHAPES];
    for (int i = 0; i < SHAPES; i++) /* -1, and so passed over, for a shape that a model lacks */
        targets[i] = sinew_animator_find_target_name(hare, shape_names[i], NULL);

    bool was_tracked = true;
    for (int frame = 0; frame < 125 && !error->status; frame++) {
        packet seen;
        const bool tracked = track((float)frame * STEP, &seen);
        if (tracked)
            sinew_layer_set_pose(hare, tracker,
                                 SINEW_WITH(sinew_pose_input, .weights = seen.weights, .targets = targets,
                                            .weight_count = SHAPES, .transforms = &seen.head, .nodes = &head,
                                            .transform_count = 1, .parts = SINEW_POSE_ROTATION),
                                 error);
        if (tracked != was_tracked) /* the last pose stays, and fades out */
            sinew_layer_blend_to_weight(hare, tracker, tracked, 0.4, error);
        was_tracked = tracked;
        sinew_animator_update(hare, STEP, error);
        print_frame(pose, head, error);
        film_add(hare, (sinew_transform)SINEW_TRANSFORM_IDENTITY, error);
    }
}

int main(int count, char **words) {
    sinew_error error = {0};
    sinew_model *model = NULL;
    sinew_animator *hare = NULL;
    int tracker = 0;
    if (!sinew_model_load("hare.glb", NULL, &model, &error) && !sinew_animator_create(model, NULL, &hare, &error) &&
        !add_layers(hare, &tracker, &error))
        perform(hare, tracker, &error);
    film_finish(count > 1 ? words[1] : NULL, STEP, (film_view){{0, 1.48F, 0}, 2.6F, 0.15F}, &error);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    sinew_animator_destroy(hare);
    sinew_model_release(model);
    return error.status != SINEW_OK;
}
