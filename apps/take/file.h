/* An open take, which is immutable, and what it can be asked. */
#ifndef SINEW_TAKE_FILE_H
#define SINEW_TAKE_FILE_H

#include <sinew/io.h>
#include <sinew/sinew.h>

SINEW_BEGIN

typedef struct take_file take_file;

enum {
    TAKE_MAX_FRAMES = 10000000,
    TAKE_MAX_FPS = 100000,
    TAKE_MAX_COMMANDS = 100000,
    TAKE_MAX_SNAPSHOTS = 256
};

/* Destroy its players first. */
void take_close(take_file *take);

/* Model 0 is the character, and the rest are its attachments. */
int take_model_count(const take_file *take);
const sinew_model *take_model(const take_file *take, int model);
const char *take_model_path(const take_file *take, int model);
/* An attachment's name; NULL for the character. */
const char *take_model_name(const take_file *take, int model);
/* The graph, with the layers, states and constraints that the whole script adds. */
const sinew_graph *take_graph(const take_file *take);
/* The character before any command, with all the take's clips. */
const sinew_animator *take_animator(const take_file *take);
/* The graph and settings that make such an animator. The graph is NULL if the take leaves that to its model. */
sinew_animator_options take_animator_options(const take_file *take);
/* The path of the Lua script that the take names, or NULL. Players do not run it. */
const char *take_lua_path(const take_file *take);
/* Where the paths of its masks start, and whether they may lead nowhere. */
const sinew_mask_options *take_mask_paths(const take_file *take);
double take_fps(const take_file *take);
double take_duration(const take_file *take);
/* Frames are numbered from 0, so this is round(duration * fps) + 1. */
int take_frame_count(const take_file *take);
/* The files that it was made from: its own first, and with those that its models name, whether read or not. */
int take_source_count(const take_file *take);
const char *take_source(const take_file *take, int source);
bool take_source_is_mask(const take_file *take, int source);
/* The reader, limits and so on that its models were loaded with, for reading one again. */
sinew_load_options take_load_options(const take_file *take);
/* The path that its animators run on, as the options gave it. */
sinew_simd take_simd(const take_file *take);

SINEW_END

#endif
