/*
 * Which nodes no clip moves from rest.
 *
 * Version 1 snapshots hash every node's `still` flag, and the keys given to sinew_clip_create(). For a glTF file both
 * must therefore stay bit for bit as they are: change neither this tolerance nor its arithmetic. tests/release pins it.
 */
#include "io/import/front.h"

#include <math.h>

#define STILL_WITHIN 1e-6F

static bool is_near(const float *value, const float *rest, float sign, int width) {
    for (int c = 0; c < width; c++)
        if (fabsf(value[c] - sign * rest[c]) > STILL_WITHIN * SN_MAX(1, fabsf(rest[c])))
            return false;
    return true;
}

static bool stays_at(const sinew_curve_desc *curve, const sinew_transform *rest) {
    const bool rotation = curve->channel == SINEW_CHANNEL_ROTATION;
    const int width = rotation ? 4 : 3;
    const float *wanted = rotation                                ? rest->rotation
                          : curve->channel == SINEW_CHANNEL_SCALE ? rest->scale
                                                                  : rest->translation;
    for (size_t i = 0; i < curve->value_count / (size_t)width; i++) {
        const float *value = curve->values + i * (size_t)width;
        const bool tangent = curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE && i % 3 != 1;
        if (!is_near(value, wanted, tangent ? 0 : 1, width) && (tangent || !rotation || !is_near(value, wanted, -1, 4)))
            return false;
    }
    return true;
}

void sn_import_find_still_nodes(sn_import *import) {
    for (int i = 0; i < import->node_count; i++)
        import->nodes[i].still = true;
    for (int i = 0; i < import->clip_count; i++)
        for (int j = 0; j < import->clips[i].curve_count; j++) {
            const sinew_curve_desc *curve = &import->clips[i].curves[j];
            if (curve->channel <= SINEW_CHANNEL_SCALE && import->nodes[curve->index].still)
                import->nodes[curve->index].still = stays_at(curve, &import->rests[curve->index]);
        }
}
