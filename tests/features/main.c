#include "features/aiming.h"

int main(void) {
    int (*const groups[])(void) = {root_motion_tests, warp_tests,     controller_tests, reference_tests,
                                   model_space_tests, inertial_tests, marker_tests,     constraint_tests,
                                   property_tests,    snapshot_tests, one_shot_tests,   attachment_tests,
                                   fade_tests,        heading_tests,  step_tests,       local_pose_tests,
                                   pose_input_tests,  edit_tests,     reach_tests,      chain_tests};
    int failures = 0;
    for (int i = 0; i < COUNT(groups); i++)
        failures += groups[i]();
    return failures != 0;
}
