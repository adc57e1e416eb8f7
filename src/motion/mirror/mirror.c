/* Mirroring a clip, and saying where the result is not exact. */
#include "motion/mirror/job.h"

#include <sinew/humanoid.h>

#include <stdio.h>

sinew_curve_desc sn_constant_curve(int index, sinew_channel channel, const float *value, int width) {
    static const float start = 0;
    return (sinew_curve_desc){.size = sizeof(sinew_curve_desc),
                              .channel = channel,
                              .index = index,
                              .interpolation = SINEW_INTERPOLATION_STEP,
                              .key_count = 1,
                              .times = &start,
                              .values = value,
                              .value_count = (size_t)width};
}

double sn_curve_departure(const sinew_curve_desc *curve, const float *value) {
    const size_t width = sn_curve_width(curve);
    double most = 0;
    for (int key = 0; key < curve->key_count; key++) {
        const float *own = sn_curve_value(curve, key);
        double square = 0;
        for (size_t k = 0; k < width; k++)
            square += ((double)own[k] - value[k]) * ((double)own[k] - value[k]);
        most = SN_MAX(most, square);
    }
    return sqrt(most);
}

typedef struct subtree {
    double length; /* of all its bones */
    bool animated;
} subtree;

/* Whether the clip has curves on every leg: a humanoid's two, or else the two longest pairs of limbs. */
static bool moves_every_leg(const sn_mirror_job *job) {
    const sn_symmetry *s = &job->symmetry;
    subtree *below = SN_TAKE(s->arena, subtree, s->count);
    if (!below)
        return false;
    for (int i = 0; i < job->curve_count; i++)
        if (job->curves[i].channel <= SINEW_CHANNEL_SCALE)
            below[job->curves[i].index].animated = true;
    for (int i = s->count - 1; i >= 0; i--) {
        const int node = s->order[i];
        const int parent = s->nodes[node].parent;
        if (parent < 0)
            continue;
        below[parent].animated |= below[node].animated;
        below[parent].length += below[node].length + sn_length(sn_sub(s->stance[node].place, s->stance[parent].place));
    }
    const sinew_humanoid *map = sinew_rig_humanoid(s->rig);
    int limbs[] = {map->nodes[SINEW_ROLE_LEFT_UPPER_LEG], -1};
    if (limbs[0] < 0 || !sn_is_paired(s, limbs[0])) {
        limbs[0] = -1;
        for (int node = 0; node < s->count; node++) {
            const int shorter = limbs[0] >= 0 && (limbs[1] < 0 || below[limbs[1]].length < below[limbs[0]].length);
            if (s->nodes[node].opposite > node && !sn_is_paired(s, s->nodes[node].parent) &&
                (limbs[shorter] < 0 || below[node].length > below[limbs[shorter]].length))
                limbs[shorter] = node;
        }
    }
    for (int i = 0; i < 2; i++)
        if (limbs[i] >= 0 && !(below[limbs[i]].animated && below[s->nodes[limbs[i]].opposite].animated))
            return false;
    return limbs[0] >= 0;
}

/* A trouble's names, and how many more there are. */
typedef struct subject {
    char text[480];
} subject;

static subject subject_of(const sn_trouble *trouble) {
    subject made;
    int length = snprintf(made.text, sizeof made.text, "\"%.200s\"", trouble->name);
    if (trouble->other)
        length += snprintf(made.text + length, sizeof made.text - (size_t)length, " and \"%.200s\"", trouble->other);
    if (trouble->count > 1)
        snprintf(made.text + length, sizeof made.text - (size_t)length, " (and %d more)", trouble->count - 1);
    return made;
}

static void report(const sn_mirror_job *job) {
    const sn_symmetry *s = &job->symmetry;
    const sinew_reporter *reporter = &s->options.reporter;
    const char *name = job->draft.name;
    const char *axis = s->plane.normal.x != 0 ? "x" : "z";
    bool turns = false;
    for (int i = 0; i < job->curve_count; i++)
        turns |= job->curves[i].channel <= SINEW_CHANNEL_SCALE;
    if (turns && !s->nodes[-1].above_pair)
        sn_warn(reporter, "mirroring \"%.200s\": no left and right nodes were found, so each is only reflected along x",
                name);
    if (job->inferred.count)
        sn_warn(reporter, "mirroring \"%.200s\": %s symmetric at %s, so the bones' axes there are inferred%s%s", name,
                sinew_model_skin_count(s->options.model) ? "neither the rest pose nor the bind pose is"
                                                         : "there is no bind pose to go by, and the rest pose is not",
                subject_of(&job->inferred).text, s->fork < 0 ? "" : ", and the motion is reflected along ",
                s->fork < 0 ? "" : axis);
    if (job->lopsided.count)
        sn_warn(reporter,
                "mirroring \"%.200s\": the rig is not symmetric at %s, by up to %s%% of its size; each bone keeps its "
                "own length",
                name, subject_of(&job->lopsided).text, sn_number(round(job->lopsided.size * 1000) / 10).text);
    if (job->aside.count)
        sn_warn(reporter,
                "mirroring \"%.200s\": %s lies to one side and has no counterpart, so it moves the other way where it "
                "is; give a pair if it has one",
                name, subject_of(&job->aside).text);
    if (job->unpaired.count)
        sn_warn(reporter, "mirroring \"%.200s\": %s has no counterpart and keeps its curves; give a pair if it has one",
                name, subject_of(&job->unpaired).text);
    if (job->sheared.count)
        sn_warn(reporter,
                "mirroring \"%.200s\": %s is scaled unevenly along axes that its mirror image lacks, so the nearest "
                "ones are used",
                name, subject_of(&job->sheared).text);
    if (job->unknown.count)
        sn_warn(reporter,
                "mirroring \"%.200s\": the pair %s names no node, morph target or property, and no event of this clip",
                name, subject_of(&job->unknown).text);
}

static sinew_status sample_reference(sn_mirror_job *job, sinew_error *error) {
    const sinew_mirror_options *options = &job->symmetry.options;
    SN_TRY(sinew_local_pose_create(job->draft.rig, SINEW_WITH(sinew_local_pose_options, .simd = SINEW_SIMD_SCALAR),
                                   &job->reference, error));
    if (options->reference_clip)
        SN_TRY_AT(sinew_clip_sample(options->reference_clip, options->reference_time, job->reference, error), error,
                  "the reference pose");
    return SINEW_OK;
}

static sinew_status mirror(sn_mirror_job *job, const sinew_mirror_options *options, sinew_error *error) {
    sn_draft *draft = &job->draft;
    sn_symmetry *s = &job->symmetry;
    SN_TRY(sn_symmetry_find(s, draft->rig, options, &draft->arena, error));
    SN_TRY(sn_find_across(s, draft->clip, error));
    if (s->options.use == SINEW_MIRROR_ADDITIVE)
        SN_TRY(sample_reference(job, error));
    job->curves = draft->curves;
    job->curve_count = draft->curve_count;
    job->whole = s->options.use == SINEW_MIRROR_AUTO ? moves_every_leg(job) : s->options.use == SINEW_MIRROR_WHOLE;
    draft->curve_count = 0;
    if (!sn_draft_reserve(draft, 3 * (size_t)s->count + (size_t)sinew_rig_value_count(draft->rig)))
        return sn_fail_memory(error);
    sn_mirror_transforms(job);
    SN_TRY(sn_mirror_named(job, error));
    if (!draft->arena.failed)
        report(job);
    return SINEW_OK;
}

sinew_status sinew_clip_mirror(const sinew_clip *clip, const sinew_mirror_options *options, sinew_clip **result,
                               sinew_error *error) {
    sn_mirror_job job = {.reference = NULL};
    SN_TRY(sn_draft_open(&job.draft, clip, result, error));
    const sinew_status status = mirror(&job, options, error);
    sinew_local_pose_destroy(job.reference);
    return sn_draft_close(&job.draft, status, result, error);
}
