#include "springs/fixture.h"

enum {
    KEYS = 31
};

const sinew_spring_joint usual_tail = {sizeof usual_tail, "tail 1", 2, 0.3F, {0, -0.3F, 0}, 0.02F};

static sinew_rig *make_rig(critter options) {
    static const char *const names[NODES] = {"root",   "body",     "tail 1", "tail 2",
                                             "tail 3", "tail end", "ear",    "ear end"};
    static const int parents[NODES] = {-1, ROOT, BODY, TAIL_1, TAIL_2, TAIL_3, BODY, EAR};
    sinew_transform rests[NODES];
    sinew_node_desc nodes[NODES];
    for (int i = 0; i < NODES; i++) {
        rests[i] = (sinew_transform)SINEW_TRANSFORM_IDENTITY;
        rests[i].translation[1] = i == BODY ? 1 : i == EAR || i == EAR_END ? (float)BONE : 0;
        rests[i].translation[2] = i >= TAIL_1 && i <= TAIL_END ? (float)-BONE : 0;
        nodes[i] = (sinew_node_desc){sizeof *nodes, names[i], &rests[i], parents[i], .still = i >= TAIL_3};
    }
    if (options.body_scale[0] != 0)
        memcpy(rests[BODY].scale, options.body_scale, sizeof options.body_scale);
    sinew_rig_desc desc = {sizeof desc, .nodes = nodes, .node_count = NODES};
    if (options.allocator)
        desc.allocator = *options.allocator;
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(&desc, &rig, &error));
    return rig;
}

static sinew_clip *make_wag(const sinew_rig *rig) {
    float times[KEYS];
    float turns[KEYS][4];
    for (int i = 0; i < KEYS; i++) {
        times[i] = (float)i / (KEYS - 1);
        sn_quat_store(turns[i], sn_quat_exp((sn_vec3){0, 0.6 * sin(2 * SN_PI * times[i]), 0}));
    }
    const sinew_curve_desc curve = {.size = sizeof curve,
                                    .channel = SINEW_CHANNEL_ROTATION,
                                    .index = BODY,
                                    .times = times,
                                    .key_count = KEYS,
                                    .values = turns[0],
                                    .value_count = 4 * KEYS};
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "wag", .curves = &curve, .curve_count = 1),
                                &clip, &error));
    return clip;
}

sinew_status give_springs(sinew_animator *animator, critter options, sinew_error *error) {
    const sinew_spring_chain chain = {sizeof chain, "tail", &options.tail, 1, .center = options.center};
    const sinew_springs_desc desc = {sizeof desc, .chains = &chain, .chain_count = 1, .colliders = options.collider,
                                     .collider_count = options.collider != NULL};
    return sinew_animator_set_springs(animator, &desc, error);
}

sinew_animator *make_critter(critter options) {
    sinew_rig *rig = make_rig(options);
    const sinew_clip *clip = make_wag(rig);
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(
        sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .clips = &clip, .clip_count = 1), &model, &error));
    assert_ok(
        sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .simd = options.simd), &animator, &error));
    sinew_model_release(model);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
    if (options.wags)
        assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    if (options.tail.node)
        assert_ok(give_springs(animator, options, &error));
    assert_ok(sinew_animator_update(animator, 0, &error));
    return animator;
}

sn_vec3 position_of(const sinew_animator *animator, int node) {
    return sn_affine_column(sinew_animator_pose(animator)->matrices + 12 * node, 3);
}

double apart(const sinew_animator *a, const sinew_animator *b) {
    double most = 0;
    for (int node = 0; node < NODES; node++) {
        const double distance = sn_length(sn_sub(position_of(a, node), position_of(b, node)));
        assert_true(isfinite(distance));
        most = fmax(most, distance);
    }
    return most;
}

void assert_same_pose(const sinew_animator *a, const sinew_animator *b) {
    assert_memory_equal(sinew_animator_pose(a)->matrices, sinew_animator_pose(b)->matrices, sizeof(float[NODES][12]));
}

void move_to(sinew_animator *animator, sn_vec3 position, double dt) {
    sinew_transform place = SINEW_TRANSFORM_IDENTITY;
    sn_vec3_store(place.translation, position);
    assert_ok(sinew_animator_set_world(animator, &place, &error));
    assert_ok(sinew_animator_update(animator, dt, &error));
}

void wait_for(sinew_animator *animator, double seconds, int fps) {
    for (long frame = lround(seconds * fps); frame > 0; frame--)
        assert_ok(sinew_animator_update(animator, 1.0 / fps, &error));
}
