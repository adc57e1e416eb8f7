/* Scaling by the legs is right only while they carry the body. Off them, its girth and its arms decide its height. */
#include "motion/retarget/transfer.h"

static double source_height(const sn_transfer *t, const int nodes[2]) {
    return (sn_transfer_source_place(t, nodes[0]).y + sn_transfer_source_place(t, nodes[1]).y) / 2;
}

void sn_transfer_ground(sn_transfer *transfer) {
    const sn_plan *plan = transfer->plan;
    const double size = plan->size;
    double lowest_foot = plan->leg_count ? INFINITY : 0;
    for (int i = 0; i < plan->leg_count; i++)
        lowest_foot = SN_MIN(lowest_foot, sn_transfer_source_place(transfer, plan->legs[i].from_foot).y);
    const double off_feet = sn_smoothstep((transfer->pelvis.y - lowest_foot) / size, 0.55, 0.25);
    if (!(off_feet > 0))
        return;

    const double stoop = (transfer->pelvis.y - source_height(transfer, plan->probes[1].from)) / size;
    const double inverted = sn_smoothstep(stoop, 0.05, 0.3);
    sn_transfer_place(transfer, plan->order, plan->driven_count);
    double from_clearance = INFINITY;
    double clearance = INFINITY;
    for (const sn_probe *probe = plan->probes; probe < plan->probes + plan->probe_count; probe++) {
        const double handicap = probe->inverted ? (1 - inverted) * 2 * size : 0;
        const double from =
            source_height(transfer, probe->from) + (transfer->stance.ankle_height - probe->from_radius) * plan->scale;
        const double to = (transfer->places[probe->to[0]].y + transfer->places[probe->to[1]].y) / 2 +
                          plan->to.stance.ankle_height - probe->to_radius;
        from_clearance = fmin(from_clearance, from + handicap);
        clearance = fmin(clearance, to + handicap);
    }
    /* Legs that lie on the ground would have to point too steeply down to it. */
    const double most = size * (0.25 + 2 * sn_smoothstep(lowest_foot / size, 0.1, 0.6));
    const double touching = sn_smoothstep(from_clearance / size, 0.35, 0.1);
    const double lift = from_clearance - clearance;
    /* Whatever the source does, the target is not left below the ground. */
    const double wanted = fmax(lift * touching, fmin(from_clearance, 0) - clearance);
    sn_transfer_shift(transfer, sn_scale(SN_UP, off_feet * sn_clamp(wanted, -size, most)));
}
