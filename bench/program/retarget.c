/* Retargeting from the request's model to the one that `to` names. */
#include "bench.h"

#include <sinew/retarget.h>

enum {
    STREAM_POSES = 48
};

static sinew_retargeter *create(bench *b) {
    sinew_retargeter *made = NULL;
    check(b, sinew_retargeter_create(sinew_model_rig(b->model), sinew_model_rig(b->other),
                                     SINEW_WITH(sinew_retarget_options, .from_model = b->model, .to_model = b->other),
                                     &made, &b->error));
    return made;
}

static void retarget_clips(bench *b) {
    sinew_retargeter *retargeter = create(b);
    for (int i = 0; i < sinew_model_clip_count(b->model); i++) {
        sinew_clip *clip = NULL;
        check(b, sinew_retargeter_move_clip(retargeter, sinew_model_clip(b->model, i), &clip, &b->error));
        sinew_clip_release(clip);
    }
    sinew_retargeter_destroy(retargeter);
}

void set_up_retarget(bench *b) {
    check(b, sinew_model_load(text_field(b, "to"), NULL, &b->other, &b->error));
    b->frame = retarget_clips;
}

static void retarget_poses(bench *b) {
    for (int i = 0; i < STREAM_POSES; i++) {
        const sinew_pose_input *result = NULL;
        check(b, sinew_retargeter_move_pose(b->retargeter, b->stream[i], FRAME_TIME, &result, &b->error));
    }
}

/* The poses are made beforehand, as a tracker's would be. */
void set_up_retarget_pose(bench *b) {
    check(b, sinew_model_load(text_field(b, "to"), NULL, &b->other, &b->error));
    const sinew_clip *clip = sinew_model_clip(b->model, sinew_model_find_clip(b->model, text_field(b, "clip"), NULL));
    b->retargeter = create(b);
    b->stream = allocate(STREAM_POSES, sizeof(const sinew_pose *));
    for (int i = 0; i < STREAM_POSES; i++) {
        sinew_local_pose *pose = NULL;
        check(b, sinew_local_pose_create(sinew_model_rig(b->model), NULL, &pose, &b->error));
        check(b, sinew_clip_sample(clip, sinew_clip_duration(clip) * i / STREAM_POSES, pose, &b->error));
        b->stream[i] = sinew_local_pose_to_model(pose);
    }
    b->units = STREAM_POSES;
    b->frame = retarget_poses;
}
