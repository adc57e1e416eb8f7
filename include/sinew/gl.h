/** @file
 * sinew_gl draws posed models inside the host's own OpenGL 3.3, OpenGL ES 3 or WebGL 2 context, morphing and skinning
 * them in the vertex shader. The context must be current in every call that takes a renderer or something made from
 * one. Each call works whatever state it finds, and puts back the state that it changes.
 *
 * Matrices here are SINEW_LAYOUT_COLUMNS_4X4, and colours are sRGB with straight alpha, as a colour picker gives them.
 *
 * That state includes texture units 0 to 5 and uniform buffers 0 to 3. The host's scissor and stencil do not clip the
 * picture. These are the exceptions:
 * - End transform feedback and conditional rendering first, and leave glClipControl at its default.
 * - In a compatibility context, also end display lists and selection, and leave the imaging subset off.
 * - Blending and colour masks set for single draw buffers come back as those of draw buffer 0.
 * - Creating a renderer or a model, and capturing, read glGetError, which clears it.
 */
#ifndef SINEW_GL_H
#define SINEW_GL_H

#include <sinew/deform.h>

SINEW_BEGIN

/** The renderer of one context. Destroy the models and shaders made from it first. */
typedef struct sinew_gl sinew_gl;
/** A model's meshes and textures on the GPU. It keeps the model alive. */
typedef struct sinew_gl_model sinew_gl_model;
/** A custom material in Defold's convention. */
typedef struct sinew_gl_shader sinew_gl_shader;

/** An OpenGL function of any type. */
typedef void (*sinew_gl_function)(void);

/** The host's image decoder, which is asked before the built-in ones for PNG, JPEG, WebP, TGA and BMP. */
typedef struct sinew_gl_decoder {
    /** Returns RGBA bytes, top row first, or NULL to pass. They stay the host's, and are read before its next call. */
    const uint8_t *(*decode)(void *user, const sinew_image *image, int *width, int *height);
    void *user;
} sinew_gl_decoder;

/** What sinew_gl_create() needs. */
typedef struct sinew_gl_desc {
    size_t size;
    sinew_gl_function (*load)(const char *name); /**< such as glfwGetProcAddress; unused under Emscripten */
    sinew_reporter reporter;                     /**< hears the warnings of this renderer, for as long as it lives */
    sinew_gl_decoder decoder;
    int max_texture_size;   /**< use no more than this of the driver's limit */
    int max_texture_layers; /**< likewise; 3 or more */
    int max_image_size;     /**< the longest side of an image that is decoded: 8192 by default */
    size_t max_model_bytes; /**< of one model on the GPU: 2 GiB by default */
    sinew_allocator allocator;
} sinew_gl_desc;

/** Creates a renderer for the current context. */
SINEW_API sinew_status sinew_gl_create(const sinew_gl_desc *desc, sinew_gl **gl, sinew_error *error);
/** Frees a renderer. */
SINEW_API void sinew_gl_destroy(sinew_gl *gl);

/**
 * Uploads a model. An image that is missing, damaged or too large is left out with a warning.
 *
 * A mesh's influences (2 texels a vertex for each set of four joints) and its morph texture's bands must each fit one
 * texture, which holds 4 million texels at least. An image larger than the driver's textures is halved until it fits.
 * Minification is always trilinear. A mesh without normals is shaded flat.
 */
SINEW_API sinew_status sinew_gl_model_create(sinew_gl *gl, const sinew_model *model, sinew_gl_model **uploaded,
                                             sinew_error *error);
/** Frees an uploaded model. */
SINEW_API void sinew_gl_model_destroy(sinew_gl_model *uploaded);

/** @name Shaders
 * @{ */

/** GLSL sources. A stage left NULL is the built-in one. */
typedef struct sinew_gl_shader_desc {
    size_t size;
    const char *vertex;
    const char *vertex_name; /**< its file, for messages */
    const char *fragment;
    const char *fragment_name;
} sinew_gl_shader_desc;

/** Compiles a custom material. An error names the file and the line. */
SINEW_API sinew_status sinew_gl_shader_create(sinew_gl *gl, const sinew_gl_shader_desc *desc, sinew_gl_shader **shader,
                                              sinew_error *error);
/** Frees a custom material. */
SINEW_API void sinew_gl_shader_destroy(sinew_gl_shader *shader);

/** The skinning and morphing functions, to paste after the `#version` line of a GLSL 3.30 or GLSL ES 3.00 shader. */
SINEW_API const char *sinew_gl_glsl(void);

/** @}
 * @name Cameras
 * These need no context. Experimental: the orbit and its calls.
 * @{ */

/** From the world to OpenGL's clip space. The view is affine, and looks down -Z. */
typedef struct sinew_gl_camera {
    float view[16];
    float projection[16];
} sinew_gl_camera;

/** A camera that circles a point. */
typedef struct sinew_gl_orbit {
    float target[3];
    float distance;
    float yaw;           /**< about +Y; at 0 the camera is on +Z, where a glTF model faces */
    float pitch;         /**< above the horizon */
    float field_of_view; /**< from bottom to top */
} sinew_gl_orbit;

/** An initialiser for a three-quarter view from a little above. */
/* clang-format off */
#define SINEW_GL_ORBIT_DEFAULT {{0, 0, 0}, 5, 0.5F, 0.26F, 0.5F}
/* clang-format on */

/** Sets the target and the distance so that a box fills the picture. `aspect` is its width over its height. */
SINEW_API void sinew_gl_orbit_frame(sinew_gl_orbit *orbit, const sinew_box *box, float aspect);
/** Moves the target right and up, in heights of the picture. */
SINEW_API void sinew_gl_orbit_pan(sinew_gl_orbit *orbit, float right, float up);
/** An orbit's matrices. */
SINEW_API sinew_gl_camera sinew_gl_orbit_camera(const sinew_gl_orbit *orbit, float aspect);

/** @}
 * @name Drawing
 * @{ */

/** One character. */
typedef struct sinew_gl_instance {
    const sinew_pose *pose;    /**< of the model's rig */
    sinew_transform placement; /**< in the world; with rotation and scale both left zero, it only translates */
} sinew_gl_instance;

/** Characters that share a model. Each part is one instanced draw, and mirrored instances a second. */
typedef struct sinew_gl_batch {
    size_t size;
    const sinew_gl_model *model;
    const sinew_gl_instance *instances;
    int instance_count;
    sinew_gl_shader *shader;  /**< or NULL for the built-in one; a uniform that differs between instances parts them */
    bool skeleton;            /**< draw the joints, or every node of a model without skins, over the picture */
    const float *node_colors; /**< Experimental: 4 floats a node, for the skeleton; NULL for one colour */
    /** Experimental: for each instance, NULL or a flag for each of the model's parts that it is drawn without; or NULL.
     */
    const bool *const *hidden_parts;
    /**
     * Experimental: for each instance, NULL or its palette from a throttle, which is drawn in place of its pose's
     * matrices; or NULL. The skeleton and the bounds still come from the pose.
     */
    const float *const *palettes;
    const float *blends; /**< Experimental: if those are pairs, the throttle's `blends` for each instance; or NULL */
} sinew_gl_batch;

/** Experimental: a line over the picture, with round ends: a dot when they are the same. */
typedef struct sinew_gl_line {
    float from[3];
    float to[3];
    float color[4];
    float width; /**< in pixels */
} sinew_gl_line;

/** Everything in one picture. */
typedef struct sinew_gl_scene {
    size_t size;
    sinew_gl_camera camera;
    const sinew_gl_batch *batches;
    int batch_count;
    const sinew_gl_line *lines;
    int line_count;
    bool clear;          /**< start from `background` and an empty depth buffer */
    float background[4]; /**< the floor's lines also take their contrast from it */
    bool floor;          /**< a grid at the bottom of `bounds`, and shadows on it and on the models */
    sinew_box bounds;    /**< where the action is; all zero for sinew_gl_scene_bounds(), which moves with the poses */
    float light[3];      /**< the direction to the sun; all zero for above and in front */
    bool linear_output;  /**< for a floating-point or sRGB target: leave the encoding to it */
} sinew_gl_scene;

/** A box around every instance. */
SINEW_API sinew_status sinew_gl_scene_bounds(const sinew_gl_scene *scene, sinew_box *box, sinew_error *error);

/**
 * Draws into the bound framebuffer's viewport, with its depth buffer and its multisampling. Alpha is premultiplied.
 * It allocates only for a scene larger than any before.
 *
 * A blended material takes two draws, and shadows one more. A scene's data may take 2048 texels times the driver's
 * texture size, and at most 2^24: for each instance 3 a joint, and up to 5 a part plus 1 a weighted target; and 3 a
 * line.
 */
SINEW_API sinew_status sinew_gl_draw(sinew_gl *gl, const sinew_gl_scene *scene, sinew_error *error);

/** Draws off screen, anti-aliased and always cleared, into `4 * width * height` bytes of RGBA, top row first. */
SINEW_API sinew_status sinew_gl_capture(sinew_gl *gl, const sinew_gl_scene *scene, int width, int height,
                                        uint8_t *pixels, sinew_error *error);

/** @} */

SINEW_END

#endif
