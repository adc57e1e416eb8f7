#include "deform/scene.h"

static void *scene_array(scene *s, int count, size_t size) {
    assert_true(s->array_count < (int)(sizeof s->arrays / sizeof *s->arrays));
    return s->arrays[s->array_count++] = calloc(count > 0 ? (size_t)count : 1, size);
}

float *scene_floats(scene *s, int count) {
    return scene_array(s, count, sizeof(float));
}

static float *random_floats(scene *s, uint64_t *seed, int count, double size) {
    float *values = scene_floats(s, count);
    for (int i = 0; i < count; i++)
        values[i] = (float)random_between(seed, -size, size);
    return values;
}

static void normalize(double v[3]) {
    const double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int i = 0; i < 3; i++)
        v[i] /= length;
}

static float *random_directions(scene *s, uint64_t *seed, int count, int width) {
    float *values = scene_floats(s, count * width);
    for (int i = 0; i < count; i++) {
        double v[4] = {0, 0, 0, random_below(seed, 2) ? 1 : -1};
        for (int k = 0; k < 3; k++)
            v[k] = random_between(seed, -1, 1);
        normalize(v);
        for (int k = 0; k < width; k++)
            values[i * width + k] = (float)v[k];
    }
    return values;
}

/* Turns are small enough that no blend of them comes near to being singular. */
static float *random_matrices(scene *s, uint64_t *seed, int count, scaling_kind scaling) {
    float *matrices = random_floats(s, seed, 12 * count, 2);
    for (int i = 0; i < count; i++) {
        const double a = random_between(seed, -0.4, 0.4);
        const double b = random_between(seed, -0.4, 0.4);
        const double turn[3][3] = {{cos(a), -sin(a) * cos(b), sin(a) * sin(b)},
                                   {sin(a), cos(a) * cos(b), -cos(a) * sin(b)},
                                   {0, sin(b), cos(b)}};
        for (int column = 0; column < 3; column++) {
            const double size = scaling == UNSCALED ? 1 : random_between(seed, 0.5, 2);
            const double scale = scaling == MIRRORED && column == 1 ? -size : size;
            for (int row = 0; row < 3; row++)
                matrices[12 * i + 4 * row + column] = (float)(turn[row][column] * scale);
        }
    }
    return matrices;
}

/* Zero in runs of vertices, which leaves whole blocks and spans out. */
static float *sparse_deltas(scene *s, uint64_t *seed, double size) {
    float *deltas = random_floats(s, seed, 3 * s->recipe.vertices, size);
    for (int start = 0, run = 0; start < s->recipe.vertices; start += run) {
        run = 1 + random_below(seed, random_below(seed, 8) ? 40 : 600);
        const bool still = random_below(seed, 3) != 0;
        for (int i = 3 * start; still && i < 3 * (start + run) && i < 3 * s->recipe.vertices; i++)
            deltas[i] = 0;
    }
    return deltas;
}

static void describe_targets(scene *s, uint64_t *seed) {
    sinew_target_desc *targets = scene_array(s, s->recipe.targets, sizeof *targets);
    s->weights = random_floats(s, seed, s->recipe.targets, 1.5);
    for (int i = 0; i < s->recipe.targets; i++) {
        targets[i].size = sizeof *targets;
        targets[i].positions = i % 5 == 4 ? NULL : sparse_deltas(s, seed, 0.5);
        targets[i].normals = i % 3 == 2 ? NULL : sparse_deltas(s, seed, 0.05);
        targets[i].tangents = i % 2 == 1 ? NULL : sparse_deltas(s, seed, 0.05);
        s->weights[i] = i % 4 == 3 ? 0 : s->weights[i];
    }
    s->mesh_desc.targets = targets;
    s->mesh_desc.target_count = s->recipe.targets;
}

/* Weights do not sum to 1, joints may repeat, those without weight are out of range, and some runs have one joint. */
static void describe_skin(scene *s, uint64_t *seed) {
    const scene_recipe r = s->recipe;
    uint32_t *joints = scene_array(s, r.vertices * r.influences, sizeof *joints);
    float *weights = scene_floats(s, r.vertices * r.influences);
    for (int i = 0; i < r.vertices * r.influences; i++) {
        const int vertex = i / r.influences;
        const bool used = i % r.influences == vertex % r.influences || random_below(seed, 3);
        const int joint = vertex / 40 % 3 == 1 ? vertex / 40 % r.joints : random_below(seed, r.joints);
        weights[i] = used ? (float)random_between(seed, 0.05, 3) : 0;
        joints[i] = used ? (uint32_t)joint : UINT32_MAX;
    }
    int *nodes = scene_array(s, r.joints, sizeof *nodes);
    for (int i = 0; i < r.joints; i++)
        nodes[i] = r.joints - i;
    s->mesh_desc.influence_count = r.influences;
    s->mesh_desc.joints = joints;
    s->mesh_desc.weights = weights;
    s->skin_desc = (sinew_skin_desc){sizeof s->skin_desc, "skin", r.joints, nodes, NULL};
    s->skin_desc.inverse_binds = random_matrices(s, seed, r.joints, UNSCALED);
}

void scene_describe(scene *s, scene_recipe recipe, uint64_t seed) {
    *s = (scene){.recipe = recipe, .mesh_desc = {.size = sizeof s->mesh_desc, .vertex_count = recipe.vertices}};
    s->mesh_desc.positions = random_floats(s, &seed, 3 * recipe.vertices, 1);
    s->mesh_desc.normals = random_directions(s, &seed, recipe.vertices, 3);
    s->mesh_desc.tangents = random_directions(s, &seed, recipe.vertices, 4);
    describe_targets(s, &seed);
    if (recipe.joints)
        describe_skin(s, &seed);
    s->matrices = random_matrices(s, &seed, recipe.joints + 1, recipe.scaling);
}

sinew_status scene_build(scene *s, sinew_allocator allocator, sinew_error *error) {
    const int node_count = s->recipe.joints + 1;
    sinew_node_desc *nodes = scene_array(s, node_count, sizeof *nodes);
    for (int i = 0; i < node_count; i++)
        nodes[i] = (sinew_node_desc){.size = sizeof *nodes, .parent = -1, .target_count = i ? 0 : s->recipe.targets};
    s->mesh_desc.allocator = allocator;
    sinew_status status = sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = node_count, .allocator = allocator), &s->rig, error);
    if (status == SINEW_OK)
        status = sinew_mesh_create(&s->mesh_desc, &s->mesh, error);
    if (status == SINEW_OK && s->recipe.joints)
        status = sinew_skin_create(s->rig, &s->skin_desc, &s->skin, error);
    if (status != SINEW_OK)
        return status;
    s->pose = (sinew_pose){s->rig, s->matrices, s->weights};
    const sinew_skin *skins[] = {s->skin};
    const sinew_part part = {.size = sizeof part, .mesh = s->mesh, .skin = s->skin ? 0 : -1, .material = -1};
    return sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = s->rig, .skins = skins, .skin_count = s->skin != NULL,
                                         .parts = &part, .part_count = 1),
                              &s->model, error);
}

void scene_make(scene *s, scene_recipe recipe, uint64_t seed) {
    scene_describe(s, recipe, seed);
    assert_ok(scene_build(s, (sinew_allocator){0}, &error));
}

void scene_free(scene *s) {
    sinew_rig_release(s->rig);
    sinew_mesh_release(s->mesh);
    sinew_skin_release(s->skin);
    sinew_model_release(s->model);
    for (int i = 0; i < s->array_count; i++)
        free(s->arrays[i]);
}

void exact_joint(const scene *s, int joint, double matrix[12]) {
    const float *node = s->matrices + 12 * s->skin_desc.nodes[joint];
    const float *bind = s->skin_desc.inverse_binds + 12 * joint;
    for (int i = 0; i < 12; i++) {
        matrix[i] = i % 4 == 3 ? node[i] : 0;
        for (int k = 0; k < 3; k++)
            matrix[i] += (double)node[i / 4 * 4 + k] * bind[4 * k + i % 4];
    }
}

static void exact_blend(const scene *s, int vertex, double matrix[12]) {
    const int influences = s->mesh_desc.influence_count;
    double total = 0;
    for (int i = 0; i < 12; i++)
        matrix[i] = influences ? 0 : s->matrices[i];
    for (int i = vertex * influences; i < (vertex + 1) * influences; i++) {
        if (s->mesh_desc.weights[i] == 0)
            continue;
        double joint[12];
        exact_joint(s, (int)s->mesh_desc.joints[i], joint);
        for (int k = 0; k < 12; k++)
            matrix[k] += s->mesh_desc.weights[i] * joint[k];
        total += s->mesh_desc.weights[i];
    }
    for (int i = 0; influences && i < 12; i++)
        matrix[i] /= total;
}

/* Returns the determinant. */
static double inverse_transpose(const double m[12], double out[12]) {
    memset(out, 0, 12 * sizeof *out);
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            out[4 * r + c] = m[(r + 1) % 3 * 4 + (c + 1) % 3] * m[(r + 2) % 3 * 4 + (c + 2) % 3] -
                             m[(r + 1) % 3 * 4 + (c + 2) % 3] * m[(r + 2) % 3 * 4 + (c + 1) % 3];
    const double determinant = m[0] * out[0] + m[1] * out[1] + m[2] * out[2];
    for (int i = 0; i < 12; i++)
        out[i] /= determinant;
    return determinant;
}

static void apply(const double m[12], double v[3], double w) {
    const double x = v[0];
    const double y = v[1];
    const double z = v[2];
    for (int i = 0; i < 3; i++)
        v[i] = m[4 * i] * x + m[4 * i + 1] * y + m[4 * i + 2] * z + m[4 * i + 3] * w;
}

exact_vertex exact_deform(const scene *s, int vertex, bool placed, bool raw) {
    const sinew_mesh_desc *mesh = &s->mesh_desc;
    exact_vertex v = {.tangent[3] = mesh->tangents[4 * vertex + 3]};
    for (int i = 0; i < 3; i++) {
        const int at = 3 * vertex + i;
        v.position[i] = mesh->positions[at];
        v.normal[i] = mesh->normals[at];
        v.tangent[i] = mesh->tangents[4 * vertex + i];
        for (int t = 0; t < mesh->target_count; t++) {
            const sinew_target_desc *target = &mesh->targets[t];
            v.position[i] += target->positions ? (double)s->weights[t] * target->positions[at] : 0;
            v.normal[i] += target->normals ? (double)s->weights[t] * target->normals[at] : 0;
            v.tangent[i] += target->tangents ? (double)s->weights[t] * target->tangents[at] : 0;
        }
    }
    double matrix[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    double for_normals[12];
    if (placed)
        exact_blend(s, vertex, matrix);
    const double determinant = inverse_transpose(matrix, for_normals);
    apply(matrix, v.position, 1);
    apply(raw ? matrix : for_normals, v.normal, 0);
    apply(matrix, v.tangent, 0);
    if (!raw) {
        normalize(v.normal);
        normalize(v.tangent);
        v.tangent[3] *= determinant < 0 ? -1 : 1;
    }
    return v;
}
