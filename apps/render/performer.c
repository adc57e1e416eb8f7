#include "render/performer.h"

sinew_status performer_open(performer *self, const take_file *take, const char *lua, const sinew_reporter *output,
                            sinew_error *error) {
    *self = (performer){0};
    TAKE_TRY(take_player_create(take, &self->player, error));
    if (!lua)
        return SINEW_OK;
    return script_open(lua, take_player_animator(self->player), take_mask_paths(take), output, &self->driver, error);
}

void performer_close(performer *self) {
    script_close(self->driver);
    take_player_destroy(self->player);
    *self = (performer){0};
}

/* The first failure of a frame. Once there is one, later calls get no place for their messages. */
typedef struct outcome {
    sinew_status status;
    sinew_error *error;
} outcome;

static bool failed(outcome *first, sinew_status status) {
    if (status != SINEW_OK && first->status == SINEW_OK)
        *first = (outcome){status, NULL};
    return status != SINEW_OK;
}

static void check_script(performer *self, outcome *first, sinew_status status) {
    if (!failed(first, status))
        return;
    script_close(self->driver);
    self->driver = NULL;
}

static sinew_status play_frame(performer *self, sinew_status (*begin)(take_player *, double *, sinew_error *),
                               double dt, const performer_listener *listener, sinew_error *error) {
    outcome first = {SINEW_OK, error};
    if (failed(&first, begin(self->player, &dt, first.error)))
        take_player_skip_commands(self->player);
    check_script(self, &first, script_before_update(self->driver, dt, first.error));
    if (!failed(&first, sinew_animator_update(take_player_animator(self->player), dt, first.error)) && listener)
        listener->updated(listener->user, self->player);
    check_script(self, &first, script_after_update(self->driver, first.error));
    failed(&first, take_player_end_step(self->player, first.error));
    return first.status;
}

sinew_status performer_step(performer *self, sinew_error *error) {
    return play_frame(self, take_player_begin_step, 0, NULL, error);
}

sinew_status performer_advance(performer *self, double dt, const performer_listener *listener, sinew_error *error) {
    const double end = take_player_time(self->player) + dt;
    while (take_player_frame_due(self->player, end)) {
        TAKE_TRY(play_frame(self, take_player_begin_step, 0, listener, error));
        dt = end - take_player_time(self->player);
        if (dt <= 0 && !take_player_frame_due(self->player, end))
            return SINEW_OK;
    }
    return play_frame(self, take_player_begin_advance, dt, listener, error);
}

sinew_status performer_click(performer *self, double x, double y, sinew_error *error) {
    outcome first = {SINEW_OK, error};
    check_script(self, &first, script_click(self->driver, x, y, error));
    return first.status;
}
