#include "io/write/keys.h"

#include "base/vector.h"

#include <stdlib.h>

enum {
    CUBIC_PIECES = 16 /* a cubic segment is searched for a crossing in so many */
};

/* The two differ where a curve jumps or turns. */
typedef enum side {
    BEFORE,
    AFTER
} side;

typedef struct point {
    float value, slope;
} point;

static bool is_cubic(const sinew_curve_desc *curve) {
    return curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
}

/* `part` is -1 for a cubic key's in-tangent, 0 for the value, and 1 for the out-tangent. */
static float key_part(const sn_column *column, int key, int part) {
    const sinew_curve_desc *curve = column->curve;
    const size_t stride = curve->value_count / (size_t)curve->key_count;
    const size_t start = is_cubic(curve) ? stride / 3 * (size_t)(1 + part) : 0;
    return curve->values[(size_t)key * stride + start + (size_t)column->component];
}

/* The key that starts the segment on one side of a time, or -1. */
static int key_before(const sinew_curve_desc *curve, float time, side from) {
    int low = 0;
    for (int high = curve->key_count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (from == BEFORE ? curve->times[middle] < time : curve->times[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

static double fraction(const sinew_curve_desc *curve, int key, float time) {
    return ((double)time - curve->times[key]) / ((double)curve->times[key + 1] - curve->times[key]);
}

/* At a key, this gives exactly the key's own value and tangent. */
static point evaluate(const sn_column *column, float time, side from) {
    const sinew_curve_desc *curve = column->curve;
    if (!curve)
        return (point){column->constant, 0};
    const int key = key_before(curve, time, from);
    if (key < 0 || key == curve->key_count - 1 || curve->interpolation == SINEW_INTERPOLATION_STEP)
        return (point){key_part(column, SN_MAX(key, 0), 0), 0};
    const double span = (double)curve->times[key + 1] - curve->times[key], t = fraction(curve, key, time), u = 1 - t;
    const double start = key_part(column, key, 0), end = key_part(column, key + 1, 0);
    if (!is_cubic(curve))
        return (point){(float)(start == end ? start : u * start + t * end), (float)((end - start) / span)};
    const double out = key_part(column, key, 1), in = key_part(column, key + 1, -1);
    return (point){
        (float)(u * u * ((1 + 2 * t) * start + t * span * out) + t * t * ((1 + 2 * u) * end - u * span * in)),
        (float)(6 * t * u * (end - start) / span + u * (1 - 3 * t) * out + t * (1 - 3 * u) * in)};
}

static int by_time(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static bool brings_times(const sn_column *columns, int column) {
    const sinew_curve_desc *curve = columns[column].curve, *before = column ? columns[column - 1].curve : NULL;
    return curve && !(before && before->times == curve->times && before->key_count == curve->key_count);
}

/* Every time at which a column has a key, once and in order. Those before 0 become 0. */
static float *merge_times(sn_writer *writer, sn_arena *arena, const sn_column *columns, int width, float until,
                          size_t *count) {
    uint64_t most = 1;
    for (int c = 0; c < width; c++)
        most += brings_times(columns, c) ? (uint64_t)columns[c].curve->key_count : 0;
    float *times = sn_write_take(writer, arena, most, sizeof *times);
    size_t all = 0;
    *count = 0;
    if (!times)
        return NULL;
    bool sorted = true;
    for (int c = 0; c < width; c++)
        for (int key = 0; brings_times(columns, c) && key < columns[c].curve->key_count; key++, all++) {
            times[all] = columns[c].curve->times[key] > 0 ? columns[c].curve->times[key] : 0;
            sorted &= !all || times[all] >= times[all - 1];
        }
    if (!sorted)
        qsort(times, all, sizeof *times, by_time);
    for (size_t i = 0; i < all; i++)
        if (!*count || times[i] > times[*count - 1])
            times[(*count)++] = times[i];
    if (!*count || until > times[*count - 1])
        times[(*count)++] = until;
    return times;
}

/* The simplest kind that can play them all. A cubic sampler needs two keys. */
static sinew_interpolation common_interpolation(const sn_column *columns, int width, size_t time_count) {
    sinew_interpolation common = SINEW_INTERPOLATION_STEP;
    for (int c = 0; c < width && time_count > 1; c++) {
        const sinew_curve_desc *curve = columns[c].curve;
        if (curve && curve->key_count > 1 && is_cubic(curve))
            return SINEW_INTERPOLATION_CUBIC_SPLINE;
        if (curve && curve->key_count > 1 && curve->interpolation == SINEW_INTERPOLATION_LINEAR)
            common = SINEW_INTERPOLATION_LINEAR;
    }
    return common;
}

static bool jumps_at(const sn_column *columns, int width, float time) {
    for (int c = 0; c < width && time > 0; c++)
        if (evaluate(&columns[c], time, BEFORE).value != evaluate(&columns[c], time, AFTER).value)
            return true;
    return false;
}

/* Adds a key at `at` with one side's value at `time`. Tangents towards a jump's other key are flat. */
static void add_key(sn_keys *keys, const sn_column *columns, size_t width, float at, float time, side from, bool jump) {
    const bool cubic = keys->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    float *key = keys->values + keys->count * width * (cubic ? 3 : 1);
    keys->times[keys->count++] = at;
    for (size_t c = 0; c < width; c++) {
        const point here = evaluate(&columns[c], time, from);
        key[cubic ? width + c : c] = here.value;
        if (!cubic)
            continue;
        key[c] = jump && from == AFTER ? 0 : evaluate(&columns[c], time, BEFORE).slope;
        key[2 * width + c] = from == AFTER ? here.slope : 0;
    }
}

sn_keys sn_keys_merge(sn_writer *writer, sn_arena *arena, const sn_column *columns, int width, float until) {
    size_t count;
    const float *times = merge_times(writer, arena, columns, width, until, &count);
    sn_keys keys = {.interpolation = common_interpolation(columns, width, count)};
    const uint64_t key_floats = (uint64_t)width * (keys.interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
    bool *jumps = sn_write_fits(writer, count * key_floats * sizeof(float))
                      ? sn_write_take(writer, arena, count, sizeof *jumps)
                      : NULL;
    uint64_t most = count;
    /* Steps need no key before a jump, but for one at the first key. */
    for (size_t i = 0; jumps && i < (keys.interpolation == SINEW_INTERPOLATION_STEP ? 1 : count); i++)
        most += jumps[i] = jumps_at(columns, width, times[i]);
    keys.times = sn_write_take(writer, arena, most, sizeof(float));
    keys.values = sn_write_take(writer, arena, most * key_floats, sizeof(float));
    for (size_t i = 0; jumps && keys.values && i < count; i++) {
        const float just_before = nextafterf(times[i], 0);
        if (jumps[i] && (!i || just_before > times[i - 1]))
            add_key(&keys, columns, (size_t)width, just_before, times[i], BEFORE, true);
        add_key(&keys, columns, (size_t)width, times[i], times[i], AFTER, jumps[i]);
    }
    return keys;
}

/* Tangents are scaled with their key, which keeps the turn's speed there. */
static void normalize_key(float *value, bool cubic) {
    const sn_quat given = sn_quat_load(value);
    const double length = sqrt(sn_quat_dot(given, given));
    if (fabs(length - 1) < 1e-3)
        return;
    sn_quat_store(value, sn_quat_normalize(given));
    for (int c = 0; cubic && length > 1e-6 && c < 4; c++) {
        value[c - 4] = (float)(value[c - 4] / length);
        value[c + 4] = (float)(value[c + 4] / length);
    }
}

sn_keys sn_keys_of_rotation(sn_writer *writer, sn_arena *arena, const sinew_curve_desc *curve, float until) {
    const sn_column columns[] = {{curve, 0, 0}, {curve, 1, 0}, {curve, 2, 0}, {curve, 3, 0}};
    const sn_keys keys = sn_keys_merge(writer, arena, columns, 4, until);
    const bool cubic = keys.interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    /* Only a key at 0 can lie between two of the curve's. */
    const int cut = key_before(curve, 0, AFTER);
    if (keys.count && curve->interpolation == SINEW_INTERPOLATION_LINEAR && cut >= 0 && cut < curve->key_count - 1 &&
        curve->times[cut] < 0) {
        const float *start = curve->values + 4 * (size_t)cut;
        sn_quat_store(keys.values,
                      sn_quat_slerp(sn_quat_load(start), sn_quat_load(start + 4), fraction(curve, cut, 0)));
    }
    for (size_t i = 0; i < keys.count; i++)
        normalize_key(keys.values + (cubic ? 12 * i + 4 : 4 * i), cubic);
    return keys;
}

static bool is_on(const sn_column *column, float time) {
    return evaluate(column, time, AFTER).value >= 0.5F;
}

/* The first float after `low`, and `high` at the latest, at which the column is no longer as it is at `low`. */
static float find_crossing(const sn_column *column, float low, float high) {
    const bool was = is_on(column, low);
    for (;;) {
        const float middle = low + (high - low) / 2;
        if (middle <= low || middle >= high)
            return high;
        *(is_on(column, middle) == was ? &low : &high) = middle;
    }
}

static void add_step(sn_keys *keys, float time, bool on) {
    keys->times[keys->count] = time;
    keys->values[keys->count++] = on;
}

sn_keys sn_keys_of_boolean(sn_writer *writer, sn_arena *arena, const sinew_curve_desc *curve, float until) {
    const sn_column column = {curve, 0, 0};
    const int pieces = is_cubic(curve) ? CUBIC_PIECES : 1;
    size_t count;
    const float *times = merge_times(writer, arena, &column, 1, until, &count);
    sn_keys keys = {.interpolation = SINEW_INTERPOLATION_STEP};
    keys.times = sn_write_take(writer, arena, count * (uint64_t)(pieces + 1) + 1, sizeof(float));
    keys.values = sn_write_take(writer, arena, count * (uint64_t)(pieces + 1) + 1, sizeof(float));
    if (!times || !keys.times || !keys.values)
        return keys;
    add_step(&keys, times[0], is_on(&column, 0));
    if (is_on(&column, times[0]) != is_on(&column, 0)) {
        keys.times[0] = 0;
        add_step(&keys, times[0], is_on(&column, times[0]));
    }
    for (size_t i = 1; i < count; i++) {
        /* The last piece ends just before the key, and one more reaches it, in case the curve jumps there. */
        const float last = nextafterf(times[i], 0);
        float low = times[i - 1];
        for (int piece = 1; piece <= pieces + 1; piece++) {
            const float even = times[i - 1] + (last - times[i - 1]) * (float)piece / (float)pieces;
            const float high = piece > pieces ? times[i] : piece == pieces ? last : SN_MIN(even, last);
            if (is_on(&column, high) != is_on(&column, low))
                add_step(&keys, find_crossing(&column, low, high), is_on(&column, high));
            low = high;
        }
    }
    if (keys.times[keys.count - 1] < times[count - 1])
        add_step(&keys, times[count - 1], is_on(&column, times[count - 1]));
    return keys;
}
