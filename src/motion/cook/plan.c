/* What to compress, and what the graph does with it. That is read from an animator, where it is all bound. */
#include "animator/animator.h"
#include "asset/mirrored.h"
#include "motion/cook/cooker.h"

static void mark_additive(sn_cooker *cooker, const sinew_animator *animator, const char *name) {
    const int clip = name ? sinew_animator_find_clip(animator, name, NULL) : -1;
    if (clip >= 0)
        cooker->jobs[clip].additive = true;
}

/* Marks a reference clip, and those that clip sets put in its place. */
static void mark_reference(sn_cooker *cooker, const sinew_animator *animator, const char *name) {
    const sinew_graph *graph = sinew_animator_graph(animator);
    mark_additive(cooker, animator, name);
    for (int i = 0; name && i < sinew_graph_clip_set_count(graph); i++) {
        const sinew_clip_set_desc *set = sinew_graph_clip_set(graph, i);
        for (int swap = 0; swap < set->swap_count; swap++)
            if (strcmp(set->swaps[swap].from, name) == 0)
                mark_additive(cooker, animator, set->swaps[swap].to);
    }
}

/* Its index, or -1 without memory. */
static int add_job(sn_cooker *cooker, sn_cook_job job) {
    sn_cook_job *jobs = sn_arena_grow(&cooker->scratch, cooker->jobs, cooker->job_count, sizeof job);
    if (!jobs)
        return -1;
    cooker->jobs = jobs;
    jobs[cooker->job_count] = job;
    return cooker->job_count++;
}

/* A game without sinew_motion cannot mirror, so the images that the graph plays are cooked too. */
static int job_of(sn_cooker *cooker, const sn_leaf *leaf) {
    int last = leaf->index;
    while (cooker->jobs[last].source != leaf->clip && cooker->jobs[last].next_image)
        last = cooker->jobs[last].next_image;
    if (cooker->jobs[last].source == leaf->clip)
        return last;
    const sn_mirror_image *image = sn_atomic_load_pointer(&cooker->jobs[leaf->index].source->mirror_images);
    while (image->clip != leaf->clip)
        image = image->next;
    const int added =
        add_job(cooker, (sn_cook_job){.source = leaf->clip, .original = leaf->index, .purpose = image->purpose});
    cooker->jobs[last].next_image = SN_MAX(added, 0);
    return added;
}

static void plan_layer(sn_cooker *cooker, const sinew_animator *animator, const sn_bound_layer *layer) {
    const sn_graph_layer *source = layer->source;
    const bool additive = source->desc.blend == SINEW_BLEND_ADDITIVE;
    mark_reference(cooker, animator, additive ? source->desc.reference_clip : NULL);
    for (int i = 0; i < source->state_names.count; i++)
        mark_reference(cooker, animator, additive ? source->states[i].desc.reference_clip : NULL);
    for (int i = 0; i < layer->state_count; i++) {
        for (int leaf = 0; leaf < layer->states[i].leaf_count; leaf++) {
            const int job = job_of(cooker, &layer->states[i].leaves[leaf]);
            if (job >= 0)
                cooker->jobs[job].additive |= additive;
        }
    }
}

sinew_status sn_cook_plan(sn_cooker *cooker, const sinew_animator *animator, sinew_error *error) {
    const sn_machine *machine = &animator->body.definition->machine;
    cooker->clip_count = sinew_animator_clip_count(animator);
    for (int i = 0; i < cooker->clip_count; i++)
        add_job(cooker, (sn_cook_job){.source = sinew_animator_clip(animator, i)});
    for (int i = 0; !cooker->scratch.failed && i < machine->layer_count; i++)
        plan_layer(cooker, animator, &machine->layers[i]);
    if (cooker->scratch.failed)
        return sn_fail_memory(error);
    if (!machine->root || cooker->compression.root_node)
        return SINEW_OK;
    /* The graph's own path may start from the root bone. */
    const sinew_rig *rig = sinew_model_rig(cooker->model);
    const size_t capacity = sinew_rig_node_path(rig, machine->root->node, NULL, 0) + 1;
    char *path = SN_TAKE(&cooker->scratch, char, capacity);
    if (!path)
        return sn_fail_memory(error);
    sinew_rig_node_path(rig, machine->root->node, path, capacity);
    cooker->compression.root_node = path;
    return SINEW_OK;
}
