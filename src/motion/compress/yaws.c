/*
 * The yaw of a root that tilts far is summed and pinned key by key. It therefore changes where a stream has more rows
 * than the curve had keys, or where rounding takes a key across a threshold. Such a root keeps its rotation as floats
 * too.
 */
#include "motion/compress/compressor.h"

#include "base/error.h"

#include <sinew/root_motion.h>

/* The yaws at the table's times, of a clip that has only this curve. */
static sinew_status find_yaws(const sn_compressor *c, const sn_table *table, const sinew_curve_desc *curve,
                              float *yaws) {
    sinew_clip *clip;
    SN_TRY(sinew_clip_create(c->rig, SINEW_WITH(sinew_clip_desc, .name = "yaw", .curves = curve, .curve_count = 1),
                             &clip, NULL));
    sinew_status status = SINEW_OK;
    for (int row = 0; row < table->row_count && status == SINEW_OK; row++)
        status =
            sinew_clip_root_motion(clip, curve->index, SINEW_ROOT_YAW, table->times[row], NULL, NULL, &yaws[row], NULL);
    sinew_clip_release(clip);
    return status;
}

static const sinew_curve_desc *authored_rotation(const sinew_curves *curves, int node) {
    const sinew_curve_desc *curve = sinew_curves_desc(curves)->curves;
    while (curve->channel != SINEW_CHANNEL_ROTATION || curve->index != node)
        curve++;
    return curve;
}

static sinew_status check_root(sn_compressor *c, sn_carrier *carrier, const sinew_curves *curves) {
    const sn_source *source = carrier->curves[SN_ROTATION];
    const sn_table *table = &c->tables[source->stream];
    const sinew_curve_desc *authored = authored_rotation(curves, carrier->node);
    const sinew_curve_desc decoded = {.size = sizeof decoded,
                                      .channel = SINEW_CHANNEL_ROTATION,
                                      .index = carrier->node,
                                      .interpolation =
                                          table->stepped ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_LINEAR,
                                      .key_count = table->row_count,
                                      .times = table->times,
                                      .values = source->decoded,
                                      .value_count = 4 * (size_t)table->row_count};
    float *yaws = sn_arena_take(c->arena, 2, (size_t)table->row_count * sizeof *yaws);
    if (!yaws)
        return SINEW_ERROR_MEMORY;
    SN_TRY(find_yaws(c, table, authored, yaws));
    SN_TRY(find_yaws(c, table, &decoded, yaws + table->row_count));
    for (int row = 0; row < table->row_count; row++)
        if (fabsf(yaws[row] - yaws[table->row_count + row]) * carrier->shell > c->options.error)
            carrier->turning = authored;
    return SINEW_OK;
}

sinew_status sn_check_root_yaws(sn_compressor *c, const sinew_curves *curves, sinew_error *error) {
    for (sn_carrier *carrier = c->carriers; carrier < c->carriers + c->carrier_count; carrier++) {
        const sn_source *source = carrier->curves[SN_ROTATION];
        /* Any other failure means that the node can give no root motion. */
        if (carrier->may_be_root && source && source->stream >= 0 &&
            check_root(c, carrier, curves) == SINEW_ERROR_MEMORY)
            return sn_fail_memory(error);
    }
    return SINEW_OK;
}
