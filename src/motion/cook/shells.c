/* How far from each node its vertices lie. */
#include "base/error.h"

#include <sinew/cook.h>

#include <math.h>
#include <string.h>

/* `point` is in the node's own space. */
static void reach(float *shells, const sinew_pose *rest, int node, const double point[3]) {
    const float *matrix = rest->matrices + 12 * (size_t)node;
    double square = 0;
    for (int row = 0; row < 3; row++) {
        const double along =
            matrix[4 * row] * point[0] + matrix[4 * row + 1] * point[1] + matrix[4 * row + 2] * point[2];
        square += along * along;
    }
    shells[node] = fmaxf(shells[node], (float)sqrt(square));
}

static void reach_skinned(float *shells, const sinew_pose *rest, const sinew_skin_desc *skin, uint32_t joint,
                          const double position[3]) {
    const float *bind = skin->inverse_binds + 12 * (size_t)joint;
    double point[3];
    for (int row = 0; row < 3; row++, bind += 4)
        point[row] = bind[0] * position[0] + bind[1] * position[1] + bind[2] * position[2] + bind[3];
    reach(shells, rest, skin->nodes[joint], point);
}

static void reach_part(float *shells, const sinew_model *model, const sinew_part *part) {
    const sinew_pose *rest = sinew_rig_rest_pose(sinew_model_rig(model));
    const sinew_mesh_desc *mesh = sinew_mesh_data(part->mesh);
    const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, part->skin));
    const size_t influences = (size_t)mesh->influence_count;
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++) {
        const float *given = mesh->positions + 3 * vertex;
        const double position[3] = {given[0], given[1], given[2]};
        if (!skin)
            reach(shells, rest, part->node, position);
        for (size_t i = vertex * influences; skin && i < (vertex + 1) * influences; i++)
            if (mesh->weights[i] > 0)
                reach_skinned(shells, rest, skin, mesh->joints[i], position);
    }
}

sinew_status sinew_model_shells(const sinew_model *model, float *shells, sinew_error *error) {
    if (!model || !shells)
        return sn_fail_null(error, model ? "shells" : "model");
    memset(shells, 0, (size_t)sinew_rig_node_count(sinew_model_rig(model)) * sizeof *shells);
    for (int i = 0; i < sinew_model_part_count(model); i++)
        if (!sinew_model_part(model, i)->hidden)
            reach_part(shells, model, sinew_model_part(model, i));
    return SINEW_OK;
}
