/* Blending the morph weights and properties of one layer. */
#ifndef SINEW_POSE_VALUES_WIDE_H
#define SINEW_POSE_VALUES_WIDE_H

#include "pose/rules_wide.h"
#include "pose/sample_wide.h"

SN_INLINE void sum_values(const sn_pose_scratch *scratch, const sn_sample *sample, const sn_value_run *run, int offset,
                          wide value) {
    const int first = run->first + offset;
    const unsigned lanes = run->width - offset < WIDE ? (1U << (run->width - offset)) - 1 : WIDE_BITS;
    if (sample->reference)
        value = wide_add(value, wide_load(sample->reference->values + first));
    value = wide_select(wide_lanes(lanes), value, wide_splat(0));
    layer_sum layer;
    layer.sum[0] = wide_load(scratch->value_sums + first);
    layer.cover = wide_load(scratch->value_covers + first);
    accumulate(&layer, &value, weight_on(lanes, sample->weight), sn_is_one_shot(sample), 0, SN_VALUE);
    wide_store(scratch->value_sums + first, layer.sum[0]);
    wide_store(scratch->value_covers + first, layer.cover);
}

static SN_NOINLINE void sum_run(const sn_pose_scratch *scratch, const sn_sample *sample, const sn_value_run *run) {
    const sn_instant at = sn_timeline_instant(run->timeline, sample->time);
    for (int i = 0; i < run->width; i += WIDE)
        sum_values(scratch, sample, run, i, sample_run(run, at, i));
}

static SN_NOINLINE void sum_stream(const sn_pose_scratch *scratch, const sn_sample *sample, const sn_value_run *run) {
    decoded keys;
    _Alignas(SN_CACHE_LINE) float fields[2][SLOT_ROOM];
    const float fraction = decode(run->stream, sample->time, fields, &keys);
    for (int i = 0; i < run->width; i += WIDE)
        sum_values(scratch, sample, run, i, lerp_slots(&keys, fraction, i));
}

static SN_NOINLINE void blend_values(sn_local_pose *pose, const sn_pass *pass) {
    const sn_pose_scratch *scratch = pass->scratch;
    int first = pose->rig->value_count;
    int end = 0;
    for (int i = 0; i < pass->count; i++) {
        const sn_curves *curves = &pass->samples[i].clip->curves;
        if (curves->run_count) {
            first = SN_MIN(first, curves->runs[0].first);
            end = SN_MAX(end, curves->runs[curves->run_count - 1].first + curves->runs[curves->run_count - 1].width);
        }
    }
    if (!end || (pass->mask && !pass->mask->any_values) || (pass->detail && !pass->detail->any_values))
        return;
    memset(scratch->value_sums + first, 0, (size_t)(end - first + WIDE) * sizeof(float));
    memset(scratch->value_covers + first, 0, (size_t)(end - first + WIDE) * sizeof(float));
    for (int i = 0; i < pass->count; i++)
        for (int r = 0; r < pass->samples[i].clip->curves.run_count; r++)
            (pass->samples[i].clip->curves.compressed ? sum_stream : sum_run)(scratch, &pass->samples[i],
                                                                              &pass->samples[i].clip->curves.runs[r]);
    for (int i = first; i < end; i += WIDE) {
        const wide mask = pass->mask ? wide_load(pass->mask->values + i) : wide_splat(1);
        wide below = wide_load(pose->values + i);
        layer_sum layer;
        layer.sum[0] = wide_load(scratch->value_sums + i);
        layer.cover = wide_load(scratch->value_covers + i);
        if (pass->mode == SN_OVERWRITE)
            overwrite(&below, &layer, wide_mul(mask, wide_splat(pass->weight)), false, SN_VALUE);
        else if (pass->mode == SN_ADD)
            add(&below, &layer, wide_mul(mask, wide_splat(pass->weight)), pose->rig->rest_pose.values + i, SN_VALUE);
        else
            average(&below, &layer, pass, mask, pass->totals->values + i, SN_VALUE);
        wide_store(pose->values + i, below);
    }
}

#endif
