#include "features/kit.h"

enum {
    ROOM = 80,
    MOST_ANIMATORS = 128,
    /* Nameless roots before the test's nodes, so that those straddle a vector's edge on every path. */
    FILLERS = 14
};

static struct {
    sinew_node_desc nodes[ROOM];
    sinew_transform rests[ROOM];
    sinew_property_desc properties[ROOM];
    sinew_clip *clips[ROOM];
    sinew_mask *masks[ROOM];
    int node_count, property_count, clip_count, mask_count;
    sinew_rig *rig;
    sinew_graph_builder *builder;
} character;

static struct {
    sinew_clip_desc desc;
    sinew_curve_desc curves[ROOM];
    sinew_event_desc events[ROOM];
    float times[ROOM][ROOM], values[ROOM][4 * ROOM];
} draft;

static sinew_animator *animators[MOST_ANIMATORS];
static int animator_count;
static sinew_simd path;

void next_character(void) {
    for (int i = 0; i < ROOM; i++) {
        sinew_clip_release(character.clips[i]);
        sinew_mask_release(character.masks[i]);
    }
    sinew_rig_release(character.rig);
    sinew_graph_builder_destroy(character.builder);
    memset(&character, 0, sizeof character);
    draft.desc.name = NULL;
}

static void clear(void) {
    next_character();
    while (animator_count)
        sinew_animator_destroy(animators[--animator_count]);
}

void on_every_path(void (*test)(void)) {
    clear();
    for (path = SINEW_SIMD_SCALAR; sinew_simd_name(path); path++) {
        if (sinew_simd_supported(path))
            test();
        clear();
    }
}

void store(float *out, vec a) {
    out[0] = (float)a.x;
    out[1] = (float)a.y;
    out[2] = (float)a.z;
}

static void store_turn(float *out, vec turn) {
    store(out, along(ZERO, unit(turn), sin(length(turn) / 2)));
    out[3] = (float)cos(length(turn) / 2);
}

sinew_transform transform_of(vec origin, vec turn, vec scale) {
    sinew_transform transform;
    store(transform.translation, origin);
    store_turn(transform.rotation, turn);
    store(transform.scale, scale);
    return transform;
}

static int node_so_far(const char *name) {
    for (int i = FILLERS; name && i < character.node_count; i++)
        if (strcmp(character.nodes[i].name, name) == 0)
            return i;
    assert_null(name);
    return -1;
}

void node_with(const char *name, const char *parent, vec origin, vec turn, vec scale) {
    while (character.node_count < FILLERS)
        character.nodes[character.node_count++] = (sinew_node_desc){.size = sizeof(sinew_node_desc), .parent = -1};
    const int i = character.node_count;
    character.rests[i] = transform_of(origin, turn, scale);
    character.nodes[i] =
        *SINEW_WITH(sinew_node_desc, .name = name, .parent = node_so_far(parent), .rest = &character.rests[i]);
    character.node_count++;
}

void node(const char *name, const char *parent, vec origin) {
    node_with(name, parent, origin, ZERO, ONES);
}

void targets(const char *const *names, int count) {
    character.nodes[character.node_count - 1].target_names = names;
    character.nodes[character.node_count - 1].target_count = count;
}

void property(const char *name, int width, vec rest, const char *on_node) {
    sinew_property_desc *desc = &character.properties[character.property_count++];
    *desc = *SINEW_WITH(sinew_property_desc, .name = name, .width = width, .on_node = on_node != NULL,
                        .node = on_node ? node_so_far(on_node) : 0);
    store(desc->rest, rest);
}

const sinew_rig *rig(void) {
    const sinew_rig_desc desc = {.size = sizeof desc,
                                 .nodes = character.nodes,
                                 .node_count = character.node_count,
                                 .properties = character.properties,
                                 .property_count = character.property_count};
    if (!character.rig)
        assert_ok(sinew_rig_create(&desc, &character.rig, &error));
    return character.rig;
}

void clip(const char *name, double seconds) {
    if (draft.desc.name)
        assert_ok(sinew_clip_create(rig(), &draft.desc, &character.clips[character.clip_count++], &error));
    draft.desc =
        *SINEW_WITH(sinew_clip_desc, .name = name, .duration = seconds, .curves = draft.curves, .events = draft.events);
}

void curve(const char *name, sinew_channel channel, sinew_interpolation interpolation, const vec *keys, int count) {
    int width = channel == SINEW_CHANNEL_ROTATION ? 4 : channel == SINEW_CHANNEL_WEIGHT ? 1 : 3;
    if (channel == SINEW_CHANNEL_PROPERTY)
        width = sinew_rig_property(rig(), sinew_rig_find_property(rig(), name, NULL))->width;
    const int i = draft.desc.curve_count++;
    for (int key = 0; key < count; key++) {
        float value[4] = {0, 0, 0, 1};
        (channel == SINEW_CHANNEL_ROTATION ? store_turn : store)(value, keys[key]);
        memcpy(draft.values[i] + key * width, value, (size_t)width * sizeof *value);
        draft.times[i][key] = key ? (float)(draft.desc.duration * key / (count - 1)) : 0;
    }
    draft.curves[i] = *SINEW_WITH(sinew_curve_desc, .channel = channel, .name = name, .interpolation = interpolation,
                                  .key_count = count, .times = draft.times[i], .values = draft.values[i],
                                  .value_count = (size_t)(count * width));
}

void orient(const char *name, const frame *keys, int count) {
    vec turns[ROOM];
    for (int i = 0; i < count; i++) {
        /* A turn's axis is the direction that it leaves alone, and its angle shows on any direction across that. */
        const frame f = keys[i];
        const vec moved[3] = {minus(f.x, V(1, 0, 0)), minus(f.y, V(0, 1, 0)), minus(f.z, V(0, 0, 1))};
        vec axis = ZERO;
        for (int k = 0; k < 3; k++)
            if (length(cross(moved[k], moved[(k + 1) % 3])) > length(axis))
                axis = cross(moved[k], moved[(k + 1) % 3]);
        const vec across = unit(cross(axis, V(0.3, 0.5, 0.7)));
        const vec image = direction_in(f, across);
        turns[i] = along(ZERO, unit(axis), atan2(dot(cross(across, image), unit(axis)), dot(across, image)));
    }
    curve(name, SINEW_CHANNEL_ROTATION, SINEW_INTERPOLATION_LINEAR, turns, count);
}

void event(const char *name, double time) {
    draft.events[draft.desc.event_count++] = *SINEW_WITH(sinew_event_desc, .name = name, .time = time);
}

void span(const char *name, double time, double end_time) {
    event(name, time);
    draft.events[draft.desc.event_count - 1].end_time = end_time;
}

sinew_graph_builder *builder(void) {
    if (!character.builder)
        assert_ok(sinew_graph_builder_create(NULL, &character.builder, &error));
    return character.builder;
}

void playing(const char *clip_name) {
    LAYER(1, .name = clip_name);
    STATE(1, .name = clip_name);
}

const sinew_mask *subtree(const char *name) {
    assert_ok(sinew_mask_create_subtree(rig(), name, &character.masks[character.mask_count], &error));
    return character.masks[character.mask_count++];
}

sinew_simd simd_path(void) {
    return path;
}

sinew_animator *start_with(sinew_animator_options options) {
    sinew_graph *graph = NULL;
    sinew_model *model = NULL;
    clip(NULL, 0);
    if (character.builder)
        assert_ok(sinew_graph_build(character.builder, &graph, &error));
    assert_ok(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig()), &model, &error));
    options.size = sizeof options;
    options.graph = graph;
    options.clips = (const sinew_clip *const *)character.clips;
    options.clip_count = character.clip_count;
    options.simd = options.simd ? options.simd : path;
    assert_true(animator_count < MOST_ANIMATORS);
    assert_ok(sinew_animator_create(model, &options, &animators[animator_count], &error));
    sinew_graph_release(graph);
    sinew_model_release(model);
    update(animators[animator_count], 0);
    return animators[animator_count++];
}

sinew_animator *start(void) {
    return start_with((sinew_animator_options){0});
}

void update(sinew_animator *animator, double dt) {
    assert_ok(sinew_animator_update(animator, dt, &error));
}

void set(sinew_animator *animator, const char *parameter, double value) {
    assert_ok(sinew_animator_set_parameter(animator, sinew_animator_find_parameter(animator, parameter, NULL), value,
                                           &error));
}

void go(sinew_animator *animator, int layer, const char *state, double fade, bool inertial) {
    assert_ok(sinew_layer_transition(animator, layer, sinew_layer_find_state(animator, layer, state, NULL),
                                     SINEW_WITH(sinew_play_options, .fade = fade, .inertial = inertial), &error));
}

void play(sinew_animator *animator, const char *clip_name, sinew_playback playback) {
    const int index = sinew_animator_find_clip(animator, clip_name, NULL);
    assert_ok(sinew_layer_play_clip(animator, 0, index, playback, 1, NULL, &error));
}

void shoot(sinew_animator *animator, int layer, const char *clip_name, double fade_in, double fade_out) {
    const int index = sinew_animator_find_clip(animator, clip_name, NULL);
    assert_ok(sinew_layer_play_one_shot(animator, layer, index, 1, fade_in, fade_out, &error));
}

const sinew_event *first_event(const sinew_animator *animator, sinew_event_type type) {
    for (int i = 0; i < sinew_animator_event_count(animator); i++)
        if (sinew_animator_event(animator, i)->type == type)
            return sinew_animator_event(animator, i);
    return NULL;
}

void follow(journey *way, const sinew_animator *animator) {
    float move[3];
    float yaw;
    sinew_animator_root_delta(animator, move, &yaw);
    way->position = along(way->position, turned(V(move[0], move[1], move[2]), V(0, way->heading, 0)), 1);
    way->heading += yaw;
}

const sinew_clip *clip_of(const sinew_animator *animator, const char *name) {
    return sinew_animator_clip(animator, sinew_animator_find_clip(animator, name, NULL));
}

int node_index(const char *name) {
    return sinew_rig_find_node(rig(), name, NULL);
}

frame frame_in(const sinew_pose *pose, const char *name) {
    float m[12];
    assert_ok(sinew_pose_matrix(pose, sinew_rig_find_node(pose->rig, name, NULL), SINEW_LAYOUT_COLUMNS_3X4, m, &error));
    return (frame){{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
}

frame posed(const sinew_animator *animator, const char *name) {
    return frame_in(sinew_animator_pose(animator), name);
}

vec place(const sinew_animator *animator, const char *name) {
    return posed(animator, name).origin;
}

double morph(const sinew_animator *animator, const char *name) {
    const sinew_pose *pose = sinew_animator_pose(animator);
    return sinew_pose_weights(pose, sinew_rig_find_node(pose->rig, name, NULL))[0];
}
