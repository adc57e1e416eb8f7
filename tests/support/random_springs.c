#include "support/random_springs.h"

#include <math.h>

enum {
    MOST = 4 /* chains, joints in a chain, and colliders */
};

static float amount(dice *d, double low, double high) {
    static const float odd[] = {0, 0, 1, 1e-30F, 1e9F, 1e30F, -1, NAN};
    return roll(d, 64) ? (float)roll_between(d, low, high) : odd[roll(d, 8)];
}

static void fill(dice *d, float *vector) {
    for (int k = roll(d, 4); k < 3; k++)
        vector[k] = amount(d, -2, 2);
}

static sinew_status declare(sinew_animator *animator, dice *d) {
    const sinew_rig *rig = sinew_animator_pose(animator)->rig;
    const int node_count = sinew_rig_node_count(rig);
    sinew_collider colliders[MOST];
    sinew_spring_chain chains[MOST];
    sinew_spring_joint joints[MOST][MOST];
    int picked[MOST];
    sinew_springs_desc desc = {sizeof desc, .chains = chains, .colliders = colliders};
    desc.chain_count = roll(d, MOST + 1);
    desc.collider_count = roll(d, MOST + 1);
    for (int i = 0; i < MOST; i++) {
        const sinew_node_desc *node = sinew_rig_node(rig, roll(d, node_count));
        colliders[i] = (sinew_collider){sizeof *colliders, .node = roll(d, 4) ? node->name : NULL};
        colliders[i].shape = (sinew_collider_shape)roll(d, 3);
        colliders[i].radius = amount(d, 0, 2);
        colliders[i].inside = !roll(d, 4);
        fill(d, colliders[i].offset);
        fill(d, colliders[i].end);
        fill(d, colliders[i].normal);
        picked[i] = roll(d, 2);
        chains[i] = (sinew_spring_chain){sizeof *chains, .center = roll(d, 4) ? NULL : node->name, .colliders = picked};
        chains[i].picks_colliders = roll(d, 2);
        chains[i].collider_count = chains[i].picks_colliders ? roll(d, MOST) : 0;
        fill(d, chains[i].tip);
        /* From the last joint up. */
        node = sinew_rig_node(rig, roll(d, node_count));
        for (int left = 1 + roll(d, MOST); left && node; left--, node = sinew_rig_node(rig, node->parent)) {
            sinew_spring_joint *joint = &joints[i][MOST - ++chains[i].joint_count];
            *joint = (sinew_spring_joint){sizeof *joint, .node = node->name, .stiffness = amount(d, 0, 5)};
            joint->drag = amount(d, 0, 1);
            joint->radius = amount(d, 0, 0.3);
            fill(d, joint->gravity);
            chains[i].joints = joint;
        }
    }
    return sinew_animator_set_springs(animator, roll(d, 16) ? &desc : NULL, NULL);
}

sinew_status random_springs_call(sinew_animator *animator, dice *d) {
    sinew_transform place = SINEW_TRANSFORM_IDENTITY;
    fill(d, place.translation);
    fill(d, place.rotation);
    place.scale[0] = roll(d, 4) ? 1 : amount(d, -2, 2);
    const int chains = roll(d, 5) + SINEW_ALL_SPRINGS;
    switch (roll(d, 6)) {
    case 0:
        return sinew_springs_set_weight(animator, chains, amount(d, -0.2, 1.2), NULL);
    case 1:
        return sinew_springs_set_wind(animator, place.translation, NULL);
    case 2:
        return sinew_animator_set_world(animator, &place, NULL);
    case 3:
        return sinew_animator_teleport(animator, &place, NULL);
    default:
        return declare(animator, d);
    }
}
