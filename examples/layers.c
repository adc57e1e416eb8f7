/* A robot arm idles while a second layer, masked to its wrist, fades in. Run it in the folder of arm.glb. */
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <stdio.h>

int main(void) {
    sinew_error error = {0};
    sinew_model *model = NULL;
    sinew_animator *arm = NULL;
    sinew_mask *mask = NULL;
    int wrist = 0;
    if (sinew_model_load("arm.glb", NULL, &model, &error) || sinew_animator_create(model, NULL, &arm, &error) ||
        sinew_mask_create_subtree(sinew_model_rig(model), "arm_wrist_roll", &mask, &error) ||
        sinew_layer_assign(arm, 0, "Idle", "idle", NULL, &error) ||
        sinew_animator_add_layer(arm, "Wrist", 0, mask, SINEW_BLEND_OVERWRITE, &wrist, &error) ||
        sinew_layer_assign(arm, wrist, "Inspect", "inspect", NULL, &error) ||
        sinew_layer_blend_to_weight(arm, wrist, 1, 0.5, &error))
        fprintf(stderr, "%s\n", error.message);

    const int finger = sinew_rig_find_node(sinew_model_rig(model), "arm_finger_left", NULL);
    for (int step = 0; step < 6 && !error.status && !sinew_animator_update(arm, 0.1, &error); step++) {
        const float *matrix = sinew_animator_pose(arm)->matrices + 12 * finger; /* three rows of four */
        printf("wrist layer %.1f, finger at %.2f %.2f %.2f\n", sinew_layer_weight(arm, wrist), matrix[3], matrix[7],
               matrix[11]);
    }

    sinew_mask_release(mask);
    sinew_animator_destroy(arm);
    sinew_model_release(model);
    return error.status != SINEW_OK;
}
