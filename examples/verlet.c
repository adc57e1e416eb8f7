/* A ragdoll by Verlet integration. Nothing here calls sinew: a game has its physics engine do this. */
#include "verlet.h"

#include <math.h>
#include <string.h>

/* Two particles stay between these shares of their first distance. */
static const struct {
    int a, b;
    float least, most;
} sticks[] = {
    /* clang-format off */
    /* The trunk. */
    {HIPS, HEAD, 1, 1}, {HIPS, LEFT_ARM, 1, 1}, {HIPS, RIGHT_ARM, 1, 1}, {HIPS, LEFT_THIGH, 1, 1},
    {HIPS, RIGHT_THIGH, 1, 1}, {LEFT_ARM, RIGHT_ARM, 1, 1}, {LEFT_THIGH, RIGHT_THIGH, 1, 1}, {HEAD, LEFT_ARM, 1, 1},
    {HEAD, RIGHT_ARM, 1, 1}, {LEFT_THIGH, LEFT_ARM, 1, 1}, {LEFT_THIGH, RIGHT_ARM, 1, 1},
    {RIGHT_THIGH, RIGHT_ARM, 1, 1}, {RIGHT_THIGH, LEFT_ARM, 1, 1},
    /* The neck bends a little. */
    {HEAD, CROWN, 1, 1}, {CROWN, LEFT_ARM, 0.95F, 1.05F}, {CROWN, RIGHT_ARM, 0.95F, 1.05F}, {CROWN, HIPS, 0.97F, 1},
    /* A limb is a triangle that never opens flat, so that it stays a hinge. */
    {LEFT_ARM, LEFT_ELBOW, 1, 1}, {LEFT_ELBOW, LEFT_HAND, 1, 1}, {LEFT_ARM, LEFT_HAND, 0.6F, 1},
    {RIGHT_ARM, RIGHT_ELBOW, 1, 1}, {RIGHT_ELBOW, RIGHT_HAND, 1, 1}, {RIGHT_ARM, RIGHT_HAND, 0.6F, 1},
    {LEFT_THIGH, LEFT_KNEE, 1, 1}, {LEFT_KNEE, LEFT_FOOT, 1, 1}, {LEFT_THIGH, LEFT_FOOT, 0.85F, 0.97F},
    {RIGHT_THIGH, RIGHT_KNEE, 1, 1}, {RIGHT_KNEE, RIGHT_FOOT, 1, 1}, {RIGHT_THIGH, RIGHT_FOOT, 0.85F, 0.97F},
    /* Limbs keep out of each other and of the trunk. */
    {LEFT_KNEE, RIGHT_KNEE, 1, 1.8F}, {LEFT_FOOT, RIGHT_FOOT, 1, 3}, {LEFT_KNEE, RIGHT_FOOT, 1, 1.3F},
    {RIGHT_KNEE, LEFT_FOOT, 1, 1.3F}, {LEFT_HAND, RIGHT_THIGH, 1, 9}, {RIGHT_HAND, LEFT_THIGH, 1, 9},
    {LEFT_ELBOW, RIGHT_ARM, 1, 9}, {RIGHT_ELBOW, LEFT_ARM, 1, 9}, {LEFT_HAND, CROWN, 0.55F, 9},
    {RIGHT_HAND, CROWN, 0.55F, 9},
    /* clang-format on */
};

/* A body turns with the triangle that its joint makes with two others. */
static const int triangles[BODIES][2] = {
    [HIPS] = {HEAD, LEFT_ARM},
    [HEAD] = {CROWN, LEFT_ARM},
    [LEFT_ARM] = {LEFT_ELBOW, LEFT_HAND},
    [LEFT_ELBOW] = {LEFT_HAND, LEFT_ARM},
    [LEFT_THIGH] = {LEFT_KNEE, LEFT_FOOT},
    [LEFT_KNEE] = {LEFT_FOOT, LEFT_THIGH},
    [RIGHT_ARM] = {RIGHT_ELBOW, RIGHT_HAND},
    [RIGHT_ELBOW] = {RIGHT_HAND, RIGHT_ARM},
    [RIGHT_THIGH] = {RIGHT_KNEE, RIGHT_FOOT},
    [RIGHT_KNEE] = {RIGHT_FOOT, RIGHT_THIGH},
};

static vec along(vec from, vec way, float share) {
    return (vec){from.x + way.x * share, from.y + way.y * share, from.z + way.z * share};
}

static vec between(vec from, vec to) {
    return along(to, from, -1);
}

static float dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static float length(vec v) {
    return sqrtf(dot(v, v));
}

static vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Turns a rotation further, by the quaternion (axis, w) of any length. */
static void turn(float rotation[4], vec axis, float w) {
    const vec old = {rotation[0], rotation[1], rotation[2]};
    const vec v = along(along(cross(axis, old), axis, rotation[3]), old, w);
    const float size = sqrtf(dot(axis, axis) + w * w);
    const float turned[] = {v.x / size, v.y / size, v.z / size, (w * rotation[3] - dot(axis, old)) / size};
    memcpy(rotation, turned, sizeof turned);
}

/* The same by the shortest arc between two directions. Returns `other`, turned with it. */
static vec swing(float rotation[4], vec from, vec to, vec other) {
    const vec axis = cross(from, to);
    const float w = length(from) * length(to) + dot(from, to);
    turn(rotation, axis, w);
    return along(other, cross(axis, along(cross(axis, other), other, w)), 2 / (dot(axis, axis) + w * w));
}

sinew_transform turned_about_y(sinew_transform transform, float angle) {
    const float x = transform.translation[0];
    const float z = transform.translation[2];
    transform.translation[0] = x * cosf(angle) + z * sinf(angle);
    transform.translation[2] = z * cosf(angle) - x * sinf(angle);
    turn(transform.rotation, (vec){0, sinf(angle / 2), 0}, cosf(angle / 2));
    return transform;
}

void doll_shove(doll *self, vec velocity) {
    self->still_time = 0;
    for (int i = 0; i < JOINTS; i++) {
        const float *at = self->joints[i].translation;
        self->start[i] = self->now[i] = (vec){at[0], at[1], at[2]};
        const float fling = i == LEFT_HAND ? 2 : i == RIGHT_HAND ? -2.5F : 0;
        const vec own = {velocity.x * (at[1] - 0.5F) + fling, velocity.y + fabsf(fling), velocity.z * (at[1] - 0.5F)};
        self->before[i] = along(self->now[i], own, -STEP);
    }
}

static void relax(doll *self) {
    for (size_t i = 0; i < sizeof sticks / sizeof *sticks; i++) {
        vec *a = &self->now[sticks[i].a];
        vec *b = &self->now[sticks[i].b];
        const vec way = between(*a, *b);
        const float first = length(between(self->start[sticks[i].a], self->start[sticks[i].b]));
        const float wanted = fminf(fmaxf(length(way), first * sticks[i].least), first * sticks[i].most);
        *a = along(*a, way, (1 - wanted / length(way)) / 2);
        *b = along(*b, way, (wanted / length(way) - 1) / 2);
    }
    /* The ground pushes a particle up, and rubs against its sliding as hard. */
    for (int i = 0; i < JOINTS; i++) {
        const float depth = (i == HEAD || i == CROWN ? 0.14F : 0.09F) - self->now[i].y;
        const vec slide = {self->now[i].x - self->before[i].x, 0, self->now[i].z - self->before[i].z};
        if (depth > 0) {
            self->now[i] = along(self->now[i], slide, -depth / fmaxf(length(slide), depth));
            self->now[i].y += depth;
        }
    }
}

bool doll_step(doll *self) {
    for (int i = 0; i < JOINTS; i++) {
        const vec moved = between(self->before[i], self->now[i]);
        self->before[i] = self->now[i];
        self->now[i] = along(along(self->now[i], moved, 0.98F), (vec){0, -9.8F, 0}, STEP * STEP);
    }
    for (int round = 0; round < 40; round++)
        relax(self);

    self->still_time += STEP;
    for (int i = 0; i < BODIES; i++) {
        const vec was = between(self->before[i], self->before[triangles[i][0]]);
        const vec is = between(self->now[i], self->now[triangles[i][0]]);
        const vec faced = cross(was, between(self->before[i], self->before[triangles[i][1]]));
        const vec faces = cross(is, between(self->now[i], self->now[triangles[i][1]]));
        float *rotation = self->joints[i].rotation;
        swing(rotation, swing(rotation, was, is, faced), faces, is);
        memcpy(self->joints[i].translation, &self->now[i], sizeof(vec));
        if (length(between(self->before[i], self->now[i])) > 0.1F * STEP)
            self->still_time = 0;
    }
    return self->still_time < 0.3F;
}
