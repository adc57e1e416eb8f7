#include "motion/draft.h"

#include <string.h>

static void free_draft(sn_draft *draft) {
    sinew_curves_destroy(draft->source);
    sn_arena_free(&draft->arena);
}

sinew_status sn_draft_open(sn_draft *draft, const sinew_clip *clip, sinew_clip *const *result, sinew_error *error) {
    if (!clip || !result)
        return sn_fail_null(error, clip ? "result" : "clip");
    *draft = (sn_draft){.clip = clip,
                        .rig = sinew_clip_rig(clip),
                        .name = sinew_clip_name(clip),
                        .alias = sinew_clip_alias(clip),
                        .duration = sinew_clip_duration(clip),
                        .event_count = sinew_clip_event_count(clip)};
    SN_TRY(sinew_curves_read(clip, &draft->source, error));
    draft->arena = sn_arena_make(sinew_rig_allocator(draft->rig));
    draft->curve_count = sinew_curves_count(draft->source);
    draft->curves = SN_TAKE(&draft->arena, sinew_curve_desc, draft->curve_count);
    draft->events = SN_TAKE(&draft->arena, sinew_event_desc, draft->event_count);
    for (int i = 0; draft->curves && i < draft->curve_count; i++) {
        sinew_curve_desc *curve = &draft->curves[i];
        *curve = *sinew_curves_get(draft->source, i);
        curve->size = sizeof *curve;
        if (curve->times[0] < 0)
            sn_curve_cut(curve, 0, (float)draft->duration, &draft->arena);
    }
    for (int i = 0; draft->events && i < draft->event_count; i++) {
        draft->events[i] = *sinew_clip_event(clip, i);
        draft->events[i].size = sizeof *draft->events;
    }
    if (!draft->arena.failed)
        return SINEW_OK;
    free_draft(draft);
    return sn_fail_memory(error);
}

sinew_status sn_draft_close(sn_draft *draft, sinew_status status, sinew_clip **result, sinew_error *error) {
    const sinew_clip_desc desc = {.size = sizeof desc,
                                  .name = draft->name,
                                  .curves = draft->curves,
                                  .curve_count = draft->curve_count,
                                  .events = draft->events,
                                  .event_count = draft->event_count,
                                  .duration = draft->duration,
                                  .alias = draft->alias};
    if (draft->arena.failed)
        status = sn_fail_memory(error);
    else if (status == SINEW_OK)
        status = sinew_clip_create(draft->rig, &desc, result, error);
    else
        sn_error_prefix(error, "clip \"%.200s\"", draft->name);
    free_draft(draft);
    return status;
}

bool sn_draft_reserve(sn_draft *draft, size_t more) {
    sinew_curve_desc *curves = SN_TAKE(&draft->arena, sinew_curve_desc, (size_t)draft->curve_count + more);
    if (curves)
        draft->curves = memcpy(curves, draft->curves, (size_t)draft->curve_count * sizeof *curves);
    return curves != NULL;
}

sinew_status sinew_clip_rename(const sinew_clip *clip, const char *name, sinew_clip **result, sinew_error *error) {
    if (!name)
        return sn_fail_null(error, "name");
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    draft.name = name;
    draft.alias = NULL;
    return sn_draft_close(&draft, SINEW_OK, result, error);
}
