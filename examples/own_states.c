/* A host with a state machine of its own samples and blends clips, with no animator. Run it beside character.glb. */
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <math.h>
#include <stdio.h>

typedef struct fox {
    const sinew_clip *walk, *run, *wave;
    sinew_mask *arm;
    sinew_local_pose *pose, *other;
    double phase; /* shared by the two gaits, so that their feet agree */
} fox;

static sinew_status set_up(fox *self, const sinew_model *model, sinew_error *error) {
    const sinew_rig *rig = sinew_model_rig(model);
    self->walk = sinew_model_clip(model, sinew_model_find_clip(model, "Walk", error));
    self->run = sinew_model_clip(model, sinew_model_find_clip(model, "Run", error));
    self->wave = sinew_model_clip(model, sinew_model_find_clip(model, "Wave", error));
    if (!error->status && !sinew_mask_create_subtree(rig, "UpperArm_L", &self->arm, error) &&
        !sinew_local_pose_create(rig, NULL, &self->pose, error))
        sinew_local_pose_create(rig, NULL, &self->other, error);
    return error->status;
}

/* Blends from a walk to a run by `pace`, and waves over both. NULL after an error. */
static const sinew_pose *play(fox *self, double time, double dt, float pace, sinew_error *error) {
    const double walk_length = sinew_clip_duration(self->walk);
    const double run_length = sinew_clip_duration(self->run);
    self->phase = fmod(self->phase + dt / (walk_length + (run_length - walk_length) * pace), 1);
    if (sinew_clip_sample(self->walk, self->phase * walk_length, self->pose, error) ||
        sinew_clip_sample(self->run, self->phase * run_length, self->other, error) ||
        sinew_local_pose_blend(self->pose, self->other, pace, NULL, SINEW_BLEND_OVERWRITE, error) ||
        sinew_clip_sample(self->wave, time, self->other, error) ||
        sinew_local_pose_blend(self->pose, self->other, 1, self->arm, SINEW_BLEND_OVERWRITE, error))
        return NULL;
    return sinew_local_pose_to_model(self->pose);
}

static void show(fox *self, const sinew_rig *rig, sinew_error *error) {
    const int hand = sinew_rig_find_node(rig, "Hand_L", error);
    const int foot = sinew_rig_find_node(rig, "Foot_L", error);
    for (int frame = 0; frame <= 60 && !error->status; frame++) {
        const sinew_pose *pose = play(self, frame / 60.0, 1 / 60.0, (float)frame / 60, error);
        if (pose && frame % 30 == 0)
            printf("pace %.1f: hand %.2f m up\n", frame / 60.0, pose->matrices[12 * hand + 7]);
    }
    /* A planted foot moves backward at the speed that the character should go forward. */
    sinew_velocity velocity;
    if (!error->status && !sinew_clip_velocity(self->walk, foot, 0.2, &velocity, error))
        printf("the walk suits %.1f m/s\n", -velocity.linear[2]);
}

int main(void) {
    sinew_error error = {0};
    sinew_model *model = NULL;
    fox self = {0};
    if (!sinew_model_load("character.glb", NULL, &model, &error) && !set_up(&self, model, &error))
        show(&self, sinew_model_rig(model), &error);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    sinew_local_pose_destroy(self.pose);
    sinew_local_pose_destroy(self.other);
    sinew_mask_release(self.arm);
    sinew_model_release(model);
    return error.status != SINEW_OK;
}
