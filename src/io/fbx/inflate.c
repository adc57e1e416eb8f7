/* Compressed arrays, by stb_image's zlib decoder: it is a header, so every target has it, and it allocates nothing. */
#include "io/fbx/document.h"

#ifdef SN_HAVE_STB

#include <limits.h>

/* gcc gives this even for a system header's code. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

/* A private copy, so that a host's own stb is left alone. Analysers get only its declarations. */
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_THREAD_LOCALS
#define STBI_ASSERT(condition) ((void)0)
#include <stb_image.h>

enum {
    ADLER_MODULUS = 65521,
    ADLER_RUN = 4096, /* bytes whose sums cannot overflow */
    ADLER_BYTES = 4
};

/* stb does not check the Adler-32 sum that ends a stream, and damage would pass for data. */
static bool sum_matches(const unsigned char *bytes, size_t size, const unsigned char *sum) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t at = 0; at < size; low %= ADLER_MODULUS, high %= ADLER_MODULUS) {
        for (const size_t end = SN_MIN(at + ADLER_RUN, size); at < end; at++) {
            low += bytes[at];
            high += low;
        }
    }
    return high == ((uint32_t)sum[0] << 8 | sum[1]) && low == ((uint32_t)sum[2] << 8 | sum[3]);
}

bool sn_fbx_inflate(sn_import *import, const sn_fbx_record *where, sn_fbx_text stream, void *out, size_t size) {
    return (stream.length > ADLER_BYTES && stream.length <= INT_MAX &&
            stbi_zlib_decode_buffer(out, (int)size, stream.start, (int)stream.length) == (int)size &&
            sum_matches(out, size, (const unsigned char *)stream.start + stream.length - ADLER_BYTES)) ||
           sn_import_fail(import, where, "the file is damaged: this array does not inflate to its %zu bytes", size);
}

#else

bool sn_fbx_inflate(sn_import *import, const sn_fbx_record *where, sn_fbx_text stream, void *out, size_t size) {
    (void)stream, (void)out, (void)size;
    sn_import_stop(import, SINEW_ERROR_UNSUPPORTED, where,
                   "it is compressed, and sinew_io was built without stb_image.h (libstb-dev)");
    return false;
}

#endif
