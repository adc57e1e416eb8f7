#include "gl/scene.h"

#include "base/error.h"
#include "gl/model.h"

static sinew_status check_instance(const sinew_gl_model *model, const sinew_gl_instance *instance, sinew_error *error) {
    const sinew_rig *rig = sinew_model_rig(model->model);
    const sinew_pose *pose = instance->pose;
    if (!pose)
        return sn_fail_null(error, "pose");
    if (pose->rig != rig)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the pose is of another rig than the model's");
    SN_TRY(sn_check_array("matrices", pose->matrices, sinew_rig_node_count(rig), error));
    SN_TRY(sn_check_array("values", pose->values, sinew_rig_value_count(rig), error));
    sinew_transform placement;
    return sn_read_transform(&placement, &instance->placement, error);
}

sinew_status sn_gl_read_batch(sinew_gl_batch *copy, const sinew_gl_scene *scene, int index, sinew_error *error) {
    SN_TRY(SN_READ_ELEMENT(copy, scene->batches, index, error));
    if (!copy->model)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "batches[%d].model is NULL", index);
    if (copy->palettes && copy->model->matrix_count < 0)
        return sn_fail(error, SINEW_ERROR_LIMIT, "batches[%d] has palettes, and its model is too large for them",
                       index);
    SN_TRY(sn_check_array("instances", copy->instances, copy->instance_count, error));
    for (int i = 0; i < copy->instance_count; i++) {
        if (check_instance(copy->model, &copy->instances[i], error) != SINEW_OK) {
            sn_error_prefix(error, "batches[%d].instances[%d]", index, i);
            return SINEW_ERROR_ARGUMENT;
        }
    }
    return SINEW_OK;
}

static sinew_status read_arrays(sinew_gl_scene *copy, const sinew_gl_scene *scene, sinew_error *error) {
    if (!scene)
        return sn_fail_null(error, "scene");
    SN_TRY(SN_READ_OPTIONS(copy, scene, error));
    SN_TRY(sn_check_array("batches", copy->batches, copy->batch_count, error));
    return sn_check_array("lines", copy->lines, copy->line_count, error);
}

sinew_status sinew_gl_scene_bounds(const sinew_gl_scene *scene, sinew_box *box, sinew_error *error) {
    if (!box)
        return sn_fail_null(error, "box");
    sinew_gl_scene read;
    SN_TRY(read_arrays(&read, scene, error));
    sinew_box all = sn_gl_box_empty();
    for (int i = 0; i < read.batch_count; i++) {
        sinew_gl_batch batch;
        SN_TRY(sn_gl_read_batch(&batch, &read, i, error));
        for (int k = 0; k < batch.instance_count; k++) {
            sinew_box one;
            float placement[12];
            SN_TRY(sinew_model_bounds(batch.model->model, batch.instances[k].pose, &one, error));
            SN_TRY(sn_gl_placement(placement, &batch.instances[k].placement, error));
            sn_gl_box_add_box(&all, &one, placement);
        }
    }
    *box = all;
    return SINEW_OK;
}

sinew_status sn_gl_read_scene(sinew_gl_scene *copy, const sinew_gl_scene *scene, sinew_error *error) {
    SN_TRY(read_arrays(copy, scene, error));
    SN_TRY(sn_check_floats("camera.view", copy->camera.view, 16, error));
    SN_TRY(sn_check_floats("camera.projection", copy->camera.projection, 16, error));
    SN_TRY(sn_check_floats("background", copy->background, 4, error));
    SN_TRY(sn_check_floats("light", copy->light, 3, error));
    if (copy->camera.view[15] == 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the scene has no camera; sinew_gl_orbit_camera() makes one");

    sn_vec3 light = sn_vec3_load(copy->light);
    light = sn_length(light) > 0 ? light : (sn_vec3){-0.3, 0.8, 0.55};
    sn_vec3_store(copy->light, sn_scale(light, 1 / sn_length(light)));
    if (sn_length(sn_gl_box_size(&copy->bounds)) == 0)
        SN_TRY(sinew_gl_scene_bounds(copy, &copy->bounds, error));
    if (!sn_gl_box_is_real(&copy->bounds) || sn_length(sn_gl_box_size(&copy->bounds)) == 0)
        copy->bounds = (sinew_box){{-0.5F, 0, -0.5F}, {0.5F, 1, 0.5F}};
    return SINEW_OK;
}
