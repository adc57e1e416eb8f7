/* Meshes, with the repair of what exporters get by dividing by zero at a degenerate triangle. */
#include "base/vector.h"
#include "io/import/import.h"

#define ROUNDED_TO_ZERO (-1e-3F) /* as when an exporter takes the last weight as 1 minus the others */
#define LOWEST_WEIGHT (-0.1F)    /* below this, 0 is no longer near what the author saw */

typedef struct repair {
    sn_import *import;
    const void *where;
    sn_arena scratch;
    sinew_mesh_desc mesh;
    size_t vertex; /* the first that is broken, in the array last copied */
} repair;

static bool is_finite(const float *floats, size_t count) {
    return sn_check_floats("", floats, count, NULL) == SINEW_OK;
}

/* Points `*array` at a copy to repair, and returns that; or NULL if it needs no repair. */
static float *copy_if_broken(repair *job, const float **array, size_t width) {
    const size_t count = (size_t)job->mesh.vertex_count * width;
    if (!*array || is_finite(*array, count))
        return NULL;
    float *copy = sn_import_take(job->import, &job->scratch, job->where, count, sizeof *copy);
    if (!copy)
        return NULL;
    *array = memcpy(copy, *array, count * sizeof *copy);
    for (job->vertex = 0; is_finite(copy + job->vertex * width, width);)
        job->vertex++;
    return copy;
}

/* Returns whether any was replaced. */
static bool replace_broken(repair *job, const float **array, size_t width, float replacement) {
    float *floats = copy_if_broken(job, array, width);
    for (size_t i = 0; floats && i < (size_t)job->mesh.vertex_count * width; i++)
        floats[i] = isfinite(floats[i]) ? floats[i] : replacement;
    return floats;
}

/* Adds each triangle's normal, times its area, to its corners. */
static void sum_face_normals(const sinew_mesh_desc *mesh, sn_vec3 *sums) {
    const int count = mesh->topology > SINEW_TOPOLOGY_TRIANGLE_FAN ? 0
                      : mesh->indices                              ? mesh->index_count
                                                                   : mesh->vertex_count;
    for (int i = 0; i < count - 2; i += mesh->topology == SINEW_TOPOLOGY_TRIANGLES ? 3 : 1) {
        const int flipped = mesh->topology == SINEW_TOPOLOGY_TRIANGLE_STRIP && i % 2;
        const int places[3] = {mesh->topology == SINEW_TOPOLOGY_TRIANGLE_FAN ? 0 : i, i + 1 + flipped, i + 2 - flipped};
        size_t corners[3];
        sn_vec3 points[3];
        for (int c = 0; c < 3; c++) {
            corners[c] = mesh->indices ? mesh->indices[places[c]] : (size_t)places[c];
            points[c] = sn_vec3_load(mesh->positions + 3 * corners[c]);
        }
        const sn_vec3 normal = sn_cross(sn_sub(points[1], points[0]), sn_sub(points[2], points[0]));
        for (int c = 0; c < 3; c++)
            sums[corners[c]] = sn_add(sums[corners[c]], normal);
    }
}

static void repair_normals(repair *job) {
    const size_t count = (size_t)job->mesh.vertex_count;
    float *normals = copy_if_broken(job, &job->mesh.normals, 3);
    sn_vec3 *sums = normals ? sn_import_take(job->import, &job->scratch, job->where, count, sizeof *sums) : NULL;
    if (!sums)
        return;
    sn_import_warn(job->import, job->where,
                   "the normal of vertex %zu is NaN or infinite; such normals are taken from their triangles",
                   job->vertex);
    sum_face_normals(&job->mesh, sums);
    for (size_t i = job->vertex; i < count; i++) {
        const double length = sn_length(sums[i]);
        if (!is_finite(normals + 3 * i, 3))
            sn_vec3_store(normals + 3 * i, length > 0 ? sn_scale(sums[i], 1 / length) : (sn_vec3){0, 1, 0});
    }
}

static void repair_tangents(repair *job) {
    float *tangents = copy_if_broken(job, &job->mesh.tangents, 4);
    if (!tangents)
        return;
    sn_import_warn(
        job->import, job->where,
        "the tangent of vertex %zu is NaN or infinite; such tangents are put at right angles to their normals",
        job->vertex);
    for (size_t i = job->vertex; i < (size_t)job->mesh.vertex_count; i++) {
        float *tangent = tangents + 4 * i;
        const sn_vec3 normal = job->mesh.normals ? sn_vec3_load(job->mesh.normals + 3 * i) : (sn_vec3){0, 0, 0};
        if (!is_finite(tangent, 3))
            sn_vec3_store(tangent, sn_length(normal) > 0 ? sn_perpendicular(normal) : (sn_vec3){1, 0, 0});
        tangent[3] = isfinite(tangent[3]) ? tangent[3] : 1;
    }
}

static void repair_targets(repair *job) {
    const size_t count = (size_t)job->mesh.target_count;
    sinew_target_desc *targets =
        count ? sn_import_take(job->import, &job->scratch, job->where, count, sizeof *targets) : NULL;
    if (!targets)
        return;
    job->mesh.targets = memcpy(targets, job->mesh.targets, count * sizeof *targets);
    for (size_t i = 0; i < count; i++) {
        const float **deltas[] = {&targets[i].positions, &targets[i].normals, &targets[i].tangents};
        for (int j = 0; j < SN_COUNT_OF(deltas); j++)
            if (replace_broken(job, deltas[j], 3, 0))
                sn_import_warn(job->import, job->where,
                               "morph target %zu has NaN or infinity at vertex %zu; such deltas are 0", i, job->vertex);
    }
}

const sinew_mesh *sn_import_add_mesh(sn_import *import, const void *where, const sinew_mesh_desc *mesh) {
    repair job = {import, where, sn_arena_make(&import->files.allocator), *mesh, 0};
    job.mesh.allocator = import->files.allocator;
    repair_normals(&job);
    repair_tangents(&job);
    for (int set = 0; set < SN_COUNT_OF(mesh->texcoords); set++)
        if (replace_broken(&job, &job.mesh.texcoords[set], 2, 0))
            sn_import_warn(import, where, "a texture coordinate of vertex %zu is NaN or infinite; such ones are 0",
                           job.vertex);
    if (replace_broken(&job, &job.mesh.colors, 4, 1))
        sn_import_warn(import, where, "the colour of vertex %zu has NaN or infinity; such components are 1",
                       job.vertex);
    repair_targets(&job);

    sinew_mesh *built = NULL;
    import->meshes = sn_import_grow(import, where, import->meshes, import->mesh_count, sizeof(sinew_mesh *));
    if (sn_import_ok(import) && sn_import_adopt(import, where, sinew_mesh_create(&job.mesh, &built, &import->failure)))
        import->meshes[import->mesh_count++] = built;
    sn_arena_free(&job.scratch);
    return built;
}

bool sn_import_repair_weights(sn_import *import, const void *where, float *weights, size_t vertex_count,
                              size_t influence_count) {
    for (size_t i = 0; i < vertex_count * influence_count; i++) {
        if (weights[i] >= 0 && weights[i] < INFINITY)
            continue;
        const size_t vertex = i / influence_count;
        if (!isfinite(weights[i]))
            sn_import_warn(import, where, "a skin weight of vertex %zu is NaN or infinite; such weights are 0", vertex);
        else if (weights[i] < LOWEST_WEIGHT)
            return sn_import_fail(import, where, "vertex %zu has a negative weight, %s", vertex,
                                  sn_number(weights[i]).text);
        else if (weights[i] < ROUNDED_TO_ZERO)
            sn_import_warn(import, where, "a skin weight of vertex %zu is slightly negative; such weights are 0",
                           vertex);
        weights[i] = 0;
    }
    return sn_import_ok(import);
}
