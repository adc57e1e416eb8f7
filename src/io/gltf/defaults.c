#include "io/gltf/defaults.h"

#include "base/compiler.h"

#include <string.h>

/* The first ending that matches counts. */
static const struct {
    const char *ending;
    int width;
    float value[4];
    bool is_new; /* release 1.0 lacked it */
} defaults[] = {
    {SN_VISIBLE, 1, {1}, false},
    {"/KHR_materials_pbrSpecularGlossiness/specularFactor", 3, {1, 1, 1}, true},
    {"/KHR_texture_transform/offset", 2, {0, 0}, false},
    {"/KHR_texture_transform/rotation", 1, {0}, false},
    {"/KHR_texture_transform/scale", 2, {1, 1}, false},
    {"Texture/scale", 1, {1}, false},
    {"Texture/strength", 1, {1}, false},
    {"/alphaCutoff", 1, {0.5F}, false},
    {"/anisotropyRotation", 1, {0}, false},
    {"/anisotropyStrength", 1, {0}, false},
    {"/attenuationColor", 3, {1, 1, 1}, false},
    {"/baseColorFactor", 4, {1, 1, 1, 1}, false},
    {"/clearcoatFactor", 1, {0}, false},
    {"/clearcoatIor", 1, {1.5F}, true},
    {"/clearcoatRoughnessFactor", 1, {0}, false},
    {"/clearcoatSpecularFactor", 1, {1}, true},
    {"/clearcoatTintFactor", 3, {1, 1, 1}, true},
    {"/color", 3, {1, 1, 1}, false},
    {"/diffuseFactor", 4, {1, 1, 1, 1}, true},
    {"/diffuseTransmissionColorFactor", 3, {1, 1, 1}, true},
    {"/diffuseTransmissionFactor", 1, {0}, true},
    {"/dispersion", 1, {0}, false},
    {"/emissiveFactor", 3, {0, 0, 0}, false},
    {"/emissiveStrength", 1, {1}, false},
    {"/glossinessFactor", 1, {1}, true},
    {"/hoverable", 1, {1}, true},
    {"/innerConeAngle", 1, {0}, false},
    {"/intensity", 1, {1}, false},
    {"/ior", 1, {1.5F}, false},
    {"/iridescenceFactor", 1, {0}, false},
    {"/iridescenceIor", 1, {1.3F}, false},
    {"/iridescenceThicknessMaximum", 1, {400}, false},
    {"/iridescenceThicknessMinimum", 1, {100}, false},
    {"/metallicFactor", 1, {1}, false},
    {"/multiplier", 1, {1}, true},
    {"/outerConeAngle", 1, {0.78539816F}, false},
    {"/rotation", 4, {0, 0, 0, 1}, true},
    {"/roughnessFactor", 1, {1}, false},
    {"/selectable", 1, {1}, true},
    {"/sheenColorFactor", 3, {0, 0, 0}, false},
    {"/sheenRoughnessFactor", 1, {0}, false},
    {"/specularColorFactor", 3, {1, 1, 1}, false},
    {"/specularFactor", 1, {1}, false},
    {"/thicknessFactor", 1, {0}, false},
    {"/transmissionFactor", 1, {0}, false},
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

bool sn_gltf_default_is_new(const char *pointer) {
    for (int i = 0; i < SN_COUNT_OF(defaults); i++)
        if (ends_with(pointer, defaults[i].ending))
            return defaults[i].is_new;
    return sn_gltf_is_unbounded(pointer);
}

bool sn_gltf_is_unbounded(const char *pointer) {
    static const char *const endings[] = {"/attenuationDistance", "/range", "/perspective/zfar",
                                          "/perspective/aspectRatio"};
    for (int i = 0; i < SN_COUNT_OF(endings); i++)
        if (ends_with(pointer, endings[i]))
            return true;
    return false;
}
