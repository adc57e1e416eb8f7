#include "take/player.h"

#include "take/commands.h"
#include "take/error.h"
#include "take/feet.h"
#include "take/glide.h"
#include "take/place.h"
#include "take/replay.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

struct take_player {
    take_character character;
    int next_command;
    int frame;
    bool between_frames;      /* a free dt has moved it off the frames' times */
    double step_end;          /* the time that the step in progress leads to */
    const take_step *step;    /* a recording's frame in progress, or NULL */
    bool waiting, was_paused; /* the step in progress only passes time between two of a recording's frames */
};

/* Moves a player to the heap, or else frees its character. */
static sinew_status keep(take_player made, take_player **player, sinew_error *error) {
    take_player *kept = malloc(sizeof *kept);
    if (!kept) {
        take_character_free(&made.character);
        return take_fail_memory(error);
    }
    *kept = made;
    *player = kept;
    return SINEW_OK;
}

sinew_status take_player_create(const take_file *take, take_player **player, sinew_error *error) {
    take_player made = {.frame = -1};
    TAKE_TRY(take_character_create(take, &made.character, error));
    return keep(made, player, error);
}

sinew_status take_player_clone(const take_player *player, take_player **clone, sinew_error *error) {
    take_player made = *player;
    TAKE_TRY(take_character_copy(&player->character, &made.character, error));
    return keep(made, clone, error);
}

void take_player_destroy(take_player *player) {
    if (player)
        take_character_free(&player->character);
    free(player);
}

sinew_status take_player_restart(take_player *player, sinew_error *error) {
    take_player fresh = {.frame = -1};
    TAKE_TRY(take_character_create(player->character.take, &fresh.character, error));
    take_character_free(&player->character);
    *player = fresh;
    return SINEW_OK;
}

static sinew_status run_due_commands(take_player *player, sinew_error *error) {
    const take_file *take = player->character.take;
    while (player->next_command < take->command_count &&
           take->commands[player->next_command].at <= player->character.time + TAKE_TOLERANCE)
        TAKE_TRY(take_play_command(&player->character, &take->commands[player->next_command++], error));
    return SINEW_OK;
}

/* A recording's next frame. Past its end, or once its commands are skipped, it plays on as any take does. */
static const take_step *next_step(const take_player *player) {
    const take_file *take = player->character.take;
    const take_step *step = player->frame + 1 < take->step_count ? &take->steps[player->frame + 1] : NULL;
    return step && player->next_command <= step->update ? step : NULL;
}

bool take_player_frame_due(const take_player *player, double time) {
    const take_step *step = next_step(player);
    return step && (player->frame < 0 || step->time <= time + TAKE_TOLERANCE);
}

static sinew_status play_due_frames(take_player *player, double time, sinew_error *error) {
    while (take_player_frame_due(player, time))
        TAKE_TRY(take_player_step(player, error));
    return SINEW_OK;
}

static sinew_status begin(take_player *player, double end, sinew_error *error) {
    player->step_end = end;
    player->step = NULL;
    if (player->character.take->steps)
        take_replay_resume(&player->character);
    TAKE_TRY(run_due_commands(player, error));
    TAKE_TRY(take_place_begin(&player->character, end, error));
    TAKE_TRY(take_find_ground(&player->character, error));
    return take_glide_apply(&player->character, end, error);
}

sinew_status take_player_begin_step(take_player *player, double *dt, sinew_error *error) {
    player->step = next_step(player);
    if (player->step) {
        *dt = player->character.take->commands[player->step->update].time;
        return take_replay_begin(&player->character, player->step, &player->next_command, error);
    }
    *dt = player->frame < 0 ? 0 : 1 / player->character.take->fps;
    return begin(player,
                 player->between_frames ? player->character.time + *dt
                                        : (player->frame + 1.0) / player->character.take->fps,
                 error);
}

static sinew_status begin_waiting(take_player *player, double end, sinew_error *error) {
    TAKE_TRY(play_due_frames(player, end, error));
    player->step_end = fmax(end, player->character.time);
    player->between_frames |= end > player->character.time;
    player->waiting = true;
    player->was_paused = sinew_animator_paused(player->character.animator);
    sinew_animator_set_paused(player->character.animator, true);
    return SINEW_OK;
}

sinew_status take_player_begin_advance(take_player *player, double *dt, sinew_error *error) {
    if (!(*dt >= 0) || isinf(*dt))
        return take_fail(error, SINEW_ERROR_ARGUMENT, "dt must be finite, and 0 or more");
    if (player->frame < 0)
        *dt = 0;
    if (next_step(player))
        return begin_waiting(player, player->character.time + *dt, error);
    player->between_frames |= *dt > 0;
    return begin(player, player->character.time + *dt, error);
}

static void end_clock(take_player *player) {
    player->character.time = player->step_end;
    player->frame = (int)fmin(floor(player->character.time * player->character.take->fps + 1e-3), INT_MAX - 1);
    take_place_end(&player->character);
}

static sinew_status end_recorded(take_player *player, sinew_error *error) {
    take_character *character = &player->character;
    const take_step *step = player->step;
    player->step = NULL;
    if (player->waiting) {
        player->waiting = false;
        character->time = player->step_end;
        sinew_animator_set_paused(character->animator, player->was_paused);
        return SINEW_OK;
    }
    character->time = step->time;
    player->frame++;
    /* A command that fails has the caller skip the rest. */
    if (player->next_command == step->update + 1)
        TAKE_TRY(take_replay_end(character, step, &player->next_command, error));
    return take_character_update_attachments(character, error);
}

sinew_status take_player_end_step(take_player *player, sinew_error *error) {
    if (player->step || player->waiting)
        return end_recorded(player, error);
    if (player->frame < 0 && sinew_feet_count(player->character.animator)) {
        /* The first rays could only go by the rest pose. */
        TAKE_TRY(take_find_ground(&player->character, error));
        sinew_animator_evaluate(player->character.animator);
    }
    end_clock(player);
    if (take_glide_in_world(&player->character)) {
        /* Only now is it known where this update has carried the character. */
        TAKE_TRY(take_glide_apply(&player->character, player->character.time, error));
        sinew_animator_evaluate(player->character.animator);
    }
    return take_character_update_attachments(&player->character, error);
}

sinew_status take_player_step(take_player *player, sinew_error *error) {
    double dt;
    TAKE_TRY(take_player_begin_step(player, &dt, error));
    TAKE_TRY(sinew_animator_update(player->character.animator, dt, error));
    return take_player_end_step(player, error);
}

sinew_status take_player_advance(take_player *player, double dt, sinew_error *error) {
    if (player->frame < 0)
        TAKE_TRY(take_player_step(player, error));
    if (next_step(player) && isfinite(dt) && dt >= 0) {
        /* Without the update that waits, the last frame's events are still there to read. */
        const double end = player->character.time + dt;
        const int frame = player->frame;
        TAKE_TRY(play_due_frames(player, end, error));
        player->between_frames |= end > player->character.time;
        dt = fmax(end - player->character.time, 0);
        if (player->frame > frame) {
            player->character.time += dt;
            return SINEW_OK;
        }
    }
    TAKE_TRY(take_player_begin_advance(player, &dt, error));
    TAKE_TRY(sinew_animator_update(player->character.animator, dt, error));
    return take_player_end_step(player, error);
}

/*
 * No frame may be skipped where a pose depends on those before it: with feet or springs, a target without a pole, or a
 * detail mask that is not rigid, which leaves nodes as they were last posed.
 */
static bool needs_every_pose(const take_file *take) {
    for (int i = 0; i < take->command_count; i++)
        if (!take->commands[i].rigid ||
            (take_command_is(&take->commands[i], "setTarget") && !sinew_json_get(take->commands[i].json, "pole")))
            return true;
    return sinew_animator_world(take->animator, NULL);
}

sinew_status take_player_approach(take_player *player, int frame, sinew_error *error) {
    if (frame < 0 || frame > TAKE_MAX_FRAMES)
        return take_fail(error, SINEW_ERROR_ARGUMENT, "frame %d is not from 0 to %d", frame, TAKE_MAX_FRAMES);
    if (frame <= player->frame || player->between_frames)
        TAKE_TRY(take_player_restart(player, error));
    while (player->frame < frame - 1 && next_step(player))
        TAKE_TRY(take_player_step(player, error));
    const bool posing = player->frame < frame - 1 && needs_every_pose(player->character.take);
    while (player->frame < frame - 1) {
        double dt;
        TAKE_TRY(take_player_begin_step(player, &dt, error));
        TAKE_TRY((posing ? sinew_animator_update : sinew_animator_advance)(player->character.animator, dt, error));
        end_clock(player);
    }
    return SINEW_OK;
}

sinew_status take_player_seek(take_player *player, int frame, sinew_error *error) {
    if (frame >= 0 && frame == player->frame && !player->between_frames)
        return SINEW_OK;
    TAKE_TRY(take_player_approach(player, frame, error));
    return take_player_step(player, error);
}

bool take_player_has_commands(const take_player *player) {
    return player->next_command < player->character.take->command_count || take_glide_running(&player->character) ||
           take_place_moving(&player->character);
}

void take_player_skip_commands(take_player *player) {
    player->next_command = player->character.take->command_count;
    player->character.glide_count = 0;
    player->character.travel = (take_travel){0};
}

const take_file *take_player_take(const take_player *player) {
    return player->character.take;
}

sinew_animator *take_player_animator(const take_player *player) {
    return player->character.animator;
}

int take_player_frame(const take_player *player) {
    return player->frame;
}

double take_player_time(const take_player *player) {
    return player->character.time;
}

const sinew_pose *take_player_pose(const take_player *player, int model) {
    if (model == 0)
        return sinew_animator_pose(player->character.animator);
    const bool attached =
        model > 0 && model < player->character.take->item_count && player->character.worn[model].attached;
    return attached ? sinew_attachment_pose(player->character.worn[model].attachment) : NULL;
}

const bool *take_player_hidden(const take_player *player, int model) {
    return model == 0 ? player->character.hidden : NULL;
}

const sinew_attachment *take_player_attachment(const take_player *player, int model) {
    return model > 0 && model < player->character.take->item_count ? player->character.worn[model].attachment : NULL;
}

take_placement take_player_placement(const take_player *player) {
    const take_place *place = &player->character.place;
    const float x = (float)place->position[0];
    const float y = (float)place->position[1];
    const float z = (float)place->position[2];
    const float cosine = (float)cos(place->yaw);
    const float sine = (float)sin(place->yaw);
    return (take_placement){
        {x, y, z}, (float)place->yaw, {cosine, 0, -sine, 0, 0, 1, 0, 0, sine, 0, cosine, 0, x, y, z, 1}};
}
