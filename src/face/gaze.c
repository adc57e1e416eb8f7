/* The gaze: a yaw and a pitch, which range maps turn into the eyes' rotations or the weights of four expressions. */
#include "asset/path.h"
#include "face/face.h"

#define USUAL_RANGE (SN_PI / 6)
/* A range's input of 0 stands for a step. */
#define LEAST_INPUT 1e-5

/* The yaw is to the left, and the pitch downwards. */
typedef struct angles {
    double yaw, pitch;
} angles;

static sn_quat rest_rotation(const sinew_rig *rig, int node) {
    if (node < 0)
        return SN_NO_TURN;
    const sinew_transform rest = sn_affine_to_transform(rig->rest_pose.matrices + 12 * node);
    return sn_quat_load(rest.rotation);
}

static void fill_in_ranges(sinew_gaze_desc *desc) {
    const sinew_gaze_range ranges[] = {desc->inner, desc->outer, desc->down, desc->up};
    for (int i = 0; i < SN_COUNT_OF(ranges); i++)
        if (ranges[i].input != 0 || ranges[i].output != 0)
            return;
    desc->inner = desc->outer = desc->down = desc->up =
        (sinew_gaze_range){(float)USUAL_RANGE, desc->by_expressions ? 1 : (float)USUAL_RANGE};
}

static sinew_status bind_looks(sn_gaze *gaze, const sn_face *face, sinew_error *error) {
    static const char *const names[SN_LOOKS] = {"lookLeft", "lookRight", "lookDown", "lookUp"};
    bool any = false;
    for (int i = 0; i < SN_LOOKS; i++) {
        gaze->expressions[i] = sn_names_find(&face->names, names[i]);
        any |= gaze->expressions[i] >= 0;
    }
    return any ? SINEW_OK
               : sn_fail(error, SINEW_ERROR_NOT_FOUND,
                         "there is no expression named lookLeft, lookRight, lookDown or lookUp");
}

static sinew_status bind_eyes(sn_gaze *gaze, sn_quat facing, sn_modifier *modifier, const sn_modifier_binder *binder,
                              sinew_error *error) {
    const bool named = gaze->desc.left_eye || gaze->desc.right_eye;
    const char *paths[] = {named ? gaze->desc.left_eye : "@leftEye", named ? gaze->desc.right_eye : "@rightEye"};
    for (int i = 0; i < 2; i++) {
        if (!paths[i])
            continue;
        SN_TRY(sn_path_require(binder->rig, paths[i], binder->root_bone, &gaze->eyes[i], error));
        sn_modifier_reads(modifier, binder->rig, gaze->eyes[i]);
        const sn_quat parent = rest_rotation(binder->rig, binder->rig->nodes[gaze->eyes[i]].parent);
        gaze->to_eye_parents[i] = sn_quat_multiply(sn_quat_inverse(parent), facing);
    }
    return SINEW_OK;
}

sinew_status sn_gaze_bind(sn_gaze *gaze, const sinew_gaze_desc *desc, const sn_face *face, sn_modifier *modifier,
                          const sn_modifier_binder *binder, sinew_error *error) {
    const sinew_rig *rig = binder->rig;
    *gaze = (sn_gaze){*desc, desc, .value = -1, .eyes = {-1, -1}};
    fill_in_ranges(&gaze->desc);
    const int property = sn_names_find(&rig->property_names, SINEW_GAZE_PROPERTY);
    if (property >= 0 && rig->properties[property].width == 2)
        gaze->value = rig->property_value[property];
    SN_TRY(sn_path_require(rig, desc->head ? desc->head : "@head", binder->root_bone, &gaze->head, error));
    sn_modifier_reads(modifier, rig, gaze->head);

    const sn_vec3 forward = sn_vec3_load(desc->forward);
    const sn_quat facing =
        sn_quat_multiply(sn_quat_exp((sn_vec3){0, atan2(forward.x, forward.z), 0}),
                         sn_quat_exp((sn_vec3){atan2(-forward.y, hypot(forward.x, forward.z)), 0, 0}));
    const float *head = rig->rest_pose.matrices + 12 * gaze->head;
    sinew_transform at_rest = SINEW_TRANSFORM_IDENTITY;
    sn_vec3_store(at_rest.translation, sn_affine_point(head, sn_vec3_load(desc->offset)));
    sn_quat_store(at_rest.rotation, facing);
    float to_model[12];
    sn_affine_from_transform(to_model, &at_rest);
    sn_affine_invert(gaze->from_head, to_model);
    sn_affine_multiply(gaze->from_head, gaze->from_head, head);
    return desc->by_expressions ? bind_looks(gaze, face, error) : bind_eyes(gaze, facing, modifier, binder, error);
}

static angles find_angles(const sn_modifier_call *call, const sn_gaze *gaze) {
    const sn_face_state *state = call->state;
    const sn_local_pose *pose = &call->workspace->pose;
    angles played = {0, 0};
    if (gaze->value >= 0)
        played = (angles){pose->values[gaze->value], pose->values[gaze->value + 1]};
    if (!(state->target_weight > 0))
        return played;
    float head[12], to_head[12];
    sn_pose_matrix(pose, gaze->head, head);
    if (!sn_affine_invert(to_head, head))
        return played;
    const sn_vec3 way = sn_affine_point(gaze->from_head, sn_affine_point(to_head, sn_vec3_load(state->target)));
    const double weight = fmin(state->target_weight, 1);
    return (angles){played.yaw + (atan2(way.x, way.z) - played.yaw) * weight,
                    played.pitch + (atan2(-way.y, hypot(way.x, way.z)) - played.pitch) * weight};
}

/* 0 for an angle that is not above 0. */
static double follow(double angle, sinew_gaze_range range) {
    return sn_clamp(angle / fmax(range.input, LEAST_INPUT), 0, 1) * range.output;
}

void sn_gaze_turn_eyes(const sn_modifier_call *call) {
    const sn_gaze *gaze = ((const sn_face *)call->modifier->bound)->gaze;
    if (!gaze || gaze->desc.by_expressions)
        return;
    const angles look = find_angles(call, gaze);
    if (look.yaw == 0 && look.pitch == 0)
        return;
    const sinew_gaze_range sideways[] = {gaze->desc.outer, gaze->desc.inner};
    const double pitch = follow(look.pitch, gaze->desc.down) - follow(-look.pitch, gaze->desc.up);
    for (int i = 0; i < 2; i++) {
        if (gaze->eyes[i] < 0)
            continue;
        const double yaw = follow(look.yaw, sideways[i]) - follow(-look.yaw, sideways[1 - i]);
        sn_quat turn = sn_quat_multiply(sn_quat_exp((sn_vec3){0, yaw, 0}), sn_quat_exp((sn_vec3){pitch, 0, 0}));
        turn.v = sn_rotate(gaze->to_eye_parents[i], turn.v);
        sinew_transform eye = sn_pose_get(&call->workspace->pose, gaze->eyes[i]);
        sn_quat_store(eye.rotation, sn_quat_multiply(turn, sn_quat_load(eye.rotation)));
        sn_pose_set(&call->workspace->pose, gaze->eyes[i], &eye);
    }
}

bool sn_gaze_add_looks(const sn_modifier_call *call, float *weights) {
    const sn_gaze *gaze = ((const sn_face *)call->modifier->bound)->gaze;
    const angles look = find_angles(call, gaze);
    if (look.yaw == 0 && look.pitch == 0)
        return false;
    const double looks[SN_LOOKS] = {follow(look.yaw, gaze->desc.outer), follow(-look.yaw, gaze->desc.outer),
                                    follow(look.pitch, gaze->desc.down), follow(-look.pitch, gaze->desc.up)};
    for (int i = 0; i < SN_LOOKS; i++)
        if (gaze->expressions[i] >= 0)
            weights[gaze->expressions[i]] += (float)looks[i];
    return true;
}
