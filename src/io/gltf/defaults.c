#include "io/gltf/defaults.h"

#include "base/compiler.h"

#include <string.h>

/* The first ending that matches counts. */
static const struct {
    const char *ending;
    int width;
    float value, last; /* of a fourth component */
} defaults[] = {
    {SN_VISIBLE, 1, 1, 0},
    {"/KHR_materials_pbrSpecularGlossiness/specularFactor", 3, 1, 0},
    {"/KHR_texture_transform/offset", 2, 0, 0},
    {"/KHR_texture_transform/rotation", 1, 0, 0},
    {"/KHR_texture_transform/scale", 2, 1, 0},
    {"Texture/scale", 1, 1, 0},
    {"Texture/strength", 1, 1, 0},
    {"/alphaCutoff", 1, 0.5F, 0},
    {"/anisotropyRotation", 1, 0, 0},
    {"/anisotropyStrength", 1, 0, 0},
    {"/attenuationColor", 3, 1, 0},
    {"/baseColorFactor", 4, 1, 1},
    {"/clearcoatFactor", 1, 0, 0},
    {"/clearcoatIor", 1, 1.5F, 0},
    {"/clearcoatRoughnessFactor", 1, 0, 0},
    {"/clearcoatSpecularFactor", 1, 1, 0},
    {"/clearcoatTintFactor", 3, 1, 0},
    {"/color", 3, 1, 0},
    {"/diffuseFactor", 4, 1, 1},
    {"/diffuseTransmissionColorFactor", 3, 1, 0},
    {"/diffuseTransmissionFactor", 1, 0, 0},
    {"/dispersion", 1, 0, 0},
    {"/emissiveFactor", 3, 0, 0},
    {"/emissiveStrength", 1, 1, 0},
    {"/glossinessFactor", 1, 1, 0},
    {"/hoverable", 1, 1, 0},
    {"/innerConeAngle", 1, 0, 0},
    {"/intensity", 1, 1, 0},
    {"/ior", 1, 1.5F, 0},
    {"/iridescenceFactor", 1, 0, 0},
    {"/iridescenceIor", 1, 1.3F, 0},
    {"/iridescenceThicknessMaximum", 1, 400, 0},
    {"/iridescenceThicknessMinimum", 1, 100, 0},
    {"/metallicFactor", 1, 1, 0},
    {"/multiplier", 1, 1, 0},
    {"/outerConeAngle", 1, 0.78539816F, 0},
    {"/rotation", 4, 0, 1},
    {"/roughnessFactor", 1, 1, 0},
    {"/scale", 3, 1, 0},
    {"/selectable", 1, 1, 0},
    {"/sheenColorFactor", 3, 0, 0},
    {"/sheenRoughnessFactor", 1, 0, 0},
    {"/specularColorFactor", 3, 1, 0},
    {"/specularFactor", 1, 1, 0},
    {"/thicknessFactor", 1, 0, 0},
    {"/translation", 3, 0, 0},
    {"/transmissionFactor", 1, 0, 0},
};

static bool ends_with(const char *text, size_t length, const char *ending) {
    return length >= strlen(ending) && memcmp(text + length - strlen(ending), ending, strlen(ending)) == 0;
}

int sn_gltf_default(const char *pointer, float value[4]) {
    const size_t length = strlen(pointer);
    const int element = length > 2 && pointer[length - 2] == '/' ? pointer[length - 1] - '0' : -1;
    for (int i = 0; i < SN_COUNT_OF(defaults); i++) {
        const int width = defaults[i].width;
        const bool whole = ends_with(pointer, length, defaults[i].ending);
        if (!whole &&
            !(width > 1 && element >= 0 && element < width && ends_with(pointer, length - 2, defaults[i].ending)))
            continue;
        for (int c = 0; c < (whole ? width : 1); c++)
            value[c] = (whole ? c : element) == 3 ? defaults[i].last : defaults[i].value;
        return whole ? width : 1;
    }
    return 0;
}

bool sn_gltf_is_unbounded(const char *pointer) {
    static const char *const endings[] = {"/attenuationDistance", "/range", "/perspective/zfar",
                                          "/perspective/aspectRatio"};
    for (int i = 0; i < SN_COUNT_OF(endings); i++)
        if (ends_with(pointer, strlen(pointer), endings[i]))
            return true;
    return false;
}
