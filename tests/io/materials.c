#include "io/maker.h"

#define TEXTURED(use, texture, image)                                                                               \
    "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0" use "}},'emissiveTexture':{'index':0}}]," \
    "'textures':[{" texture "}],'images':[{'uri':'unused.png'},{" image "}]"
#define PIXELS "'uri':'data:,pixels'"

TEST(factors_and_their_defaults_are_read) {
    maker m = {0};
    sinew_model *model =
        load(&m,
             "'materials':[{},{'name':'hair','alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,"
             "'emissiveFactor':[1,0.5,0],'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.4]},"
             "'extensions':{'KHR_materials_unlit':{},'KHR_materials_emissive_strength':{'emissiveStrength':4}}},"
             "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,1,0]}}}]",
             NULL);
    const sinew_material *plain = sinew_model_material(model, 0);
    assert_floats(plain->base_color, 1, 1, 1, 1);
    assert_true(plain->alpha == SINEW_ALPHA_OPAQUE && plain->alpha_cutoff == 0.5F && !plain->unlit);
    const sinew_material *hair = sinew_model_material(model, 1);
    assert_floats(hair->base_color, 0.1, 0.2, 0.3, 0.4);
    assert_floats(hair->emissive, 4, 2, 0);
    assert_true(hair->alpha == SINEW_ALPHA_MASK && hair->alpha_cutoff == 0.25F && hair->unlit && hair->double_sided);
    assert_floats(sinew_model_material(model, 2)->base_color, 0, 1, 0, 1);
    sinew_model_release(model);
}

TEST(textures_keep_their_sampler_and_transform) {
    maker m = {0};
    add_view(&m, "webp", 4, "");
    sinew_model *model = load(&m,
                              TEXTURED(",'extensions':{'KHR_texture_transform':{'texCoord':1,'offset':[0,1],'rotation':"
                                       "1.5707963,'scale':[0.5,0.25]}}",
                                       "'sampler':0,'extensions':{'EXT_texture_webp':{'source':1}}",
                                       "'bufferView':0") ",'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728}]",
                              NULL);
    assert_int_equal(sinew_model_image_count(model), 1);
    assert_int_equal(sinew_model_image(model, 0)->byte_count, 4);
    assert_memory_equal(sinew_model_image(model, 0)->bytes, "webp", 4);
    const sinew_texture *texture = sinew_model_material(model, 0)->base_color_texture;
    assert_true(texture->image == 0 && texture->texcoord == 1 && texture->nearest);
    assert_true(texture->wrap_u == SINEW_WRAP_CLAMP && texture->wrap_v == SINEW_WRAP_MIRROR);
    assert_floats(texture->transform, 0, 0.25, 0, -0.5, 0, 1);
    assert_floats(sinew_model_material(model, 0)->emissive_texture->transform, 0, 0, 0, 0, 0, 0);
    sinew_model_release(model);
}

static void assert_untextured(sinew_model *model) {
    assert_null(sinew_model_material(model, 0)->base_color_texture);
    sinew_model_release(model);
}

TEST(a_texture_that_cannot_be_had_is_a_warning) {
    static const char *const cases[][2] = {
        {TEXTURED("", "'source':1", "'uri':'none.png'"), "a texture is left out: images[1].uri: \"none.png\""},
        {TEXTURED("", "'source':1", "'uri':'../a.png'"), "--allow-outside"},
        {TEXTURED("", "'source':1", "'uri':'data:;base64,*'"), "not base64"},
        {TEXTURED("", "'source':1", "'uri':'data:,version https://git-lfs'"), "Git LFS"},
        {TEXTURED("", "'source':1", ""), "images[1]: it is empty"},
        {TEXTURED("", "'extensions':{'KHR_texture_basisu':{'source':1}}", PIXELS), "no PNG, JPEG or WebP"},
        {TEXTURED(",'texCoord':2", "'source':1", PIXELS), "only texCoord 0 and 1"},
    };
    maker m = {0};
    for (int i = 0; i < SN_COUNT_OF(cases); i++)
        assert_untextured(load(&m, cases[i][0], cases[i][1]));
    m.options.skip_images = true;
    assert_untextured(load(&m, cases[0][0], NULL));
}

TEST(bad_indices_and_large_images_are_refused) {
    maker m = {0};
    assert_refused(&m, TEXTURED("", "'source':2", ""), SINEW_ERROR_DATA, "textures[0].source: images[2] does not");
    assert_refused(&m, TEXTURED("", "'source':1", "'bufferView':0"), SINEW_ERROR_DATA, "images[1].bufferView");
    assert_refused(&m, "'materials':[{'emissiveTexture':{'index':0}}]", SINEW_ERROR_DATA, "emissiveTexture.index");
    m.options.limits = SINEW_WITH(sinew_limits, .image_bytes = 5);
    assert_refused(&m, TEXTURED("", "'source':1", PIXELS), SINEW_ERROR_LIMIT, "image size limit");
}

TEST(minus_one_is_no_material_sampler_or_skeleton) {
    maker m = {0};
    TRIANGLE(&m);
    sinew_model *model = load(&m,
                              MESH("", ",'material':-1") ",'skins':[{'joints':[0],'skeleton':-1}]," TEXTURED(
                                  "", "'sampler':-1,'source':1", PIXELS),
                              NULL);
    assert_int_equal(sinew_model_part(model, 0)->material, -1);
    assert_non_null(sinew_model_material(model, 0)->base_color_texture);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_and_their_defaults_are_read),
        cmocka_unit_test(textures_keep_their_sampler_and_transform),
        cmocka_unit_test(a_texture_that_cannot_be_had_is_a_warning),
        cmocka_unit_test(minus_one_is_no_material_sampler_or_skeleton),
        cmocka_unit_test(bad_indices_and_large_images_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
