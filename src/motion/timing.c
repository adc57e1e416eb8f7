/* Edits of time: trimming, changing speed and resampling. */
#include "motion/draft.h"

#include <math.h>

/* In seconds. A length that was printed with three decimals still means the end. */
#define END_SLACK 1e-3
#define MOST_SPEED 1e6

enum {
    MOST_FLOATS = 1 << 28
};

static sinew_status check_time(const char *what, double time, double duration, sinew_error *error) {
    SN_TRY(sn_check_not_negative(what, time, error));
    if (time > duration + END_SLACK && (float)time != (float)duration)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is %s, past the clip's end at %s", what, sn_number(time).text,
                       sn_number(duration).text);
    return SINEW_OK;
}

static sinew_status trim(sn_draft *draft, double from, double to, sinew_error *error) {
    SN_TRY(check_time("from", from, draft->duration, error));
    SN_TRY(check_time("to", to, draft->duration, error));
    /* Keys are at floats, and a time typed as 0.1 means the key or event there. */
    const double start = (float)fmin(from, draft->duration);
    const double end = (float)fmin(to, draft->duration);
    if (start > end)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "from is %s, which is after to at %s", sn_number(from).text,
                       sn_number(to).text);
    for (int i = 0; i < draft->curve_count; i++)
        sn_curve_cut(&draft->curves[i], start, end, &draft->arena);
    draft->duration = (float)(end - start);
    int kept = 0;
    for (int i = 0; i < draft->event_count; i++) {
        sinew_event_desc event = draft->events[i];
        const double time = (float)event.time;
        const double until = (float)event.end_time;
        const bool spans = event.end_time > 0;
        if (spans ? until <= start || time >= end : time < start || time > end)
            continue;
        if (spans)
            event.end_time = until >= end ? draft->duration : event.end_time - start;
        event.time = time <= start ? 0 : time == end ? draft->duration : event.time - start;
        draft->events[kept++] = event;
    }
    draft->event_count = kept;
    return SINEW_OK;
}

sinew_status sinew_clip_trim(const sinew_clip *clip, double from, double to, sinew_clip **result, sinew_error *error) {
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    return sn_draft_close(&draft, trim(&draft, from, to, error), result, error);
}

/* Where a time of a clip that lasts `duration` goes. */
static double retime(double time, double duration, double speed) {
    return (speed < 0 ? fmax(duration - time, 0) : time) / fabs(speed);
}

static void retime_event(sinew_event_desc *event, double duration, double speed) {
    const bool spans = event->end_time > 0;
    const double ends[] = {retime(event->time, duration, speed), retime(event->end_time, duration, speed)};
    event->time = ends[spans && speed < 0];
    event->end_time = spans ? ends[speed > 0] : 0;
}

static void retime_curve(sinew_curve_desc *curve, double duration, double speed, sn_arena *arena) {
    sn_keys keys;
    if (!sn_keys_begin(&keys, curve, curve->interpolation, (size_t)curve->key_count, arena))
        return;
    const bool reverse = speed < 0;
    for (int i = 0; i < curve->key_count; i++) {
        const int key = reverse ? curve->key_count - 1 - i : i;
        /* Played backward, a step begins where it used to end. */
        const double time = !reverse || !sn_curve_is_step(curve) ? curve->times[key]
                            : i                                  ? curve->times[key + 1]
                                                                 : duration;
        float *value = sn_keys_copy(&keys, retime(time, duration, speed), curve, key);
        if (!sn_curve_is_cubic(curve))
            continue;
        float *in = value - keys.width;
        float *out = value + keys.width;
        for (size_t k = 0; k < keys.width; k++) {
            const float tangents[2] = {(float)(in[k] * speed), (float)(out[k] * speed)};
            in[k] = tangents[reverse];
            out[k] = tangents[!reverse];
        }
    }
    *curve = keys.curve;
}

static sinew_status change_speed(sn_draft *draft, double speed, sinew_error *error) {
    SN_TRY(sn_check_finite("speed", speed, error));
    if (fabs(speed) < 1 / MOST_SPEED || fabs(speed) > MOST_SPEED)
        return sn_fail(error, speed == 0 ? SINEW_ERROR_ARGUMENT : SINEW_ERROR_LIMIT,
                       "speed is %s, and must be from a millionth to a million, forward or backward",
                       sn_number(speed).text);
    for (int i = 0; i < draft->curve_count; i++)
        retime_curve(&draft->curves[i], draft->duration, speed, &draft->arena);
    for (int i = 0; i < draft->event_count; i++)
        retime_event(&draft->events[i], draft->duration, speed);
    /* Events at one time fire in the order of the list, which playing backward turns round. */
    for (int i = 0, other = draft->event_count - 1; speed < 0 && i < other; i++, other--) {
        const sinew_event_desc event = draft->events[i];
        draft->events[i] = draft->events[other];
        draft->events[other] = event;
    }
    draft->duration /= fabs(speed);
    return SINEW_OK;
}

sinew_status sinew_clip_change_speed(const sinew_clip *clip, double speed, sinew_clip **result, sinew_error *error) {
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    return sn_draft_close(&draft, change_speed(&draft, speed, error), result, error);
}

static bool is_resampled(const sinew_curve_desc *curve) {
    return curve->key_count > 1 && !sn_curve_is_step(curve);
}

static bool jumps_to(const sinew_curve_desc *curve, int key) {
    return curve->times[key] == curve->times[key - 1];
}

/* Frames from 0 to `last_frame`, which is at the clip's end. */
static void resample_curve(sinew_curve_desc *curve, double rate, int last_frame, double duration, sn_arena *arena) {
    size_t capacity = (size_t)last_frame + 1;
    for (int key = 1; key < curve->key_count; key++)
        capacity += jumps_to(curve, key) ? 2 : 0;
    sn_keys keys;
    if (!sn_keys_begin(&keys, curve, SINEW_INTERPOLATION_LINEAR, capacity, arena))
        return;
    float written = -1;
    for (int frame = 0, key = 1; frame <= last_frame; frame++) {
        const float time = (float)(frame < last_frame ? frame / rate : duration);
        for (; key < curve->key_count && curve->times[key] <= time; key++) {
            if (!jumps_to(curve, key) || curve->times[key] == written)
                continue;
            written = curve->times[key];
            sn_curve_sample(curve, written, SN_BEFORE, sn_keys_add(&keys, written));
            sn_curve_sample(curve, written, SN_AFTER, sn_keys_add(&keys, written));
        }
        if (time != written)
            sn_curve_sample(curve, time, SN_AFTER, sn_keys_add(&keys, time));
        written = time;
    }
    *curve = keys.curve;
}

static sinew_status resample(sn_draft *draft, double rate, sinew_error *error) {
    SN_TRY(sn_check_finite("rate", rate, error));
    if (rate <= 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "rate is %s, and must be above 0", sn_number(rate).text);
    /* A length that is a whole number of frames but for rounding gets no sliver of a frame at its end. */
    const double last_frame = ceil(draft->duration * rate * (1 - 3e-7));
    double frame_floats = 0;
    for (int i = 0; i < draft->curve_count; i++)
        frame_floats += is_resampled(&draft->curves[i]) ? (double)sn_curve_width(&draft->curves[i]) : 0;
    if (last_frame >= SN_MOST_KEYS || (last_frame + 1) * frame_floats > MOST_FLOATS)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "%s keys a second for %s seconds are past the limits of %d keys in a curve and %d floats in all",
                       sn_number(rate).text, sn_number(draft->duration).text, SN_MOST_KEYS, MOST_FLOATS);
    for (int i = 0; i < draft->curve_count; i++)
        if (is_resampled(&draft->curves[i]))
            resample_curve(&draft->curves[i], rate, (int)last_frame, draft->duration, &draft->arena);
    return SINEW_OK;
}

sinew_status sinew_clip_resample(const sinew_clip *clip, double rate, sinew_clip **result, sinew_error *error) {
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    return sn_draft_close(&draft, resample(&draft, rate, error), result, error);
}
