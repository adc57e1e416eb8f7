#include "gl/decode.h"

#include "base/error.h"
#include "base/images.h"

#include <limits.h>
#include <string.h>

#ifdef SN_HAVE_WEBP
#include <webp/decode.h>
#endif

/* gcc gives these two even for a system header's code. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* A private copy, so that a host's own stb, and its settings, are left alone. Analysers get only its declarations. */
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)
#include <stb_image.h>

static sinew_status fail_damaged(sinew_error *error) {
    return sn_fail(error, SINEW_ERROR_DATA, "it is damaged, and cannot be decoded");
}

sinew_status sn_gl_image_size(const sinew_image *image, int *width, int *height, sinew_error *error) {
    if (image->byte_count == 0)
        return sn_fail(error, SINEW_ERROR_DATA, "it is missing or empty");
    const sn_image_format format = sn_image_format_of(image->bytes, image->byte_count);
    if (format == SN_IMAGE_WEBP) {
#ifdef SN_HAVE_WEBP
        return WebPGetInfo(image->bytes, image->byte_count, width, height) ? SINEW_OK : fail_damaged(error);
#else
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "it is WebP, and sinew_gl was built without libwebp");
#endif
    }
    if (format == SN_IMAGE_UNKNOWN)
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED, SN_NO_KNOWN_IMAGE);
    if (image->byte_count > INT_MAX ||
        !stbi_info_from_memory(image->bytes, (int)image->byte_count, width, height, NULL))
        return fail_damaged(error);
    /* A BMP whose top row comes first has a negative height. */
    *height = *height < 0 && *height > INT_MIN ? -*height : *height;
    return SINEW_OK;
}

sinew_status sn_gl_decode(const sinew_image *image, int width, int height, uint8_t *pixels, sinew_error *error) {
    const size_t size = 4 * (size_t)width * (size_t)height;
#ifdef SN_HAVE_WEBP
    if (sn_image_format_of(image->bytes, image->byte_count) == SN_IMAGE_WEBP)
        return WebPDecodeRGBAInto(image->bytes, image->byte_count, pixels, size, 4 * width) ? SINEW_OK
                                                                                            : fail_damaged(error);
#endif
    int found_width = 0;
    int found_height = 0;
    int channels = 0;
    uint8_t *decoded =
        stbi_load_from_memory(image->bytes, (int)image->byte_count, &found_width, &found_height, &channels, 4);
    const bool whole = decoded && found_width == width && found_height == height;
    if (whole)
        memcpy(pixels, decoded, size);
    stbi_image_free(decoded);
    return whole ? SINEW_OK : fail_damaged(error);
}
