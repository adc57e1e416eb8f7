/* What the window plays: a take with its script and its crowd, kept in step with the files and the user's changes. */
#ifndef SINEW_VIEW_SESSION_H
#define SINEW_VIEW_SESSION_H

#include "cli/cli.h"
#include "render/performer.h"
#include "render/stage.h"
#include "view/edits.h"
#include "view/log.h"
#include "view/watch.h"

enum {
    SESSION_MAX_CROWD = 10000
};

/* The paths other than the take's may be NULL. */
typedef struct session_files {
    const char *take, *lua, *vertex_shader, *fragment_shader;
    take_options options;
} session_files;

typedef struct session {
    session_files files;
    sinew_gl *gl;
    take_file *take;
    stage *set;
    int loads; /* so far, for those who keep something of a take */

    performer lead;
    take_player **players; /* the lead's, and then the crowd's, which are copies of it */
    sinew_animator **animators;
    int player_count;
    int crowd;    /* the number of players wanted */
    bool changed; /* the lead has, since it was posed and the crowd copied from it */

    bool has_commands; /* the take has some after time 0 */
    bool commanded;    /* those run, until the user takes over, and the take repeats */
    edits changes;

    watch sources;
    double next_look, next_retry;
    sinew_error load_error, play_error; /* shown while their status is not SINEW_OK */
    event_log log;
    double update_seconds; /* of the last frame, for all players */
} session;

/* `self` starts all zero, and is to be closed even after a failure. */
sinew_status session_open(session *self, sinew_gl *gl, const session_files *files, int crowd, sinew_error *error);
void session_close(session *self);

/* The rest cannot fail: what goes wrong is shown in the window. Most replace the animator, so ask for it again. */

sinew_animator *session_animator(const session *self);
/* How far a scrub reaches: the take's duration, or one pass of a longer state that the user has gone to. */
double session_length(const session *self);
/* The time, which starts again from 0 past that length even where the animation runs on. */
double session_folded_time(const session *self);
/* A take that names a script is left to that script at first; any other follows its timed commands. */
bool session_starts_commanded(const session *self);

/* Reloads if files have changed. `now` is on cli_seconds()'s clock. */
void session_watch(session *self, double now);
/* Plays a frame. While paused, call it with 0 so that changes show. */
void session_advance(session *self, double dt);
void session_seek(session *self, double time);
/* Forgets the user's changes and starts again. */
void session_restart(session *self, bool commanded);
/* Makes a change and remembers it. */
void session_edit(session *self, const edit *change, double fade);
/* Notes a passing change that the caller has made to the animator. */
void session_touch(session *self);
/* Shows an error of the caller's own, and prints it once. */
void session_show_error(session *self, const sinew_error *error);

#endif
