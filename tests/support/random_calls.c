/* Random use of an animator, and the checks that must hold after any. */
#include "support/random_character.h"

#include <sinew/root_motion.h>

#include <math.h>
#include <string.h>

typedef struct caller {
    sinew_animator *animator;
    dice *d;
    bool wild;
} caller;

/* Times, rates and weights may be extreme. Lengths stay small enough for their products to fit a float. */
static double number(const caller *c, double low, double high) {
    static const double odd[] = {0, 1, -1, 0.5, 1e-6, 1e-30, 5e-324, 1e9, 3.2e7, 1e300, NAN, INFINITY};
    return c->wild && !roll(c->d, 4) ? odd[roll(c->d, 12)] : roll_between(c->d, low, high);
}

static float length(const caller *c) {
    static const float odd[] = {0, 1e-30F, 1000, NAN};
    return c->wild && !roll(c->d, 4) ? odd[roll(c->d, 4)] : (float)roll_between(c->d, -1, 1);
}

static float share(const caller *c) {
    const double value = number(c, 0, 1.2);
    return isfinite(value) ? (float)fmin(value, 1e30) : (float)value;
}

static int index_below(const caller *c, int count) {
    return c->wild && !roll(c->d, 16) ? roll(c->d, 64) - 2 : roll(c->d, count > 0 && count <= 256 ? count : 1);
}

static sinew_status with_mask(const caller *c, int layer, int use) {
    const char name[] = {'m', (char)('0' + roll(c->d, 4)), '\0'};
    sinew_mask *mask;
    sinew_status status = make_mask(sinew_animator_pose(c->animator)->rig, c->d, &mask);
    if (!status && use == 0)
        status = sinew_layer_set_mask(c->animator, layer, mask, NULL);
    else if (!status && use == 1)
        status = sinew_animator_set_detail(c->animator, mask, roll(c->d, 2), NULL);
    else if (!status)
        status =
            sinew_animator_add_layer(c->animator, name, share(c), mask, (sinew_blend)index_below(c, 3), NULL, NULL);
    sinew_mask_release(mask);
    return status;
}

static bool is_game(const sinew_animator *animator) {
    return sinew_graph_clip_set_count(sinew_animator_graph(animator));
}

static sinew_status swap_graph(const caller *c) {
    sinew_graph *graph = NULL;
    const unsigned game = is_game(c->animator) && roll(c->d, 8) ? GRAPH_GAME : 0;
    sinew_status status = make_graph(c->d, 3, GRAPH_CONDITIONS | GRAPH_CUTS | GRAPH_EXTRAS | game, NULL, &graph);
    status = status ? status : sinew_animator_set_graph(c->animator, graph, NULL);
    sinew_graph_release(graph);
    return status;
}

/* From another rig, so that it is bound by name. */
static sinew_status swap_clip(const caller *c) {
    static random_character other;
    sinew_status status = make_character(&other, c->d, false, NULL);
    status =
        status ? status : sinew_animator_set_clip(c->animator, sinew_model_clip(other.model, roll(c->d, CLIPS)), NULL);
    sinew_model_release(other.model);
    return status;
}

static sinew_status edit(const caller *c, int layer) {
    static const char *const states[] = {"s0", "s1", "s9", "s0.c1", "s1.c2.c0", "ANY"};
    static const char *const clips[] = {"c0", "c2", "c3", NULL, "nothing"};
    sinew_assign_options options = {.size = sizeof options, .set_speed = roll(c->d, 2), .speed = number(c, -2, 2)};
    options.set_loop = roll(c->d, 2);
    options.loop = roll(c->d, 2);
    const char *clip = clips[roll(c->d, 5)];
    switch (roll(c->d, 11)) {
    case 8:
        return sinew_layer_assign_pose(c->animator, layer, states[roll(c->d, 6)], NULL);
    case 9:
        return sinew_animator_move_layer(c->animator, layer, index_below(c, 3), NULL);
    case 10:
        return roll(c->d, 3) ? sinew_layer_assign_pose(c->animator, layer, "s1", NULL)
                             : sinew_animator_remove_layer(c->animator, layer, NULL);
    case 0:
        return swap_graph(c);
    case 1:
        return swap_clip(c);
    case 2:
        return sinew_layer_set_reference(c->animator, layer, clip, number(c, 0, 1), NULL);
    case 3:
        return sinew_animator_set_root_motion(c->animator, options.loop ? "n0" : NULL, (unsigned)index_below(c, 16),
                                              NULL);
    case 4:
    case 5:
        return with_mask(c, layer, roll(c->d, 3));
    default:
        return sinew_layer_assign(c->animator, layer, states[roll(c->d, 6)], clip, &options, NULL);
    }
}

static sinew_status constrain(const caller *c) {
    const int constraint = index_below(c, 7);
    float values[10];
    for (int k = 0; k < 10; k++)
        values[k] = length(c);
    sinew_transform transform = {.scale = {1, roll(c->d, 4) ? 1 : values[9], 1}};
    memcpy(transform.translation, values, sizeof transform.translation);
    memcpy(transform.rotation, values + 3, sizeof transform.rotation);
    switch (roll(c->d, 7)) {
    case 4:
        return sinew_constraint_set_rotation(c->animator, constraint, values[9] > 0 ? values : NULL, NULL);
    case 5:
        return sinew_constraint_set_weight(c->animator, constraint, share(c), NULL);
    case 0:
        return sinew_constraint_set_pole(c->animator, constraint, roll(c->d, 2) ? values : NULL, NULL);
    case 1:
        return sinew_constraint_set_transform(c->animator, constraint, &transform, share(c), NULL);
    case 2:
        return sinew_animator_override_weights(c->animator, values[9] > 0 ? values : NULL, roll(c->d, 5), NULL);
    case 3:
        return sinew_animator_override_target(c->animator, roll(c->d, 3) - 1, constraint, values[0], share(c), NULL);
    default:
        return sinew_constraint_set_target(c->animator, constraint, values, share(c), NULL);
    }
}

static sinew_status give_pose(const caller *c, int layer) {
    sinew_transform transforms[3];
    int nodes[3];
    float weights[3];
    for (int i = 0; i < 3; i++) {
        transforms[i] = (sinew_transform){.scale = {1, 1, 1}};
        for (int k = 0; k < 3; k++)
            transforms[i].rotation[k] = transforms[i].translation[k] = length(c);
        transforms[i].rotation[3] = weights[i] = length(c);
        nodes[i] = index_below(c, 3);
    }
    sinew_pose_input input = {.size = sizeof input, .transforms = transforms, .weights = weights};
    input.nodes = roll(c->d, 2) ? nodes : NULL;
    input.targets = roll(c->d, 2) ? nodes : NULL;
    input.transform_count = roll(c->d, 4);
    input.weight_count = roll(c->d, 4);
    input.parts = (unsigned)index_below(c, 8);
    const uint8_t each_parts[] = {(uint8_t)index_below(c, 8), SINEW_POSE_ROTATION, 0};
    input.each_parts = roll(c->d, 2) ? each_parts : NULL;
    input.model_space = roll(c->d, 2);
    return sinew_layer_set_pose(c->animator, layer, &input, NULL);
}

static void ignore_decision(void *user, const sinew_decision *decision) {
    (void)user;
    (void)decision;
}

static sinew_status game_call(const caller *c, int layer, sinew_play_options play) {
    play.easing = (sinew_easing)index_below(c, 4);
    sinew_place target = {.yaw = 4 * length(c)};
    for (int k = 0; k < 3; k++)
        target.position[k] = length(c);
    switch (roll(c->d, 6)) {
    case 0:
        sinew_animator_set_seed(c->animator, (uint32_t)roll(c->d, 256));
        sinew_animator_inspect(c->animator, ignore_decision, NULL);
        return SINEW_OK;
    case 1:
        return sinew_layer_ease_to_weight(c->animator, layer, share(c), play.fade, play.easing, NULL);
    case 2:
    case 3:
        return sinew_animator_set_warp(c->animator, index_below(c, 1), roll(c->d, 8) ? &target : NULL, NULL, NULL);
    default:
        return sinew_animator_set_clip_set(c->animator, index_below(c, 3) - 1, &play, NULL);
    }
}

sinew_status random_call(sinew_animator *animator, dice *d, bool wild, bool edits) {
    const caller c = {animator, d, wild};
    const int layer = index_below(&c, sinew_animator_layer_count(animator));
    const int index = index_below(&c, 4);
    const double time = number(&c, 0, 0.8);
    const float amount = share(&c);
    const sinew_play_options play = {sizeof play, roll(d, 4) ? time : 0, amount / 1.2, .inertial = !roll(d, 4)};
    if (is_game(animator) && !roll(d, 6))
        return game_call(&c, layer, play);
    switch (roll(d, 26)) {
    case 0:
        return sinew_layer_blend_to_weight(animator, layer, amount, play.fade, NULL);
    case 1:
        return sinew_layer_set_blend(animator, layer, (sinew_blend)index, NULL);
    case 2:
    case 3:
        return sinew_layer_transition(animator, layer, index, &play, NULL);
    case 4:
        return sinew_layer_play_clip(animator, layer, index, (sinew_playback)index_below(&c, 7), amount, &play, NULL);
    case 5:
        return sinew_layer_set_paused(animator, layer, index == 0, NULL);
    case 6:
        return index ? sinew_layer_set_cursor(animator, layer, amount, NULL) : sinew_layer_reset(animator, layer, NULL);
    case 7:
        return index ? sinew_layer_set_rate(animator, layer, amount, NULL)
                     : sinew_animator_set_speed(animator, 3 * time, NULL);
    case 8:
        return sinew_layer_play_one_shot(animator, layer, index, amount, play.fade, time, NULL);
    case 9:
        return index ? sinew_animator_set_trigger(animator, 4, index == 1, NULL)
                     : sinew_layer_stop_one_shot(animator, layer, time, NULL);
    case 10:
    case 11:
        return sinew_animator_set_parameter(animator, index, index < 2 ? number(&c, -2, 2) : roll(d, 2), NULL);
    case 12:
    case 13:
        return constrain(&c);
    case 14:
    case 15:
    case 16:
        return edits ? edit(&c, layer) : sinew_layer_play(animator, layer, index, NULL);
    case 19:
    case 20:
        return give_pose(&c, layer);
    case 17:
        return sinew_animator_explain(animator, time, ignore_decision, NULL, NULL);
    case 18:
        return sinew_animator_advance(animator, time, NULL);
    default:
        return sinew_animator_update(animator, time / 4, NULL);
    }
}

static bool all_finite(const float *values, int count) {
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool layer_sound(const sinew_animator *animator, int layer) {
    sinew_playing playing[256];
    const int count = sinew_layer_playing_clips(animator, layer, playing, 256);
    double shares = 0;
    for (int i = 0; i < count; i++) {
        if (!(playing[i].time >= 0 &&
              playing[i].time <= sinew_clip_duration(sinew_animator_clip(animator, playing[i].clip)) + 1e-6))
            return false;
        shares += playing[i].weight;
    }
    const double cursor = sinew_layer_cursor(animator, layer);
    return (shares <= 1 + 1e-6 || sinew_layer_one_shot(animator, layer) >= 0) && cursor >= 0 && cursor <= 1 + 1e-9 &&
           isfinite(sinew_layer_progress(animator, layer) + sinew_layer_time(animator, layer) +
                    sinew_layer_fade_progress(animator, layer)) &&
           sinew_layer_influence(animator, layer, 2) <= 1 && strlen(sinew_layer_state(animator, layer)) &&
           strlen(sinew_layer_previous_state(animator, layer));
}

bool results_sound(sinew_animator *animator) {
    const sinew_pose *pose = sinew_animator_pose(animator);
    float motion[4];
    sinew_animator_root_delta(animator, motion, motion + 3);
    bool sound = all_finite(pose->matrices, 12 * sinew_rig_node_count(pose->rig)) &&
                 all_finite(pose->values, sinew_rig_value_count(pose->rig)) && all_finite(motion, 4);
    for (int i = 0; i < sinew_animator_event_count(animator); i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        sound &= event->time >= 0 && event->weight >= 0 && event->weight <= 1.001F && strlen(event->state) &&
                 (!event->data || strlen(event->data->name));
    }
    for (int layer = 0; layer < sinew_animator_layer_count(animator); layer++)
        sound &= layer_sound(animator, layer);
    return sound;
}
