#include "render/terrain.h"

#include "take/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUAD_VERTICES = 6,
    QUADS_PER_EDGE = 3 /* the top, and a wall on each side */
};

static const float top_color[4] = {0.5F, 0.53F, 0.5F, 1};
static const float wall_color[4] = {0.3F, 0.33F, 0.33F, 1};

typedef struct strip {
    const terrain *terrain;
    float *positions, *colors;
    int count;
} strip;

/* Each corner is across, height and along. */
static void add_quad(strip *made, const double corners[4][3], const float color[4]) {
    const take_ground *ground = made->terrain->ground;
    static const int order[QUAD_VERTICES] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < QUAD_VERTICES; i++, made->count++) {
        const double *corner = corners[order[i]];
        float *position = made->positions + 3 * (size_t)made->count;
        position[0] = (float)(corner[2] * ground->x + corner[0] * ground->z);
        position[1] = (float)corner[1];
        position[2] = (float)(corner[2] * ground->z - corner[0] * ground->x);
        memcpy(made->colors + 4 * (size_t)made->count, color, 4 * sizeof *color);
    }
}

static void add_edge(strip *made, take_corner a, take_corner b) {
    const float *sides = made->terrain->across;
    const double base = made->terrain->base;
    const double top[4][3] = {{sides[0], a.height, a.along},
                              {sides[0], b.height, b.along},
                              {sides[1], b.height, b.along},
                              {sides[1], a.height, a.along}};
    add_quad(made, top, b.along > a.along ? top_color : wall_color);
    for (int i = 0; b.along > a.along && i < 2; i++) {
        const double wall[4][3] = {{sides[i], a.height, a.along},
                                   {sides[i], b.height, b.along},
                                   {sides[i], base, b.along},
                                   {sides[i], base, a.along}};
        add_quad(made, wall, wall_color);
    }
}

/* Up from the base, along the surface, and down again. */
static void add_outline(strip *made) {
    const terrain *self = made->terrain;
    const take_outline *surface = &self->ground->surface;
    take_corner last = {self->along[0], take_outline_height(surface, self->along[0], NULL)};
    const take_corner end = {self->along[1], take_outline_height(surface, self->along[1], NULL)};
    add_edge(made, (take_corner){last.along, self->base}, last);
    for (const take_corner *corner = surface->corners; corner < surface->corners + surface->count; corner++) {
        if (corner->along > self->along[0] && corner->along <= end.along) {
            add_edge(made, last, *corner);
            last = *corner;
        }
    }
    add_edge(made, last, end);
    add_edge(made, end, (take_corner){end.along, self->base});
}

static sinew_status make_mesh(const terrain *self, sinew_mesh **mesh, sinew_error *error) {
    const size_t most = ((size_t)self->ground->surface.count + 3) * QUADS_PER_EDGE * QUAD_VERTICES;
    float *floats = calloc(most, 7 * sizeof *floats);
    if (!floats)
        return take_fail_memory(error);
    strip made = {self, floats, floats + 3 * most, 0};
    add_outline(&made);
    const sinew_status status = sinew_mesh_create(
        SINEW_WITH(sinew_mesh_desc, .vertex_count = made.count, .positions = made.positions, .colors = made.colors),
        mesh, error);
    free(floats);
    return status;
}

static sinew_status make_model(terrain *self, sinew_error *error) {
    const sinew_node_desc node = {.size = sizeof node, .parent = -1};
    const sinew_material material = {.size = sizeof material, .base_color = {1, 1, 1, 1}, .double_sided = true};
    sinew_mesh *mesh = NULL;
    sinew_rig *rig = NULL;
    TAKE_TRY(make_mesh(self, &mesh, error));
    const sinew_part part = {.size = sizeof part, .mesh = mesh, .skin = -1};
    sinew_status status = sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = &node, .node_count = 1), &rig, error);
    if (status == SINEW_OK)
        status = sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .parts = &part, .part_count = 1,
                                               .materials = &material, .material_count = 1),
                                    &self->model, error);
    sinew_mesh_release(mesh);
    sinew_rig_release(rig);
    return status == SINEW_OK ? sinew_gl_model_create(self->gl, self->model, &self->uploaded, error) : status;
}

/* Widens a range to hold a box as seen along a level direction, with a margin. Returns whether it had to. */
static bool widen(float range[2], const sinew_box *box, double x, double z, bool empty) {
    const double middle = (x * (box->min[0] + box->max[0]) + z * (box->min[2] + box->max[2])) / 2;
    const double half = (fabs(x) * (box->max[0] - box->min[0]) + fabs(z) * (box->max[2] - box->min[2])) / 2;
    if (!empty && middle - half >= range[0] && middle + half <= range[1])
        return false;
    const double margin = 0.2 * fmax(half, box->max[1] - box->min[1]);
    range[0] = (float)fmin(middle - half - margin, empty ? INFINITY : range[0]);
    range[1] = (float)fmax(middle + half + margin, empty ? -INFINITY : range[1]);
    return true;
}

static double lowest_height(const terrain *self) {
    const take_outline *surface = &self->ground->surface;
    double lowest =
        fmin(take_outline_height(surface, self->along[0], NULL), take_outline_height(surface, self->along[1], NULL));
    for (const take_corner *corner = surface->corners; corner < surface->corners + surface->count; corner++)
        if (corner->along > self->along[0] && corner->along < self->along[1])
            lowest = fmin(lowest, corner->height);
    return lowest;
}

sinew_status terrain_cover(terrain *self, const sinew_box *box, sinew_error *error) {
    const take_ground *ground = self->ground;
    const bool longer = widen(self->along, box, ground->x, ground->z, !self->uploaded);
    if (!widen(self->across, box, ground->z, -ground->x, !self->uploaded) && !longer)
        return SINEW_OK;
    terrain_free(self);
    self->base = (float)(lowest_height(self) - 0.02 * (box->max[1] - box->min[1]));
    return make_model(self, error);
}

void terrain_lane(const terrain *self, int index, float move[3]) {
    const int lane = index % 2 ? (index + 1) / 2 : -index / 2;
    const double aside = lane * (double)(self->across[1] - self->across[0]);
    move[0] = (float)(aside * self->ground->z);
    move[1] = 0;
    move[2] = (float)(-aside * self->ground->x);
}

void terrain_free(terrain *self) {
    sinew_gl_model_destroy(self->uploaded);
    sinew_model_release(self->model);
    self->uploaded = NULL;
    self->model = NULL;
}
