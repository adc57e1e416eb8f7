#include "take/player.h"

#include "take/commands.h"
#include "take/error.h"
#include "take/feet.h"
#include "take/glide.h"
#include "take/place.h"

#include <sinew/form.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>

struct take_player {
    take_character character;
    int next_command;
    int frame;
    bool between_frames; /* a free dt has moved it off the frames' times */
    double step_end;     /* the time that the step in progress leads to */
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
           take->commands[player->next_command].at <= player->character.time + TAKE_TOLERANCE) {
        take_run run;
        const sinew_status status = take_run_command(&player->character, &take->commands[player->next_command++], &run);
        if (status != SINEW_OK) {
            sinew_form form = {.document = take->document, .name = take_source(take, 0)};
            sinew_form_check(&form, take_run_place(&run), status, &run.error);
            return take_fail(error, status, "%s", form.first.message);
        }
    }
    return SINEW_OK;
}

static sinew_status begin(take_player *player, double end, sinew_error *error) {
    player->step_end = end;
    TAKE_TRY(run_due_commands(player, error));
    TAKE_TRY(take_place_begin(&player->character, end, error));
    TAKE_TRY(take_find_ground(&player->character, error));
    return take_glide_apply(&player->character, end, error);
}

sinew_status take_player_begin_step(take_player *player, double *dt, sinew_error *error) {
    *dt = player->frame < 0 ? 0 : 1 / player->character.take->fps;
    return begin(player,
                 player->between_frames ? player->character.time + *dt
                                        : (player->frame + 1.0) / player->character.take->fps,
                 error);
}

sinew_status take_player_begin_advance(take_player *player, double *dt, sinew_error *error) {
    if (!(*dt >= 0) || isinf(*dt))
        return take_fail(error, SINEW_ERROR_ARGUMENT, "dt must be finite, and 0 or more");
    if (player->frame < 0)
        *dt = 0;
    player->between_frames |= *dt > 0;
    return begin(player, player->character.time + *dt, error);
}

static void end_clock(take_player *player) {
    player->character.time = player->step_end;
    player->frame = (int)fmin(floor(player->character.time * player->character.take->fps + 1e-3), INT_MAX - 1);
    take_place_end(&player->character);
}

sinew_status take_player_end_step(take_player *player, sinew_error *error) {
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
