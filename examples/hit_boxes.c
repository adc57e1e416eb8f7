/* A headless server that keeps hit boxes for 10,000 characters. Run it in the folder of character.glb. */
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <stdio.h>

enum {
    CHARACTERS = 10000,
    TICKS = 6,
    BOXES = 3
};

static const char *const box_nodes[BOXES] = {"Head", "Chest", "Hips"};
static const float box_radius = 0.15F;

/* A character without meshes that poses only the nodes with hit boxes, and their ancestors. */
static sinew_status create_prototype(sinew_animator **prototype, sinew_error *error) {
    sinew_mask_entry entries[BOXES];
    for (int i = 0; i < BOXES; i++)
        entries[i] = (sinew_mask_entry){.size = sizeof *entries, .path = box_nodes[i]};
    sinew_model *model = NULL;
    sinew_graph *graph = NULL;
    sinew_mask *boxes = NULL;
    const bool failed =
        sinew_model_load("character.glb", SINEW_WITH(sinew_load_options, .skip_meshes = true), &model, error) ||
        sinew_graph_load("character.graph.json", NULL, NULL, &graph, error) ||
        sinew_mask_create(sinew_model_rig(model), entries, BOXES, NULL, &boxes, error) ||
        sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), prototype, error) ||
        sinew_animator_set_detail(*prototype, boxes, false, error);
    sinew_mask_release(boxes); /* the animator keeps what it uses */
    sinew_graph_release(graph);
    sinew_model_release(model);
    return failed ? error->status : SINEW_OK;
}

/* Whether a shot along Z at this height, in the character's own space, passes through a node's sphere. */
static bool hits(const sinew_animator *character, int node, float height) {
    const float *matrix = sinew_animator_pose(character)->matrices + 12 * node; /* three rows of four */
    const float across = matrix[3], up = matrix[7] - height;
    return across * across + up * up < box_radius * box_radius;
}

static void serve(const sinew_animator *prototype, sinew_animator **crowd, sinew_pool *pool, sinew_error *error) {
    const int speed = sinew_animator_find_parameter(prototype, "speed", error);
    const int jump = sinew_animator_find_parameter(prototype, "jump", error);
    for (int i = 0; i < CHARACTERS && !error->status; i++) /* they run at different speeds, and every fourth jumps */
        if (!sinew_animator_clone(prototype, &crowd[i], error) &&
            !sinew_animator_set_parameter(crowd[i], speed, 2.0 * i / CHARACTERS, error) && i % 4 == 0)
            sinew_animator_set_trigger(crowd[i], jump, false, error);
    for (int tick = 0; tick < TICKS && !error->status; tick++)
        sinew_crowd_update(crowd, CHARACTERS, 1.0 / 12, sinew_pool_parallel(pool), error);

    for (int box = 0; box < BOXES && !error->status; box++) {
        const int node = sinew_rig_find_node(sinew_animator_pose(prototype)->rig, box_nodes[box], error);
        int count = 0;
        for (int i = 0; i < CHARACTERS && node >= 0; i++)
            count += hits(crowd[i], node, 0.9F);
        printf("%s: %d hit\n", box_nodes[box], count);
    }
}

int main(void) {
    static sinew_animator *crowd[CHARACTERS];
    sinew_error error = {0};
    sinew_animator *prototype = NULL;
    sinew_pool *pool = NULL;
    if (!create_prototype(&prototype, &error) && !sinew_pool_create(4, NULL, &pool, &error))
        serve(prototype, crowd, pool, &error);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);

    for (int i = 0; i < CHARACTERS; i++)
        sinew_animator_destroy(crowd[i]);
    sinew_animator_destroy(prototype);
    sinew_pool_destroy(pool);
    return error.status != SINEW_OK;
}
