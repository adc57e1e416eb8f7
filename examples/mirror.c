/* The fox has one wave, with its left hand. Its mirror image waves with the right. Run it beside character.glb. */
#include <sinew/io.h>
#include <sinew/mirror.h>
#include <sinew/sinew.h>

#include <stdio.h>

static void print_hands(const char *what, sinew_animator *fox) {
    const sinew_pose *pose = sinew_animator_pose(fox);
    const float *left = pose->matrices + 12 * sinew_rig_find_node(pose->rig, "Hand_L", NULL);
    const float *right = pose->matrices + 12 * sinew_rig_find_node(pose->rig, "Hand_R", NULL);
    printf("%s: the %s hand is up\n", what, left[7] > right[7] ? "left" : "right");
}

int main(void) {
    sinew_error error = {0};
    sinew_model *model = NULL;
    sinew_animator *fox = NULL;
    sinew_clip *mirrored = NULL;
    /* This option is all that mirrored states need, whether a graph has them or code assigns them. */
    const sinew_animator_options options = {.size = sizeof options, .mirror = sinew_clip_mirror};
    const sinew_assign_options other_side = {.size = sizeof other_side, .set_mirror = true, .mirror = true};
    bool failed = sinew_model_load("character.glb", NULL, &model, &error) ||
                  sinew_animator_create(model, &options, &fox, &error) ||
                  sinew_layer_assign(fox, 0, "Greet", "Wave", NULL, &error) || sinew_animator_update(fox, 0.8, &error);
    if (!failed)
        print_hands("as made", fox);

    failed = failed || sinew_layer_assign(fox, 0, "Greet", "Wave", &other_side, &error) ||
             sinew_animator_update(fox, 0, &error);
    if (!failed)
        print_hands("a mirrored state", fox);

    /* A mirrored clip is an ordinary one. It keeps its name, so here it takes the original's place. */
    const int wave = failed ? -1 : sinew_model_find_clip(model, "Wave", &error);
    failed = wave < 0 ||
             sinew_clip_mirror(sinew_model_clip(model, wave), SINEW_WITH(sinew_mirror_options, .model = model),
                               &mirrored, &error) ||
             sinew_animator_set_clip(fox, mirrored, &error) ||
             sinew_layer_play_clip(fox, 0, wave, SINEW_PLAYBACK_ONCE_FORWARD, 1, NULL, &error) ||
             sinew_animator_update(fox, 0.8, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        print_hands("a mirrored clip", fox);
    sinew_clip_release(mirrored);
    sinew_animator_destroy(fox);
    sinew_model_release(model);
    return failed;
}
