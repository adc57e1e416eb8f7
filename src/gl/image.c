#include "gl/image.h"

#include "base/error.h"
#include "gl/decode.h"

/* Averages blocks of four, in place. An odd side repeats its last pixels. */
static void halve(uint8_t *pixels, int *width, int *height) {
    const size_t wide = (size_t)*width;
    const size_t tall = (size_t)*height;
    uint8_t *out = pixels;
    for (size_t y = 0; y < tall; y += 2) {
        const uint8_t *upper = pixels + 4 * wide * y;
        const uint8_t *lower = pixels + 4 * wide * SN_MIN(y + 1, tall - 1);
        for (size_t x = 0; x < wide; x += 2)
            for (size_t left = 4 * x, right = 4 * SN_MIN(x + 1, wide - 1); left < 4 * x + 4; left++, right++)
                *out++ = (uint8_t)((upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
    }
    *width = (*width + 1) / 2;
    *height = (*height + 1) / 2;
}

static sinew_status check_size(const sinew_gl *gl, int width, int height, size_t *room, sinew_error *error) {
    if (width < 1 || height < 1)
        return sn_fail(error, SINEW_ERROR_DATA, "it is %dx%d pixels", width, height);
    if (SN_MAX(width, height) > gl->desc.max_image_size)
        return sn_fail(error, SINEW_ERROR_LIMIT, "it is %dx%d pixels, and max_image_size is %d", width, height,
                       gl->desc.max_image_size);
    /* Mipmaps add a third. */
    const double bytes = 4.0 * width * height * 4 / 3;
    if (bytes >= (double)*room)
        return sn_fail(error, SINEW_ERROR_LIMIT, "its %dx%d pixels would take the model past max_model_bytes", width,
                       height);
    *room -= (size_t)bytes;
    return SINEW_OK;
}

sinew_status sn_gl_upload_image(const sinew_gl *gl, const sinew_image *image, size_t *room, GLuint *texture,
                                sinew_error *error) {
    const sinew_gl_decoder *host = &gl->desc.decoder;
    int width = 0;
    int height = 0;
    const uint8_t *lent = host->decode ? host->decode(host->user, image, &width, &height) : NULL;
    if (!lent)
        SN_TRY(sn_gl_image_size(image, &width, &height, error));
    SN_TRY(check_size(gl, width, height, room, error));
    uint8_t *pixels = sn_allocate_raw(&gl->desc.allocator, (size_t)width * (size_t)height, 4);
    if (!pixels)
        return sn_fail_memory(error);
    if (lent)
        memcpy(pixels, lent, 4 * (size_t)width * (size_t)height);
    const sinew_status status = lent ? SINEW_OK : sn_gl_decode(image, width, height, pixels, error);
    if (status == SINEW_OK) {
        while (SN_MAX(width, height) > gl->desc.max_texture_size)
            halve(pixels, &width, &height);
        /* Not an sRGB format: Defold's fragment shaders expect the file's values, and the stock one decodes them. */
        *texture = sn_gl_texture_create(gl, SN_UNIT_BASE_COLOR);
        gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        gl->api.GenerateMipmap(GL_TEXTURE_2D);
    }
    sn_free(&gl->desc.allocator, pixels);
    return status;
}
