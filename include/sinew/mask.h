/** @file
 * A mask limits a layer to some nodes. A node uses its own entry, else that of its nearest ancestor with `children`.
 *
 * A path is names joined by `/`. The first of these readings that matches anything is used, and must match one node:
 * 1. the whole path from a root node, or from the root bone when one is set;
 * 2. the end of a path, such as `Spine/Chest` or `Chest`;
 * 3. a whole path after one extra leading name (the host's name for the entity);
 * 4. a whole path whose first name stands in for the root's;
 * 5. `@` and a humanoid role, as in `@leftHand`. A humanoid that lacks the role passes it over;
 * 6. the name of a property.
 */
#ifndef SINEW_MASK_H
#define SINEW_MASK_H

#include <sinew/rig.h>

SINEW_BEGIN

/** An asset: a weight for each node, morph target and property of a rig. Where one is optional, NULL means all. */
typedef struct sinew_mask sinew_mask;

/** One entry of a mask. */
typedef struct sinew_mask_entry { // NOLINT(clang-analyzer-optin.performance.Padding): it grows only at its end
    size_t size;
    const char *path; /**< NULL to use `node` */
    int node;
    float weight;  /**< with `weighted`: clamped to 0..1; 0 cuts a subtree out */
    bool weighted; /**< use `weight` rather than 1 */
    bool children; /**< also everything below it */
    /** Covers only the morph targets listed below by name or index, and not the transform. The lists need it set. */
    bool targets_only;
    const char *const *target_names;
    const int *target_indices;
    int target_name_count;
    int target_index_count;
    bool skip_unknown; /**< Experimental: as in sinew_mask_options, for this entry */
} sinew_mask_entry;

/** Where paths start, and what becomes of those that lead nowhere. */
typedef struct sinew_mask_options {
    size_t size;
    const char *root_bone;   /**< the name or path of the node that whole paths start from */
    const char *entity_name; /**< the host's name for the character; as a path on its own it means every root */
    /** Experimental: a path or morph target that matches nothing is passed over with a warning, as by PlayCanvas. */
    bool skip_unknown;
    /** Experimental: hears those warnings, and each faulty entry's error. Their `line` is the entry's place, from 1. */
    sinew_reporter reporter;
} sinew_mask_options;

/** Builds a mask. One without entries covers nothing. Of two entries for one node, the later counts. */
SINEW_API sinew_status sinew_mask_create(const sinew_rig *rig, const sinew_mask_entry *entries, int count,
                                         const sinew_mask_options *options, sinew_mask **mask, sinew_error *error);
/** Builds the commonest mask: one node and everything below it. */
SINEW_API sinew_status sinew_mask_create_subtree(const sinew_rig *rig, const char *path, sinew_mask **mask,
                                                 sinew_error *error);
/** Takes another reference. */
SINEW_API sinew_mask *sinew_mask_retain(const sinew_mask *mask);
/** Gives a reference back. */
SINEW_API void sinew_mask_release(const sinew_mask *mask);

/** Experimental: whether a mask was made for this rig, or for one just like it. The NULL mask fits every rig. */
SINEW_API bool sinew_mask_fits(const sinew_mask *mask, const sinew_rig *rig);
/** The weight of a node's transform; 1 for the NULL mask. */
SINEW_API float sinew_mask_node_weight(const sinew_mask *mask, int node);
/** The weight of one of a node's morph targets; 1 for the NULL mask. */
SINEW_API float sinew_mask_target_weight(const sinew_mask *mask, int node, int target);
/** The weight of a property; 1 for the NULL mask. */
SINEW_API float sinew_mask_property_weight(const sinew_mask *mask, int property);

SINEW_END

#endif
