#include "take/file.h"

#include "take/contents.h"
#include "take/crowd.h"

#include <math.h>
#include <stdlib.h>

void take_close(take_file *take) {
    if (!take)
        return;
    for (int i = 0; i < take->command_count; i++)
        sinew_mask_release(take->commands[i].mask);
    for (int i = 0; take->crowd && i < take->crowd->detail_count; i++)
        sinew_mask_release(take->crowd->details[i].mask);
    for (int i = 0; i < take->item_count; i++)
        sinew_model_release(take->items[i].model);
    sinew_animator_destroy(take->animator);
    sinew_graph_release(take->final_graph);
    sinew_json_destroy(take->document);
    while (take->blocks) {
        take_block *block = take->blocks;
        take->blocks = block->next;
        free(block);
    }
    free(take);
}

static take_item item_of(const take_file *take, int model) {
    return model >= 0 && model < take->item_count ? take->items[model] : (take_item){0};
}

int take_model_count(const take_file *take) {
    return take->item_count;
}

const sinew_model *take_model(const take_file *take, int model) {
    return item_of(take, model).model;
}

const char *take_model_path(const take_file *take, int model) {
    return item_of(take, model).path;
}

const char *take_model_name(const take_file *take, int model) {
    return item_of(take, model).name;
}

const sinew_graph *take_graph(const take_file *take) {
    return take->final_graph;
}

const sinew_animator *take_animator(const take_file *take) {
    return take->animator;
}

sinew_animator_options take_animator_options(const take_file *take) {
    sinew_animator_options options = take->settings;
    options.size = sizeof options;
    options.graph = take->has_graph ? sinew_animator_graph(take->animator) : NULL;
    return options;
}

const char *take_lua_path(const take_file *take) {
    return take->lua_path;
}

const sinew_mask_options *take_mask_paths(const take_file *take) {
    return &take->paths;
}

double take_fps(const take_file *take) {
    return take->fps;
}

double take_duration(const take_file *take) {
    return take->duration;
}

int take_frame_count(const take_file *take) {
    return (int)round(take->duration * take->fps) + 1;
}

int take_source_count(const take_file *take) {
    return take->source_count;
}

const char *take_source(const take_file *take, int source) {
    return source >= 0 && source < take->source_count ? take->sources[source].path : NULL;
}

bool take_source_is_mask(const take_file *take, int source) {
    return take_source(take, source) && take->sources[source].role == TAKE_ROLE_MASK;
}

sinew_load_options take_load_options(const take_file *take) {
    return take->loading;
}

sinew_simd take_simd(const take_file *take) {
    return take->simd;
}
