/* How fast a node moves, in a clip or between two poses. */
#include "asset/sample.h"

#include "base/error.h"
#include "base/vector.h"

#include <sinew/local_pose.h>

/* The key that starts the stretch in which `time` lies, or -1 if the curve stands still there. */
static int stretch_at(const sn_track *track, double time, bool at_end) {
    int key = sn_track_key(track, time);
    while (at_end && key > 0 && sn_track_time(track, key) == time)
        key--;
    const bool within = key + 1 < track->key_count && time >= sn_track_time(track, key) &&
                        sn_track_time(track, key + 1) > sn_track_time(track, key);
    return within && track->interpolation != SINEW_INTERPOLATION_STEP ? key : -1;
}

static sn_quat key_part(const sn_track *track, int key, int part) {
    float value[4] = {0};
    sn_track_read(track, key, part, value);
    return sn_quat_load(value);
}

/* The weighted sum of the four parts of a cubic stretch. A vector is a quaternion without w. */
static sn_quat weigh_stretch(const sn_track *track, int key, const double weights[4]) {
    static const int parts[4] = {SN_KEY_VALUE, SN_OUT_TANGENT, SN_KEY_VALUE, SN_IN_TANGENT};
    sn_quat sum = {{0, 0, 0}, 0};
    for (int i = 0; i < 4; i++) {
        const sn_quat term = sn_quat_scale(key_part(track, key + i / 2, parts[i]), weights[i]);
        sum = (sn_quat){sn_add(sum.v, term.v), sum.w + term.w};
    }
    return sum;
}

/* A channel's rate of change; for a rotation, its angular velocity in the parent's space. */
static sn_vec3 rate_of(const sinew_clip *clip, int node, int channel, double time) {
    sn_track track;
    sn_key_room room;
    const bool at_end = time == clip->duration;
    const bool animated = sn_clip_track_near(clip, node, channel, at_end ? nextafter(time, 0) : time, &room, &track);
    const int key = animated ? stretch_at(&track, time, at_end) : -1;
    if (key < 0)
        return (sn_vec3){0, 0, 0};
    const double span = (double)sn_track_time(&track, key + 1) - sn_track_time(&track, key);
    if (track.interpolation == SINEW_INTERPOLATION_LINEAR) {
        const sn_quat from = key_part(&track, key, SN_KEY_VALUE);
        const sn_quat to = key_part(&track, key + 1, SN_KEY_VALUE);
        return sn_scale(channel == SN_ROTATION ? sn_quat_log(sn_quat_multiply(to, sn_quat_inverse(from)))
                                               : sn_sub(to.v, from.v),
                        1 / span);
    }
    const double t = (time - sn_track_time(&track, key)) / span;
    const double s = 1 - t;
    const sn_quat slope =
        weigh_stretch(&track, key, (double[]){-6 * t * s / span, s * (1 - 3 * t), 6 * t * s / span, t * (3 * t - 2)});
    if (channel != SN_ROTATION)
        return slope.v;
    const sn_quat value = weigh_stretch(
        &track, key, (double[]){s * s * (1 + 2 * t), span * t * s * s, t * t * (1 + 2 * s), -span * t * t * s});
    const double squared = sn_quat_dot(value, value);
    return sn_scale(sn_quat_multiply(slope, sn_quat_inverse(value)).v, squared > 0 ? 2 / squared : 0);
}

static sn_vec3 times(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

sinew_status sinew_clip_velocity(const sinew_clip *clip, int node, double time, sinew_velocity *velocity,
                                 sinew_error *error) {
    if (!clip || !velocity)
        return sn_fail_null(error, clip ? "velocity" : "the clip");
    SN_TRY(sn_check_index("node", node, clip->rig->node_count, error));
    SN_TRY(sn_check_finite("time", time, error));
    time = sn_clamp(time, 0, clip->duration);
    /* The origin and its two velocities, carried up into each ancestor's space in turn. */
    sn_vec3 origin = {0, 0, 0};
    sn_vec3 linear = origin;
    sn_vec3 angular = origin;
    for (; node >= 0; node = clip->rig->nodes[node].parent) {
        const sinew_transform local = sn_clip_transform(clip, node, time);
        const sn_quat rotation = sn_quat_load(local.rotation);
        const sn_vec3 scale = sn_vec3_load(local.scale);
        const sn_vec3 spin = rate_of(clip, node, SN_ROTATION, time);
        const sn_vec3 arm = sn_rotate(rotation, times(scale, origin));
        const sn_vec3 own = sn_add(times(scale, linear), times(rate_of(clip, node, SN_SCALE, time), origin));
        /* A mirror reverses the turns about the axes that lie in it. */
        const sn_vec3 hands = {copysign(1, scale.y * scale.z), copysign(1, scale.z * scale.x),
                               copysign(1, scale.x * scale.y)};
        linear =
            sn_add(sn_add(rate_of(clip, node, SN_TRANSLATION, time), sn_cross(spin, arm)), sn_rotate(rotation, own));
        angular = sn_add(spin, sn_rotate(rotation, times(hands, angular)));
        origin = sn_add(sn_vec3_load(local.translation), arm);
    }
    sn_vec3_store(velocity->linear, linear);
    sn_vec3_store(velocity->angular, angular);
    return SINEW_OK;
}

sinew_status sinew_pose_velocity(const sinew_pose *before, const sinew_pose *after, int node, double dt,
                                 sinew_velocity *velocity, sinew_error *error) {
    float matrices[2][12];
    SN_TRY(sinew_pose_matrix(before, node, SINEW_LAYOUT_ROWS_3X4, matrices[0], error));
    SN_TRY(sinew_pose_matrix(after, node, SINEW_LAYOUT_ROWS_3X4, matrices[1], error));
    SN_TRY(sn_check_floats("the node's matrices", (const void *)matrices, 24, error));
    SN_TRY(sn_check_not_negative("dt", dt, error));
    if (!velocity)
        return sn_fail_null(error, "velocity");
    if (dt < 1e-12)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "dt is %s, and a velocity needs some time", sn_number(dt).text);
    const sinew_transform from = sn_affine_to_transform(matrices[0]);
    const sinew_transform to = sn_affine_to_transform(matrices[1]);
    const sn_quat turn = sn_quat_multiply(sn_quat_load(to.rotation), sn_quat_inverse(sn_quat_load(from.rotation)));
    sn_vec3_store(velocity->linear,
                  sn_scale(sn_sub(sn_vec3_load(to.translation), sn_vec3_load(from.translation)), 1 / dt));
    sn_vec3_store(velocity->angular, sn_scale(sn_quat_log(turn), 1 / dt));
    return SINEW_OK;
}
