#include "puppet.h"

#include "asset/roles.h"

#include <stdio.h>

int node_of(const puppet *p, const char *name) {
    for (int node = 0; node < p->count; node++)
        if (strcmp(p->names[node], name) == 0)
            return node;
    return -1;
}

int role_node(const puppet *p, sinew_role left_role, int side) {
    return node_of(p, sinew_role_name(sn_role_on(left_role, side)));
}

sn_quat turn_about(sn_vec3 axis, double degrees) {
    return sn_quat_exp(sn_scale(axis, degrees * DEGREE));
}

double distance(sn_vec3 a, sn_vec3 b) {
    return sn_length(sn_sub(a, b));
}

double degrees_apart(sn_quat a, sn_quat b) {
    return sn_length(sn_quat_log(sn_quat_multiply(sn_quat_inverse(a), b))) / DEGREE;
}

static sn_quat random_turn(uint64_t *seed, double most) {
    const double x = random_between(seed, -most, most);
    const double y = random_between(seed, -most, most);
    return sn_quat_exp((sn_vec3){x, y, random_between(seed, -most, most)});
}

static int add(puppet *p, const char *name, int carrier, sn_vec3 offset) {
    const int node = p->count++;
    snprintf(p->names[node], sizeof p->names[node], "%s", name);
    p->parents[node] = p->carriers[node] = carrier;
    p->places[node] = carrier < 0 ? offset : sn_add(p->places[carrier], offset);
    p->axes[node] = p->build.random_axes && node > 0 ? random_turn(&p->build.seed, 3) : SN_NO_TURN;
    return node;
}

static int add_role(puppet *p, int left_role, int side, int carrier, sn_vec3 offset) {
    offset.x *= side ? -1 : 1;
    return add(p, sinew_role_name(sn_role_on(left_role, side)), carrier, offset);
}

static void add_side(puppet *p, int side) {
    const build *b = &p->build;
    int node = add_role(p, SINEW_ROLE_LEFT_UPPER_LEG, side, node_of(p, "hips"), (sn_vec3){b->hip_width, -0.05, 0});
    node = add_role(p, SINEW_ROLE_LEFT_LOWER_LEG, side, node, (sn_vec3){0, -b->thigh, 0});
    node = add_role(p, SINEW_ROLE_LEFT_FOOT, side, node, (sn_vec3){0, -b->shin, 0});
    if (b->loose_feet)
        p->parents[node] = node_of(p, "Root");
    add_role(p, SINEW_ROLE_LEFT_TOES, side, node, (sn_vec3){0, 0.02 - b->ankle_height, b->foot_length});
    node = add_role(p, SINEW_ROLE_LEFT_SHOULDER, side, node_of(p, "chest"), (sn_vec3){0.04, 0.2, 0});
    node = add_role(p, SINEW_ROLE_LEFT_UPPER_ARM, side, node, (sn_vec3){0.14, 0, 0});
    node = add_role(p, SINEW_ROLE_LEFT_LOWER_ARM, side, node, (sn_vec3){0.28, 0, 0});
    if (b->twist_joints)
        add(p, side ? "rightTwist" : "leftTwist", node, (sn_vec3){side ? -0.13 : 0.13, 0, 0});
    const int hand = add_role(p, SINEW_ROLE_LEFT_HAND, side, node, (sn_vec3){0.26, 0, 0});
    const int firsts[] = {SINEW_ROLE_LEFT_THUMB_METACARPAL, SINEW_ROLE_LEFT_INDEX_PROXIMAL,
                          SINEW_ROLE_LEFT_LITTLE_PROXIMAL};
    const sn_vec3 knuckles[] = {{0.02, -0.01, 0.03}, {0.09, 0, 0.03}, {0.09, 0, -0.03}};
    for (int finger = 0; finger < 3; finger++) {
        node = add_role(p, firsts[finger], side, hand, knuckles[finger]);
        for (int joint = 1; joint < 3; joint++)
            node =
                add_role(p, firsts[finger] + joint, side, node, (sn_vec3){0.03, finger ? 0 : -0.01, finger ? 0 : 0.02});
    }
}

static gesture t_pose(void) {
    gesture pose = {.travel = {0, 0, 0}};
    for (int node = 0; node < MOST_NODES; node++)
        pose.turns[node] = SN_NO_TURN;
    return pose;
}

static sn_quat armature_turn(const puppet *p) {
    return turn_about(Y_AXIS, p->build.heading);
}

static void find_locals(const puppet *p, const gesture *pose, sinew_transform *locals) {
    sighting s;
    for (int node = 0; node < p->count; node++) {
        const int carrier = p->carriers[node];
        const int parent = p->parents[node];
        locals[node] = (sinew_transform)SINEW_TRANSFORM_IDENTITY;
        s.turns[node] = carrier < 0 ? SN_NO_TURN : sn_quat_multiply(s.turns[carrier], pose->turns[node]);
        s.places[node] = carrier < 0 ? p->places[node]
                                     : sn_add(s.places[carrier],
                                              sn_rotate(s.turns[carrier], sn_sub(p->places[node], p->places[carrier])));
        if (node == node_of(p, "hips"))
            s.places[node] = sn_add(s.places[node], pose->travel);
        if (parent < 0)
            continue;
        const sn_quat into = sn_quat_inverse(sn_quat_multiply(s.turns[parent], p->axes[parent]));
        sn_vec3_store(locals[node].translation, sn_rotate(into, sn_sub(s.places[node], s.places[parent])));
        sn_quat_store(locals[node].rotation, sn_quat_multiply(into, sn_quat_multiply(s.turns[node], p->axes[node])));
    }
    sn_quat_store(locals[0].rotation, armature_turn(p));
    sn_vec3_store(locals[0].scale, (sn_vec3){p->build.scale, p->build.scale, p->build.scale});
}

static sinew_rig *make_rig(const puppet *p, const gesture *pose) {
    static const char *const targets[2][2] = {{"smile", "blink"}, {"blink", "frown"}};
    sinew_transform rest[MOST_NODES];
    sinew_node_desc nodes[MOST_NODES];
    sinew_humanoid map;
    sinew_humanoid_clear(&map);
    find_locals(p, pose, rest);
    for (int node = 0; node < p->count; node++) {
        nodes[node] = (sinew_node_desc){sizeof *nodes, p->names[node], &rest[node], .parent = p->parents[node]};
        if (sinew_role_find(p->names[node], NULL) != SINEW_ROLE_NONE)
            assert_ok(sinew_humanoid_set(&map, sinew_role_find(p->names[node], NULL), node, &error));
    }
    nodes[node_of(p, "Face")].target_count = 2;
    nodes[node_of(p, "Face")].target_names = targets[p->build.random_axes];
    const sinew_property_desc properties[] = {{sizeof *properties, "down", .width = 1},
                                              {sizeof *properties, "tint", .width = 3}};
    sinew_rig *plain = NULL;
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, nodes, p->count, properties, 2, p->build.allocator), &plain,
                               &error));
    assert_ok(sinew_rig_with_humanoid(plain, &map, &rig, &error));
    sinew_rig_release(plain);
    return rig;
}

static void make_model(puppet *p) {
    gesture pose = t_pose();
    for (int side = 0; side < 2; side++)
        pose.turns[role_node(p, SINEW_ROLE_LEFT_UPPER_ARM, side)] =
            turn_about(Z_AXIS, p->build.arm_drop * (side ? 1 : -1));
    sinew_rig *bound = make_rig(p, &pose);
    int joints[MOST_NODES];
    float inverse_binds[MOST_NODES][12];
    for (int node = 0; node < p->count; node++) {
        joints[node] = node;
        sn_affine_invert(inverse_binds[node], sinew_rig_rest_pose(bound)->matrices + 12 * node);
        if (p->build.random_rest && node >= node_of(p, "hips") && node != node_of(p, "Face"))
            pose.turns[node] = random_turn(&p->build.seed, 1);
    }
    sinew_rig *rig = make_rig(p, &pose);
    sinew_skin *skin = NULL;
    assert_ok(
        sinew_skin_create(rig, SINEW_WITH(sinew_skin_desc, "Skin", p->count, joints, inverse_binds[0]), &skin, &error));
    assert_ok(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .skins = (const sinew_skin *[]){skin},
                                            .skin_count = !p->build.skinless),
                                 &p->model, &error));
    p->rig = sinew_model_rig(p->model);
    sinew_skin_release(skin);
    sinew_rig_release(rig);
    sinew_rig_release(bound);
}

puppet make_puppet(build wanted) {
    double *const lengths[] = {&wanted.thigh,        &wanted.shin,        &wanted.hip_width,
                               &wanted.ankle_height, &wanted.foot_length, &wanted.scale};
    const double usual[] = {0.45, 0.45, 0.09, 0.08, 0.14, 1};
    for (int i = 0; i < 6; i++)
        *lengths[i] = *lengths[i] != 0 ? *lengths[i] : usual[i];
    puppet p = {.build = wanted};
    const int root = add(&p, "Root", add(&p, "Armature", -1, (sn_vec3){0, 0, 0}), (sn_vec3){0, 0, 0});
    int node = add(&p, "hips", root, (sn_vec3){0, wanted.ankle_height + wanted.shin + wanted.thigh + 0.05, 0});
    add(&p, "Tail", node, (sn_vec3){0, 0, -0.15});
    node = add(&p, "chest", add(&p, "spine", node, (sn_vec3){0, 0.1, 0}), (sn_vec3){0, 0.15, 0});
    node = add(&p, "head", add(&p, "neck", node, (sn_vec3){0, 0.25, 0}), (sn_vec3){0, 0.1, 0.02});
    add(&p, "Face", node, (sn_vec3){0, 0.1, 0.02});
    add_side(&p, 0);
    add_side(&p, 1);
    make_model(&p);
    return p;
}

sinew_clip *perform(const puppet *p, choreography *dance, const void *context, double seconds) {
    const size_t count = (size_t)lround(seconds * RATE) + 1;
    float *times = calloc(count * (1 + 8 * MOST_NODES), sizeof *times);
    sinew_curve_desc curves[2 * MOST_NODES];
    int curve_count = 0;
    for (size_t key = 0; key < count; key++) {
        gesture pose = t_pose();
        sinew_transform locals[MOST_NODES];
        times[key] = (float)key / RATE;
        dance(p, (double)key / RATE, context, &pose);
        find_locals(p, &pose, locals);
        curve_count = 0;
        for (int i = 2 * node_of(p, "hips"); i < 2 * p->count; i++) {
            const size_t width = 3 + (size_t)i % 2;
            if (i % 2 == 0 && i / 2 != node_of(p, "hips") && p->parents[i / 2] == p->carriers[i / 2])
                continue;
            float *values = times + count * (1 + 4 * (size_t)i);
            memcpy(values + key * width, i % 2 ? locals[i / 2].rotation : locals[i / 2].translation,
                   width * sizeof(float));
            curves[curve_count++] = (sinew_curve_desc){
                sizeof *curves,   (sinew_channel)(i % 2),      .index = i / 2, .key_count = (int)count, .times = times,
                .values = values, .value_count = count * width};
        }
    }
    const sinew_event_desc event = {sizeof event, seconds / 2, .name = "middle"};
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(
        p->rig, SINEW_WITH(sinew_clip_desc, "Dance", curves, curve_count, &event, 1, .alias = "file"), &clip, &error));
    free(times);
    return clip;
}

/* `reach` is from the hip joint to the ankle, in the hips' axes. The foot ends up flat. */
static void bend_leg(const puppet *p, int side, sn_vec3 reach, gesture *pose) {
    const double a = p->build.thigh;
    const double b = p->build.shin;
    const sn_quat knee = sn_quat_exp((sn_vec3){acos((sn_dot(reach, reach) - a * a - b * b) / (2 * a * b)), 0, 0});
    const sn_quat hip = sn_quat_between(sn_add(sn_scale(Y_AXIS, -a), sn_rotate(knee, sn_scale(Y_AXIS, -b))), reach);
    pose->turns[role_node(p, SINEW_ROLE_LEFT_UPPER_LEG, side)] = hip;
    pose->turns[role_node(p, SINEW_ROLE_LEFT_LOWER_LEG, side)] = knee;
    pose->turns[role_node(p, SINEW_ROLE_LEFT_FOOT, side)] =
        sn_quat_inverse(sn_quat_multiply(pose->turns[node_of(p, "hips")], sn_quat_multiply(hip, knee)));
}

void walk(const puppet *p, double time, const void *context, gesture *pose) {
    const int hips = node_of(p, "hips");
    const double angle = 2 * SN_PI * time;
    pose->turns[hips] = sn_quat_multiply(turn_about(Y_AXIS, -8 * cos(angle)), turn_about(Z_AXIS, 3 * sin(angle)));
    pose->travel = (sn_vec3){0.02 * sin(angle), -0.05 - 0.02 * cos(2 * angle - 0.6), WALK_SPEED * time};
    for (int side = 0; side < 2; side++) {
        const double start = floor(time - 0.5 * side + 1e-9) + 0.5 * side;
        const double swing = fmax(time - start - STANCE, 0) / (1 - STANCE);
        sn_vec3 ankle = p->places[role_node(p, SINEW_ROLE_LEFT_FOOT, side)];
        ankle.z = WALK_SPEED * (start + STANCE / 2 + swing * swing * (3 - 2 * swing));
        ankle.y += 0.15 * pow(sin(SN_PI * swing), 2) * (1 + 1.5 * fabs(2 * swing - 1));
        const sn_vec3 from_hips =
            sn_rotate(sn_quat_inverse(pose->turns[hips]), sn_sub(ankle, sn_add(p->places[hips], pose->travel)));
        bend_leg(p, side,
                 sn_sub(from_hips, sn_sub(p->places[role_node(p, SINEW_ROLE_LEFT_UPPER_LEG, side)], p->places[hips])),
                 pose);
        pose->turns[role_node(p, SINEW_ROLE_LEFT_UPPER_ARM, side)] =
            sn_quat_multiply(turn_about(X_AXIS, (side ? -20 : 20) * cos(angle)), turn_about(Z_AXIS, side ? 80 : -80));
        pose->turns[role_node(p, SINEW_ROLE_LEFT_LOWER_ARM, side)] = turn_about(Y_AXIS, side ? 35 : -35);
    }
    if (context && *(const bool *)context)
        pose->travel.z = 0;
}

sinew_retargeter *pair_up(const puppet *from, const puppet *to, sinew_retarget_options options) {
    options.size = sizeof options;
    options.from_model = from->model;
    options.to_model = to->model;
    sinew_retargeter *retargeter = NULL;
    assert_ok(sinew_retargeter_create(from->rig, to->rig, &options, &retargeter, &error));
    return retargeter;
}

sinew_clip *retarget(const sinew_clip *clip, const puppet *from, const puppet *to, sinew_retarget_options options) {
    sinew_retargeter *retargeter = pair_up(from, to, options);
    sinew_clip *result = NULL;
    assert_ok(sinew_retargeter_move_clip(retargeter, clip, &result, &error));
    sinew_retargeter_destroy(retargeter);
    return result;
}

sighting see_pose(const puppet *p, const sinew_pose *pose) {
    sighting s;
    const sn_quat back = sn_quat_inverse(armature_turn(p));
    for (int node = 0; node < p->count; node++) {
        const sinew_transform placed = sn_affine_to_transform(pose->matrices + 12 * node);
        s.places[node] = sn_scale(sn_rotate(back, sn_vec3_load(placed.translation)), 1 / p->build.scale);
        s.turns[node] =
            sn_quat_multiply(sn_quat_multiply(back, sn_quat_load(placed.rotation)), sn_quat_inverse(p->axes[node]));
    }
    return s;
}

sighting see(const puppet *p, const sinew_clip *clip, double time) {
    sinew_local_pose *pose = NULL;
    assert_ok(sinew_local_pose_create(p->rig, NULL, &pose, &error));
    assert_ok(sinew_clip_sample(clip, time, pose, &error));
    const sighting s = see_pose(p, sinew_local_pose_to_model(pose));
    sinew_local_pose_destroy(pose);
    return s;
}
