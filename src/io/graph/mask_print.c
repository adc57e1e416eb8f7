/* Masks as JSON, with an entry only where a node differs from what it would inherit. */
#include "io/graph/form.h"

#include <stdio.h>
#include <string.h>

typedef struct mask_printer {
    const sinew_mask *mask;
    const sinew_rig *rig;
    sn_arena *arena;
    char *buffer;
    size_t capacity, length;
} mask_printer;

static char *room(const mask_printer *printer, size_t *capacity) {
    *capacity = printer->length < printer->capacity ? printer->capacity - printer->length : 0;
    return *capacity ? printer->buffer + printer->length : NULL;
}

static void print(mask_printer *printer, const char *format, ...) SN_PRINTF(2, 3);
static void print(mask_printer *printer, const char *format, ...) {
    size_t capacity;
    char *end = room(printer, &capacity);
    va_list arguments;
    va_start(arguments, format);
    printer->length += (size_t)vsnprintf(end, capacity, format, arguments);
    va_end(arguments);
}

static void print_string(mask_printer *printer, const char *text) {
    size_t capacity;
    char *end = room(printer, &capacity);
    printer->length += sinew_json_print_string(text, end, capacity);
}

/* The weight of a node's targets if the mask covers those and not its transform; else 0. */
static float targets_weight(const mask_printer *printer, int node) {
    if (sinew_mask_node_weight(printer->mask, node) != 0)
        return 0;
    float weight = 0;
    for (int i = 0; i < sinew_rig_node(printer->rig, node)->target_count; i++)
        weight = SN_MAX(weight, sinew_mask_target_weight(printer->mask, node, i));
    return weight;
}

static void print_targets(mask_printer *printer, int node) {
    const sinew_node_desc *desc = sinew_rig_node(printer->rig, node);
    const char *separator = "";
    print(printer, "\"targets\": [");
    for (int i = 0; i < desc->target_count; i++) {
        if (sinew_mask_target_weight(printer->mask, node, i) == 0)
            continue;
        int namesakes = 0;
        for (int other = 0; other < desc->target_count; other++)
            namesakes += strcmp(desc->target_names[i], desc->target_names[other]) == 0;
        print(printer, "%s", separator);
        if (namesakes == 1)
            print_string(printer, desc->target_names[i]);
        else
            print(printer, "%d", i);
        separator = ", ";
    }
    print(printer, "]");
}

static void print_name(mask_printer *printer, const char *name) {
    print(printer, "%s\n  ", printer->length > 1 ? "," : "");
    print_string(printer, name);
}

static sinew_status print_key(mask_printer *printer, int node, sinew_error *error) {
    const size_t length = sinew_rig_node_path(printer->rig, node, NULL, 0);
    char *path = SN_TAKE(printer->arena, char, length + 1);
    if (!path)
        return sn_fail_memory(error);
    sinew_rig_node_path(printer->rig, node, path, length + 1);
    if (sinew_rig_find_node(printer->rig, path, NULL) != node)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                       "node %d shares the path \"%.300s\" with another, so a mask file cannot name it", node, path);
    print_name(printer, path);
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
    SN_TRY(print_key(printer, node, error));
    print(printer, ": {");
    if (targets != 0)
        print_targets(printer, node);
    else
        print(printer, "\"children\": true");
    char number[SINEW_JSON_NUMBER_CAPACITY];
    if (weight != 1)
        print(printer, ", \"weight\": %s", sinew_json_print_float(weight, number));
    print(printer, "}");
    return SINEW_OK;
}

static void print_property(mask_printer *printer, int property) {
    const sinew_property_desc *desc = sinew_rig_property(printer->rig, property);
    const float weight = sinew_mask_property_weight(printer->mask, property);
    if (weight == (desc->on_node ? sinew_mask_node_weight(printer->mask, desc->node) : 0))
        return;
    char number[SINEW_JSON_NUMBER_CAPACITY];
    print_name(printer, desc->name);
    print(printer, ": {\"weight\": %s}", sinew_json_print_float(weight, number));
}

static sinew_status print_mask(mask_printer *printer, sinew_error *error) {
    if (!printer->mask) {
        print(printer, "null\n");
        return SINEW_OK;
    }
    print(printer, "{");
    for (int node = 0; node < sinew_rig_node_count(printer->rig); node++)
        SN_TRY(print_node(printer, node, error));
    for (int property = 0; property < sinew_rig_property_count(printer->rig); property++)
        print_property(printer, property);
    print(printer, "%s}\n", printer->length > 1 ? "\n" : "");
    return SINEW_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): written through the printer
sinew_status sinew_mask_print(const sinew_mask *mask, const sinew_rig *rig, char *buffer, size_t capacity,
                              size_t *length, sinew_error *error) {
    if (!rig)
        return sn_fail_null(error, "rig");
    if (capacity && !buffer)
        return sn_fail_null(error, "buffer");
    sn_arena arena = sn_arena_make(&((const sn_asset *)rig)->arena.allocator);
    mask_printer printer = {mask, rig, &arena, buffer, capacity, 0};
    const sinew_status status = print_mask(&printer, error);
    sn_arena_free(&arena);
    if (status == SINEW_OK && length)
        *length = printer.length;
    return status;
}
