/* Tells left from right: toes and knees point forwards. Names decide where the body's shape does not. */
#include "humanoid/body.h"

static sn_vec3 span(const sinew_pose *pose, int from, int to) {
    if (from < 0 || to < 0)
        return (sn_vec3){0, 0, 0};
    return sn_sub(sn_affine_column(pose->matrices + (size_t)to * 12, 3),
                  sn_affine_column(pose->matrices + (size_t)from * 12, 3));
}

void sn_vote_on_sides(const sn_body *body, const int toes[2], const sinew_pose *pose, sn_side_votes *votes) {
    const sn_limb *legs = body->pairs[SN_LEG].limbs, *arms = body->pairs[SN_ARM].limbs;
    const sn_vec3 across = sn_heading(span(pose, legs[1].joints[SN_UPPER], legs[0].joints[SN_UPPER]));
    double turned = 0;
    for (int side = 0; side < 2; side++) {
        const int *leg = legs[side].joints;
        const sn_vec3 thigh = sn_heading(span(pose, leg[SN_UPPER], leg[SN_LOWER]));
        const sn_vec3 shin = leg[SN_END] < 0 ? thigh : sn_heading(span(pose, leg[SN_LOWER], leg[SN_END]));
        const sn_vec3 foot = sn_heading(span(pose, leg[SN_END], toes[side]));
        /* Knees and ankles are hinges that lie across the body, however far the leg is swung. */
        votes->first_leg_left += sn_clamp(sn_dot(sn_cross(foot, shin), across), -0.5, 0.5) +
                                 sn_clamp(sn_dot(sn_cross(thigh, shin), across), -0.2, 0.2);
        turned += sn_dot(foot, across) / 2;
    }
    votes->twisted += fabs(turned) > 0.7;
    votes->arms_as_legs += sn_cosine(across, span(pose, arms[1].joints[SN_UPPER], arms[0].joints[SN_UPPER]));
    votes->poses++;
}

/* From 1, if every name says that the first limb is the left, to -1. The user's word counts for far more. */
static double named_side(sn_skeleton *skeleton, const sn_limb_pair *pair) {
    double sum = 0;
    for (int side = 0; side < 2; side++)
        for (int joint = SN_UPPER; joint <= SN_END; joint++) {
            const int node = pair->limbs[side].joints[joint];
            const uint32_t meaning = sn_meaning(skeleton, node);
            const int vote = !!(meaning & SN_NAME_LEFT) - !!(meaning & SN_NAME_RIGHT);
            sum += (side ? -vote : vote) * (node >= 0 && skeleton->joints[node].given >= 0 ? 100 : 1);
        }
    return sum / 6;
}

void sn_choose_sides(sn_skeleton *skeleton, const sn_side_votes *votes, sn_body *body, sinew_humanoid *map) {
    const double sense = votes->twisted * 2 > votes->poses ? 0.1 : 1;
    const double shape = sense * votes->first_leg_left / votes->poses;
    const double alike = sense * votes->arms_as_legs / votes->poses, turn = alike < 0 ? -1 : 1;
    const double names[2] = {named_side(skeleton, &body->pairs[SN_LEG]), named_side(skeleton, &body->pairs[SN_ARM])};
    bool swapped[2];
    for (int kind = SN_LEG; kind <= SN_ARM; kind++) {
        /* What the other pair shows holds for this one, unless the body is twisted. */
        const double carried = fabs(alike) > 0.5 ? turn : 0;
        const double seen = kind == SN_LEG ? shape : shape * carried, told = names[!kind] * carried;
        const double named = fabs(told) > 2 && fabs(names[kind]) < 2 ? told
                             : fabs(names[kind]) > 0.6               ? names[kind]
                             : fabs(told) > 0.6                      ? told
                                                                     : 0;
        double left = fabs(named) > 2 || (named != 0 && fabs(seen) < 0.7) ? named : seen;
        sinew_doubt doubt = fabs(named) < 2 && named * seen < 0 && fabs(seen) > 0.45 ? SINEW_DOUBT_SIDE_NAME : 0;
        if (named == 0 && fabs(seen) < 0.15) {
            /* glTF's models face +Z, which has their left at +X. */
            left = seen * 20 + sn_heading(sn_pair_across(skeleton, &body->pairs[SN_LEG])).x * (kind ? turn : 1);
            doubt = SINEW_DOUBT_SIDE;
        }
        map->doubts[sn_limb_role(kind, 0, SN_UPPER)] = map->doubts[sn_limb_role(kind, 1, SN_UPPER)] = (uint8_t)doubt;
        swapped[kind] = left < 0;
    }
    for (int kind = SN_LEG; kind <= SN_ARM; kind++) {
        sn_limb *limbs = body->pairs[kind].limbs;
        const sn_limb first = limbs[swapped[kind]], second = limbs[!swapped[kind]];
        limbs[0] = first;
        limbs[1] = second;
    }
}
