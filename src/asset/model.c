/* What can be asked of a model. */
#include "asset/model.h"

#include "base/error.h"

#include <string.h>

sinew_model *sinew_model_retain(const sinew_model *model) {
    return sn_asset_retain(model);
}

void sinew_model_release(const sinew_model *model) {
    if (!sn_asset_drop(model))
        return;
    for (int i = 0; i < model->data.clip_count; i++)
        sinew_clip_release(model->data.clips[i]);
    for (int i = 0; i < model->data.skin_count; i++)
        sinew_skin_release(model->data.skins[i]);
    for (int i = 0; i < model->data.part_count; i++)
        sinew_mesh_release(model->data.parts[i].mesh);
    if (model->data.animator_options)
        sinew_graph_release(model->data.animator_options->graph);
    sinew_graph_release(model->data.own);
    sinew_model_release(model->data.former);
    sinew_rig_release(model->data.rig);
    sn_store_release(model->store);
    sn_asset_free(model);
}

const sinew_rig *sinew_model_rig(const sinew_model *model) {
    return model ? model->data.rig : NULL;
}

int sinew_model_clip_count(const sinew_model *model) {
    return model ? model->data.clip_count : 0;
}

const sinew_clip *sinew_model_clip(const sinew_model *model, int clip) {
    return clip >= 0 && clip < sinew_model_clip_count(model) ? model->data.clips[clip] : NULL;
}

int sinew_model_find_clip(const sinew_model *model, const char *name, sinew_error *error) {
    if (!model || !name) {
        (void)sn_fail_null(error, model ? "name" : "model");
        return -1;
    }
    const int found = sn_names_find(&model->clip_names, name);
    for (int i = 0; found < 0 && i < model->data.clip_count; i++) {
        const char *alias = sinew_clip_alias(model->data.clips[i]);
        if (alias && strcmp(alias, name) == 0)
            return i;
    }
    return found < 0 ? sn_names_require(&model->clip_names, "clip", name, error) : model->named_clips[found];
}

int sinew_model_skin_count(const sinew_model *model) {
    return model ? model->data.skin_count : 0;
}

const sinew_skin *sinew_model_skin(const sinew_model *model, int skin) {
    return skin >= 0 && skin < sinew_model_skin_count(model) ? model->data.skins[skin] : NULL;
}

int sinew_model_part_count(const sinew_model *model) {
    return model ? model->data.part_count : 0;
}

const sinew_part *sinew_model_part(const sinew_model *model, int part) {
    return part >= 0 && part < sinew_model_part_count(model) ? &model->data.parts[part] : NULL;
}

int sinew_model_material_count(const sinew_model *model) {
    return model ? model->data.material_count : 0;
}

const sinew_material *sinew_model_material(const sinew_model *model, int material) {
    return material >= 0 && material < sinew_model_material_count(model) ? &model->data.materials[material] : NULL;
}

int sinew_model_image_count(const sinew_model *model) {
    return model ? model->data.image_count : 0;
}

const sinew_image *sinew_model_image(const sinew_model *model, int image) {
    return image >= 0 && image < sinew_model_image_count(model) ? &model->data.images[image] : NULL;
}

int sinew_model_visibility_count(const sinew_model *model) {
    return model ? model->data.visibility_count : 0;
}

const sinew_visibility *sinew_model_visibility(const sinew_model *model, int visibility) {
    const bool exists = visibility >= 0 && visibility < sinew_model_visibility_count(model);
    return exists ? &model->data.visibilities[visibility] : NULL;
}

bool sinew_model_part_visible(const sinew_model *model, int part, const sinew_pose *pose) {
    const sinew_part *found = sinew_model_part(model, part);
    if (!found || !pose || found->hidden)
        return false;
    for (int i = model->node_switches ? model->node_switches[found->node] : -1; i >= 0; i = model->switches[i].above) {
        const float *shown = sinew_pose_property(pose, model->switches[i].property);
        if (shown && *shown < 0.5F)
            return false;
    }
    return true;
}

const sinew_animator_options *sinew_model_animator_options(const sinew_model *model) {
    return model ? model->data.animator_options : NULL;
}

const sinew_graph *sinew_model_own(const sinew_model *model) {
    return model ? model->data.own : NULL;
}

bool sinew_model_faces_back(const sinew_model *model) {
    return model && model->data.faces_back;
}
