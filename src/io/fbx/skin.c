/* A skin is a cluster for each joint: the points that it moves, their weights, and where the mesh was bound to it. */
#include "io/fbx/geometry.h"

typedef struct cluster {
    sn_fbx_array points, weights;
} cluster;

static void find_rest_matrix(sn_import *import, int node, float *matrix) {
    sn_affine_identity(matrix);
    for (; node >= 0 && sn_import_spend(import, NULL, 12, sizeof *matrix); node = import->nodes[node].parent) {
        float local[12];
        sn_affine_from_transform(local, &import->rests[node]);
        sn_affine_multiply(matrix, local, matrix);
    }
}

static void bind_at_rest(const sn_fbx_geometry *geometry, const sn_fbx_node *joint, float *out) {
    float matrix[12];
    find_rest_matrix(geometry->fbx->import, joint->scaled, matrix);
    sn_affine_invert(out, matrix);
    find_rest_matrix(geometry->fbx->import, geometry->node->scaled, matrix);
    sn_affine_multiply(out, out, matrix);
}

/* The cluster's Transform takes the mesh node's space to the joint's. It is stored by columns. */
static void read_inverse_bind(const sn_fbx_geometry *geometry, const sn_fbx_record *record, const sn_fbx_node *joint,
                              float *out) {
    sn_fbx *fbx = geometry->fbx;
    const sn_fbx_array given = sn_fbx_array_field(&fbx->document, &fbx->scratch, record, "Transform", SN_FBX_DOUBLE);
    if (!given.count)
        bind_at_rest(geometry, joint, out);
    else if (given.count != 16)
        sn_import_stop(fbx->import, SINEW_ERROR_DATA, record, "Transform has %d numbers, not 16", given.count);
    for (int row = 0; row < 3 && given.count == 16; row++) {
        for (int column = 0; column < 4; column++) {
            const double mirror = fbx->space.mirrored && (row == 0) != (column == 0) ? -1 : 1;
            const double units = joint->unit / (column < 3 ? geometry->node->unit : 1);
            out[4 * row + column] = (float)(given.doubles[4 * column + row] * mirror * units);
        }
    }
    if (sn_check_floats("", out, 12, NULL) != SINEW_OK)
        sn_import_stop(fbx->import, SINEW_ERROR_DATA, record, "Transform is NaN, or too large for floats");
}

static cluster read_cluster(const sn_fbx_geometry *geometry, const sn_fbx_record *record) {
    sn_fbx *fbx = geometry->fbx;
    const cluster read = {sn_fbx_array_field(&fbx->document, &fbx->scratch, record, "Indexes", SN_FBX_INT32),
                          sn_fbx_array_field(&fbx->document, &fbx->scratch, record, "Weights", SN_FBX_FLOAT)};
    if (read.points.count != read.weights.count) {
        sn_import_stop(fbx->import, SINEW_ERROR_DATA, record, "it has %d indexes and %d weights", read.points.count,
                       read.weights.count);
        return (cluster){0};
    }
    for (int i = 0; i < read.points.count; i++) {
        const bool known = read.points.integers[i] >= 0 && read.points.integers[i] < geometry->point_count;
        const float weight = read.weights.floats[i];
        if (known && weight >= 0 && weight < INFINITY)
            continue;
        read.weights.floats[i] = 0;
        if (!known || !(weight > -1e-3F && weight < 0))
            sn_import_warn(fbx->import, record,
                           "weights below 0, not finite, or for vertices that the mesh lacks are left out");
    }
    return read;
}

/* Sorts the weights by point. Returns whether a point has none, and so is given to joint `count`. */
static bool gather_influences(sn_fbx_geometry *geometry, const cluster *clusters, int count) {
    sn_fbx *fbx = geometry->fbx;
    int *starts = SN_FBX_SCRATCH(fbx, geometry->record, int, geometry->point_count + 1);
    int *filled = SN_FBX_SCRATCH(fbx, geometry->record, int, geometry->point_count);
    if (!starts || !filled)
        return false;
    for (int joint = 0; joint < count; joint++)
        for (int i = 0; i < clusters[joint].points.count; i++)
            if (clusters[joint].weights.floats[i] > 0)
                starts[clusters[joint].points.integers[i] + 1]++;
    for (int point = 0; point < geometry->point_count; point++)
        starts[point + 1] = starts[point] + SN_MAX(starts[point + 1], 1);
    sn_fbx_influence *influences =
        SN_FBX_SCRATCH(fbx, geometry->record, sn_fbx_influence, starts[geometry->point_count]);
    if (!influences)
        return false;
    for (int joint = 0; joint < count; joint++) {
        for (int i = 0; i < clusters[joint].points.count; i++) {
            const int point = clusters[joint].points.integers[i];
            const float weight = clusters[joint].weights.floats[i];
            if (weight > 0)
                influences[starts[point] + filled[point]++] = (sn_fbx_influence){(uint32_t)joint, weight};
        }
    }
    bool unweighted = false;
    for (int point = 0; point < geometry->point_count; point++) {
        if (!filled[point])
            influences[starts[point]] = (sn_fbx_influence){(uint32_t)count, 1};
        unweighted |= !filled[point];
    }
    geometry->influence_starts = starts;
    geometry->influences = influences;
    return unweighted;
}

/* Dual quaternions differ from a linear blend only where a point has several joints. */
static void warn_of_omissions(const sn_fbx_geometry *geometry, const sn_fbx_link *skin) {
    sn_fbx *fbx = geometry->fbx;
    const sn_fbx_record *record = skin->object->record;
    const sn_fbx_text type = sn_fbx_field(&fbx->document, record, "SkinningType").text;
    bool dual = sn_fbx_is(type, "DualQuaternion");
    const sn_fbx_array shares = sn_fbx_array_field(
        &fbx->document, &fbx->scratch, sn_fbx_is(type, "Blend") ? record : NULL, "BlendWeights", SN_FBX_FLOAT);
    for (int i = 0; i < shares.count; i++)
        dual |= shares.floats[i] > 0;
    if (dual && geometry->influence_starts[geometry->point_count] > geometry->point_count)
        sn_import_warn(fbx->import, record,
                       "dual-quaternion skinning is played as linear, so twisted joints get thinner");
    if (sn_fbx_seek(&fbx->document, skin->next, SN_FBX_SKIN))
        sn_import_warn(fbx->import, geometry->node->object->record,
                       "its mesh has several skins; only the first is used");
}

int sn_fbx_add_skin(sn_fbx_geometry *geometry) {
    sn_fbx *fbx = geometry->fbx;
    sn_fbx_document *document = &fbx->document;
    const sn_fbx_link *skin = sn_fbx_seek(document, geometry->node->mesh->sources, SN_FBX_SKIN);
    if (!skin)
        return -1;
    const sn_fbx_record *record = skin->object->record;
    size_t most = 1;
    FOR_LINKS(link, document, skin->object->sources, SN_FBX_CLUSTER) {
        most++;
    }
    int *nodes = SN_IMPORT_TAKE(fbx->import, record, int, most);
    float *inverse_binds = SN_IMPORT_TAKE(fbx->import, record, float, 12 * most);
    cluster *clusters = SN_FBX_SCRATCH(fbx, record, cluster, most);
    int count = 0;
    FOR_LINKS(link, document, skin->object->sources, SN_FBX_CLUSTER) {
        const sn_fbx_object *model = sn_fbx_first(document, link->object->sources, SN_FBX_MODEL);
        if (!model)
            continue;
        const sn_fbx_node *joint = &fbx->nodes[fbx->node_indices[model->index]];
        nodes[count] = joint->scaled;
        read_inverse_bind(geometry, link->object->record, joint, inverse_binds + 12 * (size_t)count);
        clusters[count++] = geometry->points ? read_cluster(geometry, link->object->record) : (cluster){0};
    }
    if (!count || !sn_fbx_ok(fbx))
        return -1;
    /* A point without weights follows the mesh's own node. */
    if (geometry->points && gather_influences(geometry, clusters, count)) {
        nodes[count] = geometry->node->scaled;
        sn_affine_identity(inverse_binds + 12 * (size_t)count++);
    }
    if (geometry->influences)
        warn_of_omissions(geometry, skin);
    const char *name = sn_fbx_string(document, record, skin->object->name);
    return sn_import_add_skin(fbx->import, record,
                              SINEW_WITH(sinew_skin_desc, .name = name, .joint_count = count, .nodes = nodes,
                                         .inverse_binds = inverse_binds));
}
