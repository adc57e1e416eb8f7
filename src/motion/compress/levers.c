/*
 * Finds the points that each rotation answers for. A joint below that turns freely can aim its own bone to make up for
 * its parent's error, so a rotation need only get that joint's origin right, and not the whole limb.
 */
#include "motion/compress/compressor.h"

/* What a child makes up for shows when a mask cuts the chain there. This bounds it, in multiples of the bound. */
#define MOST_HIDDEN 4
/* A shell counts as this much wider, since the error of its centre adds to that of its turn. */
#define SHELL_WEIGHT 2
/* With nothing made up for, the errors of a chain add up. */
#define CHAIN_WEIGHT 2.0

/* The points that are farthest along each axis, either way. */
typedef struct hull {
    sn_vec3 points[6];
} hull;

static void add_point(hull *h, sn_vec3 point) {
    for (int i = 0; i < 6; i++)
        if ((sn_component(point, i / 2) - sn_component(h->points[i], i / 2)) * (i % 2 ? -1 : 1) > 0)
            h->points[i] = point;
}

static bool is_streamed(const sn_source *curve) {
    return curve && curve->stream >= 0;
}

static bool turns_freely(const sn_compressor *c, const sn_source *curve) {
    for (int k = 0; is_streamed(curve) && k < 3; k++)
        if (c->tables[curve->stream].steps[curve->slot + k * curve->slot_stride] == 0)
            return false;
    return is_streamed(curve);
}

static void add_moment(sn_frame *moments, sn_vec3 point, double weight) {
    for (int k = 0; k < 3; k++)
        moments->axes[k] = sn_add(moments->axes[k], sn_scale(point, weight * sn_component(point, k)));
}

/* Far points count for more, and all together weigh as the farthest alone would. */
static void weigh_points(const sn_compressor *c, sn_carrier *carrier, const hull *h) {
    const double scale = carrier->parent_size > 0 ? carrier->size / carrier->parent_size : 1;
    const float *signs = carrier->local.scale;
    double farthest = 0;
    double total = 0;
    for (int i = 0; i < 6; i++) {
        const double squared = sn_dot(h->points[i], h->points[i]);
        farthest = fmax(farthest, squared);
        total += squared * squared;
    }
    for (int i = 0; total > 0 && i < 6; i++) {
        const sn_vec3 own = h->points[i];
        const sn_vec3 point = {own.x * copysign(scale, signs[0]), own.y * copysign(scale, signs[1]),
                               own.z * copysign(scale, signs[2])};
        const double weight = sn_dot(own, own) * farthest / total;
        carrier->centre = sn_add(carrier->centre, sn_scale(point, weight));
        add_moment(&carrier->spread, point, weight);
    }
    const double hidden = c->compensates ? carrier->reach / MOST_HIDDEN : carrier->reach * CHAIN_WEIGHT;
    const double all_round = fmax(SHELL_WEIGHT * carrier->widest_shell, hidden) / fmax(carrier->parent_size, 1e-20);
    const sn_frame axes = SN_NO_FRAME;
    for (int k = 0; k < 3; k++)
        add_moment(&carrier->spread, axes.axes[k], all_round * all_round / 2);
    const double trace = carrier->spread.axes[0].x + carrier->spread.axes[1].y + carrier->spread.axes[2].z;
    for (int k = 0; k < 3; k++)
        carrier->stiffness.axes[k] = sn_sub(sn_scale(axes.axes[k], trace), carrier->spread.axes[k]);
    sn_frame_dual(&carrier->stiffness, &carrier->give);
}

void sn_find_levers(sn_compressor *c) {
    hull *hulls = SN_TAKE(c->arena, hull, c->carrier_count);
    for (int i = c->carrier_count - 1; hulls && i >= 0; i--) {
        sn_carrier *carrier = &c->carriers[i];
        for (const sn_rider *rider = carrier->riders; rider; rider = rider->next)
            add_point(&hulls[i], rider->frame.origin);
        weigh_points(c, carrier, &hulls[i]);
        if (carrier->parent < 0)
            continue;
        const sinew_transform *local = &carrier->local;
        sn_frame frame;
        sn_pose_carrier(
            &carrier->link,
            &(sn_placing){sn_vec3_load(local->translation), sn_vec3_load(local->scale), sn_quat_load(local->rotation)},
            &frame);
        if (!is_streamed(carrier->curves[SN_TRANSLATION]))
            add_point(&hulls[carrier->parent], frame.origin);
        for (int k = 0; !turns_freely(c, carrier->curves[SN_ROTATION]) && k < 6; k++)
            add_point(&hulls[carrier->parent], sn_frame_point(&frame, hulls[i].points[k]));
    }
}
