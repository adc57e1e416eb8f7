/* A .vrma file keeps each expression in a node's X, and the gaze in a node's rotation. They become properties' curves.
 */
#include "base/vector.h"
#include "io/gltf/vrm.h"

#define get sinew_json_get

/* Yaw and pitch are not linear in a slerp, so a wide turn between two keys gets more. */
#define WIDEST_TURN (SN_PI / 36)

static bool is_cubic(const sinew_curve_desc *curve) {
    return curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
}

static bool to_weights(sn_import *import, sinew_curve_desc *curve) {
    curve->value_count /= 3;
    float *values = SN_IMPORT_TAKE(import, NULL, float, curve->value_count);
    for (size_t i = 0; values && i < curve->value_count; i++)
        values[i] = curve->values[3 * i];
    curve->values = values;
    return sn_import_spend_curve(import, NULL, (uint64_t)curve->key_count, 1, curve->interpolation);
}

static sn_quat key_of(const sinew_curve_desc *curve, int key) {
    return sn_quat_normalize(sn_quat_load(curve->values + (is_cubic(curve) ? 12 * (size_t)key + 4 : 4 * (size_t)key)));
}

/* The keys that stand for one and the way to the next. */
static int steps_from(const sinew_curve_desc *curve, int key) {
    if (key + 1 == curve->key_count || curve->interpolation == SINEW_INTERPOLATION_STEP)
        return 1;
    const double cosine = sn_clamp(fabs(sn_quat_dot(key_of(curve, key), key_of(curve, key + 1))), 0, 1);
    return 1 + (int)(2 * acos(cosine) / WIDEST_TURN);
}

static bool to_angles(sn_import *import, sinew_curve_desc *curve) {
    const sinew_interpolation interpolation = is_cubic(curve) ? SINEW_INTERPOLATION_LINEAR : curve->interpolation;
    uint64_t count = 0;
    for (int key = 0; key < curve->key_count; key++)
        count += (uint64_t)steps_from(curve, key);
    sn_import_spend_curve(import, NULL, count, 2, interpolation);
    float *times = SN_IMPORT_TAKE(import, NULL, float, count);
    float *values = SN_IMPORT_TAKE(import, NULL, float, 2 * count);
    if (!sn_import_ok(import))
        return false;
    size_t made = 0;
    for (int key = 0; key < curve->key_count; key++) {
        const int steps = steps_from(curve, key), next = SN_MIN(key + 1, curve->key_count - 1);
        for (int step = 0; step < steps; step++, made++) {
            const double t = (double)step / steps;
            const sn_vec3 way =
                sn_rotate(sn_quat_slerp(key_of(curve, key), key_of(curve, next), t), (sn_vec3){0, 0, 1});
            times[made] = (float)(curve->times[key] + ((double)curve->times[next] - curve->times[key]) * t);
            values[2 * made] = (float)atan2(way.x, way.z);
            values[2 * made + 1] = (float)atan2(-way.y, hypot(way.x, way.z));
        }
    }
    *curve = (sinew_curve_desc){.size = sizeof *curve,
                                .interpolation = interpolation,
                                .key_count = (int)made,
                                .times = times,
                                .values = values,
                                .value_count = 2 * made};
    return true;
}

/* `expressions` is by node: 1 plus its expression's property, or 0. */
static void add_curves(sn_import *import, sinew_clip_desc *clip, const int *expressions, int gaze_node, int gaze) {
    const int count = clip->curve_count;
    sinew_curve_desc *curves = SN_IMPORT_TAKE(import, NULL, sinew_curve_desc, 2 * (uint64_t)count);
    for (int i = 0; i < count && sn_import_ok(import); i++) {
        sinew_curve_desc curve = curves[i] = clip->curves[i];
        const int property = curve.channel == SINEW_CHANNEL_TRANSLATION ? expressions[curve.index] - 1
                             : curve.channel == SINEW_CHANNEL_ROTATION && curve.index == gaze_node ? gaze
                                                                                                   : -1;
        if (property < 0 || !(curve.channel == SINEW_CHANNEL_ROTATION ? to_angles : to_weights)(import, &curve))
            continue;
        curve.channel = SINEW_CHANNEL_PROPERTY;
        curve.index = property;
        curves[clip->curve_count++] = curve;
        import->beyond_release_1 = true;
    }
    clip->curves = curves;
}

void sn_vrm_read_animation(sn_vrm *vrm) {
    static const char *const kinds[] = {"preset", "custom"};
    sn_import *import = vrm->import;
    const sinew_json *json = get(vrm->extensions, "VRMC_vrm_animation"), *look = get(json, "lookAt");
    int *expressions = json ? SN_IMPORT_TAKE(import, json, int, import->node_count) : NULL;
    if (!expressions)
        return;
    import->clip_by_file = true;
    for (int kind = 0; kind < SN_COUNT_OF(kinds); kind++) {
        const sinew_json *list = get(get(json, "expressions"), kinds[kind]);
        for (int i = 0; sinew_json_key(list, i) && sn_import_ok(import); i++) {
            const sinew_json *item = sinew_json_at(list, i);
            const int node = sn_vrm_node(vrm, item, get(item, "node"));
            if (node >= 0)
                expressions[node] = 1 + sn_vrm_expression_property(vrm, item, sinew_json_key(list, i)->text);
        }
    }
    const int gaze_node = get(look, "node") ? sn_vrm_node(vrm, look, get(look, "node")) : -1;
    const int gaze = gaze_node < 0 ? -1 : sn_vrm_gaze_property(vrm, look);
    for (int i = 0; i < import->clip_count && sn_import_ok(import); i++)
        add_curves(import, &import->clips[i], expressions, gaze_node, gaze);
}
