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

static bool build_rig(sn_import *import) {
    find_still_nodes(import);
    for (int i = 0; i < import->node_count; i++)
        import->nodes[i].rest = &import->rests[i];
    const sinew_rig_desc desc = {.size = sizeof desc,
                                 .nodes = import->nodes,
                                 .node_count = import->node_count,
                                 .properties = import->properties,
                                 .property_count = import->property_count,
                                 .allocator = import->files.allocator};
    sinew_rig *rig = NULL;
    const sinew_status status = sinew_rig_create(&desc, &rig, &import->failure);
    import->model.rig = rig;
    return sn_import_adopt(import, NULL, status) && sn_import_find_humanoid(import);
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

static bool build_clips(sn_import *import) {
    sinew_clip **clips = SN_IMPORT_TAKE(import, NULL, sinew_clip *, import->clip_count);
    import->model.clips = (const sinew_clip *const *)clips;
    for (int i = 0; clips && i < import->clip_count && sn_import_ok(import); i++) {
        const sinew_status status =
            sinew_clip_create(import->model.rig, &import->clips[i], &clips[i], &import->failure);
        import->model.clip_count += sn_import_adopt(import, NULL, status);
        sn_import_spend(import, NULL, sinew_clip_memory(clips[i]), 1);
    }
    return sn_import_ok(import);
}

bool sn_import_build(sn_import *import, sinew_model **model) {
    return build_rig(import) && build_skins(import) && build_clips(import) &&
           sn_import_adopt(import, NULL, sinew_model_create(&import->model, model, &import->failure));
}
