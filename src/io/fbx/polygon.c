/* Cuts a polygon into triangles, by clipping ears from its outline as seen along its normal. */
#include "io/fbx/geometry.h"

enum {
    SMALL_POLYGON = 16, /* corners that need no allocation */
    CORNERS_A_CELL = 4,
    BYTES_A_STEP =
        8 /* what looking at a cell or a corner is charged as, since a contrived outline takes quadratic time */
};

/* A corner in the ring of those that are left. */
typedef struct corner {
    double x, y;
    int previous, next;
    int next_dent;   /* in its cell's list of corners that were not convex at the start, or -1 */
    int next_queued; /* or -1 */
    bool queued, changed, clipped;
} corner;

/* Only a dent can lie inside a convex corner's triangle, so the dents are kept in a grid over the outline. */
typedef struct outline {
    corner *ring;
    int *cells; /* the first dent in each, or -1 */
    int side;
    double low[2], high[2];
    int first_queued, last_queued; /* corners that may be ears */
} outline;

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

/* Lays the outline flat, running anticlockwise. */
static void flatten(const sn_fbx_geometry *geometry, int first, int count, corner *ring) {
    const sn_vec3 start = point_at(geometry, first);
    sn_vec3 normal = {0};
    for (int i = 2; i < count; i++)
        normal = sn_add(normal, sn_cross(sn_sub(point_at(geometry, first + i - 1), start),
                                         sn_sub(point_at(geometry, first + i), start)));
    const sn_vec3 across = sn_perpendicular(normal);
    const sn_vec3 up = sn_cross(normal, across);
    for (int i = 0; i < count; i++) {
        const sn_vec3 offset = sn_sub(point_at(geometry, first + i), start);
        ring[i] = (corner){sn_dot(offset, across), sn_dot(offset, up), .previous = i ? i - 1 : count - 1,
                           .next = i + 1 < count ? i + 1 : 0};
    }
}

static int cell_along(const outline *self, int axis, double place) {
    const double cell =
        self->side == 1 ? 0 : (place - self->low[axis]) / (self->high[axis] - self->low[axis]) * self->side;
    return cell > 0 ? (int)SN_MIN(cell, self->side - 1) : 0;
}

static void list_dents(outline *self, int count) {
    corner *ring = self->ring;
    for (int i = 0; i < count; i++) {
        self->low[0] = SN_MIN(self->low[0], ring[i].x);
        self->low[1] = SN_MIN(self->low[1], ring[i].y);
        self->high[0] = SN_MAX(self->high[0], ring[i].x);
        self->high[1] = SN_MAX(self->high[1], ring[i].y);
    }
    for (int i = 0; i < self->side * self->side; i++)
        self->cells[i] = -1;
    for (int i = 0; i < count; i++) {
        if (turning_at(ring, i) > 0)
            continue;
        int *cell = &self->cells[cell_along(self, 1, ring[i].y) * self->side + cell_along(self, 0, ring[i].x)];
        ring[i].next_dent = *cell;
        *cell = i;
    }
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Whether one of a cell's dents lies in the triangle at a corner. Those that are dents no more leave the list. */
static bool holds_a_dent(corner *ring, const corner *b, int *link, uint64_t *steps) {
    const corner *a = &ring[b->previous];
    const corner *c = &ring[b->next];
    for (++*steps; *link >= 0; ++*steps) {
        corner *dent = &ring[*link];
        if (dent->clipped || turning_at(ring, *link) > 0) {
            *link = dent->next_dent;
            continue;
        }
        if (turning(a, b, dent) >= 0 && turning(b, c, dent) >= 0 && turning(c, a, dent) >= 0 && !coincide(dent, a) &&
            !coincide(dent, b) && !coincide(dent, c))
            return true;
        link = &dent->next_dent;
    }
    return false;
}

/* Whether the triangle at a corner lies inside the outline. Counts what it looks at. */
static bool is_ear(const outline *self, int tip, uint64_t *steps) {
    const corner *b = &self->ring[tip];
    const corner *a = &self->ring[b->previous];
    const corner *c = &self->ring[b->next];
    if (turning(a, b, c) <= 0)
        return false;
    const int left = cell_along(self, 0, SN_MIN(a->x, SN_MIN(b->x, c->x)));
    const int right = cell_along(self, 0, SN_MAX(a->x, SN_MAX(b->x, c->x)));
    const int top = cell_along(self, 1, SN_MAX(a->y, SN_MAX(b->y, c->y)));
    for (int row = cell_along(self, 1, SN_MIN(a->y, SN_MIN(b->y, c->y))); row <= top; row++)
        for (int column = left; column <= right; column++)
            if (holds_a_dent(self->ring, b, &self->cells[row * self->side + column], steps))
                return false;
    return true;
}

static void enqueue(outline *self, int i) {
    corner *own = &self->ring[i];
    own->changed = own->queued;
    if (own->queued)
        return;
    own->queued = true;
    own->next_queued = -1;
    *(self->first_queued < 0 ? &self->first_queued : &self->ring[self->last_queued].next_queued) = i;
    self->last_queued = i;
}

/* A corner that lost a neighbour while it waited goes to the back, which keeps the triangles short. */
static int dequeue(outline *self) {
    for (;;) {
        const int i = self->first_queued;
        self->first_queued = self->ring[i].next_queued;
        self->ring[i].queued = false;
        if (!self->ring[i].changed)
            return i;
        enqueue(self, i);
    }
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
    if (count <= 3)
        return add_triangle(geometry, triangles, first, first + 1, first + 2);
    corner few_corners[SMALL_POLYGON];
    int one_cell;
    outline self = {few_corners, &one_cell, .side = 1, .first_queued = -1};
    if (count > SMALL_POLYGON) {
        self.side = (int)sqrt((double)count / CORNERS_A_CELL);
        self.ring = SN_FBX_SCRATCH(geometry->fbx, geometry->record, corner, count);
        self.cells = SN_FBX_SCRATCH(geometry->fbx, geometry->record, int, self.side *self.side);
    }
    corner *ring = self.ring;
    if (!ring || !self.cells)
        return false;
    flatten(geometry, first, count, ring);
    list_dents(&self, count);
    /* An outline that crosses itself, or has no area, runs out of ears; the rest is then cut as it comes. */
    bool tangled = false;
    int start = 1; /* some corner that is left */
    for (int left = count, left_before = 0; left > 3;) {
        if (self.first_queued < 0) {
            tangled |= left == left_before;
            left_before = left;
            for (int i = 0; i < left; i++, start = ring[start].next)
                enqueue(&self, start);
        }
        const int tip = dequeue(&self);
        uint64_t steps = 1;
        const bool clip = tangled || is_ear(&self, tip, &steps);
        if (count > SMALL_POLYGON && !sn_import_spend(geometry->fbx->import, geometry->record, steps, BYTES_A_STEP))
            return false;
        if (!clip)
            continue;
        corner *ear = &ring[tip];
        triangles = add_triangle(geometry, triangles, first + ear->previous, first + tip, first + ear->next);
        ring[ear->previous].next = start = ear->next;
        ring[ear->next].previous = ear->previous;
        ear->clipped = true;
        left--;
        enqueue(&self, ear->previous);
        enqueue(&self, ear->next);
    }
    return add_triangle(geometry, triangles, first + ring[start].previous, first + start, first + ring[start].next);
}
