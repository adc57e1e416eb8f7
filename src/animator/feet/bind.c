/* Finding the legs in a rig, and measuring them in its rest pose. */
#include "animator/feet/feet.h"
#include "asset/path.h"
#include "asset/roles.h"

#define TOE_PER_BALL 1.45F
#define USUAL_SLOPE (40 * SN_PI / 180)
/* The sine of a knee's angle at rest from which it shows which way it bends. Less will do where no role says. */
#define CLEAR_BEND 0.17F
#define SLIGHT_BEND 0.02F

enum {
    MOST_JOINTS = 256
};

typedef struct leg_nodes {
    int hip, knee, foot;
} leg_nodes;

typedef struct binding {
    const sinew_rig *rig;
    const sinew_humanoid *humanoid;
    const sinew_feet_desc *desc;
    int root_bone;
    leg_nodes legs[SINEW_MAX_LEGS];
    int body;
    sn_feet *feet;
    sn_feet_joint *joints;
} binding;

static const char *name_of(const binding *b, int node) {
    return b->rig->nodes[node].name;
}

static bool is_or_is_above(const sinew_rig *rig, int above, int node) {
    return above == node || sn_is_above(rig, above, node);
}

/* The joint that a named one, or else the role or the node above `below`, stands for. */
static sinew_status find_joint(const binding *b, const char *path, int below, bool by_role, int *node,
                               sinew_error *error) {
    if (path)
        return sn_path_require(b->rig, path, b->root_bone, node, error);
    const sinew_role role = by_role ? sinew_role_parent(sinew_humanoid_role(b->humanoid, below)) : SINEW_ROLE_NONE;
    *node = role != SINEW_ROLE_NONE && b->humanoid->nodes[role] >= 0 ? b->humanoid->nodes[role]
                                                                     : b->rig->nodes[below].parent;
    return *node >= 0 ? SINEW_OK
                      : sn_fail(error, SINEW_ERROR_DATA, "\"%s\" has no parent to be the next joint up its leg",
                                name_of(b, below));
}

static bool is_hand(sinew_role role) {
    return role == SINEW_ROLE_LEFT_HAND || role == SINEW_ROLE_RIGHT_HAND;
}

static bool ends_a_limb(sinew_role role) {
    return role == SINEW_ROLE_LEFT_FOOT || role == SINEW_ROLE_RIGHT_FOOT || is_hand(role);
}

static sinew_status find_leg(const binding *b, const sinew_leg_desc *desc, leg_nodes *leg, sinew_error *error) {
    SN_TRY(sn_path_require(b->rig, desc->foot, b->root_bone, &leg->foot, error));
    const bool by_role = ends_a_limb(sinew_humanoid_role(b->humanoid, leg->foot));
    SN_TRY(find_joint(b, desc->knee, leg->foot, by_role, &leg->knee, error));
    SN_TRY(find_joint(b, desc->hip, leg->knee, by_role, &leg->hip, error));
    if (!sn_is_above(b->rig, leg->hip, leg->knee))
        return sn_fail(error, SINEW_ERROR_DATA, "the knee \"%s\" is not below the hip \"%s\"", name_of(b, leg->knee),
                       name_of(b, leg->hip));
    if (is_or_is_above(b->rig, leg->foot, leg->knee) ||
        (sn_is_above(b->rig, leg->hip, leg->foot) && !sn_is_above(b->rig, leg->knee, leg->foot)))
        return sn_fail(error, SINEW_ERROR_DATA, "the foot \"%s\" must be below the knee \"%s\", or apart from the leg",
                       name_of(b, leg->foot), name_of(b, leg->knee));
    return SINEW_OK;
}

static bool hangs_from(const binding *b, const leg_nodes *leg, const leg_nodes *other) {
    return is_or_is_above(b->rig, other->hip, leg->hip) || is_or_is_above(b->rig, other->hip, leg->foot) ||
           is_or_is_above(b->rig, other->foot, leg->hip) || is_or_is_above(b->rig, other->foot, leg->foot);
}

static sinew_status find_legs(binding *b, sinew_error *error) {
    static const sinew_leg_desc human[] = {{.foot = "@leftFoot"}, {.foot = "@rightFoot"}};
    const sinew_feet_desc *desc = b->desc;
    if (!desc->leg_count &&
        (b->humanoid->nodes[SINEW_ROLE_LEFT_FOOT] < 0 || b->humanoid->nodes[SINEW_ROLE_RIGHT_FOOT] < 0))
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "the rig is not a humanoid with two feet, so name its legs");
    b->feet->leg_count = desc->leg_count ? desc->leg_count : 2;
    for (int i = 0; i < b->feet->leg_count; i++) {
        SN_TRY_AT(find_leg(b, desc->leg_count ? &desc->legs[i] : &human[i], &b->legs[i], error), error, "leg %d", i);
        for (int k = 0; k < i; k++)
            if (hangs_from(b, &b->legs[i], &b->legs[k]) || hangs_from(b, &b->legs[k], &b->legs[i]))
                return sn_fail(error, SINEW_ERROR_DATA, "the legs of \"%s\" and \"%s\" are not apart from each other",
                               name_of(b, b->legs[k].foot), name_of(b, b->legs[i].foot));
    }
    return SINEW_OK;
}

static bool carries_legs(const binding *b, int node) {
    for (int i = 0; node >= 0 && i < b->feet->leg_count; i++)
        if (!sn_is_above(b->rig, node, b->legs[i].hip))
            return false;
    return node >= 0;
}

static sinew_status find_body(binding *b, sinew_error *error) {
    if (b->desc->body) {
        SN_TRY_AT(sn_path_require(b->rig, b->desc->body, b->root_bone, &b->body, error), error, "body");
        return carries_legs(b, b->body)
                   ? SINEW_OK
                   : sn_fail(error, SINEW_ERROR_DATA, "the body \"%s\" is not above every leg", name_of(b, b->body));
    }
    b->body = b->humanoid->nodes[SINEW_ROLE_HIPS];
    if (carries_legs(b, b->body))
        return SINEW_OK;
    b->body = b->legs[0].hip;
    for (int depth = 0; b->body >= 0 && !carries_legs(b, b->body) && depth < MOST_JOINTS; depth++)
        b->body = b->rig->nodes[b->body].parent;
    return carries_legs(b, b->body) ? SINEW_OK
                                    : sn_fail(error, SINEW_ERROR_DATA, "no one node near the legs carries them all");
}

static int entry_of(const binding *b, int node) {
    for (int i = 0; i < b->feet->joint_count; i++)
        if (b->joints[i].node == node)
            return i;
    return -1;
}

/* Lists a node after its ancestors. */
static sinew_status list_joint(binding *b, int node, int *entry, sinew_error *error) {
    int missing = 0;
    int top = node;
    for (; entry_of(b, top) < 0; top = b->rig->nodes[top].parent)
        if (++missing + b->feet->joint_count > MOST_JOINTS + 1)
            return sn_fail(error, SINEW_ERROR_LIMIT, "the legs and all above them have more than %d nodes",
                           MOST_JOINTS);
    const int first = b->feet->joint_count;
    const int above = entry_of(b, top);
    for (int i = first + missing - 1, at = node; i >= first; i--, at = b->rig->nodes[at].parent) {
        const int lane = b->rig->lanes[at];
        b->joints[i] =
            (sn_feet_joint){at, i > first ? i - 1 : above, b->rig->places[at], lane / SN_LANES, lane % SN_LANES};
    }
    b->feet->joint_count += missing;
    *entry = entry_of(b, node);
    return SINEW_OK;
}

static sinew_status list_joints(binding *b, sinew_error *error) {
    b->joints[b->feet->joint_count++].node = -1;
    SN_TRY(list_joint(b, b->body, &b->feet->body, error));
    for (int i = 0; i < b->feet->leg_count; i++) {
        sn_leg *leg = &b->feet->legs[i];
        SN_TRY(list_joint(b, b->legs[i].hip, &leg->hip, error));
        SN_TRY(list_joint(b, b->legs[i].knee, &leg->knee, error));
        SN_TRY(list_joint(b, b->legs[i].foot, &leg->foot, error));
        leg->detached = !sn_is_above(b->rig, b->legs[i].knee, b->legs[i].foot);
        leg->carried = sn_is_above(b->rig, b->body, b->legs[i].foot);
    }
    return SINEW_OK;
}

static sn_xyz rest_place(const binding *b, int node) {
    const float *matrix = b->rig->rest_pose.matrices + 12 * (size_t)node;
    return (sn_xyz){matrix[3], matrix[7], matrix[11]};
}

static sn_xz level_unit(sn_xz a, float least, sn_xz otherwise) {
    return sn_xz_length(a) > least ? sn_xz_scale(a, 1 / sn_xz_length(a)) : otherwise;
}

/* A humanoid's sides say which way it faces. glTF has everything else face +Z. */
static sn_xz find_forward(const binding *b) {
    const int left = b->humanoid->nodes[SINEW_ROLE_LEFT_UPPER_LEG];
    const int right = b->humanoid->nodes[SINEW_ROLE_RIGHT_UPPER_LEG];
    const sn_xyz across =
        left < 0 || right < 0 ? (sn_xyz){1, 0, 0} : sn_xyz_sub(rest_place(b, left), rest_place(b, right));
    return level_unit((sn_xz){-across.z, across.x}, 0, (sn_xz){0, 1});
}

/* From the ankle to the ball of the foot, or zero if the rig does not say. Without toes, a child marks its tip. */
static sn_xyz find_ball(const binding *b, int foot) {
    const sinew_role role = sinew_humanoid_role(b->humanoid, foot);
    const int toes = role == SINEW_ROLE_LEFT_FOOT || role == SINEW_ROLE_RIGHT_FOOT ? b->humanoid->nodes[role + 1] : -1;
    if (toes >= 0)
        return sn_xyz_sub(rest_place(b, toes), rest_place(b, foot));
    sn_xyz tip = {0, 0, 0};
    for (int node = 0; node < b->rig->node_count; node++) {
        const sn_xyz offset = sn_xyz_sub(rest_place(b, node), rest_place(b, foot));
        if (b->rig->nodes[node].parent == foot && sn_xz_length(sn_xz_of(offset)) > sn_xz_length(sn_xz_of(tip)))
            tip = offset;
    }
    return sn_xyz_at(sn_xz_scale(sn_xz_of(tip), 1 / TOE_PER_BALL), tip.y);
}

static float chosen(float given, float otherwise) {
    return given > 0 ? given : otherwise;
}

static void measure_sole(const binding *b, const sn_similarity *foot, int node, sn_xz forward, sn_leg *leg) {
    const float size = b->feet->size;
    const sn_xyz toes = find_ball(b, node);
    const float ahead = sn_xz_length(sn_xz_of(toes));
    const sinew_role role = sinew_humanoid_role(b->humanoid, node);
    /* A hand's fingers point sideways at rest. */
    const bool has_toes = ahead > 0.05F * size && ahead < 0.7F * size && !is_hand(role);
    const bool standing = foot->origin.y > -0.02F * size && foot->origin.y < 0.6F * size;
    leg->facing = has_toes ? level_unit(sn_xz_of(toes), 0, forward) : forward;
    leg->ankle_height = chosen(b->desc->ankle_height, standing ? foot->origin.y : chosen(-toes.y, 0.1F * size));
    const float usual_ball = has_toes ? ahead : (b->feet->leg_count > 2 ? 0.1F : 0.25F) * size;
    leg->ball = chosen(b->desc->ball, chosen(b->desc->toe / TOE_PER_BALL, usual_ball));
    leg->toe = chosen(b->desc->toe, TOE_PER_BALL * leg->ball);
    leg->heel = chosen(b->desc->heel, 0.5F * leg->ball);
    leg->print = sn_xz_add(sn_xz_of(foot->origin), sn_xz_scale(leg->facing, leg->ball));
    const float half = atan2f(leg->facing.x, leg->facing.z) / 2;
    leg->sole = sn_rotor_after(sn_rotor_back(foot->turn), (sn_rotor){{0, sinf(half), 0}, cosf(half)});
}

static sinew_status measure_legs(const binding *b, const sn_similarity *frames, sinew_error *error) {
    sn_feet *feet = b->feet;
    const sn_xz forward = find_forward(b);
    for (int i = 0; i < feet->leg_count; i++) {
        sn_leg *leg = &feet->legs[i];
        const sn_xyz upper = sn_xyz_sub(frames[leg->knee].origin, frames[leg->hip].origin);
        const sn_xyz lower = sn_xyz_sub(frames[leg->foot].origin, frames[leg->knee].origin);
        const float length = sn_xyz_length(upper) + sn_xyz_length(lower);
        if (!(SN_MIN(sn_xyz_length(upper), sn_xyz_length(lower)) > 1e-3F * length && length > 1e-6F && length < 1e6F))
            return sn_fail(error, SINEW_ERROR_DATA, "the leg of \"%s\" has no length to bend at rest, or is too long",
                           name_of(b, b->legs[i].foot));
        const sn_xyz bend = sn_xyz_cross(sn_xyz_unit(upper), sn_xyz_unit(lower));
        const sinew_role role = sinew_humanoid_role(b->humanoid, b->legs[i].foot);
        const float side = is_hand(role) ? -1 : 1;
        const sn_xyz usual = sn_xyz_cross(sn_xyz_at(sn_xz_scale(forward, side), 0), upper);
        const sn_xyz hinge =
            sn_xyz_unit(sn_xyz_length(bend) > (ends_a_limb(role) ? CLEAR_BEND : SLIGHT_BEND) ? bend : usual);
        leg->hinge = sn_turned(sn_rotor_back(frames[leg->hip].turn), hinge);
        feet->size += length / (float)feet->leg_count;
    }
    for (int i = 0; i < feet->leg_count; i++)
        measure_sole(b, &frames[feet->legs[i].foot], b->legs[i].foot, forward, &feet->legs[i]);
    return SINEW_OK;
}

/* Parts the legs into two ends, along the longest line between their hips. */
static void find_ends(sn_feet *feet, const sn_similarity *frames) {
    sn_xz hips[SINEW_MAX_LEGS];
    sn_xz middle = {0, 0};
    sn_xz longest = {0, 0};
    for (int i = 0; i < feet->leg_count; i++) {
        hips[i] = sn_xz_of(frames[feet->legs[i].hip].origin);
        middle = sn_xz_add(middle, sn_xz_scale(hips[i], 1 / (float)feet->leg_count));
        for (int k = 0; k < i; k++)
            if (sn_xz_length(sn_xz_sub(hips[i], hips[k])) > sn_xz_length(longest))
                longest = sn_xz_sub(hips[i], hips[k]);
    }
    int in_front = 0;
    for (int i = 0; i < feet->leg_count; i++)
        in_front += sn_xz_dot(sn_xz_sub(hips[i], middle), longest) > 0;
    sn_xz span = {0, 0};
    for (int i = 0; in_front > 0 && in_front < feet->leg_count && i < feet->leg_count; i++) {
        const bool front = sn_xz_dot(sn_xz_sub(hips[i], middle), longest) > 0;
        feet->legs[i].end = 1 / (float)(front ? in_front : in_front - feet->leg_count);
        span = sn_xz_add(span, sn_xz_scale(hips[i], feet->legs[i].end));
    }
    /* A humanoid on all fours has its shoulders above its hips at rest. */
    feet->span = SN_MAX(sn_xz_length(span), 0.5F * feet->size);
}

sinew_status sn_feet_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error) {
    const sinew_feet_desc *desc = modifier->desc;
    binding b = {binder->rig,
                 sinew_rig_humanoid(binder->rig),
                 desc,
                 binder->root_bone,
                 .feet = SN_TAKE(binder->arena, sn_feet, 1),
                 .joints = SN_TAKE(binder->arena, sn_feet_joint, SN_MIN(binder->rig->node_count, MOST_JOINTS) + 1)};
    if (binder->arena->failed)
        return sn_fail_memory(error);
    sn_feet *feet = b.feet;
    feet->joints = b.joints;
    SN_TRY(find_legs(&b, error));
    SN_TRY(find_body(&b, error));
    SN_TRY(list_joints(&b, error));
    sn_similarity *frames = SN_TAKE(binder->arena, sn_similarity, feet->joint_count);
    if (!frames)
        return sn_fail_memory(error);
    sn_feet_read_joints(feet, &(sn_local_pose){.rig = binder->rig}, frames);
    SN_TRY(measure_legs(&b, frames, error));
    if (feet->leg_count > 2)
        find_ends(feet, frames);
    feet->reach = chosen(desc->reach, feet->size);
    feet->max_gradient = tanf(chosen(desc->max_slope, (float)USUAL_SLOPE));
    feet->max_hold = desc->slide ? 0 : chosen(desc->max_hold, 0.3F * feet->size);
    for (int i = 1; i < feet->joint_count; i++)
        sn_modifier_reads(modifier, binder->rig, b.joints[i].node);
    modifier->bound = feet;
    modifier->state_size = sizeof(sn_feet_state) + 2 * sn_feet_memory_size(feet) + sn_feet_hits_size(feet);
    modifier->scratch_size = sizeof(sn_feet_pose) + (size_t)feet->joint_count * sizeof *frames;
    modifier->needs_world = true;
    return SINEW_OK;
}
