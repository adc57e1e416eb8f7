/* Masks as JSON, with an entry only where a node differs from what it would inherit. */
#include "io/graph/form.h"

#include <stdio.h>
#include <string.h>

typedef struct mask_printer {
    const sinew_mask *mask;
    const sinew_rig *rig;
    sn_arena arena;
    sinew_json_writer json;
} mask_printer;

/* The weight of a node's targets if the mask covers those and not its transform; else 0. */
static float targets_weight(const mask_printer *printer, int node) {
    if (sinew_mask_node_weight(printer->mask, node) != 0)
        return 0;
    float weight = 0;
    for (int i = 0; i < sinew_rig_node(printer->rig, node)->target_count; i++)
        weight = SN_MAX(weight, sinew_mask_target_weight(printer->mask, node, i));
    return weight;
}

/* A target that shares its name with another is given by its index. */
static sinew_status print_targets(mask_printer *printer, int node, sinew_error *error) {
    const sinew_node_desc *desc = sinew_rig_node(printer->rig, node);
    sn_names names = {0};
    int *namesakes = SN_TAKE(&printer->arena, int, desc->target_count);
    for (int i = 0; i < desc->target_count; i++) {
        const int name = sn_names_add(&names, &printer->arena, desc->target_names[i]);
        if (name < 0 || !namesakes)
            return sn_fail_memory(error);
        namesakes[name]++;
    }
    sinew_json_write_open(&printer->json, "targets", '[');
    for (int i = 0; i < desc->target_count; i++) {
        if (sinew_mask_target_weight(printer->mask, node, i) == 0)
            continue;
        if (namesakes[sn_names_find(&names, desc->target_names[i])] == 1)
            sinew_json_write_string(&printer->json, NULL, desc->target_names[i]);
        else
            sinew_json_write_number(&printer->json, NULL, i);
    }
    sinew_json_write_close(&printer->json, ']');
    return SINEW_OK;
}

static sinew_status open_entry(mask_printer *printer, int node, sinew_error *error) {
    const size_t length = sinew_rig_node_path(printer->rig, node, NULL, 0);
    char *path = SN_TAKE(&printer->arena, char, length + 1);
    if (!path)
        return sn_fail_memory(error);
    sinew_rig_node_path(printer->rig, node, path, length + 1);
    if (sinew_rig_find_node(printer->rig, path, NULL) != node)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                       "node %d shares the path \"%.300s\" with another, so a mask file cannot name it", node, path);
    sinew_json_write_open(&printer->json, path, '{');
    return SINEW_OK;
}

static sinew_status print_node(mask_printer *printer, int node, sinew_error *error) {
    /* An entry for targets has no "children", so inheritance passes over it. */
    int above = sinew_rig_node(printer->rig, node)->parent;
    while (above >= 0 && targets_weight(printer, above) != 0)
        above = sinew_rig_node(printer->rig, above)->parent;
    const float targets = targets_weight(printer, node);
    const float weight = targets != 0 ? targets : sinew_mask_node_weight(printer->mask, node);
    if (targets == 0 && weight == (above < 0 ? 0 : sinew_mask_node_weight(printer->mask, above)))
        return SINEW_OK;
    SN_TRY(open_entry(printer, node, error));
    if (targets != 0)
        SN_TRY(print_targets(printer, node, error));
    else
        sinew_json_write_boolean(&printer->json, "children", true);
    if (weight != 1)
        sinew_json_write_float(&printer->json, "weight", weight);
    sinew_json_write_close(&printer->json, '}');
    return SINEW_OK;
}

static void print_property(mask_printer *printer, int property) {
    const sinew_property_desc *desc = sinew_rig_property(printer->rig, property);
    const float weight = sinew_mask_property_weight(printer->mask, property);
    if (weight == (desc->on_node ? sinew_mask_node_weight(printer->mask, desc->node) : 0))
        return;
    sinew_json_write_open(&printer->json, desc->name, '{');
    sinew_json_write_float(&printer->json, "weight", weight);
    sinew_json_write_close(&printer->json, '}');
}

static sinew_status print_mask(mask_printer *printer, sinew_error *error) {
    if (printer->mask) {
        sinew_json_write_open(&printer->json, NULL, '{');
        for (int node = 0; node < sinew_rig_node_count(printer->rig); node++)
            SN_TRY(print_node(printer, node, error));
        for (int property = 0; property < sinew_rig_property_count(printer->rig); property++)
            print_property(printer, property);
        sinew_json_write_close(&printer->json, '}');
    } else {
        sinew_json_write_raw(&printer->json, NULL, "null");
    }
    return sinew_json_writer_check(&printer->json, error);
}

sinew_status sinew_mask_print(const sinew_mask *mask, const sinew_rig *rig, char *buffer, size_t capacity,
                              size_t *length, sinew_error *error) {
    if (!rig)
        return sn_fail_null(error, "rig");
    if (capacity && !buffer)
        return sn_fail_null(error, "buffer");
    const sinew_allocator *allocator = &((const sn_asset *)rig)->arena.allocator;
    mask_printer printer = {mask, rig, sn_arena_make(allocator), {.allocator = *allocator, .indented_depth = 1}};
    const sinew_status status = print_mask(&printer, error);
    if (status == SINEW_OK) {
        snprintf(buffer, capacity, "%s\n", printer.json.text);
        if (length)
            *length = printer.json.length + 1;
    }
    sinew_json_writer_free(&printer.json);
    sn_arena_free(&printer.arena);
    return status;
}
