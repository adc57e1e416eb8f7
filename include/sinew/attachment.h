/** @file
 * An attachment poses a second model from a character's finished pose: a prop in its hand, or clothes on its joints.
 */
#ifndef SINEW_ATTACHMENT_H
#define SINEW_ATTACHMENT_H

#include <sinew/clip.h>

SINEW_BEGIN

/** The link between two rigs, and the second one's pose. */
typedef struct sinew_attachment sinew_attachment;

/** Attaches a prop: the origin of `rig` follows the host's node at this path. `offset` may be NULL. */
SINEW_API sinew_status sinew_attachment_create_prop(const sinew_rig *host, const sinew_rig *rig, const char *node,
                                                    const sinew_transform *offset, sinew_attachment **attachment,
                                                    sinew_error *error);
/**
 * Attaches clothing: each node of `rig` takes the matrix of the host's node with its name, matched as by
 * sinew_clip_bind(), and the others follow their parents at rest. Morph targets follow the host's by name.
 */
SINEW_API sinew_status sinew_attachment_create_clothing(const sinew_rig *host, const sinew_rig *rig,
                                                        const sinew_bind_options *options,
                                                        sinew_attachment **attachment, sinew_error *error);
/** Frees an attachment. */
SINEW_API void sinew_attachment_destroy(sinew_attachment *attachment);
/** Follows the host's pose. Call it after each update of the host. */
SINEW_API sinew_status sinew_attachment_update(sinew_attachment *attachment, const sinew_pose *host,
                                               sinew_error *error);
/** The attached rig's pose, in the host's model space. The pointer lasts as long as the attachment. */
SINEW_API const sinew_pose *sinew_attachment_pose(const sinew_attachment *attachment);

/** Experimental: the host's node whose matrix one of the attached nodes takes, or -1. */
SINEW_API int sinew_attachment_leader(const sinew_attachment *attachment, int node);
/** Experimental: the place in the host pose's `values` that one of the attached pose's follows, or -1. */
SINEW_API int sinew_attachment_weight_leader(const sinew_attachment *attachment, int value);
/** Experimental: the host's node that a prop follows, and its offset unless that is NULL; -1 for clothing. */
SINEW_API int sinew_attachment_anchor(const sinew_attachment *attachment, sinew_transform *offset);

SINEW_END

#endif
