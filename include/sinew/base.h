/** @file
 * Errors, memory and the conventions that every other header follows.
 *
 * - A call that can fail returns a sinew_status and takes an optional sinew_error last. On failure it changes nothing.
 * - A `find` call returns an index, or -1 with an error that suggests the nearest name. Check it before passing it on:
 *   the next call's error would replace that one, and some calls take -1 for "all".
 * - Other queries cannot fail: for a NULL object or a bad index they return NULL, -1 for an index, and otherwise 0.
 * - A struct whose first field is `size` may grow in later releases. Set `size` to its `sizeof` and zero the fields
 *   that you leave at their defaults. A NULL `options` means all defaults. Everything that it points to is copied.
 *   The elements of an array of such structs all have the same size.
 * - Assets (rigs, clips, masks, graphs, meshes, skins and models) are immutable, so any thread may use them. They are
 *   reference-counted: whatever uses one keeps it alive, so release yours when you like. A pointer returned by a query
 *   is borrowed from the object asked. Other objects have one owner, and are used by one thread at a time.
 *   Releasing or destroying NULL does nothing.
 * - What is marked "Experimental:" may change or go in any release. Everything else is kept.
 * - Strings are UTF-8. Times are in seconds, angles in radians, and quaternions are x, y, z, w. Y is up.
 */
#ifndef SINEW_BASE_H
#define SINEW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @cond */
#if defined(_WIN32) && defined(SINEW_EXPORTS)
#define SINEW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SINEW_API __attribute__((visibility("default")))
#else
#define SINEW_API
#endif

#ifdef __cplusplus
#define SINEW_BEGIN extern "C" {
#define SINEW_END }
#else
#define SINEW_BEGIN
#define SINEW_END
#endif
/** @endcond */

SINEW_BEGIN

/** The version of these headers. */
#define SINEW_VERSION "1.0.0"

/** In C, a pointer to a temporary struct with its size set: `SINEW_WITH(sinew_play_options, .offset = 0.5)`. */
#define SINEW_WITH(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

/** The version of the library in use, as "major.minor.patch". */
SINEW_API const char *sinew_version(void);

/** The outcome of a call. The numbers never change, and later releases may add to them. */
typedef enum sinew_status {
    SINEW_OK = 0,
    SINEW_ERROR_ARGUMENT = 1,    /**< NULL, not finite, out of range, or at odds with another argument */
    SINEW_ERROR_NOT_FOUND = 2,   /**< a name or path that matches nothing, or several things */
    SINEW_ERROR_DATA = 3,        /**< a damaged or invalid file or snapshot */
    SINEW_ERROR_UNSUPPORTED = 4, /**< a format, extension or instruction set that this build or machine lacks */
    SINEW_ERROR_LIMIT = 5,       /**< past a stated limit */
    SINEW_ERROR_MEMORY = 6,      /**< the allocator returned NULL */
    SINEW_ERROR_FILE = 7,        /**< a file cannot be read or written */
    SINEW_ERROR_GRAPHICS = 8     /**< the graphics driver refused, or a shader does not compile */
} sinew_status;

/** The details of a failure. A call that succeeds leaves it alone. */
typedef struct sinew_error {
    sinew_status status;
    char message[1020]; /**< one line that names the cause and the place, with control characters escaped */
} sinew_error;

/** Whether a problem stops the call that found it. */
typedef enum sinew_severity {
    SINEW_SEVERITY_WARNING = 0,
    SINEW_SEVERITY_ERROR = 1
} sinew_severity;

/** One problem, valid during the call to the reporter. Later releases may add fields. */
typedef struct sinew_problem {
    sinew_severity severity;
    const char *message; /**< one line, with control characters escaped */
    const char *file;    /**< NULL when the problem is not in a file */
    int line, column;    /**< from 1, or 0 when unknown */
} sinew_problem;

/** Hears of warnings, and of every error where a call can find several. The library itself never prints. */
typedef struct sinew_reporter {
    void (*report)(void *user, const sinew_problem *problem);
    void *user;
} sinew_reporter;

/**
 * The host's memory; all zero means malloc and free. Blocks need only malloc's alignment. An object made from another
 * (a clip from a rig, an animator from a model) uses that one's allocator.
 */
typedef struct sinew_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *block, size_t size);
    void *user;
} sinew_allocator;

/** An instruction set for the vectorised code. Results differ between them by rounding only. */
typedef enum sinew_simd {
    SINEW_SIMD_BEST = 0,
    SINEW_SIMD_SCALAR = 1,
    SINEW_SIMD_SSE2 = 2,
    SINEW_SIMD_AVX2 = 3,
    SINEW_SIMD_AVX512 = 4,
    SINEW_SIMD_NEON = 5,
    SINEW_SIMD_WASM = 6
} sinew_simd;

/** The path that SINEW_SIMD_BEST stands for on this processor. */
SINEW_API sinew_simd sinew_simd_best(void);

/** Whether this build and this processor can run a path. */
SINEW_API bool sinew_simd_supported(sinew_simd simd);

/** "best", "scalar", "sse2", "avx2", "avx512", "neon" or "wasm"; NULL past the last. */
SINEW_API const char *sinew_simd_name(sinew_simd simd);

/** A node's place relative to its parent: scaled, then rotated, then translated. */
typedef struct sinew_transform {
    float translation[3];
    float rotation[4];
    float scale[3];
} sinew_transform;

/** An initialiser for the transform that changes nothing. */
/* clang-format off */
#define SINEW_TRANSFORM_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}
/* clang-format on */

/** How a matrix lies in memory. Matrices act on column vectors, so the translation is the fourth column. */
typedef enum sinew_layout {
    SINEW_LAYOUT_ROWS_3X4 = 0,    /**< 12 floats, three rows of four: the library's own layout */
    SINEW_LAYOUT_COLUMNS_3X4 = 1, /**< 12 floats, four columns of three */
    SINEW_LAYOUT_ROWS_4X4 = 2,    /**< 16 floats, four rows */
    SINEW_LAYOUT_COLUMNS_4X4 = 3  /**< 16 floats, four columns, as in glTF and OpenGL */
} sinew_layout;

/** Experimental: the index of the candidate most like `name`, or -1 if there is none, for a host's "did you mean". */
SINEW_API int sinew_nearest_name(const char *name, const char *const *candidates, int count);

/** Experimental: a name made ready for a message, and cut to 200 bytes. */
typedef struct sinew_shown_name {
    char text[201];
} sinew_shown_name;

/**
 * Experimental: `name` as it should be shown beside `other`. Where the two differ, a character that is invisible or
 * passes for another, such as a no-break space or a decomposed accent, is written as its JSON escape.
 */
SINEW_API sinew_shown_name sinew_show_name(const char *name, const char *other);

SINEW_END

#endif
