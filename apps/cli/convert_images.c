/* The images that FBX files bring, and that glTF cannot hold. */
#include "cli/convert.h"

#ifdef CLI_HAVE_STB

#include <limits.h>

/* gcc gives these two even for a system header's code. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* Analysers get only stb's declarations. */
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_PSD
#define STBI_ONLY_GIF
#define STBI_MAX_DIMENSIONS 8192
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)
#include <stb_image.h>
#include <stb_image_write.h>

typedef struct destination {
    sinew_sink sink;
    sinew_status status;
    sinew_error *error;
} destination;

static void pass_on(void *user, void *bytes, int size) {
    destination *to = user;
    to->status = to->sink.write(to->sink.user, bytes, (size_t)size, to->error);
}

static sinew_status to_png(void *user, const sinew_image *image, sinew_sink out, sinew_error *error) {
    (void)user;
    int width = 0, height = 0, channels = 0;
    stbi_uc *pixels = image->byte_count > INT_MAX
                          ? NULL
                          : stbi_load_from_memory(image->bytes, (int)image->byte_count, &width, &height, &channels, 0);
    destination to = {out, SINEW_OK, error};
    if (pixels && width && height && !stbi_write_png_to_func(pass_on, &to, width, height, channels, pixels, 0))
        to.status = take_fail_memory(error);
    stbi_image_free(pixels);
    return to.status;
}

sinew_image_converter convert_images(void) {
    return (sinew_image_converter){to_png, NULL};
}

#else

sinew_image_converter convert_images(void) {
    return (sinew_image_converter){0};
}

#endif
