/*
 * The fox's motion on two other bodies: the bear gets a clip made from its walk, and the hare follows its pose live, as
 * it would a tracker's. Run it in the folder of character.glb.
 */
#include <sinew/io.h>
#include <sinew/retarget.h>
#include <sinew/sinew.h>

#include <stdio.h>

enum {
    FOX,
    BEAR,
    HARE,
    CAST
};

static sinew_status play(sinew_animator *animator, const char *name, sinew_error *error) {
    const int clip = sinew_animator_find_clip(animator, name, error);
    return clip < 0 ? error->status
                    : sinew_layer_play_clip(animator, 0, clip, SINEW_PLAYBACK_ONCE_FORWARD, 1, NULL, error);
}

/* The new clip costs no more to play than any other. */
static sinew_status teach_walk(const sinew_model *fox, sinew_animator *bear, sinew_error *error) {
    const int walk = sinew_model_find_clip(fox, "WalkForward", error);
    const sinew_model *model = sinew_animator_model(bear);
    const sinew_retarget_options options = {.size = sizeof options,
                                            .from_model = fox,
                                            .to_model = model,
                                            .arm_spread = 0.25,
                                            .left_foot.event = "left foot",
                                            .right_foot.event = "right foot"};
    sinew_clip *clip = NULL;
    const bool failed =
        walk < 0 || sinew_clip_retarget(sinew_model_clip(fox, walk), sinew_model_rig(model), &options, &clip, error) ||
        sinew_animator_set_clip(bear, clip, error) || play(bear, "WalkForward", error);
    for (int i = 0; i < sinew_clip_event_count(clip); i++)
        printf("%s at %.2f s\n", sinew_clip_event(clip, i)->name, sinew_clip_event(clip, i)->time);
    sinew_clip_release(clip);
    return failed ? error->status : SINEW_OK;
}

static sinew_status walk_together(sinew_animator *const *cast, sinew_error *error) {
    const double dt = 1.0 / 60;
    const sinew_model *fox = sinew_animator_model(cast[FOX]);
    const sinew_model *hare = sinew_animator_model(cast[HARE]);
    sinew_retargeter *live = NULL;
    bool failed =
        play(cast[FOX], "WalkForward", error) || teach_walk(fox, cast[BEAR], error) ||
        sinew_layer_assign_pose(cast[HARE], 0, "Live", error) ||
        sinew_retargeter_create(sinew_model_rig(fox), sinew_model_rig(hare),
                                SINEW_WITH(sinew_retarget_options, .from_model = fox, .to_model = hare), &live, error);
    for (int frame = 0; frame < 48 && !failed; frame++)
        failed = sinew_animator_update(cast[FOX], dt, error) ||
                 sinew_retargeter_drive(live, sinew_animator_pose(cast[FOX]), dt, cast[HARE], 0, error) ||
                 sinew_animator_update(cast[HARE], dt, error) || sinew_animator_update(cast[BEAR], dt, error);
    sinew_retargeter_destroy(live);
    return failed ? error->status : SINEW_OK;
}

int main(void) {
    const char *const files[CAST] = {"character.glb", "bear.glb", "hare.glb"};
    sinew_animator *cast[CAST] = {NULL};
    sinew_error error;
    bool failed = false;
    for (int i = 0; i < CAST && !failed; i++) {
        sinew_model *model = NULL;
        failed =
            sinew_model_load(files[i], NULL, &model, &error) || sinew_animator_create(model, NULL, &cast[i], &error);
        sinew_model_release(model);
    }
    failed = failed || walk_together(cast, &error);
    for (int i = 0; i < CAST; i++) {
        const sinew_pose *pose = sinew_animator_pose(cast[i]);
        if (!failed) {
            const int hips = sinew_rig_humanoid(pose->rig)->nodes[SINEW_ROLE_HIPS];
            printf("%s has come %.1f m\n", files[i], pose->matrices[12 * hips + 11]);
        }
        sinew_animator_destroy(cast[i]);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    return failed;
}
