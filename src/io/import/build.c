/* From a reader's descriptions to the model. */
#include "base/rest.h"
#include "io/import/front.h"

/* Version 1 snapshots hash these flags, so for a glTF file they must stay as they are. tests/release pins them. */
static void find_still_nodes(sn_import *import) {
    for (int i = 0; i < import->node_count; i++)
        import->nodes[i].still = true;
    for (int i = 0; i < import->clip_count; i++)
        for (int j = 0; j < import->clips[i].curve_count; j++) {
            const sinew_curve_desc *curve = &import->clips[i].curves[j];
            if (curve->channel <= SINEW_CHANNEL_SCALE && import->nodes[curve->index].still)
                import->nodes[curve->index].still = sn_curve_stays_at(curve, &import->rests[curve->index]);
        }
}

static bool build_rig(sn_import *import, int property_count, sinew_model_desc *model) {
    const sinew_rig_desc desc = {.size = sizeof desc,
                                 .nodes = import->nodes,
                                 .node_count = import->node_count,
                                 .properties = import->properties,
                                 .property_count = property_count,
                                 .allocator = import->files.allocator};
    sinew_rig *rig = NULL;
    const sinew_status status = sinew_rig_create(&desc, &rig, &import->failure);
    model->rig = rig;
    return sn_import_adopt(import, NULL, status);
}

static bool build_skins(sn_import *import) {
    sinew_skin **skins = SN_IMPORT_TAKE(import, NULL, sinew_skin *, import->skin_count);
    import->model.skins = (const sinew_skin *const *)skins;
    for (int i = 0; skins && i < import->skin_count && sn_import_ok(import); i++) {
        const sinew_status status =
            sinew_skin_create(import->model.rig, &import->skins[i], &skins[i], &import->failure);
        if (status != SINEW_OK)
            sn_error_prefix(&import->failure, "skins[%d]", i);
        import->model.skin_count += sn_import_adopt(import, NULL, status);
    }
    return sn_import_ok(import);
}

static bool build_clips(sn_import *import, sinew_model_desc *model) {
    sinew_clip **clips = SN_IMPORT_TAKE(import, NULL, sinew_clip *, import->clip_count);
    model->clips = (const sinew_clip *const *)clips;
    for (int i = 0; clips && i < import->clip_count && sn_import_ok(import); i++) {
        const sinew_status status = sinew_clip_create(model->rig, &import->clips[i], &clips[i], &import->failure);
        model->clip_count += sn_import_adopt(import, NULL, status);
        sn_import_spend(import, NULL, sinew_clip_memory(clips[i]), 1);
    }
    return sn_import_ok(import);
}

/* Where release 1.0 only lacked some properties, the file need not be read again to know the model that it made. */
static bool build_former(sn_import *import, sinew_model **former) {
    sinew_model_desc desc = {.size = sizeof desc};
    if (build_rig(import, import->property_count - import->later_properties, &desc) && build_clips(import, &desc))
        sn_import_adopt(import, NULL, sinew_model_create(&desc, former, &import->failure));
    for (int i = 0; i < desc.clip_count; i++)
        sinew_clip_release(desc.clips[i]);
    sinew_rig_release(desc.rig);
    import->model.former = *former;
    return sn_import_ok(import);
}

bool sn_import_build(sn_import *import, sinew_model **model) {
    find_still_nodes(import);
    for (int i = 0; i < import->node_count; i++)
        import->nodes[i].rest = &import->rests[i];
    sinew_model *former = NULL;
    const bool needs_former = import->later_properties && !import->beyond_release_1;
    const bool built = build_rig(import, import->property_count, &import->model) && sn_import_find_humanoid(import) &&
                       build_skins(import) && build_clips(import, &import->model) &&
                       (!needs_former || build_former(import, &former)) &&
                       sn_import_adopt(import, NULL, sinew_model_create(&import->model, model, &import->failure));
    sinew_model_release(former);
    return built;
}
