/* Cuts a polygon into triangles, by clipping ears from its outline as seen along its normal. */
#include "io/fbx/geometry.h"

enum {
    SMALL_POLYGON = 16, /* corners that need no allocation */
    BYTES_A_STEP = 8    /* what looking at a corner is charged as, since a jagged outline takes quadratic time */
};

/* A corner in the ring of those that are left. */
typedef struct corner {
    double x, y;
    int previous, next;
    int next_dent; /* in the list of corners that were not convex at the start, or -1 */
    bool clipped;
} corner;

static sn_vec3 point_at(const sn_fbx_geometry *geometry, int index) {
    return sn_vec3_load(geometry->points + 3 * (size_t)geometry->corners[index]);
}

/* Above 0 if they run anticlockwise. */
static double turning(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turning_at(const corner *ring, int i) {
    return turning(&ring[ring[i].previous], &ring[i], &ring[ring[i].next]);
}

/* Lays the outline flat, running anticlockwise. Returns the first dent, or -1. */
static int flatten(const sn_fbx_geometry *geometry, int first, int count, corner *ring) {
    const sn_vec3 start = point_at(geometry, first);
    sn_vec3 normal = {0};
    for (int i = 2; i < count; i++)
        normal = sn_add(normal, sn_cross(sn_sub(point_at(geometry, first + i - 1), start),
                                         sn_sub(point_at(geometry, first + i), start)));
    const sn_vec3 across = sn_perpendicular(normal);
    const sn_vec3 up = sn_cross(normal, across);
    for (int i = 0; i < count; i++) {
        const sn_vec3 offset = sn_sub(point_at(geometry, first + i), start);
        ring[i] = (corner){
            sn_dot(offset, across), sn_dot(offset, up), i ? i - 1 : count - 1, i + 1 < count ? i + 1 : 0, -1, false};
    }
    int dents = -1;
    for (int i = 0; i < count; i++) {
        if (turning_at(ring, i) <= 0) {
            ring[i].next_dent = dents;
            dents = i;
        }
    }
    return dents;
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Whether the triangle at a corner lies inside the outline. Counts the dents that it looks at. */
static bool is_ear(corner *ring, int tip, int *dents, uint64_t *steps) {
    const corner *a = &ring[ring[tip].previous];
    const corner *b = &ring[tip];
    const corner *c = &ring[ring[tip].next];
    if (turning(a, b, c) <= 0)
        return false;
    for (int *link = dents; *link >= 0; ++*steps) {
        corner *dent = &ring[*link];
        if (dent->clipped || turning_at(ring, *link) > 0) {
            *link = dent->next_dent;
            continue;
        }
        if (turning(a, b, dent) >= 0 && turning(b, c, dent) >= 0 && turning(c, a, dent) >= 0 && !coincide(dent, a) &&
            !coincide(dent, b) && !coincide(dent, c))
            return false;
        link = &dent->next_dent;
    }
    return true;
}

static uint32_t *add_triangle(const sn_fbx_geometry *geometry, uint32_t *out, int a, int b, int c) {
    out[0] = (uint32_t)a;
    out[1] = (uint32_t)(geometry->inside_out ? c : b);
    out[2] = (uint32_t)(geometry->inside_out ? b : c);
    return out + 3;
}

bool sn_fbx_triangulate(const sn_fbx_geometry *geometry, int polygon, uint32_t *triangles) {
    const int first = geometry->polygon_starts[polygon];
    const int count = geometry->polygon_starts[polygon + 1] - first;
    if (count == 3)
        return add_triangle(geometry, triangles, first, first + 1, first + 2);
    corner small[SMALL_POLYGON];
    corner *ring = count <= SMALL_POLYGON ? small : SN_FBX_SCRATCH(geometry->fbx, geometry->record, corner, count);
    if (!ring)
        return false;
    int dents = flatten(geometry, first, count, ring);
    /* An outline that crosses itself, or has no area, runs out of ears; the rest is then cut as it comes. */
    bool tangled = false;
    for (int tip = 1, left = count, tried = 0; left >= 3; tip = ring[tip].next) {
        uint64_t steps = 1;
        tangled |= tried == left;
        const bool clip = tangled || left == 3 || is_ear(ring, tip, &dents, &steps);
        if (count > SMALL_POLYGON && !sn_import_spend(geometry->fbx->import, geometry->record, steps, BYTES_A_STEP))
            return false;
        tried = clip ? 0 : tried + 1;
        if (!clip)
            continue;
        corner *ear = &ring[tip];
        triangles = add_triangle(geometry, triangles, first + ear->previous, first + tip, first + ear->next);
        ring[ear->previous].next = ear->next;
        ring[ear->next].previous = ear->previous;
        ear->clipped = true;
        left--;
    }
    return true;
}
