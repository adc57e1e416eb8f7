/* The one measure of error: pose the carriers as wanted and as decoded, and compare their shells. */
#include "motion/compress/compressor.h"

/* Once a node has shrunk to this share of its largest size, its shell shrinks with it. */
#define SMALLEST_SIZE 0.01
/* Likewise once shear has flattened it this far. No point of a flattened skin lies far off its plane. */
#define FLATTEST 0.25

const struct sn_cursor *sn_cursor_at(const sn_compressor *c, int stream, double time, sn_side side,
                                     sn_scratch *scratch) {
    struct sn_cursor *cursor = &scratch->cursors[stream];
    if (cursor->known && cursor->time == time && cursor->side == side)
        return cursor;
    const sn_table *table = &c->tables[stream];
    const int row =
        sn_curve_segment(&(sinew_curve_desc){.key_count = table->row_count, .times = table->times}, time, side);
    const bool between = row >= 0 && row + 1 < table->row_count && !table->stepped;
    const double fraction =
        between ? (time - table->times[row]) / ((double)table->times[row + 1] - table->times[row]) : 0;
    *cursor = (struct sn_cursor){time, side, true, SN_MAX(row, 0) + (fraction == 1), fraction == 1 ? 0 : fraction};
    return cursor;
}

/* sin(t a) / sin a, as a series in 1 - cos a. */
static double slerp_weight(double t, double gap) {
    static const double scales[] = {1.0 / 3, 1.0 / 10, 1.0 / 21, 1.0 / 36, 1.0 / 55, 1.0 / 78};
    if (gap > 0.05)
        return sin(t * acos(1 - gap)) / sqrt(gap * (2 - gap));
    double term = t;
    double sum = t;
    for (int i = 1; i <= SN_COUNT_OF(scales) && term > 1e-10; i++) {
        term *= gap * (i * i - t * t) * scales[i - 1];
        sum += term;
    }
    return sum;
}

static sn_quat load(const float *from, int width) {
    return (sn_quat){sn_vec3_load(from), width == 4 ? from[3] : 0};
}

/* A vector comes out as a quaternion without w. */
static sn_quat sample_rows(const float *rows, int width, const struct sn_cursor *at) {
    const sn_quat from = load(rows + (size_t)at->row * (size_t)width, width);
    if (at->fraction == 0)
        return from;
    const sn_quat to = load(rows + ((size_t)at->row + 1) * (size_t)width, width);
    double weights[2] = {1 - at->fraction, at->fraction};
    for (int i = 0; width == 4 && i < 2; i++)
        weights[i] = slerp_weight(weights[i], sn_clamp(1 - sn_quat_dot(from, to), 0, 1));
    return (sn_quat){sn_add(sn_scale(from.v, weights[0]), sn_scale(to.v, weights[1])),
                     from.w * weights[0] + to.w * weights[1]};
}

static sn_quat sample_channel(const sn_compressor *c, const sn_source *curve, int decoded_streams, double time,
                              sn_side side, sn_scratch *scratch) {
    const bool decoded = curve->stream < decoded_streams;
    if (decoded && curve->stream < 0)
        return load(sn_curve_value(&curve->keys, 0), curve->width);
    /* Unless a curve is cubic, the rows hold all its keys, and are quicker to sample. */
    if (decoded || (curve->stream >= 0 && !sn_curve_is_cubic(&curve->keys))) {
        const struct sn_cursor *at = sn_cursor_at(c, curve->stream, time, side, scratch);
        if (decoded_streams != SN_AS_AUTHORED || !curve->closed || at->row + 2 < c->tables[curve->stream].row_count)
            return sample_rows(decoded ? curve->decoded : curve->wanted, curve->width, at);
    }
    float value[4];
    sn_source_sample(curve, time, side, value);
    return load(value, curve->width);
}

sn_placing sn_place_carrier(const sn_compressor *c, const sn_carrier *carrier, int decoded_streams, double time,
                            sn_side side, sn_scratch *scratch) {
    sn_source *const *curves = carrier->curves;
    const sinew_transform *local = &carrier->local;
    sn_placing placing = {sn_vec3_load(local->translation), sn_vec3_load(local->scale), sn_quat_load(local->rotation)};
    if (curves[SN_TRANSLATION])
        placing.translation = sample_channel(c, curves[SN_TRANSLATION], decoded_streams, time, side, scratch).v;
    if (curves[SN_ROTATION])
        placing.rotation = sample_channel(c, curves[SN_ROTATION], decoded_streams, time, side, scratch);
    if (curves[SN_SCALE])
        placing.scale = sample_channel(c, curves[SN_SCALE], decoded_streams, time, side, scratch).v;
    return placing;
}

const sn_frame *sn_parent_frame(const sn_carrier *carrier, const sn_frame *frames, sn_frame *room) {
    if (carrier->parent < 0)
        return &carrier->link;
    if (!carrier->linked)
        return &frames[carrier->parent];
    *room = sn_frame_multiply(&frames[carrier->parent], &carrier->link);
    return room;
}

void sn_pose_carrier(const sn_frame *parent, const sn_placing *local, sn_frame *frame) {
    const sn_frame turned = sn_frame_turned(local->rotation);
    const sn_frame own = {{sn_scale(turned.axes[0], local->scale.x), sn_scale(turned.axes[1], local->scale.y),
                           sn_scale(turned.axes[2], local->scale.z)},
                          local->translation};
    *frame = sn_frame_multiply(parent, &own);
}

/* The farthest that `shift` moves a point of the unit sphere. Each round climbs towards it, from the better of two
 * starts. */
static double farthest_on_sphere(const sn_frame *shift) {
    sn_vec3 widest = shift->axes[0];
    for (int k = 1; k < 3; k++)
        widest = sn_dot(shift->axes[k], shift->axes[k]) > sn_dot(widest, widest) ? shift->axes[k] : widest;
    sn_vec3 moved = sn_add(shift->origin, sn_scale(widest, sn_dot(widest, shift->origin) < 0 ? -1 : 1));
    double squared = sn_dot(moved, moved);
    for (int round = 0; round < 12; round++) {
        const sn_vec3 uphill = sn_frame_back(shift, moved);
        const double slope = sn_length(uphill);
        if (!(slope > 0))
            break;
        moved = sn_frame_point(shift, sn_scale(uphill, 1 / slope));
        const double before = squared;
        squared = sn_dot(moved, moved);
        if (squared < before * 1.001)
            break;
    }
    return sqrt(squared);
}

/* How each point of a shell moves, from its direction. Sheared axes are first made square, so that it stays a sphere.
 */
static sn_frame shell_shift(const sn_frame *wanted, const sn_frame *miss, double shell, const double floors[3]) {
    sn_frame shift = *miss;
    sn_vec3 axes[3] = {wanted->axes[0], wanted->axes[1], wanted->axes[2]};
    for (int k = 0; k < 3; k++) {
        const double least =
            SN_MAX(floors[k] * floors[k], FLATTEST * FLATTEST * sn_dot(wanted->axes[k], wanted->axes[k]));
        const double squared = SN_MAX(sn_dot(axes[k], axes[k]), least);
        const double inverse = squared > 0 ? 1 / squared : 0;
        for (int later = k + 1; later < 3; later++) {
            const double lean = sn_dot(axes[later], axes[k]) * inverse;
            axes[later] = sn_sub(axes[later], sn_scale(axes[k], lean));
            shift.axes[later] = sn_sub(shift.axes[later], sn_scale(shift.axes[k], lean));
        }
        shift.axes[k] = sn_scale(shift.axes[k], shell * sqrt(inverse));
    }
    return shift;
}

static bool raise_to_shell(sn_worst *worst, int node, const sn_frame *shift) {
    if (sn_length(shift->origin) + sqrt(sn_frame_squared_size(shift)) <= worst->error)
        return false;
    const double error = farthest_on_sphere(shift);
    if (error <= worst->error)
        return false;
    worst->error = isnan(error) ? INFINITY : error;
    worst->index = node;
    return true;
}

bool sn_measure_carrier(const sn_carrier *carrier, const sn_frame *wanted, const sn_frame *decoded, sn_worst *worst) {
    const sn_frame miss = sn_frame_sub(decoded, wanted);
    const double floor = SMALLEST_SIZE * carrier->size;
    const sn_frame shift = shell_shift(wanted, &miss, carrier->shell, (const double[]){floor, floor, floor});
    bool raised = raise_to_shell(worst, carrier->node, &shift);
    if (!carrier->riders)
        return raised;
    /* Most riders can be passed over by their origins, since their shells turn as the carrier's does. */
    const double *sizes =
        (const double[]){sn_dot(wanted->axes[0], wanted->axes[0]), sn_dot(wanted->axes[1], wanted->axes[1]),
                         sn_dot(wanted->axes[2], wanted->axes[2])};
    const bool uniform = fabs(sizes[0] - sizes[1]) + fabs(sizes[0] - sizes[2]) < 0.01 * sizes[0];
    const double turning = uniform ? sqrt(sn_frame_squared_size(&shift)) / carrier->shell : INFINITY;
    if (sn_length(miss.origin) + sqrt(sn_frame_squared_size(&miss)) * carrier->rider_reach +
            turning * carrier->widest_shell <=
        worst->error)
        return raised;
    for (const sn_rider *rider = carrier->riders; rider; rider = rider->next) {
        const sn_vec3 moved = sn_frame_point(&miss, rider->frame.origin);
        const double spare = worst->error - turning * rider->shell;
        if (spare > 0 && sn_dot(moved, moved) <= spare * spare)
            continue;
        const sn_vec3 *axes = rider->frame.axes;
        const sn_frame own = sn_frame_multiply(wanted, &rider->frame);
        const sn_frame own_miss = sn_frame_multiply(&miss, &rider->frame);
        const sn_frame own_shift = shell_shift(
            &own, &own_miss, rider->shell,
            (const double[]){floor * sn_length(axes[0]), floor * sn_length(axes[1]), floor * sn_length(axes[2])});
        raised |= raise_to_shell(worst, rider->node, &own_shift);
    }
    return raised;
}
