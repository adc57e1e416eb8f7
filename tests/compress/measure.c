/* Errors as a user would find them: by sampling both clips through the public API, and comparing points. */
#include "compress/fixture.h"

#include <float.h>

enum {
    DIRECTIONS = 96,
    BETWEEN_KEYS = 7
};

/* The shell is a sphere until a node shrinks to this size, or is flattened to this share of its size. */
#define LEAST_SIZE 0.05
#define FLATTEST 0.3

static const double *direction(int i) {
    static double all[DIRECTIONS][3];
    if (all[i][2] == 0) {
        const double height = 1 - (2.0 * i + 1) / DIRECTIONS;
        const double golden_angle = 2.399963229728653;
        all[i][0] = sqrt(1 - height * height) * cos(i * golden_angle);
        all[i][1] = sqrt(1 - height * height) * sin(i * golden_angle);
        all[i][2] = height;
    }
    return all[i];
}

static double squared_length(const float *matrix, const double *d) {
    double squared = 0;
    for (int row = 0; row < 12; row += 4) {
        const double own = matrix[row] * d[0] + matrix[row + 1] * d[1] + matrix[row + 2] * d[2];
        squared += own * own;
    }
    return squared;
}

static double least_size(const float *matrix) {
    double most = 0;
    for (int k = 0; k < 3; k++)
        most = fmax(most, squared_length(matrix, (const double[]){k == 0, k == 1, k == 2}));
    return fmax(LEAST_SIZE, FLATTEST * sqrt(most));
}

static bool is_flattened(const float *matrix) {
    bool flat = false;
    for (int i = 0; i < DIRECTIONS; i++)
        flat |= sqrt(squared_length(matrix, direction(i))) < 2 * least_size(matrix);
    return flat;
}

double stray(const sinew_pose *wanted, const sinew_pose *got, int node, double shell) {
    const float *a = wanted->matrices + 12 * node;
    const float *b = got->matrices + 12 * node;
    double miss[12];
    for (int k = 0; k < 12; k++)
        miss[k] = (double)b[k] - a[k];
    const double least = least_size(a);
    double most = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        const double *d = direction(i);
        const double size = sqrt(squared_length(a, d));
        const double reach = shell / (size > least ? size : least);
        double squared = 0;
        for (int row = 0; row < 12; row += 4) {
            const double own = (miss[row] * d[0] + miss[row + 1] * d[1] + miss[row + 2] * d[2]) * reach + miss[row + 3];
            squared += own * own;
        }
        most = squared <= most ? most : isnan(squared) ? INFINITY : squared;
    }
    return sqrt(most);
}

typedef struct measurer {
    const sinew_clip *clips[2];
    sinew_local_pose *poses[2];
    const sinew_compress_options *options;
    int node, value; /* the only ones to look at, or -1 */
    sinew_compress_report worst;
} measurer;

static double or_else(double given, double usual) {
    return given > 0 ? given : usual;
}

static measurer begin(const sinew_clip *wanted, const sinew_clip *got, const sinew_compress_options *options,
                      sinew_simd simd) {
    static const sinew_compress_options none = {0};
    measurer m = {{wanted, got}, {NULL, NULL}, options ? options : &none, -1, -1, {0}};
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_local_pose_create(sinew_clip_rig(m.clips[i]),
                                          SINEW_WITH(sinew_local_pose_options, .simd = simd), &m.poses[i], &error));
    return m;
}

static sinew_compress_report end(const measurer *m) {
    for (int i = 0; i < 2; i++)
        sinew_local_pose_destroy(m->poses[i]);
    return m->worst;
}

static void look_at(measurer *m, double time) {
    const sinew_pose *poses[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(sinew_clip_sample(m->clips[i], time, m->poses[i], NULL), SINEW_OK);
        poses[i] = sinew_local_pose_to_model(m->poses[i]);
    }
    for (int node = 0; node < sinew_rig_node_count(poses[0]->rig); node++) {
        const double shell =
            or_else(m->options->shells ? m->options->shells[node] : 0, or_else(m->options->shell, 0.03));
        const double error = m->node < 0 || m->node == node ? stray(poses[0], poses[1], node, shell) : 0;
        if (error > m->worst.error) {
            m->worst.error = error;
            m->worst.node = node;
            m->worst.time = time;
        }
    }
    for (int value = 0; value < sinew_rig_value_count(poses[0]->rig); value++) {
        const double error = fabs((double)poses[0]->values[value] - poses[1]->values[value]);
        if ((m->value < 0 || m->value == value) && !(error <= m->worst.value_error)) {
            m->worst.value_error = isnan(error) ? INFINITY : error;
            m->worst.value = value;
            m->worst.value_time = time;
        }
    }
}

/* On both sides of a jump. */
static void look_around(measurer *m, double time) {
    look_at(m, time);
    look_at(m, nextafterf((float)time, -INFINITY));
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

sinew_compress_report measure(const sinew_clip *wanted, const sinew_clip *got, const sinew_compress_options *options,
                              sinew_simd simd) {
    sinew_curves *curves = NULL;
    assert_ok(sinew_curves_read(wanted, &curves, &error));
    size_t count = 1;
    for (int i = 0; i < sinew_curves_count(curves); i++)
        count += (size_t)sinew_curves_get(curves, i)->key_count;
    float *times = calloc(count, sizeof *times);
    count = 1;
    for (int i = 0; i < sinew_curves_count(curves); i++)
        for (int key = 0; key < sinew_curves_get(curves, i)->key_count; key++)
            times[count++] = fmaxf(sinew_curves_get(curves, i)->times[key], 0);
    qsort(times, count, sizeof *times, compare_floats);
    measurer m = begin(wanted, got, options, simd);
    uint64_t seed = 1;
    look_at(&m, 0);
    for (size_t i = 1; i < count; i++) {
        if (times[i] == times[i - 1])
            continue;
        look_around(&m, times[i]);
        for (int part = 0; part < BETWEEN_KEYS; part++)
            look_at(&m, times[i - 1] + (times[i] - times[i - 1]) * (part + random_unit(&seed)) / BETWEEN_KEYS);
    }
    free(times);
    sinew_curves_destroy(curves);
    return end(&m);
}

static double largest_number(const sinew_clip *clip, double time, bool of_values) {
    measurer m = begin(clip, clip, NULL, SINEW_SIMD_BEST);
    assert_ok(sinew_clip_sample(clip, time, m.poses[0], &error));
    const sinew_pose *pose = sinew_local_pose_to_model(m.poses[0]);
    double most = 0;
    for (int i = 0; i < (of_values ? sinew_rig_value_count(pose->rig) : 3 * sinew_rig_node_count(pose->rig)); i++)
        most = fmax(most, fabsf(of_values ? pose->values[i] : pose->matrices[4 * i + 3]));
    end(&m);
    return most;
}

/* The error that it names is there, and none is much larger. */
static void check_report(const sinew_clip *clip, const sinew_clip *got, const sinew_compress_options *options,
                         const sinew_compress_report *said, const sinew_compress_report *found) {
    const double duration = sinew_clip_duration(clip);
    assert_true(said->time >= 0 && said->time <= duration && said->value_time >= 0 && said->value_time <= duration);
    measurer m = begin(clip, got, options, SINEW_SIMD_BEST);
    m.node = said->node;
    m.value = said->value;
    look_around(&m, said->time);
    /* There these directions are too sparse to find the worst point, or the compressor's shell reaches further. */
    const bool flat =
        said->node >= 0 && is_flattened(sinew_local_pose_to_model(m.poses[0])->matrices + 12 * said->node);
    look_around(&m, said->value_time);
    const sinew_compress_report there = end(&m);
    const double rounding = 16 * FLT_EPSILON * largest_number(clip, found->time, false);
    const double value_rounding = 16 * FLT_EPSILON * largest_number(clip, found->value_time, true);
    assert_near(flat ? fmax(there.error, said->error) : there.error, said->error, 0.1 * said->error + rounding);
    assert_near(fmax(found->error, said->error), said->error, 0.03 * said->error + rounding);
    assert_near(there.value_error, said->value_error, 0.01 * said->value_error + value_rounding);
    assert_near(fmax(found->value_error, said->value_error), said->value_error,
                0.03 * said->value_error + value_rounding);
}

sinew_clip *checked(const sinew_clip *clip, const sinew_compress_options *options) {
    sinew_compress_report said = {.size = sizeof said};
    sinew_clip *got = compressed(clip, options, &said);
    size_t size;
    sinew_clip_compressed_curves(got, &size);
    assert_int_equal(said.bytes, size);
    assert_true(sinew_clip_duration(got) == sinew_clip_duration(clip));
    const sinew_compress_report found = measure(clip, got, options, SINEW_SIMD_BEST);
    if (!(fmax(found.error, said.error) <= or_else(options ? options->error : 0, 1e-4)))
        fail_msg("node %d strays by %g at %.9g; the report has node %d, %g at %.9g", found.node, found.error,
                 found.time, said.node, said.error, said.time);
    if (!(fmax(found.value_error, said.value_error) <= or_else(options ? options->value_error : 0, 1e-3)))
        fail_msg("value %d strays by %g at %.9g; the report has %g", found.value, found.value_error, found.value_time,
                 said.value_error);
    check_report(clip, got, options, &said, &found);
    return got;
}

void check(sinew_clip *clip, const sinew_compress_options *options) {
    sinew_clip_release(checked(clip, options));
    sinew_clip_release(clip);
}
