#include "take/loader.h"

#include <stdlib.h>
#include <string.h>

void take_loader_finish(take_loader *loader) {
    sinew_animator_destroy(loader->name_index);
    sinew_graph_release(loader->empty_graph);
    sinew_clip_list_destroy(loader->list);
}

void *take_allocate(take_loader *loader, int count, size_t size) {
    take_block *block = (size_t)count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + (size_t)count * size) : NULL;
    if (!block) {
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    block->next = loader->take->blocks;
    loader->take->blocks = block;
    return block->data;
}

const char *take_copy_text(take_loader *loader, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = take_allocate(loader, 1, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void *take_grow(take_loader *loader, void *items, int count, int *capacity, size_t size) {
    if (count < *capacity)
        return items;
    void *larger = take_allocate(loader, 2 * count + 16, size);
    if (!larger)
        return NULL;
    *capacity = 2 * count + 16;
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

void take_add_source(take_loader *loader, const char *path, take_role role) {
    take_file *take = loader->take;
    take_source_file *sources =
        path ? take_grow(loader, take->sources, take->source_count, &loader->source_capacity, sizeof *sources) : NULL;
    if (!sources)
        return;
    take->sources = sources;
    sources[take->source_count++] = (take_source_file){path, role};
}

/* Only the first are looked at, as a model may name any number of images. */
static bool has_source(const take_file *take, const char *path, const take_role *role) {
    for (int i = 0; i < take->source_count && i < 2 * SINEW_MAX_NAMED_FILES; i++)
        if ((!role || take->sources[i].role == *role) && strcmp(take->sources[i].path, path) == 0)
            return true;
    return false;
}

const char *take_resolve(take_loader *loader, const sinew_json *value, take_role role) {
    const size_t size = sinew_form_path_size(&loader->form, &loader->files, value);
    char *path = size ? take_allocate(loader, 1, size) : NULL;
    if (!path)
        return NULL;
    sinew_form_path(&loader->form, value, path);
    if (!has_source(loader->take, path, &role))
        take_add_source(loader, path, role);
    return path;
}

void take_hear_file(void *user, const char *path) {
    take_loader *loader = user;
    if (!has_source(loader->take, path, NULL))
        take_add_source(loader, take_copy_text(loader, path), TAKE_ROLE_OTHER);
}

sinew_model *take_load_model(take_loader *loader, const char *path, const sinew_json *at, sinew_load_options options) {
    options.listener = loader->files.loading.listener;
    return sinew_form_model(&loader->form, &loader->files, path, at, options);
}

bool take_nested_open(take_loader *loader, const sinew_json *value, take_role role, take_nested *nested) {
    *nested = (take_nested){.form = &loader->form, .json = value};
    if (!sinew_json_string(value))
        return value != NULL;
    return sinew_form_open(&loader->form, &loader->files, take_resolve(loader, value, role), value, nested);
}

void take_nested_close(take_loader *loader, take_nested *nested) {
    sinew_form_close(&loader->form, nested);
}

const sinew_graph *take_empty_graph(take_loader *loader) {
    if (loader->empty_graph)
        return loader->empty_graph;
    sinew_graph_builder *builder = NULL;
    if (sinew_graph_builder_create(NULL, &builder, NULL) ||
        sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, NULL) ||
        sinew_graph_build(builder, &loader->empty_graph, NULL))
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_MEMORY, "out of memory");
    sinew_graph_builder_destroy(builder);
    return loader->empty_graph;
}

sinew_animator *take_name_index(take_loader *loader) {
    if (loader->name_index || !loader->model)
        return loader->name_index;
    const sinew_animator_options options = {sizeof options, .graph = take_empty_graph(loader)};
    sinew_error error;
    sinew_form_check(&loader->form, NULL, sinew_animator_create(loader->model, &options, &loader->name_index, &error),
                     &error);
    return loader->name_index;
}

sinew_mask *take_read_mask(take_loader *loader, const sinew_json *value) {
    take_nested nested;
    if (!take_nested_open(loader, value, TAKE_ROLE_MASK, &nested))
        return NULL;
    sinew_mask *mask = sinew_form_mask(nested.form, nested.json, loader->rig, &loader->take->paths);
    take_nested_close(loader, &nested);
    return mask;
}
