#include "animator/layers.h"

#include "animator/inertia.h"
#include "animator/input.h"
#include "control/fade_starts.h"
#include "control/samples.h"
#include "control/ways.h"

static void start_means(sn_workspace *workspace) {
    const sinew_rig *rig = workspace->pose.rig;
    sn_pose_fill(&workspace->pose);
    memset(workspace->other.tiles, 0, (size_t)rig->tile_count * sizeof(sn_tile));
    memset(workspace->other.values, 0, (size_t)(rig->value_count + SN_LANES) * sizeof(float));
}

/* A layer in a fade, in model space, or with the host's pose. */
static SN_NOINLINE void blend_fully(sn_blending *blending, int index, const sn_pass *plain) {
    const sn_definition *definition = blending->body->definition;
    sn_workspace *workspace = blending->workspace;
    const sn_layer layer = sn_blended_layer(blending, index);
    const bool model_space = layer.state->blend == SINEW_BLEND_MODEL_SPACE && !definition->settings.normalize_weights;
    sn_pass pass = *plain;
    sn_fade *fade = (void *)(workspace->samples + definition->machine.most_samples);
    fade->layer.count = fade->shots[0].count = fade->shots[1].count = 0;
    if (layer.control->keeps_ways)
        sn_layer_list_ways(&layer, blending->body->masks, fade);
    if (layer.state->count > 1 || fade->layer.count || fade->shots[0].count || fade->shots[1].count) {
        sn_layer_fade(&layer, fade);
        fade->cache = sn_body_sign_cache(blending->body, index);
        pass.fade = fade;
    }
    if (definition->parts[index].input)
        sn_input_supply(blending, index, &pass, model_space);
    if (!model_space) {
        definition->settings.kernels->blend(&workspace->pose, &pass);
        return;
    }
    /* Model space turns with the character, so the yaw that the host is given must be out of the way. */
    if (definition->machine.root)
        sn_remove_root_motion(blending, index);
    definition->settings.kernels->blend_in_model_space(&workspace->pose, &pass, &workspace->other);
}

static void drive_values(const sn_blending *blending, int index) {
    const sn_layer layer = sn_blended_layer(blending, index);
    const sinew_mask *mask = blending->body->masks[index];
    for (int i = 0; i < layer.bound->value_count; i++) {
        const sn_driven_value driven = layer.bound->values[i];
        float *value = &blending->workspace->pose.values[driven.value];
        const float weight = (float)layer.state->weight * (mask ? mask->values[driven.value] : 1);
        const float kept = layer.state->blend == SINEW_BLEND_ADDITIVE ? 1 : 1 - weight;
        *value = *value * kept + (float)sn_parameters(layer.control)[driven.parameter].value * weight;
    }
}

SN_INLINE bool needs_finish(sn_layer layer) {
    return layer.bound->value_count || sn_layer_has_offsets(&layer);
}

static SN_NOINLINE void finish_layer(sn_blending *blending, int index) {
    if (!blending->body->definition->settings.normalize_weights)
        drive_values(blending, index);
    sn_inertia_apply(blending, index);
}

static SN_NOINLINE void finish_means(const sn_blending *blending, int count) {
    blending->body->definition->settings.kernels->normalize(&blending->workspace->pose);
    for (int i = 0; i < count; i++)
        drive_values(blending, i);
}

/* Listed all together, the layers' searches for their keys overlap. */
SN_INLINE void list_layers(const sn_blending *blending, int count, bool weightless_too) {
    sn_control *own = blending->body->control;
    sn_sample **ends = blending->workspace->sample_ends;
    sn_sample *next = blending->workspace->samples;
    for (sn_layer layer = sn_blended_layer(blending, 0); layer.index < count; layer = sn_next_layer(layer)) {
        if (layer.state->weight > 0 || weightless_too)
            next = sn_list_layer(sn_with_cache(layer, own), next);
        *ends++ = next;
    }
}

void sn_blend_layers(sn_blending *blending, int count) {
    const sn_definition *definition = blending->body->definition;
    const bool means = definition->settings.normalize_weights;
    sn_workspace *workspace = blending->workspace;
    list_layers(blending, count, means);
    sn_pose_clear(&workspace->pose);
    if (means)
        start_means(workspace);
    sn_pass pass = {.samples = workspace->samples,
                    .detail = blending->detail,
                    .scratch = &workspace->scratch,
                    .totals = &workspace->other};
    const bool unusual = definition->inputs | blending->control->keeps_ways;
    const sn_layer_state *state = sn_blended_layer(blending, 0).state;
    for (int i = 0; i < count; i++, state++) {
        const sn_sample *end = workspace->sample_ends[i];
        if (pass.samples != end) {
            const bool additive = state->blend == SINEW_BLEND_ADDITIVE;
            pass.count = (int)(end - pass.samples);
            pass.weight = (float)state->weight;
            pass.mask = blending->body->masks[i];
            pass.mode = means ? (additive ? SN_MEAN_JOIN : SN_MEAN_RESTART) : additive ? SN_ADD : SN_OVERWRITE;
            if (SN_UNLIKELY(state->count > 1 || state->blend == SINEW_BLEND_MODEL_SPACE || unusual))
                blend_fully(blending, i, &pass);
            else
                definition->settings.kernels->blend(&workspace->pose, &pass);
            pass.samples = end;
        }
        if (definition->after_layers && needs_finish(sn_blended_layer(blending, i)))
            finish_layer(blending, i);
    }
    if (means)
        finish_means(blending, count);
}
