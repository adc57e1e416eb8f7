/* A joint's turn from rest is a twist about its limit's axis, and then a swing of that axis. A hinge has no swing. */
#include "pose/chain.h"

/* Further than a joint turns in one step. */
#define AMPLE_ROOM 10.0

static void set_freedom(sn_freedom *freedom, sn_vec3 axis, double backwards, double forwards) {
    freedom->axis = axis;
    freedom->room[0] = backwards;
    freedom->room[1] = forwards;
}

/* Puts a limited link together from its twist and a swing, which is an axis times an angle, each within its limit. */
static void confine(sn_link *link, sn_vec3 swing) {
    const sinew_joint_limit *limit = link->limit->desc;
    const sn_vec3 axis = link->limit->axis;
    const double whole = sn_length(swing);
    const double widest = limit->hinge ? 0 : limit->swing;
    const double swung = SN_MIN(whole, widest);
    const sn_vec3 outwards = whole > 1e-9 ? sn_scale(swing, 1 / whole) : sn_perpendicular(axis);
    link->twist = sn_clamp(link->twist, limit->min_angle, limit->max_angle);
    const sn_quat leaning =
        limit->hinge ? link->rest : sn_quat_multiply(link->rest, sn_quat_exp(sn_scale(outwards, swung)));
    const sn_quat rotation = sn_quat_multiply(leaning, sn_quat_exp(sn_scale(axis, link->twist)));
    link->rotation = sn_quat_dot(rotation, link->rotation) < 0 ? sn_quat_scale(rotation, -1) : rotation;

    const sn_vec3 along = sn_rotate(leaning, axis);
    set_freedom(&link->freedoms[0], along, link->twist - limit->min_angle, limit->max_angle - link->twist);
    link->freedom_count = widest > 0 ? 3 : 1;
    if (widest == 0)
        return;
    const sn_vec3 radial = sn_rotate(link->rest, outwards);
    set_freedom(&link->freedoms[1], radial, widest + swung, widest - swung);
    set_freedom(&link->freedoms[2], sn_cross(along, radial), widest, widest);
}

/* Splits `rotation`, taking the twist that is within half a turn of `near`. */
static void split(sn_link *link, sn_quat rotation, double near) {
    const sn_vec3 axis = link->limit->axis;
    const sn_quat change = sn_quat_multiply(sn_quat_inverse(link->rest), rotation);
    const sn_quat twist = sn_quat_normalize((sn_quat){sn_scale(axis, sn_dot(change.v, axis)), change.w});
    link->twist = near + remainder(2 * atan2(sn_dot(twist.v, axis), twist.w) - near, 2 * SN_PI);
    confine(link, sn_quat_log(sn_quat_multiply(change, sn_quat_inverse(twist))));
}

void sn_link_start(sn_link *link) {
    const sinew_joint_limit *limit = link->limit->desc;
    if (limit) {
        split(link, link->rotation, (limit->min_angle + (double)limit->max_angle) / 2);
        return;
    }
    link->freedom_count = 3;
    for (int k = 0; k < 3; k++)
        set_freedom(&link->freedoms[k], (sn_vec3){k == 0, k == 1, k == 2}, AMPLE_ROOM, AMPLE_ROOM);
}

void sn_link_turn(sn_link *link, const double *angles) {
    if (link->freedom_count == 1) {
        link->twist += angles[0];
        confine(link, (sn_vec3){0});
        return;
    }
    sn_vec3 half = {0};
    for (int k = 0; k < 3; k++)
        half = sn_add(half, sn_scale(link->freedoms[k].axis, angles[k] / 2));
    /* For a step this short the tangent serves as the angle. */
    const sn_quat rotation = sn_quat_normalize(sn_quat_multiply((sn_quat){half, 1}, link->rotation));
    if (link->limit->desc)
        split(link, rotation, link->twist);
    else
        link->rotation = rotation;
}
