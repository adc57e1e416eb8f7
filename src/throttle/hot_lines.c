#include "throttle/hot_lines.h"

static void add(sn_hot_lines *lines, const sn_body *body, const void *start, size_t size) {
    if (!start || !size)
        return;
    const size_t first = (size_t)((const char *)start - (const char *)body->masks);
    for (size_t at = first - first % SN_CACHE_LINE; at < first + size && lines->count < SN_MOST_HOT_LINES;
         at += SN_CACHE_LINE) {
        int known = lines->count;
        while (known && lines->offsets[known - 1] != at)
            known--;
        if (!known)
            lines->offsets[lines->count++] = (uint32_t)at;
    }
}

void sn_find_hot_lines(sn_hot_lines *lines, const sn_body *body) {
    const sn_machine *machine = &body->definition->machine;
    *lines = (sn_hot_lines){0};
    for (int i = 0; i < machine->layer_count; i++) {
        const sn_layer layer = sn_updated_layer(body, i);
        add(lines, body, layer.state, offsetof(sn_layer_state, slots) + sizeof(sn_slot));
        add(lines, body, sn_layer_inertia(&layer), sizeof(sn_inertia_clock));
        add(lines, body, sn_layer_spans(&layer), sizeof(sn_open_spans));
        add(lines, body, sn_slot_clocks(&layer, 0), (size_t)layer.bound->clock_count * sizeof(double));
    }
    add(lines, body, body->control, machine->layers_offset);
    add(lines, body, (const char *)body->control - machine->caches_size, machine->caches_size);
}
