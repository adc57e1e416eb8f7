#include "body.h"

#include <stdio.h>

enum {
    POINTS = 8, /* for each joint; an odd one is the reflection of the even one before it */
    VERTICES = (SWORD - HIPS) * POINTS,
    KEYS = 5
};

static const struct {
    const char *name;
    int parent;
    vec place;
} joints[] = {
    {"Armature", -1, {0, 0, 0}},           {"Hips", ARMATURE, {0, 1, 0}},       {"Spine", HIPS, {0, 1.2, 0.02}},
    {"Head", SPINE, {0, 1.6, 0.05}},       {"Collar", SPINE, {0, 1.45, 0}},     {"Arm", COLLAR, {0.2, 1.45, -0.02}},
    {"Forearm", ARM, {0.45, 1.35, -0.05}}, {"Hand", FOREARM, {0.7, 1.3, 0.03}}, {"Thigh", HIPS, {0.1, 0.95, 0}},
    {"Shin", THIGH, {0.12, 0.5, 0.04}},    {"Foot", SHIN, {0.13, 0.08, -0.02}}};

int opposite_of(int node) {
    return node == SWORD ? -1 : node > FOOT ? node - SIDE : node >= COLLAR ? node + SIDE : node;
}

static int parent_of(int node) {
    return node == SWORD ? HAND + SIDE : node > FOOT ? opposite_of(joints[node - SIDE].parent) : joints[node].parent;
}

static vec flip(vec a) {
    return V(-a.x, a.y, a.z);
}

static vec place_of(int node) {
    return node == SWORD ? V(-0.75, 1.3, 0.2) : node > FOOT ? flip(joints[node - SIDE].place) : joints[node].place;
}

static frame inverse(frame f) {
    const double volume = dot(f.x, cross(f.y, f.z));
    const vec a = along(ZERO, cross(f.y, f.z), 1 / volume);
    const vec b = along(ZERO, cross(f.z, f.x), 1 / volume);
    const vec c = along(ZERO, cross(f.x, f.y), 1 / volume);
    return (frame){V(a.x, b.x, c.x), V(a.y, b.y, c.y), V(a.z, b.z, c.z),
                   V(-dot(a, f.origin), -dot(b, f.origin), -dot(c, f.origin))};
}

static void store(float *to, vec a) {
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

static void store_turn(float *to, vec turn) {
    store(to, along(ZERO, unit(turn), sin(length(turn) / 2)));
    to[3] = (float)cos(length(turn) / 2);
}

static void store_rows(float *to, frame f) {
    const vec columns[] = {f.x, f.y, f.z, f.origin};
    for (int k = 0; k < 4; k++) {
        to[k] = (float)columns[k].x;
        to[4 + k] = (float)columns[k].y;
        to[8 + k] = (float)columns[k].z;
    }
}

static vec random_scale(uint64_t *seed, unsigned features) {
    const double size = random_between(seed, 0.7, 1.4);
    const int signs = features & NEGATIVE ? random_below(seed, 8) : 0;
    return V(signs & 1 ? -size : size, signs & 2 ? -size : size, signs & 4 ? -size : size);
}

/* The bind pose. `stand` takes the body from its own space to the model's. */
typedef struct skeleton {
    frame stand, worlds[NODES];
    sinew_transform locals[NODES];
} skeleton;

static void make_skeleton(skeleton *s, uint64_t *seed, unsigned features) {
    const double size = features & PLACED ? pow(10, random_between(seed, -1, 2)) : 1;
    const vec shift = along(ZERO, random_vec(seed, 2), size);
    s->stand = features & PLACED ? frame_of(shift, V(0, random_between(seed, -PI, PI), 0), V(size, size, size))
                                 : rotation(ZERO);
    vec turns[NODES];
    for (int node = 0; node < NODES; node++) {
        const frame above = node ? s->worlds[parent_of(node)] : rotation(ZERO);
        const bool plain = features & FLIPPED || (node == ARMATURE && !(features & PLACED));
        vec scale = plain ? ONES : random_scale(seed, features);
        vec origin = point_in(inverse(above), point_in(s->stand, place_of(node)));
        turns[node] = random_vec(seed, 2);
        if (features & FLIPPED && node != SWORD)
            turns[node] = node < COLLAR ? V(turns[node].x, 0, 0)
                          : node > FOOT ? along(ZERO, flip(turns[node - SIDE]), -1)
                                        : turns[node];
        if (node == ARMATURE && features & PLACED) {
            scale = along(ZERO, scale, pow(10, random_between(seed, -2, 2)));
            origin = along(ZERO, random_vec(seed, 1), size);
        }
        store(s->locals[node].translation, origin);
        store_turn(s->locals[node].rotation, turns[node]);
        store(s->locals[node].scale, scale);
        s->worlds[node] = compose(above, frame_of(origin, turns[node], scale));
    }
}

static sinew_rig *make_rig(const skeleton *s, uint64_t *seed, unsigned features, const sinew_allocator *allocator) {
    sinew_node_desc nodes[NODES];
    sinew_transform rests[NODES];
    char names[NODES][16];
    for (int node = 0; node < NODES; node++) {
        snprintf(names[node], sizeof names[node], "%s%s",
                 node == SWORD ? "Sword" : joints[node > FOOT ? node - SIDE : node].name,
                 node < COLLAR || node == SWORD ? ""
                 : node > FOOT                  ? ".R"
                                                : ".L");
        rests[node] = s->locals[node];
        if (features & POSED_REST && node > HIPS)
            store_turn(rests[node].rotation, random_vec(seed, 2));
        nodes[node] = (sinew_node_desc){sizeof *nodes, features & UNNAMED ? NULL : names[node], &rests[node],
                                        .parent = parent_of(node)};
    }
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = NODES,
                                          .allocator = allocator ? *allocator : (sinew_allocator){0}),
                               &rig, &error));
    return rig;
}

/* In the space `bound`. Each vertex follows a joint and, but for the hips, its parent. */
static sinew_mesh *make_mesh(frame bound, uint64_t *seed) {
    float positions[VERTICES][3];
    uint32_t influences[VERTICES][2];
    float weights[VERTICES][2];
    for (int vertex = 0; vertex < VERTICES; vertex += 2) {
        const int node = HIPS + vertex / POINTS;
        const vec place = along(place_of(node), random_vec(seed, 0.1), 1);
        const float share = (float)random_between(seed, 0.5, 1);
        for (int side = 0; side < 2; side++) {
            const int own = side ? opposite_of(node) : node;
            store(positions[vertex + side], point_in(bound, side ? flip(place) : place));
            influences[vertex + side][0] = (uint32_t)(own - HIPS);
            influences[vertex + side][1] = (uint32_t)(own == HIPS ? 0 : parent_of(own) - HIPS);
            weights[vertex + side][0] = share;
            weights[vertex + side][1] = 1 - share;
        }
    }
    sinew_mesh *mesh = NULL;
    assert_ok(sinew_mesh_create(SINEW_WITH(sinew_mesh_desc, .topology = SINEW_TOPOLOGY_POINTS, .vertex_count = VERTICES,
                                           .positions = *positions, .influence_count = 2, .joints = *influences,
                                           .weights = *weights),
                                &mesh, &error));
    return mesh;
}

body make_body(uint64_t *seed, unsigned features, const sinew_allocator *allocator) {
    skeleton s;
    make_skeleton(&s, seed, features);
    sinew_rig *rig = make_rig(&s, seed, features, allocator);
    /* Exporters bind in model space, or in the armature's. */
    const frame space = random_below(seed, 2) ? s.worlds[ARMATURE] : rotation(ZERO);
    int nodes[SWORD - HIPS];
    float inverse_binds[SWORD - HIPS][12];
    for (int node = HIPS; node < SWORD; node++) {
        nodes[node - HIPS] = node;
        store_rows(inverse_binds[node - HIPS], compose(inverse(s.worlds[node]), space));
    }
    sinew_skin *skin = NULL;
    assert_ok(sinew_skin_create(
        rig, SINEW_WITH(sinew_skin_desc, .joint_count = SWORD - HIPS, .nodes = nodes, .inverse_binds = *inverse_binds),
        &skin, &error));
    sinew_mesh *mesh = make_mesh(compose(inverse(space), s.stand), seed);
    body made = {NULL, rig, unit(s.stand.x), s.stand.origin, 2 * length(s.stand.x)};
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = rig, .skins = (const sinew_skin *[]){skin}, .skin_count = 1,
                   .parts = SINEW_WITH(sinew_part, .mesh = mesh, .material = -1), .part_count = 1),
        &made.model, &error));
    sinew_mesh_release(mesh);
    sinew_skin_release(skin);
    sinew_rig_release(rig);
    return made;
}

/* A value near rest, or a tangent. Scales are uniform, but for their signs. */
static void random_value(const body *b, uint64_t *seed, int node, sinew_channel channel, bool tangent, float *value) {
    const sinew_node_desc *desc = sinew_rig_node(b->rig, node);
    const float *above = sinew_rig_rest_pose(b->rig)->matrices + 12 * desc->parent;
    const double reach = b->size * (node == HIPS ? 0.5 : 0.01) / length(V(above[0], above[1], above[2]));
    const double growth = random_between(seed, -0.1, 0.1);
    for (int k = 0; k < 3 && channel == SINEW_CHANNEL_TRANSLATION; k++)
        value[k] = (float)(random_between(seed, -reach, reach) + (tangent ? 0 : desc->rest->translation[k]));
    for (int k = 0; k < 3 && channel == SINEW_CHANNEL_SCALE; k++)
        value[k] = (float)(desc->rest->scale[k] * (growth + !tangent));
    double square = 0;
    for (int k = 0; k < 4 && channel == SINEW_CHANNEL_ROTATION; k++) {
        value[k] = (float)(random_between(seed, -0.3, 0.3) + (tangent ? 0 : desc->rest->rotation[k]));
        square += value[k] * value[k];
    }
    for (int k = 0; k < 4 && channel == SINEW_CHANNEL_ROTATION && !tangent; k++)
        value[k] /= (float)sqrt(square);
}

sinew_clip *random_clip(const body *b, uint64_t *seed, unsigned nodes, const char *name) {
    static const float times[2][KEYS] = {{0, 0.25F, 0.5F, 0.75F, 1}, {0.1F, 0.3F, 0.3F, 0.6F, 0.9F}};
    static float values[3 * NODES][KEYS * 12];
    sinew_curve_desc curves[3 * NODES];
    int count = 0;
    for (int i = 0; i < 3 * NODES; i++) {
        const int node = i / 3;
        const sinew_channel channel = (sinew_channel)(i % 3);
        const bool needed = node == HIPS || (channel == SINEW_CHANNEL_ROTATION && parent_of(node) < COLLAR);
        if (!(nodes >> node & 1) || (!needed && random_below(seed, 3) == 0))
            continue;
        const int interpolation = random_below(seed, 3);
        const size_t width = channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
        const size_t parts = interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
        for (size_t part = 0; part < KEYS * parts; part++)
            random_value(b, seed, node, channel, parts == 3 && part % 3 != 1, values[i] + part * width);
        curves[count++] = (sinew_curve_desc){sizeof *curves,      channel,
                                             .index = node,       .interpolation = (sinew_interpolation)interpolation,
                                             .key_count = KEYS,   .times = times[random_below(seed, 2)],
                                             .values = values[i], .value_count = KEYS * parts * width};
    }
    const sinew_event_desc events[] = {{sizeof *events, 0.2, .name = "left"}, {sizeof *events, 0.7, .name = "right"}};
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(b->rig,
                                SINEW_WITH(sinew_clip_desc, .name = name, .curves = curves, .curve_count = count,
                                           .events = events, .event_count = 2, .duration = 1),
                                &clip, &error));
    return clip;
}

static void hear(void *user, const sinew_problem *problem) {
    heard *warnings = user;
    const size_t used = strlen(warnings->text);
    snprintf(warnings->text + used, sizeof warnings->text - used, "%s\n", problem->message);
    warnings->count++;
}

sinew_reporter listen_with(heard *warnings) {
    *warnings = (heard){0};
    return (sinew_reporter){hear, warnings};
}

sinew_clip *mirror_of(const body *b, const sinew_clip *clip, sinew_mirror_use use) {
    heard warnings;
    sinew_clip *result = NULL;
    assert_ok(sinew_clip_mirror(
        clip, SINEW_WITH(sinew_mirror_options, .model = b->model, .use = use, .reporter = listen_with(&warnings)),
        &result, &error));
    assert_string_equal(warnings.text, "");
    return result;
}

double reflection_error(const body *b, const sinew_pose *pose, const sinew_pose *other) {
    float places[2][VERTICES][3];
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_model_deform(b->model, 0, i ? other : pose,
                                     SINEW_WITH(sinew_vertices, .capacity = VERTICES, .positions = *places[i]),
                                     &error));
    double most = 0;
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        const float *has = places[0][vertex];
        const vec source = V(places[1][vertex ^ 1][0], places[1][vertex ^ 1][1], places[1][vertex ^ 1][2]);
        const vec wanted = along(source, b->normal, -2 * dot(minus(source, b->origin), b->normal));
        const double gap = length(minus(V(has[0], has[1], has[2]), wanted)) / b->size;
        most = gap <= most ? most : gap;
        assert_true(isfinite(gap));
    }
    return most;
}

double clip_reflection_error(const body *b, const sinew_clip *clip, const sinew_clip *other) {
    sinew_local_pose *poses[2];
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_local_pose_create(b->rig, NULL, &poses[i], &error));
    double most = 0;
    for (int step = 0; step <= 13; step++) {
        for (int i = 0; i < 2; i++)
            assert_ok(sinew_clip_sample(i ? other : clip, step / 13.0, poses[i], &error));
        most =
            fmax(most, reflection_error(b, sinew_local_pose_to_model(poses[0]), sinew_local_pose_to_model(poses[1])));
    }
    for (int i = 0; i < 2; i++)
        sinew_local_pose_destroy(poses[i]);
    return most;
}
