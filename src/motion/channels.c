/* Edits of which channels a clip animates: adding curves, and dropping them by mask. */
#include "motion/draft.h"

/* A clip would skip a curve whose name matches nothing. Someone who adds that very curve wants to know. */
static sinew_status require_owner(const sinew_rig *rig, const sinew_curve_desc *curve, sinew_error *error) {
    if (!curve->name)
        return SINEW_OK;
    const int index = curve->channel == SINEW_CHANNEL_PROPERTY ? sinew_rig_find_property(rig, curve->name, error)
                                                               : sinew_rig_find_node(rig, curve->name, error);
    return index < 0 ? SINEW_ERROR_NOT_FOUND : SINEW_OK;
}

static sinew_status add_curves(sn_draft *draft, const sinew_curve_desc *curves, int count, sinew_error *error) {
    SN_TRY(sn_check_array("curves", curves, count, error));
    if (!sn_draft_reserve(draft, (size_t)count))
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        sinew_curve_desc *added = &draft->curves[draft->curve_count++];
        SN_TRY(SN_READ_ELEMENT(added, curves, i, error));
        added->size = sizeof *added;
        SN_TRY_AT(require_owner(draft->rig, added, error), error, "curve %d", i);
    }
    return SINEW_OK;
}

sinew_status sinew_clip_add_curves(const sinew_clip *clip, const sinew_curve_desc *curves, int count,
                                   sinew_clip **result, sinew_error *error) {
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    const sinew_status status = sn_draft_close(&draft, add_curves(&draft, curves, count, error), result, error);
    if (status == SINEW_OK || status == SINEW_ERROR_NOT_FOUND || status == SINEW_ERROR_MEMORY)
        return status;
    /* That error numbers the new curves after the clip's own. On their own they fail with the caller's numbers. */
    const sinew_clip_desc desc = {
        .size = sizeof desc, .name = sinew_clip_name(clip), .curves = curves, .curve_count = count};
    sinew_clip *alone = NULL;
    SN_TRY(sinew_clip_create(sinew_clip_rig(clip), &desc, &alone, error));
    sinew_clip_release(alone);
    return status;
}

typedef struct selection {
    const sinew_mask *mask;
    unsigned kinds;
    bool keep; /* what is selected, and drop the rest */
} selection;

/* `target` is read for morph weights only. */
static bool is_kept(const selection *s, const sinew_curve_desc *curve, int target) {
    bool selected;
    if (curve->channel == SINEW_CHANNEL_PROPERTY)
        selected = s->kinds & SINEW_CURVES_PROPERTIES && sinew_mask_property_weight(s->mask, curve->index) > 0;
    else if (curve->channel >= SINEW_CHANNEL_WEIGHTS)
        selected = s->kinds & SINEW_CURVES_WEIGHTS && sinew_mask_target_weight(s->mask, curve->index, target) > 0;
    else
        selected = s->kinds & 1U << curve->channel && sinew_mask_node_weight(s->mask, curve->index) > 0;
    return selected == s->keep;
}

static sinew_status select_curves(sn_draft *draft, const selection *s, sinew_error *error) {
    if (!s->kinds || s->kinds > SINEW_CURVES_ALL)
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "the kinds of curve are one or more of translation, rotation, scale, weights and properties, "
                       "not the set %u",
                       s->kinds);
    if (!sinew_mask_fits(s->mask, draft->rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the mask was made for another rig");
    const sinew_curve_desc *given = draft->curves;
    const int count = draft->curve_count;
    if (!sn_draft_reserve(draft, (size_t)sinew_rig_value_count(draft->rig)))
        return sn_fail_memory(error);
    draft->curve_count = 0;
    for (const sinew_curve_desc *curve = given; curve < given + count; curve++) {
        if (curve->channel == SINEW_CHANNEL_WEIGHTS) {
            for (size_t target = 0; target < sn_curve_width(curve); target++)
                if (is_kept(s, curve, (int)target))
                    draft->curves[draft->curve_count++] = sn_curve_single_target(curve, target, &draft->arena);
        } else if (is_kept(s, curve, curve->target)) {
            draft->curves[draft->curve_count++] = *curve;
        }
    }
    return SINEW_OK;
}

static sinew_status select_from(const sinew_clip *clip, selection s, sinew_clip **result, sinew_error *error) {
    sn_draft draft;
    SN_TRY(sn_draft_open(&draft, clip, result, error));
    return sn_draft_close(&draft, select_curves(&draft, &s, error), result, error);
}

sinew_status sinew_clip_drop_curves(const sinew_clip *clip, const sinew_mask *mask, unsigned kinds, sinew_clip **result,
                                    sinew_error *error) {
    return select_from(clip, (selection){mask, kinds, false}, result, error);
}

sinew_status sinew_clip_keep_curves(const sinew_clip *clip, const sinew_mask *mask, unsigned kinds, sinew_clip **result,
                                    sinew_error *error) {
    return select_from(clip, (selection){mask, kinds, true}, result, error);
}
