/** @file
 * From a pose to vertices: skinning palettes, CPU morphing and skinning, bounds, and the morph texture for the GPU.
 * None of these allocates, and any thread may call them.
 */
#ifndef SINEW_DEFORM_H
#define SINEW_DEFORM_H

#include <sinew/model.h>

SINEW_BEGIN

/**
 * Writes each joint's model-space matrix times its inverse bind matrix, in the skin's order. `capacity` is in joints,
 * and sinew_skin_data() has their number. A part without a skin takes sinew_pose_matrix() of its node instead.
 */
SINEW_API sinew_status sinew_skin_palette(const sinew_skin *skin, const sinew_pose *pose, sinew_layout layout,
                                          float *palette, int capacity, sinew_error *error);

/**
 * The host's buffers for deformed vertices. Any may be NULL; asking for what the mesh lacks is an error.
 *
 * Normals and tangents come out at unit length and are right under any scale: a normal goes through the inverse
 * transpose of its vertex's blended matrix, and a mirror flips a tangent's handedness. One that a scale of zero
 * collapses keeps the direction that it had before.
 */
typedef struct sinew_vertices {
    size_t size;
    int capacity;     /**< in vertices */
    float *positions; /**< 3 floats a vertex */
    float *normals;   /**< 3 */
    float *tangents;  /**< 4 */
    /**
     * Faster: normals and tangents only go through the blended matrix, as in most engines, and their length is left to
     * the host's shader. A normal's direction is then off under non-uniform scale, and handedness never flips.
     */
    bool raw_directions;
    sinew_simd simd;
} sinew_vertices;

/** Morphs and then skins a part, or moves it with its node, into model space. */
SINEW_API sinew_status sinew_model_deform(const sinew_model *model, int part, const sinew_pose *pose,
                                          const sinew_vertices *vertices, sinew_error *error);

/** Only morphs a mesh, in its own space. Extra weights are ignored, missing ones are 0, and a 0 costs nothing. */
SINEW_API sinew_status sinew_mesh_morph(const sinew_mesh *mesh, const float *weights, int weight_count,
                                        const sinew_vertices *vertices, sinew_error *error);

/** An axis-aligned box. It is empty when `min` exceeds `max`. */
typedef struct sinew_box {
    float min[3];
    float max[3];
} sinew_box;

/** A model-space box that holds every visible part in a pose, morphs included, found without touching vertices. */
SINEW_API sinew_status sinew_model_bounds(const sinew_model *model, const sinew_pose *pose, sinew_box *box,
                                          sinew_error *error);

/**
 * Writes one layer of the `morph_targets` array texture: RGBA floats, vertex `i` at texel `i`, zeros after the last.
 * Layers `3 * target + 0, 1, 2` hold position, normal and tangent deltas. `capacity` is in texels: width times height.
 */
SINEW_API sinew_status sinew_mesh_morph_texture(const sinew_mesh *mesh, int layer, float *texels, int capacity,
                                                sinew_error *error);

SINEW_END

#endif
