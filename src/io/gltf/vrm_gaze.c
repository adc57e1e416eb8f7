/* A VRM's look-at, in both versions. */
#include "base/vector.h"
#include "io/gltf/vrm.h"

#define get sinew_json_get
#define RADIANS_A_DEGREE ((float)(SN_PI / 180))

static sinew_gaze_range read_range(const sn_vrm *vrm, const sinew_json *json, bool by_expressions) {
    float input = 90, output = by_expressions ? 1 : 10;
    sn_vrm_floats(get(json, vrm->version == 0 ? "xRange" : "inputMaxValue"), &input, 1);
    sn_vrm_floats(get(json, vrm->version == 0 ? "yRange" : "outputScale"), &output, 1);
    /* The least input is the one that the specification suggests for 0. */
    return (sinew_gaze_range){fmaxf(input, 0.001F) * RADIANS_A_DEGREE,
                              by_expressions ? output : output * RADIANS_A_DEGREE};
}

static const char *path_of(const sn_vrm *vrm, sinew_role role) {
    const sinew_humanoid *map = &vrm->import->humanoid;
    return map->given[role] && map->nodes[role] >= 0 ? sn_vrm_path(vrm, map->nodes[role]) : NULL;
}

void sn_vrm_read_gaze(sn_vrm *vrm) {
    static const char *const keys[2][4] = {
        {"lookAtHorizontalInner", "lookAtHorizontalOuter", "lookAtVerticalDown", "lookAtVerticalUp"},
        {"rangeMapHorizontalInner", "rangeMapHorizontalOuter", "rangeMapVerticalDown", "rangeMapVerticalUp"}};
    const bool old = vrm->version == 0;
    const sinew_json *json = get(vrm->json, old ? "firstPerson" : "lookAt");
    if (sn_json_type(json) != SINEW_JSON_OBJECT)
        return;
    const char *type = sinew_json_string(get(json, old ? "lookAtTypeName" : "type"));
    sinew_gaze_desc desc = {.size = sizeof desc,
                            .by_expressions = type && strcmp(type, old ? "BlendShape" : "expression") == 0,
                            .head = path_of(vrm, SINEW_ROLE_HEAD),
                            .left_eye = path_of(vrm, SINEW_ROLE_LEFT_EYE),
                            .right_eye = path_of(vrm, SINEW_ROLE_RIGHT_EYE),
                            .offset = {0, 0.06F, 0},
                            .forward = {0, 0, old ? -1 : 1}};
    /* Exporters write a look-at also for an avatar that has nothing to move. */
    if (!desc.head || !(desc.by_expressions ? vrm->has_looks : desc.left_eye || desc.right_eye))
        return;
    sn_vrm_floats(get(json, "offsetFromHeadBone"), desc.offset, 3);
    for (int k = 0; old && k < 3; k++)
        sn_vrm_floats(get(get(json, "firstPersonBoneOffset"), (const char[]){"xyz"[k], 0}), &desc.offset[k], 1);
    /* VRM 0.x keeps Unity's Z here. */
    desc.offset[2] *= desc.forward[2];
    sinew_gaze_range *ranges[] = {&desc.inner, &desc.outer, &desc.down, &desc.up};
    for (int i = 0; i < SN_COUNT_OF(ranges); i++)
        *ranges[i] = read_range(vrm, get(json, keys[vrm->version][i]), desc.by_expressions);
    if (sn_vrm_added(vrm, json, sinew_graph_set_gaze(vrm->builder, &desc, &vrm->problem)))
        sn_vrm_gaze_property(vrm, json);
}
