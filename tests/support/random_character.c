#include "support/random_character.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct name {
    char text[16];
} name;

static name numbered(char letter, int number) {
    name made;
    snprintf(made.text, sizeof made.text, "%c%d", letter, number);
    return made;
}

int roll(dice *d, int count) {
    if (d->left) {
        d->left--;
        return *d->bytes++ % count;
    }
    d->seed = d->seed ? d->seed * 6364136223846793005U + 1442695040888963407U : 0;
    return (int)((d->seed >> 33) % (uint64_t)count);
}

double roll_between(dice *d, double low, double high) {
    /* A prime, so that times built from rolls seldom coincide. */
    return low + (high - low) * roll(d, 251) / 250.3;
}

static void roll_value(dice *d, sinew_channel channel, double spread, float *value) {
    double squared = 0;
    for (int k = 0; k < 4; k++) {
        value[k] = (float)roll_between(d, -spread, spread);
        if (channel == SINEW_CHANNEL_SCALE)
            value[k] = 1 + value[k] / 8;
        if (channel == SINEW_CHANNEL_ROTATION && k == 3)
            value[k] += 1;
        squared += value[k] * value[k];
    }
    for (int k = 0; channel == SINEW_CHANNEL_ROTATION && squared > 0 && k < 4; k++)
        value[k] /= (float)sqrt(squared);
}

static void roll_times(dice *d, bool smooth, float length, random_curve *curve) {
    const int keys = curve->desc.key_count = 1 + roll(d, MOST_KEYS);
    for (int key = 0; key < keys; key++) {
        const double shift = smooth && (key == 0 || key == keys - 1) ? 0 : roll_between(d, 0, 0.6);
        curve->times[key] = (float)fmin(length * (key + shift) / (keys > 1 ? keys - 1 : 1), length);
        if (key && !smooth && !roll(d, 12))
            curve->times[key] = curve->times[key - 1];
    }
}

static void roll_curve(dice *d, bool smooth, const sinew_transform *rest, random_curve *curve) {
    sinew_curve_desc *desc = &curve->desc;
    const int width = desc->channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
    const int parts = desc->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
    const int kind = roll(d, 8); /* some stay at rest, some stay put, and some turn far */
    const float *const rests[] = {rest->translation, rest->rotation, rest->scale, rest->scale};
    float first[4];
    roll_value(d, desc->channel, 0.15, first);
    if (kind == 0)
        memcpy(first, rests[desc->channel], (size_t)width * sizeof(float));
    for (int i = 0; i < desc->key_count * parts; i++) {
        float value[4] = {0};
        const bool tangent = parts == 3 && i % 3 != 1;
        if (kind >= 2)
            roll_value(d, tangent ? SINEW_CHANNEL_TRANSLATION : desc->channel,
                       kind == 2 && !smooth && parts == 1 ? 2 : 0.15, value);
        if (!tangent && (kind < 2 || i / parts == 0 || (smooth && i / parts == desc->key_count - 1)))
            memcpy(value, first, sizeof value);
        memcpy(curve->values + i * width, value, (size_t)width * sizeof(float));
    }
    desc->times = curve->times;
    desc->values = curve->values;
    desc->value_count = (size_t)desc->key_count * (size_t)(parts * width);
}

static sinew_status make_clip(random_character *c, int index, const sinew_rig *rig, dice *d, bool smooth,
                              sinew_clip **clip) {
    const float length = (float)roll_between(d, 0.4, 1.6);
    const int variety = roll(d, 3); /* one timeline, a few others too, or one for each curve */
    random_curve usual = {.desc = {.size = sizeof usual.desc}};
    roll_times(d, smooth, length, &usual);
    sinew_curve_desc descs[MOST_CURVES];
    int count = 0;
    for (int i = 0; i <= 3 * c->node_count; i++) {
        if (!roll(d, 4))
            continue;
        random_curve *curve = &c->curves[index][count];
        *curve = usual;
        curve->desc.channel = i ? (sinew_channel)(i % 3) : SINEW_CHANNEL_WEIGHTS;
        curve->desc.index = i ? (i - 1) / 3 : 0;
        if (variety && (variety == 2 || !roll(d, 8)))
            roll_times(d, smooth, length, curve);
        if (variety && !roll(d, 3))
            curve->desc.interpolation =
                smooth || roll(d, 2) ? SINEW_INTERPOLATION_CUBIC_SPLINE : SINEW_INTERPOLATION_STEP;
        roll_curve(d, smooth, &c->rests[curve->desc.index], curve);
        descs[count++] = curve->desc;
    }
    c->curve_counts[index] = count;
    const sinew_event_desc events[] = {
        {.size = sizeof *events, .name = "left", .time = roll(d, 2) * roll_between(d, 0, 0.4) * length},
        {.size = sizeof *events, .name = "right", .time = roll_between(d, 0.5, 1.2) * length}};
    const name own = numbered('c', index);
    return sinew_clip_create(rig,
                             SINEW_WITH(sinew_clip_desc, .name = own.text, .curves = descs, .curve_count = count,
                                        .events = events, .event_count = roll(d, 4) ? 2 : 0, .duration = length),
                             clip, NULL);
}

sinew_status make_character(random_character *c, dice *d, bool smooth, const sinew_allocator *allocator) {
    static const float weights[TARGETS] = {0, 0.25F, 0};
    name names[MOST_NODES];
    sinew_node_desc nodes[MOST_NODES];
    c->model = NULL;
    c->node_count = 3 + roll(d, MOST_NODES - 2);
    for (int i = 0; i < c->node_count; i++) {
        float values[3][4];
        for (int channel = 0; channel < 3; channel++)
            roll_value(d, (sinew_channel)channel, 0.15, values[channel]);
        memcpy(c->rests[i].translation, values[0], sizeof c->rests[i].translation);
        memcpy(c->rests[i].rotation, values[1], sizeof c->rests[i].rotation);
        memcpy(c->rests[i].scale, values[2], sizeof c->rests[i].scale);
        c->parents[i] = i < 3 ? i - 1 : roll(d, i + 1) - 1;
        names[i] = numbered('n', i);
        nodes[i] = (sinew_node_desc){.size = sizeof *nodes,
                                     .name = names[i].text,
                                     .parent = c->parents[i],
                                     .rest = &c->rests[i],
                                     .target_count = i ? 0 : TARGETS,
                                     .target_weights = weights,
                                     .still = !roll(d, 5)};
    }
    sinew_rig *rig = NULL;
    sinew_clip *clips[CLIPS] = {0};
    sinew_status status = sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = c->node_count,
                                                      .allocator = allocator ? *allocator : (sinew_allocator){0}),
                                           &rig, NULL);
    for (int i = 0; !status && i < CLIPS; i++)
        status = make_clip(c, i, rig, d, smooth, &clips[i]);
    if (!status)
        status = sinew_model_create(
            SINEW_WITH(sinew_model_desc, .rig = rig, .clips = (const sinew_clip *const *)clips, .clip_count = CLIPS),
            &c->model, NULL);
    for (int i = 0; i < CLIPS; i++)
        sinew_clip_release(clips[i]);
    sinew_rig_release(rig);
    return status;
}

sinew_status make_mask(const sinew_rig *rig, dice *d, sinew_mask **mask) {
    sinew_mask_entry entries[4];
    const int count = roll(d, 6) - 1;
    *mask = NULL;
    for (int i = 0; i < count; i++) {
        entries[i] = (sinew_mask_entry){.size = sizeof *entries, .node = roll(d, i ? sinew_rig_node_count(rig) : 3)};
        entries[i].children = roll(d, 4);
        entries[i].weighted = !roll(d, 3);
        entries[i].weight = (float)roll_between(d, -0.3, 1);
    }
    return count < 0 ? SINEW_OK : sinew_mask_create(rig, entries, count, NULL, mask, NULL);
}

static const char *const parameter_names[] = {"x", "y", "count", "flag", "go"};

/* The first failure of a run of calls, each of which is made only while there has been none. */
#define STEP(call) (status = status ? status : (call))

static double roll_speed(dice *d) {
    const double speed = roll_between(d, 0.5, 2);
    return roll(d, 4) ? speed : -speed;
}

static sinew_status add_children(sinew_graph_builder *builder, dice *d, int parent) {
    static const float points[][2] = {{0, 0}, {1, 0}, {-1, 1}, {0.5F, -1}};
    sinew_status status = SINEW_OK;
    for (int i = 1 + roll(d, 4); i--;) {
        const name clip = numbered('c', roll(d, CLIPS + 1));
        sinew_child_desc desc = {.size = sizeof desc,
                                 .name = clip.text,
                                 .point = {points[i][0], points[i][1]},
                                 .parameter = parameter_names[i % 2],
                                 .parameter_x = "y",
                                 .parameter_y = "x"};
        desc.tree = parent < 0 && !roll(d, 5) ? (sinew_tree)(1 + roll(d, 4)) : SINEW_TREE_NONE;
        int child = 0;
        STEP(sinew_graph_add_child(builder, parent, &desc, roll_speed(d), &child, NULL));
        if (desc.tree)
            STEP(add_children(builder, d, child));
    }
    return status;
}

static const char *const group_names[] = {NULL, "outer", "inner"};

static void roll_game_state(sinew_state_desc *desc, dice *d, int index, unsigned features) {
    static const sinew_variation variations[] = {{"c0", 1}, {"c3", 2}, {"c2", 0.5}};
    desc->group = group_names[index ? roll(d, 3) : 2];
    desc->speed_parameter = roll(d, 4) ? NULL : "x";
    desc->time_parameter = desc->speed_parameter || !(features & GRAPH_CONDITIONS) || roll(d, 8) ? NULL : "y";
    if (desc->tree || roll(d, 3))
        return;
    desc->clip = NULL;
    desc->variations = variations;
    desc->variation_count = 1 + roll(d, 3);
}

static void roll_game_transition(sinew_transition_desc *desc, dice *d, unsigned features) {
    desc->easing = (sinew_easing)roll(d, 4);
    desc->interrupt = !roll(d, 4);
    if (!roll(d, 3)) {
        desc->exit_time = 0;
        desc->window[0] = roll_between(d, 0.31, 0.9);
        desc->window[1] = features & GRAPH_CONDITIONS && !roll(d, 4) ? 0.2 : roll_between(d, 0.91, 1);
    }
    const char *group = group_names[1 + roll(d, 2)];
    const bool starts = strcmp(desc->from, "START") == 0;
    desc->group = roll(d, 2) ? group : NULL;
    if (starts && desc->group)
        desc->to = "s0";
    else if (!roll(d, 5))
        desc->to = group;
    if (!starts && !roll(d, 4)) {
        desc->from = group;
        desc->on_exit = roll(d, 2);
    }
}

static sinew_status add_game_parts(sinew_graph_builder *builder, dice *d) {
    static const sinew_clip_swap swaps[] = {{"c0", "c1"}, {"c1", "c3"}, {"s1", "c2"}, {"c2", NULL}};
    sinew_status status = sinew_graph_add_warp(builder, SINEW_WITH(sinew_warp_desc, .name = "span"), NULL);
    for (int i = 0; i < 2; i++) {
        const name own = numbered('w', i);
        const name clip = numbered('c', 2 * i + roll(d, 2));
        const double start = roll(d, 2) * roll_between(d, 0, 0.5);
        const sinew_event_desc events[] = {
            {sizeof *events, start, "span", .end_time = start + roll_between(d, 0.05, 1)},
            {sizeof *events, 0.11, .name = "left"},
            {sizeof *events, 0.23, "right", .end_time = 0.37}};
        STEP(sinew_graph_add_clip_set(
            builder,
            SINEW_WITH(sinew_clip_set_desc, .name = own.text, .swaps = swaps + i, .swap_count = 1 + roll(d, 3)), NULL));
        STEP(sinew_graph_add_clip_events(
            builder,
            SINEW_WITH(sinew_clip_events_desc, .clip = clip.text, .events = events, .event_count = 1 + roll(d, 3)),
            NULL));
    }
    return status;
}

static sinew_status add_state(sinew_graph_builder *builder, dice *d, int index, unsigned features) {
    static const char *const markers[] = {"left", "right"};
    const name own = numbered('s', index);
    const name clip = numbered('c', roll(d, CLIPS + 1));
    sinew_state_desc desc = {.size = sizeof desc,
                             .name = own.text,
                             .once = !roll(d, 4),
                             .parameter_x = "x",
                             .parameter_y = "y",
                             .markers = markers};
    desc.tree = roll(d, 3) ? SINEW_TREE_NONE : (sinew_tree)(1 + roll(d, 4));
    desc.clip = desc.tree ? NULL : clip.text;
    desc.unsynchronized = !roll(d, 3);
    if (features & GRAPH_EXTRAS) {
        desc.marker_count = 2 * roll(d, 2);
        desc.reference_clip = roll(d, 4) ? NULL : "c1";
    }
    if (features & GRAPH_GAME)
        roll_game_state(&desc, d, index, features);
    const sinew_status status = sinew_graph_add_state(builder, &desc, roll_speed(d), NULL);
    return status || !desc.tree ? status : add_children(builder, d, -1);
}

static sinew_status add_transition(sinew_graph_builder *builder, dice *d, int states, unsigned features) {
    const int ends[2] = {roll(d, states + 2), roll(d, states + 1)};
    const name from = numbered('s', ends[0]);
    const name to = numbered('s', ends[1]);
    sinew_transition_desc desc = {.size = sizeof desc,
                                  .from = ends[0] < states    ? from.text
                                          : ends[0] == states ? "ANY"
                                                              : "START",
                                  .to = ends[1] < states ? to.text : "END"};
    desc.fade = features & GRAPH_CUTS && !roll(d, 3) ? 0 : roll_between(d, 0.2, 0.9);
    desc.exit_time = features & GRAPH_CONDITIONS && roll(d, 2) ? 0 : roll(d, 4) ? roll_between(d, 0.31, 1.7) : 1;
    desc.offset = roll(d, 3) ? 0 : roll_between(d, 0, 0.3);
    desc.priority = roll(d, 3);
    desc.interruption = (sinew_interruption)roll(d, 5);
    desc.to_self = !roll(d, 4);
    desc.inertial = features & GRAPH_EXTRAS && !roll(d, 3);
    sinew_condition conditions[2];
    for (int i = 0; i < 2; i++) {
        conditions[i].parameter = parameter_names[roll(d, 5)];
        conditions[i].predicate = (sinew_predicate)roll(d, 6);
        conditions[i].value = roll(d, 2);
    }
    desc.conditions = conditions;
    desc.condition_count = features & GRAPH_CONDITIONS ? roll(d, 3) : 0;
    if (features & GRAPH_GAME)
        roll_game_transition(&desc, d, features);
    return sinew_graph_add_transition(builder, &desc, NULL);
}

static sinew_status add_layer(sinew_graph_builder *builder, dice *d, int index, int node_count, unsigned features) {
    const name own = numbered('l', index);
    const name node = numbered('n', roll(d, node_count));
    const sinew_mask_entry entry = {.size = sizeof entry, .path = node.text, .children = true};
    sinew_layer_desc desc = {.size = sizeof desc, .name = own.text, .mask = &entry, .mask_count = index && roll(d, 2)};
    desc.blend = (sinew_blend)roll(d, features & GRAPH_EXTRAS ? 3 : 2);
    desc.weight_parameter = features & GRAPH_GAME && !roll(d, 4) ? "y" : NULL;
    sinew_status status = sinew_graph_add_layer(builder, &desc, (float)roll_between(d, 0, 1.5), NULL);
    for (int i = 1; features & GRAPH_GAME && i < 3; i++)
        STEP(sinew_graph_add_group(
            builder, SINEW_WITH(sinew_group_desc, .name = group_names[i], .parent = group_names[i - 1]), NULL));
    const int states = 1 + roll(d, 5);
    for (int i = 0; i < states; i++)
        STEP(add_state(builder, d, i, features));
    for (int i = roll(d, 12); i > 0; i--)
        STEP(add_transition(builder, d, states, features));
    return status;
}

/* A chain, a level look, and one of those that follow a node. */
static sinew_status add_later_constraints(sinew_graph_builder *builder, dice *d) {
    const sinew_joint_limit limits[] = {{sizeof *limits, "n0", .axis = {0, 1, 0}, .max_angle = 1, .swing = 1},
                                        {sizeof *limits, "n2", true, {1, 0, 0}, .min_angle = -2}};
    sinew_constraint_desc later[] = {
        {.type = SINEW_CONSTRAINT_CHAIN_IK, .name = "k4", .root = "n0", .limits = limits, .iterations = 4},
        {.type = SINEW_CONSTRAINT_LOOK_AT, .name = "k5", .root = "n1", .keep_level = true},
        {.name = "k6", .target_node = "n1"}};
    sinew_status status = SINEW_OK;
    later[0].limit_count = roll(d, 3);
    later[2].type = (sinew_constraint_type)(SINEW_CONSTRAINT_ROLL + roll(d, 3));
    for (int i = 0; i < 3; i++) {
        later[i].size = sizeof *later;
        later[i].node = "n2";
        STEP(sinew_graph_add_constraint(builder, &later[i], NULL));
    }
    return status;
}

sinew_status make_graph(dice *d, int node_count, unsigned features, const sinew_allocator *allocator,
                        sinew_graph **graph) {
    sinew_graph_builder *builder = NULL;
    sinew_status status = sinew_graph_builder_create(allocator, &builder, NULL);
    for (int i = 0; i < 5; i++) {
        const sinew_parameter_type type = i ? (sinew_parameter_type)(i - 1) : SINEW_PARAMETER_FLOAT;
        const double value = i < 2 ? roll_between(d, -1, 1.5) : 0;
        const double time = features & GRAPH_GAME && roll(d, 2) ? roll_between(d, 0.05, 1) : 0;
        STEP(sinew_graph_add_parameter(builder,
                                       SINEW_WITH(sinew_parameter_desc, .name = parameter_names[i], .type = type,
                                                  .value = value, .smoothing = i < 2 ? time : 0,
                                                  .lapse = i == 4 ? time : 0),
                                       NULL));
    }
    if (features & GRAPH_GAME)
        STEP(add_game_parts(builder, d));
    for (int i = 0, layers = 1 + roll(d, 3); i < layers; i++)
        STEP(add_layer(builder, d, i, node_count, features));
    for (int type = 0; features & GRAPH_EXTRAS && type < 4; type++) {
        const name own = numbered('k', type);
        STEP(sinew_graph_add_constraint(builder,
                                        SINEW_WITH(sinew_constraint_desc, .name = own.text,
                                                   .type = (sinew_constraint_type)type, .node = "n2", .root = "n0",
                                                   .keep_rotation = roll(d, 2)),
                                        NULL));
    }
    if (features & GRAPH_EXTRAS)
        STEP(add_later_constraints(builder, d));
    if (features & GRAPH_EXTRAS && roll(d, 2))
        STEP(sinew_graph_set_root_motion(builder, "n1", 1 + (unsigned)roll(d, 15), NULL));
    STEP(sinew_graph_build(builder, graph, NULL));
    sinew_graph_builder_destroy(builder);
    return status;
}
