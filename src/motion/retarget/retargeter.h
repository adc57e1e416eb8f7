/* The public object: a plan, and the state of one stream of poses. */
#ifndef SINEW_MOTION_RETARGET_RETARGETER_H
#define SINEW_MOTION_RETARGET_RETARGETER_H

#include "motion/retarget/transfer.h"

/* What a stream remembers of one foot. */
typedef struct sn_live_foot {
    sn_tread tread; /* as it was measured */
    sn_vec3 hold;
    bool down;
} sn_live_foot;

struct sinew_retargeter {
    sn_arena arena;
    sn_plan plan;
    sn_stance stance; /* the source's, with what the example has shown */
    bool has_example;
    sinew_reporter reporter;

    sn_transfer live;
    sn_live_foot *feet;
    sn_vec3 pelvis;
    sn_vec3 sway, strain; /* the first follows the second */
    double drop;
    bool started;
    sn_value_pair *value_pairs;
    int value_pair_count;
    float *values;
    sinew_pose_input result;
};

/* The source's stance and floor as a clip shows them. `pose` is scratch. */
sn_stance sn_plan_study_clip(const sn_plan *plan, const sinew_clip *clip, sinew_local_pose *pose, sn_arena *arena);

/* Whether two rigs have the same nodes, as they do if they differ only in their maps or come from one file. */
bool sn_same_nodes(const sinew_rig *a, const sinew_rig *b);

#endif
