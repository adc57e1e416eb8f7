#include "io/gltf/defaults.h"

#include "base/compiler.h"

#include <string.h>

/* The first ending that matches counts. */
static const struct {
    const char *ending;
    int width;
    float value[4];
} defaults[] = {
    {SN_VISIBLE, 1, {1}},
    {"/KHR_materials_pbrSpecularGlossiness/specularFactor", 3, {1, 1, 1}},
    {"/KHR_texture_transform/offset", 2, {0, 0}},
    {"/KHR_texture_transform/rotation", 1, {0}},
    {"/KHR_texture_transform/scale", 2, {1, 1}},
    {"Texture/scale", 1, {1}},
    {"Texture/strength", 1, {1}},
    {"/alphaCutoff", 1, {0.5F}},
    {"/anisotropyRotation", 1, {0}},
    {"/anisotropyStrength", 1, {0}},
    {"/attenuationColor", 3, {1, 1, 1}},
    {"/baseColorFactor", 4, {1, 1, 1, 1}},
    {"/clearcoatFactor", 1, {0}},
    {"/clearcoatIor", 1, {1.5F}},
    {"/clearcoatRoughnessFactor", 1, {0}},
    {"/clearcoatSpecularFactor", 1, {1}},
    {"/clearcoatTintFactor", 3, {1, 1, 1}},
    {"/color", 3, {1, 1, 1}},
    {"/diffuseFactor", 4, {1, 1, 1, 1}},
    {"/diffuseTransmissionColorFactor", 3, {1, 1, 1}},
    {"/diffuseTransmissionFactor", 1, {0}},
    {"/dispersion", 1, {0}},
    {"/emissiveFactor", 3, {0, 0, 0}},
    {"/emissiveStrength", 1, {1}},
    {"/glossinessFactor", 1, {1}},
    {"/hoverable", 1, {1}},
    {"/innerConeAngle", 1, {0}},
    {"/intensity", 1, {1}},
    {"/ior", 1, {1.5F}},
    {"/iridescenceFactor", 1, {0}},
    {"/iridescenceIor", 1, {1.3F}},
    {"/iridescenceThicknessMaximum", 1, {400}},
    {"/iridescenceThicknessMinimum", 1, {100}},
    {"/metallicFactor", 1, {1}},
    {"/multiplier", 1, {1}},
    {"/outerConeAngle", 1, {0.78539816F}},
    {"/rotation", 4, {0, 0, 0, 1}},
    {"/roughnessFactor", 1, {1}},
    {"/selectable", 1, {1}},
    {"/sheenColorFactor", 3, {0, 0, 0}},
    {"/sheenRoughnessFactor", 1, {0}},
    {"/specularColorFactor", 3, {1, 1, 1}},
    {"/specularFactor", 1, {1}},
    {"/thicknessFactor", 1, {0}},
    {"/transmissionFactor", 1, {0}},
};

static bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

int sn_gltf_default(const char *pointer, float value[4]) {
    for (int i = 0; i < SN_COUNT_OF(defaults); i++) {
        if (!ends_with(pointer, defaults[i].ending))
            continue;
        for (int c = 0; c < defaults[i].width; c++)
            value[c] = defaults[i].value[c];
        return defaults[i].width;
    }
    return 0;
}

bool sn_gltf_is_unbounded(const char *pointer) {
    static const char *const endings[] = {"/attenuationDistance", "/range", "/perspective/zfar",
                                          "/perspective/aspectRatio"};
    for (int i = 0; i < SN_COUNT_OF(endings); i++)
        if (ends_with(pointer, endings[i]))
            return true;
    return false;
}
