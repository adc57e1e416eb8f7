#include "deform/vertices.h"

#include "asset/model.h"
#include "base/error.h"

static sinew_status deform(const sn_posed *posed, const sinew_vertices *vertices, sinew_error *error) {
    static const sn_deformer *const kernels[] = SN_PATHS(sn_deformers);
    if (!vertices)
        return sn_fail_null(error, "vertices");
    sinew_vertices out;
    if (vertices->size == sizeof out) /* the general way would show in the time of a small mesh */
        out = *vertices;
    else
        SN_TRY(SN_READ_OPTIONS(&out, vertices, error));
    sinew_simd path = SINEW_SIMD_SCALAR;
    SN_TRY(sn_simd_choose(out.simd, &path, error));
    const sinew_mesh_desc *mesh = &posed->mesh->data;
    if (out.capacity < mesh->vertex_count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the buffers have room for %d vertices, but the mesh has %d",
                       out.capacity, mesh->vertex_count);
    if (out.normals && !mesh->normals)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the mesh has no normals");
    if (out.tangents && !mesh->tangents)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the mesh has no tangents");
    if (mesh->vertex_count)
        kernels[path]->deform(posed, &out);
    return SINEW_OK;
}

sinew_status sinew_model_deform(const sinew_model *model, int part, const sinew_pose *pose,
                                const sinew_vertices *vertices, sinew_error *error) {
    if (!model)
        return sn_fail_null(error, "model");
    SN_TRY(sn_check_index("part", part, model->data.part_count, error));
    SN_TRY(sn_check_pose(pose, model->data.rig, error));
    const sn_posed posed = sn_pose_part(model, &model->data.parts[part], pose);
    return deform(&posed, vertices, error);
}

sinew_status sinew_mesh_morph(const sinew_mesh *mesh, const float *weights, int weight_count,
                              const sinew_vertices *vertices, sinew_error *error) {
    if (!mesh)
        return sn_fail_null(error, "mesh");
    SN_TRY(sn_check_array("weights", weights, weight_count, error));
    const sn_posed posed = {
        .mesh = mesh, .weights = weights, .weight_count = SN_MIN(weight_count, mesh->data.target_count)};
    SN_TRY(sn_check_floats("weights", weights, (size_t)posed.weight_count, error));
    return deform(&posed, vertices, error);
}
