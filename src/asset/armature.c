/*
 * A model's armature may be turned or scaled because its file has other axes or units, or because its author wanted the
 * character so. The rest of the first animated node tells which: in the one case it makes up for the difference, and in
 * the other it is the same in both rigs.
 *
 * The turn, the scale and the offset are judged one by one. A reading wins if it brings the two rests at least twice as
 * near as the other does, or for the offset four times. Two bodies can agree that well by chance, so a SLIGHT
 * conversion must also leave under 0.002 radians or 0.1%. An armature that is mirrored or scaled unevenly is never
 * turned or rescaled. Another unit changes the translations of all the bones below, and not the size of the skin.
 */
#include "asset/armature.h"

#include "base/error.h"

#define LEAST_TURN 0.02 /* radians */
#define LEAST_SCALING 0.01
#define WIDEST_MISS (SN_PI / 4) /* between two rests that are to count as the same, as one may be posed */
/* In radians, or as a factor's logarithm. Axes and units differ by more, and two bodies often by less. */
#define SLIGHT 0.4

typedef enum verdict {
    NO_EVIDENCE,
    KEEP,
    CONVERT,
    UNCLEAR
} verdict;

/* What a node of the clip's rig passes on to those below or above it. */
typedef struct node_facts {
    float matrix[12];  /* at rest in model space, but with the new rig's rest where a curve will replace it */
    double unit;       /* the factor on its children's translations */
    double lengths[2]; /* the sum of the matched bones' below it: in the clip's rig, and in the new one */
    bool turned;       /* a curve turns it or a node above it, so differences further down are the bones' own */
    bool translated;   /* a curve translates it or a node below it */
} node_facts;

typedef struct comparer {
    const sinew_clip *clip;
    const sn_matches *matches;
    node_facts *facts; /* by node, and at -1 for the origin */
} comparer;

static const sn_conversion no_conversion = {{{0, 0, 0}, 1}, {0, 0, 0}, 1, 1};

static bool has_curve(const comparer *c, int node, int channel) {
    return c->matches->nodes[node] >= 0 && sn_clip_covers(c->clip, c->clip->rig->lanes[node], channel);
}

static double turn_between(sn_quat a, sn_quat b) {
    return 2 * acos(fmin(fabs(sn_quat_dot(a, b)), 1));
}

static double angle_between(sn_vec3 a, sn_vec3 b) {
    return atan2(sn_length(sn_cross(a, b)), sn_dot(a, b));
}

static double mean_scale(const sinew_transform *transform) {
    return cbrt(fabs((double)transform->scale[0] * transform->scale[1] * transform->scale[2]));
}

static bool is_uniform(const sinew_transform *transform) {
    const double mean = mean_scale(transform);
    bool uniform = mean > 0;
    for (int k = 0; k < 3; k++)
        uniform &= fabs(transform->scale[k] - mean) <= LEAST_SCALING * mean;
    return uniform;
}

/* Takes how far the clip's rest is from the new rig's as it stands, and when converted. */
static verdict weigh(double kept, double converted, double least) {
    if (fabs(kept - converted) < least / 2)
        return NO_EVIDENCE;
    if (kept < converted / 2)
        return KEEP;
    const double widest = kept - converted < SLIGHT ? least / 10 : WIDEST_MISS;
    return converted < kept / 2 && converted < widest ? CONVERT : UNCLEAR;
}

static verdict weigh_rotation(sn_quat rotation, sn_quat turn, const sinew_transform *to) {
    const sn_quat wanted = sn_quat_load(to->rotation);
    return weigh(turn_between(rotation, wanted), turn_between(sn_quat_multiply(turn, rotation), wanted), LEAST_TURN);
}

/* `between` takes the clip's parent space to the new rig's. */
static verdict judge_turn(const comparer *c, int node, const sinew_transform *to, const float *between, sn_quat turn) {
    const sinew_transform *from = c->clip->rig->nodes[node].rest;
    const sn_vec3 place = sn_vec3_load(from->translation);
    const sn_vec3 wanted = sn_vec3_load(to->translation);
    const double converted =
        fmin(angle_between(sn_rotate(turn, place), wanted), angle_between(sn_affine_point(between, place), wanted));
    const bool placed = sn_length(place) > 0 && sn_length(wanted) > 0;
    const verdict by_place = placed ? weigh(angle_between(place, wanted), converted, LEAST_TURN) : NO_EVIDENCE;
    const verdict by_rotation = weigh_rotation(sn_quat_load(from->rotation), turn, to);
    if (by_rotation == CONVERT)
        return by_place == KEEP ? UNCLEAR : CONVERT;
    if (by_place == CONVERT || (by_rotation != KEEP && by_place != KEEP))
        return UNCLEAR;
    /* A file without a bind pose makes up for its armature in the curves alone. */
    sn_track track;
    float first[4];
    if (!sn_clip_track(c->clip, node, SN_ROTATION, &track))
        return KEEP;
    sn_track_read(&track, 0, SN_KEY_VALUE, first);
    return weigh_rotation(sn_quat_normalize(sn_quat_load(first)), turn, to) == CONVERT ? UNCLEAR : KEEP;
}

/* `factor` is for the node's own translation, and `unit` for those below it. */
static verdict judge_scale(const comparer *c, int node, const sinew_transform *to, double factor, double unit) {
    const double *below = c->facts[node].lengths;
    const double own = sn_length(sn_vec3_load(c->clip->rig->nodes[node].rest->translation));
    const double wanted = sn_length(sn_vec3_load(to->translation)) + below[1];
    const double converted = factor * own + unit * below[0];
    if (!(wanted > 0 && converted > 0))
        return fabs(log(unit)) < LEAST_SCALING ? CONVERT : fabs(log(unit / factor)) < LEAST_SCALING ? KEEP : UNCLEAR;
    const verdict by_length = weigh(fabs(log((own + below[0]) / wanted)), fabs(log(converted / wanted)), LEAST_SCALING);
    /* Where the node's own scale undoes its armature's, the bones below are as long either way. */
    return by_length != NO_EVIDENCE ? by_length : fabs(log(unit)) < LEAST_SCALING ? CONVERT : UNCLEAR;
}

/* An armature that only stands elsewhere in its scene is left there, unless the node's rest makes up for that too. */
static void judge_shift(sn_conversion *conversion, const sinew_transform *from, const sinew_transform *to,
                        sn_vec3 shift) {
    const sn_vec3 place = sn_scale(sn_rotate(conversion->turn, sn_vec3_load(from->translation)), conversion->length);
    const sn_vec3 wanted = sn_vec3_load(to->translation);
    const sn_vec3 miss = sn_sub(place, wanted);
    if (sn_length(miss) > LEAST_SCALING * sn_length(wanted) && sn_length(sn_add(miss, shift)) < sn_length(miss) / 4)
        conversion->shift = shift;
}

/* For an animated node with no rotation curve above it. */
static void compare_top(const comparer *c, int node, sn_conversion *conversion, sn_armature_doubt *doubt) {
    const sinew_node_desc *from = &c->clip->rig->nodes[node];
    const sinew_node_desc *to = &c->matches->to->nodes[c->matches->nodes[node]];
    node_facts *facts = &c->facts[node];
    float between[12];
    if (!sn_affine_invert(between,
                          to->parent < 0 ? c->facts[-1].matrix : c->matches->to->rest_pose.matrices + 12 * to->parent))
        return;
    sn_affine_multiply(between, between, c->facts[from->parent].matrix);
    const sinew_transform difference = sn_affine_to_transform(between);
    const sn_quat turn = sn_quat_normalize(sn_quat_load(difference.rotation));
    const double angle = turn_between(turn, SN_NO_TURN);
    const double factor = mean_scale(&difference);
    const double unit = factor * mean_scale(from->rest) / mean_scale(to->rest);
    if (!isfinite(log(unit)) || !isfinite(angle))
        return;
    const bool scaled = fabs(log(factor)) > LEAST_SCALING && (facts->translated || has_curve(c, node, SN_SCALE));
    const verdict on_turn = angle > LEAST_TURN ? judge_turn(c, node, to->rest, between, turn) : KEEP;
    const verdict on_scale = scaled ? judge_scale(c, node, to->rest, factor, unit) : KEEP;
    const bool convertible = is_uniform(&difference) || (on_turn == KEEP && on_scale == KEEP);
    if (doubt->node < 0 && (on_turn == UNCLEAR || on_scale == UNCLEAR || !convertible))
        *doubt = (sn_armature_doubt){node, angle, factor};
    if (convertible && on_turn == CONVERT)
        conversion->turn = turn;
    if (convertible && on_scale == CONVERT) {
        conversion->length = factor;
        conversion->size = factor / unit;
        facts->unit = unit;
    }
    judge_shift(conversion, from->rest, to->rest, sn_vec3_load(difference.translation));
}

static void sum_bones(const comparer *c) {
    const sinew_rig *rig = c->clip->rig;
    for (int i = rig->node_count - 1; i >= 0; i--) {
        const int node = sn_rig_ordered(rig, i);
        const int match = c->matches->nodes[node];
        node_facts *facts = &c->facts[node];
        node_facts *above = &c->facts[rig->nodes[node].parent];
        facts->translated |= has_curve(c, node, SN_TRANSLATION);
        above->translated |= facts->translated;
        for (int k = 0; k < 2; k++) {
            const sinew_node_desc *bone = match < 0 ? NULL : k ? &c->matches->to->nodes[match] : &rig->nodes[node];
            above->lengths[k] += facts->lengths[k] + (bone ? sn_length(sn_vec3_load(bone->rest->translation)) : 0);
        }
    }
}

static void place_node(const comparer *c, int node) {
    const sinew_node_desc *desc = &c->clip->rig->nodes[node];
    const int match = c->matches->nodes[node];
    const sinew_transform *other = match < 0 ? desc->rest : c->matches->to->nodes[match].rest;
    sinew_transform rest = *desc->rest;
    if (has_curve(c, node, SN_TRANSLATION))
        memcpy(rest.translation, other->translation, sizeof rest.translation);
    if (has_curve(c, node, SN_SCALE))
        memcpy(rest.scale, other->scale, sizeof rest.scale);
    float *matrix = c->facts[node].matrix;
    sn_affine_from_transform(matrix, &rest);
    sn_affine_multiply(matrix, c->facts[desc->parent].matrix, matrix);
}

const sn_conversion *sn_compare_armatures(const sinew_clip *clip, const sn_matches *matches, sn_arena *scratch,
                                          sn_armature_doubt *doubt) {
    const sinew_rig *rig = clip->rig;
    sn_conversion *conversions = SN_TAKE(scratch, sn_conversion, rig->node_count);
    node_facts *facts = SN_TAKE(scratch, node_facts, rig->node_count + 1);
    if (!conversions || !facts)
        return NULL;
    const comparer c = {clip, matches, facts + 1};
    *doubt = (sn_armature_doubt){.node = -1};
    facts->unit = 1;
    sn_affine_identity(facts->matrix);
    sum_bones(&c);
    for (int i = 0; i < rig->node_count; i++) {
        const int node = sn_rig_ordered(rig, i);
        const node_facts *above = &c.facts[rig->nodes[node].parent];
        conversions[node] = no_conversion;
        conversions[node].length = c.facts[node].unit = above->unit;
        c.facts[node].turned = above->turned || has_curve(&c, node, SN_ROTATION);
        if (!above->turned && (c.facts[node].turned || has_curve(&c, node, SN_TRANSLATION)))
            compare_top(&c, node, &conversions[node], doubt);
        if (!c.facts[node].turned)
            place_node(&c, node);
    }
    return conversions;
}

static bool changes(const sn_conversion *conversion, int channel) {
    if (channel == SN_SCALE)
        return fabs(conversion->size - 1) > 1e-6;
    const bool moves = conversion->length != 1 || sn_length(conversion->shift) > 0;
    return sn_length(conversion->turn.v) > 0 || (channel == SN_TRANSLATION && moves);
}

static void convert_value(const sn_conversion *conversion, int channel, bool is_tangent, float *value) {
    if (channel == SN_ROTATION) {
        sn_quat_store(value, sn_quat_multiply(conversion->turn, sn_quat_load(value)));
    } else if (channel == SN_SCALE) {
        sn_vec3_store(value, sn_scale(sn_vec3_load(value), conversion->size));
    } else {
        const sn_vec3 turned = sn_scale(sn_rotate(conversion->turn, sn_vec3_load(value)), conversion->length);
        sn_vec3_store(value, is_tangent ? turned : sn_add(turned, conversion->shift));
    }
}

sinew_status sn_convert_track(sn_track *track, const sn_conversion *conversion, sn_arena *scratch, sinew_error *error) {
    if (!changes(conversion, track->channel))
        return SINEW_OK;
    sn_track converted = sn_row_layout(track->channel, track->interpolation, 1);
    const size_t count = (size_t)track->key_count * converted.key_stride;
    float *values = SN_TAKE(scratch, float, count);
    if (!values)
        return sn_fail_memory(error);
    const int tangents = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    for (int key = 0; key < track->key_count; key++) {
        for (int part = SN_KEY_VALUE - tangents; part <= SN_KEY_VALUE + tangents; part++) {
            float *value = values + (size_t)key * converted.key_stride + converted.parts[part];
            sn_track_read(track, key, part, value);
            convert_value(conversion, track->channel, part != SN_KEY_VALUE, value);
        }
    }
    converted.index = track->index;
    converted.key_count = track->key_count;
    converted.times = track->times;
    converted.time_stride = track->time_stride;
    converted.values = values;
    *track = converted;
    return sn_check_floats("in the new rig's units, its value", values, count, error);
}
