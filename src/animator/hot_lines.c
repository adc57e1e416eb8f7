#include "animator/definition.h"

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

void sn_find_hot_lines(sn_definition *definition) {
    sn_hot_lines *lines = &definition->hot_lines;
    const sn_machine *machine = &definition->machine;
    const size_t state = sn_state_offset(definition), layers = state + machine->layers_offset;
    int playing = 0;
    for (int i = 0; i < machine->layer_count; i++) {
        const sn_bound_layer *layer = &machine->layers[i];
        if (layer->state_count || !i) {
            add(lines, layers + (size_t)i * sizeof(sn_layer_state) + offsetof(sn_layer_state, slots), sizeof(double));
            add(lines, state + layer->clocks_offset, layer->clock_count ? sizeof(double) : 0);
            add(lines, 0, sn_coast_offset(definition) + sn_coast_size(++playing));
        }
    }
    lines->coasting = lines->posing;
    add(lines, state - machine->caches_size, machine->caches_size + machine->layers_offset);
    for (int i = 0; i < machine->layer_count; i++) {
        add(lines, layers + (size_t)i * sizeof(sn_layer_state), offsetof(sn_layer_state, slots) + sizeof(sn_slot));
        add(lines, state + machine->layers[i].inertia_offset, sizeof(sn_inertia_clock));
    }
    if (machine->spans_offset)
        add(lines, state + machine->spans_offset,
            (size_t)machine->layer_count * SN_SPAN_HOLDERS * sizeof(sn_open_spans));
    lines->advancing = lines->posing;
    add(lines, 0, state);
    add(lines, state + definition->goals_offset, definition->overrides_offset - definition->goals_offset);
}
