#include "animator/definition.h"
#include "control/tree.h"

static void add(sn_hot_lines *lines, size_t first, size_t size) {
    for (size_t at = first; at < first + size && lines->posing < SN_MOST_HOT_LINES;
         at = (at | (SN_CACHE_LINE - 1)) + 1) {
        const uint32_t line = (uint32_t)(at - at % SN_CACHE_LINE);
        int known = lines->posing;
        while (known && lines->offsets[known - 1] != line)
            known--;
        if (!known)
            lines->offsets[lines->posing++] = line;
    }
}

static void add_clock(sn_hot_lines *lines, const sn_machine *machine, size_t state, int index) {
    const sn_bound_layer *layer = &machine->layers[index];
    const size_t count = offsetof(sn_layer_state, count);
    add(lines, state + machine->layers_offset + (size_t)index * sizeof(sn_layer_state) + count,
        layer->state_count ? offsetof(sn_layer_state, slots) + sizeof(sn_slot) - count : 1);
    add(lines, state + layer->clocks_offset, layer->clock_count ? sizeof(double) : 0);
    if (layer->cache_offset) /* as far as two markers */
        add(lines,
            state - layer->cache_offset + sizeof(sn_mix_cache) + (size_t)layer->tree_parameter_count * sizeof(double),
            offsetof(sn_mix, marks[3]));
}

void sn_find_hot_lines(sn_definition *definition) {
    sn_hot_lines *lines = &definition->hot_lines;
    const sn_machine *machine = &definition->machine;
    const size_t state = sn_state_offset(definition);
    add(lines, state, sizeof(sn_control));
    for (int i = 0; i < machine->layer_count; i++)
        add_clock(lines, machine, state, i);
    lines->coasting = lines->posing;
    add(lines, state - machine->caches_size, machine->caches_size + machine->layers_offset);
    for (int i = 0; i < machine->layer_count; i++) {
        add(lines, state + machine->layers_offset + (size_t)i * sizeof(sn_layer_state),
            offsetof(sn_layer_state, slots));
        add(lines, state + machine->layers[i].inertia_offset, sizeof(sn_inertia_clock));
    }
    if (machine->spans_offset)
        add(lines, state + machine->spans_offset,
            (size_t)machine->layer_count * SN_SPAN_HOLDERS * sizeof(sn_open_spans));
    if (machine->root)
        add(lines, 0, (size_t)machine->layer_count * sizeof(sinew_mask *));
    lines->advancing = lines->posing;
    add(lines, 0, state);
    add(lines, state + definition->goals_offset, definition->overrides_offset - definition->goals_offset);
}
