#include "features/aiming.h"

#include <stdio.h>

enum {
    MOST_NODES = 64,
    STEPS = 24
};

const char *link_name(int index) {
    static char names[MOST_NODES][16];
    snprintf(names[index], sizeof names[index], "link%d", index);
    return names[index];
}

void aim_at(sinew_animator *animator, vec target, float weight) {
    float point[3];
    store(point, target);
    assert_ok(sinew_constraint_set_target(animator, 0, point, weight, &error));
    sinew_animator_evaluate(animator);
}

double turn_between(frame a, frame b) {
    const vec x = minus(a.x, b.x), y = minus(a.y, b.y), z = minus(a.z, b.z);
    return 2 * asin(fmin(sqrt((dot(x, x) + dot(y, y) + dot(z, z)) / 8), 1));
}

typedef struct line {
    vec centre, directions[2];
    double distances[2], weights[2];
} line;

static double change_between(sinew_animator *animator, const line *way, double from, double to) {
    float matrices[2][12 * MOST_NODES];
    const int floats = 12 * sinew_rig_node_count(sinew_animator_pose(animator)->rig);
    for (int i = 0; i < 2; i++) {
        const double t = i ? to : from;
        const vec direction = unit(along(way->directions[0], minus(way->directions[1], way->directions[0]), t));
        aim_at(animator, along(way->centre, direction, way->distances[0] * (1 - t) + way->distances[1] * t),
               (float)(way->weights[0] * (1 - t) + way->weights[1] * t));
        memcpy(matrices[i], sinew_animator_pose(animator)->matrices, (size_t)floats * sizeof(float));
    }
    double largest = 0;
    for (int i = 0; i < floats; i++)
        largest = fabsf(matrices[0][i] - matrices[1][i]) <= largest ? largest : fabsf(matrices[0][i] - matrices[1][i]);
    return largest;
}

void assert_continuous(sinew_animator *animator, uint64_t *seed, vec centre, double near, double far) {
    for (int trial = 0; trial < 4; trial++) {
        line way = {.centre = centre};
        for (int i = 0; i < 2; i++) {
            way.directions[i] = unit(random_vec(seed, 1));
            way.distances[i] = random_between(seed, near, far);
            way.weights[i] = trial % 2 ? 1 : random_between(seed, -0.2, 1.2);
        }
        double start = 0, width = 1.0 / STEPS, largest = 0;
        for (int i = 0; i < STEPS; i++) {
            const double change = change_between(animator, &way, i * width, (i + 1) * width);
            start = change > largest ? i * width : start;
            largest = fmax(largest, change);
        }
        for (int i = 0; i < 16; i++) {
            width /= 2;
            const double first = change_between(animator, &way, start, start + width);
            start += first < change_between(animator, &way, start + width, start + 2 * width) ? width : 0;
        }
        assert_near(change_between(animator, &way, start, start + width), 0, 0.01);
    }
}
