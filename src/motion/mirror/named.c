/* Mirroring what has a side only by its name: morph targets, properties and events. */
#include "motion/mirror/job.h"

#include "base/rest.h"
#include "base/sides.h"

#include <sinew/face.h>

#include <stdio.h>
#include <stdlib.h>

/* The name that the user paired this one with, or NULL. */
static const char *given_opposite(const sn_mirror_job *job, const char *name) {
    const sinew_mirror_options *options = &job->symmetry.options;
    for (const sinew_mirror_pair *pair = options->pairs; pair && pair < options->pairs + options->pair_count; pair++)
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): sn_pair_by_name() has checked the names
        if (strcmp(pair->left, name) == 0 || strcmp(pair->right, name) == 0)
            return strcmp(pair->left, name) == 0 ? pair->right : pair->left;
    return NULL;
}

/* The mouth has shapes for the sounds L and R. */
static bool is_spoken(const char *name) {
    return strstr(name, "iseme") || strstr(name, "honeme");
}

static bool is_sound(const char *name) {
    return strlen(name) < 2 || is_spoken(name);
}

/* The number in `set` of a name's other side, or else of the name itself, or -1. */
static int find_opposite(const sn_mirror_job *job, const sn_names *set, const char *name) {
    const char *given = given_opposite(job, name);
    const int other = given ? sn_names_find(set, given) : is_sound(name) ? -1 : sn_find_other_side(set, name);
    return other >= 0 ? other : sn_names_find(set, name);
}

static void note_if_sided(sn_mirror_job *job, const sinew_curve_desc *curve, const float *rest, const char *name) {
    sn_side_name other;
    if (!given_opposite(job, name) && !is_sound(name) && sn_swap_sides(name, &other) &&
        sn_curve_departure(curve, rest) > 1e-4)
        sn_note_trouble(&job->unpaired, 0, name, NULL);
}

/* A morph target or a property. */
typedef struct value {
    sinew_curve_desc curve; /* which says where it is, and has no keys if the clip leaves it alone */
    const char *name;
    int width;
    int first; /* in a pose's values */
    int opposite;
} value;

/* A node's morph targets, or all of the properties. */
typedef struct value_group {
    sn_names names;
    int *named; /* by the name's number: the first value that has it */
    int first;
} value_group;

typedef struct value_table {
    value *values;
    int count;
    value_group *groups; /* by node, and then the properties */
} value_table;

static void list_value(value_table *table, value_group *group, sn_arena *arena, value item) {
    const int known = group->names.count;
    if (group->named && sn_names_add(&group->names, arena, item.name) == known)
        group->named[known] = table->count;
    item.opposite = table->count;
    table->values[table->count++] = item;
}

static void list_values(value_table *table, const sinew_rig *rig, sn_arena *arena) {
    const int nodes = sinew_rig_node_count(rig);
    const sinew_pose *rest = sinew_rig_rest_pose(rig);
    for (int node = 0; node <= nodes; node++) {
        const int count = node < nodes ? sinew_rig_node(rig, node)->target_count : sinew_rig_property_count(rig);
        value_group *group = &table->groups[node];
        *group = (value_group){.named = SN_TAKE(arena, int, count), .first = table->count};
        for (int i = 0; node < nodes && i < count; i++)
            list_value(table, group, arena,
                       (value){{.channel = SINEW_CHANNEL_WEIGHT, .index = node, .target = i},
                               sinew_rig_node(rig, node)->target_names[i],
                               1,
                               .first = table->count});
        for (int i = 0; node == nodes && i < count; i++)
            list_value(table, group, arena,
                       (value){{.channel = SINEW_CHANNEL_PROPERTY, .index = i},
                               sinew_rig_property(rig, i)->name,
                               sinew_rig_property(rig, i)->width,
                               .first = (int)(sinew_pose_property(rest, i) - rest->values)});
    }
}

/* A property from a glTF pointer, such as a node's visibility, has its node's index for a name. */
static int find_opposite_pointer(const sn_symmetry *s, const sn_names *set, const char *name) {
    static const char prefix[] = "/nodes/";
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return -1;
    char *rest;
    const long node = strtol(name + strlen(prefix), &rest, 10);
    if (node < 0 || node >= s->count || !sn_is_paired(s, (int)node))
        return -1;
    sn_side_name other;
    snprintf(other.text, sizeof other.text, "%s%d%s", prefix, s->nodes[node].opposite, rest);
    return sn_names_find(set, other.text);
}

/* The value that this one would swap with, if that agrees. */
static int propose(const sn_mirror_job *job, const value_table *table, int index) {
    const sn_symmetry *s = &job->symmetry;
    const value *own = &table->values[index];
    const bool property = own->curve.channel == SINEW_CHANNEL_PROPERTY;
    const int node = property ? s->count : own->curve.index;
    const value_group *group = &table->groups[!property && sn_is_paired(s, node) ? s->nodes[node].opposite : node];
    int number = property && !given_opposite(job, own->name) ? find_opposite_pointer(s, &group->names, own->name) : -1;
    if (number < 0)
        number = find_opposite(job, &group->names, own->name);
    const int other = number >= 0 && group->named ? group->named[number] : index;
    return table->values[other].width == own->width ? other : index;
}

static void attach_curves(const sn_mirror_job *job, const value_table *table) {
    for (const sinew_curve_desc *curve = job->curves; curve < job->curves + job->curve_count; curve++) {
        if (curve->channel == SINEW_CHANNEL_PROPERTY)
            table->values[table->groups[job->symmetry.count].first + curve->index].curve = *curve;
        if (curve->channel == SINEW_CHANNEL_WEIGHT)
            table->values[table->groups[curve->index].first + curve->target].curve = *curve;
        for (size_t i = 0; curve->channel == SINEW_CHANNEL_WEIGHTS && i < sn_curve_width(curve); i++)
            table->values[(size_t)table->groups[curve->index].first + i].curve =
                sn_curve_single_target(curve, i, job->symmetry.arena);
    }
}

static void mirror_value(sn_mirror_job *job, const value *own, const value *other) {
    const float *rest = sinew_rig_rest_pose(job->draft.rig)->values;
    sinew_curve_desc curve = other->curve;
    if (!curve.key_count) {
        if (!job->whole || sn_is_near(rest + other->first, rest + own->first, 1, own->width, (sn_noise){0, false}))
            return;
        curve = sn_constant_curve(0, own->curve.channel, rest + other->first, own->width);
    }
    if (own == other)
        note_if_sided(job, &curve, rest + own->first, own->name);
    const float *reference = sinew_local_pose_values(job->reference);
    const bool gaze = own->width == 2 && strcmp(own->name, SINEW_GAZE_PROPERTY) == 0;
    float *values =
        reference || gaze ? sn_arena_copy(&job->draft.arena, curve.values, curve.value_count, sizeof(float)) : NULL;
    /* The yaw turns the other way, about that of the reference. */
    for (size_t i = 0; values && gaze && i < curve.value_count; i += 2)
        values[i] = -values[i];
    for (int key = 0; values && gaze && reference && key < curve.key_count; key++)
        values[sn_curve_value(&curve, key) - curve.values] += 2 * reference[own->first];
    for (int key = 0; values && reference && key < curve.key_count; key++)
        for (int k = 0; k < own->width; k++)
            values[sn_curve_value(&curve, key) - curve.values + k] +=
                reference[own->first + k] - reference[other->first + k];
    curve.values = values ? values : curve.values;
    curve.index = own->curve.index;
    curve.target = own->curve.target;
    sn_mirror_add(job, curve);
}

static const char *mirror_event_name(sn_mirror_job *job, const sn_names *unsided, const char *name) {
    sn_side_name swapped;
    const char *given = given_opposite(job, name);
    if (given)
        return given;
    if (sn_swap_sides(name, &swapped))
        return is_spoken(name) ? name : sn_arena_string(&job->draft.arena, swapped.text);
    const int other = find_opposite(job, unsided, name);
    if (other < 0 || other >= unsided->count)
        return name;
    const char *found = unsided->names[other];
    return find_opposite(job, unsided, found) == sn_names_find(unsided, name) ? found : name;
}

/* A payload may be any text, so only one that is nothing but a side, or a paired name, is swapped. */
static const char *mirror_payload(sn_mirror_job *job, const char *text) {
    const sn_symmetry *s = &job->symmetry;
    sn_side_name swapped;
    if (given_opposite(job, text))
        return given_opposite(job, text);
    if (sn_is_side(text) && sn_swap_sides(text, &swapped))
        return sn_arena_string(&job->draft.arena, swapped.text);
    const int node = sinew_rig_find_node(s->rig, text, NULL);
    const bool paired = node >= 0 && sn_is_paired(s, node) && strcmp(sn_node_name(s, node), text) == 0;
    return paired ? sn_node_name(s, s->nodes[node].opposite) : text;
}

static void mirror_events(sn_mirror_job *job) {
    sn_draft *draft = &job->draft;
    sn_names unsided = {0};
    sn_side_name swapped;
    for (int i = 0; i < draft->event_count; i++)
        if (!sn_swap_sides(draft->events[i].name, &swapped))
            sn_names_add(&unsided, &draft->arena, draft->events[i].name);
    for (sinew_event_desc *event = draft->events; event < draft->events + draft->event_count; event++) {
        if (event->string && !is_spoken(event->name))
            event->string = mirror_payload(job, event->string);
        event->name = mirror_event_name(job, &unsided, event->name);
    }
}

static bool has_event(const sinew_clip *clip, const char *name) {
    for (int i = 0; i < sinew_clip_event_count(clip); i++) {
        const sinew_event_desc *event = sinew_clip_event(clip, i);
        if (strcmp(event->name, name) == 0 || (event->string && strcmp(event->string, name) == 0))
            return true;
    }
    return false;
}

static bool has_value(const sn_symmetry *s, const value_table *table, const char *name) {
    for (int group = 0; group <= s->count; group++)
        if (sn_names_find(&table->groups[group].names, name) >= 0)
            return true;
    return false;
}

/* A pair of events may be meant for another clip, so one that names nothing here is only a warning. */
static sinew_status check_pair(sn_mirror_job *job, const value_table *table, const sinew_mirror_pair *pair,
                               sinew_error *error) {
    const sn_symmetry *s = &job->symmetry;
    if (sinew_rig_find_node(s->rig, pair->left, NULL) >= 0)
        return SINEW_OK;
    const bool left = has_value(s, table, pair->left);
    if (left != has_value(s, table, pair->right))
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "no morph target or property named \"%.200s\"",
                       left ? pair->right : pair->left);
    if (strcmp(given_opposite(job, pair->left), pair->right) != 0 ||
        strcmp(given_opposite(job, pair->right), pair->left) != 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" or \"%.200s\" is already in another pair", pair->left,
                       pair->right);
    bool known = left;
    for (int i = -1; !known && i < sinew_model_clip_count(s->options.model); i++) {
        const sinew_clip *clip = i < 0 ? job->draft.clip : sinew_model_clip(s->options.model, i);
        known = has_event(clip, pair->left) || has_event(clip, pair->right);
    }
    if (!known)
        sn_note_trouble(&job->unknown, 0, pair->left, pair->right);
    return SINEW_OK;
}

sinew_status sn_mirror_named(sn_mirror_job *job, sinew_error *error) {
    const sn_symmetry *s = &job->symmetry;
    value_table table = {SN_TAKE(s->arena, value, sinew_rig_value_count(s->rig)), 0,
                         SN_TAKE(s->arena, value_group, s->count + 1)};
    if (!table.values || !table.groups)
        return sn_fail_memory(error);
    list_values(&table, s->rig, s->arena);
    attach_curves(job, &table);
    if (s->arena->failed)
        return sn_fail_memory(error);
    for (int i = 0; i < s->options.pair_count; i++)
        SN_TRY_AT(check_pair(job, &table, &s->options.pairs[i], error), error, "mirror pair %d", i);
    for (int i = 0; i < table.count; i++)
        table.values[i].opposite = propose(job, &table, i);
    for (int i = 0; i < table.count; i++) {
        const value *other = &table.values[table.values[i].opposite];
        mirror_value(job, &table.values[i], other->opposite == i ? other : &table.values[i]);
    }
    mirror_events(job);
    return SINEW_OK;
}
