#define _POSIX_C_SOURCE 200809L

#include "render/shoot.h"

#include "take/crowd.h"
#include "take/error.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static void dismiss(shoot *self) {
    while (self->player_count > 1)
        take_player_destroy(self->players[--self->player_count]);
    performer_close(&self->lead);
    self->player_count = 0;
    sinew_throttle_destroy(self->throttle);
    self->throttle = NULL;
}

static sinew_status step_throttled(shoot *self, double seconds, sinew_error *error) {
    for (int i = 1; i < self->player_count; i++) {
        double dt = seconds;
        TAKE_TRY(take_player_begin_advance(self->players[i], &dt, error));
        self->animators[i] = take_player_animator(self->players[i]);
        self->importances[i] = take_crowd_importance(self->take, (i + 0.5) / self->player_count);
    }
    const sinew_throttle_frame frame = {sizeof frame, self->animators, self->importances, .count = self->player_count};
    TAKE_TRY(sinew_throttle_update(self->throttle, &frame, seconds, error));
    for (int i = 1; i < self->player_count; i++)
        TAKE_TRY(take_player_end_step(self->players[i], error));
    return SINEW_OK;
}

/* A click comes before the same frame as a take's command for that time would. */
static int frame_of_click(const shoot *self, double time) {
    const double frame = ceil((time - 1e-6) * take_fps(self->take));
    return frame <= 0 ? 0 : (int)fmin(frame + 1, TAKE_MAX_FRAMES + 1);
}

static int step_lead(shoot *self) {
    const job *asked = self->job;
    sinew_error error;
    for (int i = 0; i < asked->click_count; i++)
        if (frame_of_click(self, asked->clicks[i]) == take_player_frame(self->lead.player) + 1)
            CLI_TRY(cli_check(performer_click(&self->lead, asked->width / 2.0, asked->height / 2.0, &error), &error));
    return cli_check(performer_step(&self->lead, &error), &error);
}

static void hear_print(void *user, const sinew_problem *problem) {
    (void)user;
    if (problem->line == 0) {
        cli_warn("%s", problem->message);
        return;
    }
    cli_print_text(stderr, problem->file);
    fprintf(stderr, ":%d: %s\n", problem->line, problem->message);
}

/* Plays frame 0 afresh. Only the rehearsal lets the script be heard, so that each line is printed once. */
static int begin(shoot *self, bool rehearsal) {
    const sinew_reporter output = {hear_print, NULL};
    sinew_error error;
    dismiss(self);
    CLI_TRY(
        cli_check(performer_open(&self->lead, self->take, self->job->lua, rehearsal ? &output : NULL, &error), &error));
    self->players[self->player_count++] = self->lead.player;
    CLI_TRY(step_lead(self));
    for (; !rehearsal && self->player_count < self->job->crowd; self->player_count++)
        CLI_TRY(cli_check(take_crowd_recruit(self->lead.player, self->player_count, take_duration(self->take),
                                             &self->players[self->player_count], &error),
                          &error));
    if (self->player_count == 1 || !take_crowd_count(self->take))
        return CLI_OK;
    return cli_check(take_crowd_throttle(self->take, self->player_count, SINEW_THROTTLE_POSES, &self->throttle, &error),
                     &error);
}

static int play_to(shoot *self, int frame) {
    const int frames = frame - take_player_frame(self->lead.player);
    sinew_error error;
    for (int i = 0; self->lead.driver && i < frames; i++)
        CLI_TRY(step_lead(self));
    if (!self->lead.driver)
        CLI_TRY(cli_check(take_player_seek(self->lead.player, frame, &error), &error));
    for (int i = 0; self->throttle && i < frames; i++)
        CLI_TRY(cli_check(step_throttled(self, 1 / take_fps(self->take), &error), &error));
    for (int i = 1; !self->throttle && i < self->player_count; i++)
        CLI_TRY(cli_check(take_crowd_play_on(self->players[i], frames / take_fps(self->take), &error), &error));
    return CLI_OK;
}

static int rehearse(shoot *self) {
    const int last = take_frame_count(self->take) - 1;
    const int stride = stage_measuring_stride(last + 1);
    sinew_error error;
    CLI_TRY(begin(self, true));
    for (int frame = 0; frame < last + stride; frame += stride) {
        CLI_TRY(play_to(self, frame < last ? frame : last));
        CLI_TRY(cli_check(stage_measure(self->stage, self->lead.player, &error), &error));
    }
    dismiss(self);
    return CLI_OK;
}

int shoot_open(const job *asked, const take_file *take, shoot *self) {
    *self = (shoot){.job = asked, .take = take};
    self->pixels = calloc((size_t)asked->width * (size_t)asked->height, 4);
    self->players = calloc((size_t)asked->crowd, sizeof(take_player *));
    self->animators = calloc((size_t)asked->crowd, sizeof(sinew_animator *));
    self->importances = calloc((size_t)asked->crowd, sizeof(float));
    if (!self->pixels || !self->players || !self->animators || !self->importances)
        return cli_fail("out of memory");
    const sinew_gl_desc desc = {.size = sizeof desc, .load = headless_load, .reporter = cli_warnings()};
    sinew_error error;
    CLI_TRY(cli_check(headless_open(HEADLESS_ANY, &self->context, &error), &error));
    CLI_TRY(cli_check(sinew_gl_create(&desc, &self->gl, &error), &error));
    CLI_TRY(cli_check(stage_create(self->gl, take, asked->vertex_shader, asked->fragment_shader, &self->stage, &error),
                      &error));
    CLI_TRY(lineup_open(&self->beside, asked, take, self->gl));
    return rehearse(self);
}

void shoot_close(shoot *self) {
    shoot_progress(self, 0, 0);
    dismiss(self);
    lineup_close(&self->beside);
    stage_destroy(self->stage);
    sinew_gl_destroy(self->gl);
    headless_close(&self->context);
    free(self->importances);
    free(self->animators);
    free(self->players);
    free(self->pixels);
}

int shoot_frame(shoot *self, int frame) {
    const job *asked = self->job;
    if (self->player_count == 0 || frame < take_player_frame(self->lead.player))
        CLI_TRY(begin(self, false));
    CLI_TRY(play_to(self, frame));

    const stage_cast cast = {self->players, self->player_count, asked->follow, asked->skeleton, NULL};
    sinew_gl_scene scene;
    sinew_error error;
    CLI_TRY(cli_check(stage_scene(self->stage, &cast, &scene, &error), &error));
    CLI_TRY(lineup_join(&self->beside, asked, frame, &scene));
    const float aspect = (float)asked->width / (float)asked->height;
    sinew_gl_orbit orbit = asked->orbit;
    sinew_gl_orbit_frame(&orbit, &scene.bounds, aspect);
    orbit.field_of_view = 2 * atanf(tanf(orbit.field_of_view / 2) / asked->zoom);
    scene.camera = sinew_gl_orbit_camera(&orbit, aspect);
    scene.floor = asked->floor;
    /* The sun stays over the camera's left shoulder, wherever the camera is. */
    scene.light[0] = 0.62F * sinf(orbit.yaw - 0.9F);
    scene.light[1] = 0.8F;
    scene.light[2] = 0.62F * cosf(orbit.yaw - 0.9F);
    for (int i = 0; asked->has_background && i < 4; i++)
        scene.background[i] = asked->background[i];
    return cli_check(sinew_gl_capture(self->gl, &scene, asked->width, asked->height, self->pixels, &error), &error);
}

void shoot_progress(shoot *self, int done, int total) {
    /* The cursor returns to the start of the line, so that a message writes over it. */
    if (done < total && isatty(STDERR_FILENO))
        fprintf(stderr, "frame %d of %d (%d%%)\r", done + 1, total, 100 * done / total);
    else if (self->shows_progress)
        fputs("\033[K", stderr);
    self->shows_progress = done < total && isatty(STDERR_FILENO);
}
