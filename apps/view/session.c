#include "view/session.h"

#include "take/crowd.h"
#include "view/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOOK_SECONDS 0.15
#define RETRY_SECONDS 1.0

enum {
    REHEARSAL_STEPS = 24,
    MAX_SEEK_STEPS = 20000 /* past this a seek takes longer steps than the take's frames */
};

sinew_animator *session_animator(const session *self) {
    return take_player_animator(self->lead.player);
}

static double session_time(const session *self) {
    return take_player_time(self->lead.player);
}

double session_length(const session *self) {
    const sinew_animator *animator = session_animator(self);
    double length = take_duration(self->take);
    for (int layer = 0; !self->commanded && layer < sinew_animator_layer_count(animator); layer++)
        length = fmax(length, sinew_layer_duration(animator, layer));
    return length;
}

double session_folded_time(const session *self) {
    const double duration = session_length(self);
    const double time = session_time(self);
    if (time <= duration + 1e-6)
        return time;
    return duration > 0 ? fmod(time, duration) : 0;
}

bool session_starts_commanded(const session *self) {
    return self->files.lua || !take_lua_path(self->take);
}

/* Shows an error, and prints it if it is news. */
static void show_error(sinew_error *shown, const sinew_error *error) {
    if (shown->status == SINEW_OK || strcmp(shown->message, error->message) != 0)
        cli_fail("%s", error->message);
    *shown = *error;
}

void session_show_error(session *self, const sinew_error *error) {
    show_error(&self->play_error, error);
}

static void hear_print(void *user, const sinew_problem *problem) {
    session *self = user;
    log_add(&self->log, "%s", problem->message);
}

/* The lead */

static const char *lua_of(const session *self, const take_file *take) {
    return self->files.lua ? self->files.lua : take_lua_path(take);
}

static sinew_status open_lead(session *self, const take_file *take, performer *lead, sinew_error *error) {
    return performer_open(lead, take, lua_of(self, take), &(sinew_reporter){hear_print, self}, error);
}

static void log_events(void *log, const take_player *player) {
    log_add_events(log, take_player_animator(player), take_player_time(player));
}

static void step_lead(session *self, double dt, bool logged) {
    sinew_error error;
    if (performer_advance(&self->lead, dt, logged ? &(performer_listener){log_events, &self->log} : NULL, &error) !=
        SINEW_OK)
        session_show_error(self, &error);
}

static void click(session *self, const edit *change) {
    sinew_error error;
    if (performer_click(&self->lead, change->x, change->y, &error) != SINEW_OK)
        session_show_error(self, &error);
}

/* Plays on at the take's own rate, so that a time looks as it does in `render`. */
static void play_to(session *self, double time) {
    const double step = fmax(1 / take_fps(self->take), (time - session_time(self)) / MAX_SEEK_STEPS);
    while (time - session_time(self) > 1e-9)
        step_lead(self, fmin(step, time - session_time(self)), false);
    self->changed = true;
}

/* Takes a new lead through frame 0 and the user's changes, to `time`. */
static void replace_lead(session *self, performer lead, double time) {
    performer_close(&self->lead);
    self->lead = lead;
    step_lead(self, 0, time == 0);
    self->has_commands = take_player_has_commands(lead.player);
    if (!self->commanded)
        take_player_skip_commands(lead.player);
    for (int i = 0; i < self->changes.count; i++) {
        const edit *change = &self->changes.items[i];
        if (change->kind == EDIT_CLICK)
            click(self, change);
        else /* a name that a reload has removed is passed over */
            edit_apply(change, session_animator(self), 0, NULL);
        step_lead(self, 0, false);
    }
    play_to(self, time);
}

static void rewind_to(session *self, double time) {
    performer lead;
    sinew_error error;
    /* A broken script may be the very error that a reload already shows. */
    if (open_lead(self, self->take, &lead, &error) != SINEW_OK && self->load_error.status == SINEW_OK)
        session_show_error(self, &error);
    if (lead.player)
        replace_lead(self, lead, time);
}

/* The crowd */

static void dismiss_crowd(session *self) {
    while (self->player_count > 1)
        take_player_destroy(self->players[--self->player_count]);
}

static void gather_crowd(session *self) {
    if (!self->changed && self->player_count == self->crowd)
        return;
    self->changed = false;
    dismiss_crowd(self);
    self->players = view_resize(self->players, self->crowd, sizeof(take_player *));
    self->animators = view_resize(self->animators, self->crowd, sizeof(sinew_animator *));
    self->players[0] = self->lead.player;
    self->player_count = 1;
    sinew_error error;
    for (int i = 1; i < self->crowd; i++) {
        if (take_crowd_recruit(self->lead.player, i, session_length(self), &self->players[i], &error) == SINEW_OK) {
            self->player_count++;
        } else {
            session_show_error(self, &error);
            self->crowd = i;
        }
    }
}

/* Their commands are the lead's, which reports any that fail. */
static void step_crowd(session *self, double dt) {
    for (int i = 1; i < self->player_count; i++) {
        take_player_begin_advance(self->players[i], &(double){dt}, NULL);
        self->animators[i] = take_player_animator(self->players[i]);
    }
    if (self->player_count > 1)
        sinew_crowd_update(self->animators + 1, self->player_count - 1, dt, NULL, NULL);
    for (int i = 1; i < self->player_count; i++)
        take_player_end_step(self->players[i], NULL);
}

/* Files */

static void unload(session *self) {
    dismiss_crowd(self);
    performer_close(&self->lead);
    stage_destroy(self->set);
    take_close(self->take);
}

static const sinew_rig *rig_of(const take_file *take) {
    return sinew_model_rig(take_model(take, 0));
}

/* Makes room on the stage for what the script plays, by a coarse rehearsal. The real run reports any errors. */
static void measure_script(session *self, const take_file *take, stage *set) {
    performer extra;
    bool going = performer_open(&extra, take, lua_of(self, take), NULL, NULL) == SINEW_OK && extra.driver;
    for (int i = 0; going && i <= REHEARSAL_STEPS; i++)
        going = performer_advance(&extra, take_duration(take) / REHEARSAL_STEPS, NULL, NULL) == SINEW_OK &&
                stage_measure(set, extra.player, NULL) == SINEW_OK;
    performer_close(&extra);
}

/* Changes nothing unless every file is good. */
static sinew_status load(session *self, sinew_error *error) {
    take_file *take = NULL;
    stage *set = NULL;
    performer lead = {0};
    const session_files *files = &self->files;
    sinew_status status = take_open(files->take, &files->options, &take, error);
    for (int i = 0; status == SINEW_OK && i < take_source_count(take); i++)
        watch_add(&self->sources, take_source(take, i));
    if (status == SINEW_OK)
        status = stage_create(self->gl, take, files->vertex_shader, files->fragment_shader, &set, error);
    if (status == SINEW_OK)
        status = stage_measure_take(set, error);
    if (status == SINEW_OK)
        measure_script(self, take, set);
    if (status == SINEW_OK)
        status = open_lead(self, take, &lead, error);
    if (status != SINEW_OK) {
        performer_close(&lead);
        stage_destroy(set);
        take_close(take);
        return status;
    }

    const double time = self->take ? session_folded_time(self) : 0;
    if (self->take)
        edits_move_masks(&self->changes, rig_of(self->take), rig_of(take), &self->log);
    unload(self);
    self->take = take;
    self->set = set;
    if (self->loads++ == 0)
        self->commanded = session_starts_commanded(self);
    self->load_error.status = self->play_error.status = SINEW_OK;
    replace_lead(self, lead, time);
    gather_crowd(self);
    return SINEW_OK;
}

sinew_status session_open(session *self, sinew_gl *gl, const session_files *files, int crowd, sinew_error *error) {
    self->gl = gl;
    self->files = *files;
    self->crowd = crowd;
    watch_add(&self->sources, files->take);
    watch_add(&self->sources, files->lua);
    watch_add(&self->sources, files->vertex_shader);
    watch_add(&self->sources, files->fragment_shader);
    return load(self, error);
}

void session_close(session *self) {
    unload(self);
    free(self->players);
    free(self->animators);
    edits_clear(&self->changes);
    watch_clear(&self->sources);
}

void session_watch(session *self, double now) {
    if (now < self->next_look)
        return;
    self->next_look = now + LOOK_SECONDS;
    /* A broken take does not say which files it names, and the fix may be in a new one. */
    const bool retry = self->load_error.status != SINEW_OK && now >= self->next_retry;
    const bool changed = watch_look(&self->sources);
    if (!changed && !retry)
        return;
    sinew_error error;
    self->files.options.reporter = changed ? cli_warnings() : (sinew_reporter){0};
    if (load(self, &error) == SINEW_OK)
        log_add(&self->log, "reloaded");
    else
        show_error(&self->load_error, &error);
    const double finished = cli_seconds();
    self->next_retry = finished + fmax(RETRY_SECONDS, 20 * (finished - now));
}

/* Playing */

void session_advance(session *self, double dt) {
    if (self->commanded && self->has_commands && dt > 0 && session_time(self) >= take_duration(self->take))
        rewind_to(self, 0);
    const double started = cli_seconds();
    if (dt > 0 || self->changed) {
        step_lead(self, dt, true);
        step_crowd(self, dt);
    }
    self->update_seconds = cli_seconds() - started;
    gather_crowd(self);
}

void session_seek(session *self, double time) {
    if (time < session_time(self))
        rewind_to(self, time);
    else
        play_to(self, time);
}

void session_restart(session *self, bool commanded) {
    edits_clear(&self->changes);
    self->commanded = commanded;
    self->play_error.status = SINEW_OK;
    rewind_to(self, 0);
}

void session_touch(session *self) {
    self->commanded = false;
    self->changed = true;
    take_player_skip_commands(self->lead.player);
}

void session_edit(session *self, const edit *change, double fade) {
    sinew_error error;
    if (change->kind == EDIT_CLICK) {
        if (!self->lead.driver)
            return;
        click(self, change);
    } else if (edit_apply(change, session_animator(self), fade, &error) != SINEW_OK) {
        log_add(&self->log, "%s", error.message);
        return;
    }
    edits_add(&self->changes, change);
    session_touch(self);
}
