/* What the fuzzers of models share: any bytes are loaded, and a model that is accepted is played, deformed and
 * measured. */
#ifndef SINEW_FUZZ_MODELS_H
#define SINEW_FUZZ_MODELS_H

#include "messages.h"

#include <sinew/io.h>
#include <sinew/sinew.h>

#include <string.h>

enum {
    MOST_USED = 8 /* clips and parts, so that inputs stay quick */
};

/* Every file is the input itself, and none may lie outside the model's folder. */
static sinew_status lend(void *user, const char *path, const void **bytes, size_t *size, sinew_error *reason) {
    (void)reason;
    REQUIRE(strncmp(path, "folder/", 7) == 0 && !strstr(path, "/../") && !strchr(path, '\\'));
    *bytes = ((const sinew_image *)user)->bytes;
    *size = ((const sinew_image *)user)->byte_count;
    return strstr(path, "none") ? SINEW_ERROR_FILE : SINEW_OK;
}

static void deform(const sinew_model *model, int part, const sinew_pose *pose) {
    const sinew_mesh_desc *mesh = sinew_mesh_data(sinew_model_part(model, part)->mesh);
    const int count = mesh->vertex_count;
    const sinew_vertices vertices = {.size = sizeof vertices,
                                     .capacity = count,
                                     .positions = malloc(3 * sizeof(float) * (size_t)count),
                                     .normals = mesh->normals ? malloc(3 * sizeof(float) * (size_t)count) : NULL,
                                     .tangents = mesh->tangents ? malloc(4 * sizeof(float) * (size_t)count) : NULL};
    REQUIRE(sinew_model_deform(model, part, pose, &vertices, &error) == SINEW_OK);
    (void)sinew_model_part_visible(model, part, pose);
    free(vertices.positions);
    free(vertices.normals);
    free(vertices.tangents);
}

static void play(const sinew_model *model) {
    sinew_animator *animator = NULL;
    REQUIRE(sinew_animator_create(model, NULL, &animator, &error) == SINEW_OK);
    const sinew_play_options *fade = SINEW_WITH(sinew_play_options, .fade = 0.5);
    for (int clip = 0; clip < sinew_model_clip_count(model) && clip < MOST_USED; clip++) {
        REQUIRE(sinew_layer_play_clip(animator, 0, clip, SINEW_PLAYBACK_LOOP_FORWARD, 1, fade, &error) == SINEW_OK);
        REQUIRE(sinew_animator_update(animator, 0.25, &error) == SINEW_OK);
        REQUIRE(sinew_animator_update(animator, sinew_clip_duration(sinew_model_clip(model, clip)) * 0.7, &error) ==
                SINEW_OK);
    }
    const sinew_pose *pose = sinew_animator_pose(animator);
    for (int part = 0; part < sinew_model_part_count(model) && part < MOST_USED; part++)
        deform(model, part, pose);
    sinew_box box;
    /* Huge numbers may overflow, which must then be reported. */
    REQUIRE(sinew_model_bounds(model, pose, &box, &error) == SINEW_OK || strstr(error.message, "not finite"));
    sinew_animator_destroy(animator);
}

static inline int load_and_play(const uint8_t *data, size_t size) {
    int errors = 0;
    sinew_image file = {.bytes = data, .byte_count = size};
    const sinew_load_options options = {.size = sizeof options,
                                        .name = "folder/model",
                                        .limits = SINEW_WITH(sinew_limits, .memory_bytes = 4 << 20),
                                        .reader = {lend, NULL, &file},
                                        .reporter = {count_errors, &errors}};
    sinew_model *model = NULL;
    const sinew_status status = sinew_model_load_memory(data, size, &options, &model, &error);
    REQUIRE((status == SINEW_OK) == (model != NULL) && status != SINEW_ERROR_ARGUMENT && !errors);
    if (model)
        play(model);
    else
        count_errors(&errors, &(sinew_problem){.message = error.message});
    sinew_model_release(model);
    return 0;
}

#endif
