/* What a graph says of clips: variations, clip sets, clips of its own, their events, and the warps that those mark. */
#include "asset/clip.h"
#include "asset/graph_builder.h"

/* So that their sum stays finite. */
#define HEAVIEST_VARIATION 1e30

sinew_status sn_keep_variations(sinew_graph_builder *builder, sinew_state_desc *state, sinew_error *error) {
    const int count = state->variation_count;
    SN_TRY(sn_check_array("variations", state->variations, count, error));
    SN_TRY(sn_check_room(count - 1, SINEW_MAX_VARIATIONS, "variation", error));
    if (count && (state->clip || state->empty || state->tree != SINEW_TREE_NONE))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "state \"%.200s\" has variations, so it plays nothing else",
                       state->name);
    for (int i = 0; i < count; i++) {
        const sinew_variation *variation = &state->variations[i];
        if (!variation->clip)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "a variation needs a clip");
        if (!(variation->weight > 0 && variation->weight <= HEAVIEST_VARIATION))
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "the variation \"%.200s\" needs a weight above 0, up to %s",
                           variation->clip, sn_number(HEAVIEST_VARIATION).text);
    }
    sinew_variation *kept =
        count ? sn_arena_copy(sn_builder_arena(builder), state->variations, (size_t)count, sizeof *kept) : NULL;
    for (int i = 0; kept && i < count; i++)
        sn_builder_keep(builder, &kept[i].clip);
    state->variations = kept;
    return SINEW_OK;
}

sinew_status sinew_graph_add_clip_set(sinew_graph_builder *builder, const sinew_clip_set_desc *desc,
                                      sinew_error *error) {
    sn_clip_set set = {0};
    SN_TRY(SN_READ_DESC(&set.desc, builder, desc, error));
    sinew_graph *graph = &builder->graph;
    SN_TRY(sn_check_new_name(&graph->clip_set_names, SINEW_MAX_CLIP_SETS, "clip set", set.desc.name, error));
    SN_TRY(sn_check_array("swaps", set.desc.swaps, set.desc.swap_count, error));
    sinew_clip_swap *swaps = SN_TAKE(sn_builder_arena(builder), sinew_clip_swap, set.desc.swap_count);
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < set.desc.swap_count; i++) {
        swaps[i] = set.desc.swaps[i];
        SN_TRY(sn_check_new_name(&set.swapped, UINT16_MAX, "swap", swaps[i].from, error));
        sn_builder_keep(builder, &swaps[i].from);
        sn_builder_keep(builder, &swaps[i].to);
        if (swaps[i].from && sn_names_add(&set.swapped, sn_builder_arena(builder), swaps[i].from) < 0)
            sn_builder_arena(builder)->failed = true;
        SN_TRY(sn_builder_check_kept(builder, error));
    }
    set.desc.swaps = swaps;
    sn_builder_keep(builder, &set.desc.name);
    return sn_builder_append(builder, &graph->clip_set_names, set.desc.name, &graph->clip_sets, &set, sizeof set,
                             error);
}

sinew_status sinew_graph_add_clip(sinew_graph_builder *builder, const sinew_clip *clip, sinew_error *error) {
    if (!builder || !clip)
        return sn_fail_null(error, builder ? "the clip" : "builder");
    sinew_graph *graph = &builder->graph;
    SN_TRY(sn_check_room(graph->clip_count, UINT16_MAX, "clip", error));
    const sinew_clip **clips =
        sn_arena_grow(sn_builder_arena(builder), graph->clips, graph->clip_count, sizeof(const sinew_clip *));
    SN_TRY(sn_builder_check_kept(builder, error));
    clips[graph->clip_count++] = sinew_clip_retain(clip);
    graph->clips = clips;
    return SINEW_OK;
}

sinew_status sinew_graph_add_clip_events(sinew_graph_builder *builder, const sinew_clip_events_desc *desc,
                                         sinew_error *error) {
    sinew_clip_events_desc kept;
    SN_TRY(SN_READ_DESC(&kept, builder, desc, error));
    sinew_graph *graph = &builder->graph;
    SN_TRY(sn_check_new_name(&graph->clip_event_names, UINT16_MAX, "clip with events", kept.clip, error));
    sinew_event_desc *events;
    const sinew_status status =
        sn_events_copy(kept.clip, kept.events, kept.event_count, sn_builder_arena(builder), &events, error);
    SN_TRY(sn_builder_check_kept(builder, error));
    SN_TRY(status);
    kept.events = events;
    sn_builder_keep(builder, &kept.clip);
    return sn_builder_append(builder, &graph->clip_event_names, kept.clip, &graph->clip_events, &kept, sizeof kept,
                             error);
}

sinew_status sinew_graph_add_warp(sinew_graph_builder *builder, const sinew_warp_desc *desc, sinew_error *error) {
    sinew_warp_desc warp;
    SN_TRY(SN_READ_DESC(&warp, builder, desc, error));
    sinew_graph *graph = &builder->graph;
    SN_TRY(sn_check_new_name(&graph->warp_names, SINEW_MAX_WARPS, "warp", warp.name, error));
    if (warp.parts)
        SN_TRY(sn_check_root_parts(warp.parts, error));
    if (!warp.event)
        warp.event = warp.name;
    sn_builder_keep(builder, &warp.name);
    sn_builder_keep(builder, &warp.event);
    return sn_builder_append(builder, &graph->warp_names, warp.name, &graph->warps, &warp, sizeof warp, error);
}

sinew_status sn_copy_clip_parts(sinew_graph_builder *builder, const sinew_graph *graph, sinew_error *error) {
    for (int i = 0; i < graph->clip_set_names.count; i++)
        SN_TRY(sinew_graph_add_clip_set(builder, &graph->clip_sets[i].desc, error));
    for (int i = 0; i < graph->clip_count; i++)
        SN_TRY(sinew_graph_add_clip(builder, graph->clips[i], error));
    for (int i = 0; i < graph->clip_event_names.count; i++)
        SN_TRY(sinew_graph_add_clip_events(builder, &graph->clip_events[i], error));
    for (int i = 0; i < graph->warp_names.count; i++)
        SN_TRY(sinew_graph_add_warp(builder, &graph->warps[i], error));
    return SINEW_OK;
}

/* Clips and their events count among an animator's clips instead. */
uint64_t sn_hash_clip_parts(uint64_t hash, const sinew_graph *graph) {
    for (int i = 0; i < graph->clip_set_names.count; i++) {
        const sinew_clip_set_desc *set = &graph->clip_sets[i].desc;
        hash = sn_hash_string(hash, set->name);
        for (int swap = 0; swap < set->swap_count; swap++)
            hash = sn_hash_string(sn_hash_string(hash, set->swaps[swap].from), set->swaps[swap].to);
    }
    for (int i = 0; i < graph->warp_names.count; i++)
        hash = sn_hash_number(sn_hash_string(hash, graph->warps[i].event), graph->warps[i].parts);
    return hash;
}
