/* A model with another humanoid map. */
#include "asset/model.h"

#include "asset/clip.h"
#include "base/error.h"

#include <sinew/humanoid.h>

/* A clip with the curves, names and events of `clip`, for a rig with the same nodes. */
static sinew_clip *share_clip(const sinew_clip *clip, const sinew_rig *rig) {
    sinew_clip *shared = sn_clip_allocate(sinew_rig_allocator(rig));
    if (!shared)
        return NULL;
    shared->curves = clip->curves;
    shared->duration = clip->duration;
    shared->event_count = clip->event_count;
    shared->events = clip->events;
    shared->name = clip->name;
    shared->alias = clip->alias;
    shared->curve_fingerprints = clip->curve_fingerprints;
    shared->rig = sinew_rig_retain(rig);
    shared->owner = sinew_clip_retain(clip);
    return shared;
}

sinew_status sinew_model_with_humanoid(const sinew_model *model, const sinew_humanoid *humanoid, sinew_model **result,
                                       sinew_error *error) {
    if (!model || !result)
        return sn_fail_null(error, model ? "result" : "model");
    sinew_rig *rig = NULL;
    SN_TRY(sinew_rig_with_humanoid(model->data.rig, humanoid, &rig, error));
    sinew_model_desc desc = model->data;
    const sinew_clip **clips = sn_allocate(sinew_rig_allocator(rig), (size_t)desc.clip_count + 1, sizeof(sinew_clip *));
    int count = 0;
    while (clips && count < desc.clip_count && (clips[count] = share_clip(desc.clips[count], rig)) != NULL)
        count++;
    desc.rig = rig;
    desc.clips = clips;
    const sinew_status status =
        clips && count == desc.clip_count ? sn_model_create(&desc, model->store, result, error) : sn_fail_memory(error);
    while (count--)
        sinew_clip_release(clips[count]);
    sn_free(sinew_rig_allocator(rig), clips);
    sinew_rig_release(rig);
    return status;
}
