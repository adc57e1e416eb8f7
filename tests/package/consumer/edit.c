/* sinew_motion works with the core alone, and refuses a NaN even in a project that compiles with -ffast-math. */
#include <sinew/motion.h>
#include <stdlib.h>

int main(void) {
    sinew_rig *rig = NULL;
    sinew_clip *clip = NULL;
    sinew_clip *fast = NULL;
    const sinew_node_desc node = {.size = sizeof node, .parent = -1};
    if (sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = &node, .node_count = 1), &rig, NULL) ||
        sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "Wait", .duration = 4), &clip, NULL))
        return 2;
    const bool right = sinew_clip_change_speed(clip, strtod("nan", NULL), &fast, NULL) == SINEW_ERROR_ARGUMENT &&
                       sinew_clip_change_speed(clip, 2, &fast, NULL) == SINEW_OK && sinew_clip_duration(fast) == 2;
    sinew_clip_release(fast);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
    return !right;
}
