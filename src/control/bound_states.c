/* Binding a layer's states to clips: each as the graph has it, and a variant for each other choice of its clips. */
#include "asset/mirrored.h"
#include "base/error.h"
#include "control/library.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CHOICES = 1 << 18 /* of a state, a clip set and a variation, in one layer */
};

/* One way to give a state its clips. */
typedef struct choice {
    const sn_graph_layer *layer;
    const sn_state *state;
    const sn_clip_set *set; /* or NULL */
    int variation;
} choice;

typedef struct reference_pose {
    const char *clip; /* or NULL */
    double time;
} reference_pose;

static const sinew_clip_swap *find_swap(const sn_clip_set *set, const char *name) {
    const int swap = set && name ? sn_names_find(&set->swapped, name) : -1;
    return swap < 0 ? NULL : &set->desc.swaps[swap];
}

/* The name of the clip that a branch plays, or NULL. `*swapped` is set if the clip set has had a say. */
static const char *clip_name(const choice *c, int branch, bool *swapped) {
    const sinew_child_desc *desc = &c->state->branches[branch].desc;
    if (desc->tree != SINEW_TREE_NONE || c->state->desc.pose)
        return NULL;
    const char *name = desc->empty ? NULL : desc->clip ? desc->clip : desc->name;
    if (c->state->desc.variation_count)
        name = c->state->desc.variations[c->variation].clip;
    const sinew_clip_swap *swap = find_swap(c->set, name);
    if (!swap)
        swap = find_swap(c->set, desc->name);
    *swapped |= swap != NULL;
    return swap ? swap->to : name;
}

static reference_pose reference_of(const choice *c, bool *swapped) {
    const sinew_state_desc *state = &c->state->desc;
    reference_pose pose = state->reference_clip
                              ? (reference_pose){state->reference_clip, state->reference_time}
                              : (reference_pose){c->layer->desc.reference_clip, c->layer->desc.reference_time};
    const sinew_clip_swap *swap = find_swap(c->set, pose.clip);
    if (swap && swap->to) {
        pose.clip = swap->to;
        *swapped = true;
    }
    return pose;
}

static bool set_changes(const choice *c) {
    bool swapped = false;
    for (int branch = 0; branch < c->state->branch_count; branch++)
        clip_name(c, branch, &swapped);
    /* Otherwise a state that plays nothing would fade to itself. */
    if (!c->state->desc.empty)
        reference_of(c, &swapped);
    return swapped;
}

static sinew_status bind_reference(const sn_binder *b, const char *name, double time, const sn_reference **reference,
                                   sinew_error *error) {
    if (!name)
        return SINEW_OK;
    const int clip = sn_library_require(b->desc->library, name, error);
    if (clip < 0) {
        sn_error_prefix(error, "the reference pose");
        return SINEW_ERROR_NOT_FOUND;
    }
    *reference = sn_reference_create(b->desc->library->clips[clip], time, b->arena);
    return *reference ? SINEW_OK : sn_fail_memory(error);
}

/* False unless the clip has every marker, and they come round in order. */
static bool find_markers(const sinew_state_desc *desc, const sn_leaf *leaf, double *phases) {
    const sinew_clip *clip = leaf->clip;
    for (int m = 0; m < desc->marker_count; m++) {
        int event = 0;
        while (event < clip->event_count && strcmp(clip->events[event].name, desc->markers[m]) != 0)
            event++;
        if (event == clip->event_count)
            return false;
        const double place = clip->events[event].time / sn_timed_length(clip);
        phases[m] = fmod(leaf->backward ? 1 - place : place, 1);
        phases[m] += m > 0 && phases[m] < phases[0];
        if (m > 0 && phases[m] < phases[m - 1] + 1e-6)
            return false;
    }
    phases[desc->marker_count] = phases[0] + 1;
    return phases[desc->marker_count] >= phases[desc->marker_count - 1] + 1e-6;
}

/* A state whose clips lack its markers keeps time as if it had none: their events may yet be given. */
static void bind_markers(const sn_binder *b, const sinew_state_desc *desc, sn_bound_state *state, sn_leaf *leaves) {
    if (!desc->marker_count || state->once || !state->leaf_count)
        return;
    for (int i = 0; i < state->leaf_count; i++) {
        double *phases = SN_TAKE(b->arena, double, desc->marker_count + 1);
        if (!phases || !find_markers(desc, &leaves[i], phases))
            return;
        leaves[i].markers = phases;
    }
    state->timing = SN_MARKER_CLOCK;
    state->marker_count = (uint8_t)desc->marker_count;
    for (int m = 0; m < desc->marker_count; m++)
        state->marker_names = sn_hash_string(state->marker_names, desc->markers[m]);
}

/* Replaces a leaf's clip by its mirror image. An additive one is made to suit the pose that it is measured from. */
static sinew_status bind_mirrored(const sn_binder *b, const sinew_layer_desc *layer, reference_pose from,
                                  const sinew_clip **clip, sinew_error *error) {
    const sn_machine_desc *desc = b->desc;
    sinew_mirror_options options = {sizeof options, desc->model, desc->graph->mirror_pairs,
                                    desc->graph->mirror_pair_count, .reporter = desc->reporter};
    if (layer == &desc->graph->layers[0].desc)
        options.use = SINEW_MIRROR_WHOLE;
    if (layer->blend == SINEW_BLEND_ADDITIVE) {
        const int reference = from.clip ? sn_library_find(desc->library, from.clip) : -1;
        options.use = SINEW_MIRROR_ADDITIVE;
        options.reference_clip = reference < 0 ? NULL : desc->library->clips[reference];
        options.reference_time = from.time;
    }
    if (!b->mirror_key->model)
        *b->mirror_key = sn_mirror_key_of(&options);
    return sn_clip_mirrored(*clip, desc->mirror, &options, *b->mirror_key, clip, error);
}

/* The branch after this one, depth first, or 0. */
static int next_branch(const sn_branch *branches, int branch) {
    if (branches[branch].first_child)
        return branches[branch].first_child;
    while (branch && !branches[branch].next_sibling)
        branch = branches[branch].parent;
    return branches[branch].next_sibling;
}

static sinew_status bind_state(const sn_binder *b, const choice *c, sn_bound_state *state, sinew_error *error) {
    const sn_state *source = c->state;
    sn_leaf *leaves = SN_TAKE(b->arena, sn_leaf, source->branch_count);
    double *lengths = SN_TAKE(b->arena, double, source->branch_count);
    if (!leaves || !lengths)
        return sn_fail_memory(error);
    *state = (sn_bound_state){.leaves = leaves,
                              .variation = (uint8_t)c->variation,
                              .branch_count = (uint16_t)source->branch_count,
                              .base = (uint16_t)(source - c->layer->states),
                              .driven = source->speed_parameter >= 0 || source->time_parameter >= 0,
                              .lengths = lengths,
                              .speed = fabs(source->speed),
                              .branches = source->branches,
                              .exits = source->exits,
                              .once = source->desc.once || source->time_parameter >= 0,
                              .host_pose = source->desc.pose,
                              .name = source->desc.name};
    bool own_reference = source->desc.reference_clip;
    const reference_pose reference = reference_of(c, &own_reference);
    double speeds[SINEW_MAX_CHILDREN + 1] = {1};
    bool mirrored[SINEW_MAX_CHILDREN + 1] = {false};
    int i = 0;
    do {
        const char *name = clip_name(c, i, &(bool){false});
        const int index = name ? sn_library_find(b->desc->library, name) : -1;
        const sinew_clip *clip = index < 0 ? NULL : b->desc->library->clips[index];
        speeds[i] = source->branches[i].speed * speeds[source->branches[i].parent];
        lengths[i] = sn_timed_length(clip) / fabs(speeds[i]);
        mirrored[i] = source->branches[i].desc.mirror != mirrored[source->branches[i].parent];
        if (clip && mirrored[i])
            SN_TRY(bind_mirrored(b, &c->layer->desc, reference, &clip, error));
        if (clip) {
            leaves[state->leaf_count++] = sn_leaf_of(clip, index, i, (speeds[i] < 0) != (source->speed < 0));
            state->has_events |= clip->event_count > 0;
        }
        i = next_branch(source->branches, i);
    } while (i);
    if (source->desc.tree != SINEW_TREE_NONE && source->desc.unsynchronized)
        state->timing = SN_OWN_CLOCKS;
    bind_markers(b, &source->desc, state, leaves);
    state->plain = state->branch_count == 1 && state->timing == SN_SHARED_CLOCK && !state->host_pose &&
                   !(state->leaf_count && leaves->clip->curves.jumps);
    return bind_reference(b, own_reference ? reference.clip : NULL, reference.time, &state->reference, error);
}

static int variation_count(const sn_state *state) {
    return SN_MAX(state->desc.variation_count, 1);
}

/* Choices are numbered as a state's table of variants is. */
static int choice_count(const sinew_graph *graph, const sn_state *state) {
    return (graph->clip_set_names.count + 1) * variation_count(state);
}

static choice choice_of(const sinew_graph *graph, const sn_graph_layer *layer, int state, int number) {
    const int count = variation_count(&layer->states[state]);
    return (choice){layer, &layer->states[state], number < count ? NULL : &graph->clip_sets[number / count - 1],
                    number % count};
}

/* Fills a state's table, numbering its new variants from `layer->state_count` on. */
static void number_variants(const sinew_graph *graph, sn_bound_layer *layer, int state, uint16_t *table) {
    table[0] = (uint16_t)state;
    for (int i = 1; i < choice_count(graph, &layer->source->states[state]); i++) {
        const choice c = choice_of(graph, layer->source, state, i);
        table[i] = !c.set || set_changes(&c) ? (uint16_t)layer->state_count++ : table[c.variation];
    }
}

static sinew_status list_variants(const sn_binder *b, sn_bound_layer *layer, sinew_error *error) {
    const sinew_graph *graph = b->desc->graph;
    const int count = layer->state_count = layer->source->state_names.count;
    int choices = 0;
    for (int i = 0; i < count; i++)
        choices += choice_count(graph, &layer->source->states[i]);
    if (choices == count)
        return SINEW_OK;
    if (choices > MOST_CHOICES)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "its states and variations, times the clip sets, are past the limit of %d", MOST_CHOICES);
    const uint16_t **variants = SN_TAKE(b->arena, const uint16_t *, count);
    uint16_t *table = SN_TAKE(b->arena, uint16_t, choices);
    if (!variants || !table)
        return sn_fail_memory(error);
    for (int i = 0; i < count; table += choice_count(graph, &layer->source->states[i++])) {
        number_variants(graph, layer, i, table);
        variants[i] = table;
    }
    layer->variants = variants;
    if (layer->state_count > SN_NO_BASE)
        return sn_fail(error, SINEW_ERROR_LIMIT, "its variations and clip sets make %d states, and the limit is %d",
                       layer->state_count, SN_NO_BASE);
    return SINEW_OK;
}

sinew_status sn_bind_states(const sn_binder *binder, sn_bound_layer *layer, sn_bound_state **states,
                            sinew_error *error) {
    const sinew_graph *graph = binder->desc->graph;
    const sn_graph_layer *source = layer->source;
    SN_TRY(list_variants(binder, layer, error));
    layer->states = *states = SN_TAKE(binder->arena, sn_bound_state, layer->state_count);
    if (!layer->states)
        return sn_fail_memory(error);
    for (int i = 0; i < source->state_names.count; i++) {
        for (int number = 0; number < choice_count(graph, &source->states[i]); number++) {
            sn_bound_state *state = &(*states)[layer->variants ? layer->variants[i][number] : i];
            const choice c = choice_of(graph, source, i, number);
            if (!state->name)
                SN_TRY_AT(bind_state(binder, &c, state, error), error, "state \"%.200s\"", c.state->desc.name);
        }
    }
    return bind_reference(binder, source->desc.reference_clip, source->desc.reference_time, &layer->reference, error);
}
