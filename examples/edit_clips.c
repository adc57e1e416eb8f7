/*
 * Makes new clips from the fox's own: a slow walk backward on the spot, and over it a loop of the middle of its wave,
 * for one arm only. Run it in the folder of character.glb.
 */
#include <sinew/io.h>
#include <sinew/motion.h>
#include <sinew/sinew.h>

#include <stdio.h>

enum {
    STEPS = 4
};

/* Prints what a clip holds. */
static sinew_status describe(const sinew_clip *clip, sinew_error *error) {
    sinew_curves *curves = NULL;
    if (sinew_curves_read(clip, &curves, error))
        return error->status;
    int keys = 0;
    for (int i = 0; i < sinew_curves_count(curves); i++)
        keys += sinew_curves_get(curves, i)->key_count;
    printf("%s: %.2f s, %d curves, %d keys\n", sinew_clip_name(clip), sinew_clip_duration(clip),
           sinew_curves_count(curves), keys);
    sinew_curves_destroy(curves);
    return SINEW_OK;
}

/* Each edit makes a new clip. The animator keeps the last of them alive. */
static sinew_status add_clips(sinew_animator *fox, const sinew_model *model, sinew_error *error) {
    const int walk = sinew_model_find_clip(model, "WalkForward", error);
    const int wave = sinew_model_find_clip(model, "Wave", error);
    sinew_clip *legs[STEPS] = {NULL};
    sinew_clip *arm[STEPS] = {NULL};
    sinew_mask *mask = NULL;
    const bool failed =
        walk < 0 || wave < 0 ||
        sinew_clip_in_place(sinew_model_clip(model, walk), "Root", SINEW_ROOT_X | SINEW_ROOT_Z, &legs[0], error) ||
        sinew_clip_change_speed(legs[0], -0.5, &legs[1], error) || sinew_clip_resample(legs[1], 15, &legs[2], error) ||
        sinew_clip_rename(legs[2], "Moonwalk", &legs[3], error) ||

        sinew_mask_create_subtree(sinew_model_rig(model), "UpperArm_L", &mask, error) ||
        sinew_clip_keep_curves(sinew_model_clip(model, wave), mask, SINEW_CURVES_ALL, &arm[0], error) ||
        sinew_clip_trim(arm[0], 0.5, 1.3, &arm[1], error) || sinew_clip_close_loop(arm[1], NULL, &arm[2], error) ||
        sinew_clip_rename(arm[2], "KeepWaving", &arm[3], error) ||

        describe(legs[3], error) || describe(arm[3], error) || sinew_animator_set_clip(fox, legs[3], error) ||
        sinew_animator_set_clip(fox, arm[3], error);
    for (int i = 0; i < STEPS; i++) {
        sinew_clip_release(legs[i]);
        sinew_clip_release(arm[i]);
    }
    sinew_mask_release(mask);
    return failed ? error->status : SINEW_OK;
}

int main(void) {
    sinew_error error = {0};
    sinew_model *model = NULL;
    sinew_animator *fox = NULL;
    int layer = 0;
    /* The wave's layer needs no mask, as its clip has no curves outside the arm. */
    if (sinew_model_load("character.glb", NULL, &model, &error) || sinew_animator_create(model, NULL, &fox, &error) ||
        add_clips(fox, model, &error) || sinew_layer_assign(fox, 0, "Walk", "Moonwalk", NULL, &error) ||
        sinew_animator_add_layer(fox, "Arm", 1, NULL, SINEW_BLEND_OVERWRITE, &layer, &error) ||
        sinew_layer_assign(fox, layer, "Wave", "KeepWaving", NULL, &error))
        fprintf(stderr, "%s\n", error.message);

    const int root = sinew_rig_find_node(sinew_model_rig(model), "Root", NULL);
    const int hand = sinew_rig_find_node(sinew_model_rig(model), "Hand_L", NULL);
    for (int step = 1; step <= 4 && !error.status && !sinew_animator_update(fox, 0.3, &error); step++) {
        const float *matrices = sinew_animator_pose(fox)->matrices; /* three rows of four for each node */
        printf("%.1f s: root at z %.2f, hand at y %.2f\n", 0.3 * step, matrices[12 * root + 11],
               matrices[12 * hand + 7]);
    }

    sinew_animator_destroy(fox);
    sinew_model_release(model);
    return error.status != SINEW_OK;
}
