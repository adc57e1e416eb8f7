/* A primitive's sets of joints and weights, joined into one list for each vertex. */
#include "io/gltf/primitive.h"

#include <math.h>

#define SUM_TOLERANCE 0.02 /* four weights of one byte can be this far from 1 by rounding */

enum {
    BYTES_A_JOINT = 96,
    BYTES_AN_INFLUENCE = 64 /* when no two neighbouring vertices share a joint */
};

static int count_sets(sn_gltf *gltf, const sn_gltf_vertices *vertices) {
    int sets = 0;
    for (int i = SN_JOINTS; i < vertices->attribute_count; i++)
        if (vertices->attributes[i].json)
            sets = (i - SN_JOINTS) / 2 + 1;
    for (int i = 0; i < 2 * sets; i++)
        if (!vertices->attributes[SN_JOINTS + i].json) {
            sn_import_stop(gltf->import, SINEW_ERROR_DATA, sn_json_get(vertices->json, "attributes"),
                           "%s_%d is missing: joints and weights come in pairs, numbered from 0",
                           i % 2 ? "WEIGHTS" : "JOINTS", i / 2);
            return 0;
        }
    return sets;
}

static void check_sums(sn_gltf *gltf, const sn_gltf_vertices *vertices, sn_gltf_primitive *primitive) {
    const size_t count = (size_t)vertices->desc.influence_count;
    bool scaled = false;
    for (size_t vertex = 0; vertex < (size_t)vertices->desc.vertex_count; vertex++) {
        const uint32_t *joints = vertices->desc.joints + vertex * count;
        const float *weights = vertices->desc.weights + vertex * count;
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            sum += weights[i];
            primitive->joints_named = SN_MAX(primitive->joints_named, joints[i] + 1ULL);
            if (weights[i] > 0)
                primitive->joints_weighted = SN_MAX(primitive->joints_weighted, joints[i] + 1ULL);
        }
        if (sum == 0) {
            sn_import_warn(gltf->import, vertices->json,
                           "the skin weights of vertex %zu are all 0; such vertices follow the skin's first joint",
                           vertex);
        } else if (fabs(sum - 1) > SUM_TOLERANCE && !scaled) {
            scaled = true;
            sn_import_warn(gltf->import, vertices->json,
                           "the skin weights of vertex %zu sum to %s; all were scaled to sum to 1", vertex,
                           sn_number(sum).text);
        }
    }
}

bool sn_gltf_read_influences(sn_gltf *gltf, sn_gltf_vertices *vertices, sn_gltf_primitive *primitive) {
    const size_t sets = (size_t)count_sets(gltf, vertices);
    if (!sets)
        return sn_import_ok(gltf->import);
    const size_t count = (size_t)vertices->desc.vertex_count;
    sn_import_spend(gltf->import, vertices->json, count, 4 * sets * BYTES_AN_INFLUENCE);
    uint32_t *joints =
        sn_import_take(gltf->import, &vertices->scratch, vertices->json, count, 4 * sets * sizeof *joints);
    float *weights =
        sn_import_take(gltf->import, &vertices->scratch, vertices->json, count, 4 * sets * sizeof *weights);
    for (size_t set = 0; set < sets; set++) {
        const sn_accessor *pair = &vertices->attributes[SN_JOINTS + 2 * set];
        const uint32_t *set_joints = sn_accessor_integers(gltf, &pair[0], &vertices->scratch);
        const float *set_weights = sn_accessor_read(gltf, &pair[1], 4, &vertices->scratch);
        if (!joints || !weights || !set_joints || !set_weights)
            return false;
        for (size_t i = 0; i < count; i++) {
            memcpy(joints + 4 * (i * sets + set), set_joints + 4 * i, 4 * sizeof *joints);
            memcpy(weights + 4 * (i * sets + set), set_weights + 4 * i, 4 * sizeof *weights);
        }
    }
    vertices->desc.influence_count = 4 * (int)sets;
    vertices->desc.joints = joints;
    vertices->desc.weights = weights;
    if (!sn_import_repair_weights(gltf->import, vertices->json, weights, count, 4 * sets))
        return false;
    check_sums(gltf, vertices, primitive);
    return sn_import_spend(gltf->import, vertices->json, SN_MIN(primitive->joints_weighted, 4 * sets * count),
                           BYTES_A_JOINT);
}
