/** @file
 * A model is a rig with its clips and whatever is drawn on it. <sinew/io.h> loads one from a file; an engine with its
 * own loader builds one here, and needs only the rig and the clips.
 */
#ifndef SINEW_MODEL_H
#define SINEW_MODEL_H

#include <sinew/clip.h>
#include <sinew/mesh.h>

SINEW_BEGIN

/** An asset that holds other assets. */
typedef struct sinew_model sinew_model;

/** An image as its file's bytes, which the core never decodes. */
typedef struct sinew_image {
    size_t size;
    const char *name; /**< for messages */
    const void *bytes;
    size_t byte_count;
} sinew_image;

/** What a texture does outside 0..1. */
typedef enum sinew_wrap {
    SINEW_WRAP_REPEAT = 0,
    SINEW_WRAP_CLAMP = 1,
    SINEW_WRAP_MIRROR = 2
} sinew_wrap;

/** A material's use of an image. */
typedef struct sinew_texture {
    size_t size;
    int image;
    int texcoord;       /**< 0 or 1 */
    float transform[6]; /**< two rows of three, applied to (u, v, 1); all zero for none */
    sinew_wrap wrap_u, wrap_v;
    bool nearest; /**< magnify without filtering */
    /** Experimental: properties of 2 floats that replace the offset and the scale in `transform`; or NULL. */
    const char *offset_property, *scale_property;
    float rotation; /**< Experimental: the turn in `transform`, which comes between that scale and that offset */
} sinew_texture;

/** What a material's alpha means. */
typedef enum sinew_alpha {
    SINEW_ALPHA_OPAQUE = 0,
    SINEW_ALPHA_MASK = 1,
    SINEW_ALPHA_BLEND = 2
} sinew_alpha;

/** As much of a material as it takes to judge an animation. Colours are linear. */
typedef struct sinew_material {
    size_t size;
    const char *name;
    float base_color[4];
    float emissive[3];
    const sinew_texture *base_color_texture; /**< or NULL */
    const sinew_texture *emissive_texture;   /**< or NULL */
    sinew_alpha alpha;
    float alpha_cutoff;
    bool double_sided;
    bool unlit;
    const char *base_color_property; /**< the rig's property of 4 floats that replaces `base_color`, or NULL */
    const char *emissive_property;   /**< Experimental: likewise for `emissive`, of 3 floats */
    float emissive_strength;         /**< Experimental: the factor on that property; 0 for 1 */
} sinew_material;

/** A mesh on a node, whose morph weights it uses. The node has at least as many targets as the mesh. */
typedef struct sinew_part {
    size_t size;
    int node;
    int primitive; /**< its place among the node's meshes in the file */
    const sinew_mesh *mesh;
    int skin;     /**< or -1 to follow the node, which it becomes if the mesh has no joints */
    int material; /**< or -1 for plain white */
    bool hidden;  /**< never drawn, such as a part outside the file's scene */
} sinew_part;

/** A property of one float that hides a node and everything below it while under 0.5. */
typedef struct sinew_visibility {
    int node;
    int property;
} sinew_visibility;

struct sinew_animator_options;
struct sinew_graph;

/** A model. Only `rig` is required. */
typedef struct sinew_model_desc {
    size_t size;
    const sinew_rig *rig;
    const sinew_clip *const *clips; /**< bound to `rig`, with different names, or else different aliases */
    int clip_count;
    const sinew_skin *const *skins;
    int skin_count;
    const sinew_part *parts;
    int part_count;
    const sinew_material *materials;
    int material_count;
    const sinew_image *images;
    int image_count;
    const sinew_visibility *visibilities;
    int visibility_count;
    /** Experimental: see sinew_model_animator_options(); or NULL. Only its graph and settings are kept. */
    const struct sinew_animator_options *animator_options;
    /**
     * Experimental: the same file as release 1.0 read it, if that left curves out; or NULL. Snapshots of that release
     * then still fit. It has the same nodes and order of clips, and its properties are the rig's first.
     */
    const sinew_model *former;
    const struct sinew_graph *own; /**< Experimental: see sinew_model_own(); or NULL */
    bool faces_back;               /**< Experimental: see sinew_model_faces_back() */
} sinew_model_desc;

/** Builds a model. */
SINEW_API sinew_status sinew_model_create(const sinew_model_desc *desc, sinew_model **model, sinew_error *error);
/** Takes another reference. */
SINEW_API sinew_model *sinew_model_retain(const sinew_model *model);
/** Gives a reference back. */
SINEW_API void sinew_model_release(const sinew_model *model);

/** The rig. */
SINEW_API const sinew_rig *sinew_model_rig(const sinew_model *model);
/** The number of clips. */
SINEW_API int sinew_model_clip_count(const sinew_model *model);
/** A clip. */
SINEW_API const sinew_clip *sinew_model_clip(const sinew_model *model, int clip);
/** Finds the last clip with this name, or else the first with this alias. */
SINEW_API int sinew_model_find_clip(const sinew_model *model, const char *name, sinew_error *error);
/** The number of skins. */
SINEW_API int sinew_model_skin_count(const sinew_model *model);
/** A skin. */
SINEW_API const sinew_skin *sinew_model_skin(const sinew_model *model, int skin);
/** The number of parts. */
SINEW_API int sinew_model_part_count(const sinew_model *model);
/** A part. */
SINEW_API const sinew_part *sinew_model_part(const sinew_model *model, int part);
/** The number of materials. */
SINEW_API int sinew_model_material_count(const sinew_model *model);
/** A material. */
SINEW_API const sinew_material *sinew_model_material(const sinew_model *model, int material);
/** The number of images. */
SINEW_API int sinew_model_image_count(const sinew_model *model);
/** An image. */
SINEW_API const sinew_image *sinew_model_image(const sinew_model *model, int image);
/** The number of properties that hide nodes. */
SINEW_API int sinew_model_visibility_count(const sinew_model *model);
/** One of them, with its node. */
SINEW_API const sinew_visibility *sinew_model_visibility(const sinew_model *model, int visibility);
/** Whether a part is to be drawn in a pose. */
SINEW_API bool sinew_model_part_visible(const sinew_model *model, int part, const sinew_pose *pose);
/**
 * Experimental: the graph and settings that came with the model, as those of a cooked take do; or NULL. An animator
 * that is given no graph takes this one, and each setting that its own options leave at zero.
 */
SINEW_API const struct sinew_animator_options *sinew_model_animator_options(const sinew_model *model);
/**
 * Experimental: the face, springs and constraints that the model's file declares, as a VRM's does; or NULL. They are
 * held by a graph with no states. Every animator has that face, and the rest is off until it is asked for.
 */
SINEW_API const struct sinew_graph *sinew_model_own(const sinew_model *model);
/** Experimental: whether its file says that it faces -Z, as VRM 0.x does, and not +Z. */
SINEW_API bool sinew_model_faces_back(const sinew_model *model);

SINEW_END

#endif
