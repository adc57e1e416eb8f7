/* A context, a renderer whose OpenGL calls are watched, and small models to draw with it. */
#ifndef SINEW_TESTS_GL_FIXTURE_H
#define SINEW_TESTS_GL_FIXTURE_H

#include "render/headless.h"
#include "support/test.h"

#include <GLES3/gl3.h>

/* Calls OpenGL directly: GL(Enable)(GL_BLEND). */
#define GL(name) ((__typeof__(gl##name) *)headless_load("gl" #name))

enum {
    SIDE = 64,
    PICTURE_BYTES = 4 * SIDE * SIDE
};

typedef struct watched {
    bool es;
    bool feedback; /* programs linked from now on record position, normal and tangent, and draws run it */
    int draws, instances;
    int largest_side, most_layers;
    int streamed_texels;
    int warning_count;
    char warning[1024]; /* the last */
} watched;

extern watched seen;

/* Runs the tests on OpenGL and again on OpenGL ES. Returns the program's exit status. */
int run_on_both(const struct CMUnitTest *tests, size_t count);

/* Fills in the loader and the reporter, and resets `seen`. */
sinew_gl_desc watch(sinew_gl_desc desc);
/* `desc` may be NULL. */
sinew_gl *open_renderer(const sinew_gl_desc *desc);

/* One node with one mesh. Whatever is left zero is as for a white, unlit square from -0.5 to 0.5 that faces +Z. */
typedef struct card_desc {
    sinew_mesh_desc mesh;
    sinew_material material;
    bool lit;
    sinew_image image; /* for the material's textures */
    bool skinned;      /* to the node, in place of following it */
    sinew_gl_desc renderer;
} card_desc;

/* Its pose's values are the morph weights, the four floats of the property "color", and its visibility. */
typedef struct card {
    sinew_gl *gl;
    sinew_model *model;
    sinew_gl_model *uploaded;
    float matrix[12], values[32];
    sinew_pose pose; /* of the two above */
    sinew_gl_instance instance;
    sinew_gl_batch batch;
    sinew_gl_scene scene; /* on black, seen along -Z without perspective, from -1 to 1 */
} card;

void open_card(card *self, card_desc desc);
void close_card(card *self);

typedef struct picture {
    uint8_t bytes[PICTURE_BYTES];
} picture;

picture capture(const card *self);
/* Opens, captures and closes. */
picture draw_card(card_desc desc);
/* The pixel at a point from -1 to 1, with Y up. */
const uint8_t *pixel_at(const picture *image, double x, double y);
/* The pixels that are not black. */
int count_covered(const picture *image);

#define assert_pixel(image, x, y, red, green, blue)        \
    do {                                                   \
        assert_near(pixel_at(image, x, y)[0], red, 1.5);   \
        assert_near(pixel_at(image, x, y)[1], green, 1.5); \
        assert_near(pixel_at(image, x, y)[2], blue, 1.5);  \
    } while (0)

#define assert_warned(words)                                             \
    do {                                                                 \
        if (!strstr(seen.warning, words))                                \
            fail_msg("\"%s\" does not say \"%s\"", seen.warning, words); \
    } while (0)

#endif
