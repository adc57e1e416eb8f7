/*
 * A take is a model, an optional graph and a timed script (see docs/takes.md). An open take is immutable, and any
 * number of players run it. Errors follow the library's conventions.
 */
#ifndef SINEW_TAKE_TAKE_H
#define SINEW_TAKE_TAKE_H

#include <sinew/file.h>
#include <sinew/sinew.h>

SINEW_BEGIN

/* Returns from the calling function if `call` fails. */
#define TAKE_TRY(call)                     \
    do {                                   \
        const sinew_status tried = (call); \
        if (tried != SINEW_OK)             \
            return tried;                  \
    } while (0)

#if defined(__GNUC__) && !defined(__MINGW32__)
#define TAKE_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TAKE_PRINTF(text, first)
#endif

/* Fills `error`, which may be NULL, with control characters escaped. The macros evaluate to the status. */
void take_set_error(sinew_error *error, sinew_status status, const char *format, ...) TAKE_PRINTF(3, 4);
#define take_fail(error, status, ...) (take_set_error(error, status, __VA_ARGS__), (sinew_status)(status))
#define take_fail_memory(error) take_fail(error, SINEW_ERROR_MEMORY, "out of memory")

typedef struct take_file take_file;
typedef struct take_player take_player;

enum {
    TAKE_MAX_FRAMES = 10000000,
    TAKE_MAX_FPS = 100000,
    TAKE_MAX_COMMANDS = 100000,
    TAKE_MAX_FILES = 1024, /* that one take reads, counting each use */
    TAKE_MAX_SNAPSHOTS = 256
};

/* All zero, or NULL, means the defaults. */
typedef struct take_options {
    const char *clip;   /* for a bare model: the clip to loop instead of its first */
    bool idle;          /* a bare model plays nothing unless `clip` says so, since something else will drive it */
    double duration;    /* replaces the take's own, or the length of a bare model's clip */
    double fps;         /* likewise */
    bool allow_outside; /* a model's buffers and images may lie outside its folder */
    sinew_simd simd;
    sinew_reporter reporter;  /* hears every warning and every error; `error` gets the first error */
    sinew_file_reader reader; /* for every file, the take's own included */
} take_options;

typedef enum take_kind {
    TAKE_KIND_TAKE,
    TAKE_KIND_MODEL,
    TAKE_KIND_GRAPH,
    TAKE_KIND_MASK
} take_kind;

/* What a file seems to be. For one that cannot be read, the kind whose loader will best say why. */
take_kind take_identify(const char *path);

/* Whether a path, in any letter case, ends in `ending`, which is in lower case. */
bool take_has_ending(const char *path, const char *ending);

/* Opens a take or a bare model, with every file that it names, and checks the whole script. */
sinew_status take_open(const char *path, const take_options *options, take_file **take, sinew_error *error);
/* The same for a take's text. `path` places the files that it names, and appears in messages. */
sinew_status take_open_text(const char *path, const void *text, size_t size, const take_options *options,
                            take_file **take, sinew_error *error);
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
/* The path of the Lua script that the take names, or NULL. Players do not run it. */
const char *take_lua_path(const take_file *take);
/* Where the paths of its masks start. */
const sinew_mask_options *take_mask_paths(const take_file *take);
double take_fps(const take_file *take);
double take_duration(const take_file *take);
/* Frames are numbered from 0, so this is round(duration * fps) + 1. */
int take_frame_count(const take_file *take);
/* The files that were read, the take's own first. A model's buffers and images are not listed. */
int take_source_count(const take_file *take);
const char *take_source(const take_file *take, int source);

/* A player before frame 0: the rest pose, and no command run. */
sinew_status take_player_create(const take_file *take, take_player **player, sinew_error *error);
/* A player at the same point. Clone after frame 0 for a crowd, so that all share what the script has set up. */
sinew_status take_player_clone(const take_player *player, take_player **clone, sinew_error *error);
void take_player_destroy(take_player *player);

/* Runs the commands that are due, and plays the next frame. It may go on past the take's last. */
sinew_status take_player_step(take_player *player, sinew_error *error);
/* The same with any `dt`, for playing in real time. Before frame 0 it plays that frame first. */
sinew_status take_player_advance(take_player *player, double dt, sinew_error *error);
/* Plays on to a frame, posing only that one. To go back it restarts first. */
sinew_status take_player_seek(take_player *player, int frame, sinew_error *error);
/* Returns to before frame 0. This replaces the animator and the poses, so ask for them again. */
sinew_status take_player_restart(take_player *player, sinew_error *error);

/*
 * A step in two halves, for a caller with its own kind of update, such as sinew_crowd_update() or a Lua script's.
 * Beginning runs the commands that are due. Then update the animator by `*dt`, and end.
 */
sinew_status take_player_begin_step(take_player *player, double *dt, sinew_error *error);
/* The same for take_player_advance(); `*dt` is the time to pass, and becomes 0 before frame 0. */
sinew_status take_player_begin_advance(take_player *player, double *dt, sinew_error *error);
sinew_status take_player_end_step(take_player *player, sinew_error *error);
/* Whether any command is still to run, or to finish a glide. */
bool take_player_has_commands(const take_player *player);
/* Drops those, until the next restart. */
void take_player_skip_commands(take_player *player);

const take_file *take_player_take(const take_player *player);
/* The caller may drive it too, between steps. */
sinew_animator *take_player_animator(const take_player *player);
/* The frame last played, or -1; after take_player_advance(), the last frame at or before the time. */
int take_player_frame(const take_player *player);
double take_player_time(const take_player *player);

/* The pose to draw take_model() in, in the character's model space; NULL while the script has it detached. */
const sinew_pose *take_player_pose(const take_player *player, int model);

/* Where root motion has carried the character since frame 0. */
typedef struct take_placement {
    float position[3];
    float yaw;        /* about +Y */
    float matrix[16]; /* from model space to the world, as SINEW_LAYOUT_COLUMNS_4X4 */
} take_placement;

take_placement take_player_placement(const take_player *player);

SINEW_END

#endif
