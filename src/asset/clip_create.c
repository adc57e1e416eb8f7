/* The two sources of a clip's tracks: a caller's curves, and a clip of another rig. */
#include "asset/clip.h"
#include "asset/path.h"

#include "base/error.h"

#include <math.h>

enum {
    MOST_KEYS = 1 << 24, /* in one curve: a float holds every index up to here */
    MOST_TRACKS = 1 << 26
};

#define LONGEST_CLIP 1e9

typedef struct track_list {
    sn_arena scratch;
    sn_track *tracks;
    int count;
    sn_name_list skipped;
} track_list;

/* Reports what was skipped, and makes the clip of the rest. */
static sinew_status finish(const sinew_rig *rig, const sinew_clip_desc *desc, track_list *list, sinew_clip **clip,
                           sinew_error *error) {
    if (list->skipped.count && !list->count)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                       "clip \"%.100s\" binds to nothing: it animates %s, and the rig has %s; a name map can pair them",
                       desc->name, list->skipped.text, sn_list_nodes(rig).text);
    SN_TRY(sn_clip_assemble(rig, desc, list->tracks, list->count, clip, error));
    if (list->skipped.count)
        sn_warn(&desc->reporter,
                "clip \"%.200s\": the curves of %s have no match in the rig, and are skipped (%d in all)", desc->name,
                list->skipped.text, list->skipped.count);
    return SINEW_OK;
}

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
    if (curve->times[0] < -LONGEST_CLIP)
        return sn_fail(error, SINEW_ERROR_LIMIT, "times[0] is over %s seconds before 0", sn_number(LONGEST_CLIP).text);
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

static void add_curve(const sinew_rig *rig, const sinew_curve_desc *curve, track_list *list) {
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

static sinew_status create(const sinew_rig *rig, sinew_clip_desc *desc, track_list *list, sinew_clip **clip,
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
    if (track_count > MOST_TRACKS || desc->duration > LONGEST_CLIP)
        return sn_fail(error, SINEW_ERROR_LIMIT, "clip \"%.200s\" is past the limits of %d channels and %s seconds",
                       desc->name, MOST_TRACKS, sn_number(LONGEST_CLIP).text);
    list->tracks = SN_TAKE(&list->scratch, sn_track, track_count);
    if (!list->tracks)
        return sn_fail_memory(error);
    for (int i = 0; i < desc->curve_count; i++)
        if (curves[i].index >= 0)
            add_curve(rig, &curves[i], list);
    return finish(rig, desc, list, clip, error);
}

sinew_status sinew_clip_create(const sinew_rig *rig, const sinew_clip_desc *desc, sinew_clip **clip,
                               sinew_error *error) {
    if (!rig || !desc || !clip)
        return sn_fail_null(error, !rig ? "rig" : !desc ? "desc" : "clip");
    sinew_clip_desc given;
    SN_TRY(SN_READ_OPTIONS(&given, desc, error));
    if (!given.name)
        return sn_fail_null(error, "the clip's name");
    track_list list = {.scratch = sn_arena_make(&rig->asset.arena.allocator)};
    const sinew_status status = create(rig, &given, &list, clip, error);
    sn_arena_free(&list.scratch);
    return status;
}

static void move_transforms(const sinew_clip *clip, const int *matches, track_list *list) {
    for (int node = 0; node < clip->rig->node_count; node++) {
        bool animated = false;
        for (int channel = 0; channel < SN_CHANNELS; channel++) {
            sn_track track;
            if (!sn_clip_track(clip, node, channel, &track))
                continue;
            animated = true;
            track.index = matches[node];
            if (track.index >= 0)
                list->tracks[list->count++] = track;
        }
        if (animated && matches[node] < 0)
            sn_name_list_add(&list->skipped, clip->rig->nodes[node].name);
    }
}

static void move_values(const sinew_clip *clip, const int *matches, track_list *list) {
    const sinew_rig *rig = clip->rig;
    int property = 0;
    for (int i = 0; i < clip->curves.run_count; i++) {
        for (int offset = 0; offset < clip->curves.runs[i].width; offset++) {
            sn_track track = sn_run_track(&clip->curves.runs[i], offset);
            const int value = track.index;
            track.index = matches[value];
            while (property + 1 < rig->property_count && rig->property_value[property] < value)
                property++;
            if (track.index >= 0)
                list->tracks[list->count++] = track;
            else if (value < rig->weight_count)
                sn_name_list_add(&list->skipped, rig->target_names.names[rig->weight_names[value]]);
            else if (value == rig->property_value[property])
                sn_name_list_add(&list->skipped, rig->properties[property].name);
        }
    }
}

static sinew_status bind(const sinew_clip *clip, const sinew_rig *rig, const sinew_bind_options *options,
                         track_list *list, sinew_clip **bound, sinew_error *error) {
    int *nodes = SN_TAKE(&list->scratch, int, clip->rig->node_count);
    int *values = SN_TAKE(&list->scratch, int, clip->rig->value_count);
    list->tracks = SN_TAKE(&list->scratch, sn_track, clip->curves.track_count);
    if (!nodes || !values || !list->tracks)
        return sn_fail_memory(error);
    SN_TRY(sn_match_nodes(clip->rig, rig, options, &list->scratch, nodes, error));
    SN_TRY(sn_match_values(clip->rig, rig, nodes, &list->scratch, values, error));
    move_transforms(clip, nodes, list);
    move_values(clip, values, list);
    const sinew_clip_desc desc = {.name = clip->name,
                                  .events = clip->events,
                                  .event_count = clip->event_count,
                                  .duration = clip->duration,
                                  .reporter = options->reporter};
    return finish(rig, &desc, list, bound, error);
}

sinew_status sinew_clip_bind(const sinew_clip *clip, const sinew_rig *rig, const sinew_bind_options *options,
                             sinew_clip **bound, sinew_error *error) {
    if (!clip || !rig || !bound)
        return sn_fail_null(error, !clip ? "clip" : !rig ? "rig" : "bound");
    sinew_bind_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    track_list list = {.scratch = sn_arena_make(&rig->asset.arena.allocator)};
    const sinew_status status = bind(clip, rig, &given, &list, bound, error);
    sn_arena_free(&list.scratch);
    return status;
}
