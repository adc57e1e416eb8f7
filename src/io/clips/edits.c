#include "io/clips/edits.h"

#include <limits.h>
#include <math.h>

static sinew_mask *read_mask(sinew_clip_list *list, const sinew_json *value) {
    sinew_nested_form nested;
    if (!sn_list_open(list, value, &nested))
        return NULL;
    sinew_mask *mask = sinew_form_mask(nested.form, nested.json, list->rig, list->options.paths);
    sinew_form_close(list->form, &nested);
    return mask;
}

static void prepare_choice(sinew_clip_list *list, const char *what, sn_curve_choice *choice) {
    /* In the order of the SINEW_CURVES_ flags. */
    const char *kinds[] = {NULL, NULL, NULL, NULL, "properties", NULL};
    for (int channel = 0; channel <= SINEW_CHANNEL_WEIGHTS; channel++)
        kinds[channel] = sinew_enum_name(SINEW_ENUM_CHANNEL, channel);
    const sinew_json *mask = NULL;
    const sinew_json *channels = NULL;
    const sinew_field fields[] = {
        {"mask", .value = &mask, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(STRING)},
        {"channels", .value = &channels, .types = SINEW_FIELD_TYPE(ARRAY)},
        {0}};
    if (!choice->json || !sinew_form_read(list->form, choice->json, what, fields))
        return;
    if (channels ? !sinew_json_count(channels) : !mask)
        sinew_form_report(list->form, choice->json, SINEW_ERROR_DATA, "%s needs a \"mask\" or some \"channels\"", what);
    choice->mask = read_mask(list, mask);
    choice->kinds = channels ? 0 : SINEW_CURVES_ALL;
    for (int i = 0; i < sinew_json_count(channels); i++) {
        int kind = 0;
        sinew_form_value(list->form, sinew_json_at(channels, i),
                         &(sinew_field){"channel", .integer = &kind, .choices = kinds});
        choice->kinds |= 1U << kind;
    }
}

static void prepare_loop(sinew_clip_list *list, const sinew_json *json, sinew_loop_options *loop) {
    const sinew_json *travel = NULL;
    const sinew_field fields[] = {{"time", .number = &loop->seconds, .high = INFINITY},
                                  {"rootMotion", .value = &travel, .types = SINEW_FIELD_TYPE(OBJECT)},
                                  {0}};
    sinew_form_read(list->form, json, "\"closeLoop\"", fields);
    if (travel)
        sinew_form_root_motion(list->form, travel, list->rig, &loop->root_node, &loop->root_parts);
}

void sn_clip_edits_prepare(sinew_clip_list *list, sn_clip_edits *edits) {
    if (!sinew_json_boolean(edits->in_place, true))
        edits->in_place = NULL;
    if (!sinew_json_boolean(edits->close_loop, true))
        edits->close_loop = NULL;
    if (!sinew_json_boolean(edits->mirror, true))
        edits->mirror = NULL;
    edits->mirroring = sn_list_read_mirror(list, edits->mirror);
    edits->added = edits->curves ? sn_list_read_curves(list, edits->curves) : NULL;
    prepare_choice(list, "\"keep\"", &edits->keep);
    prepare_choice(list, "\"drop\"", &edits->drop);
    edits->travel_parts = SINEW_ROOT_X | SINEW_ROOT_Z;
    if (sinew_json_type_of(edits->in_place) == SINEW_JSON_OBJECT)
        sinew_form_root_motion(list->form, edits->in_place, list->rig, &edits->travelling_node, &edits->travel_parts);
    edits->loop.size = sizeof edits->loop;
    if (sinew_json_type_of(edits->close_loop) == SINEW_JSON_OBJECT)
        prepare_loop(list, edits->close_loop, &edits->loop);
}

const sinew_json *sn_clip_edits_first(const sn_clip_edits *edits) {
    const sinew_json *all[] = {edits->mirror,    edits->from,   edits->to,       edits->speed,      edits->keep.json,
                               edits->drop.json, edits->curves, edits->in_place, edits->close_loop, edits->resample};
    for (int i = 0; i < SN_COUNT_OF(all); i++)
        if (all[i])
            return all[i];
    return NULL;
}

void sn_clip_edits_free(sn_clip_edits *edits) {
    sinew_mask_release(edits->keep.mask);
    sinew_mask_release(edits->drop.mask);
}

/* A clip on its way through the edits. */
typedef struct editing {
    sinew_clip_list *list;
    const sn_clip_edits *edits;
    const sinew_clip *clip;
    sinew_clip *result;
    sinew_error error;
} editing;

static sinew_status mirror(editing *job) {
    sinew_mirror_place place = {job->list, job->edits->mirror};
    sinew_mirror_options options = job->edits->mirroring;
    options.reporter = sinew_mirror_reporter(&place);
    return job->list->options.tools->mirror(job->clip, &options, &job->result, &job->error);
}

static sinew_status trim(editing *job) {
    return job->list->options.tools->trim(job->clip, sinew_json_number(job->edits->from, 0),
                                          sinew_json_number(job->edits->to, sinew_clip_duration(job->clip)),
                                          &job->result, &job->error);
}

static sinew_status change_speed(editing *job) {
    return job->list->options.tools->change_speed(job->clip, sinew_json_number(job->edits->speed, 1), &job->result,
                                                  &job->error);
}

static sinew_status keep_curves(editing *job) {
    return job->list->options.tools->keep_curves(job->clip, job->edits->keep.mask, job->edits->keep.kinds, &job->result,
                                                 &job->error);
}

static sinew_status drop_curves(editing *job) {
    return job->list->options.tools->drop_curves(job->clip, job->edits->drop.mask, job->edits->drop.kinds, &job->result,
                                                 &job->error);
}

static sinew_status add_curves(editing *job) {
    return job->list->options.tools->add_curves(job->clip, job->edits->added, sinew_json_count(job->edits->curves),
                                                &job->result, &job->error);
}

/* The highest node whose position changes, or -1. */
static int highest_travelling(const sinew_rig *rig, const sinew_curves *curves) {
    int best = -1;
    int least = INT_MAX;
    for (int i = 0; i < sinew_curves_count(curves); i++) {
        const sinew_curve_desc *curve = sinew_curves_get(curves, i);
        if (curve->channel != SINEW_CHANNEL_TRANSLATION || curve->key_count < 2)
            continue;
        int depth = 0;
        for (int node = curve->index; node >= 0 && depth < least; node = sinew_rig_node(rig, node)->parent)
            depth++;
        if (depth < least) {
            least = depth;
            best = curve->index;
        }
    }
    return best;
}

static sinew_status stay_in_place(editing *job) {
    const char *node = job->edits->travelling_node;
    if (!node) {
        const sinew_rig *rig = sinew_clip_rig(job->clip);
        sinew_curves *curves = NULL;
        SN_TRY(sinew_curves_read(job->clip, &curves, &job->error));
        const int found = highest_travelling(rig, curves);
        sinew_curves_destroy(curves);
        if (found < 0) {
            job->result = sinew_clip_retain(job->clip);
            return SINEW_OK;
        }
        node = sinew_rig_node(rig, found)->name;
    }
    return job->list->options.tools->in_place(job->clip, node, job->edits->travel_parts, &job->result, &job->error);
}

static sinew_status close_loop(editing *job) {
    return job->list->options.tools->close_loop(job->clip, &job->edits->loop, &job->result, &job->error);
}

static sinew_status resample(editing *job) {
    const double rate = sinew_json_number(job->edits->resample, 0);
    if (rate * sinew_clip_duration(job->clip) > SN_MAX_RESAMPLED_KEYS)
        return sn_fail(&job->error, SINEW_ERROR_LIMIT, "this rate would pass the limit of %d keys in a curve",
                       SN_MAX_RESAMPLED_KEYS);
    return job->list->options.tools->resample(job->clip, rate, &job->result, &job->error);
}

sinew_clip *sn_clip_edits_apply(sinew_clip_list *list, const sn_clip_edits *edits, const sinew_clip *clip) {
    const struct {
        const sinew_json *asked;
        sinew_status (*make)(editing *job);
    } steps[] = {{edits->mirror, mirror},          {edits->to ? edits->to : edits->from, trim},
                 {edits->speed, change_speed},     {edits->keep.json, keep_curves},
                 {edits->drop.json, drop_curves},  {edits->curves, add_curves},
                 {edits->in_place, stay_in_place}, {edits->close_loop, close_loop},
                 {edits->resample, resample}};
    sinew_clip *latest = sinew_clip_retain(clip);
    for (size_t i = 0; latest && i < sizeof steps / sizeof *steps; i++) {
        if (!steps[i].asked)
            continue;
        editing job = {.list = list, .edits = edits, .clip = latest};
        if (sn_list_afford(list, latest, steps[i].asked))
            sinew_form_check(list->form, steps[i].asked, steps[i].make(&job), &job.error);
        sinew_clip_release(latest);
        latest = job.result;
        if (latest)
            list->edited_bytes += (double)sinew_clip_memory(latest);
    }
    return latest;
}
