/* What the files of the take library share. */
#ifndef SINEW_TAKE_INTERNAL_H
#define SINEW_TAKE_INTERNAL_H

#include "take/take.h"

#include <sinew/form.h>
#include <sinew/io.h>

/* A command is due this many seconds early, so that a time written in decimals falls on the frame that was meant. */
#define TAKE_TOLERANCE 1e-6

/* One command of the script. Which fields count depends on its verb. */
typedef struct take_command {
    const struct take_verb *verb;
    const sinew_json *json;
    int order; /* in the file */
    double at;
    const char *layer, *state, *parameter, *constraint, *node, *attachment, *snapshot;
    const sinew_json *clip, *value, *target, *mask_json, *weights_json, *root_motion_json;
    double time, offset, speed, cursor, fade_in, fade_out;
    float weight, rate, point[3], pole[3];
    sinew_transform transform;
    int blend, playback;
    bool loop, single_frame, inertial, rigid, paused, world;
    /* Prepared from the JSON values above. */
    sinew_mask *mask;
    float *weights;
    unsigned root_parts;
    int slot; /* of the snapshot or the attachment */
} take_command;

/* The character, or something attached to it. */
typedef struct take_item {
    const char *name, *path;
    sinew_model *model;
    const char *node; /* a prop's; NULL for clothing */
    sinew_transform offset;
    sinew_bind_options bind;
    bool attached; /* at the start */
} take_item;

struct take_file {
    struct take_block *blocks;     /* the memory of everything below that is not an asset */
    sinew_json_document *document; /* NULL for a bare model */
    const char *sources[TAKE_MAX_FILES + 1];
    int source_count;
    const char *lua_path;
    sinew_mask_options paths;
    double fps, duration;
    sinew_simd simd;
    take_item *items;
    int item_count;
    take_command *commands; /* in the order that they run */
    int command_count;
    int snapshot_count;
    sinew_animator *animator; /* before any command: players start as clones of it */
    sinew_graph *final_graph;
};

/* A take being opened. Errors are counted in `form`, and reading goes on as far as it can. */
typedef struct take_loader {
    take_file *take;
    take_options options;
    sinew_form form;
    int file_uses;
    double rebuilt;           /* parts of the graph, by all edits so far */
    const sinew_model *model; /* the character; NULL if it did not load */
    const sinew_rig *rig;
    sinew_bind_options name_map;
    const sinew_clip **clips; /* besides the model's; owned */
    int clip_count, clip_capacity;
    bool clips_incomplete; /* some did not load, so an unknown clip may not be the script's fault */
} take_loader;

/* A parameter, or a constraint's target and weight, moving linearly. */
typedef struct take_glide {
    int index; /* of the parameter or constraint */
    bool is_target, world;
    double start, time;
    float from[4], to[4];
    bool has_pole;
    float pole[3];
} take_glide;

/* Where root motion has led, in double precision since it is a long sum. */
typedef struct take_place {
    double position[3], yaw;
} take_place;

typedef struct take_snapshot {
    void *bytes; /* NULL until saved */
    size_t size;
    take_place place;
} take_snapshot;

typedef struct take_worn {
    sinew_attachment *attachment;
    bool attached;
} take_worn;

struct take_player {
    const take_file *take;
    sinew_animator *animator;
    int next_command;
    int frame;
    double time;
    bool between_frames; /* a free dt has moved it off the frames' times */
    double step_end;     /* the time that the step in progress leads to */
    take_place place;
    take_worn *worn; /* by model; the first is unused */
    take_snapshot *snapshots;
    take_glide *glides;
    int glide_count;
};

/* files.c */

/* Zeroed memory that lasts as long as the take; NULL after reporting that there is none. */
void *take_allocate(take_loader *loader, int count, size_t size);
const char *take_copy_text(take_loader *loader, const char *text);
void take_free_memory(take_file *take);
/* The path that a string value names, which joins the take's sources; NULL after an error. */
const char *take_resolve(take_loader *loader, const sinew_json *value);
/* NULL after an error. */
sinew_model *take_load_model(take_loader *loader, const char *path, const sinew_json *at, sinew_load_options options);
/* A value that may be written in place, or as the path of a file. */
typedef struct take_nested {
    sinew_form *form;
    const sinew_json *json;
    sinew_json_document *document;
    sinew_form own;
} take_nested;
bool take_nested_open(take_loader *loader, const sinew_json *value, take_nested *nested);
void take_nested_close(take_loader *loader, take_nested *nested);

/* read.c */

void take_read(take_loader *loader, const sinew_json *json);
void take_read_bare_model(take_loader *loader);

/* clips.c */

void take_read_name_map(take_loader *loader, const sinew_json *map, sinew_bind_options *options);
void take_read_clips(take_loader *loader, const sinew_json *list);
void take_read_events(take_loader *loader, const sinew_json *map);

/* attachments.c */

void take_read_attachments(take_loader *loader, const sinew_json *list);
sinew_status take_attach(const take_file *take, const take_item *item, sinew_reporter reporter,
                         sinew_attachment **attachment, sinew_error *error);

/* script.c */

void take_read_script(take_loader *loader, const sinew_json *list);
/* Lists the states that the script assigns clips to and goes to. */
void take_describe_script(take_loader *loader, sinew_graph_context *context);
/* Runs every command once, to report those that cannot work. */
void take_rehearse(take_loader *loader);

/* budget.c */

/* These are false after reporting that a limit is passed. The edit about to be made counts among `edits_left`. */
bool take_afford_edit(take_loader *loader, const sinew_animator *animator, int edits_left, const sinew_json *at);
bool take_afford_masks(take_loader *loader, const sinew_json *script);

/* commands.c */

/* A command being run. After a failure, `blame` is the key at fault, or NULL. */
typedef struct take_run {
    take_player *player;
    sinew_animator *animator;
    const take_command *command;
    int layer;
    const char *blame;
    sinew_error error;
} take_run;

typedef struct take_verb {
    const char *name;
    sinew_status (*run)(take_run *run);
    const char *keys[8]; /* besides "do" and "at"; a required one starts with '!' */
} take_verb;

extern const take_verb take_verbs[];
extern const int take_verb_count;

/* Whether a command rebuilds the animator's graph. */
bool take_is_edit(const take_command *command);
sinew_status take_run_command(take_player *player, const take_command *command, take_run *run);
/* The value to point at after a failure. */
const sinew_json *take_run_place(const take_run *run);

/* glide.c */

/* Starts a glide, in place of any other of the same thing, and sets its first value. */
sinew_status take_glide_start(take_player *player, take_glide glide, sinew_error *error);
void take_glide_stop(take_player *player, int index, bool is_target);
/* Sets every gliding value for a time. */
sinew_status take_glide_apply(take_player *player, double time, sinew_error *error);
bool take_glide_running(const take_player *player);

/* player.c */

/* Plays on to the frame before this one without posing, after a restart if that lies behind. */
sinew_status take_player_approach(take_player *player, int frame, sinew_error *error);

#endif
