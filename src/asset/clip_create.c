/* Making a clip from a caller's curves. */
#include "asset/clip.h"

#include "base/error.h"

#include <math.h>

enum {
    MOST_KEYS = 1 << 24, /* in one curve: a float holds every index up to here */
    MOST_TRACKS = 1 << 26
};

/* Sets the curve's index, to -1 if its name matches nothing. */
static sinew_status find_owner(const sinew_rig *rig, sinew_curve_desc *curve, sinew_error *error) {
    const bool property = curve->channel == SINEW_CHANNEL_PROPERTY;
    if (!curve->name)
        return property ? sn_check_index("property", curve->index, rig->property_count, error)
                        : sn_check_index("node", curve->index, rig->node_count, error);
    if (property)
        curve->index = sn_names_find(&rig->property_names, curve->name);
    else if (sn_path_match(rig, curve->name, -1, &curve->index) > 1)
        return sn_path_require(rig, curve->name, -1, &curve->index, error);
    return SINEW_OK;
}

/* The floats in one value of a curve that has its owner. */
static int curve_width(const sinew_rig *rig, const sinew_curve_desc *curve) {
    if (curve->channel == SINEW_CHANNEL_PROPERTY)
        return rig->properties[curve->index].width;
    if (curve->channel == SINEW_CHANNEL_WEIGHTS)
        return rig->nodes[curve->index].target_count;
    return curve->channel == SINEW_CHANNEL_WEIGHT ? 1 : sn_channel_width((int)curve->channel);
}

static sinew_status check_times(const sinew_curve_desc *curve, sinew_error *error) {
    SN_TRY(sn_check_floats("times", curve->times, (size_t)curve->key_count, error));
    if (curve->times[0] < -SN_LONGEST_CLIP)
        return sn_fail(error, SINEW_ERROR_LIMIT, "times[0] is over %s seconds before 0",
                       sn_number(SN_LONGEST_CLIP).text);
    for (int key = 1; key < curve->key_count; key++)
        if (curve->times[key] < curve->times[key - 1])
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "times[%d] is %s, before the key ahead of it at %s", key,
                           sn_number(curve->times[key]).text, sn_number(curve->times[key - 1]).text);
    return SINEW_OK;
}

static sinew_status check_curve(const sinew_rig *rig, sinew_curve_desc *curve, sinew_error *error) {
    SN_TRY(sn_check_enum("sinew_channel", (int)curve->channel, SINEW_CHANNEL_PROPERTY, error));
    SN_TRY(sn_check_enum("sinew_interpolation", (int)curve->interpolation, SINEW_INTERPOLATION_CUBIC_SPLINE, error));
    if (curve->key_count < 1 || !curve->times || !curve->values)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a curve needs at least one key, with its time and value");
    if (curve->key_count > MOST_KEYS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "%d keys are more than the %d of one curve", curve->key_count,
                       MOST_KEYS);
    SN_TRY(check_times(curve, error));
    SN_TRY(find_owner(rig, curve, error));
    if (curve->index < 0)
        return SINEW_OK;
    if (curve->channel == SINEW_CHANNEL_WEIGHT)
        SN_TRY(sn_check_index("morph target", curve->target, rig->nodes[curve->index].target_count, error));
    const int key_floats = curve_width(rig, curve) * (curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
    if (curve->value_count != (uint64_t)curve->key_count * (uint64_t)key_floats)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there are %zu floats of values for %d keys of %d floats each",
                       curve->value_count, curve->key_count, key_floats);
    return sn_check_floats("values", curve->values, curve->value_count, error);
}

static void add_curve(const sinew_rig *rig, const sinew_curve_desc *curve, sn_track_list *list) {
    const bool transform = curve->channel <= SINEW_CHANNEL_SCALE;
    const int count = transform ? 1 : curve_width(rig, curve);
    sn_track track = sn_row_layout(transform ? (int)curve->channel : SN_VALUE, curve->interpolation, count);
    track.key_count = curve->key_count;
    track.times = curve->times;
    track.values = curve->values;
    if (transform)
        track.index = curve->index;
    else if (curve->channel == SINEW_CHANNEL_PROPERTY)
        track.index = rig->property_value[curve->index];
    else
        track.index = rig->first_value[curve->index] + (curve->channel == SINEW_CHANNEL_WEIGHT ? curve->target : 0);
    for (int i = 0; i < count; i++, track.index++, track.values++)
        list->tracks[list->count++] = track;
}

static sinew_status create(const sinew_rig *rig, sinew_clip_desc *desc, sn_track_list *list, sinew_clip **clip,
                           sinew_error *error) {
    SN_TRY(sn_check_array("curves", desc->curves, desc->curve_count, error));
    SN_TRY(sn_check_not_negative("duration", desc->duration, error));
    sinew_curve_desc *curves = SN_TAKE(&list->scratch, sinew_curve_desc, desc->curve_count);
    if (!curves)
        return sn_fail_memory(error);
    int64_t track_count = 0;
    for (int i = 0; i < desc->curve_count; i++) {
        sinew_curve_desc *curve = &curves[i];
        SN_TRY(SN_READ_ELEMENT(curve, desc->curves, i, error));
        SN_TRY_AT(check_curve(rig, curve, error), error, "clip \"%.200s\", curve %d", desc->name, i);
        desc->duration = fmax(desc->duration, curve->times[curve->key_count - 1]);
        if (curve->index < 0)
            sn_name_list_add(&list->skipped, curve->name);
        else
            track_count += curve->channel <= SINEW_CHANNEL_SCALE ? 1 : curve_width(rig, curve);
    }
    if (track_count > MOST_TRACKS || desc->duration > SN_LONGEST_CLIP)
        return sn_fail(error, SINEW_ERROR_LIMIT, "clip \"%.200s\" is past the limits of %d channels and %s seconds",
                       desc->name, MOST_TRACKS, sn_number(SN_LONGEST_CLIP).text);
    list->tracks = SN_TAKE(&list->scratch, sn_track, track_count);
    if (!list->tracks)
        return sn_fail_memory(error);
    for (int i = 0; i < desc->curve_count; i++)
        if (curves[i].index >= 0)
            add_curve(rig, &curves[i], list);
    return sn_clip_assemble(rig, desc, list, clip, error);
}

sinew_status sinew_clip_create(const sinew_rig *rig, const sinew_clip_desc *desc, sinew_clip **clip,
                               sinew_error *error) {
    if (!rig || !desc || !clip)
        return sn_fail_null(error, !rig ? "rig" : !desc ? "desc" : "clip");
    sinew_clip_desc given;
    SN_TRY(SN_READ_OPTIONS(&given, desc, error));
    if (!given.name)
        return sn_fail_null(error, "the clip's name");
    sn_track_list list = {.scratch = sn_arena_make(&rig->asset.arena.allocator)};
    const sinew_status status = create(rig, &given, &list, clip, error);
    sn_arena_free(&list.scratch);
    return status;
}
