/* The lines over a picture: the host's own, and skeletons. */
#include "base/error.h"
#include "gl/frame.h"

static sinew_status add_line(sinew_gl *gl, sn_vec3 from, sn_vec3 to, const float *color, float width,
                             sinew_error *error) {
    float *texels;
    SN_TRY(sn_gl_add_texels(gl, 3, &texels, error));
    sn_vec3_store(texels, from);
    sn_vec3_store(texels + 4, to);
    texels[3] = texels[7] = width;
    memcpy(texels + 8, color, 4 * sizeof(float));
    return SINEW_OK;
}

static sn_vec3 origin_of(const sinew_pose *pose, int node, const float *placement) {
    return sn_affine_point(placement, sn_affine_column(pose->matrices + 12 * (size_t)node, 3));
}

/* A bone has the colour of the node that swings it. The outline goes under all of them, to show on any colour. */
static sinew_status add_skeleton(sinew_gl *gl, const sinew_gl_batch *batch, const sinew_gl_instance *instance,
                                 bool outline, sinew_error *error) {
    static const float amber[4] = {1, 0.76F, 0.2F, 1};
    const sinew_pose *pose = instance->pose;
    const int count = sinew_rig_node_count(pose->rig);
    float placement[12];
    SN_TRY(sn_gl_placement(placement, &instance->placement, error));
    for (int i = 0; i < 2 * count; i++) {
        const bool joint = i >= count;
        const int end = i % count;
        const int start = joint ? end : sinew_rig_node(pose->rig, end)->parent;
        if (start < 0 || !batch->model->in_skeleton[start] || !batch->model->in_skeleton[end])
            continue;
        const float *color = batch->node_colors ? batch->node_colors + 4 * (size_t)start : amber;
        const float ink[4] = {0.08F, 0.08F, 0.1F, 0.8F * color[3]};
        SN_TRY(add_line(gl, origin_of(pose, start, placement), origin_of(pose, end, placement), outline ? ink : color,
                        (joint ? 5.0F : 2.0F) + (outline ? 2.0F : 0.0F), error));
    }
    return SINEW_OK;
}

sinew_status sn_gl_add_lines(sinew_gl *gl, const sinew_gl_scene *scene, sinew_error *error) {
    for (int i = 0; i < scene->batch_count; i++) {
        sinew_gl_batch batch;
        SN_TRY(SN_READ_ELEMENT(&batch, scene->batches, i, error));
        for (int k = 0; batch.skeleton && k < batch.instance_count; k++) {
            SN_TRY(add_skeleton(gl, &batch, &batch.instances[k], true, error));
            SN_TRY(add_skeleton(gl, &batch, &batch.instances[k], false, error));
        }
    }
    for (int i = 0; i < scene->line_count; i++) {
        const sinew_gl_line *line = &scene->lines[i];
        SN_TRY(add_line(gl, sn_vec3_load(line->from), sn_vec3_load(line->to), line->color, line->width, error));
    }
    return SINEW_OK;
}
