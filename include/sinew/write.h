/** @file
 * Experimental: this header may change in any release.
 *
 * Writing a model as binary glTF 2.0, whatever format it came from. Link with `sinew_io`.
 *
 * The file loads back with the same nodes at the same indices, and plays the same. The same arguments give the same
 * bytes. All memory comes from the model's allocator. A file may take up to 1 GiB.
 *
 * What glTF cannot say directly is written thus. Added nodes come after the model's own.
 * - Influences are all written, heaviest first, since many players read only four. A mesh may use 65,536 joints.
 * - Joints without a common root get an added parent. A joint that is listed twice, or a node's second skin, gets a
 *   child.
 * - Hidden parts lie outside the scene, and morph targets without a mesh get a triangle of no size.
 * - A jump is two keys one float apart, and a clip that outlasts its keys gets one that holds.
 * - Properties go by KHR_animation_pointer, and visibility as STEP keys. Events go in `extras.sinew`.
 * - A cooked model's own springs become VRMC_springBone, with a chain's tip in `extras.sinew.tip`.
 * - An extension that the writer does not know might hold indices, so with one, every accessor and view of the source
 *   stays where it is, the old clips' included.
 */
#ifndef SINEW_WRITE_H
#define SINEW_WRITE_H

#include <sinew/attachment.h>
#include <sinew/io.h>

SINEW_BEGIN

/** Where bytes go. */
typedef struct sinew_sink {
    /** Takes the next bytes. On failure it may put the reason in `error->message`; `error` is never NULL. */
    sinew_status (*write)(void *user, const void *bytes, size_t byte_count, sinew_error *error);
    void *user;
} sinew_sink;

/** The host's decoder for images that glTF cannot hold, such as TGA and BMP. */
typedef struct sinew_image_converter {
    /** Writes an image to `out` as PNG or JPEG. If it cannot, it writes nothing and returns SINEW_OK. */
    sinew_status (*convert)(void *user, const sinew_image *image, sinew_sink out, sinew_error *error);
    void *user;
} sinew_image_converter;

/** A prop or clothing to write with a model. Its nodes come after the model's own, and follow them in every clip. */
typedef struct sinew_write_attachment {
    size_t size;
    const sinew_model *model;
    const sinew_attachment *link; /**< from the written model's rig to this one's */
    const char *name;             /**< of the node that holds it; may be NULL */
    const char *source;           /**< as in sinew_write_options, for its materials; may be NULL */
    bool detached;                /**< hidden at rest, and as each clip starts */
    const float *toggle_times;    /**< when it is detached or attached again, in every clip; rising, from 0 */
    int toggle_count;
} sinew_write_attachment;

/** Options of sinew_model_write() and sinew_model_write_memory(). */
typedef struct sinew_write_options {
    size_t size;
    const sinew_clip *const *clips; /**< in place of the model's, unless NULL; one of another rig is bound by name */
    int clip_count;
    /**
     * The path that the model was loaded from, or NULL. If that file is glTF, what a model does not hold is carried
     * over from it: whole materials, further vertex attributes, cameras, lights, other scenes, extensions and extras.
     */
    const char *source;
    const sinew_load_options *source_options; /**< the `reader`, `limits` and `allow_outside` for sources, or NULL */
    /** The source's compressed and quantised vertices stay so, and its images that cannot be read keep their URIs. */
    bool as_stored;
    const sinew_write_attachment *attachments;
    int attachment_count;
    sinew_image_converter image_converter; /**< without one, such images are left out with a warning */
    sinew_reporter reporter;               /**< hears of what is left out */
} sinew_write_options;

/** Writes a model to a sink, which gets its first byte only when nothing else can fail. */
SINEW_API sinew_status sinew_model_write(const sinew_model *model, const sinew_write_options *options, sinew_sink sink,
                                         sinew_error *error);

/** Writes a model to a new block of memory, for sinew_written_free(). */
SINEW_API sinew_status sinew_model_write_memory(const sinew_model *model, const sinew_write_options *options,
                                                void **bytes, size_t *byte_count, sinew_error *error);
/** Frees what sinew_model_write_memory() gave. */
SINEW_API void sinew_written_free(void *bytes);

SINEW_END

#endif
