/* Plain double-precision geometry for expected values. It uses matrices, where the library uses quaternions. */
#ifndef SINEW_TESTS_FEATURES_SPACE_H
#define SINEW_TESTS_FEATURES_SPACE_H

#include "support/test.h"

#define PI 3.14159265358979323846

typedef struct vec {
    double x, y, z;
} vec;

/* Three axes and an origin. */
typedef struct frame {
    vec x, y, z, origin;
} frame;

#define V(x, y, z) ((vec){x, y, z})
#define ZERO V(0, 0, 0)
#define ONES V(1, 1, 1)

/* a + b * factor */
static inline vec along(vec a, vec b, double factor) {
    return V(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

static inline vec minus(vec a, vec b) {
    return along(a, b, -1);
}

static inline double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec cross(vec a, vec b) {
    return V(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(vec a) {
    return sqrt(dot(a, a));
}

static inline vec unit(vec a) {
    return along(ZERO, a, length(a) > 0 ? 1 / length(a) : 0);
}

static inline double angle_between(vec a, vec b) {
    return atan2(length(cross(a, b)), dot(a, b));
}

/* A turn is an axis times an angle. */
static inline vec turned(vec a, vec turn) {
    const vec side = cross(unit(turn), a);
    return along(along(a, side, sin(length(turn))), cross(unit(turn), side), 1 - cos(length(turn)));
}

static inline frame frame_of(vec origin, vec turn, vec scale) {
    return (frame){turned(V(scale.x, 0, 0), turn), turned(V(0, scale.y, 0), turn), turned(V(0, 0, scale.z), turn),
                   origin};
}

static inline frame rotation(vec turn) {
    return frame_of(ZERO, turn, ONES);
}

static inline vec direction_in(frame f, vec a) {
    return along(along(along(ZERO, f.x, a.x), f.y, a.y), f.z, a.z);
}

static inline vec point_in(frame f, vec a) {
    return along(f.origin, direction_in(f, a), 1);
}

static inline frame compose(frame parent, frame child) {
    return (frame){direction_in(parent, child.x), direction_in(parent, child.y), direction_in(parent, child.z),
                   point_in(parent, child.origin)};
}

static inline vec random_vec(uint64_t *seed, double reach) {
    const double x = random_between(seed, -reach, reach);
    const double y = random_between(seed, -reach, reach);
    return V(x, y, random_between(seed, -reach, reach));
}

static inline double axes_error(frame a, frame b) {
    return length(minus(a.x, b.x)) + length(minus(a.y, b.y)) + length(minus(a.z, b.z));
}

#define assert_vec(got, want, tolerance)                                                                     \
    do {                                                                                                     \
        const vec got_vec = got;                                                                             \
        const vec want_vec = want;                                                                           \
        if (!(length(minus(got_vec, want_vec)) <= (tolerance)))                                              \
            fail_msg("%s is %.7g %.7g %.7g, expected %.7g %.7g %.7g", #got, got_vec.x, got_vec.y, got_vec.z, \
                     want_vec.x, want_vec.y, want_vec.z);                                                    \
    } while (0)

#define assert_axes(got, want) assert_near(axes_error(got, want), 0, 1e-4)

#define assert_frame(got, want)                        \
    do {                                               \
        assert_axes(got, want);                        \
        assert_vec((got).origin, (want).origin, 1e-4); \
    } while (0)

#endif
