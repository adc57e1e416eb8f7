/* The vertex shader's output, read by transform feedback from the renderer's own draws, against the CPU's. */
#include "gl/fixture.h"

#include "base/vector.h"

enum {
    VERTICES = 150,
    CROWD = 3,
    MOST_JOINTS = 400,
    MOST_INFLUENCES = 9,
    MOST_TARGETS = 100,
    OUTPUT_FLOATS = 11
};

typedef struct shape {
    int joints, influences, targets;
} shape;

static void randomize(uint64_t *seed, float *values, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_between(seed, low, high);
}

static sinew_transform random_transform(uint64_t *seed) {
    sinew_transform transform;
    randomize(seed, transform.translation, 3, -1, 1);
    randomize(seed, transform.rotation, 3, -0.25, 0.25);
    transform.rotation[3] = 1;
    randomize(seed, transform.scale, 3, 0.7, 1.4);
    assert_ok(sn_read_transform(&transform, &transform, &error));
    return transform;
}

static void random_matrices(uint64_t *seed, float *matrices, int count) {
    for (int i = 0; i < count; i++) {
        const sinew_transform transform = random_transform(seed);
        sn_affine_from_transform(matrices + 12 * i, &transform);
    }
}

static sinew_mesh *random_mesh(uint64_t *seed, shape kind) {
    static float positions[3 * VERTICES], directions[4 * VERTICES], weights[MOST_INFLUENCES * VERTICES];
    static float normals[3 * VERTICES], deltas[MOST_TARGETS][3][3 * VERTICES];
    static uint32_t joints[MOST_INFLUENCES * VERTICES];
    static sinew_target_desc targets[MOST_TARGETS];
    randomize(seed, positions, 3 * VERTICES, -1, 1);
    randomize(seed, normals, 3 * VERTICES, 0.3, 1);
    randomize(seed, directions, 4 * VERTICES, 0.3, 1);
    for (int i = 0; i < VERTICES; i++)
        directions[4 * i + 3] = i % 2 ? 1 : -1;
    for (int i = 0; i < kind.influences * VERTICES; i++) {
        joints[i] = (uint32_t)random_below(seed, kind.joints);
        weights[i] = i % kind.influences && random_below(seed, 4) == 0 ? 0 : (float)random_between(seed, 0.1, 1);
    }
    for (int i = 0; i < kind.targets; i++) {
        for (int k = 0; k < 3; k++)
            randomize(seed, deltas[i][k], 3 * VERTICES, -0.05, 0.05);
        targets[i] = (sinew_target_desc){sizeof *targets, deltas[i][0], i % 5 == 1 ? NULL : deltas[i][1], deltas[i][2]};
    }
    sinew_mesh *mesh = NULL;
    assert_ok(sinew_mesh_create(SINEW_WITH(sinew_mesh_desc, .topology = SINEW_TOPOLOGY_POINTS, .vertex_count = VERTICES,
                                           .positions = positions, .normals = normals, .tangents = directions,
                                           .influence_count = kind.influences, .joints = kind.joints ? joints : NULL,
                                           .weights = kind.joints ? weights : NULL, .target_count = kind.targets,
                                           .targets = targets),
                                &mesh, &error));
    return mesh;
}

/* Node 0 holds the mesh, and the others are its joints, in reverse. */
static sinew_model *random_model(uint64_t *seed, shape kind) {
    static sinew_node_desc nodes[MOST_JOINTS + 1];
    static int joint_nodes[MOST_JOINTS];
    static float inverse_binds[12 * MOST_JOINTS];
    for (int i = 0; i <= kind.joints; i++)
        nodes[i] = (sinew_node_desc){.size = sizeof *nodes, .parent = -1, .target_count = i ? 0 : kind.targets};
    for (int i = 0; i < kind.joints; i++)
        joint_nodes[i] = kind.joints - i;
    random_matrices(seed, inverse_binds, kind.joints);
    sinew_rig *rig = NULL;
    sinew_skin *skin = NULL;
    sinew_model *model = NULL;
    sinew_mesh *mesh = random_mesh(seed, kind);
    assert_ok(
        sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = kind.joints + 1), &rig, &error));
    if (kind.joints)
        assert_ok(sinew_skin_create(rig,
                                    SINEW_WITH(sinew_skin_desc, .joint_count = kind.joints, .nodes = joint_nodes,
                                               .inverse_binds = inverse_binds),
                                    &skin, &error));
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = rig, .skins = (const sinew_skin *[]){skin}, .skin_count = skin != NULL,
                   .parts = SINEW_WITH(sinew_part, .mesh = mesh, .skin = skin ? 0 : -1, .material = -1),
                   .part_count = 1),
        &model, &error));
    sinew_mesh_release(mesh);
    sinew_skin_release(skin);
    sinew_rig_release(rig);
    return model;
}

typedef struct crowd {
    float matrices[CROWD][12 * (MOST_JOINTS + 1)], weights[CROWD][MOST_TARGETS];
    sinew_pose poses[CROWD];
    sinew_gl_instance instances[CROWD];
} crowd;

static void pose_crowd(uint64_t *seed, const sinew_model *model, shape kind, bool mirrored, crowd *all) {
    for (int i = 0; i < CROWD; i++) {
        random_matrices(seed, all->matrices[i], kind.joints + 1);
        for (int k = 0; k < kind.targets; k++)
            all->weights[i][k] = (k + i) % 3 ? (float)random_between(seed, -0.5, 1.2) : 0;
        all->poses[i] = (sinew_pose){sinew_model_rig(model), all->matrices[i], all->weights[i]};
        all->instances[i] = (sinew_gl_instance){&all->poses[i], random_transform(seed)};
        all->instances[i].placement.scale[0] *= mirrored ? -1 : 1;
    }
}

static sinew_status draw_crowd(sinew_gl *gl, const sinew_gl_model *uploaded, const crowd *all, sinew_error *error) {
    static const sinew_gl_camera identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, {[15] = 1}};
    const sinew_gl_batch batch = {sizeof batch, uploaded, all->instances, .instance_count = CROWD};
    uint8_t pixel[4];
    return sinew_gl_capture(gl, SINEW_WITH(sinew_gl_scene, .camera = identity, .batches = &batch, .batch_count = 1), 1,
                            1, pixel, error);
}

/* The CPU is given the placement as part of every node's matrix. */
static void compare(const sinew_model *model, const sinew_gl_instance *instance, const float *outputs) {
    static float matrices[12 * (MOST_JOINTS + 1)];
    float placement[12], positions[3 * VERTICES], normals[3 * VERTICES], tangents[4 * VERTICES];
    sn_affine_from_transform(placement, &instance->placement);
    for (int i = 0; i < sinew_rig_node_count(instance->pose->rig); i++)
        sn_affine_multiply(matrices + 12 * i, placement, instance->pose->matrices + 12 * i);
    assert_ok(sinew_model_deform(model, 0, &(sinew_pose){instance->pose->rig, matrices, instance->pose->values},
                                 SINEW_WITH(sinew_vertices, .capacity = VERTICES, .positions = positions,
                                            .normals = normals, .tangents = tangents),
                                 &error));
    for (int i = 0; i < VERTICES; i++, outputs += OUTPUT_FLOATS) {
        for (int k = 0; k < 3; k++) {
            assert_near(outputs[k], positions[3 * i + k], 1e-5);
            assert_near(outputs[4 + k], normals[3 * i + k], 1e-5);
            assert_near(outputs[7 + k], tangents[4 * i + k], 1e-5);
        }
        assert_near(outputs[10], tangents[4 * i + 3], 0);
    }
}

static void check(shape kind, int max_size, int max_layers) {
    static crowd all;
    const GLsizeiptr bytes = (GLsizeiptr)sizeof(float) * CROWD * VERTICES * OUTPUT_FLOATS;
    const sinew_gl_desc desc = watch((sinew_gl_desc){.max_texture_size = max_size, .max_texture_layers = max_layers});
    uint64_t seed = 7;
    sinew_gl *gl = NULL;
    sinew_gl_model *uploaded = NULL;
    sinew_model *model = random_model(&seed, kind);
    seen.feedback = true;
    assert_ok(sinew_gl_create(&desc, &gl, &error));
    assert_ok(sinew_gl_model_create(gl, model, &uploaded, &error));
    GLuint buffer;
    GL(GenBuffers)(1, &buffer);
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    GL(BufferData)(GL_TRANSFORM_FEEDBACK_BUFFER, bytes, NULL, GL_STREAM_READ);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        pose_crowd(&seed, model, kind, mirrored, &all);
        seen.draws = seen.instances = 0;
        assert_ok(draw_crowd(gl, uploaded, &all, &error));
        assert_int_equal(seen.draws, 1);
        assert_int_equal(seen.instances, CROWD);
        const float *outputs = GL(MapBufferRange)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bytes, GL_MAP_READ_BIT);
        assert_non_null(outputs);
        for (int i = 0; i < CROWD; i++)
            compare(model, &all.instances[i], outputs + i * VERTICES * OUTPUT_FLOATS);
        GL(UnmapBuffer)(GL_TRANSFORM_FEEDBACK_BUFFER);
    }
    assert_true(!max_size || seen.largest_side <= max_size);
    assert_true(!max_layers || seen.most_layers <= max_layers);
    GL(DeleteBuffers)(1, &buffer);
    sinew_gl_model_destroy(uploaded);
    sinew_gl_destroy(gl);
    sinew_model_release(model);
}

TEST(a_rigid_part_matches) {
    check((shape){0}, 0, 0);
}

TEST(a_skinned_part_matches) {
    check((shape){.joints = 20, .influences = 4}, 0, 0);
    check((shape){.joints = MOST_JOINTS, .influences = MOST_INFLUENCES}, 0, 0);
}

TEST(a_morphed_part_matches) {
    check((shape){.targets = 8}, 0, 0);
}

TEST(a_skinned_and_morphed_part_matches) {
    check((shape){.joints = 30, .influences = 3, .targets = 5}, 0, 0);
}

TEST(the_least_that_es_guarantees_is_enough) {
    check((shape){MOST_JOINTS, MOST_INFLUENCES, MOST_TARGETS}, 2048, 256);
}

TEST(so_is_much_less) {
    check((shape){MOST_JOINTS, MOST_INFLUENCES, MOST_TARGETS}, 64, 16);
    check((shape){.targets = 20}, 64, 3);
}

TEST(only_weighted_targets_reach_the_shader) {
    static crowd all;
    uint64_t seed = 1;
    sinew_gl *gl = open_renderer(NULL);
    sinew_gl_model *uploaded = NULL;
    sinew_model *model = random_model(&seed, (shape){.targets = MOST_TARGETS});
    assert_ok(sinew_gl_model_create(gl, model, &uploaded, &error));
    pose_crowd(&seed, model, (shape){0}, false, &all);
    all.weights[1][70] = all.weights[1][99] = -0.5F;
    assert_ok(draw_crowd(gl, uploaded, &all, &error));
    assert_int_equal(seen.streamed_texels, CROWD * (3 + 2) + 2); /* a matrix and a record each */
    sinew_gl_model_destroy(uploaded);
    sinew_gl_destroy(gl);
    sinew_model_release(model);
}

TEST(what_cannot_fit_is_refused) {
    static crowd all;
    const shape kind = {MOST_JOINTS, 1, 10};
    uint64_t seed = 1;
    sinew_model *model = random_model(&seed, kind);
    sinew_gl_model *uploaded = NULL;
    sinew_gl *gl = open_renderer(&(sinew_gl_desc){.max_texture_size = 32, .max_texture_layers = 3});
    assert_fails(sinew_gl_model_create(gl, model, &uploaded, &error), SINEW_ERROR_LIMIT, "textures of 32x32x3");
    sinew_gl_destroy(gl);
    gl = open_renderer(&(sinew_gl_desc){.max_model_bytes = 50000});
    assert_fails(sinew_gl_model_create(gl, model, &uploaded, &error), SINEW_ERROR_LIMIT, "max_model_bytes");
    assert_null(uploaded);
    sinew_gl_destroy(gl);

    gl = open_renderer(&(sinew_gl_desc){.max_texture_size = 32});
    assert_ok(sinew_gl_model_create(gl, model, &uploaded, &error));
    pose_crowd(&seed, model, kind, false, &all);
    assert_fails(draw_crowd(gl, uploaded, &all, &error), SINEW_ERROR_LIMIT, "more than 1024 texels");
    assert_int_equal(seen.draws, 0);
    sinew_gl_model_destroy(uploaded);
    sinew_gl_destroy(gl);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rigid_part_matches),
        cmocka_unit_test(a_skinned_part_matches),
        cmocka_unit_test(a_morphed_part_matches),
        cmocka_unit_test(a_skinned_and_morphed_part_matches),
        cmocka_unit_test(the_least_that_es_guarantees_is_enough),
        cmocka_unit_test(so_is_much_less),
        cmocka_unit_test(only_weighted_targets_reach_the_shader),
        cmocka_unit_test(what_cannot_fit_is_refused),
    };
    return run_on_both(tests, sizeof tests / sizeof *tests);
}
