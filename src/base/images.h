/* Telling an image's format by its first bytes, since its name is often wrong. */
#ifndef SINEW_BASE_IMAGES_H
#define SINEW_BASE_IMAGES_H

#include <string.h>

typedef enum sn_image_format {
    SN_IMAGE_UNKNOWN,
    SN_IMAGE_PNG,
    SN_IMAGE_JPEG,
    SN_IMAGE_WEBP,
    SN_IMAGE_TGA,
    SN_IMAGE_BMP
} sn_image_format;

#define SN_NO_KNOWN_IMAGE "it is not PNG, JPEG, WebP, TGA or BMP"

static inline sn_image_format sn_image_format_of(const void *image, size_t size) {
    const unsigned char *bytes = image;
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)
        return SN_IMAGE_PNG;
    if (size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0)
        return SN_IMAGE_JPEG;
    if (size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0)
        return SN_IMAGE_WEBP;
    if (size >= 2 && memcmp(bytes, "BM", 2) == 0)
        return SN_IMAGE_BMP;
    /* TGA has no mark. Its header says whether it has a palette, and then its type: 1 to 3, plus 8 if it is packed. */
    return size > 18 && bytes[1] <= 1 && bytes[2] & 3 && !(bytes[2] & ~11) ? SN_IMAGE_TGA : SN_IMAGE_UNKNOWN;
}

#endif
