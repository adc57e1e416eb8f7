#include "script/skeletal_clip.h"

#include "take/take.h"

#include <sinew/curves.h>

#include <stdlib.h>

enum {
    CHANNELS = SINEW_CHANNEL_SCALE + 1 /* of a transform */
};

static sinew_curve_desc rest_curve(const sinew_rig *rig, int node, sinew_channel channel) {
    static const float start = 0;
    const sinew_transform *rest = sinew_rig_node(rig, node)->rest;
    const float *const values[CHANNELS] = {rest->translation, rest->rotation, rest->scale};
    return (sinew_curve_desc){.size = sizeof(sinew_curve_desc),
                              .channel = channel,
                              .index = node,
                              .key_count = 1,
                              .times = &start,
                              .values = values[channel],
                              .value_count = channel == SINEW_CHANNEL_ROTATION ? 4 : 3};
}

static sinew_status create(const sinew_rig *rig, const sinew_curves *source, const char *name, sinew_clip **clip,
                           sinew_error *error) {
    const int count = CHANNELS * sinew_rig_node_count(rig);
    sinew_curve_desc *curves = calloc((size_t)count + 1, sizeof *curves);
    if (!curves)
        return take_fail_memory(error);
    for (int i = 0; i < count; i++)
        curves[i] = rest_curve(rig, i / CHANNELS, (sinew_channel)(i % CHANNELS));
    for (int i = 0; i < sinew_curves_count(source); i++) {
        const sinew_curve_desc *curve = sinew_curves_get(source, i);
        if ((int)curve->channel < CHANNELS)
            curves[CHANNELS * curve->index + (int)curve->channel] = *curve;
    }
    sinew_clip_desc desc = *sinew_curves_desc(source);
    desc.name = name;
    desc.alias = NULL;
    desc.curves = curves;
    desc.curve_count = count;
    const sinew_status status = sinew_clip_create(rig, &desc, clip, error);
    free(curves);
    return status;
}

sinew_status skeletal_clip_add(sinew_animator *animator, const char *clip, const char *name, sinew_error *error) {
    const sinew_clip *source = sinew_animator_clip(animator, sinew_animator_find_clip(animator, clip, error));
    if (!source)
        return SINEW_ERROR_NOT_FOUND;
    sinew_curves *curves = NULL;
    sinew_clip *copy = NULL;
    sinew_status status = sinew_curves_read(source, &curves, error);
    if (status == SINEW_OK)
        status = create(sinew_clip_rig(source), curves, name, &copy, error);
    if (status == SINEW_OK)
        status = sinew_animator_set_clip(animator, copy, error);
    sinew_clip_release(copy);
    sinew_curves_destroy(curves);
    return status;
}
