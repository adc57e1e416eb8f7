/* Code moves a mouth while a clip goes on blinking the eyes. Run it in the folder of character.glb. */
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <stdio.h>

enum {
    SHAPES = 3,
    STEPS = 4
};

static const char *const shape_names[SHAPES] = {"aa", "ee", "oo"};
/* What a lip-sync tool would give: the weight of each shape, step by step. */
static const float speech[STEPS][SHAPES] = {{1, 0, 0}, {0.5F, 0.5F, 0}, {0, 0.2F, 0.8F}, {0, 0, 0}};

static void print_weights(const sinew_pose *pose, int node) {
    const sinew_node_desc *face = sinew_rig_node(pose->rig, node);
    for (int i = 0; i < face->target_count; i++)
        printf("%s %.1f%s", face->target_names[i], sinew_pose_weights(pose, node)[i],
               i + 1 < face->target_count ? ", " : "\n");
}

static void talk(sinew_animator *fox, sinew_error *error) {
    const sinew_pose *pose = sinew_animator_pose(fox);
    const int face = sinew_rig_find_node(pose->rig, "Face", error);
    int shapes[SHAPES];
    for (int i = 0; i < SHAPES; i++)
        shapes[i] = sinew_animator_find_target_name(fox, shape_names[i], error);

    for (int step = 0; step < STEPS && !error->status; step++) {
        for (int i = 0; i < SHAPES; i++) /* -1 reaches every node with the shape, such as separate teeth */
            sinew_animator_override_target(fox, -1, shapes[i], speech[step][i], 1, error);
        if (!sinew_animator_update(fox, 1.0 / 3, error))
            print_weights(pose, face);
    }
}

int main(void) {
    sinew_error error = {0};
    sinew_model *model = NULL;
    sinew_animator *fox = NULL;
    if (!sinew_model_load("character.glb", NULL, &model, &error) && !sinew_animator_create(model, NULL, &fox, &error) &&
        !sinew_layer_assign(fox, 0, "Blink", "Blink", NULL, &error))
        talk(fox, &error);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    sinew_animator_destroy(fox);
    sinew_model_release(model);
    return error.status != SINEW_OK;
}
