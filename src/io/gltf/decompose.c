#include "io/gltf/decompose.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define TOLERANCE 1e-3

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Returns the length that it had. */
static double normalize(double axis[3]) {
    const double length = sqrt(dot(axis, axis));
    for (int i = 0; length > 0 && i < 3; i++)
        axis[i] /= length;
    return length;
}

/* Gives each axis of length 0 a direction at right angles to the others. */
static void complete(double axes[3][3]) {
    for (int i = 0; i < 3; i++) {
        double *next = axes[(i + 1) % 3];
        double *last = axes[(i + 2) % 3];
        if (dot(axes[i], axes[i]) > 0)
            continue;
        cross(next, last, axes[i]);
        const double *known = dot(next, next) > 0 ? next : last;
        for (int trial = i; trial < i + 3 && normalize(axes[i]) < TOLERANCE; trial++)
            for (int c = 0; c < 3; c++)
                axes[i][c] = (c == trial % 3) - known[trial % 3] * known[c];
    }
}

/* Each row of `products` is the quaternion times one of its components; the row of the largest is the most exact. */
static void to_quaternion(double axes[3][3], float rotation[4]) {
    const double *x = axes[0];
    const double *y = axes[1];
    const double *z = axes[2];
    const double products[4][4] = {{1 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2], y[2] - z[1]},
                                   {y[0] + x[1], 1 - x[0] + y[1] - z[2], z[1] + y[2], z[0] - x[2]},
                                   {z[0] + x[2], z[1] + y[2], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                                   {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = products[i][i] > products[best][best] ? i : best;
    const double *row = products[best];
    const double length = sqrt(dot(row, row) + row[3] * row[3]);
    for (int i = 0; i < 4; i++)
        rotation[i] = (float)(row[i] / length);
}

bool sn_decompose(const float columns[16], sinew_transform *transform) {
    double axes[3][3];
    for (int i = 0; i < 3; i++) {
        for (int c = 0; c < 3; c++)
            axes[i][c] = columns[4 * i + c];
        const double length = normalize(axes[i]);
        transform->scale[i] = length > FLT_MAX ? INFINITY : (float)length;
    }
    complete(axes);
    double normal[3];
    cross(axes[1], axes[2], normal);
    if (dot(axes[0], normal) < 0) {
        transform->scale[0] = -transform->scale[0];
        for (int c = 0; c < 3; c++)
            axes[0][c] = -axes[0][c];
    }
    to_quaternion(axes, transform->rotation);
    memcpy(transform->translation, columns + 12, sizeof transform->translation);
    double skew = fabs((double)columns[15] - 1);
    for (int i = 0; i < 3; i++)
        skew += fabs(dot(axes[i], axes[(i + 1) % 3])) + fabs((double)columns[4 * i + 3]);
    return skew < TOLERANCE;
}
