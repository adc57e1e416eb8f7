/* The calls that drive a layer. None allocates. */
#include "animator/inertia.h"
#include "control/ways.h"

#include <float.h>

sinew_status sinew_layer_ease_to_weight(sinew_animator *animator, int layer, float weight, double time,
                                        sinew_easing easing, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_finite("weight", weight, error));
    SN_TRY(sn_check_not_negative("time", time, error));
    SN_TRY(sn_check_enum("sinew_easing", (int)easing, SINEW_EASING_IN_OUT, error));
    const sn_layer own = sn_body_layer(&animator->body, layer);
    const sinew_layer_desc *desc = &own.bound->source->desc;
    if (desc->weight_parameter)
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "the weight of layer \"%.200s\" follows the parameter \"%.200s\": set that", desc->name,
                       desc->weight_parameter);
    sn_layer_state *state = own.state;
    const bool interrupts = state->weight > 0 && sn_layer_fading(state, 0);
    state->target_weight = (float)sn_clamp(weight, 0, 1);
    state->weight_time = time;
    state->weight_easing = time > SN_REACH ? (uint8_t)easing : SINEW_EASING_LINEAR;
    state->weight_span = state->weight_easing ? (float)fmin(time, FLT_MAX) : 0;
    if (time == 0)
        state->weight = state->target_weight;
    if (time > 0)
        sn_way_begin(&own, interrupts, 0);
    else if (!sn_layer_fading(state, 0))
        sn_way_end(&own, &sn_layer_ways(&own)->layer);
    sn_ways_refresh(&own, 0);
    SN_RECORD(animator, "blendToWeight layer:L weight:f time:d easing?e", layer, weight, time, SINEW_ENUM_EASING,
              easing);
    return SINEW_OK;
}

sinew_status sinew_layer_blend_to_weight(sinew_animator *animator, int layer, float weight, double time,
                                         sinew_error *error) {
    return sinew_layer_ease_to_weight(animator, layer, weight, time, SINEW_EASING_LINEAR, error);
}

sinew_status sinew_layer_set_weight(sinew_animator *animator, int layer, float weight, sinew_error *error) {
    return sinew_layer_blend_to_weight(animator, layer, weight, 0, error);
}

sinew_status sinew_layer_set_mask(sinew_animator *animator, int layer, const sinew_mask *mask, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_mask_fits(mask, animator->pose.rig, error));
    if (mask != animator->body.masks[layer])
        sn_animator_settle(animator);
    sn_animator_put_mask(animator, layer, mask);
    SN_RECORD(animator, "setMask layer:L mask:M", layer, mask);
    return SINEW_OK;
}

sinew_status sinew_layer_set_blend(sinew_animator *animator, int layer, sinew_blend blend, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_enum("sinew_blend", (int)blend, SINEW_BLEND_MODEL_SPACE, error));
    sn_body_layer(&animator->body, layer).state->blend = (uint8_t)blend;
    SN_RECORD(animator, "setBlendType layer:L blendType:e", layer, SINEW_ENUM_BLEND, blend);
    return SINEW_OK;
}

static SN_NOINLINE void note_cut(sinew_animator *animator, int layer, sn_entry entry) {
    sn_stack_scratch stack;
    sn_workspace workspace;
    sn_animator_workspace(animator, &stack, &workspace);
    sn_inertia_note_cut(animator, &workspace, &(sn_cut){.entry = entry, .layer = layer});
}

void sn_animator_enter(sinew_animator *animator, int layer, const sn_entry *entry) {
    if (sn_is_inertial(entry))
        note_cut(animator, layer, *entry);
    const sn_layer own = sn_body_layer(&animator->body, layer);
    sn_layer_enter(&own, entry);
}

sinew_status sn_read_play_options(sn_entry *entry, const sinew_play_options *options, sinew_error *error) {
    sinew_play_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(sn_check_fade(given.fade, given.offset, error));
    SN_TRY(sn_check_enum("sinew_easing", (int)given.easing, SINEW_EASING_IN_OUT, error));
    entry->fade = given.fade;
    entry->offset = given.offset;
    entry->inertial = given.inertial;
    entry->easing = given.easing;
    return SINEW_OK;
}

/* Leaves what the options said in `*entry`. */
static sinew_status enter(sinew_animator *animator, int layer, sn_entry *entry, const sinew_play_options *options,
                          sinew_error *error) {
    SN_TRY(sn_read_play_options(entry, options, error));
    const sn_layer own = sn_body_layer(&animator->body, layer);
    if (entry->inertial && !sn_layer_inertia(&own))
        return sn_fail(
            error, SINEW_ERROR_ARGUMENT,
            "layer \"%.200s\" has no room for an inertial transition: create the animator with the `inertial` option",
            own.bound->source->desc.name);
    sn_animator_enter(animator, layer, entry);
    return SINEW_OK;
}

sinew_status sinew_layer_transition(sinew_animator *animator, int layer, int state, const sinew_play_options *options,
                                    sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_index("state", state, sinew_graph_state_count(sinew_animator_graph(animator), layer), error));
    sn_entry entry = {.state = state, .rate = 1};
    SN_TRY(enter(animator, layer, &entry, options, error));
    SN_RECORD(animator, "transition layer:L state:S time?d offset?d inertial?b easing?e", layer, state, entry.fade,
              entry.offset, entry.inertial, SINEW_ENUM_EASING, entry.easing);
    return SINEW_OK;
}

sinew_status sinew_layer_set_paused(sinew_animator *animator, int layer, bool paused, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    sn_layer_state *state = sn_body_layer(&animator->body, layer).state;
    if (state->paused != paused)
        SN_RECORD(animator, paused ? "pause layer:L" : "play layer:L", layer);
    state->paused = paused;
    return SINEW_OK;
}

sinew_status sinew_layer_play(sinew_animator *animator, int layer, int state, sinew_error *error) {
    SN_TRY(sinew_layer_transition(animator, layer, state, NULL, error));
    return sinew_layer_set_paused(animator, layer, false, error);
}

sinew_status sinew_layer_reset(sinew_animator *animator, int layer, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    const sn_layer own = sn_body_layer(&animator->body, layer);
    sn_layer_clear(&own);
    SN_RECORD(animator, "resetLayer layer:L", layer);
    return SINEW_OK;
}

static sinew_status check_clip(const sinew_animator *animator, int layer, int clip, float rate, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_index("clip", clip, sinew_animator_clip_count(animator), error));
    return sn_check_rate("rate", rate, error);
}

sinew_status sinew_layer_play_clip(sinew_animator *animator, int layer, int clip, sinew_playback playback, float rate,
                                   const sinew_play_options *options, sinew_error *error) {
    SN_TRY(check_clip(animator, layer, clip, rate, error));
    SN_TRY(sn_check_enum("sinew_playback", (int)playback, SINEW_PLAYBACK_LOOP_PINGPONG, error));
    sn_entry entry = {.state = clip, .direct = true, .playback = playback, .rate = rate};
    SN_TRY(enter(animator, layer, &entry, options, error));
    SN_RECORD(animator,
              "playAnim layer:L clip:C playback:e playbackRate:f blendDuration?d offset?d inertial?b easing?e", layer,
              clip, SINEW_ENUM_PLAYBACK, playback, rate, entry.fade, entry.offset, entry.inertial, SINEW_ENUM_EASING,
              entry.easing);
    return sinew_layer_set_paused(animator, layer, false, error);
}

/* Gives the layer an active state to act on: before its first update, the one that it is about to enter. */
static sinew_status need_state(sinew_animator *animator, const sn_layer *layer, sinew_error *error) {
    const sn_graph_layer *source = layer->bound->source;
    if (source->default_state < 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "layer \"%.200s\" is playing nothing", source->desc.name);
    const sn_entry entry = sn_transition_entry(layer, source->start, 0);
    sn_animator_enter(animator, layer->index, &entry);
    return SINEW_OK;
}

sinew_status sinew_layer_set_rate(sinew_animator *animator, int layer, float rate, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_rate("rate", rate, error));
    const sn_layer own = sn_body_layer(&animator->body, layer);
    if (!own.state->count)
        SN_TRY(need_state(animator, &own, error));
    own.state->slots[own.state->count - 1].rate = rate;
    SN_RECORD(animator, "setRate layer:L playbackRate:f", layer, rate);
    return SINEW_OK;
}

sinew_status sinew_layer_set_cursor(sinew_animator *animator, int layer, double cursor, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    if (!isfinite(cursor))
        return sn_check_finite("cursor", cursor, error);
    const sn_layer own = sn_body_layer(&animator->body, layer);
    if (!own.state->count)
        SN_TRY(need_state(animator, &own, error));
    sn_layer_seek(&own, sn_clamp(cursor, 0, 1));
    SN_RECORD(animator, "setCursor layer:L cursor:d", layer, cursor);
    return SINEW_OK;
}

sinew_status sinew_layer_play_one_shot(sinew_animator *animator, int layer, int clip, float rate, double fade_in,
                                       double fade_out, sinew_error *error) {
    SN_TRY(check_clip(animator, layer, clip, rate, error));
    SN_TRY(sn_check_not_negative("fade_in", fade_in, error));
    SN_TRY(sn_check_not_negative("fade_out", fade_out, error));
    if (rate == 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a one-shot at rate 0 would never end");
    const sn_layer own = sn_body_layer(&animator->body, layer);
    sn_shot_start(&own, clip, rate, fade_in, fade_out);
    SN_RECORD(animator, "playOneShot layer:L clip:C playbackRate:f fadeIn?d fadeOut?d", layer, clip, rate, fade_in,
              fade_out);
    return SINEW_OK;
}

sinew_status sinew_layer_stop_one_shot(sinew_animator *animator, int layer, double fade, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_not_negative("fade", fade, error));
    const sn_layer own = sn_body_layer(&animator->body, layer);
    for (int i = 0; i < own.state->shot_count; i++)
        sn_shot_stop(&own, &own.state->shots[i], fade);
    SN_RECORD(animator, "stopOneShot layer:L time?d", layer, fade);
    return SINEW_OK;
}
