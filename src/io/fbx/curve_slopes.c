/*
 * The slopes of cubic keys. A key stores its own slope out and the next key's slope in; but where its slopes are
 * automatic or TCB, the same numbers are settings, and the slopes come from its neighbours.
 */
#include "io/fbx/curve.h"

/* Which of a key's two slopes. */
typedef enum side {
    ARRIVING,
    LEAVING
} side;

/* A key and the segments on each side of it. One that is missing, or takes no time, has `seconds` of 0. */
typedef struct neighbourhood {
    int32_t flags;
    const float *parameters;
    double seconds[2], chords[2]; /* the slope of the straight line */
    double weights[2];
    double stored[2]; /* slopes, or for an automatic key its bias in percent */
} neighbourhood;

static const float *parameters_of(const sn_fbx_curve *curve, int key) {
    return curve->parameters + 4 * (size_t)sn_fbx_style(curve, key);
}

static double finite_or_zero(float number) {
    return isfinite(number) ? number : 0;
}

/* Fills in one side from the key that starts its segment. */
static void read_segment(const sn_fbx_curve *curve, int start, side which, neighbourhood *key) {
    key->weights[which] = 1.0 / 3;
    if (start < 0 || start + 1 >= curve->key_count || curve->times[start + 1] <= curve->times[start])
        return;
    key->seconds[which] = (curve->times[start + 1] - curve->times[start]) / curve->ticks_a_second;
    key->chords[which] = ((double)curve->values[start + 1] - curve->values[start]) / key->seconds[which];
    const sn_fbx_segment segment = sn_fbx_segment_at(curve, start);
    if (segment != SN_FBX_CUBIC) {
        key->stored[which] = segment == SN_FBX_LINEAR ? key->chords[which] : 0;
        return;
    }
    const int32_t flags = curve->flags[sn_fbx_style(curve, start)];
    const float *parameters = parameters_of(curve, start);
    if (flags & SN_FBX_KEY_TCB)
        return;
    key->stored[which] = finite_or_zero(parameters[which == LEAVING ? 0 : 1]);
    if (flags & (which == LEAVING ? SN_FBX_KEY_WEIGHTED : SN_FBX_KEY_NEXT_WEIGHTED)) {
        uint32_t pair; /* of ten-thousandths */
        memcpy(&pair, &parameters[2], sizeof pair);
        key->weights[which] = SN_MIN((which == LEAVING ? pair & 0xffff : pair >> 16) / 10000.0, 1);
    }
}

/* Kochanek and Bartels's, where an end key has only the chord on its one side. */
static double tcb_slope(const neighbourhood *key, side which) {
    const double tension = finite_or_zero(key->parameters[0]);
    const double continuity = finite_or_zero(key->parameters[1]) * (which == LEAVING ? 1 : -1);
    const double bias = finite_or_zero(key->parameters[2]);
    const double sum =
        (1 + bias) * (1 + continuity) * key->chords[ARRIVING] + (1 - bias) * (1 - continuity) * key->chords[LEAVING];
    return (1 - tension) * sum / (key->seconds[ARRIVING] > 0 && key->seconds[LEAVING] > 0 ? 2 : 1);
}

/* MotionBuilder steepens a slope whose bias is past 500%. */
static double extreme_bias(double percent) {
    const double excess = SN_MAX(fabs(percent) - 500, 0);
    return excess * excess / 250;
}

static double automatic_end_slope(const neighbourhood *key, side which, double bias) {
    const double chord = key->chords[which];
    if (key->flags & SN_FBX_KEY_NO_OVERSHOOT || (key->flags & SN_FBX_KEY_FLAT_IF_LEVEL && chord == 0))
        return 0;
    return key->flags & SN_FBX_KEY_TIME_INDEPENDENT ? chord : chord + copysign(extreme_bias(bias), bias);
}

static double automatic_slope(const neighbourhood *key, side which) {
    const double bias = which == LEAVING ? key->stored[LEAVING] : -key->stored[ARRIVING];
    const double *chords = key->chords;
    if (key->seconds[ARRIVING] == 0 || key->seconds[LEAVING] == 0)
        return automatic_end_slope(key, which, bias);
    if (key->flags & SN_FBX_KEY_FLAT_IF_LEVEL && (chords[ARRIVING] == 0 || chords[LEAVING] == 0))
        return 0;
    /* The line through both neighbours; or the mean of the chords, leaning towards one of them by the bias. */
    double slope = (chords[ARRIVING] * key->seconds[ARRIVING] + chords[LEAVING] * key->seconds[LEAVING]) /
                   (key->seconds[ARRIVING] + key->seconds[LEAVING]);
    if (!(key->flags & SN_FBX_KEY_TIME_INDEPENDENT)) {
        const double half_bend = (chords[LEAVING] - chords[ARRIVING]) / 2;
        const double lean = fabs(half_bend) > 1e-5 ? half_bend * bias : bias;
        slope = chords[ARRIVING] + half_bend * (1 + bias / 100) + copysign(extreme_bias(bias), lean);
    }
    /* Neither handle may then reach past the value of the neighbour that it points to. */
    for (int i = ARRIVING; key->flags & SN_FBX_KEY_NO_OVERSHOOT && i <= LEAVING; i++) {
        const double steepest = key->weights[i] > 0 ? chords[i] / key->weights[i] : 0;
        slope = sn_clamp(slope, SN_MIN(steepest, 0), SN_MAX(steepest, 0));
    }
    return slope;
}

static sn_fbx_handle handle_of(const sn_fbx_curve *curve, int index, side which) {
    neighbourhood key = {.flags = curve->flags[sn_fbx_style(curve, index)], .parameters = parameters_of(curve, index)};
    read_segment(curve, index - 1, ARRIVING, &key);
    read_segment(curve, index, LEAVING, &key);
    sn_fbx_handle handle = {key.stored[which], key.weights[which]};
    if (sn_fbx_segment_at(curve, index) != SN_FBX_CUBIC)
        return handle;
    if (key.flags & SN_FBX_KEY_TCB)
        handle.slope = tcb_slope(&key, which);
    else if (!(key.flags & SN_FBX_KEY_OWN_SLOPES))
        handle.slope = automatic_slope(&key, which);
    return handle;
}

void sn_fbx_handles(const sn_fbx_curve *curve, int key, sn_fbx_handle handles[2]) {
    handles[0] = handle_of(curve, key, LEAVING);
    handles[1] = handle_of(curve, key + 1, ARRIVING);
}
