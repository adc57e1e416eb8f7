/* The records of the rig, the graph and the clips. */
#include "asset/clip.h"
#include "motion/cook/cooker.h"

#include <sinew/humanoid.h>

#include <math.h>

static const sn_cooked_humanoid *describe_humanoid(sn_cooker *cooker, const sinew_humanoid *map) {
    sn_cooked_role *roles = SN_TAKE(&cooker->scratch, sn_cooked_role, SINEW_ROLE_COUNT);
    if (!roles || map == sinew_rig_humanoid(NULL))
        return NULL;
    sn_cooked_humanoid record = {.roles = roles, .reason = map->reason[0] ? map->reason : NULL};
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        if (map->nodes[role] >= 0 || map->doubts[role] || map->given[role])
            roles[record.role_count++] = (sn_cooked_role){role, map->nodes[role], map->doubts[role], map->given[role]};
    return SN_COOK_KEEP(cooker, record);
}

static sn_cooked_node describe_node(const sinew_node_desc *node) {
    sn_cooked_node record = {.name = node->name,
                             .parent = node->parent,
                             .rest = *node->rest,
                             .still = node->still,
                             .target_names = node->target_names,
                             .target_count = node->target_count};
    /* The rig's fingerprint tells -0 from 0. */
    for (int i = 0; i < node->target_count; i++)
        if (node->target_weights[i] != 0 || signbit(node->target_weights[i]))
            record.target_weights = (sn_floats){node->target_weights, node->target_count};
    return record;
}

const void *sn_cook_describe_rig(sn_cooker *cooker) {
    const sinew_rig *rig = sinew_model_rig(cooker->model);
    sn_cooked_rig record = {.node_count = sinew_rig_node_count(rig),
                            .properties = sinew_rig_property(rig, 0),
                            .property_count = sinew_rig_property_count(rig),
                            .humanoid = describe_humanoid(cooker, sinew_rig_humanoid(rig)),
                            .faces_back = sinew_model_faces_back(cooker->model)};
    sn_cooked_node *nodes = SN_TAKE(&cooker->scratch, sn_cooked_node, record.node_count);
    for (int i = 0; nodes && i < record.node_count; i++)
        nodes[i] = describe_node(sinew_rig_node(rig, i));
    record.nodes = nodes;
    return SN_COOK_KEEP(cooker, record);
}

static void describe_state(sn_cooker *cooker, const sinew_graph *graph, int layer, int state, sn_cooked_state *record) {
    record->desc = *sinew_graph_state(graph, layer, state, &record->speed);
    record->child_count = sinew_graph_child_count(graph, layer, state);
    sn_cooked_child *children = SN_TAKE(&cooker->scratch, sn_cooked_child, record->child_count);
    for (int i = 0; children && i < record->child_count; i++)
        children[i].desc = *sinew_graph_child(graph, layer, state, i, &children[i].parent, &children[i].speed);
    record->children = children;
}

static void describe_layer(sn_cooker *cooker, const sinew_graph *graph, int layer, sn_cooked_layer *record) {
    record->desc = *sinew_graph_layer(graph, layer, &record->weight);
    record->state_count = sinew_graph_state_count(graph, layer);
    record->transition_count = sinew_graph_transition_count(graph, layer);
    sn_cooked_state *states = SN_TAKE(&cooker->scratch, sn_cooked_state, record->state_count);
    sinew_transition_desc *transitions = SN_TAKE(&cooker->scratch, sinew_transition_desc, record->transition_count);
    for (int i = 0; states && i < record->state_count; i++)
        describe_state(cooker, graph, layer, i, &states[i]);
    for (int i = 0; transitions && i < record->transition_count; i++)
        transitions[i] = *sinew_graph_transition(graph, layer, i);
    record->group_count = sinew_graph_group_count(graph, layer);
    sinew_group_desc *groups = SN_TAKE(&cooker->scratch, sinew_group_desc, record->group_count);
    for (int i = 0; groups && i < record->group_count; i++)
        groups[i] = *sinew_graph_group(graph, layer, i, NULL);
    record->groups = groups;
    record->states = states;
    record->transitions = transitions;
}

static const void *describe_graph(sn_cooker *cooker, const sinew_animator_options *settings) {
    const sinew_graph *graph = settings->graph;
    if (!graph && !settings->normalize_weights && !settings->root_bone && !settings->entity_name &&
        !settings->event_capacity && !settings->inertial)
        return NULL;
    unsigned root_parts;
    sn_cooked_graph record = {.parameters = sinew_graph_parameter(graph, 0),
                              .parameter_count = sinew_graph_parameter_count(graph),
                              .layer_count = sinew_graph_layer_count(graph),
                              .constraints = sinew_graph_constraint(graph, 0),
                              .constraint_count = sinew_graph_constraint_count(graph),
                              .mirror_pairs = sinew_graph_mirror_pair(graph, 0),
                              .mirror_pair_count = sinew_graph_mirror_pair_count(graph),
                              .root_node = sinew_graph_root_motion(graph, &root_parts),
                              .feet = sinew_graph_feet(graph),
                              .springs = sinew_graph_springs(graph),
                              .expressions = sinew_graph_expression(graph, 0),
                              .expression_count = sinew_graph_expression_count(graph),
                              .correctives = sinew_graph_corrective(graph, 0),
                              .corrective_count = sinew_graph_corrective_count(graph),
                              .gaze = sinew_graph_gaze(graph),
                              .clip_set_count = sinew_graph_clip_set_count(graph),
                              .warps = sinew_graph_warp(graph, 0),
                              .warp_count = sinew_graph_warp_count(graph),
                              .settings = *settings};
    record.root_parts = (int)root_parts;
    sn_cooked_layer *layers = SN_TAKE(&cooker->scratch, sn_cooked_layer, record.layer_count);
    for (int i = 0; layers && i < record.layer_count; i++)
        describe_layer(cooker, graph, i, &layers[i]);
    record.layers = layers;
    sinew_clip_set_desc *sets = SN_TAKE(&cooker->scratch, sinew_clip_set_desc, record.clip_set_count);
    for (int i = 0; sets && i < record.clip_set_count; i++)
        sets[i] = *sinew_graph_clip_set(graph, i);
    record.clip_sets = sets;
    return SN_COOK_KEEP(cooker, record);
}

const void *sn_cook_describe_graph(sn_cooker *cooker) {
    return describe_graph(cooker, &cooker->settings);
}

const void *sn_cook_describe_own(sn_cooker *cooker) {
    return describe_graph(cooker, &(sinew_animator_options){.graph = sinew_model_own(cooker->model)});
}

static void describe_curves(sn_cooker *cooker, const sinew_curves *plain, sn_cooked_clip *record) {
    record->curve_count = sinew_curves_count(plain);
    sn_cooked_curve *curves = SN_TAKE(&cooker->scratch, sn_cooked_curve, record->curve_count);
    for (int i = 0; curves && i < record->curve_count; i++) {
        const sinew_curve_desc *curve = sinew_curves_get(plain, i);
        curves[i] = (sn_cooked_curve){curve->channel,
                                      curve->index,
                                      curve->target,
                                      curve->interpolation,
                                      {curve->times, curve->key_count},
                                      {curve->values, (int)curve->value_count}};
    }
    record->curves = curves;
}

static void describe_clip(sn_cooker *cooker, const sn_cook_job *job, sn_cooked_clip *record) {
    const sinew_clip *clip = job->compressed;
    const sn_fingerprints *prints = &clip->curve_fingerprints;
    *record = (sn_cooked_clip){.name = clip->name,
                               .alias = clip->alias,
                               .duration = clip->duration,
                               .fingerprint = prints->authored,
                               .fingerprint_1 = prints->authored ^ prints->version_1,
                               .events = clip->events,
                               .event_count = clip->event_count};
    if (job->floats)
        describe_curves(cooker, job->floats, record);
    else
        record->block = sinew_clip_compressed_curves(clip, &record->block_size);
}

const void *sn_cook_describe_clips(sn_cooker *cooker) {
    const int image_count = cooker->job_count - cooker->clip_count;
    sn_cooked_clip *clips = SN_TAKE(&cooker->scratch, sn_cooked_clip, cooker->job_count);
    sn_cooked_mirror_image *images = SN_TAKE(&cooker->scratch, sn_cooked_mirror_image, image_count);
    for (int i = 0; clips && images && i < cooker->job_count; i++) {
        const sn_cook_job *job = &cooker->jobs[i];
        describe_clip(cooker, job, &clips[i]);
        if (i >= cooker->clip_count)
            images[i - cooker->clip_count] = (sn_cooked_mirror_image){job->original, job->purpose, &clips[i]};
    }
    const sn_cooked_clips record = {clips, images, cooker->clip_count, image_count};
    return record.count ? SN_COOK_KEEP(cooker, record) : NULL;
}
