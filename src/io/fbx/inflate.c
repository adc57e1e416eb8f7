/*
 * Compressed arrays. stb_image's zlib decoder is a header that allocates nothing, so it serves every target and every
 * host. libdeflate is several times as fast, but takes its state from malloc, so it serves hosts that use malloc too.
 */
#include "io/fbx/document.h"

#include <limits.h>

#ifdef SN_HAVE_DEFLATE
#include <libdeflate.h>
#endif

#ifdef SN_HAVE_STB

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

#endif

static sinew_status inflate_exactly(const sn_import *import, sn_fbx_text stream, void *out, size_t size) {
    (void)import, (void)stream, (void)out, (void)size;
#ifdef SN_HAVE_DEFLATE
    struct libdeflate_decompressor *state = import->files.allocator.allocate ? NULL : libdeflate_alloc_decompressor();
    if (state) {
        const bool whole =
            libdeflate_zlib_decompress(state, stream.start, stream.length, out, size, NULL) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(state);
        return whole ? SINEW_OK : SINEW_ERROR_DATA;
    }
#endif
#ifdef SN_HAVE_STB
    const bool whole = stream.length > ADLER_BYTES && stream.length <= INT_MAX &&
                       stbi_zlib_decode_buffer(out, (int)size, stream.start, (int)stream.length) == (int)size &&
                       sum_matches(out, size, (const unsigned char *)stream.start + stream.length - ADLER_BYTES);
    return whole ? SINEW_OK : SINEW_ERROR_DATA;
#else
    return SINEW_ERROR_UNSUPPORTED;
#endif
}

bool sn_fbx_inflate(sn_import *import, const sn_fbx_record *where, sn_fbx_text stream, void *out, size_t size) {
    const sinew_status status = inflate_exactly(import, stream, out, size);
    if (status == SINEW_ERROR_DATA)
        sn_import_stop(import, status, where, "the file is damaged: this array does not inflate to its %zu bytes",
                       size);
    else if (status != SINEW_OK)
        sn_import_stop(import, status, where,
                       "it is compressed, and sinew_io was built without stb_image.h (libstb-dev)");
    return status == SINEW_OK;
}
