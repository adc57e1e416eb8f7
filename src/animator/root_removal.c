/*
 * Taking root motion out of a blended pose. Mostly the root node's own place and twist say what to take. When it is not
 * upright, or the host has placed it, the samples must say instead.
 */
#include "animator/input.h"
#include "animator/layers.h"

/* An sn_root_place as a blend, by SN_TRANSLATION and SN_ROTATION. */
typedef struct mean_place {
    sn_vec3 translation;
    double yaw, heading;
    double weights[2];
} mean_place;

static void move_towards(mean_place *mean, const mean_place *to, int channel, double t) {
    if (channel == SN_TRANSLATION) {
        mean->translation = sn_lerp(mean->translation, to->translation, t);
        return;
    }
    mean->yaw += (sn_angle_near(to->yaw, mean->yaw) - mean->yaw) * t;
    mean->heading += (sn_angle_near(to->heading, mean->heading) - mean->heading) * t;
}

/* The host's pose covers the clips below it, and brings no motion of its own. */
static mean_place place_of(const sn_blending *blending, int layer, const sn_sample *sample) {
    const sn_root *root = blending->body->definition->machine.root;
    if (sample->index == SN_HOST_POSE) {
        const unsigned parts = sn_input_parts(blending->body, layer, root->node);
        return (mean_place){sn_vec3_load(root->rest->translation), 0, 0, {parts & 1, parts >> 1 & 1}};
    }
    const sn_root_path *path = sn_root_path_of(root, sample->clip);
    const sn_root_place at = sn_root_path_at(root, path, sample->time);
    mean_place place = {sn_vec3_load(at.translation),
                        at.yaw,
                        at.heading,
                        {sn_root_path_covers(path, SN_TRANSLATION), sn_root_path_covers(path, SN_ROTATION)}};
    if (sample->reference) {
        const sinew_transform change = sn_lane_get(sample->reference->tiles, sample->clip->rig->lanes[root->node]);
        const double turn = sn_root_twist(root, sn_quat_load(change.rotation));
        place.translation = sn_add(place.translation, sn_vec3_load(change.translation));
        place.yaw += turn;
        place.heading += turn;
    }
    return place;
}

static mean_place layer_place(const sn_blending *blending, int layer, const sn_sample *samples) {
    mean_place mean = {{0, 0, 0}, 0, 0, {0, 0}};
    for (int i = 0; samples + i < blending->workspace->sample_ends[layer]; i++) {
        const mean_place place = place_of(blending, layer, &samples[i]);
        for (int k = 0; k < 2; k++) {
            const double weight = samples[i].weight * place.weights[k];
            mean.weights[k] += weight * (sn_is_one_shot(&samples[i]) ? 1 - mean.weights[k] : 1);
            if (weight > 0)
                move_towards(&mean, &place, k, weight / mean.weights[k]);
        }
    }
    return mean;
}

/* Blends the places in the clips of the layers whose root motion is still in the pose. */
static SN_NOINLINE mean_place blend_places(const sn_blending *blending, int count) {
    const sn_definition *definition = blending->body->definition;
    const sn_vec3 rest = sn_vec3_load(definition->machine.root->rest->translation);
    mean_place mean = {rest, 0, 0, {0, 0}};
    const sn_sample *samples = blending->workspace->samples;
    for (int i = 0; i < count; samples = blending->workspace->sample_ends[i++]) {
        if (i < blending->rooted_layers)
            continue;
        const sn_layer_state *state = sn_blended_layer(blending, i).state;
        const bool additive = state->blend == SINEW_BLEND_ADDITIVE;
        mean_place own = layer_place(blending, i, samples);
        if (additive && !definition->settings.normalize_weights) {
            own.translation = sn_add(mean.translation, sn_sub(own.translation, rest));
            own.yaw += mean.yaw;
            own.heading += mean.heading;
        }
        const double weight =
            state->weight * sinew_mask_node_weight(blending->body->masks[i], definition->machine.root->node);
        for (int k = 0; k < 2; k++) {
            const double share = weight * own.weights[k];
            if (!(share > 0))
                continue;
            mean.weights[k] = share + (additive ? mean.weights[k] : 0);
            move_towards(&mean, &own, k, definition->settings.normalize_weights ? share / mean.weights[k] : share);
        }
    }
    return mean;
}

static sn_quat change_of(const sn_root *root, const sinew_transform *local) {
    return sn_quat_normalize(sn_root_change(root, local->rotation));
}

bool sn_root_motion_is_plain(const sn_blending *blending) {
    const sn_root *root = blending->body->definition->machine.root;
    const sinew_transform local = sn_pose_get(&blending->workspace->pose, root->node);
    return !blending->root_placed &&
           (!(root->parts & SINEW_ROOT_YAW) || sn_root_uprightness(root, change_of(root, &local)) >= SN_UPRIGHT);
}

/* Without a yaw, the node's translation alone says what to take, and is all that changes. */
static void remove_travel(const sn_root *root, sn_local_pose *pose) {
    const int lane = pose->rig->lanes[root->node];
    if (!(pose->written[lane / SN_LANES] & sn_lane_bit(lane, SN_TRANSLATION)))
        return;
    float *place = (float *)pose->tiles + pose->rig->places[root->node];
    const float *rest = root->rest->translation;
    const float away[3] = {place[0] - rest[0], place[SN_LANES] - rest[1], place[2 * SN_LANES] - rest[2]};
    for (int k = 0; k < 3; k++)
        place[k * SN_LANES] =
            rest[k] + (root->kept[k][0] * away[0] + root->kept[k][1] * away[1] + root->kept[k][2] * away[2]);
}

static SN_NOINLINE void remove_frame(sn_blending *blending, int count) {
    const sn_root *root = blending->body->definition->machine.root;
    sinew_transform local = sn_pose_get(&blending->workspace->pose, root->node);
    float place[3];
    double yaw = 0;
    memcpy(place, local.translation, sizeof place);
    if (blending->root_placed) {
        const mean_place mean = blend_places(blending, count);
        sn_vec3_store(place, mean.translation);
        yaw = mean.yaw;
    } else {
        const sn_quat change = change_of(root, &local);
        const bool upright = sn_root_uprightness(root, change) >= SN_UPRIGHT;
        yaw = sn_root_yaw(root, change, upright ? 0 : blend_places(blending, count).heading);
    }
    sn_root_remove(root, sn_root_frame(root, place, yaw), &local);
    sn_pose_set(&blending->workspace->pose, root->node, &local);
}

void sn_remove_root_motion(sn_blending *blending, int count) {
    const sn_root *root = blending->body->definition->machine.root;
    if (blending->root_placed || root->parts & SINEW_ROOT_YAW)
        remove_frame(blending, count);
    else
        remove_travel(root, &blending->workspace->pose);
    blending->rooted_layers = count;
}
