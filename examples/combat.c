/*
 * The fox strikes a three-hit combo, is hit, changes its sword for a spear, vaults a wall and strikes again. All of its
 * animation is in combat.graph.json: this file only gives it inputs, and reacts to its events. Run it in that folder.
 *
 * Each line has the time, where the fox is, and what happened. combat.take.json has the same inputs, for drawing.
 */
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    FPS = 60,
    FRAMES = 456,
    BODY = 0 /* the layer */
};

/* The player and the enemy, as a recording. */
static const struct input {
    int frame;
    const char *parameter;
    double value;
} inputs[] = {{18, "attack", 1}, {30, "attack", 1}, {54, "attack", 1},  {126, "hurt", 1},   {168, "swap", 1},
              {198, "speed", 2}, {312, "speed", 0}, {324, "attack", 1}, {336, "attack", 1}, {360, "attack", 1}};

/* The level marks where a vault starts, and where the fox is as it plants its hand and as it lands. */
static const struct {
    float run_up;
    sinew_place plant, land;
} wall = {1.9F, {{0, 0.1F, 2.78F}, 0}, {{0, 0, 3.6F}, 0}};

typedef struct fighter {
    sinew_animator *animator;
    sinew_place place;
    bool has_spear, vaulted;
} fighter;

static void set(fighter *fox, const char *name, double value, sinew_error *error) {
    sinew_animator_set_parameter(fox->animator, sinew_animator_find_parameter(fox->animator, name, error), value,
                                 error);
}

static void aim(fighter *fox, const char *warp, const sinew_place *target, sinew_error *error) {
    const int found = sinew_animator_find_warp(fox->animator, warp, error);
    sinew_animator_set_warp(fox->animator, found, target, &fox->place, error);
}

static void give_inputs(fighter *fox, int frame, sinew_error *error) {
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (inputs[i].frame == frame)
            set(fox, inputs[i].parameter, inputs[i].value, error);
    const bool is_free = sinew_layer_is_in(fox->animator, BODY, sinew_animator_find_tag(fox->animator, "free", error));
    if (is_free && !fox->vaulted && fox->place.position[2] >= wall.run_up) {
        set(fox, "vault", true, error);
        aim(fox, "plant", &wall.plant, error);
        aim(fox, "land", &wall.land, error);
        fox->vaulted = true;
    }
}

static void follow_root_motion(fighter *fox) {
    float move[3];
    float yaw;
    sinew_animator_root_delta(fox->animator, move, &yaw);
    sinew_place *at = &fox->place;
    at->position[0] += move[0] * cosf(at->yaw) + move[2] * sinf(at->yaw);
    at->position[1] += move[1];
    at->position[2] += move[2] * cosf(at->yaw) - move[0] * sinf(at->yaw);
    at->yaw += yaw;
}

static void say(const fighter *fox, int frame, const char *what, const char *detail) {
    const float *at = fox->place.position;
    printf("%.3f  %.3f %.3f %.3f  %s %s\n", (double)frame / FPS, at[0], at[1], at[2], what, detail);
}

/* A game would turn its weapon's collider on and off here, and change the prop in the fox's hand. */
static void react(fighter *fox, int frame, sinew_error *error) {
    bool swaps = false;
    for (int i = 0; i < sinew_animator_event_count(fox->animator); i++) {
        const sinew_event *event = sinew_animator_event(fox->animator, i);
        if (event->type == SINEW_EVENT_ENTERED && event->layer == BODY)
            say(fox, frame, "enters", event->state);
        if (!event->data)
            continue;
        if (!strcmp(event->data->name, "hit"))
            say(fox, frame, event->type == SINEW_EVENT_ENDED ? "harmless" : "dangerous", sinew_clip_name(event->clip));
        else if (event->type == SINEW_EVENT_ENDED)
            say(fox, frame, "reaches", event->data->name);
        else if (!strcmp(event->data->name, "swap"))
            swaps = true;
    }
    if (swaps) {
        fox->has_spear = !fox->has_spear;
        const int clips = fox->has_spear ? sinew_animator_find_clip_set(fox->animator, "spear", error) : -1;
        sinew_animator_set_clip_set(fox->animator, clips, SINEW_WITH(sinew_play_options, .fade = 0.25), error);
        say(fox, frame, "draws", fox->has_spear ? "spear" : "sword");
    }
}

int main(void) {
    sinew_error error = {0};
    sinew_model *model = NULL;
    sinew_graph *graph = NULL;
    fighter fox = {0};
    if (!sinew_model_load("character.glb", NULL, &model, &error) &&
        !sinew_graph_load("combat.graph.json", NULL, NULL, &graph, &error))
        sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &fox.animator, &error);

    for (int frame = 0; frame < FRAMES && !error.status; frame++) {
        give_inputs(&fox, frame, &error);
        sinew_animator_update(fox.animator, 1.0 / FPS, &error);
        follow_root_motion(&fox);
        react(&fox, frame + 1, &error);
    }

    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    sinew_animator_destroy(fox.animator);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return error.status != SINEW_OK;
}
