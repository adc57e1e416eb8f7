/* Textures, and images that cannot be had. */
#include "gl/fixture.h"

/* Red and green over blue and grey, in two formats, and one grey pixel. */
static const uint8_t png[] = {137, 80,  78,  71,  13,  10,  26,  10,  0,  0,   0,   13,  73,  72,  68,  82,
                              0,   0,   0,   2,   0,   0,   0,   2,   8,  2,   0,   0,   0,   253, 212, 154,
                              115, 0,   0,   0,   22,  73,  68,  65,  84, 8,   215, 99,  248, 207, 192, 192,
                              240, 159, 129, 145, 129, 225, 255, 158, 61, 123, 1,   30,  100, 5,   52,  33,
                              118, 20,  154, 0,   0,   0,   0,   73,  69, 78,  68,  174, 66,  96,  130};
static const uint8_t webp[] = {82,  73,  70,  70,  50,  0,   0,   0,   87, 69,  66,  80, 86,  80,  56,
                               76,  38,  0,   0,   0,   47,  1,   64,  0,  0,   31,  32, 16,  32,  248,
                               95,  242, 102, 67,  32,  144, 228, 239, 52, 219, 2,   1,  130, 255, 37,
                               111, 230, 63,  240, 201, 81,  193, 13,  24, 34,  250, 31, 2};
static const uint8_t jpeg[] = {
    255, 216, 255, 224, 0,  16, 74, 70, 73,  70,  0,   1,   1,  0,  0,  1,  0,  1,  0,  0,  255, 219, 0,
    67,  0,   3,   2,   2,  2,  2,  2,  3,   2,   2,   2,   3,  3,  3,  3,  4,  6,  4,  4,  4,   4,   4,
    8,   6,   6,   5,   6,  9,  8,  10, 10,  9,   8,   9,   9,  10, 12, 15, 12, 10, 11, 14, 11,  9,   9,
    13,  17,  13,  14,  15, 16, 16, 17, 16,  10,  12,  18,  19, 18, 16, 19, 15, 16, 16, 16, 255, 192, 0,
    11,  8,   0,   1,   0,  1,  1,  1,  17,  0,   255, 196, 0,  20, 0,  1,  0,  0,  0,  0,  0,   0,   0,
    0,   0,   0,   0,   0,  0,  0,  0,  8,   255, 196, 0,   20, 16, 1,  0,  0,  0,  0,  0,  0,   0,   0,
    0,   0,   0,   0,   0,  0,  0,  0,  255, 218, 0,   8,   1,  1,  0,  0,  63, 0,  80, 63, 255, 217};

/* The same four pixels, with the bottom row first. */
static const uint8_t tga[] = {0, 0, 2, [12] = 2, 0, 2, 0, 24, 0, 255, 0, 0, 188, 188, 188, 0, 0, 255, 0, 255, 0};
static const uint8_t bmp[] = {
    'B', 'M', 70, [10] = 54, [14] = 40, [18] = 2, [22] = 2, [26] = 1, [28] = 24, [54] = 255, 0, 0, 188,
    188, 188, 0,  0,         0,         0,        255,      0,        255,       0,          0, 0};

static const sinew_texture sharp = {.size = sizeof sharp, .nearest = true};

static card_desc textured(const void *bytes, size_t count) {
    return (card_desc){.material.base_color_texture = &sharp,
                       .image = {.name = "skin.png", .bytes = bytes, .byte_count = count}};
}

static void assert_quarters(card_desc desc) {
    const picture image = draw_card(desc);
    assert_int_equal(seen.warning_count, 0);
    assert_pixel(&image, -0.25, 0.25, 255, 0, 0);
    assert_pixel(&image, 0.25, 0.25, 0, 255, 0);
    assert_pixel(&image, -0.25, -0.25, 0, 0, 255);
    assert_pixel(&image, 0.25, -0.25, 188, 188, 188);
}

static void assert_left_out(card_desc desc, const char *reason) {
    const picture image = draw_card(desc);
    assert_int_equal(seen.warning_count, 1);
    assert_warned("skin.png");
    assert_warned(reason);
    assert_pixel(&image, -0.25, 0.25, 255, 255, 255);
}

TEST(each_format_decodes_with_its_top_row_at_v_0) {
    assert_quarters(textured(png, sizeof png));
    assert_quarters(textured(tga, sizeof tga));
    assert_quarters(textured(bmp, sizeof bmp));
#ifdef HAVE_WEBP
    assert_quarters(textured(webp, sizeof webp));
#else
    assert_left_out(textured(webp, sizeof webp), "libwebp");
#endif
    const picture image = draw_card(textured(jpeg, sizeof jpeg));
    assert_pixel(&image, 0, 0, 188, 188, 188);
}

TEST(transforms_wraps_and_the_second_coordinates_apply) {
    static const int reds[] = {[SINEW_WRAP_REPEAT] = 255, [SINEW_WRAP_CLAMP] = 0, [SINEW_WRAP_MIRROR] = 0};
    card_desc desc = textured(png, sizeof png);
    sinew_texture texture = {.size = sizeof texture, .nearest = true, .transform = {1, 0, 1, 0, 1, 0}};
    desc.material.base_color_texture = &texture;
    for (texture.wrap_u = 0; texture.wrap_u <= SINEW_WRAP_MIRROR; texture.wrap_u++) {
        const picture image = draw_card(desc);
        assert_int_equal(pixel_at(&image, -0.25, 0.25)[0], reds[texture.wrap_u]);
        assert_int_equal(pixel_at(&image, 0.25, 0.25)[0], texture.wrap_u == SINEW_WRAP_MIRROR ? 255 : 0);
    }
    texture = sharp;
    texture.texcoord = 1;
    desc.mesh.texcoords[1] = (const float[]){0.2F, 0.7F, 0.2F, 0.7F, 0.2F, 0.7F, 0.2F, 0.7F};
    const picture image = draw_card(desc);
    assert_pixel(&image, 0.25, 0.25, 0, 0, 255);
}

TEST(properties_move_a_texture_and_light_it_for_each_instance) {
    card_desc desc = textured(png, sizeof png);
    const sinew_texture moved = {.size = sizeof moved, .nearest = true, .offset_property = "pair"};
    desc.lit = true;
    desc.material = (sinew_material){
        .base_color = {0, 0, 0, 1}, .emissive_texture = &moved, .emissive_property = "glow", .emissive_strength = 2};
    card one;
    open_card(&one, desc);
    static const float values[2][10] = {{0, 0, 0, 1, 1, 0, 0, 0.5F, 0.5F, 0}, {0, 0, 0, 1, 1, 0.5F, 0, 0.5F, 0.5F, 0}};
    const sinew_pose poses[] = {{one.pose.rig, one.matrix, values[0]}, {one.pose.rig, one.matrix, values[1]}};
    const sinew_gl_instance instances[] = {{&poses[0], {.translation = {-0.5F}}}, {&poses[1], {.translation = {0.5F}}}};
    one.batch.instances = instances;
    one.batch.instance_count = 2;
    const picture image = capture(&one);
    /* The top left quarter of the image is red, and the top right one green. */
    assert_true(pixel_at(&image, -0.75, 0.25)[0] == 255 && pixel_at(&image, -0.75, 0.25)[1] < 100);
    assert_true(pixel_at(&image, 0.25, 0.25)[0] < 100 && pixel_at(&image, 0.25, 0.25)[1] == 255);
    close_card(&one);
}

TEST(an_emissive_texture_adds_its_light) {
    card_desc desc = textured(png, sizeof png);
    desc.lit = true;
    desc.material = (sinew_material){.base_color = {0, 0, 0, 1}, .emissive = {0.5F, 1, 1}, .emissive_texture = &sharp};
    const picture image = draw_card(desc);
    desc.material = (sinew_material){.base_color = {0, 0, 0, 1}};
    const picture dark = draw_card(desc);
    const uint8_t *sheen = pixel_at(&dark, -0.25, 0.25);
    assert_pixel(&image, -0.25, 0.25, 188, sheen[1], sheen[2]);
}

TEST(a_bad_image_is_only_a_warning) {
    assert_left_out(textured(NULL, 0), "missing");
    assert_left_out(textured("<svg/>", 6), "not PNG, JPEG, WebP, TGA or BMP");
    assert_left_out(textured(png, 20), "damaged");
    assert_left_out(textured(png, 45), "damaged");
    card_desc desc = textured(png, sizeof png);
    desc.renderer.max_image_size = 1;
    assert_left_out(desc, "2x2 pixels, and max_image_size is 1");
    desc.renderer = (sinew_gl_desc){.max_model_bytes = 320};
    assert_left_out(desc, "max_model_bytes");
}

static const uint8_t *decode_stripes(void *user, const sinew_image *image, int *width, int *height) {
    static uint8_t pixels[33][4];
    (void)user;
    for (int i = 0; i < 33; i++)
        memcpy(pixels[i], (const uint8_t[]){i % 2 ? 200 : 100, 0, 0, 255}, 4);
    *width = 33;
    *height = 1;
    return image->byte_count == 1 ? pixels[0] : NULL;
}

TEST(the_host_decodes_first_and_large_images_are_halved) {
    card_desc desc = textured("?", 1);
    desc.renderer = (sinew_gl_desc){.decoder.decode = decode_stripes, .max_texture_size = 16};
    const picture image = draw_card(desc);
    assert_pixel(&image, 0, 0, 150, 0, 0);
    assert_in_range(seen.largest_side, 9, 16);
    desc.image = textured(png, sizeof png).image;
    assert_quarters(desc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_decodes_with_its_top_row_at_v_0),
        cmocka_unit_test(transforms_wraps_and_the_second_coordinates_apply),
        cmocka_unit_test(properties_move_a_texture_and_light_it_for_each_instance),
        cmocka_unit_test(an_emissive_texture_adds_its_light),
        cmocka_unit_test(a_bad_image_is_only_a_warning),
        cmocka_unit_test(the_host_decodes_first_and_large_images_are_halved),
    };
    return run_on_both(tests, sizeof tests / sizeof *tests);
}
