#include "throttle/schedule.h"

#include <float.h>
#include <string.h>

enum {
    BIN_SHIFT = 19,              /* of a float's bits, leaving the exponent and four more */
    FIRST_BIN = (127 - 16) << 4, /* those of 2^-16 */
    BIN_OF_ONE = 16 << 4,
    STEEPEST_RISE = 4 /* of a rate at one pose, so that what a slow member has missed is eased in */
};

static int bin_of(float importance) {
    uint32_t bits;
    memcpy(&bits, &importance, sizeof bits);
    const int bin = (int)((bits + (1U << (BIN_SHIFT - 1))) >> BIN_SHIFT) - FIRST_BIN;
    return SN_MAX(0, SN_MIN(bin, SN_IMPORTANCE_BINS - 1));
}

static float importance_of(int bin) {
    const uint32_t bits = (uint32_t)(bin + FIRST_BIN) << BIN_SHIFT;
    float importance;
    memcpy(&importance, &bits, sizeof bits);
    return importance;
}

sinew_status sn_schedule_count(sn_crowd_schedule *schedule, sinew_animator *const *members, const float *importances,
                               int count, sinew_error *error) {
    memset(schedule->census, 0, sizeof schedule->census);
    for (int i = 0; i < count; i++) {
        const float importance = importances ? importances[i] : 1;
        if (importance > 0 && importance <= FLT_MAX)
            schedule->census[bin_of(importance)] += members[i] != NULL;
        else if (importance != 0)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "importance %d is %s, and must be finite and 0 or more", i,
                           sn_number(importance).text);
    }
    return SINEW_OK;
}

/* Gives the bins their intervals, with `full` the one whose importance earns every frame. Returns the poses a frame. */
static double deal(sn_crowd_schedule *schedule, const uint16_t *bins, int bin_count, int full) {
    double rate = 0;
    for (int i = 0; i < bin_count; i++) {
        const float frames = importance_of(full) / importance_of(bins[i]) + 0.5F;
        const int interval = frames < (float)schedule->longest ? SN_MAX((int)frames, 1) : schedule->longest;
        schedule->intervals[bins[i]] = (uint8_t)interval;
        rate += (double)schedule->census[bins[i]] / interval;
    }
    return rate;
}

static void share_budget(sn_crowd_schedule *schedule) {
    uint16_t bins[SN_IMPORTANCE_BINS];
    int bin_count = 0;
    schedule->seen = 0;
    for (int bin = 0; bin < SN_IMPORTANCE_BINS; bin++) {
        schedule->seen += schedule->census[bin];
        if (schedule->census[bin])
            bins[bin_count++] = (uint16_t)bin;
    }
    /* Six octaves above the last bin, everyone has the longest interval. */
    int low = schedule->budget > 0 ? 0 : BIN_OF_ONE;
    int high = schedule->budget > 0 ? SN_IMPORTANCE_BINS + 6 * 16 : BIN_OF_ONE;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (deal(schedule, bins, bin_count, middle) <= schedule->budget)
            high = middle;
        else
            low = middle + 1;
    }
    schedule->rate = deal(schedule, bins, bin_count, low);
}

void sn_schedule_drop(sn_crowd_schedule *schedule, int member) {
    sn_booking *booking = &schedule->bookings[member];
    if (booking->interval)
        schedule->holders[booking->interval][booking->phase]--;
    *booking = (sn_booking){SN_UNSEEN, 0, 0, 0};
}

/* The emptiest phase that is `soonest` or more frames away, and of equals the farthest: a steady member's own. */
static sn_booking book(sn_crowd_schedule *schedule, sn_task task, int interval, int soonest) {
    int *holders = schedule->holders[interval];
    int phase = (int)(schedule->frame % (unsigned)interval);
    sn_booking best = {(uint8_t)task, (uint8_t)interval, (uint8_t)phase, (uint8_t)(interval - 1)};
    for (int wait = interval - 1; wait >= soonest; wait--) {
        phase = (phase ? phase : interval) - 1;
        if (holders[phase] < holders[best.phase]) {
            best.phase = (uint8_t)phase;
            best.left = (uint8_t)(wait - 1);
        }
    }
    holders[best.phase]++;
    return best;
}

static void rebook(sn_crowd_schedule *schedule, int member, int wanted) {
    sn_booking *booking = &schedule->bookings[member];
    const int former = booking->interval;
    const int interval = SN_MAX(SN_MAX(wanted, former / STEEPEST_RISE), 1);
    sn_schedule_drop(schedule, member);
    *booking = book(schedule, former ? SN_POSE : SN_APPEAR, interval, SN_MAX(SN_MIN(interval, former) / 2, 1));
    schedule->pose_count += former || !booking->left ? 1 : 2;
}

void sn_schedule_frame(sn_crowd_schedule *schedule, sinew_animator *const *members, const float *importances, int count,
                       bool time_passes) {
    share_budget(schedule);
    for (int i = count; i < schedule->count; i++)
        sn_schedule_drop(schedule, i);
    schedule->count = count;
    schedule->frame += time_passes;
    schedule->pose_count = 0;
    for (int i = 0; i < count; i++) {
        sn_booking *booking = &schedule->bookings[i];
        const float importance = importances ? importances[i] : 1;
        if (!members[i] || importance == 0) {
            sn_schedule_drop(schedule, i);
        } else if (time_passes ? booking->left > 0 : booking->interval > 1) {
            booking->task = SN_FOLLOW;
            booking->left -= time_passes;
        } else {
            rebook(schedule, i, time_passes || !booking->interval ? schedule->intervals[bin_of(importance)] : 1);
        }
    }
}
