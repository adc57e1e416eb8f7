#include "features/kit.h"

int main(void) {
    int (*const groups[])(void) = {root_motion_tests, reference_tests,  model_space_tests, inertial_tests,
                                   marker_tests,      constraint_tests, property_tests,    snapshot_tests,
                                   one_shot_tests,    attachment_tests};
    int failures = 0;
    for (int i = 0; i < COUNT(groups); i++)
        failures += groups[i]();
    return failures != 0;
}
