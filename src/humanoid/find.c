/* Runs the finder's stages, which body.h lists, and fits the result around the user's corrections. */
#include "base/error.h"
#include "humanoid/body.h"

#include <sinew/local_pose.h>

#include <stdio.h>

enum {
    FEWEST_NODES = 9, /* the required roles */
    CLIP_POSES = 8
};

typedef struct finder_state {
    sn_skeleton skeleton;
    const sinew_clip *clip;
    sinew_local_pose *pose; /* for the clip */
} finder_state;

typedef enum hierarchy {
    AS_IT_IS,
    BY_NAMES,
    BY_PLACES
} hierarchy;

static const sinew_pose *clip_pose(const finder_state *finder, int index) {
    sinew_clip_sample(finder->clip, sinew_clip_duration(finder->clip) * (index + 0.5) / CLIP_POSES, finder->pose, NULL);
    return sinew_local_pose_to_model(finder->pose);
}

static bool arrange(sn_skeleton *skeleton, const sinew_pose *pose, hierarchy way) {
    sn_skeleton_reset(skeleton, pose);
    const bool filtered = sn_keep_deforming_joints(skeleton);
    if (!filtered)
        sn_skeleton_link(skeleton);
    if (way == BY_PLACES)
        return sn_graft_by_places(skeleton);
    if (way == BY_NAMES && filtered)
        return false;
    return !(way == BY_NAMES || filtered) || sn_graft_by_names(skeleton) || filtered;
}

/* Whether the limbs hang from a trunk, and not all from some root. */
static bool is_jointed(const sn_skeleton *skeleton, const sn_body *body) {
    if (body->verdict < SN_ON_ALL_FOURS)
        return false;
    const sn_limb_pair *legs = &body->pairs[SN_LEG], *arms = &body->pairs[SN_ARM];
    const sn_vec3 off = sn_sub(skeleton->joints[body->hips].at, sn_pair_middle(skeleton, legs));
    return legs->fork != arms->fork && arms->fork != body->hips && sn_length(off) < 0.6 * body->torso;
}

static bool is_convincing(const sn_skeleton *skeleton, const sn_body *body) {
    return is_jointed(skeleton, body) && (body->verdict == SN_ON_ALL_FOURS || (body->head >= 0 && !body->unusual));
}

/* Tries the hierarchies in turn, and leaves the skeleton in the best. */
static sn_body search(sn_skeleton *skeleton, const sinew_pose *pose) {
    arrange(skeleton, pose, AS_IT_IS);
    sn_body best = sn_find_body(skeleton);
    hierarchy chosen = AS_IT_IS, tried = AS_IT_IS;
    for (bool settled = is_convincing(skeleton, &best); !settled && tried < BY_PLACES;) {
        const double handicap = is_jointed(skeleton, &best) ? 1 : 0;
        if (!arrange(skeleton, pose, ++tried))
            continue;
        const sn_body body = sn_find_body(skeleton);
        const bool better =
            best.verdict < SN_ON_ALL_FOURS || body.cost + body.name_cost + handicap < best.cost + best.name_cost;
        if (body.verdict >= SN_ON_ALL_FOURS && better && (tried == BY_NAMES || !body.unusual)) {
            best = body;
            chosen = tried;
            settled = is_convincing(skeleton, &best);
        }
    }
    if (chosen != tried && best.verdict == SN_HUMAN)
        arrange(skeleton, pose, chosen);
    if (best.verdict == SN_HUMAN && best.name_cost > -2)
        best.unusual |= chosen == BY_PLACES || !is_jointed(skeleton, &best);
    return best;
}

/* Whether the names of a body's limbs mostly say that they are something else. */
static bool names_lie(sn_skeleton *skeleton, const sn_body *body) {
    int balance = 0;
    for (int i = 0; i < 12 && body->verdict >= SN_MISSHAPEN; i++) {
        const int kind = i / 6, joint = i % 3, node = body->pairs[kind].limbs[i / 3 % 2].joints[joint];
        const double cost = node < 0 ? 0 : sn_name_cost(skeleton, node, sn_role_part(sn_limb_role(kind, 0, joint)));
        balance += cost > 0 ? 2 : cost < 0 ? -1 : 0;
    }
    return balance > 0;
}

static sn_body find_body(finder_state *finder, bool *ignored_names) {
    sn_skeleton *skeleton = &finder->skeleton;
    const sinew_pose *pose = &skeleton->rig->rest_pose;
    if (sinew_humanoid_require(skeleton->corrections, NULL) == SINEW_OK) {
        if (!arrange(skeleton, pose, BY_NAMES))
            arrange(skeleton, pose, AS_IT_IS);
        return sn_given_body(skeleton);
    }
    sn_body body = search(skeleton, pose);
    if ((body.verdict < SN_ON_ALL_FOURS || body.folded) && finder->clip) {
        pose = clip_pose(finder, CLIP_POSES / 2);
        body = search(skeleton, pose);
    }
    if (!skeleton->use_names || body.verdict < SN_MISSHAPEN || body.verdict == SN_ON_ALL_FOURS)
        return body;
    /* Names that agree with each other may still all be a joint off, which shows in a far worse shape. */
    const bool lie = names_lie(skeleton, &body);
    if (!lie && (body.cost < 4.5 || body.name_cost > -1 || sn_meaning(skeleton, body.hips) & SN_PART_HIPS))
        return body;
    skeleton->use_names = false;
    const sn_body by_shape = search(skeleton, pose);
    *ignored_names = lie || (by_shape.verdict == SN_HUMAN && !by_shape.unusual && by_shape.cost < body.cost - 3.5);
    skeleton->use_names = !*ignored_names;
    return *ignored_names ? by_shape : search(skeleton, pose);
}

static void choose_sides(finder_state *finder, sn_body *body, sinew_humanoid *map) {
    sn_skeleton *skeleton = &finder->skeleton;
    const sn_limb *legs = body->pairs[SN_LEG].limbs;
    const int toes[2] = {sn_find_toes(skeleton, &legs[0]), sn_find_toes(skeleton, &legs[1])};
    sn_side_votes votes = {0};
    for (int i = 0; i < (finder->clip ? CLIP_POSES : 1); i++)
        sn_vote_on_sides(body, toes, finder->clip ? clip_pose(finder, i) : &skeleton->rig->rest_pose, &votes);
    if (body->folded && !finder->clip)
        votes.twisted = votes.poses;
    sn_choose_sides(skeleton, &votes, body, map);
}

static void note_doubts(sn_skeleton *skeleton, const sn_body *body, sinew_humanoid *map) {
    if (body->several || body->unusual)
        map->doubts[SINEW_ROLE_HIPS] = body->several ? SINEW_DOUBT_SEVERAL : SINEW_DOUBT_PROPORTIONS;
    for (sinew_role role = SINEW_ROLE_SPINE; role < SINEW_ROLE_COUNT; role++) {
        const uint32_t part = sn_role_part(role), meaning = sn_meaning(skeleton, map->nodes[role]);
        /* Schemes differ on where the spine ends, and Rigify calls even the head a part of it. */
        const uint32_t fitting = part <= SN_PART_HEAD   ? part | SN_PART_SPINE | SN_PART_HIPS | SN_PART_NECK
                                 : part == SN_PART_TOES ? part | SN_PART_FOOT
                                                        : part;
        if (map->nodes[role] < 0)
            map->doubts[role] = part & (SN_PART_HEAD | SN_PART_HAND | SN_PART_FOOT) ? SINEW_DOUBT_MISSING : 0;
        else if (!map->doubts[role] &&
                 ((meaning & SN_PARTS && !(meaning & fitting)) || meaning & (SN_NAME_EXTRA | SN_NAME_CONTROL)))
            map->doubts[role] = SINEW_DOUBT_NAME;
    }
}

/* Adds the found roles to the given ones, but for those that would break a map's rules. */
static void merge(const sinew_rig *rig, const sinew_humanoid *found, sinew_humanoid *map) {
    const sinew_humanoid given = *map;
    for (int careful = 0; careful < 2; careful++) {
        *map = given;
        for (int role = 0; role < SINEW_ROLE_COUNT; role++) {
            if (map->given[role])
                continue;
            map->nodes[role] = found->nodes[role];
            map->doubts[role] = found->doubts[role];
            if (careful && sinew_humanoid_check(map, rig, NULL) != SINEW_OK) {
                map->nodes[role] = -1;
                map->doubts[role] = SINEW_DOUBT_MISSING;
            }
        }
        if (careful || sinew_humanoid_check(map, rig, NULL) == SINEW_OK)
            return;
    }
}

static void give_reason(const sinew_rig *rig, const sn_body *body, sinew_humanoid *map) {
    if (body->verdict < SN_MISSHAPEN) {
        snprintf(map->reason, sizeof map->reason, "%s",
                 body->verdict == SN_NO_LIMBS
                     ? "no two chains of joints are alike enough to be arms or legs"
                     : "it needs a pair of legs and a pair of arms, and has only one pair of limbs");
        return;
    }
    snprintf(map->reason, sizeof map->reason,
             body->verdict == SN_ON_ALL_FOURS
                 ? "it stands on four legs, such as \"%.60s\" and \"%.60s\""
                 : "the best match, with \"%.60s\" as an upper leg and \"%.60s\" as an upper arm, has no human's shape",
             rig->nodes[body->pairs[SN_LEG].limbs[0].joints[SN_UPPER]].name,
             rig->nodes[body->pairs[SN_ARM].limbs[0].joints[SN_UPPER]].name);
}

/* `map` starts as the corrections. */
static void run(finder_state *finder, sinew_humanoid *map) {
    sn_skeleton *skeleton = &finder->skeleton;
    bool ignored_names = false;
    sn_body body = find_body(finder, &ignored_names);
    if (body.verdict != SN_HUMAN) {
        give_reason(skeleton->rig, &body, map);
        if (body.verdict == SN_MISSHAPEN)
            map->doubts[SINEW_ROLE_HIPS] = SINEW_DOUBT_PROPORTIONS;
        return;
    }
    sinew_humanoid found;
    sinew_humanoid_clear(&found);
    sn_find_loose_feet(skeleton, &body);
    const bool trusted = skeleton->use_names;
    skeleton->use_names |= ignored_names; /* names that mistake the parts may still have the sides right */
    choose_sides(finder, &body, &found);
    skeleton->use_names = trusted;
    sn_map_trunk(skeleton, &body, &found);
    sn_map_limbs(skeleton, &body, &found);
    skeleton->use_names |= ignored_names;
    note_doubts(skeleton, &body, &found);
    merge(skeleton->rig, &found, map);
}

static sinew_status read_corrections(const sinew_rig *rig, const sinew_humanoid *corrections, sinew_humanoid *map,
                                     sinew_error *error) {
    sinew_humanoid_clear(map);
    for (int role = 0; corrections && role < SINEW_ROLE_COUNT; role++)
        if (corrections->given[role]) {
            map->nodes[role] = corrections->nodes[role];
            map->given[role] = true;
        }
    return sinew_humanoid_check(map, rig, error);
}

sinew_status sinew_humanoid_find(const sinew_rig *rig, const sinew_humanoid_options *options, sinew_humanoid *humanoid,
                                 sinew_error *error) {
    if (!rig || !humanoid)
        return sn_fail_null(error, rig ? "humanoid" : "rig");
    sinew_humanoid_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    if (given.clip && !sn_rig_same(sinew_clip_rig(given.clip), rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the clip belongs to another rig");
    sinew_humanoid corrections;
    SN_TRY(read_corrections(rig, given.corrections, &corrections, error));
    sinew_humanoid map = corrections;
    if (rig->node_count < FEWEST_NODES) {
        snprintf(map.reason, sizeof map.reason, "it has too few nodes for two arms and two legs");
    } else {
        finder_state finder = {
            {.rig = rig, .count = rig->node_count, .use_names = !given.ignore_names, .corrections = &corrections},
            given.clip,
            NULL};
        if (given.clip)
            SN_TRY(sinew_local_pose_create(rig, NULL, &finder.pose, error));
        sn_arena arena = sn_arena_make(sinew_rig_allocator(rig));
        finder.skeleton.joints = SN_TAKE(&arena, sn_joint, rig->node_count);
        finder.skeleton.order = SN_TAKE(&arena, int, rig->node_count);
        finder.skeleton.dictionary = SN_TAKE(&arena, sn_dictionary, 1);
        const bool failed = arena.failed;
        if (!failed)
            run(&finder, &map);
        sn_arena_free(&arena);
        sinew_local_pose_destroy(finder.pose);
        if (failed)
            return sn_fail_memory(error);
    }
    sinew_humanoid_report(&map, rig, &given.reporter);
    *humanoid = map;
    return SINEW_OK;
}
