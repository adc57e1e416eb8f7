/* The mask editor: a tree of nodes to tick, which changes a layer as it plays, and saves as a mask file. */
#include "view/panels.h"

#include "view/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_INDENT = 24 /* levels; a long chain stays in sight */
};

void panels_list_nodes(panels *self) {
    const sinew_rig *rig = panels_rig(self);
    const int count = sinew_rig_node_count(rig);
    /* Lists of children, with the roots under the extra entry at `count`. */
    int *first_child = view_resize(NULL, count + 1, sizeof(int));
    int *next_sibling = view_resize(NULL, count, sizeof(int));
    for (int node = 0; node <= count; node++)
        first_child[node] = -1;
    for (int node = count - 1; node >= 0; node--) {
        const int parent = sinew_rig_node(rig, node)->parent;
        int *first = &first_child[parent < 0 ? count : parent];
        next_sibling[node] = *first;
        *first = node;
    }

    self->tree = view_resize(self->tree, count, sizeof *self->tree);
    tree_row at = {first_child[count], 0};
    for (int row = 0; row < count; row++) {
        self->tree[row] = at;
        if (first_child[at.node] >= 0) {
            at = (tree_row){first_child[at.node], at.depth + 1};
            continue;
        }
        while (at.depth > 0 && next_sibling[at.node] < 0)
            at = (tree_row){sinew_rig_node(rig, at.node)->parent, at.depth - 1};
        at.node = next_sibling[at.node];
    }
    free(first_child);
    free(next_sibling);
}

void panels_edit_mask(panels *self, const char *layer) {
    free(self->masked_layer);
    self->masked_layer = view_copy_text(layer);
    self->save_outcome[0] = '\0';
    if (!layer)
        return;
    self->skeleton = true;
    /* The layer's name comes from a file, so it must not choose the folder. */
    const int length = snprintf(self->mask_path, sizeof self->mask_path, "%.100s", layer);
    for (int i = 0; i < length; i++) {
        const unsigned char letter = (unsigned char)self->mask_path[i];
        self->mask_path[i] = (char)(isalnum(letter) ? tolower(letter) : '_');
    }
    snprintf(self->mask_path + length, sizeof self->mask_path - (size_t)length, ".mask.json");
}

/* The entry that gives a node what it has in a mask. `targets` has room for the node's own. */
static sinew_mask_entry describe_node(const sinew_mask *mask, const sinew_rig *rig, int node, int *targets) {
    sinew_mask_entry entry = {
        .size = sizeof entry, .node = node, .weighted = true, .weight = sinew_mask_node_weight(mask, node)};
    if (entry.weight > 0)
        return entry;
    for (int target = 0; target < sinew_rig_node(rig, node)->target_count; target++) {
        const float weight = sinew_mask_target_weight(mask, node, target);
        if (weight > 0) {
            entry.weight = weight;
            entry.targets_only = true;
            entry.target_indices = targets;
            if (targets)
                targets[entry.target_index_count++] = target;
        }
    }
    return entry;
}

bool mask_covers(const sinew_mask *mask, const sinew_rig *rig, int node) {
    return describe_node(mask, rig, node, NULL).weight > 0;
}

/* The nodes in the tree's order, and then the properties. */
static int row_count(const panels *self) {
    return sinew_rig_node_count(panels_rig(self)) + sinew_rig_property_count(panels_rig(self));
}

/* Whether a property needs no entry, as it has the weight of its node, or none without one. */
static bool is_implied(const sinew_mask *mask, const sinew_rig *rig, int property) {
    const sinew_property_desc *desc = sinew_rig_property(rig, property);
    return sinew_mask_property_weight(mask, property) == (desc->on_node ? sinew_mask_node_weight(mask, desc->node) : 0);
}

/* Ticks or clears the rows from `first` up to `end`, and leaves every other row as it is. */
static void set_rows(panels *self, edit change, int first, int end, bool ticked) {
    const sinew_rig *rig = panels_rig(self);
    const int nodes = sinew_rig_node_count(rig);
    sinew_mask_entry *entries = view_resize(NULL, row_count(self), sizeof *entries);
    int *targets = view_resize(NULL, sinew_rig_value_count(rig), sizeof *targets);
    int count = 0;
    for (int used = 0; count < nodes; count++) {
        const int node = self->tree[count].node;
        entries[count] = count >= first && count < end
                             ? (sinew_mask_entry){.size = sizeof *entries, .node = node, .weighted = !ticked}
                             : describe_node(change.mask, rig, node, targets + used);
        used += entries[count].target_index_count;
    }
    for (int property = 0; property < sinew_rig_property_count(rig); property++) {
        const bool chosen = nodes + property >= first && nodes + property < end;
        /* An entry with the name of a node would mean that node. */
        const bool nameable = sinew_rig_find_node(rig, sinew_rig_property(rig, property)->name, NULL) < 0;
        if (nameable && (chosen || !is_implied(change.mask, rig, property)))
            entries[count++] = (sinew_mask_entry){.size = sizeof *entries,
                                                  .path = sinew_rig_property(rig, property)->name,
                                                  .weighted = true,
                                                  .weight = chosen ? (float)ticked
                                                                   : sinew_mask_property_weight(change.mask, property)};
    }
    sinew_mask *mask = NULL;
    sinew_error error;
    if (sinew_mask_create(rig, entries, count, NULL, &mask, &error) == SINEW_OK) {
        change.mask = mask;
        change.off = false;
        session_edit(self->playing, &change, 0);
        self->save_outcome[0] = '\0';
    } else {
        log_add(&self->playing->log, "%s", error.message);
    }
    sinew_mask_release(mask);
    free(targets);
    free(entries);
}

static int subtree_end(const panels *self, int row) {
    const int count = sinew_rig_node_count(panels_rig(self));
    int end = row + 1;
    while (end < count && self->tree[end].depth > self->tree[row].depth)
        end++;
    return end;
}

/* Whether the user clicked it. */
static bool show_tick(const char *name, float weight, bool targets_only) {
    char label[160];
    if (targets_only)
        snprintf(label, sizeof label, "%.120s (morph targets)", name);
    else if (weight > 0 && weight < 1)
        snprintf(label, sizeof label, "%.120s (%.2f)", name, (double)weight);
    else
        snprintf(label, sizeof label, "%.120s", name);
    return ui_checkbox(name, label, &(bool){weight > 0});
}

static void show_row(panels *self, int layer, int row) {
    const sinew_rig *rig = panels_rig(self);
    const edit change = panels_layer_mask(self, layer);
    const int property = row - sinew_rig_node_count(rig);
    ui_push_number(row); /* names may repeat */
    if (property >= 0) {
        const float weight = sinew_mask_property_weight(change.mask, property);
        if (show_tick(sinew_rig_property(rig, property)->name, weight, false))
            set_rows(self, change, row, row + 1, weight == 0);
    } else {
        const tree_row at = self->tree[row];
        const sinew_mask_entry entry = describe_node(change.mask, rig, at.node, NULL);
        ui_indent(0.7F * (float)(at.depth < MAX_INDENT ? at.depth : MAX_INDENT));
        if (show_tick(sinew_rig_node(rig, at.node)->name, entry.weight, entry.targets_only))
            set_rows(self, change, row, ui_shift_held() ? row + 1 : subtree_end(self, row), entry.weight == 0);
    }
    ui_pop_number();
}

/* Replacing one of the take's masks is what saving is for. Its other files are kept safe. */
static bool protect_inputs(const session *playing) {
    const session_files *files = &playing->files;
    cli_protect_nothing();
    for (int i = 0; i < take_source_count(playing->take); i++)
        if (!take_source_is_mask(playing->take, i) && cli_protect(take_source(playing->take, i)) != CLI_OK)
            return false;
    return cli_protect(files->lua) == CLI_OK && cli_protect(files->vertex_shader) == CLI_OK &&
           cli_protect(files->fragment_shader) == CLI_OK;
}

static void save(panels *self, const sinew_mask *mask) {
    sinew_error error = {SINEW_ERROR_MEMORY, "out of memory"};
    char *text = protect_inputs(self->playing) ? mask_text(mask, panels_rig(self), &error) : NULL;
    if (text && cli_save_file(self->mask_path, text, strlen(text), &error) == SINEW_OK)
        snprintf(self->save_outcome, sizeof self->save_outcome, "Saved");
    else
        snprintf(self->save_outcome, sizeof self->save_outcome, "Not saved: %s", error.message);
    free(text);
}

void panels_show_mask(panels *self, int layer) {
    const int count = row_count(self);
    ui_push_id("mask");
    ui_swatch(layer_color(layer));
    ui_text(NULL, self->masked_layer, false);
    ui_align_right(6.4F);
    if (ui_button("all", "All", 2.6F))
        set_rows(self, panels_layer_mask(self, layer), 0, count, true);
    ui_same_line();
    if (ui_button("none", "None", -1))
        set_rows(self, panels_layer_mask(self, layer), 0, count, false);
    ui_text(NULL, "A tick takes in all below it; with Shift, just that node.", true);

    ui_begin_list("nodes", self->save_outcome[0] ? 6 : 3.8F);
    ui_push_id("node");
    for (int row = 0; row < count; row++)
        if (ui_row_visible())
            show_row(self, layer, row);
    ui_pop_id();
    ui_end_list(false);

    if (ui_text_field("path", self->mask_path, sizeof self->mask_path))
        self->save_outcome[0] = '\0';
    struct stat status;
    if (ui_button("save", stat(self->mask_path, &status) == 0 ? "Replace the file" : "Save", -1))
        save(self, panels_layer_mask(self, layer).mask);
    if (self->save_outcome[0])
        ui_text("outcome", self->save_outcome, false);
    ui_pop_id();
}
