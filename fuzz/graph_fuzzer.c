/* Loads any bytes as a graph and as a mask for the demo character. A graph that is accepted is played. */
#include "messages.h"

#include <sinew/io.h>
#include <sinew/root_motion.h>
#include <sinew/sinew.h>

#include <string.h>

static const sinew_model *character(void) {
    static sinew_model *model;
    if (!model)
        REQUIRE(!sinew_model_load(SOURCE_DIR "/examples/character.glb",
                                  SINEW_WITH(sinew_load_options, .skip_meshes = true), &model, &error));
    return model;
}

static void play(sinew_animator *animator) {
    const sinew_graph *graph = sinew_animator_graph(animator);
    const double steps[] = {0, 0.016, 0.3, 0.05, 2.5, 0.1, 1e6, 0.016};
    for (int step = 0; step < (int)(sizeof steps / sizeof *steps); step++) {
        for (int i = 0; i < sinew_graph_parameter_count(graph); i++) {
            const bool is_float = sinew_graph_parameter(graph, i)->type == SINEW_PARAMETER_FLOAT;
            REQUIRE(!sinew_animator_set_parameter(animator, i,
                                                  is_float ? (step + i) % 5 * 0.6 - 0.6 : (step + i) / 2 % 2, &error));
        }
        const int sets = sinew_graph_clip_set_count(graph);
        REQUIRE(!sinew_animator_set_clip_set(animator, step % (sets + 1) - 1,
                                             SINEW_WITH(sinew_play_options, .fade = 0.1), &error));
        for (int i = 0; i < sinew_graph_warp_count(graph); i++)
            REQUIRE(!sinew_animator_set_warp(animator, i, &(sinew_place){{1, 0, (float)step}, 1}, NULL, &error));
        /* Only IK and look-at constraints have a target. */
        for (int i = 0; i < sinew_graph_constraint_count(graph); i++)
            sinew_constraint_set_target(animator, i, (const float[]){0.2F, 0.1F * (float)step, 0}, 0.7F, NULL);
        REQUIRE(!sinew_animator_update(animator, steps[step], &error));
    }
}

static bool is_about_a_modifier(const char *message) {
    static const char *const prefixes[] = {"the face: ", "springs: ", "feet: "};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(message, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void try_graph(const uint8_t *data, size_t size, const sinew_model *model) {
    int errors = 0;
    sinew_graph *graph = NULL;
    const sinew_status status = sinew_graph_load_memory(
        data, size, SINEW_WITH(sinew_graph_context, .model = model, .tools = sinew_motion_tools()),
        SINEW_WITH(sinew_text_options, .reporter = {count_errors, &errors}), &graph, &error);
    REQUIRE((status == SINEW_OK) == (graph != NULL) && (status == SINEW_OK) == (errors == 0));
    sinew_animator *animator = NULL;
    if (graph &&
        !sinew_animator_create(character(), SINEW_WITH(sinew_animator_options, .graph = graph), &animator, &error))
        play(animator);
    /* A load with the model checks names. Whether constraints, feet, springs or a face fit is left to the animator. */
    REQUIRE(!graph || !model || animator || sinew_graph_constraint_count(graph) || is_about_a_modifier(error.message));
    sinew_animator_destroy(animator);
    sinew_graph_release(graph);
}

/* What is printed must read back the same. */
static void try_mask(const uint8_t *data, size_t size) {
    const sinew_rig *rig = sinew_model_rig(character());
    sinew_mask *mask = NULL;
    if (sinew_mask_load_memory(data, size, rig, NULL, NULL, &mask, &error) != SINEW_OK)
        return;
    char text[16384];
    size_t length = 0;
    sinew_mask *again = NULL;
    REQUIRE(!sinew_mask_print(mask, rig, text, sizeof text, &length, &error) && length < sizeof text);
    REQUIRE(!sinew_mask_load_memory(text, length, rig, NULL, NULL, &again, &error));
    for (int node = 0; node < sinew_rig_node_count(rig); node++) {
        REQUIRE(sinew_mask_node_weight(mask, node) == sinew_mask_node_weight(again, node));
        for (int target = 0; target < sinew_rig_node(rig, node)->target_count; target++)
            REQUIRE(sinew_mask_target_weight(mask, node, target) == sinew_mask_target_weight(again, node, target));
    }
    sinew_mask_release(again);
    sinew_mask_release(mask);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_graph(data, size, size % 4 ? character() : NULL);
    try_mask(data, size);
    return 0;
}
