/** @file
 * Opening a cooked (.sinew) file, which <sinew/cook.h> or `sinew cook` makes. It needs the core library alone.
 *
 * Any bytes may be given: a file that is damaged, cut short or from a newer release is refused with the cause.
 */
#ifndef SINEW_COOKED_H
#define SINEW_COOKED_H

#include <sinew/file.h>
#include <sinew/model.h>

SINEW_BEGIN

/** Options of sinew_model_open(). */
typedef struct sinew_open_options {
    size_t size;
    bool copy; /**< copy the clips and images, so that the bytes are not needed afterwards, and may lie anywhere */
    bool skip_meshes; /**< only the rig, skins, clips and graph; implies `skip_images` */
    bool skip_images; /**< materials without their textures */
    /** Damage may then go unnoticed, but is still never read out of bounds. Saves reading all of a mapped file. */
    bool skip_checksums;
    /**
     * Called once when the bytes are no longer needed, on the thread that lets go of their last user. It is not called
     * if the opening fails. May be NULL.
     */
    void (*release)(void *user);
    void *user;
    const sinew_limits *limits; /**< or NULL */
    sinew_allocator allocator;
} sinew_open_options;

/**
 * Opens a cooked file from memory that the host owns or has mapped, at an address that is a multiple of 4.
 *
 * Clips and images are used in place. So the bytes must stay there, unchanged, until the model **and all its clips**
 * are gone. Animators keep both alive, and a clip may outlive its model: `options->release` says when it is safe.
 */
SINEW_API sinew_status sinew_model_open(const void *bytes, size_t byte_count, const sinew_open_options *options,
                                        sinew_model **model, sinew_error *error);

/** Whether bytes start as a cooked file does. The first 6 are enough. */
SINEW_API bool sinew_is_cooked(const void *bytes, size_t byte_count);

SINEW_END

#endif
