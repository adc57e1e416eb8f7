/* The one measure of a compressed clip's error. It does not rely on the compressor's own report. */
#include "bench.h"

#include <sinew/curves.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHELL 0.03

enum {
    INSTANTS_A_KEY = 4 /* on it, and evenly up to the next */
};

static int compare_times(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The clip's ends and every curve's key times, in order and with repeats. */
static float *key_times(bench *b, const sinew_clip *clip, size_t *count) {
    sinew_curves *curves = NULL;
    check(b, sinew_curves_read(clip, &curves, &b->error));
    *count = 2;
    for (int i = 0; i < sinew_curves_count(curves); i++)
        *count += (size_t)sinew_curves_get(curves, i)->key_count;
    float *times = allocate(*count, sizeof *times);
    times[1] = (float)sinew_clip_duration(clip);
    float *end = times + 2;
    for (int i = 0; i < sinew_curves_count(curves); i++) {
        const sinew_curve_desc *curve = sinew_curves_get(curves, i);
        memcpy(end, curve->times, (size_t)curve->key_count * sizeof *times);
        end += curve->key_count;
    }
    sinew_curves_destroy(curves);
    qsort(times, *count, sizeof *times, compare_times);
    return times;
}

static void shell_point(const float *matrix, int axis, double point[3]) {
    const double direction[3] = {matrix[axis], matrix[4 + axis], matrix[8 + axis]};
    const double length = sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    for (int k = 0; k < 3; k++)
        point[k] = (double)matrix[4 * k + 3] + (length > 0 ? SHELL * direction[k] / length : 0);
}

static double distance_between(const sinew_pose *one, const sinew_pose *other) {
    double worst = 0;
    for (int node = 0; node < sinew_rig_node_count(one->rig); node++) {
        for (int axis = 0; axis < 3; axis++) {
            double p[3];
            double q[3];
            shell_point(one->matrices + 12 * node, axis, p);
            shell_point(other->matrices + 12 * node, axis, q);
            worst = fmax(worst, pow(p[0] - q[0], 2) + pow(p[1] - q[1], 2) + pow(p[2] - q[2], 2));
        }
    }
    return sqrt(worst);
}

void measure_errors(bench *b, const sinew_clip *original, void (*sample)(bench *b, double time), worst_errors *worst) {
    sinew_local_pose *exact = NULL;
    check(b, sinew_local_pose_create(sinew_clip_rig(original), NULL, &exact, &b->error));
    size_t count;
    float *times = key_times(b, original, &count);
    for (size_t key = 0; key < count; key++) {
        const double gap = key + 1 < count ? times[key + 1] - times[key] : 0;
        const int instants = gap > 0 ? INSTANTS_A_KEY : key + 1 == count;
        for (int i = 0; i < instants; i++) {
            const double time = (double)times[key] + gap * i / INSTANTS_A_KEY;
            check(b, sinew_clip_sample(original, time, exact, &b->error));
            sample(b, time);
            const double error = distance_between(sinew_local_pose_to_model(exact), sinew_local_pose_to_model(b->pose));
            worst->at_keys = fmax(worst->at_keys, i ? 0 : error);
            worst->anywhere = fmax(worst->anywhere, error);
        }
    }
    free(times);
    sinew_local_pose_destroy(exact);
}
