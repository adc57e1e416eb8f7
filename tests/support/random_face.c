#include "support/random_face.h"

#include <math.h>

static float share(dice *d) {
    static const float odd[] = {0, 1, 1e-40F, 1e9F, -3e38F, NAN};
    return roll(d, 16) ? (float)roll_between(d, -0.5, 1.5) : odd[roll(d, 6)];
}

static const char *some_node(const sinew_animator *animator, dice *d) {
    const sinew_rig *rig = sinew_animator_pose(animator)->rig;
    return roll(d, 8) ? sinew_rig_node(rig, roll(d, 2) ? 0 : roll(d, sinew_rig_node_count(rig)))->name : NULL;
}

static const char *some_name(dice *d) {
    static const char *const names[] = {"target_0", "target_1", "#1", "blink", "lookLeft", "lookUp", "aa", NULL};
    return names[roll(d, 2) ? roll(d, 2) : roll(d, 8)];
}

static sinew_status add_expression(sinew_animator *animator, dice *d) {
    sinew_expression_bind bind = {.size = sizeof bind, .target = some_name(d)};
    bind.node = some_node(animator, d);
    bind.value[0] = share(d);
    sinew_expression_desc desc = {.size = sizeof desc, .name = some_name(d), .binds = &bind, .bind_count = 1};
    desc.binary = !roll(d, 4);
    desc.group = (sinew_expression_group)roll(d, 6);
    desc.override_blink = desc.override_look_at = desc.override_mouth = (sinew_override)roll(d, 3);
    return sinew_animator_add_expression(animator, &desc, NULL, NULL);
}

static sinew_status add_corrective(sinew_animator *animator, dice *d) {
    sinew_driver driver = {.size = sizeof driver, .target = roll(d, 2) ? some_name(d) : NULL};
    driver.node = some_node(animator, d);
    driver.axis[1] = roll(d, 2) ? share(d) : 0;
    driver.from = share(d);
    driver.to = share(d);
    sinew_corrective_desc desc = {.size = sizeof desc, .target = some_name(d), .drivers = &driver, .driver_count = 1};
    desc.weight = share(d);
    return sinew_animator_add_corrective(animator, &desc, NULL);
}

static sinew_status set_gaze(sinew_animator *animator, dice *d) {
    sinew_gaze_desc desc = {.size = sizeof desc, .by_expressions = roll(d, 2)};
    desc.head = some_node(animator, d);
    desc.left_eye = some_node(animator, d);
    desc.offset[1] = share(d);
    desc.forward[0] = share(d);
    desc.outer.input = desc.up.input = share(d);
    desc.outer.output = desc.up.output = share(d);
    return sinew_animator_set_gaze(animator, &desc, NULL);
}

sinew_status random_face_call(sinew_animator *animator, dice *d) {
    float floats[4];
    for (int i = 0; i < 4; i++)
        floats[i] = share(d);
    switch (roll(d, 6)) {
    case 0:
        return add_expression(animator, d);
    case 1:
        return add_corrective(animator, d);
    case 2:
        return set_gaze(animator, d);
    case 3:
        return sinew_animator_set_gaze_target(animator, floats, floats[3], NULL);
    default:
        return sinew_animator_set_expression(animator, roll(d, 5) - 1, floats[0], NULL);
    }
}
