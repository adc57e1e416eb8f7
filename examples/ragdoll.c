/*
 * A hare is shoved, falls as a ragdoll, and gets up from where it lies. Run it beside hare.glb. It prints some joints
 * in every frame, and draws the GIF that is named as its argument.
 */
#include "film.h"
#include "verlet.h"

#include <sinew/io.h>

#include <math.h>
#include <stdio.h>

static const char *const joint_names[JOINTS] = {
    "mixamorig:Hips",       "mixamorig:Head",      "mixamorig:LeftArm",     "mixamorig:LeftForeArm",
    "mixamorig:LeftUpLeg",  "mixamorig:LeftLeg",   "mixamorig:RightArm",    "mixamorig:RightForeArm",
    "mixamorig:RightUpLeg", "mixamorig:RightLeg",  "mixamorig:HeadTop_End", "mixamorig:LeftHand",
    "mixamorig:LeftFoot",   "mixamorig:RightHand", "mixamorig:RightFoot"};

typedef struct hare {
    sinew_animator *animator;
    int nodes[JOINTS];
    int limp;            /* the graph's parameter */
    float x, z, heading; /* where its model space is in the world */
    doll doll;
} hare;

static sinew_status set_up(hare *self, sinew_error *error) {
    sinew_model *model = NULL;
    sinew_graph *graph = NULL;
    if (!sinew_model_load("hare.glb", NULL, &model, error) &&
        !sinew_graph_load("ragdoll.graph.json", NULL, NULL, &graph, error) &&
        !sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &self->animator, error)) {
        self->limp = sinew_animator_find_parameter(self->animator, "limp", error);
        for (int i = 0; i < JOINTS; i++)
            self->nodes[i] = sinew_rig_find_node(sinew_model_rig(model), joint_names[i], error);
    }
    sinew_graph_release(graph);
    sinew_model_release(model);
    return error->status;
}

static sinew_transform to_world(const hare *self, sinew_transform transform) {
    transform = turned_about_y(transform, self->heading);
    transform.translation[0] += self->x;
    transform.translation[2] += self->z;
    return transform;
}

static sinew_transform to_model(const hare *self, sinew_transform transform) {
    transform.translation[0] -= self->x;
    transform.translation[2] -= self->z;
    return turned_about_y(transform, -self->heading);
}

static sinew_transform animated_joint(const hare *self, int joint, sinew_error *error) {
    sinew_transform transform = SINEW_TRANSFORM_IDENTITY;
    sinew_pose_transform(sinew_animator_pose(self->animator), self->nodes[joint], &transform, error);
    return to_world(self, transform);
}

/* The physics starts from the animated pose, so the graph can cut to it. */
static void knock_down(hare *self, vec velocity, sinew_error *error) {
    for (int i = 0; i < JOINTS; i++)
        self->doll.joints[i] = animated_joint(self, i, error);
    doll_shove(&self->doll, velocity);
    sinew_animator_set_parameter(self->animator, self->limp, true, error);
}

static void follow_physics(hare *self, sinew_error *error) {
    sinew_animator_set_parameter(self->animator, self->limp, doll_step(&self->doll), error);

    /* The character stays under its hips and faces as they do, so that it gets up where it lies. */
    const vec *at = self->doll.now;
    self->x = at[HIPS].x;
    self->z = at[HIPS].z;
    self->heading = atan2f(at[RIGHT_ARM].z - at[LEFT_ARM].z, at[LEFT_ARM].x - at[RIGHT_ARM].x);

    /* Only the hips are placed. The others just turn, so no bone stretches where the physics' joints give. */
    sinew_transform bodies[BODIES];
    uint8_t parts[BODIES];
    for (int i = 0; i < BODIES; i++) {
        bodies[i] = to_model(self, self->doll.joints[i]);
        parts[i] = SINEW_POSE_ROTATION | (i == HIPS ? SINEW_POSE_TRANSLATION : 0);
    }
    sinew_layer_set_pose(self->animator, 0,
                         SINEW_WITH(sinew_pose_input, .transforms = bodies, .nodes = self->nodes, .each_parts = parts,
                                    .transform_count = BODIES, .model_space = true),
                         error);
}

static void follow_root_motion(hare *self) {
    sinew_transform moved = SINEW_TRANSFORM_IDENTITY;
    sinew_animator_root_delta(self->animator, moved.translation, NULL);
    moved = to_world(self, moved);
    self->x = moved.translation[0];
    self->z = moved.translation[2];
}

static void print_frame(const hare *self, sinew_error *error) {
    printf("%s", sinew_layer_state(self->animator, 0));
    for (int i = CROWN; i < JOINTS; i++) {
        const sinew_transform end = animated_joint(self, i, error);
        printf("  %.4f %.4f %.4f", end.translation[0], end.translation[1], end.translation[2]);
    }
    printf("  %.4f %.4f %.4f\n", self->doll.now[CROWN].x, self->doll.now[CROWN].y, self->doll.now[CROWN].z);
}

int main(int count, char **words) {
    sinew_error error = {0};
    hare self = {0};
    set_up(&self, &error);
    for (int frame = 0; frame < 230 && !error.status; frame++) {
        if (frame == 20)
            knock_down(&self, (vec){0.8F, 1.8F, -3}, &error);
        if (sinew_animator_parameter(self.animator, self.limp) != 0)
            follow_physics(&self, &error);
        sinew_animator_update(self.animator, STEP, &error);
        follow_root_motion(&self);
        print_frame(&self, &error);
        film_add(self.animator, to_world(&self, (sinew_transform)SINEW_TRANSFORM_IDENTITY), &error);
    }
    film_finish(count > 1 ? words[1] : NULL, STEP, (film_view){{0.1F, 0.95F, -0.5F}, 5.6F, 1.1F}, &error);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    sinew_animator_destroy(self.animator);
    return error.status != SINEW_OK;
}
